/* Write-back, transaction elimination and smart composition. */
#include <isa-l/crc64.h>
#include <stdlib.h>

#include "raster/events.h"
#include "raster/kernels.h"
#include "raster/texture.h"
#include "tiler/tile.h"

static uint64_t extend_crc(uint64_t crc, const void *bytes, size_t size) {
    return crc64_ecma_refl(crc, bytes, size);
}

static TileSignature *signature_of(const tw_texture *texture, int32_t x, int32_t y) {
    return &texture->base
                ->signatures[(uint32_t)y / TILE_SIZE * divide_up(texture->width, TILE_SIZE) +
                             (uint32_t)x / TILE_SIZE];
}

static uint64_t crc_of_clear(const Pass *pass, const Attachment *color) {
    uint64_t crc = 0;
    for (uint32_t w = 0; w < format_words(color->format); w++) {
        uint32_t plane[TILE_PIXELS];
        for (uint32_t i = 0; i < TILE_PIXELS; i++) plane[i] = pass->clear_words[color->plane + w];
        crc = extend_crc(crc, plane, sizeof plane);
    }
    return crc;
}

/* As on the G71: one color attachment with one level and one sample, and a whole 16x16 tile.
   Arrays, and passes that cover only part of the image, are assumed to have none. */
bool elimination_prepare(Elimination *elimination, Pass *pass, uint32_t tile_pixels) {
    *elimination = (Elimination){0};
    const Attachment *color = &pass->attachments[TW_SLOT_COLOR];
    tw_texture *texture = color->destination.texture ? color->destination.texture->base : NULL;
    if (!pass_setting(pass, TW_SETTING_TRANSACTION_ELIMINATION) || !texture ||
        texture->level_count > 1 || texture->layers > 1 || color->sample_destination.texture ||
        tile_pixels < TILE_PIXELS || box_width(pass->area) != texture->width ||
        box_height(pass->area) != texture->height)
        return true;
    for (int slot = TW_SLOT_COLOR + 1; slot < TW_SLOT_COLOR + TW_MAX_COLORS; slot++) {
        if (pass->attachments[slot].format) return true;
    }
    if (!texture->signatures)
        texture->signatures = calloc(grid_count(&pass->tiles), sizeof(TileSignature));
    if (!texture->signatures) pass->out_of_memory = true;
    elimination->texture = texture;
    elimination->clear_crc = crc_of_clear(pass, color);
    return texture->signatures != NULL;
}

void elimination_start(Elimination *elimination, Pass *pass) {
    const tw_composition *composition = &pass->desc.composition;
    pass->signature_texture = elimination->texture;
    elimination->compares = elimination->texture && elimination->texture->signatures_valid;
    elimination->composes = elimination->texture && composition->layer_count &&
                            pass_setting(pass, TW_SETTING_SMART_COMPOSITION) &&
                            !pass_setting(pass, TW_SETTING_FRAGMENT_BUDGET) &&
                            !pass->loaded_slots &&
                            !(pass->stored_slots & (1U << TW_SLOT_DEPTH | 1U << SLOT_STENCIL));
    for (uint32_t i = 0; i < composition->layer_count; i++) {
        elimination->composes &= composition->layers[i].texture->base->signatures_valid;
    }
}

void elimination_prefetch(const Elimination *elimination, Box region) {
    for (int32_t y = region.top; elimination->texture && y <= region.bottom; y += TILE_SIZE) {
        prefetch_line(signature_of(elimination->texture, region.left, y));
        prefetch_line(signature_of(elimination->texture, region.right, y));
    }
}

uint64_t composition_signature(const Elimination *elimination, const Pass *pass, Box tile) {
    if (!elimination->composes) return 0;
    const tw_composition *composition = &pass->desc.composition;
    uint64_t crc = extend_crc(composition->key, pass->clear_words, sizeof pass->clear_words);
    const tw_format *format = &pass->attachments[TW_SLOT_COLOR].format;
    crc = extend_crc(crc, format, sizeof *format);
    for (uint32_t i = 0; i < composition->layer_count; i++) {
        const tw_layer *layer = &composition->layers[i];
        const tw_texture *texture = layer->texture;
        int32_t left = max_int(tile.left - layer->x, 0), top = max_int(tile.top - layer->y, 0);
        int32_t right = min_int(tile.right - layer->x, (int32_t)texture->width - 1);
        int32_t bottom = min_int(tile.bottom - layer->y, (int32_t)texture->height - 1);
        if (left > right || top > bottom) continue;
        ANNOUNCE(pass, signature_used, texture, left, top, false);
        ANNOUNCE(pass, signature_used, texture, right, bottom, false);
        /* A layer that is not aligned to the tiles has up to four of its own under this one. */
        uint64_t facts[] = {i,
                            (uint64_t)layer->x,
                            (uint64_t)layer->y,
                            texture->width,
                            texture->height,
                            texture->format,
                            signature_of(texture, left, top)->crc,
                            signature_of(texture, right, top)->crc,
                            signature_of(texture, left, bottom)->crc,
                            signature_of(texture, right, bottom)->crc};
        crc = extend_crc(crc, facts, sizeof facts);
        crc = extend_crc(crc, texture->swizzle, sizeof texture->swizzle);
    }
    ANNOUNCE(pass, signature_used, elimination->texture, tile.left, tile.top, false);
    return crc;
}

bool tile_is_composed(const Elimination *elimination, Box tile, uint64_t inputs) {
    return inputs && elimination->compares &&
           signature_of(elimination->texture, tile.left, tile.top)->inputs == inputs;
}

void tile_write_back(const Elimination *elimination, Worker *worker, Box tile, uint64_t inputs) {
    const Pass *pass = worker->pass;
    bool eliminated = false;
    canvas_count_coverage(worker, tile);
    if (!pass->stored_slots) return;
    if (elimination->texture) {
        const Attachment *color = &pass->attachments[TW_SLOT_COLOR];
        const Canvas *canvas = &worker->target.canvas;
        const bool only_clear =
            !canvas->opened[canvas_tile(canvas, tile.left, tile.top)] && !color->source.texture;
        if (!only_clear) pass->kernels->resolve_tile(worker, color, RESOLVED, tile);
        const uint64_t crc =
            only_clear ? elimination->clear_crc
                       : extend_crc(0, worker->resolved,
                                    format_words(color->format) * sizeof worker->resolved[0]);
        TileSignature *signature = signature_of(elimination->texture, tile.left, tile.top);
        eliminated = elimination->compares && signature->crc == crc;
        *signature = (TileSignature){crc, inputs};
        if (elimination->compares)
            ANNOUNCE(pass, signature_used, elimination->texture, tile.left, tile.top, false);
        if (!eliminated) {
            if (only_clear) pass->kernels->resolve_tile(worker, color, RESOLVED, tile);
            pass->kernels->write_tile(worker, color, RESOLVED, tile);
            ANNOUNCE(pass, signature_used, elimination->texture, tile.left, tile.top, true);
            ANNOUNCE(pass, tile_stored, color, RESOLVED, tile, (const uint32_t *)worker->resolved);
        }
    }
    canvas_store_tile(worker, tile, elimination->texture ? TW_SLOT_COLOR + 1 : 0);
    worker_count_at(worker, eliminated ? TW_COUNTER_TILES_ELIMINATED : TW_COUNTER_TILES_WRITTEN,
                    box_corner(tile), 1);
}
