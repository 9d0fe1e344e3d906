/* assimp's meshes as primitives. assimp gives most formats a vertex for each corner, so equal ones
   are joined again. */
#include <stdlib.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/geometry/weld.h"
#include "scenes/import/helper/importer.h"

/* Where each attribute lies in a vertex's row of floats, after the position; 0 if it is absent. */
typedef struct RowLayout {
    size_t normal, uv, color, width;
} RowLayout;

/* Exporters also write a set that is all black or all white, to mean none. */
bool meshes_have_colors(const struct aiMesh *mesh) {
    bool black = true, white = true;
    for (unsigned i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++) {
        const struct aiColor4D *color = &mesh->mColors[0][i];
        black &= color->r == 0 && color->g == 0 && color->b == 0;
        white &= color->r == 1 && color->g == 1 && color->b == 1;
    }
    return !black && !white;
}

static size_t place(RowLayout *layout, bool present, size_t floats) {
    if (!present) return 0;
    layout->width += floats;
    return layout->width - floats;
}

static float linear_color(const Importer *importer, float value) {
    value = value > 1 ? 1 : value > 0 ? value : 0;
    return importer->format == IMPORT_COLLADA ? value : (float)tw_srgb_to_linear(value);
}

static void fill_row(const struct aiMesh *mesh, unsigned vertex, RowLayout layout, float *row) {
    memcpy(row, &mesh->mVertices[vertex], 3 * sizeof *row);
    if (layout.normal) memcpy(row + layout.normal, &mesh->mNormals[vertex], 3 * sizeof *row);
    if (layout.color) memcpy(row + layout.color, &mesh->mColors[0][vertex], 3 * sizeof *row);
    if (layout.uv && mesh->mTextureCoords[0]) {
        row[layout.uv] = mesh->mTextureCoords[0][vertex].x;
        row[layout.uv + 1] = 1 - mesh->mTextureCoords[0][vertex].y;
    }
}

static void store_vertex(const Importer *importer, const float *row, RowLayout layout,
                         ScenePrimitive *primitive) {
    size_t at = primitive->vertex_count++;
    memcpy(primitive->positions + at * 3, row, 3 * sizeof *row);
    if (layout.normal) memcpy(primitive->normals + at * 3, row + layout.normal, 3 * sizeof *row);
    if (layout.uv) memcpy(primitive->uvs[0] + at * 2, row + layout.uv, 2 * sizeof *row);
    for (size_t i = 0; layout.color && i < 4; i++) {
        primitive->colors[at * 4 + i] = i < 3 ? linear_color(importer, row[layout.color + i]) : 1;
    }
}

/* Stores the vertices that the indices use, in the order of first use, and renumbers them. */
static bool gather_vertices(Importer *importer, const struct aiMesh *mesh, RowLayout layout,
                            ScenePrimitive *primitive) {
    uint32_t count = mesh->mNumVertices;
    float *rows = calloc(count, layout.width * sizeof *rows);
    for (unsigned i = 0; rows && i < count; i++) fill_row(mesh, i, layout, rows + i * layout.width);
    uint32_t *firsts = rows ? geometry_weld(rows, count, layout.width) : NULL;
    uint32_t *numbers = calloc(count, sizeof *numbers); /* plus one */
    bool done = firsts && numbers && (primitive->positions = calloc(count, 3 * sizeof(float)));
    if (done && layout.normal) done = (primitive->normals = calloc(count, 3 * sizeof(float)));
    if (done && layout.uv) done = (primitive->uvs[0] = calloc(count, 2 * sizeof(float)));
    if (done && layout.color) done = (primitive->colors = calloc(count, 4 * sizeof(float)));
    size_t corners = (size_t)primitive->triangle_count * scene_corners(primitive->topology);
    for (size_t i = 0; done && i < corners; i++) {
        uint32_t first = firsts[primitive->indices[i]];
        if (!numbers[first]) {
            store_vertex(importer, rows + first * layout.width, layout, primitive);
            numbers[first] = primitive->vertex_count;
        }
        primitive->indices[i] = numbers[first] - 1;
    }
    free(rows);
    free(firsts);
    free(numbers);
    return done || TW_OUT_OF_MEMORY(importer->error);
}

/* Counts the faces of a topology, and stores their indices unless `indices` is NULL. A mesh with no
   faces is a point cloud. */
static uint32_t list_faces(const struct aiMesh *mesh, tw_topology topology, uint32_t *indices) {
    if (mesh->mNumFaces == 0 && topology == TW_POINTS) {
        for (uint32_t i = 0; indices && i < mesh->mNumVertices; i++) indices[i] = i;
        return mesh->mNumVertices;
    }
    uint32_t count = 0;
    size_t corners = scene_corners(topology);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != corners) continue;
        if (indices) memcpy(indices + count * corners, face->mIndices, corners * sizeof *indices);
        count++;
    }
    return count;
}

static bool add_primitive(Importer *importer, const struct aiMesh *mesh, tw_topology topology,
                          uint32_t material, RowLayout layout) {
    uint32_t count = list_faces(mesh, topology, NULL);
    if (count == 0) return true;
    size_t corners = (size_t)count * scene_corners(topology);
    ScenePrimitive *primitive = scene_add_primitive(importer->scene);
    if (primitive) primitive->indices = calloc(corners, sizeof(uint32_t));
    if (!primitive || !primitive->indices) return TW_OUT_OF_MEMORY(importer->error);
    primitive->topology = topology;
    primitive->material = material;
    primitive->triangle_count = list_faces(mesh, topology, primitive->indices);
    for (size_t i = 0; i < corners; i++) {
        if (primitive->indices[i] < mesh->mNumVertices) continue;
        return IMPORT_FAIL(importer, "damaged: a face uses a vertex that does not exist");
    }
    if (!gather_vertices(importer, mesh, layout, primitive)) return false;
    bool smooth = topology == TW_TRIANGLES && !layout.normal;
    return !smooth || geometry_smooth_normals(primitive) || TW_OUT_OF_MEMORY(importer->error);
}

bool meshes_add(Importer *importer, const struct aiMesh *mesh, uint32_t material, bool has_colors) {
    if (!mesh->mVertices) return true;
    const SceneMaterial *look = &importer->scene->materials[material];
    RowLayout layout = {.width = 3};
    layout.normal = place(&layout, mesh->mNormals, 3);
    layout.uv =
        place(&layout,
              phong_has_maps(look) || (importer->options.keep_uvs && mesh->mTextureCoords[0]), 2);
    layout.color = place(&layout, has_colors, 3);
    if (layout.uv && !mesh->mTextureCoords[0]) {
        importer_warn(importer, "a mesh lacks the texture coordinates that %s needs; using (0, 0)",
                      look->name);
    }
    return add_primitive(importer, mesh, TW_TRIANGLES, material, layout) &&
           add_primitive(importer, mesh, TW_LINES, material, layout) &&
           add_primitive(importer, mesh, TW_POINTS, material, layout);
}
