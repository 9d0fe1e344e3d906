/* The API's side of textures and meshes: their rules. raster/ lays them out. */
#include "device/float_mode.h"
#include "device/validate.h"
#include "raster/codecs/codecs.h"
#include "raster/mesh.h"
#include "raster/texture.h"

uint32_t tw_format_bytes(tw_format format) {
    return UP_TO(format, TW_FORMAT_COUNT - 1) ? format_bytes(format) : 0;
}

/* Also fills in the format. */
static bool validate_texture(tw_texture_desc *desc, tw_error *error) {
    if (!desc->format) desc->format = TW_FORMAT_RGBA8_SRGB;
    REQUIRE(desc->width - 1 < TW_MAX_SIZE && desc->height - 1 < TW_MAX_SIZE,
            "a texture is 1 to %d texels a side, not %ux%u", TW_MAX_SIZE, desc->width,
            desc->height);
    REQUIRE(UP_TO(desc->format, TW_FORMAT_R32F), "there is no such format");
    uint32_t full_chain = full_level_count(desc->width, desc->height);
    REQUIRE(desc->level_count <= full_chain, "a %ux%u texture has at most %u levels", desc->width,
            desc->height, full_chain);
    for (uint32_t level = 0; level < desc->level_count; level++)
        REQUIRE(desc->levels[level], "level %u has no data", level);
    REQUIRE(!desc->generate_mipmaps || (desc->level_count <= 1 && format_is_8_bit(desc->format) &&
                                        !desc->compression.codec),
            "mipmaps are generated from one uncompressed 8-bit level");
    if (!desc->compression.codec) return true;
    REQUIRE(codec_block_bytes(desc->compression), "the codec has no such block size");
    REQUIRE(desc->level_count && format_is_8_bit(desc->format),
            "a compressed texture needs its blocks, and an 8-bit format");
    return true;
}

tw_texture *tw_texture_create(const tw_texture_desc *desc, tw_error *error) {
    tw_texture_desc complete = desc ? *desc : (tw_texture_desc){0};
    if (!validate_texture(&complete, error)) return NULL;
    fenv_t callers = float_mode_reset();
    tw_texture *texture = texture_build(&complete);
    fesetenv(&callers);
    if (!texture) (void)TW_OUT_OF_MEMORY(error);
    return texture;
}

void tw_texture_destroy(tw_texture *texture) {
    if (texture) texture_free(texture);
}

uint32_t tw_texture_level_count(const tw_texture *texture) {
    return texture ? texture->level_count : 0;
}

tw_pixels tw_texture_pixels(const tw_texture *texture, uint32_t level) {
    if (level >= tw_texture_level_count(texture) || texture->compression.codec)
        return (tw_pixels){0};
    uint32_t width = level_size(texture->width, level);
    size_t row_words = (size_t)ROW_STRIDE((int32_t)width) * texture->texel_words;
    return (tw_pixels){texture_row(texture, level, 0), row_words * sizeof(uint32_t), width,
                       level_size(texture->height, level), texture->format};
}

static bool lies_in(const tw_texture *texture, const void *address) {
    const tw_pixels own = tw_texture_pixels(texture, 0);
    return (uintptr_t)address - (uintptr_t)own.data < own.row_bytes * own.height;
}

bool tw_texture_write(tw_texture *texture, uint32_t x, uint32_t y, const tw_pixels *source,
                      tw_error *error) {
    REQUIRE(texture && source && source->data, "writing needs a texture and pixels");
    REQUIRE(!texture->compression.codec && texture->level_count == 1,
            "only an uncompressed texture with one level can be written");
    REQUIRE(!lies_in(texture, source->data), "a texture cannot be written from its own pixels");
    REQUIRE(source->width && source->height && (uint64_t)x + source->width <= texture->width &&
                (uint64_t)y + source->height <= texture->height,
            "the pixels written must lie inside the texture");
    const size_t packed = (size_t)source->width * texture->texel_words * sizeof(uint32_t);
    tw_pixels rows = *source;
    if (!rows.row_bytes) rows.row_bytes = packed;
    REQUIRE(rows.row_bytes >= packed, "the rows written lie at least %zu bytes apart", packed);
    texture_copy_in(texture, 0, x, y, &rows);
    texture->signatures_valid = false;
    return true;
}

bool tw_texture_generate_mipmaps(tw_texture *texture, tw_error *error) {
    REQUIRE(texture, "the texture is missing");
    REQUIRE(!texture->compression.codec && format_is_8_bit(texture->format),
            "mipmaps are generated from one uncompressed 8-bit level");
    fenv_t callers = float_mode_reset();
    texture_generate_mipmaps(texture);
    fesetenv(&callers);
    return true;
}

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
