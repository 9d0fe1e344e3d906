/* A potter's yard seen through the gap between two walls. The walls are drawn last, too late for a
   depth buffer to spare the pots any work, but the scene declares them as occluders. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"
#include "scenes/builtin/kit/sky.h"

enum { HALF_COLUMNS = 6, ROWS = 7, PROFILE_POINTS = 20 };

#define WALL_HEIGHT 3.6
#define WALL_END 12.0
#define HALF_GAP 1.1

/* `data` is the two colors between which the blocks vary. */
static Texel paint_blocks(const void *data, double u, double v) {
    const uint32_t *colors = data;
    int course = whole(8 * v);
    double along = 4 * u + 0.5 * (course % 2), grain = noise_layers(u, v, 16, 3, 3);
    double face = ease(
        0.02, 0.09, lesser(1 - fabs(2 * fraction(along) - 1), 0.5 - fabs(fraction(8 * v) - 0.5)));
    Color block = vec_mix(color_encoded(colors[0]), color_encoded(colors[1]),
                          0.1 + 0.8 * noise_hash(whole(along) % 4, course, 1) + 0.4 * grain);
    return (Texel){.color = vec_mix(color_encoded(0x9A9284), block, face),
                   .height = 0.005 * face + 0.004 * grain};
}

static uint32_t blocks_material(Builder *builder, const char *name, const uint32_t colors[2]) {
    return paint_material(
        builder,
        (PaintSpec){
            .name = name, .painter = paint_blocks, .data = colors, .size = 256, .normal_map = true},
        (MaterialSpec){.roughness = 0.85});
}

static void add_pot(Builder *builder, int kind) {
    ProfilePoint profile[PROFILE_POINTS + 1];
    const double height = 1.3 + 0.35 * kind;
    for (int i = 0; i < PROFILE_POINTS; i++) {
        double t = i / (PROFILE_POINTS - 1.0);
        double belly = tw_sin_degrees((350 - 20 * kind) * t - 25);
        profile[i] = (ProfilePoint){0.35 + 0.2 * belly, height * t, i % 6 == 0 ? 0.6 : 0};
    }
    profile[PROFILE_POINTS] = (ProfilePoint){0, 0.9 * height, 0.95};
    SHAPE_TURN(builder, profile, 24);
}

static void add_pots(Builder *builder) {
    static const uint32_t glazes[] = {0xE0A030, 0x2E9C9A, 0x3460C0};
    uint32_t glaze = builder_material(builder, (MaterialSpec){.name = "glaze", .roughness = 0.3});
    for (int kind = 0; kind < COUNT_OF(glazes); kind++) {
        builder->tint = color_linear(glazes[kind]);
        add_pot(builder, kind);
        uint32_t pot = builder_primitive(builder, glaze);
        for (int row = 0; row < ROWS; row++) {
            for (int column = -HALF_COLUMNS; column <= HALF_COLUMNS; column++) {
                if ((column + HALF_COLUMNS + row) % COUNT_OF(glazes) != kind) continue;
                builder_place(builder, "pot", pot,
                              pose_at(vec(1.3 * column + 0.6 * (row % 2), 0, -1.4 * (row + 1))));
            }
        }
    }
}

static void add_wall(Builder *builder, uint32_t bricks, double left, double right) {
    builder->uv_scale = 0.5;
    shape_box(builder, vec(left, 0, -0.5), vec(right, WALL_HEIGHT, 0), SHAPE_ONE_CELL);
    builder->tint = color_gray(0.6);
    shape_box(builder, vec(left - 0.1, WALL_HEIGHT, -0.6),
              vec(right + 0.1, WALL_HEIGHT + 0.25, 0.1), SHAPE_ONE_CELL);
    builder_object(builder, "wall", bricks);
    Scene *scene = builder->scene;
    scene->occluders[scene->occluder_count++] =
        (SceneOccluder){{left, 0, 0}, {{right - left, 0, 0}, {0, WALL_HEIGHT, 0}}};
}

bool occlusion_build(Scene *scene) {
    static const uint32_t reds[] = {0xA8503A, 0xD48860}, grays[] = {0xB0A896, 0xCFC8B8};
    Builder builder = builder_open(scene);
    sky_add(&builder, vec(80, 50, 80));
    uint32_t paving = blocks_material(&builder, "paving", grays);
    builder.uv_scale = 0.25;
    shape_panel(&builder, vec(-80, 0, 80), vec(160, 0, 0), vec(0, 0, -160), 20);
    builder_object(&builder, "ground", paving);
    add_pots(&builder);
    uint32_t bricks = blocks_material(&builder, "bricks", reds);
    add_wall(&builder, bricks, -WALL_END, -HALF_GAP);
    add_wall(&builder, bricks, HALF_GAP, WALL_END);
    scene->view = (SceneView){.present = true,
                              .eye = {1.6, 2.7, 8},
                              .target = {0, 1.8, 0},
                              .fov_degrees = 40,
                              .has_stage = true,
                              .stage = {{-9, 0, -11}, {9, WALL_HEIGHT, 3}}};
    return builder_close(&builder);
}
