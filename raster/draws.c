/* What the stages need to know about each draw, worked out once a pass. */
#include <math.h>

#include "raster/decoded_copy.h"
#include "raster/mesh.h"
#include "raster/pass.h"

/* Slices keep a unit's output, and so a round's, bounded however much a draw amplifies. */
static uint32_t triangles_per_slice(const tw_pipeline *pipeline) {
    uint32_t level = max_uint(pipeline->tessellation_level, 1);
    uint32_t growth =
        level * level * (pipeline->shader.amplify ? pipeline->amplification_limit : 1);
    return max_uint(CLUSTER_TRIANGLES / growth, 1);
}

static uint32_t slices_per_cluster(const tw_draw *draw) {
    return draw->mesh ? divide_up(draw->mesh->most_triangles, triangles_per_slice(draw->pipeline))
                      : 1;
}

uint64_t draw_unit_count(const tw_draw *draw) {
    if (draw->vertices) return fetch_unit_count(draw);
    return (uint64_t)draw->mesh->cluster_count * slices_per_cluster(draw) *
           max_uint(draw->instance_count, 1);
}

static Box box_or(tw_rect rect, Box fallback) {
    if (!rect.width && !rect.height) return fallback;
    uint32_t x = min_uint(rect.x, TW_MAX_SIZE), y = min_uint(rect.y, TW_MAX_SIZE);
    return box_at(x, y, min_uint(rect.width, TW_MAX_SIZE - x),
                  min_uint(rect.height, TW_MAX_SIZE - y));
}

static bool stencil_acts(const tw_stencil_face *face) {
    return (face->compare && face->compare != TW_COMPARE_ALWAYS) || face->on_fail ||
           face->on_depth_fail || face->on_pass;
}

static uint64_t planes_of(const Pass *pass, uint32_t slots) {
    uint64_t planes = 0;
    EACH_BIT (slot, slots) planes |= attachment_planes(&pass->attachments[slot]);
    return planes;
}

static void set_outputs(const Pass *pass, Draw *draw) {
    const tw_pipeline *pipeline = draw->pipeline;
    draw->writes = pipeline_writes(pipeline);
    EACH_BIT (i, draw->writes & low_bits(TW_MAX_COLORS)) {
        const tw_target *target = &pipeline->targets[i];
        const tw_format format = pass->attachments[TW_SLOT_COLOR + i].format;
        const uint32_t channels = (uint32_t)low_bits(format_channels(format)),
                       kept = target->protected_channels & channels;
        if (kept == channels) {
            draw->writes ^= 1U << i;
            continue;
        }
        if (pipeline->logic_op && format_takes_logic_ops(format)) draw->combined |= 1U << i;
        if (!pipeline->logic_op && !format_is_integer(format) &&
            (target->blends || pipeline->blend))
            draw->blended |= 1U << i;
        if (kept) draw->merged |= 1U << i;
    }
    draw->merged |= draw->blended | draw->combined;
    const bool more_than_color = pipeline_does_more_than_color(pipeline);
    draw->shades = draw->writes || more_than_color;
    draw->shades_first = more_than_color && !pipeline->early_tests;
}

/* Such a line reaches a little past its ends, where its depth may be out of range. */
static bool draws_whole_pixels(const Draw *draw) {
    return draw->drawn_as == TW_LINES && draw->pipeline->line_mode == TW_LINE_BRESENHAM;
}

static void set_depth_state(const Pass *pass, Draw *draw) {
    const tw_compare test = pipeline_depth_test(draw->pipeline);
    const bool has_direction = !(test & TW_COMPARE_LESS) != !(test & TW_COMPARE_GREATER);
    /* A pipeline's LESS means nearer, which is the least only if the two signs agree. */
    const bool turned = has_direction && pass->negates_depth != pass->desc.depth.reversed;
    const bool biased = pipeline_has_depth_bias(draw->pipeline) && draw->topology == TW_TRIANGLES;
    draw->depth_test = turned ? test ^ (TW_COMPARE_LESS | TW_COMPARE_GREATER) : test;
    draw->depth_sign = pass->negates_depth ? -1 : 1;
    draw->depth_step = pass->depth_step;
    draw->biased = biased && draw->drawn_as == TW_TRIANGLES;
    draw->clips_depth = draw->pipeline->depth_clip ? draw->pipeline->depth_clip == TW_CLIP_ALWAYS
                                                   : !draw->pipeline->depth_clamp;
    draw->clamps_depth = biased || !draw->clips_depth || draws_whole_pixels(draw) ||
                         draw->pipeline->depth_clamp || draw->pipeline->writes_depth ||
                         draw->depth_step > 0;
}

/* The stages act on these, so what a program is told is what happens. */
static tw_losses find_losses(const Draw *draw, bool writes_every_plane) {
    const tw_pipeline *pipeline = draw->pipeline;
    const uint32_t discard = pipeline->discards ? TW_LOST_TO_DISCARD : 0,
                   effects = pipeline->has_side_effects ? TW_LOST_TO_SIDE_EFFECTS : 0;
    const uint32_t alpha = pipeline->alpha_mode ? TW_LOST_TO_ALPHA_MODE : 0,
                   depth_output = pipeline->writes_depth ? TW_LOST_TO_DEPTH_OUTPUT : 0;
    const uint32_t before_tests = draw->shades_first ? discard | effects | depth_output : 0;
    /* Stencil operations act on fragments that fail, and a shader may act on them or move them. */
    const uint32_t needs_failures =
        (draw->uses_stencil ? TW_LOST_TO_STENCIL : 0) | (before_tests & ~discard);
    const uint32_t direction = draw->depth_test & TW_COMPARE_GREATER ? TW_LOST_TO_DEPTH_TEST : 0;
    return (tw_losses){
        .hierarchical_z = needs_failures | direction,
        /* Where depth is written late, a failure counts early only if the blocks before it in the
           same run cannot undo it. */
        .early_z =
            alpha | before_tests ? needs_failures | (pipeline->depth_read_only ? 0 : direction) : 0,
        .forward_kill = alpha | before_tests | effects,
        .deferred_shading = before_tests | effects,
        .hiding = (draw->reads_pixel ? TW_LOST_TO_READING : 0) |
                  (writes_every_plane ? 0 : TW_LOST_TO_FEWER_TARGETS) | before_tests | discard,
    };
}

static void set_state(const Pass *pass, Draw *draw, uint64_t *planes_written) {
    const tw_pipeline *pipeline = draw->pipeline;
    const tw_mesh *mesh = draw->desc->mesh;
    draw->topology = mesh ? mesh->topology : draw->desc->vertices->topology;
    draw->drawn_as = draw->topology != TW_TRIANGLES               ? draw->topology
                     : pipeline->polygon_mode == TW_POLYGON_LINE  ? TW_LINES
                     : pipeline->polygon_mode == TW_POLYGON_POINT ? TW_POINTS
                                                                  : TW_TRIANGLES;
    draw->pattern =
        draws_whole_pixels(draw) ? sample_pattern_at_center(pass->pattern->count) : pass->pattern;
    /* Samples off the center need a point's true edges, and these inputs need its corners. */
    draw->covers_boxes = draw->topology == TW_POINTS && pass->pattern->count == 1 &&
                         !pipeline->point_coordinates && !pipeline->needs_z;
    draw->attribute_count = mesh ? mesh->attribute_count : fetch_float_count(draw->desc->vertices);
    draw->slices = slices_per_cluster(draw->desc);
    draw->slice_triangles = triangles_per_slice(pipeline);
    draw->vertex_vec4s = 1 + divide_up(pipeline->varying_count, 4);
    set_outputs(pass, draw);
    set_depth_state(pass, draw);
    draw->uses_stencil = pass->desc.stencil.enabled && (stencil_acts(&pipeline->stencil_front) ||
                                                        stencil_acts(&pipeline->stencil_back));
    draw->reads_pixel = pipeline->reads || draw->merged;
    draw->per_sample = pass->pattern->count > 1 && (pipeline->sample_shading || pipeline->reads);
    const uint64_t planes = draw->planes_written = planes_of(pass, draw->writes);
    draw->planes_read = planes_of(pass, pipeline->reads | draw->merged);
    *planes_written |= planes;
    /* Hidden-surface removal drops a queued fragment when a later one hides it. That is right only
       if the later one overwrites all that the earlier one would have written. `*planes_written`
       is every plane that any draw so far writes, so a draw hides only if it writes them all. */
    draw->losses = find_losses(draw, planes == *planes_written);
    if (draw->desc->losses) *draw->desc->losses = draw->losses;
    draw->role =
        (uint8_t)((draw->reads_pixel ? ROLE_READS : 0) | (draw->losses.hiding ? 0 : ROLE_HIDES) |
                  (pipeline->alpha_mode || draw->shades_first ? ROLE_LATE_Z : 0) |
                  (pipeline->has_side_effects ? ROLE_EFFECTS : 0) |
                  (draw->per_sample ? ROLE_PER_SAMPLE : 0));
}

static void follow(Draw *draw, const Draw *before) {
    const tw_draw *desc = draw->desc;
    bool before_reads_depth = before->pipeline->reads >> TW_SLOT_DEPTH & 1;
    draw->step = before->step + desc->begins_step;
    /* Depth is written on the way into the queue. A shader that reads it must therefore run before
       any later draw is tested, or it would see that draw's depth. */
    /* Nor may a later draw drop a fragment whose color such a shader would read and store. */
    const bool before_keeps_pixels = before->pipeline->reads && before->pipeline->has_side_effects;
    draw->epoch = before->epoch + (desc->begins_step || before_reads_depth || before_keeps_pixels);
    draw->context_state = before->context_state + (desc->pipeline != before->pipeline);
    draw->persistent_state = before->persistent_state + (desc->uniforms != before->desc->uniforms ||
                                                         desc->textures != before->desc->textures);
}

static tw_viewport viewport_of(const Pass *pass, const tw_draw *desc, uint32_t view) {
    if (desc->float_viewport) return *desc->float_viewport;
    const Box box =
        box_or(desc->view_count ? desc->views[view].viewport : desc->viewport, pass->screen);
    return (tw_viewport){
        (float)box.left, (float)box.top, (float)box_width(box), (float)box_height(box), 0, 1};
}

/* The first pixel of the screen's row or column whose center is not before the edge. */
static uint32_t first_pixel_from(float edge) {
    return (uint32_t)ceilf(fminf(fmaxf(edge - 0.5F, 0), TW_MAX_SIZE));
}

static void set_view(const Pass *pass, Draw *draw, uint32_t view) {
    const tw_viewport port = viewport_of(pass, draw->desc, view);
    const float sign = draw->depth_sign;
    draw->view = view;
    /* Adding -0 changes no number, not even the sign of a zero. */
    draw->viewport = (Viewport){port.x + port.width / 2,
                                port.y + port.height / 2,
                                port.width / 2,
                                port.height / 2,
                                (port.depth_at_1 - port.depth_at_0) * sign,
                                port.depth_at_0 != 0 ? port.depth_at_0 * sign : -0.0F};
    const bool to_range = draw->pipeline->depth_clamp;
    const float ends[2] = {round_depth(to_range ? port.depth_at_0 : 0, draw->depth_step) * sign,
                           round_depth(to_range ? port.depth_at_1 : 1, draw->depth_step) * sign};
    draw->least_depth = !draw->clamps_depth ? -INFINITY : ends[ends[1] < ends[0]];
    draw->greatest_depth = !draw->clamps_depth ? INFINITY : ends[ends[1] > ends[0]];
    const uint32_t left = first_pixel_from(port.x),
                   top = first_pixel_from(fminf(port.y, port.y + port.height));
    const Box inside = box_at(left, top, first_pixel_from(port.x + port.width) - left,
                              first_pixel_from(fmaxf(port.y, port.y + port.height)) - top);
    const Box box = draw->scissor = box_intersection(box_intersection(inside, pass->area),
                                                     box_or(draw->desc->scissor, pass->screen));
    draw->scissor_cuts_blocks =
        (box.left | box.top | (box.right + 1) | (box.bottom + 1)) % BLOCK_SIZE != 0;
}

bool pass_prepare_draws(Pass *pass) {
    const tw_pass_desc *desc = &pass->desc;
    size_t count = 0, bindings = 0, restarts = 0;
    for (uint32_t i = 0; i < desc->draw_count; i++) {
        const tw_draw *draw = &desc->draws[i];
        count += max_uint(draw->view_count, 1);
        bindings += draw_has_own_bindings(desc, i) ? draw->texture_count : 0;
        restarts += draw->vertices ? fetch_restart_count(draw->vertices) : 0;
    }
    if (!pass_reserve(pass, &pass->draw_space, (count + 1) * sizeof(Draw), 0) ||
        !pass_reserve(pass, &pass->sampler_space, bindings * sizeof(Sampler), 0) ||
        !pass_reserve(pass, &pass->restart_space, restarts * sizeof(StripState), 0))
        return false;
    Sampler *samplers = pass->sampler_space.data;
    StripState *strips = pass->restart_space.data;
    Draw *next = pass->draw_space.data;
    pass->itemized = false;
    pass->draws = next;
    pass->draw_count = (uint32_t)count;
    uint32_t units = 0;
    uint64_t planes_written = 0;
    for (uint32_t i = 0; i < desc->draw_count; i++) {
        Draw draw = {.desc = &desc->draws[i],
                     .pipeline = desc->draws[i].pipeline,
                     .cost = desc->draws[i].cost,
                     .first_unit = units};
        pass->itemized |= draw.cost != NULL;
        set_state(pass, &draw, &planes_written);
        if (i > 0) follow(&draw, next - 1);
        for (uint32_t k = 0; draw_has_own_bindings(desc, i) && k < draw.desc->texture_count; k++)
            *samplers++ = sampler_prepare_for(pass, &draw.desc->textures[k], pass->listener);
        draw.samplers = samplers - draw.desc->texture_count;
        if (draw.desc->vertices) {
            draw.fetch = fetch_prepare(draw.desc, strips);
            strips += fetch_restart_count(draw.desc->vertices);
        }
        units += (uint32_t)draw_unit_count(draw.desc);
        for (uint32_t view = 0; view < max_uint(draw.desc->view_count, 1); view++) {
            set_view(pass, &draw, view);
            *next++ = draw;
            draw.first_unit = units;
        }
    }
    pass->step_count = count ? next[-1].step + 1 : 1;
    *next = (Draw){.first_unit = units, .step = pass->step_count};
    return true;
}
