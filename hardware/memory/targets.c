/* Color and depth: block by block through L2 on the immediate-mode GPUs, and a tile at a time on
   Bifrost. Either way the coders see the real pixels. */
#include "hardware/memory/model.h"

enum { SIGNATURES_PER_LINE = LINE_BYTES / 8 };

static tw_stream stream_of(uint64_t slot) {
    return slot == TW_SLOT_DEPTH || slot == SLOT_STENCIL ? TW_STREAM_DEPTH : TW_STREAM_COLOR;
}

/* The first line of the tile that holds a box of words. */
static uint32_t tile_line(const Image *image, uint32_t plane_line, Box box) {
    return plane_line + image_offset(image, 0, (uint32_t)box.left / TILE_SIZE * 4,
                                     (uint32_t)box.top / TILE_SIZE * 4);
}

/* Pixels that move between one plane of an image and the chip, without L2. */
typedef struct Move {
    Image *image;
    uint32_t plane_line;
    tw_stream stream;
    bool writes;
    const uint32_t *words; /* the tile's that are written, or NULL to leave them uncoded */
    uint32_t clear;
} Move;

/* The box lies within one tile. If it is only part of a unit, it moves its share of a coded unit's
 * bytes, or its own lines of an uncoded one. */
static void move_words(tw_memory *memory, Move move, Client client, Box box) {
    const Image *image = move.image;
    const uint32_t first = tile_line(image, move.plane_line, box);
    hierarchy_translate(memory, move.stream, first);
    for (uint32_t line = first; line < first + TILE_BLOCKS; line += image->unit_lines) {
        const CodedUnit unit = image_unit(image, line);
        const uint32_t part = box_words(box_intersection(unit.box, box)),
                       whole = box_words(unit.box);
        if (!part || !whole) continue;
        if (move.writes)
            image_code_unit(memory, image, unit, part == whole ? move.words : NULL, move.clear);
        image_use_key(memory, image, line, move.writes);
        if (part == whole || unit.state->bytes < whole * 4) {
            hierarchy_transfer(memory, client, line,
                               min_uint(unit.state->bytes, whole * 4) * part / whole, move.writes);
            continue;
        }
        for (uint32_t each = line; each < line + image->unit_lines; each++) {
            const Box covered = box_intersection(image_line_box(image, each), box);
            hierarchy_transfer(memory, client, each, box_words(covered) * 4, move.writes);
        }
    }
}

static void move_box(tw_memory *memory, Move move, Box pixels) {
    move_words(memory, move, model_client_of(memory, pixels, move.stream),
               image_words(move.image, pixels));
}

/* The part of a tile that the pass may change. */
static Box tile_in_area(const Pass *pass, uint32_t index) {
    return box_intersection(grid_cell(&pass->tiles, index), pass->area);
}

/* Every sample of one plane, to or from its home. */
static void move_samples(tw_memory *memory, uint32_t plane, Box box, bool writes,
                         const uint32_t *words) {
    const PlaneHome *home = &memory->homes[plane];
    for (uint32_t s = 0; !box_is_empty(box) && s < memory->pass->pattern->count; s++) {
        move_box(memory,
                 (Move){home->image, home->first_line + s * home->image->plane_lines, home->stream,
                        writes, words, memory->pass->clear_words[plane]},
                 box);
    }
}

/* One sample of one of the attachment's textures: from it, or to it if the tile's words are given.
 */
static void move_texture(tw_memory *memory, const Attachment *attachment,
                         const Subresource *subresource, uint32_t sample, Box box,
                         const uint32_t *words) {
    const Pass *pass = memory->pass;
    Image *image = box_is_empty(box) ? NULL : image_of_subresource(memory, subresource);
    for (uint32_t w = 0; image && w < format_words(attachment->format); w++) {
        move_box(memory,
                 (Move){image,
                        image->first_line + (w * image->samples + sample) * image->plane_lines,
                        stream_of((uint64_t)(attachment - pass->attachments)), words != NULL,
                        words ? words + w * TILE_PIXELS : NULL,
                        pass->clear_words[attachment->plane + w]},
                 box);
    }
}

static bool is_whole(const Pass *pass, const Image *image) {
    return box_width(pass->area) == image->width && box_height(pass->area) == image->height;
}

/* An immediate-mode GPU draws straight into a texture that has the pass's number of samples. */
static bool attach_texture(tw_memory *memory, uint32_t slot, const Subresource *subresource,
                           bool stores) {
    if (!subresource->texture) return true;
    const Pass *pass = memory->pass;
    const Attachment *attachment = &pass->attachments[slot];
    Image *image = image_of_subresource(memory, subresource);
    if (image && slot - TW_SLOT_COLOR < TW_MAX_COLORS)
        image->sampled |= pass->desc.colors[slot - TW_SLOT_COLOR].sampled_later;
    if (!image || !image_attach(memory, image, stream_of(slot))) return false;
    const bool in_place = !memory->on_tile && image->samples == pass->pattern->count;
    /* Only one L2 that is drawn into can keep what it holds: private ones would go stale. */
    const bool stays = in_place && attachment->source.texture && memory->l2_count == 1;
    if (stores) hierarchy_forget(memory, image, !stays);
    for (uint32_t w = 0; in_place && w < format_words(attachment->format); w++) {
        memory->homes[attachment->plane + w] =
            (PlaneHome){image, image->first_line + w * image->samples * image->plane_lines,
                        stream_of(slot), true, stores};
    }
    return true;
}

static void find_homes(tw_memory *memory) {
    const Pass *pass = memory->pass;
    uint32_t plane_bytes[MAX_PLANES] = {0};
    memset(memory->homes, 0, sizeof memory->homes);
    for (uint32_t slot = 0; slot < ATTACHMENT_COUNT; slot++) {
        const Attachment *attachment = &pass->attachments[slot];
        EACH_BIT (plane, attachment_planes(attachment)) {
            memory->homes[plane].stream = stream_of(slot);
            plane_bytes[plane] = max_uint(plane_bytes[plane], min_uint(attachment->texel_bytes, 4));
        }
        if (!attach_texture(memory, slot, &attachment->source, false) ||
            !attach_texture(memory, slot, &attachment->sample_destination, true) ||
            !attach_texture(memory, slot, &attachment->destination, true))
            return;
    }
    const bool in_memory = !memory->on_tile || pass_spills_tiles(pass);
    for (uint32_t plane = 0; in_memory && plane < pass->plane_count; plane++) {
        PlaneHome *home = &memory->homes[plane];
        if (home->image) continue;
        Image *image = image_of_scratch(memory, plane, plane_bytes[plane]);
        /* Bifrost spills its tile memory as it is. */
        if (!image ||
            !image_attach(memory, image, memory->on_tile ? TW_STREAM_DEPTH : home->stream))
            return;
        home->image = image;
        home->first_line = image->first_line;
    }
}

static void clear_plane(tw_memory *memory, uint32_t plane) {
    const Pass *pass = memory->pass;
    const PlaneHome *home = &memory->homes[plane];
    const Image *image = home->image;
    /* A fast clear takes all of an image, and so would lose what lies outside the area. */
    if (!memory->gpu.value[TW_GPU_FAST_CLEARS] || (home->in_place && !is_whole(pass, image))) {
        uint32_t words[TILE_PIXELS];
        for (uint32_t i = 0; i < TILE_PIXELS; i++) words[i] = pass->clear_words[plane];
        for (uint32_t tile = 0; tile < grid_count(&pass->tiles); tile++)
            move_samples(memory, plane, tile_in_area(pass, tile), true, words);
        return;
    }
    for (uint32_t offset = 0; offset < image->level_starts[1] * pass->pattern->count;
         offset += image->unit_lines) {
        const uint32_t line = home->first_line + offset;
        const CodedUnit unit = image_unit(image, line);
        if (!is_whole(pass, image) && !boxes_overlap(unit.box, image_words(image, pass->area)))
            continue;
        unit.state->bytes = 0;
        image_use_key(memory, image, line, true);
    }
}

void targets_begin(tw_memory *memory) {
    const Pass *pass = memory->pass;
    find_homes(memory);
    if (memory->on_tile || pass->out_of_memory) return;
    /* A texel that is loaded into several samples has to be copied to them. */
    EACH_BIT (slot, pass->loaded_slots) {
        const Attachment *attachment = &pass->attachments[slot];
        const bool copies = attachment->source.texture->samples < pass->pattern->count;
        for (uint32_t i = 0; copies && i < grid_count(&pass->tiles); i++) {
            move_texture(memory, attachment, &attachment->source, 0, tile_in_area(pass, i), NULL);
            EACH_BIT (plane, attachment_planes(attachment))
                move_samples(memory, (uint32_t)plane, tile_in_area(pass, i), true, NULL);
        }
    }
    EACH_BIT (plane, low_bits(pass->plane_count) & ~pass->loaded_planes)
        clear_plane(memory, (uint32_t)plane);
}

const PlaneHome *targets_home_of(const tw_memory *memory, uint32_t line) {
    for (const PlaneHome *home = memory->homes; home < memory->homes + MAX_PLANES; home++) {
        const Image *image = home->image;
        if (image && line - home->first_line <
                         (image->samples - 1) * image->plane_lines + image->level_starts[1])
            return home;
    }
    return NULL;
}

void targets_code_unit(const tw_memory *memory, const PlaneHome *home, CodedUnit unit) {
    const Image *image = home->image;
    const uint32_t plane = (uint32_t)(home - memory->homes),
                   offset = unit.first_line - home->first_line;
    const uint32_t layer = plane * memory->pass->pattern->count + offset / image->plane_lines;
    /* The canvas does not know the pixels outside the area, so such a unit is left uncoded. */
    if (box_words(box_intersection(unit.box, memory->pass->area)) < box_words(unit.box)) {
        image_code_unit(memory, image, unit, NULL, 0);
        return;
    }
    uint32_t words[TILE_PIXELS];
    for (int32_t y = unit.box.top; y <= unit.box.bottom; y += BLOCK_SIZE) {
        for (int32_t x = unit.box.left; x <= unit.box.right; x += BLOCK_SIZE)
            canvas_read_block(&memory->canvas, x, y, layer, words);
    }
    image_code_unit(memory, image, unit, words, memory->pass->clear_words[plane]);
}

/* One plane of the block at a position. `masks` tells which samples are touched; NULL is all. */
static void use_block(tw_memory *memory, Client client, uint64_t plane, uint32_t position,
                      const uint16_t *masks, Access access) {
    const PlaneHome *home = &memory->homes[plane];
    const uint32_t block =
        image_offset(home->image, 0, position_x(position) / BLOCK_SIZE >> home->image->word_shift,
                     position_y(position) / BLOCK_SIZE);
    client.stream = home->stream;
    for (uint32_t s = 0; access && s < memory->pass->pattern->count; s++) {
        if (masks && !masks[s]) continue;
        hierarchy_request(memory, client, home->image,
                          home->first_line + s * home->image->plane_lines + block, access);
    }
}

static void screen_canvas_begins(Listener *self, const Canvas *canvas) {
    model_of(self)->canvas = *canvas;
}

static uint32_t block_position(const BlockEvent *block) {
    return pack_position((int32_t)block->x, (int32_t)block->y);
}

static void use_depth(tw_memory *memory, const BlockEvent *block, uint32_t slot, Access access) {
    if (!access || memory->pass->out_of_memory) return;
    model_charge(memory, block->draw);
    use_block(memory, model_client_at(memory, block->x, block->y, TW_STREAM_DEPTH),
              memory->pass->attachments[slot].plane, block_position(block), block->samples, access);
}

static void block_tested(Listener *self, const BlockEvent *block, bool passes) {
    const Draw *draw = block->draw;
    use_depth(model_of(self), block, TW_SLOT_DEPTH,
              (draw->depth_test == TW_COMPARE_ALWAYS ? 0 : ACCESS_READ) |
                  (passes && !draw->pipeline->depth_read_only ? ACCESS_WRITE : 0));
    if (draw->uses_stencil)
        use_depth(model_of(self), block, SLOT_STENCIL, ACCESS_READ | ACCESS_WRITE);
}

static void block_passed_late(Listener *self, const BlockEvent *block) {
    if (!block->draw->pipeline->depth_read_only)
        use_depth(model_of(self), block, TW_SLOT_DEPTH, ACCESS_WRITE);
}

static void block_shaded(Listener *self, const BlockEvent *block) {
    tw_memory *memory = model_of(self);
    if (memory->pass->out_of_memory) return;
    const Client client = model_client_at(memory, block->x, block->y, TW_STREAM_COLOR);
    model_charge(memory, block->draw);
    const uint64_t read = block->draw->planes_read, written = block->draw->planes_written;
    EACH_BIT (plane, read | written) {
        use_block(memory, client, plane, block_position(block), block->samples,
                  (read >> plane & 1 ? ACCESS_READ : 0) |
                      (written >> plane & 1 ? ACCESS_WRITE : 0));
    }
}

static void tile_begins(Listener *self, Box tile, bool loads) {
    tw_memory *memory = model_of(self);
    if (memory->pass->out_of_memory) return;
    geometry_read_lists(memory, tile);
    model_charge(memory, NULL);
    EACH_BIT (slot, loads ? memory->pass->loaded_slots : 0) {
        const Attachment *attachment = &memory->pass->attachments[slot];
        for (uint32_t s = 0; s < attachment->source.texture->samples; s++)
            move_texture(memory, attachment, &attachment->source, s, tile, NULL);
    }
}

static void tile_spilled(Listener *self, Box tile, bool writes) {
    tw_memory *memory = model_of(self);
    model_charge(memory, NULL);
    for (uint32_t plane = 0; plane < memory->pass->plane_count; plane++)
        move_samples(memory, plane, tile, writes, NULL);
}

static void signature_used(Listener *self, const tw_texture *texture, int32_t x, int32_t y,
                           bool writes) {
    tw_memory *memory = model_of(self);
    model_charge(memory, NULL);
    const Image *image = image_of_layer(memory, texture->base, 0);
    if (!image || !image->units) return;
    const uint32_t tile =
        (uint32_t)y / TILE_SIZE * divide_up(image->width, TILE_SIZE) + (uint32_t)x / TILE_SIZE;
    hierarchy_metadata(memory, image->first_signature_line + tile / SIGNATURES_PER_LINE, writes);
}

/* Without a coder nothing else understands a fast clear, so untouched blocks are written out. */
static void expand_clears(tw_memory *memory, const PlaneHome *home, uint32_t sample, Box box) {
    const Image *image = home->image;
    const uint32_t plane_line = home->first_line + sample * image->plane_lines,
                   first = tile_line(image, plane_line, image_words(image, box));
    for (uint32_t line = first; line < first + TILE_BLOCKS; line += image->unit_lines) {
        const CodedUnit unit = image_unit(image, line);
        if (unit.state->bytes || box_is_empty(unit.box)) continue;
        move_words(memory, (Move){home->image, plane_line, home->stream, true, NULL, 0},
                   model_client_of(memory, box, home->stream), unit.box);
    }
}

static void read_for_resolve(tw_memory *memory, uint32_t plane, Box box, tw_resolve resolve) {
    static const uint16_t first_sample[MAX_SAMPLES] = {1};
    const Client client = model_client_of(memory, box, TW_STREAM_COLOR);
    const int32_t x = box.left & -TILE_SIZE, y = box.top & -TILE_SIZE;
    EACH_BIT (block, cells_in_box(box, x, y, 2)) {
        use_block(memory, client, plane,
                  pack_position(x + MORTON_X[block] * BLOCK_SIZE, y + MORTON_Y[block] * BLOCK_SIZE),
                  resolve == TW_RESOLVE_FIRST_SAMPLE ? first_sample : NULL, ACCESS_READ);
    }
}

static void tile_stored(Listener *self, const Attachment *attachment, uint32_t sample, Box box,
                        const uint32_t *words) {
    tw_memory *memory = model_of(self);
    if (memory->pass->out_of_memory) return;
    model_charge(memory, NULL);
    const Subresource *stored = stored_image(attachment, sample);
    const bool in_place =
        !memory->on_tile && stored->texture->samples == memory->pass->pattern->count;
    if (sample == RESOLVED) sample = 0;
    EACH_BIT (plane, memory->on_tile ? 0 : attachment_planes(attachment)) {
        if (!in_place) {
            read_for_resolve(memory, (uint32_t)plane, box, attachment->resolve);
        } else if (memory->homes[plane].image->coder == CODER_NONE) {
            expand_clears(memory, &memory->homes[plane], sample, box);
        }
    }
    if (!in_place) move_texture(memory, attachment, stored, sample, box, words);
}

static void profile_tile(tw_memory *memory, const Image *image, Box tile) {
    /* Several tiles of narrow texels share one of words, which is counted for the first of them. */
    const Box words = image_words(image, tile);
    const bool counts = words.left % TILE_SIZE == 0;
    uint32_t tile_raw = 0, tile_coded = 0;
    for (uint32_t plane = 0; plane < image->planes; plane++) {
        const uint32_t first =
            tile_line(image, image->first_line + plane * image->plane_lines, words);
        for (uint32_t line = first; line < first + TILE_BLOCKS; line += image->unit_lines) {
            const CodedUnit unit = image_unit(image, line);
            const uint32_t raw = box_words(unit.box) * 4, coded = min_uint(unit.state->bytes, raw);
            memory->traffic.blocks[coded_block_mode(coded, raw)] += counts && raw != 0;
            tile_raw += raw;
            tile_coded += coded;
        }
    }
    memory->traffic.raw_bytes += counts ? tile_raw : 0;
    memory->traffic.coded_bytes += counts ? tile_coded : 0;
    uint32_t *counters =
        model_tile_counters(memory, tile_at((uint32_t)tile.left, (uint32_t)tile.top));
    if (counters)
        counters[TW_COUNTER_COMPRESSION_MODE] = coded_block_mode(tile_coded, tile_raw) + 1;
}

void targets_end(tw_memory *memory) {
    const Pass *pass = memory->pass;
    for (const PlaneHome *home = memory->homes; home < memory->homes + MAX_PLANES; home++) {
        if (home->image && (!home->kept || pass->out_of_memory))
            hierarchy_forget(memory, home->image, true);
    }
    hierarchy_flush(memory);
    for (uint32_t i = TW_MAX_COLORS; !pass->out_of_memory && i-- > 0;) {
        const Attachment *color = &pass->attachments[TW_SLOT_COLOR + i];
        const Subresource *stored = stored_image(color, color->destination.texture ? RESOLVED : 0);
        const Image *image = stored->texture ? image_of_subresource(memory, stored) : NULL;
        for (uint32_t tile = 0; image && tile < grid_count(&pass->tiles); tile++) {
            if (!box_is_empty(tile_in_area(pass, tile)))
                profile_tile(memory, image, grid_cell(&pass->tiles, tile));
        }
    }
}

void targets_listen(Listener *listener, bool on_tile) {
    listener->screen_canvas_begins = screen_canvas_begins;
    listener->tile_begins = tile_begins;
    listener->tile_spilled = tile_spilled;
    listener->signature_used = signature_used;
    /* Tile memory is on the chip, so what happens within it is no traffic. */
    listener->block_tested = on_tile ? NULL : block_tested;
    listener->block_passed_late = on_tile ? NULL : block_passed_late;
    listener->block_shaded = on_tile ? NULL : block_shaded;
    listener->tile_stored = tile_stored;
}
