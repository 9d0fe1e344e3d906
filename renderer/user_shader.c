#include "renderer/user_shader.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "renderer/compilation.h"
#include "renderer/shader_kit.h"

enum { MAX_WORDS = 96 };

static bool write_headers(const Compilation *compilation, tw_error *error) {
    for (const KitHeader *header = shader_kit_headers; header->name; header++) {
        Path name;
        snprintf(name.text, sizeof name.text, "tilewright/%s", header->name);
        if (!compilation_write(compilation, name.text, header->bytes, header->size, error))
            return false;
    }
    return true;
}

/* CC is split at blanks, as in "ccache gcc". No shell sees it, or the paths. -Bsymbolic binds
   the shader's calls to its own functions, where libc has others of the same name, such as step. */
static bool compile(const UserShader *shader, Compilation *compilation, tw_error *error) {
    char *command;
    if (asprintf(&command,
                 "%s -std=gnu11 -O3 -Wall -Werror=implicit-function-declaration -shared -fPIC "
                 "-Wl,-Bsymbolic -MMD %s -I",
                 environment_or("CC", "cc"), shader_kit_flags[shader->isa]) < 0) {
        return TW_OUT_OF_MEMORY(error);
    }
    const Path library = compilation_path(compilation, "shader.so"),
               rule = compilation_path(compilation, COMPILATION_RULE);
    Path source;
    /* A compiler would take a name that starts with one of these as options. */
    snprintf(source.text, sizeof source.text, "%s%s", strspn(shader->path, "-@") ? "./" : "",
             shader->path);
    const char *words[MAX_WORDS], *const last[] = {
                                      compilation->folder, source.text, "-o", library.text, "-MF",
                                      rule.text,           "-lm",       NULL};
    char *rest;
    size_t count = 0;
    char *word = strtok_r(command, " \t", &rest);
    for (; word && count + sizeof last / sizeof *last < MAX_WORDS;
         word = strtok_r(NULL, " \t", &rest)) {
        words[count++] = word;
    }
    memcpy(words + count, last, sizeof last);
    const CompilerCall call = {words, "the C compiler", "install one, or name it in CC"};
    bool done =
        word ? TW_FAIL(error, TW_ERROR_INVALID, "CC has too many words")
             : compilation_run(compilation, call, error) && compilation_check(compilation, error);
    free(command);
    return done;
}

static bool load(UserShader *shader, const Compilation *compilation, tw_error *error) {
    void *library = dlopen(compilation_path(compilation, "shader.so").text, RTLD_NOW | RTLD_LOCAL);
    if (!library) return TW_FAIL(error, TW_ERROR_INVALID, "does not load: %s", dlerror());
    tw_surface_shader shade = (tw_surface_shader)dlsym(library, "tw_shade");
    if (!shade) {
        dlclose(library);
        return TW_FAIL(error, TW_ERROR_INVALID, "defines no tw_shade function");
    }
    if (shader->library) dlclose(shader->library);
    shader->library = library;
    shader->shade = shade;
    return true;
}

static bool read_module(UserShader *shader, tw_error *error) {
    uint8_t *bytes;
    size_t size;
    const bool done = file_read(shader->path, &bytes, &size, error) &&
                      glsl_shader_load(&shader->glsl, shader->path, bytes, size, error);
    free(bytes);
    return done;
}

static bool build_and_load(UserShader *shader, tw_error *error) {
    /* Noted first, so that a save during the compilation counts as a change. */
    if (stat(shader->path, &shader->source) != 0) {
        return TW_FAIL(error, TW_ERROR_SYSTEM, "%s", strerror(errno));
    }
    if (!S_ISREG(shader->source.st_mode)) return TW_FAIL(error, TW_ERROR_INVALID, "not a file");
    if (file_has_extension(shader->path, ".spv")) return read_module(shader, error);
    Compilation compilation;
    if (!compilation_begin(&compilation, error)) return false;
    const bool done = file_has_extension(shader->path, ".frag")
                          ? glsl_shader_compile(&shader->glsl, shader->path, &compilation, error)
                          : write_headers(&compilation, error) &&
                                compile(shader, &compilation, error) &&
                                load(shader, &compilation, error);
    shader->log = compilation.log;
    compilation_end(&compilation, &shader->inputs);
    return done;
}

bool user_shader_reload(UserShader *shader, tw_error *error) {
    free(shader->log);
    shader->log = NULL;
    if (build_and_load(shader, error)) return true;
    tw_error_prefix(error, "%s", shader->path);
    return false;
}

bool user_shader_open(UserShader *shader, const char *path, tw_isa isa, FileSink inputs,
                      tw_error *error) {
    *shader = (UserShader){.path = path, .isa = isa, .inputs = inputs};
    return user_shader_reload(shader, error);
}

bool user_shader_open_module(UserShader *shader, const char *name, const uint8_t *bytes,
                             size_t size, tw_error *error) {
    *shader = (UserShader){.path = name};
    return glsl_shader_load(&shader->glsl, name, bytes, size, error);
}

void user_shader_close(UserShader *shader) {
    if (shader->library) dlclose(shader->library);
    glsl_shader_free(&shader->glsl);
    free(shader->log);
    *shader = (UserShader){0};
}

bool user_shader_is_loaded(const UserShader *shader) {
    return shader->shade || shader->glsl.words;
}

void user_shader_apply(const UserShader *shader, RenderOptions *options) {
    options->user_shader = shader->shade;
    options->glsl_shader = shader->glsl.words ? &shader->glsl : NULL;
}

/* Editors that save by renaming leave the file missing for a moment, which is no change yet. */
bool user_shader_changed(const UserShader *shader) {
    const struct stat *then = &shader->source;
    struct stat now;
    return shader->path && stat(shader->path, &now) == 0 &&
           (now.st_ino != then->st_ino || now.st_size != then->st_size ||
            now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

void user_shader_print_log(const UserShader *shader, FILE *stream) {
    if (shader->log) fputs(shader->log, stream);
}
