/* How much light a triangle stops where a ray meets it: the work of an any-hit shader. */
#ifndef RAYS_OPACITY_H
#define RAYS_OPACITY_H

#include "raster/codecs/codecs.h"
#include "rays/bvh.h"

/* The last block of a compressed texture that was decoded. `source` starts as NULL. */
typedef struct DecodedBlock {
    const uint8_t *source;
    uint32_t texels[CODEC_MAX_BLOCK_TEXELS];
} DecodedBlock;

/* From 0 to 1, at the point with these shares of the second and the third corner. */
float ray_opacity(const tw_ray_mesh *mesh, uint32_t triangle, float second, float third,
                  DecodedBlock *block);

#endif
