/* Texture calls, on the batch's texture units. */
#include "spirv/kernel.h"

/* What the core takes once for a whole call. */
typedef struct Choice {
    uint32_t binding, offset[3];
} Choice;

/* The lanes of one texture unit. */
typedef struct Call {
    const Instruction *instruction;
    const Machine *machine;
    const tw_texture_unit *unit;
    size_t first, lanes;
    uint32_t given; /* a bit for each operand that is present */
    tw_lanes *room; /* for each operand, in case it is a scalar */
} Call;

TW_INLINE const void *given_array(const Call *call, uint32_t operand) {
    const uint32_t number = call->instruction->operands[operand];
    if (number & IN_LANES) return array_of(call->machine, number) + call->first;
    fill_lanes((uint32_t *)call->room[operand], call->machine->scalars[number], call->lanes);
    return call->room[operand];
}

/* NULL if it is absent. */
TW_INLINE const void *operand_array(const Call *call, uint32_t operand) {
    return call->given >> operand & 1 ? given_array(call, operand) : NULL;
}

static uint32_t operand_at(const Call *call, TextureOperand operand, size_t lane) {
    return lane_of(call->machine, call->instruction->operands[operand], call->first + lane);
}

static const TexturePart *parts_of(const Instruction *instruction) {
    return (const TexturePart *)(instruction->operands + TEXTURE_OPERANDS);
}

static uint32_t channels_of(const TexturePart *part) {
    uint32_t channels = 0;
    for (int k = 0; k < 4; k++) channels |= part->results[k] ? 1U << k : 0;
    return channels;
}

/* NULL if there is no such binding. */
static const tw_texture *texture_of(const Machine *machine, uint32_t binding) {
    const SpirvDraw *draw = machine->invocation->draw;
    return binding < spirv_pipeline_interface(draw->pipeline)->texture_count
               ? draw->textures[binding].texture
               : NULL;
}

TW_INLINE Choice choice_at(const Call *call, size_t lane) {
    return (Choice){operand_at(call, TEXTURE_BINDING, lane),
                    {operand_at(call, TEXTURE_OFFSET, lane),
                     operand_at(call, TEXTURE_OFFSET + 1, lane),
                     operand_at(call, TEXTURE_OFFSET + 2, lane)}};
}

TW_INLINE void find_coordinates(const Call *call, Choice choice, tw_coordinates *at) {
    static const tw_coordinates absent;
    *at = absent;
    for (uint32_t k = 0; k < 3; k++) at->offset[k] = (int32_t)choice.offset[k];
    at->u = operand_array(call, TEXTURE_PLACE);
    at->v = operand_array(call, TEXTURE_PLACE + 1);
    if (call->given < 1U << (TEXTURE_PLACE + 2)) return;
    at->w = operand_array(call, TEXTURE_PLACE + 2);
    at->level = operand_array(call, TEXTURE_LEVEL);
    at->layer = operand_array(call, TEXTURE_LAYER);
    at->reference = operand_array(call, TEXTURE_REFERENCE);
    at->bias = operand_array(call, TEXTURE_BIAS);
    for (uint32_t k = 0; k < 3; k++) {
        at->across[k] = operand_array(call, TEXTURE_ACROSS + k);
        at->down[k] = operand_array(call, TEXTURE_DOWN + k);
    }
}

static tw_texel_address address_of(const Call *call) {
    return (tw_texel_address){
        operand_array(call, TEXTURE_PLACE), operand_array(call, TEXTURE_PLACE + 1),
        operand_array(call, TEXTURE_LAYER), operand_array(call, TEXTURE_LEVEL),
        operand_array(call, TEXTURE_SAMPLE)};
}

static void store(const Call *call, uint32_t binding, const uint32_t *mask, tw_lanes *color) {
    /* A lane outside the mask is given a texel that does not exist. */
    tw_texel_address address = address_of(call);
    const uint32_t *given = given_array(call, TEXTURE_PLACE);
    int32_t x[TW_BATCH_LANES];
    TW_EACH_LANE (i, call) x[i] = (int32_t)(given[i] | ~mask[i]);
    for (uint32_t k = 0; k < 4; k++) {
        const void *channel = operand_array(call, TEXTURE_ACROSS + k);
        if (channel) memcpy(color[k], channel, call->lanes * sizeof(float));
        if (!channel) memset(color[k], 0, call->lanes * sizeof(float));
    }
    address.x = x;
    tw_store_texels(call->unit, &address, binding, color);
}

static uint32_t change_texel(const Call *call, uint32_t binding, size_t lane) {
    const tw_texture *texture = texture_of(call->machine, binding);
    const tw_pixels pixels =
        tw_texture_layer_pixels(texture, 0, operand_at(call, TEXTURE_LAYER, lane));
    const uint32_t x = operand_at(call, TEXTURE_PLACE, lane),
                   y = operand_at(call, TEXTURE_PLACE + 1, lane);
    if (x >= pixels.width || y >= pixels.height || tw_format_describe(pixels.format).bytes != 4)
        return 0;
    return TARGETED(run_atomic)(call->instruction->detail - CALL_ATOMIC,
                                (uint32_t *)((uint8_t *)pixels.data + y * pixels.row_bytes) + x,
                                operand_at(call, TEXTURE_ACROSS, lane),
                                operand_at(call, TEXTURE_ACROSS + 1, lane));
}

/* The mask matters only to a call that has effects. */
static void run_call(const Call *call, Choice choice, const uint32_t *mask, tw_lanes *out) {
    const TextureCall kind = call->instruction->detail;
    const tw_lookup lookup = {choice.binding, channels_of(parts_of(call->instruction)), out};
    tw_coordinates at;
    if (kind < CALL_FETCH) find_coordinates(call, choice, &at);
    if (kind == CALL_SAMPLE) tw_sample(call->unit, &at, &lookup, 1);
    if (kind == CALL_GATHER)
        tw_gather(call->unit, &at, choice.binding, operand_at(call, TEXTURE_CHANNEL, 0), out);
    if (kind == CALL_FIND_LEVEL) tw_find_level(call->unit, &at, choice.binding, out);
    if (kind == CALL_FETCH) {
        const tw_texel_address address = address_of(call);
        tw_fetch(call->unit, &address, &lookup);
    }
    if (kind == CALL_STORE) store(call, choice.binding, mask, out);
    for (size_t i = 0; kind >= CALL_ATOMIC && i < call->lanes; i++)
        out[0][i] = tw_float_from_bits(mask[i] ? change_texel(call, choice.binding, i) : 0);
}

/* Where a part's results go. It is its own registers if they lie as the core wants them to. */
static tw_lanes *place_for(const Call *call, const TexturePart *part, tw_lanes *spare) {
    if (!part->results[0] || call->machine->lanes > TW_BATCH_LANES) return spare;
    uint32_t *first = array_of(call->machine, part->results[0]);
    for (size_t k = 1; k < 4; k++) {
        if (part->results[k] && (uintptr_t)array_of(call->machine, part->results[k]) !=
                                    (uintptr_t)first + k * sizeof(tw_lanes))
            return spare;
    }
    return (tw_lanes *)first;
}

static void keep_results(const Call *call, const TexturePart *part, tw_lanes *out) {
    for (int k = 0; k < 4; k++) {
        if (!part->results[k]) continue;
        uint32_t *kept = array_of(call->machine, part->results[k]) + call->first;
        if (kept != (void *)out[k]) copy_lanes(kept, out[k], call->lanes);
    }
}

static void sample_together(const Call *call) {
    const TexturePart *parts = parts_of(call->instruction);
    const uint32_t count = call->instruction->part_count;
    tw_lanes spare[MOST_TEXTURE_PARTS][4];
    tw_lookup lookups[MOST_TEXTURE_PARTS];
    tw_coordinates at;
    find_coordinates(call, choice_at(call, 0), &at);
    uint32_t i = 0;
    do {
        lookups[i] = (tw_lookup){call->machine->scalars[parts[i].binding], channels_of(&parts[i]),
                                 place_for(call, &parts[i], spare[i])};
    } while (++i < count);
    tw_sample(call->unit, &at, lookups, count);
    for (i = 0; i < count; i++) keep_results(call, &parts[i], lookups[i].out);
}

/* Lanes may choose different textures of an array, or different offsets. Each has its turn. */
static void run_each_choice(const Call *call) {
    const uint32_t *results = parts_of(call->instruction)->results;
    Choice choices[TW_BATCH_LANES];
    bool done[TW_BATCH_LANES] = {0}, same[TW_BATCH_LANES];
    uint32_t mask[TW_BATCH_LANES];
    tw_lanes out[4];
    for (size_t i = 0; i < call->lanes; i++) choices[i] = choice_at(call, i);
    for (size_t first = 0; first < call->lanes; first++) {
        if (done[first]) continue;
        for (size_t i = 0; i < call->lanes; i++) {
            done[i] |= same[i] = !memcmp(&choices[i], &choices[first], sizeof(Choice));
            mask[i] = same[i] ? operand_at(call, TEXTURE_MASK, i) : 0;
        }
        run_call(call, choices[first], mask, out);
        for (int k = 0; k < 4; k++) {
            for (size_t i = first; results[k] && i < call->lanes; i++) {
                if (same[i])
                    array_of(call->machine, results[k])[call->first + i] = tw_bits_of(out[k][i]);
            }
        }
    }
}

static void run_unit(const Call *call) {
    const uint32_t *numbers = call->instruction->operands;
    if ((numbers[TEXTURE_BINDING] | numbers[TEXTURE_OFFSET] | numbers[TEXTURE_OFFSET + 1] |
         numbers[TEXTURE_OFFSET + 2]) &
        IN_LANES) {
        run_each_choice(call);
    } else if (call->instruction->detail == CALL_SAMPLE) {
        sample_together(call);
    } else {
        tw_lanes spare[4], *out = call->instruction->detail == CALL_FETCH
                                      ? place_for(call, parts_of(call->instruction), spare)
                                      : spare;
        run_call(call, choice_at(call, 0), operand_array(call, TEXTURE_MASK), out);
        keep_results(call, parts_of(call->instruction), out);
    }
}

static void measure(const Instruction *instruction, const Machine *machine) {
    const uint32_t *numbers = instruction->operands, *results = parts_of(instruction)->results;
    const size_t lanes = width_of(machine, numbers[TEXTURE_BINDING] | numbers[TEXTURE_LEVEL]);
    for (size_t i = 0; i < lanes; i++) {
        const tw_texture *texture =
            texture_of(machine, lane_of(machine, numbers[TEXTURE_BINDING], i));
        const tw_extent extent =
            tw_texture_extent(texture, lane_of(machine, numbers[TEXTURE_LEVEL], i));
        uint32_t found[4] = {extent.width, extent.height, extent.layers, extent.samples};
        if (instruction->detail == CALL_LEVELS) found[0] = tw_texture_level_count(texture);
        for (int k = 0; k < 4; k++) {
            if (results[k]) storage_of(machine, results[k])[i] = found[k];
        }
    }
}

const Instruction *TARGETED(run_texture)(const Instruction *instruction, const Machine *machine) {
    if (call_measures(instruction->detail)) {
        measure(instruction, machine);
        return instruction + 1;
    }
    uint32_t given = machine->scalars[instruction->operands[TEXTURE_GIVEN]];
    if (instruction->detail >= CALL_STORE) given |= 1U << TEXTURE_MASK;
    tw_lanes room[TEXTURE_OPERANDS];
    for (size_t first = 0; first < machine->lanes; first += TW_BATCH_LANES) {
        const size_t left = machine->lanes - first;
        run_unit(&(Call){instruction, machine,
                         machine->invocation->textures[first / TW_BATCH_LANES], first,
                         left < TW_BATCH_LANES ? left : TW_BATCH_LANES, given, room});
    }
    return instruction + 1;
}
