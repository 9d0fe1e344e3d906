/* One frame's numbers, by name. Every frame has the same figures in the same order:

     each counter          quads_shaded, batches, ...
     bytes of DRAM         dram_bytes, dram_read, dram_written; the same three for each stream
                           (color_bytes, ...), for geometry and for framebuffer (color and depth)
     hit rates, in %       texture_cache_hit_rate, l1_, l2_, last_level_ and tlb_hit_rate
     compression           compression_ratio; blocks_raw, blocks_2_to_1, ..., blocks_cleared in %
     cost                  dram_energy_mj; at 60 Hz, dram_power_mw, gb_per_second, bandwidth_used
     time                  lower bounds: least_ms, and each unit's alone (least_ms_dram, ...)

   `tilewright profile --format csv` lists them all. */
#ifndef APP_PROFILE_FRAME_FIGURES_H
#define APP_PROFILE_FRAME_FIGURES_H

#include "app/report/numbers.h"
#include "runner/frame_time.h"

typedef enum FigureGroup {
    FIGURES_WORK,
    FIGURES_DERIVED, /* the counters that tw_counter_is_modeled marks */
    FIGURES_SHADERS,
    FIGURES_TRAFFIC,
    FIGURES_CACHES,
    FIGURES_COMPRESSION,
    FIGURES_COST,
    FIGURES_TIME,
    FIGURES_PEAKS,
    FIGURE_GROUP_COUNT
} FigureGroup;

typedef struct FigureGroupInfo {
    const char *title;
    const char *basis; /* "counted", "modeled", "lower bound" or "preset" */
} FigureGroupInfo;

FigureGroupInfo figure_group_describe(FigureGroup group);

typedef enum FigureUnit {
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_KIBIBYTES, /* also bytes, for smaller things */
    UNIT_PERCENT,
    UNIT_RATIO,
    UNIT_MILLIJOULES,
    UNIT_MILLIWATTS,
    UNIT_GB_PER_SECOND,
    UNIT_MILLISECONDS,
    UNIT_TFLOPS,
    UNIT_GTEXELS_PER_SECOND,
    UNIT_END
} FigureUnit;

const char *figure_unit_name(FigureUnit unit);  /* of `value`, in JSON and CSV */
const char *figure_unit_shown(FigureUnit unit); /* to people, who get bytes as MiB or KiB */

enum { FIGURE_NAME_SIZE = 48 };

typedef struct Figure {
    char name[FIGURE_NAME_SIZE];
    const char *label; /* for people; NULL leaves it to JSON and CSV */
    FigureGroup group;
    FigureUnit unit;
    double value; /* not a number where this GPU or backend has no such thing */
} Figure;

static inline bool figure_is_modeled(const Figure *figure) {
    return figure->group != FIGURES_WORK && figure->group != FIGURES_PEAKS;
}

double figure_shown(const Figure *figure); /* in the unit shown */
Numeral figure_format(const Figure *figure);

enum { FRAME_MOST_FIGURES = TW_COUNTER_COUNT + 3 * TW_STREAM_COUNT + 60, FIGURES_HERTZ = 60 };
enum { BYTES_PER_MIB = 1 << 20 };

typedef struct FrameFigures {
    Figure figures[FRAME_MOST_FIGURES];
    uint32_t count;
    Bottleneck bottleneck; /* if the frame was modeled */
} FrameFigures;

/* `gpu` is what the frame was drawn with. */
void figures_of_frame(FrameFigures *measured, const GpuOptions *gpu, const FrameResult *frame);

typedef struct PassBound {
    Figure figure; /* named as in "pass2_least_ms" */
    char label[sizeof(PassResult){0}.label];
    PassTime time;
} PassBound;

/* Of a modeled frame's pass, from 0. The bounds of all add up to least_ms. */
PassBound pass_bound_of(const GpuOptions *gpu, const FrameResult *frame, uint32_t pass);

/* All zero is empty. Free `passes`. */
typedef struct PassBounds {
    PassBound *passes;
    uint32_t count; /* 0 if the frame was not modeled */
} PassBounds;

TW_MUST_CHECK bool pass_bounds_fill(PassBounds *bounds, const GpuOptions *gpu,
                                    const FrameResult *frame, tw_error *error);

/* NULL if no figure has the name. */
const Figure *figures_find(const FrameFigures *measured, const char *name);

/* Not a number if no figure has the name. */
double figures_get(const FrameFigures *measured, const char *name);

#endif
