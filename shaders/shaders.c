#include "shaders/shaders.h"

tw_description shader_describe(ShaderKind kind) {
    static const tw_description rows[] = {
        [SHADER_PBR] = {"pbr", "glTF's metallic-roughness model, with normal maps", TW_ON_ALL},
        [SHADER_LIT] = {"lit", "Base color under diffuse light, with vertex normals", TW_ON_ALL},
        [SHADER_UNLIT] = {"unlit", "Base color alone", TW_ON_ALL},
    };
    return rows[kind];
}
