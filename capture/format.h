/* Format 1 of a capture's stream. Files of a released format must open for ever, so any change to
   what these functions code needs a new CAPTURE_FORMAT, with the old fields still read.

       buffers    their sizes, and then the ranges of them that commands use
       objects    each an ObjectKind and its description, up to OBJECT_NONE
       records    each a RecordKind and its fields, in the frame's order, up to RECORD_END

   Objects and ranges are numbered from 1, and 0 is none. An object refers only to earlier ones.
   Enums of the public API are stored by value, as those never change.

   A reader's arguments start as zeros. These functions check what the core takes on trust, and the
   loader leaves the rest to device/validate.h. */
#ifndef CAPTURE_FORMAT_H
#define CAPTURE_FORMAT_H

#include "capture/coder.h"
#include "device/commands.h"
#include "device/describe.h"
#include "spirv/spirv.h"

enum { MOST_OBJECTS = 1 << 24, MOST_BINDINGS = 1 << 16, BUFFER_ALIGNMENT = 16 };

/* These numbers are in files. */
typedef enum RecordKind {
    RECORD_END,
    RECORD_PASS,
    RECORD_DISPATCH,
    RECORD_COPY,
    RECORD_BLIT,
    RECORD_RESOLVE,
    RECORD_CLEAR,
    RECORD_DOWNLOAD,
    RECORD_TEXELS,  /* a TexelPatch, and then its texels */
    RECORD_BYTES,   /* a BytePatch, and then its bytes */
    RECORD_STORED,  /* a texture, which the last command's shaders have changed */
    RECORD_PICTURE, /* a Picture */
    RECORD_KIND_COUNT
} RecordKind;

RecordKind record_kind_of(CommandKind kind);
CommandKind command_kind_of(RecordKind kind); /* COMMAND_HOST if it is no command */

/* objects_format.c */

typedef struct StoredBuffer {
    uint64_t bytes;
    uint32_t uses; /* as in CapturedBuffer */
    bool changes;  /* during the frame */
} StoredBuffer;

typedef struct StoredRange {
    uint32_t buffer; /* from 0 */
    uint64_t offset, bytes;
} StoredRange;

typedef struct BufferTables {
    StoredBuffer *buffers;
    StoredRange *ranges;
    uint32_t buffer_count, range_count;
} BufferTables;

void code_buffer_tables(Coder *coder, BufferTables *tables);

void code_texture(Coder *coder, tw_texture_desc *desc, const char **label);
void code_view(Coder *coder, tw_texture **base, tw_texture_view_desc *desc);
void code_mesh(Coder *coder, MeshContents *mesh);

typedef struct ShaderModule {
    const uint32_t *words;
    size_t word_count;
    const char *label;
} ShaderModule;

void code_module(Coder *coder, ShaderModule *module);
void code_pipeline(Coder *coder, SpirvPipelineDesc *desc, const char **label);

/* The contents of a level and layer: each sample's rows, tightly packed. The first patch of any
   texel or byte is what it held when the frame began, unless it is marked as a change. */
typedef struct TexelPatch {
    tw_subresource image; /* in a texture that is no view */
    bool is_change;
} TexelPatch;

typedef struct BytePatch {
    uint32_t range;
    uint64_t offset, bytes; /* within it */
    bool is_change;
} BytePatch;

typedef struct Picture {
    tw_region image;
    bool opaque;
} Picture;

void code_texel_patch(Coder *coder, TexelPatch *patch);
void code_byte_patch(Coder *coder, BytePatch *patch);
void code_picture(Coder *coder, Picture *picture);

/* Also fills in its size. */
TW_MUST_CHECK bool picture_validate(Picture *picture, tw_error *error);

/* commands_format.c */

void code_region(Coder *coder, tw_region *region);

/* A command whose kind is known, and is not COMMAND_HOST. */
void code_command(Coder *coder, GpuCommand *command);

/* draws_format.c */

/* `before` is the pass's previous draw, or NULL. */
void code_draw(Coder *coder, tw_draw *draw, const tw_draw *before);
void code_dispatch(Coder *coder, tw_dispatch_desc *dispatch);

/* state_format.c */

void code_rect(Coder *coder, tw_rect *rect);
void code_sampler(Coder *coder, tw_sampler *sampler);
void code_fixed_state(Coder *coder, tw_pipeline *state); /* all that the shaders do not decide */
void code_vertices(Coder *coder, tw_vertices *vertices);

#endif
