/* Vertex and fragment shaders, on each backend. */
#include <math.h>

#include "tests/spirv/compiled.h"
#include "tilewright/gpu.h"

enum { SIDE = 64 };

/* One triangle covers the target, and `place` runs from 0 to 1 across it. */
static const char VERTEX[] =
    "layout(location = 3) in vec2 corner; layout(location = 5) in vec4 tint; layout(location = 6) "
    "in vec4 spare;\n"
    "layout(push_constant) uniform P { mat2 turn; };\n"
    "layout(location = 2, component = 1) out vec2 place; layout(location = 4) flat out int "
    "number;\n"
    "layout(location = 5) out Block { vec4 tint, spare; } passed;\n"
    "void main() { gl_Position = vec4(turn * corner - 1, 0.25, 1); place = corner;\n"
    "number = gl_InstanceIndex + 7; passed.tint = tint; passed.spare = spare; }";
#define INPUTS \
    "layout(location = 2, component = 1) in vec2 place; layout(location = 4) flat in int " \
    "number;\n" \
    "layout(location = 5) in Block { vec4 tint, spare; } passed; layout(location = 0) out vec4 " \
    "color;\n"

typedef struct Drawing {
    Shading shading;
    SpirvPipelineDesc desc; /* all but the shaders */
    const char *vertex;     /* default VERTEX */
    bool depth_read_only;
    uint32_t masked_samples;
    tw_pipeline state;
    float pixels[SIDE][SIDE][4];
} Drawing;

static Rig *float_rig(tw_backend backend) {
    return rig_create((RigDesc){backend, .threads = 2, .format = TW_FORMAT_RGBA32F});
}

static void draw(Drawing *drawing, Rig *rig, const char *fragment) {
    static const float corners[3][6] = {{0, 0, 1, 2, 3, 4}, {0, 2, 1, 2, 3, 4}, {2, 0, 1, 2, 3, 4}};
    static float turn[] = {2, 0, 0, 2};
    const Form form = (Form)(rig->pass.backend % FORM_COUNT);
    Shading *shading = &drawing->shading;
    shading->draw.push_constants = (SpirvBuffer){turn, sizeof turn};
    drawing->desc.vertex = compile_glsl("vert", form, drawing->vertex ? drawing->vertex : VERTEX);
    drawing->desc.fragment = fragment ? compile_glsl("frag", form, fragment) : (SpirvSource){0};
    shading_begin(shading, rig, drawing->desc);
    const SpirvInterface *interface = shading->interface;
    ck_assert_uint_eq(interface->position_locations, 1 << 3);
    ck_assert_uint_eq(interface->locations & ~(1U << 5), 1 << 3);
    const tw_vertex_attribute attributes[] = {
        {TW_FORMAT_RG32F, .floats = interface->attribute_floats[3]},
        {TW_FORMAT_RGBA32F, .offset = 8, .floats = interface->attribute_floats[5],
         .varyings_only = true}};
    const tw_vertices vertices = {
        .count = 3,
        .buffers = &(tw_vertex_buffer){corners, sizeof corners, .stride = sizeof corners[0]},
        .buffer_count = 1,
        .attributes = attributes,
        .attribute_count = (uint32_t)__builtin_popcount(interface->locations),
        .first_instance = 2};
    drawing->state = interface->pipeline;
    drawing->state.masked_samples = drawing->masked_samples;
    drawing->state.depth_read_only = drawing->depth_read_only;
    if (interface->input_attachments && shading->draw.input_slots[0] != SPIRV_NO_SLOT)
        drawing->state.reads = 1U << shading->draw.input_slots[0];
    rig_clear(rig);
    rig->draws[0] =
        (tw_draw){&drawing->state, .uniforms = &shading->draw, .textures = shading->bindings,
                  .texture_count = interface->texture_count, .vertices = &vertices};
    rig->pass.draw_count = 1;
    rig_run(rig);
    rig->pass.draw_count = 0;
    ck_assert(tw_download(rig->context, &(tw_region){.texture = rig->target}, drawing->pixels, NULL,
                          NULL));
    shading_end(shading);
}

static void expect_pixel(const Drawing *drawing, int x, int y, Color wanted) {
    const float *found = drawing->pixels[y][x];
    EXPECT(fabsf(found[0] - wanted.r) + fabsf(found[1] - wanted.g) + fabsf(found[2] - wanted.b) +
                   fabsf(found[3] - wanted.a) <
               1e-3F,
           "pixel %d, %d is %g %g %g %g", x, y, found[0], found[1], found[2], found[3]);
}

#define EACH_PIXEL \
    for (int y = 0; y < SIDE; y++) \
        for (int x = 0; x < SIDE; x++)

START_TEST(only_the_varyings_that_are_read_pass_between_the_stages) {
    static Drawing drawing;
    Rig *rig = float_rig(TESTED_BACKEND);
    draw(&drawing, rig,
         INPUTS "void main() { color = vec4(place.x * 64, gl_FragCoord.y + gl_FragCoord.z, number "
                "* passed.tint.z, gl_FrontFacing); }");
    ck_assert_uint_eq(drawing.state.varying_count, 3);
    EACH_PIXEL expect_pixel(&drawing, x, y, (Color){(float)x + 0.5F, (float)y + 0.75F, 27, 1});
    rig_destroy(rig);
}
END_TEST

START_TEST(a_discard_is_decided_alone_and_leaves_derivatives_whole) {
    static Drawing drawing;
    static const float levels[][4] = {{1, 1, 1, 1}, {5}};
    Rig *rig = float_rig(TESTED_BACKEND);
    drawing.shading.images[0] = rig_texture(
        rig, (tw_texture_desc){2, 2, TW_FORMAT_R32F, .levels = {levels[0], levels[1]}, 2});
    draw(&drawing, rig,
         INPUTS
         "layout(binding = 0) uniform sampler2D s;\n"
         "void main() { if (int(place.x * 64) % 3 == 0) discard; vec2 at = place * 64;\n"
         "color = vec4(dFdx(at.x), fwidth(at.y * 2), texture(s, at).x, texture(s, place).x); }");
    ck_assert(!drawing.state.discards && drawing.state.alpha_varyings == 1);
    EACH_PIXEL expect_pixel(&drawing, x, y, x % 3 ? (Color){1, 2, 5, 1} : (Color){0});
    rig_destroy(rig);
}
END_TEST

START_TEST(helpers_and_discarded_lanes_store_nothing) {
    static Drawing drawing;
    uint32_t counts[2] = {0};
    Rig *rig = float_rig(TESTED_BACKEND);
    rig->pass.area = (tw_rect){1, 1, 9, 5};
    drawing.shading.buffers[0] = (SpirvBuffer){counts, sizeof counts};
    draw(&drawing, rig,
         INPUTS "layout(binding = 0) buffer B { uint before, after; }; void leave() { discard; }\n"
                "void main() { atomicAdd(before, 1); while (gl_FragCoord.x > 3) leave(); "
                "atomicAdd(after, 1); color = vec4(1); }");
    ck_assert(counts[0] == 9 * 5 && counts[1] == 2 * 5);
    for (int x = 1; x < 10; x++)
        expect_pixel(&drawing, x, 2, x < 3 ? (Color){1, 1, 1, 1} : (Color){0});
    rig_destroy(rig);
}
END_TEST

START_TEST(helpers_do_not_wait_for_an_atomic) {
    static Drawing drawing;
    uint32_t next = 0;
    Rig *rig = float_rig(TESTED_BACKEND);
    rig->pass.area = (tw_rect){1, 1, 3, 3};
    drawing.shading.buffers[0] = (SpirvBuffer){&next, sizeof next};
    draw(&drawing, rig,
         "layout(binding = 0) buffer B { uint next; };\n"
         "void main() { while (atomicAdd(next, 1) < 50) {} }");
    ck_assert_uint_eq(next, 50 + 3 * 3);
    rig_destroy(rig);
}
END_TEST

START_TEST(a_shader_reads_its_attachment_and_writes_depth) {
    static Drawing drawing;
    Rig *rig = float_rig(TESTED_BACKEND);
    rig->pass.colors[0].clear[1] = 3;
    drawing.shading.images[0] = rig_texture(rig, (tw_texture_desc){1, .height = 1});
    draw(&drawing, rig,
         INPUTS "layout(input_attachment_index = 0, binding = 0) uniform subpassInput below;\n"
                "void main() { color = subpassLoad(below).yxxx * 2; }");
    EACH_PIXEL expect_pixel(&drawing, x, y, (Color){.r = 6});
    const tw_texture *depth = rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .format = TW_FORMAT_R32F});
    draw(&drawing, rig, "void main() { gl_FragDepth = gl_FragCoord.x / 128; }");
    ck_assert_float_eq(texture_float(depth, 9, 3), 9.5F / 128);
    expect_pixel(&drawing, 9, 3, (Color){.g = 3});
    rig_destroy(rig);
}
END_TEST

START_TEST(an_input_attachment_comes_from_depth_or_from_its_texture) {
    static const char shader[] =
        INPUTS "layout(input_attachment_index = 0, binding = 0) uniform subpassInput below[2];\n"
               "void main() { color = subpassLoad(below[int(gl_FragCoord.x) & 1]); }";
    static Drawing drawing;
    static float texels[2][SIDE][SIDE];
    EACH_PIXEL texels[1][y][x] = (float)(100 * y + x);
    Rig *rig = float_rig(TESTED_BACKEND);
    rig->pass.depth = (tw_depth_attachment){.has_clear = true, .clear = 0.75F};
    drawing.shading.images[0] = drawing.shading.images[1] = rig_texture(
        rig, (tw_texture_desc){SIDE, SIDE, TW_FORMAT_R32F, .levels = {texels}, 1, .layers = 2});
    drawing.shading.draw =
        (SpirvDraw){.values.view_index = 1, .input_slots = {TW_SLOT_DEPTH, SPIRV_NO_SLOT}};
    drawing.depth_read_only = true;
    draw(&drawing, rig, shader);
    EACH_PIXEL expect_pixel(&drawing, x, y, (Color){x % 2 ? texels[1][y][x] : 0.75F, .a = 1});
    rig_destroy(rig);
}
END_TEST

START_TEST(the_pipeline_masks_samples_and_turns_alpha_into_coverage) {
    static Drawing drawing;
    Rig *rig = float_rig(TESTED_BACKEND);
    rig->pass.samples = 4;
    rig->pass.colors[0].resolve = TW_RESOLVE_AVERAGE;
    drawing.desc = (SpirvPipelineDesc){.samples = 4};
    draw(&drawing, rig, INPUTS "void main() { color = vec4(1); }");
    ck_assert(!drawing.state.discards && !drawing.state.alpha_mode && !drawing.state.needs_ids);
    drawing.masked_samples = 1;
    drawing.desc =
        (SpirvPipelineDesc){.samples = 4, .alpha_to_coverage = true, .alpha_to_one = true};
    draw(&drawing, rig, INPUTS "void main() { color = vec4(gl_SampleMaskIn[0], 0, 0, 0.75); }");
    expect_pixel(&drawing, 5, 7, (Color){7, .a = 0.5F});
    const tw_texture *depth = rig->pass.depth.texture =
        rig_texture(rig, (tw_texture_desc){SIDE, SIDE, .format = TW_FORMAT_R32F});
    for (uint32_t masked = 1; masked <= 2; masked++) {
        drawing.desc = (SpirvPipelineDesc){.samples = 4};
        drawing.masked_samples = masked;
        draw(&drawing, rig, NULL);
        ck_assert_float_eq(texture_float(depth, 9, 3), masked == 1 ? 1 : 0.25F);
    }
    rig_destroy(rig);
}
END_TEST

/* The triangle's long edge crosses the pixels where x + y is 63, and its w varies. `place` counts
   pixels, as `weighted` does once it is divided by its z. */
static const char SLANTED[] =
    "layout(location = 3) in vec2 corner; layout(location = 0) out vec2 place;\n"
    "layout(location = 1) out vec3 weighted; layout(location = 2) out vec2 inside;\n"
    "void main() { float w = 1 + corner.x + corner.y / 2; gl_Position = vec4(corner - 1, 0, 1) * "
    "w;\n"
    "inside = place = corner * 32; weighted = vec3(place, 1) * w; }";

START_TEST(each_input_is_interpolated_where_it_asks) {
    static Drawing drawing = {.vertex = SLANTED, .desc.samples = 4};
    Rig *rig = float_rig(TESTED_BACKEND);
    rig->pass.samples = 4;
    rig->pass.colors[0].resolve = TW_RESOLVE_FIRST_SAMPLE;
    draw(
        &drawing, rig,
        "layout(location = 0) noperspective in vec2 place; layout(location = 1) in vec3 weighted;\n"
        "layout(location = 2) centroid noperspective in vec2 inside; layout(location = 0) out vec4 "
        "color;\n"
        "void main() { vec3 moved = interpolateAtOffset(weighted, vec2(0.25, -0.5));\n"
        "color = vec4(inside.x + place.x - gl_FragCoord.x, interpolateAtCentroid(place).y,\n"
        "(moved.x + 2 * moved.y) / moved.z, interpolateAtSample(place, int(gl_FragCoord.x) % "
        "4).y); }");
    float first[2], chosen[2];
    ck_assert(tw_sample_position(4, 0, first));
    EACH_PIXEL {
        if (x + y >= SIDE) continue;
        const bool on_edge = x + y == SIDE - 1;
        ck_assert(tw_sample_position(4, (uint32_t)x % 4, chosen));
        expect_pixel(&drawing, x, y,
                     (Color){(float)x + (on_edge ? first[0] : 0.5F),
                             (float)y + (on_edge ? first[1] : 0.5F), (float)(x + 2 * y) + 0.75F,
                             (float)y + chosen[1]});
    }
    rig_destroy(rig);
}
END_TEST

/* Five columns of pixels survive the discard, and the sixth helps them. */
START_TEST(each_stage_counts_its_operations_and_its_helpers) {
    static Drawing drawing;
    static const float white[] = {1};
    Rig *rig = float_rig(TESTED_BACKEND);
    tw_gpu gpu;
    ck_assert(tw_gpu_load(&gpu, "mali-g71", NULL));
    rig->pass.memory = tw_memory_create(&gpu, NULL);
    drawing.shading.images[0] =
        rig_texture(rig, (tw_texture_desc){1, 1, TW_FORMAT_R32F, .levels = {white}, 1});
    draw(&drawing, rig,
         INPUTS "layout(binding = 0) uniform sampler2D s; void main() { if (gl_FragCoord.x > 5) "
                "discard; color = vec4(sin(place.x), texture(s, place).r, 0, 1); }");
    const uint64_t *counted = rig->counters.value;
    ck_assert_uint_eq(counted[TW_COUNTER_SHADER_SPECIAL], 5ULL * SIDE);
    ck_assert_uint_eq(counted[TW_COUNTER_SHADER_TEXTURE], 5ULL * SIDE);
    ck_assert_uint_eq(counted[TW_COUNTER_SHADER_HELPER], 2ULL * SIDE);
    /* Each of a vertex's two coordinates takes a product, a multiply-add and a difference. */
    ck_assert_uint_eq(counted[TW_COUNTER_VERTEX_OPERATIONS], 3ULL * 6);
    ck_assert_uint_eq(counted[TW_COUNTER_SHADER_ARITHMETIC], 3 * 6 + SIDE * SIDE);
    ck_assert_uint_eq(counted[TW_COUNTER_SHADER_UNKNOWN], 0);
    tw_memory_destroy(rig->pass.memory);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    add_backend_test(tests, each_stage_counts_its_operations_and_its_helpers);
    add_backend_test(tests, each_input_is_interpolated_where_it_asks);
    add_backend_test(tests, an_input_attachment_comes_from_depth_or_from_its_texture);
    add_backend_test(tests, the_pipeline_masks_samples_and_turns_alpha_into_coverage);
    add_backend_test(tests, only_the_varyings_that_are_read_pass_between_the_stages);
    add_backend_test(tests, a_discard_is_decided_alone_and_leaves_derivatives_whole);
    add_backend_test(tests, helpers_and_discarded_lanes_store_nothing);
    add_backend_test(tests, helpers_do_not_wait_for_an_atomic);
    add_backend_test(tests, a_shader_reads_its_attachment_and_writes_depth);
}
