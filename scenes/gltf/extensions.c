/* Which extensions are read, and which of the others a user must hear about. */
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "scenes/gltf/libraries.h"
#include "scenes/gltf/reader.h"

typedef struct Extension {
    const char *name;
    const char *missing_library; /* NULL if this build reads it */
} Extension;

static const Extension known_extensions[] = {
    {"CESIUM_RTC", NULL},
    {"EXT_mesh_gpu_instancing", NULL},
    {"EXT_texture_webp", NULL},
    {GLTF_MESHOPT, GLTF_HAS_MESHOPT ? NULL : "meshoptimizer"},
    {GLTF_KHR_MESHOPT, GLTF_HAS_MESHOPT ? NULL : "meshoptimizer"},
    {GLTF_DRACO, GLTF_HAS_DRACO ? NULL : "Draco"},
    {"KHR_animation_pointer", NULL},
    {"KHR_lights_punctual", NULL},
    {"KHR_materials_anisotropy", NULL},
    {"KHR_materials_clearcoat", NULL},
    {"KHR_materials_emissive_strength", NULL},
    {"KHR_materials_ior", NULL},
    {"KHR_materials_iridescence", NULL},
    {"KHR_materials_pbrSpecularGlossiness", NULL},
    {"KHR_materials_sheen", NULL},
    {"KHR_materials_specular", NULL},
    {"KHR_materials_transmission", NULL},
    {"KHR_materials_unlit", NULL},
    {"KHR_materials_variants", NULL},
    {"KHR_materials_volume", NULL},
    {"KHR_mesh_quantization", NULL},
    {"KHR_node_visibility", NULL},
    {"KHR_texture_basisu", NULL},
    {"KHR_texture_transform", NULL},
};

/* Patterns for the extensions that need no warning: those that describe the model, or give what a
   viewer shows only on request, or offer another encoding of an image. A texture that has only that
   encoding is reported as missing. */
static const char *const harmless_extensions[] = {
    "KHR_xmp*",
    "EXT_structural_metadata",
    "EXT_feature_metadata",
    "EXT_mesh_features",
    "EXT_instance_features",
    "AGI_stk_metadata",
    "AGI_articulations",
    "*_audio*",
    "*_physics*",
    "OMI_collider",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "EXT_mesh_manifold",
    "MSFT_lod",
    "EXT_texture_avif",
    "MSFT_texture_dds",
};

/* These extensions change nothing while their factor is absent or 0. */
static const struct {
    const char *extension, *factor;
} idle_at_zero[] = {
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor"},
    {"KHR_materials_dispersion", "dispersion"},
};

static const Extension *find_extension(const char *name) {
    for (size_t i = 0; i < sizeof known_extensions / sizeof *known_extensions; i++) {
        if (strcmp(name, known_extensions[i].name) == 0) return &known_extensions[i];
    }
    return NULL;
}

static bool is_harmless(const char *name, const json_t *object, bool unlit) {
    for (size_t i = 0; i < sizeof harmless_extensions / sizeof *harmless_extensions; i++) {
        if (fnmatch(harmless_extensions[i], name, 0) == 0) return true;
    }
    for (size_t i = 0; i < sizeof idle_at_zero / sizeof *idle_at_zero; i++) {
        if (strcmp(name, idle_at_zero[i].extension) == 0)
            return unlit || json_number_value(json_object_get(object, idle_at_zero[i].factor)) == 0;
    }
    return false;
}

/* Looks through a value and all that it holds, to a depth beyond any that glTF defines. */
// NOLINTNEXTLINE(misc-no-recursion)
static void warn_within(GltfReader *reader, json_t *value, bool unlit, int depth_left) {
    if (!depth_left) return;
    for (size_t i = 0; i < json_array_size(value); i++)
        warn_within(reader, json_array_get(value, i), unlit, depth_left - 1);
    const char *key;
    json_t *member;
    json_object_foreach(json_object_get(value, "extensions"), key, member) {
        const Extension *known = find_extension(key);
        if (known && !known->missing_library) {
            warn_within(reader, member, unlit, depth_left - 1);
        } else if (!is_harmless(key, member, unlit)) {
            gltf_warn(reader, "ignoring the unsupported extension %s", gltf_quote(key).text);
        }
    }
    json_object_foreach(value, key, member) {
        const bool passed_over = strcmp(key, "extensions") == 0 || strcmp(key, "extras") == 0 ||
                                 strcmp(key, "asset") == 0 || strcmp(key, "materials") == 0;
        if (!passed_over) warn_within(reader, member, unlit, depth_left - 1);
    }
}

enum { DEEPEST_EXTENSION = 16 };

void gltf_warn_of_material_extensions(const GltfElement *material, bool unlit) {
    warn_within(material->reader, material->json, unlit, DEEPEST_EXTENSION);
}

bool gltf_requires_extension(const GltfReader *reader, const char *name) {
    const json_t *required = gltf_member(&reader->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        if (strcmp(name, json_string_value(json_array_get(required, i))) == 0) return true;
    }
    return false;
}

bool gltf_check_extensions(const GltfElement *root) {
    static const char key[] = "extensionsRequired";
    uint32_t count;
    if (!gltf_length(root, key, &count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(gltf_member(root, key), i));
        if (!name) return GLTF_FAIL(root, "%s[%" PRIu32 "]: must be a string", key, i);
        const Extension *known = find_extension(name);
        if (!known)
            return GLTF_REFUSE(root, "requires the unsupported extension %s",
                               gltf_quote(name).text);
        if (known->missing_library) {
            return GLTF_REFUSE(root, "requires %s, but this build was made without %s", name,
                               known->missing_library);
        }
    }
    warn_within(root->reader, root->json, false, DEEPEST_EXTENSION);
    return true;
}
