/* Procedural textures: one function describes a surface, and its maps follow from that. */
#ifndef SCENES_BUILTIN_KIT_PAINT_H
#define SCENES_BUILTIN_KIT_PAINT_H

#include "scenes/builtin/kit/builder.h"

typedef struct Texel {
    Color color; /* sRGB-encoded */
    double transparency;
    double height; /* in units of the texture's width */
    double roughness, metallic, occlusion;
} Texel;

/* u runs to the right and v downward, from 0 to 1. */
typedef Texel (*Painter)(const void *data, double u, double v);

typedef struct PaintSpec {
    const char *name;
    Painter painter;
    const void *data;
    uint32_t size; /* of a side; a power of two */
    /* Half as wide, for a tall surface: stretched texels would blur it in the mipmaps. It cannot
have a normal map. */
    bool narrow;
    bool normal_map, finish_map;
    tw_wrap wrap;
} PaintSpec;

/* Adds a material with painted maps, named after the paint. */
uint32_t paint_material(Builder *builder, PaintSpec paint, MaterialSpec material);

#endif
