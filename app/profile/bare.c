#include "app/profile/bare.h"

enum {
    G_BUFFER_IMAGES = 4,
    PICTURE = G_BUFFER_IMAGES,
    DEPTH,
    SAMPLES,
    IMAGE_COUNT,
    MOST_PASSES = 3
};

typedef struct BarePass {
    uint32_t first, count; /* its color images */
    tw_load load;
    tw_store store;
    uint32_t transient; /* so many of them, from the first on, are not stored */
    bool stores_depth;
    bool resolves; /* to the picture */
    bool unsigns;  /* its images lose their signatures first, as in a transition from UNDEFINED */
} BarePass;

static const struct {
    const char *description;
    uint32_t width;
    BarePass passes[MOST_PASSES];
    bool repeats; /* the second of two equal frames is measured */
} frames[BARE_FRAME_COUNT] = {
    [BARE_CLEAR] = {"a pass that clears color and discards depth", 2220,
                    .passes = {{PICTURE, .count = 1}}},
    [BARE_LOAD_COLOR] = {"a pass that loads color", 2220,
                         .passes = {{PICTURE, 1, .load = TW_LOAD_KEEP}}},
    [BARE_STORE_DEPTH] = {"a pass that stores depth", 2220,
                          .passes = {{PICTURE, 1, .stores_depth = true}}},
    [BARE_PICTURE] = {"a pass that stores the picture", 1920, .passes = {{PICTURE, .count = 1}}},
    [BARE_G_BUFFER] =
        {"passes that store four 32-bit targets, load them, and store the picture", 1920,
         .passes = {{.count = G_BUFFER_IMAGES},
                    {.count = G_BUFFER_IMAGES, .load = TW_LOAD_KEEP, .store = TW_STORE_DISCARD},
                    {PICTURE, .count = 1}}},
    [BARE_MERGED] = {"one pass that keeps them on the chip and stores the picture", 2220,
                     .passes = {{PICTURE - 2, 3, .transient = 2}}},
    [BARE_TWO_PASSES] = {"a pass that stores two targets and another that stores the picture", 2220,
                         .passes = {{.count = 2}, {PICTURE, .count = 1}}},
    [BARE_RESOLVE_ON_TILE] = {"a 4x pass that resolves as it writes back", 2168,
                              .passes = {{SAMPLES, 1, .store = TW_STORE_DISCARD,
                                          .resolves = true}}},
    [BARE_RESOLVE_APART] = {"a 4x pass that stores its samples and another that resolves them",
                            2168,
                            .passes = {{SAMPLES, .count = 1},
                                       {SAMPLES, 1, TW_LOAD_KEEP, TW_STORE_DISCARD,
                                        .resolves = true}}},
    [BARE_SIGNED_TARGETS] = {"a repeated frame that stores two targets and then the picture",
                             2220,
                             {{.count = 2}, {PICTURE, .count = 1}},
                             true},
    [BARE_UNSIGNED_TARGETS] = {"one whose targets lose their signatures",
                               2220,
                               {{.count = 2, .unsigns = true}, {PICTURE, .count = 1}},
                               true},
    [BARE_SIGNED_TARGET] = {"a repeated frame that stores one target and then the picture",
                            2220,
                            {{.count = 1}, {PICTURE, .count = 1}},
                            true},
    [BARE_UNSIGNED_TARGET] = {"one whose target loses its signatures",
                              2220,
                              {{.count = 1, .unsigns = true}, {PICTURE, .count = 1}},
                              true},
};

uint32_t bare_width(BareFrame frame) {
    return frames[frame].width;
}

const char *bare_describe(BareFrame frame) {
    return frames[frame].description;
}

typedef struct BareSource {
    const BarePass *passes;
    tw_texture *images[IMAGE_COUNT];
} BareSource;

static bool play(void *self, PassRunner *runner, tw_error *error) {
    const BareSource *source = self;
    if (!runner_begin_frame(runner, source->images[PICTURE], 1, (AuxiliaryImages){0}, error))
        return false;
    for (const BarePass *bare = source->passes; bare < source->passes + MOST_PASSES && bare->count;
         bare++) {
        tw_pass_desc pass = {
            .depth = {.texture = source->images[DEPTH],
                      .store = bare->stores_depth ? TW_STORE_KEEP : TW_STORE_DISCARD}};
        for (uint32_t i = 0; i < bare->count; i++) {
            pass.colors[i] = (tw_color_attachment){.texture = source->images[bare->first + i],
                                                   .load = bare->load,
                                                   .store = i < bare->transient ? TW_STORE_DISCARD
                                                                                : bare->store};
            if (bare->unsigns) tw_texture_written(pass.colors[i].texture);
        }
        if (bare->resolves) pass.colors[0].resolved.texture = source->images[PICTURE];
        if (!runner_submit(runner, (PassInfo){"bare", .role = PASS_ON_PICTURE}, pass, error))
            return false;
    }
    return true;
}

bool bare_measure(BareFrame frame, FrameFigures *measured, tw_error *error) {
    GpuOptions gpu = {.name = "mali-g71"};
    if (!tw_gpu_load(&gpu.preset, gpu.name, error) ||
        !tw_gpu_set(&gpu.preset, "compression", "off", error))
        return false;
    gpu.backend = gpu.preset.backend;
    gpu.settings = gpu.preset.settings;
    BareSource source = {.passes = frames[frame].passes};
    tw_context *context = tw_context_create(&(tw_context_desc){0}, error);
    PassRunner *runner =
        context ? runner_create(context, (FrameSource){&source, .play = play}, error) : NULL;
    bool done = runner && runner_configure(runner, &gpu, error);
    for (int i = 0; done && i < IMAGE_COUNT; i++) {
        const tw_format format = i == DEPTH ? TW_FORMAT_R32F : TW_FORMAT_RGBA8_SRGB;
        source.images[i] = tw_texture_create(&(tw_texture_desc){.width = bare_width(frame),
                                                                .height = BARE_HEIGHT,
                                                                .format = format,
                                                                .samples = i == SAMPLES ? 4 : 1},
                                             error);
        done = source.images[i];
    }
    for (int played = 0; done && played <= frames[frame].repeats; played++) {
        FrameResult result;
        done = runner_play(runner, NULL, error);
        if (done) runner_take(runner, &result);
        if (done) figures_of_frame(measured, &gpu, &result);
    }
    runner_destroy(runner);
    for (int i = 0; i < IMAGE_COUNT; i++) tw_texture_destroy(source.images[i]);
    if (context) tw_context_destroy(context);
    return done;
}
