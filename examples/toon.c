/* Three bands of light, cool to warm, and ink along silhouettes:

       tilewright render builtin:lights --shader toon.c -o toon.png */
#include <tilewright/surface.h>

void tw_shade(const tw_fragment_batch *batch, const tw_surface *surface, tw_lanes *color) {
    const tw_vec3 to_sun = tw_vec3_normalize((tw_vec3){1, 2, 1.5F});
    TW_EACH_LANE (i, batch) {
        tw_vec3 normal = tw_vec3_load(surface->normal, i);
        float sun = tw_vec3_dot(normal, to_sun);
        float band = sun > 0.7F ? 1 : sun > 0.3F ? 0.45F : 0;
        tw_vec3 light = {tw_mix(0.2F, 2, band), tw_mix(0.3F, 1.5F, band), tw_mix(0.7F, 0.9F, band)};
        float ink = tw_vec3_dot(normal, tw_vec3_load(surface->to_eye, i)) < 0.25F ? 0.05F : 1;
        tw_vec3_store(color, i,
                      tw_vec3_multiply(tw_vec3_load(surface->base, i), tw_vec3_scale(light, ink)));
    }
}
