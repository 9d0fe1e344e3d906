#version 450
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
uniform sampler2D base_color_map;

// Blue is level 0. Then come green, yellow, orange and red, and purple is 5 or more.
const vec3 tints[] = {{0.1, 0.25, 1}, {0.05, 0.7, 0.25}, {1, 0.9, 0.05},
                      {1, 0.35, 0.02}, {0.9, 0.03, 0.05}, {0.45, 0.1, 0.9}};

void main() {
    float level = textureQueryLod(base_color_map, uv).x;
    color = vec4(tints[min(int(level + 0.5), 5)] * texture(base_color_map, uv).g, 1);
}
