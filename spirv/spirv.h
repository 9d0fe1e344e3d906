/* Runs SPIR-V shaders on the core.

     words -> module.c -> translator.h -> graph.h -> schedule.c -> run.c
              ids, types   inlines, and   folds and  slices, and   one kernel call
                           turns branches shares     gives out     for each operation,
                           into masks     values     registers     over a batch

   pipeline.c joins the stages, and stages.c gives the core ordinary C shaders that run the
   programs. */
#ifndef SPIRV_SPIRV_H
#define SPIRV_SPIRV_H

#include "tilewright/compute.h"
#include "tilewright/pass.h"

typedef struct SpirvConstant {
    uint32_t id, bits;
} SpirvConstant;

typedef struct SpirvSource {
    const uint32_t *words;
    size_t word_count;
    const char *entry; /* default "main" */
    const SpirvConstant *specialization;
    uint32_t specialization_count;
    const char *label; /* for people, in a capture; it may be NULL */
} SpirvSource;

/* Where a binding's descriptors lie in the caller's own tables of them. Buffers are numbered apart
   from images and samplers, so the two kinds may have equal slots. */
typedef struct SpirvBinding {
    uint32_t set, binding, first_slot, count;
} SpirvBinding;

enum { SPIRV_MAX_INPUT_ATTACHMENTS = 8, SPIRV_NO_SAMPLER = UINT32_MAX >> 1 };
enum { SPIRV_NO_SLOT = 255, SPIRV_LOCATIONS = TW_MAX_ATTRIBUTES / 4 };

/* The descriptors that make up one of a draw's tw_bindings. */
typedef struct SpirvTexture {
    uint32_t image_slot, sampler_slot;
} SpirvTexture;

/* Either `compute`, or `vertex` with or without `fragment`. */
typedef struct SpirvPipelineDesc {
    SpirvSource vertex, fragment, compute;
    const SpirvBinding *bindings;
    uint32_t binding_count;
    tw_isa isa;                /* that of the context */
    uint32_t unused_locations; /* a bit for each color output that nothing stores */
    uint32_t samples;          /* default 1 */
    bool alpha_to_coverage, alpha_to_one, sample_shading;
    bool fragment_only; /* there is no `vertex`, as the caller has vertex shaders of its own */
    /* If set, the floats of each of the vertex locations that a draw will list, whether or not they
       are read. By default a draw lists only what is read. */
    const uint8_t *attribute_floats;
    /* Likewise the interface's textures start with these. */
    const SpirvTexture *textures;
    uint32_t texture_count;
} SpirvPipelineDesc;

/* The slots of a buffer, or of an array of them, that a shader may reach. */
typedef struct SpirvBufferUse {
    uint32_t first_slot, count;
    bool is_storage;
} SpirvBufferUse;

/* What a pipeline's draws must provide. */
typedef struct SpirvInterface {
    /* Its shaders and what follows from them. The caller adds the fixed state, and for each draw
       turns the locations in `writes` into slots, and `input_attachments` into `reads`. */
    tw_pipeline pipeline;
    tw_dispatch_desc dispatch;
    /* A bit for each vertex location that is read, and for those that the position depends on. A
       draw lists the first as its attributes, in order, each with its location's floats. */
    uint32_t locations, position_locations;
    uint8_t attribute_floats[SPIRV_LOCATIONS];
    /* What each varying holds: 4 * its location + its component, or above those a clip distance. */
    uint8_t varying_components[TW_MAX_VARYINGS];
    /* A bit for each input attachment that is read at the fragment's own pixel and sample, so that
       a slot can serve it, and the index of each in `textures`. */
    uint32_t input_attachments, input_textures[SPIRV_MAX_INPUT_ATTACHMENTS];
    uint32_t fetched_inputs; /* those that are read in another way too, and so need their texture */
    const SpirvTexture *textures;
    uint32_t texture_count;
    const SpirvBufferUse *buffer_uses; /* any other slot may point to memory that is gone */
    uint32_t buffer_use_count;
    uint32_t uniform_words; /* the room that SpirvDraw.uniforms needs */
} SpirvInterface;

typedef struct SpirvPipeline SpirvPipeline;

/* It refuses a module that is damaged, or that uses what is not supported, and names the cause. */
SpirvPipeline *spirv_pipeline_create(const SpirvPipelineDesc *desc, tw_error *error);
void spirv_pipeline_destroy(SpirvPipeline *pipeline);
const SpirvInterface *spirv_pipeline_interface(const SpirvPipeline *pipeline);

/* Its own copy of what it was made from. */
const SpirvPipelineDesc *spirv_pipeline_desc(const SpirvPipeline *pipeline);

size_t spirv_pipeline_bytes(const SpirvPipeline *pipeline); /* of memory that it keeps */

/* For people, in a capture. The label is copied, and is empty until it is set. */
void spirv_pipeline_set_label(SpirvPipeline *pipeline, const char *label);
const char *spirv_pipeline_label(const SpirvPipeline *pipeline);

/* Stops shaders that are not trusted to end. One whose loops take too many turns on one batch ends
   there with undefined results, and so does every later loop until `stopped` is cleared. */
typedef struct SpirvLoopLimit {
    uint64_t most_turns;
    const SpirvPipeline *_Atomic stopped; /* the first that went over, or NULL */
} SpirvLoopLimit;

/* A shader reads zeros outside it, and its stores there are dropped. `data` is aligned to 4. */
typedef struct SpirvBuffer {
    void *data;
    uint32_t bytes;
} SpirvBuffer;

/* Built-in inputs that are the same for a whole draw or dispatch. */
typedef struct SpirvDrawValues {
    uint32_t group_count[3], view_index, base_vertex, base_instance, draw_index;
} SpirvDrawValues;

/* The `uniforms` of a tw_draw or a dispatch. */
typedef struct SpirvDraw {
    const SpirvPipeline *pipeline;
    const SpirvBuffer *buffers; /* by slot */
    uint32_t buffer_count;
    const tw_binding *textures; /* the draw's own */
    SpirvBuffer push_constants;
    SpirvDrawValues values;
    uint32_t *uniforms;
    /* The pass's slot for each output location, or SPIRV_NO_SLOT to drop it. */
    uint8_t color_slots[TW_MAX_COLORS];
    /* The slot that holds each input attachment. With SPIRV_NO_SLOT it is fetched from its texture,
       in the layer of the view. */
    uint8_t input_slots[SPIRV_MAX_INPUT_ATTACHMENTS];
    SpirvLoopLimit *loop_limit; /* or NULL */
} SpirvDraw;

/* Computes what is the same for every lane. Call it once the uniform buffers hold their values. */
void spirv_draw_prepare(const SpirvDraw *draw);

/* The `writes` and `reads` of its tw_pipeline, from the slots that it names. */
uint32_t spirv_draw_writes(const SpirvDraw *draw);
uint32_t spirv_draw_reads(const SpirvDraw *draw);

/* Gives a dispatch its shader with its sizes, and its uniforms and textures. */
void spirv_dispatch_use(tw_dispatch_desc *dispatch, const SpirvDraw *call);

/* The `uniforms` of a draw or a dispatch, or NULL unless all its shaders are those of that. */
const SpirvDraw *spirv_of_draw(const tw_draw *draw);
const SpirvDraw *spirv_of_dispatch(const tw_dispatch_desc *dispatch);

#endif
