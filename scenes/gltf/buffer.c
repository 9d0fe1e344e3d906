/* Buffers and their views. */
#include <inttypes.h>

#include "scenes/gltf/reader.h"

enum { MAX_STRIDE = 252 };

static bool read_buffer(const GltfElement *buffer, GltfView *whole) {
    GltfReader *reader = buffer->reader;
    const char *uri = NULL;
    uint64_t length = 0;
    if (!gltf_require(buffer, "byteLength") || !gltf_unsigned(buffer, "byteLength", &length) ||
        !gltf_string(buffer, "uri", &uri)) {
        return false;
    }
    if (uri) {
        GltfBytes *bytes = &reader->buffers[buffer->index];
        if (!bytes->data && !gltf_read_uri(reader, uri, bytes)) {
            tw_error_prefix(reader->error, "%s", buffer->name);
            return false;
        }
        *whole = (GltfView){.data = bytes->data, .size = bytes->size};
    } else if (buffer->index == 0 && reader->binary_chunk.data) {
        *whole = reader->binary_chunk;
    } else {
        return GLTF_FAIL(buffer, "has no uri and no GLB binary chunk");
    }
    if (whole->size < length) {
        GltfQuote source = gltf_quote(uri && !gltf_is_data_uri(uri) ? uri : "the data");
        return GLTF_FAIL(buffer, "truncated: %s has %" PRIu64 " of %" PRIu64 " bytes", source.text,
                         whole->size, length);
    }
    whole->size = length;
    return true;
}

bool gltf_read_range(const GltfElement *element, GltfView *view) {
    GltfElement buffer;
    GltfView whole;
    uint64_t offset = 0, length = 0;
    if (!gltf_require(element, "buffer") || !gltf_require(element, "byteLength") ||
        !gltf_unsigned(element, "byteOffset", &offset) ||
        !gltf_unsigned(element, "byteLength", &length) ||
        !gltf_follow(element, "buffer", "buffers", &buffer) || !read_buffer(&buffer, &whole)) {
        return false;
    }
    if (offset + length > whole.size) {
        return GLTF_FAIL(element, "reaches past the end of %s", buffer.name);
    }
    *view = (GltfView){.data = whole.data + offset, .size = length};
    return true;
}

static bool read_contents(const GltfElement *element, GltfView *view) {
#if GLTF_HAS_MESHOPT
    static const char *const names[] = {GLTF_MESHOPT, GLTF_KHR_MESHOPT};
    GltfReader *reader = element->reader;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        GltfElement extension;
        if (!gltf_extension(element, names[i], &extension)) return false;
        if (!extension.json) continue;
        /* Only this extension may use a coding that is too new for the library. Reading its
           fallback whenever there is one gives the same picture with every version. */
        if (!strcmp(names[i], GLTF_KHR_MESHOPT) && !gltf_requires_extension(reader, names[i]) &&
            gltf_read_range(element, view))
            return true;
        GltfBytes *decoded = &reader->decoded_views[element->index];
        if (!decoded->data && !gltf_decode_meshopt(&extension, decoded)) return false;
        *view = (GltfView){.data = decoded->data, .size = decoded->size};
        return true;
    }
#endif
    return gltf_read_range(element, view);
}

bool gltf_read_view(const GltfElement *owner, GltfElement *element, GltfView *view) {
    return gltf_require(owner, "bufferView") &&
           gltf_follow(owner, "bufferView", "bufferViews", element) &&
           read_contents(element, view) && gltf_unsigned(element, "byteStride", &view->stride) &&
           (view->stride <= MAX_STRIDE ||
            GLTF_FAIL(element, "byteStride is more than %d", MAX_STRIDE));
}
