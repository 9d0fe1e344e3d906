/* A module's words, with each id's definition and decorations found. An instruction is a pointer to
   its first word. */
#ifndef SPIRV_MODULE_H
#define SPIRV_MODULE_H

#include <spirv/unified1/spirv.h>

#include "spirv/job.h"
#include "spirv/spirv.h"

enum { NO_MEMBER = INT32_MAX };

typedef struct Decoration {
    uint32_t kind, member, value;
    const struct Decoration *next;
} Decoration;

typedef struct Module {
    Job *job;
    uint32_t bound;
    const uint32_t **definitions; /* by id; NULL if it has none */
    const Decoration **decorations;
    const uint32_t *first, *functions, *end; /* the second is where the declarations end */
    const uint32_t *entry;                   /* the OpEntryPoint */
    uint32_t first_interface;                /* the first of its words that names a variable */
} Module;

/* Afterwards every instruction is known to lie inside the module, and every function to end. */
Module module_read(Job *job, const SpirvSource *source, SpvExecutionModel model);

const char *spirv_op_name(uint32_t number);
const char *spirv_glsl_name(uint32_t number);
const char *spirv_built_in_name(uint32_t number);

static inline SpvOp op_of(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

/* These fail the job if there is no such word, or no such id. */
uint32_t module_word(const Module *module, const uint32_t *instruction, uint32_t index);
const uint32_t *module_definition(const Module *module, uint32_t id);

/* The id that an instruction defines, or 0, and likewise that id's type. */
uint32_t module_result(const Module *module, const uint32_t *instruction, uint32_t *type);

/* NULL if the id, or that member of it, does not have it. */
const Decoration *module_decoration(const Module *module, uint32_t id, uint32_t member,
                                    SpvDecoration kind);

/* The entry point's OpExecutionMode of that kind, or NULL. */
const uint32_t *module_mode(const Module *module, SpvExecutionMode mode);

/* The string that starts at a word. */
const char *module_text(const Module *module, const uint32_t *instruction, uint32_t index);

#endif
