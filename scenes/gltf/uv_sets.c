/* A map may name any TEXCOORD_n, and scenes have a few UV sets. Those with a low number keep it,
   and the others take the sets that their material leaves free. */
#include <inttypes.h>

#include "scenes/gltf/reader.h"

/* SCENE_NONE if all are taken. It tries the first set last, as users' shaders expect TEXCOORD_0
   there. */
static int find_set(const GltfUvSources *sources, uint32_t taken, uint32_t number) {
    int found = SCENE_NONE;
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        if (sources->numbers[set] == number) return set;
        if (!(taken >> set & 1) && found <= 0) found = set;
    }
    return found;
}

const GltfUvSources *gltf_assign_uv_sets(GltfReader *reader, uint32_t material) {
    GltfUvSources *sources = &reader->uv_sources[material];
    if (sources->assigned) return sources;
    sources->assigned = true;
    for (uint32_t set = 0; set < SCENE_UV_SETS; set++) sources->numbers[set] = set;
    SceneMaterial *owner = &reader->scene->materials[material];
    uint32_t taken = 0;
    for (const SceneMap *map = owner->maps; map < owner->maps + SCENE_MAP_COUNT; map++) {
        if (map->image != SCENE_NONE && map->uv_set < SCENE_UV_SETS) taken |= 1U << map->uv_set;
    }
    for (SceneMapKind kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        SceneMap *map = &owner->maps[kind];
        const uint32_t number = map->uv_set;
        if (number < SCENE_UV_SETS) continue;
        map->uv_set = 0;
        if (map->image == SCENE_NONE) continue;
        const int set = find_set(sources, taken, number);
        if (set == SCENE_NONE) {
            gltf_warn(reader,
                      "%s: drawing without its map on TEXCOORD_%" PRIu32
                      ", as a material may use only %d UV sets",
                      gltf_quote(owner->name).text, number, SCENE_UV_SETS);
            map->image = SCENE_NONE;
            scene_material_lose_map(owner, kind);
            continue;
        }
        taken |= 1U << set;
        sources->numbers[set] = number;
        map->uv_set = (uint32_t)set;
    }
    return sources;
}
