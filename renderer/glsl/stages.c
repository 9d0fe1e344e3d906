/* Hands a batch of the renderer's to the translated shader, in the form that it expects. Changing
   the form is no work that a GPU would do, and is not counted. */
#include "renderer/glsl/draws.h"
#include "shaders/costs.h"

/* For a mesh that lacks the attribute. The tangent lies along no axis, since code that makes it
   perpendicular to a normal fails where the two are parallel. */
static const float missing[GLSL_LOCATION_COUNT][4] = {
    [GLSL_COLOR] = {1, 1, 1, 1}, [GLSL_TANGENT] = {0.8F, 0.36F, 0.48F, 1}};

static void fill(const tw_fragment_batch *batch, float *lanes, float value) {
    TW_EACH_LANE (i, batch) lanes[i] = value;
}

static void find_input(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                       uint32_t component, float *lanes) {
    const uint32_t k = component % 4;
    const int32_t varying = glsl_varying_of(surface, component), map = glsl_map_at(component / 4);
    if (varying == ABSENT) {
        fill(batch, lanes, missing[component / 4][k]);
    } else if (map != ABSENT && surface->maps[map].transformed) {
        const float *row = surface->maps[map].transform[k];
        tw_lanes *uv = batch->varying + varying - k;
        TW_EACH_LANE (i, batch) lanes[i] = uv[0][i] * row[0] + (uv[1][i] * row[1] + row[2]);
        count_part(batch->meter, PART_ARITHMETIC, 2);
    } else {
        memcpy(lanes, batch->varying[varying], batch->lanes * sizeof *lanes);
    }
}

/* The renderer's depth is reversed, and its clip space is scaled. GLSL gets the usual ones. */
static void run(const tw_fragment_batch *batch, void (*stage)(const tw_fragment_batch *)) {
    const DrawUniforms *uniforms = batch->uniforms;
    const FrameUniforms *frame = uniforms->frame;
    const SpirvInterface *interface = uniforms->glsl->shared->interface;
    tw_lanes inputs[4 * GLSL_LOCATION_COUNT], x, y, z, inverse_w;
    tw_fragment_batch given = *batch;
    given.uniforms = &uniforms->glsl->spirv;
    given.varying = given.centered = inputs;
    for (uint32_t i = 0; i < interface->pipeline.varying_count; i++)
        find_input(batch, uniforms->surface, interface->varying_components[i], inputs[i]);
    if (frame->corner[0] != 0 || frame->corner[1] != 0) {
        TW_EACH_LANE (i, batch) {
            x[i] = batch->x[i] + frame->corner[0];
            y[i] = batch->y[i] + frame->corner[1];
        }
        given.x = x;
        given.y = y;
    }
    if (interface->pipeline.needs_z) {
        TW_EACH_LANE (i, batch) {
            z[i] = 1 - batch->z[i];
            inverse_w[i] = batch->inverse_w[i] / frame->clip_unit;
        }
        given.z = z;
        given.inverse_w = inverse_w;
    }
    stage(&given);
}

/* Adds to `kept` the samples that a masked material keeps, by the core's rules for TW_ALPHA_TEST
   and TW_ALPHA_TO_COVERAGE. It overwrites the batch's alpha. */
static void find_mask(const tw_fragment_batch *batch, uint32_t *kept) {
    const GlslDraw *draw = ((const DrawUniforms *)batch->uniforms)->glsl;
    const GlslDraws *glsl = draw->shared;
    const float *alpha = batch->out[0][3];
    glsl->built_in->mesh_alpha(batch);
    for (uint32_t s = 0; s < glsl->samples; s++) {
        const float needed = glsl->alpha_to_coverage ? ((float)s + 0.5F) / (float)glsl->samples
                                                     : draw->state->pipelines[0].alpha_cutoff;
        TW_EACH_LANE (i, batch) kept[i] |= (uint32_t)(needed <= alpha[i]) << s;
    }
}

/* Keeps only the samples that both the stage and the material's mask do. */
static void run_masked(const tw_fragment_batch *batch, void (*stage)(const tw_fragment_batch *)) {
    uint32_t kept[TW_BATCH_LANES] = {0};
    find_mask(batch, kept);
    TW_EACH_LANE (i, batch) batch->sample_mask[i] = UINT32_MAX;
    run(batch, stage);
    TW_EACH_LANE (i, batch) batch->sample_mask[i] &= kept[i];
}

void glsl_shade_coverage(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    (uniforms->surface->masked ? run_masked : run)(
        batch, uniforms->glsl->shared->interface->pipeline.shader.alpha);
}

void glsl_shade_color(const tw_fragment_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const GlslDraws *glsl = uniforms->glsl->shared;
    const tw_pipeline *own = &glsl->interface->pipeline;
    const bool masks = uniforms->surface->masked && uniforms->glsl->state->pipelines[0].discards;
    (masks ? run_masked : run)(batch, own->shader.fragment);
    if (own->writes_depth) {
        float *depth = batch->out[TW_SLOT_DEPTH][0];
        TW_EACH_LANE (i, batch) depth[i] = 1 - depth[i];
    }
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    if (!uniforms->surface->blended || !glsl->shader->gives_alpha) fill(batch, color[3], 1);
    const float exposure = uniforms->frame->exposure;
    for (int k = 0; exposure != 1 && k < 3; k++) {
        TW_EACH_LANE (i, batch) color[k][i] *= exposure;
        count_part(batch->meter, PART_ARITHMETIC, 1);
    }
    for (uint32_t k = 1; k < uniforms->frame->color_outputs; k++)
        memcpy(batch->out[TW_SLOT_COLOR + k], color, sizeof(tw_lanes[4]));
}
