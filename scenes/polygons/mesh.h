/* A mesh as OBJ and PLY files hold it: faces of any number of corners, whose normals, UVs and
   colors may belong to a position or to one corner. The readers fill it, and polygons_add_to_scene
   does all that does not depend on the format. */
#ifndef SCENES_POLYGONS_MESH_H
#define SCENES_POLYGONS_MESH_H

#include "base/array.h"
#include "scenes/phong/phong.h"
#include "scenes/polygons/positions.h"

#define MESH_NO_ROW UINT32_MAX

/* A corner gives up to three indices, which must be counted in 31 bits. */
enum { MESH_MAX_CORNERS = 700000000 };

typedef enum MeshAttributeKind {
    MESH_NORMALS,
    MESH_UVS,    /* with V running up */
    MESH_COLORS, /* as colors_make_linear takes them */
    MESH_ATTRIBUTE_COUNT
} MeshAttributeKind;

static inline uint32_t polygons_width(MeshAttributeKind kind) {
    return kind == MESH_NORMALS ? 3 : kind == MESH_UVS ? 2 : 4;
}

/* A corner has no value if it lies beyond `corner_count`, or if its row lies beyond `row_count`. */
typedef struct MeshAttribute {
    float *values;
    size_t row_count;
    bool by_position; /* a corner's row is that of its position */
    uint32_t *rows;   /* otherwise these, by corner */
    size_t corner_count;
} MeshAttribute;

/* A polygon, a line through its corners, or a point at each. Its corners end where those of the
   next face begin. */
typedef struct MeshFace {
    uint32_t first_corner, part;
    uint32_t smoothing_group; /* as geometry_smooth_groups takes it */
    tw_topology topology;
} MeshFace;

/* Faces of one material that are drawn, and smoothed, together. */
typedef struct MeshPart {
    const char *node;      /* the name of a node that begins with this part, or NULL */
    const Phong *material; /* NULL if the file gives none */
} MeshPart;

/* The caller sets `reader`, and leaves the rest zero. */
typedef struct PolygonMesh {
    ModelReader *reader;
    Positions positions;
    MeshAttribute attributes[MESH_ATTRIBUTE_COUNT];
    bool whole_colors;        /* as colors_make_linear takes it */
    bool maps_replace_colors; /* the colors are another copy of what the diffuse map shows */
    uint32_t *corners;        /* positions, which must all exist in the end */
    MeshFace *faces;
    MeshPart *parts;
    size_t corner_count, face_count, part_count;
} PolygonMesh;

/* These set the reader's error if they fail. */
TW_MUST_CHECK bool polygons_add_position(PolygonMesh *mesh, const ScannedNumber xyz[3]);
TW_MUST_CHECK bool polygons_add_row(PolygonMesh *mesh, MeshAttributeKind kind, const float *values);
TW_MUST_CHECK bool polygons_add_part(PolygonMesh *mesh, MeshPart part);

/* Sets the error for a corner that cannot be added, and returns false. */
bool polygons_refuse_corner(const PolygonMesh *mesh);

TW_MUST_CHECK static inline bool polygons_add_corner(PolygonMesh *mesh, uint32_t position) {
    uint32_t *corner = mesh->corner_count < MESH_MAX_CORNERS
                           ? ARRAY_APPEND(mesh->corners, mesh->corner_count)
                           : NULL;
    if (corner) *corner = position;
    return corner || polygons_refuse_corner(mesh);
}

/* Gives a corner a row. Corners must come in rising order. */
TW_MUST_CHECK bool polygons_set_row(PolygonMesh *mesh, MeshAttributeKind kind, size_t corner,
                                    uint32_t row);

/* Makes a face of the corners from `face.first_corner` to the last, if there are any. A polygon of
   two corners is a line, and any face of one is a point. */
TW_MUST_CHECK bool polygons_add_face(PolygonMesh *mesh, MeshFace face);

static inline uint32_t polygons_corner_count(const PolygonMesh *mesh, size_t face) {
    const size_t end =
        face + 1 < mesh->face_count ? mesh->faces[face + 1].first_corner : mesh->corner_count;
    return (uint32_t)end - mesh->faces[face].first_corner;
}

/* NULL if there is no such row. */
static inline const float *polygons_row(const PolygonMesh *mesh, MeshAttributeKind kind,
                                        uint32_t row) {
    const MeshAttribute *attribute = &mesh->attributes[kind];
    return row < attribute->row_count ? attribute->values + (size_t)row * polygons_width(kind)
                                      : NULL;
}

/* NULL if the corner has none. */
static inline const float *polygons_value(const PolygonMesh *mesh, MeshAttributeKind kind,
                                          uint32_t corner) {
    const MeshAttribute *attribute = &mesh->attributes[kind];
    const uint32_t row = attribute->by_position             ? mesh->corners[corner]
                         : corner < attribute->corner_count ? attribute->rows[corner]
                                                            : MESH_NO_ROW;
    return polygons_row(mesh, kind, row);
}

void polygons_drop_attribute(PolygonMesh *mesh, MeshAttributeKind kind);

/* primitives.c: adds materials, primitives and nodes to the reader's scene, whose one node becomes
   their root. The mesh is then only fit to be freed. */
TW_MUST_CHECK bool polygons_add_to_scene(PolygonMesh *mesh);

void polygons_free(PolygonMesh *mesh);

#endif
