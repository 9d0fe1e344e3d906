#include "tests/capture/frames.h"

#include "device/clear_shader.h"

static const char TINTED[] = UV COLOR "layout(binding = 0) uniform U { vec4 tint; };"
                                      "void main() { color = tint * vec4(uv.yx + 1, 1, 1); }",
                  SAMPLED[] = UV COLOR "layout(binding = 1) uniform sampler2D image;"
                                       "void main() { color = texture(image, uv * 1.5); }";

static const float ORANGE[] = {0.5F, 0.25F, 0.1F, 0.75F};

static tw_spirv_resources tinted(const float *tint) {
    return (tw_spirv_resources){.buffers = {{(float *)tint, 4 * sizeof *tint}}};
}

static tw_spirv_resources sampled(const tw_texture *texture, tw_sampler sampler) {
    return (tw_spirv_resources){.textures = {[1] = {texture, sampler}}};
}

static tw_mesh *two_triangles(Studio *studio) {
    static const float floats[][5] = {{-0.9F, -0.8F, 0, 0, -0.3F}, {0.7F, -0.5F, 0, 0, 0.3F},
                                      {-0.2F, 0.9F, 0, 0, 0},      {0.9F, 0.8F, 0, 0, -0.2F},
                                      {-0.6F, -0.2F, 0, 0, 0.2F},  {0.4F, -0.9F, 0, 0, 0}};
    return studio_mesh(studio,
                       (tw_mesh_desc){.vertex_count = 6, .attributes = {{*floats, .floats = 5}}});
}

/* Indices and two kinds of attribute lie in one buffer, of which the draws use only parts. */
static void draw_from_buffers(Studio *studio) {
    struct {
        float unused[64], places[8][2], shifts[4][3];
        uint16_t indices[8];
    } *data = studio_copy(studio, NULL, sizeof *data);
    for (int i = 0; i < 8; i++) {
        data->places[i][0] = (float)i * 0.2F - 0.9F;
        data->places[i][1] = i % 2 ? 0.1F : -0.7F;
        data->shifts[i / 2][i % 2] = (float)i * 0.08F;
    }
    memcpy(data->indices, (uint16_t[]){3, 4, 5, UINT16_MAX, 6, 7, 8, 9}, sizeof data->indices);
    const tw_vertex_buffer buffers[] = {
        {.data = data->places, .bytes = sizeof *data - sizeof data->unused},
        {data->shifts, sizeof data->shifts, .rate = TW_EACH_INSTANCE, .divisor = 2}};
    const tw_vertex_attribute attributes[] = {{.format = TW_FORMAT_RG32F},
                                              {TW_FORMAT_RGB32F, .buffer = 1}};
    const tw_vertices strip = {.assembly = TW_STRIP,
                               8,
                               buffers,
                               2,
                               attributes,
                               2,
                               data->indices,
                               2,
                               true,
                               -2,
                               .first_instance = 1};
    const tw_vertices lines = {TW_LINES, .count = 4, buffers, 2, attributes, .attribute_count = 2};
    const tw_spirv *shaders = studio_shaders(studio, PLACED, TINTED, PLACED_DESC);
    tw_pipeline state = tw_spirv_pipeline(shaders);
    state.depth_test = TW_COMPARE_LESS_EQUAL;
    state.stroke_width = 3;
    state.targets[0] = (tw_target){true,
                                   {TW_FACTOR_ONE, .destination = TW_FACTOR_CONSTANT_COLOR},
                                   .alpha.source = TW_FACTOR_ONE};
    state.blend_constant[1] = 0.8F;
    uint64_t passed = 0;
    tw_draw draws[3] = {
        studio_draw(studio, shaders, tinted(ORANGE),
                    (tw_draw){&state, .instance_count = 5, .vertices = &strip, .label = "strip"})};
    draws[1] = draws[0];
    draws[1].vertices = &lines;
    draws[1].samples_passed = &passed;
    draws[1].label = NULL;
    draws[2] = studio_draw(studio, shaders, tinted((float[]){0, 0.2F, 0.9F, 1}),
                           (tw_draw){&state, two_triangles(studio), .scissor = {4, 2, 30, 20},
                                     .float_viewport = &(tw_viewport){9.5F, 22, 30, -12, 0.1F, 1}});
    studio_begin(studio);
    studio_pass(studio, (tw_pass_desc){.colors = {{studio->picture, .clear = {0.1F, 0, 0.2F, 1}}},
                                       .draws = draws,
                                       .draw_count = 3,
                                       .label = "buffers"});
}

static void draw_to_texture(Studio *studio) {
    const tw_texture *blocks = studio_texture(
        studio, (tw_texture_desc){10, 6, .compression = {TW_CODEC_BC1_RGB, 4, 4},
                                  .levels = {studio_noise(studio, 48, 1)}, .level_count = 1});
    tw_texture *levels = studio_texture(
        studio, (tw_texture_desc){32, 32, TW_FORMAT_RGBA16F, .level_count = 2, .layers = 2});
    tw_texture_set_label(levels, "levels");
    const tw_texture *view = studio_view(
        studio, levels,
        (tw_texture_view_desc){.first_layer = 1, .layer_count = 1, .swizzle = {TW_SWIZZLE_B}});
    studio_begin(studio);
    studio_cover(
        studio, (tw_color_attachment){levels, .layer = 1}, SAMPLED,
        sampled(blocks, (tw_sampler){TW_WRAP_BORDER, TW_WRAP_MIRROR, .border = {1, 0, 1, 1}}));
    studio_run(studio, (GpuCommand){COMMAND_BLIT, .transfer = {{levels, .layer = 1},
                                                               {levels, .level = 1, .layer = 1},
                                                               .flip = {true}}});
    studio_cover(studio, (tw_color_attachment){.texture = studio->picture}, SAMPLED,
                 sampled(view, (tw_sampler){.anisotropy = 2, .bias = 0.3F}));
    studio_run(studio,
               (GpuCommand){COMMAND_CLEAR, .transfer = {.to = {studio->picture, .x = 3, .width = 5},
                                                        .color = {0, 1, 0, 1}}});
    studio_run(studio,
               (GpuCommand){COMMAND_COPY, .transfer = {{studio->picture, .width = 9, .height = 7},
                                                       .to = {studio->picture, .x = 30, .y = 15}}});
}

/* A G-buffer that never leaves the pass, a clear inside it, and a stencil. */
static void draw_in_steps(Studio *studio) {
    static const char
        fill[] = UV "layout(location = 1) out vec4 surface;"
                    "void main() {"
                    "  if (length(uv) < 0.2) discard;"
                    "  surface = vec4(uv, gl_FragCoord.z, 1);"
                    "}",
        light[] =
            COLOR "layout(input_attachment_index = 1, binding = 2) uniform subpassInput surface;"
                  "layout(push_constant) uniform P { vec4 tint; };"
                  "void main() { color = abs(subpassLoad(surface)) + tint * 0.2; }";
    const tw_spirv *filling = studio_shaders(studio, PLACED, fill, PLACED_DESC),
                   *lighting =
                       studio_shaders(studio, NULL, light, (tw_spirv_desc){.label = "light"});
    tw_pipeline marks = tw_spirv_pipeline(filling), tests = tw_spirv_pipeline(lighting);
    marks.stencil_front = marks.stencil_back =
        (tw_stencil_face){.on_pass = TW_STENCIL_REPLACE, .reference = 3};
    tests.stencil_front = tests.stencil_back = (tw_stencil_face){TW_COMPARE_EQUAL, .reference = 3};
    tests.depth_test = TW_COMPARE_ALWAYS;
    const ClearColors colors = {2, {[1] = {0.9F, 0.1F, 0.6F, 1}}};
    const tw_pipeline clears = {
        {.position = clear_shade_positions, .fragment = clear_shade_fragments},
        .writes = colors.slots,
        .depth_test = TW_COMPARE_ALWAYS};
    const tw_draw draws[] = {studio_draw(studio, filling, (tw_spirv_resources){0},
                                         (tw_draw){&marks, .mesh = two_triangles(studio)}),
                             {&clears, .uniforms = &colors, .scissor = {10, 4, 8, 9},
                              .vertices = &(tw_vertices){.count = 3}},
                             studio_draw(studio, lighting,
                                         (tw_spirv_resources){.push_constants = ORANGE,
                                                              .push_constant_bytes = sizeof ORANGE},
                                         (tw_draw){&tests, .begins_step = true})};
    studio_begin(studio);
    studio_pass(studio, (tw_pass_desc){.colors = {{studio->picture, .clear = {0, 0, 0, 1}},
                                                  {.format = TW_FORMAT_RGBA16F}},
                                       .stencil.enabled = true,
                                       .draws = draws,
                                       .draw_count = 3});
}

/* The samples and the depths come from before the frame. */
static void draw_with_samples(Studio *studio) {
    tw_spirv_desc desc = PLACED_DESC;
    desc.samples = 4;
    const tw_spirv *shaders = studio_shaders(studio, PLACED, TINTED, desc);
    tw_texture *samples = studio_texture(studio, (tw_texture_desc){.samples = 4}),
               *depths = studio_texture(studio,
                                        (tw_texture_desc){.format = TW_FORMAT_R32F, .samples = 4});
    const tw_pipeline state = tw_spirv_pipeline(shaders);
    tw_draw draw = studio_draw(studio, shaders, tinted(ORANGE),
                               (tw_draw){&state, .mesh = two_triangles(studio)});
    tw_pass_desc pass = {.colors = {{samples, .clear = {0, 0.1F, 0, 1}}},
                         .depth.texture = depths,
                         .draws = &draw,
                         .draw_count = 1};
    studio_pass(studio, pass);
    studio_begin(studio);
    draw.viewport = (tw_rect){5, 0, 35, 19};
    pass.colors[0].load = pass.depth.load = TW_LOAD_KEEP;
    pass.colors[0].resolved.texture = studio->picture;
    studio_pass(studio, pass);
    studio_run(studio,
               (GpuCommand){COMMAND_RESOLVE,
                            .transfer = {{samples, .x = 12, .y = 6, .width = 12, .height = 8},
                                         .to = {.texture = studio->picture},
                                         .resolve = TW_RESOLVE_FIRST_SAMPLE}});
}

/* Between passes the host writes a buffer, and a texture in two ways. */
static void draw_with_host_changes(Studio *studio) {
    static const char both[] = UV COLOR "layout(binding = 0) uniform U { vec4 tint; };"
                                        "layout(binding = 1) uniform sampler2D image;"
                                        "void main() { color = texture(image, uv * 3) * tint; }";
    float *tint = studio_copy(studio, ORANGE, sizeof ORANGE);
    tw_texture *image = studio_texture(
        studio, (tw_texture_desc){4, 4, .levels = {studio_noise(studio, 64, 3)}, .level_count = 1});
    const tw_spirv *shaders = studio_shaders(studio, NULL, both, (tw_spirv_desc){0});
    tw_spirv_resources resources = tinted(tint);
    resources.textures[1].texture = image;
    studio_begin(studio);
    for (uint32_t part = 0; part < 4; part++) {
        const tw_draw draw = studio_draw(studio, shaders, resources, (tw_draw){0});
        studio_pass(studio, (tw_pass_desc){.colors = {{.texture = studio->picture}},
                                           .draws = &draw,
                                           .draw_count = 1,
                                           .area = {part * 9, 0, 9, STUDIO_HEIGHT}});
        tint[part % 3] += 0.4F;
        uint8_t read_back[16 * 4];
        if (part == 1)
            ck_assert(
                tw_download(studio->context, &(tw_region){studio->picture, .width = 4, .height = 4},
                            read_back, NULL, NULL) &&
                tw_upload(studio->context, &(tw_region){.texture = image}, read_back, NULL, NULL));
        if (part != 2) continue;
        memset(tw_texture_pixels(image, 0).data, 255, 8);
        tw_texture_written(image);
    }
}

/* The frame reads what the one before has left, and then replaces it. */
static void draw_with_feedback(Studio *studio) {
    tw_texture *history = studio_texture(studio, (tw_texture_desc){0});
    studio_cover(studio, (tw_color_attachment){.texture = history}, TINTED, tinted(ORANGE));
    for (int frame = 0; frame < 2; frame++) {
        if (frame) studio_begin(studio);
        studio_cover(studio, (tw_color_attachment){.texture = studio->picture}, SAMPLED,
                     sampled(history, (tw_sampler){0}));
        studio_run(studio, (GpuCommand){COMMAND_COPY, .transfer = {{.texture = studio->picture},
                                                                   .to = {.texture = history}}});
    }
}

static void draw_in_views(Studio *studio) {
    static const tw_view views[] = {{{0, 0, 20, 24}, {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}},
                                    {{20, 0, 20, 24}, {{-1}, {0, 0.5F}, {0, 0, 1}, {0, 0, 0, 1}}}};
    const tw_spirv *shaders = studio_shaders(studio, PLACED, TINTED, PLACED_DESC);
    tw_pipeline state = tw_spirv_pipeline(shaders);
    state.tessellation_level = 2;
    state.polygon_mode = TW_POLYGON_LINE;
    const tw_draw draw =
        studio_draw(studio, shaders, tinted(ORANGE),
                    (tw_draw){&state, two_triangles(studio), .views = views, .view_count = 2});
    studio_begin(studio);
    studio_pass(studio, (tw_pass_desc){.colors = {{studio->picture, .clear = {0, 0, 0, 1}}},
                                       .depth.reversed = true,
                                       .draws = &draw,
                                       .draw_count = 1});
}

const SampleFrame sample_frames[] = {
    {"buffers", draw_from_buffers},     {"texture", draw_to_texture},
    {"steps", draw_in_steps},           {"samples", draw_with_samples},
    {"compute", draw_what_is_computed}, {"host", draw_with_host_changes},
    {"feedback", draw_with_feedback},   {"views", draw_in_views},
    {"shapes", draw_from_every_shape},
};
const int sample_frame_count = sizeof sample_frames / sizeof *sample_frames;
