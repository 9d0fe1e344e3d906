#version 450
layout(location = 0) out vec4 color;
uniform float time; // used as the width of a stripe, so that --time sets it

void main() {
    vec2 p = gl_FragCoord.xy / 40;
    if (mod(gl_FragCoord.x, 2 * time) < time) {
        for (int i = 0; i < 8; i++) p += 0.3 * sin(p.yx);
        color = vec4(0.9, 0.4 + 0.2 * sin(p.x), 0.05, 1); // orange
    } else {
        for (int i = 0; i < 8; i++) p += 0.3 * cos(p.yx);
        color = vec4(0.05, 0.3 + 0.2 * sin(p.y), 0.9, 1); // blue
    }
}
