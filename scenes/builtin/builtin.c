#include "scenes/builtin/builtin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/builtin/builders.h"

const BuiltinScene builtin_scenes[] = {
    {BUILTIN_PREFIX "atrium", "A sunlit court with arcades, plants, glass and a pool",
     .build = atrium_build},
    {BUILTIN_PREFIX "chart", "An anti-aliasing test chart", .build = chart_build},
    {BUILTIN_PREFIX "foliage", "A glade of dense cut-out leaves and grass", .build = foliage_build},
    {BUILTIN_PREFIX "game", "A puzzle game in which little changes from frame to frame",
     .build = game_build},
    {BUILTIN_PREFIX "layers", "Opaque cards drawn back to front; layers:N has N of them",
     .build_counted = layers_build, .default_count = 12},
    {BUILTIN_PREFIX "lights", "A plaza of pale objects, made for many point lights",
     .build = lights_build},
    {BUILTIN_PREFIX "occlusion", "A yard of pottery behind walls that preload hierarchical Z",
     .build = occlusion_build},
    {BUILTIN_PREFIX "straws", "Bundles of long, thin, diagonal geometry", .build = straws_build},
    {BUILTIN_PREFIX "terrain", "A tessellated, displaced island with amplified conifers",
     .build = terrain_build},
    {BUILTIN_PREFIX "trianglebin", "Stacked half-screen triangles; trianglebin:N has N of them",
     .build_counted = trianglebin_build, .default_count = 8},
    {BUILTIN_PREFIX "ui", "A desktop composed from layers, one of which moves", .build = ui_build},
};

const uint32_t builtin_scene_count = sizeof builtin_scenes / sizeof builtin_scenes[0];

/* `suffix` is empty, or a colon and what the user put after it. */
static bool build(Scene *scene, const BuiltinScene *builtin, const char *suffix, tw_error *error) {
    if (builtin->build) {
        if (*suffix) return TW_FAIL(error, TW_ERROR_INVALID, "%s takes no count", builtin->name);
        return builtin->build(scene) || TW_OUT_OF_MEMORY(error);
    }
    char *end = NULL;
    long count = *suffix ? strtol(suffix + 1, &end, 10) : (long)builtin->default_count;
    if ((end && *end) || count < 1 || count > BUILTIN_MAX_COUNT) {
        return TW_FAIL(error, TW_ERROR_INVALID, "the count must be a whole number from 1 to %d",
                       BUILTIN_MAX_COUNT);
    }
    return builtin->build_counted(scene, (uint32_t)count) || TW_OUT_OF_MEMORY(error);
}

bool builtin_load(Scene *scene, const char *name, tw_error *error) {
    char names[512] = "";
    for (uint32_t i = 0; i < builtin_scene_count; i++) {
        const BuiltinScene *builtin = &builtin_scenes[i];
        size_t stem = strlen(builtin->name), length = strlen(names);
        if (strncmp(name, builtin->name, stem) == 0 && (!name[stem] || name[stem] == ':')) {
            return build(scene, builtin, name + stem, error);
        }
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", builtin->name);
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "no such built-in scene; choose from %s", names);
}
