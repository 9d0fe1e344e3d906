#include "scenes/builtin/atrium/atrium.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/plants.h"

/* From the middle of a repeat, 0 to 0.5. */
static double from_middle(double value) {
    return fabs(fraction(value) - 0.5);
}

/* The size of the eight-pointed star, two crossed squares, whose outline passes through (x, y). */
static double star_size(double x, double y) {
    return lesser(greater(fabs(x), fabs(y)), (fabs(x) + fabs(y)) * 0.70711);
}

/* A color for everything closer to a pattern's center than `limit`. */
typedef struct Band {
    double limit;
    uint32_t color;
} Band;

/* The bands go outward, and the last one takes all the rest. `seam` gets the distance to the
   nearest change of color. */
static Color banded(const Band *bands, int count, double distance, double softness, double *seam) {
    int i = 0;
    while (i + 2 < count && distance > (bands[i].limit + bands[i + 1].limit) / 2) i++;
    *seam = fabs(distance - bands[i].limit);
    return vec_mix(color_encoded(bands[i].color), color_encoded(bands[i + 1].color),
                   saturate(0.5 + (distance - bands[i].limit) / softness));
}

static Texel paint_ashlar(const void *data, double u, double v) {
    (void)data;
    int course = whole(v * 6);
    double along = u * 3 + 0.5 * (course % 2) + 0.15 * noise_hash(course, 0, 1);
    int block = whole(along) % 3;
    double grain = noise_layers(u, v, 16, 3, 2);
    double joint = lesser((0.5 - from_middle(along)) / 3, (0.5 - from_middle(v * 6)) / 6);
    double face = ease(0, 0.008, joint + 0.002 * grain);
    Color stone =
        vec_mix(color_encoded(0xFFF0D8), color_encoded(0xF8DAB6), noise_hash(block, course, 3));
    return (Texel){.color = tw_dvec3_scale(stone, 0.7 + 0.3 * face + 0.07 * grain),
                   .height = 0.004 * face + 0.005 * grain};
}

static Texel paint_marble(const void *data, double u, double v) {
    (void)data;
    double cloud = noise_layers(u, v, 4, 5, 4);
    double vein = ease(0.05, 0, fabs(cloud));
    return (Texel){.color = tw_dvec3_scale(color_encoded(0xFFF7EA), 1 + 0.06 * cloud - 0.04 * vein),
                   .height = 0.012 * cloud};
}

static Texel paint_fluted(const void *data, double u, double v) {
    Texel texel = paint_marble(data, u, v);
    double across = 2 * from_middle(u * 8), depth = saturate(1 - 1.2 * across * across);
    texel.color = tw_dvec3_scale(texel.color, 1.02 - 0.14 * depth);
    texel.height = texel.height / 2 - 0.018 * depth;
    return texel;
}

static Texel paint_paving(const void *data, double u, double v) {
    (void)data;
    static const Band star[] = {
        {0.07, 0xF0BC58}, {0.16, 0x3F8690}, {0.26, 0xFFF6E4}, {0.352, 0xC87C54}, {1, 0xFCECD2}};
    static const Band corner[] = {{0.13, 0x3F8690}, {1, 0xFCECD2}};
    double x = from_middle(u), y = from_middle(v), seam;
    Color color = x + y > 0.8 ? banded(corner, COUNT_OF(corner), 1 - x - y, 0.005, &seam)
                              : banded(star, COUNT_OF(star), star_size(x, y), 0.005, &seam);
    double cloud = noise_layers(u, v, 8, 3, 5), face = ease(0, 0.008, seam);
    return (Texel){.color = tw_dvec3_scale(color, 0.85 + 0.14 * face + 0.08 * cloud),
                   .height = 0.0012 * face + 0.002 * cloud,
                   .roughness = 0.72 + 0.15 * cloud + 0.2 * (1 - face),
                   .occlusion = 0.3 * (1 - face)};
}

static Texel paint_mosaic(const void *data, double u, double v) {
    (void)data;
    static const Band star[] = {
        {0.13, 0xF0B848}, {0.18, 0xF5F0E0}, {0.31, 0x1E5C9E}, {0.36, 0xF5F0E0}, {1, 0x1F9A9A}};
    double seam;
    return (Texel){.color = banded(star, COUNT_OF(star), star_size(u - 0.5, v - 0.5), 0.02, &seam)};
}

static Texel paint_paneling(const void *data, double u, double v) {
    (void)data;
    static const Band panel[] = {
        {0.07, 0xD8A850}, {0.3, 0x96603A}, {0.37, 0x54321C}, {1, 0xA87044}};
    double seam;
    Color wood =
        banded(panel, COUNT_OF(panel), greater(from_middle(u), from_middle(v)), 0.03, &seam);
    return (Texel){.color = tw_dvec3_scale(wood, 1 + 0.06 * noise_smooth(8 * u, v, 2, 7))};
}

/* Three times as tall as it is wide, with a swallowtail that the mesh cuts. */
static Texel paint_banner(const void *data, double u, double v) {
    const uint32_t field = *(const uint32_t *)data, gold = 0xF4C25A;
    const Band emblem[] = {{0.05, field}, {0.12, gold}, {0.17, field}, {0.205, gold}, {1, field}};
    const Band border[] = {{0.035, gold}, {0.07, field}, {0.09, gold}, {1, field}};
    double x = fabs(u - 0.5), y = 3 * v, seam;
    double edge = lesser(0.5 - x, lesser(y - 0.1, 3 - y));
    Color color = edge < 0.14
                      ? banded(border, COUNT_OF(border), edge, 0.01, &seam)
                      : banded(emblem, COUNT_OF(emblem), star_size(x, y - 1.45), 0.01, &seam);
    double lozenge = x + fabs(fabs(y - 1.45) - 0.62) * 0.6;
    color = vec_mix(color, color_encoded(gold), ease(0.085, 0.075, lozenge));
    return (Texel){.color = tw_dvec3_scale(color, 0.97 + 0.03 * noise_smooth(u, v, 64, 6))};
}

/* Folds a point into the first 15 degrees, which makes any pattern there twelvefold. */
static tw_dvec3 fold_twelvefold(double x, double y) {
    static const double mirrors[][2] = {{-0.70711, 0.70711}, {-0.5, 0.86603}, {-0.25882, 0.96593}};
    tw_dvec3 point = {fabs(x), fabs(y), 0};
    for (int i = 0; i < COUNT_OF(mirrors); i++) {
        tw_dvec3 normal = {mirrors[i][0], mirrors[i][1], 0};
        point = vec_along(point, normal, -2 * greater(tw_dvec3_dot(point, normal), 0));
    }
    return point;
}

static Texel paint_rose(const void *data, double u, double v) {
    (void)data;
    static const Band heart[] = {
        {0.08, 0xFFF2B0}, {0.16, 0xFFB62E}, {0.24, 0xD8283C}, {1, 0x2050C8}};
    static const Band petal[] = {{0.04, 0xFFE890}, {0.075, 0x30C0C8}, {1, 0x2050C8}};
    static const Band roundel[] = {
        {0.055, 0xFFF2B0}, {0.11, 0xFFA028}, {0.17, 0xD8283C}, {1, 0x2050C8}};
    tw_dvec3 at = fold_twelvefold(2 * u - 1, 2 * v - 1);
    double radius = radius_of(at.x, at.y), seam;
    Color color;
    if (radius < 0.27) {
        color = banded(heart, COUNT_OF(heart), radius, 0.01, &seam);
    } else if (radius < 0.6) {
        color = banded(petal, COUNT_OF(petal), radius_of((at.x - 0.45) / 2, at.y), 0.01, &seam);
    } else {
        color = banded(roundel, COUNT_OF(roundel), radius_of(at.x - 0.79, at.y), 0.01, &seam);
    }
    double pane = 0.9 + 0.2 * noise_signed(whole(at.x * 22), whole(at.y * 22), 8);
    return (Texel){.color = tw_dvec3_scale(color, pane * mix(0.3, 1, ease(0, 0.012, seam)))};
}

static Texel paint_water(const void *data, double u, double v) {
    (void)data;
    double ripple = noise_layers(u, 2 * v, 4, 3, 9);
    return (Texel){.color = vec_mix(color_encoded(0x033C50), color_encoded(0x0C7080), 0.5 + ripple),
                   .transparency = 0.15 - 0.25 * ripple};
}

static uint32_t stone(Builder *builder, const char *name, Painter painter, uint32_t size) {
    return paint_material(
        builder, (PaintSpec){.name = name, .painter = painter, .size = size, .normal_map = true},
        (MaterialSpec){.roughness = 0.9});
}

static uint32_t small_pattern(Builder *builder, const char *name, Painter painter) {
    return paint_material(builder, (PaintSpec){.name = name, .painter = painter, .size = 64},
                          (MaterialSpec){.roughness = 1});
}

static uint32_t cloth(Builder *builder, const char *name, uint32_t color) {
    PaintSpec paint = {.name = name,
                       .painter = paint_banner,
                       .data = &color,
                       .size = 256,
                       .narrow = true,
                       .wrap = TW_WRAP_CLAMP};
    return paint_material(builder, paint, (MaterialSpec){.roughness = 1});
}

static uint32_t glowing(Builder *builder, const char *name, Painter painter, uint32_t size,
                        double transparency) {
    return paint_material(builder, (PaintSpec){.name = name, .painter = painter, .size = size},
                          (MaterialSpec){.unlit = true, .transparency = transparency});
}

AtriumMaterials atrium_materials(Builder *builder) {
    /* Statements, not an initializer, because the order of the calls numbers the materials. */
    AtriumMaterials all;
    all.ashlar = stone(builder, "ashlar", paint_ashlar, 256);
    all.marble = stone(builder, "marble", paint_marble, 256);
    all.fluted = stone(builder, "fluted marble", paint_fluted, 128);
    all.paving = paint_material(builder,
                                (PaintSpec){.name = "paving",
                                            .painter = paint_paving,
                                            .size = 256,
                                            .normal_map = true,
                                            .finish_map = true},
                                (MaterialSpec){.roughness = 1});
    all.mosaic = small_pattern(builder, "mosaic", paint_mosaic);
    all.paneling = small_pattern(builder, "paneling", paint_paneling);
    all.banners[0] = cloth(builder, "crimson banner", 0xB81F30);
    all.banners[1] = cloth(builder, "blue banner", 0x1F5AA8);
    all.leaves = plant_sprig_material(builder, "leaves", (Sprig){0x35682C, 0x8DB845, 0, 0});
    all.blossoms =
        plant_sprig_material(builder, "blossoms", (Sprig){0x35682C, 0x7FAE42, 0xFF5CA4, 11});
    all.fronds = plant_frond_material(builder);
    all.iron = builder_material(builder,
                                (MaterialSpec){.name = "iron", .metallic = 0.3, .roughness = 0.55});
    all.brass = builder_material(builder, (MaterialSpec){.name = "brass",
                                                         .metallic = 0.65,
                                                         .roughness = 0.4,
                                                         .emissive = {0.03, 0.012, 0}});
    all.lamp = builder_material(
        builder, (MaterialSpec){.name = "lamp", .roughness = 1, .emissive = {1, 0.6, 0.18}});
    all.glass = builder_material(builder, (MaterialSpec){.name = "glass",
                                                         .roughness = 0.2,
                                                         .transparency = 0.45,
                                                         .emissive = {0.02, 0.1, 0.14}});
    all.stained_glass = glowing(builder, "stained glass", paint_rose, 256, 0.06);
    all.water = glowing(builder, "water", paint_water, 128, 0.55);
    return all;
}
