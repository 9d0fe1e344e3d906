#include "scenes/polygons/mesh.h"

#include <stdlib.h>
#include <string.h>

bool polygons_add_position(PolygonMesh *mesh, const ScannedNumber xyz[3]) {
    return positions_add(&mesh->positions, xyz) || TW_OUT_OF_MEMORY(mesh->reader->error);
}

bool polygons_add_row(PolygonMesh *mesh, MeshAttributeKind kind, const float *values) {
    MeshAttribute *attribute = &mesh->attributes[kind];
    const size_t width = polygons_width(kind);
    if (!array_make_room(&attribute->values, attribute->row_count, width * sizeof *values))
        return TW_OUT_OF_MEMORY(mesh->reader->error);
    memcpy(attribute->values + attribute->row_count++ * width, values, width * sizeof *values);
    return true;
}

bool polygons_refuse_corner(const PolygonMesh *mesh) {
    if (mesh->corner_count < MESH_MAX_CORNERS) return TW_OUT_OF_MEMORY(mesh->reader->error);
    return TW_FAIL(mesh->reader->error, TW_ERROR_UNSUPPORTED,
                   "its faces pass the limit of %d corners", MESH_MAX_CORNERS);
}

bool polygons_add_part(PolygonMesh *mesh, MeshPart part) {
    MeshPart *added = ARRAY_APPEND(mesh->parts, mesh->part_count);
    if (added) *added = part;
    return added || TW_OUT_OF_MEMORY(mesh->reader->error);
}

bool polygons_set_row(PolygonMesh *mesh, MeshAttributeKind kind, size_t corner, uint32_t row) {
    MeshAttribute *attribute = &mesh->attributes[kind];
    while (attribute->corner_count <= corner) {
        uint32_t *added = ARRAY_APPEND(attribute->rows, attribute->corner_count);
        if (!added) return TW_OUT_OF_MEMORY(mesh->reader->error);
        *added = MESH_NO_ROW;
    }
    attribute->rows[corner] = row;
    return true;
}

bool polygons_add_face(PolygonMesh *mesh, MeshFace face) {
    const size_t corners = mesh->corner_count - face.first_corner;
    if (corners == 0) return true;
    if (corners < scene_corners(face.topology)) face.topology = corners == 1 ? TW_POINTS : TW_LINES;
    MeshFace *added = ARRAY_APPEND(mesh->faces, mesh->face_count);
    if (added) *added = face;
    return added || TW_OUT_OF_MEMORY(mesh->reader->error);
}

void polygons_drop_attribute(PolygonMesh *mesh, MeshAttributeKind kind) {
    free(mesh->attributes[kind].values);
    free(mesh->attributes[kind].rows);
    mesh->attributes[kind] = (MeshAttribute){0};
}

void polygons_free(PolygonMesh *mesh) {
    positions_free(&mesh->positions);
    for (MeshAttributeKind kind = 0; kind < MESH_ATTRIBUTE_COUNT; kind++)
        polygons_drop_attribute(mesh, kind);
    free(mesh->corners);
    free(mesh->faces);
    free(mesh->parts);
}
