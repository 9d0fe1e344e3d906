/* Any model in a pass of one's own: its base color times a simple light. */
#include <stdio.h>
#include <stdlib.h>
#include <tilewright/tilewright.h>

enum { UV = 0, COLOR = 2, NORMAL = 6, VARYINGS = 9 };

/* All that one draw points to. It serves as the uniforms too. */
typedef struct Item {
    const tw_model_part *part;
    tw_pipeline pipeline;
    tw_dmat4 to_clip, normals;
    double distance;
} Item;

/* Writes one row of an affine transform of the `count` attributes from `first` on. */
static void transform(const tw_vertex_batch *batch, float *out, int32_t first, int count,
                      const double *row) {
    TW_EACH_LANE (i, batch) out[i] = (float)row[count];
    for (int k = 0; first != TW_NO_ATTRIBUTE && k < count; k++) {
        TW_EACH_LANE (i, batch) out[i] += (float)row[k] * batch->attribute[first + k][i];
    }
}

static void position(const tw_vertex_batch *batch) {
    const Item *item = batch->uniforms;
    for (int k = 0; k < 4; k++)
        transform(batch, batch->out[k], item->part->layout.position, 3, item->to_clip.m[k]);
}

static void varyings(const tw_vertex_batch *batch) {
    const Item *item = batch->uniforms;
    const tw_vertex_layout *layout = &item->part->layout;
    const tw_material *material = item->part->material;
    const tw_map *map = &material->maps[TW_MAP_BASE_COLOR];
    for (int k = 0; k < 2; k++) {
        const double row[] = {map->transform[k][0], map->transform[k][1], map->transform[k][2]};
        transform(batch, batch->out[UV + k], layout->uv[map->uv_set], 2, row);
    }
    for (int k = 0; k < 4; k++) {
        TW_EACH_LANE (i, batch) batch->out[COLOR + k][i] = material->base_color[k];
        if (layout->color == TW_NO_ATTRIBUTE) continue;
        TW_EACH_LANE (i, batch) batch->out[COLOR + k][i] *= batch->attribute[layout->color + k][i];
    }
    for (int k = 0; k < 3; k++)
        transform(batch, batch->out[NORMAL + k], layout->normal, 3, item->normals.m[k]);
}

/* A material without this map binds a white texel, so there is no case to tell apart. */
static void base_color(const tw_fragment_batch *batch, int first_channel) {
    tw_lanes texel[4], *color = batch->out[TW_SLOT_COLOR];
    const tw_coordinates at = tw_coordinates_from(batch, UV);
    batch->sample(batch, &at, &(tw_lookup){TW_MAP_BASE_COLOR, TW_RGBA, texel}, 1);
    for (int k = first_channel; k < 4; k++) {
        TW_EACH_LANE (i, batch) color[k][i] = texel[k][i] * batch->varying[COLOR + k][i];
    }
}

static void alpha(const tw_fragment_batch *batch) {
    base_color(batch, 3);
}

static void fragment(const tw_fragment_batch *batch) {
    const tw_model_part *part = ((const Item *)batch->uniforms)->part;
    const tw_vec3 to_light = {0.36F, 0.48F, 0.8F};
    tw_lanes *color = batch->out[TW_SLOT_COLOR];
    base_color(batch, 0);
    if (part->material->alpha_mode != TW_MATERIAL_BLEND) {
        TW_EACH_LANE (i, batch) color[3][i] = 1;
    }
    if (part->material->unlit || part->topology != TW_TRIANGLES) return;
    TW_EACH_LANE (i, batch) {
        const tw_vec3 normal = tw_vec3_normalize(tw_vec3_load(batch->varying + NORMAL, i));
        const float light = tw_max(tw_vec3_dot(normal, to_light) * batch->facing[i], 0);
        tw_vec3_store(color, i, tw_vec3_scale(tw_vec3_load(color, i), 0.2F + 0.8F * light));
    }
}

static tw_pipeline pipeline_for(const tw_model_part *part) {
    const tw_material *material = part->material;
    const bool blends = material->alpha_mode == TW_MATERIAL_BLEND;
    return (tw_pipeline){.shader = {.position = position,
                                    .varyings = varyings,
                                    .alpha = alpha,
                                    .fragment = fragment},
                         .varying_count = VARYINGS,
                         .derivative_varyings = tw_varyings(UV, 2),
                         .alpha_varyings = tw_varyings(UV, 2) | tw_varyings(COLOR + 3, 1),
                         .alpha_mode = material->alpha_mode == TW_MATERIAL_MASK ? TW_ALPHA_TEST
                                                                                : TW_ALPHA_IGNORED,
                         .alpha_cutoff = material->alpha_cutoff,
                         .blend = blends ? TW_BLEND_OVER : TW_BLEND_NONE,
                         .depth_read_only = blends,
                         .cull = material->double_sided ? TW_CULL_NONE : TW_CULL_BACK,
                         .clockwise_front = part->mirrored,
                         .centroid = true};
}

static tw_dvec3 center_of(tw_bounds bounds) {
    return tw_dvec3_scale(tw_dvec3_add(bounds.low, bounds.high), 0.5);
}

static int farther_first(const void *a, const void *b) {
    const Item *first = a, *second = b;
    if (first->distance != second->distance) return first->distance > second->distance ? -1 : 1;
    return (first->part > second->part) - (first->part < second->part);
}

static void place_items(const tw_model_data *data, Item *items) {
    const tw_dvec3 center = center_of(data->bounds);
    const double radius = tw_dvec3_length(tw_dvec3_sub(data->bounds.high, center));
    const tw_dvec3 eye = tw_dvec3_add(center, tw_dvec3_scale((tw_dvec3){1.2, 0.9, 2.6}, radius));
    const tw_dmat4 camera = tw_dmat4_multiply(tw_dmat4_perspective(40, 1.5, radius, 5 * radius),
                                              tw_dmat4_look_at(eye, center, (tw_dvec3){0, 1, 0}));
    for (uint32_t i = 0; i < data->part_count; i++) {
        const tw_model_part *part = &data->parts[i];
        items[i] = (Item){part, pipeline_for(part), tw_dmat4_multiply(camera, part->world),
                          tw_dmat4_for_normals(&part->world),
                          tw_dvec3_length(tw_dvec3_sub(center_of(part->bounds), eye))};
    }
    qsort(items + data->solid_count, data->part_count - data->solid_count, sizeof *items,
          farther_first);
}

static bool draw(const tw_model_data *data, tw_texture *target, tw_error *error) {
    Item *items = calloc(data->part_count + 1, sizeof *items);
    tw_draw *draws = calloc(data->part_count + 1, sizeof *draws);
    tw_context *context = tw_context_create(NULL, error);
    bool done = context && ((items && draws) || TW_OUT_OF_MEMORY(error));
    if (done) {
        place_items(data, items);
        for (uint32_t i = 0; i < data->part_count; i++) {
            draws[i] = (tw_draw){.pipeline = &items[i].pipeline,
                                 .mesh = items[i].part->mesh,
                                 .uniforms = &items[i],
                                 .textures = items[i].part->material->textures,
                                 .texture_count = TW_MAP_COUNT};
        }
        const tw_pass_desc pass = {
            .colors = {{.texture = target, .clear = {0.1F, 0.12F, 0.16F, 1}}},
            .samples = 4,
            .draws = draws,
            .draw_count = data->part_count};
        done = tw_pass_run(context, &pass, error);
    }
    tw_context_destroy(context);
    free(draws);
    free(items);
    return done;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: draw_model MODEL PNG\n");
        return 2;
    }
    tw_error error;
    tw_model *model = tw_model_load(&(tw_model_desc){.path = argv[1]}, &error);
    const tw_model_data *data = model ? tw_model_get_data(model, &error) : NULL;
    tw_texture *target = tw_texture_create(&(tw_texture_desc){.width = 768, .height = 512}, &error);
    const tw_pixels picture = tw_texture_pixels(target, 0);
    const bool done =
        data && target && draw(data, target, &error) && tw_png_write(argv[2], &picture, &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_texture_destroy(target);
    tw_model_destroy(model);
    return !done;
}
