/* Holds the figures of shaders/costs.h to what the SPIR-V path counts for the same formulas. */
#include <math.h>
#include <stdlib.h>

#include "tests/shading/twins.h"
#include "tests/spirv/compiled.h"

typedef struct Case {
    const char *shader;
    uint32_t features;
} Case;

/* A factor that no map multiplies is the same for a whole draw. A compiler for a GPU would work out
   what follows from it only once, which the built-in shaders do not. So most cases have maps. */
enum { WITH_MAPS = WITH_BASE_MAP | WITH_FINISH_MAP, WITH_MORE_MAPS = WITH_MAPS | WITH_EXTENDED };

static const Case cases[] = {
    {"forward", WITH_UNLIT},
    {"forward", WITH_UNLIT | WITH_BASE_MAP | WITH_TRANSFORMED},
    {"forward", WITH_UNLIT | WITH_BASE_MAP | WITH_COLORS | WITH_BLENDED},
    {"forward", WITH_LIT | WITH_BASE_MAP | WITH_SUN},
    {"forward", WITH_LIT | WITH_BASE_MAP | WITH_SUN | WITH_TONE_MAPPED},
    {"forward", WITH_LIT | WITH_BASE_MAP | WITH_LAMPS},
    {"forward", WITH_LIT | WITH_BASE_MAP | WITH_POINTS},
    {"forward", WITH_MAPS | WITH_SUN},
    {"forward", WITH_MAPS | WITH_SUN | WITH_HALF},
    {"forward", WITH_MAPS | WITH_SUN | WITH_NORMAL_MAP},
    {"forward", WITH_MAPS | WITH_SUN | WITH_OCCLUSION_MAP | WITH_EMISSIVE_MAP},
    {"forward", WITH_MAPS | WITH_ENVIRONMENT},
    {"forward", WITH_MAPS | WITH_ENVIRONMENT | WITH_GLOSSY},
    {"forward", WITH_MAPS | WITH_LAMPS},
    {"forward", WITH_MAPS | WITH_POINTS},
    {"forward", WITH_MAPS | WITH_POINTS | WITH_HALF},
    {"mesh_alpha", WITH_BASE_MAP | WITH_COLORS},
    {"glass", WITH_MAPS | WITH_BLENDED},
    {"glass", WITH_MAPS | WITH_BLENDED | WITH_BACKDROP},
    {"extended", WITH_MORE_MAPS | WITH_ENVIRONMENT},
    {"extended", WITH_MORE_MAPS | WITH_ENVIRONMENT | WITH_CLEARCOAT | WITH_EMISSIVE_MAP},
    {"extended", WITH_MORE_MAPS | WITH_ENVIRONMENT | WITH_SHEEN},
    {"extended", WITH_MORE_MAPS | WITH_ENVIRONMENT | WITH_IRIDESCENCE},
    {"extended", WITH_MORE_MAPS | WITH_ENVIRONMENT | WITH_ANISOTROPY},
    {"extended", WITH_MORE_MAPS | WITH_SUN},
    {"extended", WITH_MORE_MAPS | WITH_LAMPS},
    {"extended", WITH_MORE_MAPS | WITH_POINTS | WITH_CLEARCOAT},
    {"extended", WITH_MORE_MAPS | WITH_LAMPS | WITH_SHEEN},
    {"extended", WITH_MORE_MAPS | WITH_SUN | WITH_SHEEN},
    {"extended", WITH_MORE_MAPS | WITH_LAMPS | WITH_ANISOTROPY},
    {"extended_glass", WITH_MORE_MAPS | WITH_SUN | WITH_BLENDED},
    {"extended_glass", WITH_MORE_MAPS | WITH_SUN | WITH_BLENDED | WITH_BACKDROP | WITH_VOLUME},
    {"deferred_extended", WITH_MORE_MAPS | WITH_ENVIRONMENT},
    {"skybox", WITH_TONE_MAPPED},
    {"ground_shadow", 0},
    {"mesh_varyings", WITH_VOLUME},
    {"xray", 0},
    {"deferred_surface", WITH_MAPS},
    {"deferred_light", WITH_SUN},
    {"deferred_color", WITH_TONE_MAPPED},
    {"copy_texture", 0},
    {"mesh_position", 0},
    {"mesh_position", WITH_MORPHED},
    {"mesh_position", WITH_SKINNED},
    {"mesh_position", WITH_DISPLACED},
    {"mesh_varyings", WITH_PLACED},
    {"mesh_varyings", WITH_SKINNED},
    {"mesh_varyings", WITH_NORMAL_MAP},
    {"mesh_varyings", WITH_NORMAL_MAP | WITH_SKINNED},
    {"mesh_position", WITH_SKINNED | WITH_INFLUENCED},
    {"mesh_varyings", WITH_SKINNED | WITH_INFLUENCED},
    {"mesh_varyings", WITH_MORPHED | WITH_MORPHED_UVS},
    {"mesh_varyings", WITH_MORPHED | WITH_MORPHED_COLORS | WITH_COLORS},
    {"mesh_levels", 0},
    {"screen_position", 0},
    {"raise_spike", 0},
};

/* What one of the twins did. */
typedef struct Outcome {
    tw_meter meter;
    uint32_t lanes; /* of the call that is reporting */
    double per_lane[TW_OPERATION_COUNT];
    tw_lanes results[TWIN_RESULTS];
} Outcome;

static void add_up(tw_meter *meter, const tw_operations *each, const uint32_t *mask) {
    Outcome *outcome = (Outcome *)meter;
    for (uint32_t i = 0; i < outcome->lanes; i++) {
        for (int kind = 0; (!mask || mask[i]) && kind < TW_OPERATION_COUNT; kind++)
            outcome->per_lane[kind] += (double)each->count[kind] / TWIN_LANES;
    }
}

/* Textures whose texels are a formula of the coordinates. */
typedef struct Textures {
    tw_texture_unit unit;
    const SpirvTexture *slots; /* by binding; NULL if they are the same */
} Textures;

static void sample(const tw_texture_unit *unit, const tw_coordinates *at, const tw_lookup *lookups,
                   uint32_t count) {
    const SpirvTexture *slots = ((const Textures *)unit)->slots;
    for (const tw_lookup *lookup = lookups; lookup < lookups + count; lookup++) {
        const uint32_t slot = slots ? slots[lookup->binding].image_slot / 2 : lookup->binding;
        for (uint32_t k = 0; k < 4; k++) {
            for (uint32_t i = 0; lookup->channels >> k & 1 && i < TWIN_LANES; i++)
                lookup->out[k][i] =
                    0.6F + 0.35F * sinf(3 * at->u[i] + 2 * at->v[i] + (float)(4 * slot + k) +
                                        (at->level ? at->level[i] : 0));
        }
    }
}

static void sample_for(const tw_fragment_batch *batch, const tw_coordinates *at,
                       const tw_lookup *lookups, uint32_t count) {
    tw_sample(batch->textures, at, lookups, count);
}

/* The slots that the twin's four inputs and four results stand for. */
static const uint32_t slots[4] = {TW_SLOT_COLOR, GBUFFER_BASE, GBUFFER_NORMAL, GBUFFER_LIGHT};

static void run_fragments(void (*shader)(const tw_fragment_batch *), TwinInputs *in,
                          tw_fragment_batch batch, Outcome *outcome) {
    static tw_lanes stored[TW_SLOT_COUNT][4], out[TW_SLOT_COUNT][4];
    uint32_t live[TWIN_LANES / 4], sample_mask[TW_BATCH_LANES];
    for (uint32_t i = 0; i < TWIN_LANES / 4; i++) live[i] = 15;
    memset(out, 0, sizeof out);
    for (size_t k = 0; k < 4; k++)
        memcpy(stored[slots[k]], in->lanes[AT_STORED + 4 * k], sizeof *stored);
    memcpy(stored[TW_SLOT_DEPTH], in->z, sizeof in->z);
    shader(&(tw_fragment_batch){TWIN_LANES, TWIN_LANES, batch.uniforms, 0, live, in->x, in->y,
                                in->z, in->facing, batch.varying, batch.varying, stored, out,
                                sample_for, .sample_mask = sample_mask, .textures = batch.textures,
                                .meter = &outcome->meter});
    for (size_t k = 0; k < 4; k++) memcpy(outcome->results[4 * k], out[slots[k]], sizeof *out);
}

static void run_vertices(void (*shader)(const tw_vertex_batch *), const TwinInputs *in,
                         Outcome *outcome) {
    tw_vertex_batch batch = {TWIN_LANES, TWIN_LANES, &in->draw, .out = outcome->results,
                             .meter = &outcome->meter};
    /* A mesh starts with its position, so the coordinates take the place that it has in GLSL. */
    DrawUniforms draw = in->draw;
    ShaderMaterial surface = in->surface;
    surface.attributes.uv[0] = AT_POSITION;
    draw.surface = &surface;
    batch.uniforms = &draw;
    for (int k = 0; k < TWIN_INPUTS; k++)
        batch.attribute[k] = in->lanes[k % AT_POSITION < 4 ? k ^ AT_POSITION : k];
    shader(&batch);
}

static void run_spikes(TwinInputs *in, Outcome *outcome) {
    static const int places[3][2] = {
        {AT_POSITION, AT_NORMAL}, {AT_STORED, AT_TANGENT}, {AT_STORED + 4, AT_JOINTS + 4}};
    in->surface.attributes.normal = 3;
    outcome->lanes = 1;
    for (size_t i = 0; i < TWIN_LANES; i++) {
        float corners[3][6], out[SPIKE_TRIANGLES][3][TW_MAX_ATTRIBUTES];
        for (int c = 0; c < 3; c++) {
            for (int k = 0; k < 6; k++) corners[c][k] = in->lanes[places[c][k / 3] + k % 3][i];
        }
        shader_raise_spike(&(tw_amplification){
            &in->draw, 0, {corners[0], corners[1], corners[2]}, out, &outcome->meter});
        for (int k = 0; k < 3; k++) {
            outcome->results[k][i] = out[0][2][k];
            for (int side = 0; side < SPIKE_TRIANGLES; side++)
                outcome->results[4 + 4 * side + k][i] = out[side][0][3 + k];
        }
    }
}

#define RUN_VERTICES(name) \
    if (!strcmp(shader, #name)) run_vertices(set->name, in, outcome);
#define FIND_FRAGMENTS(name) \
    if (!strcmp(shader, #name)) fragments = set->name;

/* Returns the file that has the twin. */
static const char *run_built_in(const char *shader, TwinInputs *in, Outcome *outcome) {
    const ShaderSet *set = shader_set(TW_ISA_PORTABLE);
    void (*fragments)(const tw_fragment_batch *) = NULL;
    VERTEX_SHADERS(RUN_VERTICES)
    FRAGMENT_SHADERS(FIND_FRAGMENTS)
    if (!strcmp(shader, "raise_spike")) run_spikes(in, outcome);
    if (!fragments) return "builtin_vertex.glsl";
    const void *uniforms = &in->draw;
    if (fragments == set->copy_texture) uniforms = &in->copy;
    if (fragments == set->deferred_light || fragments == set->deferred_color ||
        fragments == set->skybox)
        uniforms = &in->frame;
    const Textures textures = {{.sample = sample}, NULL};
    run_fragments(
        fragments, in,
        (tw_fragment_batch){.uniforms = uniforms, .varying = in->lanes, .textures = &textures.unit},
        outcome);
    return "builtin_fragment.glsl";
}

static void run_twin(const char *source, TwinInputs *in, Outcome *outcome) {
    tw_error error;
    SpirvBinding layout[TWIN_BINDINGS];
    for (uint32_t i = 0; i < TWIN_BINDINGS; i++) layout[i] = (SpirvBinding){0, i, 2 * i, 2};
    const SpirvPipelineDesc desc = {.fragment = compile_glsl("frag", FORM_PLAIN, source),
                                    .bindings = layout,
                                    .binding_count = TWIN_BINDINGS,
                                    .isa = TW_ISA_PORTABLE,
                                    .fragment_only = true};
    SpirvPipeline *pipeline = spirv_pipeline_create(&desc, &error);
    ck_assert_msg(pipeline, "%s", error.message);
    const SpirvInterface *interface = spirv_pipeline_interface(pipeline);
    static tw_lanes varyings[TWIN_INPUTS];
    for (uint32_t i = 0; i < interface->pipeline.varying_count; i++)
        memcpy(varyings[i], in->lanes[interface->varying_components[i]], sizeof(tw_lanes));
    const SpirvBuffer buffers[SLOT_COUNT] = {
        [0] = {in->lamps, sizeof in->lamps},     [2] = {in->points, sizeof in->points},
        [4] = {in->joints, sizeof in->joints},   [6] = {in->deltas, sizeof in->deltas},
        [8] = {in->heights, sizeof in->heights}, [10] = {in->influences, sizeof in->influences}};
    uint32_t uniforms[256];
    ck_assert_uint_le(interface->uniform_words, sizeof uniforms / sizeof *uniforms);
    SpirvDraw draw = {pipeline, buffers, SLOT_COUNT, .uniforms = uniforms};
    for (int k = 0; k < 4; k++) draw.color_slots[k] = (uint8_t)slots[k];
    spirv_draw_prepare(&draw);
    const Textures textures = {{.sample = sample}, interface->textures};
    run_fragments(
        interface->pipeline.shader.fragment, in,
        (tw_fragment_batch){.uniforms = &draw, .varying = varyings, .textures = &textures.unit},
        outcome);
    spirv_pipeline_destroy(pipeline);
}

START_TEST(a_built_in_shader_costs_what_its_twin_in_glsl_does) {
    static const char *const kinds[] = {"arithmetic", "half", "special", "texture", "load"};
    static TwinInputs in;
    static Outcome own, twin;
    const Case *each = &cases[_i];
    own = twin = (Outcome){{.count = add_up}, .lanes = TWIN_LANES};
    twin_inputs_fill(&in, each->features);
    char *source = twin_source(&in, run_built_in(each->shader, &in, &own), each->shader);
    run_twin(source, &in, &twin);
    free(source);
    ck_assert(own.meter.reports && !own.meter.incomplete);
    /* The built-in shaders' square roots are rough, and GLSL's mediump does not round here. */
    const float tolerance = each->features & WITH_HALF ? 0.02F : 0.004F;
    for (int k = 0; k < TWIN_RESULTS; k++) {
        for (int i = 0; i < TWIN_LANES; i++) {
            const float a = own.results[k][i], b = twin.results[k][i];
            if (!(fabsf(a - b) <= tolerance * fmaxf(fabsf(b), 0.25F)))
                ck_abort_msg("%s gives %g for result %d of lane %d, and GLSL %g", each->shader, a,
                             k, i, b);
        }
    }
    /* Two parts may have a term in common, which a compiler works out only once. */
    for (int kind = 0; kind < TW_OPERATION_COUNT; kind++) {
        const double a = own.per_lane[kind], b = twin.per_lane[kind];
        ck_assert_msg(fabs(a - b) <= 0.02 * b, "%s reports %g %s operations, and GLSL has %g",
                      each->shader, a, kinds[kind], b);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_built_in_shader_costs_what_its_twin_in_glsl_does, 0,
                        sizeof cases / sizeof *cases);
}
