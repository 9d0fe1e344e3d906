/* The experiment that revealed tiled caching: one draw of triangles over the same half of the
   picture. Each is nearer than the last, so the colors of a stopped frame tell how far each pixel
   has come. */
#include "scenes/builtin/builders.h"
#include "scenes/builtin/kit/flat.h"

bool trianglebin_build(Scene *scene, uint32_t count) {
    static const tw_dvec3 corners[] = {{-FLAT_HALF_WIDTH, FLAT_HALF_HEIGHT, 0},
                                       {-FLAT_HALF_WIDTH, -FLAT_HALF_HEIGHT, 0},
                                       {FLAT_HALF_WIDTH, FLAT_HALF_HEIGHT, 0}};
    Builder builder = builder_open(scene);
    uint32_t ink = flat_begin(&builder);
    for (uint32_t i = 0; i < count; i++) {
        builder.transform = pose_at(vec(0, 0, (double)i / count));
        builder.tint = color_distinct(i);
        for (int k = 0; k < 3; k++) {
            builder_vertex(&builder, (Vertex){corners[k], {0, 0, 1}, .color = {1, 1, 1}});
        }
        builder_triangle(&builder, 3 * i, 3 * i + 1, 3 * i + 2);
    }
    builder_object(&builder, "triangles", ink);
    return builder_close(&builder);
}
