/* The seam between frames and the tools. A source describes a frame as passes, and knows nothing of
   who looks at it. The runner puts them on a GPU, and keeps a result for each. Tools read those
   results, and know nothing of the source.

       tool -> runner_play -> source.play -> runner_begin_frame, runner_submit, runner_submit, ...
       tool -> runner_take                                                                       */
#ifndef RUNNER_RUNNER_H
#define RUNNER_RUNNER_H

#include "runner/command_list.h"

enum { COUNTED_TILE = 16 }; /* pixels a side */

static inline uint32_t tiles_across(uint32_t pixels) {
    return (pixels + COUNTED_TILE - 1) / COUNTED_TILE;
}

/* How a GPU runs, whatever it draws. */
typedef struct GpuOptions {
    tw_backend backend;
    tw_settings settings;
    const char *name; /* of the preset whose caches the frames go through; NULL models none */
    tw_gpu preset;    /* its own backend and settings are not used; those above are */
} GpuOptions;

/* Its settings, without those that only act on scenes, which a pass refuses. */
tw_settings gpu_pass_settings(const GpuOptions *gpu);

typedef struct DrawResult {
    tw_cost cost;
    tw_losses losses;
} DrawResult;

/* What became of one pass, dispatch or transfer, or of a whole frame. */
typedef struct PassResult {
    char label[PASS_LABEL_SIZE];
    CommandKind kind;
    tw_backend backend;
    uint32_t width, height, samples;
    tw_counters counters;
    bool modeled;
    tw_traffic traffic;            /* zeros unless it is modeled */
    tw_pixels pixels;              /* sRGB RGBA8; only of the whole frame and the watched pass */
    const tw_tile_counters *tiles; /* row by row; only of what is watched, and if asked for */
    uint32_t attachments;          /* a bit for each that it has, numbered as in pass_attachment */
    const DrawResult *draws;       /* of a pass, if the frame is itemized */
} PassResult;

/* The DRAM traffic of a texture and all its views. */
typedef struct TextureBytes {
    const tw_texture *texture;
    uint64_t bytes;
} TextureBytes;

/* The images that a source may draw beside its picture. Each pixel shows the nearest surface at its
   center, blended ones included. */
typedef struct AuxiliaryImages {
    tw_pixels depths;  /* a float: the distance along the view direction, or 0 */
    tw_pixels normals; /* RGBA8: the world-space normal * 0.5 + 0.5, or zeros */
    tw_pixels objects; /* a uint32_t that numbers the source's objects from 1 */
} AuxiliaryImages;

/* What it points to lasts until the next frame is played. */
typedef struct FrameResult {
    PassResult whole; /* the finished picture, and the sum of the passes */
    const PassResult *passes;
    uint32_t pass_count;
    uint32_t watched; /* as in Watch */
    AuxiliaryImages auxiliary;
    /* The rest is empty unless the frame is itemized. */
    CommandList list;
    const TextureBytes *textures;
    uint32_t texture_count;
} FrameResult;

static inline const PassResult *frame_watched(const FrameResult *frame) {
    return frame->watched ? &frame->passes[frame->watched - 1] : &frame->whole;
}

/* A draw of a frame. Both numbers count from 0. */
typedef struct DrawPlace {
    uint32_t pass, draw;
} DrawPlace;

typedef struct FrameObserver {
    /* Called before any event, which then all lie within the size of `watched`. */
    bool (*begin)(void *user, const PassResult *watched, tw_error *error);
    void (*fragments)(void *user, const tw_fragment_event *event, DrawPlace place);
    void *user;
    /* As in tw_observer, and likewise optional. */
    uint32_t (*wanted_fates)(void *user, const DrawPlace *place, const tw_rect *area);
} FrameObserver;

/* What a tool wants to know beyond the counters. All zero is nothing, which is fastest. */
typedef struct Watch {
    uint32_t pass; /* from 1; 0 watches all that lies on the finished picture, in its place there */
    uint32_t attachment; /* of that pass, from 1 in the order of pass_attachment; 0 is its first */
    bool count_tiles;
    bool itemizes;          /* lists the frame's commands, and keeps each draw's cost */
    bool in_order;          /* see tw_pass_desc */
    bool unmodeled;         /* leaves the frame out of the memory model */
    uint32_t stop_after;    /* if not 0, what is watched shades only this many fragments */
    FrameObserver observer; /* frames that have one must be taken before the next is played */
} Watch;

/* What a draw shows. The strings belong to the source, and may be NULL. */
typedef struct DrawName {
    const char *object, *material;
    uint32_t object_number, material_number; /* for where there is no name */
    bool full_screen;                        /* a step that covers the screen, and has no object */
    uint32_t part;                           /* from 1, if the object has several */
    const char *shader;                      /* no two of a frame's shaders have the same name */
    const char *shader_details;              /* a sentence or two about it */
} DrawName;

typedef struct PassRunner PassRunner;

typedef struct FrameSource {
    void *self;
    bool (*play)(void *self, PassRunner *runner, tw_error *error);
    DrawName (*name)(const void *self, const tw_draw *draw,
                     uint32_t instance); /* of its last frame */
} FrameSource;

/* The context and the source must outlive the runner, which must be configured before it plays. */
PassRunner *runner_create(tw_context *context, FrameSource source, tw_error *error);
void runner_destroy(PassRunner *runner);

/* Empties the modeled caches, and drops the frames that wait to be taken. */
TW_MUST_CHECK bool runner_configure(PassRunner *runner, const GpuOptions *gpu, tw_error *error);

/* Starts a frame. `watch` may be NULL. At most two frames may wait to be taken. */
TW_MUST_CHECK bool runner_play(PassRunner *runner, const Watch *watch, tw_error *error);

/* Completes and returns the oldest frame. */
void runner_take(PassRunner *runner, FrameResult *frame);

DrawName runner_name(const PassRunner *runner, const tw_draw *draw, uint32_t instance);

/* The rest is for a source, as it plays. First it says where the frame will end up. The result is
   the frame's counters, for any that belong to no pass; or NULL with the error set. */
tw_counters *runner_begin_frame(PassRunner *runner, const tw_texture *picture, uint32_t samples,
                                AuxiliaryImages auxiliary, tw_error *error);

/* As tw_pass_submit, with the backend, settings, counters, observer and model filled in. */
TW_MUST_CHECK bool runner_submit(PassRunner *runner, PassInfo info, tw_pass_desc pass,
                                 tw_error *error);

/* Likewise for any command. */
TW_MUST_CHECK bool runner_execute(PassRunner *runner, ListedCommand listed, tw_error *error);

/* All of a source's `play`, for a frame that is a list. */
TW_MUST_CHECK bool runner_execute_list(PassRunner *runner, const CommandList *list,
                                       tw_error *error);

#endif
