/* Random programs of branches, loops, switches, calls and arrays give what an interpreter of their
   statements gives, one invocation at a time. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/spirv/compiled.h"

enum { SEEDS = 40, INVOCATIONS = 120, VARIABLES = 4, FUNCTIONS = 3, MOST_STATEMENTS = 4096 };

/* Those from the first that holds others on are left out at the greatest depth. */
typedef enum Kind {
    MIX,
    SET,
    STORE,
    LOAD,
    EMIT,
    CALL,
    BREAK,
    CONTINUE,
    RETURN,
    IF,
    FOR,
    DO,
    SWITCH,
    KIND_COUNT
} Kind;

typedef struct Statement {
    Kind kind;
    uint32_t a, b, number; /* two variables, and a constant */
    const struct Statement *inner[3], *next;
} Statement;

typedef struct Writer {
    TestRandom random;
    FILE *text;
    Statement statements[MOST_STATEMENTS];
    uint32_t count, function;
} Writer;

#define PRINT(...) (void)fprintf(writer->text, __VA_ARGS__)

/* Some conditions are uniform, and some hold for few lanes, so that whole batches skip a branch. */
static void write_condition(const Writer *writer, const Statement *s) {
    if (s->number % 4 == 0) PRINT("(salt >> %u & 1) == 0", s->number % 31);
    if (s->number % 4 == 1) PRINT("v%u %% 97 == 0", s->a);
    if (s->number % 4 == 2) PRINT("v%u %% 3 == 0 || v%u %% 5 == 0", s->a, s->b);
    if (s->number % 4 == 3) PRINT("v%u < v%u", s->a, s->b);
}

// NOLINTBEGIN(misc-no-recursion): statements nest to a fixed depth
static const Statement *write_block(Writer *writer, uint32_t depth, bool in_loop);

static void write_statement(Writer *writer, Statement *s, uint32_t depth, bool in_loop) {
    static const char *const jumps[] = {
        [BREAK] = "break", [CONTINUE] = "continue", [RETURN] = "return"};
    switch (s->kind) {
    case MIX:
        PRINT("v%u = v%u * 31 + (v%u >> 3) + %uu;\n", s->a, s->a, s->b, s->number);
        break;
    case SET:
        PRINT("v%u = %uu;\n", s->a, s->number);
        break;
    case STORE:
        PRINT("array[v%u %% 3] = v%u;\n", s->a, s->b);
        break;
    case LOAD:
        PRINT("v%u += array[v%u %% 3];\n", s->a, s->b);
        break;
    case EMIT:
        PRINT("sums[id] = sums[id] * 3 + v%u;\n", s->a);
        break;
    case CALL:
        PRINT("f%u(v%u);\n", s->number % writer->function, s->a);
        break;
    case FOR:
    case DO:
        PRINT(s->kind == FOR ? "{ for (uint n = v%u %% 4; n > 0; n--)" : "{ uint n = v%u %% 3; do",
              s->a);
        s->inner[0] = write_block(writer, depth + 1, true);
        PRINT(s->kind == FOR ? "}\n" : "while (n-- > 0); }\n");
        break;
    case SWITCH:
        PRINT("switch (v%u %% 4) { case 1:", s->a);
        s->inner[0] = write_block(writer, depth + 1, in_loop);
        PRINT("case 2:");
        s->inner[1] = write_block(writer, depth + 1, in_loop);
        PRINT("break; default:");
        s->inner[2] = write_block(writer, depth + 1, in_loop);
        PRINT("}\n");
        break;
    default:
        PRINT("if (");
        write_condition(writer, s);
        PRINT(") %s", s->kind == IF ? "" : jumps[s->kind]);
        for (int side = 0; s->kind == IF && side < 2; side++) {
            s->inner[side] = write_block(writer, depth + 1, in_loop);
            PRINT(side ? "" : "else");
        }
        PRINT(";\n");
    }
}

static const Statement *write_block(Writer *writer, uint32_t depth, bool in_loop) {
    const Statement *first = NULL, **link = &first;
    PRINT("{\n");
    for (uint32_t left = (depth ? 1 : 3) + random_below(&writer->random, 3); left; left--) {
        Statement *s = &writer->statements[writer->count++];
        *s = (Statement){.kind = random_below(&writer->random, depth < 3 ? KIND_COUNT : IF)};
        s->a = random_below(&writer->random, VARIABLES);
        s->b = random_below(&writer->random, VARIABLES);
        s->number = random_bits(&writer->random);
        if ((s->kind == CALL && !writer->function) ||
            (!in_loop && (s->kind == BREAK || s->kind == CONTINUE)))
            s->kind = MIX;
        write_statement(writer, s, depth, in_loop);
        *link = s;
        link = &s->next;
    }
    PRINT("}\n");
    return first;
}

/* Variable 0 is each function's parameter, and the others are shared. */
typedef struct State {
    const Statement *functions[FUNCTIONS];
    uint32_t function, salt, v[VARIABLES], array[3], sum;
} State;

static bool holds(const State *state, const Statement *s) {
    const uint32_t a = state->v[s->a], b = state->v[s->b];
    const bool conditions[] = {(state->salt >> s->number % 31 & 1) == 0, a % 97 == 0,
                               a % 3 == 0 || b % 5 == 0, a < b};
    return conditions[s->number % 4];
}

static Kind interpret(State *state, const Statement *s);

static void interpret_call(State *state, uint32_t function, uint32_t variable) {
    const uint32_t caller = state->function, own = state->v[0];
    state->v[0] = state->v[variable];
    state->function = function;
    interpret(state, state->functions[function]);
    const uint32_t result = state->v[0];
    state->function = caller;
    state->v[0] = own;
    state->v[variable] = result;
}

static Kind interpret_compound(State *state, const Statement *s) {
    const uint32_t a = state->v[s->a];
    if (s->kind == IF) return interpret(state, s->inner[!holds(state, s)]);
    Kind end = MIX;
    if (s->kind == SWITCH) {
        if (a % 4 == 1) end = interpret(state, s->inner[0]);
        if (end == MIX) end = interpret(state, s->inner[a % 4 == 1 || a % 4 == 2 ? 1 : 2]);
        return end == BREAK ? MIX : end;
    }
    for (uint32_t n = s->kind == FOR ? a % 4 : a % 3 + 1; n && end != BREAK && end != RETURN; n--)
        end = interpret(state, s->inner[0]);
    return end == RETURN ? RETURN : MIX;
}

/* Returns the jump that ended the block, or MIX if none did. */
static Kind interpret(State *state, const Statement *s) {
    for (uint32_t *v = state->v; s; s = s->next) {
        if (s->kind == MIX) v[s->a] = v[s->a] * 31 + (v[s->b] >> 3) + s->number;
        if (s->kind == SET) v[s->a] = s->number;
        if (s->kind == STORE) state->array[v[s->a] % 3] = v[s->b];
        if (s->kind == LOAD) v[s->a] += state->array[v[s->b] % 3];
        if (s->kind == EMIT) state->sum = state->sum * 3 + v[s->a];
        if (s->kind == CALL) interpret_call(state, s->number % state->function, s->a);
        if (s->kind >= BREAK && s->kind <= RETURN && holds(state, s)) return s->kind;
        const Kind end = s->kind >= IF ? interpret_compound(state, s) : MIX;
        if (end != MIX) return end;
    }
    return MIX;
}
// NOLINTEND(misc-no-recursion)

static char *write_program(Writer *writer, State *state) {
    char *text;
    size_t size;
    writer->text = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(writer->text);
    PRINT("layout(local_size_x = 8) in; layout(push_constant) uniform P { uint salt; };\n"
          "layout(binding = 0) buffer B { uint sums[]; }; uint id, v1, v2, v3, array[3];\n");
    for (writer->function = 0; writer->function < FUNCTIONS; writer->function++) {
        PRINT("void f%u(inout uint v0)", writer->function);
        state->functions[writer->function] = write_block(writer, 0, false);
    }
    PRINT(
        "void main() { id = gl_GlobalInvocationID.x; uint v0 = id; v1 = id * 7; v2 = salt; v3 = "
        "3;\n"
        "array = uint[](1, 2, 3); f%d(v0);\n"
        "sums[id] += v0 + 3 * v1 + 5 * v2 + 7 * v3 + array[0] + 9 * array[1] + 11 * array[2]; }\n",
        FUNCTIONS - 1);
    ck_assert(!fclose(writer->text));
    return text;
}

static uint32_t expected_sum(State state, uint32_t id) {
    memcpy(state.v, (uint32_t[]){id, id * 7, state.salt, 3}, sizeof state.v);
    interpret_call(&state, FUNCTIONS - 1, 0);
    return state.sum + state.v[0] + 3 * state.v[1] + 5 * state.v[2] + 7 * state.v[3] +
           state.array[0] + 9 * state.array[1] + 11 * state.array[2];
}

START_TEST(a_random_program_runs_as_its_statements_say) {
    static Writer writer;
    writer = (Writer){.random = {(uint64_t)_i}};
    State state = {.salt = random_bits(&writer.random), .array = {1, 2, 3}};
    char *text = write_program(&writer, &state);
    for (Form form = 0; form < FORM_COUNT; form++) {
        const SpirvSource source = compile_glsl("comp", form, text);
        EACH_ISA(isa) {
            uint32_t sums[INVOCATIONS] = {0};
            Rig *rig = rig_create((RigDesc){.isa = isa, .threads = 1 + form});
            Shading shading = {.buffers = {{sums, sizeof sums}},
                               .draw.push_constants = {&state.salt, 4}};
            run_compute(&shading, rig, source, INVOCATIONS / 8);
            for (uint32_t id = 0; id < INVOCATIONS; id++)
                EXPECT(sums[id] == expected_sum(state, id), "form %d differs at invocation %u",
                       form, id);
            rig_destroy(rig);
        }
    }
    free(text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_random_program_runs_as_its_statements_say, 0, SEEDS);
}
