/* astcenc needs the C++ library, which would double the time to build the site. So the site holds
   the cache that the native program filled while it wrote the course, and no more is encoded. */
#include "images/encoder.h"

#include <stdlib.h>

const char *encoder_identity(void) {
    const char *native = getenv("TILEWRIGHT_ENCODER");
    return native ? native : "";
}

const char *encoder_create(uint32_t block_width, uint32_t block_height, bool srgb,
                           Encoder **encoder) {
    (void)block_width, (void)block_height, (void)srgb;
    *encoder = NULL;
    return "a browser has ASTC textures only for the runs of the course";
}

void encoder_destroy(Encoder *encoder) {
    (void)encoder;
}

const char *encoder_run(Encoder *encoder, void *texels, uint32_t width, uint32_t height,
                        // NOLINTNEXTLINE(readability-non-const-parameter): a real encoder writes
                        uint8_t *blocks, size_t size) {
    (void)encoder, (void)texels, (void)width, (void)height, (void)blocks, (void)size;
    return "there is no encoder";
}
