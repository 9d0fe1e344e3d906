/* Finds the faces of a node that lie back to back, for the reason that geometry/sides.h gives. */
#include "scenes/geometry/sides.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/meshes.h"

#define COPLANAR_COSINE 0.9999

static bool has_maps(const Part *part) {
    for (int kind = 0; kind < PHONG_MAP_COUNT; kind++) {
        if (part->material->phong.maps[kind].file) return true;
    }
    return false;
}

static FaceKey face_key(const Part *part, const struct aiFace *face, bool mapped) {
    const struct aiMesh *mesh = part->mesh;
    FaceKey key = {.look = (uintptr_t)part->material};
    if (face->mNumIndices < 3) return key;
    key.outline = geometry_outline_key(&mesh->mVertices->x, face->mIndices, face->mNumIndices);
    const struct aiVector3D *uvs = mapped ? mesh->mTextureCoords[0] : NULL;
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        const unsigned vertex = face->mIndices[i];
        if (part->has_colors) key.look += geometry_look_key(&mesh->mColors[0][vertex].r, 3);
        if (uvs) key.look += geometry_look_key(&uvs[vertex].x, 2);
    }
    return key;
}

/* Of any length, and zero for a line or a point. */
static tw_dvec3 face_normal(const struct aiMesh *mesh, const struct aiFace *face) {
    if (face->mNumIndices < 3) return (tw_dvec3){0};
    const float *positions = &mesh->mVertices->x;
    const tw_dvec3 first = scene_vector(positions, face->mIndices[0]);
    return tw_dvec3_cross(tw_dvec3_sub(scene_vector(positions, face->mIndices[1]), first),
                          tw_dvec3_sub(scene_vector(positions, face->mIndices[2]), first));
}

static void find_backed(Importer *importer, const FaceKey *keys, size_t count, bool *backed) {
    if (!geometry_find_backed_faces(keys, (uint32_t)count, backed)) importer_need(importer, NULL);
}

/* An exporter that writes only triangles may cut a wall's two sides along different diagonals. A
   polygon's triangles follow one another and face one way, and the sum of their outlines is the
   polygon's, since each inner side is walked once in each direction. */
static void find_backed_runs(Importer *importer, const Node *node, const FaceKey *faces,
                             size_t count, bool *backed) {
    FaceKey *runs = importer_need(importer, calloc(count, sizeof *runs));
    uint32_t *run_of_face = importer_need(importer, calloc(count, sizeof *run_of_face));
    uint32_t run_count = 0, next = 0;
    for (const Part *part = node->parts; part < node->parts + node->part_count; part++) {
        tw_dvec3 facing = {0};
        for (unsigned i = 0; i < part->mesh->mNumFaces; i++, next++) {
            const tw_dvec3 normal = face_normal(part->mesh, &part->mesh->mFaces[i]);
            if (!(tw_dvec3_dot(normal, facing) >
                  COPLANAR_COSINE * tw_dvec3_length(normal) * tw_dvec3_length(facing))) {
                facing = normal;
                runs[run_count++].look = (uintptr_t)part->material;
            }
            runs[run_count - 1].outline += faces[next].outline;
            run_of_face[next] = run_count - 1;
        }
    }
    bool *backed_runs = importer_need(importer, calloc(count, sizeof *backed_runs));
    find_backed(importer, runs, run_count, backed_runs);
    for (size_t i = 0; i < count; i++) backed[i] |= backed_runs[run_of_face[i]];
    free(backed_runs);
    free(run_of_face);
    free(runs);
}

bool *sides_find_backed_faces(Importer *importer, const Node *node) {
    size_t count = 0;
    bool looks_differ = node->part_count > 1;
    for (const Part *part = node->parts; part < node->parts + node->part_count; part++) {
        count += part->mesh->mNumFaces;
        looks_differ |= part->has_colors || has_maps(part);
    }
    if (!looks_differ || count == 0 || count > INT32_MAX) return NULL;
    FaceKey *keys = importer_need(importer, calloc(count, sizeof *keys)), *next = keys;
    for (const Part *part = node->parts; part < node->parts + node->part_count; part++) {
        const bool mapped = has_maps(part);
        for (unsigned i = 0; i < part->mesh->mNumFaces; i++) {
            *next++ = face_key(part, &part->mesh->mFaces[i], mapped);
        }
    }
    bool *backed = importer_allocate(importer, count, sizeof *backed);
    find_backed(importer, keys, count, backed);
    if (node->part_count > 1) find_backed_runs(importer, node, keys, count, backed);
    free(keys);
    return memchr(backed, true, count) ? backed : NULL;
}
