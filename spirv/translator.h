/* From a module to a graph. Each file of the translator takes one family of instructions.

   Whatever a shader can change, other than memory, is a cell: a scalar of a variable, of a phi or
   of a function's result. A cell holds the graph's value for it at the point that translation has
   reached, and a write selects between the new and the old value by the current mask. */
#ifndef SPIRV_TRANSLATOR_H
#define SPIRV_TRANSLATOR_H

#include "spirv/graph.h"
#include "spirv/module.h"

typedef struct Type {
    SpvOp kind;
    uint32_t id, depth;
    uint32_t scalars; /* in all of it, one after another. A matrix has its columns in turn */
    uint32_t length;  /* its members or elements */
    const struct Type *element; /* also what a pointer points to, and a sampled image's image */
    const struct Type **members;
    const uint32_t *words; /* its declaration */
} Type;

/* Whether a scalar or a vector does. */
static inline bool holds_floats(const Type *type) {
    return (type->element ? type->element : type)->kind == SpvOpTypeFloat;
}

typedef enum Space {
    SPACE_CELLS,
    SPACE_LOCAL,
    SPACE_SHARED,
    SPACE_UNIFORM,
    SPACE_STORAGE,
    SPACE_HANDLE,
    SPACE_TEXEL
} Space;

typedef struct Descriptors {
    uint32_t first_slot, count;
} Descriptors;

/* What is known of a pointer, an image or a sampler before the shader runs. */
typedef struct Place {
    Space space;
    /* In cells or local words, the offset from the first is a multiple of `step`, up to `reach`. */
    uint32_t first_cell, step, reach;
    uint32_t variable; /* its id, if it is one that may lie in local words */
    uint32_t matrix_stride, component_stride;
    bool row_major;
    bool awaits_index;                       /* it points to a whole array of descriptors */
    Descriptors resource, sampler;           /* the first is a buffer's or an image's */
    uint32_t attachment;                     /* an input attachment's index */
    const struct Object *image, *coordinate; /* of a texel */
} Place;

/* The scalars of a pointer, an image or a sampler. The last two count from the first descriptor. */
enum { PLACE_OFFSET, PLACE_RESOURCE, PLACE_SAMPLER, PLACE_SCALARS };

typedef struct Object {
    const Type *type;
    Value *values;
    Place place;
} Object;

typedef struct Id {
    const Type *type; /* if the id is a type */
    const Object *object;
    /* Lanes leave a loop in different turns, so what is used after one is also kept in cells.
       Blocks from `loop_end` on read it there. */
    uint32_t cell, loop_end;
    uint32_t last_block; /* the latest that may use it */
    uint32_t block;      /* a label's place in its function's order, plus 1 */
    uint32_t local_end;  /* the local word after a variable's own, or 0 */
    const struct Function *function;
} Id;

/* What a stage declares, beyond its graph. */
typedef struct StageFacts {
    uint32_t group_size[3], shared_bytes;
    uint32_t written_locations, float_locations, clip_distance_count;
    uint32_t taken_inputs, fetched_inputs, multisampled_inputs;
    uint32_t input_textures[SPIRV_MAX_INPUT_ATTACHMENTS];
    tw_varying_set flat, linear; /* of a fragment shader's input components */
    bool writes_point_size, writes_depth, early_tests, sample_shading, has_barrier;
} StageFacts;

/* The stages of a pipeline share one list. */
typedef struct TextureList {
    SpirvTexture *entries;
    uint32_t count, room;
} TextureList;

/* Likewise. It has room for one for each of the pipeline's bindings. */
typedef struct BufferList {
    SpirvBufferUse *entries;
    uint32_t count;
} BufferList;

enum { CELL_DISCARDED, FIRST_FREE_CELL }; /* the first is a mask */

typedef struct Translator {
    Job *job;
    const SpirvPipelineDesc *desc;
    const SpirvSource *source;
    SpvExecutionModel model;
    Module module;
    Graph graph;
    StageFacts facts;
    TextureList *textures;
    BufferList *buffers;
    Id *ids;
    Value *cells;
    uint32_t cell_count, cell_room;
    const uint32_t *words; /* the instruction being translated */
    Value mask;            /* the lanes that run it */
    uint32_t block;        /* the place of its block in its function's order */
    uint32_t depth;        /* of the calls and loops around it */
    uint32_t global_cells;
    uint64_t work;
    Input *cell_inputs; /* for each global cell, 1 plus the input that it was filled from, or 0 */
    /* A variable that is stored to by a variable index lies in local words. Once one is found, the
       translation starts again. */
    bool *in_local_words, starts_again;
} Translator;

/* Fills in the graph and the facts, given the first four members and `textures`. */
void translate(Translator *t);

#define REQUIRE_THAT(condition, what) \
    JOB_REQUIRE(t->job, condition, "%s: %s", spirv_op_name(op_of(t->words)), what)
#define REFUSE(what) \
    JOB_REFUSE(t->job, "%s: %s not supported", spirv_op_name(op_of(t->words)), what)

/* These three need a Translator called `t`, so that formulas stay legible. */
#define OP(name, ...) \
    graph_add(&t->graph, OP_##name, 0, (Value[]){__VA_ARGS__}, \
              sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))
#define BITS(bits) graph_bits(&t->graph, bits)
#define REAL(number) graph_bits(&t->graph, tw_bits_of(number))

static inline uint32_t word_at(const Translator *t, uint32_t index) {
    return module_word(&t->module, t->words, index);
}

static inline Value inverse_of(Translator *t, Value truth) {
    return OP(XOR, truth, VALUE_TRUE);
}

static inline Value input_of(Translator *t, uint32_t input) {
    return graph_add(&t->graph, OP_INPUT, input, NULL, 0);
}

/* objects.c */

/* Counts work, and refuses a module that would take too much of it. */
void spend(Translator *t, uint64_t work);
Id *id_at(const Translator *t, uint32_t id);
const Type *type_of(const Translator *t, uint32_t id);
const Object *object_of(Translator *t, uint32_t number);
Object *new_object(Translator *t, const Type *type); /* of zeros */
Object *copy_object(Translator *t, const Object *object);

/* The object that a word of the instruction names, and one of its scalars. */
const Object *operand(Translator *t, uint32_t index);
Value scalar_of(const Translator *t, const Object *object, uint32_t index);
Value part(Translator *t, uint32_t index, uint32_t scalar);
uint32_t constant_of(const Translator *t, Value value);

uint32_t add_cells(Translator *t, uint32_t count);
Value read_cell(const Translator *t, uint32_t cell);
void write_cell(Translator *t, uint32_t cell, Value mask, Value value);

/* The lanes of the current mask whose stores count. */
Value storing_lanes(Translator *t);

/* types.c */

bool translate_type(Translator *t);

/* The type of a member or an element, and the number of scalars before it. */
const Type *type_part(const Translator *t, const Type *type, uint32_t index, uint32_t *before);

/* Each of these returns false if the instruction is not of its family. `result` is a new object of
   the instruction's type. */
bool translate_constant(Translator *t, Object *result);
bool translate_composite(Translator *t, Object *result);
bool translate_arithmetic(Translator *t, Object *result);
bool translate_matrix(Translator *t, Object *result);
bool translate_pointer(Translator *t, Object *result);
bool translate_image(Translator *t, Object *result);
void translate_glsl(Translator *t, Object *result);

/* translate.c: any instruction but a label, a phi or one that ends a block. */
void translate_instruction(Translator *t);

/* flow.c: inlines a function, whose arguments are the instruction's words from `first_argument`. */
void translate_call(Translator *t, uint32_t id, uint32_t first_argument, Object *result);

/* variables.c. It returns false for a variable that the pipeline gives no place. */
bool translate_variable(Translator *t, Object *result);

/* interface.c */
void interface_read(Translator *t);
void interface_write(Translator *t);
Value draw_value(Translator *t, size_t offset); /* of a member of SpirvDrawValues */

/* interpolation.c */
Value input_at_centroid(Translator *t, Input input);
void translate_interpolation(Translator *t, uint32_t function, Object *result);

/* pointers.c */
void load_through(Translator *t, const Object *pointer, Object *result);
void store_through(Translator *t, const Object *pointer, const Object *value);

/* images.c */
Value texel_atomic(Translator *t, const Place *texel, uint32_t atomic, Value value,
                   Value comparator);

/* matrices.c. A step is the distance from one of a vector's components to the next. */
Value dot_product(Translator *t, const Value *a, uint32_t a_step, const Value *b, uint32_t b_step,
                  uint32_t count);
Value determinant(Translator *t, const Object *matrix);
void invert_matrix(Translator *t, const Object *matrix, Object *result);

#endif
