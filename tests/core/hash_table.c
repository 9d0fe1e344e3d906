#include "tests/core/hash_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenes/load.h"
#include "tests/core/harness.h"
#include "tests/frames.h"

#define TABLE "tests/core/hashes.txt"
#define UPDATE "TILEWRIGHT_UPDATE_HASHES"
#define HOW_TO_UPDATE UPDATE "=1 meson test -C build hashes asset-hashes --num-processes 1"

enum { HOSTS = 3, MAX_VARIANTS = 32, WIDTH = 96, HEIGHT = 64, LINE_BYTES = 256 };

/* An emulator is too slow to draw a variant more than once, on one backend and one host. */
#ifdef TESTS_ARE_EMULATED
static const bool DRAWS_ONCE = true;
#else
static const bool DRAWS_ONCE = false;
#endif

typedef struct Outcome {
    uint64_t hash;
    tw_counters counters;
} Outcome;

/* No CPU has more instruction sets than there are hosts. */
static tw_context *create_host(uint32_t host) {
    static const uint32_t threads[HOSTS] = {1, 2, 5};
    tw_isa isas[TW_ISA_COUNT] = {0};
    uint32_t count = 0;
    EACH_ISA(isa) isas[count++] = isa;
    ck_assert(count >= 1 && count <= HOSTS);
    tw_error error;
    tw_context_desc desc = {threads[host], isas[host < count ? host : 0]};
    tw_context *context = tw_context_create(&desc, &error);
    ck_assert_msg(context, "%s", error.message);
    return context;
}

static RenderOptions options_for(const Variant *variant) {
    RenderOptions options = variant->options;
    if (!options.width) {
        options.width = WIDTH;
        options.height = HEIGHT;
    }
    return options;
}

static GpuOptions gpu_for(const Variant *variant, tw_backend backend) {
    GpuOptions gpu = unmodeled_gpu(backend);
    if (variant->set.value)
        ck_assert(tw_settings_parse(&gpu.settings, variant->set.setting, variant->set.value, NULL));
    return gpu;
}

static Outcome draw(Renderer *renderer, Scene *scene, const HashedScene *hashed,
                    const Variant *variant, tw_backend backend) {
    const RenderOptions options = options_for(variant);
    const GpuOptions gpu = gpu_for(variant, backend);
    const SceneBox bounds = scene_bounds(scene);
    tw_error error;
    Camera camera;
    FrameResult frame;
    EXPECT(camera_fit(&hashed->camera, scene, render_options_aspect(&options), &camera, &error),
           "%s", error.message);
    camera = camera_for_frame(&camera, 0, &bounds);
    EXPECT(renderer_configure(renderer, &options, &gpu, &error) &&
               draw_frame(renderer, &camera, NULL, &frame, &error),
           "%s %s: %s", hashed->name, variant->name, error.message);
    ck_assert_uint_gt(frame.whole.counters.value[TW_COUNTER_PIXELS_COVERED], 0);
    return (Outcome){pixels_hash(frame.whole.pixels), frame.whole.counters};
}

/* Each variant has one backend that runs on every host, whose counters must agree. The other
   backends take one host each. */
static void run_host(uint32_t host, Scene *scene, const HashedScene *hashed, bool posed,
                     Outcome *firsts) {
    tw_error error;
    tw_context *context = create_host(host);
    RenderOptions options = options_for(hashed->variants);
    const GpuOptions gpu = gpu_for(hashed->variants, TW_BACKEND_VEGA);
    Renderer *renderer = renderer_create(context, scene, &options, &gpu, &error);
    EXPECT(renderer, "%s", error.message);
    for (uint32_t v = 0; v < hashed->variant_count; v++) {
        const Variant *variant = &hashed->variants[v];
        for (uint32_t turn = 0; variant->posed == posed && turn < TW_BACKEND_COUNT; turn++) {
            if (DRAWS_ONCE ? turn != 0 : turn != 0 && (turn + v) % HOSTS != host) continue;
            tw_backend backend = (turn + v + (uint32_t)strlen(hashed->name)) % TW_BACKEND_COUNT;
            Outcome outcome = draw(renderer, scene, hashed, variant, backend);
            if ((host == 0 || DRAWS_ONCE) && turn == 0) firsts[v] = outcome;
            char what[LINE_BYTES];
            snprintf(what, sizeof what, "%s %s on %s, %u threads, %s", hashed->name, variant->name,
                     tw_backend_describe(backend).name, tw_context_threads(context),
                     tw_isa_describe(tw_context_isa(context)).name);
            EXPECT(outcome.hash == firsts[v].hash, "%s differs from the first picture", what);
            if (turn == 0) assert_same_counters(&outcome.counters, &firsts[v].counters, what);
        }
    }
    renderer_destroy(renderer);
    tw_context_destroy(context);
}

static void format_row(char row[LINE_BYTES], const HashedScene *hashed, uint32_t v, uint64_t hash) {
    snprintf(row, LINE_BYTES, "%s %s %016" PRIx64 "\n", hashed->name, hashed->variants[v].name,
             hash);
}

static char *read_table(void) {
    FILE *file = fopen(source_path(TABLE).text, "r");
    char *text = NULL;
    ck_assert_msg(file && getdelim(&text, &(size_t){0}, '\0', file) > 0, "cannot read " TABLE);
    fclose(file);
    return text;
}

/* Rows stay in the order of their scenes' names. */
static void rewrite_table(char *text, const HashedScene *hashed, const Outcome *outcomes) {
    FILE *file = fopen(source_path(TABLE).text, "w");
    ck_assert_ptr_nonnull(file);
    char row[LINE_BYTES], *line = strtok(text, "\n");
    const size_t length = (size_t)snprintf(row, sizeof row, "%s ", hashed->name);
    for (; line && (*line == '#' || strncmp(line, row, length) < 0); line = strtok(NULL, "\n"))
        fprintf(file, "%s\n", line);
    while (line && strncmp(line, row, length) == 0) line = strtok(NULL, "\n");
    for (uint32_t v = 0; v < hashed->variant_count; v++) {
        format_row(row, hashed, v, outcomes[v].hash);
        fputs(row, file);
    }
    for (; line; line = strtok(NULL, "\n")) fprintf(file, "%s\n", line);
    ck_assert_int_eq(fclose(file), 0);
}

static void compare_with_table(const char *text, const HashedScene *hashed,
                               const Outcome *outcomes) {
    for (uint32_t v = 0; v < hashed->variant_count; v++) {
        char row[LINE_BYTES];
        format_row(row, hashed, v, outcomes[v].hash);
        if (strstr(text, row)) continue;
        strrchr(row, ' ')[1] = '\0';
        ck_abort_msg("%s%s " TABLE ". If that is meant, look at the picture and run " HOW_TO_UPDATE,
                     row, strstr(text, row) ? "no longer has the hash in" : "has no row in");
    }
}

void check_hashes(const HashedScene *hashed) {
    Scene scene = {0};
    tw_error error;
    Outcome outcomes[MAX_VARIANTS] = {0};
    ck_assert_uint_le(hashed->variant_count, MAX_VARIANTS);
    if (hashed->build) {
        hashed->build(&scene);
    } else {
        EXPECT(scene_load(&scene, hashed->path, NULL, NULL, &error), "%s", error.message);
    }
    for (int posed = 0; posed <= hashed->variants[hashed->variant_count - 1].posed; posed++) {
        if (posed) scene_pose(&scene, 1.75);
        for (uint32_t host = 0; host < HOSTS; host++)
            if (!DRAWS_ONCE || host == strlen(hashed->name) % HOSTS)
                run_host(host, &scene, hashed, posed, outcomes);
    }
    scene_free(&scene);
    char *text = read_table();
    if (getenv(UPDATE)) {
        rewrite_table(text, hashed, outcomes);
    } else {
        compare_with_table(text, hashed, outcomes);
    }
    free(text);
}
