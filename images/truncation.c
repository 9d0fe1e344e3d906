/* stb_image takes a TGA or BMP file that ends early for a whole one, and makes up the rest. */
#include "images/container.h"

enum { TGA_HEADER_SIZE = 18, TGA_RUNS = 8, BMP_CORE_HEADER_SIZE = 12 };

static uint64_t field(ImageBytes file, size_t offset, uint32_t size) {
    return container_field(file, offset, size, false);
}

static uint64_t tga_size(ImageBytes file, uint64_t texels) {
    const uint64_t texel_size = (field(file, 16, 1) + 7) / 8;
    uint64_t end = TGA_HEADER_SIZE + field(file, 0, 1);
    if (field(file, 1, 1)) end += field(file, 5, 2) * ((field(file, 7, 1) + 7) / 8);
    if (!(field(file, 2, 1) & TGA_RUNS)) return end + texels * texel_size;
    for (uint64_t done = 0; done < texels && end <= file.size;) {
        const uint64_t packet = field(file, end, 1), length = (packet & 127) + 1;
        end += 1 + (packet & 128 ? 1 : length) * texel_size;
        done += length;
    }
    return end;
}

/* Rows are padded to four bytes, though some programs leave the last one short. */
static uint64_t bmp_size(ImageBytes file, uint64_t width, uint64_t height) {
    const uint64_t bits = field(file, field(file, 14, 4) == BMP_CORE_HEADER_SIZE ? 24 : 28, 2);
    const uint64_t row = (width * bits + 7) / 8;
    return field(file, 10, 4) + (row + 3) / 4 * 4 * (height - 1) + row;
}

bool container_check_whole(ImageBytes file, const tw_texture_desc *desc, tw_error *error) {
    uint64_t size = 0;
    if (field(file, 0, 2) == ('B' | 'M' << 8)) {
        size = bmp_size(file, desc->width, desc->height);
    } else if (field(file, 1, 1) <= 1) {
        /* TGA has no signature, but those of the others all have a larger second byte. */
        size = tga_size(file, (uint64_t)desc->width * desc->height);
    }
    return container_slice(file, 0, size, "the texture data", &file, error);
}
