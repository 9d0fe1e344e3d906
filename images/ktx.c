/* The KTX 1 and KTX 2 containers. */
#include <string.h>

#include "images/container.h"

/* Where each header's fields are. Both have width, height, depth, layers, faces and levels in a
   row, which is the shape. */
enum {
    KTX1_ENDIANNESS = 12,
    KTX1_TYPE = 16,
    KTX1_FORMAT = 24,
    KTX1_INTERNAL_FORMAT = 28,
    KTX1_SHAPE = 36,
    KTX1_METADATA_SIZE = 60,
    KTX1_HEADER_SIZE = 64,
    KTX2_FORMAT = 12,
    KTX2_SHAPE = 20,
    KTX2_LEVELS = 40,
    KTX2_SUPERCOMPRESSION = 44,
    KTX2_DESCRIPTOR = 48,  /* an offset and a size */
    KTX2_METADATA = 56,    /* likewise */
    KTX2_GLOBAL_DATA = 64, /* likewise, but of eight bytes each */
    KTX2_HEADER_SIZE = 80,
    KTX2_LEVEL_ENTRY_SIZE = 24,
};

typedef struct Ktx {
    ImageBytes file;
    bool big_endian;
    tw_error *error;
} Ktx;

static uint32_t word(const Ktx *ktx, const uint8_t *bytes) {
    return (uint32_t)container_number(bytes, 4, ktx->big_endian);
}

static uint32_t header_word(const Ktx *ktx, size_t offset) {
    return word(ktx, ktx->file.data + offset);
}

static bool read_shape(const Ktx *ktx, size_t offset, tw_texture_desc *desc) {
    uint32_t width = header_word(ktx, offset), height = header_word(ktx, offset + 4);
    uint32_t depth = header_word(ktx, offset + 8), layers = header_word(ktx, offset + 12);
    uint32_t faces = header_word(ktx, offset + 16), levels = header_word(ktx, offset + 20);
    if (faces == 6) return TW_FAIL(ktx->error, TW_ERROR_UNSUPPORTED, "cube maps are not supported");
    if (faces != 1) {
        return TW_FAIL(ktx->error, TW_ERROR_INVALID, "a texture has 1 or 6 faces, not %u", faces);
    }
    if (layers > 1) {
        return TW_FAIL(ktx->error, TW_ERROR_UNSUPPORTED,
                       "texture arrays are not supported, and this one has %u layers", layers);
    }
    if (depth > 1) return container_refuse_3d(ktx->error);
    /* A height of 0 is a 1D texture; 0 levels is one, from which to make the rest. */
    return container_set_size(desc, width, height ? height : 1, levels ? levels : 1, ktx->error);
}

/* KTX 1 writes "S=r,T=d" and KTX 2 "rd": the directions in which columns and rows advance. */
static bool read_orientation(ImageBytes text, ImageArrangement *arrangement, tw_error *error) {
    char axes[2] = {0, 'd'};
    size_t count = 0;
    for (size_t i = 0; i < text.size && count < 2; i++) {
        if (!strchr("ST=, ", text.data[i])) axes[count++] = (char)text.data[i];
    }
    arrangement->flip_x = axes[0] == 'l';
    arrangement->flip_y = axes[1] == 'u';
    if ((arrangement->flip_x || axes[0] == 'r') && (arrangement->flip_y || axes[1] == 'd')) {
        return true;
    }
    return TW_FAIL(error, TW_ERROR_INVALID, "KTXorientation is not r or l, then d or u");
}

static bool read_swizzle(ImageBytes text, ImageArrangement *arrangement, tw_error *error) {
    bool valid = text.size == sizeof arrangement->swizzle;
    for (size_t i = 0; valid && i < text.size; i++) valid = strchr("rgba01", text.data[i]) != NULL;
    if (!valid) return TW_FAIL(error, TW_ERROR_INVALID, "KTXswizzle is not four of rgba01");
    if (memcmp(text.data, "rgba", text.size) != 0) {
        memcpy(arrangement->swizzle, text.data, text.size);
    }
    return true;
}

/* Whether an entry has the key; if so, `text` is its value up to the first zero. */
static bool match_entry(ImageBytes entry, const char *key, ImageBytes *text) {
    size_t start = strlen(key) + 1;
    /* Some KTX 1 writers spell it "KTXOrientation". */
    if (entry.size < start || strncasecmp((const char *)entry.data, key, start) != 0) return false;
    text->data = entry.data + start;
    text->size = strnlen((const char *)text->data, entry.size - start);
    return true;
}

static bool read_metadata(const Ktx *ktx, uint32_t offset, uint32_t size,
                          ImageArrangement *arrangement) {
    ImageBytes all, entry, text;
    tw_error *error = ktx->error;
    if (!container_slice(ktx->file, offset, size, "the metadata", &all, error)) return false;
    for (size_t at = 0; at + 4 <= all.size; at += 4 + (entry.size + 3) / 4 * 4) {
        if (!container_slice(all, at + 4, word(ktx, all.data + at), "a metadata entry", &entry,
                             error) ||
            (match_entry(entry, "KTXorientation", &text) &&
             !read_orientation(text, arrangement, error)) ||
            (match_entry(entry, "KTXswizzle", &text) && !read_swizzle(text, arrangement, error))) {
            return false;
        }
    }
    return true;
}

bool ktx1_read(ImageBytes file, Container *container, tw_error *error) {
    tw_texture_desc *desc = &container->desc;
    ImageBytes part;
    if (!container_slice(file, 0, KTX1_HEADER_SIZE, "the header", &part, error)) return false;
    Ktx ktx = {file, file.data[KTX1_ENDIANNESS] == 4, error};
    if (header_word(&ktx, KTX1_ENDIANNESS) != 0x04030201) {
        return TW_FAIL(error, TW_ERROR_INVALID, "the header's endianness mark is damaged");
    }
    uint32_t metadata_size = header_word(&ktx, KTX1_METADATA_SIZE);
    if (!read_shape(&ktx, KTX1_SHAPE, desc) ||
        !ktx_format_from_gl(header_word(&ktx, KTX1_INTERNAL_FORMAT), header_word(&ktx, KTX1_FORMAT),
                            header_word(&ktx, KTX1_TYPE), desc, error) ||
        !read_metadata(&ktx, KTX1_HEADER_SIZE, metadata_size, &container->arrangement)) {
        return false;
    }
    /* Each level comes after its size in bytes. In the supported formats that is always a multiple
       of four, so no level is padded. */
    uint64_t offset = (uint64_t)KTX1_HEADER_SIZE + metadata_size;
    for (uint32_t level = 0; level < desc->level_count; level++) {
        if (!container_slice(file, offset, 4, "the texture data", &part, error)) return false;
        uint64_t size = word(&ktx, part.data);
        if (!container_set_level(desc, level, file, offset + 4, size, error)) return false;
        offset += 4 + size;
    }
    return true;
}

/* The fields of the data format descriptor, counting from its total size, and their values. */
enum { BLOCK_SIZE = 10, MODEL = 12, TRANSFER = 14, FLAGS = 15, SAMPLES = 28, SAMPLE_SIZE = 16 };
enum { SAMPLE_CHANNEL = 3, TRANSFER_LINEAR = 1, TRANSFER_SRGB = 2, FLAG_PREMULTIPLIED = 1 };
enum { MODEL_ETC1S = 163, MODEL_UASTC = 166, MODEL_UASTC_HDR = 167, MODEL_UASTC_HDR_6X6 = 168 };
enum { ETC1S_RRR = 3, ETC1S_GGG = 4, UASTC_RRRG = 5, UASTC_RG = 6 };

static uint64_t channel_of(ImageBytes descriptor, uint32_t sample) {
    return container_field(descriptor, SAMPLES + sample * SAMPLE_SIZE + SAMPLE_CHANNEL, 1, false) &
           15;
}

/* `layout` says where the stored texels keep each channel. KTXswizzle then picks among those. */
static void apply_layout(const char *layout, ImageArrangement *arrangement) {
    static const char channels[] = "rgba";
    if (!arrangement->swizzle[0])
        memcpy(arrangement->swizzle, channels, sizeof arrangement->swizzle);
    for (size_t i = 0; i < sizeof arrangement->swizzle; i++) {
        const char *channel = strchr(channels, arrangement->swizzle[i]);
        if (channel) arrangement->swizzle[i] = layout[channel - channels];
    }
}

static void describe_basis(const Ktx *ktx, ImageBytes descriptor, Container *container) {
    tw_texture_desc *desc = &container->desc;
    const uint64_t first = channel_of(descriptor, 0);
    desc->format =
        descriptor.data[TRANSFER] == TRANSFER_SRGB ? TW_FORMAT_RGBA8_SRGB : TW_FORMAT_RGBA8;
    container->unpack = header_word(ktx, KTX2_LEVELS) == 0;
    if (container->uastc) {
        desc->compression = (tw_compression){TW_CODEC_ASTC, 4, 4};
        if (first == UASTC_RRRG) apply_layout("ra01", &container->arrangement);
        if (first == UASTC_RG) apply_layout("rg01", &container->arrangement);
        return;
    }
    const bool two_slices =
        4 + container_field(descriptor, BLOCK_SIZE, 2, false) >= SAMPLES + 2 * SAMPLE_SIZE;
    container->gray = first == ETC1S_RRR;
    if (!two_slices) desc->compression = (tw_compression){TW_CODEC_ETC2_RGB, 4, 4};
    if (two_slices && channel_of(descriptor, 1) == ETC1S_GGG)
        apply_layout("ra01", &container->arrangement);
}

/* The data format descriptor repeats vkFormat, but only it tells of Basis Universal, of
   premultiplying, and of what the colors mean. */
static bool read_encoding(const Ktx *ktx, Container *container) {
    ImageBytes descriptor, start;
    tw_error *error = ktx->error;
    if (!container_slice(ktx->file, header_word(ktx, KTX2_DESCRIPTOR),
                         header_word(ktx, KTX2_DESCRIPTOR + 4), "the format descriptor",
                         &descriptor, error) ||
        !container_slice(descriptor, 0, FLAGS + 1, "the format descriptor", &start, error)) {
        return false;
    }
    const uint32_t scheme = header_word(ktx, KTX2_SUPERCOMPRESSION), model = start.data[MODEL];
    const uint32_t format = header_word(ktx, KTX2_FORMAT);
    if (model == MODEL_UASTC_HDR || model == MODEL_UASTC_HDR_6X6)
        return container_refuse_hdr(error);
    if (scheme > SCHEME_ZLIB)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                       "supercompression scheme %u is not supported; use Zstandard", scheme);
    if ((scheme == SCHEME_BASIS_LZ) != (model == MODEL_ETC1S))
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "it has only one of BasisLZ and ETC1S, which go together");
    if (start.data[FLAGS] & FLAG_PREMULTIPLIED)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "premultiplied alpha is not supported");
    container->scheme = (Supercompression)scheme;
    container->uastc = model == MODEL_UASTC;
    container->declared_linear = start.data[TRANSFER] == TRANSFER_LINEAR;
    if (model != MODEL_ETC1S && model != MODEL_UASTC)
        return ktx_format_from_vulkan(format, &container->desc, error);
    describe_basis(ktx, descriptor, container);
    return true;
}

/* `place` is an offset and a size of eight bytes each. */
static bool read_part(const Ktx *ktx, const uint8_t *place, const char *what, ImageBytes *part) {
    return container_slice(ktx->file, container_number(place, 8, false),
                           container_number(place + 8, 8, false), what, part, ktx->error);
}

bool ktx2_read(ImageBytes file, Container *container, tw_error *error) {
    Ktx ktx = {.file = file, .error = error};
    tw_texture_desc *desc = &container->desc;
    ImageBytes header, index;
    if (!container_slice(file, 0, KTX2_HEADER_SIZE, "the header", &header, error) ||
        !read_shape(&ktx, KTX2_SHAPE, desc) ||
        !read_metadata(&ktx, header_word(&ktx, KTX2_METADATA), header_word(&ktx, KTX2_METADATA + 4),
                       &container->arrangement) ||
        !read_encoding(&ktx, container) ||
        (container->scheme == SCHEME_BASIS_LZ &&
         !read_part(&ktx, header.data + KTX2_GLOBAL_DATA, "BasisLZ's global data",
                    &container->global_data)) ||
        !container_slice(file, KTX2_HEADER_SIZE, desc->level_count * KTX2_LEVEL_ENTRY_SIZE,
                         "the level index", &index, error)) {
        return false;
    }
    const bool as_stored = container->scheme == SCHEME_NONE && !container->uastc;
    for (uint32_t level = 0; level < desc->level_count; level++) {
        ImageBytes *stored = &container->levels[level];
        if (!read_part(&ktx, index.data + level * KTX2_LEVEL_ENTRY_SIZE, "the texture data",
                       stored) ||
            (as_stored && !container_set_level(desc, level, *stored, 0, stored->size, error))) {
            return false;
        }
    }
    return true;
}
