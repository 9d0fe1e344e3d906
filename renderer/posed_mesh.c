/* The vertices are streamed out of the renderer's own vertex shaders, so that skinning and morphing
   mean here just what they mean in a picture. */
#include "renderer/posed_mesh.h"

#include <stdlib.h>

#include "renderer/view.h"
#include "scenes/bounds.h"

/* A streamed vertex is its clip position, and then varyings that lie as its attributes do. */
enum { CLIP_FLOATS = 4 };

static ScenePrimitive without_deformation(const ScenePrimitive *primitive) {
    ScenePrimitive still = *primitive;
    still.joints = still.weights = NULL;
    still.target_count = still.extra_influences = 0;
    return still;
}

/* Each vertex goes through as a point, which keeps their order and so the primitive's indices. */
static bool stream_vertices(const Assets *assets, uint32_t index, const Instance *instance,
                            tw_context *context, float *floats, tw_error *error) {
    ScenePrimitive points = assets->scene->primitives[index];
    points.topology = TW_POINTS;
    points.indices = NULL;
    points.triangle_count = 0;
    const ScenePrimitive still = without_deformation(&points);
    ShaderMaterial surface = {.varyings = primitive_layout(&still)};
    /* The position is passed on as well, so that every varying is written. */
    surface.varyings.position = 0;
    surface.varyings.rays = ABSENT;
    assets_describe_vertices(assets, index, &surface);
    const ShaderSet *shaders = shader_set(tw_context_isa(context));
    const tw_pipeline pipeline = {
        .shader = {.position = shaders->mesh_position, .varyings = shaders->mesh_varyings},
        .varying_count = surface.varyings.floats};
    const DrawUniforms uniforms = {.surface = &surface, .instances = instance};
    tw_mesh *mesh = primitive_create_mesh(&points, error), *streamed = NULL;
    const tw_draw draw = {.pipeline = &pipeline, .mesh = mesh, .uniforms = &uniforms};
    const bool done = mesh && tw_stream_out(context, &draw, &streamed, NULL, error);
    if (done)
        tw_mesh_read(streamed, floats,
                     (size_t)points.vertex_count * (CLIP_FLOATS + surface.varyings.floats));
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

/* Moves the streamed vertices into arrays. */
typedef struct Unpacking {
    const float *streamed;
    size_t stride, count;
    float *free_floats;
} Unpacking;

static float *take_array(Unpacking *unpacking, int32_t first, size_t width, float x_sign) {
    float *array = unpacking->free_floats;
    unpacking->free_floats += unpacking->count * width;
    for (size_t i = 0; i < unpacking->count; i++) {
        memcpy(array + i * width, unpacking->streamed + i * unpacking->stride + first,
               width * sizeof *array);
        array[i * width] *= x_sign;
    }
    return array;
}

static void take_arrays(ScenePrimitive *still, const VertexLayout *at, Unpacking *from,
                        float x_sign) {
    still->positions = take_array(from, 0, 3, x_sign);
    still->normals = take_array(from, CLIP_FLOATS + at->normal, 3, x_sign);
    if (still->colors) still->colors = take_array(from, CLIP_FLOATS + at->color, 4, 1);
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        if (still->uvs[set]) still->uvs[set] = take_array(from, CLIP_FLOATS + at->uv[set], 2, 1);
    }
    const float *modeled = still->tangents;
    if (!modeled) return;
    still->tangents = take_array(from, CLIP_FLOATS + at->tangent, 4, x_sign);
    for (size_t i = 0; i < from->count; i++) still->tangents[i * 4 + 3] = modeled[i * 4 + 3];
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

    ScenePrimitive still = without_deformation(primitive);
    posed->layout = primitive_layout(&still);
    const size_t count = primitive->vertex_count, stride = CLIP_FLOATS + posed->layout.floats;
    float *streamed = calloc(count + 1, 2 * stride * sizeof(float));
    if (!streamed) return TW_OUT_OF_MEMORY(error);
    if (pose_vertices(assets, item, origin, context, streamed, error)) {
        take_arrays(&still, &posed->layout,
                    &(Unpacking){streamed, stride, count, streamed + count * stride}, x_sign);
        posed->mesh = primitive_create_mesh(&still, error);
    }
    free(streamed);
    return posed->mesh != NULL;
}
