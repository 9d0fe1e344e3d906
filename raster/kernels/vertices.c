/* The front end's wide stages: one vertex, or one triangle, to a lane. */
#include "raster/kernels/kernel.h"

WIDE vu flag_if(vmask condition, uint32_t flag) {
    return vu_select(condition, vu_splat(flag), vu_splat(0));
}

WIDE vf snap(vf pixels) {
    /* The clamp only keeps the conversion defined for vertices that go to the clipper. */
    return vf_from_int(vi_round(vf_clamp(pixels, -32768, 32768) * 256)) * (1.0F / 256);
}

void KERNEL(transform)(GeometryScratch *scratch, const tw_view *view, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES) {
        for (int row = 0; row < 4; row++) {
            vf sum = vf_splat(0);
            for (int k = 0; k < 4; k++) {
                sum = vf_fma(vf_load(scratch->position[k] + i), vf_splat(view->transform[row][k]),
                             sum);
            }
            vf_store(scratch->clip[row] + i, sum);
        }
    }
}

Outcodes KERNEL(project)(GeometryScratch *scratch, const Draw *draw, uint32_t count) {
    const Viewport port = draw->viewport;
    const bool clamps = !draw->clips_depth;
    vu any = vu_splat(0), all = vu_splat(UINT32_MAX);
    for (uint32_t i = 0; i < count; i += LANES) {
        vf x = vf_load(scratch->clip[0] + i), y = vf_load(scratch->clip[1] + i);
        vf z = vf_load(scratch->clip[2] + i), w = vf_load(scratch->clip[3] + i);
        vf inverse_w = 1 / w;
        vf across = x * inverse_w * port.half_width;
        vf down = y * inverse_w * port.half_height;
        vmask in_band = vf_less(vf_abs(across), vf_splat(GUARD_BAND)) &
                        vf_less(vf_abs(down), vf_splat(GUARD_BAND));
        vf size = vf_abs(x) + vf_abs(y) + vf_abs(z) + vf_abs(w);
        vu code = flag_if(vf_less(x, -w), 1) | flag_if(vf_less(w, x), 2) |
                  flag_if(vf_less(y, -w), 4) | flag_if(vf_less(w, y), 8) |
                  flag_if(vf_less(z, vf_splat(0)), 16) | flag_if(vf_less(w, z), 32) |
                  flag_if(mask_not(in_band), OUTSIDE_GUARD_BAND) |
                  flag_if(mask_not(vf_less(size, vf_splat(__builtin_inff()))), NOT_FINITE);
        /* With no near plane, the guard band's planes cut off what lies behind the eye. */
        if (clamps)
            code = (code & ~(uint32_t)OUTSIDE_NEAR_FAR) |
                   flag_if(vf_less_equal(w, vf_splat(0)), OUTSIDE_GUARD_BAND);
        for (uint32_t k = 0; k < draw->pipeline->clip_distance_count; k++) {
            const vf distance =
                vf_load(position_output(scratch, draw, TW_OUT_CLIP_DISTANCE + k) + i);
            code |= flag_if(vf_less(distance, vf_splat(0)), OUTSIDE_CLIP_DISTANCE) |
                    flag_if(mask_not(vf_less(vf_abs(distance), vf_splat(__builtin_inff()))),
                            NOT_FINITE);
        }
        vu_store(scratch->outcodes + i, code);
        any |= code;
        all &= code;
        vf fields[4] = {snap(across + port.center_x), snap(down + port.center_y),
                        z * inverse_w * port.depth_scale + port.depth_offset, inverse_w};
        vf_scatter_records(scratch->screen[i], 4, fields);
    }
    /* Padding lanes repeat a vertex, so they change neither result. */
    Outcodes codes = {0, UINT32_MAX};
    for (uint32_t bit = 1; bit <= NOT_FINITE; bit <<= 1) {
        if (mask_bits(vu_equal(any & bit, vu_splat(bit)))) codes.any |= bit;
        if (mask_bits(vu_equal(all & bit, vu_splat(0)))) codes.all &= ~bit;
    }
    codes.all &= codes.any;
    return codes;
}

void KERNEL(assemble)(GeometryScratch *scratch, const Cluster *cluster) {
    TriangleList *list = &scratch->assembled;
    list->count = cluster->triangle_count;
    for (uint32_t i = 0; i < cluster->triangle_count; i += LANES) {
        vu packed = vu_load(cluster->triangles + i);
        for (uint32_t k = 0; k < 3; k++) vu_store(list->corners[k] + i, packed >> 8 * k & 255);
        vu_store(list->tags + i, ((vu)vi_lane_numbers() + i) * pack_tag(1));
    }
}

/* The first and last pixel along one axis that can have a sample within the corners' range. */
typedef struct PixelSpan {
    vf first, last;
} PixelSpan;

WIDE PixelSpan sample_span(vf a, vf b, vf c, float reach) {
    return (PixelSpan){-vf_floor(0.5F + reach - vf_min(vf_min(a, b), c)),
                       vf_floor(vf_max(vf_max(a, b), c) - (0.5F - reach))};
}

/* For triangles around at most 2x2 pixel centers, whose edge functions are exact in floats: those
   that hold none of them, even on an edge. */
WIDE vmask misses_centers(const vf x[3], const vf y[3], vf area, vf left, vf top) {
    vf least[4];
    for (int e = 0; e < 3; e++) {
        vu sign = (vu)area & 0x80000000U;
        vf a = (vf)((vu)(y[e] - y[(e + 1) % 3]) ^ sign),
           b = (vf)((vu)(x[(e + 1) % 3] - x[e]) ^ sign);
        vf first = vf_fma(a, left + 0.5F - x[e], b * (top + 0.5F - y[e]));
        vf values[4] = {first, first + a, first + b, first + a + b};
        for (int k = 0; k < 4; k++) least[k] = e ? vf_min(least[k], values[k]) : values[k];
    }
    return vf_less(vf_max(vf_max(least[0], least[1]), vf_max(least[2], least[3])), vf_splat(0));
}

WIDE vu pack_pixels(vf x, vf y) {
    return pack_positions((vu)vi_truncate(x), (vu)vi_truncate(y));
}

void KERNEL(cull)(Worker *worker, const Draw *draw) {
    GeometryScratch *scratch = &worker->geometry;
    const TriangleList *in = &scratch->assembled;
    TriangleList *out = &scratch->survivors;
    const float reach = draw->pattern->reach;
    const Box scissor = draw->scissor;
    const uint32_t flipped = draw->pipeline->clockwise_front ? ALL_LANES : 0;
    const uint32_t has_back = draw->drawn_as == TW_TRIANGLES ? ALL_LANES : 0;
    const tw_cull cull = has_back ? draw->pipeline->cull : TW_CULL_NONE;
    const uint32_t keep_front = cull == TW_CULL_FRONT ? 0 : ALL_LANES;
    const uint32_t keep_back = cull == TW_CULL_BACK ? 0 : ALL_LANES;
    uint32_t count = 0;
    for (uint32_t i = 0; i < in->count; i += LANES) {
        vf x[3], y[3];
        UNROLLED for (int k = 0; k < 3; k++) {
            vf fields[4];
            vf_gather_records(scratch->screen[0], in->corners[k] + i, fields);
            x[k] = fields[VERTEX_X];
            y[k] = fields[VERTEX_Y];
        }
        vf area = vf_difference_of_products(x[1] - x[0], y[2] - y[0], x[2] - x[0], y[1] - y[0]);
        vmask clockwise = vf_less(vf_splat(0), area);
        uint32_t back = (mask_bits(clockwise) ^ flipped) & has_back;
        uint32_t keep = mask_bits(vf_less(vf_splat(0), vf_abs(area))) & lanes_below(i, in->count) &
                        ((back & keep_back) | (~back & keep_front));
        if (!keep) continue;

        PixelSpan across = sample_span(x[0], x[1], x[2], reach),
                  down = sample_span(y[0], y[1], y[2], reach);
        if (reach == 0) {
            vf size = vf_max(across.last - across.first, down.last - down.first);
            keep &= ~mask_bits(vf_less(size, vf_splat(2)) &
                               misses_centers(x, y, area, across.first, down.first));
        }
        vf left = vf_max(across.first, vf_splat(scissor.left));
        vf top = vf_max(down.first, vf_splat(scissor.top));
        vf right = vf_min(across.last, vf_splat(scissor.right));
        vf bottom = vf_min(down.last, vf_splat(scissor.bottom));
        keep &= mask_bits(vf_less_equal(left, right) & vf_less_equal(top, bottom));

        vu second = vu_load(in->corners[1] + i), third = vu_load(in->corners[2] + i);
        vu tags = vu_load(in->tags + i) | flag_if(mask_from_bits(back), TAG_BACK_FACING);
        vu_store_packed(out->corners[0] + count, vu_load(in->corners[0] + i), keep);
        vu_store_packed(out->corners[1] + count, vu_select(clockwise, second, third), keep);
        vu_store_packed(out->corners[2] + count, vu_select(clockwise, third, second), keep);
        vu_store_packed(out->tags + count, tags, keep);
        vu_store_packed(out->low + count, pack_pixels(left, top), keep);
        vu_store_packed(out->high + count, pack_pixels(right, bottom), keep);
        count += count_bits(keep);
    }
    out->count = count;
}

uint32_t KERNEL(keep_used)(const uint8_t *used, uint32_t lanes, const void *const *from,
                           void *const *to, uint32_t arrays) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        vu flags = vu_spread((const uint32_t *)(used + i)) >> ((vu)vi_lane_numbers() & 3) * 8;
        uint32_t kept = mask_bits(vu_equal(flags & 1, vu_splat(1)));
        if (!kept) continue;
        for (uint32_t k = 0; k < arrays; k++)
            vu_store_packed((uint32_t *)to[k] + count, vu_load((const uint32_t *)from[k] + i),
                            kept);
        count += count_bits(kept);
    }
    for (uint32_t k = 0; k < arrays; k++) {
        uint32_t *end = (uint32_t *)to[k] + count, last;
        memcpy(&last, end - 1, sizeof last);
        EACH_PART (first) vu_store(end + first, vu_splat(last));
    }
    return count;
}

void KERNEL(store_varyings)(const GeometryScratch *scratch, const Draw *draw, uint32_t lanes,
                            float *vertices) {
    size_t stride = draw->vertex_vec4s * 4;
    uint32_t count = draw->pipeline->varying_count;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        for (uint32_t first = 0; first < count; first += 4) {
            vf fields[4];
            for (uint32_t k = 0; k < 4; k++) {
                fields[k] = vf_load(scratch->varyings[min_uint(first + k, count - 1)] + i);
            }
            vf_scatter_records(vertices + i * stride + VERTEX_VARYINGS + first, stride, fields);
        }
    }
}
