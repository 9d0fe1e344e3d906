/* The peer's objects and draws in OpenGL 4.5. */
#include "bench/api.h"

#include <stdlib.h>

#include "bench/opengl/target.h"

typedef struct GlMaterial {
    GLuint textures[SCENE_CORE_MAP_COUNT],
        samplers[SCENE_CORE_MAP_COUNT]; /* 0 where none is sampled */
} GlMaterial;

struct Api {
    GlTarget target;
    GLuint *vertex_arrays, *textures, *programs;
    GlMaterial *materials;
};

const char api_program_name[] = "tilewright-peer";
const char api_program_summary[] =
    "Tilewright's scenes and shading, drawn through OpenGL on llvmpipe";

bool api_open(Api **opened, const ApiDesc *desc, tw_error *error) {
    Api *api = *opened = malloc(sizeof *api);
    if (!api) return TW_OUT_OF_MEMORY(error);
    *api = (Api){
        .vertex_arrays = calloc(desc->meshes + 1, sizeof *api->vertex_arrays),
        .textures = calloc(desc->textures + 1, sizeof *api->textures),
        .programs = calloc(desc->programs + 1, sizeof *api->programs),
        .materials = calloc(desc->materials + 1, sizeof *api->materials),
    };
    if (!api->vertex_arrays || !api->textures || !api->programs || !api->materials)
        return TW_OUT_OF_MEMORY(error);
    return gl_target_open(&api->target, desc->request, desc->background, error);
}

void api_close(Api *api) {
    if (!api) return;
    gl_target_close(&api->target);
    free(api->vertex_arrays);
    free(api->textures);
    free(api->programs);
    free(api->materials);
    free(api);
}

json_t *api_describe(const Api *api) {
    return json_pack("{ss ss ss si}", "backend", "llvmpipe", "renderer",
                     (const char *)glGetString(GL_RENDERER), "version",
                     (const char *)glGetString(GL_VERSION), "threads", (int)api->target.threads);
}

static GLuint upload_buffer(ApiBytes bytes) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)bytes.size, bytes.data, GL_STATIC_DRAW);
    return buffer;
}

bool api_add_mesh(Api *api, uint32_t index, const ApiMesh *mesh, tw_error *error) {
    glCreateVertexArrays(1, &api->vertex_arrays[index]);
    const GLuint array = api->vertex_arrays[index];
    glVertexArrayElementBuffer(array, upload_buffer(mesh->indices));
    for (GLuint location = 0; location < ATTRIBUTE_COUNT; location++) {
        if (!mesh->attributes[location].size) continue;
        const GLint width = (GLint)glsl_attribute_width((GlslAttribute)location);
        glVertexArrayVertexBuffer(array, location, upload_buffer(mesh->attributes[location]), 0,
                                  width * (GLsizei)sizeof(float));
        glVertexArrayAttribFormat(array, location, width, GL_FLOAT, GL_FALSE, 0);
        glEnableVertexArrayAttrib(array, location);
    }
    return gl_check(error);
}

bool api_add_texture(Api *api, uint32_t index, const ApiTexture *texture, tw_error *error) {
    const tw_texture_desc *desc = texture->desc;
    glCreateTextures(GL_TEXTURE_2D, 1, &api->textures[index]);
    const GLuint name = api->textures[index];
    glTextureStorage2D(name, (GLsizei)texture->level_count,
                       texture->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)desc->width,
                       (GLsizei)desc->height);
    for (uint32_t level = 0; level < desc->level_count; level++) {
        glTextureSubImage2D(name, (GLint)level, 0, 0, (GLsizei)api_level_side(desc->width, level),
                            (GLsizei)api_level_side(desc->height, level), GL_RGBA, GL_UNSIGNED_BYTE,
                            desc->levels[level]);
    }
    if (desc->level_count < texture->level_count) glGenerateTextureMipmap(name);
    return gl_check(error);
}

static GLuint create_sampler(tw_sampler sampler) {
    static const GLint wraps[] = {
        [TW_WRAP_REPEAT] = GL_REPEAT,
        [TW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [TW_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
    };
    /* Each row is indexed by tw_filter. */
    static const GLint filters[][2] = {
        [TW_MIP_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [TW_MIP_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [TW_MIP_NONE] = {GL_LINEAR, GL_NEAREST},
    };
    GLuint name;
    glCreateSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[sampler.wrap_u]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[sampler.wrap_v]);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, filters[TW_MIP_NONE][sampler.magnify]);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, filters[sampler.mip][sampler.minify]);
    return name;
}

bool api_add_material(Api *api, uint32_t index, const ApiMap maps[SCENE_CORE_MAP_COUNT],
                      tw_error *error) {
    GlMaterial *material = &api->materials[index];
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        if (!maps[kind].sampler) continue;
        material->textures[kind] = api->textures[maps[kind].texture];
        material->samplers[kind] = create_sampler(*maps[kind].sampler);
    }
    return gl_check(error);
}

static bool attach_stage(GLuint name, const GlslProgram *program, GlslStage stage,
                         tw_error *error) {
    char *source = glsl_source(program, stage);
    if (!source) return TW_OUT_OF_MEMORY(error);
    GLuint shader = glCreateShader(stage == GLSL_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, (const char *const *)&source, NULL);
    free(source);
    glCompileShader(shader);
    GLint compiled;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(name, shader);
    glDeleteShader(shader);
    return compiled || TW_FAIL(error, TW_ERROR_SYSTEM, "a shader does not compile: %s", log);
}

bool api_add_program(Api *api, uint32_t index, const GlslProgram *program, tw_error *error) {
    const GLuint name = api->programs[index] = glCreateProgram();
    if (!attach_stage(name, program, GLSL_VERTEX, error) ||
        !attach_stage(name, program, GLSL_FRAGMENT, error)) {
        return false;
    }
    glLinkProgram(name);
    GLint linked;
    char log[512] = "";
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(name, sizeof log, NULL, log);
    return linked || TW_FAIL(error, TW_ERROR_SYSTEM, "a program does not link: %s", log);
}

bool api_begin_frame(Api *api, tw_error *error) {
    gl_target_begin_frame(&api->target);
    return gl_check(error);
}

void api_set_phase(Api *api, ApiPhase phase) {
    (void)api;
    const GLboolean color = phase != API_DEPTH;
    glColorMask(color, color, color, color);
    glDepthMask(api_writes_depth(phase));
    glDepthFunc(phase == API_AFTER_DEPTH ? GL_EQUAL : GL_GREATER);
    (phase == API_BLENDED ? glEnable : glDisable)(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static void set_uniforms(const GlslProgram *program, const GlslTransforms *transforms) {
    glUniformMatrix4fv(UNIFORM_TO_CLIP, 1, GL_FALSE, transforms->to_clip);
    if (program->shader != SHADER_UNLIT)
        glUniformMatrix4fv(UNIFORM_FOR_NORMALS, 1, GL_FALSE, transforms->for_normals);
    if (program->shader == SHADER_PBR)
        glUniformMatrix4fv(UNIFORM_TO_WORLD, 1, GL_FALSE, transforms->to_world);
    if (program->maps >> SCENE_MAP_NORMAL & 1)
        glUniform1f(UNIFORM_HANDEDNESS, transforms->handedness);
}

bool api_draw(Api *api, const ApiDraw *draw, tw_error *error) {
    (void)error;
    glUseProgram(api->programs[draw->program]);
    set_uniforms(draw->glsl, &draw->transforms);
    if (draw->glsl->maps) {
        const GlMaterial *material = &api->materials[draw->material];
        glBindTextures(0, SCENE_CORE_MAP_COUNT, material->textures);
        glBindSamplers(0, SCENE_CORE_MAP_COUNT, material->samplers);
    }
    (draw->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
    /* The picture is upside down to GL, which reverses the winding. */
    glFrontFace(draw->mirrored ? GL_CCW : GL_CW);
    glBindVertexArray(api->vertex_arrays[draw->mesh]);
    glDrawElements(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT, NULL);
    return true;
}

bool api_end_frame(Api *api, tw_error *error) {
    return gl_target_end_frame(&api->target, error);
}

bool api_read(Api *api, tw_pixels *pixels, tw_error *error) {
    return gl_target_read(&api->target, pixels, error);
}
