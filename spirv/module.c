#define SPV_ENABLE_UTILITY_CODE
#include "spirv/module.h"

/* The header's definition is only an inline one until it is declared like this. */
// NOLINTNEXTLINE(readability-redundant-declaration)
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

/* The specification lets a consumer refuse ids beyond this. */
enum { HEADER_WORDS = 5, GREATEST_BOUND = 4194303, MOST_DECORATIONS = 1 << 20 };

/* Vulkan 1.1 stops at 1.3, but some programs compile for a later version whatever the device has.
   Those change the meaning of no instruction, and one that they add is refused by its name. */
enum { NEWEST_VERSION = 0x10500 };

uint32_t module_word(const Module *module, const uint32_t *instruction, uint32_t index) {
    JOB_REQUIRE(module->job, index < length_of(instruction), "%s is too short",
                spirv_op_name(op_of(instruction)));
    return instruction[index];
}

static uint32_t checked_id(const Module *module, uint32_t id) {
    JOB_REQUIRE(module->job, id && id < module->bound, "id %u is outside the module's bound", id);
    return id;
}

const uint32_t *module_definition(const Module *module, uint32_t id) {
    const uint32_t *definition = module->definitions[checked_id(module, id)];
    JOB_REQUIRE(module->job, definition, "id %u is never defined", id);
    return definition;
}

uint32_t module_result(const Module *module, const uint32_t *instruction, uint32_t *type) {
    bool has_result, has_type;
    SpvHasResultAndType(op_of(instruction), &has_result, &has_type);
    *type = has_type ? module_word(module, instruction, 1) : 0;
    return has_result ? checked_id(module, module_word(module, instruction, has_type ? 2 : 1)) : 0;
}

const Decoration *module_decoration(const Module *module, uint32_t id, uint32_t member,
                                    SpvDecoration kind) {
    const Decoration *each = module->decorations[checked_id(module, id)];
    while (each && (each->kind != kind || each->member != member)) each = each->next;
    return each;
}

const uint32_t *module_mode(const Module *module, SpvExecutionMode mode) {
    for (const uint32_t *each = module->first; each < module->functions; each += length_of(each)) {
        if (op_of(each) == SpvOpExecutionMode && module_word(module, each, 2) == mode &&
            each[1] == module->entry[2])
            return each;
    }
    return NULL;
}

const char *module_text(const Module *module, const uint32_t *instruction, uint32_t index) {
    JOB_REQUIRE(module->job,
                index < length_of(instruction) &&
                    memchr(instruction + index, 0, 4 * (length_of(instruction) - index)),
                "%s has a string with no end", spirv_op_name(op_of(instruction)));
    return (const char *)(instruction + index);
}

static void decorate(const Module *module, uint32_t id, Decoration decoration, uint32_t *count) {
    if (++*count > MOST_DECORATIONS) JOB_REFUSE(module->job, "the module has too many decorations");
    Decoration *added = JOB_NEW(module->job, Decoration, 1);
    *added = decoration;
    added->next = module->decorations[checked_id(module, id)];
    module->decorations[id] = added;
}

static void read_decoration(const Module *module, const uint32_t *words, uint32_t *count) {
    const SpvOp op = op_of(words);
    const uint32_t length = length_of(words);
    if (op == SpvOpDecorate || op == SpvOpMemberDecorate) {
        const uint32_t at = op == SpvOpDecorate ? 2 : 3, kind = module_word(module, words, at);
        decorate(module, words[1],
                 (Decoration){kind, op == SpvOpDecorate ? NO_MEMBER : words[2],
                              .value = at + 1 < length ? words[at + 1] : 0},
                 count);
    } else if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate) {
        const bool members = op == SpvOpGroupMemberDecorate;
        const Decoration *group =
            module->decorations[checked_id(module, module_word(module, words, 1))];
        for (uint32_t at = 2; at < length; at += members ? 2 : 1) {
            const uint32_t member = members ? module_word(module, words, at + 1) : NO_MEMBER;
            for (const Decoration *each = group; each; each = each->next)
                decorate(module, words[at], (Decoration){each->kind, member, .value = each->value},
                         count);
        }
    }
}

Module module_read(Job *job, const SpirvSource *source, SpvExecutionModel model) {
    const uint32_t *header = source->words;
    JOB_REQUIRE(job, header && source->word_count > HEADER_WORDS && header[0] == SpvMagicNumber,
                "this is not a SPIR-V module");
    if (header[1] > NEWEST_VERSION)
        JOB_REFUSE(job, "SPIR-V %u.%u is newer than 1.5", header[1] >> 16, header[1] >> 8 & 255);
    JOB_REQUIRE(job, header[3] <= GREATEST_BOUND, "the module's bound is too large");
    Module module = {job,
                     header[3],
                     JOB_NEW(job, const uint32_t *, header[3]),
                     JOB_NEW(job, const Decoration *, header[3]),
                     .first = header + HEADER_WORDS,
                     .end = header + source->word_count};
    const char *name = source->entry ? source->entry : "main";
    bool ends_function = false;
    uint32_t decorations = 0, type;
    for (const uint32_t *words = module.first; words < module.end; words += length_of(words)) {
        const SpvOp op = op_of(words);
        if (op != SpvOpLine && op != SpvOpNoLine) ends_function = op == SpvOpFunctionEnd;
        JOB_REQUIRE(job, length_of(words) && length_of(words) <= module.end - words,
                    "%s has a wrong length", spirv_op_name(op));
        const uint32_t id = module_result(&module, words, &type);
        JOB_REQUIRE(job, !id || !module.definitions[id], "id %u is defined twice", id);
        if (id) module.definitions[id] = words;
        read_decoration(&module, words, &decorations);
        if (op == SpvOpFunction && !module.functions) module.functions = words;
        if (op == SpvOpEntryPoint && !strcmp(module_text(&module, words, 3), name) &&
            words[1] == model)
            module.entry = words;
    }
    JOB_REQUIRE(job, module.functions && ends_function, "the module is cut short");
    JOB_REQUIRE(job, module.entry, "the module has no entry point \"%s\" for this stage", name);
    module.first_interface = 3 + (uint32_t)strlen(name) / 4 + 1;
    return module;
}
