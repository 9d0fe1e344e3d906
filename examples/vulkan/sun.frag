#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Time { uint frame; };

const vec3 glow = vec3(1.0, 0.8, 0.3);

void main() {
    vec2 center = vec2(0.62, 0.3 + 0.005 * frame);
    float reach = length((place - center) * vec2(16.0 / 9.0, 1)) / 0.14;
    if (reach > 1) discard;
    color = vec4(glow, 1 - smoothstep(0.9, 1, reach));
}
