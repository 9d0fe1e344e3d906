#include "scenes/images/image.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>

bool image_decode(const SceneImage *image, DecodedImage *decoded, tw_error *error) {
    *decoded = (DecodedImage){
        .desc = {.width = image->width, .height = image->height, .level_count = 1},
    };
    if (image->width) {
        decoded->desc.levels[0] = image->bytes;
        return true;
    }
    int width, height, channels;
    if (image->size <= INT_MAX) {
        decoded->storage =
            stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, &channels, 4);
    }
    if (!decoded->storage) {
        return TW_FAIL(error, TW_ERROR_INVALID, "%s: not a readable image", image->name);
    }
    decoded->desc.width = (uint32_t)width;
    decoded->desc.height = (uint32_t)height;
    decoded->desc.levels[0] = decoded->storage;
    return true;
}

void decoded_image_free(DecodedImage *decoded) {
    free(decoded->storage);
    decoded->storage = NULL;
}
