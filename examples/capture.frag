#version 450

layout(push_constant) uniform Layer { vec4 color; vec2 center; float depth; } layer;
layout(location = 0) in vec2 from_center;
layout(location = 0) out vec4 color;

void main() {
    float ring = 0.6 + 0.4 * sin(30 * length(from_center));
    color = vec4(layer.color.rgb * ring, 1);
}
