#version 450
layout(location = 0) out vec4 color;
uniform vec2 resolution;

void main() {
    vec2 c = 2.4 * (gl_FragCoord.xy - resolution / 2) / resolution.y - vec2(0.6, 0);
    vec2 z = c;
    float turns = 0;
    while (turns < 64 && dot(z, z) < 4) {
        z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        turns++;
    }
    color = vec4(turns / 64 * vec3(1, 0.7, 0.3), 1);
}
