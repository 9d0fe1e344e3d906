#include "scenes/load.h"

#include <inttypes.h>
#include <string.h>

#include "scenes/builtin/builtin.h"
#include "scenes/gltf/gltf.h"

bool scene_load(Scene *scene, const char *name, const SceneWarnings *warnings, tw_error *error) {
    *scene = (Scene){0};
    bool builtin = strncmp(name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
    if (builtin ? !builtin_load(scene, name, error) : !gltf_load(scene, name, warnings, error)) {
        tw_error_prefix(error, "%s", name);
        scene_free(scene);
        return false;
    }
    uint64_t broken = scene_finish(scene);
    if (broken) {
        scene_warn(warnings, "%s: skipping %" PRIu64 " triangle%s with a NaN or infinite position",
                   name, broken, broken == 1 ? "" : "s");
    }
    return true;
}
