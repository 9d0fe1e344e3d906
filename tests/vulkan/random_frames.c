/* Random frames give the same bits on every backend, thread count and instruction set, and
   when they are replayed from a capture. */
#include <stdio.h>

#include "tests/vulkan/harness.h"
#include "tests/vulkan/replays.h"

enum { SEEDS = 24, WIDTH = 53, HEIGHT = 37, PASSES = 4, COLORS = 3 };

static const char vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec4 color;
    layout(location = 0) out vec4 passed;
    void main() {
        const vec3 moved = position + 0.1 * sin(gl_InstanceIndex * position.zxy);
        gl_Position = vec4(moved, 1) * (0.5 + color.a);
        gl_PointSize = 1 + 9 * color.r;
        passed = color;
    });

/* The constant chooses among many shaders, which are then compiled only once. */
#define SHADER_BODY \
    "layout(constant_id = 0) const uint kind = 0;" \
    "layout(binding = 0) uniform sampler2D image;" \
    "layout(location = 0) in vec4 passed;" \
    "layout(location = 0) out vec4 color;" \
    "void shade() {" \
    "    color = passed;" \
    "    if ((kind & 1) != 0) color = mix(color, texture(image, 3 * passed.xy), 0.7);" \
    "    if ((kind & 2) != 0 && fract(5 * passed.b) < 0.3) discard;" \
    "    if ((kind & 4) != 0) color.rgb = pow(abs(normalize(color.rgb + 0.1)), vec3(2.2)) + " \
    "fwidth(passed.a);" \
    "}"

static const char *const fragments[] = {
    SHADER_BODY "void main() { shade(); }",
    SHADER_BODY "void main() { shade(); gl_FragDepth = passed.g; }",
    SHADER_BODY "layout(input_attachment_index = 0, binding = 1) uniform subpassInput below;"
                "void main() { shade(); color = abs(color - subpassLoad(below).gbra); }"};

typedef struct Results {
    uint64_t hashes[SEEDS];
    uint64_t samples; /* that passed, in all runs so far */
} Results;

static Results *results;

/* No expression rolls twice, since C leaves their order open. */
static TestRandom dice;

static uint32_t below(uint32_t limit) {
    return random_below(&dice, limit);
}

static float between(double low, double high) {
    return (float)random_between(&dice, low, high);
}

static VkStencilOpState random_face(void) {
    const uint32_t bits = random_bits(&dice);
    return (VkStencilOpState){
        bits & 7, bits >> 3 & 7, bits >> 6 & 7, (bits >> 9 & 7) | VK_COMPARE_OP_EQUAL,
        3,        255,           bits >> 12 & 3};
}

static void randomize_state(Pipeline *pipeline) {
    const uint32_t bits = random_bits(&dice);
    pipeline->topology = below(POINTS + 1);
    pipeline->raster = (VkPipelineRasterizationStateCreateInfo){
        .depthClampEnable = bits & 1,
        .polygonMode = bits >> 1 & 3 ? 0 : below(3),
        .cullMode = bits >> 3 & 1 ? VK_CULL_MODE_BACK_BIT : 0,
        .lineWidth = (float)(1 + (bits >> 4 & 3))};
    pipeline->multisample =
        (VkPipelineMultisampleStateCreateInfo){.sampleShadingEnable = !(bits >> 6 & 3),
                                               .minSampleShading = 1,
                                               .alphaToCoverageEnable = !(bits >> 8 & 7)};
    pipeline->depth = (VkPipelineDepthStencilStateCreateInfo){
        .depthTestEnable = (bits >> 11 & 3) != 0,
        .depthWriteEnable = (bits >> 13 & 3) != 0,
        .depthCompareOp = bits >> 15 & 3 ? VK_COMPARE_OP_LESS_OR_EQUAL : below(8),
        .stencilTestEnable = !(bits >> 17 & 3)};
    pipeline->depth.front = random_face();
    pipeline->depth.back = random_face();
    VkPipelineColorBlendAttachmentState *target = pipeline->targets;
    target->blendEnable = !below(3);
    target->srcColorBlendFactor = target->srcAlphaBlendFactor = below(10);
    target->dstColorBlendFactor = target->dstAlphaBlendFactor = below(10);
    target->colorWriteMask = below(4) ? 0 : below(16);
}

static void draw_at_random(const Image *texture, const Image *input) {
    const VkFilter filter = below(2);
    VkSampler sampler =
        CREATE(Sampler, .magFilter = filter, .minFilter = filter, .addressModeU = below(4));
    const uint32_t kind = below(8);
    Pipeline pipeline = {
        vertex, fragments[input ? 2 : !below(5)],
        .specialization =
            &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &kind},
        .bindings = {sampled_image(texture->view, sampler)}};
    if (input) pipeline.bindings[1] = input_attachment(input->view);
    randomize_state(&pipeline);
    use_pipeline(pipeline);
    Vertex vertices[24];
    for (Vertex *each = vertices; each < vertices + LENGTH_OF(vertices); each++) {
        each->x = between(-20, WIDTH + 20);
        each->y = between(-20, HEIGHT + 20);
        each->z = between(-0.1, 1.1);
        each->color = random_bits(&dice);
    }
    bind_vertices(vertices, LENGTH_OF(vertices));
    const uint32_t count = 3 + below(LENGTH_OF(vertices) - 3);
    vkCmdDraw(vk.commands, count, 1 + below(3), 0, 0);
}

static void fill_subpass(const Image *texture, const Image *input) {
    for (uint32_t draws = below(4); draws; draws--) {
        draw_at_random(texture, input);
        if (below(6)) continue;
        const VkClearAttachment clear = {
            1U << below(3) /* any aspect */, 0, {.color = {{0.5F, 0, 1, 1}}}};
        vkCmdClearAttachments(vk.commands, 1, &clear, 1,
                              &(VkClearRect){{{(int32_t)below(30), 5}, {20, 20}}, 0, 1});
    }
}

static Attached attach_at_random(const Image *image, bool has_contents) {
    Attached attached = {image, .loads = has_contents && below(2)};
    attached.clear.color.float32[0] = between(0.5, 1);
    return attached;
}

/* Each pass draws on two images and samples the third, which an earlier pass drew. */
static uint64_t draw_frame(uint32_t seed) {
    static const VkFormat formats[] = {
        VK_FORMAT_R8G8B8A8_UNORM,      VK_FORMAT_B8G8R8A8_SRGB,
        VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_B10G11R11_UFLOAT_PACK32};
    dice = (TestRandom){seed};
    const VkFormat format = formats[seed % LENGTH_OF(formats)];
    const uint32_t samples = below(2) ? 1 : 4U << below(3);
    Image colors[COLORS];
    for (int i = 0; i < COLORS; i++) {
        colors[i] = IMAGE(WIDTH, HEIGHT, .format = format);
        begin_rendering((Rendering){.colors = {attach_at_random(&colors[i], false)}});
        end_rendering();
    }
    const Image many = IMAGE(WIDTH, HEIGHT, .format = format, .samples = samples),
                depth = IMAGE(WIDTH, HEIGHT, .samples = samples,
                              .format = below(2) ? VK_FORMAT_D32_SFLOAT_S8_UINT
                                                 : VK_FORMAT_D16_UNORM_S8_UINT);
    VkQueryPool pool =
        CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = PASSES);
    vkCmdResetQueryPool(vk.commands, pool, 0, PASSES);
    for (uint32_t index = 0; index < PASSES; index++) {
        const uint32_t first = below(COLORS);
        const Image *input = &colors[first], *texture = &colors[(first + 2) % COLORS];
        Pass pass = {.subpasses = {{"0", .depth = "2"}, {"3", .inputs = "0", .depth = "2"}}};
        if (samples > 1)
            pass = (Pass){
                .subpasses = {{"1", .depth = "2", .resolves = "0"}, {"1", "0", "3", .depth = "2"}}};
        pass.attachments[0] = (Attached){input, .loads = true};
        pass.attachments[1] = attach_at_random(&many, index);
        pass.attachments[2] = attach_at_random(&depth, index);
        pass.attachments[3] = attach_at_random(&colors[(first + 1) % COLORS], true);
        vkCmdBeginQuery(vk.commands, pool, index, VK_QUERY_CONTROL_PRECISE_BIT);
        begin_pass(pass);
        fill_subpass(texture, NULL);
        next_subpass();
        fill_subpass(texture, input);
        end_rendering();
        vkCmdEndQuery(vk.commands, pool, index);
    }
    const size_t bytes = (size_t)WIDTH * HEIGHT * 8;
    uint64_t hash = 1, counts[PASSES];
    for (int i = 0; i < COLORS; i++) hash = hash_of(hash, read_image(&colors[i]).bytes, bytes);
    for (uint32_t i = 0; samples == 1 && i < 2; i++)
        hash = hash_of(
            hash,
            read_level(&depth, i ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT, 0)
                .bytes,
            bytes);
    OK(vkGetQueryPoolResults(vk.device, pool, 0, PASSES, sizeof counts, counts, 8,
                             VK_QUERY_RESULT_64_BIT));
    for (int i = 0; i < PASSES; i++) results->samples += counts[i];
    return hash_of(hash, counts, sizeof counts);
}

static void draw_frames(void) {
    open_instance(!results->samples);
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        open_device();
        results->hashes[seed] = draw_frame(seed);
        close_device();
    }
}

/* The layers check the first run. Every backend meets every instruction set and thread count. */
START_TEST(random_frames_have_one_hash) {
    results = share_memory(sizeof *results);
    run_apart("TILEWRIGHT_BACKEND=immediate TILEWRIGHT_THREADS=1 TILEWRIGHT_ISA=", draw_frames);
    const Results usual = *results;
    ck_assert_uint_gt(usual.samples, (uint64_t)SEEDS * PASSES * WIDTH * HEIGHT);
    uint32_t turn = 0;
    EACH_ISA(isa) {
        for (tw_backend backend = 0; backend < TW_BACKEND_COUNT; backend++) {
            char variables[128];
            snprintf(variables, sizeof variables,
                     "TILEWRIGHT_BACKEND=%s TILEWRIGHT_THREADS=%u TILEWRIGHT_ISA=%s",
                     tw_backend_describe(backend).name, 1 + 2 * ((turn + backend) % 2),
                     tw_isa_describe(isa).name);
            memset(results->hashes, 0, sizeof results->hashes);
            run_apart(variables, draw_frames);
            for (int seed = 0; seed < SEEDS; seed++)
                EXPECT(results->hashes[seed] == usual.hashes[seed], "seed %d differs with %s", seed,
                       variables);
        }
        turn++;
    }
}
END_TEST

static uint32_t captured_seed;

static void draw_captured_frame(void) {
    open_instance(false);
    open_device();
    results->hashes[0] = draw_frame(captured_seed);
}

START_TEST(random_frames_replay_from_their_captures) {
    results = share_memory(sizeof *results);
    for (captured_seed = 0; captured_seed < SEEDS; captured_seed++) {
        const char *backend = tw_backend_describe(captured_seed % TW_BACKEND_COUNT).name;
        char words[64];
        snprintf(words, sizeof words, "TILEWRIGHT_BACKEND=%s", backend);
        capture_program(words, draw_captured_frame);
        snprintf(words, sizeof words, "--backend %s", backend);
        expect_replay(words, 0, true);
    }
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    tcase_add_test(tests, random_frames_have_one_hash);
    tcase_add_test(tests, random_frames_replay_from_their_captures);
}
