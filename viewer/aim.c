#include "viewer/aim.h"

#include <math.h>

#include "images/picture.h"
#include "scenes/framing.h"
#include "viewer/navigation.h"

enum { PICK_RADIUS = 4 }; /* in pixels, so that a point or a line can be hit */

void aim_view(Camera *camera, StandardView view, Player *player, const RenderOptions *render) {
    static const Bearing sides[VIEW_FIT] = {
        [VIEW_FRONT] = {0, 0},  [VIEW_BACK] = {180, 0}, [VIEW_LEFT] = {-90, 0},
        [VIEW_RIGHT] = {90, 0}, [VIEW_TOP] = {0, 90},   [VIEW_BOTTOM] = {0, -90}};
    navigation_take_over(camera);
    const Bearing bearing = view == VIEW_FIT ? navigation_bearing(camera) : sides[view];
    const CameraRequest request = {.has_azimuth = true,
                                   .has_elevation = true,
                                   .azimuth_degrees = bearing.azimuth_degrees,
                                   .elevation_degrees = bearing.elevation_degrees,
                                   .has_target = true,
                                   .showcase = true};
    Scene *scene = &player->scene;
    if (scene->view.present) {
        camera->eye = scene->view.eye;
        camera->target = scene->view.target;
        framing_turn_eye(&request, camera);
    } else {
        camera->target = framing_target(&request, scene);
        framing_place_eye(&request, scene, render_options_aspect(render), camera);
    }
}

/* Moves x and y to the nearest pixel that shows a surface, and returns its depth, or 0. */
static float find_surface(const tw_pixels *depths, int32_t *x, int32_t *y) {
    const int32_t from_x = *x, from_y = *y;
    float found = 0;
    for (int32_t down = -PICK_RADIUS, nearest = INT32_MAX; down <= PICK_RADIUS; down++) {
        for (int32_t across = -PICK_RADIUS; across <= PICK_RADIUS; across++) {
            const uint32_t column = (uint32_t)(from_x + across), row = (uint32_t)(from_y + down);
            if (column >= depths->width || row >= depths->height) continue;
            const float depth = ((const float *)picture_row(depths, row))[column];
            if (!(depth > 0) || across * across + down * down >= nearest) continue;
            nearest = across * across + down * down;
            found = depth;
            *x = (int32_t)column;
            *y = (int32_t)row;
        }
    }
    return found;
}

bool aim_focus(Camera *camera, Aim *aim, Pane *pane, tw_error *error) {
    RunRequest run = pane->request;
    run.render.auxiliary = true;
    run.render.samples = 1;
    const double aspect = render_options_aspect(&run.render);
    double across = aim->across;
    if (run.render.stereo) { /* a place in either half stands for that in the view between them */
        run.render.stereo = false;
        run.render.width /= 2;
        across = fmod(2 * across, 1);
    }
    const Camera drawn = camera_for_frame(camera, 0, &pane->player->bounds);
    FrameResult frame;
    InspectedPass inspected;
    if (!pane_configure(pane, pane->host, pane->player, &run, error) ||
        !pane_play(pane, &drawn, (PaneWatch){.overlays = &(OverlaySet){0}}, error) ||
        !pane_take(pane, &frame, &inspected, error))
        return false;
    const tw_pixels *depths = &frame.auxiliary.depths;
    int32_t x = (int32_t)(across * depths->width), y = (int32_t)(aim->down * depths->height);
    const float depth = find_surface(depths, &x, &y);
    if (depth == 0) return true;
    const uint32_t object =
        ((const uint32_t *)picture_row(&frame.auxiliary.objects, (uint32_t)y))[x];
    if (object) aim->node = (int32_t)renderer_name(pane->source.renderer, object).object_number;
    navigation_focus(camera,
                     navigation_place((x + 0.5) / depths->width, (y + 0.5) / depths->height,
                                      camera->fixed_aspect > 0 ? camera->fixed_aspect : aspect),
                     depth);
    return true;
}
