/* The options that show more than the picture. */
#include <string.h>

#include "app/options/row.h"
#include "base/values.h"

static bool read_auxiliary(Options *options, const OptionValue *value) {
    options->run.render.auxiliary = true;
    return option_read_path(options, value);
}

#define AUXILIARY(kind) \
    .read = read_auxiliary, .field = offsetof(Options, files.auxiliary.paths[AUXILIARY_FILE_##kind])

static bool read_depth_range(Options *options, const OptionValue *value) {
    AuxiliaryOptions *range = &options->files.auxiliary;
    return (value_range(value->text, &range->near, &range->far) && range->near >= 0) ||
           option_expects(value, "NEAR,FAR with 0 <= NEAR < FAR");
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
           option_expects(value, "HIGH or LOW,HIGH, with HIGH the greater");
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
    return option_expects(value, "two to four backends, such as vega,bifrost");
}

static bool read_pixel(Options *options, const OptionValue *value) {
    options->inspect.has_pixel = true;
    return value_place(value->text, options->inspect.pixel) ||
           option_expects(value, "two whole numbers as X,Y");
}

static bool read_tile(Options *options, const OptionValue *value) {
    options->inspect.has_tile = true;
    return value_place(value->text, options->inspect.tile) ||
           option_expects(value, "a column and a row as X,Y");
}

static bool read_attachment(Options *options, const OptionValue *value) {
    uint32_t index;
    if (!names_find(&attachment_names, value->text, strlen(value->text), &index, value->error))
        return false;
    options->inspect.shown.attachment = index + 1;
    return true;
}

static bool read_draw(Options *options, const OptionValue *value) {
    InspectOptions *inspect = &options->inspect;
    char pass[16];
    const size_t length = strcspn(value->text, ".");
    snprintf(pass, sizeof pass, "%.*s", (int)length, value->text);
    return (value->text[length] && value_count(pass, 1, INT32_MAX, &inspect->shown.pass) &&
            value_count(value->text + length + 1, 1, INT32_MAX, &inspect->draw)) ||
           option_expects(value, "a pass and one of its draws, both from 1, such as 2.14");
}

static const char *const colormap_words[] = {"viridis", "magma"};
const NameTable colormap_names = {"color map", COLORMAP_COUNT, names_describe_word, colormap_words};

static const Option rows[] = {
    {"--overlay", "NAME,...", OPTIONS_OVERLAYS, OPTION_REPEATS | OPTION_VIEWER_STATE,
     "A map and structures from 'list overlays'; repeatable", .read = read_overlay},
    {"--overlay-range", "RANGE", OPTIONS_OVERLAYS, OPTION_VIEWER_STATE,
     "Lock the heat map's scale, as HIGH or LOW,HIGH", .read = read_overlay_range},
    {"--colormap", "NAME", OPTIONS_OVERLAYS, OPTION_VIEWER_STATE, "The heat map's colors",
     CHOICE(inspect.overlays.colormap, colormap_names)},
    {"--compare", "A,B,...", OPTIONS_OVERLAYS, OPTION_VIEWER_STATE,
     "Two to four backends side by side", .read = read_compare},
    {"--pass", "N", OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "Look at this pass alone, from 1, in place of the finished picture",
     COUNT(inspect.shown.pass, 1, INT32_MAX)},
    {"--attachment", "NAME", OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "Which of that pass's images to show: color0 to color7, depth or stencil",
     .read = read_attachment},
    {"--draw", "PASS.DRAW", OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "Highlight a draw in its pass, and print its state, shader and textures", .read = read_draw},
    {"--replay", "N", OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "N pictures of one frame's progress, in the backend's order",
     COUNT(inspect.replay_frames, 1, OPTIONS_MAX_FRAMES)},
    {"--tile-stats", "FILE", OPTIONS_INSPECT, OPTION_WRITES, "Each tile's counters as CSV",
     PATH(files.tile_stats)},
    {"--tile", "X,Y", OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "Print the counters and triangles of the tile in this column and row", .read = read_tile},
    {"--pixel", "X,Y", OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "Print every fragment that reaches this pixel", .read = read_pixel},
    {"--magnify", NULL, OPTIONS_INSPECT, OPTION_VIEWER_STATE,
     "Enlarge that pixel's quads and samples in the picture", FLAG(inspect.magnify)},
    {"--figures", "NAME,...", OPTIONS_FIGURES, 0,
     "Print these counters of the last frame, in place of any other output", PATH(figures)},
    {"--depth", "FILE", OPTIONS_AUXILIARY, OPTION_WRITES,
     "Depth as a 16-bit PNG, or as floats if FILE ends in .pfm", AUXILIARY(DEPTH)},
    {"--depth-range", "NEAR,FAR", OPTIONS_AUXILIARY, 0,
     "What that PNG spans (default the picture's own range)", .read = read_depth_range},
    {"--normals", "FILE", OPTIONS_AUXILIARY, OPTION_WRITES, "World-space normals as a PNG",
     AUXILIARY(NORMALS)},
    {"--ids", "FILE", OPTIONS_AUXILIARY, OPTION_WRITES, "A PNG with a color for each object",
     AUXILIARY(IDS)},
    {"--id-legend", "FILE", OPTIONS_AUXILIARY, OPTION_WRITES,
     "Those colors' nodes and materials as JSON", AUXILIARY(LEGEND)},
};

const OptionTable inspection_options = {rows, sizeof rows / sizeof *rows};
