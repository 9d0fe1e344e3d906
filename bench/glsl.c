#include "bench/glsl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct GlslEntry {
    struct GlslEntry *next;
    char *definitions;
    GLuint name;
} GlslEntry;

/* Both stages. The linker drops the varyings that a variant does not read. */
static const char varyings_text[] = "VARYING vec3 from_eye, normal;\n"
                                    "VARYING vec4 tangent, color;\n"
                                    "VARYING vec2 uv0, uv1;\n";

static const char vertex_text[] =
    "layout(location = 0) in vec3 in_position;\n"
    "layout(location = 1) in vec3 in_normal;\n"
    "layout(location = 2) in vec4 in_tangent;\n"
    "layout(location = 3) in vec4 in_color;\n"
    "layout(location = 4) in vec2 in_uv0;\n"
    "layout(location = 5) in vec2 in_uv1;\n"
    "layout(location = 0) uniform mat4 to_clip;\n"
    "layout(location = 1) uniform mat4 to_world;\n" /* with the eye at the origin */
    "layout(location = 2) uniform mat4 for_normals;\n"
    "layout(location = 3) uniform float handedness;\n"
    "invariant gl_Position;\n"
    "void main() {\n"
    "    gl_Position = to_clip * vec4(in_position, 1);\n"
    "    from_eye = (to_world * vec4(in_position, 1)).xyz;\n"
    "    normal = normalize(mat3(for_normals) * in_normal);\n"
    "    tangent = vec4(normalize(mat3(to_world) * in_tangent.xyz), in_tangent.w * handedness);\n"
    "    color = in_color;\n"
    "    uv0 = in_uv0;\n"
    "    uv1 = in_uv1;\n"
    "}\n";

static const char fragment_text[] =
    "layout(location = 0) out vec4 result;\n"
    "const float PI = 3.14159265;\n"
    "const vec3 L = normalize(vec3(1, 2, 1.5));\n"
    "#if PBR || LIT\n"
    "vec3 shading_normal() {\n"
    "    vec3 n = normalize(normal);\n"
    "#ifdef NORMAL_MAP\n"
    "    vec3 bent = NORMAL_MAP.xyz * 2 - 1;\n"
    "    vec3 t = normalize(tangent.xyz), b = cross(n, t) * tangent.w;\n"
    "    n = normalize((t * bent.x + b * bent.y) * NORMAL_SCALE + n * bent.z);\n"
    "#endif\n"
    "    return DOUBLE_SIDED == 0 || gl_FrontFacing ? n : -n;\n"
    "}\n"
    "#endif\n"
    "#if PBR\n"
    "vec3 shade(vec3 base) {\n"
    "    float metallic = METALLIC, roughness = ROUGHNESS, occlusion = 1;\n"
    "    vec3 emissive = EMISSIVE;\n"
    "#ifdef METALLIC_ROUGHNESS_MAP\n"
    "    vec4 texel = METALLIC_ROUGHNESS_MAP;\n"
    "    roughness *= texel.g;\n"
    "    metallic *= texel.b;\n"
    "#endif\n"
    "#ifdef OCCLUSION_MAP\n"
    "    occlusion = mix(1, OCCLUSION_MAP.r, OCCLUSION_STRENGTH);\n"
    "#endif\n"
    "#ifdef EMISSIVE_MAP\n"
    "    emissive *= EMISSIVE_MAP.rgb;\n"
    "#endif\n"
    "    vec3 n = shading_normal(), v = -normalize(from_eye), h = normalize(L + v);\n"
    "    float nl = max(dot(n, L), 0), nv = abs(dot(n, v)), nh = dot(n, h);\n"
    "    float alpha = max(roughness * roughness, 0.002), a2 = alpha * alpha;\n"
    "    float spread = nh * nh * (a2 - 1) + 1;\n"
    "    float masking = 2 * (nv * sqrt(a2 + (1 - a2) * nl * nl) +\n"
    "                         nl * sqrt(a2 + (1 - a2) * nv * nv)) + 1e-9;\n"
    "    float specular = nh > 0 ? a2 / (PI * spread * spread * masking) : 0;\n"
    "    float edge = 1 - abs(dot(v, h)), edge2 = edge * edge, schlick = edge2 * edge2 * edge;\n"
    "    vec3 dielectric = mix(base * (1 / PI), vec3(specular), 0.04 + 0.96 * schlick);\n"
    "    vec3 metal = specular * mix(base, vec3(1), schlick);\n"
    "    return mix(dielectric, metal, metallic) * (3 * nl) + base * (0.25 * occlusion) + "
    "emissive;\n"
    "}\n"
    "#elif LIT\n"
    "vec3 shade(vec3 base) { return base * (0.25 + 0.75 * max(dot(shading_normal(), L), 0)); }\n"
    "#else\n"
    "vec3 shade(vec3 base) { return base; }\n"
    "#endif\n"
    "void main() {\n"
    "#ifdef BASE_COLOR\n"
    "    vec4 base = BASE_COLOR;\n"
    "#ifdef BASE_COLOR_MAP\n"
    "    base *= BASE_COLOR_MAP;\n"
    "#endif\n"
    "#if VERTEX_COLORS\n"
    "    base *= color;\n"
    "#endif\n"
    "#if !DEPTH_ONLY\n"
    "    result = vec4(shade(base.rgb), BLEND == 1 ? base.a : 1);\n"
    "#endif\n"
    "#ifdef CUTOFF\n"
    "    if (base.a < CUTOFF) discard;\n"
    "#endif\n"
    "#endif\n"
    "}\n";

static ShaderKind effective_shader(const GlslVariant *variant) {
    return variant->material->unlit || variant->pass == GLSL_DEPTH ? SHADER_UNLIT : variant->shader;
}

static bool same_lookup(const SceneMap *a, const SceneMap *b) {
    return a->image == b->image && a->uv_set == b->uv_set &&
           scene_same_sampler(&a->sampler, &b->sampler);
}

/* Returns a bit for each unit that is sampled. */
static uint32_t define_maps(FILE *text, const SceneMap *maps, ShaderKind shader) {
    static const char *const names[SCENE_MAP_COUNT] = {
        [SCENE_MAP_BASE_COLOR] = "BASE_COLOR",
        [SCENE_MAP_METALLIC_ROUGHNESS] = "METALLIC_ROUGHNESS",
        [SCENE_MAP_NORMAL] = "NORMAL",
        [SCENE_MAP_OCCLUSION] = "OCCLUSION",
        [SCENE_MAP_EMISSIVE] = "EMISSIVE",
    };
    uint32_t units = 0;
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) {
        if (maps[kind].image == SCENE_NONE || !names[kind]) continue;
        if (kind != SCENE_MAP_BASE_COLOR && shader != SHADER_PBR) continue;
        if (kind == SCENE_MAP_OCCLUSION &&
            same_lookup(&maps[kind], &maps[SCENE_MAP_METALLIC_ROUGHNESS])) {
            fputs("#define OCCLUSION_MAP texel\n", text);
            continue;
        }
        fprintf(text, "layout(binding = %d) uniform sampler2D map%d;\n", kind, kind);
        fprintf(text, "#define %s_MAP texture(map%d, uv%u)\n", names[kind], kind,
                maps[kind].uv_set);
        units |= 1U << kind;
    }
    return units;
}

static void define_constant(FILE *text, const char *name, const float *values, int count) {
    static const char *const types[] = {"", "float", "vec2", "vec3", "vec4"};
    fprintf(text, "#define %s %s(", name, types[count]);
    for (int i = 0; i < count; i++) fprintf(text, "%s%.8e", i ? ", " : "", values[i]);
    fputs(")\n", text);
}

/* Leaves out what cannot matter, so that more variants share a program. Returns the units used. */
static uint32_t define_variant(FILE *text, const GlslVariant *variant) {
    const SceneMaterial *material = variant->material;
    ShaderKind shader = effective_shader(variant);
    bool alpha_test = material->alpha_mode == SCENE_MASK && variant->pass != GLSL_AFTER_DEPTH;
    fprintf(text, "#version 450 core\n#define CENTROID %s\n#define PBR %d\n#define LIT %d\n",
            variant->multisampled ? "centroid" : "", shader == SHADER_PBR, shader == SHADER_LIT);
    if (variant->pass == GLSL_DEPTH && !alpha_test) return 0;
    fprintf(text, "#define DEPTH_ONLY %d\n#define VERTEX_COLORS %d\n", variant->pass == GLSL_DEPTH,
            variant->vertex_colors);
    fprintf(text, "#define BLEND %d\n#define DOUBLE_SIDED %d\n",
            material->alpha_mode == SCENE_BLEND, material->double_sided);
    define_constant(text, "BASE_COLOR", material->base_color, 4);
    if (alpha_test) define_constant(text, "CUTOFF", &material->alpha_cutoff, 1);
    if (shader == SHADER_PBR) {
        define_constant(text, "EMISSIVE", material->emissive, 3);
        define_constant(text, "METALLIC", &material->metallic, 1);
        define_constant(text, "ROUGHNESS", &material->roughness, 1);
        define_constant(text, "NORMAL_SCALE", &material->normal_scale, 1);
        define_constant(text, "OCCLUSION_STRENGTH", &material->occlusion_strength, 1);
    }
    return define_maps(text, material->maps, shader);
}

static bool attach_stage(GLuint program, GLenum stage, const char *definitions, tw_error *error) {
    bool vertex = stage == GL_VERTEX_SHADER;
    const char *parts[] = {
        definitions,
        vertex ? "#define VARYING CENTROID out\n" : "#define VARYING CENTROID in\n",
        varyings_text,
        vertex ? vertex_text : fragment_text,
    };
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    GLint compiled;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || TW_FAIL(error, TW_ERROR_SYSTEM, "a shader does not compile: %s", log);
}

static bool link_entry(GlslEntry *entry, tw_error *error) {
    entry->name = glCreateProgram();
    if (!attach_stage(entry->name, GL_VERTEX_SHADER, entry->definitions, error) ||
        !attach_stage(entry->name, GL_FRAGMENT_SHADER, entry->definitions, error)) {
        return false;
    }
    glLinkProgram(entry->name);
    GLint linked;
    char log[512] = "";
    glGetProgramiv(entry->name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(entry->name, sizeof log, NULL, log);
    return linked || TW_FAIL(error, TW_ERROR_SYSTEM, "a program does not link: %s", log);
}

bool glsl_program(GlslCache *cache, const GlslVariant *variant, GlslProgram *program,
                  tw_error *error) {
    char definitions[2048];
    FILE *text = fmemopen(definitions, sizeof definitions, "w");
    if (!text) return TW_OUT_OF_MEMORY(error);
    *program =
        (GlslProgram){.shader = effective_shader(variant), .maps = define_variant(text, variant)};
    if (fclose(text) != 0) return TW_OUT_OF_MEMORY(error);
    GlslEntry *entry = cache->entries;
    while (entry && strcmp(entry->definitions, definitions) != 0) entry = entry->next;
    if (!entry) {
        entry = malloc(sizeof *entry);
        if (!entry) return TW_OUT_OF_MEMORY(error);
        *entry = (GlslEntry){.next = cache->entries, .definitions = strdup(definitions)};
        cache->entries = entry;
        if (!entry->definitions) return TW_OUT_OF_MEMORY(error);
        if (!link_entry(entry, error)) return false;
    }
    program->name = entry->name;
    return true;
}

void glsl_cache_free(GlslCache *cache) {
    while (cache->entries) {
        GlslEntry *entry = cache->entries;
        cache->entries = entry->next;
        free(entry->definitions);
        free(entry);
    }
}
