/* What every part of the helper uses: its messages, its memory and the choice of an animation. */
#include "scenes/import/helper/importer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "scenes/choice.h"

static void tell(Importer *importer, WireKind kind, const char *text) {
    WireMessage message = {.kind = kind};
    snprintf(message.content.message, sizeof message.content.message, "%s", text);
    wire_message(&importer->wire, &message);
}

static void send_warning(void *importer, const char *text) {
    tell(importer, WIRE_WARNING, text);
}

static void send_missing_file(void *importer, const char *text) {
    tell(importer, WIRE_MISSING_FILE, text);
}

static void send_named_file(void *user, const char *path, const char *role) {
    Importer *importer = user;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    tell(importer, WIRE_NAMED_FILE, role);
    wire_path(&importer->wire, copy);
}

/* The exact name, or else the first with the same last part. */
static bool find_embedded(const void *user, const char *name, FileBytes *file) {
    const Importer *importer = user;
    bool found = false;
    for (size_t i = 0; i < importer->embedded_count; i++) {
        const EmbeddedFile *own = &importer->embedded[i];
        const bool exact = !strcmp(own->name, name);
        if (exact || (!found && !strcasecmp(model_base_name(own->name), model_base_name(name)))) {
            *file = own->bytes;
            found = true;
        }
        if (exact) break;
    }
    return found;
}

void importer_connect(Importer *importer) {
    importer->options.inputs = (FileSink){send_named_file, importer};
    /* This process's memory is limited as a whole, and its caller checks the scene. */
    importer->options.allowance = ALLOWANCE_MOST_FACTOR;
    importer->reader = (ModelReader){.path = importer->path,
                                     .options = &importer->options,
                                     .scene = importer->scene,
                                     .error = importer->error,
                                     .warnings = {send_warning, importer},
                                     .missing_files = {send_missing_file, importer},
                                     .find_embedded = find_embedded,
                                     .embedded_user = importer};
}

bool importer_read_file(Importer *importer) {
    return model_read_file(&importer->reader, importer->path, &importer->file, importer->error) &&
           (importer->file.size > 0 || IMPORT_FAIL(importer, "the file is empty"));
}

void importer_finish(Importer *importer, bool done) {
    if (importer->error->status == TW_ERROR_MEMORY) {
        done = TW_FAIL(importer->error, TW_ERROR_MEMORY,
                       "the importer ran out of memory (it may use %ju MiB); the file may be "
                       "damaged, or else " ALLOWANCE_HINT,
                       (uintmax_t)(importer->limits.bytes >> MIB_SHIFT));
    }
    wire_message(&importer->wire, &(WireMessage){done ? WIRE_SCENE : WIRE_ERROR, *importer->error});
    if (done) wire_scene(&importer->wire, importer->scene);
    /* The caller is waiting, and the system frees a large scene far sooner than assimp does. */
    _exit(fclose(importer->wire.output) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

void *importer_need(Importer *importer, void *memory) {
    if (!memory) importer_finish(importer, TW_OUT_OF_MEMORY(importer->error));
    return memory;
}

void *importer_allocate(Importer *importer, size_t count, size_t size) {
    const bool possible = count < PTRDIFF_MAX / size;
    return importer_need(importer,
                         possible ? pool_allocate(&importer->reader.pool, count * size) : NULL);
}

char *importer_copy(Importer *importer, const char *text, size_t length) {
    char *copy = importer_allocate(importer, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

void importer_make_room(Importer *importer, void *array, size_t count, size_t size) {
    /* The capacity is the next power of two, so only a count that is one, or 0, has no room. */
    if (count & (count - 1)) return;
    void *old, *grown = importer_allocate(importer, count ? 2 * count : 1, size);
    memcpy(&old, array, sizeof old);
    if (count) memcpy(grown, old, count * size);
    memcpy(array, &grown, sizeof grown);
}

Node *importer_add_node(Importer *importer, const char *name, int32_t parent) {
    const uint32_t depth = parent == SCENE_NONE ? 0 : importer->nodes[parent].depth + 1;
    if (depth == IMPORT_MAX_DEPTH) {
        (void)IMPORT_FAIL(importer, "its nodes nest over %d deep, or one contains itself",
                          IMPORT_MAX_DEPTH);
        return NULL;
    }
    Node *node = IMPORT_APPEND(importer, importer->nodes, importer->node_count);
    *node = (Node){.name = name, .parent = parent, .depth = depth, .local = tw_dmat4_identity()};
    return node;
}

void importer_offer_clip(Importer *importer, const char *name, double seconds) {
    Scene *scene = importer->scene;
    SceneChoice *choice =
        importer_need(importer, scene_add_choice(scene, SCENE_ANIMATIONS, name,
                                                 scene->choices[SCENE_ANIMATIONS].count));
    choice->seconds = seconds;
}

bool importer_choose_clip(Importer *importer, uint32_t *index) {
    const SceneChoices *clips = &importer->scene->choices[SCENE_ANIMATIONS];
    const char *choice = importer->options.animation;
    if (!choice || !strcmp(choice, "all") || !clips->count) return true;
    const char **names = importer_allocate(importer, clips->count, sizeof *names);
    for (uint32_t i = 0; i < clips->count; i++) {
        names[i] = *clips->items[i].name ? clips->items[i].name : NULL;
    }
    return load_choose((Choices){"--animation", "animations", names, clips->count}, choice, index,
                       importer->error);
}
