/* Gives each instruction set's build of a shader its own name. */
#ifndef SHADERS_TARGET_H
#define SHADERS_TARGET_H

#include "shaders/costs.h"
#include "shaders/shaders.h"

#define JOIN_SHADER_NAME(name, target) name##_##target
#define SHADER_NAME_FOR(name, target) JOIN_SHADER_NAME(name, target)
#define SHADER(name) SHADER_NAME_FOR(name, TW_TARGET)

#define DECLARE_VERTEX_SHADER(name) void SHADER(name)(const tw_vertex_batch *batch);
#define DECLARE_FRAGMENT_SHADER(name) void SHADER(name)(const tw_fragment_batch *batch);
VERTEX_SHADERS(DECLARE_VERTEX_SHADER)
FRAGMENT_SHADERS(DECLARE_FRAGMENT_SHADER)

#endif
