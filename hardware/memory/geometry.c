/* Indices and attributes, and Bifrost's post-transform vertices and polygon lists. */
#include "hardware/memory/model.h"

enum { POSITION_FLOATS = 3, VEC4_BYTES = 16, CHUNK_BYTES = 512 };

static uint32_t position_bytes(const tw_mesh *mesh) {
    return min_uint(mesh->attribute_count, POSITION_FLOATS) * 4;
}

static uint32_t attribute_bytes(const tw_mesh *mesh) {
    return mesh->attribute_count * 4 - position_bytes(mesh);
}

static uint64_t whole_lines(uint64_t bytes) {
    return (bytes + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
}

static void open_mesh(tw_memory *memory, const tw_mesh *mesh) {
    MeshCursor *cursor = &memory->mesh;
    uint64_t vertices = 0, corners = 0;
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        vertices += mesh->clusters[i].vertex_count;
        corners += mesh->clusters[i].triangle_count * topology_corners(mesh->topology);
    }
    cursor->index_bytes = vertices <= UINT16_MAX ? 2 : 4;
    cursor->first_vertex = 0;
    const uint64_t sizes[] = {whole_lines(corners * cursor->index_bytes),
                              whole_lines(vertices * position_bytes(mesh)),
                              whole_lines(vertices * attribute_bytes(mesh))};
    const uint64_t lines = (sizes[0] + sizes[1] + sizes[2]) / LINE_BYTES;
    uint64_t *place = model_require(memory, table_at(&memory->meshes, mesh->identity));
    if (!place) return;
    if (*place >> 32 != lines) *place = lines << 32 | model_place(memory, lines);
    cursor->indices = (*place & UINT32_MAX) * LINE_BYTES;
    cursor->positions = cursor->indices + sizes[0];
    cursor->attributes = cursor->positions + sizes[1];
}

/* Reads one stream of the cursor's cluster, each line once. */
static void read_vertices(tw_memory *memory, uint64_t buffer, uint32_t stride,
                          const uint8_t *kept) {
    const MeshCursor *cursor = &memory->mesh;
    const Client client = {cursor->core, 0, TW_STREAM_VERTEX};
    uint64_t read_up_to = 0;
    for (uint32_t v = 0; stride && v < cursor->cluster->vertex_count; v++) {
        uint64_t start = buffer + (uint64_t)(cursor->first_vertex + v) * stride,
                 end = start + stride;
        if ((kept && !kept[v]) || end <= read_up_to) continue;
        if (start < read_up_to) start = read_up_to;
        hierarchy_request_bytes(memory, client, start, end - start, ACCESS_READ);
        read_up_to = whole_lines(end);
    }
}

static uint64_t heap_address(uint32_t first_line, uint64_t offset) {
    return (uint64_t)first_line * LINE_BYTES + offset % ((uint64_t)HEAP_LINES * LINE_BYTES);
}

static void append_to_heap(tw_memory *memory, uint32_t first_line, uint32_t *used, uint32_t vec4s) {
    hierarchy_request_bytes(memory, (Client){memory->mesh.core, 0, TW_STREAM_VARYINGS},
                            heap_address(first_line, (uint64_t)*used * VEC4_BYTES),
                            (uint64_t)vec4s * VEC4_BYTES, ACCESS_WRITE);
    *used += vec4s;
}

/* A position is written before culling, so even one that no survivor uses goes to memory. */
static void store_culled_positions(tw_memory *memory) {
    Heaps *heaps = &memory->heaps;
    const uint32_t requester = memory->payer;
    memory->payer = heaps->unstored_payer;
    append_to_heap(memory, POSITION_HEAP_LINE, &heaps->positions, heaps->unstored_positions);
    memory->payer = requester;
    heaps->unstored_positions = 0;
}

void geometry_positions_shaded(tw_memory *memory, const Draw *draw, uint32_t vertex_count) {
    model_charge(memory, draw);
    if (memory->heaps.binning && !pipeline_amplifies(draw->pipeline)) {
        store_culled_positions(memory);
        memory->heaps.unstored_positions = vertex_count;
        memory->heaps.unstored_payer = memory->payer;
    }
}

/* A draw's clusters come in order, so the cursor only ever steps to the next or starts again. */
static void cluster_read(Listener *self, const Draw *draw, const Cluster *cluster, uint32_t first,
                         uint32_t end) {
    tw_memory *memory = model_of(self);
    MeshCursor *cursor = &memory->mesh;
    const tw_mesh *mesh = draw->desc->mesh;
    model_charge(memory, draw);
    if (cluster == mesh->clusters) {
        open_mesh(memory, mesh);
    } else if (cluster != cursor->cluster) {
        cursor->first_vertex += cursor->cluster->vertex_count;
    }
    cursor->cluster = cluster;
    geometry_take_next_core(memory);
    if (memory->pass->out_of_memory) return;
    const uint64_t stride = topology_corners(mesh->topology) * cursor->index_bytes;
    hierarchy_request_bytes(memory, (Client){cursor->core, 0, TW_STREAM_INDEX},
                            cursor->indices + (cluster->first_triangle + first) * stride,
                            (end - first) * stride, ACCESS_READ);
    read_vertices(memory, cursor->positions, position_bytes(mesh), NULL);
    if (pipeline_amplifies(draw->pipeline))
        read_vertices(memory, cursor->attributes, attribute_bytes(mesh), NULL);
    geometry_positions_shaded(memory, draw, cluster->vertex_count);
}

static void varyings_shaded(Listener *self, const Draw *draw, const uint8_t *kept) {
    tw_memory *memory = model_of(self);
    if (draw->desc->mesh && !pipeline_amplifies(draw->pipeline) && !memory->pass->out_of_memory)
        read_vertices(memory, memory->mesh.attributes, attribute_bytes(draw->desc->mesh), kept);
}

static void vertices_stored(Listener *self, const Draw *draw, const float *vertices,
                            uint32_t count) {
    tw_memory *memory = model_of(self);
    Heaps *heaps = &memory->heaps;
    uint64_t *place = model_require(memory, table_at(&heaps->vertices, (uintptr_t)vertices));
    if (!place) return;
    *place = heaps->positions | (uint64_t)heaps->varyings << 32;
    heaps->unstored_positions -= min_uint(count, heaps->unstored_positions);
    append_to_heap(memory, POSITION_HEAP_LINE, &heaps->positions, count);
    append_to_heap(memory, VARYING_HEAP_LINE, &heaps->varyings, count * (draw->vertex_vec4s - 1));
}

/* Reading a chunk is charged to the last draw that added to it. */
typedef struct ListChunk {
    uint32_t next, payer;
} ListChunk;

/* A chain of chunks. */
typedef struct BinList {
    uint32_t first_chunk, last_chunk, bytes;
} BinList;

static uint32_t level_columns(const Pass *pass, uint64_t level) {
    return divide_up(box_width(pass->screen), (uint32_t)TILE_SIZE << level);
}

static void binning_begins(Listener *self) {
    tw_memory *memory = model_of(self);
    const Pass *pass = memory->pass;
    Heaps *heaps = &memory->heaps;
    heaps->binning = true;
    heaps->positions = heaps->varyings = heaps->chunk_count = 0;
    uint32_t bins = 0;
    table_clear(&heaps->vertices);
    EACH_BIT (level, pass_setting(pass, TW_SETTING_TILER_LEVELS)) {
        uint32_t rows = divide_up(box_height(pass->screen), (uint32_t)TILE_SIZE << level);
        heaps->first_bins[level] = bins;
        bins += rows * level_columns(pass, level);
    }
    if (pass_reserve(memory->pass, &heaps->bins, bins * sizeof(BinList), 0))
        memset(heaps->bins.data, 0, bins * sizeof(BinList));
}

static void binning_ends(Listener *self) {
    tw_memory *memory = model_of(self);
    store_culled_positions(memory);
    memory->heaps.binning = false;
    hierarchy_flush(memory);
}

static uint64_t chunk_address(uint32_t chunk) {
    return heap_address(LIST_HEAP_LINE, (uint64_t)chunk * CHUNK_BYTES);
}

static void list_grew(Listener *self, uint32_t level, uint32_t bin, uint32_t bytes) {
    tw_memory *memory = model_of(self);
    Heaps *heaps = &memory->heaps;
    if (memory->pass->out_of_memory) return;
    BinList *list = (BinList *)heaps->bins.data + heaps->first_bins[level] + bin;
    for (uint32_t part; bytes; bytes -= part, list->bytes += part) {
        const uint32_t used = list->bytes % CHUNK_BYTES, next = heaps->chunk_count;
        if (!used) {
            const size_t kept = next * sizeof(ListChunk);
            if (!pass_reserve(memory->pass, &heaps->chunks, kept + sizeof(ListChunk), kept)) return;
            ListChunk *chunks = heaps->chunks.data;
            *(list->bytes ? &chunks[list->last_chunk].next : &list->first_chunk) = next;
            list->last_chunk = heaps->chunk_count++;
            chunks[next].next = 0;
        }
        ((ListChunk *)heaps->chunks.data)[list->last_chunk].payer = memory->payer;
        part = min_uint(bytes, CHUNK_BYTES - used);
        hierarchy_request_bytes(memory, (Client){.stream = TW_STREAM_TILE_LISTS},
                                chunk_address(list->last_chunk) + used, part, ACCESS_WRITE);
    }
}

void geometry_read_lists(tw_memory *memory, Box tile) {
    Heaps *heaps = &memory->heaps;
    const Client client = model_client_of(memory, tile, TW_STREAM_TILE_LISTS);
    heaps->reader = (Client){client.core, client.tile, TW_STREAM_VARYINGS};
    memset(heaps->recent, 0, sizeof heaps->recent);
    EACH_BIT (level, pass_setting(memory->pass, TW_SETTING_TILER_LEVELS)) {
        const uint32_t size = (uint32_t)TILE_SIZE << level;
        const BinList *list = (const BinList *)heaps->bins.data + heaps->first_bins[level] +
                              (uint32_t)tile.top / size * level_columns(memory->pass, level) +
                              (uint32_t)tile.left / size;
        for (uint32_t done = 0, chunk = list->first_chunk; done < list->bytes;
             done += CHUNK_BYTES) {
            const ListChunk *read = (const ListChunk *)heaps->chunks.data + chunk;
            memory->payer = read->payer;
            hierarchy_request_bytes(memory, client, chunk_address(chunk),
                                    min_uint(list->bytes - done, CHUNK_BYTES), ACCESS_READ);
            chunk = read->next;
        }
    }
}

/* Reads a triangle's three records of `vec4s` from a heap where its cluster's begin at `start`. */
static void read_corners(tw_memory *memory, const TriangleEvent *triangle, uint32_t heap,
                         uint64_t start, uint32_t vec4s) {
    Heaps *heaps = &memory->heaps;
    model_charge(memory, triangle->draw);
    for (int k = 0; vec4s && k < 3; k++) {
        const uint64_t address =
            heap_address(heap, (start + triangle->corners[k] * vec4s) * VEC4_BYTES);
        for (uint64_t line = address / LINE_BYTES; line * LINE_BYTES < address + vec4s * VEC4_BYTES;
             line++) {
            uint32_t *recent = &heaps->recent[line % RECENT_VERTEX_LINES];
            if (*recent == line) continue;
            *recent = (uint32_t)line;
            hierarchy_request(memory, heaps->reader, NULL, *recent, ACCESS_READ);
        }
    }
}

static uint64_t place_of(tw_memory *memory, const TriangleEvent *triangle) {
    const uint64_t *place =
        model_require(memory, table_at(&memory->heaps.vertices, (uintptr_t)triangle->vertices));
    return place ? *place : 0;
}

static void triangle_read(Listener *self, const TriangleEvent *triangle) {
    tw_memory *memory = model_of(self);
    read_corners(memory, triangle, POSITION_HEAP_LINE, place_of(memory, triangle) & UINT32_MAX, 1);
}

static void triangle_shaded(Listener *self, const TriangleEvent *triangle) {
    tw_memory *memory = model_of(self);
    if (memory->pass->out_of_memory) return;
    read_corners(memory, triangle, VARYING_HEAP_LINE, place_of(memory, triangle) >> 32,
                 triangle->draw->vertex_vec4s - 1);
}

void geometry_listen(Listener *listener, bool on_tile) {
    listener->cluster_read = cluster_read;
    listener->varyings_shaded = varyings_shaded;
    listener->binning_begins = binning_begins;
    listener->binning_ends = binning_ends;
    listener->vertices_stored = vertices_stored;
    listener->list_grew = list_grew;
    listener->triangle_read = triangle_read;
    listener->triangle_shaded = on_tile ? triangle_shaded : NULL;
}
