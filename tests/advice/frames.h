/* Small frames that are written as lists, with C shaders, to be played and advised. */
#ifndef TESTS_ADVICE_FRAMES_H
#define TESTS_ADVICE_FRAMES_H

#include "advice/advice.h"
#include "advice/temporaries.h"
#include "tests/support.h"

enum { WIDTH = 192, HEIGHT = 128, MOST_COMMANDS = 8, MOST_DRAWS = 12, GPU_COUNT = 3 };

extern const char *const gpu_names[GPU_COUNT];

typedef struct TestFrame {
    tw_error error;
    Temporaries made;
    tw_context *context;
    tw_texture *picture;
    ListedCommand commands[MOST_COMMANDS];
    CommandList list;
    GpuOptions gpu;
    PassRunner *runner;
    FrameResult result;
} TestFrame;

/* It starts with a small pass that has nothing wrong with it. */
void frame_begin(TestFrame *frame, const char *gpu);
void frame_end(TestFrame *frame);

/* From empty caches, and itemized. */
FrameCost frame_play(TestFrame *frame);
AdviceList frame_advise(TestFrame *frame);
const AdviceItem *find_item(const AdviceList *advice, AdviceKind kind); /* or NULL */

void add_command(TestFrame *frame, GpuCommand command);
tw_pass_desc *add_pass(TestFrame *frame, tw_pass_desc pass);
tw_texture *make_target(TestFrame *frame, tw_format format, uint32_t samples);

/* Where the unit square goes and how it is shaded, which are the uniforms of every shader here. */
typedef struct Look {
    float x, y, size; /* as shares of the pass; a size of 0 covers it */
    float depth;
    float shrink;        /* each instance lies beside the last, and is smaller by this share */
    float transparency;  /* 1 less alpha */
    float texel_offset;  /* of lookups in a G-buffer, in pixels */
    uint32_t operations; /* that each fragment reports, beyond one */
} Look;

/* The fragment shaders. A vertex has a position of three floats and then two coordinates. */
void shade_noise(const tw_fragment_batch *batch);    /* to slots 0 and 1; it does not compress */
void shade_gradient(const tw_fragment_batch *batch); /* of the coordinates */
void shade_texture(const tw_fragment_batch *batch);

tw_pipeline pipeline_with(void (*fragment)(const tw_fragment_batch *));

/* Draws the unit square, until the caller gives it other vertices. */
tw_draw *add_draw(TestFrame *frame, tw_pass_desc *pass, tw_pipeline pipeline, Look look);
void bind_textures(TestFrame *frame, tw_draw *draw, const tw_binding *bindings, uint32_t count);

/* The unit square in `cells` by `cells` pairs of triangles. Floats after the fifth are never read.
 */
typedef struct Grid {
    float *vertices;
    uint16_t *indices;
    uint32_t floats, vertex_count, index_count;
} Grid;

Grid make_grid(TestFrame *frame, uint32_t cells, uint32_t floats);
void use_as_mesh(TestFrame *frame, tw_draw *draw, Grid grid);
void use_interleaved(TestFrame *frame, tw_draw *draw, Grid grid);
void use_packed(TestFrame *frame, tw_draw *draw, Grid grid); /* positions apart, the rest SNORM */

/* A frame with one planted hog, or with that put right by hand. */
typedef struct Hog {
    const char *name;
    void (*build)(TestFrame *frame, bool fixed);
    /* How far the advice's cost may lie from the fixed frame's, as a share of the cost before. */
    double tolerance;
    AdviceKind kind;
    bool changes_picture;
} Hog;

/* On each GPU where the fix saves enough, the advice must name the costliest draw or pass and give
   the fix's saving. There must be such a GPU, and on none may the fixed frame get any advice. */
void check_hog(const Hog *hog);

#endif
