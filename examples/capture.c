/* Passes of your own with GLSL shaders, stored as a capture for `tilewright profile` and `view`.

       glslangValidator -V capture.vert -o vert.spv && glslangValidator -V capture.frag -o frag.spv
       ./capture vert.spv frag.spv rings.capture */
#include <stdio.h>
#include <tilewright/tilewright.h>

enum { MOST_WORDS = 1 << 14, LAYERS = 3 };

/* A file that cannot be read gives no code, which tw_spirv_create refuses. */
static tw_spirv_code read_code(const char *path, uint32_t words[MOST_WORDS]) {
    FILE *file = fopen(path, "rb");
    const size_t count = file ? fread(words, sizeof *words, MOST_WORDS, file) : 0;
    if (file) fclose(file);
    return (tw_spirv_code){.words = words, .bytes = count * sizeof *words};
}

/* The push constants of both shaders. */
typedef struct Layer {
    float color[4], center[2], depth;
} Layer;

static bool draw_frame(tw_context *context, const tw_spirv *shaders, const tw_mesh *square,
                       tw_texture *picture, tw_error *error) {
    static const char *const labels[LAYERS] = {"far", "middle", "near"};
    static const Layer layers[LAYERS] = {{{0.1F, 0.3F, 1, 1}, {-0.3F, -0.3F}, 0.8F},
                                         {{0.1F, 0.8F, 0.2F, 1}, {0, 0}, 0.5F},
                                         {{1, 0.3F, 0.1F, 1}, {0.3F, 0.3F}, 0.2F}};
    const tw_pipeline pipeline = tw_spirv_pipeline(shaders);
    tw_draw draws[LAYERS];
    tw_spirv_bound *bound[LAYERS] = {0};
    bool done = true;
    for (int i = 0; done && i < LAYERS; i++) {
        const tw_spirv_resources resources = {.push_constants = &layers[i],
                                              .push_constant_bytes = sizeof layers[i]};
        draws[i] = (tw_draw){.pipeline = &pipeline, .mesh = square, .label = labels[i]};
        done = (bound[i] = tw_spirv_bind(shaders, &resources, &draws[i], error)) != NULL;
    }
    const tw_pass_desc pass = {.colors = {{.texture = picture, .clear = {0, 0, 0, 1}}},
                               .draws = draws,
                               .draw_count = LAYERS,
                               .label = "layers"};
    done = done && tw_pass_run(context, &pass, error);
    for (int i = 0; i < LAYERS; i++) tw_spirv_bound_destroy(bound[i]);
    return done;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: capture VERTEX.spv FRAGMENT.spv OUTPUT\n", stderr);
        return 2;
    }
    static uint32_t words[2][MOST_WORDS];
    static const float corners[] = {-1, -1, -1, 1, 1, -1, 1, -1, -1, 1, 1, 1};
    const tw_spirv_desc code = {.vertex = read_code(argv[1], words[0]),
                                .fragment = read_code(argv[2], words[1]),
                                .attribute_floats = {2},
                                .label = "rings"};
    const tw_mesh_desc mesh = {.vertex_count = 6, .attributes = {{.data = corners, .floats = 2}}};

    tw_error error;
    tw_context *context = tw_context_create(NULL, &error);
    tw_spirv *shaders = context ? tw_spirv_create(context, &code, &error) : NULL;
    tw_mesh *square = tw_mesh_create(&mesh, &error);
    tw_texture *picture =
        tw_texture_create(&(tw_texture_desc){.width = 512, .height = 512}, &error);
    tw_capture *capture = shaders && square && picture ? tw_capture_begin(context, &error) : NULL;
    bool done = capture && draw_frame(context, shaders, square, picture, &error);
    if (done) {
        done = tw_capture_end(capture, picture, argv[3], &error);
    } else {
        tw_capture_cancel(capture);
    }
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_texture_destroy(picture);
    tw_mesh_destroy(square);
    tw_spirv_destroy(shaders);
    tw_context_destroy(context);
    return !done;
}
