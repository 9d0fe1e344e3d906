/* Turns a polygon mesh into primitives. The time and memory for a part depend only on its own size,
   since a file may have a part for every face. */
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "scenes/allowance.h"
#include "scenes/geometry/geometry.h"
#include "scenes/geometry/polygon.h"
#include "scenes/geometry/sides.h"
#include "scenes/geometry/split.h"
#include "scenes/phong/textures.h"
#include "scenes/polygons/colors.h"
#include "scenes/polygons/mesh.h"

/* A part has a primitive for each of these that it needs, in this order. */
typedef enum FaceClass { TWO_SIDED, BACKED, LINES, POINTS, CLASS_COUNT } FaceClass;

/* Estimates of the most memory that is in use at once, for the allowance. */
enum { BYTES_A_TRIANGLE = 300, BYTES_A_POINT = 100, BYTES_A_PART = 4096 };

typedef struct Builder {
    PolygonMesh *mesh;
    ModelReader *reader;
    bool *backed;     /* by face, or NULL if none is */
    uint32_t *order;  /* the faces, sorted by part and then by class */
    uint32_t *starts; /* where each class of each part begins in that order */
    /* By position: 1 + its latest vertex, counted through all primitives. A number that is not
       above `earlier_vertices` is stale, so nothing has to be cleared between primitives. */
    uint32_t *vertices;
    uint32_t earlier_vertices;
    Table materials; /* 1 + the scene's material, by a part's material and the variant of it */
} Builder;

/* The faces of one primitive, and what they are cut into. */
typedef struct Batch {
    const uint32_t *faces;
    uint32_t face_count;
    uint32_t *corners; /* of the mesh, for each index of the primitive */
    uint32_t index_count;
    uint32_t *sources;          /* the mesh's position for each vertex, until any is split */
    uint32_t *smoothing_groups; /* by triangle */
} Batch;

/* The triangles, lines or points that a face gives. */
static uint32_t element_count(const PolygonMesh *mesh, size_t face) {
    return polygons_corner_count(mesh, face) - scene_corners(mesh->faces[face].topology) + 1;
}

static bool check_allowance(const PolygonMesh *mesh) {
    uint64_t bytes = mesh->part_count * BYTES_A_PART;
    for (size_t i = 0; i < mesh->face_count; i++) {
        const bool polygon = mesh->faces[i].topology == TW_TRIANGLES;
        bytes += (uint64_t)element_count(mesh, i) * (polygon ? BYTES_A_TRIANGLE : BYTES_A_POINT);
    }
    const ModelReader *reader = mesh->reader;
    return allowance_check(RESOURCE_POLYGONS_MIB, bytes >> MIB_SHIFT, reader->input_bytes,
                           reader->options, reader->error);
}

/* Scans are mostly written as "f 1//1 2//2 3//3", and then no vertex has to be split. */
static void find_rows_by_position(const PolygonMesh *mesh, MeshAttribute *attribute) {
    attribute->by_position |=
        attribute->corner_count == mesh->corner_count &&
        memcmp(attribute->rows, mesh->corners, mesh->corner_count * sizeof *mesh->corners) == 0;
}

static void prepare_values(PolygonMesh *mesh) {
    for (MeshAttributeKind kind = 0; kind < MESH_ATTRIBUTE_COUNT; kind++)
        find_rows_by_position(mesh, &mesh->attributes[kind]);
    const MeshAttribute *normals = &mesh->attributes[MESH_NORMALS];
    const MeshAttribute *uvs = &mesh->attributes[MESH_UVS],
                        *colors = &mesh->attributes[MESH_COLORS];
    geometry_zero_non_finite(normals->values, normals->row_count * 3);
    /* The scene's V runs down the image. */
    for (size_t i = 0; i < uvs->row_count; i++) uvs->values[i * 2 + 1] = 1 - uvs->values[i * 2 + 1];
    geometry_zero_non_finite(uvs->values, uvs->row_count * 2);
    colors_make_linear(colors->values, colors->row_count, mesh->whole_colors);
    if (!colors_any_meant(colors->values, colors->row_count))
        polygons_drop_attribute(mesh, MESH_COLORS);
}

/* Whether any two faces can look different, which is all that matters of faces back to back. */
static bool looks_can_differ(const PolygonMesh *mesh) {
    bool differ = mesh->attributes[MESH_COLORS].row_count > 0;
    for (size_t i = 0; i < mesh->part_count; i++) {
        const Phong *material = mesh->parts[i].material;
        differ |=
            material != mesh->parts->material || (material && material->maps[PHONG_DIFFUSE].file);
    }
    return differ;
}

static FaceKey key_of_face(const PolygonMesh *mesh, size_t index) {
    const MeshFace *face = &mesh->faces[index];
    if (face->topology != TW_TRIANGLES) return (FaceKey){0};
    const Phong *material = mesh->parts[face->part].material;
    const bool mapped = material && material->maps[PHONG_DIFFUSE].file;
    const uint32_t first = face->first_corner, count = polygons_corner_count(mesh, index);
    FaceKey key = {geometry_outline_key(*mesh->positions.points, mesh->corners + first, count),
                   (uintptr_t)material};
    for (uint32_t corner = first; corner < first + count; corner++) {
        const float *color = polygons_value(mesh, MESH_COLORS, corner);
        const float *uv = mapped ? polygons_value(mesh, MESH_UVS, corner) : NULL;
        if (color) key.look += geometry_look_key(color, 3);
        if (uv) key.look += geometry_look_key(uv, 2);
    }
    return key;
}

static bool find_backed_faces(Builder *builder) {
    const PolygonMesh *mesh = builder->mesh;
    if (!looks_can_differ(mesh)) return true;
    FaceKey *keys = calloc(mesh->face_count, sizeof *keys);
    builder->backed = calloc(mesh->face_count, sizeof *builder->backed);
    for (size_t i = 0; keys && i < mesh->face_count; i++) keys[i] = key_of_face(mesh, i);
    const bool done = keys && builder->backed &&
                      geometry_find_backed_faces(keys, (uint32_t)mesh->face_count, builder->backed);
    free(keys);
    return done;
}

static size_t bucket_of(const Builder *builder, size_t index) {
    const MeshFace *face = &builder->mesh->faces[index];
    const FaceClass kind = face->topology == TW_POINTS                 ? POINTS
                           : face->topology == TW_LINES                ? LINES
                           : builder->backed && builder->backed[index] ? BACKED
                                                                       : TWO_SIDED;
    return (size_t)face->part * CLASS_COUNT + kind;
}

/* A counting sort, which keeps the file's order within a primitive. */
static bool sort_faces(Builder *builder) {
    const size_t faces = builder->mesh->face_count,
                 buckets = builder->mesh->part_count * CLASS_COUNT;
    builder->order = calloc(faces, sizeof *builder->order);
    builder->starts = calloc(buckets + 1, sizeof *builder->starts);
    if (!builder->order || !builder->starts) return false;
    for (size_t i = 0; i < faces; i++) builder->starts[bucket_of(builder, i)]++;
    for (size_t i = 1; i <= buckets; i++) builder->starts[i] += builder->starts[i - 1];
    for (size_t i = faces; i-- > 0;)
        builder->order[--builder->starts[bucket_of(builder, i)]] = (uint32_t)i;
    return true;
}

static bool cut_faces(const PolygonMesh *mesh, Batch *batch) {
    uint32_t *out = batch->corners, *groups = batch->smoothing_groups;
    for (uint32_t i = 0; i < batch->face_count; i++) {
        const MeshFace *face = &mesh->faces[batch->faces[i]];
        const uint32_t first = face->first_corner, elements = element_count(mesh, batch->faces[i]);
        if (face->topology == TW_TRIANGLES && elements == 1 && !groups) {
            for (uint32_t k = 0; k < 3; k++) *out++ = first + k;
            continue;
        }
        const uint32_t size = scene_corners(face->topology);
        const bool polygon = face->topology == TW_TRIANGLES && elements > 1;
        if (polygon && !geometry_triangulate(*mesh->positions.points, mesh->corners + first,
                                             elements + 2, out, mesh->reader->error)) {
            return false;
        }
        for (uint32_t element = 0; element < elements; element++) {
            for (uint32_t k = 0; k < size; k++, out++)
                *out = first + (polygon ? *out : element + k);
            if (groups) *groups++ = face->smoothing_group;
        }
    }
    return true;
}

/* Gives the primitive a vertex for each position that it uses, in the order of first use. */
static bool gather_positions(Builder *builder, Batch *batch, ScenePrimitive *primitive) {
    const PolygonMesh *mesh = builder->mesh;
    const size_t most =
        batch->index_count < mesh->positions.count ? batch->index_count : mesh->positions.count;
    primitive->indices = pages_allocate(batch->index_count * sizeof *primitive->indices);
    primitive->positions = pages_allocate(most * 3 * sizeof(float));
    batch->sources = pages_allocate(most * sizeof *batch->sources);
    if (!primitive->indices || !primitive->positions || !batch->sources) return false;
    const uint32_t earlier = builder->earlier_vertices;
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->index_count; i++) {
        const uint32_t position = mesh->corners[batch->corners[i]];
        uint32_t *vertex = &builder->vertices[position];
        if (*vertex <= earlier) {
            memcpy(primitive->positions + (size_t)count * 3, mesh->positions.points[position],
                   3 * sizeof(float));
            batch->sources[count] = position;
            *vertex = earlier + ++count;
        }
        primitive->indices[i] = *vertex - earlier - 1;
    }
    primitive->vertex_count = count;
    builder->earlier_vertices += count;
    return true;
}

/* `value` may be NULL. */
static inline void copy_value(MeshAttributeKind kind, const float *value, float *to) {
    static const float defaults[MESH_ATTRIBUTE_COUNT][4] = {
        [MESH_COLORS] = {PHONG_DEFAULT_GRAY, PHONG_DEFAULT_GRAY, PHONG_DEFAULT_GRAY}};
    if (!value) value = defaults[kind];
    to[0] = value[0];
    to[1] = value[1];
    if (kind != MESH_UVS) to[2] = value[2];
    if (kind == MESH_COLORS) to[3] = 1;
}

/* `array` is the member of the primitive for that kind. */
static bool gather_attribute(const PolygonMesh *mesh, const Batch *batch, MeshAttributeKind kind,
                             ScenePrimitive *primitive, float **array) {
    const size_t width = polygons_width(kind);
    *array = calloc(primitive->vertex_count, width * sizeof(float));
    if (!*array) return false;
    if (mesh->attributes[kind].by_position) {
        for (uint32_t i = 0; i < primitive->vertex_count; i++)
            copy_value(kind, polygons_row(mesh, kind, batch->sources[i]), *array + i * width);
        return true;
    }
    float *values = pages_allocate(batch->index_count * width * sizeof *values);
    for (uint32_t i = 0; values && i < batch->index_count; i++)
        copy_value(kind, polygons_value(mesh, kind, batch->corners[i]), values + i * width);
    const bool done =
        values && geometry_split(primitive, (CornerValues){values, (uint32_t)width, 1}, array);
    free(values);
    return done;
}

/* A zero normal counts as none, since scanners write those for want of any. */
static bool has_attribute(const PolygonMesh *mesh, const Batch *batch, MeshAttributeKind kind) {
    for (uint32_t i = 0; mesh->attributes[kind].row_count > 0 && i < batch->index_count; i++) {
        const float *value = polygons_value(mesh, kind, batch->corners[i]);
        if (value && (kind != MESH_NORMALS || geometry_has_direction(scene_vector(value, 0))))
            return true;
    }
    return false;
}

static bool fill_primitive(Builder *builder, Batch *batch, bool colored,
                           ScenePrimitive *primitive) {
    const PolygonMesh *mesh = builder->mesh;
    ModelReader *reader = builder->reader;
    const SceneMaterial *material = &reader->scene->materials[primitive->material];
    const bool has_uvs = has_attribute(mesh, batch, MESH_UVS), mapped = phong_has_maps(material);
    if (mapped && !has_uvs) {
        MODEL_WARN(reader, "a mesh lacks the texture coordinates that %s needs; using (0, 0)",
                   material->name);
    }
    float **const arrays[MESH_ATTRIBUTE_COUNT] = {
        [MESH_NORMALS] = has_attribute(mesh, batch, MESH_NORMALS) ? &primitive->normals : NULL,
        [MESH_UVS] = mapped || (has_uvs && reader->options->keep_uvs) ? &primitive->uvs[0] : NULL,
        [MESH_COLORS] = colored ? &primitive->colors : NULL};
    bool done = gather_positions(builder, batch, primitive);
    /* Those that belong to positions come first, since the others split vertices. */
    for (int by_position = 1; by_position >= 0; by_position--) {
        for (MeshAttributeKind kind = MESH_ATTRIBUTE_COUNT; done && kind-- > 0;) {
            if (arrays[kind] && mesh->attributes[kind].by_position == by_position)
                done = gather_attribute(mesh, batch, kind, primitive, arrays[kind]);
        }
    }
    if (done && !primitive->normals && primitive->topology == TW_TRIANGLES)
        done = geometry_smooth_groups(primitive, batch->smoothing_groups);
    return (done && geometry_complete(reader->scene, primitive)) || TW_OUT_OF_MEMORY(reader->error);
}

/* Beside a material of its own, a part's colors must again be more than all black or all white:
   exporters write those for an object that has none. */
static bool shows_colors(const PolygonMesh *mesh, const Batch *batch, const Phong *material) {
    const char *map =
        material && mesh->maps_replace_colors ? material->maps[PHONG_DIFFUSE].file : NULL;
    if (map && textures_find(mesh->reader, map) != SCENE_NONE) return false;
    ColorSurvey survey = {0};
    for (uint32_t i = 0; mesh->attributes[MESH_COLORS].row_count > 0 && i < batch->index_count;
         i++) {
        const float *color = polygons_value(mesh, MESH_COLORS, batch->corners[i]);
        if (color) colors_survey(&survey, color);
        if (material ? colors_are_meant(survey) : survey.not_black || survey.not_white) return true;
    }
    return false;
}

static bool find_material(Builder *builder, const Phong *phong, bool colored, bool one_sided,
                          uint32_t *index) {
    ModelReader *reader = builder->reader;
    const uint64_t key = (uint64_t)(uintptr_t)phong + 1 + colored + (one_sided ? 2 : 0);
    uint64_t *known = table_at(&builder->materials, key);
    if (!known) return TW_OUT_OF_MEMORY(reader->error);
    if (!*known) {
        const Phong plain = phong_default("default");
        if (!phong_add_material(reader, phong ? phong : &plain, colored)) return false;
        *known = reader->scene->material_count;
        reader->scene->materials[*known - 1].double_sided = !one_sided;
    }
    *index = (uint32_t)*known - 1;
    return true;
}

static bool add_primitive(Builder *builder, size_t bucket) {
    const PolygonMesh *mesh = builder->mesh;
    Batch batch = {.faces = builder->order + builder->starts[bucket],
                   .face_count = builder->starts[bucket + 1] - builder->starts[bucket]};
    if (batch.face_count == 0) return true;
    ScenePrimitive *primitive = scene_add_primitive(builder->reader->scene);
    if (!primitive) return TW_OUT_OF_MEMORY(builder->reader->error);
    primitive->topology = mesh->faces[batch.faces[0]].topology;
    bool grouped = false;
    for (uint32_t i = 0; i < batch.face_count; i++) {
        primitive->triangle_count += element_count(mesh, batch.faces[i]);
        grouped |= mesh->faces[batch.faces[i]].smoothing_group != SMOOTH_BY_ANGLE;
    }
    batch.index_count = primitive->triangle_count * scene_corners(primitive->topology);
    batch.corners = pages_allocate(batch.index_count * sizeof *batch.corners);
    if (grouped) batch.smoothing_groups = malloc(primitive->triangle_count * sizeof(uint32_t));
    bool done = ((batch.corners && (!grouped || batch.smoothing_groups)) ||
                 TW_OUT_OF_MEMORY(builder->reader->error)) &&
                cut_faces(mesh, &batch);
    const Phong *material = mesh->parts[bucket / CLASS_COUNT].material;
    const bool colored = done && shows_colors(mesh, &batch, material);
    done = done &&
           find_material(builder, material, colored, bucket % CLASS_COUNT == BACKED,
                         &primitive->material) &&
           fill_primitive(builder, &batch, colored, primitive);
    free(batch.corners);
    free(batch.sources);
    free(batch.smoothing_groups);
    return done;
}

static bool add_part(Builder *builder, size_t part) {
    Scene *scene = builder->reader->scene;
    const char *name = builder->mesh->parts[part].node;
    if (name) {
        SceneNode *added = scene_add_node(scene, name, 0);
        if (!added) return TW_OUT_OF_MEMORY(builder->reader->error);
        added->first_primitive = scene->primitive_count;
    }
    for (FaceClass kind = 0; kind < CLASS_COUNT; kind++) {
        if (!add_primitive(builder, part * CLASS_COUNT + kind)) return false;
    }
    SceneNode *node = &scene->nodes[scene->node_count - 1];
    node->primitive_count = scene->primitive_count - node->first_primitive;
    return true;
}

bool polygons_add_to_scene(PolygonMesh *mesh) {
    if (mesh->face_count == 0) return true;
    if (!check_allowance(mesh)) return false;
    mesh->reader->scene->nodes->local = positions_recenter(&mesh->positions);
    prepare_values(mesh);
    Builder builder = {mesh, mesh->reader,
                       .vertices = calloc(mesh->positions.count, sizeof *builder.vertices)};
    bool done = (builder.vertices && find_backed_faces(&builder) && sort_faces(&builder)) ||
                TW_OUT_OF_MEMORY(mesh->reader->error);
    for (size_t part = 0; done && part < mesh->part_count; part++) done = add_part(&builder, part);
    free(builder.backed);
    free(builder.order);
    free(builder.starts);
    free(builder.vertices);
    free(builder.materials.entries);
    return done;
}
