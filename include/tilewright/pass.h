/* Passes and draws. Everywhere, a field left zero takes the usual value.

   The rules are Vulkan's: clip space has Y down and depth from 0 to w, pixel centers lie at +0.5,
   vertices snap to 1/256 pixel, and the top-left rule fills edges. */
#ifndef TILEWRIGHT_PASS_H
#define TILEWRIGHT_PASS_H

#include "tilewright/blend.h"
#include "tilewright/context.h"
#include "tilewright/observer.h"
#include "tilewright/rays.h"
#include "tilewright/vertices.h"

/* A front face is counter-clockwise in the picture, unless the pipeline says otherwise. */
typedef enum tw_cull { TW_CULL_NONE, TW_CULL_BACK, TW_CULL_FRONT } tw_cull;

/* Whether a triangle is filled, or drawn as lines along its edges or as points at its corners.
   Those have the triangle's facing, its flat varyings and its depth bias. */
typedef enum tw_polygon_mode { TW_POLYGON_FILL, TW_POLYGON_LINE, TW_POLYGON_POINT } tw_polygon_mode;

typedef enum tw_line_mode {
    TW_LINE_DEFAULT,   /* a parallelogram, widened along the line's minor axis */
    TW_LINE_RECTANGLE, /* widened at right angles to the line */
    /* Whole pixels by the diamond-exit rule, in columns or rows of the width rounded. */
    TW_LINE_BRESENHAM,
} tw_line_mode;

typedef enum tw_stencil_op {
    TW_STENCIL_KEEP,
    TW_STENCIL_ZERO,
    TW_STENCIL_REPLACE,
    TW_STENCIL_INVERT,
    TW_STENCIL_INCREMENT,
    TW_STENCIL_DECREMENT,
    TW_STENCIL_INCREMENT_WRAP,
    TW_STENCIL_DECREMENT_WRAP,
} tw_stencil_op;

typedef struct tw_stencil_face {
    tw_compare compare;
    tw_stencil_op on_fail, on_depth_fail, on_pass;
    uint8_t reference;
    uint8_t ignored_bits;   /* left out of the comparison */
    uint8_t protected_bits; /* never written */
} tw_stencil_face;

typedef enum tw_alpha_mode {
    TW_ALPHA_IGNORED,
    TW_ALPHA_TEST,        /* keeps fragments whose alpha is at least the cutoff */
    TW_ALPHA_TO_COVERAGE, /* keeps that share of a pixel's samples */
    TW_ALPHA_SAMPLE_MASK, /* keeps the samples in the alpha shader's sample_mask */
} tw_alpha_mode;

/* A value of tw_pipeline.writes, for a fragment shader that gives no color. */
enum { TW_WRITES_NOTHING = 1 << 30 };

/* Added to the depth of triangles in any polygon mode, but not of lines or points. It is `slope`
   times the triangle's steeper slope, across or down, plus `constant` times the last bit of its
   greatest depth, or of 16-bit depth. The result is kept from 0 to 1. */
typedef struct tw_depth_bias {
    float constant, slope;
    float clamp; /* if positive, the most that is added; if negative, the least */
} tw_depth_bias;

/* Whether primitives are cut at the near and far planes. Depth always stays within 0 to 1. */
typedef enum tw_depth_clip { TW_CLIP_UNLESS_CLAMPED, TW_CLIP_ALWAYS, TW_CLIP_NEVER } tw_depth_clip;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): 0.1.0 fixed the first fields' order
typedef struct tw_pipeline {
    tw_shader shader;
    uint32_t varying_count;
    tw_varying_set derivative_varyings; /* those needed in `centered` */
    tw_varying_set alpha_varyings;      /* those that the alpha shader reads */
    uint32_t reads;  /* a bit for each slot that the fragment shader reads; it runs per sample */
    uint32_t writes; /* a bit for each slot that it writes; default: color attachment 0 */
    /* Cuts each edge of each triangle into this many pieces, or at most this many with a
       tessellation shader. New vertices mix the attributes of the triangle's corners. */
    uint32_t tessellation_level;
    uint32_t amplification_limit; /* triangles that `amplify` may make from one */
    float stroke_width; /* of lines and square points, in pixels; default 1, at most 256 */
    tw_cull cull;
    bool clockwise_front;
    tw_compare depth_test;
    bool depth_read_only;
    tw_stencil_face stencil_front, stencil_back;
    tw_blend blend;
    tw_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool needs_z;
    bool centroid;       /* evaluate a partly covered pixel at its first covered sample */
    bool sample_shading; /* supersample: shade every sample */
    tw_target targets[TW_MAX_COLORS];
    float blend_constant[4];
    tw_logic_op logic_op;
    tw_depth_bias depth_bias;
    /* Depth stops at the viewport's range, and by default nothing is clipped at near and far. */
    bool depth_clamp;

    bool writes_point_size; /* the position shader does, in place of stroke_width */
    bool point_coordinates; /* varyings 0 and 1 exist, are not flat, and run from 0 to 1 over a
                               point */
    bool last_provokes;     /* flat varyings come from a primitive's last corner, not its first */
    uint32_t clip_distance_count;
    tw_polygon_mode polygon_mode;
    tw_line_mode line_mode;
    tw_depth_clip depth_clip;
    tw_varying_set flat_varyings;   /* copied bit for bit, so they may hold integers */
    tw_varying_set linear_varyings; /* mixed evenly on the screen, without perspective */

    bool needs_ids; /* not with tessellation or amplification */
    /* What the fragment shader does beyond giving colors. With any of these three, it runs before
       the depth and stencil tests, and the pipeline can have no alpha mode. */
    bool discards;     /* it writes sample_mask */
    bool writes_depth; /* to out[TW_SLOT_DEPTH][0] */
    /* It stores to memory, for the lanes that are `live`. It then runs for every fragment that
       reaches it, whatever hides it later. Only one pixel's fragments come in a known order. */
    bool has_side_effects;
    bool early_tests; /* the tests run, and write, before it after all; not with writes_depth */

    /* The position shader stores to memory. It may run more than once for a vertex. */
    bool position_has_side_effects;

    uint32_t masked_samples; /* a bit for each sample that counts as never covered */
} tw_pipeline;

typedef struct tw_rect {
    uint32_t x, y, width, height;
} tw_rect;

/* As in Vulkan, it may reach outside the pass, and a negative height turns the picture over. Its
   size and the place of its center are at most TW_MAX_SIZE each way. */
typedef struct tw_viewport {
    float x, y, width, height;
    float depth_at_0, depth_at_1; /* what a z/w of 0 and of 1 become; each from 0 to 1 */
} tw_viewport;

enum { TW_MAX_VIEWS = 16 };

/* Simultaneous multi-projection: a draw's vertices are shaded once and projected for each view. */
typedef struct tw_view {
    tw_rect viewport;
    float transform[4][4]; /* [row][column], from the position shader's output to clip space */
} tw_view;

/* Why a draw goes without a way of skipping hidden work. */
typedef enum tw_loss_reason {
    TW_LOST_TO_STENCIL = 1 << 0,
    TW_LOST_TO_DEPTH_TEST = 1 << 1, /* it can pass against the direction of the pass's first */
    TW_LOST_TO_ALPHA_MODE = 1 << 2,
    TW_LOST_TO_DISCARD = 1 << 3,
    TW_LOST_TO_DEPTH_OUTPUT = 1 << 4,
    TW_LOST_TO_SIDE_EFFECTS = 1 << 5,
    TW_LOST_TO_READING = 1 << 6, /* it blends, masks channels, or its shader reads the pixel */
    TW_LOST_TO_FEWER_TARGETS = 1 << 7, /* it leaves out one that an earlier draw writes */
} tw_loss_reason;

/* Each is a set of tw_loss_reason bits, and 0 if the draw keeps that saving on the backends that
   have it. They follow from the draw's state, and say nothing of how much was skipped. */
typedef struct tw_losses {
    uint32_t hierarchical_z, early_z;
    uint32_t forward_kill, deferred_shading; /* its own fragments are not dropped */
    uint32_t hiding; /* they drop no earlier ones. On Bifrost an alpha mode also prevents that */
} tw_losses;

typedef struct tw_draw {
    const tw_pipeline *pipeline;
    const tw_mesh *mesh; /* or `vertices` */
    const void *uniforms;
    const tw_binding *textures;
    uint32_t texture_count;
    uint32_t instance_count; /* default 1 */
    tw_rect viewport;        /* inside the pass; default: all of it */
    tw_rect scissor;         /* default: none */
    const tw_view *views;    /* instead of the viewport */
    uint32_t view_count;
    /* Begins a step, like a Vulkan subpass. With pixel local storage, Bifrost keeps every step in
       tile memory; otherwise the pixels go through memory between steps. */
    bool begins_step;
    const tw_accelerator *accelerator; /* what its shaders trace; with none, rays meet nothing */
    const tw_viewport *float_viewport; /* instead of the viewport or the views */
    /* An occlusion query. If set, the samples that pass the alpha, stencil and depth tests are
       added to it by the time that the pass is complete. Draws may share one. */
    uint64_t *samples_passed;
    tw_losses *losses; /* if set, it is filled in when the pass is submitted */
    const tw_vertices *vertices;
    const char *label; /* for people, in a capture */
    struct tw_cost
        *cost; /* if set, the draw's own share of the pass's work is added to it (gpu.h) */
} tw_draw;

typedef enum tw_load { TW_LOAD_CLEAR, TW_LOAD_KEEP } tw_load;
typedef enum tw_store { TW_STORE_KEEP, TW_STORE_DISCARD } tw_store;

/* How a pixel's samples become the one value that is stored. */
typedef enum tw_resolve {
    TW_RESOLVE_STRAIGHT_ALPHA, /* the mean in linear light, color weighted by alpha */
    TW_RESOLVE_AVERAGE,        /* each channel's own mean */
    TW_RESOLVE_FIRST_SAMPLE,   /* for IDs and other values that must not mix */
} tw_resolve;

/* One level and layer of an uncompressed texture. */
typedef struct tw_subresource {
    tw_texture *texture;
    uint32_t level, layer;
} tw_subresource;

/* A texture with the pass's number of samples keeps each of them. With one sample, loading copies a
   texel to all of the pass's, and storing resolves them. A texture that is not stored stays as it
   was, and the pass may sample it. */
typedef struct tw_color_attachment {
    tw_texture *texture; /* uncompressed */
    tw_format format;    /* instead of a texture, for an attachment that lasts only the pass */
    tw_load load;
    tw_store store;
    float clear[4];     /* linear */
    tw_resolve resolve; /* integer formats always take the first sample */
    bool sampled_later; /* a hint to the memory model, which then codes it for random access */
    uint32_t level, layer;
    /* Gets the resolved pixels, whatever `store` says. It has one sample and the same format, and
       `texture`, if there is one, has several. */
    tw_subresource resolved;
} tw_color_attachment;

/* A pass has depth unless it is `absent`, by default cleared to the far plane. A texture is R32F,
   or R16, to which depth is rounded before it is tested. Resolving takes the first sample. */
typedef struct tw_depth_attachment {
    tw_texture *texture;
    tw_load load;
    tw_store store;
    bool reversed; /* the near plane is at 1 and the far plane at 0 */
    /* Preloads Vega's HTILE: for each 8x8 pixels, row by row, a depth beyond which nothing will be
       seen. If that is untrue, Vega's picture differs. Other backends ignore it. */
    const float *occlusion;
    bool has_clear;
    float clear; /* from 0 to 1 */
    uint32_t level, layer;
    /* Depth then takes no room and no traffic. Every draw needs TW_COMPARE_ALWAYS and
     * depth_read_only. */
    bool absent;
} tw_depth_attachment;

typedef struct tw_stencil_attachment {
    bool enabled;
    tw_texture *texture; /* R8_UINT, or R32F holding 0 to 255 */
    tw_load load;
    tw_store store;
    uint8_t clear;
    uint32_t level, layer;
} tw_stencil_attachment;

/* A texture that a composition reads texel for pixel, its top left corner at (x, y). */
typedef struct tw_layer {
    const tw_texture *texture;
    int32_t x, y;
} tw_layer;

/* A promise that each pixel of the pass depends only on the layers' texels under it and on what
   `key` stands for. Bifrost then skips tiles whose layers have the signatures they had before. */
typedef struct tw_composition {
    const tw_layer *layers;
    uint32_t layer_count;
    uint64_t key;
} tw_composition;

typedef struct tw_pass_desc {
    tw_backend backend;
    const tw_settings *settings;
    uint32_t width, height; /* default: those of the first texture attached */
    /* 1, 4, 8 or 16, at Vulkan's standard positions; default: the most that a texture attached has.
     */
    uint32_t samples;
    tw_color_attachment colors[TW_MAX_COLORS];
    tw_depth_attachment depth;
    tw_stencil_attachment stencil;
    /* Pixel local storage: up to 16 bytes that last the pass. As on Mali it needs one sample and
       one color attachment, and its first bytes are that attachment's; the rest start as zero. */
    tw_format locals[TW_MAX_LOCALS];
    tw_composition composition;
    const tw_draw *draws;
    uint32_t draw_count;
    tw_counters *counters; /* if set, the pass's counts are added to it */
    /* Likewise for each 16x16 tile, row by row; a map takes the last label given. */
    tw_tile_counters *tile_counters;
    uint32_t tile_counter_columns; /* from one row to the next; default: the pass's own */
    /* Runs on one thread in the modeled order, which the shaded_at map needs. */
    bool in_order;
    tw_observer observer;
    struct tw_memory *memory; /* if set, it models the pass, which then runs in order (gpu.h) */
    /* If set, no pixel outside it is cleared, drawn or stored, and the textures attached may be
       larger than the pass. Otherwise they have its size. */
    tw_rect area;
    /* Float attachments take infinities and NaN, as in Vulkan. Otherwise a NaN is stored as 0, and
       in 16 bits or fewer an infinity as the largest finite value. */
    bool keeps_non_finite;
    const char *label; /* for people, in a capture */
} tw_pass_desc;

/* Where a sample lies within its pixel, x and y from 0 to 1. False if there is no such sample. */
TW_API bool tw_sample_position(uint32_t samples, uint32_t index, float position[2]);

/* Runs a pass to its end. If memory runs out on the way, the attachments are left undefined. */
TW_API TW_MUST_CHECK bool tw_pass_run(tw_context *context, const tw_pass_desc *desc,
                                      tw_error *error);

/* Like tw_pass_run, but on Bifrost the pass's tiles wait, and are rendered alongside the geometry
   of the next pass. On return every earlier pass is complete. All that the description points to
   must stay unchanged until this one is complete too, except the settings. */
TW_API TW_MUST_CHECK bool tw_pass_submit(tw_context *context, const tw_pass_desc *desc,
                                         tw_error *error);

/* Stream output: runs a draw's geometry stages without rasterizing, and keeps every primitive in
   order. The attributes of `*buffer` become clip x, y, z and w and then at most 60 varyings, for a
   later draw to use. A NULL `*buffer` is created; any other is overwritten. `counters` may be NULL.
 */
TW_API TW_MUST_CHECK bool tw_stream_out(tw_context *context, const tw_draw *draw, tw_mesh **buffer,
                                        tw_counters *counters, tw_error *error);

/* Completes the last pass submitted. */
TW_API void tw_context_finish(tw_context *context);

#endif
