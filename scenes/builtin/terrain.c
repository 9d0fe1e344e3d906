/* An island that the pipeline makes from little: flat, coarse patches are tessellated by distance
   and displaced by a height image, and each bough of a conifer is one amplified triangle. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"
#include "scenes/builtin/kit/sky.h"

enum { CELLS = 256, PATCHES = 16, TREE_TRIES = 9000 };

#define SIDE 40.0
#define PEAK 9.0 /* the height that the image's 1 stands for */
#define SEA 0.1  /* on the image's scale */

static double island_height(double u, double v) {
    double shore = radius_of(u - 0.5, v - 0.5) + 0.13 * noise_layers(u, v, 4, 3, 11);
    double ridges = 0, strength = 0.56;
    for (int layer = 0; layer < 6; layer++) {
        double crest =
            1 - fabs(noise_smooth(u + 0.37 * layer, v + 0.21 * layer, 4 << layer, 5 + layer));
        ridges += strength * crest * crest;
        strength *= 0.47;
    }
    double inland = ease(0.44, 0.02, shore), edge = ease(0.5, 0.44, radius_of(u - 0.5, v - 0.5));
    return saturate(edge * (0.15 * ease(0.5, 0.3, shore) + inland * ridges));
}

/* Returns the texels of the height image, or NULL. */
static const uint8_t *add_heights(Builder *builder, int32_t *image) {
    uint8_t *texels = builder_image(builder, "heights", CELLS + 1, CELLS + 1, image);
    for (size_t y = 0; texels && y <= CELLS; y++) {
        for (size_t x = 0; x <= CELLS; x++) {
            int height = whole(65535 * island_height((double)x / CELLS, (double)y / CELLS));
            texels[(y * (CELLS + 1) + x) * 4] = (uint8_t)(height >> 8);
            texels[(y * (CELLS + 1) + x) * 4 + 1] = (uint8_t)height;
        }
    }
    return texels;
}

static double height_at(const uint8_t *heights, double u, double v) {
    double x = saturate(u) * (CELLS - 1e-6), y = saturate(v) * (CELLS - 1e-6), sum = 0;
    for (int i = 0; i < 4; i++) {
        const uint8_t *texel =
            heights + (size_t)((whole(y) + i / 2) * (CELLS + 1) + whole(x) + i % 2) * 4;
        sum += (texel[0] << 8 | texel[1]) * (i % 2 ? fraction(x) : 1 - fraction(x)) *
               (i / 2 ? fraction(y) : 1 - fraction(y));
    }
    return sum / 65535;
}

/* Rise over run. */
static double slope_at(const uint8_t *heights, double u, double v) {
    const double step = 1.0 / CELLS;
    return radius_of(height_at(heights, u + step, v) - height_at(heights, u - step, v),
                     height_at(heights, u, v + step) - height_at(heights, u, v - step)) *
           PEAK / (2 * step * SIDE);
}

static Texel paint_land(const void *heights, double u, double v) {
    double height = height_at(heights, u, v), slope = slope_at(heights, u, v);
    double grain = noise_layers(u, v, 64, 3, 2), band = height + 0.06 * grain;
    Color color = vec_mix(color_encoded(0x7CA040), color_encoded(0x4A7434),
                          ease(0.1, 0.4, band) + 0.5 * grain);
    Color rock = vec_mix(color_encoded(0x6C645E), color_encoded(0x9C9080), 0.5 + grain);
    color = vec_mix(color, rock, greater(ease(0.8, 1.2, slope + grain / 2), ease(0.4, 0.52, band)));
    color = vec_mix(color, color_encoded(0xF4F6FA), ease(0.53, 0.58, band - 0.07 * slope));
    color = vec_mix(color, color_encoded(0xDCCA98),
                    ease(SEA + 0.03, SEA + 0.015, height + 0.01 * grain));
    return (Texel){.color = color,
                   .height = height * PEAK / SIDE + 0.001 * grain * ease(SEA, 0.5, height)};
}

static Texel paint_sea(const void *heights, double u, double v) {
    double depth = 1 - height_at(heights, u, v) / SEA;
    Color color = vec_mix(color_encoded(0x5CC4C0), color_encoded(0x1E5C94), ease(-0.2, 1, depth));
    return (Texel){.color = vec_mix(color, color_encoded(0xE8F4F0), ease(0.07, 0, depth))};
}

/* A level square about the origin, mapped so that the textures span the island. */
static void add_square(Builder *builder, double side, double y, int cells) {
    builder->uv_scale = 1 / SIDE;
    builder->transform = pose_at(vec(-SIDE / 2, y, -SIDE / 2));
    shape_panel(builder, vec((SIDE - side) / 2, 0, (SIDE + side) / 2), vec(side, 0, 0),
                vec(0, 0, -side), side / cells);
}

static void add_conifer(Builder *builder, tw_dvec3 foot, double degrees) {
    for (int bough = 0; bough < 3; bough++) {
        uint32_t first = builder->vertex_count;
        for (int k = 0; k < 3; k++) {
            tw_dvec3 corner = vec_around(degrees + 60 * bough + 120 * k, 0.24 - 0.05 * bough,
                                         0.15 * bough - 0.04);
            builder_vertex(builder, (Vertex){tw_dvec3_add(foot, corner),
                                             {0, 1, 0},
                                             .color = color_gray(0.6 + 0.2 * bough)});
        }
        builder_triangle(builder, first, first + 1, first + 2);
    }
}

static void add_forest(Builder *builder, const uint8_t *heights) {
    uint32_t needles = builder_material(builder, (MaterialSpec){.name = "needles", .roughness = 1});
    if (builder->failed) return;
    builder->scene->materials[needles].relief =
        (SceneRelief){.height_image = SCENE_NONE, .spike_height = 0.45F};
    for (int i = 0; i < TREE_TRIES; i++) {
        double u = noise_hash(i, 0, 7), v = noise_hash(i, 1, 7), height = height_at(heights, u, v);
        if (height < SEA + 0.04 || height > 0.4 || slope_at(heights, u, v) > 0.8 ||
            noise_smooth(u, v, 16, 8) < -0.1)
            continue;
        builder->tint =
            vec_mix(color_linear(0x2A6238), color_linear(0x5C8C3C), noise_hash(i, 2, 7));
        add_conifer(builder, vec(SIDE * (u - 0.5), PEAK * height, SIDE * (v - 0.5)), 7.0 * i);
    }
    builder_object(builder, "forest", needles);
}

static void add_island(Builder *builder, const uint8_t *heights, int32_t height_image) {
    PaintSpec paint = {.name = "land",
                       .painter = paint_land,
                       .data = heights,
                       .size = 512,
                       .normal_map = true,
                       .wrap = TW_WRAP_CLAMP};
    uint32_t land = paint_material(builder, paint, (MaterialSpec){.roughness = 0.95});
    if (builder->failed) return;
    builder->scene->materials[land].relief = (SceneRelief){.tessellation = CELLS / PATCHES,
                                                           .detail_distance = 16,
                                                           .height_image = height_image,
                                                           .height_scale = (float)PEAK};
    add_square(builder, SIDE, 0, PATCHES);
    builder_object(builder, "land", land);
    add_forest(builder, heights);

    paint = (PaintSpec){
        .name = "sea", .painter = paint_sea, .data = heights, .size = 256, .wrap = TW_WRAP_CLAMP};
    uint32_t sea = paint_material(builder, paint, (MaterialSpec){.roughness = 0.5});
    if (builder->failed) return;
    /* Coarse levels would smear the shallows into the edge texels, which reach the horizon. */
    builder->scene->materials[sea].maps[SCENE_MAP_BASE_COLOR].sampler.mip = TW_MIP_NONE;
    add_square(builder, 20 * SIDE, SEA * PEAK, 4);
    builder_object(builder, "sea", sea);
}

bool terrain_build(Scene *scene) {
    Builder builder = builder_open(scene);
    int32_t height_image = SCENE_NONE;
    const uint8_t *heights = add_heights(&builder, &height_image);
    if (heights) add_island(&builder, heights, height_image);
    sky_add(&builder, vec(10 * SIDE, 5 * SIDE, 10 * SIDE));
    scene->view = (SceneView){.present = true,
                              .eye = {-13, 11, 27},
                              .target = {0, 1.8, 0},
                              .fov_degrees = 40,
                              .has_stage = true,
                              .stage = {{-SIDE / 2, 0, -SIDE / 2}, {SIDE / 2, PEAK, SIDE / 2}}};
    return builder_close(&builder);
}
