/* The `sun` rig has no shadows, sky or reflections, so the atrium brings its own: light is baked
   into vertex colors, and the pool is a window on a mirrored copy of the court. */
#include "scenes/builtin/atrium/atrium.h"

#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/bake.h"
#include "scenes/builtin/kit/motion.h"
#include "scenes/builtin/kit/shapes.h"
#include "scenes/builtin/kit/sky.h"

#define SKY_RADII ((tw_dvec3){24, 24, 30})
#define FLOOR_HALF_WIDTH (HALF_WIDTH + BAY)
#define FLOOR_HALF_LENGTH (HALF_LENGTH + BAY)

static void add_floor_part(Builder *builder, double left, double right, double far, double near,
                           double cell) {
    shape_panel(builder, vec(left, 0, near), vec(right - left, 0, 0), vec(0, 0, far - near), cell);
}

/* One grid with a hole, so that the parts share their vertices' positions. The rim hides the
   difference between the hole and the pool. */
static void add_floor(Builder *builder, const AtriumMaterials *materials) {
    const double x = 1.875, z = 6.375, cell = 0.375;
    const double edges[] = {-FLOOR_HALF_WIDTH, -x, x, FLOOR_HALF_WIDTH};
    const double ends[] = {-FLOOR_HALF_LENGTH - 6, -FLOOR_HALF_LENGTH, -z, z, FLOOR_HALF_LENGTH};
    builder->uv_scale = 1 / 1.5;
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 3; column++) {
            if (row == 2 && column == 1) continue;
            add_floor_part(builder, edges[column], edges[column + 1], ends[row], ends[row + 1],
                           row ? cell : 4 * cell);
        }
    }
    builder_object(builder, "floor", materials->paving);
}

/* Hides the mirrored court from a camera outside the walls. */
static void add_lawn(Builder *builder) {
    uint32_t lawn = builder_material(builder, (MaterialSpec){.name = "lawn", .roughness = 1});
    builder->tint = vec(0.11, 0.22, 0.045);
    for (int half = 0; half < 2; half++) {
        builder->transform = pose_turned(vec(0, -0.02, 0), 180 * half, 1);
        add_floor_part(builder, HALF_WIDTH, SKY_RADII.x, -HALF_LENGTH, HALF_LENGTH, SHAPE_ONE_CELL);
        add_floor_part(builder, -SKY_RADII.x, SKY_RADII.x, HALF_LENGTH - 0.1, SKY_RADII.z,
                       SHAPE_ONE_CELL);
    }
    builder_object(builder, "lawn", lawn);
}

static void add_water(Builder *builder, const AtriumMaterials *materials) {
    builder->uv_scale = 0.4;
    add_floor_part(builder, -POOL_HALF_WIDTH + 0.2, POOL_HALF_WIDTH - 0.2, -POOL_HALF_LENGTH + 0.2,
                   POOL_HALF_LENGTH - 0.2, SHAPE_ONE_CELL);
    uint32_t water = builder_object(builder, "water", materials->water);
    motion_add(builder, water, (Motion){.slide = {0.05, 0, 0.08}, .period_seconds = 5});
}

static void add_lilies(Builder *builder, const AtriumMaterials *materials) {
    static const ProfilePoint pad[] = {{1, 0.1, 0}, {0, 0.08, 0.35}};
    static const tw_dvec3 groups[] = {{-1, 0, 3.6}, {1.05, 0, 1.6}, {-0.95, 0, 0.4}, {1, 0, -4}};
    for (int i = 0; i < 7 * COUNT_OF(groups); i++) {
        int place = i % 7;
        tw_dvec3 at = tw_dvec3_add(groups[i / 7], vec_around(137.5 * i, 0.19 * sqrt(place), 0));
        builder->transform = pose_turned(at, 77 * i, 0.1 + 0.05 * noise_hash(i, 0, 1));
        builder->tint = vec_mix(vec(0.08, 0.26, 0.05), vec(0.25, 0.42, 0.07), noise_hash(i, 1, 1));
        shape_lathe(builder, (Lathe){pad, COUNT_OF(pad), 10, 0, 335});
        for (int petal = 0; place % 4 == 0 && petal < 14; petal++) {
            builder->tint = petal % 2 ? vec(1, 0.4, 0.58) : vec(1, 0.75, 0.82);
            tw_dvec3 tip =
                vec_around(360.0 * petal / 14, petal % 2 ? 0.8 : 0.42, 0.9 - petal % 2 * 0.4);
            shape_rod(builder, vec(0, 0.15, 0), tip, 0.24, 0, 3);
        }
    }
    builder_object(builder, "water lilies", materials->marble);
}

/* From the nearest lantern; they hang in every arch of the lower arcades. */
static double lantern_light(tw_dvec3 point, tw_dvec3 normal) {
    bool by_long_wing = fabs(point.x) - HALF_WIDTH > fabs(point.z) - HALF_LENGTH;
    tw_dvec3 lantern =
        by_long_wing
            ? vec(copysign(HALF_WIDTH, point.x), LANTERN_HEIGHT, (whole(point.z / BAY) + 0.5) * BAY)
            : vec(whole(point.x / BAY + 0.5) * BAY, LANTERN_HEIGHT, copysign(HALF_LENGTH, point.z));
    tw_dvec3 toward = tw_dvec3_sub(lantern, point);
    double square = tw_dvec3_dot(toward, toward) + 0.5;
    return greater(tw_dvec3_dot(toward, normal), 0) / (square * sqrt(square));
}

static Color ambient_light(tw_dvec3 point, tw_dvec3 normal) {
    const Color sky = {0.25, 0.3, 0.41}, bounce = {0.3, 0.22, 0.15}, lamp = {0.7, 0.34, 0.09};
    double depth = greater(fabs(point.x) - HALF_WIDTH, fabs(point.z) - HALF_LENGTH);
    double indoors = ease(-0.6, 1.8, depth) * ease(BAY + 1.5, BAY, depth);
    Color outdoors = vec_mix(bounce, sky, 0.45 + 0.5 * normal.y);
    /* The sunlit left wing throws warm light on what faces it. */
    outdoors = vec_along(outdoors, bounce, 0.2 * greater(-normal.x, 0));
    outdoors = tw_dvec3_scale(outdoors, 0.8 + 0.035 * point.y);
    Color light = vec_mix(outdoors, vec(0.13, 0.095, 0.075), indoors);
    return vec_along(light, lamp, point.y < GALLERY_FLOOR ? lantern_light(point, normal) : 0);
}

bool atrium_build(Scene *scene) {
    Builder builder = builder_open(scene);
    AtriumMaterials materials = atrium_materials(&builder);
    add_floor(&builder, &materials);
    add_lilies(&builder, &materials);

    uint32_t first_mirrored = scene->node_count;
    atrium_add_wings(&builder, &materials);

    atrium_add_furnishings(&builder, &materials);
    uint32_t first_image = scene->node_count;
    builder_reflect(&builder, first_mirrored, first_image);
    motion_reflect(&builder, first_mirrored, first_image, first_image);

    bake_light(&builder, (BakeSpec){.region = {{-8.5, -0.5, -13}, {8.5, 13, 13}},
                                    .sun = {1.25, 1.06, 0.78},
                                    .ambient = ambient_light,
                                    .longest_edge = 0.17,
                                    .first_reflected = first_image});

    add_lawn(&builder);
    sky_add(&builder, SKY_RADII);
    add_water(&builder, &materials);
    scene->view = (SceneView){.present = true,
                              .eye = {1.0, 1.9, 8.4},
                              .target = {0.1, 2.75, 1.4},
                              .fov_degrees = 62,
                              .has_stage = true,
                              .stage = {{-8, 0.2, -12.5}, {8, 9, 12.5}}};
    scene->light_is_baked = true;
    return builder_close(&builder);
}
