// What builtin_fragment.glsl and builtin_vertex.glsl share. costs.c defines the names in capitals.

float saturate(float x) {
    return clamp(x, 0, 1);
}
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// A macro, so that it keeps the precision of its operands.
#define LERP(from, to, share) (((to) - (from)) * (share) + (from))

// Each row of the matrices of shaders.h is a column here.
vec3 rows_times(mat3 rows, vec3 v) {
    return v * rows;
}
float row_times(vec4 row, vec3 v) {
    return dot(row.xyz, v) + row.w;
}
