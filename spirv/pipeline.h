/* A pipeline's programs, and the C shaders that run them. */
#ifndef SPIRV_PIPELINE_H
#define SPIRV_PIPELINE_H

#include "spirv/program.h"

/* The last serves a fragment shader's colors, or a whole compute shader. */
typedef enum SliceKind {
    SLICE_POSITION,
    SLICE_VARYINGS,
    SLICE_COVERAGE,
    SLICE_MAIN,
    SLICE_COUNT
} SliceKind;

typedef struct Slice {
    const Program *program; /* NULL if the pipeline does not have it */
    uint32_t first_uniform;
    /* For each of the program's outputs: an index in a vertex batch's `out`, or a fragment's
     * Output. */
    const uint32_t *outputs;
} Slice;

struct SpirvPipeline {
    Pool pool;
    size_t bytes; /* in it */
    SpirvPipelineDesc desc;
    char label[96];
    SpirvInterface interface;
    Slice slices[SLICE_COUNT];
    uint8_t attributes[TW_MAX_ATTRIBUTES]; /* a vertex Input's place in the batch */
    uint8_t varyings[INPUT_VERTEX_INDEX];  /* and a fragment Input's */
    uint32_t lanes_in_step;                /* the most that a compute shader runs at once */
    uint32_t multisampled_inputs;          /* a bit for each such input attachment */
};

/* A copy that lies in the job's kept memory. */
SpirvPipelineDesc keep_description(Job *job, const SpirvPipelineDesc *desc);

void shade_positions(const tw_vertex_batch *batch);
void shade_varyings(const tw_vertex_batch *batch);
void shade_coverage(const tw_fragment_batch *batch);
void shade_fragments(const tw_fragment_batch *batch);
void shade_workgroups(const tw_compute_batch *batch);

#endif
