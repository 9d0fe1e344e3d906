/* Vertex fetch. Each lane loads 16 bytes, which hold an attribute of any format, and a transpose
   sorts their words into vectors. */
#include "raster/kernels/formats.h"
#include "raster/kernels/kernel.h"

enum { RECORD_BYTES = 4 * MAX_TEXEL_WORDS };

typedef struct AttributeSource {
    const uint8_t *data;
    uint64_t offset, bytes, stride;
    const uint32_t *elements;
    int32_t whole_records; /* so many elements have 16 bytes before the buffer ends */
} AttributeSource;

/* Near the buffer's end, the attributes that fit are copied out first, and the rest are zeros. */
static __attribute__((noinline)) void stage_records(const AttributeSource *source, uint32_t first,
                                                    uint32_t bytes, uint8_t *staged) {
    memset(staged, 0, LANES * RECORD_BYTES);
    for (uint32_t i = 0; i < LANES; i++) {
        const uint64_t start = source->offset + source->elements[first + i] * source->stride;
        if (start + bytes <= source->bytes)
            memcpy(staged + i * RECORD_BYTES, source->data + start, bytes);
    }
}

WIDE void fetch_lanes(const AttributeSource *source, Format format, uint32_t floats, uint32_t lanes,
                      tw_lanes *out) {
    static const uint32_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vi elements = vi_load(source->elements + i);
        vf records[4], color[4];
        if (mask_bits(vu_sign_clear((vu)elements) &
                      vi_less(elements, vi_splat(source->whole_records))) == ALL_LANES) {
            vf_gather_strided(source->data + source->offset, source->elements + i, source->stride,
                              records);
        } else {
            uint8_t staged[LANES * RECORD_BYTES];
            stage_records(source, i, format.bytes, staged);
            vf_gather_strided(staged, in_order, RECORD_BYTES, records);
        }
        const vu words[4] = {(vu)records[0], (vu)records[1], (vu)records[2], (vu)records[3]};
        decode(format, words, color);
        UNROLLED for (uint32_t k = 0; k < 4; k++) {
            if (k < floats) vf_store(out[k] + i, color[k]);
        }
    }
}

void KERNEL(fetch_attribute)(const tw_vertices *vertices, const tw_vertex_attribute *attribute,
                             const tw_vertex_batch *batch, tw_lanes *out) {
    const tw_vertex_buffer *buffer = &vertices->buffers[attribute->buffer];
    uint32_t room[TW_BATCH_LANES];
    AttributeSource source = {buffer->data,
                              attribute->offset,
                              buffer->bytes,
                              buffer_stride(vertices, attribute->buffer),
                              buffer_elements(vertices, attribute->buffer, batch, room),
                              0};
    if (source.offset + RECORD_BYTES <= source.bytes) {
        const uint64_t whole = (source.bytes - source.offset - RECORD_BYTES) / source.stride + 1;
        source.whole_records = whole < INT32_MAX ? (int32_t)whole : INT32_MAX;
    }
    const Format format = FORMATS[attribute->format];
    const uint32_t floats = attribute_floats(attribute);
    if (format.bits[0] == 32 && floats <= format.channels) {
        /* Words that are only copied need no decoding, whatever they stand for. */
        Format words = FORMATS[TW_FORMAT_RGBA32F];
        words.bytes = format.bytes;
        fetch_lanes(&source, words, floats, batch->lanes, out);
    } else {
        fetch_lanes(&source, format, floats, batch->lanes, out);
    }
}
