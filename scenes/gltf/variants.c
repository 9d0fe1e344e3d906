/* KHR_materials_variants. Only the chosen variant's materials and images are read. */
#include "scenes/gltf/reader.h"

#define VARIANTS "KHR_materials_variants"

bool gltf_read_variants(GltfReader *reader) {
    /* The list is checked only if the user chooses from it, and the message then names no element.
     */
    const GltfElement list = {
        reader, .json = json_object_get(gltf_member(&reader->root, "extensions"), VARIANTS)};
    const json_t *variants = gltf_member(&list, "variants");
    for (uint32_t i = 0; i < json_array_size(variants); i++) {
        const char *name = gltf_label(&(GltfElement){.json = json_array_get(variants, i)}, "");
        if (!scene_add_choice(reader->scene, SCENE_VARIANTS, name, i))
            return TW_OUT_OF_MEMORY(reader->error);
    }
    reader->variant = SCENE_NONE;
    if (!reader->options->variant) return true;
    uint32_t index;
    if (!gltf_choose(&list, "variants", "--variant", reader->options->variant, &index))
        return false;
    reader->variant = (int32_t)index;
    return true;
}

bool gltf_find_material_holder(const GltfElement *primitive, GltfElement *holder) {
    const int32_t chosen = primitive->reader->variant;
    GltfElement extension;
    uint32_t count = 0;
    if (chosen != SCENE_NONE && (!gltf_extension(primitive, VARIANTS, &extension) ||
                                 !gltf_length(&extension, "mappings", &count)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length;
        if (!gltf_item(&extension, "mappings", i, holder) || !gltf_require(holder, "material") ||
            !gltf_require(holder, "variants") || !gltf_length(holder, "variants", &length))
            return false;
        for (uint32_t k = 0; k < length; k++) {
            const json_t *variant = json_array_get(gltf_member(holder, "variants"), k);
            if (!json_is_number(variant)) return GLTF_FAIL(holder, "variants must hold numbers");
            if (json_number_value(variant) == chosen) return true;
        }
    }
    *holder = *primitive;
    return true;
}
