/* From a lookup's coordinates to a place in one layer, and a level. */
#include "raster/kernels/texturing.h"

/* Along which axis of space, and which way, a face's s and t run. This is Vulkan's table. */
typedef struct CubeFace {
    int8_t s_axis, s_sign, t_axis, t_sign;
} CubeFace;

static const CubeFace FACES[CUBE_FACES] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
                                           {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

/* The face that each lane's direction points at. `sign` is the sign bit of its major component. */
typedef struct FaceChoice {
    vmask on_y, on_z;
    vu sign;
} FaceChoice;

typedef struct OnFace {
    vf s, t, major;
} OnFace;

/* FACES for a whole vector. It is linear, so it serves a direction's gradients too. */
WIDE OnFace turn_to_face(FaceChoice face, vf x, vf y, vf z) {
    return (OnFace){
        vf_select(face.on_y, x, (vf)((vu)vf_select(face.on_z, x, -z) ^ face.sign)),
        vf_select(face.on_y, (vf)((vu)z ^ face.sign), -y),
        (vf)((vu)vf_select(face.on_z, z, vf_select(face.on_y, y, x)) ^ face.sign),
    };
}

/* Ties go to the even layer. */
WIDE vi nearest_layer(const float *layers, uint32_t i, uint32_t count) {
    return layers ? vi_round(vf_clamp(vf_load(layers + i), 0, (float)(count - 1))) : vi_splat(0);
}

static void flatten_cube(const tw_texture *texture, const tw_coordinates *at, Flattened *room,
                         uint32_t lanes) {
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vf x = vf_load(at->u + i), y = vf_load(at->v + i), z = vf_load(at->w + i);
        FaceChoice face = {.on_z = vf_less_equal(vf_max(vf_abs(x), vf_abs(y)), vf_abs(z))};
        face.on_y = mask_not(face.on_z) & vf_less_equal(vf_abs(x), vf_abs(y));
        /* Unlike a NaN's own sign, a comparison is the same on every CPU. */
        const vmask negative =
            vf_less(vf_select(face.on_z, z, vf_select(face.on_y, y, x)), vf_splat(0));
        face.sign = vu_select(negative, vu_splat(0x80000000U), vu_splat(0));
        const OnFace place = turn_to_face(face, x, y, z);
        const vf inverse = 1 / place.major, s = place.s * inverse, t = place.t * inverse;
        vf_store(room->u + i, vf_fma(s, vf_splat(0.5F), vf_splat(0.5F)));
        vf_store(room->v + i, vf_fma(t, vf_splat(0.5F), vf_splat(0.5F)));
        vi_store(
            room->layer + i,
            nearest_layer(at->layer, i, texture->layers / CUBE_FACES) * (int32_t)CUBE_FACES +
                vi_select(face.on_z, vi_splat(4), vi_select(face.on_y, vi_splat(2), vi_splat(0))) +
                (vi)(face.sign >> 31));
        if (at->level) continue;
        const Gradient of[3] = {gradient_at(at, 0, i), gradient_at(at, 1, i),
                                gradient_at(at, 2, i)};
        const OnFace across = turn_to_face(face, of[0].across, of[1].across, of[2].across),
                     down = turn_to_face(face, of[0].down, of[1].down, of[2].down);
        /* The quotient rule, for a place that is s over the major component, halved. */
        const vf half = inverse * 0.5F;
        vf_store(room->across[0] + i, vf_fma(-s, across.major, across.s) * half);
        vf_store(room->across[1] + i, vf_fma(-t, across.major, across.t) * half);
        vf_store(room->down[0] + i, vf_fma(-s, down.major, down.s) * half);
        vf_store(room->down[1] + i, vf_fma(-t, down.major, down.t) * half);
    }
}

void KERNEL(flatten)(const tw_texture *texture, tw_coordinates *at, Flattened *room,
                     uint32_t lanes) {
    if (texture->shape == TW_SHAPE_CUBE) {
        flatten_cube(texture, at, room, lanes);
        *at = (tw_coordinates){room->u,
                               room->v,
                               .level = at->level,
                               .layer = room->layer,
                               .reference = at->reference,
                               .bias = at->bias,
                               .across = {room->across[0], room->across[1]},
                               .down = {room->down[0], room->down[1]}};
        return;
    }
    if (texture->shape == TW_SHAPE_1D) at->level_v = at->across[1] = at->down[1] = ZERO_LANES;
    const bool is_array = at->layer && texture->layers > 1 && texture->shape != TW_SHAPE_3D;
    for (uint32_t i = 0; is_array && i < lanes; i += LANES)
        vi_store(room->layer + i, nearest_layer(at->layer, i, texture->layers));
    at->layer = is_array ? room->layer : NULL;
}

WIDE vf level_from_gradients(const tw_texture *texture, const tw_coordinates *at, uint32_t i) {
    const Gradient u = gradient_at(at, 0, i), v = gradient_at(at, 1, i);
    vf across = squared_texels(texture, u.across, v.across),
       down = squared_texels(texture, u.down, v.down);
    if (texture->shape == TW_SHAPE_3D) {
        const Gradient w = gradient_at(at, 2, i);
        const float depth_squared = (float)(texture->layers * texture->layers);
        across += vf_clamp(w.across * w.across * depth_squared, 0, 0x1p64F);
        down += vf_clamp(w.down * w.down * depth_squared, 0, 0x1p64F);
    }
    return half_log2(vf_max(across, down));
}

void KERNEL(find_levels)(const Sampler *sampler, const tw_coordinates *at, uint32_t lanes,
                         float *unclamped, float *levels) {
    const tw_sampler *state = sampler->state;
    const bool fixed = sampler->addressing.unnormalized;
    const float least = fixed ? 0 : state->least_level, greatest = fixed ? 0
                                                                   : state->has_greatest_level
                                                                       ? state->greatest_level
                                                                       : __builtin_inff();
    for (uint32_t i = 0; i < lanes; i += LANES) {
        const vf bias = at->bias ? vf_load(at->bias + i) + state->bias : vf_splat(state->bias),
                 level = vf_clamp(bias, -16, 16) +
                         (at->level ? vf_load(at->level + i)
                                    : level_from_gradients(sampler->texture, at, i));
        if (unclamped) vf_store(unclamped + i, level);
        vf_store(levels + i, vf_clamp(level, least, greatest));
    }
}

/* It works in half texels from the cube's center, where a face lies `size` away. */
void KERNEL(cross_seams)(uint32_t outside, const int32_t *sizes, int32_t *x, int32_t *y,
                         int32_t *layer) {
    EACH_BIT (i, outside) {
        const int32_t size = sizes[i], number = layer[i] % CUBE_FACES;
        const CubeFace from = FACES[number];
        const bool sideways = x[i] < 0 || x[i] >= size;
        /* Only three texels meet at a corner, and one of them stands in for the fourth. */
        const int32_t column = min_int(max_int(x[i], 0), size - 1),
                      row = min_int(max_int(y[i], 0), size - 1);
        int32_t place[3];
        place[from.s_axis] = from.s_sign * (2 * column + 1 - size);
        place[from.t_axis] = from.t_sign * (2 * row + 1 - size);
        place[number / 2] = number % 2 ? 1 - size : size - 1;
        const bool negative =
            sideways ? (x[i] < 0) == (from.s_sign > 0) : (y[i] < 0) == (from.t_sign > 0);
        const int32_t next = 2 * (sideways ? from.s_axis : from.t_axis) + negative;
        const CubeFace to = FACES[next];
        x[i] = (to.s_sign * place[to.s_axis] + size - 1) / 2;
        y[i] = (to.t_sign * place[to.t_axis] + size - 1) / 2;
        layer[i] += next - number;
    }
}
