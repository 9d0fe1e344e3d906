/* Dispatches: every invocation runs once, knows its place, and shares memory with its group. */
#include "tests/core/harness.h"

enum { MOST_INVOCATIONS = 1 << 16 };

typedef struct Grid {
    tw_dispatch_desc desc;
    uint32_t runs[MOST_INVOCATIONS], sums[MOST_INVOCATIONS];
} Grid;

static uint32_t number_of(const Grid *grid, const tw_compute_batch *batch, uint32_t lane) {
    const tw_dispatch_desc *desc = &grid->desc;
    uint32_t group = 0, local = 0, size = 1;
    for (int axis = 3; axis--;) {
        const uint32_t in_grid = (uint32_t)batch->group[axis][lane],
                       in_group = (uint32_t)batch->local[axis][lane];
        if ((uint32_t)batch->global[axis][lane] != in_grid * desc->group_size[axis] + in_group)
            return 0;
        group = group * desc->group_count[axis] + in_grid - desc->first_group[axis];
        local = local * desc->group_size[axis] + in_group;
        size *= desc->group_size[axis];
    }
    return group * size + local;
}

/* The first loop adds into the group's last word, and the second reads the whole sum. */
static void sum_in_groups(const tw_compute_batch *batch) {
    Grid *grid = (Grid *)batch->uniforms;
    const uint32_t last = grid->desc.shared_bytes / 4 - 1;
    for (uint32_t i = 0; i < batch->count; i++)
        ((uint32_t *)batch->shared[i])[last] += number_of(grid, batch, i);
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t number = number_of(grid, batch, i);
        grid->sums[number] = ((uint32_t *)batch->shared[i])[last];
        __atomic_fetch_add(&grid->runs[number], 1, __ATOMIC_RELAXED);
    }
}

START_TEST(each_invocation_runs_once_with_its_group) {
    static Grid grid;
    Rig *rig = rig_create((RigDesc){.threads = 3});
    for (uint64_t seed = 0; seed < 100; seed++) {
        TestRandom random = {seed};
        memset(&grid, 0, sizeof grid);
        grid.desc = (tw_dispatch_desc){sum_in_groups, .uniforms = &grid};
        grid.desc.shared_bytes = 4U << random_below(&random, 15);
        uint32_t size = 1, total = 1;
        for (int axis = 0; axis < 3; axis++) {
            size *= grid.desc.group_size[axis] = 1 + random_below(&random, seed % 4 ? 6 : 1);
            total *= grid.desc.group_count[axis] = 1 + random_below(&random, seed % 4 ? 6 : 30);
            grid.desc.first_group[axis] = random_below(&random, 3);
        }
        ck_assert(tw_dispatch(rig->context, &grid.desc, NULL));
        for (uint32_t i = 0; i < MOST_INVOCATIONS; i++) {
            const uint32_t first = i / size * size;
            EXPECT(grid.runs[i] == (i < total * size), "seed %d, invocation %u", (int)seed, i);
            EXPECT(!grid.runs[i] || grid.sums[i] == first * size + size * (size - 1) / 2,
                   "seed %d, sum %u", (int)seed, i);
        }
    }
    rig_destroy(rig);
}
END_TEST

/* Each invocation adds the number of the one opposite it, by way of the scratch memory. */
static void reverse_sums(const tw_compute_batch *batch) {
    sum_in_groups(batch);
    Grid *grid = (Grid *)batch->uniforms;
    uint32_t *numbers = batch->scratch;
    for (uint32_t i = 0; i < batch->count; i++) numbers[i] = number_of(grid, batch, i);
    for (uint32_t i = 0; i < batch->count; i++)
        grid->sums[numbers[i]] += numbers[batch->count - 1 - i];
}

START_TEST(a_large_workgroup_is_one_batch_with_its_own_scratch) {
    enum { SIZE = 30 * 33, GROUPS = 40 };
    static Grid grid;
    grid.desc = (tw_dispatch_desc){reverse_sums,      {30, 33, 1},
                                   {GROUPS, 1, 1},    .shared_bytes = 4,
                                   .uniforms = &grid, .scratch_bytes = SIZE * sizeof(uint32_t)};
    Rig *rig = rig_create((RigDesc){.threads = 3});
    ck_assert(tw_dispatch(rig->context, &grid.desc, NULL));
    for (uint32_t i = 0; i < SIZE * GROUPS; i++) {
        const uint32_t first = i / SIZE * SIZE, opposite = first + SIZE - 1 - i % SIZE;
        EXPECT(grid.runs[i] == 1 && grid.sums[i] == first * SIZE + SIZE * (SIZE - 1) / 2 + opposite,
               "invocation %u", i);
    }
    rig_destroy(rig);
}
END_TEST

static void take_tickets(const tw_compute_batch *batch) {
    uint32_t *tickets = (uint32_t *)batch->uniforms;
    for (uint32_t i = 0; i < batch->count; i++)
        tickets[1 + batch->global[0][i]] = __atomic_fetch_add(tickets, 1, __ATOMIC_RELAXED);
}

START_TEST(in_order_fixes_the_order_of_atomics) {
    static uint32_t tickets[1 + 64 * 4000];
    Rig *rig = rig_create((RigDesc){.threads = 3});
    ck_assert(tw_dispatch(
        rig->context,
        &(tw_dispatch_desc){take_tickets, {64}, {4000}, .uniforms = tickets, .in_order = true},
        NULL));
    for (uint32_t i = 0; i < 64 * 4000; i++) EXPECT(tickets[1 + i] == i, "%u is out of turn", i);
    rig_destroy(rig);
}
END_TEST

#define DISPATCH_BREAKS(rule, ...) \
    expect_rule(tw_dispatch(rig->context, &(tw_dispatch_desc){__VA_ARGS__}, &error), &error, rule)

START_TEST(dispatches_name_their_rules) {
    Rig *rig = rig_create((RigDesc){0});
    tw_error error;
    DISPATCH_BREAKS("needs a shader", 0);
    DISPATCH_BREAKS("at most 1024 invocations", take_tickets, .group_size = {16, 16, 5});
    DISPATCH_BREAKS("at most 65535 workgroups", take_tickets, .first_group = {0, 65535});
    DISPATCH_BREAKS("shares at most", take_tickets, .shared_bytes = TW_MAX_SHARED_BYTES + 1);
    DISPATCH_BREAKS("bytes of scratch", take_tickets, .scratch_bytes = TW_MAX_SCRATCH_BYTES + 1);
    DISPATCH_BREAKS("binding 0 has no texture", take_tickets, .texture_count = 1);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_invocation_runs_once_with_its_group);
    tcase_add_test(tests, a_large_workgroup_is_one_batch_with_its_own_scratch);
    tcase_add_test(tests, in_order_fixes_the_order_of_atomics);
    tcase_add_test(tests, dispatches_name_their_rules);
}
