/* A skinned or morphed primitive, frozen in the scene's pose as a mesh that needs neither. */
#ifndef RENDERER_POSED_MESH_H
#define RENDERER_POSED_MESH_H

#include "renderer/assets.h"
#include "renderer/draw_order.h"

typedef struct PosedMesh {
    tw_mesh *mesh; /* the caller destroys it */
    VertexLayout layout;
    tw_dmat4 world; /* in place of the node's; it mirrors if that does */
} PosedMesh;

/* The assets must be uploaded. */
TW_MUST_CHECK bool posed_mesh_create(PosedMesh *posed, const Assets *assets, DrawItem item,
                                     tw_context *context, tw_error *error);

#endif
