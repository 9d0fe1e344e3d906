#include "tilewright/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct SettingRow {
    tw_description description;
    uint32_t initial, least, most;
    const char *words;
} SettingRow;

#define SETTING_ROW(id, name, backends, initial, words, least, most, help) \
    {{name, help, backends}, initial, least, most, words},
static const SettingRow setting_rows[] = {TW_SETTINGS(SETTING_ROW)};

#define COUNTER_ROW(id, name, backends, kind, help) {{name, help, backends}, kind},
static const struct {
    tw_description description;
    tw_counter_kind kind;
} counter_rows[] = {TW_COUNTERS(COUNTER_ROW)};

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
    return counter_rows[counter].description;
}

tw_counter_kind tw_counter_kind_of(tw_counter counter) {
    return counter_rows[counter].kind;
}

tw_settings tw_settings_default(void) {
    tw_settings settings;
    for (int i = 0; i < TW_SETTING_COUNT; i++) settings.value[i] = setting_rows[i].initial;
    return settings;
}

/* Finds the word that stands for a value. Its length is 0 if the value is written as a number. */
static int find_word(const SettingRow *row, uint32_t value, const char **word) {
    *word = row->words;
    for (; value > 0 && **word; value--) {
        *word += strcspn(*word, "|");
        *word += **word == '|';
    }
    return (int)strcspn(*word, "|");
}

static bool in_range(const SettingRow *row, unsigned long long number) {
    return row->most && number >= row->least && number <= row->most;
}

tw_setting_text tw_settings_format(const tw_settings *settings, tw_setting setting) {
    const SettingRow *row = &setting_rows[setting];
    tw_setting_text text;
    const char *word;
    int length = find_word(row, settings->value[setting], &word);
    if (length) {
        snprintf(text.value, sizeof text.value, "%.*s", length, word);
    } else {
        snprintf(text.value, sizeof text.value, "%" PRIu32, settings->value[setting]);
    }
    if (row->most) {
        snprintf(text.choices, sizeof text.choices, "%" PRIu32 "..%" PRIu32 "%s%s", row->least,
                 row->most, *row->words ? "|" : "", row->words);
    } else {
        snprintf(text.choices, sizeof text.choices, "%s", row->words);
    }
    return text;
}

static bool refuse(const tw_settings *settings, tw_setting setting, const char *text,
                   tw_error *error) {
    return TW_FAIL(error, TW_ERROR_INVALID, "%s takes %s, not '%s'",
                   setting_rows[setting].description.name,
                   tw_settings_format(settings, setting).choices, text);
}

bool tw_settings_parse(tw_settings *settings, tw_setting setting, const char *text,
                       tw_error *error) {
    const SettingRow *row = &setting_rows[setting];
    const char *word;
    int length;
    for (uint32_t value = 0; (length = find_word(row, value, &word)) > 0; value++) {
        if (strncmp(text, word, (size_t)length) == 0 && !text[length]) {
            settings->value[setting] = value;
            return true;
        }
    }
    char *end;
    unsigned long long number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end || !in_range(row, number)) {
        return refuse(settings, setting, text, error);
    }
    settings->value[setting] = (uint32_t)number;
    return true;
}

bool tw_settings_check(const tw_settings *settings, tw_error *error) {
    for (tw_setting setting = 0; setting < TW_SETTING_COUNT; setting++) {
        const SettingRow *row = &setting_rows[setting];
        const char *word;
        uint32_t value = settings->value[setting];
        if (!in_range(row, value) && !find_word(row, value, &word)) {
            return refuse(settings, setting, tw_settings_format(settings, setting).value, error);
        }
    }
    return true;
}
