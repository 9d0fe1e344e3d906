/* Meshes and their vertex attributes. Only the attributes that the material needs are read. */
#include <inttypes.h>
#include <math.h>

#include "scenes/geometry/geometry.h"
#include "scenes/gltf/topology.h"

/* One primitive on its way into the scene. */
typedef struct PrimitiveSource {
    GltfElement attributes;
    GltfTopology topology;
    GltfSelection selection;
} PrimitiveSource;

static const char *const uv_names[SCENE_UV_SETS] = {"TEXCOORD_0", "TEXCOORD_1"};

/* Leaves `*array` NULL if the primitive lacks the attribute. */
static bool read_attribute(const PrimitiveSource *source, const char *name, uint32_t min_width,
                           uint32_t width, float **array) {
    GltfAccessor accessor;
    if (!gltf_open_accessor(&source->attributes, name, min_width, width, &accessor)) return false;
    if (!accessor.element.json) return true;
    if (accessor.dense.count != source->topology.vertex_count) {
        return GLTF_FAIL(&source->attributes,
                         "%s has %" PRIu32 " elements, but POSITION has %" PRIu32, name,
                         accessor.dense.count, source->topology.vertex_count);
    }
    *array = gltf_decode_floats(&accessor, &source->selection, width);
    return *array != NULL;
}

static void zero_non_finite(float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) values[i] = isfinite(values[i]) ? values[i] : 0;
}

static bool read_uvs(const PrimitiveSource *source, uint32_t set, ScenePrimitive *primitive) {
    const GltfElement *element = &source->topology.primitive;
    if (!read_attribute(source, uv_names[set], 2, 2, &primitive->uvs[set])) return false;
    zero_non_finite(primitive->uvs[set], (size_t)primitive->vertex_count * 2);
    if (primitive->uvs[set]) return true;
    gltf_warn(element->reader, "%s: its material needs %s, which it lacks; using (0, 0)",
              element->name, uv_names[set]);
    primitive->uvs[set] = gltf_allocate(element, primitive->vertex_count, 2 * sizeof(float));
    return primitive->uvs[set] != NULL;
}

static bool read_attributes(const PrimitiveSource *source, const SceneMaterial *material,
                            ScenePrimitive *primitive) {
    if (!read_attribute(source, "POSITION", 3, 3, &primitive->positions) ||
        !read_attribute(source, "NORMAL", 3, 3, &primitive->normals) ||
        !read_attribute(source, "COLOR_0", 3, 4, &primitive->colors)) {
        return false;
    }
    zero_non_finite(primitive->colors, (size_t)primitive->vertex_count * 4);
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        const SceneMap *map = &material->maps[kind];
        if (map->image == SCENE_NONE || primitive->uvs[map->uv_set]) continue;
        if (!read_uvs(source, map->uv_set, primitive)) return false;
    }
    /* The specification has tangents ignored when there are no normals. */
    if (material->maps[SCENE_MAP_NORMAL].image == SCENE_NONE || !primitive->normals) return true;
    return read_attribute(source, "TANGENT", 4, 4, &primitive->tangents);
}

static bool complete_vertices(const GltfElement *element, const SceneMap *normal_map,
                              ScenePrimitive *primitive) {
    bool needs_tangents = normal_map->image != SCENE_NONE;
    if (!primitive->normals || (needs_tangents && !primitive->tangents)) {
        /* At worst every corner becomes a vertex. */
        uint64_t floats = 6U + (needs_tangents ? 4U : 0U) + (primitive->colors ? 4U : 0U);
        for (int set = 0; set < SCENE_UV_SETS; set++) floats += primitive->uvs[set] ? 2 : 0;
        if (!gltf_charge(element, floats * sizeof(float) * 3 * primitive->triangle_count)) {
            return false;
        }
    }
    return (geometry_complete_normals(primitive) &&
            (!needs_tangents || geometry_complete_tangents(primitive, normal_map->uv_set))) ||
           TW_OUT_OF_MEMORY(element->reader->error);
}

static bool read_primitive(const GltfElement *element) {
    GltfReader *reader = element->reader;
    PrimitiveSource source;
    GltfAccessor positions;
    if (!gltf_require(element, "attributes") ||
        !gltf_object(element, "attributes", &source.attributes) ||
        !gltf_open_accessor(&source.attributes, "POSITION", 3, 3, &positions)) {
        return false;
    }
    if (!positions.element.json) {
        gltf_warn(reader, "%s: skipping it, as it has no POSITION", element->name);
        return true;
    }
    if (!gltf_open_topology(element, positions.dense.count, &source.topology)) return false;
    if (source.topology.triangle_count == 0) return true;
    if (json_array_size(gltf_member(element, "targets")) > 0) {
        gltf_warn(reader, "ignoring morph targets, which are not supported");
    }

    ScenePrimitive *primitive = scene_add_primitive(reader->scene);
    if (!primitive) return TW_OUT_OF_MEMORY(reader->error);
    if (!gltf_read_material(element, &primitive->material)) return false;
    const SceneMaterial *material = &reader->scene->materials[primitive->material];
    bool done = gltf_read_triangles(&source.topology, primitive, &source.selection) &&
                read_attributes(&source, material, primitive);
    gltf_release_selection(reader, &source.selection);
    return done && complete_vertices(element, &material->maps[SCENE_MAP_NORMAL], primitive);
}

bool gltf_read_mesh(const GltfElement *element, GltfMesh *mesh) {
    if (mesh->read) return true;
    const Scene *scene = element->reader->scene;
    *mesh = (GltfMesh){.read = true, .first_primitive = scene->primitive_count};
    uint32_t count;
    if (!gltf_require(element, "primitives") || !gltf_length(element, "primitives", &count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        GltfElement primitive;
        if (!gltf_item(element, "primitives", i, &primitive) || !read_primitive(&primitive)) {
            return false;
        }
    }
    mesh->primitive_count = scene->primitive_count - mesh->first_primitive;
    for (uint32_t i = mesh->first_primitive; i < scene->primitive_count; i++) {
        mesh->triangle_count += scene->primitives[i].triangle_count;
    }
    return true;
}
