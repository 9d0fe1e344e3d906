// The model's own colors under the sun, with glowing bands that climb it, and a rim of light:
//
//     tilewright view builtin:lights --shader stripes.frag
//
// Save the file while the viewer runs, and the picture follows.
#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 0) out vec4 color;

uniform vec3 eye, sun_direction;
uniform float time;
uniform vec4 base_color_factor;
uniform sampler2D base_color_map;

void main() {
    vec4 base = base_color_factor * texture(base_color_map, uv) * vertex_color;
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float sun = max(dot(n, sun_direction), 0.0);
    float rim = pow(1.0 - abs(dot(n, normalize(eye - position))), 4.0);

    // The derivative keeps each band about two pixels wide, however far away it is.
    float height = 4.0 * position.y - time;
    float pixels_away = abs(fract(height) - 0.5) / max(fwidth(height), 1e-6);
    float fade = 1.0 - smoothstep(0.1, 0.3, fwidth(height));
    float band = fade * (1.0 - smoothstep(0.5, 1.5, pixels_away));
    vec3 glow = vec3(0.1, 0.6, 1.0) * (band + 0.3 * rim);

    color = vec4(base.rgb * (0.25 + 0.75 * sun) + glow, base.a);
}
