#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/paint.h"
#include "scenes/builtin/kit/shapes.h"

static Texel paint_stone(const void *data, double u, double v) {
    (void)data;
    double grain = noise_layers(u, v, 8, 4, 1);
    return (Texel){.color = tw_dvec3_scale(color_encoded(0xE6D5B8), 1 + 0.1 * grain),
                   .height = 0.01 * grain};
}

bool atrium_build(Scene *scene) {
    static const ProfilePoint shaft[] = {
        {0.4, 0, 0}, {0.4, 0.2, 0}, {0.26, 0.3, 0.3}, {0.22, 2.9, 0}, {0.42, 3.3, 0}};
    Builder builder = builder_open(scene);
    MapSet maps = paint_maps(
        &builder,
        (PaintSpec){.name = "stone", .painter = paint_stone, .size = 256, .normal_map = true});
    uint32_t stone = builder_material(
        &builder, (MaterialSpec){.name = "stone", .maps = &maps, .roughness = 0.8});
    SHAPE_TURN(&builder, shaft, 24);
    shape_arch_wall(&builder, (ArchWall){{1.5, 3.3, 0}, 1.2, 3, 5.2, 0.6, 16, 2});
    uint32_t bay = builder_primitive(&builder, stone);
    for (int i = 0; i < 16; i++) {
        tw_dvec3 foot = {i < 8 ? -4.5 : 4.5, 0, 9 - 3 * (i % 8)};
        builder_place(&builder, "bay", bay, pose_turned(foot, 90, 1));
    }
    shape_panel(&builder, vec(-8, 0, 12), vec(16, 0, 0), vec(0, 0, -28), 1);
    builder_object(&builder, "floor", stone);
    scene->view = (SceneView){true, {1, 1.6, 8}, {0, 2.4, 1}, 60};
    return builder_close(&builder);
}
