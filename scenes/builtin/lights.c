/* A plaza for many point lights, which are scattered through the scene's box: that box is low, and
   the surfaces are gray so that they take any color. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"

enum { HALF_COLUMNS = 6, HALF_ROWS = 4, KINDS = 5 };

#define PITCH 2.4 /* between objects, and the size of the floor's texture */
#define HEIGHT 2.6
#define HALF_WIDTH ((HALF_COLUMNS + 0.5) * PITCH)
#define HALF_DEPTH ((HALF_ROWS + 0.5) * PITCH)

/* Four by four tiles, darker around the plinth that stands in their middle. */
static Texel paint_floor(const void *data, double u, double v) {
    (void)data;
    double joint = 0.5 - greater(fabs(fraction(4 * u) - 0.5), fabs(fraction(4 * v) - 0.5));
    double face = ease(0, 0.03, joint), grain = noise_layers(u, v, 8, 3, 1);
    double open = ease(
        -0.06, 0.14, radius_of(greater(fabs(u - 0.5) - 0.19, 0), greater(fabs(v - 0.5) - 0.19, 0)));
    double tile = (whole(4 * u) + whole(4 * v)) % 2 ? 0.44 : 0.38;
    return (Texel){.color =
                       color_gray((tile + 0.03 * grain) * mix(0.7, 1, face) * mix(0.5, 1, open)),
                   .height = 0.002 * face + 0.002 * grain,
                   .roughness = 0.5 + 0.2 * grain,
                   .occlusion = 0.8};
}

static void add_plinth(Builder *builder) {
    shape_box(builder, vec(-0.48, 0, -0.48), vec(0.48, 0.2, 0.48), SHAPE_ONE_CELL);
    shape_box(builder, vec(-0.36, 0.2, -0.36), vec(0.36, 0.4, 0.36), SHAPE_ONE_CELL);
}

static void add_sculpture(Builder *builder, int kind) {
    static const ProfilePoint column[] = {{0.33, 0.4, 0.3},  {0.32, 0.5, 0},   {0.24, 0.56, 0.3},
                                          {0.2, 2.25, 0},    {0.25, 2.3, 0.2}, {0.36, 2.48, 0},
                                          {0.36, HEIGHT, 0}, {0, HEIGHT, 0}};
    static const ProfilePoint vase[] = {
        {0.24, 0.4, 0.3},  {0.14, 0.52, 0.3}, {0.32, 0.75, 0.1}, {0.44, 1.05, 0}, {0.4, 1.28, 0},
        {0.18, 1.46, 0.1}, {0.16, 1.6, 0.2},  {0.27, 1.74, 0},   {0.2, 1.74, 0},  {0, 1.5, 0.9}};
    static const ProfilePoint cone[] = {{0.34, 0.4, 0.3}, {0.2, 1.6, 0}, {0, 1.9, 0}};
    switch (kind) {
    case 0:
        SHAPE_TURN(builder, column, 20);
        break;
    case 1:
        shape_sphere(builder, vec(0, 0.92, 0), 0.54, 24);
        break;
    case 2:
        SHAPE_TURN(builder, vase, 20);
        break;
    case 3:
        SHAPE_TURN(builder, cone, 16);
        break;
    default:
        builder->transform = pose_tilted(pose_at(vec(0, 1.05, 0)), vec(1, 0, 0), 90);
        shape_torus(builder, 0.5, 0.17, 28, 10);
    }
}

/* The kind of sculpture on a plinth; KINDS for a glass one. */
static int kind_at(int column, int row) {
    if (row == 2 && (column == 1 || column == -1)) return KINDS;
    if (column % 3 == 0 && row % 2 == 0) return 0;
    return 1 + (column + HALF_COLUMNS + 2 * (row + HALF_ROWS)) % (KINDS - 1);
}

/* On the plinths of one kind, or on all of them if `kind` is negative. */
static void place_all(Builder *builder, const char *name, uint32_t material, int kind) {
    uint32_t primitive = builder_primitive(builder, material);
    for (int row = HALF_ROWS; row >= -HALF_ROWS; row--) {
        for (int column = -HALF_COLUMNS; column <= HALF_COLUMNS; column++) {
            if (kind >= 0 && kind_at(column, row) != kind) continue;
            double degrees = kind == KINDS - 1 ? 60 * noise_signed(column, row, 2) : 0;
            builder_place(builder, name, primitive,
                          pose_turned(vec(column * PITCH, 0, row * PITCH), degrees, 1));
        }
    }
}

bool lights_build(Scene *scene) {
    static const char *const names[KINDS] = {"column", "sphere", "vase", "obelisk", "ring"};
    const Color pale = color_gray(0.42);
    Builder builder = builder_open(scene);
    uint32_t plaster =
        builder_material(&builder, (MaterialSpec){.name = "plaster", .roughness = 0.55});
    uint32_t glass = builder_material(
        &builder, (MaterialSpec){.name = "glass", .roughness = 0.15, .transparency = 0.6});
    uint32_t tiles = paint_material(&builder,
                                    (PaintSpec){.name = "tiles",
                                                .painter = paint_floor,
                                                .size = 256,
                                                .normal_map = true,
                                                .finish_map = true},
                                    (MaterialSpec){.roughness = 1});

    for (int kind = 0; kind < KINDS; kind++) {
        builder.tint = pale;
        add_sculpture(&builder, kind);
        place_all(&builder, names[kind], plaster, kind);
    }
    builder.tint = color_gray(0.24);
    add_plinth(&builder);
    place_all(&builder, "plinth", plaster, -1);
    builder.tint = vec(0.5, 0.75, 0.85);
    shape_sphere(&builder, vec(0, 1.15, 0), 0.77, 32);
    place_all(&builder, "glass sphere", glass, KINDS);

    /* The walls face inward only, so they never hide the plaza from a camera outside. */
    builder.tint = color_gray(0.14);
    for (int side = 0; side < 4; side++) {
        double half = side % 2 ? HALF_DEPTH : HALF_WIDTH, back = side % 2 ? HALF_WIDTH : HALF_DEPTH;
        builder.transform = pose_turned(vec(0, 0, 0), 90 * side, 1);
        shape_panel(&builder, vec(-half, 0, -back), vec(2 * half, 0, 0), vec(0, HEIGHT, 0), PITCH);
    }
    builder_object(&builder, "walls", plaster);
    builder.uv_scale = 1 / PITCH;
    builder.transform = pose_at(vec(-HALF_WIDTH, 0, HALF_DEPTH));
    shape_panel(&builder, vec(0, 0, 0), vec(2 * HALF_WIDTH, 0, 0), vec(0, 0, -2 * HALF_DEPTH),
                PITCH);
    builder_object(&builder, "floor", tiles);
    scene->view = (SceneView){
        .present = true, .eye = {4.6, 10.5, 13.6}, .target = {0.6, 0, 2}, .fov_degrees = 38};
    return builder_close(&builder);
}
