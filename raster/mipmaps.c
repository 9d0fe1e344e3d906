/* Each texel of a level is the mean, in linear light, of the area that it covers in the one
   before. */
#include "raster/texture.h"
#include "tilewright/math.h"

/* Linear values have 14 bits, so that four of them add up within 16. */
enum { LINEAR_ONE = 255 << 6 };

typedef struct Transfer {
    bool srgb;
    uint16_t to_linear[256];
    uint8_t from_linear[LINEAR_ONE + 1];
} Transfer;

static void tabulate(Transfer *transfer, bool srgb) {
    transfer->srgb = srgb;
    uint32_t linear = 0;
    for (uint32_t code = 0; code < 256; code++) {
        double value = code / 255.0, limit = (code + 0.5) / 255;
        if (srgb) {
            value = tw_srgb_to_linear(value);
            limit = tw_srgb_to_linear(limit);
        }
        transfer->to_linear[code] = (uint16_t)__builtin_rint(value * LINEAR_ONE);
        for (; linear <= LINEAR_ONE && linear < limit * LINEAR_ONE; linear++) {
            transfer->from_linear[linear] = (uint8_t)code;
        }
    }
}

/* The common case, where both sides are even. */
static void halve_row(const Transfer *transfer, const uint32_t *upper, const uint32_t *lower,
                      uint32_t *restrict out, size_t width) {
    const uint32_t even = 0x00FF00FF, half = 0x00020002;
    for (size_t x = 0; x < width; x++) {
        uint32_t a = upper[2 * x], b = upper[2 * x + 1], c = lower[2 * x], d = lower[2 * x + 1];
        uint32_t red_blue = (a & even) + (b & even) + (c & even) + (d & even) + half;
        uint32_t green_alpha =
            (a >> 8 & even) + (b >> 8 & even) + (c >> 8 & even) + (d >> 8 & even) + half;
        out[x] = (red_blue >> 2 & even) | (green_alpha >> 2 & even) << 8;
    }
    if (!transfer->srgb) return;
    const uint8_t *top = (const uint8_t *)upper, *bottom = (const uint8_t *)lower;
    const uint16_t *linear = transfer->to_linear;
    for (size_t x = 0; x < width; x++, top += 8, bottom += 8) {
        uint32_t texel = out[x] & 0xFF000000;
        for (int k = 0; k < 3; k++) {
            int sum =
                linear[top[k]] + linear[top[k + 4]] + linear[bottom[k]] + linear[bottom[k + 4]];
            texel |= (uint32_t)transfer->from_linear[(sum + 2) >> 2] << 8 * k;
        }
        out[x] = texel;
    }
}

/* The share of up to three source texels, from 2 * index on, in a texel of the next level. */
typedef struct MipTaps {
    uint32_t count, weight[3], total;
} MipTaps;

static MipTaps taps_for(uint32_t source_size, uint32_t index) {
    if (source_size == 1) return (MipTaps){1, {1}, 1};
    if (source_size % 2 == 0) return (MipTaps){2, {1, 1}, 2};
    uint32_t size = source_size / 2;
    return (MipTaps){3, {size - index, size, index + 1}, source_size};
}

static uint32_t *row_of(const Subresource *image, uint32_t y) {
    return (uint32_t *)subresource_at(image, 0, 0, (int32_t)y);
}

static void reduce_row(const Transfer *transfer, const Subresource *source, uint32_t y,
                       uint32_t *out, uint32_t width) {
    MipTaps down = taps_for(source->height, y);
    for (uint32_t x = 0; x < width; x++) {
        MipTaps across = taps_for(source->width, x);
        uint64_t total = (uint64_t)across.total * down.total, sums[4] = {0};
        for (uint32_t j = 0; j < down.count; j++) {
            const uint32_t *row = row_of(source, 2 * y + j) + 2 * x;
            for (uint32_t i = 0; i < across.count; i++) {
                uint64_t weight = (uint64_t)across.weight[i] * down.weight[j];
                for (int k = 0; k < 3; k++)
                    sums[k] += weight * transfer->to_linear[row[i] >> 8 * k & 255];
                sums[3] += weight * (row[i] >> 24);
            }
        }
        out[x] = (uint32_t)((sums[3] + total / 2) / total) << 24;
        for (int k = 0; k < 3; k++) {
            out[x] |= (uint32_t)transfer->from_linear[(sums[k] + total / 2) / total] << 8 * k;
        }
    }
}

static void reduce(const Transfer *transfer, const Subresource *source, const Subresource *image) {
    for (uint32_t y = 0; y < image->height; y++) {
        if (source->width % 2 == 0 && source->height % 2 == 0) {
            halve_row(transfer, row_of(source, 2 * y), row_of(source, 2 * y + 1), row_of(image, y),
                      image->width);
        } else {
            reduce_row(transfer, source, y, row_of(image, y), image->width);
        }
    }
    subresource_refresh_border(image, box_at(0, 0, image->width, image->height));
}

void texture_generate_mipmaps(const tw_texture *texture) {
    Transfer transfer;
    tabulate(&transfer, format_is_srgb(texture->format));
    for (uint32_t layer = 0; layer < texture->layers; layer++) {
        for (uint32_t level = 1; level < texture->level_count; level++) {
            const Subresource source = texture_subresource(texture, level - 1, layer),
                              image = texture_subresource(texture, level, layer);
            reduce(&transfer, &source, &image);
        }
    }
}
