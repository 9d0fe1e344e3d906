/* A pass as the stages see it: validated, with its defaults filled in and its pixels laid out. */
#ifndef RASTER_PASS_H
#define RASTER_PASS_H

#include <stdatomic.h>

#include "raster/arena.h"
#include "raster/box.h"
#include "raster/fetch.h"
#include "raster/jobs.h"
#include "raster/sample_pattern.h"
#include "raster/sampler.h"
#include "tilewright/gpu.h"
#include "tilewright/pass.h"

typedef struct Kernels Kernels;
typedef struct Listener Listener;
typedef struct Worker Worker;

enum { SLOT_STENCIL = TW_SLOT_COUNT, ATTACHMENT_COUNT };

/* A pixel is a few 32-bit planes: any depth first, then stencil, then colors or pixel-local data.
   Stored depth is negated if the pass keeps the greatest, so that its tests keep the least, which
   is the direction that hierarchical Z works in. */
typedef struct Attachment {
    tw_format format; /* of its planes, which for depth and stencil is R32F; NONE if it is unused */
    uint32_t plane;   /* the first of its planes */
    uint32_t texel_bytes; /* of a sample, as a GPU would hold it in memory */
    uint32_t sign_flip;
    /* Each may have no texture. With no source it is cleared. A destination gets resolved pixels,
       and a sample_destination every sample. */
    Subresource source, destination, sample_destination;
    tw_resolve resolve;
    bool stays_in_place; /* a tile that nothing has touched need be neither loaded nor stored */
} Attachment;

enum { MAX_STROKE_WIDTH = 256 };
enum { MAX_PLANES = 2 + MAX_TEXEL_WORDS * TW_MAX_COLORS };

/* What a draw's fragments mean for the others at their samples. */
enum {
    ROLE_HIDES = 1,       /* they replace all that was written before, and read none of it */
    ROLE_READS = 2,       /* they blend, or their shader reads the pixel */
    ROLE_LATE_Z = 4,      /* their coverage depends on a shader */
    ROLE_COUNTED = 8,     /* a backend's own mark on a queued entry that it may meet again */
    ROLE_PER_SAMPLE = 16, /* each of their samples is shaded */
    ROLE_EFFECTS = 32,    /* their shader has side effects, so they are never dropped */
};

/* Clip space to the screen. Depths are as the canvas holds them. */
typedef struct Viewport {
    float center_x, center_y, half_width, half_height;
    float depth_scale, depth_offset;
} Viewport;

typedef struct Draw {
    const tw_draw *desc;
    const tw_pipeline *pipeline;
    tw_cost *cost;
    /* Geometry is done in units: one cluster of one instance, or a slice of one if the draw
       amplifies. A draw with several views is that many Draws, and the first has all the units. */
    uint32_t first_unit, slices, slice_triangles;
    tw_topology topology, drawn_as; /* they differ by the polygon mode */
    const SamplePattern *pattern;   /* where its coverage and its depth are taken */
    uint32_t attribute_count;       /* floats a vertex */
    Fetch fetch;                    /* only for vertices from buffers */
    const Sampler *samplers;
    uint32_t view;
    uint32_t step;
    uint32_t epoch;         /* queued fragments are shaded before a later epoch is rasterized */
    uint32_t context_state; /* both numbers rise whenever that kind of state changes */
    uint32_t persistent_state;
    Viewport viewport;
    Box scissor;                          /* it lies inside the viewport and the pass */
    float depth_sign;                     /* -1 if depth is negated, and otherwise 1 */
    float least_depth, greatest_depth;    /* of a sample; infinite unless it `clamps_depth` */
    uint32_t vertex_vec4s;                /* a post-transform vertex's size, in fours of floats */
    uint32_t writes;                      /* slots */
    uint32_t merged;                      /* those of them whose new value depends on the old */
    uint32_t blended, combined;           /* those that blend, and that take the logic operation */
    uint64_t planes_read, planes_written; /* a bit for each, by shading and blending */
    tw_compare depth_test;                /* of depths as the canvas holds them */
    float depth_step; /* from one stored depth to the next, or 0 if they are floats */
    bool biased;      /* by triangle setup. Strokes have their bias in their vertices */
    bool clamps_depth;
    bool shades; /* its fragment shader runs */
    bool clips_depth;
    bool shades_first; /* before the tests */
    bool scissor_cuts_blocks;
    /* It draws points, each as one primitive: its three corners are one vertex, and it covers every
       pixel of its box. */
    bool covers_boxes;
    bool uses_stencil;
    bool reads_pixel; /* to blend, or in its shader */
    bool per_sample;
    uint8_t role;
    tw_losses losses;
} Draw;

static inline float stroke_width(const Draw *draw) {
    return draw->pipeline->stroke_width > 0 ? draw->pipeline->stroke_width : 1;
}

typedef struct Pass {
    Arena arena; /* kept from pass to pass */

    /* The host, which outlives the pass. */
    const Kernels *kernels;
    JobPool *pool;
    Worker *const *workers;
    uint32_t threads;

    tw_pass_desc desc;
    tw_settings settings;
    Box screen;
    Box area; /* the part of the screen that may change */
    Grid tiles;
    const SamplePattern *pattern;
    Attachment attachments[ATTACHMENT_COUNT];
    bool negates_depth;
    float depth_step;
    uint32_t plane_count, color_planes;
    uint32_t color_bytes, pixel_bytes; /* of one sample in memory; the second with its depth */
    uint32_t clear_words[MAX_PLANES];
    uint32_t stored_slots;  /* a bit for each that has either destination */
    uint32_t loaded_slots;  /* a bit for each that has a source */
    uint64_t loaded_planes; /* likewise */
    const Draw *draws;      /* ends with an extra one whose first_unit is the total */
    uint32_t draw_count, step_count;
    const tw_texture *signature_texture; /* whose signatures the pass leaves valid, if any */

    Listener *listener;        /* or NULL; see events.h */
    bool itemized;             /* some draw has a cost of its own */
    bool in_order;             /* one thread follows the modeled order */
    uint64_t fragments_so_far; /* only counted in order */
    atomic_bool out_of_memory;

    /* Kept from pass to pass. */
    Buffer draw_space, sampler_space, restart_space, counter_space, round_space, packet_space,
        extent_space, bin_batch_space, canvas_space, untouched_space, backend_space;
} Pass;

static inline uint32_t pass_setting(const Pass *pass, tw_setting setting) {
    return pass->settings.value[setting];
}

static inline tw_format color_format(const tw_color_attachment *color) {
    const tw_texture *texture = color->texture ? color->texture : color->resolved.texture;
    return texture ? texture->format : color->format;
}

/* To the nearest that 16 bits hold, as the kernels do, unless the step is 0. */
static inline float round_depth(float depth, float step) {
    return step > 0 ? __builtin_rintf(depth * UINT16_MAX) * step : depth;
}

static inline uint64_t attachment_planes(const Attachment *attachment) {
    return low_bits(format_words(attachment->format)) << attachment->plane;
}

/* Whether the pass has nothing more to draw: memory or the fragment budget has run out. */
static inline bool pass_is_stopped(const Pass *pass) {
    uint32_t budget = pass_setting(pass, TW_SETTING_FRAGMENT_BUDGET);
    return (budget && pass->fragments_so_far >= budget) ||
           atomic_load_explicit(&pass->out_of_memory, memory_order_relaxed);
}

/* Whether a tiler must send the pixels through memory between steps. */
static inline bool pass_spills_tiles(const Pass *pass) {
    return pass->step_count > 1 && !pass_setting(pass, TW_SETTING_PLS);
}

static inline bool pipeline_amplifies(const tw_pipeline *pipeline) {
    return pipeline->tessellation_level || pipeline->shader.amplify;
}

static inline uint32_t pipeline_writes(const tw_pipeline *pipeline) {
    if (!pipeline->shader.fragment || pipeline->writes == TW_WRITES_NOTHING) return 0;
    return pipeline->writes ? pipeline->writes : 1 << TW_SLOT_COLOR;
}

static inline bool pipeline_does_more_than_color(const tw_pipeline *pipeline) {
    return pipeline->discards || pipeline->writes_depth || pipeline->has_side_effects;
}

static inline tw_compare pipeline_depth_test(const tw_pipeline *pipeline) {
    return pipeline->depth_test ? pipeline->depth_test : TW_COMPARE_LESS;
}

static inline bool pipeline_has_depth_bias(const tw_pipeline *pipeline) {
    return pipeline->depth_bias.constant != 0 || pipeline->depth_bias.slope != 0;
}

/* Draws often share one large table of bindings, which is then checked and prepared once. */
static inline bool draw_has_own_bindings(const tw_pass_desc *desc, uint32_t index) {
    const tw_draw *draw = &desc->draws[index];
    return index == 0 || draw->textures != draw[-1].textures ||
           draw->texture_count != draw[-1].texture_count;
}

/* An engine's own counter, given the first engine's. */
static inline tw_counter engine_counter(tw_counter first, uint32_t engine) {
    return first + engine * (TW_COUNTER_ENGINE1_QUADS - TW_COUNTER_ENGINE0_QUADS);
}

/* Which of desc.tile_counters a pixel counts in. */
static inline uint32_t pass_tile_index(const Pass *pass, uint32_t x, uint32_t y) {
    return y / TILE_SIZE * pass->desc.tile_counter_columns + x / TILE_SIZE;
}

/* One thread's share of the pass's counters. */
uint64_t *pass_counters(const Pass *pass, uint32_t thread);

/* How many units of geometry a valid draw has. */
uint64_t draw_unit_count(const tw_draw *draw);

void pass_init(Pass *pass);
void pass_free(Pass *pass);

/* Lays out a valid description whose size, sample count and settings are filled in. The listener
 * may be NULL. */
TW_MUST_CHECK bool pass_prepare(Pass *pass, const tw_pass_desc *desc, Listener *listener);

void pass_lay_out_pixels(Pass *pass);
TW_MUST_CHECK bool pass_prepare_draws(Pass *pass);

/* Whether the geometry of a valid pass must wait for the fragments of an earlier one, because a
   vertex shader or a vertex buffer could share memory with them. */
bool pass_must_follow(const tw_pass_desc *desc, const Pass *earlier);

/* Empties the workers' caches of decoded blocks, whose addresses may by now hold other texels. */
void workers_forget_blocks(const Pass *pass);

/* Adds up the counters and recycles the pass's geometry. */
void pass_conclude(Pass *pass);

/* Like buffer_reserve, but a failure stops the pass. */
TW_MUST_CHECK bool pass_reserve(Pass *pass, Buffer *buffer, size_t bytes, size_t kept);

/* Makes room in every worker's canvas_space and backend_space. */
TW_MUST_CHECK bool workers_reserve(Pass *pass, size_t for_canvas, size_t for_backend);

/* Memory that lasts until the arena's current round is released. A failure stops the pass. */
void *pass_allocate(Pass *pass, uint32_t thread, size_t bytes);

void pass_run_jobs(Pass *pass, Jobs jobs);

/* A thread's worker, made ready for a job of this pass. */
Worker *pass_worker(Pass *pass, uint32_t thread);

#endif
