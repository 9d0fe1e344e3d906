#include "raster/pass.h"

#include "raster/events.h"
#include "raster/kernels.h"
#include "raster/texture.h"

void pass_init(Pass *pass) {
    arena_init(&pass->arena);
}

void pass_free(Pass *pass) {
    Buffer *buffers[] = {&pass->draw_space,      &pass->sampler_space,   &pass->restart_space,
                         &pass->counter_space,   &pass->round_space,     &pass->packet_space,
                         &pass->extent_space,    &pass->bin_batch_space, &pass->canvas_space,
                         &pass->untouched_space, &pass->backend_space};
    for (size_t i = 0; i < sizeof buffers / sizeof(Buffer *); i++) buffer_free(buffers[i]);
    arena_free(&pass->arena);
}

bool pass_reserve(Pass *pass, Buffer *buffer, size_t bytes, size_t kept) {
    if (buffer_reserve(buffer, bytes, kept)) return true;
    pass->out_of_memory = true;
    return false;
}

bool workers_reserve(Pass *pass, size_t for_canvas, size_t for_backend) {
    for (uint32_t thread = 0; thread < pass->threads; thread++) {
        Worker *worker = pass->workers[thread];
        if (!pass_reserve(pass, &worker->canvas_space, for_canvas, 0) ||
            !pass_reserve(pass, &worker->backend_space, for_backend, 0)) {
            return false;
        }
    }
    return true;
}

void *pass_allocate(Pass *pass, uint32_t thread, size_t bytes) {
    void *space = arena_allocate(&pass->arena, thread, bytes);
    if (!space) pass->out_of_memory = true;
    return space;
}

void pass_run_jobs(Pass *pass, Jobs jobs) {
    if (!pass->in_order) {
        job_pool_run(pass->pool, jobs);
        return;
    }
    for (uint32_t i = 0; i < jobs.count; i++) jobs.run(jobs.data, i, 0);
}

typedef struct ThreadCounters {
    _Alignas(CACHE_LINE) tw_counters counters;
} ThreadCounters;

uint64_t *pass_counters(const Pass *pass, uint32_t thread) {
    return ((ThreadCounters *)pass->counter_space.data)[thread].counters.value;
}

Worker *pass_worker(Pass *pass, uint32_t thread) {
    Worker *worker = pass->workers[thread];
    worker->pass = pass;
    worker->counters = pass_counters(pass, thread);
    worker->tiles = pass->desc.tile_counters;
    worker->observed = pass->desc.observer.fragments || pass->itemized;
    worker->queue = (FragmentQueue){.entries = worker->queue_space,
                                    .entry_bytes = (uint32_t)fragments_bytes(pass->pattern->count)};
    return worker;
}

void workers_forget_blocks(const Pass *pass) {
    for (uint32_t thread = 0; thread < pass->threads; thread++) {
        BlockCache *cache = &pass->workers[thread]->block_cache;
        memset(cache->tags, 0, sizeof cache->tags);
    }
}

static bool shares_memory(const Subresource *image, const void *data, size_t bytes) {
    const tw_texture *base = image->texture->base;
    return (uintptr_t)data < (uintptr_t)base->storage + base->bytes &&
           (uintptr_t)base->storage < (uintptr_t)data + bytes;
}

/* Whether a draw's textures or buffers may hold some of an image. */
static bool may_read(const tw_draw *draw, const Subresource *image) {
    if (!image->texture) return false;
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        const tw_texture *texture = draw->textures[i].texture, *base = texture->base;
        if (base == image->texture->base ? texture_includes(texture, image)
                                         : shares_memory(image, base->storage, base->bytes))
            return true;
    }
    const tw_vertices *vertices = draw->vertices;
    for (uint32_t i = 0; vertices && i < vertices->buffer_count; i++) {
        if (shares_memory(image, vertices->buffers[i].data, vertices->buffers[i].bytes))
            return true;
    }
    return vertices && vertices->indices &&
           shares_memory(image, vertices->indices, (size_t)vertices->count * index_bytes(vertices));
}

bool pass_must_follow(const tw_pass_desc *desc, const Pass *earlier) {
    for (uint32_t i = 0; i < earlier->draw_count; i++) {
        if (earlier->draws[i].role & ROLE_EFFECTS) return true;
    }
    for (uint32_t index = 0; index < desc->draw_count; index++) {
        const tw_draw *draw = &desc->draws[index];
        if (draw->pipeline->position_has_side_effects) return true;
        EACH_BIT (slot, earlier->stored_slots) {
            const Attachment *stored = &earlier->attachments[slot];
            if (may_read(draw, &stored->destination) || may_read(draw, &stored->sample_destination))
                return true;
        }
    }
    return false;
}

bool pass_prepare(Pass *pass, const tw_pass_desc *desc, Listener *listener) {
    pass->desc = *desc;
    pass->settings = *desc->settings;
    pass->desc.settings = &pass->settings;
    pass->screen = box_at(0, 0, desc->width, desc->height);
    const tw_rect area = desc->area;
    pass->area = area.width ? box_at(area.x, area.y, area.width, area.height) : pass->screen;
    pass->tiles = grid_over(pass->screen, TILE_SIZE, TILE_SIZE);
    if (!desc->tile_counter_columns) pass->desc.tile_counter_columns = pass->tiles.columns;
    pass->pattern = sample_pattern(desc->samples);
    pass->signature_texture = NULL;
    pass->listener = listener;
    pass->in_order =
        desc->in_order || pass->listener || pass_setting(pass, TW_SETTING_FRAGMENT_BUDGET);
    pass->fragments_so_far = 0;
    pass->out_of_memory = false;
    pass->arena.round = 0;
    pass_lay_out_pixels(pass);
    size_t counter_bytes = pass->threads * sizeof(ThreadCounters);
    if (!pass_reserve(pass, &pass->counter_space, counter_bytes, 0)) return false;
    memset(pass->counter_space.data, 0, counter_bytes);
    workers_forget_blocks(pass);
    if (!pass_prepare_draws(pass)) return false;
    ANNOUNCE(pass, pass_begins, pass);
    return true;
}

void pass_conclude(Pass *pass) {
    ANNOUNCE_PLAIN(pass, pass_ends);
    for (uint32_t slot = 0; slot < ATTACHMENT_COUNT; slot++) {
        /* Several samples are never signed, so a sample_destination has no signatures to lose. */
        const tw_texture *texture = pass->attachments[slot].destination.texture;
        if (texture) {
            texture->base->signatures_valid =
                texture->base == pass->signature_texture && !pass->out_of_memory;
        }
    }
    const ThreadCounters *threads = pass->counter_space.data;
    for (uint32_t thread = 0; thread < pass->threads; thread++) {
        tw_counters_add(pass->desc.counters, &threads[thread].counters, pass->desc.backend,
                        &pass->settings);
    }
    arena_release_before(&pass->arena, UINT32_MAX);
    arena_keep_headroom(&pass->arena, pass->threads);
}
