/* Asks a draw's own vertex shaders what they make of some vertices. */
#ifndef ADVICE_RULES_STREAMED_H
#define ADVICE_RULES_STREAMED_H

#include "advice/rule.h"
#include "device/describe.h"

enum { CLIP_FLOATS = 4, MOST_STREAMED_VARYINGS = TW_MAX_ATTRIBUTES - CLIP_FLOATS };

/* As mesh_describe, with the arrays kept in `made`. */
bool temporary_contents(Temporaries *made, const tw_mesh *mesh, MeshContents *contents);

/* Every primitive of every instance, in order. Each vertex is its clip position, and then its
   varyings if they are asked for. */
bool stream_draw(Temporaries *made, const Survey *survey, const tw_draw *draw, bool with_varyings,
                 MeshContents *streamed);

static inline const float *contents_corner(const MeshContents *contents, size_t corner) {
    return contents->vertices + (size_t)contents->indices[corner] * contents->floats;
}

/* One of `count` rising places below `size`. They are uneven, since even ones may all fall in one
   column of a grid. */
static inline uint32_t spread_place(uint32_t index, uint32_t count, uint32_t size) {
    const uint64_t in_256ths = (uint64_t)index << 8 | index * 0x9E3779B1U >> 24;
    return (uint32_t)(in_256ths * size / count >> 8);
}

/* Whether its vertex stages may be run again, and on other vertices, with no effect but their
   results. */
bool draw_has_plain_vertices(const tw_draw *draw);

/* The same buffers, read through a list of whole vertex numbers. */
tw_vertices vertices_as_list(const tw_vertices *vertices, tw_topology topology,
                             const uint32_t *indices, uint32_t count);

/* Gives the list a copy of its indices, with 16 bits each if that is enough. */
bool vertices_keep_indices(Temporaries *made, tw_vertices *list);

#endif
