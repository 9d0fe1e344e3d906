#include "renderer/packing.h"

#include <string.h>

static const PackShape SHAPES[] = {
    {SCENE_MAP_METALLIC_ROUGHNESS, 2, {SCENE_MAP_BASE_COLOR, SCENE_MAP_NORMAL}, {2, 1}},
    {SCENE_MAP_OCCLUSION, 1, {SCENE_MAP_EMISSIVE}, {0}},
};

/* Marks an image that is used in more than one way. */
static const PackShape SHARED = {0};

bool maps_share_coordinates(const SceneMap *a, const SceneMap *b) {
    bool same = a->uv_set == b->uv_set && !a->animated && !b->animated;
    for (int i = 0; i < 6; i++) same &= a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
    return same;
}

bool maps_share_lookup(const SceneMap *a, const SceneMap *b) {
    return maps_share_coordinates(a, b) && scene_same_sampler(&a->sampler, &b->sampler);
}

/* The pack that one material would put a map in; its shape is SHARED if there is none. */
static Pack pack_for(const SceneMaterial *material, SceneMapKind kind) {
    const SceneMap *maps = material->maps;
    for (const PackShape *shape = SHAPES; shape < SHAPES + sizeof SHAPES / sizeof *SHAPES;
         shape++) {
        Pack pack = {shape, {SCENE_NONE, SCENE_NONE, SCENE_NONE}};
        bool member = kind == shape->rider,
             fits = !material->unlit && !material->specular_glossiness;
        for (uint32_t i = 0; i <= shape->carrier_count; i++) {
            SceneMapKind each = i < shape->carrier_count ? shape->carriers[i] : shape->rider;
            pack.images[i] = maps[each].image;
            member |= each == kind;
            fits &= maps[each].image != SCENE_NONE &&
                    maps_share_lookup(&maps[each], &maps[shape->rider]) &&
                    (each != SCENE_MAP_BASE_COLOR || material->alpha_mode == SCENE_OPAQUE);
            for (uint32_t before = 0; before < i; before++)
                fits &= pack.images[before] != pack.images[i];
        }
        if (member && fits) return pack;
    }
    return (Pack){.shape = &SHARED};
}

static bool same_pack(const Pack *a, const Pack *b) {
    return a->shape == b->shape && memcmp(a->images, b->images, sizeof a->images) == 0;
}

void packs_find(const Scene *scene, Pack *packs) {
    for (const SceneMaterial *material = scene->materials;
         material < scene->materials + scene->material_count; material++) {
        for (SceneMapKind kind = 0; kind < SCENE_MAP_COUNT; kind++) {
            if (material->maps[kind].image == SCENE_NONE) continue;
            Pack *known = &packs[material->maps[kind].image], wanted = pack_for(material, kind);
            *known = !known->shape || same_pack(known, &wanted) ? wanted : (Pack){.shape = &SHARED};
        }
    }
    for (uint32_t image = 0; image < scene->image_count; image++) {
        Pack *pack = &packs[image];
        bool whole = pack->shape && pack->shape != &SHARED;
        for (uint32_t i = 0; whole && i <= pack->shape->carrier_count; i++)
            whole = same_pack(pack, &packs[pack->images[i]]);
        if (!whole) pack->shape = NULL;
    }
}

bool pack_merge(const Pack *pack, DecodedImage *const *decoded) {
    const tw_texture_desc *rider = &decoded[pack->shape->carrier_count]->desc;
    for (uint32_t i = 0; i <= pack->shape->carrier_count; i++) {
        const tw_texture_desc *desc = &decoded[i]->desc;
        if (desc->compression.codec || desc->level_count != 1 || desc->width != rider->width ||
            desc->height != rider->height || desc->levels[0] != decoded[i]->storage) {
            return false;
        }
    }
    const uint32_t *from = decoded[pack->shape->carrier_count]->storage;
    for (uint32_t i = 0; i < pack->shape->carrier_count; i++) {
        uint32_t *texels = decoded[i]->storage, shift = 24 - 8 * pack->shape->channels[i];
        for (size_t t = 0; t < (size_t)rider->width * rider->height; t++)
            texels[t] = (texels[t] & 0xFFFFFF) | (from[t] << shift & 0xFF000000);
    }
    return true;
}
