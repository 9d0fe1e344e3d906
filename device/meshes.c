/* The API's side of meshes: their rules. raster/ lays them out. */
#include "base/integers.h"
#include "device/validate.h"
#include "raster/mesh.h"

static bool validate_mesh(const tw_mesh_desc *desc, tw_error *error) {
    REQUIRE(desc, "a mesh needs a description");
    REQUIRE(UP_TO(desc->topology, TW_POINTS), "there is no such topology");
    uint64_t floats = 0;
    for (int a = 0; a < TW_MESH_ATTRIBUTES && desc->attributes[a].floats; a++) {
        REQUIRE(desc->attributes[a].data || !desc->vertex_count, "attribute %d has no data", a);
        floats += desc->attributes[a].floats;
    }
    REQUIRE(floats <= TW_MAX_ATTRIBUTES, "a vertex has at most %d floats", TW_MAX_ATTRIBUTES);
    REQUIRE(desc->indices || !desc->index_count, "the indices are missing");
    uint32_t corners = desc->indices ? desc->index_count : desc->vertex_count, largest = 0;
    REQUIRE(corners % topology_corners(desc->topology) == 0,
            "%u corners are not a whole number of primitives", corners);
    for (uint32_t i = 0; i < desc->index_count; i++) largest = max_uint(largest, desc->indices[i]);
    REQUIRE(!desc->index_count || largest < desc->vertex_count,
            "index %u is past the mesh's %u vertices", largest, desc->vertex_count);
    return true;
}

tw_mesh *tw_mesh_create(const tw_mesh_desc *desc, tw_error *error) {
    if (!validate_mesh(desc, error)) return NULL;
    tw_mesh *mesh = mesh_build(desc);
    if (!mesh) (void)TW_OUT_OF_MEMORY(error);
    return mesh;
}

void tw_mesh_destroy(tw_mesh *mesh) {
    if (mesh) mesh_free(mesh);
}

size_t tw_mesh_read(const tw_mesh *mesh, float *floats, size_t capacity) {
    if (!mesh) return 0;
    const uint32_t corners = topology_corners(mesh->topology);
    size_t count = 0;
    for (uint32_t c = 0; c < mesh->cluster_count; c++) {
        const Cluster *cluster = &mesh->clusters[c];
        for (uint32_t i = 0; i < cluster->triangle_count * corners; i++) {
            uint32_t vertex = cluster_corner(cluster, i / corners, i % corners);
            for (uint32_t k = 0; k < mesh->attribute_count; k++, count++) {
                if (floats && count < capacity)
                    floats[count] = cluster_attribute(cluster, k)[vertex];
            }
        }
    }
    return count;
}
