/* What the loader and the player share. */
#ifndef CAPTURE_LOADING_H
#define CAPTURE_LOADING_H

#include "base/table.h"
#include "capture/capture.h"
#include "capture/format.h"

typedef struct LoadedObject {
    ObjectKind kind;
    void *pointer;
} LoadedObject;

/* Contents for a level and layer, or if it has no texture for some bytes of a buffer. */
typedef struct Patch {
    tw_subresource image;
    void *place;
    const void *contents;
    size_t bytes;
    struct Patch *next;
} Patch;

/* A draw's label points to one of these, so that copies of the draw have its name too. */
typedef struct NamedDraw {
    char label[PASS_LABEL_SIZE];
    DrawName name;
} NamedDraw;

struct Capture {
    CaptureContents contents;
    Pool pool;
    LoadedObject *objects;
    uint32_t object_count;
    CapturedTexture *textures;
    CapturedShader *shaders;
    bool *texture_changes; /* during the frame, for each of `textures` */
    Patch *initial;        /* what each play puts back */
    Picture presented;
    tw_texture *picture;
    uint8_t *picture_bytes;
    SpirvLoopLimit loop_limit;
    NamedDraw *named_draws;
};

typedef struct Loader {
    Coder coder;
    Capture *capture;
    CaptureLimits limits;
    CaptureLimits used; /* so far; the coder keeps count of memory */
    tw_isa isa;
    BufferTables tables;
    CapturedBuffer *buffers;
    uint8_t **buffer_memory;
    Table indices;          /* for loader_index */
    Patch *initial_texels;  /* their contents lie in the stream until the frame's end is known */
    uint32_t picture_place; /* the commands that come before it is taken */
} Loader;

/* load_objects.c */

void *loaded_object(Coder *coder, ObjectKind kind, const void *given); /* a Coder.object */
MemoryRange loaded_range(Coder *coder, MemoryRange given);             /* a Coder.range */

void load_buffers(Loader *loader);
void load_objects(Loader *loader);

/* The place of a texture that is no view in the capture's textures, or of a pipeline in its
   shaders. */
uint32_t loader_index(Loader *loader, const void *object);

/* load_commands.c */

/* NULL after a failure. It may move the earlier commands. */
ListedCommand *loader_append(Loader *loader, GpuCommand command);
void loader_append_host(Loader *loader, HostCall call);

/* Reads, validates and appends a command. */
void load_command(Loader *loader, CommandKind kind);

/* names.c: gives a name to every shader, texture, command and draw that lacks one. */
void name_everything(Loader *loader);

/* play.c: these are the frame's host calls. */

/* The shaders' uniforms of one pass or dispatch. */
typedef struct Preparation {
    Capture *capture;
    uint32_t count;
    const SpirvDraw *calls[];
} Preparation;

bool play_restore(void *capture, tw_context *context, tw_error *error);
bool play_patches(void *first, tw_context *context, tw_error *error);
bool play_stored(void *texture, tw_context *context, tw_error *error);
bool play_prepare(void *preparation, tw_context *context, tw_error *error);
bool play_picture(void *capture, tw_context *context, tw_error *error);
bool play_check_loops(void *capture, tw_context *context, tw_error *error);

void patch_apply(const Patch *patch);

#endif
