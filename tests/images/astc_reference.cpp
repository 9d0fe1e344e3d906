#include "tests/images/astc_reference.h"

#include <astcenc.h>

bool astc_reference_decode(const tw_texture_desc *desc, const void *blocks, size_t size,
                           uint32_t width, uint32_t height, void *texels) {
    astcenc_profile profile =
        desc->format == TW_FORMAT_RGBA8 ? ASTCENC_PRF_LDR : ASTCENC_PRF_LDR_SRGB;
    astcenc_config config;
    astcenc_context *context = nullptr;
    if (astcenc_config_init(profile, desc->compression.block_width, desc->compression.block_height,
                            1, ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY,
                            &config) != ASTCENC_SUCCESS ||
        astcenc_context_alloc(&config, 1, &context) != ASTCENC_SUCCESS) {
        return false;
    }
    astcenc_image image = {width, height, 1, ASTCENC_TYPE_U8, &texels};
    const astcenc_swizzle rgba = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
    astcenc_error status = astcenc_decompress_image(context, static_cast<const uint8_t *>(blocks),
                                                    size, &image, &rgba, 0);
    astcenc_context_free(context);
    return status == ASTCENC_SUCCESS;
}
