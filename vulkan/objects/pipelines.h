/* Pipelines: translated shaders, and the fixed state in the core's terms. */
#ifndef VULKAN_OBJECTS_PIPELINES_H
#define VULKAN_OBJECTS_PIPELINES_H

#include "spirv/spirv.h"
#include "vulkan/api.h"
#include "vulkan/objects/names.h"

/* The translator's slot of a buffer counts through all sets. That of an image or a sampler is its
   place in its own set's table, with the set's number above these bits. */
enum { SLOT_SET_SHIFT = 20 };

/* What a pipeline either fixes or leaves to commands. The pairs are front and back. */
typedef struct DynamicState {
    VkViewport viewport;
    VkRect2D scissor;
    float line_width;
    tw_depth_bias depth_bias;
    float blend_constant[4];
    uint32_t compare_masks[2], write_masks[2], references[2];
} DynamicState;

enum { MOST_VERTEX_ATTRIBUTES = TW_MAX_ATTRIBUTES / 4 };

/* Only the bindings that the shader reads are listed, and attributes count in that list. */
typedef struct VertexInput {
    tw_vertices assembly; /* its topology, restart, attributes and counts of both */
    tw_vertex_attribute attributes[MOST_VERTEX_ATTRIBUTES];
    tw_vertex_buffer buffers[TW_MAX_VERTEX_BUFFERS];
    uint8_t bindings[TW_MAX_VERTEX_BUFFERS];
    uint32_t undivided; /* the buffers whose divisor is 0, so that all read the first instance's */
} VertexInput;

struct VkShaderModule_T {
    Name name;
    size_t word_count;
    uint32_t words[];
};

struct VkPipeline_T {
    tw_pipeline state; /* its targets and `writes` are by location, not yet by slot */
    SpirvPipeline *shaders;
    const SpirvInterface *interface;
    uint32_t set_buffers[MOST_SETS], buffer_count;
    VertexInput input;
    DynamicState fixed;
    uint32_t dynamic; /* a bit for each VkDynamicState of 1.0 that commands set */
    uint32_t samples;
    bool tests_depth, tests_stencil, biases_depth;
    bool rasterizes; /* false if every primitive is discarded */
    Name name;
};

/* graphics_state.c */

/* Reads what the translator needs of the fixed state, before it runs. */
void graphics_describe_shaders(const VkGraphicsPipelineCreateInfo *info, SpirvPipelineDesc *desc);

/* Adds the fixed state to a pipeline that has its shaders. */
void graphics_add_state(const VkGraphicsPipelineCreateInfo *info, VkPipeline pipeline);

#endif
