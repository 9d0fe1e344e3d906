/* The shader-core model against peak rates, register rules and schedules worked by hand. */
#include <string.h>

#include "hardware/lower_bound.h"
#include "tests/cores/studies.h"

static double figure_of(const char *text, const char *gpu, const char *name) {
    Simulation simulation = simulation_of_text(simulate_core, text, gpu);
    const double value = simulation_figure(&simulation, 0, name);
    simulation_free(&simulation);
    return value;
}

/* Filling and draining the pipes costs a little, and nothing may pass the peak. */
static void expect_peak(double rate, double peak) {
    ck_assert_double_le(rate, peak);
    ck_assert_double_ge(rate, 0.99 * peak);
}

START_TEST(every_preset_reaches_its_fp32_peak) {
    for (uint32_t i = 0; tw_gpu_builtin(i); i++) {
        Simulation simulation =
            simulation_of(simulate_core, (SimulationRequest){"peak", .gpus = tw_gpu_builtin(i)});
        expect_peak(simulation_figure(&simulation, 0, "fp32_tflops"),
                    tw_gpu_peaks_of(&simulation.cases->gpu).flops / 1e12);
        simulation_free(&simulation);
    }
}
END_TEST

/* Operations in a core in a clock. */
static const struct {
    const char *gpu, *instruction;
    double peak;
} rates[] = {
    {"mali-g71", "fma.f16", 48},
    {"gtx1080", "fma.f16", 256},
    {"p100", "fma.f16", 256},
    {"vega64", "fma.f16", 256},
    {"rx9070xt", "fma.f16", 256},
    {"rx9070xt", "wmma", 1024},
    {"rx9070xt", "wmma.f16.sparse", 2048},
    {"rx9070xt", "wmma.fp8", 2048},
    {"rx9070xt", "wmma.int8", 2048},
    {"rx9070xt", "wmma.int8.sparse", 4096},
    {"rx9070xt", "wmma.int4", 4096},
    {"rx9070xt", "wmma.sparse.int4", 8192},
    {"rx7800xt", "wmma.f16", 512},
    {"rx7800xt", "wmma.fp8.sparse", 512},
    {"rx7800xt", "wmma.int4", 1024},
    {"vega64", "wmma.f16", 256},
};

START_TEST(narrow_types_and_matrices_reach_their_peaks) {
    const bool matrix = rates[_i].instruction[0] == 'w';
    char text[256];
    snprintf(text, sizeof text, "loop %d\n%s v0, v1, v2, v3\nend", matrix ? 8 : 128,
             rates[_i].instruction);
    expect_peak(figure_of(text, rates[_i].gpu, matrix ? "matrix_per_clock" : "fp16_per_clock"),
                rates[_i].peak);
}
END_TEST

START_TEST(every_preset_reaches_its_texel_load_and_special_function_peaks) {
    for (uint32_t i = 0; tw_gpu_builtin(i); i++) {
        tw_gpu gpu;
        ck_assert(tw_gpu_load(&gpu, tw_gpu_builtin(i), NULL));
        const uint32_t *value = gpu.value;
        const struct {
            const char *name;
            double peak;
        } units[] = {
            {"sample",
             tw_gpu_peaks_of(&gpu).texels / 1e6 / value[TW_GPU_CLOCK_MHZ] / value[TW_GPU_CORES]},
            {"load", value[TW_GPU_LOAD_LANES]},
            {"rsq", value[TW_GPU_SPECIAL_LANES] * value[TW_GPU_SCHEDULERS]},
        };
        char text[1024] = "waves 192\nloop 6\n";
        for (int k = 0; k < 16; k++) {
            const size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, "%s v%d, v16\n%s", units[_i].name, k,
                     k == 15 ? "end" : "");
        }
        expect_peak(6 * 16 * figure_of(text, gpu.name, "threads_per_clock"),
                    units[_i].peak * (1 + 1e-12));
    }
}
END_TEST

static const struct {
    const char *gpu;
    int registers, waves;
} occupancies[] = {
    {"mali-g71", 32, 32}, {"mali-g71", 33, 16}, {"gtx1080", 32, 16},  {"gtx1080", 33, 12},
    {"gtx1080", 64, 8},   {"gtx1080", 255, 2},  {"vega64", 24, 10},   {"vega64", 25, 9},
    {"vega64", 84, 3},    {"vega64", 85, 2},    {"vega64", 129, 1},   {"rx9070xt", 96, 16},
    {"rx9070xt", 97, 12}, {"rx9070xt", 192, 8}, {"rx9070xt", 256, 5},
};

START_TEST(occupancy_follows_the_register_rules) {
    char text[64];
    snprintf(text, sizeof text, "mov v%d, 0", occupancies[_i].registers - 1);
    ck_assert_double_eq(figure_of(text, occupancies[_i].gpu, "wave_limit"), occupancies[_i].waves);
}
END_TEST

#define CHAIN "add v0, v0, v1\nadd v0, v0, v1\nadd v0, v0, v1\n"
#define SAMPLE_THEN_LOAD "waves 1\nsample v0, v2\nload v1, v2\nloop 40\nadd v1, v1, v1\nend\n"
static const struct {
    const char *gpu, *text, *figure;
    double value;
} schedules[] = {
    /* Issued at 0, 6 and 12. */
    {"gtx1080", "waves 1\n" CHAIN, "clocks", 18},
    {"gtx1080", "waves 1\n" CHAIN, "stall_dependency", 100.0 * 15 / 18},
    /* Each scheduler's second wave follows one clock behind. */
    {"gtx1080", "waves 8\n" CHAIN, "clocks", 19},
    /* The four-clock issue hides the latency; the last SIMD starts at 3. */
    {"vega64", "waves 1\n" CHAIN, "clocks", 12},
    {"vega64", "waves 4\n" CHAIN, "clocks", 15},
    {"vega64", "waves 8\n" CHAIN, "clocks", 27},
    /* Both issue at 0, and the second root waits four clocks for the 8 SFUs. */
    {"gtx1080", "waves 1\nmul v0, v1, v1\nrsq v2, v1", "clocks", 16},
    {"gtx1080", "waves 1\nrsq v0, v1\nrsq v2, v1", "clocks", 20},
    /* 2 for the integer, 4 for the float, 5 for the vector; RDNA3's float is a vector's 5. */
    {"rx9070xt", "waves 1\nadd.i32 s0, s0, 1\nmul s1, s0, 2\nmul v0, v0, s1", "clocks", 11},
    {"rx7800xt", "waves 1\nadd.i32 s0, s0, 1\nmul s1, s0, 2\nmul v0, v0, s1", "clocks", 12},
    /* The load is back at 81; on the sample's counter, at 120. Then 40 adds of 5. */
    {"rx9070xt", SAMPLE_THEN_LOAD, "clocks", 281},
    {"rx7800xt", SAMPLE_THEN_LOAD, "clocks", 320},
    {"rx7800xt", SAMPLE_THEN_LOAD, "stall_counter", 100.0 * 39 / 320},
    /* A store holds up a load only on GCN: 380 + 4, against the store's own 380. */
    {"vega64", "waves 1\nstore.miss v0, v1\nload v2, v0\nadd v2, v2, v2", "clocks", 384},
    {"rx7800xt", "waves 1\nstore.miss v0, v1\nload v2, v0\nadd v2, v2, v2", "clocks", 380},
    /* The wait issues at 80 and the add at 81. */
    {"rx9070xt", "waves 1\nload v0, v1\nwait loads\nadd v2, v3, v3", "clocks", 86},
    /* The load is back at 81, but its counter also holds the sample until 120. */
    {"rx7800xt", "waves 1\nsample v0, v2\nload v1, v2\nwait loads", "stall_counter",
     100.0 * 39 / 121},
    /* Three quads share one texel a clock, so the last enters at 8. */
    {"mali-g71", "waves 3\nsample v0, v1", "clocks", 58},
    /* 30 to fetch v64, 4 to add, 30 to put it back. */
    {"mali-g71", "waves 1\nadd v64, v64, v64", "clocks", 64},
    {"mali-g71", "waves 1\nadd v63, v63, v63", "spill_accesses", 0},
    /* v1 is read twice, so only v0 of the four results bypasses. */
    {"mali-g71", "mov v0, 1\nmov v1, v0\nmov v2, v1\nmov v3, v1", "bypassed_writes", 25},
};

START_TEST(schedules_match_those_worked_by_hand) {
    ck_assert_double_eq_tol(figure_of(schedules[_i].text, schedules[_i].gpu, schedules[_i].figure),
                            schedules[_i].value, 1e-9);
}
END_TEST

/* The figure of one case of a program's own comparison is at least `ratio` times another's. */
static const struct {
    const char *program, *figure;
    uint32_t greater, lesser;
    double ratio;
} effects[] = {
    {"peak", "fp32_per_clock", 1, 2, 1.98},
    {"chain", "clocks", 1, 2, 1.5},
    {"fp16", "threads_per_clock", 3, 0, 5.3},
    {"switching", "threads_per_clock", 2, 0, 4},
    {"occupancy", "occupancy", 3, 2, 2.5},
    {"bypass", "bypassed_writes", 1, 0, 2},
    {"dual-issue", "threads_per_clock", 1, 0, 1.2},
    {"scalar", "threads_per_clock", 3, 2, 1.4},
    {"wait-counters", "clocks", 0, 1, 1.2},
    {"dynamic-registers", "clocks", 0, 1, 1.5},
    {"spills", "clocks", 1, 0, 1.1},
    {"matrix", "matrix_per_clock", 2, 1, 7.9},
};

START_TEST(each_program_shows_its_effect) {
    ck_assert_int_eq(ROWS(effects), core_program_names.count);
    Simulation simulation =
        simulation_of(simulate_core, (SimulationRequest){.subject = effects[_i].program});
    const double greater = simulation_figure(&simulation, effects[_i].greater, effects[_i].figure);
    ck_assert_double_gt(greater, 0);
    ck_assert_double_ge(greater,
                        effects[_i].ratio *
                            simulation_figure(&simulation, effects[_i].lesser, effects[_i].figure));
    simulation_free(&simulation);
}
END_TEST

/* Waves that grow in steps would deadlock if the register file could fill up halfway. */
START_TEST(random_allocations_always_finish) {
    TestRandom random = {(uint64_t)_i + 1};
    char text[1024] = "waves 80\n";
    for (int i = 0; i < 8; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "alloc %u\nload v0, v0\nadd v0, v0, v0\n",
                 1 + random_below(&random, 300));
    }
    Simulation simulation = simulation_of_text(simulate_core, text, "rx9070xt");
    const double flops = simulation_figure(&simulation, 0, "fp32_per_clock") *
                         simulation_figure(&simulation, 0, "clocks");
    ck_assert_double_eq_tol(flops, 80 * 8 * 32, 1e-6);
    simulation_free(&simulation);
}
END_TEST

START_TEST(the_way_a_file_is_saved_does_not_matter) {
    const char *saved = "\xEF\xBB\xBFWAVES = 1\r\n\r\n; note\r\tLoop 3 // note\r\n"
                        "  ADD.F32\xC2\xA0V0,v0 ,\tv1;\r\nend";
    ck_assert_double_eq(figure_of(saved, "gtx1080", "clocks"), 18);
}
END_TEST

static const char *const refusals[][2] = {
    {"\r\n\r\nsampel v0, v1", "mine.txt:3: unknown instruction 'sampel'; the nearest is 'sample'"},
    {"load.mis v0, v1", "the nearest is 'miss'"},
    {"fma.int4 v0, v1, v2, v3", "it takes .f32, .f16, .i32"},
    {"add.f16.f32 v0, v1, v2", "cannot be both .f16 and .f32"},
    {"add v0, v1", "add takes 3 operands, not 2"},
    {"mov v0, v1, v2", "'v2' is one operand too many"},
    {"mov v512, 0", "is not v0 to v511"},
    {"mov 1, v0", "must be a register"},
    {"mov s0, v0", "a scalar result cannot come from a vector register"},
    {"wait load", "the nearest is 'loads'"},
    {"alloc 16\nmov v16, 0", ":2: v16 lies beyond the 16 registers"},
    {"loop 2\nalloc 32\nend", ":3: a loop must end with the same alloc"},
    {"mov v0, 0\nloop 2\nmov v0, 0", ":2: this loop has no end"},
    {"end", "this end has no loop"},
    {"# nothing\nwait", "has no instruction that does any work"},
    {"loop 16384\nloop 16384\nmov v0, 0\nend\nend", ":5: a wave would run more than 16384"},
    {"waves 1\nloop 16384\nload.miss v0, v0\nend", "more than 2000000 clocks"},
    {"waves 4096\nloop 16384\nsample v0, v1\nend", "more than 1200000 clocks"},
};

START_TEST(bad_programs_are_explained) {
    expect_refusal(simulate_core, refusals[_i][0], refusals[_i][1]);
}
END_TEST

/* A GTX 1080 at 1 GHz takes a millisecond for each of these amounts. */
START_TEST(the_lower_bound_is_that_of_the_slowest_stage) {
    tw_gpu gpu;
    ck_assert(tw_gpu_load(&gpu, "gtx1080", NULL) && tw_gpu_set(&gpu, "clock-mhz", "1000", NULL));
    uint64_t millions[GPU_STAGE_COUNT] = {1000000, 1000000, 1000000, 1000000, 1000000, 1000000};
    millions[_i] *= 3;
    tw_counters counters = {0};
    tw_traffic traffic = {0};
    counters.value[TW_COUNTER_TRIANGLES_IN] = 5 * millions[GPU_STAGE_GEOMETRY];
    counters.value[TW_COUNTER_TRIANGLES_VISIBLE] = 4 * millions[GPU_STAGE_GEOMETRY];
    counters.value[TW_COUNTER_QUADS_RASTERIZED] = 16 * millions[GPU_STAGE_RASTER];
    counters.value[TW_COUNTER_FRAGMENTS_SHADED] = 64 * millions[GPU_STAGE_ROP];
    traffic.bilinear_lookups = 160 * millions[GPU_STAGE_TEXTURE];
    traffic.streams[TW_STREAM_COLOR].written = 200 * millions[GPU_STAGE_DRAM];
    traffic.streams[TW_STREAM_DEPTH].read = 120 * millions[GPU_STAGE_DRAM];
    traffic.issued[TW_OPERATION_ARITHMETIC] = 2560 * millions[GPU_STAGE_SHADER];
    const tw_cost work = cost_of_pass(&counters, &traffic);
    const LowerBound bound = lower_bound_of(&gpu, &work);

    ck_assert_double_eq_tol(bound.seconds, 3e-3, 1e-12);
    ck_assert_int_eq(gpu_unit_stage(bound.busiest), _i);
    for (int stage = 0; stage < GPU_STAGE_COUNT; stage++) {
        ck_assert_double_eq_tol(bound.stage_seconds[stage], stage == _i ? 3e-3 : 1e-3, 1e-12);
    }
}
END_TEST

/* The clocks that one core needs for 1,536 operations of a kind. */
static const struct {
    const char *gpu;
    tw_operation kind;
    double clocks;
} operation_rates[] = {
    {"mali-g71", TW_OPERATION_ARITHMETIC, 128}, {"mali-g71", TW_OPERATION_HALF, 64},
    {"mali-g71", TW_OPERATION_SPECIAL, 256},    {"mali-g71", TW_OPERATION_LOAD_STORE, 384},
    {"gtx1080", TW_OPERATION_HALF, 12},         {"gtx1080", TW_OPERATION_SPECIAL, 48},
    {"vega64", TW_OPERATION_HALF, 12},          {"rx9070xt", TW_OPERATION_ARITHMETIC, 12},
};

START_TEST(operations_take_time_at_the_presets_rates) {
    tw_gpu gpu;
    ck_assert(tw_gpu_load(&gpu, operation_rates[_i].gpu, NULL));
    tw_cost work = {0};
    work.issued[operation_rates[_i].kind] = 1536ULL * gpu.value[TW_GPU_CORES];
    ck_assert_double_eq_tol(lower_bound_of(&gpu, &work).seconds * gpu.value[TW_GPU_CLOCK_MHZ] * 1e6,
                            operation_rates[_i].clocks, 1e-6);
}
END_TEST

void add_model_tests(TCase *tests) {
    tcase_add_test(tests, every_preset_reaches_its_fp32_peak);
    tcase_add_loop_test(tests, narrow_types_and_matrices_reach_their_peaks, 0, ROWS(rates));
    tcase_add_loop_test(tests, every_preset_reaches_its_texel_load_and_special_function_peaks, 0,
                        3);
    tcase_add_loop_test(tests, occupancy_follows_the_register_rules, 0, ROWS(occupancies));
    tcase_add_loop_test(tests, schedules_match_those_worked_by_hand, 0, ROWS(schedules));
    tcase_add_loop_test(tests, each_program_shows_its_effect, 0, ROWS(effects));
    tcase_add_loop_test(tests, random_allocations_always_finish, 0, 12);
    tcase_add_test(tests, the_way_a_file_is_saved_does_not_matter);
    tcase_add_loop_test(tests, bad_programs_are_explained, 0, ROWS(refusals));
    tcase_add_loop_test(tests, operations_take_time_at_the_presets_rates, 0, ROWS(operation_rates));
    tcase_add_loop_test(tests, the_lower_bound_is_that_of_the_slowest_stage, 0, GPU_STAGE_COUNT);
}
