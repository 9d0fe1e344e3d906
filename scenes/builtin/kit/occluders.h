/* What blocks light in a scene: a shadow map from the sun, and a coarse grid of how much surface
   is near each point. */
#ifndef SCENES_BUILTIN_KIT_OCCLUDERS_H
#define SCENES_BUILTIN_KIT_OCCLUDERS_H

#include "scenes/builtin/kit/builder.h"

/* Toward the light of the `sun` rig; not normalized. */
#define SUN_DIRECTION ((tw_dvec3){0.5, 1, 0.75})

typedef struct Occluders {
    tw_dvec3 low;
    float *sun_heights; /* of the highest surface on each ray from the sun */
    int sun_columns, sun_rows;
    tw_dvec3 sun_origin;
    float *surface_density;
    int cells[3];
} Occluders;

/* Takes in what lies inside `region` of the first `node_count` nodes, except unlit and blended
   surfaces. The result may be queried only if the builder has not failed. */
Occluders occluders_gather(Builder *builder, SceneBox region, uint32_t node_count);
void occluders_free(Occluders *occluders);

/* 1 where the sun reaches a surface and 0 in shadow, with a soft edge. */
double occluders_sunlight(const Occluders *occluders, tw_dvec3 point, tw_dvec3 normal);

/* 1 on a surface with nothing close in front of it, and less in corners. */
double occluders_openness(const Occluders *occluders, tw_dvec3 point, tw_dvec3 normal);

#endif
