/* The programs and frames that ship. Each is made to show one effect. */
#include "app/cores/source.h"

#define ILLUSTRATION "# An illustration, not a real shader.\n"
#define FOUR_TIMES(op) \
    "  " op " v0, v8, v9, v0\n  " op " v1, v8, v9, v1\n  " op " v2, v8, v9, v2\n  " op \
    " v3, v8, v9, v3\n"
#define FOUR_MORE(op) \
    "  " op " v4, v8, v9, v4\n  " op " v5, v8, v9, v5\n  " op " v6, v8, v9, v6\n  " op \
    " v7, v8, v9, v7\n"

/* clang-format off */
static const Example programs[] = {
    {"peak", "Independent multiply-adds keep every lane busy", NULL, NULL,
     ILLUSTRATION "timeline 200\n"
     "loop 24\n" FOUR_TIMES("fma") FOUR_MORE("fma")
     "  fma v10, v8, v9, v10\n"
     "  fma v11, v8, v9, v11\n"
     "end\n"},

    {"chain", "Alone on a core, a wave waits out each result's latency", NULL, NULL,
     ILLUSTRATION "waves 1\n"
     "loop 16\n"
     "  fma v0, v0, v1, v2\n"
     "end\n"},

    {"fp16", "Packed halves double the rate, where the lanes can split",
     "mali-g71,gtx1080,p100,vega64", NULL,
     ILLUSTRATION "timeline 200\n"
     "loop 64\n" FOUR_TIMES("fma.f16") "end\n"},

    {"switching", "While one quad waits for a texel, the engine runs the others",
     "mali-g71", "wave-slots=2,8,32",
     ILLUSTRATION "waves 384\n" "timeline 800\n"
     "loop 4\n"
     "  sample.miss v8, v4\n"
     "  loop 4\n" FOUR_TIMES("  fma") "  end\n"
     "end\n"},

    {"occupancy", "A shader with many registers leaves room for few waves to hide a miss", NULL,
     NULL,
     ILLUSTRATION "registers 64\n"
     "loop 8\n"
     "  load.miss v8, v4\n"
     "  loop 4\n" FOUR_TIMES("  fma") "  end\n"
     "end\n"},

    {"bypass", "A result that only the next instruction uses never reaches the register file",
     "mali-g71", "register-bypass=off,on",
     ILLUSTRATION "waves 12\n" "timeline 120\n"
     "loop 16\n"
     "  mul v1, v4, v5      # used once, at once\n"
     "  fma v2, v1, v6, v7  # likewise\n"
     "  add v0, v0, v2      # kept for the next round\n"
     "end\n"},

    {"dual-issue", "A special function issues beside a multiply-add, and costs no clock",
     "gtx1080", "issue-width=1,2",
     ILLUSTRATION "timeline 160\n"
     "loop 32\n"
     "  rsq v10, v8\n" FOUR_TIMES("fma")
     "  rsq v11, v9\n" FOUR_MORE("fma") "end\n"},

    {"scalar", "Arithmetic that a whole wave shares leaves the vector lanes free",
     "gtx1080,vega64,rx7800xt,rx9070xt", NULL,
     ILLUSTRATION "timeline 200\n"
     "loop 64\n"
     "  add.i32 s0, s0, 1  # any scalar unit can count\n"
     "  mul s1, s2, s3     # only RDNA4's has floating point\n"
     "  fma.f16 v0, v2, s1, v0\n"
     "  fma.f16 v1, v3, s1, v1\n"
     "end\n"},

    {"wait-counters", "On one counter, a quick load is held behind a slow sample", "rx9070xt",
     "wait-counters=combined,split",
     ILLUSTRATION "waves 8\n" "timeline 3000\n"
     "loop 4\n"
     "  sample.miss v4, v5\n"
     "  load v8, v6\n"
     "  wait loads\n"
     "  loop 32\n" FOUR_TIMES("  fma") "  end\n"
     "  wait samples\n"
     "  add v7, v7, v4\n"
     "end\n"},

    {"dynamic-registers", "Waves that take many registers only briefly can be many more",
     "rx9070xt", "dynamic-registers=off,32",
     ILLUSTRATION "waves 96\n" "timeline 12000\n"
     "alloc 32\n"
     "loop 6  # a search through memory needs few registers\n"
     "  load.miss v8, v8\n"
     "  fma v0, v8, v9, v0\n"
     "end\n"
     "alloc 256  # shading what it found needs many\n"
     "loop 32\n" FOUR_TIMES("fma") "end\n"
     "alloc 32\n"
     "store v4, v0\n"},

    {"spills", "Registers past the limit live in memory: eight blocks of 16 are too few here",
     "rx9070xt", "dynamic-registers=32,16",
     ILLUSTRATION "timeline 600\n"
     "alloc 160\n"
     "loop 16\n"
     FOUR_TIMES("fma") FOUR_MORE("fma")
     "  add v150, v150, v0  # in memory, if the wave stops at v127\n"
     "  add v151, v151, v1\n"
     "end\n"},

    {"matrix", "Matrix instructions, narrow types and sparsity each multiply the rate",
     "vega64,rx7800xt,rx9070xt", NULL,
     ILLUSTRATION "timeline 800\n"
     "loop 8\n" FOUR_TIMES("wmma.fp8.sparse") "end\n"},
};

static const Example frames[] = {
    {"deferred", "Compute and copies fill in beside passes that leave the shader cores idle",
     "mali-g71,vega64", NULL,
     "# An illustration, not a measured frame.\n"
     "copy      upload     1.6 ms                 memory 10%\n"
     "graphics  depth      1.0 ms  shaders  20%   memory 40%\n"
     "compute   particles  0.8 ms  shaders  70%   memory 30%\n"
     "graphics  g-buffer   2.4 ms  shaders  60%   memory 70%  after upload\n"
     "graphics  shadows    2.6 ms  shaders  15%   memory 35%\n"
     "compute   occlusion  1.4 ms  shaders  80%   memory 45%  after g-buffer\n"
     "compute2  culling    0.7 ms  shaders  40%   memory 10%  after g-buffer\n"
     "graphics  lighting   2.2 ms  shaders 100%   memory 50%  after occlusion, culling\n"
     "graphics  blending   1.1 ms  shaders  40%   memory 80%  after particles\n"
     "compute   bloom      0.9 ms  shaders  70%   memory 60%  after blending\n"
     "graphics  interface  0.6 ms  shaders  20%   memory 20%\n"
     "copy      streaming  3.0 ms                 memory 10%  after shadows\n"},
};
/* clang-format on */

static tw_description describe_example(const void *rows, uint32_t index) {
    const Example *example = (const Example *)rows + index;
    return (tw_description){example->name, example->help, TW_ON_ALL};
}

const NameTable core_program_names = {"program", sizeof programs / sizeof *programs,
                                      describe_example, programs};
const NameTable queue_frame_names = {"frame", sizeof frames / sizeof *frames, describe_example,
                                     frames};
