#include "raster/mesh.h"

#include <stdlib.h>

#include "raster/allocate.h"

/* Walks a mesh, one cluster at a time. */
typedef struct Cutter {
    const tw_mesh_desc *desc;
    uint32_t next_triangle, triangle_total;
    uint8_t *local_of; /* by mesh vertex; right only where `vertices` confirms it */
    uint32_t vertex_count, triangle_count;
    uint32_t vertices[CLUSTER_VERTICES];
    uint32_t triangles[CLUSTER_TRIANGLES];
} Cutter;

static uint32_t local_vertex(Cutter *cutter, uint32_t vertex) {
    uint32_t local = cutter->local_of[vertex];
    if (local < cutter->vertex_count && cutter->vertices[local] == vertex) return local;
    cutter->local_of[vertex] = (uint8_t)cutter->vertex_count;
    cutter->vertices[cutter->vertex_count] = vertex;
    return cutter->vertex_count++;
}

static bool cut_next(Cutter *cutter) {
    const uint32_t *indices = cutter->desc->indices;
    const uint32_t corners = topology_corners(cutter->desc->topology);
    cutter->vertex_count = cutter->triangle_count = 0;
    while (cutter->next_triangle < cutter->triangle_total &&
           cutter->triangle_count < CLUSTER_TRIANGLES &&
           cutter->vertex_count + 3 <= CLUSTER_VERTICES) {
        uint32_t packed = 0;
        for (uint32_t corner = 0; corner < corners; corner++) {
            uint32_t position = cutter->next_triangle * corners + corner;
            packed |= local_vertex(cutter, indices ? indices[position] : position) << 8 * corner;
        }
        cutter->triangles[cutter->triangle_count++] = packed;
        cutter->next_triangle++;
    }
    return cutter->triangle_count > 0;
}

static void copy_attributes(const Cutter *cutter, float *out) {
    const tw_mesh_desc *desc = cutter->desc;
    uint32_t lanes = padded_lanes(cutter->vertex_count);
    for (int a = 0; a < TW_MESH_ATTRIBUTES && desc->attributes[a].floats; a++) {
        const tw_attribute *attribute = &desc->attributes[a];
        size_t stride = attribute->stride ? attribute->stride : attribute->floats;
        for (uint32_t k = 0; k < attribute->floats; k++, out += lanes) {
            uint32_t v = 0;
            for (; v < cutter->vertex_count; v++) {
                out[v] = attribute->data[cutter->vertices[v] * stride + k];
            }
            for (; v < lanes; v++) out[v] = out[v - 1];
        }
    }
}

bool mesh_reset(tw_mesh *mesh, uint32_t clusters, size_t words) {
    size_t table_bytes = round_up(clusters * sizeof(Cluster), CACHE_LINE);
    size_t bytes = table_bytes + words * sizeof(uint32_t);
    if (!mesh->clusters || bytes > mesh->capacity) {
        Cluster *space = allocate_aligned(bytes);
        if (!space) return false;
        free_aligned(mesh->clusters);
        mesh->clusters = space;
        mesh->capacity = bytes;
    }
    /* New contents get a new identity, so that no modeled cache holds lines of the old ones. */
    mesh->identity = new_identity(mesh);
    mesh->cluster_count = mesh->most_triangles = 0;
    mesh->next_words = (uint32_t *)((uint8_t *)mesh->clusters + table_bytes);
    return true;
}

float *mesh_append(tw_mesh *mesh, uint32_t vertex_count, const uint32_t *triangles,
                   uint32_t triangle_count) {
    Cluster *cluster = &mesh->clusters[mesh->cluster_count++];
    uint32_t *words = mesh->next_words;
    for (uint32_t t = 0; t < padded_lanes(triangle_count); t++) {
        words[t] = triangles[min_uint(t, triangle_count - 1)];
    }
    float *attributes = (float *)(words + padded_lanes(triangle_count));
    *cluster = (Cluster){
        .vertex_count = vertex_count,
        .triangle_count = triangle_count,
        .first_triangle =
            cluster == mesh->clusters ? 0 : cluster[-1].first_triangle + cluster[-1].triangle_count,
        .stride = padded_lanes(vertex_count),
        .attributes = attributes,
        .triangles = words,
    };
    mesh->next_words += cluster_words(vertex_count, triangle_count, mesh->attribute_count);
    mesh->most_triangles = max_uint(mesh->most_triangles, triangle_count);
    return attributes;
}

static bool cut_into_clusters(tw_mesh *mesh, Cutter *cutter) {
    size_t words = 0;
    uint32_t clusters = 0;
    for (; cut_next(cutter); clusters++) {
        words += cluster_words(cutter->vertex_count, cutter->triangle_count, mesh->attribute_count);
    }
    if (!mesh_reset(mesh, clusters, words)) return false;
    for (cutter->next_triangle = 0; cut_next(cutter);) {
        copy_attributes(cutter, mesh_append(mesh, cutter->vertex_count, cutter->triangles,
                                            cutter->triangle_count));
    }
    return true;
}

tw_mesh *mesh_build(const tw_mesh_desc *desc) {
    tw_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh) return NULL;
    mesh->topology = desc->topology;
    for (int a = 0; a < TW_MESH_ATTRIBUTES && desc->attributes[a].floats; a++) {
        mesh->attribute_count += desc->attributes[a].floats;
    }
    Cutter cutter = {
        .desc = desc,
        .triangle_total = (desc->indices ? desc->index_count : desc->vertex_count) /
                          topology_corners(desc->topology),
        .local_of = calloc((size_t)desc->vertex_count + 1, 1),
    };
    if (!cutter.local_of || !cut_into_clusters(mesh, &cutter)) {
        mesh_free(mesh);
        mesh = NULL;
    }
    free(cutter.local_of);
    return mesh;
}

void mesh_free(tw_mesh *mesh) {
    free_aligned(mesh->clusters);
    free(mesh);
}
