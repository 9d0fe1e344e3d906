#include "shaders/shaders.h"

#include "shaders/costs.h"

tw_description shader_describe(ShaderKind kind) {
    static const tw_description rows[] = {
        [SHADER_PBR] = {"pbr", "glTF's metallic-roughness model, with normal maps", TW_ON_ALL},
        [SHADER_LIT] = {"lit", "Base color under diffuse light, with vertex normals", TW_ON_ALL},
        [SHADER_UNLIT] = {"unlit", "Base color alone", TW_ON_ALL},
        [SHADER_XRAY] = {"xray", "Every surface's rim, by programmable blending", TW_ON_ALL},
    };
    return rows[kind];
}

extern const ShaderSet shaders_avx512, shaders_avx2, shaders_neon, shaders_portable;

const ShaderSet *shader_set(tw_isa isa) {
#if defined(__x86_64__)
    if (isa == TW_ISA_AVX512) return &shaders_avx512;
    if (isa == TW_ISA_AVX2) return &shaders_avx2;
#elif defined(__aarch64__)
    if (isa == TW_ISA_NEON) return &shaders_neon;
#endif
    (void)isa;
    return &shaders_portable;
}

static tw_vec3 vector_at(const float *floats) {
    return (tw_vec3){floats[0], floats[1], floats[2]};
}

uint32_t shader_raise_spike(const tw_amplification *triangle) {
    const ShaderMaterial *surface = ((const DrawUniforms *)triangle->uniforms)->surface;
    const size_t floats = surface->attributes.floats, normal = (size_t)surface->attributes.normal;
    count_part(triangle->meter, PART_SPIKE, 1);
    count_part(triangle->meter, PART_ARITHMETIC, 3 * surface->attributes.floats);
    float tip[TW_MAX_ATTRIBUTES] = {0};
    for (size_t k = 0; k < floats; k++) {
        tip[k] = (triangle->corners[0][k] + triangle->corners[1][k] + triangle->corners[2][k]) / 3;
    }
    tw_vec3 top = tw_vec3_fma(tw_vec3_normalize(vector_at(tip + normal)),
                              surface->relief.spike_height, vector_at(tip));
    memcpy(tip, &top, sizeof top);
    for (int side = 0; side < SPIKE_TRIANGLES; side++) {
        const float *corners[3] = {triangle->corners[side], triangle->corners[(side + 1) % 3], tip};
        tw_vec3 facet = tw_vec3_normalize(
            tw_vec3_cross(tw_vec3_sub(vector_at(corners[1]), vector_at(corners[0])),
                          tw_vec3_sub(top, vector_at(corners[0]))));
        for (int c = 0; c < 3; c++) {
            memcpy(triangle->out[side][c], corners[c], floats * sizeof(float));
            /* Displacement follows the normal, so a displaced surface keeps its own. */
            if (!surface->relief.heights.data)
                memcpy(triangle->out[side][c] + normal, &facet, sizeof facet);
        }
    }
    return SPIKE_TRIANGLES;
}
