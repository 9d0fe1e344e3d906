/* Animation as data: each moving node turns and slides about the pose that it was placed in. */
#ifndef SCENES_BUILTIN_KIT_MOTION_H
#define SCENES_BUILTIN_KIT_MOTION_H

#include "scenes/builtin/kit/builder.h"

/* Directions are the node's own. Time 0 is the rest pose. */
typedef struct Motion {
    tw_dvec3 axis;
    double degrees_per_second; /* a steady turn about the axis */
    double swing_degrees;      /* to and fro about the axis */
    tw_dvec3 slide;            /* to and fro */
    double period_seconds;     /* of the swing and the slide */
} Motion;

void motion_add(Builder *builder, uint32_t node, Motion motion);

/* Moves the nodes that builder_reflect made from `first` up to `end`, the first of which is
   `first_image`, in step with their originals. */
void motion_reflect(Builder *builder, uint32_t first, uint32_t end, uint32_t first_image);

#endif
