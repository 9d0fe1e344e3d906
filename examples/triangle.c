/* A first triangle: a mesh, three shaders and one pass. */
#include <stdio.h>
#include <tilewright/tilewright.h>

/* A shader gets a batch of vertices or fragments, with one array for each float. */
static void place(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        batch->out[0][i] = batch->attribute[0][i];
        batch->out[1][i] = batch->attribute[1][i];
        batch->out[2][i] = 0.5F;
        batch->out[3][i] = 1;
    }
}

static void pass_color(const tw_vertex_batch *batch) {
    for (int k = 0; k < 3; k++) {
        TW_EACH_LANE (i, batch) batch->out[k][i] = batch->attribute[2 + k][i];
    }
}

static void paint(const tw_fragment_batch *batch) {
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    TW_EACH_LANE (i, batch) {
        tw_vec3_store(color, i, tw_vec3_load(batch->varying, i));
        color[3][i] = 1;
    }
}

int main(int argc, char **argv) {
    static const float corners[] = {0, -0.8F, -0.8F, 0.8F, 0.8F, 0.8F}; /* Y points down */
    static const float colors[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const tw_mesh_desc triangle = {
        .vertex_count = 3,
        .attributes = {{.data = corners, .floats = 2}, {.data = colors, .floats = 3}}};
    const tw_pipeline pipeline = {
        .shader = {.position = place, .varyings = pass_color, .fragment = paint},
        .varying_count = 3};

    tw_error error;
    tw_context *context = tw_context_create(&(tw_context_desc){0}, &error);
    tw_mesh *mesh = tw_mesh_create(&triangle, &error);
    tw_texture *target = tw_texture_create(&(tw_texture_desc){.width = 512, .height = 512}, &error);
    const tw_pass_desc pass = {.colors = {{.texture = target, .clear = {0, 0, 0, 1}}},
                               .samples = 4,
                               .draws = &(tw_draw){.pipeline = &pipeline, .mesh = mesh},
                               .draw_count = 1};
    bool done = context && mesh && target && tw_pass_run(context, &pass, &error);
    if (done) {
        tw_pixels picture = tw_texture_pixels(target, 0);
        done = tw_png_write(argc > 1 ? argv[1] : "triangle.png", &picture, &error);
    }
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_texture_destroy(target);
    tw_mesh_destroy(mesh);
    tw_context_destroy(context);
    return !done;
}
