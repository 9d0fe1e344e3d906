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
    const void *arrays[TEXTURE_OPERANDS]; /* NULL where it is absent */
} Call;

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

static Choice choice_at(const Call *call, size_t lane) {
    Choice choice = {.binding = operand_at(call, TEXTURE_BINDING, lane)};
    for (uint32_t k = 0; k < 3; k++) choice.offset[k] = operand_at(call, TEXTURE_OFFSET + k, lane);
    return choice;
}

static tw_coordinates coordinates_of(const Call *call, Choice choice) {
    const void *const *arrays = call->arrays;
    tw_coordinates at = {.u = arrays[TEXTURE_PLACE],
                         .v = arrays[TEXTURE_PLACE + 1],
                         .w = arrays[TEXTURE_PLACE + 2],
                         .level = arrays[TEXTURE_LEVEL],
                         .layer = arrays[TEXTURE_LAYER],
                         .reference = arrays[TEXTURE_REFERENCE],
                         .bias = arrays[TEXTURE_BIAS]};
    for (uint32_t k = 0; k < 3; k++) {
        at.across[k] = arrays[TEXTURE_ACROSS + k];
        at.down[k] = arrays[TEXTURE_DOWN + k];
        at.offset[k] = (int32_t)choice.offset[k];
    }
    return at;
}

static tw_texel_address address_of(const Call *call) {
    const void *const *arrays = call->arrays;
    return (tw_texel_address){arrays[TEXTURE_PLACE], arrays[TEXTURE_PLACE + 1],
                              arrays[TEXTURE_LAYER], arrays[TEXTURE_LEVEL], arrays[TEXTURE_SAMPLE]};
}

static void store(const Call *call, uint32_t binding, const uint32_t *mask, tw_lanes *color) {
    /* A lane outside the mask is given a texel that does not exist. */
    const uint32_t *given = call->arrays[TEXTURE_PLACE];
    int32_t x[TW_BATCH_LANES];
    TW_EACH_LANE (i, call) x[i] = (int32_t)(given[i] | ~mask[i]);
    for (uint32_t k = 0; k < 4; k++) {
        const void *channel = call->arrays[TEXTURE_ACROSS + k];
        if (channel) memcpy(color[k], channel, call->lanes * sizeof(float));
        if (!channel) memset(color[k], 0, call->lanes * sizeof(float));
    }
    tw_texel_address address = address_of(call);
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
    const tw_coordinates at = coordinates_of(call, choice);
    const tw_texel_address address = address_of(call);
    if (kind == CALL_SAMPLE) tw_sample(call->unit, &at, &lookup, 1);
    if (kind == CALL_GATHER)
        tw_gather(call->unit, &at, choice.binding, operand_at(call, TEXTURE_CHANNEL, 0), out);
    if (kind == CALL_FIND_LEVEL) tw_find_level(call->unit, &at, choice.binding, out);
    if (kind == CALL_FETCH) tw_fetch(call->unit, &address, &lookup);
    if (kind == CALL_STORE) store(call, choice.binding, mask, out);
    for (size_t i = 0; kind >= CALL_ATOMIC && i < call->lanes; i++)
        out[0][i] = tw_float_from_bits(mask[i] ? change_texel(call, choice.binding, i) : 0);
}

static void keep_results(const Call *call, const TexturePart *part, tw_lanes *out) {
    for (int k = 0; k < 4; k++) {
        if (part->results[k])
            memcpy(array_of(call->machine, part->results[k]) + call->first, out[k],
                   call->lanes * sizeof(float));
    }
}

static void sample_together(const Call *call) {
    const TexturePart *parts = parts_of(call->instruction);
    const uint32_t count = call->instruction->part_count;
    tw_lanes out[MOST_TEXTURE_PARTS][4];
    tw_lookup lookups[MOST_TEXTURE_PARTS] = {0};
    for (uint32_t i = 0; i < count; i++)
        lookups[i] =
            (tw_lookup){call->machine->scalars[parts[i].binding], channels_of(&parts[i]), out[i]};
    const tw_coordinates at = coordinates_of(call, choice_at(call, 0));
    tw_sample(call->unit, &at, lookups, count);
    for (uint32_t i = 0; i < count; i++) keep_results(call, &parts[i], out[i]);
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

static void run_unit(Call *call) {
    const Machine *machine = call->machine;
    const uint32_t *numbers = call->instruction->operands;
    uint32_t given = machine->scalars[numbers[TEXTURE_GIVEN]];
    if (call->instruction->detail >= CALL_STORE) given |= 1U << TEXTURE_MASK;
    _Alignas(64) uint32_t room[TEXTURE_OPERANDS][TW_BATCH_LANES];
    for (uint32_t spread = 0; given; given &= given - 1) {
        const int k = __builtin_ctz(given);
        if (numbers[k] & IN_LANES) {
            call->arrays[k] = array_of(machine, numbers[k]) + call->first;
        } else {
            fill_lanes(room[spread], machine->scalars[numbers[k]], call->lanes);
            call->arrays[k] = room[spread++];
        }
    }
    if ((numbers[TEXTURE_BINDING] | numbers[TEXTURE_OFFSET] | numbers[TEXTURE_OFFSET + 1] |
         numbers[TEXTURE_OFFSET + 2]) &
        IN_LANES) {
        run_each_choice(call);
    } else if (call->instruction->detail == CALL_SAMPLE) {
        sample_together(call);
    } else {
        tw_lanes out[4];
        run_call(call, choice_at(call, 0), call->arrays[TEXTURE_MASK], out);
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
    for (size_t first = 0; first < machine->lanes; first += TW_BATCH_LANES) {
        const size_t left = machine->lanes - first;
        run_unit(&(Call){instruction, machine,
                         machine->invocation->textures[first / TW_BATCH_LANES], first,
                         .lanes = left < TW_BATCH_LANES ? left : TW_BATCH_LANES});
    }
    return instruction + 1;
}
