/* Finds the parts of buffers that a command uses. A program often binds the whole of a large buffer
   and draws a few vertices from it. */
#include "base/integers.h"
#include "capture/capture.h"
#include "capture/recording.h"
#include "raster/fetch.h"
#include "raster/format.h"

/* The least and the greatest number of a vertex or an instance. The first is greater if there is
   none. */
typedef struct Span {
    uint32_t least, greatest;
} Span;

/* Numbers wrap around, as they do in the core. */
static Span counted_from(uint32_t first, uint32_t count) {
    const uint32_t last = first + count - 1;
    return last >= first ? (Span){first, last} : (Span){0, UINT32_MAX};
}

static Span vertex_span(const tw_vertices *vertices) {
    const uint32_t first = (uint32_t)vertices->first_vertex,
                   restart = (uint32_t)low_bits(8 * index_bytes(vertices));
    if (!vertices->indices) return counted_from(first, vertices->count);
    Span span = {UINT32_MAX, 0};
    for (uint32_t i = 0; i < vertices->count; i++) {
        const uint32_t index = index_at(vertices, i);
        if (vertices->restart && index == restart) continue;
        span = (Span){min_uint(span.least, first + index), max_uint(span.greatest, first + index)};
    }
    return span;
}

static Span element_span(const tw_draw *draw, const tw_vertex_buffer *buffer, Span of_vertices) {
    if (buffer->rate == TW_EACH_VERTEX) return of_vertices;
    if (buffer->rate == TW_EACH_DRAW) return (Span){0, 0};
    return counted_from(draw->vertices->first_instance,
                        (max_uint(draw->instance_count, 1) - 1) / max_uint(buffer->divisor, 1) + 1);
}

static void record_vertices(Recorder *recorder, const tw_draw *draw) {
    const tw_vertices *vertices = draw->vertices;
    if (!vertices->count) return;
    const size_t bytes = (size_t)vertices->count * index_bytes(vertices);
    record_bytes(recorder, (MemoryRange){vertices->indices, bytes}, 0, bytes, USED_AS_INDICES,
                 BEFORE_COMMAND);
    const Span of_vertices = vertex_span(vertices);
    for (uint32_t i = 0; i < vertices->buffer_count; i++) {
        const tw_vertex_buffer *buffer = &vertices->buffers[i];
        uint32_t reach = 0;
        for (uint32_t a = 0; a < vertices->attribute_count; a++) {
            const tw_vertex_attribute *attribute = &vertices->attributes[a];
            if (attribute->buffer == i)
                reach = max_uint(reach, attribute->offset + format_bytes(attribute->format));
        }
        if (!reach) continue;
        const Span span = element_span(draw, buffer, of_vertices);
        const uint64_t stride = buffer_stride(vertices, i), end = span.greatest * stride + reach;
        record_bytes(recorder, (MemoryRange){buffer->data, buffer->bytes}, span.least * stride,
                     end < buffer->bytes ? end : buffer->bytes, USED_AS_VERTICES, BEFORE_COMMAND);
    }
}

static void record_shader_buffers(Recorder *recorder, const SpirvDraw *call, Moment moment) {
    if (!call) return;
    const SpirvInterface *interface = spirv_pipeline_interface(call->pipeline);
    for (uint32_t i = 0; i < interface->buffer_use_count; i++) {
        const SpirvBufferUse use = interface->buffer_uses[i];
        if (moment == AFTER_COMMAND && !use.is_storage) continue;
        const uint32_t end = min_uint(use.first_slot + use.count, call->buffer_count);
        for (uint32_t slot = use.first_slot; slot < end; slot++) {
            const SpirvBuffer buffer = call->buffers[slot];
            record_bytes(recorder, (MemoryRange){buffer.data, buffer.bytes}, 0, buffer.bytes,
                         USED_BY_SHADERS, moment);
        }
    }
}

void record_buffers(Recorder *recorder, const GpuCommand *command, Moment moment) {
    if (command->kind == COMMAND_DISPATCH)
        record_shader_buffers(recorder, spirv_of_dispatch(&command->dispatch), moment);
    for (uint32_t i = 0; command->kind == COMMAND_PASS && i < command->pass.draw_count; i++) {
        const tw_draw *draw = &command->pass.draws[i];
        const tw_pipeline *state = draw->pipeline;
        if (moment == BEFORE_COMMAND && draw->vertices) record_vertices(recorder, draw);
        if (moment == BEFORE_COMMAND || state->has_side_effects || state->position_has_side_effects)
            record_shader_buffers(recorder, spirv_of_draw(draw), moment);
    }
}
