/* The built-in shaders. */
#ifndef SHADERS_SHADERS_H
#define SHADERS_SHADERS_H

#include "tilewright/settings.h"

typedef enum ShaderKind { SHADER_PBR, SHADER_LIT, SHADER_UNLIT, SHADER_COUNT } ShaderKind;

tw_description shader_describe(ShaderKind kind);

#endif
