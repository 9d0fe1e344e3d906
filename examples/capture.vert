#version 450

layout(push_constant) uniform Layer { vec4 color; vec2 center; float depth; } layer;
layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 from_center;

void main() {
    from_center = corner;
    gl_Position = vec4(layer.center + 0.6 * corner, layer.depth, 1);
}
