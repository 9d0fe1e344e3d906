/* Points that are drawn as boxes of pixels, one to a lane. Each covers the pixels, and has the
   depth, that the two triangles of strokes.c would give it. */
#include "raster/kernels/kernel.h"

/* Doubles place a point to the sub-pixel exactly as the clipper does. */
typedef double Doubles __attribute__((vector_size(LANES * sizeof(double))));

/* The first pixel whose center is not before the edge that lies `offset` pixels from a point. */
WIDE vi first_pixel_from(const Doubles *place, vf offset) {
    const double rounder = 0x1.8p52; /* a sum with it has no bits left for a fraction */
    const Doubles edge = *place + __builtin_convertvector(offset, Doubles);
    const vf subpixels = __builtin_convertvector(edge * 256 + rounder - rounder, vf);
    /* The clamp only keeps the conversion defined for points that are clipped away. */
    return (vi_truncate(vf_clamp(subpixels, -0x1p24F, 0x1p24F)) + 127) >> 8;
}

typedef struct PixelRange {
    vi first, last;
} PixelRange;

WIDE PixelRange pixels_under(vf clip, vf w, float half_size, float center, vf radius) {
    const Doubles place = __builtin_convertvector(clip, Doubles) /
                              __builtin_convertvector(w, Doubles) * (double)half_size +
                          (double)center;
    return (PixelRange){first_pixel_from(&place, -radius), first_pixel_from(&place, radius) - 1};
}

WIDE vf point_sizes(const GeometryScratch *scratch, const Draw *draw, uint32_t first) {
    if (!draw->pipeline->writes_point_size) return vf_splat(stroke_width(draw));
    return vf_clamp(vf_load(position_output(scratch, draw, TW_OUT_POINT_SIZE) + first), 1,
                    MAX_STROKE_WIDTH);
}

/* `project` multiplies by 1 / w, which can differ from the clipper's quotient in the last bit. */
WIDE void store_depths(GeometryScratch *scratch, const Draw *draw, uint32_t first, vf w) {
    const vf ratio = vf_load(scratch->clip[2] + first) / w;
    const vf depth = draw->clips_depth ? vf_clamp(ratio, 0, 1) : vf_clamp(ratio, -0x1p60F, 0x1p60F);
    float depths[LANES];
    vf_store(depths, depth * draw->viewport.depth_scale + draw->viewport.depth_offset);
    for (uint32_t k = 0; k < LANES; k++) scratch->screen[first + k][VERTEX_DEPTH] = depths[k];
}

void KERNEL(cull_points)(GeometryScratch *scratch, const Cluster *cluster, const Draw *draw) {
    enum { UNSEEN = INT32_MAX }; /* in place of a position */
    const Viewport port = draw->viewport;
    const Box scissor = draw->scissor;
    uint32_t lows[CLUSTER_VERTICES], highs[CLUSTER_VERTICES];
    for (uint32_t i = 0; i < cluster->vertex_count; i += LANES) {
        const vf w = vf_load(scratch->clip[3] + i), radius = point_sizes(scratch, draw, i) / 2;
        const PixelRange across = pixels_under(vf_load(scratch->clip[0] + i), w, port.half_width,
                                               port.center_x, radius),
                         down = pixels_under(vf_load(scratch->clip[1] + i), w, port.half_height,
                                             port.center_y, radius);
        const vi left = vi_max(across.first, vi_splat(scissor.left)),
                 top = vi_max(down.first, vi_splat(scissor.top)),
                 right = vi_min(across.last, vi_splat(scissor.right)),
                 bottom = vi_min(down.last, vi_splat(scissor.bottom));
        const vmask seen = vu_equal(vu_load(scratch->outcodes + i) & NEEDS_CLIPPER, vu_splat(0)) &
                           vf_less(vf_splat(LEAST_CLIP_W), w) &
                           vu_sign_clear((vu)((right - left) | (bottom - top)));
        vu_store(lows + i, vu_select(seen, pack_positions((vu)left, (vu)top), vu_splat(UNSEEN)));
        vu_store(highs + i, pack_positions((vu)right, (vu)bottom));
        store_depths(scratch, draw, i, w);
    }
    TriangleList *out = &scratch->survivors;
    size_t count = 0;
    for (uint32_t i = 0, points = cluster->triangle_count; i < points; i++) {
        const uint32_t vertex = cluster_corner(cluster, i, 0);
        UNROLLED for (int k = 0; k < 3; k++) out->corners[k][count] = vertex;
        out->tags[count] = pack_tag(i);
        out->low[count] = lows[vertex];
        out->high[count] = highs[vertex];
        count += lows[vertex] != UNSEEN;
    }
    out->count = (uint32_t)count;
}
