/* Translates the declarations and then the entry point, and hands each instruction to its family.
 */
#include "spirv/translator.h"

/* Lanes run in step and every access is coherent, so a barrier needs nothing either. */
static bool needs_no_code(SpvOp op) {
    switch (op) {
    case SpvOpNop:
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpCapability:
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case SpvOpLabel:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
        return true;
    default:
        return false;
    }
}

static void translate_extended(Translator *t, Object *result) {
    const uint32_t *import = module_definition(&t->module, word_at(t, 3));
    REQUIRE_THAT(op_of(import) == SpvOpExtInstImport, "it needs a set of instructions");
    const char *name = module_text(&t->module, import, 2);
    if (!strcmp(name, "GLSL.std.450")) {
        translate_glsl(t, result);
    } else if (strncmp(name, "NonSemantic.", strlen("NonSemantic.")) != 0) {
        JOB_REFUSE(t->job, "the instruction set %s is not supported", name);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): calls have a greatest depth
static void translate_with_result(Translator *t, const Type *type, Id *id) {
    const SpvOp op = op_of(t->words);
    Object *result = new_object(t, type);
    if (op == SpvOpVariable) {
        if (!translate_variable(t, result)) return;
    } else if (op == SpvOpFunctionCall) {
        translate_call(t, word_at(t, 3), 4, result);
    } else if (op == SpvOpExtInst) {
        translate_extended(t, result);
    } else if (op == SpvOpGroupNonUniformElect && type->scalars == 1) {
        result->values[0] = VALUE_TRUE;
    } else if (!translate_pointer(t, result) && !translate_composite(t, result) &&
               !translate_matrix(t, result) && !translate_arithmetic(t, result) &&
               !translate_image(t, result) && !translate_constant(t, result)) {
        REFUSE("it is");
    }
    id->object = result;
}

// NOLINTNEXTLINE(misc-no-recursion): calls have a greatest depth
void translate_instruction(Translator *t) {
    t->facts.has_barrier |= op_of(t->words) == SpvOpControlBarrier;
    if (needs_no_code(op_of(t->words)) || translate_type(t)) return;
    uint32_t type;
    const uint32_t id = module_result(&t->module, t->words, &type);
    static const Type nothing = {.kind = SpvOpTypeVoid};
    Id unnamed;
    t->graph.relaxed =
        id && module_decoration(&t->module, id, NO_MEMBER, SpvDecorationRelaxedPrecision);
    translate_with_result(t, type ? type_of(t, type) : &nothing, id ? &t->ids[id] : &unnamed);
}

/* A constant that is decorated as the size takes the place of the execution mode. */
static void find_group_size(Translator *t) {
    const uint32_t *mode = module_mode(&t->module, SpvExecutionModeLocalSize);
    uint32_t *size = t->facts.group_size;
    for (uint32_t k = 0; mode && k < 3; k++) size[k] = module_word(&t->module, mode, 3 + k);
    for (uint32_t id = 1; id < t->module.bound; id++) {
        const Decoration *built_in =
            module_decoration(&t->module, id, NO_MEMBER, SpvDecorationBuiltIn);
        for (uint32_t k = 0; built_in && built_in->value == SpvBuiltInWorkgroupSize && k < 3; k++)
            size[k] = constant_of(t, scalar_of(t, object_of(t, id), k));
    }
    const double invocations = (double)size[0] * size[1] * size[2];
    JOB_REQUIRE(t->job, invocations > 0, "the shader has no workgroup size");
    if (invocations > TW_MAX_GROUP_INVOCATIONS)
        JOB_REFUSE(t->job, "a workgroup has at most %d invocations", TW_MAX_GROUP_INVOCATIONS);
}

static void translate_entry_point(Translator *t) {
    t->ids = JOB_NEW(t->job, Id, t->module.bound);
    t->mask = VALUE_TRUE;
    graph_init(&t->graph, t->job);
    add_cells(t, FIRST_FREE_CELL);
    for (t->words = t->module.first; t->words < t->module.functions;
         t->words += length_of(t->words))
        translate_instruction(t);
    t->words = t->module.entry;
    if (t->model == SpvExecutionModelGLCompute) find_group_size(t);
    t->facts.early_tests = module_mode(&t->module, SpvExecutionModeEarlyFragmentTests);
    t->facts.writes_depth =
        !t->facts.early_tests && module_mode(&t->module, SpvExecutionModeDepthReplacing);
    interface_read(t);
    translate_call(t, t->module.entry[2], UINT16_MAX, NULL);
    interface_write(t);
}

void translate(Translator *t) {
    t->module = module_read(t->job, t->source, t->model);
    t->in_local_words = JOB_NEW(t->job, bool, t->module.bound);
    Translator fresh = *t;
    do {
        fresh.work = t->work;
        *t = fresh;
        spend(t, t->module.bound / 8);
        translate_entry_point(t);
    } while (t->starts_again);
}
