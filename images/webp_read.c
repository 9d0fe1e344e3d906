#include <stdlib.h>
#include <webp/decode.h>

#include "images/container.h"

static bool check(VP8StatusCode status, tw_error *error) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) return TW_OUT_OF_MEMORY(error);
    return status == VP8_STATUS_OK ||
           TW_FAIL(error, TW_ERROR_INVALID, "cannot decode the WebP: %s",
                   status == VP8_STATUS_NOT_ENOUGH_DATA ? "it is truncated"
                                                        : "truncated or damaged");
}

bool webp_read_size(ImageBytes file, tw_texture_desc *desc, tw_error *error) {
    WebPBitstreamFeatures features;
    if (!check(WebPGetFeatures(file.data, file.size, &features), error)) return false;
    if (features.has_animation)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "an animated WebP is not supported");
    return container_set_size(desc, (uint32_t)features.width, (uint32_t)features.height, 1, error);
}

uint8_t *webp_load(ImageBytes file, int *width, int *height, tw_error *error) {
    tw_texture_desc desc;
    WebPDecoderConfig config;
    if (!webp_read_size(file, &desc, error)) return NULL;
    *width = (int)desc.width;
    *height = (int)desc.height;
    const size_t size = (size_t)desc.width * desc.height * 4;
    uint8_t *texels = malloc(size);
    VP8StatusCode status = texels ? VP8_STATUS_INVALID_PARAM : VP8_STATUS_OUT_OF_MEMORY;
    if (texels && WebPInitDecoderConfig(&config)) {
        config.output.colorspace = MODE_RGBA;
        config.output.is_external_memory = true;
        config.output.u.RGBA = (WebPRGBABuffer){texels, *width * 4, size};
        status = WebPDecode(file.data, file.size, &config);
    }
    if (check(status, error)) return texels;
    free(texels);
    return NULL;
}
