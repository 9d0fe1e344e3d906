/* Backends, instruction sets, settings and counters. Each table gives the names that the command
   line, the JSON statistics and the reference pages use. */
#ifndef TILEWRIGHT_SETTINGS_H
#define TILEWRIGHT_SETTINGS_H

#include <stdint.h>

#include "tilewright/error.h"

typedef enum tw_backend {
    TW_BACKEND_VEGA, /* the fastest, and so the default */
    TW_BACKEND_BIFROST,
    TW_BACKEND_PASCAL,
    TW_BACKEND_IMMEDIATE,
    TW_BACKEND_COUNT
} tw_backend;

/* Sets of backends. */
enum {
    TW_ON_VEGA = 1 << TW_BACKEND_VEGA,
    TW_ON_BIFROST = 1 << TW_BACKEND_BIFROST,
    TW_ON_PASCAL = 1 << TW_BACKEND_PASCAL,
    TW_ON_SORT_LAST = TW_ON_PASCAL | 1 << TW_BACKEND_IMMEDIATE,
    TW_ON_ALL = (1 << TW_BACKEND_COUNT) - 1,
};

typedef enum tw_isa {
    TW_ISA_BEST, /* the widest that this CPU runs */
    TW_ISA_AVX512,
    TW_ISA_AVX2,
    TW_ISA_NEON,
    TW_ISA_PORTABLE,
    TW_ISA_COUNT
} tw_isa;

/* X(ID, name, backends, default, least, most, word for 0 or NULL, help).
   A range of 0 to 1 is a switch, written off or on. */
/* clang-format off */
#define TW_SETTINGS(X) \
    X(BATCH_PRIMITIVES, "batch-primitives", TW_ON_VEGA | TW_ON_PASCAL, 0, 1, 1 << 30, "pass", \
      "Primitives in a batch; with pass, only a full buffer ends one") \
    X(DEFERRED_SHADING, "deferred-shading", TW_ON_VEGA, 1, 0, 1, NULL, \
      "Shade a bin only after its batch is rasterized, dropping hidden fragments") \
    X(TILED_CACHING, "tiled-caching", TW_ON_PASCAL, 1, 0, 1, NULL, \
      "Replay each batch cache tile by cache tile") \
    X(RASTER_ENGINES, "raster-engines", TW_ON_SORT_LAST, 4, 1, 8, NULL, \
      "Raster engines that share the screen as a checkerboard")
/* clang-format on */

/* X(ID, name, backends, help). A counter that a backend lacks reads 0. */
/* clang-format off */
#define TW_COUNTERS(X) \
    X(TRIANGLES_IN, "triangles_in", TW_ON_ALL, "Triangles submitted") \
    X(TRIANGLES_VISIBLE, "triangles_visible", TW_ON_ALL, "Triangles that survive culling") \
    X(POSITIONS_SHADED, "positions_shaded", TW_ON_ALL, "Vertices through the position shader") \
    X(VARYINGS_SHADED, "varyings_shaded", TW_ON_ALL, "Vertices through the varying shader") \
    X(QUADS_SHADED, "quads_shaded", TW_ON_ALL, "2x2 quads whose color is computed") \
    X(FRAGMENTS_SHADED, "fragments_shaded", TW_ON_ALL, "Live lanes of those quads") \
    X(PIXELS_COVERED, "pixels_covered", TW_ON_ALL, \
      "Pixels where geometry passed the alpha and depth tests") \
    X(TILES_WRITTEN, "tiles_written", TW_ON_BIFROST, "Tiles written back to memory") \
    X(TILES_ELIMINATED, "tiles_eliminated", TW_ON_BIFROST, \
      "Write-backs skipped because the tile's CRC matched") \
    X(BATCHES, "batches", TW_ON_VEGA | TW_ON_PASCAL, "Binning batches")
/* clang-format on */

#define TW_SETTING_ID(id, ...) TW_SETTING_##id,
#define TW_COUNTER_ID(id, ...) TW_COUNTER_##id,
typedef enum tw_setting { TW_SETTINGS(TW_SETTING_ID) TW_SETTING_COUNT } tw_setting;
typedef enum tw_counter { TW_COUNTERS(TW_COUNTER_ID) TW_COUNTER_COUNT } tw_counter;

typedef struct tw_settings {
    uint32_t value[TW_SETTING_COUNT];
} tw_settings;

typedef struct tw_counters {
    uint64_t value[TW_COUNTER_COUNT];
} tw_counters;

typedef struct tw_description {
    const char *name;
    const char *help;
    uint32_t backends; /* TW_ON_... bits; 0 in the description of an instruction set */
} tw_description;

TW_API tw_description tw_backend_describe(tw_backend backend);
TW_API tw_description tw_isa_describe(tw_isa isa);
TW_API tw_description tw_setting_describe(tw_setting setting);
TW_API tw_description tw_counter_describe(tw_counter counter);

/* Whether this build has the instruction set and this CPU runs it. */
TW_API bool tw_isa_available(tw_isa isa);

TW_API tw_settings tw_settings_default(void);

/* Sets one setting from text such as "on", "pass" or "512". */
TW_API TW_MUST_CHECK bool tw_settings_parse(tw_settings *settings, tw_setting setting,
                                            const char *text, tw_error *error);

typedef struct tw_setting_text {
    char value[16];   /* as tw_settings_parse reads it */
    char choices[48]; /* such as "off|on" or "1..8" */
} tw_setting_text;

TW_API tw_setting_text tw_settings_format(const tw_settings *settings, tw_setting setting);

#endif
