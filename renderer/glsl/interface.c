/* Matching by name lets a shader declare any of the uniforms, in any order and in any blocks. What
   matches nothing is refused, since it would silently read zeros or another value. */
#include "renderer/glsl/interface.h"

#include <stddef.h>

#include "base/names.h"
#include "spirv/module.h"

typedef struct Input {
    const char *name;
    uint32_t floats;
} Input;

static const Input inputs[GLSL_LOCATION_COUNT] = {
    {"position", 3},     {"normal", 3},       {"uv", 2},
    {"vertex_color", 4}, {"tangent", 4},      {"metallic_roughness_uv", 2},
    {"normal_uv", 2},    {"occlusion_uv", 2}, {"emissive_uv", 2},
};

typedef struct Uniform {
    uint32_t offset, floats;
} Uniform;

#define UNIFORM_ROW(name, floats) {offsetof(GlslUniforms, name), floats},
#define UNIFORM_NAME(name, floats) #name,
static const Uniform uniforms[] = {GLSL_UNIFORMS(UNIFORM_ROW)};
static const char *const uniform_words[] = {GLSL_UNIFORMS(UNIFORM_NAME)};
static const NameTable uniform_names = {"uniform", sizeof uniforms / sizeof *uniforms,
                                        names_describe_word, uniform_words};

static const char *const sampler_words[GLSL_MAP_COUNT] = {
    "base_color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map"};
static const NameTable sampler_names = {"sampler", GLSL_MAP_COUNT, names_describe_word,
                                        sampler_words};

static const char *const type_names[] = {[1] = "float", "vec2", "vec3", "vec4"};

typedef struct Binder {
    Job job;
    Module module;
    GlslShader *shader;
} Binder;

#define REQUIRE(condition, ...) JOB_REQUIRE(&binder->job, condition, __VA_ARGS__)

static uint32_t word(const Binder *binder, const uint32_t *instruction, uint32_t index) {
    return module_word(&binder->module, instruction, index);
}

/* The definition of the id in one of an instruction's words. */
static const uint32_t *follow(const Binder *binder, const uint32_t *instruction, uint32_t index) {
    return module_definition(&binder->module, word(binder, instruction, index));
}

/* Whether a name or a decoration is that of an id, or of one member of it. */
static bool is_about(const Binder *binder, const uint32_t *note, uint32_t id, uint32_t member) {
    return word(binder, note, 1) == id && (member == NO_MEMBER || word(binder, note, 2) == member);
}

static const char *name_of(const Binder *binder, uint32_t id, uint32_t member) {
    const Module *module = &binder->module;
    const bool whole = member == NO_MEMBER;
    for (const uint32_t *at = module->first; at < module->functions; at += length_of(at)) {
        if (op_of(at) == (whole ? SpvOpName : SpvOpMemberName) && is_about(binder, at, id, member))
            return module_text(module, at, whole ? 2 : 3);
    }
    return "";
}

static void redecorate(Binder *binder, uint32_t id, uint32_t member, Decoration wanted) {
    const Module *module = &binder->module;
    const bool whole = member == NO_MEMBER;
    const uint32_t kind_at = whole ? 2 : 3;
    for (const uint32_t *at = module->first; at < module->functions; at += length_of(at)) {
        if (op_of(at) == (whole ? SpvOpDecorate : SpvOpMemberDecorate) &&
            is_about(binder, at, id, member) && length_of(at) > kind_at + 1 &&
            at[kind_at] == wanted.kind)
            binder->shader->words[at - binder->shader->words + kind_at + 1] = wanted.value;
    }
}

static void rebind(Binder *binder, uint32_t id, uint32_t binding) {
    redecorate(binder, id, NO_MEMBER, (Decoration){SpvDecorationDescriptorSet, .value = 0});
    redecorate(binder, id, NO_MEMBER, (Decoration){SpvDecorationBinding, .value = binding});
}

static const Decoration *decoration_of(const Binder *binder, uint32_t id, SpvDecoration kind) {
    return module_decoration(&binder->module, id, NO_MEMBER, kind);
}

/* The floats of a scalar or a vector of them, and 0 for any other type. */
static uint32_t floats_of(const Binder *binder, const uint32_t *type) {
    const bool is_vector = op_of(type) == SpvOpTypeVector;
    const uint32_t *scalar = is_vector ? follow(binder, type, 2) : type;
    if (op_of(scalar) != SpvOpTypeFloat || word(binder, scalar, 2) != 32) return 0;
    return is_vector ? word(binder, type, 3) : 1;
}

static uint32_t find_name(Binder *binder, const NameTable *table, const char *name) {
    uint32_t index = 0;
    REQUIRE(names_find(table, name, strlen(name), &index, NULL), "there is no %s '%s', only %s",
            table->noun, name, names_join(table, UINT32_MAX, ", ").text);
    return index;
}

static uint32_t location_of(Binder *binder, uint32_t id) {
    const Decoration *location = decoration_of(binder, id, SpvDecorationLocation);
    REQUIRE(location && !decoration_of(binder, id, SpvDecorationComponent),
            "'%s' must be a vector with a location of its own", name_of(binder, id, NO_MEMBER));
    return location->value;
}

static void check_input(Binder *binder, uint32_t id, const uint32_t *type) {
    const char *name = name_of(binder, id, NO_MEMBER);
    const uint32_t location = location_of(binder, id), floats = floats_of(binder, type);
    for (uint32_t other = 0; other < GLSL_LOCATION_COUNT; other++) {
        REQUIRE(other == location || strcmp(name, inputs[other].name) != 0,
                "the input '%s' is at location %u, not %u", name, other, location);
    }
    REQUIRE(location < GLSL_LOCATION_COUNT, "the input '%s' has location %u, but the last is %d",
            name, location, GLSL_LOCATION_COUNT - 1);
    const Input *input = &inputs[location];
    REQUIRE(floats == input->floats || (floats == 3 && input->floats == 4),
            "the input '%s' has the wrong type for location %u, which holds `%s %s`", name,
            location, type_names[input->floats], input->name);
}

static void check_output(Binder *binder, uint32_t id, const uint32_t *type) {
    const uint32_t floats = floats_of(binder, type);
    REQUIRE(location_of(binder, id) == 0 && floats >= 3,
            "the output '%s' must be a vec4 or a vec3 at location 0",
            name_of(binder, id, NO_MEMBER));
    binder->shader->gives_alpha = floats == 4;
}

static void bind_block(Binder *binder, uint32_t id, const uint32_t *type) {
    REQUIRE(op_of(type) == SpvOpTypeStruct && decoration_of(binder, type[1], SpvDecorationBlock),
            "storage buffers and arrays of blocks are not available");
    for (uint32_t member = 0; member + 2 < length_of(type); member++) {
        const char *name = name_of(binder, type[1], member);
        const Uniform *uniform = &uniforms[find_name(binder, &uniform_names, name)];
        REQUIRE(floats_of(binder, follow(binder, type, member + 2)) == uniform->floats,
                "the uniform '%s' must be a %s", name, type_names[uniform->floats]);
        redecorate(binder, type[1], member,
                   (Decoration){SpvDecorationOffset, .value = uniform->offset});
    }
    rebind(binder, id, 0);
}

static bool is_plain_sampler(const Binder *binder, const uint32_t *type) {
    enum { TEXEL_TYPE = 2, DIMENSIONS, DEPTH, ARRAYED, MULTISAMPLED };
    if (op_of(type) != SpvOpTypeSampledImage) return false;
    const uint32_t *image = follow(binder, type, 2);
    return floats_of(binder, follow(binder, image, TEXEL_TYPE)) == 1 &&
           word(binder, image, DIMENSIONS) == SpvDim2D && !word(binder, image, DEPTH) &&
           !word(binder, image, ARRAYED) && !word(binder, image, MULTISAMPLED);
}

static void bind_sampler(Binder *binder, uint32_t id, const uint32_t *type) {
    const char *name = name_of(binder, id, NO_MEMBER);
    rebind(binder, id, find_name(binder, &sampler_names, name));
    REQUIRE(is_plain_sampler(binder, type), "'%s' must be a sampler2D", name);
}

static void bind_variable(Binder *binder, const uint32_t *variable) {
    const uint32_t id = word(binder, variable, 2),
                   *type = follow(binder, follow(binder, variable, 1), 3);
    if (decoration_of(binder, id, SpvDecorationBuiltIn)) return;
    switch (word(binder, variable, 3)) {
    case SpvStorageClassInput:
        check_input(binder, id, type);
        break;
    case SpvStorageClassOutput:
        check_output(binder, id, type);
        break;
    case SpvStorageClassUniformConstant:
        bind_sampler(binder, id, type);
        break;
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
        bind_block(binder, id, type);
        break;
    default:
        REQUIRE(variable[3] == SpvStorageClassPrivate, "storage buffers are not available");
    }
}

/* The binder belongs to the caller, so that its members keep their values after a jump back. */
static __attribute__((noinline)) bool bind_variables(Binder *binder) {
    if (setjmp(binder->job.failure)) return false;
    const SpirvSource source = {binder->shader->words, .word_count = binder->shader->word_count};
    binder->module = module_read(&binder->job, &source, SpvExecutionModelFragment);
    for (const uint32_t *at = binder->module.first; at < binder->module.functions;
         at += length_of(at)) {
        if (op_of(at) == SpvOpVariable) bind_variable(binder, at);
    }
    return true;
}

bool glsl_interface_bind(GlslShader *shader, tw_error *error) {
    Binder binder = {.job.error = error, .shader = shader};
    const bool bound = bind_variables(&binder);
    pool_free(&binder.job.scratch);
    return bound;
}
