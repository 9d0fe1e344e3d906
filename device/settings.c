#include "tilewright/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct SettingRow {
    tw_description description;
    uint32_t initial, least, most;
    const char *word_for_zero;
} SettingRow;

#define SETTING_ROW(id, name, backends, initial, least, most, word, help) \
    {{name, help, backends}, initial, least, most, word},
static const SettingRow setting_rows[] = {TW_SETTINGS(SETTING_ROW)};

#define COUNTER_ROW(id, name, backends, help) {name, help, backends},
static const tw_description counter_rows[] = {TW_COUNTERS(COUNTER_ROW)};

tw_description tw_backend_describe(tw_backend backend) {
    static const tw_description rows[] = {
        [TW_BACKEND_VEGA] = {"vega", "AMD's draw-stream binning rasterizer", TW_ON_VEGA},
        [TW_BACKEND_BIFROST] = {"bifrost", "Arm's 16x16 tiler", TW_ON_BIFROST},
        [TW_BACKEND_PASCAL] = {"pascal", "NVIDIA's sort-last with tiled caching", TW_ON_PASCAL},
        [TW_BACKEND_IMMEDIATE] = {"immediate", "Sort-last with no binning, the baseline",
                                  1 << TW_BACKEND_IMMEDIATE},
    };
    return rows[backend];
}

tw_description tw_isa_describe(tw_isa isa) {
    static const tw_description rows[] = {
        [TW_ISA_BEST] = {"best", "The widest that this CPU runs", 0},
        [TW_ISA_AVX512] = {"avx512", "x86-64 AVX-512 F, BW, DQ and VL, 16 lanes", 0},
        [TW_ISA_AVX2] = {"avx2", "x86-64 AVX2 and FMA, 8 lanes", 0},
        [TW_ISA_NEON] = {"neon", "AArch64 Advanced SIMD, 4 lanes", 0},
        [TW_ISA_PORTABLE] = {"portable", "C with no intrinsics, 4 lanes", 0},
    };
    return rows[isa];
}

tw_description tw_setting_describe(tw_setting setting) {
    return setting_rows[setting].description;
}

tw_description tw_counter_describe(tw_counter counter) {
    return counter_rows[counter];
}

tw_settings tw_settings_default(void) {
    tw_settings settings;
    for (int i = 0; i < TW_SETTING_COUNT; i++) settings.value[i] = setting_rows[i].initial;
    return settings;
}

static bool is_switch(const SettingRow *row) {
    return row->least == 0 && row->most == 1;
}

/* The word that stands for a value, or NULL where it is written as a number. */
static const char *word_for(const SettingRow *row, uint32_t value) {
    if (is_switch(row)) return value ? "on" : "off";
    return value == 0 ? row->word_for_zero : NULL;
}

tw_setting_text tw_settings_format(const tw_settings *settings, tw_setting setting) {
    const SettingRow *row = &setting_rows[setting];
    tw_setting_text text = {.choices = "off|on"};
    const char *word = word_for(row, settings->value[setting]);
    if (word) {
        snprintf(text.value, sizeof text.value, "%s", word);
    } else {
        snprintf(text.value, sizeof text.value, "%" PRIu32, settings->value[setting]);
    }
    if (!is_switch(row)) {
        snprintf(text.choices, sizeof text.choices, "%" PRIu32 "..%" PRIu32 "%s%s", row->least,
                 row->most, row->word_for_zero ? "|" : "",
                 row->word_for_zero ? row->word_for_zero : "");
    }
    return text;
}

bool tw_settings_parse(tw_settings *settings, tw_setting setting, const char *text,
                       tw_error *error) {
    const SettingRow *row = &setting_rows[setting];
    for (uint32_t value = 0; value <= 1; value++) {
        const char *word = word_for(row, value);
        if (word && strcmp(text, word) == 0) {
            settings->value[setting] = value;
            return true;
        }
    }
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    if (is_switch(row) || !isdigit((unsigned char)*text) || *end || number < row->least ||
        number > row->most) {
        return TW_FAIL(error, TW_ERROR_INVALID, "%s takes %s, not '%s'", row->description.name,
                       tw_settings_format(settings, setting).choices, text);
    }
    settings->value[setting] = (uint32_t)number;
    return true;
}
