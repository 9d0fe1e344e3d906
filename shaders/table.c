#include "shaders/target.h"

#define TABLE_ENTRY(name) .name = SHADER(name),
const ShaderSet SHADER(shaders) = {VERTEX_SHADERS(TABLE_ENTRY) FRAGMENT_SHADERS(TABLE_ENTRY)};
