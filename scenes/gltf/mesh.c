/* Meshes and their vertex attributes. Only the attributes that will be used are read. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenes/geometry/geometry.h"
#include "scenes/gltf/primitive.h"

typedef struct UvName {
    char text[24];
} UvName;

static UvName uv_name(const GltfPrimitive *source, uint32_t set) {
    UvName name;
    snprintf(name.text, sizeof name.text, "TEXCOORD_%" PRIu32, source->uv_sources->numbers[set]);
    return name;
}

bool gltf_read_attribute(const GltfPrimitive *source, const GltfElement *owner, const char *name,
                         uint32_t min_width, uint32_t width, float **array) {
    GltfAccessor accessor;
    if (!gltf_open_accessor(owner, name, min_width, width == 2 ? 3 : width, &accessor))
        return false;
    if (!accessor.element.json) return true;
    float *unpacked = NULL;
#if GLTF_HAS_DRACO
    if (owner == &source->attributes && gltf_member(&source->draco_attributes, name)) {
        unpacked = gltf_unpack_draco(source, name, &accessor);
        if (!unpacked) return false;
    }
#endif
    if (accessor.dense.width > width) accessor.dense.width = accessor.sparse_values.width = width;
    if (accessor.dense.count == source->topology.vertex_count) {
        *array = gltf_decode_floats(&accessor, &source->selection, width);
    } else {
        gltf_set_error(owner, TW_ERROR_INVALID, "%s has %" PRIu32 " elements, but %s has %" PRIu32,
                       name, accessor.dense.count,
                       owner == &source->attributes ? "POSITION" : "the POSITION attribute",
                       source->topology.vertex_count);
    }
    free(unpacked);
    return *array != NULL;
}

static bool read_uvs(const GltfPrimitive *source, uint32_t set, ScenePrimitive *primitive) {
    const GltfElement *element = &source->topology.primitive;
    if (!gltf_read_attribute(source, &source->attributes, uv_name(source, set).text, 2, 2,
                             &primitive->uvs[set]))
        return false;
    geometry_zero_non_finite(primitive->uvs[set], (size_t)primitive->vertex_count * 2);
    if (primitive->uvs[set]) return true;
    gltf_warn(element->reader, "%s: its material needs %s, which it lacks; using (0, 0)",
              element->name, uv_name(source, set).text);
    primitive->uvs[set] = gltf_allocate(element, primitive->vertex_count, 2 * sizeof(float));
    return primitive->uvs[set] != NULL;
}

static bool read_attributes(const GltfPrimitive *source, const SceneMaterial *material,
                            ScenePrimitive *primitive) {
    if (!gltf_read_attribute(source, &source->attributes, "POSITION", 3, 3,
                             &primitive->positions) ||
        !gltf_read_attribute(source, &source->attributes, "NORMAL", 3, 3, &primitive->normals) ||
        !gltf_read_attribute(source, &source->attributes, "COLOR_0", 3, 4, &primitive->colors)) {
        return false;
    }
    geometry_zero_non_finite(primitive->colors, (size_t)primitive->vertex_count * 4);
    const bool wants_uvs = source->attributes.reader->options->keep_uvs &&
                           gltf_member(&source->attributes, uv_name(source, 0).text);
    if (wants_uvs && !read_uvs(source, 0, primitive)) return false;
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        const SceneMap *map = &material->maps[kind];
        if (map->image == SCENE_NONE || primitive->uvs[map->uv_set]) continue;
        if (!read_uvs(source, map->uv_set, primitive)) return false;
    }
    const int32_t tangent_set = scene_material_tangent_set(material);
    if (tangent_set == SCENE_NONE) return true;
    /* The specification has tangents ignored when there are no normals. */
    if (primitive->normals &&
        !gltf_read_attribute(source, &source->attributes, "TANGENT", 4, 4, &primitive->tangents))
        return false;
    if (primitive->tangents || primitive->uvs[tangent_set]) return true;
    /* Anisotropy has no map to have brought the coordinates that its direction follows. */
    const bool idle = material->extensions.anisotropy == 0 &&
                      !gltf_member(&source->attributes, uv_name(source, 0).text);
    return idle || read_uvs(source, 0, primitive);
}

static bool complete_vertices(const GltfElement *element, const SceneMaterial *material,
                              ScenePrimitive *primitive) {
    bool needs_tangents = scene_material_tangent_set(material) != SCENE_NONE;
    if (!primitive->normals || (needs_tangents && !primitive->tangents)) {
        /* At worst every corner becomes a vertex. */
        uint64_t floats = scene_vertex_floats(primitive) + (primitive->normals ? 0 : 3U) +
                          (needs_tangents && !primitive->tangents ? 4U : 0);
        for (uint32_t i = 0; !primitive->normals && i < primitive->target_count; i++)
            floats += primitive->targets[i].positions ? 3 : 0;
        if (!gltf_charge(element, floats * sizeof(float) * scene_corners(primitive->topology) *
                                      primitive->triangle_count)) {
            return false;
        }
    }
    return geometry_complete(element->reader->scene, primitive) ||
           TW_OUT_OF_MEMORY(element->reader->error);
}

static bool read_offsets(const GltfPrimitive *source, const GltfElement *target, const char *name,
                         uint32_t width, float **offsets) {
    if (!gltf_read_attribute(source, target, name, width == 4 ? 3 : width, width, offsets))
        return false;
    geometry_zero_non_finite(*offsets, (size_t)source->selection.count * width);
    return true;
}

/* An RGB color is read with an alpha of 1, but an RGB offset must add none. */
static bool read_color_offsets(const GltfPrimitive *source, const GltfElement *target,
                               float **colors) {
    GltfAccessor accessor;
    if (!read_offsets(source, target, "COLOR_0", 4, colors) ||
        !gltf_open_accessor(target, "COLOR_0", 3, 4, &accessor))
        return false;
    for (size_t i = 0; accessor.dense.width == 3 && i < source->selection.count; i++)
        (*colors)[i * 4 + 3] = 0;
    return true;
}

static bool read_target(const GltfPrimitive *source, const GltfElement *target,
                        const ScenePrimitive *base, SceneMorphTarget *offsets) {
    for (uint32_t set = 0; set < SCENE_UV_SETS; set++) {
        if (base->uvs[set] &&
            !read_offsets(source, target, uv_name(source, set).text, 2, &offsets->uvs[set]))
            return false;
    }
    return read_offsets(source, target, "POSITION", 3, &offsets->positions) &&
           (!base->normals || read_offsets(source, target, "NORMAL", 3, &offsets->normals)) &&
           (!base->tangents || read_offsets(source, target, "TANGENT", 3, &offsets->tangents)) &&
           (!base->colors || read_color_offsets(source, target, &offsets->colors));
}

static bool read_targets(const GltfPrimitive *source, ScenePrimitive *primitive) {
    const GltfElement *element = &source->topology.primitive;
    uint32_t count;
    if (!gltf_length(element, "targets", &count)) return false;
    if (count == 0) return true;
    primitive->targets = gltf_allocate(element, count, sizeof *primitive->targets);
    if (!primitive->targets) return false;
    primitive->target_count = count;
    for (uint32_t i = 0; i < count; i++) {
        GltfElement target;
        if (!gltf_item(element, "targets", i, &target) ||
            !read_target(source, &target, primitive, &primitive->targets[i]))
            return false;
    }
    return true;
}

static bool add_primitive(GltfPrimitive *source) {
    const GltfElement *element = &source->topology.primitive;
    GltfReader *reader = element->reader;
    if (source->topology.triangle_count == 0) return true;
    ScenePrimitive *primitive = scene_add_primitive(reader->scene);
    if (!primitive) return TW_OUT_OF_MEMORY(reader->error);
    GltfElement holder;
    if (!gltf_find_material_holder(element, &holder) ||
        !gltf_read_material(&holder, &primitive->material))
        return false;
    source->uv_sources = gltf_assign_uv_sets(reader, primitive->material);
    const SceneMaterial *material = &reader->scene->materials[primitive->material];
    bool done = gltf_read_triangles(&source->topology, primitive, &source->selection) &&
                read_attributes(source, material, primitive) &&
                gltf_read_influences(source, primitive) && read_targets(source, primitive);
    gltf_release_selection(reader, &source->selection);
    return done && complete_vertices(element, material, primitive);
}

/* glTF forbids an empty accessor, but optimizers leave one where they simplify a mesh away. */
static bool is_empty(const GltfElement *accessor) {
    const json_t *count = gltf_member(accessor, "count");
    return json_is_number(count) && json_number_value(count) == 0;
}

static bool read_primitive(const GltfElement *element) {
    GltfPrimitive source = {0};
    GltfElement accessor;
    if (!gltf_require(element, "attributes") ||
        !gltf_object(element, "attributes", &source.attributes) ||
        !gltf_follow(&source.attributes, "POSITION", "accessors", &accessor)) {
        return false;
    }
    if (!accessor.json || is_empty(&accessor)) {
        gltf_warn(element->reader, "%s: skipping it, as it has no %s", element->name,
                  accessor.json ? "vertices" : "POSITION");
        return true;
    }
    GltfAccessor positions;
    if (!gltf_open_accessor(&source.attributes, "POSITION", 3, 3, &positions)) return false;
#if GLTF_HAS_DRACO
    bool opened = gltf_open_draco(element, &source);
    if (!opened || source.draco) {
        bool done = opened && add_primitive(&source);
        gltf_close_draco(&source);
        return done;
    }
#endif
    return gltf_open_topology(element, positions.dense.count, &source.topology) &&
           add_primitive(&source);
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
        const ScenePrimitive *added = &scene->primitives[i];
        mesh->triangle_count += added->triangle_count;
        if (added->joint_count > mesh->joint_count) mesh->joint_count = added->joint_count;
        if (added->target_count > mesh->target_count) mesh->target_count = added->target_count;
    }
    return true;
}
