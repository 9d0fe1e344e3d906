/* assimp's materials as Phong ones, and how each instance binds them. */
#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/collada/document.h"

static const struct {
    PhongMapKind kind;
    enum aiTextureType type;
    const char *element;
} map_kinds[] = {{PHONG_DIFFUSE, aiTextureType_DIFFUSE, "diffuse"},
                 {PHONG_OPACITY, aiTextureType_OPACITY, "transparent"},
                 {PHONG_EMISSIVE, aiTextureType_EMISSIVE, "emission"},
                 {PHONG_BUMP, aiTextureType_NORMALS, "bump"}};

enum { MAP_KIND_COUNT = sizeof map_kinds / sizeof *map_kinds };

static void get_floats(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float *values, unsigned count) {
    aiGetMaterialFloatArray(material, key, type, index, values, &count);
}

static void get_map(Importer *importer, const struct aiMaterial *material, enum aiTextureType type,
                    PhongMap *map) {
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS ||
        !*name.data) {
        return;
    }
    map->file = importer_copy(importer, name.data, strlen(name.data));
    float transform[5] = {0, 0, 1, 1, 0};
    get_floats(material, AI_MATKEY_UVTRANSFORM(type, 0), transform, 5);
    memcpy(map->offset, transform, sizeof map->offset);
    memcpy(map->scale, transform + 2, sizeof map->scale);
    if (transform[4] != 0) IMPORT_WARN(importer, "drawing %s without its rotation", map->file);
    int modes[2] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    aiGetMaterialIntegerArray(material, AI_MATKEY_MAPPINGMODE_U(type, 0), &modes[0], NULL);
    aiGetMaterialIntegerArray(material, AI_MATKEY_MAPPINGMODE_V(type, 0), &modes[1], NULL);
    for (int i = 0; i < 2; i++) {
        map->wrap[i] = modes[i] == aiTextureMapMode_Wrap     ? TW_WRAP_REPEAT
                       : modes[i] == aiTextureMapMode_Mirror ? TW_WRAP_MIRROR
                                                             : TW_WRAP_CLAMP;
    }
}

/* NULL for the one that assimp makes up. */
static const ColladaMaterial *origin_of(const ColladaDocument *document,
                                        const struct aiMaterial *material) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    char *end;
    const size_t index = strtoul(name.data, &end, 10);
    return end > name.data && index < document->material_count ? &document->materials[index] : NULL;
}

static const xmlNode *effect_of(const ColladaDocument *document, const ColladaMaterial *origin) {
    return collada_follow(document,
                          collada_child(origin ? origin->element : NULL, "instance_effect"), "url");
}

/* Such a material is its emission alone. Some exporters give it a diffuse term in place of that. */
static void make_constant(const xmlNode *constant, Material *material) {
    Phong *phong = &material->phong;
    material->unlit = true;
    if (!collada_child(constant, "diffuse")) {
        memcpy(phong->diffuse, phong->emissive, sizeof phong->diffuse);
        phong->maps[PHONG_DIFFUSE] = phong->maps[PHONG_EMISSIVE];
    }
    memset(phong->emissive, 0, sizeof phong->emissive);
    phong->maps[PHONG_EMISSIVE].file = NULL;
}

static Material read_material(ColladaDocument *document, const struct aiMaterial *source) {
    const ColladaMaterial *origin = origin_of(document, source);
    Material material = {.phong =
                             phong_default(origin && *origin->name ? origin->name : "default")};
    Phong *phong = &material.phong;
    for (size_t i = 0; i < MAP_KIND_COUNT; i++)
        get_map(document->importer, source, map_kinds[i].type, &phong->maps[map_kinds[i].kind]);
    get_floats(source, AI_MATKEY_COLOR_DIFFUSE, phong->diffuse, 3);
    get_floats(source, AI_MATKEY_COLOR_SPECULAR, phong->specular, 3);
    get_floats(source, AI_MATKEY_COLOR_EMISSIVE, phong->emissive, 3);
    get_floats(source, AI_MATKEY_SHININESS, &phong->shininess, 1);
    get_floats(source, AI_MATKEY_OPACITY, &phong->opacity, 1);
    const xmlNode *effect = effect_of(document, origin);
    const xmlNode *common = collada_child(effect, "profile_COMMON");
    const xmlNode *constant = collada_child(collada_child(common, "technique"), "constant");
    if (constant) make_constant(constant, &material);
    if (effect && !common) {
        IMPORT_WARN(document->importer, "drawing %s gray: its effect is a shader program",
                    phong->name);
    }
    return material;
}

static void note_files(Importer *importer, const struct aiMaterial *material) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        struct aiString name;
        if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
            aiGetMaterialString(material, AI_MATKEY_TEXTURE(property->mSemantic, property->mIndex),
                                &name) == aiReturn_SUCCESS) {
            model_find_file(&importer->reader, name.data, NULL);
        }
    }
}

Material *collada_read_materials(ColladaDocument *document, const struct aiScene *source) {
    Material *materials =
        importer_allocate(document->importer, (size_t)source->mNumMaterials + 1, sizeof *materials);
    for (unsigned i = 0; i < source->mNumMaterials; i++) {
        materials[i] = read_material(document, source->mMaterials[i]);
        note_files(document->importer, source->mMaterials[i]);
    }
    materials[source->mNumMaterials].phong = phong_default("default");
    return materials;
}

/* The number that the geometry gives the UV set which an effect calls `name`, or -1. */
static long bound_set(const ColladaDocument *document, const xmlNode *instance,
                      const xmlNode *material, const char *name) {
    COLLADA_EACH_BELOW (binding, instance) {
        if (!collada_is(binding, "bind_vertex_input") ||
            collada_follow(document, binding->parent, "target") != material ||
            strcmp(collada_attribute(binding, "semantic"), name) != 0) {
            continue;
        }
        return strtol(collada_attribute(binding, "input_set"), NULL, 10);
    }
    return -1;
}

/* assimp keeps a geometry's sets in the order of their numbers, with no gaps. A number that the
   geometry lacks stands for its first set. */
static uint8_t place_of_set(const xmlNode *geometry, long set) {
    uint32_t present = 0;
    COLLADA_EACH_BELOW (input, geometry) {
        if (strcmp(collada_attribute(input, "semantic"), "TEXCOORD") != 0) continue;
        const long own = strtol(collada_attribute(input, "set"), NULL, 10);
        if (own >= 0 && own < SCENE_UV_SETS) present |= 1U << own;
    }
    if (set < 0 || set >= SCENE_UV_SETS || !(present >> set & 1)) return 0;
    return (uint8_t)__builtin_popcount(present & ((1U << set) - 1));
}

/* Whether the instance or its geometry names any material. If neither does, assimp gives it the
   first in the file. */
static bool names_a_material(const xmlNode *instance, const xmlNode *geometry) {
    COLLADA_EACH_BELOW (element, geometry) {
        if (*collada_attribute(element, "material")) return true;
    }
    return !geometry || collada_below(instance, "instance_material");
}

void collada_paint_part(ColladaDocument *document, const struct aiScene *source,
                        const Material *materials, const xmlNode *instance, Part *part) {
    const xmlNode *geometry = collada_geometry_of(document, instance);
    const unsigned index = part->mesh->mMaterialIndex;
    const bool painted = index < source->mNumMaterials &&
                         (!document->material_count || names_a_material(instance, geometry));
    part->material = &materials[painted ? index : source->mNumMaterials];
    part->has_colors = assimp_has_colors(part->mesh);
    const ColladaMaterial *origin = painted ? origin_of(document, source->mMaterials[index]) : NULL;
    if (!origin || !part->mesh->mTextureCoords[1]) return;
    for (size_t i = 0; i < MAP_KIND_COUNT; i++) {
        const xmlNode *term = collada_below(effect_of(document, origin), map_kinds[i].element);
        const xmlNode *texture = collada_child(term, "texture");
        if (!texture) continue;
        const uint8_t set =
            place_of_set(geometry, bound_set(document, instance, origin->element,
                                             collada_attribute(texture, "texcoord")));
        part->uv_sets[map_kinds[i].kind] = set;
        if (part->material->unlit && map_kinds[i].kind == PHONG_EMISSIVE)
            part->uv_sets[PHONG_DIFFUSE] = set;
    }
}
