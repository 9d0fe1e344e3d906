#include "app/profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/run/session.h"
#include "hardware/preset_file.h"

enum { PICTURE_MOST_SIDE = 640 };

/* What can be swept: the settings, then the presets' keys, then the options. */
enum { FIRST_OPTION = TW_SETTING_COUNT + TW_GPU_KEY_COUNT };

static tw_description describe_sweepable(const void *rows, uint32_t index) {
    (void)rows;
    if (index < FIRST_OPTION) return gpu_value_names.describe(gpu_value_names.rows, index);
    const Option *option = option_at(index - FIRST_OPTION);
    const OptionFilter varies = {OPTIONS_DRAWING,
                                 OPTION_WRITES | OPTION_NOT_IN_PROFILE | OPTION_NOT_SWEPT};
    return (tw_description){.name = option_passes(option, varies) ? option->name + 2 : NULL};
}

static bool read_sweep(Profile *profile, const char *text, uint32_t *swept, tw_error *error) {
    if (!text) {
        profile->values = (WordList){.words = {""}, .count = 1};
        return true;
    }
    const NameTable names = {"setting, preset key or option", FIRST_OPTION + options_count(),
                             describe_sweepable, NULL};
    text += strspn(text, "-");
    const size_t length = strcspn(text, "=");
    if (!names_find(&names, text, length, swept, error)) {
        tw_error_prefix(error, "--sweep");
        return false;
    }
    if (!text[length]) return TW_FAIL(error, TW_ERROR_INVALID, "--sweep takes NAME=A,B,...");
    profile->sweep = describe_sweepable(NULL, *swept).name;
    return word_list_split(&profile->values, text + length + 1, "--sweep", error);
}

/* An option without a value is swept over off and on. */
static bool apply_sweep(Options *options, uint32_t swept, const char *value, tw_error *error) {
    if (swept < FIRST_OPTION) return options_set(options, swept, value, error);
    const Option *option = option_at(swept - FIRST_OPTION);
    if (option->placeholder) return options_apply(options, (OptionUse){option, value}, NULL, error);
    if (strcasecmp(value, "on") == 0)
        return options_apply(options, (OptionUse){option, NULL}, NULL, error);
    return strcasecmp(value, "off") == 0 ||
           TW_FAIL(error, TW_ERROR_INVALID, "%s is swept over off and on", option->name + 2);
}

static void warn_of_idle_settings(const Profile *profile, const Warnings *warnings) {
    uint32_t backends = 0;
    for (uint32_t i = 0; i < profile_size(profile); i++) {
        backends |= 1U << profile->cells[i].options.run.gpu.backend;
    }
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        const tw_description setting = tw_setting_describe((tw_setting)i);
        if (!profile->cells->options.setting_given[i] || setting.backends & backends) continue;
        warnings_add(warnings, "%s has no effect on these GPUs; it is a setting of %s",
                     setting.name, names_join(&backend_names, setting.backends, " and ").text);
    }
}

static bool name_cell(const Profile *profile, uint32_t gpu, uint32_t value, tw_error *error) {
    if (profile->sweep && !profile->changes) {
        tw_error_prefix(error, "%s with %s=%s", profile->gpus.words[gpu], profile->sweep,
                        profile->values.words[value]);
    }
    return false;
}

static bool keep_gpus_of(WordList *gpus, uint32_t backends, tw_error *error) {
    if (!backends) return true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gpus->count; i++) {
        tw_gpu gpu;
        if (!tw_gpu_load(&gpu, gpus->words[i], error)) return false;
        if (backends >> gpu.backend & 1) gpus->words[kept++] = gpus->words[i];
    }
    gpus->count = kept;
    return kept || TW_FAIL(error, TW_ERROR_INVALID,
                           "--backend %s is that of none of the GPUs; see 'list gpus'",
                           names_join(&backend_names, backends, "").text);
}

static bool compare_scenes(Profile *profile, tw_error *error) {
    const Options *options = profile->options;
    if (profile->sweep)
        return TW_FAIL(error, TW_ERROR_INVALID, "--sweep takes one scene, not two to compare");
    profile->sweep = "scene";
    profile->values = (WordList){.words = {options->operands[0], options->operands[1]}, .count = 2};
    profile->changes = calloc(profile->gpus.count, sizeof *profile->changes);
    return profile->changes || TW_OUT_OF_MEMORY(error);
}

/* Advice takes many frames, so it is left out where the report would not show it. */
static bool wants_advice(const Profile *profile) {
    const ProfileOptions *asked = &profile->options->profile;
    return !asked->without_advice && !profile->sweep && !asked->has_blame_kind;
}

bool profile_open(Profile *profile, const Options *options, const Warnings *warnings,
                  tw_error *error) {
    *profile = (Profile){.options = options};
    uint32_t swept = 0;
    if (!word_list_of_gpus(&profile->gpus, options->profile.gpus, &options->run.load.inputs,
                           error) ||
        !keep_gpus_of(&profile->gpus, options->profile.backends, error) ||
        !read_sweep(profile, options->profile.sweep, &swept, error) ||
        (options->operand_count == 2 && !compare_scenes(profile, error))) {
        return false;
    }
    profile->cells = calloc(profile_size(profile), sizeof *profile->cells);
    if (!profile->cells) return TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < profile_size(profile); i++) {
        const uint32_t gpu = i / profile->values.count, value = i % profile->values.count;
        Options *cell = &profile->cells[i].options;
        *cell = *options;
        if (profile->changes) cell->run.scene = profile->values.words[value];
        profile->cells[i].is_advised = wants_advice(profile);
        if (!options_use_gpu(cell, profile->gpus.words[gpu], error) ||
            (options->profile.sweep &&
             !apply_sweep(cell, swept, profile->values.words[value], error)) ||
            !options_check(cell, NULL, error))
            return name_cell(profile, gpu, value, error);
        run_request_report_inputs(&cell->run, options->run.load.inputs);
    }
    warn_of_idle_settings(profile, warnings);
    return true;
}

void profile_close(Profile *profile) {
    for (uint32_t i = 0; profile->cells && i < profile_size(profile); i++) {
        free(profile->cells[i].bounds.passes);
        blame_free(&profile->cells[i].blame);
        advice_free(&profile->cells[i].advice);
        for (int map = 0; map < HEAT_COUNT; map++) free(profile->cells[i].maps[map]);
    }
    for (uint32_t i = 0; profile->changes && i < profile->gpus.count; i++)
        blame_free(&profile->changes[i]);
    free(profile->changes);
    free(profile->cells);
    free(profile->gpus.text);
    free(profile->values.text);
    for (int i = 0; i < 2; i++) bitmap_free(&profile->pictures[i]);
}

static bool keep_maps(ProfileCell *cell, const PassResult *frame, tw_error *error) {
    static const tw_counter counters[HEAT_COUNT] = {[HEAT_BYTES] = TW_COUNTER_DRAM_BYTES,
                                                    [HEAT_MISSES] = TW_COUNTER_TEXTURE_CACHE_MISSES,
                                                    [HEAT_QUADS] = TW_COUNTER_QUADS_SHADED,
                                                    [HEAT_MODE] = TW_COUNTER_COMPRESSION_MODE};
    cell->columns = tiles_across(frame->pixels.width);
    cell->rows = tiles_across(frame->pixels.height);
    const uint32_t count = cell->columns * cell->rows;
    for (int map = 0; map < HEAT_COUNT; map++) {
        uint32_t *values = cell->maps[map] = calloc(count, sizeof *values);
        if (!values) return TW_OUT_OF_MEMORY(error);
        for (uint32_t i = 0; i < count; i++) values[i] = frame->tiles[i].value[counters[map]];
    }
    return true;
}

static Rgba average(Bitmap area) {
    uint32_t red = 0, green = 0, blue = 0, alpha = 0;
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            const Rgba color = bitmap_row(&area, y)[x];
            red += color.r;
            green += color.g;
            blue += color.b;
            alpha += color.a;
        }
    }
    const double count = area.width * area.height;
    return (Rgba){(uint8_t)(red / count), (uint8_t)(green / count), (uint8_t)(blue / count),
                  (uint8_t)(alpha / count)};
}

static bool keep_picture(Bitmap *picture, const tw_pixels *pixels, tw_error *error) {
    const Bitmap whole = bitmap_of_pixels(pixels);
    const int32_t side = whole.width > whole.height ? whole.width : whole.height;
    const int32_t by = (side + PICTURE_MOST_SIDE - 1) / PICTURE_MOST_SIDE;
    if (!bitmap_resize(picture, (whole.width + by - 1) / by, (whole.height + by - 1) / by, error)) {
        return false;
    }
    for (int32_t y = 0; y < picture->height; y++) {
        for (int32_t x = 0; x < picture->width; x++) {
            bitmap_row(picture, y)[x] =
                average(bitmap_view(&whole, (Rect){x * by, y * by, by, by}));
        }
    }
    return true;
}

static bool measure(ProfileCell *cell, const Session *session, tw_error *error) {
    const GpuOptions *gpu = &cell->options.run.gpu;
    const FrameResult *frame = &session->frame;
    cell->options.run.render.width = frame->whole.width; /* a capture has its own */
    cell->options.run.render.height = frame->whole.height;
    figures_of_frame(&cell->measured, gpu, frame);
    return pass_bounds_fill(&cell->bounds, gpu, frame, error) &&
           blame_frame(&cell->blame, gpu, frame, session->source.runner, error);
}

bool profile_run(Profile *profile, bool with_pictures, FILE *stats, const Warnings *warnings,
                 tw_error *error) {
    Session session = {warnings, stats, .watch = {.count_tiles = with_pictures, .itemizes = true}};
    bool done = true;
    /* Every GPU at one value first, since a value may mean loading or compressing again. */
    for (uint32_t i = 0; done && i < profile_size(profile); i++) {
        const uint32_t gpu = i % profile->gpus.count, value = i / profile->gpus.count;
        ProfileCell *cell = profile_cell(profile, gpu, value);
        char name[256];
        snprintf(name, sizeof name, "%s%s%s", cell_gpu(cell)->name, profile->sweep ? " " : "",
                 profile->values.words[value]);
        const RunRequest *request = &cell->options.run;
        done = (session_run(&session, name, request, error) ||
                name_cell(profile, gpu, value, error)) &&
               measure(cell, &session, error);
        const PassResult *whole = &session.frame.whole;
        const bool is_pictured = !gpu && (!value || profile->changes);
        if (done && with_pictures)
            done = keep_maps(cell, whole, error) &&
                   (!is_pictured || keep_picture(&profile->pictures[value], &whole->pixels, error));
        const AdviceRequest asked = {session.host.context, &request->gpu, .frame = &session.frame};
        if (done && cell->is_advised) done = advise(&asked, &cell->advice, error);
        if (done && profile->changes && value)
            done = blame_compare(&profile->changes[gpu], &cell[-1].blame, &cell->blame, error);
    }
    user_shader_print_log(&session.host.shader, stderr);
    session_close(&session);
    return done;
}

const Sheet *profile_chosen_sheet(const Profile *profile, uint32_t index) {
    const BlameKind kind = profile->options->profile.blame_kind;
    if (!profile->changes) return &profile->cells[index].blame.sheets[kind];
    return index % 2 ? NULL : &profile->changes[index / 2].sheets[kind];
}

Numeral profile_row_change(const ProfileRow *row) {
    const double before = row->figures[0]->value, after = row->figures[1]->value;
    Numeral change = {""};
    if (before > 0 && isfinite(after) && after != before)
        snprintf(change.text, sizeof change.text, "%+.1f%%", 100 * (after - before) / before);
    return change;
}

ProfileTable profile_table(const Profile *profile, uint32_t index) {
    ProfileTable table = {.cells = profile_cell(profile, index, 0),
                          .count = profile->sweep ? profile->values.count : profile->gpus.count,
                          .shows_change = profile->changes};
    for (uint32_t i = 0; i < table.count; i++) {
        table.headings[i] =
            profile->sweep ? profile->values.words[i] : cell_gpu(&table.cells[i])->name;
        if (profile->changes) table.headings[i] = i ? "after" : "before";
    }
    return table;
}

bool profile_table_next(const ProfileTable *table, ProfileRow *row) {
    const FigureGroup group = row->label ? row->figures[0]->group : FIGURE_GROUP_COUNT;
    row->is_pass |=
        !table->shows_change && row->label && strcmp(row->figures[0]->name, "least_ms") == 0;
    for (uint32_t i = 0; i < table->count && row->is_pass; i++) {
        const PassBounds *bounds = &table->cells[i].bounds;
        row->is_pass = bounds->count > 1 && row->next_pass < bounds->count;
        if (row->is_pass) row->figures[i] = &bounds->passes[row->next_pass].figure;
    }
    row->label = row->is_pass ? table->cells->bounds.passes[row->next_pass++].label : NULL;
    for (; !row->label && row->next_figure < table->cells->measured.count; row->next_figure++) {
        for (uint32_t i = 0; i < table->count; i++) {
            row->figures[i] = &table->cells[i].measured.figures[row->next_figure];
            if (fabs(row->figures[i]->value) > 0) row->label = row->figures[i]->label;
        }
    }
    row->begins_group = row->label && row->figures[0]->group != group;
    return row->label;
}
