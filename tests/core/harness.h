/* Draws triangles given in pixels through the public API, and reads back pixels and counters.
   Whatever fails, fails the test.

       Rig *rig = rig_create((RigDesc){.backend = TW_BACKEND_PASCAL, .width = 8, .height = 8});
       rig_rectangle(rig, color_pipeline(), (Area){0, 0, 4, 4}, 0.5F, (Color){1, 0, 0, 1});
       rig_run(rig);
       ck_assert_uint_eq(rig_pixel(rig, 1, 1), RGBA(255, 0, 0, 255));
       rig_destroy(rig); */
#ifndef TESTS_CORE_HARNESS_H
#define TESTS_CORE_HARNESS_H

#include "tests/support.h"
#include "tilewright/tilewright.h"

#define RGBA(r, g, b, a) \
    ((uint32_t)(r) | (uint32_t)(g) << 8 | (uint32_t)(b) << 16 | (uint32_t)(a) << 24)

/* For inner loops: Check's own assertions make a system call even when they hold. */
#define EXPECT(condition, ...) \
    do { \
        if (!(condition)) ck_abort_msg(__VA_ARGS__); \
    } while (0)

enum { RIG_MAX_DRAWS = 256 };

/* The varyings of the pipelines below. A mesh's attributes are clip x, y, z and w, then these. */
enum { VARYING_COLOR = 0, VARYING_UV = 4, VARYING_COUNT = 6 };

typedef struct Color {
    float r, g, b, a; /* linear */
} Color;

typedef struct Corner {
    double x, y, z; /* pixels and depth, after the division by w */
    Color color;
    float u, v;
    double w; /* default 1 */
} Corner;

typedef struct Area {
    double left, top, right, bottom;
} Area;

typedef struct RigDesc {
    tw_backend backend;
    tw_isa isa;
    uint32_t threads;       /* default 1 */
    uint32_t width, height; /* default 64 */
    uint32_t samples;
    tw_format format; /* default RGBA8_SRGB */
} RigDesc;

/* A test may change `settings`, `pass` and the draws before any run. */
typedef struct Rig {
    tw_context *context;
    tw_texture *target; /* color attachment 0, cleared to transparent black */
    tw_settings settings;
    tw_pass_desc pass;
    tw_counters counters; /* of the last run */
    tw_draw draws[RIG_MAX_DRAWS];
    tw_pipeline pipelines[RIG_MAX_DRAWS]; /* one for each draw */
    tw_binding bindings[RIG_MAX_DRAWS];
    tw_mesh *meshes[RIG_MAX_DRAWS];
    tw_texture *textures[RIG_MAX_DRAWS];
    uint32_t texture_count;
} Rig;

Rig *rig_create(RigDesc desc);
void rig_destroy(Rig *rig);

/* As `--set name=value` does. */
void rig_set(Rig *rig, tw_setting setting, const char *value);

/* A texture that the rig destroys. */
tw_texture *rig_texture(Rig *rig, tw_texture_desc desc);

/* Both have an alpha shader, so setting `alpha_mode` is enough to use it. */
tw_pipeline color_pipeline(void);   /* writes the interpolated color */
tw_pipeline texture_pipeline(void); /* writes binding 0 at the interpolated UV */

/* Each appends a draw. */
tw_draw *rig_triangles(Rig *rig, tw_pipeline pipeline, const Corner *corners, uint32_t count);
tw_draw *rig_mesh(Rig *rig, tw_pipeline pipeline, tw_mesh_desc mesh);
/* Two front faces that meet on the diagonal from the top left. UV runs from 0 to 1. */
tw_draw *rig_rectangle(Rig *rig, tw_pipeline pipeline, Area area, double z, Color color);
/* Each corner has its own color and depth, within `reach` pixels of a point on the screen. */
tw_draw *rig_random_triangles(Rig *rig, tw_pipeline pipeline, uint32_t count, double reach,
                              TestRandom *random);

/* Gives one of the rig's draws its binding 0. */
void rig_bind(Rig *rig, tw_draw *draw, const tw_texture *texture, tw_sampler sampler);

/* Removes every draw. */
void rig_clear(Rig *rig);
void rig_run(Rig *rig);

/* For formats of four bytes a texel. */
uint32_t texture_word(const tw_texture *texture, uint32_t x, uint32_t y);
float texture_float(const tw_texture *texture, uint32_t x, uint32_t y);

uint32_t rig_pixel(const Rig *rig, uint32_t x, uint32_t y);
uint32_t rig_count_pixels(const Rig *rig, uint32_t value);
uint64_t pixels_hash(tw_pixels pixels);
uint64_t rig_hash(const Rig *rig);
#define RIG_COUNTER(rig, id) ((rig)->counters.value[TW_COUNTER_##id])

typedef struct Place {
    uint32_t x, y;
} Place;

/* The pixel that a bit of an observer's masks stands for. */
static inline Place event_pixel(const tw_fragment_event *event, uint32_t bit) {
    return (Place){event->x + (bit >> 1 & 2) + (bit & 1),
                   event->y + (bit >> 2 & 2) + (bit >> 1 & 1)};
}

double exact_srgb(double linear); /* from 0 to 1 */

/* Whether no 8-bit channel differs by more than `tolerance`. */
bool pixels_near(uint32_t a, uint32_t b, int tolerance);

/* The call must have been refused as invalid, in words that include `rule`. */
void expect_rule(bool accepted, const tw_error *error, const char *rule);

/* Names the first counter that differs. */
void assert_same_counters(const tw_counters *a, const tw_counters *b, const char *what);

/* Adds a test once for each backend, which it finds in TESTED_BACKEND. */
#define TESTED_BACKEND ((tw_backend)_i)
#define add_backend_test(tests, test) tcase_add_loop_test(tests, test, 0, TW_BACKEND_COUNT)

/* A loop over the instruction sets that this CPU runs. */
// NOLINTBEGIN(bugprone-macro-parentheses): `isa` is a name being declared
#define EACH_ISA(isa) \
    for (tw_isa isa = TW_ISA_BEST + 1; isa < TW_ISA_COUNT; isa++) \
        if (tw_isa_available(isa))
// NOLINTEND(bugprone-macro-parentheses)

#endif
