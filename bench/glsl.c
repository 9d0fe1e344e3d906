#include "bench/glsl.h"

#include <stdio.h>
#include <stdlib.h>

/* Both stages. A variant has only the varyings that it reads, as not every driver drops the rest.
 */
static const char varyings_text[] = "#if PBR\n"
                                    "layout(location = 0) VARYING vec3 from_eye;\n"
                                    "#endif\n"
                                    "#if NORMALS\n"
                                    "layout(location = 1) VARYING vec3 normal;\n"
                                    "#endif\n"
                                    "#if TANGENTS\n"
                                    "layout(location = 2) VARYING vec4 tangent;\n"
                                    "#endif\n"
                                    "#if COLORS\n"
                                    "layout(location = 3) VARYING vec4 color;\n"
                                    "#endif\n"
                                    "#if UV0\n"
                                    "layout(location = 4) VARYING vec2 uv0;\n"
                                    "#endif\n"
                                    "#if UV1\n"
                                    "layout(location = 5) VARYING vec2 uv1;\n"
                                    "#endif\n";

static const char vertex_text[] =
    "layout(location = 0) in vec3 in_position;\n"
    "#if NORMALS\n"
    "layout(location = 1) in vec3 in_normal;\n"
    "#endif\n"
    "#if TANGENTS\n"
    "layout(location = 2) in vec4 in_tangent;\n"
    "#endif\n"
    "#if COLORS\n"
    "layout(location = 3) in vec4 in_color;\n"
    "#endif\n"
    "#if UV0\n"
    "layout(location = 4) in vec2 in_uv0;\n"
    "#endif\n"
    "#if UV1\n"
    "layout(location = 5) in vec2 in_uv1;\n"
    "#endif\n"
    "#ifdef VULKAN\n"
    "layout(set = 1, binding = 0) uniform Transforms {\n"
    "    mat4 to_clip, to_world, for_normals;\n"
    "    float handedness;\n"
    "};\n"
    "#else\n"
    "layout(location = 0) uniform mat4 to_clip;\n"
    "layout(location = 1) uniform mat4 to_world;\n"
    "layout(location = 2) uniform mat4 for_normals;\n"
    "layout(location = 3) uniform float handedness;\n"
    "#endif\n"
    "invariant gl_Position;\n"
    "void main() {\n"
    "    gl_Position = to_clip * vec4(in_position, 1);\n"
    "#if PBR\n"
    "    from_eye = (to_world * vec4(in_position, 1)).xyz;\n"
    "#endif\n"
    "#if NORMALS\n"
    "    normal = normalize(mat3(for_normals) * in_normal);\n"
    "#endif\n"
    "#if TANGENTS\n"
    "    tangent = vec4(normalize(mat3(to_world) * in_tangent.xyz), in_tangent.w * handedness);\n"
    "#endif\n"
    "#if COLORS\n"
    "    color = in_color;\n"
    "#endif\n"
    "#if UV0\n"
    "    uv0 = in_uv0;\n"
    "#endif\n"
    "#if UV1\n"
    "    uv1 = in_uv1;\n"
    "#endif\n"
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
    "#if COLORS\n"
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

static bool tests_alpha(const GlslVariant *variant) {
    return variant->material->alpha_mode == SCENE_MASK && variant->pass != GLSL_AFTER_DEPTH;
}

static bool same_lookup(const SceneMap *a, const SceneMap *b) {
    return a->image == b->image && a->uv_set == b->uv_set &&
           scene_same_sampler(&a->sampler, &b->sampler);
}

static void define_maps(FILE *text, const SceneMap *maps, GlslProgram *program) {
    static const char *const names[SCENE_CORE_MAP_COUNT] = {
        [SCENE_MAP_BASE_COLOR] = "BASE_COLOR",
        [SCENE_MAP_METALLIC_ROUGHNESS] = "METALLIC_ROUGHNESS",
        [SCENE_MAP_NORMAL] = "NORMAL",
        [SCENE_MAP_OCCLUSION] = "OCCLUSION",
        [SCENE_MAP_EMISSIVE] = "EMISSIVE",
    };
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        if (maps[kind].image == SCENE_NONE || !names[kind]) continue;
        if (kind != SCENE_MAP_BASE_COLOR && program->shader != SHADER_PBR) continue;
        if (kind == SCENE_MAP_OCCLUSION &&
            same_lookup(&maps[kind], &maps[SCENE_MAP_METALLIC_ROUGHNESS])) {
            fputs("#define OCCLUSION_MAP texel\n", text);
            continue;
        }
        fprintf(text, "layout(binding = %d) uniform sampler2D map%d;\n", kind, kind);
        fprintf(text, "#define %s_MAP texture(map%d, uv%u)\n", names[kind], kind,
                maps[kind].uv_set);
        program->maps |= 1U << kind;
        program->attributes |= 1U << (ATTRIBUTE_UV0 + maps[kind].uv_set);
        if (kind == SCENE_MAP_NORMAL) program->attributes |= 1U << ATTRIBUTE_TANGENT;
    }
}

static void define_constant(FILE *text, const char *name, const float *values, int count) {
    static const char *const types[] = {"", "float", "vec2", "vec3", "vec4"};
    fprintf(text, "#define %s %s(", name, types[count]);
    for (int i = 0; i < count; i++) fprintf(text, "%s%.8e", i ? ", " : "", values[i]);
    fputs(")\n", text);
}

static void define_material(FILE *text, const GlslVariant *variant, GlslProgram *program) {
    const SceneMaterial *material = variant->material;
    fprintf(text, "#define DEPTH_ONLY %d\n#define BLEND %d\n#define DOUBLE_SIDED %d\n",
            variant->pass == GLSL_DEPTH, material->alpha_mode == SCENE_BLEND,
            material->double_sided);
    define_constant(text, "BASE_COLOR", material->base_color, 4);
    if (tests_alpha(variant)) define_constant(text, "CUTOFF", &material->alpha_cutoff, 1);
    if (program->shader == SHADER_PBR) {
        define_constant(text, "EMISSIVE", material->emissive, 3);
        define_constant(text, "METALLIC", &material->metallic, 1);
        define_constant(text, "ROUGHNESS", &material->roughness, 1);
        define_constant(text, "NORMAL_SCALE", &material->normal_scale, 1);
        define_constant(text, "OCCLUSION_STRENGTH", &material->occlusion_strength, 1);
    }
    if (program->shader != SHADER_UNLIT) program->attributes |= 1U << ATTRIBUTE_NORMAL;
    if (variant->vertex_colors) program->attributes |= 1U << ATTRIBUTE_COLOR;
    define_maps(text, material->maps, program);
}

/* Leaves out what cannot matter, so that more variants share a program. */
static void define_variant(FILE *text, const GlslVariant *variant, GlslProgram *program) {
    static const char *const attributes[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_NORMAL] = "NORMALS", [ATTRIBUTE_TANGENT] = "TANGENTS",
        [ATTRIBUTE_COLOR] = "COLORS",   [ATTRIBUTE_UV0] = "UV0",
        [ATTRIBUTE_UV1] = "UV1",
    };
    fprintf(text, "#version 450 core\n#define CENTROID %s\n#define PBR %d\n#define LIT %d\n",
            variant->multisampled ? "centroid" : "", program->shader == SHADER_PBR,
            program->shader == SHADER_LIT);
    if (program->needs_fragments) define_material(text, variant, program);
    for (int i = ATTRIBUTE_NORMAL; i < ATTRIBUTE_COUNT; i++)
        fprintf(text, "#define %s %u\n", attributes[i], program->attributes >> i & 1);
}

bool glsl_program_init(GlslProgram *program, const GlslVariant *variant, tw_error *error) {
    *program = (GlslProgram){
        .shader = effective_shader(variant),
        .attributes = 1U << ATTRIBUTE_POSITION,
        .needs_fragments = variant->pass != GLSL_DEPTH || tests_alpha(variant),
    };
    size_t size;
    FILE *text = open_memstream(&program->definitions, &size);
    if (!text) return TW_OUT_OF_MEMORY(error);
    define_variant(text, variant, program);
    return (fclose(text) == 0 && program->definitions) || TW_OUT_OF_MEMORY(error);
}

void glsl_program_free(GlslProgram *program) {
    free(program->definitions);
    program->definitions = NULL;
}

char *glsl_source(const GlslProgram *program, GlslStage stage) {
    const bool vertex = stage == GLSL_VERTEX;
    char *source;
    const int length =
        asprintf(&source, "%s#define VARYING CENTROID %s\n%s%s", program->definitions,
                 vertex ? "out" : "in", varyings_text, vertex ? vertex_text : fragment_text);
    return length < 0 ? NULL : source;
}
