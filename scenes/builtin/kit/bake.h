/* Bakes shadows and ambient light into vertex colors. The `sun` rig has neither, so each color is
   multiplied by the light that should reach the vertex over the light that the rig will give it. */
#ifndef SCENES_BUILTIN_KIT_BAKE_H
#define SCENES_BUILTIN_KIT_BAKE_H

#include "scenes/builtin/kit/builder.h"

typedef struct BakeSpec {
    SceneBox region;
    Color sun; /* on a surface that faces it */
    /* All other light, before corners are darkened. */
    Color (*ambient)(tw_dvec3 point, tw_dvec3 normal);
    /* Where a shadow's edge crosses a normal-mapped primitive that has one node, longer edges are
     * split. */
    double longest_edge;
    /* Nodes from this one on came from builder_reflect, and are lit as their originals. */
    uint32_t first_reflected;
} BakeSpec;

/* Lights every node so far, except unlit, blended and metal ones. Consecutive nodes that share a
   primitive get the light of the middle one. */
void bake_light(Builder *builder, BakeSpec spec);

#endif
