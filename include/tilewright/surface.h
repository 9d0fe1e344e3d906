/* The simplest way to write a shader: one function that recolors a scene's surfaces.

       #include <tilewright/surface.h>

       void tw_shade(const tw_fragment_batch *batch, const tw_surface *surface, tw_lanes *color) {
           TW_EACH_LANE(i, batch) tw_vec3_store(color, i, tw_vec3_load(surface->normal, i));
       }

   `tilewright render --shader FILE.c` compiles and runs it. */
#ifndef TILEWRIGHT_SURFACE_H
#define TILEWRIGHT_SURFACE_H

#include "tilewright/shader.h"

/* Read only. Colors are linear, and vectors are in world space. */
typedef struct tw_surface {
    tw_lanes *base;     /* [3] */
    tw_lanes *normal;   /* [3], after the normal map */
    tw_lanes *to_eye;   /* [3] */
    tw_lanes *position; /* [3] */
    tw_lanes *uv;       /* [2]; zeros if the mesh has none */
    const float *roughness, *metallic;
    float seconds; /* the frame's time */
    /* For batch->trace, which sees the scene under --shadows rays or --ao. The rays' space has the
       world's axes, the eye at its origin, and `ray_unit` world units as its unit. */
    tw_lanes *ray_origin; /* [3], just clear of the surface; zeros if rays see nothing */
    float ray_unit;
} tw_surface;

/* `color` [4] comes in as the `pbr` shader's result, before tone mapping. Its alpha counts only on
   a blended material. */
typedef void (*tw_surface_shader)(const tw_fragment_batch *batch, const tw_surface *surface,
                                  tw_lanes *color);

TW_API void tw_shade(const tw_fragment_batch *batch, const tw_surface *surface, tw_lanes *color);

#endif
