#include "tests/images/llvmpipe.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdlib.h>
#include <string.h>

void start_llvmpipe(void) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    EGLDisplay display =
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    ck_assert_msg(eglInitialize(display, NULL, NULL), "EGL does not start; is Mesa installed?");
    ck_assert(eglBindAPI(EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    ck_assert(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    ck_assert_ptr_nonnull(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"));
}

static GLenum internal_format(const tw_texture_desc *desc) {
    /* The second of a pair is for RG16_SNORM. */
    static const GLenum formats[][2] = {
        [TW_CODEC_ETC2_RGB] = {GL_COMPRESSED_RGB8_ETC2},
        [TW_CODEC_ETC2_RGB_A1] = {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2},
        [TW_CODEC_ETC2_RGBA] = {GL_COMPRESSED_RGBA8_ETC2_EAC},
        [TW_CODEC_EAC_R11] = {GL_COMPRESSED_R11_EAC, GL_COMPRESSED_SIGNED_R11_EAC},
        [TW_CODEC_EAC_RG11] = {GL_COMPRESSED_RG11_EAC, GL_COMPRESSED_SIGNED_RG11_EAC},
        [TW_CODEC_BC1_RGB] = {GL_COMPRESSED_RGB_S3TC_DXT1_EXT},
        [TW_CODEC_BC1_RGBA] = {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT},
        [TW_CODEC_BC2] = {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT},
        [TW_CODEC_BC3] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT},
        [TW_CODEC_BC4] = {GL_COMPRESSED_RED_RGTC1, GL_COMPRESSED_SIGNED_RED_RGTC1},
        [TW_CODEC_BC5] = {GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_SIGNED_RG_RGTC2},
        [TW_CODEC_BC6H] = {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT},
        [TW_CODEC_BC6H_SIGNED] = {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT},
        [TW_CODEC_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM},
    };
    return formats[desc->compression.codec][desc->format == TW_FORMAT_RG16_SNORM];
}

void decode_with_llvmpipe(const tw_texture_desc *desc, uint32_t level, uint32_t *texels) {
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, internal_format(desc),
                           (GLsizei)image_level_side(desc->width, level),
                           (GLsizei)image_level_side(desc->height, level), 0,
                           (GLsizei)image_level_bytes(desc, level), desc->levels[level]);
    switch (desc->format) {
    case TW_FORMAT_RG16:
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_UNSIGNED_SHORT, texels);
        break;
    case TW_FORMAT_RG16_SNORM:
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_SHORT, texels);
        break;
    case TW_FORMAT_RGBA16F:
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_HALF_FLOAT, texels);
        break;
    default:
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
}
