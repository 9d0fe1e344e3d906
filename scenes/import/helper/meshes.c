/* Faces and vertices. assimp gives a vertex for each corner, so equal ones are joined again. */
#include "scenes/import/helper/meshes.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/geometry/polygon.h"
#include "scenes/geometry/weld.h"

_Static_assert(SCENE_UV_SETS <= AI_MAX_NUMBER_OF_TEXTURECOORDS, "a mesh has a place for each set");

/* A float holds 24 bits exactly, so this many hold a hash of 64. */
enum { KEY_FLOATS = 3, KEY_FLOAT_BITS = 22 };

/* A row of floats for each of a mesh's vertices. The position comes first. */
typedef struct Rows {
    size_t normal, uvs[SCENE_UV_SETS], color, key; /* where each lies, or 0 if it is absent */
    size_t width;
    float *values;
    uint32_t *firsts; /* for each row, the first that equals it */
    Influences influences;
} Rows;

bool meshes_check(Importer *importer, const Part *part) {
    const struct aiMesh *mesh = part->mesh;
    for (unsigned index = 0; index < mesh->mNumFaces; index++) {
        const struct aiFace *face = &mesh->mFaces[index];
        for (unsigned i = 0; i < face->mNumIndices; i++) {
            if (face->mIndices[i] < mesh->mNumVertices) continue;
            return IMPORT_FAIL(importer, "damaged: a face uses a vertex that does not exist");
        }
    }
    return true;
}

static size_t place(Rows *rows, bool present, size_t floats) {
    if (!present) return 0;
    rows->width += floats;
    return rows->width - floats;
}

static void lay_out(Importer *importer, const Part *part, const SceneMaterial *material,
                    Rows *rows) {
    const struct aiMesh *mesh = part->mesh;
    bool needed[SCENE_UV_SETS] = {importer->options.keep_uvs && mesh->mTextureCoords[0]};
    for (const SceneMap *map = material->maps; map < material->maps + SCENE_MAP_COUNT; map++) {
        if (map->image == SCENE_NONE) continue;
        needed[map->uv_set] = true;
        if (mesh->mTextureCoords[map->uv_set]) continue;
        IMPORT_WARN(importer, "a mesh lacks the texture coordinates that %s needs; using (0, 0)",
                    material->name);
    }
    rows->width = 3;
    rows->normal = place(rows, mesh->mNormals, 3);
    for (int set = 0; set < SCENE_UV_SETS; set++) rows->uvs[set] = place(rows, needed[set], 2);
    rows->color = place(rows, part->has_colors, 3);
    rows->key = place(rows, part->joints || part->shape_count, KEY_FLOATS);
}

static void fill_row(const Part *part, const Rows *rows, size_t vertex) {
    const struct aiMesh *mesh = part->mesh;
    float *row = rows->values + vertex * rows->width;
    memcpy(row, &mesh->mVertices[vertex], 3 * sizeof *row);
    if (rows->normal) memcpy(row + rows->normal, &mesh->mNormals[vertex], 3 * sizeof *row);
    if (rows->color) memcpy(row + rows->color, &mesh->mColors[0][vertex], 3 * sizeof *row);
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        if (!rows->uvs[set] || !mesh->mTextureCoords[set]) continue;
        row[rows->uvs[set]] = mesh->mTextureCoords[set][vertex].x;
        row[rows->uvs[set] + 1] = 1 - mesh->mTextureCoords[set][vertex].y;
    }
    if (!rows->key) return;
    /* Vertices that meet at rest may part when they move, as lips do. */
    uint64_t key = deformers_key(part, rows->influences, vertex);
    for (size_t i = 0; i < KEY_FLOATS; i++, key >>= KEY_FLOAT_BITS) {
        row[rows->key + i] = (float)(key % (1U << KEY_FLOAT_BITS));
    }
}

/* Counts the chosen triangles, lines or points. */
static size_t count_elements(const struct aiMesh *mesh, FaceChoice choice, tw_topology topology) {
    size_t count = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned corners = mesh->mFaces[i].mNumIndices;
        if ((choice.backed && choice.backed[i]) != choice.takes_backed) continue;
        if (topology == TW_TRIANGLES && corners > 3) count += corners - 2;
        count += corners == scene_corners(topology);
    }
    return count;
}

static bool list_corners(Importer *importer, const Part *part, FaceChoice choice,
                         ScenePrimitive *primitive) {
    const struct aiMesh *mesh = part->mesh;
    const struct aiVector3D *positions =
        part->rest_positions ? part->rest_positions : mesh->mVertices;
    uint32_t *next = primitive->indices;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *vertices = mesh->mFaces[i].mIndices, corners = mesh->mFaces[i].mNumIndices;
        if ((choice.backed && choice.backed[i]) != choice.takes_backed) continue;
        if (corners == scene_corners(primitive->topology)) {
            memcpy(next, vertices, corners * sizeof *next);
            next += corners;
        } else if (primitive->topology == TW_TRIANGLES && corners > 3) {
            if (!geometry_triangulate(&positions->x, vertices, corners, next, importer->error)) {
                return false;
            }
            for (unsigned k = 0; k < 3 * (corners - 2); k++, next++) *next = vertices[*next];
        }
    }
    return true;
}

/* Numbers the vertices that the indices use, in the order of first use. It returns the mesh's
   vertex for each, which the caller frees. */
static uint32_t *renumber(Importer *importer, const struct aiMesh *mesh, const Rows *rows,
                          ScenePrimitive *primitive) {
    uint32_t *origins = importer_need(importer, calloc(mesh->mNumVertices, sizeof *origins));
    uint32_t *numbers = importer_need(importer, calloc(mesh->mNumVertices, sizeof *numbers));
    const size_t corners = (size_t)primitive->triangle_count * scene_corners(primitive->topology);
    for (size_t i = 0; i < corners; i++) {
        const uint32_t first = rows->firsts[primitive->indices[i]];
        if (!numbers[first]) {
            origins[primitive->vertex_count++] = first;
            numbers[first] = primitive->vertex_count;
        }
        primitive->indices[i] = numbers[first] - 1;
    }
    free(numbers);
    return origins;
}

/* Takes `width` floats from a place in the row of each vertex. */
static float *gather(Importer *importer, const Rows *rows, size_t at, size_t width,
                     const uint32_t *origins, uint32_t count) {
    float *values = importer_need(importer, calloc(count, width * sizeof *values));
    for (size_t i = 0; i < count; i++) {
        memcpy(values + i * width, rows->values + origins[i] * rows->width + at,
               width * sizeof *values);
    }
    return values;
}

static float *gather_colors(Importer *importer, const Rows *rows, const uint32_t *origins,
                            uint32_t count) {
    const bool linear = import_format(importer->path) == IMPORT_COLLADA;
    float *colors = importer_need(importer, calloc(count, 4 * sizeof *colors));
    for (size_t i = 0; i < (size_t)count * 4; i++) {
        float value = 1;
        if (i % 4 < 3) value = rows->values[origins[i / 4] * rows->width + rows->color + i % 4];
        value = value > 1 ? 1 : value > 0 ? value : 0;
        colors[i] = linear || i % 4 == 3 ? value : (float)tw_srgb_to_linear(value);
    }
    return colors;
}

static void store_vertices(Importer *importer, const Part *part, const Rows *rows,
                           ScenePrimitive *primitive) {
    uint32_t *origins = renumber(importer, part->mesh, rows, primitive);
    const uint32_t count = primitive->vertex_count;
    primitive->positions = gather(importer, rows, 0, 3, origins, count);
    if (rows->normal) primitive->normals = gather(importer, rows, rows->normal, 3, origins, count);
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        if (!rows->uvs[set]) continue;
        primitive->uvs[set] = gather(importer, rows, rows->uvs[set], 2, origins, count);
    }
    if (rows->color) primitive->colors = gather_colors(importer, rows, origins, count);
    deformers_gather(importer, part, rows->influences, origins, primitive);
    free(origins);
}

static bool add_primitive(Importer *importer, const Part *part, const Rows *rows, FaceChoice choice,
                          tw_topology topology) {
    const size_t count = count_elements(part->mesh, choice, topology);
    if (count == 0) return true;
    if (count >= INT32_MAX / 3) importer_need(importer, NULL);
    ScenePrimitive *primitive = importer_need(importer, scene_add_primitive(importer->scene));
    primitive->topology = topology;
    primitive->material = choice.material;
    primitive->triangle_count = (uint32_t)count;
    primitive->indices =
        importer_need(importer, calloc(count, scene_corners(topology) * sizeof(uint32_t)));
    if (!list_corners(importer, part, choice, primitive)) return false;
    store_vertices(importer, part, rows, primitive);
    /* A model for printing is its facets, so it is left to be shaded flat. */
    const bool smooth =
        topology == TW_TRIANGLES && !rows->normal && import_format(importer->path) != IMPORT_3MF;
    return !smooth || geometry_smooth_normals(primitive) || TW_OUT_OF_MEMORY(importer->error);
}

bool meshes_add(Importer *importer, const Part *part, FaceChoice choice) {
    const uint32_t count = part->mesh->mNumVertices;
    if (count == 0) return true;
    Rows rows = {.influences = deformers_list_influences(importer, part)};
    lay_out(importer, part, &importer->scene->materials[choice.material], &rows);
    rows.values = importer_need(importer, calloc(count, rows.width * sizeof *rows.values));
    for (size_t i = 0; i < count; i++) fill_row(part, &rows, i);
    rows.firsts = importer_need(importer, geometry_weld(rows.values, count, rows.width));
    const bool done = add_primitive(importer, part, &rows, choice, TW_TRIANGLES) &&
                      add_primitive(importer, part, &rows, choice, TW_LINES) &&
                      add_primitive(importer, part, &rows, choice, TW_POINTS);
    free(rows.values);
    free(rows.firsts);
    free(rows.influences.joints);
    free(rows.influences.weights);
    return done;
}
