/* From a graph to a program. Nodes keep their order. A run of them that only one branch needs is
   jumped over when no lane takes that branch, and a register is used again after its last reader.
 */
#include "base/integers.h"
#include "spirv/cost.h"
#include "spirv/program.h"

/* Testing a mask costs about as much as an operation, so shorter runs are not worth a jump. */
enum { SHORTEST_SKIPPED = 4 };

enum { MOST_REGISTERS = 4096, MOST_SCALARS = 1 << 16 };

typedef struct Scheduler {
    const Graph *graph;
    bool is_prologue;
    bool *needed;
    Value *guards;    /* for each node, a mask outside which nothing needs it; 0 until it has one */
    Value *last_uses; /* the node after which its register is free */
    uint32_t *numbers; /* its operand number */
    Value *holders;    /* for each register, the node that has it */
    Value *homes;      /* the carry whose register it is written to, if any */
    KernelFinder find_kernel;
    Instruction *instructions;
    uint32_t instruction_count;
    uint32_t *operand_space;
    Program *program;
    Pricer pricer;
    Tally *tallies;
    uint32_t tally_count, loop_depth;
    Tally *tally; /* that the next nodes' costs are added to; NULL until the lanes have one */
} Scheduler;

/* Whether an instruction computes it. */
static bool is_computed(const Scheduler *scheduler, Value value) {
    const Node *node = &scheduler->graph->nodes[value];
    return scheduler->needed[value] && node->op != OP_CONSTANT && node->op != OP_INPUT &&
           node->uniform == scheduler->is_prologue;
}

/* Widens a node's guard to include a mask. A guard must be computed before what it guards. */
static void need_under(Scheduler *scheduler, Value value, Value mask) {
    const Graph *graph = scheduler->graph;
    Value guard = scheduler->guards[value] ? scheduler->guards[value] : mask;
    while (mask != VALUE_TRUE &&
           (mask != guard || mask >= value || !node_is_branch_mask(&graph->nodes[mask]))) {
        Value *narrower = mask >= guard ? &mask : &guard;
        *narrower = graph_wider_mask(graph, *narrower);
    }
    scheduler->guards[value] = mask;
}

static bool writes_memory(const Node *node) {
    return node_has_effect(node) || node->op == OP_STORE_LOCAL;
}

/* The mask outside which a node ignores one of its operands, or 0. */
static Value mask_for_operand(const Node *node, uint32_t index) {
    if (node->op == OP_SELECT || node->op == OP_JOIN)
        return index % 2 ? node->operands[index - 1] : 0;
    return index && (node_is_branch_mask(node) || writes_memory(node)) ? node->operands[0] : 0;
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
        if (node_is_branch_mask(node) || node->op >= OP_CARRY)
            scheduler->guards[value] = VALUE_TRUE;
        if (writes_memory(node))
            need_under(scheduler, value, node->operands[0] ? node->operands[0] : VALUE_TRUE);
        const Value guard = scheduler->guards[value];
        for (uint32_t i = 0; i < node->operand_count; i++) {
            const Value mask = mask_for_operand(node, i);
            need_under(scheduler, node->operands[i],
                       mask && graph_mask_within(graph, mask, guard) ? mask : guard);
        }
    }
}

/* A value from outside a loop is read again in every turn, and so lasts to the loop's end. */
static void use_at(Scheduler *scheduler, Value value, Value user) {
    const Graph *graph = scheduler->graph;
    value = graph_holder_of(graph, value);
    for (const Loop *loop = graph->nodes[user].loop; loop; loop = loop->outer) {
        if (value < loop->test && graph->nodes[value].loop != loop) user = loop->repeat;
    }
    if (user > scheduler->last_uses[value]) scheduler->last_uses[value] = user;
}

/* A carry's next value is written straight to its register, if nothing reads the old one later in
   the turn. */
static void find_home(Scheduler *scheduler, Value carry) {
    const Node *nodes = scheduler->graph->nodes;
    const Value next = graph_holder_of(scheduler->graph, nodes[carry].operands[1]);
    if (nodes[next].op < OP_FORMULA_COUNT && nodes[next].loop == nodes[carry].loop &&
        nodes[next].scalar == nodes[carry].scalar && scheduler->last_uses[carry] <= next &&
        !scheduler->homes[next])
        scheduler->homes[next] = carry;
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
        if (node->op != OP_REPEAT) continue;
        for (Value carry = graph_first_carry(graph, node->loop); carry < node->loop->test;
             carry++) {
            if (!scheduler->needed[carry]) continue;
            find_home(scheduler, carry);
            use_at(scheduler, carry, value);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        scheduler->last_uses[graph_holder_of(graph, outputs[i])] = UINT32_MAX;
}

static uint32_t take_scalar(Scheduler *scheduler) {
    if (scheduler->program->scalar_count == MOST_SCALARS)
        JOB_REFUSE(scheduler->graph->job, "the shader has over %d constants and uniforms",
                   MOST_SCALARS);
    return scheduler->program->scalar_count++;
}

/* The first of some free registers, which lie as the bits of `pattern` do. The lowest keeps the
   registers in use few, and so in the cache. A formula may write over an operand that it is the
   last to read, but the other instructions may not. */
static uint32_t find_registers(const Scheduler *scheduler, uint32_t pattern, Value at) {
    const Value first_busy = scheduler->graph->nodes[at].op < OP_FORMULA_COUNT ? at + 1 : at;
    for (uint32_t first = 0;; first++) {
        bool are_free = true;
        EACH_BIT (k, pattern)
            are_free &= first + k >= scheduler->program->register_count ||
                        scheduler->last_uses[scheduler->holders[first + k]] < first_busy ||
                        !scheduler->holders[first + k];
        if (are_free) return first;
    }
}

static uint32_t take_register(Scheduler *scheduler, Value value, uint32_t number) {
    Program *program = scheduler->program;
    if (number >= MOST_REGISTERS)
        JOB_REFUSE(scheduler->graph->job, "the shader keeps over %d values at once",
                   MOST_REGISTERS);
    program->register_count = max_uint(program->register_count, number + 1);
    scheduler->holders[number] = value;
    return IN_LANES | (program->input_count + number);
}

/* Gives a value its number, as a result of the instruction for the node `at`. */
static uint32_t place_result(Scheduler *scheduler, Value value, Value at) {
    const Value home = scheduler->homes[value];
    return scheduler->numbers[value] =
               home ? scheduler->numbers[home]
               : scheduler->graph->nodes[value].scalar
                   ? take_scalar(scheduler)
                   : take_register(scheduler, value, find_registers(scheduler, 1, at));
}

static Instruction *emit(Scheduler *scheduler, Op op, uint32_t detail, const Value *operands,
                         uint32_t count) {
    Instruction *instruction = &scheduler->instructions[scheduler->instruction_count++];
    *instruction = (Instruction){.operands = scheduler->operand_space, .detail = detail};
    uint32_t shape = 0;
    for (uint32_t i = 0; i < count; i++) {
        *scheduler->operand_space++ = scheduler->numbers[operands[i]];
        if (i < MOST_FORMULA_OPERANDS && !(instruction->operands[i] & IN_LANES)) shape |= 1U << i;
    }
    instruction->run = scheduler->find_kernel(op, shape);
    return instruction;
}

static void emit_copy(Scheduler *scheduler, Value from, uint32_t to) {
    const uint32_t number = scheduler->numbers[from];
    if (number != to)
        emit(scheduler, to & ~number & IN_LANES ? OP_BROADCAST : OP_COPY, 0, &from, 1)->result = to;
}

/* Makes the jump go to the next instruction that is emitted. */
static void land_here(Scheduler *scheduler, Instruction *jump) {
    jump->detail = scheduler->instruction_count - (uint32_t)(jump - scheduler->instructions);
}

static void emit_repeat(Scheduler *scheduler, const Loop *loop) {
    const Graph *graph = scheduler->graph;
    for (Value carry = graph_first_carry(graph, loop); carry < loop->test; carry++) {
        if (scheduler->needed[carry])
            emit_copy(scheduler, graph->nodes[carry].operands[1], scheduler->numbers[carry]);
    }
    const uint32_t test = scheduler->numbers[loop->test];
    emit(scheduler, OP_REPEAT, test - scheduler->instruction_count, NULL, 0);
    land_here(scheduler, &scheduler->instructions[test]);
}

static bool is_load(const Node *node) {
    return node->op == OP_LOAD_UNIFORM || node->op == OP_LOAD;
}

static void add_part(Scheduler *scheduler, Value value, Value at) {
    const Graph *graph = scheduler->graph;
    const Node *node = &graph->nodes[value];
    if (is_load(node)) {
        *(LoadPart *)scheduler->operand_space =
            (LoadPart){place_result(scheduler, value, at), node->detail};
        scheduler->operand_space += sizeof(LoadPart) / sizeof(uint32_t);
        return;
    }
    TexturePart *part = (TexturePart *)scheduler->operand_space;
    part->binding = scheduler->numbers[node->operands[TEXTURE_BINDING]];
    Value results[4] = {0};
    uint32_t channels = 0;
    for (value++; value < graph->count && graph->nodes[value].op == OP_RESULT; value++) {
        results[graph->nodes[value].detail] = value;
        channels |= (uint32_t)scheduler->needed[value] << graph->nodes[value].detail;
    }
    /* Channels in registers side by side need not be copied there. */
    const uint32_t first = find_registers(scheduler, channels, at);
    EACH_BIT (k, channels) {
        part->results[k] = scheduler->numbers[results[k]] =
            graph->nodes[results[k]].scalar
                ? take_scalar(scheduler)
                : take_register(scheduler, results[k], first + (uint32_t)k);
    }
    scheduler->operand_space += sizeof(TexturePart) / sizeof(uint32_t);
}

static bool can_join(const Graph *graph, const Node *first, const Node *next, uint32_t parts) {
    if (!is_load(first))
        return parts < MOST_TEXTURE_PARTS && graph_samples_together(graph, first, next);
    return parts < MOST_LOAD_PARTS && next->op == first->op &&
           !memcmp(next->operands, first->operands, first->operand_count * sizeof(Value));
}

/* The first node from `value` on that needs an instruction, or `end`. */
static Value next_computed(const Scheduler *scheduler, Value value, Value end) {
    while (value < end &&
           (!is_computed(scheduler, value) || scheduler->graph->nodes[value].op == OP_RESULT))
        value++;
    return value;
}

/* Emits a load or a texture call with those that can join it, and returns the node after them. */
static Value emit_parts(Scheduler *scheduler, Value first, Value end) {
    const Graph *graph = scheduler->graph;
    const Node *node = &graph->nodes[first];
    Instruction *instruction =
        emit(scheduler, node->op, node->detail, node->operands, node->operand_count);
    Value value = first;
    do {
        add_part(scheduler, value, first);
        instruction->part_count++;
        value = next_computed(scheduler, value + 1, end);
    } while (value < end && can_join(graph, node, &graph->nodes[value], instruction->part_count));
    return value;
}

/* Returns the node after those that it emitted. */
static Value emit_node(Scheduler *scheduler, Value value, Value end) {
    const Node *node = &scheduler->graph->nodes[value];
    if (is_load(node) || node->op == OP_TEXTURE) return emit_parts(scheduler, value, end);
    if (node->op == OP_REPEAT) {
        emit_repeat(scheduler, node->loop);
    } else if (node->op == OP_LOOP) {
        scheduler->numbers[value] = scheduler->instruction_count;
        emit(scheduler, OP_SKIP, 0, node->operands, 1);
    } else if (graph_holder_of(scheduler->graph, value) != value) {
        scheduler->numbers[value] = scheduler->numbers[graph_holder_of(scheduler->graph, value)];
    } else if (node->op == OP_CARRY) {
        emit_copy(scheduler, node->operands[0], place_result(scheduler, value, value));
    } else {
        Instruction *instruction =
            emit(scheduler, node->op, node->detail, node->operands, node->operand_count);
        if (node->op == OP_LOAD_LOCAL)
            scheduler->program->local_words = scheduler->graph->local_words;
        if (node->op != OP_STORE && node->op != OP_STORE_LOCAL)
            instruction->result = place_result(scheduler, value, value);
    }
    return next_computed(scheduler, value + 1, end);
}

static Tally *begin_tally(Scheduler *scheduler, uint32_t instruction, Value guard) {
    scheduler->instructions[instruction].tally = ++scheduler->tally_count;
    Tally *tally = &scheduler->tallies[scheduler->tally_count];
    *tally = (Tally){.guard = guard == VALUE_TRUE ? 0 : scheduler->numbers[guard],
                     .loop_depth = scheduler->loop_depth};
    return tally;
}

/* As emit_node, and it adds the nodes' cost to the tally of their lanes. */
static Value emit_counted(Scheduler *scheduler, Value first, Value end) {
    const Node *node = &scheduler->graph->nodes[first];
    const uint32_t instruction = scheduler->instruction_count;
    const Value after = emit_node(scheduler, first, end);
    if (node->op == OP_LOOP) {
        Program *program = scheduler->program;
        program->loop_depth = max_uint(program->loop_depth, ++scheduler->loop_depth);
        Tally *turn = begin_tally(scheduler, instruction, VALUE_TRUE);
        turn->guard = scheduler->numbers[node->operands[0]];
        turn->begins_turn = true;
    }
    scheduler->loop_depth -= node->op == OP_REPEAT;
    if (node->op == OP_LOOP || node->op == OP_REPEAT) {
        scheduler->tally = NULL;
    } else if (instruction < scheduler->instruction_count) {
        if (!scheduler->tally)
            scheduler->tally = begin_tally(scheduler, instruction, scheduler->guards[first]);
        for (Value value = first; value < after; value = next_computed(scheduler, value + 1, after))
            pricer_add(&scheduler->pricer, value, &scheduler->tally->each);
    }
    return after;
}

/* Returns the node after those that share the first one's guard. */
static Value emit_run(Scheduler *scheduler, Value first) {
    const Graph *graph = scheduler->graph;
    const Value guard = scheduler->guards[first];
    Value end = first;
    uint32_t cost = 0;
    for (; end < graph->count && scheduler->guards[end] == guard;
         end = next_computed(scheduler, end + 1, graph->count))
        cost += graph->nodes[end].op >= OP_FORMULA_COUNT ? SHORTEST_SKIPPED : 1;
    const bool is_worthwhile = cost >= SHORTEST_SKIPPED || graph->nodes[guard].scalar;
    Instruction *skip = !scheduler->is_prologue && guard != VALUE_TRUE && is_worthwhile
                            ? emit(scheduler, OP_SKIP, 0, &guard, 1)
                            : NULL;
    scheduler->tally = NULL;
    for (Value value = first; value < end;) value = emit_counted(scheduler, value, end);
    if (skip) land_here(scheduler, skip);
    return end;
}

/* Numbers the operands that no instruction computes, and returns the uniforms among them. */
static Value *number_sources(Scheduler *scheduler) {
    const Graph *graph = scheduler->graph;
    Program *program = scheduler->program;
    uint32_t *constants = JOB_NEW(graph->job, uint32_t, graph->count);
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
                input_numbers[node->detail] = IN_LANES | program->input_count;
                inputs[program->input_count++] = node->detail;
            }
            scheduler->numbers[value] =
                kind == 2 ? input_numbers[node->detail] : take_scalar(scheduler);
        }
    }
    program->constants = memcpy(JOB_KEEP(graph->job, uint32_t, program->constant_count), constants,
                                program->constant_count * sizeof *constants);
    program->inputs = memcpy(JOB_KEEP(graph->job, Input, program->input_count), inputs,
                             program->input_count * sizeof *inputs);
    return uniforms;
}

static Program *schedule(Scheduler scheduler, const Value *outputs, uint32_t count, bool effects,
                         Value **uniforms) {
    const Graph *graph = scheduler.graph;
    Job *job = graph->job;
    Program *program = scheduler.program = JOB_KEEP(job, Program, 1);
    scheduler.needed = graph_find_needed(graph, outputs, count, effects);
    scheduler.guards = JOB_NEW(job, Value, graph->count);
    scheduler.last_uses = JOB_NEW(job, Value, graph->count);
    scheduler.numbers = JOB_NEW(job, uint32_t, graph->count);
    scheduler.homes = JOB_NEW(job, Value, graph->count);
    scheduler.holders = JOB_NEW(job, Value, MOST_REGISTERS);
    find_guards(&scheduler, outputs, count);
    find_last_uses(&scheduler, outputs, count);
    *uniforms = number_sources(&scheduler);
    /* A node takes at most two instructions, as a carry does, or itself and a jump. */
    size_t instructions = 1, operands = count;
    for (Value value = 0; value < graph->count; value++) {
        const Node *node = &graph->nodes[value];
        if (!is_computed(&scheduler, value)) continue;
        instructions += 2;
        operands += 1 + node->operand_count +
                    (is_load(node)            ? sizeof(LoadPart)
                     : node->op == OP_TEXTURE ? sizeof(TexturePart)
                                              : 0) /
                        sizeof(uint32_t);
    }
    program->instructions = scheduler.instructions = JOB_KEEP(job, Instruction, instructions);
    scheduler.operand_space = JOB_KEEP(job, uint32_t, operands);
    scheduler.pricer = pricer_for(graph);
    scheduler.tallies = JOB_NEW(job, Tally, instructions / 2 + 1);
    for (Value value = next_computed(&scheduler, 0, graph->count); value < graph->count;)
        value = emit_run(&scheduler, value);
    program->tallies = memcpy(JOB_KEEP(job, Tally, scheduler.tally_count + 1), scheduler.tallies,
                              (scheduler.tally_count + 1) * sizeof(Tally));
    program->outputs = scheduler.operand_space;
    program->output_count = count;
    for (uint32_t i = 0; i < count; i++) scheduler.operand_space[i] = scheduler.numbers[outputs[i]];
    return program;
}

const Program *program_schedule(const Graph *graph, const Value *outputs, uint32_t count,
                                bool effects, KernelFinder find_kernel) {
    Scheduler scheduler = {graph, .find_kernel = find_kernel};
    Value *uniforms;
    Program *program = schedule(scheduler, outputs, count, effects, &uniforms);
    program->copy = find_kernel(OP_COPY, 0);
    program->broadcast = find_kernel(OP_BROADCAST, 1);
    scheduler.is_prologue = true;
    if (program->uniform_count)
        program->prologue = schedule(scheduler, uniforms, program->uniform_count, false, &uniforms);
    return program;
}
