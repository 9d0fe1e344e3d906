/* Models go through the same requests and session as the command line, which is what makes the
   picture the same. */
#include "tilewright/model.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/require.h"
#include "base/values.h"
#include "library/state.h"
#include "scenes/allowance.h"

static bool load(tw_model *model, const tw_model_desc *desc, tw_error *error) {
    REQUIRE(desc && desc->path, "a model needs a path");
    REQUIRE(desc->allowance >= 0 && desc->allowance <= ALLOWANCE_MOST_FACTOR,
            "allowance must be from 0 to %d", ALLOWANCE_MOST_FACTOR);
    struct stat folder;
    REQUIRE(!desc->allowed_folder ||
                (stat(desc->allowed_folder, &folder) == 0 && S_ISDIR(folder.st_mode)),
            "allowed_folder takes a folder that exists, not '%s'", desc->allowed_folder);
    if (!model) return TW_OUT_OF_MEMORY(error);
    RunRequest *request = &model->request;
    *request = run_request_default();
    request->needs_model = true;
    request->scene = model->path = strdup(desc->path);
    if (desc->allowed_folder) model->allowed_folder = strdup(desc->allowed_folder);
    if (!model->path || (desc->allowed_folder && !model->allowed_folder))
        return TW_OUT_OF_MEMORY(error);
    request->load = (LoadOptions){.allowed_folder = model->allowed_folder,
                                  .keep_uvs = desc->keep_uvs,
                                  .animated = desc->animated,
                                  .allowance = desc->allowance};
    request->host = desc->host;
    model->session.warnings = &(Warnings){desc->warn, desc->warn_user};
    const bool loaded = session_load(&model->session, request, error);
    model->session.warnings = NULL;
    return loaded;
}

tw_model *tw_model_load(const tw_model_desc *desc, tw_error *error) {
    tw_error unheard;
    tw_model *model = calloc(1, sizeof *model);
    if (load(model, desc, error ? error : &unheard)) return model;
    tw_model_destroy(model);
    return NULL;
}

void tw_model_destroy(tw_model *model) {
    if (!model) return;
    model_data_destroy(model->data);
    session_close(&model->session);
    free(model->path);
    free(model->allowed_folder);
    free(model);
}

static bool is_finite(const tw_dvec3 *point) {
    return !point || isfinite(point->x + point->y + point->z);
}

static bool fill_request(RunRequest *request, const tw_render_desc *desc, tw_error *error) {
    REQUIRE(desc->width <= TW_MAX_SIZE && desc->height <= TW_MAX_SIZE,
            "a side is over TW_MAX_SIZE");
    REQUIRE(UP_TO(desc->backend, TW_BACKEND_COUNT - 1), "no such backend");
    REQUIRE(is_finite(desc->eye) && is_finite(desc->target) && isfinite(desc->seconds),
            "eye, target and seconds must be finite");
    REQUIRE(desc->fov_degrees >= 0 && desc->fov_degrees < 180,
            "fov_degrees must be from 0 to below 180");
    REQUIRE(desc->occlusion_rays <= RENDER_MAX_OCCLUSION_RAYS, "occlusion_rays is at most 1024");
    REQUIRE(desc->seconds == 0 || request->load.animated,
            "seconds needs a model loaded as animated");
    RenderOptions *render = &request->render;
    REQUIRE(!desc->background || value_color(desc->background, render->background),
            "background takes RRGGBB or RRGGBBAA in hexadecimal, not '%s'", desc->background);
    uint32_t lighting = LIGHTING_AUTO;
    if (desc->lighting &&
        !names_find(&lighting_names, desc->lighting, strlen(desc->lighting), &lighting, error))
        return false;
    render->lighting = (Lighting)lighting;
    render->own_background = desc->background != NULL;
    if (desc->width) render->width = desc->width;
    if (desc->height) render->height = desc->height;
    if (desc->samples) render->samples = desc->samples;
    render->user_shader = desc->shader;
    render->shadows = desc->shadows;
    render->occlusion_rays = desc->occlusion_rays;
    request->gpu.backend = desc->backend;
    if (desc->settings) request->gpu.settings = *desc->settings;
    request->camera = (CameraRequest){desc->eye != NULL, desc->target != NULL,
                                      .given.fov_degrees = desc->fov_degrees};
    if (desc->eye) request->camera.given.eye = *desc->eye;
    if (desc->target) request->camera.given.target = *desc->target;
    request->start_seconds = desc->seconds;
    return true;
}

bool tw_model_render(tw_model *model, const tw_render_desc *desc, tw_pixels *picture,
                     tw_error *error) {
    REQUIRE(model && desc && picture, "rendering needs a model, a description and a picture");
    tw_error unheard;
    if (!error) error = &unheard;
    RunRequest request = model->request;
    const bool done =
        fill_request(&request, desc, error) && session_run(&model->session, NULL, &request, error);
    const PassResult *frame = done ? &model->session.frame.whole : &(PassResult){0};
    *picture = frame->pixels;
    if (desc->counters) *desc->counters = frame->counters;
    return done;
}
