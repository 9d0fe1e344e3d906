#include "tests/shading/swatch.h"

#include "scenes/builtin/kit/shapes.h"
#include "tests/frames.h"

static tw_dvec3 right_of(tw_dvec3 toward_viewer) {
    return tw_dvec3_normalize(tw_dvec3_cross(vec(0, 1, 0), toward_viewer));
}

SceneMaterial *swatch_add_panel(Swatch *swatch, Finish finish, double height) {
    const double side = 64;
    const tw_dvec3 right = tw_dvec3_scale(right_of(swatch->normal), side),
                   up = tw_dvec3_cross(swatch->normal, right);
    Builder builder = builder_open(&swatch->scene);
    shape_panel(&builder,
                vec_along(tw_dvec3_scale(tw_dvec3_add(right, up), -0.5), swatch->normal, height),
                right, up, side / 4);
    /* Asking for two maps gives the panel texture coordinates and tangents. */
    const uint32_t index = builder_material(
        &builder, (MaterialSpec){"swatch", &(MapSet){0, 0, SCENE_NONE, TW_WRAP_REPEAT},
                                 .metallic = finish.metallic, .roughness = finish.roughness});
    builder_object(&builder, "panel", index);
    ck_assert(builder_close(&builder));
    SceneMaterial *material = &swatch->scene.materials[index];
    material->maps[SCENE_MAP_BASE_COLOR].image = material->maps[SCENE_MAP_NORMAL].image =
        SCENE_NONE;
    vec_store(material->base_color, finish.base);
    return material;
}

void swatch_open(Swatch *swatch, Finish finish, tw_dvec3 normal, tw_dvec3 eye) {
    *swatch = (Swatch){.gpu = unmodeled_gpu(TW_BACKEND_VEGA),
                       .options = {.width = SWATCH_SIDE,
                                   .height = SWATCH_SIDE,
                                   .background = {0, 0, 0, 255},
                                   .lighting = LIGHTING_SUN},
                       .normal = tw_dvec3_normalize(normal),
                       .eye = eye,
                       .fov_degrees = 40};
    swatch_add_panel(swatch, finish, 0);
}

void swatch_close(Swatch *swatch) {
    scene_free(&swatch->scene);
}

void swatch_add_map(Swatch *swatch, uint32_t material, SceneMapKind kind, uint32_t width,
                    const uint8_t (*texels)[4]) {
    Builder builder = builder_open(&swatch->scene);
    uint8_t *kept = builder_image(&builder, "map", width, 1,
                                  &swatch->scene.materials[material].maps[kind].image);
    ck_assert(builder_close(&builder));
    memcpy(kept, texels, width * sizeof *texels);
}

bool swatch_try(Swatch *swatch, tw_error *error) {
    scene_finish(&swatch->scene);
    const Camera camera = {swatch->eye, .fov_degrees = swatch->fov_degrees, .near = 0.01,
                           .far = 200};
    tw_context *context = tw_context_create(&(tw_context_desc){.threads = 1}, error);
    Renderer *renderer =
        context ? renderer_create(context, &swatch->scene, &swatch->options, &swatch->gpu, error)
                : NULL;
    FrameResult frame;
    const bool done = renderer && draw_frame(renderer, &camera, NULL, &frame, error);
    for (size_t y = 0; done && y < SWATCH_SIDE; y++)
        memcpy(swatch->pixels + y * SWATCH_SIDE,
               (const uint8_t *)frame.whole.pixels.data + y * frame.whole.pixels.row_bytes,
               sizeof(uint8_t[SWATCH_SIDE][4]));
    if (done) swatch->counters = frame.whole.counters;
    renderer_destroy(renderer);
    tw_context_destroy(context);
    return done;
}

void swatch_draw(Swatch *swatch) {
    tw_error error;
    ck_assert_msg(swatch_try(swatch, &error), "%s", error.message);
}

tw_dvec3 swatch_to_eye(const Swatch *swatch, int pixel) {
    const tw_dvec3 back = tw_dvec3_normalize(swatch->eye), right = right_of(back);
    const double step = 2 * tan(swatch->fov_degrees * TW_PI / 360) / SWATCH_SIDE,
                 middle = (SWATCH_SIDE - 1) / 2.0;
    const int column = pixel % SWATCH_SIDE, row = pixel / SWATCH_SIDE;
    return tw_dvec3_normalize(vec_along(vec_along(back, right, (middle - column) * step),
                                        tw_dvec3_cross(back, right), (row - middle) * step));
}

tw_dvec3 swatch_point(const Swatch *swatch, int pixel) {
    const tw_dvec3 to_eye = swatch_to_eye(swatch, pixel);
    return vec_along(swatch->eye, to_eye,
                     -tw_dvec3_dot(swatch->eye, swatch->normal) /
                         tw_dvec3_dot(to_eye, swatch->normal));
}

void swatch_expect(const Swatch *swatch, int pixel, Color color, double codes) {
    const double exact[3] = {reference_code(color.x), reference_code(color.y),
                             reference_code(color.z)};
    for (int k = 0; k < 3; k++) {
        /* Check's passing assertions each cost a write. */
        if (!(fabs(swatch->pixels[pixel][k] - exact[k]) <= codes))
            ck_abort_msg("channel %d of pixel %d is %d, not %.2f", k, pixel,
                         swatch->pixels[pixel][k], exact[k]);
    }
}
