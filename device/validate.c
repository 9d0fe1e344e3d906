#include "device/validate.h"

#include <math.h>

#include "device/attachments.h"
#include "raster/mesh.h"
#include "raster/pass.h"
#include "rays/bvh.h"

enum { MAX_UNITS = 1 << 30, MAX_DRAWS = 1 << 26, MAX_ATTRIBUTE_OFFSET = 1 << 30 };

bool validate_context(const tw_context_desc *desc, tw_error *error) {
    REQUIRE(desc->threads <= TW_MAX_THREADS, "a context has at most %d threads", TW_MAX_THREADS);
    REQUIRE(UP_TO(desc->isa, TW_ISA_COUNT - 1), "there is no such instruction set");
    return tw_isa_available(desc->isa) ||
           TW_FAIL(error, TW_ERROR_UNSUPPORTED, "this CPU does not run %s",
                   tw_isa_describe(desc->isa).name);
}

bool validate_texel_format(tw_format format, tw_error *error) {
    REQUIRE(tw_format_describe(format).bytes, "there is no such format");
    REQUIRE(format_bytes(format) != 12, "a format of 12 bytes is for vertex attributes only");
    return true;
}

static bool stencil_is_valid(const tw_stencil_face *face) {
    return UP_TO(face->compare, TW_COMPARE_NEVER) &&
           UP_TO(face->on_fail | face->on_depth_fail | face->on_pass, TW_STENCIL_DECREMENT_WRAP);
}

static bool validate_attribute(const tw_vertices *vertices, const tw_vertex_attribute *attribute,
                               tw_error *error) {
    REQUIRE(tw_format_describe(attribute->format).bytes, "there is no such format");
    REQUIRE(attribute->floats <= 4 && attribute->offset <= MAX_ATTRIBUTE_OFFSET,
            "it has at most 4 floats, and an offset of at most %d", MAX_ATTRIBUTE_OFFSET);
    REQUIRE(attribute->buffer < vertices->buffer_count, "there is no buffer %u", attribute->buffer);
    const tw_vertex_buffer *buffer = &vertices->buffers[attribute->buffer];
    REQUIRE(UP_TO(buffer->rate, TW_EACH_DRAW), "there is no such rate");
    REQUIRE(!buffer->data == !buffer->bytes, "its buffer needs both data and a size, or neither");
    return true;
}

static bool validate_vertices(const tw_vertices *vertices, tw_error *error) {
    REQUIRE(UP_TO(vertices->topology, TW_POINTS) && UP_TO(vertices->assembly, TW_FAN) &&
                (uint32_t)vertices->assembly < topology_corners(vertices->topology),
            "points form lists, lines also strips, and triangles also fans");
    REQUIRE(vertices->buffer_count <= TW_MAX_VERTEX_BUFFERS &&
                vertices->attribute_count <= TW_MAX_VERTEX_ATTRIBUTES &&
                (vertices->buffers || !vertices->buffer_count) &&
                (vertices->attributes || !vertices->attribute_count),
            "vertices have at most %d buffers and %d attributes, and they must be given",
            TW_MAX_VERTEX_BUFFERS, TW_MAX_VERTEX_ATTRIBUTES);
    REQUIRE((index_bytes(vertices) == 2 || index_bytes(vertices) == 4) &&
                (uintptr_t)vertices->indices % index_bytes(vertices) == 0,
            "indices have 2 or 4 bytes, and are aligned to that");
    for (uint32_t i = 0; i < vertices->attribute_count; i++) {
        if (validate_attribute(vertices, &vertices->attributes[i], error)) continue;
        tw_error_prefix(error, "attribute %u", i);
        return false;
    }
    REQUIRE(fetch_float_count(vertices) <= TW_MAX_ATTRIBUTES, "a vertex has at most %d floats",
            TW_MAX_ATTRIBUTES);
    return true;
}

static bool validate_geometry(const tw_draw *draw, tw_error *error) {
    const tw_pipeline *pipeline = draw->pipeline;
    REQUIRE(pipeline && !draw->mesh != !draw->vertices,
            "a draw needs a pipeline and a mesh, or vertices in place of the mesh");
    if (draw->vertices && !validate_vertices(draw->vertices, error)) return false;
    const tw_shader *shader = &pipeline->shader;
    REQUIRE(shader->position, "a pipeline needs a position shader");
    REQUIRE(pipeline->varying_count <= TW_MAX_VARYINGS, "a pipeline has at most %d varyings",
            TW_MAX_VARYINGS);
    REQUIRE(!pipeline->varying_count || shader->varyings, "varyings need a varying shader");
    REQUIRE(!(pipeline->flat_varyings & pipeline->linear_varyings),
            "a varying cannot be both flat and linear");
    REQUIRE(!pipeline->point_coordinates ||
                (pipeline->varying_count >= 2 && !(pipeline->flat_varyings & 3)),
            "point coordinates need varyings 0 and 1, and neither may be flat");
    REQUIRE(pipeline->clip_distance_count <= TW_MAX_CLIP_DISTANCES,
            "a pipeline has at most %d clip distances", TW_MAX_CLIP_DISTANCES);
    REQUIRE(!pipeline->needs_ids || !pipeline_amplifies(pipeline),
            "needs_ids cannot go with tessellation or amplification");
    REQUIRE(pipeline->tessellation_level <= TW_MAX_TESSELLATION,
            "the tessellation level is at most %d", TW_MAX_TESSELLATION);
    REQUIRE(!shader->tessellation || pipeline->tessellation_level,
            "a tessellation shader needs a tessellation level");
    REQUIRE(!shader->amplify || (pipeline->amplification_limit >= 1 &&
                                 pipeline->amplification_limit <= TW_MAX_AMPLIFICATION),
            "an amplification shader needs a limit from 1 to %d", TW_MAX_AMPLIFICATION);
    REQUIRE(!pipeline_amplifies(pipeline) || (draw->mesh && draw->mesh->topology == TW_TRIANGLES),
            "only triangles can be tessellated or amplified, and only those of a mesh");
    REQUIRE(draw->view_count <= TW_MAX_VIEWS && (draw->views || !draw->view_count),
            "a draw has at most %d views, and they must be given", TW_MAX_VIEWS);
    return true;
}

static bool equation_is_valid(const tw_equation *equation) {
    return UP_TO(equation->source, TW_FACTOR_SOURCE_ALPHA_SATURATE) &&
           UP_TO(equation->destination, TW_FACTOR_SOURCE_ALPHA_SATURATE) &&
           UP_TO(equation->op, TW_BLEND_OP_MAX);
}

static bool validate_merging(const tw_pipeline *pipeline, tw_error *error) {
    REQUIRE(UP_TO(pipeline->logic_op, TW_LOGIC_SET), "there is no such logic operation");
    EACH_BIT (i, pipeline_writes(pipeline) & COLOR_SLOTS) {
        const tw_target *target = &pipeline->targets[i];
        REQUIRE(equation_is_valid(&target->color) && equation_is_valid(&target->alpha) &&
                    target->protected_channels <= TW_CHANNEL_ALL,
                "target %d has no such factor, operation or channel", (int)i);
    }
    return true;
}

static bool validate_fragment_state(const tw_pipeline *pipeline, uint32_t slots, tw_error *error) {
    REQUIRE(UP_TO(pipeline->cull, TW_CULL_FRONT) && UP_TO(pipeline->depth_test, TW_COMPARE_NEVER) &&
                UP_TO(pipeline->blend, TW_BLEND_MULTIPLY) &&
                UP_TO(pipeline->alpha_mode, TW_ALPHA_SAMPLE_MASK) &&
                stencil_is_valid(&pipeline->stencil_front) &&
                stencil_is_valid(&pipeline->stencil_back),
            "there is no such cull, compare, blend, alpha or stencil mode");
    REQUIRE(UP_TO(pipeline->depth_clip, TW_CLIP_NEVER), "there is no such way to clip depth");
    REQUIRE(UP_TO(pipeline->polygon_mode, TW_POLYGON_POINT) &&
                UP_TO(pipeline->line_mode, TW_LINE_BRESENHAM),
            "there is no such polygon or line mode");
    REQUIRE(pipeline->stroke_width >= 0 && pipeline->stroke_width <= MAX_STROKE_WIDTH,
            "the stroke width is at most %d", MAX_STROKE_WIDTH);
    REQUIRE(!pipeline->alpha_mode || pipeline->shader.alpha, "an alpha mode needs an alpha shader");
    uint32_t writes = pipeline_writes(pipeline);
    REQUIRE(!((writes | pipeline->reads) & ~slots),
            "a shader reads or writes a slot that the pass lacks");
    REQUIRE(!(writes >> TW_SLOT_DEPTH), "a shader cannot write depth as a slot; set writes_depth");
    REQUIRE(
        !pipeline_does_more_than_color(pipeline) ||
            (pipeline->shader.fragment && !pipeline->alpha_mode),
        "discards, writes_depth and has_side_effects need a fragment shader, and no alpha mode");
    REQUIRE(!pipeline->early_tests || !pipeline->writes_depth,
            "a shader cannot write depth after early tests");
    REQUIRE(!(writes & COLOR_SLOTS) || !(writes & LOCAL_SLOTS),
            "a shader cannot write both color and pixel local storage");
    REQUIRE(!(pipeline->reads >> TW_SLOT_DEPTH) || pipeline->depth_read_only,
            "a shader that reads depth needs depth_read_only");
    const tw_depth_bias *bias = &pipeline->depth_bias;
    REQUIRE(isfinite(bias->constant) && isfinite(bias->slope) && isfinite(bias->clamp),
            "depth bias must be finite");
    return validate_merging(pipeline, error);
}

static bool clamps_or_borders(tw_wrap wrap) {
    return wrap == TW_WRAP_CLAMP || wrap == TW_WRAP_BORDER;
}

bool validate_sampler(const tw_sampler *sampler, tw_error *error) {
    REQUIRE(UP_TO(sampler->wrap_u | sampler->wrap_v | sampler->wrap_w, TW_WRAP_BORDER) &&
                UP_TO(sampler->magnify | sampler->minify, TW_FILTER_NEAREST) &&
                UP_TO(sampler->mip, TW_MIP_NONE) && UP_TO(sampler->compare, TW_COMPARE_NEVER),
            "there is no such wrap or filter mode, or no such comparison");
    REQUIRE(sampler->anisotropy <= 16, "anisotropy is at most 16");
    REQUIRE(isfinite(sampler->bias) && isfinite(sampler->least_level),
            "a sampler's bias and least level must be finite");
    REQUIRE(sampler->has_greatest_level ? sampler->greatest_level >= sampler->least_level
                                        : sampler->greatest_level == 0,
            "a greatest level needs has_greatest_level, and is not below the least");
    REQUIRE(!sampler->unnormalized ||
                (clamps_or_borders(sampler->wrap_u) && clamps_or_borders(sampler->wrap_v)),
            "unnormalized coordinates need CLAMP or BORDER");
    return true;
}

bool validate_bindings(const tw_binding *bindings, uint32_t count, tw_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(bindings && bindings[i].texture, "binding %u has no texture", i);
        const tw_texture *texture = bindings[i].texture;
        const tw_sampler *sampler = &bindings[i].sampler;
        if (!validate_sampler(sampler, error)) return false;
        REQUIRE(!sampler->compare || !format_is_integer(texture->format),
                "a sampler cannot compare integers");
        REQUIRE(!sampler->unnormalized || texture->shape != TW_SHAPE_3D ||
                    clamps_or_borders(sampler->wrap_w),
                "unnormalized coordinates need CLAMP or BORDER");
    }
    return true;
}

static bool validate_up_to_date(const tw_accelerator *accelerator, tw_error *error) {
    const RayInstance *instances = accelerator->instances.data;
    for (uint32_t i = 0; i < accelerator->bvh.item_count; i++) {
        REQUIRE(instances[i].mesh_builds == instances[i].mesh->builds,
                "an accelerator must be built again after the mesh of instance %u is",
                instances[i].number);
    }
    return true;
}

static bool viewport_fits(tw_rect rect, const tw_pass_desc *desc) {
    return !rect.width == !rect.height && (uint64_t)rect.x + rect.width <= desc->width &&
           (uint64_t)rect.y + rect.height <= desc->height;
}

static bool validate_float_viewport(const tw_draw *draw, tw_error *error) {
    const tw_viewport *port = draw->float_viewport;
    REQUIRE(!draw->view_count && !draw->viewport.width,
            "a draw with a float viewport has no other, and no views");
    REQUIRE(port->width > 0 && port->width <= TW_MAX_SIZE && fabsf(port->height) <= TW_MAX_SIZE &&
                fabsf(port->x + port->width / 2) <= TW_MAX_SIZE &&
                fabsf(port->y + port->height / 2) <= TW_MAX_SIZE,
            "a viewport's width is above 0, and its size and its center are within %d",
            TW_MAX_SIZE);
    REQUIRE(is_depth(port->depth_at_0) && is_depth(port->depth_at_1),
            "a viewport's depths are from 0 to 1");
    return true;
}

static bool validate_draw(const tw_pass_desc *desc, const Attached *attached, const tw_draw *draw,
                          tw_error *error) {
    if (!validate_geometry(draw, error) ||
        !validate_fragment_state(draw->pipeline, attached->slots, error))
        return false;
    REQUIRE(!desc->depth.absent || (draw->pipeline->depth_test == TW_COMPARE_ALWAYS &&
                                    draw->pipeline->depth_read_only),
            "a pass whose depth is absent can neither test nor write it");
    if (draw->float_viewport && !validate_float_viewport(draw, error)) return false;
    /* Both let a backend skip samples that would pass. */
    REQUIRE(!(draw->samples_passed || draw->pipeline->has_side_effects) ||
                (!desc->composition.layer_count && !desc->depth.occlusion),
            "a query or side effects need a pass with no composition and no preloaded HTILE");
    for (uint32_t i = 0; i < max_uint(draw->view_count, 1); i++) {
        REQUIRE(viewport_fits(draw->view_count ? draw->views[i].viewport : draw->viewport, desc),
                "a viewport must lie inside the pass");
    }
    if (!draw_has_own_bindings(desc, (uint32_t)(draw - desc->draws))) return true;
    if (!validate_bindings(draw->textures, draw->texture_count, error)) return false;
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        REQUIRE(!attached_stores_into(attached, draw->textures[i].texture),
                "a pass cannot sample its own attachment, if it stores that");
    }
    return true;
}

static bool validate_composition(const tw_composition *composition, const Attached *attached,
                                 tw_error *error) {
    for (uint32_t i = 0; i < composition->layer_count; i++) {
        REQUIRE(composition->layers && composition->layers[i].texture, "layer %u has no texture",
                i);
        const tw_layer *layer = &composition->layers[i];
        REQUIRE(!attached_stores_into(attached, layer->texture),
                "a pass cannot compose its own attachment");
        REQUIRE(min_int(layer->x, layer->y) >= -TW_MAX_SIZE &&
                    max_int(layer->x, layer->y) <= TW_MAX_SIZE,
                "a layer lies within %d pixels of the corner", TW_MAX_SIZE);
    }
    return true;
}

static bool validate_settings(const tw_settings *settings, tw_error *error) {
    if (!tw_settings_check(settings, error)) return false;
    const tw_settings defaults = tw_settings_default();
    for (tw_setting i = 0; i < TW_SETTING_COUNT; i++) {
        REQUIRE(tw_setting_scope_of(i) != TW_FOR_SCENES || settings->value[i] == defaults.value[i],
                "%s acts on scenes, as in tw_model_render; leave it at its default in a pass",
                tw_setting_describe(i).name);
    }
    return true;
}

bool validate_pass(tw_pass_desc *desc, tw_error *error) {
    REQUIRE(UP_TO(desc->backend, TW_BACKEND_COUNT - 1), "there is no such backend");
    Attached attached = {0};
    if (!validate_settings(desc->settings, error) ||
        !validate_attachments(desc, &attached, error) ||
        !validate_composition(&desc->composition, &attached, error)) {
        return false;
    }
    REQUIRE(!desc->tile_counter_columns ||
                desc->tile_counter_columns >= divide_up(desc->width, TILE_SIZE),
            "a row of tile counters must be as wide as the pass");
    REQUIRE(desc->draw_count <= MAX_DRAWS && (desc->draws || !desc->draw_count),
            "a pass has at most %d draws, and they must be given", MAX_DRAWS);
    uint64_t units = 0;
    const tw_accelerator *checked = NULL; /* draws mostly share one */
    for (uint32_t i = 0; i < desc->draw_count; i++) {
        const tw_accelerator *traced = desc->draws[i].accelerator;
        if (!validate_draw(desc, &attached, &desc->draws[i], error) ||
            (traced && traced != checked && !validate_up_to_date(traced, error))) {
            tw_error_prefix(error, "draw %u", i);
            return false;
        }
        if (traced) checked = traced;
        units += draw_unit_count(&desc->draws[i]);
        REQUIRE(units <= MAX_UNITS, "a pass draws at most %d clusters of triangles", MAX_UNITS);
    }
    return true;
}

bool validate_stream_out(const tw_draw *draw, const tw_mesh *buffer, tw_error *error) {
    if (!validate_geometry(draw, error) ||
        !validate_bindings(draw->textures, draw->texture_count, error))
        return false;
    REQUIRE(!buffer || draw->mesh != buffer, "a draw cannot stream out into its own mesh");
    REQUIRE(4 + draw->pipeline->varying_count <= TW_MAX_ATTRIBUTES,
            "stream output keeps at most %d varyings", TW_MAX_ATTRIBUTES - 4);
    REQUIRE(pipeline_writes(draw->pipeline) < 1U << TW_SLOT_COUNT,
            "a shader writes a slot that does not exist");
    REQUIRE(draw_unit_count(draw) <= MAX_UNITS, "a pass draws at most %d clusters of triangles",
            MAX_UNITS);
    return true;
}
