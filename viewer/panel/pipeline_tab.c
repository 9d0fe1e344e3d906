#include <stdlib.h>
#include <string.h>

#include "base/values.h"
#include "viewer/actions.h"
#include "viewer/panel/tabs.h"
#include "viewer/screen.h"

enum { SMALL_RANGE = 32 }; /* numbers in a wider range step by powers of two */

/* A user's shader stands where pbr, which it builds on, would. */
static tw_description describe_shader(const void *file, uint32_t index) {
    if (!file || index != SHADER_PBR) return shader_describe((ShaderKind)index);
    return (tw_description){screen_scene_title(file), "Yours; it reloads when you save it", 0};
}

/* `least` is the first number after 0. */
static uint32_t step_number(uint32_t value, int step, uint32_t least, uint32_t most) {
    uint64_t next = step > 0 ? (uint64_t)value + 1 : value - (value > 0);
    if (most > SMALL_RANGE && next) {
        uint64_t power = 1;
        while (power < next) power *= 2;
        next = step > 0 || power == next ? power : power / 2;
    }
    if (next < least) return step > 0 || value > least ? least : 0;
    return (uint32_t)SDL_min(next, most);
}

static void number_setting(Viewer *viewer, tw_setting setting, const tw_setting_text *text) {
    const tw_description description = tw_setting_describe(setting);
    GpuOptions options = viewer->request.gpu;
    const NumberChange change =
        ui_number(&viewer->ui, description.name, description.help, text->value);
    tw_error error;
    if (change.typed && !tw_settings_parse(&options.settings, setting, change.typed, &error)) {
        viewer_notify(viewer, false, "%s", error.message);
    } else if (change.typed) {
        viewer_configure(viewer, &viewer->request.render, &options);
    } else if (change.step) {
        char *dots;
        const uint32_t least = (uint32_t)strtoul(text->choices, &dots, 10),
                       most = (uint32_t)strtoul(dots + 2, NULL, 10);
        uint32_t *value = &options.settings.value[setting];
        *value = step_number(*value, change.step, least, most);
        if (tw_settings_check(&options.settings, NULL))
            viewer_configure(viewer, &viewer->request.render, &options);
    }
}

static void word_setting(Viewer *viewer, tw_setting setting, tw_setting_text text) {
    const tw_description description = tw_setting_describe(setting);
    GpuOptions options = viewer->request.gpu;
    uint32_t *value = &options.settings.value[setting];
    if (strcmp(text.choices, "off|on") == 0) {
        if (!ui_switch(&viewer->ui, description.name, description.help, *value)) return;
        *value = !*value;
    } else {
        const char *words[UI_MAX_CHOICES];
        NameTable choices = {"value", 0, names_describe_word, words};
        for (char *rest = text.choices; rest && choices.count < UI_MAX_CHOICES;) {
            words[choices.count++] = strsep(&rest, "|");
        }
        if (!ui_menu(&viewer->ui, description.name, description.help, &choices, text.value, value))
            return;
    }
    viewer_configure(viewer, &viewer->request.render, &options);
}

static void list_settings(Viewer *viewer, bool common) {
    for (tw_setting setting = 0; setting < TW_SETTING_COUNT; setting++) {
        const uint32_t backends = tw_setting_describe(setting).backends;
        if (!(backends >> viewer->request.gpu.backend & 1) || (backends == TW_ON_ALL) != common ||
            (snapshot_shows_capture(viewer->snapshot) &&
             tw_setting_scope_of(setting) == TW_FOR_SCENES))
            continue;
        const tw_setting_text text = tw_settings_format(&viewer->request.gpu.settings, setting);
        if (strstr(text.choices, "..")) {
            number_setting(viewer, setting, &text);
        } else {
            word_setting(viewer, setting, text);
        }
    }
}

static void backend_section(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    uint32_t clicked;
    ui_heading(ui, "Backend");
    ui_row(ui, 2);
    if (ui_segments(ui, ui_row(ui, UI_CONTROL), "backend", &backend_names,
                    1U << viewer->request.gpu.backend, &clicked)) {
        action_choose_backend(viewer, (tw_backend)clicked);
    }
    ui_row(ui, 4);
    if (ui_switch(
            ui, "Side by side",
            action_help("Several backends on one camera and one color scale", ACTION_COMPARE).text,
            viewer->request.compared)) {
        actions[ACTION_COMPARE].run(viewer);
    }
    if (viewer->request.compared &&
        ui_segments(ui, ui_row(ui, UI_CONTROL), "beside", &backend_names, viewer_backends(viewer),
                    &clicked)) {
        const uint32_t left = viewer_backends(viewer) ^ 1U << clicked;
        if (clicked == viewer->request.gpu.backend) {
            action_choose_backend(viewer, (tw_backend)__builtin_ctz(left));
        }
        action_compare(viewer, left);
    }
}

static bool light_count_row(Viewer *viewer, uint32_t *count) {
    const NumberChange change =
        ui_number(&viewer->ui, "Point lights", "Lights to add, placed the same way on every run",
                  ui_name("%u", *count).text);
    if (change.step) *count = step_number(*count, change.step, 1, RENDER_MAX_LIGHTS);
    if (!change.typed) return change.step;
    uint32_t typed;
    if (!value_count(change.typed, 0, RENDER_MAX_LIGHTS, &typed)) {
        viewer_notify(viewer, false, "There can be 0 to %d point lights", RENDER_MAX_LIGHTS);
        return false;
    }
    *count = typed;
    return true;
}

static void picture_section(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    RenderOptions options = viewer->request.render;
    uint32_t picked;
    bool changed = false;
    ui_heading(ui, "Picture");
    if (ui_choice(ui, "Sample shading", "The draws that are shaded once for each sample",
                  &sample_shading_names, options.sample_shading, &picked)) {
        options.sample_shading = (SampleShading)picked;
        changed = true;
    }
    const NameTable shaders = {"shader", shader_names.count, describe_shader,
                               viewer->options->run.shader_file};
    if (ui_choice(ui, "Shader", "What colors a surface", &shaders, options.shader, &picked)) {
        options.shader = (ShaderKind)picked;
        changed = true;
    }
    if (ui_choice(ui, "Shading", "Whether light is added as surfaces are drawn, or from a G-buffer",
                  &shading_names, options.deferred, &picked)) {
        options.deferred = picked;
        changed = true;
    }
    if (light_count_row(viewer, &options.light_count) || changed)
        viewer_configure(viewer, &options, &viewer->request.gpu);
}

void pipeline_tab(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    backend_section(viewer);
    if (!snapshot_shows_capture(viewer->snapshot)) picture_section(viewer);
    const char *backend = tw_backend_describe(viewer->request.gpu.backend).name;
    ui_heading(ui, ui_name("Settings of %s", backend).text);
    list_settings(viewer, false);
    ui_heading(ui, "Settings of every backend");
    list_settings(viewer, true);
}
