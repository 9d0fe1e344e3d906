#include "tests/fuzz/targets.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenes/gltf/libraries.h"
#include "scenes/import/locations.h"

const FuzzTarget fuzz_targets[] = {
    {"gltf", "glb", fuzz_gltf},
#if GLTF_HAS_DRACO
    {"draco", "glb", fuzz_gltf},
#endif
#if GLTF_HAS_MESHOPT
    {"meshopt", "glb", fuzz_gltf},
#endif
#if IMPORT_ENABLED
    {"fbx", "fbx", fuzz_fbx},          {"collada", "dae", fuzz_collada},
    {"3mf", "3mf", fuzz_3mf},
#endif
    {"obj", "obj", fuzz_model},        {"mtl", "mtl", fuzz_mtl},
    {"ply", "ply", fuzz_model},        {"stl", "stl", fuzz_model},
    {"wire", "bin", fuzz_wire},        {"texture", "ktx", fuzz_texture},
    {"hdr", "hdr", fuzz_hdr},          {"suite", "ini", fuzz_suite},
    {"results", "json", fuzz_results}, {"preset", "ini", fuzz_preset},
    {"lesson", "ini", fuzz_lesson},    {"formula", "txt", fuzz_formula},
    {"core", "txt", fuzz_core},        {"queues", "txt", fuzz_queues},
    {"options", "txt", fuzz_options},  {"capture", "bin", fuzz_capture},
    {"basis", "ktx2", fuzz_texture},
};
const int fuzz_target_count = sizeof fuzz_targets / sizeof *fuzz_targets;

void fuzz_require(bool holds, const char *rule) {
    if (holds) return;
    fprintf(stderr, "broken rule: %s\n", rule);
    abort();
}

bool fuzz_run(const FuzzTarget *target, const char *folder, const uint8_t *bytes, size_t size,
              tw_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/input.%s", folder, target->extension);
    /* A file that is cut short and rewritten is flushed to the disk, and a new one is not. */
    remove(path);
    FILE *file = fopen(path, "wbe");
    fuzz_require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
                 "the input can be written");
    *error = (tw_error){0};
    const bool accepted = target->read(&(FuzzInput){bytes, size, path}, error);
    fuzz_require(accepted || (error->status != TW_OK && error->message[0]),
                 "a refusal gives its cause");
    return accepted;
}
