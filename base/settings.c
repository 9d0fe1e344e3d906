#include "tilewright/settings.h"

#include "base/choices.h"
#include "base/require.h"

_Static_assert(TW_SETTING_COUNT <= (int)TW_MAX_SETTINGS && TW_COUNTER_COUNT <= (int)TW_MAX_COUNTERS,
               "more room would change the size of public structs");
_Static_assert(TW_ON_ALL < (int)TW_FOR_SCENES, "a setting's backends and its scope share a word");

#define SETTING_ROW(id, name, backends, initial, words, least, most, help) \
    {{name, help, TW_ON_ALL & (backends)}, initial, least, most, words},
static const Choices setting_rows[] = {TW_SETTINGS(SETTING_ROW)};

#define SETTING_SCOPE(id, name, backends, ...) (tw_setting_scope)(~TW_ON_ALL & (backends)),
static const tw_setting_scope setting_scopes[] = {TW_SETTINGS(SETTING_SCOPE)};

#define COUNTER_ROW(id, name, backends, kind, help) \
    {{name, help, backends}, \
     (tw_counter_kind)((kind) & ~TW_MEMORY_MODELED), \
     (kind)&TW_MEMORY_MODELED},
static const struct {
    tw_description description;
    tw_counter_kind kind;
    uint32_t model; /* the bits TW_MODELED and TW_WITH_GPU */
} counter_rows[] = {TW_COUNTERS(COUNTER_ROW)};

tw_description tw_backend_describe(tw_backend backend) {
    static const tw_description rows[] = {
        [TW_BACKEND_VEGA] = {"vega", "AMD's draw-stream binning rasterizer", TW_ON_VEGA},
        [TW_BACKEND_BIFROST] = {"bifrost", "Arm's 16x16 tiler", TW_ON_BIFROST},
        [TW_BACKEND_PASCAL] = {"pascal", "NVIDIA's sort-last with tiled caching", TW_ON_PASCAL},
        [TW_BACKEND_IMMEDIATE] = {"immediate", "Sort-last with no binning, the baseline",
                                  1 << TW_BACKEND_IMMEDIATE},
    };
    return UP_TO(backend, TW_BACKEND_COUNT - 1) ? rows[backend] : (tw_description){0};
}

tw_description tw_isa_describe(tw_isa isa) {
    static const tw_description rows[] = {
        [TW_ISA_BEST] = {"best", "The widest that this CPU runs", 0},
        [TW_ISA_AVX512] = {"avx512", "x86-64 AVX-512 F, BW, DQ and VL, 16 lanes", 0},
        [TW_ISA_AVX2] = {"avx2", "x86-64 AVX2 and FMA, 8 lanes", 0},
        [TW_ISA_NEON] = {"neon", "AArch64 Advanced SIMD, 4 lanes", 0},
#ifdef __wasm__
        /* A module has one set of kernels, in the place of those that every CPU runs. */
        [TW_ISA_PORTABLE] = {"wasm", "WebAssembly SIMD, 4 lanes", 0},
#else
        [TW_ISA_PORTABLE] = {"portable", "C with no intrinsics, 4 lanes", 0},
#endif
    };
    return UP_TO(isa, TW_ISA_COUNT - 1) ? rows[isa] : (tw_description){0};
}

static bool is_setting(tw_setting setting) {
    return UP_TO(setting, TW_SETTING_COUNT - 1);
}

static bool is_counter(tw_counter counter) {
    return UP_TO(counter, TW_COUNTER_COUNT - 1);
}

tw_description tw_setting_describe(tw_setting setting) {
    return is_setting(setting) ? setting_rows[setting].description : (tw_description){0};
}

tw_setting_scope tw_setting_scope_of(tw_setting setting) {
    return is_setting(setting) ? setting_scopes[setting] : TW_FOR_PASSES;
}

tw_description tw_counter_describe(tw_counter counter) {
    return is_counter(counter) ? counter_rows[counter].description : (tw_description){0};
}

tw_counter_kind tw_counter_kind_of(tw_counter counter) {
    return is_counter(counter) ? counter_rows[counter].kind : 0;
}

bool tw_counter_is_modeled(tw_counter counter) {
    return is_counter(counter) && counter_rows[counter].model & TW_MODELED;
}

bool tw_counter_needs_memory_model(tw_counter counter) {
    return is_counter(counter) && counter_rows[counter].model & TW_WITH_GPU;
}

static uint64_t percent(uint64_t part, uint64_t whole) {
    return whole ? (part * 100 + whole / 2) / whole : 0;
}

static uint64_t engine_imbalance(const uint64_t *counters, uint32_t engines) {
    const uint32_t stride = TW_COUNTER_ENGINE1_QUADS - TW_COUNTER_ENGINE0_QUADS;
    uint64_t busiest = 0, all = 0;
    for (uint32_t engine = 0; engine < TW_MAX_ENGINES; engine++) {
        const uint64_t quads = counters[TW_COUNTER_ENGINE0_QUADS + engine * stride];
        busiest = quads > busiest ? quads : busiest;
        all += quads;
    }
    return busiest * engines > all ? percent(busiest * engines - all, all) : 0;
}

void tw_counters_add(tw_counters *total, const tw_counters *part, tw_backend backend,
                     const tw_settings *settings) {
    enum { ROP_BLOCK_PIXELS = 16 };
    if (!total || !part) return;
    uint64_t *sums = total->value;
    for (int i = 0; i < TW_COUNTER_COUNT; i++) {
        if (counter_rows[i].kind != TW_RATIO) sums[i] += part->value[i];
    }
    const uint64_t fragments = sums[TW_COUNTER_FRAGMENTS_SHADED];
    sums[TW_COUNTER_WARP_OCCUPANCY] = percent(fragments, sums[TW_COUNTER_WARP_LANES]);
    sums[TW_COUNTER_ROP_EFFICIENCY] =
        percent(fragments, sums[TW_COUNTER_ROP_BLOCKS] * ROP_BLOCK_PIXELS);
    if (!(tw_backend_describe(backend).backends & TW_ON_SORT_LAST)) return;
    const tw_setting engines = TW_SETTING_RASTER_ENGINES;
    sums[TW_COUNTER_ENGINE_IMBALANCE] =
        engine_imbalance(sums, settings ? settings->value[engines] : setting_rows[engines].initial);
}

tw_settings tw_settings_default(void) {
    tw_settings settings = {0};
    for (int i = 0; i < TW_SETTING_COUNT; i++) settings.value[i] = setting_rows[i].initial;
    return settings;
}

tw_setting_text tw_settings_format(const tw_settings *settings, tw_setting setting) {
    if (!settings || !is_setting(setting)) return (tw_setting_text){0};
    return choices_format(&setting_rows[setting], settings->value[setting]);
}

bool tw_settings_parse(tw_settings *settings, tw_setting setting, const char *text,
                       tw_error *error) {
    REQUIRE(settings && text, "parsing needs settings and text");
    REQUIRE(is_setting(setting), "there is no such setting");
    return choices_parse(&setting_rows[setting], text, &settings->value[setting], error);
}

bool tw_settings_check(const tw_settings *settings, tw_error *error) {
    REQUIRE(settings, "the settings are missing");
    for (tw_setting setting = 0; setting < TW_SETTING_COUNT; setting++) {
        if (!choices_check(&setting_rows[setting], settings->value[setting], error)) return false;
    }
    return true;
}
