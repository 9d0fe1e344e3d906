#include "app/options.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/gpus.h"
#include "app/names.h"
#include "app/values.h"
#include "scenes/builtin/builtin.h"

/* One use of an option. */
typedef struct OptionValue {
    const char *name, *text;
    uint32_t choice; /* the row of the option's `choices` that the text names */
    tw_error *error;
} OptionValue;

typedef struct OptionRow {
    const char *name;
    const char *placeholder; /* NULL if it takes no value */
    OptionGroup group;
    bool (*read)(Options *options, const OptionValue *value);
    const NameTable *choices; /* or NULL */
    const char *help;
} OptionRow;

static bool expected(const OptionValue *value, const char *what) {
    return TW_FAIL(value->error, TW_ERROR_INVALID, "%s takes %s, not '%s'", value->name, what,
                   value->text);
}

static bool read_count(const OptionValue *value, uint32_t least, uint32_t most, uint32_t *count) {
    char what[64];
    snprintf(what, sizeof what, "a whole number from %u to %u", least, most);
    return value_count(value->text, least, most, count) || expected(value, what);
}

static bool read_number(const OptionValue *value, double *number) {
    return value_number(value->text, number) || expected(value, "a finite number, such as 1.5");
}

static bool read_positive(const OptionValue *value, double *number) {
    return (value_number(value->text, number) && (float)*number > 0) ||
           expected(value, "a finite number above 0");
}

static bool read_point(const OptionValue *value, tw_dvec3 *point) {
    return value_point(value->text, point) || expected(value, "three finite numbers as X,Y,Z");
}

static bool read_path(const OptionValue *value, const char **path) {
    *path = value->text;
    return **path || expected(value, "a file name");
}

static bool read_output(Options *options, const OptionValue *value) {
    return read_path(value, &options->output);
}

static bool read_stats(Options *options, const OptionValue *value) {
    return read_path(value, &options->stats);
}

static bool read_backend(Options *options, const OptionValue *value) {
    options->render.backend = (tw_backend)value->choice;
    return true;
}

/* A key may bring settings with it, but none that --set has given. */
static bool set_gpu_value(Options *options, tw_gpu_key key, tw_error *error) {
    RenderOptions *render = &options->render;
    const tw_settings before = render->gpu.settings;
    if (!tw_gpu_set(&render->gpu, tw_gpu_key_describe(key).name, options->gpu_values[key], error))
        return false;
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        if (!options->setting_given[i] && render->gpu.settings.value[i] != before.value[i])
            render->settings.value[i] = render->gpu.settings.value[i];
    }
    return true;
}

bool options_use_gpu(Options *options, const tw_gpu *gpu, tw_error *error) {
    RenderOptions *render = &options->render;
    render->modeled = true;
    render->gpu = *gpu;
    render->backend = gpu->backend;
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        if (!options->setting_given[i]) render->settings.value[i] = gpu->settings.value[i];
    }
    for (tw_gpu_key key = 0; key < TW_GPU_KEY_COUNT; key++) {
        if (options->gpu_values[key] && !set_gpu_value(options, key, error)) return false;
    }
    return true;
}

static bool read_gpu(Options *options, const OptionValue *value) {
    tw_gpu gpu;
    return tw_gpu_load(&gpu, value->text, value->error) &&
           options_use_gpu(options, &gpu, value->error);
}

static bool read_setting(Options *options, const OptionValue *value) {
    size_t length = strcspn(value->text, "=");
    uint32_t row;
    if (!names_find(&gpu_value_names, value->text, length, &row, value->error)) return false;
    if (!value->text[length]) return expected(value, "NAME=VALUE");
    const char *text = value->text + length + 1;
    if (row >= TW_SETTING_COUNT) {
        options->gpu_values[row - TW_SETTING_COUNT] = text;
        return set_gpu_value(options, row - TW_SETTING_COUNT, value->error);
    }
    options->setting_given[row] = true;
    return tw_settings_parse(&options->render.settings, (tw_setting)row, text, value->error);
}

static bool read_size(Options *options, const OptionValue *value) {
    _Static_assert(TW_MAX_SIZE == 16384, "the message states the limit");
    return value_size(value->text, TW_MAX_SIZE, &options->render.width, &options->render.height) ||
           expected(value, "WxH, each from 1 to 16384");
}

static bool read_samples(Options *options, const OptionValue *value) {
    uint32_t *samples = &options->render.samples;
    return (value_count(value->text, 1, 16, samples) && *samples != 2 &&
            !(*samples & (*samples - 1))) ||
           expected(value, "1, 4, 8 or 16");
}

static bool read_sample_shading(Options *options, const OptionValue *value) {
    options->render.sample_shading = (SampleShading)value->choice;
    return true;
}

static bool read_shading(Options *options, const OptionValue *value) {
    options->render.deferred = value->choice;
    return true;
}

static bool read_lights(Options *options, const OptionValue *value) {
    return read_count(value, 0, RENDER_MAX_LIGHTS, &options->render.light_count);
}

static bool read_stereo(Options *options, const OptionValue *value) {
    (void)value;
    options->render.stereo = true;
    return true;
}

static bool is_c_source(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".c") == 0;
}

static bool read_shader(Options *options, const OptionValue *value) {
    _Static_assert(SHADER_PBR == 0, "a file's shader runs after pbr, and leaves the choice at 0");
    options->shader_file = is_c_source(value->text) ? value->text : NULL;
    options->render.shader = (ShaderKind)value->choice;
    return true;
}

static bool read_lighting(Options *options, const OptionValue *value) {
    options->render.lighting = (Lighting)value->choice;
    return true;
}

static bool read_environment(Options *options, const OptionValue *value) {
    return read_path(value, &options->render.environment);
}

static bool read_exposure(Options *options, const OptionValue *value) {
    return read_number(value, &options->render.exposure);
}

static bool read_anisotropy(Options *options, const OptionValue *value) {
    return read_count(value, 1, 16, &options->render.anisotropy);
}

static bool read_shadows(Options *options, const OptionValue *value) {
    options->render.shadows = value->choice;
    return true;
}

static bool read_occlusion_rays(Options *options, const OptionValue *value) {
    return read_count(value, 0, RENDER_MAX_OCCLUSION_RAYS, &options->render.occlusion_rays);
}

static bool read_occlusion_radius(Options *options, const OptionValue *value) {
    return read_positive(value, &options->render.occlusion_radius);
}

static bool read_background(Options *options, const OptionValue *value) {
    options->render.own_background = true;
    return value_color(value->text, options->render.background) ||
           expected(value, "RRGGBB or RRGGBBAA in hexadecimal");
}

static bool read_up(Options *options, const OptionValue *value) {
    static const char *const axes[] = {"x", "y", "z"};
    bool negative = value->text[0] == '-';
    const char *axis = value->text + (negative || value->text[0] == '+');
    for (int i = 0; i < 3; i++) {
        if (strcasecmp(axis, axes[i]) != 0) continue;
        options->load.up = (SceneUp)((negative ? SCENE_UP_MINUS_X : SCENE_UP_X) + i);
        return true;
    }
    return expected(value, "x, y, z, -x, -y or -z");
}

static bool read_allowed_folder(Options *options, const OptionValue *value) {
    struct stat status;
    options->load.allowed_folder = value->text;
    return (stat(value->text, &status) == 0 && S_ISDIR(status.st_mode)) ||
           expected(value, "a folder that exists");
}

static bool read_scene_index(Options *options, const OptionValue *value) {
    options->load.has_scene_index = true;
    return read_count(value, 0, INT32_MAX, &options->load.scene_index);
}

static bool read_animation(Options *options, const OptionValue *value) {
    options->animated = true;
    options->load.animation = value->text;
    return true;
}

static bool read_camera(Options *options, const OptionValue *value) {
    options->load.camera = value->text;
    return true;
}

static bool read_ortho(Options *options, const OptionValue *value) {
    (void)value;
    options->camera.given.orthographic = true;
    return true;
}

static bool read_eye(Options *options, const OptionValue *value) {
    options->camera.has_eye = true;
    return read_point(value, &options->camera.given.eye);
}

static bool read_target(Options *options, const OptionValue *value) {
    options->camera.has_target = true;
    return read_point(value, &options->camera.given.target);
}

static bool read_fov(Options *options, const OptionValue *value) {
    double *degrees = &options->camera.given.fov_degrees;
    return (read_positive(value, degrees) && *degrees < 180) ||
           expected(value, "degrees above 0 and below 180");
}

static bool read_near(Options *options, const OptionValue *value) {
    return read_positive(value, &options->camera.given.near);
}

static bool read_far(Options *options, const OptionValue *value) {
    return read_positive(value, &options->camera.given.far);
}

static bool read_frames(Options *options, const OptionValue *value) {
    return read_count(value, 1, OPTIONS_MAX_FRAMES, &options->frames);
}

static bool read_orbit(Options *options, const OptionValue *value) {
    return read_number(value, &options->orbit_degrees);
}

static bool read_time(Options *options, const OptionValue *value) {
    options->animated = true;
    return read_number(value, &options->start_seconds);
}

static bool read_fps(Options *options, const OptionValue *value) {
    options->animated = true;
    return read_positive(value, &options->frames_per_second);
}

static bool read_threads(Options *options, const OptionValue *value) {
    return read_count(value, 1, TW_MAX_THREADS, &options->host.threads);
}

static bool read_isa(Options *options, const OptionValue *value) {
    options->host.isa = (tw_isa)value->choice;
    return true;
}

static bool read_prepass(Options *options, const OptionValue *value) {
    options->prepass = (PeerPrepass)value->choice;
    return true;
}

static bool read_strict(Options *options, const OptionValue *value) {
    (void)value;
    options->strict = true;
    return true;
}

static bool read_auxiliary(Options *options, const OptionValue *value, AuxiliaryKind kind) {
    options->render.auxiliary = true;
    return read_path(value, &options->auxiliary.paths[kind]);
}

static bool read_depth(Options *options, const OptionValue *value) {
    return read_auxiliary(options, value, AUXILIARY_FILE_DEPTH);
}

static bool read_normals(Options *options, const OptionValue *value) {
    return read_auxiliary(options, value, AUXILIARY_FILE_NORMALS);
}

static bool read_ids(Options *options, const OptionValue *value) {
    return read_auxiliary(options, value, AUXILIARY_FILE_IDS);
}

static bool read_id_legend(Options *options, const OptionValue *value) {
    return read_auxiliary(options, value, AUXILIARY_FILE_LEGEND);
}

static bool read_depth_range(Options *options, const OptionValue *value) {
    AuxiliaryOptions *range = &options->auxiliary;
    return (value_range(value->text, &range->near, &range->far) && range->near >= 0) ||
           expected(value, "NEAR,FAR with 0 <= NEAR < FAR");
}

static bool read_update(Options *options, const OptionValue *value) {
    (void)value;
    options->golden.update = true;
    return true;
}

static bool read_allow_code(Options *options, const OptionValue *value) {
    (void)value;
    options->golden.allow_code = true;
    return true;
}

static bool read_filter(Options *options, const OptionValue *value) {
    options->golden.filter = value->text;
    return true;
}

static bool read_shard(Options *options, const OptionValue *value) {
    return value_share(value->text, &options->golden.shard, &options->golden.shard_count) ||
           expected(value, "K/N with K from 1 to N");
}

static bool read_golden_report(Options *options, const OptionValue *value) {
    return read_path(value, &options->golden.report);
}

static bool read_golden_junit(Options *options, const OptionValue *value) {
    return read_path(value, &options->golden.junit);
}

static bool read_golden_json(Options *options, const OptionValue *value) {
    return read_path(value, &options->golden.json);
}

static bool read_profile_gpus(Options *options, const OptionValue *value) {
    options->profile.gpus = value->text;
    return true;
}

static bool read_sweep(Options *options, const OptionValue *value) {
    if (options->profile.sweep) return TW_FAIL(value->error, TW_ERROR_INVALID, "give --sweep once");
    options->profile.sweep = value->text;
    return true;
}

static bool read_format(Options *options, const OptionValue *value) {
    options->profile.has_format = true;
    options->profile.format = (ProfileFormat)value->choice;
    return true;
}

static bool read_tolerance(Options *options, const OptionValue *value) {
    return read_count(value, 0, 255, &options->tolerance);
}

static bool read_overlay(Options *options, const OptionValue *value) {
    return overlays_parse(&options->inspect.overlays, value->text, value->error);
}

static bool read_overlay_range(Options *options, const OptionValue *value) {
    OverlaySet *set = &options->inspect.overlays;
    set->range_locked = true;
    set->range.low = 0;
    return (value_number(value->text, &set->range.high) && set->range.high > 0) ||
           value_range(value->text, &set->range.low, &set->range.high) ||
           expected(value, "HIGH or LOW,HIGH, with HIGH the greater");
}

static bool read_colormap(Options *options, const OptionValue *value) {
    options->inspect.overlays.colormap = (Colormap)value->choice;
    return true;
}

static bool read_compare(Options *options, const OptionValue *value) {
    InspectOptions *inspect = &options->inspect;
    inspect->compared_count = 0;
    for (const char *name = value->text; inspect->compared_count < COMPARE_MAX_PANES; name++) {
        const size_t length = strcspn(name, ",");
        uint32_t backend;
        if (!names_find(&backend_names, name, length, &backend, value->error)) return false;
        inspect->compared[inspect->compared_count++] = (tw_backend)backend;
        name += length;
        if (*name) continue;
        if (inspect->compared_count > 1) return true;
        break;
    }
    return expected(value, "two to four backends, such as vega,bifrost");
}

static bool read_replay(Options *options, const OptionValue *value) {
    return read_count(value, 1, OPTIONS_MAX_FRAMES, &options->inspect.replay_frames);
}

static bool read_tile_stats(Options *options, const OptionValue *value) {
    return read_path(value, &options->inspect.tile_stats);
}

static bool read_pixel(Options *options, const OptionValue *value) {
    options->inspect.has_pixel = true;
    return value_place(value->text, options->inspect.pixel) ||
           expected(value, "two whole numbers as X,Y");
}

static bool read_tile(Options *options, const OptionValue *value) {
    options->inspect.has_tile = true;
    return value_place(value->text, options->inspect.tile) ||
           expected(value, "a column and a row as X,Y");
}

static bool read_study_gpus(Options *options, const OptionValue *value) {
    options->study.gpus = value->text;
    return true;
}

static bool read_study_change(Options *options, const OptionValue *value) {
    StudyRequest *study = &options->study;
    if (study->change_count == STUDY_MAX_CHANGES) {
        return TW_FAIL(value->error, TW_ERROR_INVALID, "too many changes; put them in a preset");
    }
    study->changes[study->change_count++] = value->text;
    return true;
}

static bool read_study_sweep(Options *options, const OptionValue *value) {
    options->study.sweep = value->text;
    return true;
}

static bool read_print_source(Options *options, const OptionValue *value) {
    (void)value;
    options->print_source = true;
    return true;
}

static bool read_magnify(Options *options, const OptionValue *value) {
    (void)value;
    options->inspect.magnify = true;
    return true;
}

static bool read_lesson(Options *options, const OptionValue *value) {
    return read_path(value, &options->lesson.name);
}

static bool read_lesson_page(Options *options, const OptionValue *value) {
    return read_count(value, 1, 99, &options->lesson.page);
}

static bool read_lesson_scene(Options *options, const OptionValue *value) {
    return read_path(value, &options->lesson.scene);
}

static bool read_all_lessons(Options *options, const OptionValue *value) {
    (void)value;
    options->lesson.all = true;
    return true;
}

static bool read_lesson_source(Options *options, const OptionValue *value) {
    (void)value;
    options->lesson.source = true;
    return true;
}

static bool read_help(Options *options, const OptionValue *value) {
    (void)value;
    options->help = true;
    return true;
}

static const char *const prepass_words[] = {
    [PREPASS_BEST] = "best", [PREPASS_OFF] = "off", [PREPASS_ON] = "on"};
static const NameTable prepass_names = {"prepass", 3, names_describe_word, prepass_words};

static const char *const sample_shading_words[] = {"off", "masked", "all"};
const NameTable sample_shading_names = {"choice", 3, names_describe_word, sample_shading_words};

static const char *const shading_words[] = {"forward", "deferred"};
const NameTable shading_names = {"shading", 2, names_describe_word, shading_words};

static const char *const shadow_words[] = {"off", "rays"};
static const NameTable shadow_names = {"choice", 2, names_describe_word, shadow_words};

static const char *const colormap_words[] = {"viridis", "magma"};
const NameTable colormap_names = {"color map", COLORMAP_COUNT, names_describe_word, colormap_words};

static const char *const format_words[PROFILE_FORMAT_COUNT] = {"text", "json", "csv", "html"};
static const NameTable format_names = {"format", PROFILE_FORMAT_COUNT, names_describe_word,
                                       format_words};

static const OptionRow option_rows[] = {
    /* These stand first because a golden suite takes the last row of a name. */
    {"--gpu", "NAME,...", OPTIONS_STUDY, read_study_gpus, NULL, "Presets or their files"},
    {"--set", "KEY=VALUE", OPTIONS_STUDY, read_study_change, NULL,
     "Change a value in every preset; repeatable"},
    {"--sweep", "KEY=A,B,...", OPTIONS_STUDY, read_study_sweep, NULL,
     "Run each preset with each of these values"},
    {"--output", "FILE", OPTIONS_STUDY, read_output, NULL, "The timelines as a PNG"},
    {"--json", "FILE", OPTIONS_STUDY, read_stats, NULL,
     "The figures as JSON; - is standard output"},
    {"--print", NULL, OPTIONS_STUDY, read_print_source, NULL,
     "Only print the text, to copy and edit"},

    {"--output", "FILE", OPTIONS_FRAMES, read_output, NULL,
     "PNG of the last frame, or of each if FILE holds {frame}; a .gif of all"},
    {"--stats", "FILE", OPTIONS_PIPELINE, read_stats, NULL,
     "Each frame's hash and counters as JSON; - is standard output"},
    {"--backend", "NAME", OPTIONS_PIPELINE, read_backend, &backend_names, "The pipeline"},
    {"--gpu", "NAME|FILE", OPTIONS_PIPELINE, read_gpu, NULL,
     "Model the memory of one of 'list gpus', on its backend and limits"},
    {"--set", "NAME=VALUE", OPTIONS_PIPELINE, read_setting, NULL,
     "One of 'list settings', or a key of the GPU; repeatable"},
    {"--size", "WxH", OPTIONS_FRAMES, read_size, NULL, "In pixels (default 1280x720)"},
    {"--msaa", "N", OPTIONS_FRAMES, read_samples, NULL, "Samples a pixel: 1 (default), 4, 8 or 16"},
    {"--sample-shading", "WHICH", OPTIONS_PIPELINE, read_sample_shading, &sample_shading_names,
     "The draws to supersample"},
    {"--shading", "HOW", OPTIONS_PIPELINE, read_shading, &shading_names, "When light is added"},
    {"--lights", "N", OPTIONS_PIPELINE, read_lights, NULL, "Point lights to add (default 0)"},
    {"--stereo", NULL, OPTIONS_PIPELINE, read_stereo, NULL,
     "Both eyes side by side, from one pass of vertex work"},
    {"--shader", "NAME|FILE.c", OPTIONS_FRAMES, read_shader, &shader_names,
     "Your own C file, or a built-in shader"},
    {"--lighting", "NAME", OPTIONS_FRAMES, read_lighting, &lighting_names, "The lights"},
    {"--shadows", "HOW", OPTIONS_PIPELINE, read_shadows, &shadow_names,
     "Shadows of the sun and the scene's lamps"},
    {"--ao", "RAYS", OPTIONS_PIPELINE, read_occlusion_rays, NULL,
     "Rays of ambient occlusion a fragment, such as 16 (default 0)"},
    {"--ao-radius", "D", OPTIONS_PIPELINE, read_occlusion_radius, NULL,
     "How far those rays reach (default: a twelfth of the scene's diagonal)"},
    {"--environment", "FILE.hdr", OPTIONS_PIPELINE, read_environment, NULL,
     "Light the scene with this panorama in place of the studio"},
    {"--exposure", "STOPS", OPTIONS_PIPELINE, read_exposure, NULL,
     "Brighten or darken lit surfaces (default 0)"},
    {"--anisotropy", "N", OPTIONS_PIPELINE, read_anisotropy, NULL,
     "Texture taps on slanted surfaces, 1 (default) to 16"},
    {"--background", "RRGGBB[AA]", OPTIONS_FRAMES, read_background, NULL,
     "In sRGB (default black, or gray in the studio)"},
    {"--up", "AXIS", OPTIONS_FRAMES, read_up, NULL,
     "The model's axis that points up: x, y, z, -x, -y or -z"},
    {"--allow-files", "DIR", OPTIONS_FRAMES, read_allowed_folder, NULL,
     "Let the scene also read files under this folder"},
    {"--scene-index", "N", OPTIONS_FRAMES, read_scene_index, NULL,
     "Which of a glTF file's scenes to draw, from 0"},
    {"--animation", "NAME|INDEX", OPTIONS_FRAMES, read_animation, NULL,
     "Animate, with one of a glTF file's animations, or 'all'"},
    {"--camera", "NAME|INDEX", OPTIONS_FRAMES, read_camera, NULL,
     "Look through one of a glTF file's cameras"},
    {"--ortho", NULL, OPTIONS_FRAMES, read_ortho, NULL, "Project in parallel, not in perspective"},
    {"--eye", "X,Y,Z", OPTIONS_FRAMES, read_eye, NULL, "Where the camera is (default fitted)"},
    {"--target", "X,Y,Z", OPTIONS_FRAMES, read_target, NULL,
     "What it looks at, with +Y up (default fitted)"},
    {"--fov", "DEG", OPTIONS_FRAMES, read_fov, NULL, "Vertical field of view (default 45)"},
    {"--near", "D", OPTIONS_FRAMES, read_near, NULL, "Distance to the near plane (default fitted)"},
    {"--far", "D", OPTIONS_FRAMES, read_far, NULL, "Distance to the far plane (default fitted)"},
    {"--frames", "N", OPTIONS_FRAMES, read_frames, NULL,
     "Frames to draw (default 1, or 20 for bench)"},
    {"--orbit", "DEG", OPTIONS_FRAMES, read_orbit, NULL,
     "The eye's turn each frame, counter-clockwise from above"},
    {"--time", "S", OPTIONS_FRAMES, read_time, NULL, "Animate, from this time (default 0)"},
    {"--fps", "N", OPTIONS_FRAMES, read_fps, NULL, "Animate, at this rate (default 30)"},
    {"--overlay", "NAME,...", OPTIONS_OVERLAYS, read_overlay, NULL,
     "A map and structures from 'list overlays'; repeatable"},
    {"--overlay-range", "RANGE", OPTIONS_OVERLAYS, read_overlay_range, NULL,
     "Lock the heat map's scale, as HIGH or LOW,HIGH"},
    {"--colormap", "NAME", OPTIONS_OVERLAYS, read_colormap, &colormap_names,
     "The heat map's colors"},
    {"--compare", "A,B,...", OPTIONS_OVERLAYS, read_compare, NULL,
     "Two to four backends side by side"},
    {"--replay", "N", OPTIONS_INSPECT, read_replay, NULL,
     "N pictures of one frame's progress, in the backend's order"},
    {"--tile-stats", "FILE", OPTIONS_INSPECT, read_tile_stats, NULL, "Each tile's counters as CSV"},
    {"--tile", "X,Y", OPTIONS_INSPECT, read_tile, NULL,
     "Print the counters and triangles of the tile in this column and row"},
    {"--pixel", "X,Y", OPTIONS_INSPECT, read_pixel, NULL,
     "Print every fragment that reaches this pixel"},
    {"--magnify", NULL, OPTIONS_INSPECT, read_magnify, NULL,
     "Enlarge that pixel's quads and samples in the picture"},
    {"--threads", "N", OPTIONS_FRAMES, read_threads, NULL, "Host threads (default every core)"},
    {"--isa", "NAME", OPTIONS_PIPELINE, read_isa, &isa_names, "Host vectors"},
    {"--prepass", "WHEN", OPTIONS_PEER, read_prepass, &prepass_names, "Draw depth first"},
    {"--strict", NULL, OPTIONS_FRAMES, read_strict, NULL, "Fail on any warning"},
    {"--depth", "FILE", OPTIONS_AUXILIARY, read_depth, NULL,
     "Depth as a 16-bit PNG, or as floats if FILE ends in .pfm"},
    {"--depth-range", "NEAR,FAR", OPTIONS_AUXILIARY, read_depth_range, NULL,
     "What that PNG spans (default the picture's own range)"},
    {"--normals", "FILE", OPTIONS_AUXILIARY, read_normals, NULL, "World-space normals as a PNG"},
    {"--ids", "FILE", OPTIONS_AUXILIARY, read_ids, NULL, "A PNG with a color for each object"},
    {"--id-legend", "FILE", OPTIONS_AUXILIARY, read_id_legend, NULL,
     "Those colors' nodes and materials as JSON"},
    {"--update", NULL, OPTIONS_GOLDEN, read_update, NULL,
     "Write the goldens that are missing or differ"},
    {"--filter", "PATTERN", OPTIONS_GOLDEN, read_filter, NULL,
     "Only the cases with such a name, as in 'sky*'"},
    {"--shard", "K/N", OPTIONS_GOLDEN, read_shard, NULL,
     "Only the Kth of N stable parts of the suite"},
    {"--report", "FILE", OPTIONS_GOLDEN, read_golden_report, NULL,
     "The HTML report (default SUITE-report.html, on failure)"},
    {"--junit", "FILE", OPTIONS_GOLDEN, read_golden_junit, NULL, "The results as JUnit XML"},
    {"--json", "FILE", OPTIONS_GOLDEN, read_golden_json, NULL, "The results as JSON"},
    {"--allow-code", NULL, OPTIONS_GOLDEN, read_allow_code, NULL,
     "Let the suite compile and run shaders"},
    {"--gpu", "A,B,...", OPTIONS_PROFILE, read_profile_gpus, NULL,
     "Presets or their files, or 'all' (default one of each family)"},
    {"--sweep", "NAME=A,B,...", OPTIONS_PROFILE, read_sweep, NULL,
     "Vary one setting, preset key or option"},
    {"--format", "NAME", OPTIONS_PROFILE, read_format, &format_names, "If -o does not say"},
    {"--output", "FILE", OPTIONS_PROFILE, read_output, NULL,
     "A .txt, .json, .csv or .html file (default standard output)"},
    {"--output", "FILE", OPTIONS_VALIDATE, read_output, NULL,
     "The page, in Markdown (default standard output)"},
    {"--tolerance", "N", OPTIONS_DIFF, read_tolerance, NULL,
     "The difference in a channel that still matches (default 0)"},
    {"--all", NULL, OPTIONS_LESSON, read_all_lessons, NULL, "Run every built-in lesson"},
    {"--source", NULL, OPTIONS_LESSON, read_lesson_source, NULL,
     "Print a built-in lesson's file, to start your own from"},
    {"--lesson", "NAME|FILE", OPTIONS_VIEW_LESSON, read_lesson, NULL,
     "Step through a lesson, with Page Up and Page Down"},
    {"--page", "N", OPTIONS_VIEW_LESSON, read_lesson_page, NULL, "Open that lesson at this page"},
    {"--scene", "FILE", OPTIONS_LESSON_SCENE, read_lesson_scene, NULL,
     "Run the lesson on this model or built-in scene"},
    {"--help", NULL, OPTIONS_ALWAYS, read_help, NULL, "Print this text"},
};

enum { OPTION_COUNT = sizeof option_rows / sizeof *option_rows };

/* Each is written as a dash and its first letter. */
static const char *const short_options[] = {"--output", "--help"};

static const char *expand_short_option(const char *argument) {
    for (size_t i = 0; i < sizeof short_options / sizeof *short_options; i++) {
        if (argument[1] == short_options[i][2] && !argument[2]) return short_options[i];
    }
    return argument;
}

static bool yields_to_profile(const OptionRow *row) {
    static const char *const names[] = {"--output", "--stats", "--backend", "--gpu"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(row->name, names[i]) == 0) return row->group != OPTIONS_PROFILE;
    }
    return false;
}

static bool in_groups(const OptionRow *row, uint32_t groups) {
    if (groups & OPTIONS_PROFILE && yields_to_profile(row)) return false;
    return row->group & (groups | OPTIONS_ALWAYS);
}

static tw_description describe_option(const void *groups, uint32_t index) {
    const OptionRow *row = &option_rows[index];
    return (tw_description){.name = in_groups(row, *(const uint32_t *)groups) ? row->name : NULL};
}

/* Reads the option at `*next` and steps over it and its value. */
static bool read_option(Options *options, uint32_t groups, char *const **next, char *const *end,
                        tw_error *error) {
    const char *argument = expand_short_option(*(*next)++);
    size_t length = strcspn(argument, "=");
    NameTable names = {"option", OPTION_COUNT, describe_option, &groups};
    uint32_t index;
    if (!names_find(&names, argument, length, &index, error)) return false;
    const OptionRow *row = &option_rows[index];
    OptionValue value = {.name = row->name, .text = "", .error = error};
    if (argument[length]) {
        value.text = argument + length + 1;
        if (!row->placeholder) return expected(&value, "no value");
    } else if (row->placeholder) {
        /* No value starts with two dashes; taking one would swallow the next option. */
        if (*next == end || strncmp(**next, "--", 2) == 0) {
            return TW_FAIL(error, TW_ERROR_INVALID, "%s needs %s", row->name, row->placeholder);
        }
        value.text = *(*next)++;
    }
    bool names_source =
        row->read == read_shader && groups & OPTIONS_PIPELINE && is_c_source(value.text);
    if (row->choices && !names_source &&
        !names_find(row->choices, value.text, strlen(value.text), &value.choice, error)) {
        tw_error_prefix(error, "%s", row->name);
        return false;
    }
    return row->read(options, &value);
}

static void warn_of_idle_settings(const Options *options, const SceneWarnings *warnings) {
    const uint32_t backends = inspect_backends(&options->inspect, options->render.backend);
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        tw_description setting = tw_setting_describe((tw_setting)i);
        if (!options->setting_given[i] || setting.backends & backends) continue;
        scene_warn(warnings, "%s has no effect on %s; it is a setting of %s", setting.name,
                   names_join(&backend_names, backends, " or ").text,
                   names_join(&backend_names, setting.backends, " and ").text);
    }
    for (tw_gpu_key key = 0; !options->render.modeled && key < TW_GPU_KEY_COUNT; key++) {
        if (options->gpu_values[key])
            scene_warn(warnings, "%s has no effect without --gpu", tw_gpu_key_describe(key).name);
    }
}

bool options_parse(Options *options, OptionSyntax syntax, int count, char *const *arguments,
                   const SceneWarnings *warnings, tw_error *error) {
    *options = (Options){
        .render = {.settings = tw_settings_default(),
                   .width = 1280,
                   .height = 720,
                   .samples = 1,
                   .background = {0, 0, 0, 255}},
        .frames_per_second = 30,
    };
    bool only_operands = false;
    for (char *const *next = arguments, *const *end = arguments + count;
         next < end && !options->help;) {
        if (only_operands || (*next)[0] != '-' || !(*next)[1]) {
            if (options->operand_count == syntax.most_operands) {
                return TW_FAIL(error, TW_ERROR_INVALID, "unexpected argument '%s'", *next);
            }
            options->operands[options->operand_count++] = *next++;
        } else if (strcmp(*next, "--") == 0) {
            only_operands = true;
            next++;
        } else if (!read_option(options, syntax.groups, &next, end, error)) {
            return false;
        }
    }
    if (!(syntax.groups & OPTIONS_PROFILE)) warn_of_idle_settings(options, warnings);
    return options->help || render_options_check(&options->render, error);
}

uint32_t options_count(void) {
    return OPTION_COUNT;
}

OptionInfo options_describe(uint32_t index) {
    const OptionRow *row = &option_rows[index];
    return (OptionInfo){row->name, row->placeholder, row->group};
}

bool option_names_a_file(const OptionInfo *option, const char *value) {
    if (!strstr(option->placeholder, "FILE") && !strstr(option->placeholder, "DIR")) return false;
    return strchr(option->placeholder, '|') ? strpbrk(value, "./\\") != NULL : *value != 0;
}

void options_print_help(FILE *stream, uint32_t groups) {
    for (const OptionRow *row = option_rows; row < option_rows + OPTION_COUNT; row++) {
        if (!in_groups(row, groups)) continue;
        char letter[] = {'-', row->name[2], 0}, usage[64];
        bool has_letter = strcmp(expand_short_option(letter), row->name) == 0;
        snprintf(usage, sizeof usage, "%s%s%s %s", has_letter ? letter : "", has_letter ? ", " : "",
                 row->name, row->placeholder ? row->placeholder : "");
        fprintf(stream, "  %-24s %s", usage, row->help);
        if (row->choices) {
            NameList others = names_join(row->choices, ~1U, ", ");
            fprintf(stream, ": %s (default)%s%s", names_join(row->choices, 1, "").text,
                    others.text[0] ? ", " : "", others.text);
        }
        fputc('\n', stream);
    }
}

const char *options_scene(const Options *options) {
    return options->operand_count ? options->operands[0] : BUILTIN_PREFIX "atrium";
}
