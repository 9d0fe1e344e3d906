/* The worst order for a depth buffer: a fanned pile of large opaque cards, the farthest first, each
   with a material that is costly to shade. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"

/* A white border around a dark line and an embossed lattice with a rosette. */
static Texel paint_card(const void *data, double u, double v) {
    (void)data;
    double inset = lesser(1.5 * (0.5 - fabs(u - 0.5)), 0.5 - fabs(v - 0.5));
    double x = 1.5 * (u - 0.5), y = v - 0.5, radius = radius_of(x, y);
    double lattice = lesser(fabs(fraction(8 * (x + y)) - 0.5), fabs(fraction(8 * (x - y)) - 0.5));
    double ridge =
        radius < 0.27 ? ease(-0.5, 0.5, tw_cos_degrees(6000 * radius)) : ease(0.16, 0.06, lattice);
    ridge = greater(ridge * ease(0.062, 0.068, inset), ease(0.05, 0.044, inset));
    double shade = mix(0.62, 0.95, ridge) * mix(0.3, 1, ease(0.002, 0.008, inset));
    return (Texel){.color = color_gray(shade + 0.04 * noise_layers(u, v, 32, 2, 4)),
                   .height = 0.003 * ridge,
                   .roughness = mix(0.75, 0.45, ridge),
                   .occlusion = 0.4 * (1 - ridge)};
}

bool layers_build(Scene *scene, uint32_t count) {
    Builder builder = builder_open(scene);
    uint32_t material = paint_material(&builder,
                                       (PaintSpec){.name = "card",
                                                   .painter = paint_card,
                                                   .size = 512,
                                                   .normal_map = true,
                                                   .finish_map = true,
                                                   .wrap = TW_WRAP_CLAMP},
                                       (MaterialSpec){.roughness = 1, .double_sided = true});
    for (uint32_t i = 0; i < count; i++) {
        double behind = (double)(count - 1 - i) / count, place = (i + 0.5) / count - 0.5;
        builder.tint = vec_mix(color_gray(1), color_hue(0.58 + behind), 0.85);
        shape_card(&builder, vec(0, -3.4, 0), vec(5.1, 0, 0), vec(0, 6.8, 0));
        tw_dmat4 pose = pose_at(vec(5 * place, -0.5 * place, -2 * behind));
        builder_place(&builder, "card", builder_primitive(&builder, material),
                      pose_tilted(pose, vec(0, 0, 1), 26 * behind - 5));
    }
    scene->view = (SceneView){.present = true, .eye = {0, 0, 18}, .fov_degrees = 30};
    return builder_close(&builder);
}
