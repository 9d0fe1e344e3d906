#include "scenes/builtin/atrium/atrium.h"
#include "scenes/builtin/kit/motion.h"
#include "scenes/builtin/kit/plants.h"
#include "scenes/builtin/kit/shapes.h"

static const Color gold = {1, 0.58, 0.13}, terracotta = {0.62, 0.22, 0.1};

/* Cloth in soft folds that deepen toward a swallowtail; `data` is 1 for its front and -1 for its
   back. It hangs from the X axis. The back is the front's grid transposed, which keeps its
   diagonals: sheets that crossed would shadow each other. */
static Vertex banner_point(const void *data, double s, double t) {
    double side = *(const double *)data, x = (side > 0 ? s : t) - 0.5,
           down = 1 - (side > 0 ? t : s);
    double fold = tw_sin_degrees(800 * x + 130 * down) * (0.15 + 0.85 * down);
    double length = 2.7 + 0.7 * fabs(x);
    return (Vertex){.position = {x * (1.05 - 0.08 * down), -down * length, 0.05 * fold},
                    .u = x + 0.5,
                    .v = down,
                    .color = color_gray(0.86 + 0.14 * side * fold)};
}

/* Banners hang in pairs, the even one on the left. */
static tw_dvec3 banner_top(int banner) {
    const double reach = HALF_WIDTH - 1.15;
    int pair = banner / 2;
    return vec(banner % 2 ? reach : -reach, 7.75, 1.5 * BAY * pair - 2 * BAY);
}

static void add_banners(Builder *builder, const AtriumMaterials *materials) {
    for (int i = 0; i < 6; i++) {
        for (int side = -1; side <= 1; side += 2) {
            double facing = side;
            shape_surface(builder, banner_point, &facing, side > 0 ? 12 : 8, side > 0 ? 8 : 12);
        }
        uint32_t cloth = builder_primitive(builder, materials->banners[i / 2 % 2]);
        motion_add(builder, builder_place(builder, "banner", cloth, pose_at(banner_top(i))),
                   (Motion){.axis = {1, 0, 0}, .swing_degrees = 3, .period_seconds = 4 + 0.3 * i});
    }
    builder->tint = gold;
    shape_rod(builder, vec(-0.62, 0, 0), vec(1, 0, 0), 0.025, 0.025, 6);
    shape_sphere(builder, vec(-0.66, 0, 0), 0.07, 8);
    uint32_t pole = builder_primitive(builder, materials->brass);
    for (int i = 0; i < 6; i++) {
        builder_place(builder, "banner pole", pole, pose_turned(banner_top(i), i % 2 ? 0 : 180, 1));
    }
}

static void hang_in_arches(Builder *builder, const char *name, uint32_t material) {
    uint32_t primitive = builder_primitive(builder, material);
    for (WingSide side = 0; side < WING_COUNT; side++) {
        Wing wing = atrium_wing(side);
        for (int bay = 0; bay < wing.bays; bay++) {
            tw_dvec3 position = {(bay + 0.5) * BAY - wing.half_length, LANTERN_HEIGHT, 0};
            builder_place(builder, name, primitive, pose_moved(wing.frame, position));
        }
    }
}

static void add_lanterns(Builder *builder, const AtriumMaterials *materials) {
    static const ProfilePoint panes[] = {{0.1, -0.18, 0}, {0.16, 0.16, 0}};
    static const ProfilePoint cap[] = {
        {0, 0.15, 0}, {0.2, 0.15, 0}, {0.06, 0.29, 0}, {0.012, 0.4, 0}, {0.012, 1.3, 0}};
    static const ProfilePoint foot[] = {{0, -0.3, 0}, {0.04, -0.22, 0}, {0.125, -0.17, 0}};
    builder->tint = vec(0.3, 0.2, 0.05);
    SHAPE_TURN(builder, panes, 6);
    hang_in_arches(builder, "lantern light", materials->lamp);
    builder->tint = vec(0.06, 0.04, 0.025);
    SHAPE_TURN(builder, cap, 6);
    SHAPE_TURN(builder, foot, 6);
    for (int i = 0; i < 6; i++) {
        shape_rod(builder, vec_around(60 * i, 0.105, -0.18), vec_around(60 * i, 0.165, 0.16), 0.012,
                  0.012, 3);
    }
    hang_in_arches(builder, "lantern", materials->iron);
}

static void add_vines(Builder *builder, const AtriumMaterials *materials) {
    for (int flowering = 0; flowering < 2; flowering++) {
        for (WingSide side = 0; side < WING_COUNT; side++) {
            Wing wing = atrium_wing(side);
            builder->transform = wing.frame;
            for (int column = 0; column <= wing.bays; column++) {
                int seed = 100 * (int)side + 10 * column;
                if ((column + (int)side) % 2 != flowering && side != WING_FAR) continue;
                if (side == WING_FAR && flowering == (column % wing.bays == 0)) continue;
                tw_dvec3 top = {column * BAY - wing.half_length, GALLERY_FLOOR + 0.15, 0.5};
                plant_bush(builder, (Bush){top, {0.7, 0.2, 0.12}, 26, 0.5, seed});
                for (int strand = -2; strand <= 2; strand++) {
                    double length = (1.9 - 0.55 * fabs((double)strand)) *
                                    (0.55 + 0.45 * noise_hash(strand, 0, seed));
                    plant_vine(builder, vec(top.x + 0.24 * strand, top.y, 0.56), length,
                               seed + strand);
                }
            }
        }
        builder_object(builder, "vines", flowering ? materials->blossoms : materials->leaves);
    }
}

static void add_potted_plants(Builder *builder, const AtriumMaterials *materials) {
    static const ProfilePoint pot[] = {{0.24, 0, 0.5},    {0.34, 0.2, 0.1}, {0.39, 0.42, 0},
                                       {0.35, 0.58, 0.3}, {0.42, 0.62, 0},  {0.4, 0.68, 0},
                                       {0.33, 0.66, 0.3}, {0, 0.6, 0.95}};
    static const tw_dvec3 palms[] = {{-3.1, 0, 3}, {3.1, 0, 3}, {-3.3, 0, -6}, {3.3, 0, -6}};
    static const tw_dvec3 trees[] = {
        {-3.4, 0, -1.5}, {3.4, 0, -1.5}, {-3.4, 0, 7.5}, {3.4, 0, 7.5}};
    for (int i = 0; i < 8; i++) {
        builder->transform = pose_at(i < 4 ? palms[i] : trees[i - 4]);
        builder->tint = terracotta;
        SHAPE_TURN(builder, pot, 16);
        builder->tint = vec(0.2, 0.12, 0.06);
        shape_rod(builder, vec(0, 0.6, 0), vec(0, i < 4 ? 0.9 : 1.7, 0), i < 4 ? 0.1 : 0.04, 0.035,
                  6);
        builder->tint = vec(1, 0.33, 0.02);
        for (int fruit = 0; i >= 4 && fruit < 12; fruit++) {
            double y = fruit / 8.0 - 0.75;
            shape_sphere(builder, vec_around(137.5 * fruit, 0.66 * sqrt(1 - y * y), 1.9 + 0.6 * y),
                         0.055, 8);
        }
    }
    builder_object(builder, "pots", materials->marble);
    for (int i = 0; i < 4; i++) {
        plant_fronds(builder, tw_dvec3_add(palms[i], vec(0, 0.75, 0)), 17, 1.35, i);
    }
    builder_object(builder, "palms", materials->fronds);
    for (int i = 0; i < 4; i++) {
        tw_dvec3 crown = tw_dvec3_add(trees[i], vec(0, 1.9, 0));
        plant_bush(builder, (Bush){crown, {0.45, 0.42, 0.45}, 150, 0.38, i});
    }
    builder_object(builder, "orange trees", materials->leaves);
}

static void add_garden(Builder *builder, const AtriumMaterials *materials) {
    const double z = -HALF_LENGTH - 2.4 * BAY;
    for (int i = -4; i <= 4; i++) {
        plant_bush(builder, (Bush){{1.5 * i, 0.4, z}, {0.8, 0.5, 0.4}, 40, 0.8, 50 + i});
        if (i % 2 == 0) continue;
        plant_bush(builder, (Bush){{1.7 * i, 2.4, z - 0.5}, {0.4, 2, 0.4}, 110, 0.6, 60 + i});
    }
    builder_object(builder, "garden", materials->leaves);
}

/* A flat brass hoop about the Y axis. */
static void add_hoop(Builder *builder, double radius, double half_height) {
    double inner = radius - 0.03;
    const ProfilePoint section[] = {{inner, -half_height, 0},
                                    {radius, -half_height, 0},
                                    {radius, half_height, 0},
                                    {inner, half_height, 0},
                                    {inner, -half_height, 0}};
    SHAPE_TURN(builder, section, 40);
}

/* An armillary sphere on a fountain's basin, its hoops turning about a glass globe. */
static void add_armillary(Builder *builder, const AtriumMaterials *materials) {
    static const ProfilePoint basin[] = {{0.5, 0, 0.4},     {0.48, 0.12, 0},   {0.24, 0.2, 0.3},
                                         {0.17, 0.36, 0.2}, {0.25, 0.48, 0.3}, {0.62, 0.6, 0.1},
                                         {0.8, 0.76, 0.1},  {0.88, 0.79, 0},   {0.86, 0.85, 0},
                                         {0.76, 0.84, 0},   {0.2, 0.74, 0.4}};
    static const ProfilePoint stem[] = {{0.24, 0.74, 0}, {0.1, 0.9, 0.2},   {0.06, 1, 0.3},
                                        {0.12, 1.08, 0}, {0.05, 1.16, 0.3}, {0.07, 1.24, 0}};
    const tw_dvec3 foot = {0, 0, -1.5}, center = {0, 2.2, foot.z};
    builder->transform = pose_at(foot);
    SHAPE_TURN(builder, basin, 32);
    builder_object(builder, "basin", materials->marble);

    builder->tint = gold;
    builder->transform = pose_at(foot);
    SHAPE_TURN(builder, stem, 16);
    builder->transform = pose_tilted(pose_at(center), vec(1, 0, 0), 90);
    shape_torus(builder, 0.99, 0.035, 48, 6);
    builder->transform = pose_at(center);
    shape_sphere(builder, vec(0, 0, 0), 0.17, 16);
    shape_rod(builder, vec(0, -1, 0), vec(0, 1, 0), 0.015, 0.015, 6);
    shape_rod(builder, vec(0, 1, 0), vec(0, 1.35, 0), 0.05, 0, 8);
    builder_object(builder, "armillary stand", materials->brass);

    static const double tilts[] = {24, -52, 75, 100}, speeds[] = {14, -22, 31, -40};
    for (int i = 0; i < COUNT_OF(tilts); i++) {
        double radius = 0.93 - 0.1 * i;
        builder->tint = gold;
        builder->transform = pose_tilted(tw_dmat4_identity(), vec(0, 0, 1), tilts[i]);
        add_hoop(builder, radius, i ? 0.035 : 0.06);
        shape_sphere(builder, vec_around(70 * i + 30, radius, 0), 0.075, 10);
        uint32_t hoop = builder_primitive(builder, materials->brass);
        uint32_t node = builder_place(builder, "hoop", hoop, pose_turned(center, 35 * i - 35, 1));
        motion_add(builder, node, (Motion){.axis = {0, 1, 0}, .degrees_per_second = speeds[i]});
    }
    builder->tint = vec(0.25, 0.7, 0.9);
    shape_sphere(builder, vec(0, 0, 0), 0.44, 24);
    builder_place(builder, "globe", builder_primitive(builder, materials->glass), pose_at(center));
}

static void add_rose_window(Builder *builder, const AtriumMaterials *materials) {
    for (int side = -1; side <= 1; side += 2) {
        shape_card(builder, vec(0, -ROSE_RADIUS, 0), vec(side * ROSE_RADIUS, 0, 0),
                   vec(0, 2 * ROSE_RADIUS, 0));
    }
    builder_place(builder, "rose window", builder_primitive(builder, materials->stained_glass),
                  pose_at(ROSE_CENTER));
}

static void add_pool_rim(Builder *builder, const AtriumMaterials *materials) {
    const double width = 0.3, height = 0.12, x = POOL_HALF_WIDTH, z = POOL_HALF_LENGTH;
    for (int half = 0; half < 2; half++) {
        builder->transform = pose_turned(vec(0, 0, 0), 180 * half, 1);
        shape_box(builder, vec(x - width, 0, -z), vec(x, height, z), 0.6);
        shape_box(builder, vec(width - x, 0, z - width), vec(x - width, height, z), 0.6);
    }
    builder_object(builder, "pool rim", materials->marble);
}

void atrium_add_furnishings(Builder *builder, const AtriumMaterials *materials) {
    add_pool_rim(builder, materials);
    add_armillary(builder, materials);
    add_banners(builder, materials);
    add_lanterns(builder, materials);
    add_potted_plants(builder, materials);
    add_vines(builder, materials);
    add_garden(builder, materials);
    add_rose_window(builder, materials);
}
