#version 450
// Each instance is one tower of a 9x9 city, and the rows nearest the eye come first.
layout(location = 0) out vec3 shade;

const vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

void main() {
    int face = gl_VertexIndex / 6;
    vec2 corner = corners[gl_VertexIndex % 6];
    vec3 unit = face == 0 ? vec3(corner, 0) : face == 1 ? vec3(0, corner)
                                                        : vec3(corner.x, 1, corner.y);
    vec2 lot = vec2(gl_InstanceIndex % 9, gl_InstanceIndex / 9) - 4;
    float height = 0.5 + float(gl_InstanceIndex * 37 % 11) / 5;
    vec3 p = vec3(lot.x, 0, lot.y) + unit * vec3(0.75, height, 0.75);

    float right = 0.87 * p.x - 0.5 * p.z, away = 0.5 * p.x + 0.87 * p.z;
    gl_Position = vec4(right * 0.125, 0.25 - (p.y * 0.87 + away * 0.5) * 0.22,
                       0.5 + (away * 0.87 - p.y * 0.5) / 20, 1);
    vec3 paint = gl_InstanceIndex < 36 ? vec3(1, 0.45, 0.08) : vec3(0.12, 0.35, 1);
    shade = paint * (0.3 + 0.3 * face) * (0.5 + 0.5 * unit.y);
}
