#include "scenes/builtin/kit/plants.h"

#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"

/* Clear texels keep a leaf's color, so that filtering leaves no dark fringe. */
static Texel clear_texel(Color color) {
    return (Texel){.color = color, .transparency = 1};
}

/* Lays a color over a texel where `inside`, a distance in texture widths, is positive. */
static void cover(Texel *texel, Color color, double inside) {
    double coverage = saturate(0.5 + inside * 100);
    texel->color = vec_mix(texel->color, color, coverage);
    texel->transparency *= 1 - coverage;
}

/* A pointed leaf with a midrib; (x, y) is measured from its stalk, y upward. */
static void cover_with_leaf(Texel *texel, double x, double y, tw_dvec3 direction, double length,
                            Color color) {
    double along = (x * direction.x + y * direction.y) / length;
    if (along < 0 || along > 1) return;
    double across = x * direction.y - y * direction.x;
    double half_width = length * along * (1 - along) * (1.35 - 0.6 * along);
    double shade = (across > 0 ? 1.06 : 0.9) + 0.16 * along + (fabs(across) < 0.005 ? 0.2 : 0);
    cover(texel, tw_dvec3_scale(color, shade), half_width - fabs(across));
}

static Texel paint_sprig(const void *data, double u, double v) {
    const Sprig *sprig = data;
    Color dark = color_encoded(sprig->dark), light = color_encoded(sprig->light);
    Texel texel = clear_texel(vec_mix(dark, light, 0.4));
    double x = u - 0.5, y = 1 - v;
    if (y < 0.7) cover(&texel, color_encoded(0x4F4A26), 0.009 - fabs(x));
    for (int leaf = 0; leaf < 9; leaf++) {
        double lean = leaf == 8 ? 0.1 : (leaf % 2 ? 1 : -1) * (0.97 - 0.035 * leaf);
        tw_dvec3 direction = {lean, sqrt(1 - lean * lean), 0};
        cover_with_leaf(&texel, x, y - 0.04 - 0.075 * leaf, direction,
                        0.34 + 0.07 * (leaf > 1 && leaf < 7),
                        vec_mix(dark, light, 0.06 * leaf + 0.5 * noise_hash(leaf, 0, 3)));
    }
    for (int i = 0; i < sprig->blossom_count; i++) {
        double dx = x - 0.6 * (fraction(0.755 * i) - 0.5), dy = y - 0.3 - 0.58 * fraction(0.57 * i);
        double distance = radius_of(dx, dy) + 1e-9, petal = fabs(dx * dy) / (distance * distance);
        double shade = 0.72 + 0.2 * noise_hash(i, 2, 5) + 2.4 * distance;
        cover(&texel, tw_dvec3_scale(color_encoded(sprig->blossom), shade),
              0.065 + 0.07 * petal - distance);
        cover(&texel, color_encoded(0xFFE9A0), 0.014 - distance);
    }
    return texel;
}

static Texel paint_frond(const void *data, double u, double v) {
    (void)data;
    double x = fabs(u - 0.5), y = 1 - v;
    double rung = (y - 0.36 * x) * 16, root = (whole(rung) + 0.5) / 16;
    Color green = vec_mix(color_encoded(0x3C7A30), color_encoded(0x9CC24C),
                          0.9 * x + 0.35 * noise_hash(whole(rung), u < 0.5, 7) + 0.2 * y);
    Texel texel = clear_texel(green);
    if (root > 0.12 && root < 0.97) {
        double reach = 0.47 * sqrt(saturate(5.2 * (root - 0.08) * (1 - root)));
        double half_width = 0.4 * (1 - x * x / (reach * reach));
        cover(&texel, green, (half_width - fabs(fraction(rung) - 0.5)) / 10);
    }
    cover(&texel, color_encoded(0xA5B95A), 0.02 * (1 - y) + 0.004 - x);
    return texel;
}

static Texel paint_grass(const void *data, double u, double v) {
    (void)data;
    Color dark = color_encoded(0x3A6A24), light = color_encoded(0xB4CE58);
    double y = 1 - v;
    Texel texel = clear_texel(vec_mix(dark, light, 0.7 * y));
    for (int blade = 0; blade < 22; blade++) {
        double up = y / (0.5 + 0.48 * noise_hash(blade, 0, 9)), root = 0.2 + 0.6 * blade / 21;
        if (up > 1) continue;
        double middle = root + up * up * (0.25 * (root - 0.5) + 0.11 * noise_signed(blade, 1, 9));
        cover(&texel, vec_mix(dark, light, 0.65 * up + 0.35 * noise_hash(blade, 2, 9)),
              0.012 * (1 - up * up) - fabs(u - middle));
    }
    return texel;
}

static uint32_t leaf_material(Builder *builder, PaintSpec paint) {
    paint.wrap = TW_WRAP_CLAMP;
    return paint_material(builder, paint,
                          (MaterialSpec){.roughness = 0.9, .cut_out = true, .double_sided = true});
}

uint32_t plant_sprig_material(Builder *builder, const char *name, Sprig sprig) {
    return leaf_material(
        builder, (PaintSpec){.name = name, .painter = paint_sprig, .data = &sprig, .size = 128});
}

uint32_t plant_frond_material(Builder *builder) {
    return leaf_material(
        builder, (PaintSpec){.name = "frond", .painter = paint_frond, .size = 256, .narrow = true});
}

uint32_t plant_grass_material(Builder *builder) {
    return leaf_material(builder,
                         (PaintSpec){.name = "grass", .painter = paint_grass, .size = 256});
}

static tw_dvec3 random_vector(int index, int seed) {
    return vec(noise_signed(index, 0, seed), noise_signed(index, 1, seed),
               noise_signed(index, 2, seed));
}

static void add_sprig(Builder *builder, tw_dvec3 foot, tw_dvec3 growth, tw_dvec3 facing,
                      double length) {
    tw_dvec3 up = tw_dvec3_normalize(growth);
    tw_dvec3 right = tw_dvec3_normalize(tw_dvec3_cross(up, facing));
    shape_card(builder, foot, tw_dvec3_scale(right, length / 2), tw_dvec3_scale(up, length));
}

void plant_bush(Builder *builder, Bush bush) {
    for (int i = 0; i < bush.sprig_count; i++) {
        double y = 1 - 2 * (i + 0.5) / bush.sprig_count;
        tw_dvec3 out = vec_around(137.5 * i, sqrt(1 - y * y), y);
        double depth = 0.55 + 0.45 * noise_hash(i, 3, bush.seed);
        add_sprig(builder, vec_along(bush.center, vec_product(out, bush.radii), depth),
                  vec_along(random_vector(i, bush.seed), out, 0.7),
                  vec_along(out, random_vector(i, bush.seed + 1000), 0.6), bush.sprig_length);
    }
}

void plant_vine(Builder *builder, tw_dvec3 top, double length, int seed) {
    const double spacing = 0.13;
    for (int i = 0; i * spacing < length; i++) {
        tw_dvec3 jitter = random_vector(i, seed);
        double taper = 1 - 0.45 * i * spacing / length;
        tw_dvec3 foot = {top.x + 0.1 * jitter.y, top.y - i * spacing, top.z + 0.08 * jitter.z};
        add_sprig(builder, foot, vec(jitter.x * taper, -0.8, 0.35 * taper),
                  vec_along(vec(0, 0.3, 0.7), random_vector(i, seed + 1000), 0.8), 0.55 * taper);
    }
}

typedef struct Frond {
    tw_dvec3 root, out;
    double length, rise;
} Frond;

static Vertex frond_point(const void *data, double s, double t) {
    const Frond *frond = data;
    double spread = sqrt(1 - frond->rise * frond->rise), side = 2 * s - 1;
    double forward = spread * t + 0.22 * t * t;
    double height = frond->rise * t - 0.42 * t * t * t - 0.05 * side * side;
    tw_dvec3 offset = vec_along(vec(0, height, 0), frond->out, forward);
    offset = vec_along(offset, vec(-frond->out.z, 0, frond->out.x), 0.22 * side);
    return (Vertex){.position = vec_along(frond->root, offset, frond->length),
                    .u = s,
                    .v = 1 - t,
                    .color = color_gray(0.7 + 0.3 * t)};
}

void plant_fronds(Builder *builder, tw_dvec3 root, int count, double length, int seed) {
    for (int i = 0; i < count; i++) {
        Frond frond = {root, vec_around(137.5 * i + 50 * seed, 1, 0),
                       length * (0.85 + 0.25 * noise_hash(i, 0, seed)),
                       0.99 - 0.6 * i * i / (count * count)};
        shape_surface(builder, frond_point, &frond, 2, 5);
    }
}
