/* EXT_ and KHR_meshopt_compression. The library undoes the lossless coding. The filters are done
   here, since the library's filters round differently on each kind of processor. */
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#include "scenes/geometry/geometry.h"
#include "scenes/gltf/accessor.h"

enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL, FILTER_COLOR };

/* The first byte of attributes in version 1 of the coding, and the first release to read it. */
enum { ATTRIBUTES_VERSION_1 = 0xA1, LIBRARY_FOR_VERSION_1 = 230 };

static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filter_names[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                           "EXPONENTIAL", "COLOR",      NULL};

typedef struct Stream {
    uint64_t count, stride;
    uint32_t mode, filter;
} Stream;

static int32_t load_signed(const uint8_t *bytes, size_t size) {
    uint32_t word = 0;
    memcpy(&word, bytes, size);
    int32_t sign = 1 << (8 * size - 1);
    return ((int32_t)word ^ sign) - sign;
}

static void store_normalized(uint8_t *bytes, size_t size, double value) {
    double scaled = fmin(fabs(value), 1) * (size == 1 ? INT8_MAX : INT16_MAX);
    int32_t rounded = (int32_t)(scaled + 0.5) * (value < 0 ? -1 : 1);
    memcpy(bytes, &rounded, size);
}

static void unfilter_direction(uint8_t *bytes, size_t size) {
    double one = fmax(load_signed(bytes + 2 * size, size), 1);
    tw_dvec3 unit = geometry_from_octahedron(load_signed(bytes, size) / one,
                                             load_signed(bytes + size, size) / one);
    store_normalized(bytes, size, unit.x);
    store_normalized(bytes + size, size, unit.y);
    store_normalized(bytes + 2 * size, size, unit.z);
}

/* The last number holds the scale, and in its low bits the place of the component left out. */
static void unfilter_quaternion(uint8_t *bytes) {
    size_t omitted = bytes[6] & 3;
    double scale = sqrt(0.5) / (load_signed(bytes + 6, 2) | 3), parts[4], rest = 1;
    for (size_t i = 1; i < 4; i++) {
        parts[i] = load_signed(bytes + 2 * (i - 1), 2) * scale;
        rest -= parts[i] * parts[i];
    }
    parts[0] = sqrt(fmax(rest, 0));
    for (size_t i = 0; i < 4; i++) store_normalized(bytes + (omitted + i) % 4 * 2, 2, parts[i]);
}

static void unfilter_exponential(uint8_t *bytes) {
    uint64_t power_bits = (uint64_t)(1023 + load_signed(bytes + 3, 1)) << 52;
    double power;
    memcpy(&power, &power_bits, sizeof power);
    float value = (float)(load_signed(bytes, 3) * power);
    memcpy(bytes, &value, sizeof value);
}

/* Luma, two differences and alpha. The highest bit that is set in the last marks their depth. */
static void unfilter_color(uint8_t *bytes, size_t size) {
    const int32_t most = size == 1 ? UINT8_MAX : UINT16_MAX;
    const int32_t luma = load_signed(bytes, size) & most, orange = load_signed(bytes + size, size),
                  green = load_signed(bytes + 2 * size, size),
                  marked = load_signed(bytes + 3 * size, size) & most;
    const int32_t one = (int32_t)(UINT32_MAX >> __builtin_clz((uint32_t)marked | 1)),
                  alpha = marked & one >> 1;
    const int32_t channels[4] = {luma + orange - green, luma + green, luma - orange - green,
                                 alpha << 1 | (alpha & 1)};
    for (size_t i = 0; i < 4; i++) {
        const int32_t value = (int32_t)(fmin(fmax(channels[i], 0), one) * most / one + 0.5);
        memcpy(bytes + i * size, &value, size);
    }
}

static void unfilter(const Stream *stream, const GltfBytes *bytes) {
    size_t step = stream->filter == FILTER_EXPONENTIAL ? 4 : stream->stride;
    for (size_t at = 0; stream->filter != FILTER_NONE && at < bytes->size; at += step) {
        if (stream->filter == FILTER_OCTAHEDRAL) unfilter_direction(bytes->data + at, step / 4);
        if (stream->filter == FILTER_QUATERNION) unfilter_quaternion(bytes->data + at);
        if (stream->filter == FILTER_EXPONENTIAL) unfilter_exponential(bytes->data + at);
        if (stream->filter == FILTER_COLOR) unfilter_color(bytes->data + at, step / 4);
    }
}

/* The library asserts these. */
static bool has_valid_shape(const Stream *stream) {
    uint64_t stride = stream->stride;
    if (stream->count == 0 || stream->count > GLTF_MAX_ACCESSOR_COUNT) return false;
    if (stream->mode != MODE_ATTRIBUTES) {
        return (stride == 2 || stride == 4) && stream->filter == FILTER_NONE &&
               (stream->mode == MODE_INDICES || stream->count % 3 == 0);
    }
    if (stream->filter == FILTER_OCTAHEDRAL || stream->filter == FILTER_COLOR)
        return stride == 4 || stride == 8;
    if (stream->filter == FILTER_QUATERNION) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bool gltf_decode_meshopt(const GltfElement *extension, GltfBytes *bytes) {
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    Stream stream = {0};
    GltfView source;
    if (!gltf_require(extension, "mode") ||
        !gltf_keyword(extension, "mode", mode_names, &stream.mode) ||
        !gltf_keyword(extension, "filter", filter_names, &stream.filter) ||
        !gltf_unsigned(extension, "count", &stream.count) ||
        !gltf_unsigned(extension, "byteStride", &stream.stride) ||
        !gltf_read_range(extension, &source)) {
        return false;
    }
    if (!has_valid_shape(&stream)) {
        return GLTF_FAIL(extension, "count and byteStride do not suit its mode and filter");
    }
    if (MESHOPTIMIZER_VERSION < LIBRARY_FOR_VERSION_1 && stream.mode == MODE_ATTRIBUTES &&
        source.size && source.data[0] == ATTRIBUTES_VERSION_1) {
        return GLTF_REFUSE(
            extension,
            "its attributes are in version 1 of the coding, which needs meshoptimizer "
            "0.23 or later, and this build has 0.%d",
            MESHOPTIMIZER_VERSION / 10);
    }
    bytes->data = gltf_allocate(extension, stream.count, stream.stride);
    if (!bytes->data) return false;
    bytes->size = stream.count * stream.stride;
    if (decoders[stream.mode](bytes->data, stream.count, stream.stride, source.data, source.size)) {
        return GLTF_FAIL(extension, "the compressed data is damaged");
    }
    unfilter(&stream, bytes);
    return true;
}
