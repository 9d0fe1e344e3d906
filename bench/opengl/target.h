/* Desktop OpenGL on llvmpipe, with no window, and the target that frames are drawn to. */
#ifndef BENCH_OPENGL_TARGET_H
#define BENCH_OPENGL_TARGET_H

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

#include "app/run/request.h"

typedef struct GlTarget {
    EGLDisplay display;
    EGLContext context;
    uint32_t threads;
    GLsizei width, height;
    GLuint drawn, resolved; /* framebuffers; the same one without multisampling */
    void *pixels;
} GlTarget;

/* Makes a current context. Closing it, which is due even on failure, frees every GL object. */
TW_MUST_CHECK bool gl_target_open(GlTarget *target, const RunRequest *request,
                                  const float background[3], tw_error *error);
void gl_target_close(GlTarget *target);

void gl_target_begin_frame(const GlTarget *target);

/* Resolves the samples and waits for the finished image. */
TW_MUST_CHECK bool gl_target_end_frame(const GlTarget *target, tw_error *error);

TW_MUST_CHECK bool gl_target_read(GlTarget *target, tw_pixels *pixels, tw_error *error);

/* Fails if a GL call has. */
TW_MUST_CHECK bool gl_check(tw_error *error);

#endif
