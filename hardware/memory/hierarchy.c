/* The way of a request through the caches to DRAM. */
#include "hardware/memory/model.h"
#include "hardware/presets.h"

enum { LINES_PER_KIB = 1024 / LINE_BYTES, L1_BUFFER_LINES = 16, PAGES_PER_TABLE_LINE = 8 };

_Static_assert(TW_STREAM_COUNT <= 8, "a line has three bits for its stream");

#define HINT_KEY(id, ...) TW_GPU_HINT_##id,
static const tw_gpu_key hint_keys[] = {TW_STREAMS(HINT_KEY)};

static bool init_caches(Cache *caches, uint32_t count, uint32_t lines, uint32_t ways) {
    for (uint32_t i = 0; i < count; i++) {
        if (!cache_init(&caches[i], lines, ways)) return false;
    }
    return true;
}

bool hierarchy_init(tw_memory *memory) {
    /* For L2 and for the last level, in the order of a hint's words. */
    static const Reuse hints[][2] = {{REUSE_REGULAR, REUSE_REGULAR}, {REUSE_NONE, REUSE_NONE},
                                     {REUSE_HIGH, REUSE_HIGH},       {REUSE_LAST, REUSE_LAST},
                                     {REUSE_NONE, REUSE_REGULAR},    {REUSE_REGULAR, REUSE_NONE},
                                     {REUSE_NONE, REUSE_HIGH}};
    const uint32_t *value = memory->gpu.value;
    for (uint32_t stream = 0; stream < TW_STREAM_COUNT; stream++) {
        memory->l2_reuse[stream] = hints[value[hint_keys[stream]]][0];
        memory->last_level_reuse[stream] = hints[value[hint_keys[stream]]][1];
    }
    const uint32_t ways = value[TW_GPU_CACHE_WAYS], engines = value[TW_GPU_SHADER_ENGINES];
    memory->l1_count = value[TW_GPU_L1] == L1_NONE ? 0 : engines * value[TW_GPU_L1_PER_ENGINE];
    memory->l2_count = value[TW_GPU_L2_SHARING] ? engines : 1;
    memory->hbcc.page_bytes = value[TW_GPU_HBCC_PAGE_KIB] * 1024;
    memory->hbcc.capacity =
        max_uint(value[TW_GPU_VIDEO_MEMORY_MIB] * 1024 / value[TW_GPU_HBCC_PAGE_KIB], 1);
    const uint32_t l1_lines =
        value[TW_GPU_L1] == L1_CACHE ? value[TW_GPU_L1_KIB] * LINES_PER_KIB : L1_BUFFER_LINES;
    return init_caches(memory->texture_caches, value[TW_GPU_CORES],
                       value[TW_GPU_TEXTURE_CACHE_KIB] * LINES_PER_KIB,
                       value[TW_GPU_TEXTURE_CACHE_WAYS]) &&
           init_caches(memory->l1s, memory->l1_count, l1_lines, ways) &&
           init_caches(memory->l2s, memory->l2_count,
                       value[TW_GPU_L2_KIB] * LINES_PER_KIB / memory->l2_count, ways) &&
           cache_init(&memory->metadata, value[TW_GPU_METADATA_CACHE_KIB] * LINES_PER_KIB, ways) &&
           cache_init(&memory->last_level, value[TW_GPU_LAST_LEVEL_KIB] * LINES_PER_KIB, ways) &&
           cache_init(&memory->tlb, value[TW_GPU_TLB_ENTRIES], ways);
}

void hierarchy_free(tw_memory *memory) {
    for (uint32_t i = 0; i < MAX_CORES; i++) cache_free(&memory->texture_caches[i]);
    for (uint32_t i = 0; i < MAX_L1S; i++) cache_free(&memory->l1s[i]);
    for (uint32_t i = 0; i < MAX_SHADER_ENGINES; i++) cache_free(&memory->l2s[i]);
    cache_free(&memory->metadata);
    cache_free(&memory->last_level);
    cache_free(&memory->tlb);
    pages_free(&memory->hbcc);
}

static bool tally(tw_memory *memory, tw_stream stream, tw_cache cache, bool hit) {
    tw_stream_traffic *traffic = &memory->traffic.streams[stream];
    (hit ? traffic->hits : traffic->misses)[cache]++;
    return hit;
}

static Line line_for(const tw_memory *memory, Client client, uint32_t number, uint32_t words,
                     bool dirty) {
    return (Line){number, client.tile & 0x1FFFFF, client.stream & 7, words & 31, dirty,
                  false,  memory->payer};
}

/* Partitions take turns at 256 bytes. */
static uint32_t partition_of(const tw_memory *memory, uint32_t line) {
    return scatter(line / SMALLEST_UNIT_LINES, memory->gpu.value[TW_GPU_PARTITIONS]);
}

static void charge_texture(const tw_memory *memory, Line line) {
    const tw_observer *observer = &memory->pass->desc.observer;
    if (!observer->texture_traffic || line.stream < TW_STREAM_TEXTURE ||
        line.stream > TW_STREAM_DEPTH)
        return;
    const tw_texture *texture = images_texture_at(memory, line.number);
    if (texture) observer->texture_traffic(observer->user, texture, line.words * 4U);
}

/* A dirty line is written and a clean one read. */
static void use_dram(tw_memory *memory, Line line) {
    static const tw_counter parts[TW_STREAM_COUNT] = {
        [TW_STREAM_TEXTURE] = TW_COUNTER_DRAM_BYTES_TEXTURE,
        [TW_STREAM_COLOR] = TW_COUNTER_DRAM_BYTES_COLOR,
        [TW_STREAM_DEPTH] = TW_COUNTER_DRAM_BYTES_DEPTH};
    tw_traffic *traffic = &memory->traffic;
    const uint32_t bytes = line.words * 4U;
    *(line.dirty ? &traffic->streams[line.stream].written : &traffic->streams[line.stream].read) +=
        bytes;
    traffic->partition_bytes[partition_of(memory, line.number)] += bytes;
    const uint32_t requester = memory->payer;
    memory->payer = line.payer;
    model_count(memory, TW_COUNTER_DRAM_BYTES, line.tile, bytes);
    if (parts[line.stream]) model_count(memory, parts[line.stream], line.tile, bytes);
    if (!line.tile) {
        traffic->unplaced_bytes += bytes;
        model_count(memory, TW_COUNTER_DRAM_BYTES_UNPLACED, 0, bytes);
    }
    memory->payer = requester;
    tw_cost *cost = model_cost(memory, line.payer);
    if (cost) cost->dram_bytes[line.stream] += bytes;
    charge_texture(memory, line);
    if (memory->gpu.value[TW_GPU_HBCC] &&
        !pages_touch(&memory->hbcc, line.number / (memory->hbcc.page_bytes / LINE_BYTES),
                     line.dirty, traffic)) {
        memory->pass->out_of_memory = true;
    }
}

static void go_beyond_l2(tw_memory *memory, Line line) {
    if (!line.words) return;
    if (!memory->last_level.lines) {
        use_dram(memory, line);
        return;
    }
    CacheOutcome outcome =
        cache_use(&memory->last_level, line, memory->last_level_reuse[line.stream]);
    tally(memory, line.stream, TW_CACHE_LAST_LEVEL, outcome.hit);
    if (outcome.evicted.dirty) use_dram(memory, outcome.evicted);
    if (!outcome.hit && !line.dirty) use_dram(memory, line);
}

void hierarchy_transfer(tw_memory *memory, Client client, uint32_t line, uint32_t bytes,
                        bool writes) {
    for (uint32_t words = divide_up(bytes, 4), part; words; words -= part) {
        part = min_uint(words, LINE_WORDS);
        go_beyond_l2(memory, line_for(memory, client, line++, part, writes));
    }
}

void hierarchy_metadata(tw_memory *memory, uint32_t line, bool writes) {
    const Line wanted =
        line_for(memory, (Client){.stream = TW_STREAM_METADATA}, line, LINE_WORDS, writes);
    CacheOutcome outcome = cache_use(&memory->metadata, wanted, memory->l2_reuse[wanted.stream]);
    if (outcome.evicted.dirty) go_beyond_l2(memory, outcome.evicted);
    if (!outcome.hit && !writes) go_beyond_l2(memory, wanted);
}

void hierarchy_translate(tw_memory *memory, tw_stream stream, uint32_t line) {
    if (!memory->tlb.lines) return;
    const uint32_t page = line / (memory->gpu.value[TW_GPU_TLB_PAGE_KIB] * LINES_PER_KIB);
    if (!tally(memory, stream, TW_CACHE_TLB, cache_read(&memory->tlb, page)))
        hierarchy_metadata(memory, PAGE_TABLE_LINE + page / PAGES_PER_TABLE_LINE, false);
}

/* A coded unit leaves as a whole: it is `evicted`, or else stays, clean. */
static void write_back(tw_memory *memory, const Cache *l2, Line line, bool evicted) {
    const PlaneHome *home =
        line.stream == TW_STREAM_COLOR ? targets_home_of(memory, line.number) : NULL;
    if (!home || home->image->coder == CODER_NONE) {
        go_beyond_l2(memory, line);
        return;
    }
    const CodedUnit unit = image_unit(home->image, line.number);
    targets_code_unit(memory, home, unit);
    const uint32_t requester = memory->payer;
    memory->payer = line.payer;
    image_transfer_unit(memory, (Client){0, line.tile, line.stream}, home->image, unit, true);
    memory->payer = requester;
    for (uint32_t i = 0; i < home->image->unit_lines; i++) {
        Line *sibling = cache_find(l2, unit.first_line + i);
        if (sibling) sibling->dirty = false;
        if (sibling && evicted) cache_drop(l2, sibling->number);
    }
}

static bool use_l2(tw_memory *memory, const Cache *l2, Line line) {
    CacheOutcome outcome = cache_use(l2, line, memory->l2_reuse[line.stream]);
    if (outcome.evicted.dirty) write_back(memory, l2, outcome.evicted, true);
    return outcome.hit;
}

/* Serves a miss in an image that is coded or only cleared, by bringing in the whole unit, or for a
   texture unit the piece of it that decodes alone. Returns false if the line is plain after all. */
static bool fill_unit(tw_memory *memory, const Cache *l2, Client client, const Image *image,
                      uint32_t line) {
    const CodedUnit unit = image_unit(image, line);
    const bool raw = image->coder == CODER_NONE;
    if (raw && unit.state->bytes) return false;
    uint32_t first = unit.first_line, count = image->unit_lines;
    if (raw) {
        /* From now on memory holds the pixels, so the clear value has to get there too. */
        *unit.state = raw_unit(SMALLEST_UNIT_LINES);
        image_use_key(memory, image, line, true);
    } else if (image->coder == CODER_DCC_TEXTURE && client.stream == TW_STREAM_TEXTURE) {
        const CodedPiece piece = coder_texture_piece(unit.state->key, line - first);
        image_use_key(memory, image, line, false);
        hierarchy_transfer(memory, client, first + piece.offset / LINE_BYTES,
                           min_uint(piece.bytes, box_words(unit.box) * 4), false);
        first += piece.first_part;
        count = piece.parts;
    } else {
        image_transfer_unit(memory, client, image, unit, false);
    }
    for (uint32_t i = first; i < first + count; i++) {
        if (i != line)
            use_l2(memory, l2,
                   line_for(memory, client, i, box_words(image_line_box(image, i)), raw));
    }
    return true;
}

void hierarchy_request(tw_memory *memory, Client client, Image *image, uint32_t line,
                       Access access) {
    const Cache *l2 = &memory->l2s[memory->l2_count > 1 ? client.core % memory->l2_count : 0];
    const bool writes = access & ACCESS_WRITE;
    hierarchy_translate(memory, client.stream, line);
    if (client.stream == TW_STREAM_COLOR || client.stream == TW_STREAM_DEPTH)
        memory->traffic.partition_rop_bytes[partition_of(memory, line)] += LINE_BYTES;
    Line wanted = line_for(memory, client, line, LINE_WORDS, writes);
    bool filled = false;
    if (image) {
        const Line *held = cache_find(l2, line);
        wanted.words = (held ? held->words : box_words(image_line_box(image, line))) & 31;
        if (!held && !writes && !image_unit(image, line).state->bytes) {
            image_use_key(memory, image, line, false); /* the key alone gives the clear value */
            return;
        }
        filled = !held && fill_unit(memory, l2, client, image, line);
    }
    const bool hit = tally(memory, client.stream, TW_CACHE_L2, use_l2(memory, l2, wanted));
    model_count(memory, hit ? TW_COUNTER_L2_HITS : TW_COUNTER_L2_MISSES, client.tile, 1);
    if (hit) return;
    /* A plain write needs nothing of the old line: bytes have their own dirty bits. */
    wanted.dirty = false;
    if (!filled && access & ACCESS_READ) go_beyond_l2(memory, wanted);
}

void hierarchy_request_bytes(tw_memory *memory, Client client, uint64_t address, uint64_t bytes,
                             Access access) {
    for (uint64_t line = address / LINE_BYTES; bytes && line * LINE_BYTES < address + bytes; line++)
        hierarchy_request(memory, client, NULL, (uint32_t)line, access);
}

void hierarchy_texture_miss(tw_memory *memory, Client client, Image *image, uint32_t line) {
    tally(memory, client.stream, TW_CACHE_TEXTURE, false);
    model_count(memory, TW_COUNTER_TEXTURE_CACHE_MISSES, client.tile, 1);
    if (memory->l1_count && tally(memory, client.stream, TW_CACHE_L1,
                                  cache_read(&memory->l1s[client.core % memory->l1_count], line))) {
        return;
    }
    hierarchy_request(memory, client, image, line, ACCESS_READ);
}

static void drop_lines(const Cache *caches, uint32_t count, uint32_t first, uint32_t lines) {
    for (uint32_t i = 0; i < count; i++) cache_drop_range(&caches[i], first, lines);
}

void hierarchy_forget_lines(tw_memory *memory, uint32_t first, uint32_t count) {
    drop_lines(memory->l2s, memory->l2_count, first, count);
    drop_lines(&memory->last_level, 1, first, count);
}

void hierarchy_forget(tw_memory *memory, const Image *image, bool everywhere) {
    /* A level's planes lie apart, with the other levels between them. */
    const uint32_t runs = image->is_level ? image->planes : 1,
                   lines = image->is_level ? image->level_starts[1]
                                           : image->planes * image->plane_lines;
    for (uint32_t run = 0; run < runs; run++) {
        const uint32_t first = image->first_line + run * image->plane_lines;
        if (image->sampled) {
            drop_lines(memory->texture_caches, memory->gpu.value[TW_GPU_CORES], first, lines);
            drop_lines(memory->l1s, memory->l1_count, first, lines);
        }
        if (everywhere) hierarchy_forget_lines(memory, first, lines);
    }
}

/* Cleans the next dirty line from `*index` on, and gives it as it was. */
static bool take_dirty(const Cache *cache, uint32_t *index, Line *line) {
    for (; *index < cache->sets * cache->ways; ++*index) {
        if (!cache->lines[*index].dirty) continue;
        *line = cache->lines[*index];
        cache->lines[*index].dirty = false;
        return true;
    }
    return false;
}

void hierarchy_flush(tw_memory *memory) {
    Line line;
    for (const Cache *l2 = memory->l2s; l2 < memory->l2s + memory->l2_count; l2++) {
        for (uint32_t i = 0; take_dirty(l2, &i, &line);) write_back(memory, l2, line, false);
    }
    for (uint32_t i = 0; take_dirty(&memory->metadata, &i, &line);) go_beyond_l2(memory, line);
    for (uint32_t i = 0; take_dirty(&memory->last_level, &i, &line);) use_dram(memory, line);
}
