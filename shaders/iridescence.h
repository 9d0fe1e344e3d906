/* Belcour and Barla's thin film, as KHR_materials_iridescence approximates it. Light that is
   reflected inside the film once, or twice, interferes with what its top reflects. */
#ifndef SHADERS_IRIDESCENCE_H
#define SHADERS_IRIDESCENCE_H

#include "shaders/extended.h"

/* What does not depend on the surface under the film. */
typedef struct Film {
    float top;           /* the reflectance of its top */
    float inner_grazing; /* Schlick's share for the refracted ray */
    tw_vec3 once, twice; /* the eye's response to each interference, in XYZ */
} Film;

typedef struct Response {
    float once, twice;
} Response;

/* One Gaussian of the eye's sensitivity, in Fourier space, for a difference of paths in nanometers.
   Twice that difference doubles the cosine's angle and takes the envelope to the fourth power. */
TW_INLINE Response response_to(float difference, float amplitude, float frequency, float decay) {
    const float wave = tw_cos(difference * frequency),
                envelope = tw_exp2(difference * difference * -decay);
    const float envelope2 = envelope * envelope;
    return (Response){amplitude * wave * envelope,
                      tw_fma(wave * wave, 2 * amplitude, -amplitude) * (envelope2 * envelope2)};
}

TW_INLINE Film film_of(float ior, float thickness, float n_v) {
    const float contrast = (ior - 1) / (ior + 1), inverse_ior2 = 1 / (ior * ior);
    const float inner_cosine = tw_sqrt(tw_fma(n_v * n_v, inverse_ior2, 1 - inverse_ior2));
    const float difference = 2 * ior * thickness * inner_cosine;
    const Response x = response_to(difference, 0.846590F, 0.01056203F, 2.46491e-7F),
                   y = response_to(difference, 1.000220F, 0.01128020F, 5.29946e-7F),
                   z = response_to(difference, 1.001120F, 0.01387579F, 3.76594e-7F),
                   blue_x = response_to(difference, 0.153868F, 0.01407371F, 2.57905e-7F);
    return (Film){tw_mix(contrast * contrast, 1, grazing_share(n_v)),
                  grazing_share(inner_cosine),
                  {x.once + blue_x.once, y.once, z.once},
                  {x.twice + blue_x.twice, y.twice, z.twice}};
}

TW_INLINE tw_vec3 rgb_of_xyz(tw_vec3 xyz) {
    return (tw_vec3){tw_vec3_dot((tw_vec3){3.2404542F, -1.5371385F, -0.4985314F}, xyz),
                     tw_vec3_dot((tw_vec3){-0.9692660F, 1.8760108F, 0.0415560F}, xyz),
                     tw_vec3_dot((tw_vec3){0.0556434F, -0.2040259F, 1.0572252F}, xyz)};
}

/* The ratio whose square the film's bottom reflects head on, over a surface that reflects `f0` in
   air. It is positive where that surface is the denser. */
TW_INLINE float bottom_contrast(float f0, float ior) {
    const float root = tw_sqrt(tw_min(f0 + 1e-4F, 0.9999F)), film = ior * (1 - root);
    return (1 + root - film) / (1 + root + film);
}

TW_INLINE float interfere(Film film, float contrast, float once, float twice) {
    const float bottom = tw_mix(contrast * contrast, 1, film.inner_grazing),
                entering = 1 - film.top;
    const float round_trip = tw_min(tw_max(film.top * bottom, 1e-5F), 0.9999F),
                amplitude = tw_sqrt(round_trip);
    const float inner = entering * entering * bottom / (1 - round_trip);
    return tw_saturate(tw_fma(2 * (inner - entering) * amplitude, tw_fma(amplitude, twice, once),
                              film.top + inner));
}

TW_INLINE tw_vec3 film_reflectance(Film film, float ior, tw_vec3 f0) {
    const tw_vec3 contrast = {bottom_contrast(f0.x, ior), bottom_contrast(f0.y, ior),
                              bottom_contrast(f0.z, ior)};
    /* Each reflection off a denser surface turns the phase by half a wave, so two cancel. */
    const tw_vec3 once = rgb_of_xyz((tw_vec3){contrast.x < 0 ? film.once.x : -film.once.x,
                                              contrast.y < 0 ? film.once.y : -film.once.y,
                                              contrast.z < 0 ? film.once.z : -film.once.z});
    const tw_vec3 twice = rgb_of_xyz(film.twice);
    return (tw_vec3){interfere(film, contrast.x, once.x, twice.x),
                     interfere(film, contrast.y, once.y, twice.y),
                     interfere(film, contrast.z, once.z, twice.z)};
}

#endif
