#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "renderer/glsl/interface.h"

#define COPY_NAME "shader.frag"

static void comment_out_version(char *text) {
    for (char *at = text; (at = strchr(at, '#')); at++) {
        if (!strncmp(at + 1 + strspn(at + 1, " \t"), "version", strlen("version")))
            at[0] = at[1] = '/';
    }
}

/* The compiler gets a copy that is plain UTF-8 and asks for the newest GLSL. Shaders for OpenGL 3.3
   and WebGL 2 then compile as they are, although their own versions cannot make SPIR-V. */
static bool write_copy(const char *path, const Compilation *compilation, tw_error *error) {
    static const char preamble[] = "#version 460\n"
                                   "#extension GL_GOOGLE_include_directive : enable\n"
                                   "#line 1\n";
    uint8_t *bytes;
    size_t size;
    if (!file_read(path, &bytes, &size, error)) return false;
    char *text = (char *)bytes, *copy = NULL;
    bool done = text_decode(&text, &size, error);
    if (done) {
        text_blank_out(text, "\xC2\xA0");
        comment_out_version(text);
        if (asprintf(&copy, "%s%s\n", preamble, text) < 0) copy = NULL;
        done = copy ? compilation_write(compilation, COPY_NAME, copy, strlen(copy), error)
                    : TW_OUT_OF_MEMORY(error);
    }
    free(copy);
    free(text);
    return done;
}

/* Puts the user's file in place of the copy. */
static bool rename_in_log(Compilation *compilation, const char *path, tw_error *error) {
    const Path copy = compilation_path(compilation, COPY_NAME);
    char *renamed = NULL;
    size_t size;
    FILE *stream = open_memstream(&renamed, &size);
    if (!stream) return TW_OUT_OF_MEMORY(error);
    const char *rest = compilation->log;
    for (const char *at; (at = strstr(rest, copy.text)); rest = at + strlen(copy.text))
        fprintf(stream, "%.*s%s", (int)(at - rest), rest, path);
    fputs(rest, stream);
    if (fclose(stream) != 0 || !renamed) {
        free(renamed);
        return TW_OUT_OF_MEMORY(error);
    }
    text_scrub(renamed, '?', "\n\t");
    free(compilation->log);
    compilation->log = renamed;
    return true;
}

/* -R allows uniforms outside a block, and --auto-map-bindings those without a binding. */
static bool run_glslang(const char *path, Compilation *compilation, tw_error *error) {
    const Path copy = compilation_path(compilation, COPY_NAME),
               module = compilation_path(compilation, "shader.spv"),
               rule = compilation_path(compilation, COMPILATION_RULE);
    Path folder;
    char includes[PATH_MAX + 2];
    snprintf(folder.text, sizeof folder.text, "%s", path);
    snprintf(includes, sizeof includes, "-I%s", dirname(folder.text));
    const char *const words[] = {environment_or("GLSLANG", "glslangValidator"),
                                 "--quiet",
                                 "-V",
                                 "-R",
                                 "--auto-map-bindings",
                                 includes,
                                 "--depfile",
                                 rule.text,
                                 "-o",
                                 module.text,
                                 copy.text,
                                 NULL};
    const CompilerCall call = {words, "the GLSL compiler",
                               "install glslang-tools, or name it in GLSLANG"};
    return compilation_run(compilation, call, error) && rename_in_log(compilation, path, error) &&
           compilation_check(compilation, error);
}

static const char *find_problem(const tw_pipeline *state, const uint8_t *components) {
    if (state->writes != 1)
        return "it has no output: declare `layout(location = 0) out vec4 color`";
    if (state->point_coordinates) return "gl_PointCoord is not available";
    for (uint32_t i = 0; i < state->varying_count; i++) {
        if (components[i] >= 4 * GLSL_LOCATION_COUNT) return "gl_ClipDistance is not available";
    }
    return NULL;
}

SpirvPipeline *glsl_shader_translate(const GlslShader *shader, tw_isa isa, uint32_t samples,
                                     tw_error *error) {
    SpirvBinding bindings[GLSL_MAP_COUNT];
    for (uint32_t i = 0; i < GLSL_MAP_COUNT; i++) bindings[i] = (SpirvBinding){0, i, i, 1};
    const SpirvPipelineDesc desc = {.fragment = {shader->words, .word_count = shader->word_count},
                                    .bindings = bindings,
                                    .binding_count = GLSL_MAP_COUNT,
                                    .isa = isa,
                                    .samples = samples,
                                    .fragment_only = true};
    SpirvPipeline *pipeline = spirv_pipeline_create(&desc, error);
    if (!pipeline) return NULL;
    const SpirvInterface *interface = spirv_pipeline_interface(pipeline);
    const char *problem = find_problem(&interface->pipeline, interface->varying_components);
    if (!problem) return pipeline;
    tw_error_set(error, TW_ERROR_UNSUPPORTED, "%s", problem);
    spirv_pipeline_destroy(pipeline);
    return NULL;
}

/* So that a version which cannot run never replaces one that can. */
static bool can_translate(const GlslShader *shader, tw_error *error) {
    SpirvPipeline *pipeline = glsl_shader_translate(shader, TW_ISA_PORTABLE, 1, error);
    const bool translated = pipeline != NULL;
    spirv_pipeline_destroy(pipeline);
    return translated;
}

bool glsl_shader_load(GlslShader *shader, const char *path, const uint8_t *module, size_t size,
                      tw_error *error) {
    GlslShader made = {
        .path = path, .words = malloc(size + 1), .word_count = size / sizeof(uint32_t)};
    if (!made.words) return TW_OUT_OF_MEMORY(error);
    memcpy(made.words, module, size);
    const bool done = glsl_interface_bind(&made, error) && can_translate(&made, error);
    glsl_shader_free(done ? shader : &made);
    if (done) *shader = made;
    return done;
}

bool glsl_shader_compile(GlslShader *shader, const char *path, Compilation *compilation,
                         tw_error *error) {
    if (!write_copy(path, compilation, error) || !run_glslang(path, compilation, error))
        return false;
    uint8_t *module;
    size_t size;
    if (!file_read(compilation_path(compilation, "shader.spv").text, &module, &size, NULL))
        return TW_FAIL(error, TW_ERROR_SYSTEM, "the GLSL compiler wrote no module");
    const bool done = glsl_shader_load(shader, path, module, size, error);
    free(module);
    return done;
}

void glsl_shader_free(GlslShader *shader) {
    free(shader->words);
    *shader = (GlslShader){0};
}
