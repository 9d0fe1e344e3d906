/* Draco has no C API. This one gives quantized attributes as integers, since the library's own
   floats differ between processors. */
#ifndef SCENES_GLTF_DRACO_DECODER_H
#define SCENES_GLTF_DRACO_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

typedef enum DracoCoding { DRACO_PLAIN, DRACO_QUANTIZED, DRACO_OCTAHEDRAL } DracoCoding;

typedef struct DracoAttribute {
    const void *handle;
    DracoCoding coding;
    uint32_t width; /* the numbers stored for a point, from 1 to 4 */
    uint32_t bits;  /* from 1 to 30, unless it is plain */
    bool integers;
    float low[4], range; /* of a quantized one */
} DracoAttribute;

/* NULL on failure, with the cause in `message`. Every corner is below the point count. */
DracoMesh *draco_decode(const uint8_t *bytes, size_t size, uint64_t most_bytes, char *message,
                        size_t message_size);
void draco_free(DracoMesh *mesh);

uint32_t draco_point_count(const DracoMesh *mesh);
uint32_t draco_triangle_count(const DracoMesh *mesh);
const uint32_t *draco_corners(const DracoMesh *mesh);

/* False if there is no such attribute, or it is damaged or of a kind that glTF lacks. */
bool draco_find_attribute(const DracoMesh *mesh, uint32_t id, DracoAttribute *attribute);
void draco_read_point(const DracoAttribute *attribute, uint32_t point, double numbers[4]);

#ifdef __cplusplus
}
#endif

#endif
