/* The arcades, galleries and aisles. Each wing has primitives of its own, since each is lit
   differently. */
#include "scenes/builtin/atrium/atrium.h"
#include "scenes/builtin/kit/shapes.h"

#define WALL 0.56 /* thickness */
#define CELL 0.75

static const Color brick = {0.44, 0.11, 0.06}, plain = {1, 1, 1};

Wing atrium_wing(WingSide side) {
    static const double turns[WING_COUNT] = {90, -90, 180, 0};
    bool is_long = side == WING_LEFT || side == WING_RIGHT;
    double half_length = is_long ? HALF_LENGTH : HALF_WIDTH;
    tw_dmat4 frame = pose_moved(pose_turned(vec(0, 0, 0), turns[side], 1),
                                vec(0, 0, is_long ? -HALF_WIDTH : -HALF_LENGTH));
    return (Wing){frame, whole(2 * half_length / BAY), half_length};
}

/* Finishes a primitive and repeats it along the wing, from x = `first` to about -`first`. */
static void place_row(Builder *builder, const Wing *wing, const char *name, uint32_t material,
                      tw_dvec3 first, double spacing) {
    uint32_t primitive = builder_primitive(builder, material);
    for (int i = 0; first.x + i * spacing < 0.01 - first.x; i++) {
        tw_dvec3 position = vec_along(first, vec(spacing, 0, 0), i);
        builder_place(builder, name, primitive, pose_moved(wing->frame, position));
    }
}

static void place_once(Builder *builder, const Wing *wing, const char *name, uint32_t material) {
    builder_place(builder, name, builder_primitive(builder, material), wing->frame);
}

static void add_slab(Builder *builder, double half_width, double bottom, double top) {
    shape_box(builder, vec(-half_width, bottom, -half_width), vec(half_width, top, half_width),
              SHAPE_ONE_CELL);
}

/* An acanthus leaf, which hugs the capital's bell and curls out at its tip. */
static Vertex capital_leaf(const void *data, double s, double t) {
    const tw_dvec3 *leaf = data; /* degrees, bottom, height */
    double side = 2 * s - 1, curl = t * t * t;
    double radius = 0.245 + 0.2 * (leaf->y - 2.5) + 0.13 * curl - 0.025 * side * side;
    return (Vertex){.position = vec_around(leaf->x + side * 23 * (1 - 0.6 * curl), radius,
                                           leaf->y + leaf->z * t * (1.6 - 0.6 * t)),
                    .u = s / 4,
                    .v = -t / 4,
                    .color = color_gray(0.45 + 0.55 * t)};
}

static void add_lower_columns(Builder *builder, const AtriumMaterials *materials,
                              const Wing *wing) {
    static const ProfilePoint base[] = {{0.33, 0.2, 0.5},  {0.36, 0.25, 0}, {0.33, 0.3, 0},
                                        {0.28, 0.33, 0.5}, {0.3, 0.38, 0},  {0.28, 0.42, 0},
                                        {0.23, 0.45, 0.35}};
    static const ProfilePoint shaft[] = {{0.245, 0.42, 0.1}, {0.245, 0.9, 0}, {0.238, 1.3, 0},
                                         {0.228, 1.7, 0},    {0.215, 2.1, 0}, {0.2, 2.48, 0.15}};
    static const ProfilePoint bell[] = {
        {0.19, 2.44, 0.4}, {0.25, 2.48, 0}, {0.21, 2.53, 0.5}, {0.23, 2.8, 0.6}, {0.35, 2.97, 0.2}};
    tw_dvec3 first = {BAY - wing->half_length, 0, 0};
    builder->uv_scale = 2 / (2 * TW_PI * shaft[0].radius);
    SHAPE_TURN(builder, shaft, 16);
    place_row(builder, wing, "column shaft", materials->fluted, first, BAY);

    add_slab(builder, 0.38, 0, 0.2);
    SHAPE_TURN(builder, base, 16);
    add_slab(builder, 0.37, 2.96, LOWER_SPRING);
    builder->tint = vec(1, 0.72, 0.3);
    SHAPE_TURN(builder, bell, 12);
    for (int i = 0; i < 16; i++) {
        tw_dvec3 leaf = {22.5 * i, i % 2 ? 2.52 : 2.66, i % 2 ? 0.2 : 0.27};
        shape_surface(builder, capital_leaf, &leaf, 2, 3);
    }
    place_row(builder, wing, "column base and capital", materials->marble, first, BAY);
}

static void add_gallery_columns(Builder *builder, const AtriumMaterials *materials,
                                const Wing *wing) {
    static const ProfilePoint column[] = {{0.18, 0.85, 0.3}, {0.17, 0.93, 0}, {0.115, 0.98, 0.3},
                                          {0.11, 1.4, 0},    {0.1, 1.8, 0.1}, {0.135, 1.84, 0},
                                          {0.11, 1.88, 0.4}, {0.23, 2.1, 0.1}};
    SHAPE_TURN(builder, column, 10);
    shape_box(builder, vec(-0.24, 2.1, -0.3), vec(0.24, UPPER_SPRING - GALLERY_FLOOR, 0.3), 1);
    place_row(builder, wing, "gallery column", materials->marble,
              vec(BAY / 2 - wing->half_length, GALLERY_FLOOR, 0), BAY / 2);
}

static void add_balustrade(Builder *builder, const AtriumMaterials *materials, const Wing *wing) {
    static const ProfilePoint baluster[] = {
        {0.06, 0, 0.3}, {0.04, 0.08, 0.3}, {0.085, 0.24, 0}, {0.035, 0.52, 0.1}, {0.06, 0.74, 0.4}};
    shape_box(builder, vec(-0.57, 0.72, -0.13), vec(0.57, 0.83, 0.13), SHAPE_ONE_CELL);
    shape_box(builder, vec(0.56, 0, -0.19), vec(0.94, 0.86, 0.19), SHAPE_ONE_CELL);
    for (int i = 0; i < 4; i++) {
        builder->transform = pose_at(vec(0.28 * (i - 1.5), 0, 0));
        SHAPE_TURN(builder, baluster, 6);
    }
    place_row(builder, wing, "balustrade", materials->marble,
              vec(BAY / 4 - wing->half_length, GALLERY_FLOOR, 0), BAY / 2);
}

/* A ring of wedge-shaped stones, red and pale by turns, that lines an arch through a wall. */
static void add_voussoirs(Builder *builder, tw_dvec3 center, double radius, double depth, int count,
                          double sweep_degrees) {
    double half = WALL / 2 + 0.03, outer = radius + depth;
    const ProfilePoint section[] = {
        {outer, half, 0}, {radius, half, 0}, {radius, -half, 0}, {outer, -half, 0}};
    builder->transform = pose_tilted(pose_at(center), vec(1, 0, 0), 90);
    for (int i = 0; i < count; i++) {
        builder->tint = tw_dvec3_scale(i % 2 ? brick : plain, 0.9 + 0.1 * noise_hash(i, 0, count));
        shape_lathe(builder, (Lathe){section, COUNT_OF(section), 1, 90 + sweep_degrees * i / count,
                                     sweep_degrees / count});
    }
    builder->transform = tw_dmat4_identity();
    builder->tint = plain;
}

typedef struct Arcade {
    double spacing, spring, radius, ring_depth, top, z;
    int stones;
} Arcade;

static void add_arcade(Builder *builder, const AtriumMaterials *materials, const Wing *wing,
                       Arcade arcade) {
    int count = whole(2 * wing->half_length / arcade.spacing);
    for (int lining = 0; lining < 2; lining++) {
        builder->uv_scale = lining ? 1 : 0.45;
        for (int i = 0; i < count; i++) {
            tw_dvec3 center = {(i + 0.5) * arcade.spacing - wing->half_length, arcade.spring,
                               arcade.z};
            if (lining) {
                add_voussoirs(builder, center, arcade.radius, arcade.ring_depth, arcade.stones,
                              180);
            } else {
                shape_arch_wall(builder, (ArchWall){center, arcade.radius + 0.04, arcade.spacing,
                                                    arcade.top, WALL, arcade.stones / 2 + 2, 2});
            }
        }
        place_once(builder, wing, lining ? "arches" : "arcade wall",
                   lining ? materials->marble : materials->ashlar);
    }
}

/* A band of mosaic under a row of brackets and a projecting ledge whose top is at `top`. */
static void add_cornice(Builder *builder, const AtriumMaterials *materials, const Wing *wing,
                        double top, double reach) {
    /* The short wings' ledges are a little thinner, so that no two faces coincide at a corner. */
    double half = wing->half_length, inset = wing->bays < 4 ? 0.01 : 0;
    shape_box(builder, vec(-half, top - 0.12 + inset, -0.3), vec(half, top - inset, reach), CELL);
    place_once(builder, wing, "cornice", materials->marble);
    builder->uv_scale = 1 / 0.3;
    builder->transform = pose_at(vec(0, top - 0.42, WALL / 2 + 0.015));
    shape_panel(builder, vec(-half, 0, 0), vec(2 * half, 0, 0), vec(0, 0.3, 0), CELL);
    place_once(builder, wing, "frieze", materials->mosaic);
    for (int i = -1; i <= 1; i += 2) {
        shape_box(builder, vec(0.3 * i - 0.06, -0.1, 0), vec(0.3 * i + 0.06, 0, reach - 0.33), 1);
    }
    place_row(builder, wing, "brackets", materials->marble, vec(0.9 - half, top - 0.11, WALL / 2),
              1.2);
}

/* A door under a round arch in each bay and story, flat against the back of an aisle. */
static void add_doors(Builder *builder, const Wing *wing, double top, double radius, double z) {
    const double spring = 1.9;
    tw_dvec3 outline[13] = {{-radius, -spring, 0}, {radius, -spring, 0}};
    for (int i = 2; i < COUNT_OF(outline); i++) outline[i] = vec_polar(18.0 * (i - 2), radius);
    for (int story = 0; story * GALLERY_FLOOR < top; story++) {
        for (int bay = 0; bay < wing->bays; bay++) {
            tw_dvec3 center = {(bay + 0.5) * BAY - wing->half_length,
                               story * GALLERY_FLOOR + spring, z};
            shape_fan(builder, center, outline, COUNT_OF(outline));
        }
    }
}

static void add_back_wall(Builder *builder, const AtriumMaterials *materials, const Wing *wing,
                          double top) {
    const double dado = 1.2, half = wing->half_length + BAY;
    tw_dvec3 along = {2 * half, 0, 0};
    builder->uv_scale = 0.5;
    add_doors(builder, wing, top, 0.78, 0.02 - BAY);
    builder->tint = vec(0.72, 0.25, 0.11);
    shape_panel(builder, vec(-half, dado, -BAY), along, vec(0, top - dado, 0), CELL);
    builder->tint = plain;
    shape_panel(builder, vec(half + 0.3, 0, -BAY - 0.3), vec(-2 * half - 0.6, 0, 0), vec(0, top, 0),
                BAY);
    place_once(builder, wing, "back wall", materials->marble);
    builder->uv_scale = 1 / 0.3;
    add_doors(builder, wing, top, 0.6, 0.04 - BAY);
    place_once(builder, wing, "doors", materials->paneling);
    builder->uv_scale = 2.5;
    shape_panel(builder, vec(-half, 0, -BAY), along, vec(0, dado, 0), CELL);
    place_once(builder, wing, "dado", materials->mosaic);
}

/* The timber floor over an aisle; the long wings' floors cover the corners. */
static void add_ceiling(Builder *builder, const AtriumMaterials *materials, const Wing *wing,
                        double top) {
    double half = wing->half_length + (wing->bays < 4 ? 0.25 : BAY + 0.4);
    builder->uv_scale = 2;
    shape_box(builder, vec(-half, top - 0.25, -BAY - 0.4), vec(half, top - 0.02, -0.25), 1.5);
    for (int i = 0; i <= 2 * wing->bays; i++) {
        double x = i * BAY / 2 - wing->half_length;
        shape_box(builder, vec(x - 0.09, top - 0.48, -BAY), vec(x + 0.09, top - 0.24, -0.25), BAY);
    }
    place_once(builder, wing, "ceiling", materials->paneling);
}

/* The far wing has a rose window in place of a gallery, and its aisle opens on a garden. */
static void add_facade(Builder *builder, const AtriumMaterials *materials, const Wing *wing) {
    const double top = 10.9, peak = 1.7, half = HALF_WIDTH + 0.4;
    tw_dvec3 center = {0, ROSE_CENTER.y, 0};
    builder->uv_scale = 0.45;
    for (int lower = 0; lower < 2; lower++) {
        builder->transform = pose_tilted(pose_at(center), vec(0, 0, 1), 180 * lower);
        double height = lower ? center.y - GALLERY_FLOOR : top - center.y;
        for (int side = -1; side <= 1; side += 2) {
            shape_box(builder, vec(side * 3.6 - 1.2, 0, -0.33), vec(side * 3.6 + 1.2, height, 0.24),
                      CELL);
        }
        shape_arch_wall(builder, (ArchWall){{0, 0, 0}, ROSE_RADIUS + 0.1, 5, height, WALL, 16, 3});
    }
    builder->transform = tw_dmat4_identity();
    const tw_dvec3 gable[] = {{-half, -0.5, 0}, {half, -0.5, 0}, {0, peak - 0.5, 0}};
    shape_fan(builder, vec(0, top + 0.5, 0.2), gable, COUNT_OF(gable));
    for (int i = -1; i <= 1; i++) {
        for (int side = -1; side <= 1; side += 2) {
            double x = i * BAY + side * 1.35;
            shape_box(builder, vec(x - 0.15, 0, -BAY - 0.3), vec(x + 0.15, LOWER_SPRING, 0.3 - BAY),
                      CELL);
        }
        if (i == 0) continue;
        shape_box(builder, vec(i * 6 - 1.5, 0, -BAY - 0.3),
                  vec(i * 6 + 1.5, GALLERY_FLOOR, 0.28 - BAY), 1.5);
    }
    place_once(builder, wing, "facade", materials->ashlar);

    add_voussoirs(builder, center, ROSE_RADIUS, 0.42, 48, 360);
    for (int side = 0; side < 2; side++) {
        builder->transform =
            pose_tilted(pose_turned(vec(0, top + peak, 0), 180 * side, 1), vec(0, 0, 1), -19.1);
        shape_box(builder, vec(0, -0.05, -0.55 - 0.01 * side), vec(5.4, 0.17, 0.55), CELL);
    }
    tw_dmat4 window = pose_tilted(pose_at(center), vec(1, 0, 0), 90);
    builder->transform = window;
    shape_torus(builder, 0.27 * ROSE_RADIUS, 0.06, 24, 4);
    for (int i = 0; i < 12; i++) {
        builder->transform = window;
        shape_rod(builder, vec_around(30 * i + 15, 0.27 * ROSE_RADIUS, 0),
                  vec_around(30 * i + 15, 0.76 * ROSE_RADIUS, 0), 0.045, 0.045, 4);
        builder->transform = pose_moved(window, vec_around(30 * i, 0.79 * ROSE_RADIUS, 0));
        shape_torus(builder, 0.2 * ROSE_RADIUS, 0.045, 14, 4);
    }
    place_once(builder, wing, "tracery", materials->marble);
    add_cornice(builder, materials, wing, top, 0.55);
}

/* A pier where two wings meet, and the walls that close the end of a gallery. */
static void add_corners(Builder *builder, const AtriumMaterials *materials) {
    const double top = EAVES - 0.05;
    for (int i = 0; i < 4; i++) {
        double x = i % 2 ? 1 : -1, z = i < 2 ? 1 : -1;
        builder->uv_scale = 0.45;
        builder->transform = pose_at(vec(x * HALF_WIDTH, 0, z * HALF_LENGTH));
        shape_box(builder, vec(-0.4, 0, -0.4), vec(0.4, top, 0.4), CELL);
        shape_box(builder, vec(-0.28, GALLERY_FLOOR, lesser(z * BAY, 0)),
                  vec(0.28, top, greater(z * BAY, 0)), BAY);
        shape_box(builder, vec(lesser(x * BAY, 0), GALLERY_FLOOR, z * BAY - 0.1),
                  vec(greater(x * BAY, 0), top, z * BAY + 0.1), BAY);
    }
    builder_object(builder, "corners", materials->ashlar);
}

void atrium_add_wings(Builder *builder, const AtriumMaterials *materials) {
    const Arcade lower = {BAY, LOWER_SPRING, 1.17, 0.32, GALLERY_FLOOR - 0.1, 0, 17};
    const Arcade upper = {BAY / 2, UPPER_SPRING, 0.54, 0.2, EAVES - 0.1, 0, 9};
    for (WingSide side = 0; side < WING_COUNT; side++) {
        Wing wing = atrium_wing(side);
        add_lower_columns(builder, materials, &wing);
        add_arcade(builder, materials, &wing, lower);
        add_cornice(builder, materials, &wing, GALLERY_FLOOR + 0.04, 0.5);
        add_ceiling(builder, materials, &wing, GALLERY_FLOOR);
        if (side == WING_FAR) {
            Arcade garden = lower;
            garden.z = -BAY;
            add_arcade(builder, materials, &wing, garden);
            add_facade(builder, materials, &wing);
            continue;
        }
        add_back_wall(builder, materials, &wing, side == WING_NEAR ? GALLERY_FLOOR : EAVES);
        add_balustrade(builder, materials, &wing);
        if (side == WING_NEAR) continue; /* only a terrace, which lets the sun in */
        add_gallery_columns(builder, materials, &wing);
        add_arcade(builder, materials, &wing, upper);
        add_cornice(builder, materials, &wing, EAVES, 0.65);
        add_ceiling(builder, materials, &wing, EAVES);
    }
    add_corners(builder, materials);
}
