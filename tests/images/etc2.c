/* The ETC2 and EAC decoders against llvmpipe's. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdlib.h>
#include <string.h>

#include "tests/images/fixtures.h"

static void start_llvmpipe(void) {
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

static void decode_with_llvmpipe(const tw_texture_desc *desc, uint32_t level, uint32_t *texels) {
    static const GLenum formats[] = {
        [TW_CODEC_ETC2_RGB] = GL_COMPRESSED_RGB8_ETC2,
        [TW_CODEC_ETC2_RGB_A1] = GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2,
        [TW_CODEC_ETC2_RGBA] = GL_COMPRESSED_RGBA8_ETC2_EAC,
        [TW_CODEC_EAC_R11] = GL_COMPRESSED_R11_EAC,
        [TW_CODEC_EAC_RG11] = GL_COMPRESSED_RG11_EAC,
    };
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, formats[desc->compression.codec],
                           (GLsizei)image_level_side(desc->width, level),
                           (GLsizei)image_level_side(desc->height, level), 0,
                           (GLsizei)image_level_bytes(desc, level), desc->levels[level]);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
}

START_TEST(random_blocks_decode_as_in_llvmpipe) {
    start_llvmpipe();
    tw_compression compression = {(tw_codec)_i, 4, 4};
    expect_same_texels(random_texture(compression, TW_FORMAT_RGBA8, 256), decode_with_llvmpipe, 0);
}
END_TEST

START_TEST(files_decode_as_in_llvmpipe) {
    static const char *const names[] = {"etc1.ktx",       "etc2-rgb.ktx",  "etc2-rgba1.ktx",
                                        "etc2-rgba8.ktx", "etc2-sRGB.ktx", "rgba_mipmap_etc2.ktx2"};
    start_llvmpipe();
    for (int i = 0; i < COUNT(names); i++) {
        expect_same_texels(open_texture(names[i]), decode_with_llvmpipe, 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_blocks_decode_as_in_llvmpipe, TW_CODEC_ETC2_RGB,
                        TW_CODEC_EAC_RG11 + 1);
    add_asset_test(tests, files_decode_as_in_llvmpipe);
}
