/* The built-in shaders. */
#ifndef SHADERS_SHADERS_H
#define SHADERS_SHADERS_H

#include "tilewright/settings.h"

typedef enum shader_kind { SHADER_PBR, SHADER_LIT, SHADER_UNLIT, SHADER_COUNT } shader_kind;

tw_description shader_describe(shader_kind kind);

#endif
