/* The ray accelerator: meshes in bounding volume hierarchies, and instances of them in one more.
   Shaders trace through their batch (see tw_rays), against the accelerator of their draw.

   Both objects are made empty and then built, as often as needed. Neither may be built while a pass
   that uses it is incomplete. After a failure the object is empty. */
#ifndef TILEWRIGHT_RAYS_H
#define TILEWRIGHT_RAYS_H

#include "tilewright/context.h"
#include "tilewright/math.h"
#include "tilewright/mesh.h"

typedef struct tw_ray_mesh tw_ray_mesh;
typedef struct tw_accelerator tw_accelerator;

typedef enum tw_ray_alpha {
    TW_RAY_ALPHA_IGNORED,
    TW_RAY_ALPHA_TEST,  /* the surface is there where its alpha is at least the cutoff */
    TW_RAY_ALPHA_BLEND, /* it stops that share of the light */
} tw_ray_alpha;

/* Alpha is the factor times the vertices' alpha times the texture's. A ray has no footprint, so it
   reads the texture's first level, with the sampler's magnifying filter. */
typedef struct tw_ray_material {
    tw_ray_alpha alpha_mode;
    float alpha_factor, alpha_cutoff;
    tw_binding texture; /* optional; 8 bits a channel, and it must outlive the build */
    float transmission; /* the share of the light that passes where the surface is */
} tw_ray_material;

/* Triangles of one material. Rays hit both of their sides, and none with a corner that is not
   finite. */
typedef struct tw_ray_part {
    uint32_t vertex_count, triangle_count;
    const uint32_t *indices;  /* NULL takes the vertices in order */
    tw_attribute positions;   /* 3 floats */
    tw_attribute uvs, alphas; /* 2 floats and 1; optional */
    float uv_transform[2][3]; /* u and v from u, v and 1; default: the identity */
    tw_ray_material material;
} tw_ray_part;

typedef struct tw_ray_mesh_desc {
    const tw_settings *settings; /* for bvh-width and oriented-boxes */
    const tw_ray_part *parts;
    uint32_t part_count;
    bool dynamic; /* keeps the builder's memory, so that building again allocates nothing */
} tw_ray_mesh_desc;

TW_API tw_ray_mesh *tw_ray_mesh_create(tw_error *error);
TW_API void tw_ray_mesh_destroy(tw_ray_mesh *mesh);

/* Copies the triangles, on the context's threads. With no context it stays on the calling thread,
   which may be a job's. The result is the same either way. */
TW_API TW_MUST_CHECK bool tw_ray_mesh_build(tw_ray_mesh *mesh, tw_context *context,
                                            const tw_ray_mesh_desc *desc, tw_error *error);

typedef struct tw_ray_instance {
    const tw_ray_mesh *mesh;
    tw_dmat4 transform; /* affine, to the rays' space; one with no inverse is never hit */
} tw_ray_instance;

typedef struct tw_accelerator_desc {
    const tw_settings *settings;
    const tw_ray_instance *instances;
    uint32_t instance_count;
} tw_accelerator_desc;

TW_API tw_accelerator *tw_accelerator_create(tw_error *error);
TW_API void tw_accelerator_destroy(tw_accelerator *accelerator);

/* It points to the meshes, and must be built again after any of them is. */
TW_API TW_MUST_CHECK bool tw_accelerator_build(tw_accelerator *accelerator, tw_context *context,
                                               const tw_accelerator_desc *desc, tw_error *error);

/* Of nodes and triangles; of nodes and instances, without their meshes. */
TW_API size_t tw_ray_mesh_bytes(const tw_ray_mesh *mesh);
TW_API size_t tw_accelerator_bytes(const tw_accelerator *accelerator);

/* Traces up to TW_BATCH_LANES rays outside any shader, with the context's instruction set. Any
   thread may call it, a job too. The counts are added to `counters` unless it is NULL. */
TW_API void tw_accelerator_trace(const tw_accelerator *accelerator, const tw_context *context,
                                 const tw_rays *rays, uint32_t count, tw_counters *counters);

#endif
