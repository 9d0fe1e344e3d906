#include "advice/rules/vertex_packing.h"

#include <math.h>

#include "raster/fetch.h"
#include "raster/format.h"

VertexLayoutCopy layout_copy(const tw_vertices *vertices) {
    VertexLayoutCopy layout = {.buffer_count = vertices->buffer_count + 1,
                               .attribute_count = vertices->attribute_count};
    for (uint32_t i = 0; i < vertices->buffer_count; i++) {
        layout.buffers[i] = vertices->buffers[i];
        layout.buffers[i].stride = buffer_stride(vertices, i);
    }
    for (uint32_t i = 0; i < vertices->attribute_count; i++) {
        layout.attributes[i] = vertices->attributes[i];
        layout.attributes[i].floats = attribute_floats(&vertices->attributes[i]);
    }
    return layout;
}

void layout_use(const VertexLayoutCopy *layout, tw_vertices *vertices) {
    vertices->buffers = layout->buffers;
    vertices->buffer_count = layout->buffer_count;
    vertices->attributes = layout->attributes;
    vertices->attribute_count = layout->attribute_count;
}

void layout_drop(VertexLayoutCopy *layout, uint32_t attribute) {
    layout->attributes[attribute].buffer = layout->buffer_count - 1;
}

const uint8_t *layout_attribute_at(const VertexLayoutCopy *layout, uint32_t attribute,
                                   uint32_t vertex) {
    const tw_vertex_attribute *each = &layout->attributes[attribute];
    const tw_vertex_buffer *buffer = &layout->buffers[each->buffer];
    const uint64_t start = each->offset + (uint64_t)vertex * buffer->stride;
    return start + format_bytes(each->format) <= buffer->bytes
               ? (const uint8_t *)buffer->data + start
               : NULL;
}

static bool is_per_vertex(const VertexLayoutCopy *layout, uint32_t attribute) {
    const tw_vertex_buffer *buffer = &layout->buffers[layout->attributes[attribute].buffer];
    return buffer->rate == TW_EACH_VERTEX && buffer->data;
}

static bool holds_full_floats(tw_format format) {
    return FORMATS[format].numeric == NUMERIC_FLOAT && FORMATS[format].bits[0] == 32;
}

static uint32_t channels_read(const tw_vertex_attribute *attribute) {
    return min_uint(attribute->floats, format_channels(attribute->format));
}

/* Fractions keep 15 bits as SNORM. Halves have only 11, so they hold only what stays exact. */
static tw_format least_format(const VertexLayoutCopy *given, uint32_t attribute,
                              const VertexDemand *demand) {
    static const tw_format full[] = {TW_FORMAT_R32F, TW_FORMAT_RG32F, TW_FORMAT_RGB32F,
                                     TW_FORMAT_RGBA32F},
                           snorm[] = {TW_FORMAT_R16_SNORM, TW_FORMAT_RG16_SNORM,
                                      TW_FORMAT_RGBA16_SNORM, TW_FORMAT_RGBA16_SNORM},
                           half[] = {TW_FORMAT_R16F, TW_FORMAT_RG16F, TW_FORMAT_RGBA16F,
                                     TW_FORMAT_RGBA16F};
    const tw_vertex_attribute *each = &given->attributes[attribute];
    if (!holds_full_floats(each->format)) return each->format;
    const uint32_t channels = channels_read(each);
    bool are_fractions = demand->needs[attribute] != NEEDED_BY_POSITION, are_halves = are_fractions;
    for (uint32_t v = demand->first; v < demand->end && (are_fractions || are_halves); v++) {
        const uint8_t *at = layout_attribute_at(given, attribute, v);
        float values[4];
        if (at) memcpy(values, at, channels * sizeof *values);
        for (uint32_t k = 0; at && k < channels; k++) {
            /* A denormal is most likely an integer that travels in a float. */
            are_fractions &= fabsf(values[k]) <= 1.001F && fpclassify(values[k]) != FP_SUBNORMAL;
            are_halves &= tw_round_to_half(values[k]) == values[k];
        }
    }
    return (are_fractions ? snorm : are_halves ? half : full)[channels - 1];
}

/* Bindings that start within a stride of each other are one interleaved buffer. */
static bool are_interleaved(const VertexLayoutCopy *layout, uint32_t a, uint32_t b) {
    const tw_vertex_attribute *each[2] = {&layout->attributes[a], &layout->attributes[b]};
    const tw_vertex_buffer *buffers[2] = {&layout->buffers[each[0]->buffer],
                                          &layout->buffers[each[1]->buffer]};
    const uintptr_t first = (uintptr_t)buffers[0]->data + each[0]->offset,
                    second = (uintptr_t)buffers[1]->data + each[1]->offset;
    return is_per_vertex(layout, b) && buffers[0]->stride == buffers[1]->stride &&
           (first > second ? first - second : second - first) < buffers[0]->stride;
}

static void measure_given(VertexPacking *packing, const VertexLayoutCopy *given,
                          const VertexDemand *demand, uint32_t attribute) {
    bool is_counted = false;
    for (uint32_t other = 0; other < attribute; other++) {
        if (!are_interleaved(given, attribute, other)) continue;
        is_counted = true;
        packing->separates |= demand->needs[other] && demand->needs[attribute] &&
                              demand->needs[other] != demand->needs[attribute];
    }
    if (!is_counted)
        packing->given_bytes += given->buffers[given->attributes[attribute].buffer].stride;
}

/* The two new buffers come between the given ones and the empty one. */
static uint32_t buffer_for(const VertexLayoutCopy *packed, AttributeNeed need) {
    return packed->buffer_count - 1 - need;
}

VertexPacking packing_plan(const VertexLayoutCopy *given, const VertexDemand *demand) {
    VertexPacking packing = {.layout = *given};
    VertexLayoutCopy *layout = &packing.layout;
    layout->buffer_count += 2;
    for (uint32_t i = 0; i < given->attribute_count; i++) {
        if (!is_per_vertex(given, i)) continue;
        measure_given(&packing, given, demand, i);
        const AttributeNeed need = demand->needs[i];
        tw_vertex_attribute *each = &layout->attributes[i];
        each->buffer = buffer_for(layout, need);
        each->varyings_only = need != NEEDED_BY_POSITION;
        if (!need) continue;
        const bool was_full = holds_full_floats(each->format);
        packing.needed_bytes += was_full ? 4 * channels_read(each) : format_bytes(each->format);
        each->format = least_format(given, i, demand);
        packing.narrows |= was_full && !holds_full_floats(each->format);
        each->offset = layout->buffers[each->buffer].stride;
        layout->buffers[each->buffer].stride += format_bytes(each->format);
    }
    for (AttributeNeed need = NEEDED_BY_VARYINGS; need <= NEEDED_BY_POSITION; need++) {
        uint32_t *stride = &layout->buffers[buffer_for(layout, need)].stride;
        packing.packed_bytes += *stride = (uint32_t)round_up(*stride, 4);
    }
    return packing;
}

/* The value is one that a half holds exactly. */
static uint16_t half_bits(float value) {
    const float magnitude = fabsf(value);
    const uint32_t bits = magnitude < 0x1p-14F ? (uint32_t)(magnitude * 0x1p24F)
                                               : (tw_bits_of(magnitude) >> 13) - (112U << 10);
    return (uint16_t)(bits | (tw_bits_of(value) >> 16 & 0x8000));
}

static void narrow(const uint8_t *from, uint32_t channels, tw_format format, uint8_t *to) {
    float values[4] = {0, 0, 0, 1};
    uint16_t words[4];
    memcpy(values, from, channels * sizeof *values);
    for (int k = 0; k < 4; k++)
        words[k] = FORMATS[format].numeric == NUMERIC_FLOAT
                       ? half_bits(values[k])
                       : (uint16_t)lroundf(fminf(fmaxf(values[k], -1), 1) * INT16_MAX);
    memcpy(to, words, format_bytes(format));
}

/* Vertices keep their numbers, which shaders may read. The pages before the first are never
 * touched. */
bool packing_fill(VertexPacking *packing, const VertexLayoutCopy *given, const VertexDemand *demand,
                  Temporaries *made) {
    VertexLayoutCopy *layout = &packing->layout;
    for (AttributeNeed need = NEEDED_BY_VARYINGS; need <= NEEDED_BY_POSITION; need++) {
        tw_vertex_buffer *buffer = &layout->buffers[buffer_for(layout, need)];
        buffer->bytes = (size_t)demand->end * buffer->stride;
        if (!buffer->bytes) continue;
        uint8_t *data = temporary_memory(made, buffer->bytes);
        if (!(buffer->data = data)) return false;
        for (uint32_t i = 0; i < layout->attribute_count; i++) {
            const tw_vertex_attribute *each = &layout->attributes[i], *was = &given->attributes[i];
            if (each->buffer != buffer_for(layout, need)) continue;
            const bool narrows = holds_full_floats(was->format) && !holds_full_floats(each->format);
            for (uint32_t v = demand->first; v < demand->end; v++) {
                const uint8_t *from = layout_attribute_at(given, i, v);
                uint8_t *to = data + (size_t)v * buffer->stride + each->offset;
                if (from && narrows) narrow(from, channels_read(was), each->format, to);
                if (from && !narrows) memcpy(to, from, format_bytes(each->format));
            }
        }
    }
    return true;
}
