#include "tests/advice/frames.h"

#include <math.h>

#include "images/picture.h"
#include "runner/frame_time.h"

const char *const gpu_names[GPU_COUNT] = {"mali-g71", "gtx1080", "vega64"};

static void count_operations(tw_meter *meter, uint32_t count) {
    tw_count_operations(meter, &(tw_operations){{count}}, NULL);
}

static void place(const tw_vertex_batch *batch) {
    const Look *look = batch->uniforms;
    float size = look->size > 0 ? look->size : 1, left = look->x;
    for (uint32_t i = 0; i < batch->instance; i++) {
        left += size;
        size *= 1 - look->shrink;
    }
    TW_EACH_LANE (i, batch) {
        batch->out[0][i] = (left + batch->attribute[0][i] * size) * 2 - 1;
        batch->out[1][i] = (look->y + batch->attribute[1][i] * size) * 2 - 1;
        batch->out[2][i] = look->depth + batch->attribute[2][i];
        batch->out[3][i] = 1;
    }
    count_operations(batch->meter, 8);
}

static void pass_coordinates(const tw_vertex_batch *batch) {
    for (int k = 0; k < 2; k++)
        memcpy(batch->out[k], batch->attribute[3 + k], batch->lanes * sizeof(float));
    count_operations(batch->meter, 1);
}

void shade_noise(const tw_fragment_batch *batch) {
    const Look *look = batch->uniforms;
    for (uint32_t i = 0; i < batch->lanes; i++) {
        uint32_t bits =
            (uint32_t)batch->x[i] * 4099 + (uint32_t)batch->y[i] + tw_bits_of(look->depth);
        for (int k = 0; k < 8; k++) {
            bits = (bits ^ bits >> 15) * 0x9E3779B1U + 1;
            batch->out[k / 4][k % 4][i] =
                k % 4 == 3 ? 1 - look->transparency : (float)(bits >> 24) / 255;
        }
        batch->sample_mask[i] = UINT32_MAX;
    }
    count_operations(batch->meter, 1 + look->operations);
}

void shade_gradient(const tw_fragment_batch *batch) {
    TW_EACH_LANE (i, batch) {
        for (int k = 0; k < 4; k++) batch->out[0][k][i] = k < 2 ? batch->varying[k][i] : 1;
    }
    count_operations(batch->meter, 1);
}

void shade_texture(const tw_fragment_batch *batch) {
    const tw_coordinates at = tw_coordinates_from(batch, 0);
    batch->sample(batch, &at, &(tw_lookup){0, TW_RGBA, batch->out[0]}, 1);
    count_operations(batch->meter, 1);
}

/* It falls from 1 at the left edge to 1 less the transparency at the right. */
static void shade_alpha(const tw_fragment_batch *batch) {
    const Look *look = batch->uniforms;
    TW_EACH_LANE (i, batch) batch->out[0][3][i] = 1 - look->transparency * batch->x[i] / WIDTH;
    count_operations(batch->meter, 4);
}

tw_pipeline pipeline_with(void (*fragment)(const tw_fragment_batch *)) {
    return (tw_pipeline){{.position = place,
                          .varyings = pass_coordinates,
                          .alpha = shade_alpha,
                          .fragment = fragment},
                         .varying_count = 2,
                         .derivative_varyings = 3,
                         .alpha_cutoff = 0.5F};
}

#define KEEP(frame, value) temporary_copy(&(frame)->made, &(value), sizeof(value))

Grid make_grid(TestFrame *frame, uint32_t cells, uint32_t floats) {
    const uint32_t side = cells + 1;
    Grid grid = {temporary_memory(&frame->made, sizeof(float) * side * side * floats),
                 temporary_memory(&frame->made, sizeof(uint16_t) * 6 * cells * cells), floats,
                 side * side, 0};
    for (uint32_t v = 0; v < grid.vertex_count; v++) {
        const uint32_t column = v % side, row = v / side;
        float *vertex = grid.vertices + v * floats;
        vertex[0] = vertex[3] = (float)column / (float)cells;
        vertex[1] = vertex[4] = (float)row / (float)cells;
        for (uint32_t k = 5; k < floats; k++) vertex[k] = (float)(v + k) / 3;
        const uint32_t corners[] = {v, v + 1, v + side, v + 1, v + side + 1, v + side};
        for (int k = 0; k < 6 && column < cells && row < cells; k++)
            grid.indices[grid.index_count++] = (uint16_t)corners[k];
    }
    return grid;
}

void use_as_mesh(TestFrame *frame, tw_draw *draw, Grid grid) {
    uint32_t *indices = temporary_memory(&frame->made, grid.index_count * sizeof *indices);
    for (uint32_t i = 0; i < grid.index_count; i++) indices[i] = grid.indices[i];
    draw->mesh = temporary_mesh(&frame->made, &(tw_mesh_desc){TW_TRIANGLES,
                                                              grid.vertex_count,
                                                              {{grid.vertices, grid.floats, 0}},
                                                              indices,
                                                              grid.index_count});
}

static void use_buffers(TestFrame *frame, tw_draw *draw, Grid grid, const tw_vertex_buffer *buffers,
                        tw_vertex_attribute coordinates) {
    const tw_vertex_attribute attributes[] = {{.format = TW_FORMAT_RGB32F}, coordinates};
    const tw_vertices vertices = {
        .count = grid.index_count,
        .buffers =
            temporary_copy(&frame->made, buffers, (coordinates.buffer + 1) * sizeof *buffers),
        .buffer_count = coordinates.buffer + 1,
        .attributes = KEEP(frame, attributes),
        .attribute_count = 2,
        .indices = grid.indices,
        .index_bytes = 2};
    draw->mesh = NULL;
    draw->vertices = KEEP(frame, vertices);
}

void use_interleaved(TestFrame *frame, tw_draw *draw, Grid grid) {
    const uint32_t stride = grid.floats * 4;
    use_buffers(frame, draw, grid,
                &(tw_vertex_buffer){grid.vertices, grid.vertex_count * stride, .stride = stride},
                (tw_vertex_attribute){TW_FORMAT_RG32F, 0, 12, .varyings_only = true});
}

void use_packed(TestFrame *frame, tw_draw *draw, Grid grid) {
    float *positions = temporary_memory(&frame->made, grid.vertex_count * 12);
    int16_t *coordinates = temporary_memory(&frame->made, grid.vertex_count * 4);
    for (uint32_t v = 0; v < grid.vertex_count; v++) {
        const float *vertex = grid.vertices + v * grid.floats;
        memcpy(positions + v * 3, vertex, 12);
        for (uint32_t k = 0; k < 2; k++)
            coordinates[v * 2 + k] = (int16_t)lroundf(vertex[3 + k] * INT16_MAX);
    }
    use_buffers(frame, draw, grid,
                (tw_vertex_buffer[]){{positions, .bytes = grid.vertex_count * 12},
                                     {coordinates, .bytes = grid.vertex_count * 4}},
                (tw_vertex_attribute){TW_FORMAT_RG16_SNORM, 1, .varyings_only = true});
}

tw_draw *add_draw(TestFrame *frame, tw_pass_desc *pass, tw_pipeline pipeline, Look look) {
    ck_assert_uint_lt(pass->draw_count, MOST_DRAWS);
    tw_draw *draw = (tw_draw *)&pass->draws[pass->draw_count++];
    *draw = (tw_draw){KEEP(frame, pipeline), .uniforms = KEEP(frame, look)};
    use_as_mesh(frame, draw, make_grid(frame, 1, 5));
    return draw;
}

void bind_textures(TestFrame *frame, tw_draw *draw, const tw_binding *bindings, uint32_t count) {
    draw->textures = temporary_copy(&frame->made, bindings, count * sizeof *bindings);
    draw->texture_count = count;
}

void add_command(TestFrame *frame, GpuCommand command) {
    ck_assert_uint_lt(frame->list.count, MOST_COMMANDS);
    frame->commands[frame->list.count++] = (ListedCommand){command, {"", .role = PASS_OFF_PICTURE}};
}

tw_pass_desc *add_pass(TestFrame *frame, tw_pass_desc pass) {
    pass.draws = temporary_memory(&frame->made, MOST_DRAWS * sizeof(tw_draw));
    add_command(frame, (GpuCommand){COMMAND_PASS, .pass = pass});
    return &frame->commands[frame->list.count - 1].command.pass;
}

tw_texture *make_target(TestFrame *frame, tw_format format, uint32_t samples) {
    return temporary_texture(&frame->made,
                             &(tw_texture_desc){WIDTH, HEIGHT, format, .samples = samples});
}

static bool play_list(void *list, PassRunner *runner, tw_error *error) {
    return runner_execute_list(runner, list, error);
}

void frame_begin(TestFrame *frame, const char *gpu) {
    *frame = (TestFrame){.made.error = &frame->error, .gpu.name = gpu};
    ck_assert(tw_gpu_load(&frame->gpu.preset, gpu, NULL));
    frame->gpu.backend = frame->gpu.preset.backend;
    frame->gpu.settings = frame->gpu.preset.settings;
    frame->context = tw_context_create(&(tw_context_desc){.threads = 2}, NULL);
    frame->runner =
        runner_create(frame->context, (FrameSource){&frame->list, play_list, NULL}, NULL);
    frame->picture = make_target(frame, TW_FORMAT_RGBA8_SRGB, 1);
    frame->list = (CommandList){frame->commands, 0, frame->picture, 1};

    tw_texture *small =
        temporary_texture(&frame->made, &(tw_texture_desc){.width = 32, .height = 32});
    add_draw(frame, add_pass(frame, (tw_pass_desc){.colors = {{.texture = small}}}),
             pipeline_with(shade_noise), (Look){0});
    add_command(frame, (GpuCommand){COMMAND_DOWNLOAD, .transfer.from.texture = small});
}

void frame_end(TestFrame *frame) {
    runner_destroy(frame->runner);
    tw_context_destroy(frame->context);
    temporaries_free(&frame->made);
}

FrameCost frame_play(TestFrame *frame) {
    ck_assert_msg(!frame->made.failed &&
                      runner_configure(frame->runner, &frame->gpu, &frame->error) &&
                      runner_play(frame->runner, &(Watch){.itemizes = true}, &frame->error),
                  "%s", frame->error.message);
    runner_take(frame->runner, &frame->result);
    const tw_gpu gpu = gpu_as_run(&frame->gpu);
    return (FrameCost){frame_time_of(&gpu, &frame->result).seconds,
                       frame->result.whole.counters.value[TW_COUNTER_DRAM_BYTES]};
}

static uint64_t hash_of_picture(const TestFrame *frame) {
    uint64_t hash = 0;
    ck_assert(picture_hash(&frame->result.whole.pixels, &hash, NULL));
    return hash;
}

AdviceList frame_advise(TestFrame *frame) {
    const uint64_t hash = hash_of_picture(frame);
    AdviceList advice;
    ck_assert_msg(advise(&(AdviceRequest){frame->context, &frame->gpu, .frame = &frame->result},
                         &advice, &frame->error),
                  "%s", frame->error.message);
    ck_assert_uint_eq(hash_of_picture(frame), hash);
    return advice;
}

const AdviceItem *find_item(const AdviceList *advice, AdviceKind kind) {
    for (uint32_t i = 0; i < advice->count; i++) {
        if (advice->items[i].kind == kind) return &advice->items[i];
    }
    return NULL;
}

/* Whether the item has one of the draws that take longest, or without draws one of those passes. */
static bool names_the_costliest(const TestFrame *frame, const AdviceItem *item) {
    const tw_gpu gpu = gpu_as_run(&frame->gpu);
    const bool by_draw = item->draw_count && item->pass_count == 1;
    double longest = 0, longest_named = 0;
    for (uint32_t i = 0, number = 0; i < frame->list.count; i++) {
        const ListedCommand *listed = &frame->commands[i];
        if (!command_is_counted(listed)) continue;
        const PassResult *pass = &frame->result.passes[number++];
        const PassTime time = pass_time_of(&gpu, pass);
        const uint32_t draws = pass->kind == COMMAND_PASS ? listed->command.pass.draw_count : 0;
        for (uint32_t k = 0; k < (by_draw ? draws : 1); k++) {
            const double seconds =
                by_draw ? pass_time_share(&time, &gpu, &pass->draws[k].cost) : time.bound.seconds;
            longest = fmax(longest, seconds);
            for (uint32_t n = 0; n < (by_draw ? item->draw_count : item->pass_count); n++) {
                if (by_draw ? item->draws[n].pass == number - 1 && item->draws[n].draw == k
                            : item->passes[n] == number - 1)
                    longest_named = fmax(longest_named, seconds);
            }
        }
    }
    return longest > 0 && longest_named == longest && item->passes[0] != 0;
}

static FrameCost play_fixed(const Hog *hog, const char *gpu, uint64_t *hash) {
    TestFrame frame;
    frame_begin(&frame, gpu);
    hog->build(&frame, true);
    const FrameCost cost = frame_play(&frame);
    *hash = hash_of_picture(&frame);
    AdviceList advice = frame_advise(&frame);
    ck_assert_msg(!advice.count, "%s on %s: the fixed frame is told %s", hog->name, gpu,
                  advice.count ? advice.items->change : "");
    advice_free(&advice);
    frame_end(&frame);
    return cost;
}

static bool check_hog_on(const Hog *hog, const char *gpu) {
    uint64_t fixed_hash;
    const FrameCost fixed = play_fixed(hog, gpu, &fixed_hash);
    TestFrame frame;
    frame_begin(&frame, gpu);
    hog->build(&frame, false);
    const FrameCost before = frame_play(&frame);
    const uint64_t hash = hash_of_picture(&frame);
    AdviceList advice = frame_advise(&frame);
    const AdviceItem *item = find_item(&advice, hog->kind);
    const double bytes = (double)before.dram_bytes, time_saved = 1 - fixed.seconds / before.seconds,
                 bytes_saved = 1 - (double)fixed.dram_bytes / bytes;
    const bool saves =
        (time_saved >= 0.02 || bytes_saved >= 0.05) && time_saved > -0.02 && bytes_saved > -0.05;
    ck_assert_msg(!item == !saves, "%s on %s: the fix saves %.3f of the time and %.3f of the bytes",
                  hog->name, gpu, time_saved, bytes_saved);
    if (item) {
        ck_assert_msg(item == advice.items, "%s on %s: %s comes first", hog->name, gpu,
                      advice_kind_name(advice.items->kind));
        ck_assert_msg(names_the_costliest(&frame, item), "%s on %s: not the costliest", hog->name,
                      gpu);
        ck_assert(item->before.seconds == before.seconds &&
                  item->before.dram_bytes == before.dram_bytes);
        ck_assert_msg(fabs(item->after.seconds - fixed.seconds) <=
                              hog->tolerance * before.seconds &&
                          fabs((double)item->after.dram_bytes - (double)fixed.dram_bytes) <=
                              hog->tolerance * bytes,
                      "%s on %s: from %g s and %g bytes to %g and %g, but by hand %g and %g",
                      hog->name, gpu, before.seconds, bytes, item->after.seconds,
                      (double)item->after.dram_bytes, fixed.seconds, (double)fixed.dram_bytes);
        ck_assert_msg(hog->changes_picture || (isinf(item->psnr) && hash == fixed_hash),
                      "%s on %s: the picture changes", hog->name, gpu);
    }
    frame_play(&frame);
    ck_assert_uint_eq(hash_of_picture(&frame), hash);
    advice_free(&advice);
    frame_end(&frame);
    return saves;
}

void check_hog(const Hog *hog) {
    bool saves = false;
    for (int i = 0; i < GPU_COUNT; i++) saves |= check_hog_on(hog, gpu_names[i]);
    ck_assert_msg(saves, "%s: the fix saves nothing on any GPU", hog->name);
}
