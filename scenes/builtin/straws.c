/* Sheaves and spilled heaps of straws. Each straw is long, thin and diagonal, so an axis-aligned
   box around it is nearly all air. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"

enum { SHEAF_STRAWS = 160, HEAP_STRAWS = 90, SIDES = 5 };

#define RADIUS 0.016

static Texel paint_boards(const void *data, double u, double v) {
    (void)data;
    int board = whole(4 * v);
    double grain = noise_layers(u, 16 * v, 4, 3, board),
           gap = ease(0.5, 0.47, fabs(fraction(4 * v) - 0.5));
    Color wood = vec_mix(color_encoded(0x5C6670), color_encoded(0x7C8894),
                         0.3 + 0.5 * grain + 0.4 * noise_hash(board, 0, 1));
    return (Texel){.color = tw_dvec3_scale(wood, mix(0.5, 1, gap))};
}

static void add_straw(Builder *builder, tw_dvec3 from, tw_dvec3 to, Color color, double shade) {
    builder->tint = tw_dvec3_scale(color, mix(0.55, 1, shade));
    shape_rod(builder, from, to, RADIUS, RADIUS, SIDES);
}

/* Straight straws between two circles, one turned against the other, make an hourglass. */
static void add_sheaf(Builder *builder, tw_dvec3 foot, Color color, int seed) {
    for (int i = 0; i < SHEAF_STRAWS; i++) {
        double degrees = 137.5 * i, radius = 1.25 * sqrt((i + 20.0) / (SHEAF_STRAWS + 20));
        double height = 3 + 0.25 * noise_signed(i, seed, 1);
        add_straw(builder, tw_dvec3_add(foot, vec_around(degrees, radius, 0)),
                  tw_dvec3_add(foot, vec_around(degrees + 152, radius, height)), color,
                  noise_hash(i, seed, 2));
    }
}

/* A bundle that lies along a diagonal of the floor, one end higher than the other. */
static void add_heap(Builder *builder, tw_dvec3 center, double degrees, Color color, int seed) {
    for (int i = 0; i < HEAP_STRAWS; i++) {
        double across = noise_signed(i, seed, 3);
        double lift = 0.45 * (1 - fabs(across)) * noise_hash(i, seed, 4);
        tw_dvec3 middle =
            tw_dvec3_add(center, vec_around(degrees + 90, 0.4 * across, RADIUS + lift));
        middle = tw_dvec3_add(middle, vec_around(degrees, 0.2 * noise_signed(i, seed, 5), 0));
        tw_dvec3 half = vec_around(degrees + 9 * noise_signed(i, seed, 6), 1.6, lift);
        add_straw(builder, tw_dvec3_sub(middle, half), tw_dvec3_add(middle, half), color,
                  noise_hash(i, seed, 7));
    }
}

bool straws_build(Scene *scene) {
    static const uint32_t colors[] = {0xF2C14E, 0xF26B4E, 0x5ED0C0, 0xF7E7B4, 0xB8DC5A};
    Builder builder = builder_open(scene);
    uint32_t straw = builder_material(
        &builder, (MaterialSpec){.name = "straw", .roughness = 0.45, .double_sided = true});
    for (int i = 0; i < COUNT_OF(colors); i++) {
        add_sheaf(&builder, vec(2.5 * (i - 2), 0, i % 2 ? -2.4 : -0.6), color_linear(colors[i]), i);
        builder_object(&builder, "sheaf", straw);
    }
    for (int i = 0; i < 3; i++) {
        add_heap(&builder, vec(3.1 * (i - 1), 0, 2.6), i % 2 ? -50 : 45,
                 color_linear(colors[(i + 3) % 5]), i);
        builder_object(&builder, "heap", straw);
    }
    uint32_t boards = paint_material(
        &builder, (PaintSpec){.name = "boards", .painter = paint_boards, .size = 256},
        (MaterialSpec){.roughness = 0.8});
    builder.uv_scale = 0.25;
    shape_panel(&builder, vec(-24, 0, 16), vec(48, 0, 0), vec(0, 0, -40), 8);
    builder_object(&builder, "floor", boards);
    scene->view = (SceneView){.present = true,
                              .eye = {0.8, 7, 11.5},
                              .target = {0, 0.8, 0.3},
                              .fov_degrees = 34,
                              .has_stage = true,
                              .stage = {{-7, 0, -4}, {7, 3.3, 5}}};
    return builder_close(&builder);
}
