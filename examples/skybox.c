/* A skybox: six passes draw a panorama into the faces of a cube, and blits make its levels. The
   last pass shows it behind three balls that mirror it, each from a coarser level.

   skybox [OUTPUT.png [PANORAMA.hdr]] */
#include <math.h>
#include <stdio.h>
#include <tilewright/tilewright.h>

enum { FACE_SIZE = 512, LEVELS = 7, SEGMENTS = 48, WIDTH = 960, HEIGHT = 540 };

#define PI 3.14159265F

/* The direction at a point of clip space is x * right + y * down + ahead. */
typedef struct Frame {
    tw_vec3 right, down, ahead;
} Frame;

static const Frame faces[6] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
static const Frame camera = {{0.8F, 0, 0}, {0, -0.45F, 0}, {0, 0, -1}};

/* One triangle covers the screen, on the far plane. It needs no buffer. */
static void cover(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        batch->out[0][i] = batch->vertex_index[i] == 1 ? 3 : -1;
        batch->out[1][i] = batch->vertex_index[i] == 2 ? 3 : -1;
        batch->out[2][i] = batch->out[3][i] = 1;
    }
}

static void directions(const tw_vertex_batch *batch) {
    const Frame *frame = batch->uniforms;
    TW_EACH_LANE (i, batch) {
        const float x = batch->vertex_index[i] == 1 ? 3 : -1,
                    y = batch->vertex_index[i] == 2 ? 3 : -1;
        tw_vec3_store(batch->out, i,
                      tw_vec3_fma(frame->right, x, tw_vec3_fma(frame->down, y, frame->ahead)));
    }
}

/* atan2f is libm's, so unlike the rest this may differ in its last bit between machines. */
static void unwrap_panorama(const tw_fragment_batch *batch) {
    tw_lanes u, v;
    for (uint32_t i = 0; i < batch->lanes; i++) {
        const tw_vec3 to = tw_vec3_load(batch->varying, i);
        u[i] = atan2f(to.x, -to.z) / (2 * PI) + 0.5F;
        v[i] = atan2f(tw_sqrt(to.x * to.x + to.z * to.z), to.y) / PI;
    }
    tw_sample(batch->textures, &(tw_coordinates){.u = u, .v = v},
              &(tw_lookup){0, TW_RGBA, batch->out[TW_SLOT_COLOR]}, 1);
}

static void show_cube(const tw_fragment_batch *batch, tw_lanes *direction, const float *level) {
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    const tw_coordinates at = {
        .u = direction[0], .v = direction[1], .w = direction[2], .level = level};
    tw_sample(batch->textures, &at, &(tw_lookup){0, TW_RGBA, color}, 1);
    for (int k = 0; k < 3; k++)
        TW_EACH_LANE (i, batch) color[k][i] /= 0.5F + color[k][i];
}

static void sky(const tw_fragment_batch *batch) {
    show_cube(batch, batch->varying, NULL);
}

/* A ball is one strip that winds from pole to pole. Its instance gives its x and its level. */
static tw_vec3 ball_normal(uint32_t vertex) {
    const uint32_t step = vertex / 2;
    const float around = (float)step * (2 * PI / SEGMENTS),
                turns = (float)step / SEGMENTS - (float)(vertex % 2),
                down = tw_saturate(turns / SEGMENTS) * PI;
    return (tw_vec3){tw_sin(down) * tw_cos(around), tw_cos(down), tw_sin(down) * tw_sin(around)};
}

static tw_vec3 ball_point(const tw_vertex_batch *batch, size_t i) {
    return tw_vec3_add(ball_normal(batch->vertex_index[i]),
                       (tw_vec3){batch->attribute[0][i], 0, -6});
}

static void place_ball(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        const tw_vec3 point = ball_point(batch, i);
        tw_vec3_store(batch->out, i,
                      (tw_vec3){point.x / camera.right.x, point.y / camera.down.y, -point.z - 1});
        batch->out[3][i] = -point.z;
    }
}

static void reflect_eye(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        const tw_vec3 normal = ball_normal(batch->vertex_index[i]), ray = ball_point(batch, i);
        tw_vec3_store(batch->out, i, tw_vec3_fma(normal, -2 * tw_vec3_dot(ray, normal), ray));
        batch->out[3][i] = batch->attribute[1][i];
    }
}

static void mirror(const tw_fragment_batch *batch) {
    show_cube(batch, batch->varying, batch->varying[3]);
}

static const tw_vertices triangle = {.count = 3};

static bool fill_cube(tw_context *context, const tw_texture *panorama, tw_texture *cube,
                      tw_error *error) {
    const tw_pipeline unwrap = {
        .shader = {.position = cover, .varyings = directions, .fragment = unwrap_panorama},
        .varying_count = 3,
        .depth_test = TW_COMPARE_ALWAYS};
    const tw_binding source = {panorama, {.wrap_v = TW_WRAP_CLAMP}};
    bool done = true;
    for (uint32_t face = 0; done && face < 6; face++) {
        const tw_draw draw = {.pipeline = &unwrap,
                              .vertices = &triangle,
                              .uniforms = &faces[face],
                              .textures = &source,
                              .texture_count = 1};
        const tw_pass_desc pass = {
            .colors = {{.texture = cube, .layer = face}}, .draws = &draw, .draw_count = 1};
        done = tw_pass_run(context, &pass, error);
    }
    for (uint32_t level = 1; done && level < LEVELS; level++) {
        const tw_blit_desc halve = {.from = {.texture = cube, .level = level - 1},
                                    .to = {.texture = cube, .level = level}};
        done = tw_blit(context, &halve, error);
    }
    return done;
}

static bool draw_scene(tw_context *context, const tw_texture *cube, tw_texture *target,
                       tw_error *error) {
    static const float balls[3][2] = {{-2.4F, 0}, {0, 4}, {2.4F, 6}};
    const tw_vertices strips = {
        .assembly = TW_STRIP,
        .count = 2 * SEGMENTS * (SEGMENTS + 1) + 2,
        .buffers =
            &(tw_vertex_buffer){.data = balls, .bytes = sizeof balls, .rate = TW_EACH_INSTANCE},
        .buffer_count = 1,
        .attributes = &(tw_vertex_attribute){.format = TW_FORMAT_RG32F},
        .attribute_count = 1};
    const tw_pipeline ball = {
        .shader = {.position = place_ball, .varyings = reflect_eye, .fragment = mirror},
        .varying_count = 4,
        .centroid = true};
    /* The sky comes last, so that it is shaded only where nothing else is. */
    const tw_pipeline behind = {
        .shader = {.position = cover, .varyings = directions, .fragment = sky},
        .varying_count = 3,
        .depth_test = TW_COMPARE_LESS_EQUAL};
    const tw_binding sampled = {.texture = cube};
    const tw_draw draws[] = {{.pipeline = &ball,
                              .vertices = &strips,
                              .instance_count = 3,
                              .textures = &sampled,
                              .texture_count = 1},
                             {.pipeline = &behind,
                              .vertices = &triangle,
                              .uniforms = &camera,
                              .textures = &sampled,
                              .texture_count = 1}};
    const tw_pass_desc pass = {
        .colors = {{.texture = target}}, .samples = 4, .draws = draws, .draw_count = 2};
    return tw_pass_run(context, &pass, error);
}

/* Without a file, the panorama is a sky over a checkered ground. */
static tw_texture *load_panorama(const char *path, tw_error *error) {
    static float painted[256][512][4];
    tw_pixels pixels = {.data = painted, .width = 512, .height = 256};
    if (path && !tw_hdr_read(path, &pixels, error)) return NULL;
    for (int y = 0; !path && y < 256; y++) {
        for (int x = 0; x < 512; x++) {
            const float haze = (float)(y * y) / 16384, tile = (x / 16 + y / 16) % 2 ? 0.5F : 0.1F;
            const float above[4] = {0.05F + haze, 0.2F + haze, 1.2F, 1},
                        below[4] = {tile, 0.7F * tile, 0.4F * tile, 1};
            memcpy(painted[y][x], y < 128 ? above : below, sizeof above);
        }
    }
    tw_texture *panorama = tw_texture_create(&(tw_texture_desc){.width = pixels.width,
                                                                .height = pixels.height,
                                                                .format = TW_FORMAT_RGBA32F,
                                                                .levels = {pixels.data},
                                                                .level_count = 1},
                                             error);
    if (path) tw_hdr_free(&pixels);
    return panorama;
}

int main(int argc, char **argv) {
    tw_error error;
    tw_context *context = tw_context_create(NULL, &error);
    tw_texture *panorama = load_panorama(argc > 2 ? argv[2] : NULL, &error);
    tw_texture *cube = tw_texture_create(&(tw_texture_desc){.width = FACE_SIZE,
                                                            .height = FACE_SIZE,
                                                            .format = TW_FORMAT_RGBA16F,
                                                            .level_count = LEVELS,
                                                            .shape = TW_SHAPE_CUBE},
                                         &error);
    tw_texture *target =
        tw_texture_create(&(tw_texture_desc){.width = WIDTH, .height = HEIGHT}, &error);
    bool done = context && panorama && cube && target &&
                fill_cube(context, panorama, cube, &error) &&
                draw_scene(context, cube, target, &error);
    if (done) {
        const tw_pixels picture = tw_texture_pixels(target, 0);
        done = tw_png_write(argc > 1 ? argv[1] : "skybox.png", &picture, &error);
    }
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_texture_destroy(target);
    tw_texture_destroy(cube);
    tw_texture_destroy(panorama);
    tw_context_destroy(context);
    return !done;
}
