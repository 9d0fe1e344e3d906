#include "renderer/ground.h"

#include <math.h>
#include <stdlib.h>

#include "scenes/bounds.h"

enum {
    SIDE = 256, /* of the shadow, and of a direction's cell */
    TEXELS = SIDE * SIDE,
    DIRECTIONS = GROUND_GROUPS * TW_MAX_VIEWS,
    COLUMNS = 8, /* of cells */
    BANDS = 6,   /* band b is blurred over 2^b texels each way */
};

/* Slopes are distances along the ground for each unit of height. */
static const double MOST_SLOPE = 1.2, BLUR_SLOPE = 0.3;
static const float DARKEST = 0.7F;

bool ground_init(Ground *ground, const ShaderSet *shaders, tw_error *error) {
    static const float corners[] = {-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1},
                       uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    ground->lowest = HUGE_VAL;
    ground->half_side = ground->height_limit = 1; /* any square will do for an empty scene */
    ground->bands = calloc((size_t)(BANDS + 1) * TEXELS, sizeof(float));
    if (!ground->bands) return TW_OUT_OF_MEMORY(error);
    ground->heights = tw_texture_create(
        &(tw_texture_desc){COLUMNS * SIDE, DIRECTIONS / COLUMNS * SIDE, .format = TW_FORMAT_R32F},
        error);
    ground->shadow =
        tw_texture_create(&(tw_texture_desc){SIDE, SIDE, .format = TW_FORMAT_R32F}, error);
    tw_texture_set_label(ground->shadow, "ground shadow");
    ground->square = tw_mesh_create(
        &(tw_mesh_desc){.vertex_count = 4,
                        .indices = indices,
                        .index_count = 6,
                        .attributes = {{.data = corners, .floats = 3}, {.data = uvs, .floats = 2}}},
        error);
    ground->surface =
        (ShaderMaterial){.attributes = vertex_layout_empty(), .varyings = vertex_layout_empty()};
    ground->surface.attributes.uv[0] = 3;
    ground->surface.varyings.uv[0] = 0;
    ground->binding =
        (tw_binding){ground->shadow, {.wrap_u = TW_WRAP_CLAMP, .wrap_v = TW_WRAP_CLAMP}};
    /* The near and far planes enclose only the scene, so they must not cut the square. */
    ground->pipeline = (tw_pipeline){.shader = {.position = shaders->mesh_position,
                                                .varyings = shaders->mesh_varyings,
                                                .fragment = shaders->ground_shadow},
                                     .varying_count = 2,
                                     .derivative_varyings = 3,
                                     .cull = TW_CULL_BACK,
                                     .depth_test = TW_COMPARE_LESS_EQUAL,
                                     .depth_read_only = true,
                                     .blend = TW_BLEND_OVER,
                                     .depth_clamp = true};
    return ground->heights && ground->shadow && ground->square;
}

void ground_free(Ground *ground) {
    free(ground->bands);
    tw_texture_destroy(ground->heights);
    tw_texture_destroy(ground->shadow);
    tw_mesh_destroy(ground->square);
}

bool ground_is_stale(const Ground *ground, const Scene *scene) {
    return !ground->cast || ground->revision != scene->revision ||
           (scene->animate && ground->seconds != scene->seconds);
}

/* The directions form a spiral that is densest overhead, and the groups take turns along it. */
static void aim_directions(Ground *ground) {
    const double golden_degrees = 137.50776405003785;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        const double root = sqrt((i + 0.5) / DIRECTIONS);
        const double shear =
            MOST_SLOPE * root * sqrt(root) * ground->height_limit / ground->half_side;
        const float across = (float)(shear * tw_cos_degrees(i * golden_degrees)),
                    down = (float)(shear * tw_sin_degrees(i * golden_degrees));
        ground->directions[i % GROUND_GROUPS][i / GROUND_GROUPS] =
            (tw_view){{i % COLUMNS * SIDE, i / COLUMNS * SIDE, SIDE, SIDE},
                      {{1, 0, across, 0}, {0, 1, down, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    }
}

View ground_lay(Ground *ground, const Scene *scene) {
    const SceneBox box = bounds_exact(scene);
    const double radius = fmax(box.high.x - box.low.x, box.high.z - box.low.z) / 2;
    ground->revision = scene->revision;
    ground->seconds = scene->seconds;
    if (radius > 0) {
        const tw_dvec3 middle = scene_box_center(&box);
        /* The gap keeps the square from fighting for depth with a flat underside. */
        ground->lowest = fmin(ground->lowest, box.low.y - radius / 256);
        ground->center = (tw_dvec3){middle.x, ground->lowest, middle.z};
        ground->height_limit = 4 * radius;
        ground->half_side = 1.125 * radius + MOST_SLOPE * fmin(box.high.y - ground->center.y,
                                                               ground->height_limit * 0.75);
    }
    aim_directions(ground);
    const double across = 1 / ground->half_side;
    return (View){ground->center, ground->half_side,
                  .to_clip = {{{across, 0, 0, 0},
                               {0, 0, across, 0},
                               {0, 1 / ground->height_limit, 0, 0},
                               {0, 0, 0, 1}}}};
}

/* Adds each direction's shadow to the two bands whose blurs lie around the one that it needs. */
static void sort_into_bands(Ground *ground) {
    const tw_pixels cells = tw_texture_pixels(ground->heights, 0);
    const float blur_at_limit =
        (float)(BLUR_SLOPE * ground->height_limit / ground->half_side * SIDE / 2);
    memset(ground->bands, 0, sizeof(float[BANDS][TEXELS]));
    for (size_t y = 0; y < cells.height; y++) {
        const float *heights = (const float *)((const uint8_t *)cells.data + y * cells.row_bytes);
        for (size_t x = 0; x < cells.width; x++) {
            if (heights[x] >= 1) continue;
            const float weight = (1 - heights[x]) * (1 - heights[x]) / DIRECTIONS;
            const float blur = tw_min(tw_max(heights[x] * blur_at_limit, 1), 1 << (BANDS - 1));
            size_t band = 0;
            while ((float)(2 << band) < blur) band++;
            const float wider = blur / (float)(1 << band) - 1;
            float *texel = ground->bands + band * TEXELS + y % SIDE * SIDE + x % SIDE;
            texel[0] += weight * (1 - wider);
            texel[TEXELS] += weight * wider;
        }
    }
}

/* Averages along the rows, and writes them as columns. So two calls blur both ways. */
static void blur_and_transpose(const float *from, float *to, int radius) {
    for (int y = 0; y < SIDE; y++, from += SIDE) {
        double sum = 0;
        for (int x = -radius; x < SIDE; x++) {
            if (x + radius < SIDE) sum += from[x + radius];
            if (x > radius) sum -= from[x - radius - 1];
            if (x >= 0) to[x * SIDE + y] = (float)(sum / (2 * radius + 1));
        }
    }
}

/* It falls smoothly to 0 at the square's edges, so that they never show. */
static float window(size_t texel) {
    const float inside =
        tw_saturate((float)(texel < SIDE / 2 ? texel : SIDE - 1 - texel) * (16.0F / SIDE));
    return inside * inside * (3 - 2 * inside);
}

/* The power of 1.5 draws in the shadow's faint skirt. A page lays a transparent picture over its
   color in sRGB, which darkens about as much as blending twice does here in linear light. */
static float opacity_of(const Ground *ground, float hidden) {
    const float opacity = DARKEST * hidden * tw_sqrt(hidden);
    return ground->on_transparent ? opacity : opacity * (2 - opacity);
}

bool ground_cast(Ground *ground, tw_context *context, const tw_draw *draws, uint32_t count,
                 tw_error *error) {
    const tw_pass_desc pass = {.backend = TW_BACKEND_VEGA,
                               .depth.texture = ground->heights,
                               .draws = draws,
                               .draw_count = count};
    ground->cast = false;
    if (!tw_pass_run(context, &pass, error)) return false;
    sort_into_bands(ground);
    float *sum = ground->bands, *spare = ground->bands + (size_t)BANDS * TEXELS;
    for (size_t band = 0; band < BANDS; band++) {
        float *texels = ground->bands + band * TEXELS;
        for (int round = 0; round < 2; round++) {
            blur_and_transpose(texels, spare, 1 << band);
            blur_and_transpose(spare, texels, 1 << band);
        }
        for (size_t i = 0; band > 0 && i < TEXELS; i++) sum[i] += texels[i];
    }
    for (size_t i = 0; i < TEXELS; i++)
        sum[i] = opacity_of(ground, tw_saturate(sum[i]) * window(i % SIDE) * window(i / SIDE));
    ground->cast =
        tw_texture_write(ground->shadow, 0, 0,
                         &(tw_pixels){sum, SIDE * sizeof *sum, SIDE, SIDE, TW_FORMAT_R32F}, error);
    return ground->cast;
}

Instance ground_instance(const Ground *ground, const View *view) {
    const double side = ground->half_side;
    const tw_dmat4 world = tw_dmat4_multiply(tw_dmat4_translation(ground->center),
                                             tw_dmat4_scaling((tw_dvec3){side, side, side}));
    return view_instance(view, &world, false);
}
