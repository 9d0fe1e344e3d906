// The formulas of the built-in fragment shaders, for costs.c to count.

// This keeps the alpha test in the one program that gives the results.
layout(early_fragment_tests) in;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 vertex_color;
layout(location = 2) in vec3 vertex_normal;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec4 stored[4]; // the color, and the three parts of the G-buffer
layout(location = 0) out vec4 result[4];

layout(binding = 0) uniform sampler2D base_map;
layout(binding = 1) uniform sampler2D finish_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;
layout(binding = 17) uniform sampler2D environment;
layout(binding = 18) uniform sampler2D backdrop;
layout(binding = 0) uniform Lamps {
    vec4 lamps[3 * LIGHTS];
};
layout(binding = 1) uniform Points {
    vec4 points[2 * LIGHTS];
};

#define INVERSE_PI 0.318309886
vec4 base = vec4(1);
vec3 normal, to_eye, position, light;
float roughness, metallic;

// These are in builtin_extended.glsl.
vec3 reflect_extended_environment();
vec3 reflect_extended(vec3 to_light);
float coat_share;

vec2 coordinates() {
    return TRANSFORMED ? uv.x * UV_FROM_U + (uv.y * UV_FROM_V + UV_OFFSET) : uv;
}

float brightness(vec3 color) {
    return sqrt(dot(color * color, vec3(0.299, 0.587, 0.114)));
}

void convert_specular_glossiness() {
    vec4 specular = texture(finish_map, coordinates()) * vec4(SPECULAR, ROUGHNESS);
    float strongest = max(specular.r, max(specular.g, specular.b)),
          shine = brightness(specular.rgb);
    vec3 diffuse = base.rgb * ((1 - strongest) / 0.96);
    float b = brightness(diffuse) + shine - 0.08,
          root = sqrt(max(b * b - 0.16 * (0.04 - shine), 0));
    metallic = mix(0, saturate((root - b) / 0.08), shine > 0.04);
    base.rgb =
        clamp((specular.rgb - 0.04 * (1 - metallic)) * metallic + diffuse * (1 + metallic), 0, 1);
    roughness = 1 - specular.a;
}

vec3 find_normal(bool mapped, vec3 texel, float scale) {
    vec2 slope = texel.xy * (2 * scale) - scale;
    vec3 bent = cross(vertex_normal, tangent.xyz) * (slope.y * tangent.w) +
                (tangent.xyz * slope.x + vertex_normal * (texel.z * 2 - 1));
    return unit(mapped ? bent : vertex_normal) * (gl_FrontFacing ? 1 : -1);
}

void evaluate_surface() {
    base = BASE_COLOR;
    if (BASE_MAP) base *= texture(base_map, coordinates());
    if (COLORS) base *= vertex_color;
    normal = find_normal(NORMAL_MAP, texture(normal_map, coordinates()).xyz, NORMAL_SCALE);
    roughness = ROUGHNESS;
    metallic = METALLIC;
    if (GLOSSY) {
        convert_specular_glossiness();
    } else if (FINISH_MAP) {
        vec4 texel = texture(finish_map, coordinates());
        roughness *= texel.g;
        metallic *= texel.b;
    }
}

void locate_surface() {
    vec3 at = gl_FragCoord.xyz;
    to_eye = unit(TO_EYE_PER_X * at.x + (TO_EYE_PER_Y * at.y + TO_EYE));
    mat4 columns = transpose(UNPROJECT);
    vec4 scaled = columns[0] * at.x + (columns[1] * at.y + (columns[2] * at.z + columns[3]));
    position = scaled.xyz * (1 / scaled.w);
}

vec2 unfold(vec2 value, float below) {
    return mix(value + below, value - below, lessThan(value, vec2(0)));
}

vec2 to_octahedron(vec3 direction) {
    vec3 point = direction * (1 / (abs(direction.x) + abs(direction.y) + abs(direction.z)));
    return unfold(point.xz, max(-point.y, 0));
}

// The scale and the bias.
vec2 reflectance() {
    float even = 1 - roughness, edge = 1 - saturate(abs(dot(normal, to_eye))),
          cube = edge * edge * edge;
    float grazing = min(even * even, cube * cube) * even + (roughness * -0.0275 + 0.0425);
    return vec2(grazing * -1.04 + (roughness * -0.572 + 1.04),
                max(grazing * 1.04 + (roughness * 0.022 - 0.04), 0));
}

vec3 radiance_at(vec3 n, float rough) {
    vec3 mirrored = n * (2 * dot(n, to_eye)) - to_eye;
    vec4 texel = textureLod(environment, to_octahedron(mirrored) * 0.5 + 0.5, rough * 5);
    vec3 root = texel.rgb * texel.a;
    return root * root * (256 * ENVIRONMENT_STRENGTH);
}

vec3 irradiance_at(vec3 n) {
    float terms[9] = {
        1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z, n.y * n.y};
#define TERM(k) +vec3(IRRADIANCE[3 * k], IRRADIANCE[3 * k + 1], IRRADIANCE[3 * k + 2]) * terms[k]
    return max(TERM(0) TERM(1) TERM(2) TERM(3) TERM(4) TERM(5) TERM(6) TERM(7) TERM(8), 0);
}

vec3 reflect_environment() {
    if (EXTENDED) return reflect_extended_environment();
    vec3 irradiance = irradiance_at(normal), radiance = radiance_at(normal, roughness);
    vec2 lobe = reflectance();
    float dielectric = lobe.x * 0.04 + lobe.y;
    vec3 diffuse = irradiance * ((1 - metallic) * (1 - dielectric));
    return radiance * LERP(dielectric, lobe.y, metallic) +
           base.rgb * (radiance * (metallic * (1 - lobe.y)) + diffuse);
}

void start_with_ambient() {
    light = UNLIT ? base.rgb : ENVIRONMENT ? reflect_environment() : base.rgb * 0.25;
    if (OCCLUSION_MAP)
        light *= LERP(1, texture(occlusion_map, coordinates()).r, OCCLUSION_STRENGTH);
    if (EMISSIVE_MAP)
        light += texture(emissive_map, coordinates()).rgb * (CLEARCOAT ? 1 - coat_share : 1) *
                 EMISSIVE;
}

void add_reflection(NARROW vec3 to_light, NARROW vec3 arriving, bool branches) {
    NARROW vec3 n = normal, v = to_eye, color = base.rgb, sum = light;
    NARROW float n_l = max(dot(n, to_light), 0), rough = roughness, metal = metallic;
    if (EXTENDED) {
        sum += reflect_extended(to_light) * arriving;
    } else if (LIT) {
        sum += color * (0.25 * n_l) * arriving;
    } else if (!branches || n_l > 0) {
        NARROW float n_v = dot(n, v), v_h2 = max(dot(v, to_light) * 0.5 + 0.5, 1e-6),
                     alpha = max(rough * rough, 0.002), alpha2 = alpha * alpha,
                     n_h = max(n_l + n_v, 0) * 0.5, n_h2 = min(n_h * n_h, v_h2),
                     spread = n_h2 * alpha2 + max(v_h2 - n_h2, 0),
                     masking = abs(n_v) * sqrt((1 - alpha2) * (n_l * n_l) + alpha2) +
                               n_l * sqrt((1 - alpha2) * (n_v * n_v) + alpha2),
                     peak = mix(0, alpha2 * (0.5 * INVERSE_PI) * n_l, n_h > 0),
                     edge = 1 - sqrt(v_h2), edge2 = edge * edge, grazing = edge2 * edge2 * edge,
                     specular = peak * (v_h2 * v_h2) / (spread * spread * max(masking, 1e-9)),
                     fresnel = LERP(0.04, 1, grazing), matte = (1 - fresnel) * (n_l * INVERSE_PI),
                     tinted = LERP(matte, specular * (1 - grazing), metal);
        sum += (color * tinted + specular * LERP(fresnel, grazing, metal)) * arriving;
    }
    light = sum;
}

void add_lamp(vec4 first, vec4 second, vec4 third) {
    vec3 offset = position * -second.z + first.xyz, to_light = unit(offset);
    float distance2 = max(dot(offset, offset), 1e-12), reach = distance2 * second.w,
          beam = saturate(dot(third.xyz, to_light) + third.w);
    add_reflection(
        to_light,
        vec3(first.w, second.xy) * (saturate(1 - reach * reach) * beam * beam / distance2), false);
}

void add_point_lights() {
    // Each lane tests one light against its group's bounds, for which two inputs stand in.
    vec3 tested = points[2 * int(stored[0].w)].xyz;
    vec3 gap = max(max(stored[0].xyz - tested, tested - stored[1].xyz), 0);
    if (!(dot(gap, gap) < RADIUS * RADIUS)) return;
    for (int i = 0; i < LIGHTS; i++) {
        vec3 offset = points[2 * i].xyz - position;
        float window = max(1 - dot(offset, offset) * (1 / (RADIUS * RADIUS)), 0);
        add_reflection(unit(offset), points[2 * i + 1].rgb * (window * window), false);
    }
}

void add_lights() {
    if (SUN) add_reflection(TO_SUN, vec3(3), !HALF);
    if (LAMPS) {
        for (int i = 0; i < LIGHTS; i++) add_lamp(lamps[3 * i], lamps[3 * i + 1], lamps[3 * i + 2]);
    }
    if (POINTS) add_point_lights();
}

vec3 expose(vec3 color) {
    color *= EXPOSURE;
    if (!TONE_MAPPED) return color;
    float least = min(min(color.r, color.g), min(color.b, 0.08));
    color -= least * (least * -6.25 + 1);
    float peak = max(max(color.r, color.g), max(color.b, 0.76));
    float compressed = 1 - 0.24 * 0.24 / (peak - 0.52), washed = 0.15 * (peak - compressed);
    float scale = compressed / (peak * (1 + washed));
    return color * scale + scale * peak * washed;
}

vec4 light_surface() {
    locate_surface();
    start_with_ambient();
    add_lights();
    return vec4(UNLIT ? light : expose(light), BLENDED ? base.a : 1);
}

void forward() {
    evaluate_surface();
    result[0] = light_surface();
}

void mesh_alpha() {
    evaluate_surface();
    result[0].a = base.a + ALPHA_BIAS;
    if (result[0].a < 0.5) discard;
}

vec4 sum_backdrop(vec2 at, float level, float spread) {
#define TAP(x, y) textureLod(backdrop, (vec2(x, y) * spread + at) * PIXEL_SIZE, level)
    return TAP(-0.375, -0.125) + TAP(0.125, -0.375) + TAP(0.375, 0.125) + TAP(-0.125, 0.375);
}

vec4 look_through_sheet(float rough) {
    if (!BACKDROP) return stored[0];
    float level = max(rough * (BACKDROP_LEVELS + 2) - 2, 0), growth = 1 + level * 0.25;
    vec4 sum = sum_backdrop(gl_FragCoord.xy, level, 4 * (growth * growth) * (growth * growth));
    return LERP(stored[0], sum * 0.25, saturate(rough * 5 - 0.25));
}

vec3 split_base_color() {
    float share = TRANSMISSION * (1 - metallic);
    vec3 passing = base.rgb * share;
    base.rgb *= 1 - share;
    return passing;
}

void lay_glass_over_pixel(vec3 tint, vec4 behind, vec4 color) {
    vec4 below = stored[0];
    vec3 seen = behind.rgb * tint * behind.a + color.rgb;
    float opacity = 1 - (1 - behind.a) * (tint.r + tint.g + tint.b) / 3,
          coverage = saturate(color.a);
    opacity = max(opacity, saturate(max(seen.r, max(seen.g, seen.b))));
    float total = LERP(below.a, opacity, coverage);
    seen = below.rgb * (below.a * (1 - coverage)) + seen * coverage;
    result[0] = vec4(seen * (1 / max(total, 1e-6)), total);
}

void glass() {
    evaluate_surface();
    vec3 passing = split_base_color();
    vec4 color = light_surface();
    vec2 lobe = reflectance();
    lay_glass_over_pixel(passing * (1 - (lobe.x * 0.04 + lobe.y)), look_through_sheet(roughness),
                         color);
}

void xray() {
    evaluate_surface();
    locate_surface();
    float rim = 1 - abs(dot(normal, to_eye)), glow = rim * rim * 0.25 + 0.015;
    result[0] = LERP(stored[0], vec4(1), glow * vec4(0.35, 0.7, 1, 1));
}

void deferred_surface() {
    evaluate_surface();
    start_with_ambient();
    result[1] = vec4(base.rgb, metallic);
    result[2].xy = to_octahedron(normal);
    result[3] = vec4(light, roughness);
}

void deferred_light() {
    base = stored[1];
    metallic = base.a;
    light = stored[3].rgb;
    roughness = stored[3].a;
    float up = 1 - abs(stored[2].x) - abs(stored[2].y);
    vec2 flat_part = unfold(stored[2].xy, min(up, 0));
    normal = unit(vec3(flat_part.x, up, flat_part.y)) * (roughness < 0 ? 0 : 1);
    locate_surface();
    add_lights();
    result[3] = vec4(light, roughness);
}

void deferred_color() {
    result[0] = vec4(mix(expose(stored[3].rgb), stored[3].rgb, bvec3(stored[3].a < 0)), 1);
}

void copy_texture() {
    result[0] = texture(base_map, (gl_FragCoord.xy - COPY_PLACE.xy) / COPY_PLACE.zw);
}

float half_turns_of(float x, float y) {
    float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30), s = ratio * ratio;
    float series = (((s * 0.0208351 - 0.0851330) * s + 0.1801410) * s - 0.3302995) * s + 0.9998660;
    float octant = series * ratio * INVERSE_PI,
          quadrant = mix(octant, 0.5 - octant, abs(y) > abs(x)),
          upper = mix(quadrant, 1 - quadrant, x < 0);
    return mix(upper, -upper, y < 0);
}

void skybox() {
    locate_surface();
    vec2 at = vec2(half_turns_of(to_eye.z, -to_eye.x) * 0.5 + 0.5,
                   half_turns_of(-to_eye.y, length(to_eye.xz)));
    result[0] = vec4(expose(textureLod(base_map, at, SKYBOX_LEVEL).rgb), 1);
}

void ground_shadow() {
    vec2 outward = abs(gl_FragCoord.xy * PIXEL_SIZE - 0.5);
    float inside = saturate(max(outward.x, outward.y) * -12.5 + 6.25);
    result[0].a = texture(base_map, uv).r * (inside * inside * (inside * -2 + 3));
}
