/* The options that say how a picture is drawn. */
#include <string.h>

#include "app/options/row.h"
#include "base/values.h"
#include "hardware/preset_file.h"

/* A key may bring settings with it, but none that --set has given. */
static bool set_gpu_value(Options *options, tw_gpu_key key, tw_error *error) {
    GpuOptions *gpu = &options->run.gpu;
    const tw_settings before = gpu->preset.settings;
    if (!tw_gpu_set(&gpu->preset, tw_gpu_key_describe(key).name, options->gpu_values[key], error))
        return false;
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        if (!options->setting_given[i] && gpu->preset.settings.value[i] != before.value[i])
            gpu->settings.value[i] = gpu->preset.settings.value[i];
    }
    return true;
}

/* Whatever --set has given stays in force. */
bool options_use_gpu(Options *options, const char *name, tw_error *error) {
    GpuOptions *gpu = &options->run.gpu;
    if (!tw_gpu_load(&gpu->preset, name, error)) return false;
    gpu->name = name;
    gpu->backend = gpu->preset.backend;
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        if (!options->setting_given[i]) gpu->settings.value[i] = gpu->preset.settings.value[i];
    }
    for (tw_gpu_key key = 0; key < TW_GPU_KEY_COUNT; key++) {
        if (options->gpu_values[key] && !set_gpu_value(options, key, error)) return false;
    }
    return true;
}

bool options_set(Options *options, uint32_t row, const char *value, tw_error *error) {
    if (row >= TW_SETTING_COUNT) {
        options->gpu_values[row - TW_SETTING_COUNT] = value;
        return set_gpu_value(options, row - TW_SETTING_COUNT, error);
    }
    options->setting_given[row] = true;
    if (tw_setting_scope_of((tw_setting)row) == TW_FOR_SCENES)
        model_options_add(&options->run.model_options, tw_setting_describe((tw_setting)row).name);
    return tw_settings_parse(&options->run.gpu.settings, (tw_setting)row, value, error);
}

static bool read_gpu(Options *options, const OptionValue *value) {
    return options_use_gpu(options, value->text, value->error);
}

static bool read_setting(Options *options, const OptionValue *value) {
    size_t length = strcspn(value->text, "=");
    uint32_t row;
    if (!names_find(&gpu_value_names, value->text, length, &row, value->error)) return false;
    if (!value->text[length]) return option_expects(value, "NAME=VALUE");
    return options_set(options, row, value->text + length + 1, value->error);
}

static bool read_size(Options *options, const OptionValue *value) {
    _Static_assert(TW_MAX_SIZE == 16384, "the message states the limit");
    return value_size(value->text, TW_MAX_SIZE, &options->run.render.width,
                      &options->run.render.height) ||
           option_expects(value, "WxH, each from 1 to 16384");
}

static bool read_samples(Options *options, const OptionValue *value) {
    uint32_t *samples = &options->run.render.samples;
    return (value_count(value->text, 1, 16, samples) && *samples != 2 &&
            !(*samples & (*samples - 1))) ||
           option_expects(value, "1, 4, 8 or 16");
}

bool option_is_shader_source(const char *name) {
    const char *extension = strrchr(name, '.');
    return (extension && strcmp(extension, ".c") == 0) || file_has_extension(name, ".frag") ||
           file_has_extension(name, ".spv");
}

static bool read_shader(Options *options, const OptionValue *value) {
    _Static_assert(SHADER_PBR == 0, "a file's shader runs after pbr, and leaves the choice at 0");
    options->run.shader_file = option_is_shader_source(value->text) ? value->text : NULL;
    options->run.load.keep_uvs = options->run.shader_file;
    options->run.render.shader = (ShaderKind)value->choice;
    return true;
}

static bool read_background(Options *options, const OptionValue *value) {
    options->run.render.own_background = true;
    return value_color(value->text, options->run.render.background) ||
           option_expects(value, "RRGGBB or RRGGBBAA in hexadecimal");
}

static bool is_given(const Options *options, const char *name) {
    for (uint32_t i = 0; i < options->given.count; i++) {
        if (strcmp(options->given.uses[i].option->name, name) == 0) return true;
    }
    return false;
}

/* It changes only defaults, so another option wins whether it comes before or after. */
static bool read_showcase(Options *options, const OptionValue *value) {
    (void)value;
    RenderOptions *render = &options->run.render;
    options->run.camera.showcase = true;
    if (!is_given(options, "--msaa")) render->samples = 8;
    if (!is_given(options, "--sample-shading")) render->sample_shading = SAMPLE_SHADING_ALL;
    if (!is_given(options, "--anisotropy")) render->anisotropy = 16;
    if (!is_given(options, "--ground")) render->ground_shadow = true;
    if (!is_given(options, "--background"))
        memset(render->background, 255, sizeof render->background);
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

static const char *const filter_words[TEXTURE_FILTER_COUNT] = {"own", "nearest", "bilinear",
                                                               "trilinear"};
static const NameTable filter_names = {"filter", TEXTURE_FILTER_COUNT, names_describe_word,
                                       filter_words};

static const char *const ground_words[] = {"off", "shadow"};
static const NameTable ground_names = {"choice", 2, names_describe_word, ground_words};

static const Option rows[] = {
    {"--output", "FILE", OPTIONS_FRAMES,
     OPTION_SHORT | OPTION_WRITES | OPTION_NOT_IN_PROFILE | OPTION_VIEWER_STATE | OPTION_ANY_SCENE,
     "PNG of the last frame, or of each if FILE holds {frame}; a .gif of all", PATH(files.output)},
    {"--stats", "FILE", OPTIONS_PIPELINE | OPTIONS_RUN, OPTION_WRITES | OPTION_ANY_SCENE,
     "Each frame's hash and counters as JSON; - is standard output", PATH(files.stats)},
    {"--backend", "NAME", OPTIONS_PIPELINE | OPTIONS_RUN,
     OPTION_NOT_IN_PROFILE | OPTION_VIEWER_STATE | OPTION_ANY_SCENE, "The GPU architecture",
     CHOICE(run.gpu.backend, backend_names)},
    {"--gpu", "NAME|FILE", OPTIONS_PIPELINE | OPTIONS_RUN,
     OPTION_READS | OPTION_BRINGS_BACKEND | OPTION_NOT_IN_PROFILE | OPTION_VIEWER_STATE |
         OPTION_ANY_SCENE,
     "Model the memory of one of 'list gpus', on its backend and limits", .read = read_gpu},
    {"--set", "NAME=VALUE", OPTIONS_PIPELINE | OPTIONS_RUN,
     OPTION_REPEATS | OPTION_NOT_SWEPT | OPTION_VIEWER_STATE | OPTION_ANY_SCENE,
     "One of 'list settings', or a key of the GPU; repeatable", .read = read_setting},
    {"--size", "WxH", OPTIONS_FRAMES, OPTION_VIEWER_STATE, "In pixels (default 1280x720)",
     .read = read_size},
    {"--showcase", NULL, OPTIONS_PIPELINE, OPTION_VIEWER_STATE | OPTION_POSES,
     "A product picture: smooth, filling the frame, on white with a ground shadow",
     .read = read_showcase},
    {"--msaa", "N", OPTIONS_FRAMES, OPTION_VIEWER_STATE, "Samples a pixel: 1 (default), 4, 8 or 16",
     .read = read_samples},
    {"--sample-shading", "WHICH", OPTIONS_PIPELINE, OPTION_VIEWER_STATE, "The draws to supersample",
     CHOICE(run.render.sample_shading, sample_shading_names)},
    {"--shading", "HOW", OPTIONS_PIPELINE, OPTION_VIEWER_STATE, "When light is added",
     CHOICE(run.render.deferred, shading_names)},
    {"--lights", "N", OPTIONS_PIPELINE, OPTION_VIEWER_STATE, "Point lights to add (default 0)",
     COUNT(run.render.light_count, 0, RENDER_MAX_LIGHTS)},
    {"--stereo", NULL, OPTIONS_PIPELINE, 0, "Both eyes side by side, from one pass of vertex work",
     FLAG(run.render.stereo)},
    {"--shader", "NAME|FILE", OPTIONS_FRAMES, OPTION_RUNS_CODE | OPTION_VIEWER_STATE,
     "Your own .c, .frag or .spv file, or a built-in shader", .read = read_shader,
     .choices = &shader_names},
    {"--lighting", "NAME", OPTIONS_FRAMES, OPTION_VIEWER_STATE, "The lights",
     CHOICE(run.render.lighting, lighting_names)},
    {"--shadows", "HOW", OPTIONS_PIPELINE, OPTION_VIEWER_STATE,
     "Shadows of the sun and the scene's lamps", CHOICE(run.render.shadows, shadow_names)},
    {"--ao", "RAYS", OPTIONS_PIPELINE, OPTION_VIEWER_STATE,
     "Rays of ambient occlusion a fragment, such as 16 (default 0)",
     COUNT(run.render.occlusion_rays, 0, RENDER_MAX_OCCLUSION_RAYS)},
    {"--ao-radius", "D", OPTIONS_PIPELINE, 0,
     "How far those rays reach (default: a twelfth of the scene's diagonal)",
     POSITIVE(run.render.occlusion_radius)},
    {"--environment", "FILE.hdr", OPTIONS_PIPELINE, OPTION_READS | OPTION_VIEWER_STATE,
     "Light the scene with this panorama in place of the studio", PATH(run.render.environment)},
    {"--skybox", NULL, OPTIONS_PIPELINE, OPTION_VIEWER_STATE,
     "Draw the environment behind the scene", FLAG(run.render.skybox)},
    {"--ground", "WHAT", OPTIONS_PIPELINE, OPTION_VIEWER_STATE, "What lies beneath the scene",
     CHOICE(run.render.ground_shadow, ground_names)},
    {"--exposure", "STOPS", OPTIONS_PIPELINE, OPTION_VIEWER_STATE,
     "Brighten or darken lit surfaces (default 0)", NUMBER(run.render.exposure)},
    {"--texture-filter", "NAME", OPTIONS_PIPELINE, 0, "How the materials' maps are read",
     CHOICE(run.render.texture_filter, filter_names)},
    {"--anisotropy", "N", OPTIONS_PIPELINE, OPTION_VIEWER_STATE,
     "Texture taps on slanted surfaces, 1 (default) to 16", COUNT(run.render.anisotropy, 1, 16)},
    {"--background", "RRGGBB[AA]", OPTIONS_FRAMES, OPTION_VIEWER_STATE,
     "In sRGB (default black, or gray in the studio)", .read = read_background},
    {"--threads", "N", OPTIONS_FRAMES | OPTIONS_RUN, OPTION_NO_RESULT | OPTION_ANY_SCENE,
     "Host threads (default every core)", COUNT(run.host.threads, 1, TW_MAX_THREADS)},
    {"--isa", "NAME", OPTIONS_PIPELINE | OPTIONS_RUN, OPTION_NO_RESULT | OPTION_ANY_SCENE,
     "Host vectors", CHOICE(run.host.isa, isa_names)},
    {"--prepass", "WHEN", OPTIONS_PEER, 0, "Draw depth first", CHOICE(prepass, prepass_names)},
};

const OptionTable drawing_options = {rows, sizeof rows / sizeof *rows};
