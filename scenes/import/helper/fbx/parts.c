/* What assimp's meshes lack to be a model's parts. assimp reads a geometry once, with the materials
   of the first model that uses it, and makes a mesh for each material slot. */
#include <math.h>
#include <string.h>

#include "scenes/import/helper/fbx/document.h"

FbxNumbers fbx_slots_of_faces(Importer *importer, const FbxObject *geometry) {
    const FbxRecord *layer = geometry ? fbx_child(geometry->record, "LayerElementMaterial") : NULL;
    return fbx_numbers(importer, fbx_child(layer, "Materials"));
}

/* The slots that a geometry's faces use, in the order of first use, which is that of its meshes. */
static size_t *list_slots(Importer *importer, const FbxObject *geometry, size_t count) {
    size_t *slots = importer_allocate(importer, count, sizeof *slots), found = 0;
    const FbxNumbers faces = fbx_slots_of_faces(importer, geometry);
    for (size_t face = 0; face < faces.count && found < count; face++) {
        const size_t slot = fbx_index(faces.values[face]);
        size_t known = 0;
        while (known < found && slots[known] != slot) known++;
        if (known == found) slots[found++] = slot;
    }
    return slots;
}

static FbxObject *material_in_slot(const FbxObject *model, size_t slot) {
    FBX_EACH_ATTACHED (material, model, "Material", NULL) {
        if (slot-- == 0) return material;
    }
    return NULL;
}

/* A name that the geometry lacks, such as "default", stands for its first set. */
static uint8_t find_uv_set(const FbxObject *geometry, FbxText name) {
    FBX_EACH (layer, geometry->record, "LayerElementUV") {
        const FbxText own = fbx_field(layer, "Name").text;
        const int64_t set = fbx_value(layer, 0).integer;
        if (name.length && own.length == name.length &&
            !memcmp(own.start, name.start, own.length) && set >= 0 && set < SCENE_UV_SETS) {
            return (uint8_t)set;
        }
    }
    return 0;
}

static bool is_gray(float red, float green, float blue) {
    return fabsf(red - green) + fabsf(green - blue) < 0.02F;
}

static bool is_near(const struct aiColor4D *color, const float *rgb) {
    return fabsf(color->r - rgb[0]) + fabsf(color->g - rgb[1]) + fabsf(color->b - rgb[2]) < 0.02F;
}

/* FBX does not say what vertex colors are for. Scans and sculptures keep their paint in them,
   beside a gray material, and some exporters repeat the material's color in them. Game assets keep
   masks in them, beside a material that has a color or a map of its own; but gray ones under a map
   are shadows that were baked. */
static bool are_masks(const Part *part) {
    const Phong *phong = &part->material->phong;
    const bool mapped = phong->maps[PHONG_DIFFUSE].file;
    if (!mapped && is_gray(phong->diffuse[0], phong->diffuse[1], phong->diffuse[2])) return false;
    for (unsigned i = 0; i < part->mesh->mNumVertices; i++) {
        const struct aiColor4D *color = &part->mesh->mColors[0][i];
        if (!(mapped ? is_gray(color->r, color->g, color->b) : is_near(color, phong->diffuse)))
            return true;
    }
    return false;
}

static void choose_colors(Importer *importer, Part *part) {
    if (!assimp_has_colors(part->mesh)) return;
    part->has_colors = !are_masks(part);
    if (part->has_colors) return;
    IMPORT_WARN(importer,
                "drawing %s without vertex colors: beside a color or a map of its own, they are "
                "taken for masks",
                part->material->phong.name);
}

static bool carries_a_joint(const Importer *importer, const Node *node, const Part *part) {
    for (unsigned i = 0; i < part->mesh->mNumBones; i++) {
        for (int32_t at = part->joints[i]; at != SCENE_NONE; at = importer->nodes[at].parent) {
            if (&importer->nodes[at] == node) return true;
        }
    }
    return false;
}

/* assimp has a bone for each cluster that has a joint. It tells them apart by name alone. */
static void find_joints(FbxDocument *document, const FbxObject *geometry, const Node *node,
                        Part *part) {
    Importer *importer = document->importer;
    const struct aiMesh *mesh = part->mesh;
    const FbxObject *skin = NULL;
    FBX_EACH_ATTACHED (last, geometry, "Deformer", "Skin") skin = last;
    if (!geometry || !skin || !mesh->mNumBones) return;
    part->joints = importer_allocate(importer, mesh->mNumBones, sizeof *part->joints);
    if (node->geometric) part->bind_shape = *node->geometric;
    size_t next = 0;
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const FbxObject *cluster, *joint = NULL;
        while (!joint && (cluster = fbx_next_attached(skin, &next, "Deformer", "Cluster")))
            joint = fbx_attached(cluster, "Model", NULL);
        bool usable = joint && joint->node != SCENE_NONE;
        for (unsigned k = 0; k < i; k++) usable &= mesh->mBones[k] != mesh->mBones[i];
        part->joints[i] = usable ? joint->node : SCENE_NONE;
        if (usable) continue;
        IMPORT_WARN(importer,
                    "skinning %s without a joint %s: it is not in the scene, or another "
                    "has its name",
                    node->name, mesh->mBones[i]->mName.data);
    }
    const FbxText method = fbx_field(skin->record, "SkinningType").text;
    if (fbx_text_is(method, "DualQuaternion") || fbx_text_is(method, "Blend")) {
        IMPORT_WARN(importer, "skinning %s linearly: dual quaternions are not supported",
                    node->name);
    }
    /* A node whose curves are level has poses only for the clip's two ends. */
    if (node->timeline.count > 2 && !carries_a_joint(importer, node, part)) {
        IMPORT_WARN(importer, "%s follows its joints alone, and not its own animation", node->name);
    }
    if (importer->clip.playing && geometry->owner_count > 1) {
        IMPORT_WARN(importer, "the instances of %s are drawn in one place, as they share a skin",
                    node->name);
    }
}

static bool has_holes(Importer *importer, const FbxRecord *geometry) {
    const FbxNumbers faces =
        fbx_numbers(importer, fbx_child(fbx_child(geometry, "LayerElementHole"), "Hole"));
    for (size_t i = 0; i < faces.count; i++) {
        if (faces.values[i] != 0) return true;
    }
    return false;
}

static void warn_of_losses(Importer *importer, const FbxObject *geometry, const Node *node) {
    const FbxRecord *record = geometry->record;
    const char *name = node->name;
    if (!node->part_count) {
        if (!fbx_text_is(geometry->type, "Mesh")) {
            /* Rigs are full of curves, which no renderer draws. */
            if (!fbx_text_is(geometry->type, "NurbsCurve"))
                IMPORT_WARN(importer, "drawing without %s: NURBS and patches are not supported",
                            name);
        } else if (fbx_numbers(importer, fbx_child(record, "PolygonVertexIndex")).count) {
            IMPORT_WARN(importer, "drawing without %s: assimp cannot read its mesh", name);
        }
        return;
    }
    if (fbx_child(record, "LayerElementColor") && !node->parts->mesh->mColors[0]) {
        IMPORT_WARN(importer, "drawing %s without its vertex colors: assimp cannot read them",
                    name);
    }
    if (fbx_field(record, "Smoothness").integer > 0 &&
        fbx_field(record, "PreviewDivisionLevels").integer > 0) {
        IMPORT_WARN(importer, "drawing the control mesh of %s: subdivision is not supported", name);
    }
    if (has_holes(importer, record)) {
        IMPORT_WARN(importer, "drawing the faces of %s that are marked as holes", name);
    }
    if (fbx_attached(geometry, "Deformer", "VertexCacheDeformer") && importer->options.animated) {
        IMPORT_WARN(importer, "not playing the vertex cache of %s", name);
    }
}

void fbx_read_parts(FbxDocument *document, size_t index) {
    Importer *importer = document->importer;
    const FbxObject *model = document->nodes[index].model;
    const FbxObject *geometry = fbx_attached(model, "Geometry", NULL);
    Node *node = &importer->nodes[index];
    if (geometry && !node->hidden) warn_of_losses(importer, geometry, node);
    if (!node->part_count) return;
    const size_t *slots = list_slots(importer, geometry, node->part_count);
    for (size_t i = 0; i < node->part_count; i++) {
        Part *part = &node->parts[i];
        FbxObject *material = material_in_slot(model, slots[i]);
        const bool is_line = geometry && fbx_text_is(geometry->type, "Line");
        part->material = material ? fbx_material(importer, material) : document->unpainted[is_line];
        for (PhongMapKind kind = 0; material && geometry && kind < PHONG_MAP_COUNT; kind++) {
            if (!part->material->phong.maps[kind].file) continue;
            part->uv_sets[kind] = find_uv_set(geometry, fbx_uv_set_name(material, kind));
        }
        choose_colors(importer, part);
        find_joints(document, geometry, node, part);
    }
    fbx_read_shapes(document, geometry, slots, node);
}
