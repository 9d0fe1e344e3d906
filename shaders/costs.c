#include "shaders/costs.h"

typedef struct PartCost {
    uint32_t arithmetic, special, texture, loads;
} PartCost;

#define PART_COST(name, ...) {__VA_ARGS__},
static const PartCost costs[PART_COUNT] = {SHADER_PARTS(PART_COST)};

void count_use(tw_meter *meter, PartUse use) {
    const PartCost cost = costs[use.part];
    tw_operations each = {{[TW_OPERATION_SPECIAL] = cost.special * use.times,
                           [TW_OPERATION_TEXTURE] = cost.texture * use.times,
                           [TW_OPERATION_LOAD_STORE] = cost.loads * use.times}};
    each.count[use.half_precision ? TW_OPERATION_HALF : TW_OPERATION_ARITHMETIC] =
        cost.arithmetic * use.times;
    tw_count_operations(meter, &each, use.mask);
}
