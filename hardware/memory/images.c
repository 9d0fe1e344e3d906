/* Where textures and render targets lie, and how large their coded units are. */
#include <stdlib.h>

#include "base/array.h"
#include "hardware/memory/model.h"
#include "hardware/presets.h"

enum { LINE_BITS = 8 * LINE_BYTES, SIGNATURE_BYTES = 8, CLEAR_KEY_BITS = 4, HTILE_BITS = 32 };

static bool same_shape(const Image *a, const Image *b) {
    return a->width == b->width && a->height == b->height && a->levels == b->levels &&
           a->planes == b->planes && a->samples == b->samples && a->line_width == b->line_width &&
           a->line_height == b->line_height;
}

static void lay_out(tw_memory *memory, Image *image) {
    for (uint32_t level = 0; level < image->levels; level++) {
        uint32_t columns = divide_up(level_size(image->width, level), 4 * image->line_width);
        uint32_t rows = divide_up(level_size(image->height, level), 4 * image->line_height);
        image->level_columns[level] = columns;
        image->level_starts[level + 1] = image->level_starts[level] + columns * rows * TILE_BLOCKS;
    }
    image->plane_lines = image->level_starts[image->levels];
    image->first_line = model_place(memory, (uint64_t)image->planes * image->plane_lines);
}

static Image *find_image(tw_memory *memory, uint64_t key, const Image *shape) {
    uint64_t *number = model_require(memory, table_at(&memory->image_indices, key));
    if (!number) return NULL;
    if (*number && same_shape(memory->images[*number - 1], shape))
        return memory->images[*number - 1];
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers
    Image **added = model_require(memory, ARRAY_APPEND(memory->images, memory->image_count));
    if (!added || !(*added = model_require(memory, malloc(sizeof(Image))))) return NULL;
    *number = memory->image_count;
    **added = *shape;
    (*added)->placed_at = memory->free_line;
    if (!shape->is_level) lay_out(memory, *added);
    return *added;
}

static Image uncompressed_shape(uint32_t width, uint32_t height, uint32_t texel_bytes,
                                uint32_t samples) {
    const uint32_t shift = texel_bytes < 4 ? 2 - floor_log2(texel_bytes) : 0;
    return (Image){.width = width,
                   .height = height,
                   .levels = 1,
                   .planes = divide_up(texel_bytes, 4) * samples,
                   .samples = samples,
                   .line_width = (uint32_t)BLOCK_SIZE << shift,
                   .line_height = BLOCK_SIZE,
                   .word_shift = shift};
}

static void make_raw(const Image *image) {
    for (uint32_t i = 0; i < image->planes * image->plane_lines / SMALLEST_UNIT_LINES; i++)
        image->units[i] = raw_unit(image->unit_lines);
}

/* A write that the model did not see leaves all of the texture uncoded and in no cache. It takes
   effect at the image's first use in a pass. */
static Image *find_texture_image(tw_memory *memory, tw_texture *base, uint64_t key,
                                 const Image *shape) {
    Image *image = find_image(memory, key, shape);
    if (!image || image->last_pass == memory->pass_number) return image;
    const uint32_t version = texture_observe_version(base);
    if (image->last_pass && image->version != version) {
        if (image->units) make_raw(image);
        hierarchy_forget(memory, image, true);
    }
    image->texture = base;
    image->version = version;
    image->last_pass = memory->pass_number;
    return image;
}

/* An identity's second lowest bit is set and its lowest is not, and the key keeps that. */
static uint64_t key_of(const tw_texture *base, uint32_t layer, uint32_t level) {
    return base->identity + ((uint64_t)(layer * 16 + level) * 0x9E3779B97F4A7C15U << 2);
}

/* A line holds 4x4 words, or as near a square of compressed blocks as fits. */
Image *image_of_layer(tw_memory *memory, const tw_texture *base, uint32_t layer) {
    const bool compressed = base->compression.codec;
    Image shape = uncompressed_shape(base->width, base->height,
                                     compressed ? 4 : base->element_bytes, base->samples);
    shape.levels = base->level_count;
    if (compressed) {
        shape.line_width = element_width(base) * LINE_BYTES / 2 / base->element_bytes;
        shape.line_height = element_height(base) * 2;
    }
    return find_texture_image(memory, base->base, key_of(base, layer, 0), &shape);
}

Image *image_of_subresource(tw_memory *memory, const Subresource *subresource) {
    const tw_texture *base = subresource->texture->base;
    const uint32_t level = subresource->level;
    Image *whole = image_of_layer(memory, base, subresource->layer);
    if (!whole || level == 0) return whole;
    Image shape =
        uncompressed_shape(subresource->width, subresource->height, base->element_bytes, 1);
    shape.is_level = shape.sampled = true;
    shape.first_line = whole->first_line + whole->level_starts[level];
    shape.plane_lines = whole->plane_lines;
    shape.level_starts[1] = whole->level_starts[level + 1] - whole->level_starts[level];
    shape.level_columns[0] = whole->level_columns[level];
    return find_texture_image(memory, base->base, key_of(base, subresource->layer, level), &shape);
}

Image *image_of_scratch(tw_memory *memory, uint32_t plane, uint32_t texel_bytes) {
    const tw_pass_desc *desc = &memory->pass->desc;
    const Image shape = uncompressed_shape(desc->width, desc->height, texel_bytes, desc->samples);
    /* It is odd, and so no texture's key. */
    const uint64_t key = (uint64_t)(desc->width << 16 | desc->height) << 16 |
                         shape.word_shift << 14 | desc->samples << 8 | plane << 1 | 1;
    return find_image(memory, key, &shape);
}

static Coder coder_for(const tw_memory *memory, const Image *image, tw_stream stream) {
    static const Coder coders[] = {[COLOR_CODER_PASCAL] = CODER_PASCAL,
                                   [COLOR_CODER_DCC] = CODER_DCC,
                                   [COLOR_CODER_RDNA4] = CODER_RDNA4,
                                   [COLOR_CODER_AFBC] = CODER_AFBC};
    /* Our coders know only whole words of a first level, and AFBC only one sample. */
    if (stream != TW_STREAM_COLOR || !pass_setting(memory->pass, TW_SETTING_COMPRESSION) ||
        image->word_shift || image->is_level || (memory->on_tile && image->samples > 1))
        return CODER_NONE;
    const Coder coder = coders[memory->gpu.value[TW_GPU_COLOR_CODER]];
    return coder == CODER_DCC && image->sampled ? CODER_DCC_TEXTURE : coder;
}

static uint32_t key_bits_for(const tw_memory *memory, Coder coder, tw_stream stream) {
    const Pass *pass = memory->pass;
    if (coder != CODER_NONE) return coder_shape(coder).key_bits;
    if (stream == TW_STREAM_DEPTH && pass->desc.backend == TW_BACKEND_VEGA &&
        pass_setting(pass, TW_SETTING_HTILE)) {
        return HTILE_BITS;
    }
    return memory->gpu.value[TW_GPU_FAST_CLEARS] && !memory->on_tile ? CLEAR_KEY_BITS : 0;
}

bool image_attach(tw_memory *memory, Image *image, tw_stream stream) {
    const Coder coder = coder_for(memory, image, stream);
    const uint32_t entries = image->planes * image->plane_lines / SMALLEST_UNIT_LINES;
    const uint32_t unit_lines = coder_shape(coder).width * coder_shape(coder).height / LINE_WORDS;
    if (!image->units) {
        image->units = model_require(memory, malloc(entries * sizeof(UnitState)));
        if (!image->units) return false;
        image->first_key_line = model_place(memory, entries * CODER_MAX_KEY_BYTES / LINE_BYTES + 1);
        const uint32_t tiles = image->plane_lines / TILE_BLOCKS << image->word_shift;
        image->first_signature_line = model_place(memory, tiles * SIGNATURE_BYTES / LINE_BYTES + 1);
    }
    const bool recoded = unit_lines != image->unit_lines || coder != image->coder;
    image->coder = coder;
    image->unit_lines = unit_lines;
    if (recoded) make_raw(image);
    image->key_bits = key_bits_for(memory, coder, stream);
    return true;
}

const tw_texture *images_texture_at(const tw_memory *memory, uint32_t line) {
    const Image *found = NULL;
    for (uint32_t low = 0, high = memory->image_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const Image *image = memory->images[middle];
        if (image && image->placed_at <= line) {
            found = image;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found ? found->texture : NULL;
}

void images_free(tw_memory *memory) {
    Image **images = memory->images;
    for (uint32_t i = 0; i < memory->image_count; i++) {
        if (images[i]) free(images[i]->units);
        free(images[i]);
    }
    free(images);
    free(memory->image_indices.entries);
}

/* The words of the first level that `count` lines hold. */
static Box lines_box(const Image *image, uint32_t line, uint32_t count) {
    const uint32_t offset = (line - image->first_line) % image->plane_lines;
    const uint32_t tile = offset / TILE_BLOCKS, first = offset % TILE_BLOCKS,
                   last = first + count - 1;
    const int32_t x = (int32_t)(tile % image->level_columns[0] * TILE_SIZE),
                  y = (int32_t)(tile / image->level_columns[0] * TILE_SIZE);
    return box_from_ends(x + MORTON_X[first] * BLOCK_SIZE, y + MORTON_Y[first] * BLOCK_SIZE,
                         min_int(x + (MORTON_X[last] + 1) * BLOCK_SIZE,
                                 (int32_t)((image->width - 1) >> image->word_shift) + 1) -
                             1,
                         min_int(y + (MORTON_Y[last] + 1) * BLOCK_SIZE, (int32_t)image->height) -
                             1);
}

CodedUnit image_unit(const Image *image, uint32_t line) {
    line &= ~(image->unit_lines - 1);
    return (CodedUnit){line, &image->units[(line - image->first_line) / SMALLEST_UNIT_LINES],
                       lines_box(image, line, image->unit_lines)};
}

Box image_line_box(const Image *image, uint32_t line) {
    return lines_box(image, line, 1);
}

void image_use_key(tw_memory *memory, const Image *image, uint32_t line, bool writes) {
    if (!image->key_bits) return;
    const uint64_t bit =
        (uint64_t)((line - image->first_line) / image->unit_lines) * image->key_bits;
    hierarchy_metadata(memory, image->first_key_line + (uint32_t)(bit / LINE_BITS), writes);
}

void image_transfer_unit(tw_memory *memory, Client client, const Image *image, CodedUnit unit,
                         bool writes) {
    image_use_key(memory, image, unit.first_line, writes);
    hierarchy_transfer(memory, client, unit.first_line,
                       min_uint(unit.state->bytes, box_words(unit.box) * 4), writes);
}

void image_code_unit(const tw_memory *memory, const Image *image, CodedUnit unit,
                     const uint32_t *tile_words, uint32_t clear) {
    if (image->coder == CODER_NONE || !tile_words) {
        *unit.state = raw_unit(image->unit_lines);
        return;
    }
    const CoderInput input = {tile_words + unit.box.top % TILE_SIZE * TILE_SIZE +
                                  unit.box.left % TILE_SIZE,
                              TILE_SIZE, box_width(unit.box), box_height(unit.box),
                              memory->gpu.value[TW_GPU_FAST_CLEARS] ? &clear : NULL};
    const CodedSize size = coder_measure(image->coder, &input);
    *unit.state = (UnitState){(uint16_t)size.bytes, size.key};
}
