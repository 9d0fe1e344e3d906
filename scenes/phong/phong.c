#include "scenes/phong/phong.h"

#include <float.h>
#include <math.h>

#include "base/text.h"
#include "scenes/phong/textures.h"

#define DEFAULT_ROUGHNESS 0.6F
#define MATTE_ROUGHNESS 0.9F
#define LEAST_ROUGHNESS 0.2F

Phong phong_default(const char *name) {
    Phong phong = {.name = name,
                   .diffuse = {-1, -1, -1},
                   .specular = {-1, -1, -1},
                   .shininess = -1,
                   .opacity = -1,
                   .roughness = -1,
                   .metallic = -1};
    for (int kind = 0; kind < PHONG_MAP_COUNT; kind++) {
        phong.maps[kind] = (PhongMap){.scale = {1, 1}, .strength = 1};
    }
    return phong;
}

/* A NaN becomes `low`. */
static float clamped(float value, float low, float high) {
    return value > high ? high : value >= low ? value : low;
}

static float finite_or(float value, float fallback) {
    return isfinite(value) ? value : fallback;
}

static float brightest(const float color[3]) {
    float most = color[0] > color[1] ? color[0] : color[1];
    return most > color[2] ? most : color[2];
}

/* A Blinn-Phong lobe of exponent n is as wide as a microfacet one with alpha^2 = 2 / (n + 2). */
static float roughness_of(const Phong *phong) {
    if (phong->roughness >= 0) return clamped(phong->roughness, 0, 1);
    if (brightest(phong->specular) == 0) return MATTE_ROUGHNESS;
    if (!(phong->shininess > 0)) return DEFAULT_ROUGHNESS;
    return clamped(sqrtf(sqrtf(2 / (phong->shininess + 2))), LEAST_ROUGHNESS, 1);
}

/* The scene's V runs down the image, so it is flipped on both sides of the file's transform. */
static void set_map(SceneMap *map, int32_t image, const PhongMap *from) {
    map->image = image;
    map->uv_set = from->uv_set;
    map->sampler.wrap_u = from->wrap[0];
    map->sampler.wrap_v = from->wrap[1];
    map->transform[0][0] = finite_or(from->scale[0], 1);
    map->transform[0][2] = finite_or(from->offset[0], 0);
    map->transform[1][1] = finite_or(from->scale[1], 1);
    map->transform[1][2] = finite_or(1 - from->scale[1] - from->offset[1], 0);
}

static int32_t find_map(ModelReader *reader, const PhongMap *map) {
    return map->file ? textures_find(reader, map->file) : SCENE_NONE;
}

/* Returns whether there is such a map. */
static bool pack_map(ModelReader *reader, SceneMap *map, const PhongMap *from, int channel) {
    const int32_t gray = find_map(reader, from);
    if (gray == SCENE_NONE) return false;
    if (map->image == SCENE_NONE) set_map(map, SCENE_NONE, from);
    map->image = textures_pack(reader, map->image, gray, channel);
    return map->image != SCENE_NONE;
}

static void convert_color(ModelReader *reader, const Phong *phong, bool has_vertex_colors,
                          SceneMaterial *material) {
    const int32_t image = find_map(reader, &phong->maps[PHONG_DIFFUSE]);
    const bool mapped = image != SCENE_NONE;
    if (mapped) set_map(&material->maps[SCENE_MAP_BASE_COLOR], image, &phong->maps[PHONG_DIFFUSE]);
    /* Maya writes black beside a map, which would hide it. */
    const bool tints = phong->diffuse_tints_map && brightest(phong->diffuse) > 0;
    for (int i = 0; i < 3 && !has_vertex_colors && (!mapped || tints); i++) {
        const float given = phong->diffuse[i];
        material->base_color[i] = given >= 0 ? clamped(given, 0, 1) : PHONG_DEFAULT_GRAY;
    }
}

static void convert_opacity(ModelReader *reader, const Phong *phong, SceneMaterial *material) {
    SceneMap *base = &material->maps[SCENE_MAP_BASE_COLOR];
    if (pack_map(reader, base, &phong->maps[PHONG_OPACITY], 3)) {
        const bool soft = textures_alpha_mode(reader, base->image) == SCENE_BLEND;
        material->alpha_mode = soft ? SCENE_BLEND : SCENE_MASK;
    } else if (phong->map_has_opacity && base->image != SCENE_NONE) {
        material->alpha_mode = textures_alpha_mode(reader, base->image);
    }
    /* Exporters disagree on which end is opaque, and nobody means a part to be invisible. */
    if (phong->opacity > 0 && phong->opacity < 1) {
        material->base_color[3] = phong->opacity;
        material->alpha_mode = SCENE_BLEND;
    }
}

static void convert_emission(ModelReader *reader, const Phong *phong, SceneMaterial *material) {
    const PhongMap *map = &phong->maps[PHONG_EMISSIVE];
    const int32_t image = find_map(reader, map);
    const bool map_alone = image != SCENE_NONE && brightest(phong->emissive) == 0;
    for (int i = 0; i < 3; i++) {
        material->emissive[i] = map_alone ? 1 : clamped(phong->emissive[i], 0, FLT_MAX);
    }
    if (image != SCENE_NONE) {
        set_map(&material->maps[SCENE_MAP_EMISSIVE], image, map);
    } else if (map->file) {
        scene_material_lose_map(material, SCENE_MAP_EMISSIVE);
    }
}

static void convert_normals(ModelReader *reader, const Phong *phong, SceneMaterial *material) {
    const PhongMap *map = &phong->maps[PHONG_NORMAL];
    int32_t image = find_map(reader, map);
    if (image == SCENE_NONE) {
        map = &phong->maps[PHONG_BUMP];
        image = find_map(reader, map);
        if (image == SCENE_NONE) return;
        if (!textures_look_like_normals(reader, image)) {
            MODEL_WARN(reader, "drawing without %s: height maps are not supported", map->file);
            return;
        }
    }
    set_map(&material->maps[SCENE_MAP_NORMAL], image, map);
    material->normal_scale = finite_or(map->strength, 1);
}

bool phong_add_material(ModelReader *reader, const Phong *phong, bool has_vertex_colors) {
    SceneMaterial *material = scene_add_material(reader->scene, phong->name);
    if (!material) return TW_OUT_OF_MEMORY(reader->error);
    text_scrub(material->name, ' ', "");
    material->double_sided = true; /* these formats promise no winding */
    convert_color(reader, phong, has_vertex_colors, material);
    convert_opacity(reader, phong, material);
    convert_emission(reader, phong, material);
    SceneMap *packed = &material->maps[SCENE_MAP_METALLIC_ROUGHNESS];
    if (!pack_map(reader, packed, &phong->maps[PHONG_ROUGHNESS], 1)) {
        material->roughness = roughness_of(phong);
    }
    if (!pack_map(reader, packed, &phong->maps[PHONG_METALLIC], 2)) {
        material->metallic = clamped(phong->metallic, 0, 1);
    }
    convert_normals(reader, phong, material);
    return !reader->error->status;
}

bool phong_has_maps(const SceneMaterial *material) {
    bool found = false;
    for (int i = 0; i < SCENE_MAP_COUNT; i++) found |= material->maps[i].image != SCENE_NONE;
    return found;
}
