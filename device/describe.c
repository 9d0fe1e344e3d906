#include "device/describe.h"

#include <stdlib.h>

#include "raster/mesh.h"
#include "raster/texture.h"

tw_texture *texture_base(const tw_texture *texture) {
    return texture->base;
}

tw_texture_desc texture_describe(const tw_texture *base) {
    return (tw_texture_desc){.width = base->width,
                             .height = base->height,
                             .format = base->format,
                             .compression = base->compression,
                             .level_count = base->level_count,
                             .borderless = base->borderless,
                             .shape = base->shape,
                             .layers = base->layers,
                             .samples = base->samples,
                             .memory = base->shape == TW_SHAPE_BUFFER ? base->storage : NULL};
}

tw_texture_view_desc texture_describe_view(const tw_texture *texture) {
    tw_texture_view_desc view = {texture->shape,       texture->format,
                                 texture->first_level, texture->level_count,
                                 texture->first_layer, .layer_count = texture->layers};
    memcpy(view.swizzle, texture->swizzle, sizeof view.swizzle);
    return view;
}

uint64_t texture_packed_bytes(const tw_texture *texture) {
    uint64_t elements = 0;
    for (uint32_t level = 0; level < texture->level_count; level++) {
        const Subresource image = texture_subresource(texture, level, 0);
        elements += (uint64_t)image.width * image.height * texture_extent(texture, level).layers;
    }
    return elements * texture->samples * texture->element_bytes;
}

MeshContents mesh_measure(const tw_mesh *mesh) {
    MeshContents contents = {mesh->topology, .floats = mesh->attribute_count};
    for (const Cluster *each = mesh->clusters; each < mesh->clusters + mesh->cluster_count;
         each++) {
        contents.vertex_count += each->vertex_count;
        contents.index_count += each->triangle_count * topology_corners(mesh->topology);
    }
    return contents;
}

bool mesh_describe(const tw_mesh *mesh, MeshContents *contents, tw_error *error) {
    *contents = mesh_measure(mesh);
    float *next_float = contents->vertices =
        calloc((size_t)contents->vertex_count * contents->floats + 1, sizeof(float));
    uint32_t *next_index = contents->indices =
        calloc((size_t)contents->index_count + 1, sizeof(uint32_t));
    if (!next_float || !next_index) return TW_OUT_OF_MEMORY(error);
    uint32_t first = 0;
    for (const Cluster *each = mesh->clusters; each < mesh->clusters + mesh->cluster_count;
         each++) {
        for (uint32_t v = 0; v < each->vertex_count; v++) {
            for (uint32_t k = 0; k < contents->floats; k++)
                *next_float++ = cluster_attribute(each, k)[v];
        }
        for (uint32_t t = 0; t < each->triangle_count; t++) {
            for (uint32_t corner = 0; corner < topology_corners(mesh->topology); corner++)
                *next_index++ = first + cluster_corner(each, t, corner);
        }
        first += each->vertex_count;
    }
    return true;
}
