// The formulas of the material extensions, which follow builtin_fragment.glsl.

layout(binding = 6) uniform sampler2D specular_map;
layout(binding = 7) uniform sampler2D specular_color_map;
layout(binding = 8) uniform sampler2D coat_map;
layout(binding = 9) uniform sampler2D coat_roughness_map;
layout(binding = 10) uniform sampler2D coat_normal_map;
layout(binding = 11) uniform sampler2D sheen_color_map;
layout(binding = 12) uniform sampler2D sheen_roughness_map;
layout(binding = 13) uniform sampler2D thickness_map;
layout(binding = 14) uniform sampler2D iridescence_map;
layout(binding = 15) uniform sampler2D film_thickness_map;
layout(binding = 16) uniform sampler2D anisotropy_map;
layout(binding = 19) uniform sampler2D sheen_albedo_table;

vec3 dielectric[2], metal[2], diffuse, along, across, coat_normal, sheen;
float eye_cosine, base_share, anisotropy, coat_roughness;
float sheen_roughness, sheen_albedo, sheen_middle, sheen_masking;

float greatest(vec3 color) {
    return max(max(color.r, color.g), color.b);
}

float grazing_share(float cosine) {
    float edge = 1 - cosine, edge2 = edge * edge;
    return edge2 * edge2 * edge;
}

vec3 rgb_of_xyz(vec3 xyz) {
    return vec3(dot(vec3(3.2404542, -1.5371385, -0.4985314), xyz),
                dot(vec3(-0.9692660, 1.8760108, 0.0415560), xyz),
                dot(vec3(0.0556434, -0.2040259, 1.0572252), xyz));
}

void add_iridescence() {
    const vec4 amplitude = vec4(0.846590, 1.000220, 1.001120, 0.153868),
               frequency = vec4(0.01056203, 0.01128020, 0.01387579, 0.01407371),
               decay = vec4(2.46491e-7, 5.29946e-7, 3.76594e-7, 2.57905e-7);
    const float ior = FILM_IOR, contrast = (ior - 1) / (ior + 1), inverse2 = 1 / (ior * ior);
    float thickness = LERP(FILM_THICKNESS.x, FILM_THICKNESS.y, texture(film_thickness_map, uv).g),
          strength = mix(0, texture(iridescence_map, uv).r * IRIDESCENCE_FACTOR, thickness > 0),
          inner_cosine = sqrt(eye_cosine * eye_cosine * inverse2 + (1 - inverse2)),
          difference = 2 * ior * thickness * inner_cosine,
          top = LERP(contrast * contrast, 1, grazing_share(eye_cosine)), entering = 1 - top;
    vec4 wave = cos(difference * frequency), envelope = exp2(difference * difference * -decay),
         envelope2 = envelope * envelope, first = amplitude * wave * envelope,
         second = (wave * wave * (2 * amplitude) - amplitude) * (envelope2 * envelope2);
    vec3 once = vec3(first.x + first.w, first.yz),
         twice = rgb_of_xyz(vec3(second.x + second.w, second.yz));
#define COVER(ends) \
    { \
        vec3 root = sqrt(min(ends[0] + 1e-4, 0.9999)), film = ior * (1 - root), \
             under = (1 + root - film) / (1 + root + film), \
             bottom = LERP(under * under, vec3(1), grazing_share(inner_cosine)), \
             round_trip = clamp(top * bottom, 1e-5, 0.9999), swing = sqrt(round_trip), \
             inner = entering * entering * bottom / (1 - round_trip), \
             turned = rgb_of_xyz(mix(-once, once, lessThan(under, vec3(0)))), \
             sum = 2 * (inner - entering) * swing * (swing * twice + turned) + (top + inner), \
             covered = clamp(sum, 0, 1); \
        ends[0] = LERP(ends[0], covered, strength); \
        ends[1] = LERP(ends[1], covered, strength); \
    }
    COVER(dielectric)
    COVER(metal)
}

void find_anisotropy() {
    vec3 texel = texture(anisotropy_map, uv).rgb;
    vec2 stated = texel.rg - vec2(0.499999, 0.5), turn = ANISOTROPY_DIRECTION,
         direction = stated.x * turn + stated.y * vec2(-turn.y, turn.x);
    anisotropy = texel.b * ANISOTROPY_STRENGTH;
    across = unit(cross(normal, cross(vertex_normal, tangent.xyz) * (direction.y * tangent.w) +
                                    tangent.xyz * direction.x));
    along = cross(across, normal);
}

float sheen_curve(float cosine) {
    float even = 1 - sheen_roughness * sheen_roughness, t = even * even,
          power = exp2(log2(cosine) * LERP(0.19823, 0.16801, t));
    return LERP(21.5473, 25.3245, t) / (LERP(3.82987, 3.32435, t) * power + 1) +
           (LERP(-1.97760, -1.27393, t) * cosine + LERP(-4.32054, -4.85967, t));
}

float sheen_lambda(float cosine) {
    float curve = sheen_curve(min(cosine, 1 - cosine));
    return exp2(mix(sheen_middle * 2 - curve, curve, cosine < 0.5) * 1.44269504);
}

void add_sheen() {
    vec3 color = texture(sheen_color_map, uv).rgb * SHEEN_FACTORS.rgb;
    sheen_roughness = max(texture(sheen_roughness_map, uv).a * SHEEN_FACTORS.a, 0.07);
    vec2 at = vec2(sqrt(eye_cosine), sheen_roughness) * (31.0 / 32) + 0.5 / 32;
    sheen_albedo = texture(sheen_albedo_table, at).r;
    sheen = color * base_share;
    base_share *= 1 - greatest(color) * sheen_albedo;
    sheen_middle = sheen_curve(0.5);
    sheen_masking = 1 + sheen_lambda(eye_cosine);
}

void prepare_extended_surface() {
    evaluate_surface();
    locate_surface();
    float strength = texture(specular_map, uv).a * SPECULAR_FACTOR;
    eye_cosine = saturate(abs(dot(normal, to_eye)));
    dielectric[0] = min(texture(specular_color_map, uv).rgb * F0, 1) * strength;
    dielectric[1] = vec3(strength);
    metal[0] = base.rgb;
    metal[1] = vec3(1);
    diffuse = base.rgb * (1 - metallic);
    // The built-in shader multiplies by this even when it is 1, so an input that is 1 stands in.
    base_share = tangent.w;
    if (IRIDESCENCE) add_iridescence();
    if (ANISOTROPY) find_anisotropy();
    if (CLEARCOAT) {
        coat_normal = find_normal(true, texture(coat_normal_map, uv).xyz, CLEARCOAT_NORMAL_SCALE);
        coat_roughness = texture(coat_roughness_map, uv).g * CLEARCOAT_ROUGHNESS;
        coat_share = texture(coat_map, uv).r * CLEARCOAT_FACTOR *
                     LERP(0.04, 1, grazing_share(abs(dot(coat_normal, to_eye))));
        base_share = 1 - coat_share;
    }
    if (SHEEN) add_sheen();
}

// The lobe times the light's cosine, that cosine, and the share of the grazing reflectance.
vec3 isotropic_lobe(vec3 n, float rough, vec3 to_light) {
    float n_l = max(dot(n, to_light), 0), n_v = dot(n, to_eye),
          v_h2 = max(dot(to_eye, to_light) * 0.5 + 0.5, 1e-6), alpha = max(rough * rough, 0.002),
          alpha2 = alpha * alpha, n_h = max(n_l + n_v, 0) * 0.5, n_h2 = min(n_h * n_h, v_h2),
          spread = n_h2 * alpha2 + max(v_h2 - n_h2, 0),
          masking = abs(n_v) * sqrt((1 - alpha2) * (n_l * n_l) + alpha2) +
                    n_l * sqrt((1 - alpha2) * (n_v * n_v) + alpha2),
          peak = mix(0, alpha2 * (0.5 * INVERSE_PI) * n_l, n_h > 0);
    return vec3(peak * (v_h2 * v_h2) / (spread * spread * max(masking, 1e-9)), n_l,
                grazing_share(sqrt(v_h2)));
}

vec3 anisotropic_lobe(vec3 to_light) {
    mat3 frame = mat3(along, across, normal);
    vec3 v = to_eye * frame, l = to_light * frame;
    l.z = max(l.z, 0);
    float narrow = max(roughness * roughness, 0.002),
          wide = LERP(narrow, 1, anisotropy * anisotropy), area = wide * narrow;
    vec3 h = unit(v + l), stretch = vec3(wide, narrow, 1), slope = h * vec3(narrow, wide, area);
    float density = area / max(dot(slope, slope), 1e-12),
          masking = l.z * length(v * stretch) + abs(v.z) * length(l * stretch),
          lobe = area * density * density * (0.5 * INVERSE_PI) * l.z / max(masking, 1e-9);
    return vec3(mix(0, lobe, h.z > 0), l.z, grazing_share(dot(v, h)));
}

vec3 reflect_extended(vec3 to_light) {
    vec3 lobe;
    if (ANISOTROPY) {
        lobe = anisotropic_lobe(to_light);
    } else {
        lobe = isotropic_lobe(normal, roughness, to_light);
    }
    vec3 plain = LERP(dielectric[0], dielectric[1], lobe.z),
         fresnel = LERP(plain, LERP(metal[0], metal[1], lobe.z), metallic);
    vec3 sum = fresnel * (lobe.x * base_share) +
               diffuse * ((1 - greatest(plain)) * (lobe.y * INVERSE_PI) * base_share);
    if (SHEEN) {
        float n_h = dot(normal, unit(to_eye + to_light)),
              half_power = 0.5 / (sheen_roughness * sheen_roughness),
              fibers = (half_power * INVERSE_PI + INVERSE_PI) *
                       exp2(log2(1 - n_h * n_h) * half_power),
              masking = sheen_masking + sheen_lambda(lobe.y);
        sum += sheen * mix(0, fibers / (4 * max(eye_cosine, 1e-4) * masking), lobe.y > 0);
    }
    if (CLEARCOAT) sum += coat_share * isotropic_lobe(coat_normal, coat_roughness, to_light).x;
    return sum;
}

vec3 dielectric_albedo(vec2 lobe) {
    return dielectric[0] * lobe.x + dielectric[1] * lobe.y;
}

vec3 reflect_extended_environment() {
    vec3 bent = normal;
    if (ANISOTROPY) {
        vec3 leaning = unit(across * -dot(across, to_eye) + to_eye);
        float upright = 1 - anisotropy * (1 - roughness), upright2 = upright * upright;
        bent = unit(LERP(leaning, normal, upright2 * upright2));
    }
    vec2 lobe = reflectance();
    vec3 plain = dielectric_albedo(lobe), irradiance = irradiance_at(normal),
         albedo = LERP(plain, LERP(metal[0], metal[1], lobe.y), metallic);
    vec3 sum = (diffuse * irradiance * max(1 - greatest(plain), 0) +
                albedo * radiance_at(bent, roughness)) *
               base_share;
    if (SHEEN) sum += sheen * sheen_albedo * irradiance;
    if (CLEARCOAT) sum += radiance_at(coat_normal, coat_roughness) * coat_share;
    return sum;
}

void extended() {
    prepare_extended_surface();
    result[0] = light_surface();
}

void deferred_extended() {
    prepare_extended_surface();
    result[3] = vec4(light_surface().rgb, -1);
}

// The vertex's color stands in for the volume's scale.
vec4 look_through_volume(float rough, inout vec3 tint) {
    const float ratio = INVERSE_IOR;
    float n_v = dot(normal, to_eye), way = texture(thickness_map, uv).g * THICKNESS * vertex_color.r,
          inner_cosine = sqrt(n_v * n_v * (ratio * ratio) + (1 - ratio * ratio));
    vec3 ray = normal * (n_v * ratio - inner_cosine) + to_eye * -ratio,
         end = ray * (way * (1 / UNIT)) + position;
    mat4x3 columns = transpose(PROJECT);
    vec3 scaled = columns[0] * end.x + (columns[1] * end.y + (columns[2] * end.z + columns[3]));
    float level = rough * REFRACTION_LEVELS;
    tint *= exp2(ABSORPTION * way);
    return sum_backdrop(scaled.xy * (1 / max(scaled.z, 1e-6)), level, exp2(level) - 1) * 0.25;
}

void extended_glass() {
    prepare_extended_surface();
    vec3 tint = split_base_color() *
                (max(1 - greatest(dielectric_albedo(reflectance())), 0) * base_share);
    diffuse *= 1 - TRANSMISSION;
    vec4 behind;
    if (VOLUME) {
        behind = look_through_volume(roughness * BLUR, tint);
    } else {
        behind = look_through_sheet(roughness * BLUR);
    }
    lay_glass_over_pixel(tint, behind, light_surface());
}
