#include "scenes/images.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/threads.h"
#include "scenes/reach.h"

typedef struct Attempt {
    bool made, used;
    int32_t place; /* after the unused images are removed */
    tw_error error;
} Attempt;

typedef struct Decoding {
    Scene *scene;
    Attempt *attempts; /* by image */
    uint32_t *queue, queued;
    _Atomic uint32_t next;
    const _Atomic bool *cancelled;
} Decoding;

static bool is_file(const StoredImage *image) {
    return !image->width;
}

static void mark_used(Decoding *decoding) {
    const Scene *scene = decoding->scene;
    for (uint32_t i = 0; i < scene->image_count; i++) decoding->attempts[i].used = false;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        for (SceneMapKind kind = 0; kind < SCENE_MAP_COUNT; kind++) {
            const int32_t image = scene->materials[i].maps[kind].image;
            if (image != SCENE_NONE) decoding->attempts[image].used = true;
        }
    }
}

static bool queue_new_files(Decoding *decoding) {
    mark_used(decoding);
    decoding->next = decoding->queued = 0;
    for (uint32_t i = 0; i < decoding->scene->image_count; i++) {
        Attempt *attempt = &decoding->attempts[i];
        if (!attempt->used || attempt->made || !is_file(&decoding->scene->images[i])) continue;
        attempt->made = true;
        decoding->queue[decoding->queued++] = i;
    }
    return decoding->queued > 0;
}

static void *decode_queued(void *user) {
    Decoding *decoding = user;
    for (uint32_t job;
         load_goes_on(decoding->cancelled, NULL) && (job = decoding->next++) < decoding->queued;) {
        const uint32_t image = decoding->queue[job];
        image_decode_ahead(&decoding->scene->images[image], &decoding->attempts[image].error);
    }
    return NULL;
}

static bool has_failed(const Decoding *decoding, int32_t image) {
    return image != SCENE_NONE && decoding->attempts[image].error.status != TW_OK;
}

/* The first fallback that has not failed, or SCENE_NONE. The steps are counted because two textures
   can name each other's images as fallbacks. */
static int32_t replacement_of(const Decoding *decoding, int32_t image) {
    for (int step = 1; step < IMAGES_MOST_SOURCES && has_failed(decoding, image); step++)
        image = (int32_t)decoding->scene->images[image].fallback - 1;
    return has_failed(decoding, image) ? SCENE_NONE : image;
}

static void replace_failures(const Decoding *decoding) {
    for (uint32_t i = 0; i < decoding->scene->material_count; i++) {
        SceneMaterial *material = &decoding->scene->materials[i];
        for (SceneMapKind kind = 0; kind < SCENE_MAP_COUNT; kind++) {
            int32_t *image = &material->maps[kind].image;
            if (!has_failed(decoding, *image)) continue;
            *image = replacement_of(decoding, *image);
            if (*image == SCENE_NONE) scene_material_lose_map(material, kind);
        }
    }
}

/* A reader makes no tangents for a map whose file is missing. */
static void drop_needless_tangents(Scene *scene) {
    for (uint32_t i = 0; i < scene->primitive_count; i++) {
        ScenePrimitive *primitive = &scene->primitives[i];
        const SceneMaterial *material = &scene->materials[primitive->material];
        if (scene_material_tangent_set(material) != SCENE_NONE) continue;
        free(primitive->tangents);
        primitive->tangents = NULL;
        for (uint32_t t = 0; t < primitive->target_count; t++) {
            free(primitive->targets[t].tangents);
            primitive->targets[t].tangents = NULL;
        }
    }
}

/* In the images' order, so that the messages do not depend on the threads. */
static bool report_failures(const Decoding *decoding, const char *path, const LoadOptions *options,
                            const Warnings *warnings, tw_error *error) {
    for (uint32_t job = 0; job < decoding->queued; job++) {
        const uint32_t image = decoding->queue[job];
        tw_error *cause = &decoding->attempts[image].error;
        if (cause->status == TW_OK) continue;
        if (cause->status == TW_ERROR_MEMORY) return TW_OUT_OF_MEMORY(error);
        tw_error_prefix(cause, "%s", decoding->scene->images[image].name);
        const bool lost = replacement_of(decoding, (int32_t)image) == SCENE_NONE;
        if (lost && !reach_may_lack(options, cause->message, error)) return false;
        warnings_add(warnings, "%s: %s %s", path,
                     lost ? "drawing without" : "using the fallback for", cause->message);
    }
    return true;
}

static void remove_unused_files(const Decoding *decoding) {
    Scene *scene = decoding->scene;
    int32_t kept = 0;
    for (uint32_t i = 0; i < scene->image_count; i++) {
        if (decoding->attempts[i].used || !is_file(&scene->images[i])) {
            decoding->attempts[i].place = kept;
            scene->images[i].fallback = 0;
            scene->images[kept++] = scene->images[i];
        } else {
            stored_image_free(&scene->images[i]);
        }
    }
    scene->image_count = (uint32_t)kept;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        for (SceneMapKind kind = 0; kind < SCENE_MAP_COUNT; kind++) {
            int32_t *image = &scene->materials[i].maps[kind].image;
            if (*image != SCENE_NONE) *image = decoding->attempts[*image].place;
        }
    }
}

bool scene_decode_images(Scene *scene, const char *path, const LoadOptions *options,
                         const Warnings *warnings, tw_error *error) {
    Decoding decoding = {scene, calloc(scene->image_count + 1, sizeof(Attempt)),
                         .queue = calloc(scene->image_count + 1, sizeof(uint32_t)),
                         .cancelled = options->cancelled};
    bool done = (decoding.attempts && decoding.queue) || TW_OUT_OF_MEMORY(error);
    while (done && queue_new_files(&decoding)) {
        threads_share(min_uint(threads_to_use(options->threads), decoding.queued), decode_queued,
                      &decoding);
        done = load_goes_on(options->cancelled, error) &&
               report_failures(&decoding, path, options, warnings, error);
        replace_failures(&decoding);
    }
    if (done) remove_unused_files(&decoding);
    if (done) drop_needless_tangents(scene);
    free(decoding.attempts);
    free(decoding.queue);
    return done;
}
