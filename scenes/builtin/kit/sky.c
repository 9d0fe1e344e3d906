#include "scenes/builtin/kit/sky.h"

#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"

/* The zenith is in the middle, and the horizon on the inscribed circle. */
static Texel paint_sky(const void *data, double u, double v) {
    (void)data;
    double x = 2 * u - 1, y = 2 * v - 1, low = x * x + y * y;
    if (low >= 1) return (Texel){.color = color_encoded(0xEEE8DE)};
    double reach = 0.5 / (1.25 - low); /* a flat layer of cloud, in perspective */
    double cloud = noise_layers(x * reach + 0.31, y * reach + 0.12, 8, 5, 22);
    Color blue = vec_mix(color_encoded(0x2F72D0), color_encoded(0x8FC0EE), low);
    blue = vec_mix(blue, color_encoded(0xF4EBDC), ease(0.7, 1.05, low));
    Color white = vec_mix(color_gray(1), color_encoded(0xDCE0EC), ease(0.25, 0.6, cloud));
    return (Texel){.color = vec_mix(blue, white, ease(0.02, 0.36, cloud) * ease(1, 0.75, low))};
}

static Vertex sky_point(const void *data, double s, double t) {
    const tw_dvec3 *radii = data;
    tw_dvec3 arc = vec_polar(180 * t - 90, 1), out = vec_around(-360 * s, 1, 0);
    double from_zenith = 0.495 * (1 - fabs(2 * t - 1));
    return (Vertex){.position = vec_product(*radii, vec(arc.x * out.x, arc.y, arc.x * out.z)),
                    .u = 0.5 + from_zenith * out.x,
                    .v = 0.5 + from_zenith * out.z,
                    .color = color_gray(1)};
}

void sky_add(Builder *builder, tw_dvec3 radii) {
    uint32_t material =
        paint_material(builder, (PaintSpec){.name = "sky", .painter = paint_sky, .size = 512},
                       (MaterialSpec){.unlit = true});
    shape_surface(builder, sky_point, &radii, 24, 16);
    builder_object(builder, "sky", material);
}
