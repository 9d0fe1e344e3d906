/* Values, and the messages that come before a scene. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "scenes/geometry/geometry.h"
#include "scenes/import/wire_values.h"

enum { VERSION = 0x54570002 };

void wire_bytes(Wire *wire, void *bytes, size_t size) {
    if (wire->output) {
        wire_require(wire, fwrite(bytes, 1, size, wire->output) == size);
    } else if (wire_require(wire, size <= wire->remaining)) {
        memcpy(bytes, wire->input, size);
        wire->input += size;
        wire->remaining -= size;
    }
}

uint32_t wire_word(Wire *wire, uint32_t value, uint64_t limit) {
    wire_bytes(wire, &value, sizeof value);
    return wire_require(wire, value < limit) ? value : 0;
}

int32_t wire_index(Wire *wire, int32_t index, uint32_t count) {
    return (int32_t)wire_word(wire, (uint32_t)(index + 1), (uint64_t)count + 1) - 1;
}

void *wire_array(Wire *wire, void *bytes, size_t size) {
    if (!wire_word(wire, bytes != NULL, 2)) return bytes;
    if (!wire->output) {
        if (!wire_require(wire, size > 0 && size <= wire->remaining)) return NULL;
        bytes = malloc(size);
        if (!wire_allocated(wire, bytes)) return NULL;
    }
    wire_bytes(wire, bytes, size);
    return bytes;
}

void wire_factors(Wire *wire, float *values, size_t count, float low, float high) {
    wire_bytes(wire, values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > high ? high : values[i] >= low ? values[i] : low;
    }
}

float *wire_finite_array(Wire *wire, float *values, size_t count) {
    values = wire_array(wire, values, count * sizeof *values);
    geometry_zero_non_finite(values, count);
    return values;
}

void wire_text(Wire *wire, const char *written, char line[WIRE_TEXT_SIZE]) {
    size_t length = written ? strnlen(written, WIRE_TEXT_SIZE - 1) : 0;
    if (written) memmove(line, written, length);
    length = wire_word(wire, (uint32_t)length, WIRE_TEXT_SIZE);
    wire_bytes(wire, line, length);
    if (wire->failure) length = 0;
    line[length] = 0;
    text_scrub(line, ' ', "");
}

bool wire_message(Wire *wire, WireMessage *message) {
    _Static_assert(sizeof message->content.message == WIRE_TEXT_SIZE, "a message is one text");
    wire_require(wire, wire_word(wire, VERSION, UINT32_MAX) == VERSION);
    message->kind = wire_word(wire, message->kind, WIRE_KIND_COUNT);
    message->content.status = wire_word(wire, message->content.status, TW_ERROR_SYSTEM + 1);
    wire_text(wire, message->content.message, message->content.message);
    return wire_require(wire, message->kind == WIRE_SCENE || message->content.message[0]);
}

bool wire_path(Wire *wire, char path[PATH_MAX]) {
    const uint32_t length = wire_word(wire, wire->output ? (uint32_t)strlen(path) : 0, PATH_MAX);
    wire_bytes(wire, path, length);
    path[length] = 0;
    return !wire->failure;
}

void wire_matrix(Wire *wire, tw_dmat4 *matrix) {
    wire_bytes(wire, matrix, sizeof *matrix);
    for (int i = 0; i < 16; i++) wire_require(wire, isfinite(matrix->m[i / 4][i % 4]));
}

void *wire_elements(Wire *wire, void *elements, uint32_t *count, size_t size) {
    const uint32_t stated =
        wire_word(wire, *count, wire->output ? INT32_MAX : wire->remaining / 4 + 1);
    if (wire->output || stated == 0) return elements;
    elements = calloc(stated, size);
    if (wire_allocated(wire, elements)) *count = stated;
    return elements;
}

void wire_each(Wire *wire, Scene *scene, uint32_t count,
               void (*transfer_one)(Wire *, Scene *, uint32_t)) {
    count = wire_word(wire, count, INT32_MAX);
    for (uint32_t i = 0; i < count && !wire->failure; i++) transfer_one(wire, scene, i);
}
