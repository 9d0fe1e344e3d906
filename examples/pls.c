/* Pixel local storage: transparency that needs no sorting. One step sums each pixel's colors and
   counts them, and a second shows their mean. On Bifrost the sums never leave the tile. */
#include <stdio.h>
#include <tilewright/tilewright.h>

/* The first local shares its bytes with the color attachment, so the sums take the second. */
enum { SUMS = TW_SLOT_LOCAL + 1, PANES = 6 };

typedef struct Pane {
    float degrees, size, reach, color[3];
} Pane;

static void place(const tw_vertex_batch *batch) {
    const Pane *pane = batch->uniforms;
    const float c = (float)tw_cos_degrees(pane->degrees), s = (float)tw_sin_degrees(pane->degrees);
    TW_EACH_LANE (i, batch) {
        float x = batch->attribute[0][i] * pane->size + pane->reach;
        float y = batch->attribute[1][i] * pane->size;
        tw_vec3_store(batch->out, i, (tw_vec3){c * x - s * y, s * x + c * y, 0.5F});
        batch->out[3][i] = 1;
    }
}

static void add(const tw_fragment_batch *batch) {
    const Pane *pane = batch->uniforms;
    for (int k = 0; k < 4; k++) {
        const float amount = k < 3 ? pane->color[k] : 1;
        TW_EACH_LANE (i, batch) batch->out[SUMS][k][i] = batch->stored[SUMS][k][i] + amount;
    }
}

static void show_mean(const tw_fragment_batch *batch) {
    tw_lanes *sums = batch->stored[SUMS], *color = batch->out[TW_SLOT_COLOR];
    TW_EACH_LANE (i, batch) {
        /* The white background counts as one more pane. */
        tw_vec3 total = tw_vec3_add(tw_vec3_load(sums, i), (tw_vec3){1, 1, 1});
        tw_vec3_store(color, i, tw_vec3_scale(total, 1 / (sums[3][i] + 1)));
        color[3][i] = 1;
    }
}

static bool draw(tw_context *context, const tw_mesh *mesh, tw_texture *target, const char *path,
                 tw_error *error) {
    static const Pane screen = {.size = 4},
                      panes[PANES] = {{0, 0.6F, 0.3F, {1, 0, 0}},   {60, 0.6F, 0.3F, {1, 1, 0}},
                                      {120, 0.6F, 0.3F, {0, 1, 0}}, {180, 0.6F, 0.3F, {0, 1, 1}},
                                      {240, 0.6F, 0.3F, {0, 0, 1}}, {300, 0.6F, 0.3F, {1, 0, 1}}};
    const tw_pipeline adding = {.shader = {.position = place, .fragment = add},
                                .reads = 1 << SUMS,
                                .writes = 1 << SUMS,
                                .depth_read_only = true};
    const tw_pipeline showing = {.shader = {.position = place, .fragment = show_mean},
                                 .reads = 1 << SUMS};
    tw_draw draws[PANES + 1];
    for (int i = 0; i < PANES; i++) {
        draws[i] = (tw_draw){.pipeline = &adding, .mesh = mesh, .uniforms = &panes[i]};
    }
    draws[PANES] =
        (tw_draw){.pipeline = &showing, .mesh = mesh, .uniforms = &screen, .begins_step = true};
    const tw_pass_desc pass = {.backend = TW_BACKEND_BIFROST,
                               .colors = {{.texture = target}},
                               .locals = {TW_FORMAT_RGBA8, TW_FORMAT_RGBA16F},
                               .draws = draws,
                               .draw_count = PANES + 1};
    if (!tw_pass_run(context, &pass, error)) return false;
    tw_pixels picture = tw_texture_pixels(target, 0);
    return tw_png_write(path, &picture, error);
}

int main(int argc, char **argv) {
    static const float corners[] = {1, 0, -0.8F, -0.9F, -0.8F, 0.9F};
    tw_error error;
    tw_context *context = tw_context_create(&(tw_context_desc){0}, &error);
    tw_mesh *mesh = tw_mesh_create(
        &(tw_mesh_desc){.vertex_count = 3, .attributes = {{.data = corners, .floats = 2}}}, &error);
    tw_texture *target = tw_texture_create(&(tw_texture_desc){.width = 512, .height = 512}, &error);
    bool done = context && mesh && target &&
                draw(context, mesh, target, argc > 1 ? argv[1] : "pls.png", &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_texture_destroy(target);
    tw_mesh_destroy(mesh);
    tw_context_destroy(context);
    return !done;
}
