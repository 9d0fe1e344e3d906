#include "viewer/command.h"

#include <float.h>
#include <stdlib.h>

#include "app/report/text.h"
#include "scenes/choice.h"
#include "viewer/navigation.h"

/* With the fewest digits that give the same double back. */
static void put_number(FILE *stream, const char *before, double number) {
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    fprintf(stream, "%s%s", before, text);
}

static void put_point(FILE *stream, const char *before, tw_dvec3 point) {
    put_number(stream, before, point.x);
    put_number(stream, ",", point.y);
    put_number(stream, ",", point.z);
}

static void put_choice(FILE *stream, const char *option, const NameTable *table, uint32_t choice,
                       uint32_t implied) {
    if (choice == implied) return;
    fprintf(stream, " %s %s", option, table->describe(table->rows, choice).name);
}

static void put_picture(FILE *stream, const RenderOptions *render, bool with_size) {
    if (with_size) fprintf(stream, " --size %ux%u", render->width, render->height);
    put_choice(stream, "--shader", &shader_names, render->shader, SHADER_PBR);
    put_choice(stream, "--lighting", &lighting_names, render->lighting, LIGHTING_AUTO);
    put_choice(stream, "--shading", &shading_names, render->deferred, false);
    put_choice(stream, "--sample-shading", &sample_shading_names, render->sample_shading,
               SAMPLE_SHADING_OFF);
    if (render->samples > 1) fprintf(stream, " --msaa %u", render->samples);
    if (render->light_count) fprintf(stream, " --lights %u", render->light_count);
}

static void put_pipeline(FILE *stream, const GpuOptions *gpu, bool for_model) {
    put_choice(stream, "--backend", &backend_names, gpu->backend, UINT32_MAX);
    const tw_settings implied = gpu->name ? gpu->preset.settings : tw_settings_default();
    for (tw_setting setting = 0; setting < TW_SETTING_COUNT; setting++) {
        const tw_description description = tw_setting_describe(setting);
        if (gpu->settings.value[setting] != implied.value[setting] &&
            description.backends >> gpu->backend & 1 &&
            (for_model || tw_setting_scope_of(setting) != TW_FOR_SCENES)) {
            fprintf(stream, " --set %s=%s", description.name,
                    tw_settings_format(&gpu->settings, setting).value);
        }
    }
}

static void put_word(FILE *stream, const char *option, const char *word) {
    if (!word) return;
    fprintf(stream, " %s%c", option, *word == '-' ? '=' : ' ');
    text_write_shell_word(stream, word);
}

static void put_look(FILE *stream, const RenderOptions *render) {
    if (render->shadows) fputs(" --shadows rays", stream);
    if (render->occlusion_rays) fprintf(stream, " --ao %u", render->occlusion_rays);
    put_word(stream, "--environment", render->environment);
    if (render->skybox) fputs(" --skybox", stream);
    if (render->ground_shadow) fputs(" --ground shadow", stream);
    if (render->exposure != 0) put_number(stream, " --exposure ", render->exposure);
    if (render->anisotropy > 1) fprintf(stream, " --anisotropy %u", render->anisotropy);
    if (render_options_background_is_default(render)) return;
    const uint8_t *color = render->background;
    fprintf(stream, " --background %02x%02x%02x", color[0], color[1], color[2]);
    if (color[3] < UINT8_MAX) fprintf(stream, "%02x", color[3]);
}

/* One word of --hide may stand for many nodes, so the given ones are kept while they hold. */
static bool put_hidden(FILE *stream, const Snapshot *snapshot, tw_error *error) {
    const LoadedScene *scene = snapshot->scene;
    const NodeToggles *toggles = &snapshot->request.toggles;
    const Scene *model = &scene->player.scene;
    bool given_hold = true;
    for (uint32_t i = 0; i < toggles->count; i++)
        given_hold &=
            toggles->nodes[i] >= model->node_count || !scene->hidings[toggles->nodes[i]].by_option;
    for (uint32_t i = 0; given_hold && i < scene->request.load.hidden_count; i++)
        put_word(stream, "--hide", scene->request.load.hidden[i]);
    for (uint32_t node = 0; node < model->node_count; node++) {
        if (!loaded_scene_user_hides(scene, toggles, node) ||
            (given_hold && scene->hidings[node].by_option))
            continue;
        char *word = choice_word_for_node(model, node);
        if (!word) return TW_OUT_OF_MEMORY(error);
        put_word(stream, "--hide", word);
        free(word);
    }
    return true;
}

/* It comes first, as it brings a backend and settings that the rest may change. */
static void put_gpu(FILE *stream, const GpuOptions *gpu, const Options *given) {
    put_word(stream, "--gpu", gpu->name);
    for (tw_gpu_key key = 0;
         gpu->name && gpu->name == given->run.gpu.name && key < TW_GPU_KEY_COUNT; key++) {
        if (!given->gpu_values[key]) continue;
        fprintf(stream, " --set %s=%s", tw_gpu_key_describe(key).name,
                tw_gpu_format(&gpu->preset, key).value);
    }
}

static void put_view(FILE *stream, const Snapshot *snapshot) {
    const Request *request = &snapshot->request;
    const RunRequest *run = &snapshot->scene->request;
    const Camera *camera = &request->camera;
    if (run->load.has_scene_index) {
        fprintf(stream, " --scene-index %u", run->load.scene_index);
    }
    put_word(stream, "--animation", run->load.animation);
    put_word(stream, "--variant", run->load.variant);
    if (run->load.up != SCENE_UP_UNSTATED)
        put_word(stream, "--up", up_axis_names.describe(up_axis_names.rows, run->load.up).name);
    if (navigation_follows_node(camera)) {
        put_word(stream, "--camera", run->load.camera);
        camera = &run->camera.given;
    } else {
        put_point(stream, " --eye ", camera->eye);
        put_point(stream, " --target ", camera->target);
    }
    if (camera->fov_degrees > 0) put_number(stream, " --fov ", camera->fov_degrees);
    if (camera->near > 0) put_number(stream, " --near ", camera->near);
    if (camera->far > 0) put_number(stream, " --far ", camera->far);
    if (camera->orthographic) fputs(" --ortho", stream);
    if (request->animated) put_number(stream, " --time ", request->seconds);
}

static void put_overlays(FILE *stream, const OverlaySet *set, uint32_t backends) {
    bool any = false;
    for (Overlay overlay = 0; overlay < OVERLAY_COUNT; overlay++) {
        bool applies = false;
        for (tw_backend backend = 0; backend < TW_BACKEND_COUNT; backend++)
            applies |= backends >> backend & 1 && overlay_applies(overlay, backend);
        if (!overlays_have(set, overlay) || !applies) continue;
        fprintf(stream, "%s%s", any ? "," : " --overlay ", overlay_describe(overlay).name);
        any = true;
    }
    if (!any || !set->has_map) return;
    put_choice(stream, "--colormap", &colormap_names, set->colormap, COLORMAP_VIRIDIS);
    if (set->range_locked) {
        put_number(stream, " --overlay-range ", set->range.low);
        put_number(stream, ",", set->range.high);
    }
}

static bool put_frame(FILE *stream, const Snapshot *snapshot, bool with_size, tw_error *error) {
    const Request *request = &snapshot->request;
    const Options *given = request->given ? request->given : snapshot->scene->given;
    text_write_shell_operand(stream, snapshot->scene->asked.name);
    const bool for_model = !snapshot_shows_capture(snapshot);
    if (for_model)
        options_write(stream, &given->given, (OptionFilter){OPTIONS_DRAWING, OPTION_VIEWER_STATE});
    put_gpu(stream, &request->gpu, given);
    put_pipeline(stream, &request->gpu, for_model);
    if (for_model) {
        put_picture(stream, &request->render, with_size);
        if (request->render.shader == SHADER_PBR)
            put_word(stream, "--shader", given->run.shader_file);
        put_look(stream, &request->render);
        put_view(stream, snapshot);
        if (!put_hidden(stream, snapshot, error)) return false;
    }
    if (request->shown.pass) fprintf(stream, " --pass %u", request->shown.pass);
    put_choice(stream, "--attachment", &attachment_names, request->shown.attachment - 1,
               UINT32_MAX);
    if (request->draw && !request->replaying)
        fprintf(stream, " --draw %u.%u", request->shown.pass, request->draw);
    return true;
}

bool command_write(FILE *stream, const Snapshot *snapshot, tw_error *error) {
    const Request *request = &snapshot->request;
    fputs("tilewright render ", stream);
    if (!put_frame(stream, snapshot, true, error)) return false;
    if (!request->replaying) put_overlays(stream, &request->overlays, 1U << request->gpu.backend);
    fputs(" -o view.png", stream);
    return true;
}

bool command_write_view(FILE *stream, const Snapshot *snapshot, tw_error *error) {
    const Request *request = &snapshot->request;
    const tw_backend own = request->gpu.backend;
    fputs("tilewright view ", stream);
    if (!put_frame(stream, snapshot, request->fixed_width && !request->compared, error))
        return false;
    if (request->compared) fprintf(stream, " --compare %s", tw_backend_describe(own).name);
    for (tw_backend backend = 0; backend < TW_BACKEND_COUNT; backend++) {
        if (backend != own && request->compared >> backend & 1)
            fprintf(stream, ",%s", tw_backend_describe(backend).name);
    }
    if (request->replaying) {
        fputs(" --replay 2", stream);
        return true;
    }
    put_overlays(stream, &request->overlays, request->compared | 1U << own);
    if (request->pin.present && !request->compared)
        fprintf(stream, " --pixel %u,%u", request->pin.x, request->pin.y);
    return true;
}
