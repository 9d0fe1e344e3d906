/* The fields of a draw's samplers, fixed state and vertices. */
#include "capture/format.h"
#include "raster/fetch.h"

void code_rect(Coder *coder, tw_rect *rect) {
    CODE(coder, rect->x);
    CODE(coder, rect->y);
    CODE(coder, rect->width);
    CODE(coder, rect->height);
}

void code_sampler(Coder *coder, tw_sampler *sampler) {
    CODE(coder, sampler->wrap_u);
    CODE(coder, sampler->wrap_v);
    CODE(coder, sampler->wrap_w);
    CODE(coder, sampler->magnify);
    CODE(coder, sampler->minify);
    CODE(coder, sampler->mip);
    CODE(coder, sampler->anisotropy);
    CODE(coder, sampler->compare);
    CODE(coder, sampler->has_greatest_level);
    CODE(coder, sampler->unnormalized);
    code_floats(coder, sampler->border, 4);
    CODE_FLOAT(coder, sampler->bias);
    CODE_FLOAT(coder, sampler->least_level);
    CODE_FLOAT(coder, sampler->greatest_level);
}

static void code_stencil_face(Coder *coder, tw_stencil_face *face) {
    CODE(coder, face->compare);
    CODE(coder, face->on_fail);
    CODE(coder, face->on_depth_fail);
    CODE(coder, face->on_pass);
    CODE(coder, face->reference);
    CODE(coder, face->ignored_bits);
    CODE(coder, face->protected_bits);
}

static void code_equation(Coder *coder, tw_equation *equation) {
    CODE(coder, equation->source);
    CODE(coder, equation->destination);
    CODE(coder, equation->op);
}

static void code_rasterization(Coder *coder, tw_pipeline *state) {
    CODE(coder, state->tessellation_level);
    CODE(coder, state->cull);
    CODE(coder, state->clockwise_front);
    CODE(coder, state->last_provokes);
    CODE(coder, state->polygon_mode);
    CODE(coder, state->line_mode);
    CODE_FLOAT(coder, state->stroke_width);
    CODE(coder, state->centroid);
    CODE(coder, state->masked_samples);
    /* The shaders may ask for it too. */
    CODED(coder, state->sample_shading,
          code_number(coder, state->sample_shading, 1) || state->sample_shading);
}

static void code_depth_and_stencil(Coder *coder, tw_pipeline *state) {
    CODE(coder, state->depth_test);
    CODE(coder, state->depth_read_only);
    CODE(coder, state->depth_clamp);
    CODE(coder, state->depth_clip);
    CODE_FLOAT(coder, state->depth_bias.constant);
    CODE_FLOAT(coder, state->depth_bias.slope);
    CODE_FLOAT(coder, state->depth_bias.clamp);
    code_stencil_face(coder, &state->stencil_front);
    code_stencil_face(coder, &state->stencil_back);
}

void code_fixed_state(Coder *coder, tw_pipeline *state) {
    code_rasterization(coder, state);
    code_depth_and_stencil(coder, state);
    CODE(coder, state->blend);
    CODE(coder, state->logic_op);
    code_floats(coder, state->blend_constant, 4);
    for (tw_target *target = state->targets; target < state->targets + TW_MAX_COLORS; target++) {
        CODE(coder, target->blends);
        code_equation(coder, &target->color);
        code_equation(coder, &target->alpha);
        CODE(coder, target->protected_channels);
    }
}

static void code_vertex_buffers(Coder *coder, tw_vertices *vertices) {
    tw_vertex_buffer *buffers =
        CODE_ARRAY(coder, vertices->buffers, vertices->buffer_count, TW_MAX_VERTEX_BUFFERS);
    for (uint32_t i = 0; i < vertices->buffer_count; i++) {
        tw_vertex_buffer *buffer = &buffers[i];
        bool is_read = false;
        for (uint32_t a = 0; a < vertices->attribute_count; a++)
            is_read |= vertices->attributes[a].buffer == i;
        const MemoryRange range =
            coder->range(coder, (MemoryRange){buffer->data, is_read ? buffer->bytes : 0});
        CODED(coder, buffer->data, range.data);
        CODED(coder, buffer->bytes, range.bytes);
        CODE(coder, buffer->stride);
        CODE(coder, buffer->rate);
        CODE(coder, buffer->divisor);
    }
}

void code_vertices(Coder *coder, tw_vertices *vertices) {
    CODE(coder, vertices->topology);
    CODE(coder, vertices->assembly);
    CODE(coder, vertices->count);
    CODE(coder, vertices->restart);
    CODED(coder, vertices->first_vertex,
          code_number(coder, (uint32_t)vertices->first_vertex, UINT32_MAX));
    CODE(coder, vertices->first_instance);
    CODE(coder, vertices->packs_instances);
    CODE(coder, vertices->index_bytes);
    const size_t bytes = (size_t)vertices->count * index_bytes(vertices);
    const MemoryRange indices = coder->range(coder, (MemoryRange){vertices->indices, bytes});
    if (CODER_REQUIRE(coder, !indices.data || indices.bytes >= bytes,
                      "its indices lie outside their buffer"))
        CODED(coder, vertices->indices, indices.data);
    tw_vertex_attribute *attributes = CODE_ARRAY(
        coder, vertices->attributes, vertices->attribute_count, TW_MAX_VERTEX_ATTRIBUTES);
    for (uint32_t i = 0; i < vertices->attribute_count; i++) {
        CODE(coder, attributes[i].format);
        CODE(coder, attributes[i].buffer);
        CODE(coder, attributes[i].offset);
        CODE(coder, attributes[i].floats);
        CODE(coder, attributes[i].varyings_only);
    }
    code_vertex_buffers(coder, vertices);
}
