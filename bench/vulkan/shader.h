/* The peer's GLSL as SPIR-V 1.3, by way of glslang with no optimizer. */
#ifndef BENCH_VULKAN_SHADER_H
#define BENCH_VULKAN_SHADER_H

#include "bench/glsl.h"
#include "bench/vulkan/device.h"

/* These enclose all compilation. */
TW_MUST_CHECK bool shader_compiler_open(tw_error *error);
void shader_compiler_close(void);

TW_MUST_CHECK bool shader_compile(VkShaderModule *module, const Device *device,
                                  const GlslProgram *program, GlslStage stage, tw_error *error);

#endif
