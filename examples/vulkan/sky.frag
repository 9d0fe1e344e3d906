#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(mix(vec3(0.05, 0.07, 0.3), vec3(1.0, 0.35, 0.15), place.y * place.y), 1);
}
