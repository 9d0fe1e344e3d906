/* The parts of a material's extensions that are the same for every light. */
#include "shaders/iridescence.h"
#include "shaders/sheen.h"

static void sample_extension_maps(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                                  ExtensionLanes *own) {
    const tw_lookup wanted[MAP_COUNT] = {
        [MAP_SPECULAR] = {0, TW_ALPHA, own->specular},
        [MAP_SPECULAR_COLOR] = {0, TW_RGB, own->specular},
        [MAP_CLEARCOAT] = {0, TW_RED, own->clearcoat},
        [MAP_CLEARCOAT_ROUGHNESS] = {0, TW_GREEN, own->clearcoat},
        [MAP_CLEARCOAT_NORMAL] = {0, TW_RGB, own->clearcoat_normal},
        [MAP_SHEEN_COLOR] = {0, TW_RGB, own->sheen},
        [MAP_SHEEN_ROUGHNESS] = {0, TW_ALPHA, own->sheen},
        [MAP_THICKNESS] = {0, TW_GREEN, own->thickness},
        [MAP_IRIDESCENCE] = {0, TW_RED, own->film},
        [MAP_FILM_THICKNESS] = {0, TW_GREEN, own->film},
        [MAP_ANISOTROPY] = {0, TW_RGB, own->anisotropy},
    };
    sample_groups(batch, surface, surface->extensions.leading_maps, wanted);
}

static void find_reflectances(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                              SurfaceLanes *lanes) {
    ExtensionLanes *own = lanes->extension;
    for (int k = 0; k < 3; k++)
        apply_factor(batch, own->specular[k], has_map(surface, MAP_SPECULAR_COLOR),
                     surface->extensions.f0[k]);
    apply_factor(batch, own->specular[SPECULAR_STRENGTH], has_map(surface, MAP_SPECULAR),
                 surface->extensions.specular);
    count_part(batch->meter, PART_FRESNEL, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 base = tw_vec3_load(lanes->base, i), f0 = tw_vec3_load(own->specular, i);
        const float strength = own->specular[SPECULAR_STRENGTH][i];
        own->n_v[i] = tw_saturate(
            tw_abs(tw_vec3_dot(tw_vec3_load(lanes->normal, i), tw_vec3_load(lanes->to_eye, i))));
        tw_vec3_store(
            own->dielectric[HEAD_ON], i,
            tw_vec3_scale((tw_vec3){tw_min(f0.x, 1), tw_min(f0.y, 1), tw_min(f0.z, 1)}, strength));
        tw_vec3_store(own->dielectric[GRAZING], i, (tw_vec3){strength, strength, strength});
        tw_vec3_store(own->metal[HEAD_ON], i, base);
        tw_vec3_store(own->metal[GRAZING], i, (tw_vec3){1, 1, 1});
        tw_vec3_store(own->diffuse, i, tw_vec3_scale(base, 1 - lanes->finish[METALLIC][i]));
        own->base_share[i] = 1;
    }
}

/* A film's reflectance already depends on the angle, so it replaces both of the base's. */
TW_INLINE void cover_with_film(tw_lanes reflectances[2][3], size_t i, Film film, float ior,
                               float strength) {
    const tw_vec3 f0 = tw_vec3_load(reflectances[HEAD_ON], i),
                  covered = film_reflectance(film, ior, f0);
    tw_vec3_store(reflectances[HEAD_ON], i, vec3_mix(f0, covered, strength));
    tw_vec3_store(reflectances[GRAZING], i,
                  vec3_mix(tw_vec3_load(reflectances[GRAZING], i), covered, strength));
}

static void add_iridescence(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                            ExtensionLanes *own) {
    const ShaderExtensions *factors = &surface->extensions;
    const float ior = factors->film_ior, thinnest = factors->film_thickness[0],
                thickest = factors->film_thickness[1];
    apply_factor(batch, own->film[STRENGTH], has_map(surface, MAP_IRIDESCENCE),
                 factors->iridescence);
    apply_factor(batch, own->film[THICKNESS], has_map(surface, MAP_FILM_THICKNESS), 1);
    count_part(batch->meter, PART_IRIDESCENCE, 1);
    TW_EACH_LANE (i, batch) {
        const float thickness = tw_mix(thinnest, thickest, own->film[THICKNESS][i]),
                    stated = own->film[STRENGTH][i];
        const float strength = thickness > 0 ? stated : 0;
        const Film film = film_of(ior, thickness, own->n_v[i]);
        cover_with_film(own->dielectric, i, film, ior, strength);
        cover_with_film(own->metal, i, film, ior, strength);
    }
}

static void find_anisotropy(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                            SurfaceLanes *lanes) {
    ExtensionLanes *own = lanes->extension;
    const float cosine = surface->extensions.anisotropy_direction[0],
                sine = surface->extensions.anisotropy_direction[1];
    const bool mapped = has_map(surface, MAP_ANISOTROPY);
    tw_lanes *direction = own->anisotropy;
    apply_factor(batch, own->anisotropy[ANISOTROPY_STRENGTH], mapped,
                 surface->extensions.anisotropy);
    if (mapped) {
        count_part(batch->meter, PART_ANISOTROPY_MAP, 1);
        TW_EACH_LANE (i, batch) {
            /* Only the direction counts, so halving the vector is as good as doubling the texel.
               The offset leaves one where filtering has made the vector vanish. */
            const float x = direction[0][i] - 0.499999F, y = direction[1][i] - 0.5F;
            direction[0][i] = tw_fma(x, cosine, y * -sine);
            direction[1][i] = tw_fma(x, sine, y * cosine);
        }
    } else {
        apply_factor(batch, direction[0], false, cosine);
        apply_factor(batch, direction[1], false, sine);
    }
    tw_lanes *normals = batch->varying + surface->varyings.normal,
             *tangents = batch->varying + surface->varyings.tangent;
    count_part(batch->meter, PART_ANISOTROPY, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 tangent = tw_vec3_load(tangents, i), normal = tw_vec3_load(lanes->normal, i);
        const tw_vec3 wanted =
            tw_vec3_fma(tw_vec3_cross(tw_vec3_load(normals, i), tangent),
                        direction[1][i] * tangents[3][i], tw_vec3_scale(tangent, direction[0][i]));
        /* Both are at right angles to the mapped normal, which the lobe is about. */
        const tw_vec3 across = tw_vec3_normalize(tw_vec3_cross(normal, wanted));
        tw_vec3_store(own->across, i, across);
        tw_vec3_store(own->along, i, tw_vec3_cross(across, normal));
    }
}

static void add_clearcoat(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                          SurfaceLanes *lanes) {
    ExtensionLanes *own = lanes->extension;
    const ShaderExtensions *factors = &surface->extensions;
    float *share = own->clearcoat[STRENGTH];
    apply_factor(batch, share, has_map(surface, MAP_CLEARCOAT), factors->clearcoat);
    apply_factor(batch, own->clearcoat[COAT_ROUGHNESS], has_map(surface, MAP_CLEARCOAT_ROUGHNESS),
                 factors->clearcoat_roughness);
    find_mapped_normals(batch, surface, has_map(surface, MAP_CLEARCOAT_NORMAL),
                        factors->clearcoat_normal_scale, own->clearcoat_normal);
    count_part(batch->meter, PART_CLEARCOAT, 1);
    TW_EACH_LANE (i, batch) {
        const float n_v =
            tw_vec3_dot(tw_vec3_load(own->clearcoat_normal, i), tw_vec3_load(lanes->to_eye, i));
        share[i] *= tw_mix(0.04F, 1, grazing_share(tw_abs(n_v)));
        own->base_share[i] = 1 - share[i];
    }
    for (int k = 0; k < 3; k++) {
        if (surface->emissive[k] == 0) continue;
        apply_factor(batch, lanes->emissive[k], has_map(surface, MAP_EMISSIVE), 1);
        count_part(batch->meter, PART_ARITHMETIC, 1);
        TW_EACH_LANE (i, batch) lanes->emissive[k][i] *= own->base_share[i];
    }
}

/* The base loses what the sheen reflects toward the eye, whichever way the light comes. */
static void add_sheen(const tw_fragment_batch *batch, const ShaderMaterial *surface,
                      ExtensionLanes *own) {
    const float span = (SHEEN_TABLE_SIDE - 1.0F) / SHEEN_TABLE_SIDE,
                first = 0.5F / SHEEN_TABLE_SIDE;
    float *roughness = own->sheen[SHEEN_ROUGHNESS];
    tw_lanes u, v;
    for (int k = 0; k < 4; k++)
        apply_factor(batch, own->sheen[k],
                     has_map(surface, k < 3 ? MAP_SHEEN_COLOR : MAP_SHEEN_ROUGHNESS),
                     surface->extensions.sheen[k]);
    count_part(batch->meter, PART_SHEEN, 1);
    TW_EACH_LANE (i, batch) {
        roughness[i] = tw_max(roughness[i], SHEEN_LEAST_ROUGHNESS);
        u[i] = tw_fma(tw_sqrt(own->n_v[i]), span, first);
        v[i] = tw_fma(roughness[i], span, first);
    }
    batch->sample(
        batch, &(tw_coordinates){.u = u, .v = v},
        &(tw_lookup){(uint32_t)surface->extensions.sheen_albedo, TW_RED, &own->sheen_albedo}, 1);
    TW_EACH_LANE (i, batch) {
        const tw_vec3 color = tw_vec3_load(own->sheen, i);
        tw_vec3_store(own->sheen, i, tw_vec3_scale(color, own->base_share[i]));
        own->base_share[i] *= 1 - greatest_channel(color) * own->sheen_albedo[i];
    }
}

/* Only lights need this. */
static void find_sheen_masking(const tw_fragment_batch *batch, ExtensionLanes *own) {
    count_part(batch->meter, PART_SHEEN_MASKING, 1);
    TW_EACH_LANE (i, batch) {
        const float roughness = own->sheen[SHEEN_ROUGHNESS][i],
                    middle = sheen_curve(0.5F, roughness);
        own->sheen_middle[i] = middle;
        own->sheen_masking[i] = 1 + sheen_lambda(own->n_v[i], roughness, middle);
    }
}

void SHADER(evaluate_extensions)(const tw_fragment_batch *batch, SurfaceLanes *lanes) {
    const DrawUniforms *uniforms = batch->uniforms;
    const FrameUniforms *frame = uniforms->frame;
    const ShaderMaterial *surface = uniforms->surface;
    ExtensionLanes *own = lanes->extension;
    own->used = surface->extensions.used;
    sample_extension_maps(batch, surface, own);
    find_reflectances(batch, surface, lanes);
    if (own->used & EXTENSION_IRIDESCENCE) add_iridescence(batch, surface, own);
    if (own->used & EXTENSION_ANISOTROPY) find_anisotropy(batch, surface, lanes);
    if (own->used & EXTENSION_CLEARCOAT) add_clearcoat(batch, surface, lanes);
    if (!(own->used & EXTENSION_SHEEN)) return;
    add_sheen(batch, surface, own);
    if (frame->sun > 0 || frame->lamp_count || frame->lights.count) find_sheen_masking(batch, own);
}
