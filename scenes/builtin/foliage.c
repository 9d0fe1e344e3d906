/* A glade in which nearly every edge comes from an alpha test, which multisampling alone leaves
   jagged. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/bake.h"
#include "scenes/builtin/kit/motion.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/plants.h"
#include "scenes/builtin/kit/shapes.h"
#include "scenes/builtin/kit/sky.h"

#define GLADE_RADIUS 13.0

/* Where each tree stands, with its height in y. */
static const tw_dvec3 trees[] = {{-3.4, 4.2, 0.2}, {3.9, 4.6, -1.5}, {-1.8, 4.4, -6.5},
                                 {-7.2, 5, -4},    {7.8, 4.6, -5.5}, {3, 3.8, -9},
                                 {-8, 4.5, 4},     {8.5, 4.4, 5},    {1, 4.2, 10.5}};

static tw_dvec3 on_ground(double x, double z) {
    return vec(x, 0.35 * noise_smooth(x / 32, z / 32, 8, 1), z);
}

/* Evenly spread over a disk, like the seeds of a sunflower. */
static tw_dvec3 scattered(int index, int count, double radius) {
    tw_dvec3 at = vec_around(137.50776 * index, radius * sqrt((index + 0.5) / count), 0);
    return on_ground(at.x, at.z);
}

static Vertex ground_point(const void *data, double s, double t) {
    (void)data;
    tw_dvec3 at = vec_around(360 * s, 1.3 * GLADE_RADIUS * (1 - t), 0);
    return (Vertex){on_ground(at.x, at.z), {0, 0, 0}, at.x / 2, at.z / 2, {1, 1, 1}};
}

static Texel paint_ground(const void *data, double u, double v) {
    (void)data;
    return (Texel){.color = vec_mix(color_encoded(0x2C4A1C), color_encoded(0x55742A),
                                    0.5 + noise_layers(u, v, 16, 3, 2))};
}

static Texel paint_birch(const void *data, double u, double v) {
    (void)data;
    double mark = noise_layers(u, 4 * v, 4, 3, 3);
    return (Texel){
        .color = vec_mix(color_encoded(0xE8E2D2), color_encoded(0x40382E), ease(0.15, 0.35, mark))};
}

static tw_dvec3 bough_tip(int tree, int bough) {
    tw_dvec3 foot = on_ground(trees[tree].x, trees[tree].z);
    double up = 0.55 + 0.075 * bough;
    return tw_dvec3_add(foot, vec_around(137.5 * bough + 70 * tree, 1.5 - 0.03 * bough * bough,
                                         up * trees[tree].y));
}

static void add_trees(Builder *builder) {
    enum { BOUGHS = 8 };
    uint32_t bark =
        paint_material(builder, (PaintSpec){.name = "bark", .painter = paint_birch, .size = 128},
                       (MaterialSpec){.roughness = 0.9});
    uint32_t leaves[2];
    leaves[0] = plant_sprig_material(builder, "green leaves", (Sprig){0x3A7028, 0x9CC444, 0, 0});
    leaves[1] = plant_sprig_material(builder, "golden leaves", (Sprig){0xC8641C, 0xF0C038, 0, 0});
    for (int tree = 0; tree < COUNT_OF(trees); tree++) {
        tw_dvec3 foot = on_ground(trees[tree].x, trees[tree].z);
        double height = trees[tree].y;
        for (int bough = 0; bough < BOUGHS; bough++) {
            tw_dvec3 from = vec_along(foot, vec(0, height, 0), (double)bough / BOUGHS - 0.02);
            tw_dvec3 to = vec_along(from, vec(0, height, 0), 1.0 / BOUGHS);
            shape_rod(builder, from, to, 0.15 - 0.016 * bough, 0.134 - 0.016 * bough, 10);
            tw_dvec3 fork = vec_along(foot, vec(0, height, 0), 0.33 + 0.075 * bough);
            shape_rod(builder, fork, bough_tip(tree, bough), 0.045, 0.012, 5);
        }
        builder_object(builder, "trunk", bark);
        for (int bough = 0; bough < BOUGHS; bough++) {
            plant_bush(builder, (Bush){tw_dvec3_sub(bough_tip(tree, bough), foot),
                                       {0.8, 0.45, 0.8},
                                       64,
                                       0.44,
                                       10 * tree + bough});
        }
        uint32_t crown = builder_primitive(builder, leaves[tree % 3 == 1]);
        motion_add(
            builder, builder_place(builder, "crown", crown, pose_at(foot)),
            (Motion){.axis = {0, 0, 1}, .swing_degrees = 0.7, .period_seconds = 4 + 0.3 * tree});
    }
    for (int i = 0; i < 36; i++) {
        tw_dvec3 center = vec_around(10 * i, GLADE_RADIUS - 1, 0.7);
        plant_bush(builder,
                   (Bush){center, {1.2, 0.8 + noise_hash(i, 0, 4), 1.2}, 70, 0.9, 200 + i});
    }
    builder_object(builder, "hedge", leaves[0]);
}

static void add_undergrowth(Builder *builder) {
    enum { TUFTS = 4200 };
    static const tw_dvec3 ferns[] = {{-1.7, 0, 3.4}, {1.9, 0, 2.8}, {-2.6, 0, 0.8}, {3, 0, -0.6}};
    static const tw_dvec3 shrubs[] = {{-4.6, 0, -1.2}, {1.3, 0, -3}, {5, 0, 0.6}, {-2.4, 0, -4.6}};
    uint32_t fronds = plant_frond_material(builder), grass = plant_grass_material(builder);
    uint32_t blossoms =
        plant_sprig_material(builder, "blossoms", (Sprig){0x35682C, 0x7FAE42, 0xFF88D0, 10});
    for (int i = 0; i < COUNT_OF(ferns); i++) {
        plant_fronds(builder, on_ground(ferns[i].x, ferns[i].z), 18, 1.35, i);
    }
    builder_object(builder, "ferns", fronds);
    for (int i = 0; i < COUNT_OF(shrubs); i++) {
        tw_dvec3 center = tw_dvec3_add(on_ground(shrubs[i].x, shrubs[i].z), vec(0, 0.55, 0));
        plant_bush(builder, (Bush){center, {0.75, 0.55, 0.75}, 170, 0.42, 300 + i});
    }
    builder_object(builder, "shrubs", blossoms);
    for (int i = 0; i < TUFTS; i++) {
        tw_dvec3 foot = scattered(i, TUFTS, GLADE_RADIUS - 1.5);
        double dryness = 0.5 + 0.5 * noise_smooth(foot.x / 32, foot.z / 32, 16, 5);
        builder->tint = vec_mix(vec(0.65, 0.85, 0.7), vec(1.1, 1, 0.7), dryness);
        shape_card(builder, foot, vec_around(90 + 80 * noise_signed(i, 0, 6), 0.38, 0),
                   vec(0.1 * noise_signed(i, 1, 6), 0.3 + 0.25 * noise_hash(i, 2, 6), -0.1));
    }
    builder_object(builder, "grass", grass);
}

static Color ambient_light(tw_dvec3 point, tw_dvec3 normal) {
    (void)point;
    return vec_mix(vec(0.24, 0.28, 0.16), vec(0.32, 0.4, 0.48), 0.5 + 0.5 * normal.y);
}

bool foliage_build(Scene *scene) {
    Builder builder = builder_open(scene);
    uint32_t ground = paint_material(
        &builder, (PaintSpec){.name = "ground", .painter = paint_ground, .size = 128},
        (MaterialSpec){.roughness = 1});
    shape_surface(&builder, ground_point, NULL, 64, 32);
    builder_object(&builder, "ground", ground);
    add_undergrowth(&builder);
    add_trees(&builder);
    bake_light(&builder, (BakeSpec){.region = {{-14, -1, -14}, {14, 7, 14}},
                                    .sun = {1.2, 1.08, 0.8},
                                    .ambient = ambient_light,
                                    .longest_edge = SHAPE_ONE_CELL,
                                    .first_reflected = scene->node_count});
    sky_add(&builder, vec(30, 30, 30));
    scene->view = (SceneView){
        .present = true, .eye = {0, 1.35, 6.5}, .target = {0, 1.75, 0}, .fov_degrees = 50};
    scene->light_is_baked = true;
    return builder_close(&builder);
}
