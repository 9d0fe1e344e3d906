/* A model's transform. With T for translations, R for rotations and S for its scale, it is

       T(translation + rotation offset + rotation pivot) R(pre) R inverse(R(post))
       T(scaling offset + scaling pivot - rotation pivot) S T(-scaling pivot)

   assimp does not invert the post-rotation, passes the geometric transform on to children, and
   knows only one way to inherit a scale. */
#include <math.h>

#include "scenes/import/helper/channels.h"
#include "scenes/import/helper/fbx/document.h"

static const char *const part_names[FBX_TRANSFORM_PARTS] = {
    "Lcl Translation", "RotationOffset", "RotationPivot", "PreRotation", "Lcl Rotation",
    "PostRotation",    "ScalingOffset",  "ScalingPivot",  "Lcl Scaling"};

static const tw_dvec3 ones = {1, 1, 1};

/* The pose that the file was saved in, or one of the clip. */
typedef struct Moment {
    bool saved;
    double time;
} Moment;

static tw_dvec3 part_at(const FbxNode *node, FbxTransformPart part, Moment moment) {
    const Varying *xyz = node->parts[part];
    if (moment.saved) return (tw_dvec3){xyz[0].value, xyz[1].value, xyz[2].value};
    return (tw_dvec3){varying_at(&xyz[0], moment.time), varying_at(&xyz[1], moment.time),
                      varying_at(&xyz[2], moment.time)};
}

static tw_dvec3 times(tw_dvec3 a, tw_dvec3 b) {
    return (tw_dvec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static tw_dmat4 euler_matrix(tw_dvec3 degrees, const char *order) {
    const double angles[3] = {degrees.x, degrees.y, degrees.z};
    tw_dmat4 matrix = tw_dmat4_identity();
    for (const char *axis = order; *axis; axis++) {
        const double angle = angles[*axis - 'X'];
        if (angle == 0) continue;
        const tw_dvec3 around = {*axis == 'X', *axis == 'Y', *axis == 'Z'};
        matrix = tw_dmat4_multiply(tw_dmat4_rotation(around, angle), matrix);
    }
    return matrix;
}

/* The ancestor whose scale a node takes along its own axes, or SCENE_NONE. */
static int32_t scale_source(const FbxDocument *document, int32_t index) {
    const Node *nodes = document->importer->nodes;
    while (document->nodes[index].inheritance == FBX_INHERIT_NO_SCALE) index = nodes[index].parent;
    return document->nodes[index].inheritance == FBX_INHERIT_BY_AXIS ? nodes[index].parent
                                                                     : SCENE_NONE;
}

/* The whole scale along a node's axes, or none for SCENE_NONE. */
static tw_dvec3 axis_scale(const FbxDocument *document, int32_t index, Moment moment) {
    tw_dvec3 scale = ones;
    for (; index != SCENE_NONE; index = scale_source(document, index)) {
        scale = times(scale, part_at(&document->nodes[index], FBX_SCALING, moment));
    }
    return scale;
}

/* A scale of nothing cannot be undone. */
static double undo(double scale) {
    return fabs(scale) > 1e-12 ? 1 / scale : 1;
}

static Pose pose_at(const FbxDocument *document, int32_t index, Moment moment) {
    const FbxNode *node = &document->nodes[index];
    tw_dvec3 parts[FBX_TRANSFORM_PARTS];
    for (FbxTransformPart part = 0; part < FBX_TRANSFORM_PARTS; part++)
        parts[part] = part_at(node, part, moment);
    Pose pose = {.stretch = ones, .scale = axis_scale(document, index, moment)};
    pose.rotation =
        tw_dmat4_multiply(tw_dmat4_multiply(euler_matrix(parts[FBX_PRE_ROTATION], "XYZ"),
                                            euler_matrix(parts[FBX_ROTATION], node->order)),
                          euler_matrix(tw_dvec3_scale(parts[FBX_POST_ROTATION], -1), "ZYX"));
    const tw_dvec3 pivot = parts[FBX_SCALING_PIVOT];
    const tw_dvec3 scaled = tw_dvec3_add(parts[FBX_SCALING_OFFSET],
                                         tw_dvec3_sub(pivot, times(parts[FBX_SCALING], pivot)));
    const tw_dvec3 turned =
        tw_dmat4_direction(&pose.rotation, tw_dvec3_sub(scaled, parts[FBX_ROTATION_PIVOT]));
    pose.translation =
        tw_dvec3_add(tw_dvec3_add(parts[FBX_TRANSLATION], parts[FBX_ROTATION_OFFSET]),
                     tw_dvec3_add(parts[FBX_ROTATION_PIVOT], turned));
    if (node->inheritance != FBX_INHERIT_MATRIX) {
        const tw_dvec3 above =
            axis_scale(document, document->importer->nodes[index].parent, moment);
        pose.stretch = (tw_dvec3){undo(above.x), undo(above.y), undo(above.z)};
    }
    return pose;
}

static void read_formula(FbxDocument *document, FbxNode *node, bool is_root) {
    static const char *const orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    const FbxObject *model = node->model;
    const bool rotation_active = fbx_number(model, "RotationActive", 0, 1) != 0 &&
                                 fbx_number(model, "RotationSpaceForLimitOnly", 0, 0) == 0;
    node->parts = importer_allocate(document->importer, FBX_TRANSFORM_PARTS, sizeof *node->parts);
    for (int part = 0; part < FBX_TRANSFORM_PARTS; part++) {
        if (!rotation_active && (part == FBX_PRE_ROTATION || part == FBX_POST_ROTATION)) continue;
        fbx_read_varying(document, model, part_names[part], part == FBX_SCALING, node->parts[part],
                         3);
    }
    const int64_t order = rotation_active ? fbx_property(model, "RotationOrder", 0).integer : 0;
    node->order = orders[order >= 0 && order < 6 ? order : 0];
    const double inheritance = fbx_number(model, "InheritType", 0, FBX_INHERIT_MATRIX);
    const bool unusual = inheritance == FBX_INHERIT_BY_AXIS || inheritance == FBX_INHERIT_NO_SCALE;
    node->inheritance = unusual && !is_root ? (FbxInheritance)inheritance : FBX_INHERIT_MATRIX;
}

static tw_dvec3 saved_vector(const FbxObject *model, const char *name, double fallback) {
    return (tw_dvec3){fbx_number(model, name, 0, fallback), fbx_number(model, name, 1, fallback),
                      fbx_number(model, name, 2, fallback)};
}

/* NULL if it changes nothing. */
static const tw_dmat4 *read_geometric(Importer *importer, const FbxObject *model) {
    const Pose pose = {.translation = saved_vector(model, "GeometricTranslation", 0),
                       .stretch = ones,
                       .scale = saved_vector(model, "GeometricScaling", 1),
                       .rotation =
                           euler_matrix(saved_vector(model, "GeometricRotation", 0), "XYZ")};
    const tw_dmat4 matrix = pose_matrix(&pose);
    for (int i = 0; i < 12; i++) {
        if (matrix.m[i / 4][i % 4] == (i / 4 == i % 4)) continue;
        tw_dmat4 *kept = importer_allocate(importer, 1, sizeof *kept);
        *kept = matrix;
        return kept;
    }
    return NULL;
}

static void add_scale_times(FbxDocument *document, Timeline *timeline, int32_t index) {
    for (; index != SCENE_NONE; index = scale_source(document, index)) {
        timeline_add(document->importer, timeline, document->nodes[index].parts[FBX_SCALING], 3);
    }
}

void fbx_read_transform(FbxDocument *document, size_t index) {
    Importer *importer = document->importer;
    FbxNode *own = &document->nodes[index];
    Node *node = &importer->nodes[index];
    read_formula(document, own, node->parent == SCENE_NONE);
    const Pose saved = pose_at(document, (int32_t)index, (Moment){.saved = true});
    node->local = pose_matrix(&saved);
    node->geometric = read_geometric(importer, own->model);

    for (int part = 0; part < FBX_TRANSFORM_PARTS; part++) {
        timeline_add(importer, &node->timeline, own->parts[part], 3);
    }
    if (own->inheritance != FBX_INHERIT_MATRIX)
        add_scale_times(document, &node->timeline, node->parent);
    timeline_finish(&node->timeline);
    node->poses = importer_allocate(importer, node->timeline.count, sizeof *node->poses);
    for (size_t i = 0; i < node->timeline.count; i++) {
        node->poses[i] =
            pose_at(document, (int32_t)index, (Moment){.time = node->timeline.times[i]});
    }
}
