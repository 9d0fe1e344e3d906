#include "raster/transfer.h"

#include "raster/kernels.h"

/* The rows of a job, which are enough to outweigh handing it to a thread. */
enum { BAND_ROWS = 32 };

Box region_box(const tw_region *region) {
    const uint32_t width = element_width(region->texture), height = element_height(region->texture);
    return box_at(region->x / width, region->y / height, divide_up(region->width, width),
                  divide_up(region->height, height));
}

static Subresource region_layer(const tw_region *region, uint32_t index) {
    return texture_subresource(region->texture, region->level, region->layer + index);
}

void transfer_upload(const tw_region *to, const uint8_t *data, tw_pitch pitch) {
    for (uint32_t layer = 0; layer < to->layers; layer++) {
        const Subresource image = region_layer(to, layer);
        subresource_copy_in(&image, 0, region_box(to), data + layer * pitch.layer_bytes,
                            pitch.row_bytes);
    }
}

void transfer_download(const tw_region *from, uint8_t *data, tw_pitch pitch) {
    const Box box = region_box(from);
    for (uint32_t layer = 0; layer < from->layers; layer++) {
        const Subresource image = region_layer(from, layer);
        for (uint32_t row = 0; row < box_height(box); row++) {
            memcpy(data + layer * pitch.layer_bytes + row * pitch.row_bytes,
                   subresource_at(&image, 0, box.left, box.top + (int32_t)row),
                   (size_t)box_width(box) * from->texture->element_bytes);
        }
    }
}

void transfer_copy(const tw_region *from, const tw_region *to) {
    const Box box = region_box(from);
    for (uint32_t layer = 0; layer < from->layers; layer++) {
        const Subresource source = region_layer(from, layer), image = region_layer(to, layer);
        for (uint32_t s = 0; s < from->texture->samples; s++) {
            subresource_copy_in(&image, s, region_box(to),
                                subresource_at(&source, s, box.left, box.top),
                                (size_t)source.row_bytes);
        }
    }
}

/* Up to a batch of texels in one row of a region, counted from its corner. */
typedef struct Span {
    uint32_t x, y, layer, count;
} Span;

/* A way to compute a region's texels. `fill` makes those of a span, which every sample gets. */
typedef struct Filling {
    const Pass *host;
    const tw_region *region;
    void (*fill)(const struct Filling *filling, Worker *worker, Span span, void *texels);
    const void *source;
} Filling;

static void fill_band(void *data, uint32_t index, uint32_t thread) {
    const Filling *filling = data;
    const tw_region *region = filling->region;
    const uint32_t bands = divide_up(region->height, BAND_ROWS), top = index % bands * BAND_ROWS,
                   rows = min_uint(BAND_ROWS, region->height - top);
    const Subresource image = region_layer(region, index / bands);
    for (uint32_t y = top; y < top + rows; y++) {
        for (uint32_t x = 0; x < region->width; x += TW_BATCH_LANES) {
            const Span span = {x, y, index / bands, min_uint(region->width - x, TW_BATCH_LANES)};
            uint8_t *texels =
                subresource_at(&image, 0, (int32_t)(region->x + x), (int32_t)(region->y + y));
            filling->fill(filling, filling->host->workers[thread], span, texels);
            for (uint32_t s = 1; s < region->texture->samples; s++) {
                memcpy(texels + s * image.sample_bytes, texels,
                       (size_t)span.count * region->texture->element_bytes);
            }
        }
    }
    subresource_refresh_border(&image, box_at(region->x, region->y + top, region->width, rows));
}

static void fill_region(Filling filling) {
    const tw_region *region = filling.region;
    texture_note_write(region->texture);
    job_pool_run(filling.host->pool, (Jobs){fill_band, &filling,
                                            divide_up(region->height, BAND_ROWS) * region->layers});
}

static void fill_from_row(const Filling *filling, Worker *worker, Span span, void *texels) {
    (void)worker;
    memcpy(texels, filling->source, (size_t)span.count * filling->region->texture->element_bytes);
}

void transfer_clear(const Pass *host, const tw_region *region, const float color[4]) {
    const size_t bytes = region->texture->element_bytes;
    uint32_t words[MAX_TEXEL_WORDS];
    uint8_t row[TW_BATCH_LANES * sizeof words];
    host->kernels->encode_color(region->texture->format, true, color, words);
    for (size_t i = 0; i < TW_BATCH_LANES; i++) memcpy(row + i * bytes, words, bytes);
    fill_region((Filling){host, region, fill_from_row, row});
}

typedef struct Resolve {
    const tw_region *from;
    tw_resolve mode;
} Resolve;

static void fill_by_resolving(const Filling *filling, Worker *worker, Span span, void *texels) {
    const Resolve *resolve = filling->source;
    const tw_region *from = resolve->from;
    const Subresource image = region_layer(from, span.layer);
    (void)worker;
    filling->host->kernels->resolve_texels(
        &image, resolve->mode,
        pack_position((int32_t)(from->x + span.x), (int32_t)(from->y + span.y)), span.count,
        texels);
}

void transfer_resolve(const Pass *host, const tw_region *from, const tw_region *to,
                      tw_resolve mode) {
    if (format_is_integer(from->texture->format)) mode = TW_RESOLVE_FIRST_SAMPLE;
    fill_region((Filling){host, to, fill_by_resolving, &(Resolve){from, mode}});
}

/* Along one axis, the source's coordinate in texels is `start + step * index`. */
typedef struct Stretch {
    double start, step;
} Stretch;

typedef struct Blit {
    Sampler sampler;
    Stretch axes[3];
} Blit;

static Stretch stretch(uint32_t first, uint32_t size, uint32_t stretched_size, bool flips) {
    const double step = (flips ? -1.0 : 1.0) * size / stretched_size;
    return (Stretch){first + (flips ? size : 0) + step / 2, step};
}

static void fill_by_sampling(const Filling *filling, Worker *worker, Span span, void *texels) {
    const Blit *blit = filling->source;
    const Stretch *axes = blit->axes;
    const Kernels *kernels = filling->host->kernels;
    const TextureUnit unit = texture_unit(kernels, worker, &blit->sampler, 1, span.count);
    const float row = (float)(axes[1].start + axes[1].step * span.y),
                depth = (float)(axes[2].start + axes[2].step * span.layer);
    tw_lanes u, v, w, layer, color[4];
    for (int32_t i = 0; i < (int32_t)unit.lanes; i++) {
        u[i] = (float)(axes[0].start + axes[0].step * ((int32_t)span.x + i));
        v[i] = row;
        w[i] = depth;
        layer[i] = depth - 0.5F;
    }
    kernels->sample(&unit.calls, &(tw_coordinates){u, v, .w = w, .layer = layer},
                    &(tw_lookup){0, TW_RGBA, color}, 1);
    kernels->encode_texels(filling->region->texture->format, color, span.count, texels);
}

void transfer_blit(const Pass *host, const tw_blit_desc *desc) {
    const tw_region *from = &desc->from, *to = &desc->to;
    const tw_texture *source = from->texture;
    tw_texture_view_desc level = {.shape =
                                      source->shape == TW_SHAPE_CUBE ? TW_SHAPE_2D : source->shape,
                                  .format = source->format,
                                  .first_level = from->level,
                                  .level_count = 1,
                                  .layer_count = texture_extent(source, from->level).layers};
    memcpy(level.swizzle, source->swizzle, sizeof level.swizzle);
    const tw_texture view = texture_view(source, &level);
    const tw_binding binding = {&view,
                                {TW_WRAP_CLAMP, TW_WRAP_CLAMP, desc->filter, desc->filter,
                                 .wrap_w = TW_WRAP_CLAMP, .unnormalized = true}};
    const Blit blit = {sampler_prepare(&binding, NULL),
                       {stretch(from->x, from->width, to->width, desc->flip[0]),
                        stretch(from->y, from->height, to->height, desc->flip[1]),
                        stretch(from->layer, from->layers, to->layers, desc->flip[2])}};
    workers_forget_blocks(host);
    fill_region((Filling){host, to, fill_by_sampling, &blit});
}
