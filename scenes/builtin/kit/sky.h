#ifndef SCENES_BUILTIN_KIT_SKY_H
#define SCENES_BUILTIN_KIT_SKY_H

#include "scenes/builtin/kit/builder.h"

/* An unlit summer sky inside an ellipsoid about the origin; its lower half mirrors the upper. */
void sky_add(Builder *builder, tw_dvec3 radii);

#endif
