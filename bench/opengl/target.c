#include "bench/opengl/target.h"

#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"

bool gl_check(tw_error *error) {
    GLenum code = glGetError();
    return code == GL_NO_ERROR || TW_FAIL(error, TW_ERROR_SYSTEM, "OpenGL error 0x%04X", code);
}

/* Mesa takes these choices only from the environment. */
static bool choose_llvmpipe(uint32_t threads) {
    char count[16];
    snprintf(count, sizeof count, "%u", threads);
    return setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1) == 0 &&
           setenv("GALLIUM_DRIVER", "llvmpipe", 1) == 0 && setenv("LP_NUM_THREADS", count, 1) == 0;
}

static bool create_context(GlTarget *target, tw_error *error) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                     EGL_NONE};
    if (!choose_llvmpipe(target->threads)) return TW_OUT_OF_MEMORY(error);
    target->display =
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (eglInitialize(target->display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API)) {
        target->context =
            eglCreateContext(target->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    }
    if (!target->context ||
        !eglMakeCurrent(target->display, EGL_NO_SURFACE, EGL_NO_SURFACE, target->context)) {
        return TW_FAIL(error, TW_ERROR_SYSTEM,
                       "Mesa gives no surfaceless OpenGL 4.5 context (EGL error 0x%04X)",
                       (unsigned)eglGetError());
    }
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return strstr(renderer, "llvmpipe") ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED, "the renderer is %s, not llvmpipe", renderer);
}

static void attach(const GlTarget *target, GLuint framebuffer, GLenum place, GLenum format,
                   GLsizei samples) {
    GLuint buffer;
    glCreateRenderbuffers(1, &buffer);
    glNamedRenderbufferStorageMultisample(buffer, samples, format, target->width, target->height);
    glNamedFramebufferRenderbuffer(framebuffer, place, GL_RENDERBUFFER, buffer);
}

static bool create_framebuffers(GlTarget *target, uint32_t sample_count, tw_error *error) {
    GLint most, samples = sample_count > 1 ? (GLint)sample_count : 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    if (samples > most) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "this llvmpipe has at most %dx MSAA", most);
    }
    glCreateFramebuffers(1, &target->drawn);
    attach(target, target->drawn, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, samples);
    attach(target, target->drawn, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    target->resolved = target->drawn;
    if (samples) {
        glCreateFramebuffers(1, &target->resolved);
        attach(target, target->resolved, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->drawn);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved);
    return gl_check(error);
}

bool gl_target_open(GlTarget *target, const RunRequest *request, const float background[3],
                    tw_error *error) {
    const RenderOptions *render = &request->render;
    *target = (GlTarget){
        .threads = threads_to_use(request->host.threads),
        .width = (GLsizei)render->width,
        .height = (GLsizei)render->height,
    };
    if (!create_context(target, error)) return false;
    glClearColor(background[0], background[1], background[2], 1);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_DITHER);
    /* With the camera's Y-down projection, row 0 is the top and samples lie where Vulkan's do. */
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glEnable(GL_DEPTH_TEST);
    glViewport(0, 0, target->width, target->height);
    return create_framebuffers(target, request->render.samples, error);
}

void gl_target_close(GlTarget *target) {
    free(target->pixels);
    if (target->context) {
        eglMakeCurrent(target->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(target->display, target->context);
    }
    if (target->display) eglTerminate(target->display);
    *target = (GlTarget){0};
}

void gl_target_begin_frame(const GlTarget *target) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->drawn);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool gl_target_end_frame(const GlTarget *target, tw_error *error) {
    if (target->resolved != target->drawn) {
        glBlitNamedFramebuffer(target->drawn, target->resolved, 0, 0, target->width, target->height,
                               0, 0, target->width, target->height, GL_COLOR_BUFFER_BIT,
                               GL_NEAREST);
    }
    glFinish();
    return gl_check(error);
}

bool gl_target_read(GlTarget *target, tw_pixels *pixels, tw_error *error) {
    uint32_t width = (uint32_t)target->width, height = (uint32_t)target->height;
    if (!target->pixels) target->pixels = malloc((size_t)width * height * 4);
    if (!target->pixels) return TW_OUT_OF_MEMORY(error);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, target->pixels);
    *pixels = (tw_pixels){target->pixels, (size_t)width * 4, width, height, TW_FORMAT_RGBA8_SRGB};
    return gl_check(error);
}
