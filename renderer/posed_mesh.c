/* The vertices are streamed out of the renderer's own vertex shaders, so that skinning and morphing
   mean here just what they mean in a picture. */
#include "renderer/posed_mesh.h"

#include <stdlib.h>

#include "renderer/view.h"
#include "scenes/bounds.h"

/* A streamed vertex is its clip position and then its varyings. */
enum { STREAMED_NORMAL = 4, STREAMED_TANGENT = 7, STREAMED_FLOATS = 11 };

/* Each vertex goes through as a point, which keeps their order and so the primitive's indices. */
static bool stream_vertices(const Assets *assets, uint32_t index, const Instance *instance,
                            tw_context *context, float *floats, tw_error *error) {
    ScenePrimitive points = assets->scene->primitives[index];
    points.topology = TW_POINTS;
    points.indices = NULL;
    points.triangle_count = 0;
    const ShaderMaterial surface = {
        .attributes = primitive_layout(&points),
        .varyings = {.uv = {ABSENT, ABSENT},
                     .normal = 0,
                     .tangent = points.tangents ? STREAMED_TANGENT - STREAMED_NORMAL : ABSENT,
                     .color = ABSENT,
                     .joints = ABSENT,
                     .number = ABSENT,
                     .position = ABSENT,
                     .rays = ABSENT},
        .targets = assets->targets[index],
        .target_count = points.target_count};
    const ShaderSet *shaders = shader_set(tw_context_isa(context));
    const tw_pipeline pipeline = {
        .shader = {.position = shaders->mesh_position, .varyings = shaders->mesh_varyings},
        .varying_count = STREAMED_FLOATS - STREAMED_NORMAL};
    const DrawUniforms uniforms = {.surface = &surface, .instances = instance};
    tw_mesh *mesh = primitive_create_mesh(&points, error), *streamed = NULL;
    const tw_draw draw = {.pipeline = &pipeline, .mesh = mesh, .uniforms = &uniforms};
    const bool done = mesh && tw_stream_out(context, &draw, &streamed, NULL, error);
    if (done) tw_mesh_read(streamed, floats, (size_t)points.vertex_count * STREAMED_FLOATS);
    tw_mesh_destroy(streamed);
    tw_mesh_destroy(mesh);
    return done;
}

/* Gives world-space vertices with `origin` subtracted. */
static bool pose_vertices(const Assets *assets, DrawItem item, tw_dvec3 origin, tw_context *context,
                          float *floats, tw_error *error) {
    const Scene *scene = assets->scene;
    const SceneNode *node = &scene->nodes[item.node];
    const ScenePrimitive *primitive = &scene->primitives[item.primitive];
    const View view = {.eye = origin, .to_clip = tw_dmat4_identity()};
    tw_dmat4 world = node->world;
    JointMatrix *joints = NULL;
    if (bounds_is_skinned(node, primitive)) {
        const SceneSkin *skin = &scene->skins[node->skin];
        joints = calloc((size_t)skin->joint_count + 1, sizeof *joints);
        if (!joints) return TW_OUT_OF_MEMORY(error);
        view_joints(&view, scene, skin, joints);
        world = tw_dmat4_translation(origin);
    }
    Instance instance = view_instance(&view, &world, false);
    instance.joints = joints;
    instance.morph_weights = primitive->target_count ? node->morph_weights : NULL;
    const bool done = stream_vertices(assets, item.primitive, &instance, context, floats, error);
    free(joints);
    return done;
}

/* Copies one vector of each streamed vertex into an array of `width` floats a vertex. */
static void take_vectors(float *to, size_t width, const float *from, uint32_t count, float x_sign) {
    for (; count > 0; count--, to += width, from += STREAMED_FLOATS) {
        to[0] = from[0] * x_sign;
        to[1] = from[1];
        to[2] = from[2];
    }
}

bool posed_mesh_create(PosedMesh *posed, const Assets *assets, DrawItem item, tw_context *context,
                       tw_error *error) {
    const Scene *scene = assets->scene;
    const SceneNode *node = &scene->nodes[item.node];
    const ScenePrimitive *primitive = &scene->primitives[item.primitive];
    /* The vertices lie around their own center, so that floats hold them wherever that is. A
       mirror stays in the matrix, so that winding and tangents follow the rule of any mesh. */
    const SceneBox box = bounds_of_primitive(scene, node, primitive);
    const tw_dvec3 origin = scene_box_is_empty(&box) ? (tw_dvec3){0, 0, 0} : scene_box_center(&box);
    const float x_sign = tw_dmat4_determinant(&node->world) < 0 ? -1.0F : 1.0F;
    *posed = (PosedMesh){.world = tw_dmat4_translation(origin)};
    posed->world.m[0][0] = x_sign;

    const uint32_t count = primitive->vertex_count;
    float *streamed = calloc((size_t)count + 1, (STREAMED_FLOATS + 3 + 3 + 4) * sizeof(float));
    if (!streamed) return TW_OUT_OF_MEMORY(error);
    if (pose_vertices(assets, item, origin, context, streamed, error)) {
        ScenePrimitive still = *primitive;
        still.joints = still.weights = NULL;
        still.target_count = 0;
        still.positions = streamed + (size_t)count * STREAMED_FLOATS;
        still.normals = still.positions + (size_t)count * 3;
        take_vectors(still.positions, 3, streamed, count, x_sign);
        take_vectors(still.normals, 3, streamed + STREAMED_NORMAL, count, x_sign);
        if (primitive->tangents) {
            still.tangents = still.normals + (size_t)count * 3;
            memcpy(still.tangents, primitive->tangents, (size_t)count * 4 * sizeof(float));
            take_vectors(still.tangents, 4, streamed + STREAMED_TANGENT, count, x_sign);
        }
        posed->layout = primitive_layout(&still);
        posed->mesh = primitive_create_mesh(&still, error);
    }
    free(streamed);
    return posed->mesh != NULL;
}
