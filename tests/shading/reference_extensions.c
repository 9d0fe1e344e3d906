/* The formulas of the KHR_materials_ extensions, as their specifications state them. */
#include "tests/shading/reference.h"

static double schlick(double f0, double cosine) {
    return mix(f0, 1, pow(1 - fabs(cosine), 5));
}

static double greatest(const double color[3]) {
    return fmax(color[0], fmax(color[1], color[2]));
}

static tw_dvec3 halfway(Directions at) {
    return tw_dvec3_normalize(tw_dvec3_add(at.to_eye, at.to_light));
}

/* The distribution times the visibility times the light's cosine. */
static double anisotropic_lobe(const SceneExtensions *own, double roughness, Directions at) {
    const double turn = own->anisotropy_rotation;
    const tw_dvec3 n = at.normal, v = at.to_eye, l = at.to_light, h = halfway(at),
                   t = vec_along(tw_dvec3_scale(at.tangent, cos(turn)),
                                 tw_dvec3_cross(n, at.tangent), sin(turn)),
                   b = tw_dvec3_cross(n, t);
    const double alpha_b = fmax(pow(roughness, 2), 0.002),
                 alpha_t = mix(alpha_b, 1, own->anisotropy * own->anisotropy),
                 n_l = tw_dvec3_dot(n, l), n_v = tw_dvec3_dot(n, v);
    const double spread = pow(tw_dvec3_dot(h, t) / alpha_t, 2) +
                          pow(tw_dvec3_dot(h, b) / alpha_b, 2) + pow(tw_dvec3_dot(h, n), 2);
    const double masking =
        n_l * hypot(hypot(alpha_t * tw_dvec3_dot(t, v), alpha_b * tw_dvec3_dot(b, v)), n_v) +
        n_v * hypot(hypot(alpha_t * tw_dvec3_dot(t, l), alpha_b * tw_dvec3_dot(b, l)), n_l);
    return n_l / (TW_PI * alpha_t * alpha_b * spread * spread) * 0.5 / masking;
}

static double sheen_curve(double x, double alpha) {
    const double t = pow(1 - alpha, 2);
    return mix(21.5473, 25.3245, t) /
               (1 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) +
           mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

static double sheen_lambda(double cosine, double alpha) {
    return exp(cosine < 0.5 ? sheen_curve(cosine, alpha)
                            : 2 * sheen_curve(0.5, alpha) - sheen_curve(1 - cosine, alpha));
}

/* Times the light's cosine. */
static double sheen_lobe(double alpha, double n_v, double n_l, double v_l) {
    const double sine2 = fmax(1 - pow(n_v + n_l, 2) / (2 + 2 * v_l), 0);
    return (2 + 1 / alpha) * pow(sine2, 0.5 / alpha) / (2 * TW_PI) /
           ((1 + sheen_lambda(n_v, alpha) + sheen_lambda(n_l, alpha)) * 4 * n_v);
}

static double sheen_albedo(double alpha, double n_v) {
    enum { POINTS = 1000 };
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        const double n_l = (i + 0.5) / POINTS, turn = i * TW_PI * (3 - sqrt(5));
        sum += sheen_lobe(alpha, n_v, n_l,
                          n_v * n_l + sqrt((1 - n_v * n_v) * (1 - n_l * n_l)) * cos(turn));
    }
    return sum * 2 * TW_PI / POINTS;
}

/* The eye's response in linear sRGB to a difference of paths in nanometers. */
static void sensitivity(double difference, const double shift[3], double rgb[3]) {
    static const double gaussians[4][3] = {{5.4856e-13, 1.6810e6, 4.3278e9},
                                           {4.4201e-13, 1.7953e6, 9.3046e9},
                                           {5.2481e-13, 2.2084e6, 6.6121e9},
                                           {9.7470e-14, 2.2399e6, 4.5282e9}};
    const double phase = 2 * TW_PI * difference * 1e-9;
    double xyz[3] = {0};
    for (int i = 0; i < 4; i++) {
        const double *g = gaussians[i];
        xyz[i % 3] += g[0] * sqrt(2 * TW_PI * g[2]) * cos(g[1] * phase + shift[i % 3]) *
                      exp(-phase * phase * g[2]) / 1.0685e-7;
    }
    rgb[0] = 3.2404542 * xyz[0] - 1.5371385 * xyz[1] - 0.4985314 * xyz[2];
    rgb[1] = -0.9692660 * xyz[0] + 1.8760108 * xyz[1] + 0.0415560 * xyz[2];
    rgb[2] = 0.0556434 * xyz[0] - 0.2040259 * xyz[1] + 1.0572252 * xyz[2];
}

/* Mixes what a film over `f0` reflects into `fresnel`. */
static void add_film(const SceneExtensions *own, const double f0[3], double n_v,
                     double fresnel[3]) {
    const double ior = own->film_ior, inner = sqrt(1 - (1 - n_v * n_v) / (ior * ior)),
                 top = schlick(pow((ior - 1) / (ior + 1), 2), n_v),
                 difference = 2 * ior * own->film_thickness[1] * inner;
    double bottom[3], shift[2][3], response[2][3];
    for (int k = 0; k < 3; k++) {
        const double root = sqrt(f0[k] + 1e-4), base_ior = (1 + root) / (1 - root);
        bottom[k] = schlick(pow((base_ior - ior) / (base_ior + ior), 2), inner);
        shift[0][k] = base_ior < ior ? 2 * TW_PI : TW_PI;
        shift[1][k] = 2 * shift[0][k];
    }
    for (int m = 0; m < 2; m++) sensitivity((m + 1) * difference, shift[m], response[m]);
    for (int k = 0; k < 3; k++) {
        const double trip = fmax(top * bottom[k], 1e-5),
                     inside = pow(1 - top, 2) * bottom[k] / (1 - trip);
        double sum = top + inside;
        for (int m = 0; m < 2; m++)
            sum += (inside - (1 - top)) * pow(trip, 0.5 * (m + 1)) * 2 * response[m][k];
        fresnel[k] = mix(fresnel[k], saturate(sum), own->iridescence);
    }
}

static Color reflected_by_base(Finish finish, const SceneExtensions *own, Directions at) {
    const double base[3] = {finish.base.x, finish.base.y, finish.base.z},
                 v_h = tw_dvec3_dot(at.to_eye, halfway(at)),
                 n_v = tw_dvec3_dot(at.normal, at.to_eye),
                 specular = anisotropic_lobe(own, finish.roughness, at);
    double f0[3], dielectric[3], metal[3], sum[3];
    for (int k = 0; k < 3; k++) {
        const double head_on =
            fmin(pow((own->ior - 1.0) / (own->ior + 1), 2) * own->specular_color[k], 1);
        f0[k] = head_on * own->specular;
        dielectric[k] = schlick(head_on, v_h) * own->specular;
        metal[k] = schlick(base[k], v_h);
    }
    add_film(own, f0, n_v, dielectric);
    add_film(own, base, n_v, metal);
    const double matte = (1 - greatest(dielectric)) * tw_dvec3_dot(at.normal, at.to_light) / TW_PI;
    for (int k = 0; k < 3; k++)
        sum[k] =
            mix(base[k] * matte + dielectric[k] * specular, metal[k] * specular, finish.metallic);
    return vec(sum[0], sum[1], sum[2]);
}

double reference_coat_share(const SceneExtensions *own, Directions at) {
    return own->clearcoat * schlick(0.04, tw_dvec3_dot(at.coat_normal, at.to_eye));
}

Color reference_extended(Finish finish, const SceneExtensions *own, Directions at) {
    const double sheen[3] = {own->sheen_color[0], own->sheen_color[1], own->sheen_color[2]},
                 alpha = own->sheen_roughness * own->sheen_roughness,
                 n_v = tw_dvec3_dot(at.normal, at.to_eye);
    Color color = reflected_by_base(finish, own, at);
    if (greatest(sheen) > 0)
        color = vec_along(tw_dvec3_scale(color, 1 - greatest(sheen) * sheen_albedo(alpha, n_v)),
                          vec(sheen[0], sheen[1], sheen[2]),
                          sheen_lobe(alpha, n_v, tw_dvec3_dot(at.normal, at.to_light),
                                     tw_dvec3_dot(at.to_eye, at.to_light)));
    /* A white metal reflects its bare lobe. */
    const Color coat = reference_reflected((Finish){{1, 1, 1}, 1, own->clearcoat_roughness},
                                           at.coat_normal, at.to_eye, at.to_light);
    return vec_mix(color, coat, reference_coat_share(own, at));
}
