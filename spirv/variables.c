/* Gives each variable its place: cells, local words, shared memory or descriptors. */
#include "spirv/translator.h"

static uint32_t decorated(const Translator *t, SpvDecoration kind) {
    const Decoration *found = module_decoration(&t->module, t->words[2], NO_MEMBER, kind);
    return found ? found->value : 0;
}

static Descriptors find_descriptors(const Translator *t) {
    const uint32_t set = decorated(t, SpvDecorationDescriptorSet),
                   binding = decorated(t, SpvDecorationBinding);
    for (uint32_t i = 0; i < t->desc->binding_count; i++) {
        const SpirvBinding *each = &t->desc->bindings[i];
        if (each->set == set && each->binding == binding)
            return (Descriptors){each->first_slot, each->count};
    }
    return (Descriptors){0};
}

static Place place_of_resource(const Translator *t, const Type *type, SpvStorageClass storage) {
    const bool is_array = type->kind == SpvOpTypeArray || type->kind == SpvOpTypeRuntimeArray;
    /* Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration. */
    const bool writable = storage == SpvStorageClassStorageBuffer ||
                          module_decoration(&t->module, is_array ? type->element->id : type->id,
                                            NO_MEMBER, SpvDecorationBufferBlock);
    const Descriptors descriptors = find_descriptors(t);
    return (Place){storage == SpvStorageClassUniformConstant ? SPACE_HANDLE
                   : writable                                ? SPACE_STORAGE
                                                             : SPACE_UNIFORM,
                   .awaits_index = is_array, .resource = descriptors, .sampler = descriptors,
                   .attachment = decorated(t, SpvDecorationInputAttachmentIndex)};
}

static Place place_of_own(Translator *t, const Type *type, SpvStorageClass storage) {
    const uint32_t variable = t->words[2];
    Id *id = id_at(t, variable);
    if (t->in_local_words[variable]) {
        spend(t, type->scalars);
        /* No function calls itself, so all calls of one can use the same words. */
        if (!id->local_end) id->local_end = t->graph.local_words += type->scalars;
        return (Place){SPACE_LOCAL, id->local_end - type->scalars, .variable = variable};
    }
    const bool may_move = storage == SpvStorageClassPrivate || storage == SpvStorageClassFunction;
    /* A function's cells are all added when it is entered, as its loops must carry them. */
    return (Place){SPACE_CELLS, t->depth ? id->cell : add_cells(t, type->scalars),
                   .variable = may_move ? variable : 0};
}

bool translate_variable(Translator *t, Object *result) {
    REQUIRE_THAT(result->type->kind == SpvOpTypePointer, "its type is no pointer");
    const Type *type = result->type->element;
    const SpvStorageClass storage = word_at(t, 3);
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction:
        result->place = place_of_own(t, type, storage);
        if (length_of(t->words) > 4) store_through(t, result, operand(t, 4));
        return true;
    case SpvStorageClassWorkgroup:
        if (t->model != SpvExecutionModelGLCompute) return false;
        result->place = (Place){SPACE_SHARED, .resource = {SLOT_SHARED, 1}};
        result->values[PLACE_OFFSET] = BITS(t->facts.shared_bytes);
        t->facts.shared_bytes += 4 * type->scalars;
        if (t->facts.shared_bytes > TW_MAX_SHARED_BYTES)
            REFUSE("more than 64 KiB of shared memory is");
        return true;
    case SpvStorageClassPushConstant:
        result->place = (Place){SPACE_UNIFORM, .resource = {SLOT_PUSH_CONSTANTS, 1}};
        return true;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        result->place = place_of_resource(t, type, storage);
        return result->place.resource.count;
    default:
        REFUSE("its storage class is");
    }
}
