#include "tests/shading/reference.h"

Color reference_reflected(Finish finish, tw_dvec3 normal, tw_dvec3 to_eye, tw_dvec3 to_light) {
    const tw_dvec3 half = tw_dvec3_normalize(tw_dvec3_add(to_eye, to_light));
    const double n_l = tw_dvec3_dot(normal, to_light), n_v = fabs(tw_dvec3_dot(normal, to_eye)),
                 n_h = tw_dvec3_dot(normal, half);
    if (n_l <= 0) return color_gray(0);
    const double alpha2 = pow(fmax(pow(finish.roughness, 2), 0.002), 2);
    const double distribution =
        n_h > 0 ? alpha2 / (TW_PI * pow(n_h * n_h * (alpha2 - 1) + 1, 2)) : 0;
    const double masking = 2 * n_l * n_v /
                           (n_v * sqrt(alpha2 + (1 - alpha2) * n_l * n_l) +
                            n_l * sqrt(alpha2 + (1 - alpha2) * n_v * n_v));
    const double specular = distribution * masking / (4 * n_l * n_v);
    const double schlick = pow(1 - fabs(tw_dvec3_dot(to_eye, half)), 5);
    const Color metal = tw_dvec3_scale(vec_mix(finish.base, color_gray(1), schlick), specular);
    const Color dielectric = vec_mix(tw_dvec3_scale(finish.base, 1 / TW_PI), color_gray(specular),
                                     0.04 + 0.96 * schlick);
    return tw_dvec3_scale(vec_mix(dielectric, metal, finish.metallic), n_l);
}

Color reference_tone_map(Color color) {
    const double start = 0.8 - 0.04, desaturation = 0.15;
    const double least = fmin(color.x, fmin(color.y, color.z));
    color = tw_dvec3_sub(color, color_gray(least < 0.08 ? least - 6.25 * least * least : 0.04));
    const double peak = fmax(color.x, fmax(color.y, color.z));
    if (peak < start) return color;
    const double new_peak = 1 - pow(1 - start, 2) / (peak + 1 - 2 * start);
    return vec_mix(tw_dvec3_scale(color, new_peak / peak), color_gray(new_peak),
                   1 - 1 / (desaturation * (peak - new_peak) + 1));
}

double reference_code(double linear) {
    linear = saturate(linear);
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

double reference_linear(double code) {
    return code / 255 <= 0.04045 ? code / 255 / 12.92 : pow((code / 255 + 0.055) / 1.055, 2.4);
}
