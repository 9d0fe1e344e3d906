/* Indices and attributes that a draw fetches from the caller's buffers, at their true sizes. */
#include "hardware/memory/model.h"

enum { BUFFER_HEAP_LINES = LIST_HEAP_LINE - BUFFER_HEAP_LINE, RECENT_LINES = 256 };

void buffers_forget(tw_memory *memory) {
    if (!memory->buffers.used_lines) return;
    hierarchy_forget_lines(memory, BUFFER_HEAP_LINE, BUFFER_HEAP_LINES);
    table_clear(&memory->buffers.places);
    memory->buffers.used_lines = 0;
}

/* The buffer's first line in the heap. One that has grown since it was placed is placed again. */
static uint32_t place_buffer(tw_memory *memory, const void *data, uint64_t bytes) {
    BufferHeap *heap = &memory->buffers;
    uint64_t *place = model_require(memory, table_at(&heap->places, (uintptr_t)data));
    if (!place) return 0;
    const uint64_t lines = bytes / LINE_BYTES % BUFFER_HEAP_LINES + 1;
    if (*place >> 32 < lines) {
        *place = lines << 32 | heap->used_lines % BUFFER_HEAP_LINES;
        heap->used_lines += lines;
    }
    return (uint32_t)*place;
}

static void read_line(tw_memory *memory, tw_stream stream, uint64_t line_in_heap) {
    hierarchy_request(memory, (Client){memory->mesh.core, 0, stream}, NULL,
                      BUFFER_HEAP_LINE + (uint32_t)(line_in_heap % BUFFER_HEAP_LINES), ACCESS_READ);
}

static void indices_read(Listener *self, const Draw *draw, uint32_t first, uint32_t end,
                         uint32_t vertex_count) {
    tw_memory *memory = model_of(self);
    const tw_vertices *vertices = draw->desc->vertices;
    geometry_take_next_core(memory);
    geometry_positions_shaded(memory, draw, vertex_count);
    if (!vertices->indices || first == end) return;
    const uint64_t size = index_bytes(vertices),
                   start = place_buffer(memory, vertices->indices, vertices->count * size);
    for (uint64_t line = first * size / LINE_BYTES; line * LINE_BYTES < end * size; line++)
        read_line(memory, TW_STREAM_INDEX, start + line);
}

/* A cluster asks once for each line that any of these attributes lies in. */
static void attributes_read(Listener *self, const Draw *draw, const tw_vertex_batch *batch,
                            bool varyings_only) {
    tw_memory *memory = model_of(self);
    const tw_vertices *vertices = draw->desc->vertices;
    model_charge(memory, draw);
    uint64_t recent[RECENT_LINES] = {0}; /* lines, plus 1 */
    for (uint32_t a = 0; a < vertices->attribute_count; a++) {
        const tw_vertex_attribute *attribute = &vertices->attributes[a];
        const tw_vertex_buffer *buffer = &vertices->buffers[attribute->buffer];
        if (attribute->varyings_only != varyings_only || !buffer->data) continue;
        uint32_t room[TW_BATCH_LANES];
        const uint32_t *elements = buffer_elements(vertices, attribute->buffer, batch, room);
        const uint64_t start = place_buffer(memory, buffer->data, buffer->bytes),
                       stride = buffer_stride(vertices, attribute->buffer);
        for (uint32_t v = 0; v < batch->count; v++) {
            const uint64_t first = attribute->offset + elements[v] * stride,
                           end = first + format_bytes(attribute->format);
            for (uint64_t line = first / LINE_BYTES;
                 end <= buffer->bytes && line * LINE_BYTES < end; line++) {
                uint64_t *held = &recent[(start + line) % RECENT_LINES];
                if (*held != start + line + 1) read_line(memory, TW_STREAM_VERTEX, start + line);
                *held = start + line + 1;
            }
        }
    }
}

void buffers_listen(Listener *listener) {
    listener->indices_read = indices_read;
    listener->attributes_read = attributes_read;
}
