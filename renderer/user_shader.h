/* A user's shader, compiled from a file and loaded: C for tilewright/surface.h, or GLSL.
   Its path comes from the user's options alone, never from a scene. */
#ifndef RENDERER_USER_SHADER_H
#define RENDERER_USER_SHADER_H

#include <stdio.h>
#include <sys/stat.h>

#include "renderer/glsl/shader.h"
#include "renderer/renderer.h"

/* All zero is no shader, which never changes. */
typedef struct UserShader {
    const char *path;
    tw_isa isa;
    FileSink inputs;         /* told of the headers that it includes */
    tw_surface_shader shade; /* the last version that loaded, or NULL */
    GlslShader glsl;         /* likewise, for a .frag or .spv file */
    char *log;               /* all that the compiler printed last time, or NULL */
    void *library;
    struct stat source; /* when it was last compiled */
} UserShader;

/* `isa` is a context's. The path must outlive the shader, which must be closed even if this fails.
   The error quotes the compiler's first complaint. */
TW_MUST_CHECK bool user_shader_open(UserShader *shader, const char *path, tw_isa isa,
                                    FileSink inputs, tw_error *error);

/* The same for SPIR-V that is in memory, which cannot be reloaded. */
TW_MUST_CHECK bool user_shader_open_module(UserShader *shader, const char *name,
                                           const uint8_t *bytes, size_t size, tw_error *error);
void user_shader_close(UserShader *shader);

bool user_shader_is_loaded(const UserShader *shader);

/* Has the options draw with the last version that loaded, if there is one. */
void user_shader_apply(const UserShader *shader, RenderOptions *options);

/* Whether the file was saved since it was last compiled, with or without success. */
bool user_shader_changed(const UserShader *shader);

/* On failure the last version stays. On success the old one is gone, so no frame may be in flight
   and a renderer must be configured with the new one before it draws. */
TW_MUST_CHECK bool user_shader_reload(UserShader *shader, tw_error *error);

/* Prints the log, without the control characters that a terminal would obey. */
void user_shader_print_log(const UserShader *shader, FILE *stream);

#endif
