#include "viewer/gpus.h"

#include <strings.h>

/* The choice of a built-in preset, or else the one after the last of them. */
static uint32_t place_of(const char *name) {
    uint32_t index = 0;
    while (tw_gpu_builtin(index) && strcasecmp(tw_gpu_builtin(index), name) != 0) index++;
    return index + 1;
}

static bool is_given(const Options *given, uint32_t choice) {
    return given->gpu && choice == place_of(given->gpu);
}

static tw_description describe_choice(const void *rows, uint32_t choice) {
    const Options *given = rows;
    if (!choice) return (tw_description){"none", "Model no memory, which is fastest", 0};
    if (!is_given(given, choice)) return (tw_description){.name = tw_gpu_builtin(choice - 1)};
    return (tw_description){given->render.gpu.name, "As the command line gave it", 0};
}

NameTable gpu_choices(const Options *given) {
    const uint32_t file = place_of("");
    return (NameTable){"GPU", file + is_given(given, file), describe_choice, given};
}

uint32_t gpu_choice_of(const char *name) {
    return name ? place_of(name) : 0;
}

static tw_settings usual_settings(const RenderOptions *render) {
    return render->modeled ? render->gpu.settings : tw_settings_default();
}

bool gpu_choice_apply(const Options *given, uint32_t choice, RenderOptions *render,
                      const char **name, tw_error *error) {
    const tw_settings before = usual_settings(render);
    *name = NULL;
    if (is_given(given, choice)) {
        *name = given->gpu;
        render->gpu = given->render.gpu;
    } else if (choice) {
        *name = tw_gpu_builtin(choice - 1);
        if (!tw_gpu_load(&render->gpu, *name, error)) return false;
    }
    render->modeled = choice;
    if (choice) render->backend = render->gpu.backend;
    const tw_settings after = usual_settings(render);
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        if (render->settings.value[i] == before.value[i])
            render->settings.value[i] = after.value[i];
    }
    return true;
}
