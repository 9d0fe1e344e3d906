/* A program's shader modules, and a pipeline for each state that it is drawn with. */
#ifndef BENCH_VULKAN_PIPELINE_H
#define BENCH_VULKAN_PIPELINE_H

#include "bench/vulkan/target.h"

typedef struct Pipelines {
    VkShaderModule modules[GLSL_STAGE_COUNT];
    VkPipeline by_state[API_PHASE_COUNT][2][2]; /* and by whether double-sided, and mirrored */
} Pipelines;

/* Destroy them even on failure. */
TW_MUST_CHECK bool pipelines_create(Pipelines *pipelines, const Device *device,
                                    const GlslProgram *program, tw_error *error);
void pipelines_destroy(const Pipelines *pipelines, const Device *device);

/* The draw's pipeline, which is made at its first use; or VK_NULL_HANDLE on failure. */
VkPipeline pipelines_get(Pipelines *pipelines, const Device *device, const Target *target,
                         VkPipelineLayout layout, ApiPhase phase, const ApiDraw *draw,
                         tw_error *error);

#endif
