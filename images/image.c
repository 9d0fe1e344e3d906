#include "images/image.h"

#include <errno.h>
#include <limits.h>
#include <stb_image.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "images/container.h"
#include "images/levels.h"

struct DecodedAhead {
    DecodedImage image;
    atomic_bool taken;
};

/* After the signature: the block's three sides in a byte each, then the image's in three each. */
static bool read_astc(ImageBytes file, Container *container, tw_error *error) {
    tw_texture_desc *desc = &container->desc;
    ImageBytes header;
    if (!container_slice(file, 0, 16, "the header", &header, error)) return false;
    uint32_t sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = (uint32_t)container_number(header.data + 7 + 3 * i, 3, false);
    }
    if (header.data[6] > 1 || sides[2] > 1) return container_refuse_3d(error);
    desc->compression = (tw_compression){TW_CODEC_ASTC, header.data[4], header.data[5]};
    return container_check_astc_block(desc->compression, error) &&
           container_set_size(desc, sides[0], sides[1], 1, error) &&
           container_set_level(desc, 0, file, header.size, image_level_bytes(desc, 0), error);
}

/* A bad header leaves the size at 0, since only decoding gives the true reason. A BMP whose rows
   run downward has a negative height. */
static bool read_picture_size(ImageBytes file, tw_texture_desc *desc, tw_error *error) {
    if (container_kind(file) == IMAGE_WEBP) return webp_read_size(file, desc, error);
    if (file.size > INT_MAX) return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "the file is over 2 GB");
    int size = (int)file.size, width, height, channels;
    if (stbi_is_hdr_from_memory(file.data, size)) return container_refuse_hdr(error);
    return !stbi_info_from_memory(file.data, size, &width, &height, &channels) ||
           container_set_size(desc, (uint32_t)width, (uint32_t)llabs(height), 1, error);
}

uint8_t *image_load_rgba(const uint8_t *bytes, size_t size, int *width, int *height,
                         tw_error *error) {
    const ImageBytes file = {bytes, size};
    const ImageKind kind = container_kind(file);
    if (kind == IMAGE_WEBP) return webp_load(file, width, height, error);
    const bool png = kind == IMAGE_PNG, jpeg = kind == IMAGE_JPEG;
    const char *reason = NULL;
    int channels;
    errno = 0;
    uint8_t *texels = png    ? png_load(file, width, height, &reason)
                      : jpeg ? jpeg_load(file, width, height, &reason)
                             : stbi_load_from_memory(bytes, (int)size, width, height, &channels, 4);
    if (texels) return texels;
    if (!reason) reason = stbi_failure_reason();
    if (errno == ENOMEM) {
        (void)TW_OUT_OF_MEMORY(error);
    } else if (png || jpeg) {
        tw_error_set(error, TW_ERROR_INVALID, "cannot decode the %s: %s", png ? "PNG" : "JPEG",
                     reason && *reason ? reason : "truncated or damaged");
    } else {
        tw_error_set(error, TW_ERROR_INVALID, "not a PNG, JPEG, WebP, ASTC or KTX image");
    }
    return NULL;
}

static bool read_picture(ImageBytes file, DecodedImage *decoded, tw_error *error) {
    if (!read_picture_size(file, &decoded->desc, error)) return false;
    if (decoded->desc.width && !container_check_whole(file, &decoded->desc, error)) return false;
    int width, height;
    decoded->storage = image_load_rgba(file.data, file.size, &width, &height, error);
    decoded->desc.levels[0] = decoded->storage;
    return decoded->storage &&
           container_set_size(&decoded->desc, (uint32_t)width, (uint32_t)height, 1, error);
}

static uint32_t swizzled(uint32_t texel, const char *swizzle) {
    static const char sources[] = "rgba01";
    uint64_t choices = texel | (uint64_t)0xFF00 << 32;
    uint32_t result = 0;
    for (int channel = 0; channel < 4; channel++) {
        result |= (uint32_t)(choices >> 8 * (strchr(sources, swizzle[channel]) - sources) & 255)
                  << 8 * channel;
    }
    return result;
}

static void rearrange_level(const uint32_t *stored, size_t width, size_t height,
                            const ImageArrangement *arrangement, uint32_t *texels) {
    for (size_t y = 0; y < height; y++) {
        const uint32_t *row = stored + (arrangement->flip_y ? height - 1 - y : y) * width;
        for (size_t x = 0; x < width; x++) {
            uint32_t texel = row[arrangement->flip_x ? width - 1 - x : x];
            *texels++ = arrangement->swizzle[0] ? swizzled(texel, arrangement->swizzle) : texel;
        }
    }
}

/* Blocks cannot be flipped or swizzled as they are, so such an image becomes RGBA8. */
static bool needs_texels(const Container *container) {
    const ImageArrangement *arrangement = &container->arrangement;
    return container->unpack || arrangement->flip_x || arrangement->flip_y ||
           arrangement->swizzle[0];
}

static bool rearrange(DecodedImage *decoded, const ImageArrangement *arrangement, tw_error *error) {
    DecodedImage stored = *decoded;
    tw_texture_desc *desc = &decoded->desc;
    desc->compression = (tw_compression){0};
    uint32_t *texels = decoded->storage = malloc(image_total_bytes(desc));
    uint32_t *unpacked = texels ? malloc(image_level_bytes(desc, 0)) : NULL;
    const bool done = unpacked || TW_OUT_OF_MEMORY(error);
    for (uint32_t level = 0; done && level < desc->level_count; level++) {
        image_unpack_level(&stored.desc, level, unpacked);
        rearrange_level(unpacked, image_level_side(desc->width, level),
                        image_level_side(desc->height, level), arrangement, texels);
        desc->levels[level] = texels;
        texels += image_level_bytes(desc, level) / sizeof *texels;
    }
    free(unpacked);
    decoded_image_free(&stored);
    return done;
}

typedef bool ContainerReader(ImageBytes file, Container *container, tw_error *error);

/* NULL for a file that holds one plain picture. */
static ContainerReader *reader_of(ImageBytes file) {
    const ImageKind kind = container_kind(file);
    return kind == IMAGE_ASTC   ? read_astc
           : kind == IMAGE_KTX1 ? ktx1_read
           : kind == IMAGE_KTX2 ? ktx2_read
                                : NULL;
}

static bool read_container(ImageBytes file, DecodedImage *decoded, tw_error *error) {
    Container container = {0};
    if (!reader_of(file)(file, &container, error) ||
        !container_expand(&container, &decoded->storage, error))
        return false;
    decoded->desc = container.desc;
    decoded->declared_linear = container.declared_linear;
    return !needs_texels(&container) || rearrange(decoded, &container.arrangement, error);
}

tw_texture_desc image_describe(const StoredImage *image) {
    if (image->width) return (tw_texture_desc){image->width, .height = image->height};
    const ImageBytes file = {image->bytes, image->size};
    ContainerReader *read = reader_of(file);
    Container container = {0};
    const bool valid =
        read ? read(file, &container, NULL) : read_picture_size(file, &container.desc, NULL);
    if (needs_texels(&container)) container.desc.compression = (tw_compression){0};
    return valid ? container.desc : (tw_texture_desc){0};
}

uint64_t image_texel_count(const StoredImage *image) {
    const tw_texture_desc desc = image_describe(image);
    return (uint64_t)desc.width * desc.height;
}

bool image_decode_file(const uint8_t *bytes, size_t size, DecodedImage *decoded, tw_error *error) {
    *decoded = (DecodedImage){0};
    const ImageBytes file = {bytes, size};
    if (reader_of(file) ? read_container(file, decoded, error) : read_picture(file, decoded, error))
        return true;
    decoded_image_free(decoded);
    return false;
}

bool image_decode(const StoredImage *image, DecodedImage *decoded, tw_error *error) {
    if (image->width) {
        *decoded = (DecodedImage){
            .desc = {.width = image->width,
                     .height = image->height,
                     .levels = {image->bytes},
                     .level_count = 1},
        };
        return true;
    }
    if (image->ahead && !atomic_exchange(&image->ahead->taken, true)) {
        *decoded = image->ahead->image;
        return true;
    }
    if (image_decode_file(image->bytes, image->size, decoded, error)) return true;
    tw_error_prefix(error, "%s", image->name);
    return false;
}

bool image_decode_ahead(StoredImage *image, tw_error *error) {
    if (image->ahead) return true;
    struct DecodedAhead *ahead = calloc(1, sizeof *ahead);
    if (!ahead) return TW_OUT_OF_MEMORY(error);
    if (!image_decode_file(image->bytes, image->size, &ahead->image, error)) {
        free(ahead);
        return false;
    }
    image->ahead = ahead;
    return true;
}

bool image_peek(const StoredImage *image, DecodedImage *decoded, tw_error *error) {
    if (!image->ahead || image->ahead->taken) return image_decode(image, decoded, error);
    *decoded = image->ahead->image;
    decoded->storage = NULL;
    return true;
}

void image_release(const StoredImage *image) {
    if (image->ahead && !atomic_exchange(&image->ahead->taken, true))
        decoded_image_free(&image->ahead->image);
}

void stored_image_free(StoredImage *image) {
    image_release(image);
    free(image->ahead);
    free(image->name);
    free(image->bytes);
}

void decoded_image_free(DecodedImage *decoded) {
    free(decoded->storage);
    decoded->storage = NULL;
}
