/* Materials. FBX's own are Lambert and Phong. Maya and 3ds Max store their physically based ones in
   properties of their own, and leave a rough likeness, or nothing, in the standard ones. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "scenes/import/helper/fbx/document.h"

enum { MOST_NAMES = 12, MOST_TEXTURE_NESTING = 8, WRAP_MODE_CLAMP = 1 };

#define UNPAINTED_GRAY 0.8F

/* The properties of one kind of physically based material, of which `color` tells the kind. A name
   that the kind lacks is empty. */
typedef struct PhysicalNames {
    const char *prefix, *color, *color_weight, *metallic, *roughness;
    const char *inverted; /* it is 1 if the roughness is really a glossiness */
    const char *emission, *emission_weight, *opacity, *transparency;
} PhysicalNames;

static const PhysicalNames physical_kinds[] = {
    /* Stingray PBS */
    {"Maya|", "base_color", "", "metallic", "roughness", "", "emissive", "emissive_intensity",
     "opacity", ""},
    /* Arnold's and Autodesk's Standard Surface */
    {"Maya|", "baseColor", "base", "metalness", "specularRoughness", "", "emissionColor",
     "emission", "opacity", "transmission"},
    /* 3ds Max's Physical Material */
    {"3dsMax|Parameters|", "base_color", "base_weight", "metalness", "roughness", "roughness_inv",
     "emit_color", "emission", "", "transparency"},
    /* 3ds Max's PBR and glTF materials */
    {"3dsMax|main|", "baseColor", "", "metalness", "roughness", "useGlossiness", "", "", "", ""},
};

/* The properties that a texture may be attached to. The first that has one counts. */
static const char *const map_names[PHONG_MAP_COUNT][MOST_NAMES] = {
    [PHONG_DIFFUSE] = {"3dsMax|main|base_color_map", "3dsMax|main|baseColorMap",
                       "3dsMax|Parameters|base_color_map", "Maya|TEX_color_map", "Maya|baseColor",
                       "Maya|DiffuseTexture", "DiffuseColor"},
    [PHONG_OPACITY] = {"3dsMax|main|opacity_map", "3dsMax|main|AlphaMap",
                       "3dsMax|Parameters|cutout_map", "Maya|opacity", "Maya|FalloffTexture",
                       "TransparencyFactor", "TransparentColor"},
    [PHONG_EMISSIVE] = {"3dsMax|main|emit_color_map", "3dsMax|main|emissionMap",
                        "3dsMax|Parameters|emit_color_map", "Maya|TEX_emissive_map",
                        "Maya|emissionColor", "EmissiveFactor", "EmissiveColor"},
    [PHONG_NORMAL] = {"3dsMax|main|norm_map", "3dsMax|main|normalMap", "Maya|TEX_normal_map"},
    [PHONG_BUMP] = {"3dsMax|Parameters|bump_map", "Maya|normalCamera", "Maya|NormalTexture",
                    "NormalMap", "Bump"},
    [PHONG_ROUGHNESS] = {"3dsMax|main|roughness_map", "3dsMax|main|roughnessMap",
                         "3dsMax|Parameters|roughness_map", "Maya|TEX_roughness_map",
                         "Maya|specularRoughness"},
    [PHONG_METALLIC] = {"3dsMax|main|metalness_map", "3dsMax|main|metalnessMap",
                        "3dsMax|Parameters|metalness_map", "Maya|TEX_metallic_map",
                        "Maya|metalness", "ReflectionFactor"},
};

static bool is_texture(const FbxObject *object) {
    return fbx_is(object, "Texture", NULL) || fbx_is(object, "LayeredTexture", NULL);
}

static const FbxObject *attached_texture(const FbxObject *material, PhongMapKind kind) {
    for (const char *const *name = map_names[kind]; *name; name++) {
        for (size_t i = 0; i < material->attached_count; i++) {
            const FbxLink *link = &material->attached[i];
            if (link->property.length == strlen(*name) && is_texture(link->object) &&
                strncasecmp(link->property.start, *name, link->property.length) == 0) {
                return link->object;
            }
        }
    }
    return NULL;
}

static FbxText file_of(const FbxObject *texture) {
    const FbxText relative = fbx_field(texture->record, "RelativeFilename").text;
    return relative.length ? relative : fbx_field(texture->record, "FileName").text;
}

/* A texture with no file is made of others, as layers or through a shader. This follows the first
   of them to one that has a file, or gives NULL. `mixed` is set if it passes others by. */
static const FbxObject *find_image(const FbxObject *texture, bool *mixed) {
    for (int depth = 0; texture && depth < MOST_TEXTURE_NESTING; depth++) {
        if (file_of(texture).length) return texture;
        const FbxObject *first = NULL;
        for (size_t i = 0; i < texture->attached_count; i++) {
            if (!is_texture(texture->attached[i].object)) continue;
            *mixed |= first != NULL;
            if (!first) first = texture->attached[i].object;
        }
        texture = first;
    }
    return NULL;
}

FbxText fbx_uv_set_name(const FbxObject *material, PhongMapKind kind) {
    const FbxObject *image = find_image(attached_texture(material, kind), &(bool){false});
    return image ? fbx_property(image, "UVSet", 0).text : (FbxText){0};
}

static double placement(const FbxObject *texture, const char *property, const char *record,
                        size_t axis, double fallback) {
    const FbxValue older = fbx_value(fbx_child(texture->record, record), axis);
    return fbx_number(texture, property, axis, older.kind ? older.number : fallback);
}

static void read_map(Importer *importer, const FbxObject *material, PhongMapKind kind,
                     PhongMap *map) {
    const FbxObject *texture = attached_texture(material, kind);
    bool mixed = false;
    const FbxObject *image = find_image(texture, &mixed);
    if (texture && !image) {
        IMPORT_WARN(importer,
                    "drawing %s without the texture %s: it is procedural, or names no file",
                    material->name, texture->name);
    }
    if (!image) return;
    const FbxText file = file_of(image);
    map->file = importer_copy(importer, file.start, file.length);
    if (mixed) {
        IMPORT_WARN(importer, "drawing %s with only %s: layered textures are not blended",
                    material->name, map->file);
    }
    for (size_t i = 0; i < 2; i++) {
        map->offset[i] = (float)placement(image, "Translation", "ModelUVTranslation", i, 0);
        map->scale[i] = (float)placement(image, "Scaling", "ModelUVScaling", i, 1);
        const bool clamps =
            fbx_number(image, i ? "WrapModeV" : "WrapModeU", 0, 0) == WRAP_MODE_CLAMP;
        map->wrap[i] = clamps ? TW_WRAP_CLAMP : TW_WRAP_REPEAT;
    }
    if (fbx_number(image, "Rotation", 2, 0) != 0 || fbx_number(image, "UVSwap", 0, 0) != 0)
        IMPORT_WARN(importer, "drawing %s without its rotation", map->file);
}

/* Leaves `color` as it is if the material lacks it. */
static void read_color(const FbxObject *material, const char *name, double factor, float *color) {
    if (!fbx_property(material, name, 0).kind) return;
    for (size_t i = 0; i < 3; i++)
        color[i] = (float)fbx_number(material, name, i, 0) * (float)factor;
}

/* Opacity is what the exporter worked out from the other two, and not all write it. */
static float read_opacity(const FbxObject *material) {
    const FbxObject own = {.properties = material->properties};
    if (fbx_property(&own, "Opacity", 0).kind) return (float)fbx_number(&own, "Opacity", 0, 1);
    const float factor = (float)fbx_number(material, "TransparencyFactor", 0, 1);
    /* The default color is black, which would make a factor that was set on purpose do nothing. */
    float color[3] = {factor, factor, factor};
    read_color(&own, "TransparentColor", factor, color);
    return 1 - (color[0] + color[1] + color[2]) / 3;
}

static void read_standard(const FbxObject *material, Phong *phong) {
    read_color(material, "DiffuseColor", fbx_number(material, "DiffuseFactor", 0, 1),
               phong->diffuse);
    read_color(material, "EmissiveColor", fbx_number(material, "EmissiveFactor", 0, 1),
               phong->emissive);
    phong->opacity = read_opacity(material);
    /* The file has one set of defaults, whose highlight is not for a Lambert material. */
    const FbxText model = fbx_field(material->record, "ShadingModel").text;
    FbxObject shiny = *material;
    if (!fbx_text_is(model, "phong") && !fbx_text_is(model, "Phong")) shiny.defaults = NULL;
    read_color(&shiny, "SpecularColor", 1, phong->specular);
    phong->shininess = (float)fbx_number(&shiny, "ShininessExponent", 0, -1);
}

typedef struct PropertyName {
    char text[64];
} PropertyName;

static PropertyName full_name(const PhysicalNames *kind, const char *name) {
    PropertyName full;
    snprintf(full.text, sizeof full.text, "%s%s", kind->prefix, name);
    return full;
}

static float physical_number(const FbxObject *material, const PhysicalNames *kind, const char *name,
                             double fallback) {
    return (float)fbx_number(material, full_name(kind, name).text, 0, fallback);
}

static void read_physical(Importer *importer, const FbxObject *material, const PhysicalNames *kind,
                          Phong *phong) {
    read_color(material, full_name(kind, kind->color).text,
               physical_number(material, kind, kind->color_weight, 1), phong->diffuse);
    const float glow = physical_number(material, kind, kind->emission_weight, -1);
    if (glow >= 0)
        read_color(material, full_name(kind, kind->emission).text, glow, phong->emissive);
    if (glow == 0) phong->maps[PHONG_EMISSIVE].file = NULL;
    phong->metallic = physical_number(material, kind, kind->metallic, -1);
    phong->roughness = physical_number(material, kind, kind->roughness, -1);
    if (physical_number(material, kind, kind->inverted, 0) == 1) {
        if (phong->roughness >= 0) phong->roughness = 1 - phong->roughness;
        const char *file = phong->maps[PHONG_ROUGHNESS].file;
        if (file)
            IMPORT_WARN(importer, "drawing without %s: glossiness maps are not supported", file);
        phong->maps[PHONG_ROUGHNESS].file = NULL;
    }
    /* Clear glass would vanish if it were blended by its transparency alone. */
    const float passing = fminf(physical_number(material, kind, kind->transparency, 0), 0.8F);
    const float opacity = physical_number(material, kind, kind->opacity, 1) * (1 - passing);
    if (opacity < 1) phong->opacity = opacity;
}

/* Stingray materials keep a map attached after it has been switched off. */
static bool is_switched_off(const FbxObject *material, PhongMapKind kind) {
    static const char *const switches[PHONG_MAP_COUNT] = {
        [PHONG_DIFFUSE] = "Maya|use_color_map",
        [PHONG_EMISSIVE] = "Maya|use_emissive_map",
        [PHONG_NORMAL] = "Maya|use_normal_map",
        [PHONG_ROUGHNESS] = "Maya|use_roughness_map",
        [PHONG_METALLIC] = "Maya|use_metallic_map"};
    return switches[kind] && fbx_number(material, switches[kind], 0, 1) == 0;
}

const Material *fbx_unpainted(Importer *importer, bool for_lines) {
    Material *material = importer_allocate(importer, 1, sizeof *material);
    material->phong = phong_default("default");
    for (int i = 0; i < 3 && !for_lines; i++) material->phong.diffuse[i] = UNPAINTED_GRAY;
    return material;
}

const Material *fbx_material(Importer *importer, FbxObject *object) {
    if (object->material) return object->material;
    Material *material = importer_allocate(importer, 1, sizeof *material);
    Phong *phong = &material->phong;
    *phong = phong_default(*object->name ? object->name : "default");
    read_standard(object, phong);
    for (PhongMapKind kind = 0; kind < PHONG_MAP_COUNT; kind++) {
        if (!is_switched_off(object, kind)) read_map(importer, object, kind, &phong->maps[kind]);
    }
    phong->map_has_opacity = fbx_number(object, "Maya|use_opacity_map", 0, 0) != 0;
    for (size_t i = 0; i < sizeof physical_kinds / sizeof *physical_kinds; i++) {
        const PhysicalNames *kind = &physical_kinds[i];
        if (fbx_property(object, full_name(kind, kind->color).text, 0).kind)
            read_physical(importer, object, kind, phong);
    }
    if (phong->diffuse[0] < 0 && !phong->maps[PHONG_DIFFUSE].file && object->properties) {
        IMPORT_WARN(importer, "drawing %s gray: its kind of material is not supported",
                    object->name);
    }
    return object->material = material;
}

void fbx_note_files(FbxDocument *document) {
    Importer *importer = document->importer;
    for (size_t i = 0; i < document->object_count; i++) {
        if (!fbx_is(&document->objects[i], "Texture", NULL)) continue;
        const FbxText file = file_of(&document->objects[i]);
        if (!file.length) continue;
        model_find_file(&importer->reader, importer_copy(importer, file.start, file.length), NULL);
    }
}
