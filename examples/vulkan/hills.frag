#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    float depth = place.y - (0.72 + 0.06 * sin(place.x * 9) + 0.02 * sin(place.x * 31));
    if (depth < 0) discard;
    color = vec4(0.02, 0.04, 0.05, smoothstep(0, 0.008, depth));
}
