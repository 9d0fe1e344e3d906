#include "scenes/builtin/builtin.h"

#include <stdio.h>
#include <string.h>

#include "scenes/builtin/builders.h"

const BuiltinScene builtin_scenes[] = {
    {BUILTIN_PREFIX "atrium", "A sunlit court with arcades, plants, glass and a pool",
     atrium_build},
    {BUILTIN_PREFIX "chart", "An anti-aliasing test chart", chart_build},
    {BUILTIN_PREFIX "foliage", "A glade of dense cut-out leaves and grass", foliage_build},
    {BUILTIN_PREFIX "game", "A puzzle game in which little changes from frame to frame",
     game_build},
    {BUILTIN_PREFIX "lights", "A plaza of pale objects, made for many point lights", lights_build},
};

const uint32_t builtin_scene_count = sizeof builtin_scenes / sizeof builtin_scenes[0];

bool builtin_load(Scene *scene, const char *name, tw_error *error) {
    char names[512] = "";
    for (uint32_t i = 0; i < builtin_scene_count; i++) {
        const BuiltinScene *builtin = &builtin_scenes[i];
        if (strcmp(name, builtin->name) == 0) {
            return builtin->build(scene) || TW_OUT_OF_MEMORY(error);
        }
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", builtin->name);
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "no such built-in scene; choose from %s", names);
}
