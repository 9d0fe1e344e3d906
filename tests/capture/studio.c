#include "tests/capture/studio.h"

#include <stdlib.h>

#include "tests/spirv/compiled.h"

#define KEEP(studio, list, count, made) \
    do { \
        EXPECT(made, "%s", error.message); \
        EXPECT((studio)->count < STUDIO_OBJECTS, "the studio is full"); \
        (studio)->list[(studio)->count++] = made; \
    } while (0)

Studio *studio_create(GpuOptions gpu, bool records) {
    Studio *studio = calloc(1, sizeof *studio);
    ck_assert_ptr_nonnull(studio);
    studio->context = new_context();
    studio->gpu = gpu;
    studio->gpu.settings = gpu_pass_settings(&gpu);
    studio->records = records;
    studio->picture = studio_texture(studio, (tw_texture_desc){0});
    return studio;
}

void studio_destroy(Studio *studio) {
    tw_capture_cancel(studio->capture);
    tw_context_destroy(studio->context);
    tw_memory_destroy(studio->memory);
    while (studio->texture_count) tw_texture_destroy(studio->textures[--studio->texture_count]);
    while (studio->mesh_count) tw_mesh_destroy(studio->meshes[--studio->mesh_count]);
    while (studio->shader_count) tw_spirv_destroy(studio->shaders[--studio->shader_count]);
    while (studio->bound_count) tw_spirv_bound_destroy(studio->bound[--studio->bound_count]);
    pool_free(&studio->pool);
    free(studio);
}

void studio_begin(Studio *studio) {
    if (studio->has_begun) return;
    studio->has_begun = true;
    studio->counters = (tw_counters){0};
    /* A capture holds no caches and no tile signatures from earlier frames. */
    for (uint32_t i = 0; i < studio->texture_count; i++) tw_texture_written(studio->textures[i]);
    if (studio->gpu.name) ck_assert(studio->memory = tw_memory_create(&studio->gpu.preset, NULL));
    if (studio->records) ck_assert(studio->capture = tw_capture_begin(studio->context, NULL));
}

Outcome studio_end(Studio *studio, const char *path) {
    tw_error error;
    tw_capture *capture = studio->capture;
    studio->capture = NULL;
    EXPECT(!capture || tw_capture_end(capture, studio->picture, path, &error), "%s", error.message);
    Outcome outcome = {pixels_hash(tw_texture_pixels(studio->picture, 0)),
                       .counters = studio->counters};
    if (studio->memory) outcome.traffic = tw_memory_take_traffic(studio->memory);
    return outcome;
}

tw_texture *studio_texture(Studio *studio, tw_texture_desc desc) {
    tw_error error;
    if (!desc.width) {
        desc.width = STUDIO_WIDTH;
        desc.height = STUDIO_HEIGHT;
    }
    tw_texture *texture = tw_texture_create(&desc, &error);
    KEEP(studio, textures, texture_count, texture);
    return texture;
}

tw_texture *studio_view(Studio *studio, tw_texture *texture, tw_texture_view_desc desc) {
    tw_error error;
    tw_texture *view = tw_texture_view(texture, &desc, &error);
    KEEP(studio, textures, texture_count, view);
    return view;
}

tw_mesh *studio_mesh(Studio *studio, tw_mesh_desc desc) {
    tw_error error;
    tw_mesh *mesh = tw_mesh_create(&desc, &error);
    KEEP(studio, meshes, mesh_count, mesh);
    return mesh;
}

void *studio_copy(Studio *studio, const void *data, size_t bytes) {
    void *copy = pool_allocate(&studio->pool, bytes);
    ck_assert_ptr_nonnull(copy);
    return data ? memcpy(copy, data, bytes) : copy;
}

uint8_t *studio_noise(Studio *studio, size_t count, uint64_t seed) {
    uint8_t *bytes = studio_copy(studio, NULL, count);
    TestRandom random = {seed};
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)random_bits(&random);
    return bytes;
}

/* A frame is drawn many times in a test, and the compiler is slow to start. */
static tw_spirv_code compiled(const char *stage, const char *text) {
    static struct {
        const char *text;
        tw_spirv_code code;
    } known[STUDIO_OBJECTS];
    uint32_t i = 0;
    if (!text) return (tw_spirv_code){0};
    while (known[i].text && known[i].text != text) i++;
    if (known[i].text) return known[i].code;
    const SpirvSource source = compile_glsl(stage, FORM_PLAIN, text);
    const size_t bytes = source.word_count * sizeof *source.words;
    uint32_t *words = malloc(bytes);
    ck_assert_ptr_nonnull(words);
    known[i].text = text;
    return known[i].code = (tw_spirv_code){memcpy(words, source.words, bytes), .bytes = bytes};
}

static tw_spirv *translated(Studio *studio, const tw_spirv_desc *desc) {
    tw_error error;
    tw_spirv *shaders = tw_spirv_create(studio->context, desc, &error);
    KEEP(studio, shaders, shader_count, shaders);
    return shaders;
}

tw_spirv *studio_shaders(Studio *studio, const char *vertex, const char *fragment,
                         tw_spirv_desc desc) {
    static const char cover[] = "layout(location = 0) out vec2 uv;"
                                "void main() {"
                                "  uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;"
                                "  gl_Position = vec4(uv * 2 - 1, 0.5, 1);"
                                "}";
    desc.vertex = compiled("vert", vertex ? vertex : cover);
    desc.fragment = compiled("frag", fragment);
    return translated(studio, &desc);
}

tw_spirv *studio_compute(Studio *studio, const char *text) {
    return translated(studio, &(tw_spirv_desc){.compute = compiled("comp", text)});
}

tw_draw studio_draw(Studio *studio, const tw_spirv *shaders, tw_spirv_resources resources,
                    tw_draw draw) {
    static const tw_vertices three = {.count = 3};
    tw_error error;
    if (!draw.mesh && !draw.vertices) draw.vertices = &three;
    if (!draw.pipeline) {
        tw_pipeline state = tw_spirv_pipeline(shaders);
        state.depth_test = TW_COMPARE_ALWAYS;
        state.depth_read_only = true;
        draw.pipeline = studio_copy(studio, &state, sizeof state);
    }
    tw_spirv_bound *bound = tw_spirv_bind(shaders, &resources, &draw, &error);
    KEEP(studio, bound, bound_count, bound);
    return draw;
}

void studio_run(Studio *studio, GpuCommand command) {
    tw_error error;
    tw_counters counters = {0};
    EXPECT(command_submit(studio->context, &command, &counters, studio->memory, &error), "%s",
           error.message);
    tw_context_finish(studio->context);
    tw_counters_add(&studio->counters, &counters, studio->gpu.backend, &studio->gpu.settings);
}

void studio_pass(Studio *studio, tw_pass_desc pass) {
    pass.backend = studio->gpu.backend;
    pass.settings = &studio->gpu.settings;
    studio_run(studio, (GpuCommand){COMMAND_PASS, .pass = pass});
}

void studio_dispatch(Studio *studio, const tw_spirv *shaders, tw_spirv_resources resources,
                     uint32_t across, uint32_t down) {
    tw_error error;
    GpuCommand command = {COMMAND_DISPATCH, .dispatch = {.group_count = {across, down}}};
    tw_spirv_bound *bound = tw_spirv_bind_dispatch(shaders, &resources, &command.dispatch, &error);
    KEEP(studio, bound, bound_count, bound);
    studio_run(studio, command);
}

void studio_cover(Studio *studio, tw_color_attachment target, const char *fragment,
                  tw_spirv_resources resources) {
    const tw_draw draw =
        studio_draw(studio, studio_shaders(studio, NULL, fragment, (tw_spirv_desc){0}), resources,
                    (tw_draw){0});
    studio_pass(
        studio,
        (tw_pass_desc){.colors = {target}, .depth.absent = true, .draws = &draw, .draw_count = 1});
}
