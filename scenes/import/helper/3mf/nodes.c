/* The build as nodes, and each object's triangles as a part for each material. */
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/3mf/package.h"

typedef struct Build {
    Package package;
    Material unpainted, colored; /* the second is for triangles with colors at their corners */
} Build;

/* A triangle's material, and the colors or texture coordinates of its corners if it has any. */
typedef struct Paint {
    const Material *material;
    const Property *corners[3];
} Paint;

static bool find_paint(Build *build, const Resource *object, Triangle triangle, Paint *paint) {
    Package *package = &build->package;
    *paint = (Paint){.material = &build->unpainted};
    if (triangle.group == PACKAGE_ABSENT) return true;
    const Resource *group = package_find(package, object->path, triangle.group);
    const Resource *layers = group && group->kind == PACKAGE_LAYERS ? group : NULL;
    if (layers) group = package_find(package, object->path, layers->source);
    const Property *corners[3];
    for (int i = 0; i < 3; i++) {
        uint32_t index = triangle.properties[i];
        if (layers)
            index =
                index < layers->property_count ? layers->properties[index].shown : PACKAGE_ABSENT;
        if (!group || index >= group->property_count) return false;
        corners[i] = &group->properties[index];
    }
    if (group->kind == PACKAGE_BASE_MATERIALS) {
        paint->material = corners[0]->material;
        return true;
    }
    const Resource *texture = package_find(package, object->path, group->source);
    const bool textured = group->kind == PACKAGE_TEXTURE_COORDINATES;
    if (textured && !(texture && texture->kind == PACKAGE_TEXTURE)) return false;
    *paint = (Paint){textured ? texture->material : &build->colored,
                     {corners[0], corners[1], corners[2]}};
    return true;
}

/* A mesh whose faces are still being counted or added. */
typedef struct GrowingMesh {
    struct aiMesh mesh;
    const Material *material;
    size_t face_count;
    unsigned *indices;
} GrowingMesh;

/* An object of one plain material keeps its vertices. Otherwise each corner gets one. */
static void make_room(Importer *importer, const Resource *object, const Paint *paint, bool colored,
                      GrowingMesh *growing) {
    struct aiMesh *mesh = &growing->mesh;
    const size_t corners = growing->face_count * 3;
    mesh->mFaces = importer_allocate(importer, growing->face_count, sizeof *mesh->mFaces);
    if (!paint->corners[0] && growing->face_count == object->triangle_count) {
        mesh->mVertices = object->vertices;
        mesh->mNumVertices = (unsigned)object->vertex_count;
        return;
    }
    growing->indices = importer_allocate(importer, corners, sizeof *growing->indices);
    mesh->mVertices = importer_allocate(importer, corners, sizeof *mesh->mVertices);
    if (colored) {
        mesh->mColors[0] = importer_allocate(importer, corners, sizeof(struct aiColor4D));
    } else if (paint->corners[0]) {
        mesh->mTextureCoords[0] = importer_allocate(importer, corners, sizeof(struct aiVector3D));
    }
}

static void add_face(const Resource *object, Triangle *triangle, const Paint *paint,
                     GrowingMesh *growing) {
    struct aiMesh *mesh = &growing->mesh;
    mesh->mFaces[mesh->mNumFaces++] = (struct aiFace){
        3, growing->indices ? growing->indices + mesh->mNumVertices : triangle->vertices};
    for (int i = 0; growing->indices && i < 3; i++) {
        const unsigned vertex = mesh->mNumVertices++;
        growing->indices[vertex] = vertex;
        mesh->mVertices[vertex] = object->vertices[triangle->vertices[i]];
        if (!paint->corners[i]) continue;
        const float *values = paint->corners[i]->values;
        if (mesh->mColors[0])
            mesh->mColors[0][vertex] = (struct aiColor4D){values[0], values[1], values[2], 1};
        if (mesh->mTextureCoords[0])
            mesh->mTextureCoords[0][vertex] = (struct aiVector3D){values[0], values[1], 0};
    }
}

static void make_parts(Build *build, Resource *object) {
    Importer *importer = build->package.importer;
    Table places = {0}; /* of a material's mesh, plus one */
    GrowingMesh *meshes = NULL;
    size_t count = 0;
    Paint paint;
    for (size_t i = 0; i < object->triangle_count; i++) {
        if (!find_paint(build, object, object->triangles[i], &paint))
            IMPORT_WARN(importer, "drawing some of %s gray: its properties do not exist",
                        object->name);
        uint64_t *place = importer_need(importer, table_at(&places, (uintptr_t)paint.material));
        if (!*place || !meshes) {
            IMPORT_APPEND(importer, meshes, count)->material = paint.material;
            *place = count;
        }
        meshes[*place - 1].face_count++;
    }
    for (size_t i = 0; i < object->triangle_count; i++) {
        find_paint(build, object, object->triangles[i], &paint);
        GrowingMesh *growing = &meshes[*table_find(&places, (uintptr_t)paint.material) - 1];
        const bool colored = paint.material == &build->colored;
        if (!growing->mesh.mFaces) {
            make_room(importer, object, &paint, colored, growing);
            *IMPORT_APPEND(importer, object->parts, object->part_count) =
                (Part){.mesh = &growing->mesh, .material = paint.material, .has_colors = colored};
        }
        add_face(object, &object->triangles[i], &paint, growing);
    }
    free(places.entries);
}

/* NOLINTNEXTLINE(misc-no-recursion): importer_add_node limits the depth */
static bool place_object(Build *build, const Placement *placement, int32_t parent) {
    Importer *importer = build->package.importer;
    Resource *object = package_find(&build->package, placement->path, placement->id);
    if (!object || object->kind != PACKAGE_OBJECT) {
        return IMPORT_FAIL(importer, "damaged: %s has no object %u", placement->path,
                           placement->id);
    }
    const int32_t index = (int32_t)importer->node_count;
    Node *node = importer_add_node(importer, object->name, parent);
    if (!node) return false;
    if (!object->parts) make_parts(build, object);
    node->local = placement->transform;
    node->parts = object->parts;
    node->part_count = object->part_count;
    /* Bambu Studio and OrcaSlicer keep modifiers and cutters among an object's components. */
    node->hidden = !object->is_built && parent > 0;
    for (size_t i = 0; i < object->component_count; i++) {
        if (!place_object(build, &object->components[i], index)) return false;
    }
    return true;
}

/* PrusaSlicer adds such volumes to an object's own triangles, and tells them apart only here. */
static void warn_of_modifiers(Package *package) {
    FileBytes settings;
    if (package_read_bytes(package, "/Metadata/Slic3r_PE_model.config", &settings) &&
        (strstr(settings.data, "\"ParameterModifier\"") ||
         strstr(settings.data, "\"NegativeVolume\"") ||
         strstr(settings.data, "\"SupportBlocker\"") ||
         strstr(settings.data, "\"SupportEnforcer\""))) {
        IMPORT_WARN(package->importer,
                    "drawing PrusaSlicer's modifiers and negative volumes as solids");
    }
}

bool threemf_read(Importer *importer) {
    /* Parts point at its materials. */
    Build *build = importer_allocate(importer, 1, sizeof *build);
    build->unpainted.phong = phong_default("default");
    build->colored.phong = phong_default("colors");
    Package *package = &build->package;
    importer->scene->up = SCENE_UP_Z;
    bool done = package_open(importer, package) && package_read_models(package) &&
                importer_add_node(importer, model_base_name(importer->path), SCENE_NONE);
    for (size_t i = 0; done && i < package->build_count; i++)
        done = place_object(build, &package->build[i], 0);
    if (done) warn_of_modifiers(package);
    package_close(package);
    return done;
}
