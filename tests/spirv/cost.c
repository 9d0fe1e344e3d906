/* Shaders whose operations were counted by hand, by the rules of spirv/cost.h. */
#include <stdio.h>

#include "tests/spirv/compiled.h"
#include "tilewright/gpu.h"

typedef struct Counted {
    const char *body;
    uint32_t invocations;
    /* In all, for the body alone. A Mali's warp has four lanes. */
    uint32_t arithmetic, halves, special, load_store, diverged;
} Counted;

/* `a` is a vector of each invocation's own, `i` is its number, and `k` is uniform. */
static const Counted shaders[] = {
    {"r = a * a.x + a.yzwx;", 16, .arithmetic = 16 * 4},
    {"r = -abs(a);", 16, .arithmetic = 0},
    {"r.x = dot(a, a);", 16, .arithmetic = 16 * 4},
    {"r.xyz = normalize(a.xyz);", 16, .arithmetic = 16 * 6, .special = 16},
    {"r = a / a.w;", 16, .arithmetic = 16 * 4, .special = 16},
    {"r.x = a.x / k.x + sin(k.y) * k.z;", 16, .arithmetic = 16},
    {"r.x = pow(a.x, a.y);", 16, .arithmetic = 16, .special = 16 * 2},
    {"r.x = mix(a.y, a.z, a.x <= a.w && a.y < a.z);", 16, .arithmetic = 16 * 3},
    {"float unused = sin(a.x); r.y = cos(a.y);", 16, .special = 16},
    {"mediump vec4 m = a; r = m * m + m;", 16, .halves = 16 * 4},
    {"r.xy = a.xy + other[i].xy;", 16, .arithmetic = 16 * 2, .load_store = 16},
    /* Whole warps take the branch, and then every other lane does. */
    {"if (i < 4) r.x = sin(a.x);", 16, .arithmetic = 16, .special = 4},
    {"if ((i & 1) == 0) r.x = sin(a.x); else r.y = a.x * a.z;", 16, .arithmetic = 16 * 2 + 8,
     .special = 8, .diverged = 16},
    /* The counter is tested and stepped eleven times, for ten sines. */
    {"for (int n = 0; n < 10; n++) r.x = sin(r.x);", 16, .arithmetic = 16 * 22, .special = 160},
    /* Lane i takes i turns, while the last of the four takes three. */
    {"for (uint n = 0; n < i; n++) r.x = sin(r.x);", 4, .arithmetic = 2 * 10, .special = 6,
     .diverged = 3 * 6},
    {"for (int n = 0; n < 3; n++) for (int m = 0; m < 2; m++) if (i < 8) r.x = sin(r.x);", 16,
     .arithmetic = 16 * (8 + 3 * 6 + 6), .special = 8 * 6},
    /* This workgroup runs in several parts. */
    {"r.x = sin(a.x); if (i >= 600) r.y = cos(a.y);", 1000, .arithmetic = 1000, .special = 1400},
};

static tw_counters count(Rig *rig, Form form, const char *body, uint32_t invocations) {
    static float vectors[3][1000][4], factors[4] = {2, 3, 4, 5};
    char text[1024];
    snprintf(text, sizeof text,
             "layout(local_size_x = %u) in; layout(push_constant) uniform P { vec4 k; };\n"
             "layout(binding = 0) buffer A { vec4 given[]; };\n"
             "layout(binding = 1) buffer B { vec4 other[]; };\n"
             "layout(binding = 2) buffer C { vec4 results[]; };\n"
             "void main() { uint i = gl_LocalInvocationID.x; vec4 a = given[i], r = a;\n"
             "%s results[i] = r; }",
             invocations, body);
    static Shading shading;
    for (size_t i = 0; i < 3; i++)
        shading.buffers[2 * i] = (SpirvBuffer){vectors[i], sizeof vectors[i]};
    shading.draw.push_constants = (SpirvBuffer){factors, sizeof factors};
    shading_begin(&shading, rig, (SpirvPipelineDesc){.compute = compile_glsl("comp", form, text)});
    tw_gpu gpu;
    ck_assert(tw_gpu_load(&gpu, "mali-g71", NULL));
    tw_counters counters = {0};
    tw_dispatch_desc dispatch = shading.interface->dispatch;
    dispatch.group_count[0] = 1;
    dispatch.uniforms = &shading.draw;
    dispatch.memory = tw_memory_create(&gpu, NULL);
    dispatch.counters = &counters;
    ck_assert(dispatch.memory && tw_dispatch(rig->context, &dispatch, NULL));
    tw_memory_destroy(dispatch.memory);
    shading_end(&shading);
    return counters;
}

START_TEST(a_shader_has_the_operations_that_were_counted_by_hand) {
    const Counted *shader = &shaders[_i];
    Rig *rig = rig_create((RigDesc){0});
    const tw_counters empty = count(rig, FORM_PLAIN, "", shader->invocations),
                      found = count(rig, FORM_PLAIN, shader->body, shader->invocations);
    /* The vector's address, its load and its store. */
    ck_assert_uint_eq(empty.value[TW_COUNTER_SHADER_ARITHMETIC], shader->invocations);
    ck_assert_uint_eq(empty.value[TW_COUNTER_SHADER_LOAD_STORE], 2ULL * shader->invocations);
    const uint32_t wanted[TW_COUNTER_COUNT] = {[TW_COUNTER_SHADER_ARITHMETIC] = shader->arithmetic,
                                               [TW_COUNTER_SHADER_HALF] = shader->halves,
                                               [TW_COUNTER_SHADER_SPECIAL] = shader->special,
                                               [TW_COUNTER_SHADER_LOAD_STORE] = shader->load_store,
                                               [TW_COUNTER_SHADER_DIVERGED] = shader->diverged};
    for (tw_counter i = TW_COUNTER_SHADER_ARITHMETIC; i <= TW_COUNTER_SHADER_UNKNOWN; i++) {
        const uint64_t more = found.value[i] - empty.value[i];
        EXPECT(more == wanted[i], "%s has %ju %s, not %u", shader->body, (uintmax_t)more,
               tw_counter_describe(i).name, wanted[i]);
    }
    ck_assert_uint_eq(found.value[TW_COUNTER_SHADER_UNKNOWN], 0);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_shader_has_the_operations_that_were_counted_by_hand, 0,
                        sizeof shaders / sizeof *shaders);
}
