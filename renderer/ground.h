/* A soft shadow on the ground beneath a scene, as under a wide light overhead.

   The scene is drawn from many directions at once, each sheared onto the ground, into the cells of
   one depth image. The depths are the heights of the lowest occluders. Each direction stands for a
   cone of light, so its shadow is blurred in proportion to that height before all are added up. */
#ifndef RENDERER_GROUND_H
#define RENDERER_GROUND_H

#include "renderer/view.h"

/* A draw has too few views for all directions, so they come in groups. */
enum { GROUND_GROUPS = 2 };

typedef struct Ground {
    /* The square that the shadow lies on. */
    tw_dvec3 center;
    double half_side;
    double lowest;       /* the least height that it has had */
    double height_limit; /* above the ground; what is higher casts no shadow */
    tw_view directions[GROUND_GROUPS][TW_MAX_VIEWS];

    bool on_transparent; /* background */
    bool cast;           /* the shadow is that of the scene at this revision and time */
    uint64_t revision;
    double seconds;

    tw_texture *heights, *shadow;
    float *bands;
    tw_mesh *square;
    ShaderMaterial surface;
    tw_binding binding;
    tw_pipeline pipeline;
} Ground;

/* A ground starts as zeros, and must be freed even if this fails. */
TW_MUST_CHECK bool ground_init(Ground *ground, const ShaderSet *shaders, tw_error *error);
void ground_free(Ground *ground);

/* Whether the scene has changed since its shadow was cast. */
bool ground_is_stale(const Ground *ground, const Scene *scene);

/* Lays the square beneath the scene in its pose, and gives the view for the draws that cast the
   shadow. The ground never rises again, so that it does not follow a model that jumps. */
View ground_lay(Ground *ground, const Scene *scene);

/* Makes the shadow from draws that have `directions` for their views. */
TW_MUST_CHECK bool ground_cast(Ground *ground, tw_context *context, const tw_draw *draws,
                               uint32_t count, tw_error *error);

/* Of the square. */
Instance ground_instance(const Ground *ground, const View *view);

#endif
