/* A shadow map: one pass keeps the depth that the sun sees, and the next compares with it. */
#include <stdio.h>
#include <tilewright/tilewright.h>

enum { MAP_SIZE = 2048, BOXES = 4 };

typedef struct Uniforms {
    tw_dmat4 to_clip, to_map;
} Uniforms;

/* Each instance stretches the one cube: its center, then its half sizes. */
static const float boxes[BOXES][6] = {{0, -0.1F, 0, 3, 0.1F, 3},
                                      {-1, 1, 0.3F, 0.4F, 1, 0.4F},
                                      {0.9F, 0.4F, 1, 0.4F, 0.4F, 0.4F},
                                      {0.6F, 1.3F, -0.9F, 1, 0.08F, 0.5F}};
static const tw_dvec3 to_sun = {-0.48, 0.8, 0.36};

static void transform(const tw_vertex_batch *batch, const tw_dmat4 *matrix, int rows) {
    const float *box = boxes[batch->instance];
    for (int row = 0; row < rows; row++) {
        TW_EACH_LANE (i, batch) batch->out[row][i] = (float)matrix->m[row][3];
        for (int k = 0; k < 3; k++) {
            const float weight = (float)matrix->m[row][k];
            TW_EACH_LANE (i, batch)
                batch->out[row][i] += weight * (box[k] + box[3 + k] * batch->attribute[k][i]);
        }
    }
}

static void place(const tw_vertex_batch *batch) {
    transform(batch, &((const Uniforms *)batch->uniforms)->to_clip, 4);
}

/* The varyings are the place in the map, the depth from the sun, and the light on the face. */
static void face_the_sun(const tw_vertex_batch *batch) {
    transform(batch, &((const Uniforms *)batch->uniforms)->to_map, 3);
    TW_EACH_LANE (i, batch) batch->out[3][i] = batch->attribute[3][i];
}

static void shade(const tw_fragment_batch *batch) {
    tw_lanes lit[4], *color = batch->out[TW_SLOT_COLOR];
    const tw_coordinates at = {
        .u = batch->varying[0], .v = batch->varying[1], .reference = batch->varying[2]};
    tw_sample(batch->textures, &at, &(tw_lookup){.channels = TW_RED, .out = lit}, 1);
    TW_EACH_LANE (i, batch) {
        const float sun = lit[0][i] * batch->varying[3][i];
        tw_vec3_store(color, i,
                      tw_vec3_fma((tw_vec3){0.8F, 0.7F, 0.5F}, sun, (tw_vec3){0.08F, 0.1F, 0.16F}));
        color[3][i] = 1;
    }
}

/* A vertex is its position, and how squarely its face meets the sun. */
static tw_mesh *make_cube(tw_error *error) {
    static const float square[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    const double sun[3] = {to_sun.x, to_sun.y, to_sun.z};
    float vertices[36][4];
    for (int i = 0; i < 36; i++) {
        const int axis = i / 12;
        const float side = i / 6 % 2 ? 1 : -1;
        vertices[i][axis] = side;
        vertices[i][(axis + 1) % 3] = square[i % 6][0];
        vertices[i][(axis + 2) % 3] = square[i % 6][1] * side;
        vertices[i][3] = tw_max((float)sun[axis] * side, 0);
    }
    return tw_mesh_create(
        &(tw_mesh_desc){.vertex_count = 36, .attributes = {{.data = vertices[0], .floats = 4}}},
        error);
}

static bool draw(tw_context *context, const tw_mesh *cube, tw_texture *map, tw_texture *target,
                 tw_error *error) {
    const tw_dvec3 origin = {0, 0, 0}, up = {0, 1, 0};
    const Uniforms from_sun = {
        .to_clip = tw_dmat4_multiply(tw_dmat4_orthographic(4.5, 1, 1, 20),
                                     tw_dmat4_look_at(tw_dvec3_scale(to_sun, 10), origin, up))};
    /* Clip x and y run from -1 to 1, and a texture's coordinates from 0 to 1. */
    const tw_dmat4 to_texture = tw_dmat4_multiply(tw_dmat4_translation((tw_dvec3){0.5, 0.5, 0}),
                                                  tw_dmat4_scaling((tw_dvec3){0.5, 0.5, 1}));
    const Uniforms from_eye = {
        tw_dmat4_multiply(tw_dmat4_perspective(40, 1.5, 1, 30),
                          tw_dmat4_look_at((tw_dvec3){3, 4.5, 7}, origin, up)),
        tw_dmat4_multiply(to_texture, from_sun.to_clip)};
    /* Without the bias, a surface would shadow itself wherever a texel's depth is nearer than its
     * own. */
    const tw_pipeline depth_only = {
        .shader.position = place, .cull = TW_CULL_BACK, .depth_bias = {.constant = 64, .slope = 2}};
    const tw_pipeline lit = {
        .shader = {.position = place, .varyings = face_the_sun, .fragment = shade},
        .varying_count = 4,
        .cull = TW_CULL_BACK};
    /* The four texels around a point are each compared with its depth, and then filtered. */
    const tw_binding shadows = {map, {.compare = TW_COMPARE_LESS_EQUAL}};
    const tw_draw draws[] = {
        {.pipeline = &depth_only, .mesh = cube, .uniforms = &from_sun, .instance_count = BOXES},
        {.pipeline = &lit,
         .mesh = cube,
         .uniforms = &from_eye,
         .textures = &shadows,
         .texture_count = 1,
         .instance_count = BOXES}};
    return tw_pass_run(context,
                       &(tw_pass_desc){.depth.texture = map, .draws = &draws[0], .draw_count = 1},
                       error) &&
           tw_pass_run(
               context,
               &(tw_pass_desc){.colors = {{.texture = target, .clear = {0.3F, 0.45F, 0.7F, 1}}},
                               .samples = 4,
                               .draws = &draws[1],
                               .draw_count = 1},
               error);
}

int main(int argc, char **argv) {
    tw_error error;
    tw_context *context = tw_context_create(&(tw_context_desc){0}, &error);
    tw_mesh *cube = make_cube(&error);
    tw_texture *map = tw_texture_create(
        &(tw_texture_desc){.width = MAP_SIZE, .height = MAP_SIZE, .format = TW_FORMAT_R32F},
        &error);
    tw_texture *target = tw_texture_create(&(tw_texture_desc){.width = 768, .height = 512}, &error);
    bool done = context && cube && map && target && draw(context, cube, map, target, &error);
    if (done) {
        tw_pixels picture = tw_texture_pixels(target, 0);
        done = tw_png_write(argc > 1 ? argv[1] : "shadow_map.png", &picture, &error);
    }
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_texture_destroy(target);
    tw_texture_destroy(map);
    tw_mesh_destroy(cube);
    tw_context_destroy(context);
    return !done;
}
