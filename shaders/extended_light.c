/* What a material with extensions reflects of a light, and of the environment. */
#include "shaders/environment.h"
#include "shaders/extended.h"
#include "shaders/sheen.h"

static const Shading FULL_PRECISION = {.model = SHADER_PBR};

/* One light on some of a batch's lanes. */
typedef struct Incidence {
    size_t first, count;
    tw_lanes n_l, specular, grazing; /* the second is the base's lobe times the first */
    tw_lanes reflected[3];
} Incidence;

static void find_isotropic_lobe(SurfaceLanes *lanes, Incidence *light) {
    ExtensionLanes *own = lanes->extension;
    const size_t first = light->first, count = light->count & ~(size_t)15;
    TW_EACH_OF (j, count) {
        const size_t i = first + j;
        const Angles angles = find_angles(FULL_PRECISION, lanes, i, tw_vec3_load(own->to_light, i));
        const Lobe lobe = find_lobe(FULL_PRECISION, lanes->finish[ROUGHNESS][i], angles);
        light->n_l[i] = angles.n_l;
        light->specular[i] = lobe.dividend / lobe.divisor;
        light->grazing[i] = lobe.grazing;
    }
}

TW_INLINE float length_of(tw_vec3 vector) {
    return tw_sqrt(tw_vec3_dot(vector, vector));
}

/* Burley's distribution, with height-correlated masking. Vectors are taken along the rougher
   direction, across it, and along the normal. */
static void find_anisotropic_lobe(SurfaceLanes *lanes, Incidence *light) {
    ExtensionLanes *own = lanes->extension;
    const size_t first = light->first, count = light->count & ~(size_t)15;
    TW_EACH_OF (j, count) {
        const size_t i = first + j;
        const tw_vec3 along = tw_vec3_load(own->along, i), across = tw_vec3_load(own->across, i),
                      normal = tw_vec3_load(lanes->normal, i),
                      to_eye = tw_vec3_load(lanes->to_eye, i),
                      to_light = tw_vec3_load(own->to_light, i);
        const tw_vec3 v = {tw_vec3_dot(along, to_eye), tw_vec3_dot(across, to_eye),
                           tw_vec3_dot(normal, to_eye)},
                      l = {tw_vec3_dot(along, to_light), tw_vec3_dot(across, to_light),
                           tw_max(tw_vec3_dot(normal, to_light), 0)},
                      h = tw_vec3_normalize(tw_vec3_add(v, l));
        const float strength = own->anisotropy[ANISOTROPY_STRENGTH][i],
                    narrow = alpha_of(lanes->finish[ROUGHNESS][i]),
                    wide = tw_mix(narrow, 1, strength * strength), area = wide * narrow;
        const tw_vec3 stretch = {wide, narrow, 1},
                      slope = tw_vec3_multiply(h, (tw_vec3){narrow, wide, area});
        const float density = area / tw_max(tw_vec3_dot(slope, slope), 1e-12F);
        const float masking = tw_fma(l.z, length_of(tw_vec3_multiply(v, stretch)),
                                     tw_abs(v.z) * length_of(tw_vec3_multiply(l, stretch)));
        const float specular =
            area * density * density * (0.5F * INVERSE_PI) * l.z / tw_max(masking, 1e-9F);
        light->n_l[i] = l.z;
        light->specular[i] = h.z > 0 ? specular : 0;
        light->grazing[i] = grazing_share(tw_vec3_dot(v, h));
    }
}

TW_INLINE tw_vec3 reflectance_at(tw_lanes ends[2][3], size_t i, float grazing) {
    return vec3_mix(tw_vec3_load(ends[HEAD_ON], i), tw_vec3_load(ends[GRAZING], i), grazing);
}

static void reflect_off_base(SurfaceLanes *lanes, Incidence *light) {
    ExtensionLanes *own = lanes->extension;
    const size_t first = light->first, count = light->count & ~(size_t)15;
    TW_EACH_OF (j, count) {
        const size_t i = first + j;
        const tw_vec3 dielectric = reflectance_at(own->dielectric, i, light->grazing[i]),
                      fresnel =
                          vec3_mix(dielectric, reflectance_at(own->metal, i, light->grazing[i]),
                                   lanes->finish[METALLIC][i]);
        const float share = own->base_share[i],
                    matte = (1 - greatest_channel(dielectric)) * (light->n_l[i] * INVERSE_PI);
        tw_vec3_store(light->reflected, i,
                      tw_vec3_fma(fresnel, light->specular[i] * share,
                                  tw_vec3_scale(tw_vec3_load(own->diffuse, i), matte * share)));
    }
}

static void reflect_off_sheen(SurfaceLanes *lanes, Incidence *light) {
    ExtensionLanes *own = lanes->extension;
    const size_t first = light->first, count = light->count & ~(size_t)15;
    TW_EACH_OF (j, count) {
        const size_t i = first + j;
        const tw_vec3 half = tw_vec3_normalize(
            tw_vec3_add(tw_vec3_load(lanes->to_eye, i), tw_vec3_load(own->to_light, i)));
        const float n_h = tw_vec3_dot(tw_vec3_load(lanes->normal, i), half),
                    roughness = own->sheen[SHEEN_ROUGHNESS][i], n_l = light->n_l[i];
        const float masking =
            own->sheen_masking[i] + sheen_lambda(n_l, roughness, own->sheen_middle[i]);
        /* The light's cosine cancels against the one that the lobe divides by. */
        const float lobe = sheen_distribution(tw_log2(tw_fma(n_h, -n_h, 1)), roughness) /
                           (4 * tw_max(own->n_v[i], SHEEN_LEAST_COSINE) * masking);
        tw_vec3_store(light->reflected, i,
                      tw_vec3_fma(tw_vec3_load(own->sheen, i), n_l > 0 ? lobe : 0,
                                  tw_vec3_load(light->reflected, i)));
    }
}

static void reflect_off_clearcoat(SurfaceLanes *lanes, Incidence *light) {
    ExtensionLanes *own = lanes->extension;
    const size_t first = light->first, count = light->count & ~(size_t)15;
    TW_EACH_OF (j, count) {
        const size_t i = first + j;
        const Angles angles = find_angles_at(FULL_PRECISION, tw_vec3_load(own->clearcoat_normal, i),
                                             lanes, i, tw_vec3_load(own->to_light, i));
        const Lobe lobe = find_lobe(FULL_PRECISION, own->clearcoat[COAT_ROUGHNESS][i], angles);
        const float white = own->clearcoat[STRENGTH][i] * lobe.dividend / lobe.divisor;
        tw_vec3_store(
            light->reflected, i,
            tw_vec3_add(tw_vec3_load(light->reflected, i), (tw_vec3){white, white, white}));
    }
}

void SHADER(add_extended_light)(SurfaceLanes *lanes, size_t first, size_t count, tw_lanes *color) {
    ExtensionLanes *own = lanes->extension;
    Incidence light;
    light.first = first;
    light.count = count &= ~(size_t)15;
    (own->used & EXTENSION_ANISOTROPY ? find_anisotropic_lobe : find_isotropic_lobe)(lanes, &light);
    reflect_off_base(lanes, &light);
    if (own->used & EXTENSION_SHEEN) reflect_off_sheen(lanes, &light);
    if (own->used & EXTENSION_CLEARCOAT) reflect_off_clearcoat(lanes, &light);
    TW_EACH_OF (j, count) {
        const size_t i = first + j;
        add_light(
            FULL_PRECISION, color, i,
            tw_vec3_multiply(tw_vec3_load(light.reflected, i), tw_vec3_load(own->arriving, i)));
    }
}

void SHADER(count_extended_lights)(tw_meter *meter, uint32_t used, uint32_t lights,
                                   const uint32_t *mask) {
    count_use(meter, (PartUse){PART_EXTENDED_REFLECTION, lights, .mask = mask});
    count_use(meter,
              (PartUse){used & EXTENSION_ANISOTROPY ? PART_ANISOTROPIC_LOBE : PART_ISOTROPIC_LOBE,
                        lights, .mask = mask});
    if (used & EXTENSION_SHEEN) count_use(meter, (PartUse){PART_SHEEN_LOBE, lights, .mask = mask});
    if (used & EXTENSION_CLEARCOAT)
        count_use(meter, (PartUse){PART_CLEARCOAT_LOBE, lights, .mask = mask});
}

/* The prefiltered map has round lobes only. A normal that leans toward the eye, along the rougher
   direction, stretches what it mirrors much as a long lobe would. */
static void bend_normals(const tw_fragment_batch *batch, SurfaceLanes *lanes, tw_lanes *bent) {
    ExtensionLanes *own = lanes->extension;
    count_part(batch->meter, PART_BENT_NORMAL, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 across = tw_vec3_load(own->across, i),
                      to_eye = tw_vec3_load(lanes->to_eye, i);
        const tw_vec3 leaning =
            tw_vec3_normalize(tw_vec3_fma(across, -tw_vec3_dot(across, to_eye), to_eye));
        const float upright = 1 - own->anisotropy[ANISOTROPY_STRENGTH][i] *
                                      (1 - lanes->finish[ROUGHNESS][i]),
                    upright2 = upright * upright;
        tw_vec3_store(bent, i,
                      tw_vec3_normalize(
                          vec3_mix(leaning, tw_vec3_load(lanes->normal, i), upright2 * upright2)));
    }
}

void SHADER(reflect_extended_environment)(const tw_fragment_batch *batch, SurfaceLanes *lanes,
                                          tw_lanes *color) {
    const DrawUniforms *uniforms = batch->uniforms;
    ExtensionLanes *own = lanes->extension;
    const float range = ENVIRONMENT_RANGE * uniforms->frame->environment_strength;
    const bool anisotropic = own->used & EXTENSION_ANISOTROPY;
    tw_lanes bent[3], irradiance[3], cosine, texel[4];
    if (anisotropic) bend_normals(batch, lanes, bent);
    look_up_environment(batch, uniforms->surface, anisotropic ? bent : lanes->normal, lanes->to_eye,
                        lanes->finish[ROUGHNESS], cosine, texel);
    find_irradiance(batch, uniforms->frame, lanes->normal, irradiance);
    count_part(batch->meter, PART_EXTENDED_ENVIRONMENT, 1);
    TW_EACH_LANE (i, batch) {
        const Reflectance lobe = reflectance_of(lanes->finish[ROUGHNESS][i], own->n_v[i]);
        /* As in a plain material, a metal gets back in later bounces what the first loses. */
        const tw_vec3 dielectric = dielectric_albedo(own, i, lobe),
                      albedo = vec3_mix(dielectric, reflectance_at(own->metal, i, lobe.bias),
                                        lanes->finish[METALLIC][i]);
        const tw_vec3 diffuse =
            tw_vec3_multiply(tw_vec3_load(own->diffuse, i), tw_vec3_load(irradiance, i));
        tw_vec3_store(
            color, i,
            tw_vec3_scale(tw_vec3_fma(diffuse, tw_max(1 - greatest_channel(dielectric), 0),
                                      tw_vec3_multiply(albedo, radiance_of(texel, i, range))),
                          own->base_share[i]));
    }
    /* A sheen gathers light from so wide an angle that the diffuse light stands for it. */
    for (int k = 0; own->used & EXTENSION_SHEEN && k < 3; k++) {
        count_part(batch->meter, PART_ARITHMETIC, 2);
        TW_EACH_LANE (i, batch)
            color[k][i] =
                tw_fma(own->sheen[k][i] * own->sheen_albedo[i], irradiance[k][i], color[k][i]);
    }
    if (!(own->used & EXTENSION_CLEARCOAT)) return;
    count_part(batch->meter, PART_CLEARCOAT_ENVIRONMENT, 1);
    look_up_environment(batch, uniforms->surface, own->clearcoat_normal, lanes->to_eye,
                        own->clearcoat[COAT_ROUGHNESS], cosine, texel);
    TW_EACH_LANE (i, batch)
        tw_vec3_store(color, i,
                      tw_vec3_fma(radiance_of(texel, i, range), own->clearcoat[STRENGTH][i],
                                  tw_vec3_load(color, i)));
}
