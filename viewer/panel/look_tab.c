/* The light on a model, what surrounds it, and how smooth its picture is. */
#include <string.h>

#include "base/values.h"
#include "viewer/actions.h"
#include "viewer/chooser.h"
#include "viewer/panel/tabs.h"
#include "viewer/screen.h"

enum { OCCLUSION_RAYS = 16, MOST_TAPS = 16 };
static const double exposure_step = 0.5;

/* Each row changes its copy of the options, and returns whether it has. */

static bool toggle(Ui *ui, const char *label, const char *help, bool *on) {
    const bool clicked = ui_switch(ui, label, help, *on);
    *on ^= clicked;
    return clicked;
}

/* For an option that does nothing at counts up to `off`. */
static bool toggle_count(Ui *ui, const char *label, const char *help, uint32_t *count, uint32_t off,
                         uint32_t on) {
    const bool clicked = ui_switch(ui, label, help, *count > off);
    if (clicked) *count = *count > off ? 0 : on;
    return clicked;
}

static bool exposure_row(Viewer *viewer, double *stops) {
    const NumberChange change = ui_number(&viewer->ui, "Exposure", "Brighter or darker, in stops",
                                          ui_name("%g", *stops).text);
    if (change.step) *stops += change.step * exposure_step;
    if (!change.typed) return change.step;
    double typed;
    if (!value_number(change.typed, &typed)) {
        viewer_notify(viewer, false, "The exposure is a number of stops, such as -1.5");
        return false;
    }
    *stops = typed;
    return true;
}

static bool environment_row(Viewer *viewer, RenderOptions *options) {
    static const tw_description rows[] = {{"studio", "The built-in one", 0},
                                          {"Open\u2026", "A Radiance panorama (.hdr)", 0}};
    static const NameTable names = {"environment", 2, ui_describe_row, rows};
    uint32_t picked;
    if (!ui_menu(&viewer->ui, "Environment",
                 "The panorama that lights the model. You can also drop an .hdr file here.", &names,
                 options->environment ? screen_scene_title(options->environment) : rows[0].name,
                 &picked))
        return false;
    if (picked) {
        chooser_open(viewer, CHOOSER_ENVIRONMENT);
    } else {
        options->environment = NULL;
    }
    return !picked;
}

static bool light_section(Viewer *viewer, RenderOptions *options) {
    Ui *ui = &viewer->ui;
    uint32_t picked;
    ui_heading(ui, "Light");
    bool changed = ui_choice(ui, "Lighting", "The lights and the tone mapping", &lighting_names,
                             options->lighting, &picked);
    if (changed) options->lighting = (Lighting)picked;
    changed |= environment_row(viewer, options);
    changed |= exposure_row(viewer, &options->exposure);
    changed |=
        toggle(ui, "Shadows", "Ray traced, from the sun and the scene's lamps", &options->shadows);
    changed |= toggle_count(ui, "Ambient occlusion", "Ray traced shade in corners; it is slow",
                            &options->occlusion_rays, 0, OCCLUSION_RAYS);
    return changed;
}

static bool background_rows(Viewer *viewer, RenderOptions *options) {
    static const tw_description rows[] = {{"default", "Gray in the studio, and otherwise black", 0},
                                          {.name = "black"},
                                          {.name = "gray"},
                                          {.name = "white"},
                                          {"environment", "The panorama that lights the model", 0}};
    static const uint8_t colors[][4] = {
        {0, 0, 0, 255}, {0, 0, 0, 255}, {128, 128, 128, 255}, {255, 255, 255, 255}};
    enum { COLORS = sizeof colors / sizeof *colors };
    static const NameTable names = {"background", COLORS + 1, ui_describe_row, rows};
    uint8_t *color = options->background;
    const bool is_default = render_options_background_is_default(options);
    const char *shown = options->skybox ? rows[COLORS].name : is_default ? rows[0].name : "color";
    for (uint32_t i = 1; i < COLORS && !options->skybox && !is_default; i++) {
        if (memcmp(color, colors[i], sizeof colors[i]) == 0) shown = rows[i].name;
    }
    uint32_t picked;
    const bool chosen =
        ui_menu(&viewer->ui, "Background", "What lies behind the model", &names, shown, &picked);
    if (chosen) options->skybox = picked == COLORS;
    if (chosen && !options->skybox) {
        memcpy(color, colors[picked], sizeof colors[picked]);
        options->own_background = picked > 0;
    }
    const char *typed = ui_entry(
        &viewer->ui, ui_labeled(&viewer->ui, "Color", "Any background, as RRGGBB in hexadecimal"),
        "Color",
        is_default || options->skybox ? "RRGGBB"
                                      : ui_name("%02X%02X%02X", color[0], color[1], color[2]).text);
    if (!typed) return chosen;
    uint8_t read[4];
    if (!value_color(typed, read)) {
        viewer_notify(viewer, false, "A color is six hexadecimal digits, such as 203040");
        return chosen;
    }
    memcpy(color, read, sizeof read);
    options->own_background = true;
    options->skybox = false;
    return true;
}

static bool smoothing_section(Ui *ui, RenderOptions *options) {
    static const char *const sample_words[] = {"1", "4", "8", "16"};
    static const NameTable sample_names = {"count", 4, names_describe_word, sample_words};
    uint32_t picked;
    ui_heading(ui, "Smoothing");
    bool changed = ui_segments(
        ui,
        ui_labeled(ui, "MSAA", action_help("Samples a pixel, for smooth edges", ACTION_MSAA).text),
        "MSAA", &sample_names, SDL_max(options->samples / 2, 1), &picked);
    if (changed) options->samples = picked ? 2U << picked : 1;
    changed |= toggle_count(ui, "Anisotropic filtering", "Sharp textures on slanted surfaces",
                            &options->anisotropy, 1, MOST_TAPS);
    return changed;
}

void look_tab(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    if (!viewer_shows_model(viewer)) {
        ui_paragraph(ui, "A capture is one finished frame, with its own light and background.");
        return;
    }
    RenderOptions options = viewer->request.render;
    bool changed = light_section(viewer, &options);
    ui_heading(ui, "Surroundings");
    changed |= background_rows(viewer, &options);
    changed |= toggle(ui, "Ground shadow", "A soft one, beneath the model", &options.ground_shadow);
    changed |= smoothing_section(ui, &options);
    if (changed) viewer_configure(viewer, &options, &viewer->request.gpu);
}
