#include "scenes/load.h"

#include <inttypes.h>
#include <string.h>

#include "scenes/builtin/builtin.h"
#include "scenes/choice.h"
#include "scenes/gltf/gltf.h"
#include "scenes/image_scene.h"
#include "scenes/images.h"
#include "scenes/import/import.h"
#include "scenes/opacity.h"
#include "scenes/polygons/formats.h"

static bool load_by_kind(Scene *scene, const char *name, const LoadOptions *options,
                         const Warnings *warnings, tw_error *error) {
    if (strncmp(name, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0) {
        return builtin_load(scene, name, error);
    }
    if (image_scene_accepts(name)) return image_scene_load(scene, name, options, error);
    if (polygons_accepts(name)) return polygons_load(scene, name, options, warnings, error);
    if (import_format(name) != IMPORT_NONE) {
        return import_load(scene, name, options, warnings, error);
    }
    if (gltf_load(scene, name, options, warnings, error)) return true;
    import_explain_unknown(name, error);
    return false;
}

bool scene_load_accepts(const char *path) {
    return image_scene_accepts(path) || polygons_accepts(path) ||
           import_format(path) != IMPORT_NONE || file_has_extension(path, ".gltf") ||
           file_has_extension(path, ".glb");
}

bool scene_load(Scene *scene, const char *name, const LoadOptions *options,
                const Warnings *warnings, tw_error *error) {
    static const LoadOptions defaults = {0};
    if (!options) options = &defaults;
    *scene = (Scene){0};
    if (!load_by_kind(scene, name, options, warnings, error) ||
        !load_hide(scene, options->hidden, options->hidden_count, error) ||
        !scene_decode_images(scene, name, options, warnings, error) ||
        !scene_make_needless_blends_opaque(scene, error)) {
        tw_error_prefix(error, "%s", name);
        scene_free(scene);
        return false;
    }
    if (!scene->honors_choices && (options->camera || options->has_scene_index))
        warnings_add(warnings, "%s: --camera and --scene-index choose only in glTF files", name);
    if (!scene->honors_choices && options->animation && !scene->choices[SCENE_ANIMATIONS].count)
        warnings_add(warnings, "%s: --animation has no effect, as it has no animations", name);
    if (options->variant && !scene->choices[SCENE_VARIANTS].count)
        warnings_add(warnings, "%s: --variant chooses only in glTF files", name);
    if (options->up != SCENE_UP_UNSTATED && scene->view.present) {
        warnings_add(warnings, "%s: --up has no effect on a scene with a view of its own", name);
    } else if (options->up != SCENE_UP_UNSTATED) {
        scene->up = options->up;
    }
    uint64_t broken = scene_finish(scene);
    if (broken) {
        warnings_add(warnings,
                     "%s: skipping %" PRIu64 " triangle%s with a NaN or infinite position", name,
                     broken, broken == 1 ? "" : "s");
    }
    return true;
}
