/* A rig whose passes go through a GPU's memory model. */
#ifndef TESTS_MEMORY_MODELED_H
#define TESTS_MEMORY_MODELED_H

#include "tests/gpus/probes.h"
#include "tilewright/gpu.h"

/* One preset of each family. */
enum { FAMILY_COUNT = 4 };
extern const char *const FAMILIES[FAMILY_COUNT];

/* Gives the rig a preset's backend and settings, and empty caches. `gpu` is a preset's name and
   then any changes: "vega64 hbcc=on cores=4". */
void use_gpu(Rig *rig, const char *gpu);
tw_traffic run_modeled(Rig *rig);
tw_traffic first_frame(Rig *rig, const char *gpu); /* both of the above */
void destroy_modeled(Rig *rig);

Rig *sized_rig(uint32_t width, uint32_t height);
tw_texture *noise_texture(Rig *rig, uint32_t width, uint32_t height);

/* Shows the texture texel for pixel, repeated over the area from (0, 0). */
void add_picture(Rig *rig, const tw_texture *texture, uint32_t texture_side, uint32_t area_side);

#define STREAM(traffic, id) ((traffic).streams[TW_STREAM_##id])
uint64_t stream_bytes(const tw_traffic *traffic, tw_stream first, tw_stream last);

void add_cache_tests(TCase *tests);
void add_invariant_tests(TCase *tests);
void add_layout_tests(TCase *tests);
void add_target_tests(TCase *tests);
void add_texture_tests(TCase *tests);

#endif
