#include "viewer/snapshot.h"

#include <stdlib.h>
#include <string.h>

uint32_t request_backends(const Request *request, tw_backend backends[COMPARE_MAX_PANES]) {
    uint32_t count = 0, bits = request->compared | 1U << request->gpu.backend;
    for (uint32_t backend = 0; backend < TW_BACKEND_COUNT && count < COMPARE_MAX_PANES; backend++) {
        if (bits >> backend & 1) backends[count++] = (tw_backend)backend;
    }
    return count;
}

bool pane_snapshot_keep(PaneSnapshot *pane, const InspectedPass *frame, bool with_picture,
                        tw_error *error) {
    const PassResult *result = &frame->result;
    const size_t tile_count = (size_t)tiles_across(result->width) * tiles_across(result->height);
    if (pane->tile_count != tile_count) {
        free(pane->tiles);
        pane->tiles = malloc(tile_count * sizeof *pane->tiles);
        pane->tile_count = pane->tiles ? tile_count : 0;
        if (!pane->tiles) return TW_OUT_OF_MEMORY(error);
    }
    pane->frame = *frame;
    pane->frame.result.tiles = memcpy(pane->tiles, result->tiles, tile_count * sizeof *pane->tiles);
    pane->frame.result.pixels.data = NULL;
    if (!with_picture) {
        bitmap_free(&pane->picture);
        return true;
    }
    const Bitmap source = bitmap_of_pixels(&result->pixels);
    if (!bitmap_resize(&pane->picture, source.width, source.height, error)) return false;
    draw_bitmap(&pane->picture, bitmap_rect(&source), &source);
    pane->frame.result.pixels = bitmap_pixels(&pane->picture);
    return true;
}

const tw_tile_counters *pane_snapshot_tile(const PaneSnapshot *pane, uint32_t x, uint32_t y) {
    const PassResult *frame = &pane->frame.result;
    if (!frame->tiles || x >= frame->pixels.width || y >= frame->pixels.height) return NULL;
    return &frame->tiles[y / COUNTED_TILE * tiles_across(frame->pixels.width) + x / COUNTED_TILE];
}

const PaneSnapshot *snapshot_main_pane(const Snapshot *snapshot) {
    for (uint32_t i = 1; i < snapshot->pane_count; i++) {
        if (snapshot->panes[i].frame.result.backend == snapshot->request.gpu.backend)
            return &snapshot->panes[i];
    }
    return &snapshot->panes[0];
}

void pane_snapshot_free(PaneSnapshot *pane) {
    bitmap_free(&pane->painted);
    bitmap_free(&pane->picture);
    observation_free(&pane->observation);
    free(pane->tiles);
    free(pane->bounds.passes);
    *pane = (PaneSnapshot){0};
}

void snapshot_free(Snapshot *snapshot) {
    for (uint32_t i = 0; i < COMPARE_MAX_PANES; i++) pane_snapshot_free(&snapshot->panes[i]);
    blame_free(&snapshot->blame);
    draw_details_free(&snapshot->details);
    loaded_scene_release(snapshot->scene);
    snapshot->scene = NULL;
}
