/* Hogs whose shaders are SPIR-V, as a captured program's are. */
#include "tests/advice/frames.h"
#include "tests/spirv/compiled.h"

static const char vertex_shader[] =
    "layout(location = 0) in vec3 position; layout(location = 1) in vec2 uv;"
    "layout(location = 0) out vec2 at;"
    "void main() { at = uv; gl_Position = vec4(position.xy * 2 - 1, position.z + 0.5, 1); }";

typedef enum Program { SURFACE, LIGHT, DISCARDING, SOLID, PROGRAM_COUNT } Program;

static const char *const fragment_shaders[PROGRAM_COUNT] = {
    "layout(location = 0) in vec2 at; layout(location = 0) out vec4 albedo;"
    "layout(location = 1) out vec4 normal;"
    "void main() { albedo = fract(at.xyxy * at.yxxy * 9137); normal = fract(albedo * 37); }",
    "layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;"
    "layout(input_attachment_index = 1, binding = 1) uniform subpassInput normal;"
    "layout(location = 0) out vec4 color;"
    "void main() { color = subpassLoad(albedo) * subpassLoad(normal); }",
    "layout(location = 0) in vec2 at; layout(location = 0) out vec4 color;"
    "void main() { if (at.x > 2) discard; color = sin(at.xyxy * vec4(3, 5, 7, 9)); }",
    "layout(location = 0) in vec2 at; layout(location = 0) out vec4 color;"
    "void main() { color = sin(at.xyxy * vec4(3, 5, 7, 9)); }"};

/* Each frame has a state of its own for every draw, but the pipelines are made once. */
static Shading programs[PROGRAM_COUNT];

static bool prepare_draw(void *draw, tw_context *context, tw_error *error) {
    (void)context, (void)error;
    spirv_draw_prepare(draw);
    return true;
}

static SpirvDraw *prepare(TestFrame *frame, Program program) {
    Shading *shading = &programs[program];
    if (!shading->pipeline)
        shading_begin(shading, &(Rig){.context = frame->context},
                      (SpirvPipelineDesc){
                          compile_glsl("vert", FORM_PLAIN, vertex_shader),
                          .fragment = compile_glsl("frag", FORM_PLAIN, fragment_shaders[program])});
    const SpirvDraw draw = {shading->pipeline, .uniforms = shading->uniforms, .color_slots = {0, 1},
                            .input_slots = {SPIRV_NO_SLOT, SPIRV_NO_SLOT}};
    SpirvDraw *kept = temporary_copy(&frame->made, &draw, sizeof draw);
    add_command(frame, (GpuCommand){COMMAND_HOST, .host = {prepare_draw, .data = kept}});
    return kept;
}

static tw_pipeline painted(const SpirvDraw *resources) {
    tw_pipeline pipeline = spirv_pipeline_interface(resources->pipeline)->pipeline;
    pipeline.depth_test = TW_COMPARE_ALWAYS;
    pipeline.depth_read_only = true;
    return pipeline;
}

static tw_draw *draw_with(TestFrame *frame, tw_pass_desc *pass, tw_pipeline pipeline,
                          const SpirvDraw *resources) {
    tw_draw *draw = add_draw(frame, pass, pipeline, (Look){0});
    draw->uniforms = resources;
    use_packed(frame, draw, make_grid(frame, 1, 5));
    return draw;
}

static void input_attachments_from_memory(TestFrame *frame, bool fixed) {
    const tw_store store = fixed ? TW_STORE_DISCARD : TW_STORE_KEEP;
    tw_texture *gbuffer[2] = {make_target(frame, TW_FORMAT_RGBA8, 1),
                              make_target(frame, TW_FORMAT_RGB10_A2, 1)};
    SpirvDraw *surface = prepare(frame, SURFACE), *light = fixed ? prepare(frame, LIGHT) : NULL;
    tw_pass_desc *pass =
        add_pass(frame, (tw_pass_desc){.colors = {{gbuffer[0], .store = store},
                                                  {gbuffer[1], .store = store},
                                                  {.texture = fixed ? frame->picture : NULL}},
                                       .depth.absent = true});
    draw_with(frame, pass, painted(surface), surface);
    if (fixed) {
        tw_pipeline pipeline = painted(light);
        pipeline.reads = 3;
        pipeline.writes = 4;
        light->color_slots[0] = 2;
        for (uint8_t i = 0; i < 2; i++) light->input_slots[i] = i;
        draw_with(frame, pass, pipeline, light)->begins_step = true;
        return;
    }
    light = prepare(frame, LIGHT);
    tw_binding bindings[2];
    for (int i = 0; i < 2; i++)
        bindings[programs[LIGHT].interface->input_textures[i]] =
            (tw_binding){.texture = gbuffer[i]};
    pass = add_pass(frame,
                    (tw_pass_desc){.colors = {{.texture = frame->picture}}, .depth.absent = true});
    tw_draw *draw = draw_with(frame, pass, painted(light), light);
    bind_textures(frame, draw, bindings, 2);
    light->textures = draw->textures;
}

static void discard_that_never_runs(TestFrame *frame, bool fixed) {
    const SpirvDraw *resources = prepare(frame, fixed ? SOLID : DISCARDING);
    tw_pass_desc *pass = add_pass(frame, (tw_pass_desc){.colors = {{.texture = frame->picture}}});
    for (int i = 0; i < 6; i++) draw_with(frame, pass, painted(resources), resources);
}

static void fat_vertices(TestFrame *frame, bool fixed) {
    const SpirvDraw *resources = prepare(frame, SOLID);
    tw_pass_desc *pass = add_pass(frame, (tw_pass_desc){.colors = {{.texture = frame->picture}}});
    (fixed ? use_packed : use_interleaved)(
        frame, draw_with(frame, pass, painted(resources), resources), make_grid(frame, 64, 32));
}

static const Hog hogs[] = {
    {"input attachments", input_attachments_from_memory, 0, ADVICE_GBUFFER_THROUGH_MEMORY, false},
    {"discard", discard_that_never_runs, 0, ADVICE_NEEDLESS_DISCARD, false},
    {"fat vertices", fat_vertices, 0, ADVICE_FAT_VERTICES, true},
};

START_TEST(a_hog_is_named_with_the_saving_of_its_fix) {
    check_hog(&hogs[_i]);
    for (Program i = 0; i < PROGRAM_COUNT; i++) shading_end(&programs[i]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_hog_is_named_with_the_saving_of_its_fix, 0,
                        sizeof hogs / sizeof *hogs);
}
