/* The options that say what is drawn: the scene, the camera and the time. */
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/options/row.h"
#include "base/values.h"
#include "scenes/allowance.h"

static bool read_point(const OptionValue *value, tw_dvec3 *point) {
    return value_point(value->text, point) ||
           option_expects(value, "three finite numbers as X,Y,Z");
}

static const char *const up_words[] = {[SCENE_UP_UNSTATED] = "default",
                                       [SCENE_UP_X] = "x",
                                       [SCENE_UP_Y] = "y",
                                       [SCENE_UP_Z] = "z",
                                       [SCENE_UP_MINUS_X] = "-x",
                                       [SCENE_UP_MINUS_Y] = "-y",
                                       [SCENE_UP_MINUS_Z] = "-z"};
const NameTable up_axis_names = {"axis", sizeof up_words / sizeof *up_words, names_describe_word,
                                 up_words};

static bool read_up(Options *options, const OptionValue *value) {
    const char *axis = value->text + (value->text[0] == '+' && value->text[1] != '-');
    for (SceneUp up = SCENE_UP_X; up <= SCENE_UP_MINUS_Z; up++) {
        if (strcasecmp(axis, up_words[up]) != 0) continue;
        options->run.load.up = up;
        return true;
    }
    return option_expects(value, "x, y, z, -x, -y or -z");
}

static bool read_allowed_folder(Options *options, const OptionValue *value) {
    struct stat status;
    options->run.load.allowed_folder = value->text;
    return (stat(value->text, &status) == 0 && S_ISDIR(status.st_mode)) ||
           option_expects(value, "a folder that exists");
}

static bool read_allowance(Options *options, const OptionValue *value) {
    _Static_assert(ALLOWANCE_MOST_FACTOR == 256, "the message states the limit");
    double *factor = &options->run.load.allowance;
    return (option_positive(value, factor) && *factor <= ALLOWANCE_MOST_FACTOR) ||
           option_expects(value, "a factor above 0, up to 256");
}

static bool read_scene_index(Options *options, const OptionValue *value) {
    options->run.load.has_scene_index = true;
    return option_count(value, 0, INT32_MAX, &options->run.load.scene_index);
}

static bool read_animation(Options *options, const OptionValue *value) {
    options->run.load.animated = true;
    options->run.load.animation = value->text;
    return true;
}

static bool read_hidden(Options *options, const OptionValue *value) {
    LoadOptions *load = &options->run.load;
    for (uint32_t i = 0; i < load->hidden_count; i++) {
        if (strcmp(load->hidden[i], value->text) == 0) return true;
    }
    if (load->hidden_count == LOAD_MOST_HIDDEN)
        return TW_FAIL(value->error, TW_ERROR_UNSUPPORTED, "--hide may be given at most %d times",
                       LOAD_MOST_HIDDEN);
    load->hidden[load->hidden_count++] = value->text;
    return true;
}

static bool read_eye(Options *options, const OptionValue *value) {
    options->run.camera.has_eye = true;
    return read_point(value, &options->run.camera.given.eye);
}

static bool read_target(Options *options, const OptionValue *value) {
    options->run.camera.has_target = true;
    return read_point(value, &options->run.camera.given.target);
}

static bool read_azimuth(Options *options, const OptionValue *value) {
    options->run.camera.has_azimuth = true;
    return option_number(value, &options->run.camera.azimuth_degrees);
}

static bool read_elevation(Options *options, const OptionValue *value) {
    double *degrees = &options->run.camera.elevation_degrees;
    options->run.camera.has_elevation = true;
    return (option_number(value, degrees) && *degrees >= -90 && *degrees <= 90) ||
           option_expects(value, "degrees from -90 to 90");
}

static bool read_zoom(Options *options, const OptionValue *value) {
    double *zoom = &options->run.camera.zoom;
    return (option_number(value, zoom) && *zoom >= 0.01 && *zoom <= 1000) ||
           option_expects(value, "a factor from 0.01 to 1000");
}

static bool read_fov(Options *options, const OptionValue *value) {
    double *degrees = &options->run.camera.given.fov_degrees;
    return (option_positive(value, degrees) && *degrees < 180) ||
           option_expects(value, "degrees above 0 and below 180");
}

static bool read_time(Options *options, const OptionValue *value) {
    options->run.load.animated = true;
    return option_number(value, &options->run.start_seconds);
}

static bool read_fps(Options *options, const OptionValue *value) {
    options->run.load.animated = true;
    return option_positive(value, &options->run.frames_per_second);
}

static const char *const missing_words[] = {
    [MISSING_FILES_WARN] = "warn", [MISSING_FILES_ERROR] = "error"};
static const NameTable missing_names = {"choice", 2, names_describe_word, missing_words};

static const Option rows[] = {
    {"--up", "AXIS", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "The model's axis that points up: x, y, z, -x, -y or -z", .read = read_up},
    {"--allow-files", "DIR", OPTIONS_FRAMES | OPTIONS_INFO, OPTION_POSES,
     "Let the scene also read files under this folder", .read = read_allowed_folder},
    {"--missing-files", "WHAT", OPTIONS_FRAMES, OPTION_POSES,
     "If a texture cannot be read (a suite's default is error)",
     CHOICE(run.load.missing_files, missing_names)},
    {"--allowance", "N", OPTIONS_FRAMES | OPTIONS_INFO,
     OPTION_RAISES_LIMITS | OPTION_POSES | OPTION_ANY_SCENE,
     "Multiply the limits on what a model may demand (default 1)", .read = read_allowance},
    {"--scene-index", "N", OPTIONS_FRAMES | OPTIONS_INFO, OPTION_VIEWER_STATE | OPTION_POSES,
     "Which of a glTF file's scenes to draw, from 0", .read = read_scene_index},
    {"--animation", "NAME|INDEX", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Animate, with one of a model's animations, or 'all'", .read = read_animation},
    {"--camera", "NAME|INDEX", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Look through one of a glTF file's cameras", TEXT(run.load.camera)},
    {"--variant", "NAME|INDEX", OPTIONS_FRAMES | OPTIONS_INFO, OPTION_VIEWER_STATE | OPTION_POSES,
     "Use one of a glTF file's variants of its materials", TEXT(run.load.variant)},
    {"--hide", "NAME|INDEX", OPTIONS_FRAMES,
     OPTION_ADDS | OPTION_VIEWER_STATE | OPTION_NOT_SWEPT | OPTION_POSES,
     "Leave out a node and all below it; repeatable", .read = read_hidden},
    {"--ortho", NULL, OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Project in parallel, not in perspective", FLAG(run.camera.given.orthographic)},
    {"--azimuth", "DEG", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "The side to look from: 0 is +Z, 90 is +X (default 30)", .read = read_azimuth},
    {"--elevation", "DEG", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "The eye's angle above the horizon (default 20)", .read = read_elevation},
    {"--zoom", "FACTOR", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Magnify the picture (default 1)", .read = read_zoom},
    {"--eye", "X,Y,Z", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Where the camera is (default fitted)", .read = read_eye},
    {"--target", "X,Y,Z", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "What it looks at, with +Y up (default fitted)", .read = read_target},
    {"--fov", "DEG", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Vertical field of view (default 45)", .read = read_fov},
    {"--near", "D", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Distance to the near plane (default fitted)", POSITIVE(run.camera.given.near)},
    {"--far", "D", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Distance to the far plane (default fitted)", POSITIVE(run.camera.given.far)},
    {"--frames", "N", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES | OPTION_ANY_SCENE,
     "Frames to draw (default 1, or 20 for bench)", COUNT(run.frames, 1, OPTIONS_MAX_FRAMES)},
    {"--orbit", "DEG", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "The eye's turn each frame, counter-clockwise from above", NUMBER(run.orbit_degrees)},
    {"--time", "S", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES,
     "Animate, from this time (default 0)", .read = read_time},
    {"--fps", "N", OPTIONS_FRAMES, OPTION_VIEWER_STATE | OPTION_POSES | OPTION_ANY_SCENE,
     "Animate, at this rate (default 30)", .read = read_fps},
    {"--strict", NULL, OPTIONS_FRAMES, OPTION_NOT_SWEPT | OPTION_NO_RESULT | OPTION_ANY_SCENE,
     "Fail on any warning", FLAG(files.strict)},
};

const OptionTable scene_options = {rows, sizeof rows / sizeof *rows};
