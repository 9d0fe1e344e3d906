/* A flat sample of a material that fills a small picture, so that each pixel has a known place. */
#ifndef TESTS_SHADING_SWATCH_H
#define TESTS_SHADING_SWATCH_H

#include "renderer/renderer.h"
#include "tests/shading/reference.h"
#include "tests/support.h"

enum { SWATCH_SIDE = 24, SWATCH_PIXELS = SWATCH_SIDE * SWATCH_SIDE };

typedef struct Swatch {
    Scene scene;
    RenderOptions options;
    GpuOptions gpu;
    tw_dvec3 normal, eye; /* the panels pass through the origin, which the eye looks at */
    double fov_degrees;
    uint8_t pixels[SWATCH_PIXELS][4];
    tw_counters counters;
} Swatch;

/* Under the `sun` rig. The panel is material, primitive and node 0. Its U runs along the horizon,
   and its texture repeats once in a unit. */
void swatch_open(Swatch *swatch, Finish finish, tw_dvec3 normal, tw_dvec3 eye);
void swatch_close(Swatch *swatch);

/* Adds a parallel panel, `height` along the normal. The pointer lasts until the next. */
SceneMaterial *swatch_add_panel(Swatch *swatch, Finish finish, double height);

/* Gives a material a map of RGBA8 texels. */
void swatch_add_map(Swatch *swatch, uint32_t material, SceneMapKind kind, uint32_t width,
                    const uint8_t (*texels)[4]);

TW_MUST_CHECK bool swatch_try(Swatch *swatch, tw_error *error);
void swatch_draw(Swatch *swatch);

/* Where a pixel's center sees the first panel. */
tw_dvec3 swatch_point(const Swatch *swatch, int pixel);
tw_dvec3 swatch_to_eye(const Swatch *swatch, int pixel);

/* Fails unless the pixel is within `codes` of the linear color's exact sRGB encoding. */
void swatch_expect(const Swatch *swatch, int pixel, Color color, double codes);

/* Rounding takes up to 0.6 of a code, and the shaders' rough square roots the rest. */
#define CODES_OF_ROUNDING 0.9

void add_environment_tests(TCase *tests);
void add_extension_tests(TCase *tests);
void add_function_tests(TCase *tests);
void add_layer_tests(TCase *tests);

#endif
