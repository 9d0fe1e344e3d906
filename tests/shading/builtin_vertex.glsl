// The formulas of the built-in vertex shaders, for costs.c to count. An operation counts the same
// in every stage, so they are compiled as a fragment shader too.

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec3 given[2];
layout(location = 6) in vec4 joints;
layout(location = 7) in vec4 weights;
layout(location = 8) in vec3 position;
layout(location = 9) flat in int number;
layout(location = 0) out vec4 result[4];

struct Delta {
    float x, y, z;
};
layout(binding = 2) readonly buffer Joints {
    mat4 joint_matrices[];
};
layout(binding = 3) readonly buffer Deltas {
    Delta deltas[];
};
layout(binding = 3) readonly buffer ColorDeltas { vec4 color_deltas[]; };
layout(binding = 3) readonly buffer UvDeltas { vec2 uv_deltas[]; };
layout(binding = 4) readonly buffer Heights { uint heights[]; };
layout(binding = 5) readonly buffer Influences { float fifth_joints[64], fifth_weights[64]; };

const int POSITION = 0, NORMAL = 1, TANGENT = 2;

vec3 deformed(vec3 v, int part) {
    if (MORPHED) {
        Delta delta = deltas[number];
        v += vec3(delta.x, delta.y, delta.z) * MORPH_WEIGHT;
    }
    if (!SKINNED) return v;
#define INFLUENCE(k) mat4x3(joint_matrices[int(joints[k])]) * weights[k]
    mat4x3 m = INFLUENCE(0) + INFLUENCE(1) + INFLUENCE(2) + INFLUENCE(3);
    if (INFLUENCED) m += mat4x3(joint_matrices[int(fifth_joints[number])]) * fifth_weights[number];
    if (part == POSITION) return m[0] * v.x + (m[1] * v.y + (m[2] * v.z + m[3]));
    if (part == TANGENT) return mat3(m) * v;
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float scale =
        (dot(m[0], cofactors[0]) < 0 ? -1.0 : 1.0) / max(dot(m[0], m[0]) + dot(m[1], m[1]), 1e-30);
    return cofactors * scale * v;
}

float height_of(int texel) {
    uint bytes = heights[texel];
    return float((bytes & 255) << 8 | bytes >> 8 & 255);
}

vec3 posed_position() {
    if (!DISPLACED) return deformed(position, POSITION);
    vec2 at = clamp(uv, 0, 1) * (HEIGHTS_SIDE - 1);
    ivec2 first = ivec2(at), next = min(first + 1, HEIGHTS_SIDE - 1);
    vec2 share = at - first;
    int top = first.y * HEIGHTS_SIDE, bottom = next.y * HEIGHTS_SIDE;
    float top_left = height_of(top + first.x), bottom_left = height_of(bottom + first.x),
          above = LERP(top_left, height_of(top + next.x), share.x),
          below = LERP(bottom_left, height_of(bottom + next.x), share.x);
    return unit(normal) * (LERP(above, below, share.y) / 65535 * HEIGHT_SCALE) + position;
}

void mesh_position() {
    vec3 p = posed_position();
    result[0] = vec4(row_times(TO_CLIP[0], p), row_times(TO_CLIP[1], p), row_times(TO_CLIP[2], p),
                     row_times(TO_CLIP[3], p));
}

void mesh_varyings() {
    result[0].xy = MORPHED_UVS ? uv + uv_deltas[number] * MORPH_WEIGHT : uv;
    if (MORPHED_COLORS) result[1] = clamp(color + color_deltas[number] * MORPH_WEIGHT, 0, 1);
    result[2].xyz = unit(rows_times(FOR_NORMALS, deformed(normal, NORMAL)));
    if (NORMAL_MAP)
        result[3] = vec4(unit(rows_times(FOR_TANGENTS, deformed(tangent.xyz, TANGENT))),
                         tangent.w * HANDEDNESS);
    if (VOLUME)
        result[1].x = abs(dot(rows_times(FOR_TANGENTS, unit(normal)), result[2].xyz)) * SCALE;
    if (PLACED) {
        vec3 p = posed_position();
        result[1].xyz = vec3(row_times(PLACEMENT[0], p), row_times(PLACEMENT[1], p),
                             row_times(PLACEMENT[2], p));
    }
}

void mesh_levels() {
    result[0].x = LEVEL_AT_ONE / length(position - OWN_EYE);
}

void screen_position() {
    result[0] = vec4(position.xy, 0, 1);
}

vec3 facet(vec3 from, vec3 to, vec3 top) {
    return unit(cross(to - from, top - from));
}

// The corners are `position` and the two that are given, and their normals are the other inputs.
void raise_spike() {
    vec3 top = unit((normal + tangent.xyz + weights.xyz) / 3) * SPIKE_HEIGHT +
               (position + given[0] + given[1]) / 3;
    result[0].xyz = top;
    result[1].xyz = facet(position, given[0], top);
    result[2].xyz = facet(given[0], given[1], top);
    result[3].xyz = facet(given[1], position, top);
}
