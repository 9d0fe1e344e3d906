/* From a graph to a program. Nodes keep their order. A run of them that only one branch needs is
   jumped over when no lane takes that branch, and a register is used again after its last reader.
 */
#include "spirv/program.h"

/* Testing a mask costs about as much as an operation, so shorter runs are not worth a jump. */
enum { SHORTEST_SKIPPED = 4 };

typedef struct Scheduler {
    const Graph *graph;
    bool is_prologue;
    bool *needed;
    Value *guards;    /* for each node, a mask outside which nothing needs it; 0 until it has one */
    Value *last_uses; /* the node after which its register is free */
    uint32_t *numbers; /* its operand number */
    Value *holders;    /* for each register, the node that has it */
    uint32_t first_register;
    Instruction *instructions;
    uint32_t *operand_space;
    Program *program;
} Scheduler;

/* Whether an instruction computes it. */
static bool is_computed(const Scheduler *scheduler, Value value) {
    const Node *node = &scheduler->graph->nodes[value];
    return scheduler->needed[value] && node->op != OP_CONSTANT && node->op != OP_INPUT &&
           node->uniform == scheduler->is_prologue;
}

static bool is_branch_mask(const Graph *graph, Value value) {
    return graph->nodes[value].op == OP_TAKEN || graph->nodes[value].op == OP_NOT_TAKEN;
}

/* Widens a node's guard to include a mask. A guard must be computed before what it guards. */
static void need_under(Scheduler *scheduler, Value value, Value mask) {
    const Graph *graph = scheduler->graph;
    Value guard = scheduler->guards[value] ? scheduler->guards[value] : mask;
    while (mask != VALUE_TRUE && (mask != guard || mask >= value || !is_branch_mask(graph, mask))) {
        Value *narrower = mask >= guard ? &mask : &guard;
        *narrower = graph_wider_mask(graph, *narrower);
    }
    scheduler->guards[value] = mask;
}

static void find_guards(Scheduler *scheduler, const Value *outputs, uint32_t count) {
    const Graph *graph = scheduler->graph;
    for (uint32_t i = 0; i < count; i++) need_under(scheduler, outputs[i], VALUE_TRUE);
    for (Value value = 0; value < graph->count; value++) {
        if (scheduler->needed[value] && graph->nodes[value].op == OP_CARRY)
            need_under(scheduler, graph->nodes[value].operands[1], VALUE_TRUE);
    }
    for (Value value = graph->count; value-- > 0;) {
        const Node *node = &graph->nodes[value];
        if (!scheduler->needed[value]) continue;
        /* Masks are always computed, so that no jump ever tests a stale one. */
        if (is_branch_mask(graph, value) || node->op >= OP_CARRY || node_has_effect(node))
            scheduler->guards[value] = VALUE_TRUE;
        const Value guard = scheduler->guards[value],
                    first = node->operand_count ? node->operands[0] : 0;
        const bool under_first =
            first &&
            (is_branch_mask(graph, value) || node_has_effect(node) || node->op == OP_SELECT) &&
            graph_mask_within(graph, first, guard);
        for (uint32_t i = 0; i < node->operand_count; i++) {
            const bool masked = under_first && i > 0 && !(node->op == OP_SELECT && i == 2);
            need_under(scheduler, node->operands[i], masked ? first : guard);
        }
    }
}

/* A value from outside a loop is read again in every turn, and so lasts to the loop's end. */
static void use_at(Scheduler *scheduler, Value value, Value user) {
    for (const Loop *loop = scheduler->graph->nodes[user].loop; loop; loop = loop->outer) {
        if (value < loop->test) user = loop->repeat;
    }
    if (user > scheduler->last_uses[value]) scheduler->last_uses[value] = user;
}

static void find_last_uses(Scheduler *scheduler, const Value *outputs, uint32_t count) {
    const Graph *graph = scheduler->graph;
    for (Value value = 0; value < graph->count; value++) {
        const Node *node = &graph->nodes[value];
        if (!is_computed(scheduler, value)) continue;
        use_at(scheduler, scheduler->guards[value], value);
        for (uint32_t i = 0; i < node->operand_count; i++)
            use_at(scheduler, node->operands[i],
                   node->op == OP_CARRY && i ? node->loop->repeat : value);
        if (node->op == OP_CARRY) use_at(scheduler, value, node->loop->repeat);
    }
    for (uint32_t i = 0; i < count; i++) scheduler->last_uses[outputs[i]] = UINT32_MAX;
}

/* The lowest that is free keeps the registers in use few, and so in the cache. A kernel may write
   over an operand that it is the last to read, but the other instructions may not. */
static uint32_t take_register(Scheduler *scheduler, Value value, Value at) {
    Program *program = scheduler->program;
    const Value first_busy = scheduler->graph->nodes[at].op < OP_KERNEL_COUNT ? at + 1 : at;
    uint32_t number = 0;
    while (number < program->register_count &&
           scheduler->last_uses[scheduler->holders[number]] >= first_busy)
        number++;
    if (number == MOST_REGISTERS)
        JOB_REFUSE(scheduler->graph->job, "the shader keeps over %d values at once",
                   MOST_REGISTERS);
    program->register_count += number == program->register_count;
    scheduler->holders[number] = value;
    return scheduler->numbers[value] = scheduler->first_register + number;
}

static Instruction *emit(Scheduler *scheduler, Op op, uint32_t detail, const Value *operands,
                         uint32_t count) {
    Instruction *instruction = &scheduler->instructions[scheduler->program->instruction_count++];
    *instruction = (Instruction){op, detail, 0, scheduler->operand_space};
    for (uint32_t i = 0; i < count; i++)
        *scheduler->operand_space++ = scheduler->numbers[operands[i]];
    return instruction;
}

static void emit_repeat(Scheduler *scheduler, const Loop *loop) {
    const Node *nodes = scheduler->graph->nodes;
    for (Value carry = loop->test - 1; nodes[carry].op == OP_CARRY && nodes[carry].loop == loop;
         carry--) {
        if (scheduler->needed[carry])
            emit(scheduler, OP_COPY, 0, &nodes[carry].operands[1], 1)->result =
                scheduler->numbers[carry];
    }
    const uint32_t test = scheduler->numbers[loop->test];
    emit(scheduler, OP_REPEAT, test, NULL, 0);
    scheduler->instructions[test].detail = scheduler->program->instruction_count;
}

static void emit_texture_call(Scheduler *scheduler, Value call) {
    const Graph *graph = scheduler->graph;
    emit(scheduler, OP_TEXTURE, graph->nodes[call].detail, graph->nodes[call].operands,
         TEXTURE_OPERANDS);
    for (Value value = call + 1; value < graph->count && graph->nodes[value].op == OP_RESULT;
         value++) {
        if (scheduler->needed[value])
            scheduler->operand_space[graph->nodes[value].detail] =
                take_register(scheduler, value, call);
    }
    scheduler->operand_space += 4;
}

static void emit_node(Scheduler *scheduler, Value value) {
    const Node *node = &scheduler->graph->nodes[value];
    const bool copies =
        node->op == OP_CARRY || node->op == OP_AFTER_LOOP || node->op == OP_BROADCAST;
    if (node->op == OP_REPEAT) {
        emit_repeat(scheduler, node->loop);
    } else if (node->op == OP_TEXTURE) {
        emit_texture_call(scheduler, value);
    } else if (node->op == OP_LOOP) {
        scheduler->numbers[value] = scheduler->program->instruction_count;
        emit(scheduler, OP_SKIP, 0, node->operands, 1);
    } else if (node->op != OP_RESULT) {
        Instruction *instruction = emit(scheduler, copies ? OP_COPY : node->op, node->detail,
                                        node->operands, copies ? 1 : node->operand_count);
        if (node->op != OP_STORE) instruction->result = take_register(scheduler, value, value);
    }
}

/* Returns the node after those that share the first one's guard. */
static Value emit_run(Scheduler *scheduler, Value first) {
    const Graph *graph = scheduler->graph;
    const Value guard = scheduler->guards[first];
    Value end = first;
    uint32_t cost = 0;
    for (; end < graph->count; end++) {
        if (!is_computed(scheduler, end) || graph->nodes[end].op == OP_RESULT) continue;
        if (scheduler->guards[end] != guard) break;
        cost += graph->nodes[end].op == OP_TEXTURE ? SHORTEST_SKIPPED : 1;
    }
    Instruction *skip = !scheduler->is_prologue && guard != VALUE_TRUE && cost >= SHORTEST_SKIPPED
                            ? emit(scheduler, OP_SKIP, 0, &guard, 1)
                            : NULL;
    for (Value value = first; value < end; value++) {
        if (is_computed(scheduler, value)) emit_node(scheduler, value);
    }
    if (skip) skip->detail = scheduler->program->instruction_count;
    return end;
}

/* Numbers the operands that no instruction computes, and returns the uniforms among them. */
static Value *number_sources(Scheduler *scheduler) {
    const Graph *graph = scheduler->graph;
    Program *program = scheduler->program;
    uint32_t *constants = JOB_NEW(graph->job, uint32_t, graph->count), next = 0;
    Value *uniforms = JOB_NEW(graph->job, Value, graph->count);
    Input inputs[INPUT_COUNT] = {0};
    uint32_t input_numbers[INPUT_COUNT] = {0};
    for (int kind = 0; kind < 3; kind++) {
        for (Value value = 0; value < graph->count; value++) {
            const Node *node = &graph->nodes[value];
            const bool used = scheduler->last_uses[value] || value == VALUE_FALSE;
            if (!used || is_computed(scheduler, value) ||
                kind != (node->op == OP_CONSTANT ? 0
                         : node->uniform         ? 1
                                                 : 2))
                continue;
            if (kind == 0) constants[program->constant_count++] = node->detail;
            if (kind == 1) uniforms[program->uniform_count++] = value;
            if (kind == 2 && !input_numbers[node->detail]) {
                inputs[program->input_count++] = node->detail;
                input_numbers[node->detail] = next++;
            }
            scheduler->numbers[value] = kind == 2 ? input_numbers[node->detail] : next++;
        }
    }
    if (next > MOST_OPERAND_NUMBERS - MOST_REGISTERS)
        JOB_REFUSE(graph->job, "the shader has over %d constants and uniforms",
                   MOST_OPERAND_NUMBERS - MOST_REGISTERS);
    scheduler->first_register = next;
    program->constants = memcpy(JOB_KEEP(graph->job, uint32_t, program->constant_count), constants,
                                program->constant_count * sizeof *constants);
    program->inputs = memcpy(JOB_KEEP(graph->job, Input, program->input_count), inputs,
                             program->input_count * sizeof *inputs);
    return uniforms;
}

static Program *schedule(const Graph *graph, const Value *outputs, uint32_t count, bool effects,
                         bool is_prologue, Value **uniforms) {
    Job *job = graph->job;
    Scheduler scheduler = {graph,
                           is_prologue,
                           graph_find_needed(graph, outputs, count, effects),
                           JOB_NEW(job, Value, graph->count),
                           JOB_NEW(job, Value, graph->count),
                           JOB_NEW(job, uint32_t, graph->count),
                           JOB_NEW(job, Value, MOST_REGISTERS),
                           .program = JOB_KEEP(job, Program, 1)};
    find_guards(&scheduler, outputs, count);
    find_last_uses(&scheduler, outputs, count);
    *uniforms = number_sources(&scheduler);
    /* A node takes at most two instructions, as a carry does, or itself and a jump. */
    size_t instructions = 0, operands = count;
    for (Value value = 0; value < graph->count; value++) {
        if (!is_computed(&scheduler, value)) continue;
        instructions += 2;
        operands +=
            graph->nodes[value].operand_count + (graph->nodes[value].op == OP_TEXTURE ? 5 : 1);
    }
    Program *program = scheduler.program;
    program->instructions = scheduler.instructions = JOB_KEEP(job, Instruction, instructions);
    /* A kernel is handed three operands, whatever number it has. */
    scheduler.operand_space = JOB_KEEP(job, uint32_t, operands + 2);
    for (Value value = 0; value < graph->count;)
        value = is_computed(&scheduler, value) ? emit_run(&scheduler, value) : value + 1;
    program->outputs = scheduler.operand_space;
    program->output_count = count;
    for (uint32_t i = 0; i < count; i++) scheduler.operand_space[i] = scheduler.numbers[outputs[i]];
    return program;
}

const Program *program_schedule(const Graph *graph, const Value *outputs, uint32_t count,
                                bool effects, const Kernel *kernels) {
    Value *uniforms;
    Program *program = schedule(graph, outputs, count, effects, false, &uniforms);
    program->kernels = kernels;
    if (!program->uniform_count) return program;
    Program *prologue = schedule(graph, uniforms, program->uniform_count, false, true, &uniforms);
    prologue->kernels = kernels;
    program->prologue = prologue;
    return program;
}
