#include "app/inspect/draw_details.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/report/numbers.h"
#include "app/report/text.h"
#include "app/run/descriptions.h"
#include "base/array.h"
#include "base/integers.h"
#include "base/require.h"
#include "device/describe.h"
#include "runner/display.h"

static void TW_PRINTF(3, 4) add(DrawDetails *details, const char *label, const char *format, ...) {
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    const DetailLine made = {label ? pool_print(&details->pool, "%s", label) : NULL,
                             .value = *value ? pool_print(&details->pool, "%s", value) : NULL};
    DetailLine *line = ARRAY_APPEND(details->lines, details->count);
    if (line) *line = made;
    details->out_of_memory |= !line || (label && !made.label) || (*value && !made.value);
}

static void add_heading(DrawDetails *details, const char *title) {
    add(details, title, "%s", "");
}

static void add_geometry(DrawDetails *details, const tw_draw *draw) {
    static const char *const topologies[] = {
        [TW_TRIANGLES] = "triangles", [TW_LINES] = "lines", [TW_POINTS] = "points"};
    const tw_vertices *vertices = draw->vertices;
    if (vertices) {
        static const char *const assemblies[] = {"a list", "a strip", "a fan"};
        uint32_t bytes = 0;
        for (uint32_t i = 0; i < vertices->attribute_count; i++)
            bytes += tw_format_describe(vertices->attributes[i].format).bytes;
        add(details, "Geometry", "%s of %s", assemblies[vertices->assembly],
            topologies[vertices->topology]);
        add(details, vertices->indices ? "Indices" : "Vertices", "%s",
            numeral_whole(vertices->count).text);
        add(details, "Attributes", "%u, of %u bytes", vertices->attribute_count, bytes);
    } else {
        const MeshContents mesh = mesh_measure(draw->mesh);
        add(details, "Geometry", "a mesh of %s", topologies[mesh.topology]);
        add(details, "Vertices", "%s, of %u floats", numeral_whole(mesh.vertex_count).text,
            mesh.floats);
    }
    if (draw->instance_count > 1) add(details, "Instances", "%u", draw->instance_count);
    add(details, "Varyings", "%u floats", draw->pipeline->varying_count);
}

static bool uses_stencil(const tw_stencil_face *face) {
    return (face->compare && face->compare != TW_COMPARE_ALWAYS) || face->on_fail ||
           face->on_depth_fail || face->on_pass;
}

static const char *blending_of(const tw_pipeline *state) {
    static const char *const blends[] = {"off", "over", "add", "multiply"};
    for (int i = 0; i < TW_MAX_COLORS; i++) {
        if (state->targets[i].blends) return "by factors";
    }
    return state->logic_op ? "a logic operation" : blends[state->blend];
}

static void add_state(DrawDetails *details, const tw_pipeline *state, bool reversed) {
    static const char *const culls[] = {"none", "back faces", "front faces"},
                             *const tests[] = {"never",
                                               "less",
                                               "equal",
                                               "less or equal",
                                               "greater",
                                               "not equal",
                                               "greater or equal",
                                               "always",
                                               "never"};
    /* The core's less means nearer, which in reversed depth is the greater number. */
    uint32_t test = state->depth_test ? state->depth_test : TW_COMPARE_LESS;
    if (reversed && !(test & TW_COMPARE_LESS) != !(test & TW_COMPARE_GREATER))
        test ^= TW_COMPARE_LESS | TW_COMPARE_GREATER;
    add(details, "Culling", "%s", culls[state->cull]);
    add(details, "Depth test", "%s, %s", tests[test],
        state->depth_read_only ? "no write"
        : state->writes_depth  ? "written by the shader"
                               : "written");
    if (uses_stencil(&state->stencil_front) || uses_stencil(&state->stencil_back))
        add(details, "Stencil", "on");
    add(details, "Blending", "%s", blending_of(state));
    if (state->discards || state->alpha_mode)
        add(details, "Discards",
            state->alpha_mode == TW_ALPHA_TO_COVERAGE ? "alpha to coverage" : "yes");
    if (state->sample_shading) add(details, "Shades", "each sample");
}

static void add_loss(DrawDetails *details, const char *saving, uint32_t reasons) {
    static const char *const words[] = {"its stencil test",    "its depth test",   "its alpha test",
                                        "its discard",         "its depth output", "its stores",
                                        "blending or reading", "its fewer targets"};
    char text[256] = "";
    size_t used = 0;
    for (uint32_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (reasons >> i & 1)
            used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", used ? ", " : "",
                                     words[i]);
    }
    if (used) add(details, NULL, "%s is lost to %s.", saving, text);
}

static void add_losses(DrawDetails *details, const tw_losses *losses, tw_backend backend) {
    add_loss(details, "Early Z", losses->early_z);
    if (backend == TW_BACKEND_BIFROST) {
        add_loss(details, "Forward pixel kill", losses->forward_kill | losses->hiding);
    } else {
        add_loss(details, "Hierarchical Z", losses->hierarchical_z);
    }
    if (backend == TW_BACKEND_VEGA)
        add_loss(details, "Deferred shading", losses->deferred_shading | losses->hiding);
}

static void add_work(DrawDetails *details, const tw_cost *cost) {
    static const tw_counter listed[] = {
        TW_COUNTER_TRIANGLES_IN,      TW_COUNTER_TRIANGLES_VISIBLE, TW_COUNTER_QUADS_RASTERIZED,
        TW_COUNTER_FRAGMENTS_SHADED,  TW_COUNTER_SHADER_ARITHMETIC, TW_COUNTER_SHADER_HALF,
        TW_COUNTER_SHADER_SPECIAL,    TW_COUNTER_SHADER_TEXTURE,    TW_COUNTER_SHADER_LOAD_STORE,
        TW_COUNTER_VERTEX_OPERATIONS, TW_COUNTER_SHADER_HELPER,     TW_COUNTER_SHADER_DIVERGED,
        TW_COUNTER_SHADER_UNKNOWN};
    for (const tw_counter *each = listed; each < listed + sizeof listed / sizeof *listed; each++) {
        if (cost->counters.value[*each] || !tw_counter_needs_memory_model(*each))
            add(details, tw_counter_describe(*each).name, "%s",
                numeral_whole(cost->counters.value[*each]).text);
    }
}

/* It shows the first layer of the smallest level that is large enough. */
static bool make_thumbnail(Bitmap *thumbnail, const tw_texture *texture, tw_context *context,
                           tw_error *error) {
    tw_texture_view_desc view = texture_describe_view(texture);
    if (view.shape == TW_SHAPE_BUFFER || view.shape == TW_SHAPE_1D) return true;
    tw_extent extent = tw_texture_extent(texture, 0);
    for (uint32_t level = 1; level < view.level_count; level++) {
        const tw_extent next = tw_texture_extent(texture, level);
        if (max_uint(next.width, next.height) < THUMBNAIL_SIDE) break;
        extent = next;
        view.first_level++;
    }
    const uint32_t by = divide_up(max_uint(extent.width, extent.height), THUMBNAIL_SIDE);
    if (!bitmap_resize(thumbnail, (int32_t)divide_up(extent.width, by),
                       (int32_t)divide_up(extent.height, by), error))
        return false;
    const tw_pixels pixels = bitmap_pixels(thumbnail);
    memset(pixels.data, 0, pixels.row_bytes * pixels.height);
    const tw_region region = {texture_base(texture), view.first_level, .layer = view.first_layer,
                              .width = extent.width, .height = extent.height};
    return display_shrunk(context, &region, &pixels, error);
}

static bool add_textures(DrawDetails *details, const tw_draw *draw, tw_context *context,
                         tw_error *error) {
    for (uint32_t i = 0, listed = 0; i < draw->texture_count; i++) {
        const tw_texture *texture = draw->textures[i].texture;
        for (uint32_t k = 0; k < i; k++)
            texture = draw->textures[k].texture == texture ? NULL : texture;
        if (!texture) continue;
        if (!listed++) add_heading(details, "Textures");
        const tw_texture_desc desc = texture_describe(texture_base(texture));
        add(details, name_texture(texture).text, "%s", describe_texture(&desc).text);
        if (context && !details->out_of_memory &&
            !make_thumbnail(&details->lines[details->count - 1].thumbnail, texture, context, error))
            return false;
    }
    return true;
}

bool draw_details_find(DrawDetails *details, const FrameResult *frame, const PassRunner *runner,
                       DrawPlace place, tw_context *context, tw_error *error) {
    draw_details_free(details);
    const GpuCommand *command = command_list_pass(&frame->list, place.pass);
    const uint32_t count = command && command->kind == COMMAND_PASS ? command->pass.draw_count : 0;
    REQUIRE(place.draw < count, "there is no draw %s; pass %u has %u", describe_place(place).text,
            place.pass + 1, count);
    const tw_draw *draw = &command->pass.draws[place.draw];
    const PassResult *pass = &frame->passes[place.pass];
    const DrawName name = runner_name(runner, draw, 0);
    const ObjectNames names = object_names(&name);
    char title[64];
    snprintf(title, sizeof title, "Draw %.24s", describe_place(place).text);
    add_heading(details, title);
    add(details, "Name", "%s", names.node);
    if (!name.full_screen) add(details, "Material", "%s", names.material);
    if (name.shader) add(details, "Shader", "%s", name.shader);
    if (name.shader_details) add(details, NULL, "%s", name.shader_details);
    add_heading(details, "State");
    add_geometry(details, draw);
    add_state(details, draw->pipeline, command->pass.depth.reversed);
    add_losses(details, &pass->draws[place.draw].losses, pass->backend);
    if (!add_textures(details, draw, context, error)) return false;
    add_heading(details, "Work");
    add_work(details, &pass->draws[place.draw].cost);
    return !details->out_of_memory || TW_OUT_OF_MEMORY(error);
}

void draw_details_free(DrawDetails *details) {
    for (uint32_t i = 0; i < details->count; i++) bitmap_free(&details->lines[i].thumbnail);
    free(details->lines);
    pool_free(&details->pool);
    *details = (DrawDetails){0};
}

void draw_details_write(FILE *stream, const DrawDetails *details) {
    enum { LABEL_WIDTH = 20 };
    for (const DetailLine *line = details->lines; line < details->lines + details->count; line++) {
        if (line->value) fputs("  ", stream);
        if (line->label) text_write(stream, TEXT_PLAIN, line->label);
        if (line->label && line->value) {
            const int room = LABEL_WIDTH - text_letters(line->label);
            fprintf(stream, "%*s", room > 2 ? room : 2, "");
        }
        if (line->value) text_write(stream, TEXT_PLAIN, line->value);
        fputc('\n', stream);
    }
}
