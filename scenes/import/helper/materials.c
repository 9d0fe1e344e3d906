/* assimp's materials as Phong ones. */
#include <assimp/material.h>
#include <string.h>

#include "scenes/import/helper/importer.h"

static void get_floats(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float *values, unsigned count) {
    aiGetMaterialFloatArray(material, key, type, index, values, &count);
}

static void get_map(Pool *pool, const struct aiMaterial *material, enum aiTextureType type,
                    PhongMap *map) {
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS)
        return;
    map->file = *name.data ? pool_print(pool, "%s", name.data) : NULL;
    float transform[4] = {0, 0, 1, 1};
    get_floats(material, AI_MATKEY_UVTRANSFORM(type, 0), transform, 4);
    memcpy(map->offset, transform, sizeof map->offset);
    memcpy(map->scale, transform + 2, sizeof map->scale);
    int modes[2] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    aiGetMaterialIntegerArray(material, AI_MATKEY_MAPPINGMODE_U(type, 0), &modes[0], NULL);
    aiGetMaterialIntegerArray(material, AI_MATKEY_MAPPINGMODE_V(type, 0), &modes[1], NULL);
    for (int i = 0; i < 2; i++) {
        map->wrap[i] = modes[i] == aiTextureMapMode_Wrap     ? TW_WRAP_REPEAT
                       : modes[i] == aiTextureMapMode_Mirror ? TW_WRAP_MIRROR
                                                             : TW_WRAP_CLAMP;
    }
}

static void get_phong(Pool *pool, const struct aiMaterial *material, Phong *phong) {
    /* A later entry replaces an earlier one of its kind. */
    static const struct {
        enum aiTextureType type;
        PhongMapKind kind;
    } maps[] = {
        {aiTextureType_DIFFUSE, PHONG_DIFFUSE},
        {aiTextureType_BASE_COLOR, PHONG_DIFFUSE},
        {aiTextureType_OPACITY, PHONG_OPACITY},
        {aiTextureType_EMISSIVE, PHONG_EMISSIVE},
        {aiTextureType_HEIGHT, PHONG_BUMP},
        {aiTextureType_NORMALS, PHONG_BUMP},
        {aiTextureType_NORMAL_CAMERA, PHONG_NORMAL},
        {aiTextureType_METALNESS, PHONG_METALLIC},
        {aiTextureType_DIFFUSE_ROUGHNESS, PHONG_ROUGHNESS},
    };
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        get_map(pool, material, maps[i].type, &phong->maps[maps[i].kind]);
    }
    get_floats(material, AI_MATKEY_COLOR_DIFFUSE, phong->diffuse, 3);
    get_floats(material, AI_MATKEY_COLOR_SPECULAR, phong->specular, 3);
    get_floats(material, AI_MATKEY_COLOR_EMISSIVE, phong->emissive, 3);
    get_floats(material, AI_MATKEY_SHININESS, &phong->shininess, 1);
    get_floats(material, AI_MATKEY_OPACITY, &phong->opacity, 1);
    get_floats(material, AI_MATKEY_METALLIC_FACTOR, &phong->metallic, 1);
}

static void describe(Importer *importer, const struct aiMaterial *material, Phong *phong) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    bool is_default = !*name.data || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    const char *kept = is_default ? NULL : pool_print(&importer->reader.pool, "%s", name.data);
    *phong = phong_default(kept ? kept : "default");
    get_phong(&importer->reader.pool, material, phong);
}

void materials_note_files(Importer *importer) {
    for (unsigned m = 0; m < importer->source->mNumMaterials; m++) {
        const struct aiMaterial *material = importer->source->mMaterials[m];
        for (unsigned p = 0; p < material->mNumProperties; p++) {
            const struct aiMaterialProperty *property = material->mProperties[p];
            struct aiString name;
            if (aiGetMaterialString(material,
                                    AI_MATKEY_TEXTURE(property->mSemantic, property->mIndex),
                                    &name) == aiReturn_SUCCESS &&
                strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0) {
                model_find_file(&importer->reader, name.data, NULL);
            }
        }
    }
}

bool materials_add(Importer *importer, const struct aiMesh *mesh, bool has_colors) {
    Phong phong;
    describe(importer, importer->source->mMaterials[mesh->mMaterialIndex], &phong);
    return phong_add_material(&importer->reader, &phong, has_colors);
}
