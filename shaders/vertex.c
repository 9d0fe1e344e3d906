#include "shaders/target.h"

typedef struct VectorArrays {
    const float *x, *y, *z;
} VectorArrays;

TW_INLINE VectorArrays vector_attribute(const tw_vertex_batch *batch, int32_t first) {
    return (VectorArrays){batch->attribute[first], batch->attribute[first + 1],
                          batch->attribute[first + 2]};
}

TW_INLINE tw_vec3 lane_of(VectorArrays arrays, size_t i) {
    return (tw_vec3){arrays.x[i], arrays.y[i], arrays.z[i]};
}

TW_INLINE float row_times(const float *row, tw_vec3 vector) {
    return tw_vec3_dot((tw_vec3){row[0], row[1], row[2]}, vector);
}

void SHADER(mesh_levels)(const tw_vertex_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const tw_vec3 eye = uniforms->instances[batch->instance].eye;
    const float level_at_one =
        uniforms->surface->relief.level * uniforms->surface->relief.detail_distance;
    const VectorArrays positions = vector_attribute(batch, 0);
    float *levels = batch->out[0];
    count_part(batch->meter, PART_TESSELLATION_LEVEL, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 offset = tw_vec3_sub(lane_of(positions, i), eye);
        levels[i] = level_at_one / tw_sqrt(tw_vec3_dot(offset, offset));
    }
}

static float height_at(const tw_pixels *heights, float u, float v) {
    float x = tw_saturate(u) * (float)(heights->width - 1),
          y = tw_saturate(v) * (float)(heights->height - 1);
    uint32_t column = (uint32_t)x, row = (uint32_t)y;
    float rows[2];
    for (uint32_t k = 0; k < 2; k++) {
        const uint8_t *left = (const uint8_t *)heights->data +
                              (row + (k && row + 1 < heights->height)) * heights->row_bytes +
                              (size_t)column * 4;
        const uint8_t *right = left + (column + 1 < heights->width ? 4 : 0);
        rows[k] = tw_mix((float)(left[0] << 8 | left[1]), (float)(right[0] << 8 | right[1]),
                         x - (float)column);
    }
    return tw_mix(rows[0], rows[1], y - (float)row) / 65535;
}

static void displace(const tw_vertex_batch *batch, const ShaderMaterial *surface,
                     tw_lanes moved[3]) {
    const VectorArrays positions = vector_attribute(batch, 0),
                       normals = vector_attribute(batch, surface->attributes.normal);
    const float *u = batch->attribute[surface->attributes.uv[0]],
                *v = batch->attribute[surface->attributes.uv[0] + 1];
    count_part(batch->meter, PART_DISPLACEMENT, 1);
    for (size_t i = 0; i < batch->lanes; i++) {
        float height =
            height_at(&surface->relief.heights, u[i], v[i]) * surface->relief.height_scale;
        tw_vec3_store(
            moved, i,
            tw_vec3_fma(tw_vec3_normalize(lane_of(normals, i)), height, lane_of(positions, i)));
    }
}

TW_INLINE void add_morph_targets(const tw_vertex_batch *batch, const float *weights, Deformed part,
                                 size_t width, tw_lanes *moved) {
    const ShaderMaterial *surface = ((const DrawUniforms *)batch->uniforms)->surface;
    const ShaderPart cost = width == 3   ? PART_MORPH_TARGET
                            : width == 4 ? PART_MORPH_COLOR
                                         : PART_MORPH_UV;
    uint32_t numbers[TW_BATCH_LANES];
    memcpy(numbers, batch->attribute[surface->attributes.number], batch->lanes * sizeof *numbers);
    for (uint32_t target = 0; target < surface->target_count; target++) {
        const float *deltas = surface->targets[target].deltas[part], weight = weights[target];
        count_part(batch->meter, cost, deltas && weight != 0);
        for (size_t i = 0; deltas && weight != 0 && i < batch->lanes; i++) {
            for (size_t k = 0; k < width; k++)
                moved[k][i] = tw_fma(deltas[(size_t)numbers[i] * width + k], weight, moved[k][i]);
        }
    }
}

TW_INLINE void add_joint(float mixed[16], const JointMatrix *joints, float number, float weight) {
    const float *joint = (const float *)joints[(uint32_t)number].columns;
    TW_EACH_OF (k, 16) mixed[k] = tw_fma(joint[k], weight, mixed[k]);
}

static void apply_skin(const tw_vertex_batch *batch, const ShaderMaterial *surface,
                       const JointMatrix *joints, Deformed part, tw_lanes moved[3]) {
    static const ShaderPart costs[] = {PART_SKIN_POSITION, PART_SKIN_NORMAL, PART_SKIN_TANGENT};
    count_part(batch->meter, costs[part], 1);
    const ExtraInfluences extra = surface->influences;
    count_part(batch->meter,
               part == DEFORMED_POSITION ? PART_INFLUENCE_POSITION : PART_INFLUENCE_DIRECTION,
               extra.count);
    const float *const *influences = batch->attribute + surface->attributes.joints;
    for (size_t i = 0; i < batch->lanes; i++) {
        float mixed[16] = {0};
        for (int j = 0; j < 4; j++)
            add_joint(mixed, joints, influences[j][i], influences[4 + j][i]);
        for (uint32_t j = 0; j < extra.count; j++) {
            uint32_t vertex;
            memcpy(&vertex, &batch->attribute[surface->attributes.number][i], sizeof vertex);
            const size_t at = (size_t)vertex * extra.stride + j;
            add_joint(mixed, joints, extra.joints[at], extra.weights[at]);
        }
        tw_vec3 x = {mixed[0], mixed[1], mixed[2]}, y = {mixed[4], mixed[5], mixed[6]},
                z = {mixed[8], mixed[9], mixed[10]};
        tw_vec3 sum = part == DEFORMED_POSITION ? (tw_vec3){mixed[12], mixed[13], mixed[14]}
                                                : (tw_vec3){0, 0, 0};
        if (part == DEFORMED_NORMAL) {
            /* The cofactors, which are the inverse transpose times the determinant. */
            tw_vec3 yz = tw_vec3_cross(y, z), zx = tw_vec3_cross(z, x), xy = tw_vec3_cross(x, y);
            float scale = (tw_vec3_dot(x, yz) < 0 ? -1.0F : 1.0F) /
                          tw_max(tw_vec3_dot(x, x) + tw_vec3_dot(y, y), 1e-30F);
            x = tw_vec3_scale(yz, scale);
            y = tw_vec3_scale(zx, scale);
            z = tw_vec3_scale(xy, scale);
        }
        tw_vec3_store(moved, i,
                      tw_vec3_fma(x, moved[0][i],
                                  tw_vec3_fma(y, moved[1][i], tw_vec3_fma(z, moved[2][i], sum))));
    }
}

/* The vector attribute at `first` after morphing and skinning; it is in `moved` if they apply. */
static VectorArrays deformed(const tw_vertex_batch *batch, Deformed part, int32_t first,
                             tw_lanes moved[3]) {
    const DrawUniforms *uniforms = batch->uniforms;
    const Instance *instance = &uniforms->instances[batch->instance];
    if (!instance->joints && !instance->morph_weights) return vector_attribute(batch, first);
    for (int k = 0; k < 3; k++)
        memcpy(moved[k], batch->attribute[first + k], batch->lanes * sizeof(float));
    if (instance->morph_weights) add_morph_targets(batch, instance->morph_weights, part, 3, moved);
    if (instance->joints) apply_skin(batch, uniforms->surface, instance->joints, part, moved);
    return (VectorArrays){moved[0], moved[1], moved[2]};
}

TW_INLINE VectorArrays posed_positions(const tw_vertex_batch *batch, tw_lanes moved[3]) {
    const ShaderMaterial *surface = ((const DrawUniforms *)batch->uniforms)->surface;
    if (!surface->relief.heights.data) return deformed(batch, DEFORMED_POSITION, 0, moved);
    displace(batch, surface, moved);
    return (VectorArrays){moved[0], moved[1], moved[2]};
}

void SHADER(mesh_position)(const tw_vertex_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const Instance instance = uniforms->instances[batch->instance];
    tw_lanes moved[3], *clip = batch->out;
    const VectorArrays positions = posed_positions(batch, moved);
    count_part(batch->meter, PART_CLIP_POSITION, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 position = lane_of(positions, i);
        clip[0][i] = row_times(instance.to_clip[0], position) + instance.to_clip[0][3];
        clip[1][i] = row_times(instance.to_clip[1], position) + instance.to_clip[1][3];
        clip[2][i] = row_times(instance.to_clip[2], position) + instance.to_clip[2][3];
        clip[3][i] = row_times(instance.to_clip[3], position) + instance.to_clip[3][3];
    }
}

TW_INLINE void turn(const tw_vertex_batch *batch, const float matrix[3][3], Deformed part,
                    int32_t from, int32_t to) {
    tw_lanes moved[3], *out = batch->out + to;
    const VectorArrays vectors = deformed(batch, part, from, moved);
    count_part(batch->meter, PART_DIRECTION, 1);
    TW_EACH_LANE (i, batch) {
        tw_vec3 vector = lane_of(vectors, i);
        tw_vec3 turned = {row_times(matrix[0], vector), row_times(matrix[1], vector),
                          row_times(matrix[2], vector)};
        tw_vec3_store(out, i, tw_vec3_normalize(turned));
    }
}

TW_INLINE void pass_on(const tw_vertex_batch *batch, int32_t from, int32_t to, int32_t count,
                       float factor) {
    for (int32_t k = 0; to != ABSENT && k < count; k++) {
        const float *in = batch->attribute[from + k];
        float *out = batch->out[to + k];
        TW_EACH_LANE (i, batch) out[i] = in[i] * factor;
    }
}

TW_INLINE tw_vec3 place(const Instance *instance, tw_vec3 own) {
    const float(*rows)[4] = instance->placement;
    return (tw_vec3){row_times(rows[0], own) + rows[0][3], row_times(rows[1], own) + rows[1][3],
                     row_times(rows[2], own) + rows[2][3]};
}

static void write_world_positions(const tw_vertex_batch *batch, tw_lanes *out) {
    const Instance instance = ((const DrawUniforms *)batch->uniforms)->instances[batch->instance];
    tw_lanes moved[3];
    const VectorArrays positions = posed_positions(batch, moved);
    count_part(batch->meter, PART_WORLD_POSITION, 1);
    TW_EACH_LANE (i, batch) tw_vec3_store(out, i, place(&instance, lane_of(positions, i)));
}

/* The normals must be written already. */
static void write_ray_varyings(const tw_vertex_batch *batch, const VertexLayout *layout) {
    const Instance instance = ((const DrawUniforms *)batch->uniforms)->instances[batch->instance];
    tw_lanes moved[3], *out = batch->out + layout->rays, *normals = batch->out + layout->normal;
    const VectorArrays positions = posed_positions(batch, moved);
    count_unknown(batch->meter);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 placed = place(&instance, lane_of(positions, i));
        tw_vec3_store(out, i, placed);
        out[RAY_PLANE][i] = tw_vec3_dot(placed, tw_vec3_load(normals, i));
        out[RAY_CLEARANCE][i] = tw_fma(tw_abs(placed.x) + tw_abs(placed.y) + tw_abs(placed.z),
                                       0x1p-19F, instance.clearance);
    }
}

/* A thickness lies along the normal, so it grows as the planes across that normal move apart. The
   normals must be written already. */
static void write_volume_scales(const tw_vertex_batch *batch, const ShaderMaterial *surface) {
    const Instance instance = ((const DrawUniforms *)batch->uniforms)->instances[batch->instance];
    tw_lanes moved[3], *normals = batch->out + surface->varyings.normal;
    const VectorArrays own = deformed(batch, DEFORMED_NORMAL, surface->attributes.normal, moved);
    float *scales = batch->out[surface->extensions.scale];
    count_part(batch->meter, PART_VOLUME_SCALE, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 step = tw_vec3_normalize(lane_of(own, i));
        const tw_vec3 placed = {row_times(instance.tangents[0], step),
                                row_times(instance.tangents[1], step),
                                row_times(instance.tangents[2], step)};
        scales[i] = tw_abs(tw_vec3_dot(placed, tw_vec3_load(normals, i))) * instance.scale;
    }
}

/* The colors and the coordinates must be passed on already. glTF clamps a morphed color. */
static void morph_colors_and_uvs(const tw_vertex_batch *batch, const ShaderMaterial *surface,
                                 const float *weights) {
    const VertexLayout *out = &surface->varyings;
    for (int set = 0; set < SHADER_UV_SETS; set++) {
        const Deformed part = (Deformed)(DEFORMED_UV + set);
        if (out->uv[set] != ABSENT && surface->morphed >> part & 1)
            add_morph_targets(batch, weights, part, 2, batch->out + out->uv[set]);
    }
    if (out->color == ABSENT || !(surface->morphed >> DEFORMED_COLOR & 1)) return;
    tw_lanes *color = batch->out + out->color;
    add_morph_targets(batch, weights, DEFORMED_COLOR, 4, color);
    count_part(batch->meter, PART_ARITHMETIC, 2 * 4); /* a minimum and a maximum each */
    for (int k = 0; k < 4; k++) {
        TW_EACH_LANE (i, batch) color[k][i] = tw_saturate(color[k][i]);
    }
}

void SHADER(mesh_varyings)(const tw_vertex_batch *batch) {
    const DrawUniforms *uniforms = batch->uniforms;
    const Instance instance = uniforms->instances[batch->instance];
    const VertexLayout *in = &uniforms->surface->attributes, *out = &uniforms->surface->varyings;
    /* Passing a value on is free, but for the sign of the tangent. */
    count_part(batch->meter, PART_ARITHMETIC, out->tangent != ABSENT);
    for (int set = 0; set < SHADER_UV_SETS; set++) pass_on(batch, in->uv[set], out->uv[set], 2, 1);
    pass_on(batch, in->color, out->color, 4, 1);
    if (instance.morph_weights)
        morph_colors_and_uvs(batch, uniforms->surface, instance.morph_weights);
    if (out->normal != ABSENT)
        turn(batch, instance.normals, DEFORMED_NORMAL, in->normal, out->normal);
    if (out->tangent != ABSENT) {
        turn(batch, instance.tangents, DEFORMED_TANGENT, in->tangent, out->tangent);
        pass_on(batch, in->tangent + 3, out->tangent + 3, 1, instance.handedness);
    }
    if (out->position != ABSENT) write_world_positions(batch, batch->out + out->position);
    if (uniforms->surface->extensions.used & EXTENSION_VOLUME)
        write_volume_scales(batch, uniforms->surface);
    if (out->rays != ABSENT) write_ray_varyings(batch, out);
    if (out->number != ABSENT) {
        float *object = batch->out[out->number];
        TW_EACH_LANE (i, batch) object[i] = (float)instance.object;
    }
    for (uint32_t k = 0; k < uniforms->surface->extra_varyings; k++) {
        pass_on(batch, (int32_t)(k % 3), (int32_t)(out->floats + k), 1, 1);
    }
}

void SHADER(screen_position)(const tw_vertex_batch *batch) {
    count_part(batch->meter, PART_ARITHMETIC, 0);
    pass_on(batch, 0, 0, 2, 1);
    tw_lanes *clip = batch->out;
    TW_EACH_LANE (i, batch) {
        clip[2][i] = 0;
        clip[3][i] = 1;
    }
}
