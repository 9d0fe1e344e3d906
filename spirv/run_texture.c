/* Texture calls, on the batch's texture unit. */
#include "spirv/program.h"

typedef struct Call {
    const Invocation *invocation;
    const void *arrays[TEXTURE_OPERANDS]; /* NULL where it is absent */
    const uint32_t *mask;                 /* the lanes that use this binding */
    uint32_t binding;
} Call;

static uint32_t lane_of(const Call *call, TextureOperand operand, size_t lane) {
    return call->arrays[operand] ? ((const uint32_t *)call->arrays[operand])[lane] : 0;
}

/* NULL if there is no such binding. */
static const tw_texture *texture_of(const Call *call) {
    const SpirvDraw *draw = call->invocation->draw;
    return call->binding < spirv_pipeline_interface(draw->pipeline)->texture_count
               ? draw->textures[call->binding].texture
               : NULL;
}

static tw_coordinates coordinates_of(const Call *call) {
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
        at.offset[k] = (int32_t)lane_of(call, TEXTURE_OFFSET + k, 0);
    }
    return at;
}

static tw_texel_address address_of(const Call *call) {
    const void *const *arrays = call->arrays;
    return (tw_texel_address){arrays[TEXTURE_PLACE], arrays[TEXTURE_PLACE + 1],
                              arrays[TEXTURE_LAYER], arrays[TEXTURE_LEVEL], arrays[TEXTURE_SAMPLE]};
}

static void store(const Call *call, tw_lanes *color) {
    const size_t lanes = call->invocation->lanes;
    /* A lane outside the mask is given a texel that does not exist. */
    int32_t x[TW_BATCH_LANES];
    for (size_t i = 0; i < lanes; i++)
        x[i] = (int32_t)(lane_of(call, TEXTURE_PLACE, i) | ~call->mask[i]);
    for (uint32_t k = 0; k < 4; k++) {
        for (size_t i = 0; i < lanes; i++)
            color[k][i] = tw_float_from_bits(lane_of(call, TEXTURE_ACROSS + k, i));
    }
    tw_texel_address address = address_of(call);
    address.x = x;
    tw_store_texels(call->invocation->textures, &address, call->binding, color);
}

static uint32_t change_texel(const Call *call, uint32_t atomic, size_t lane) {
    const tw_pixels pixels =
        tw_texture_layer_pixels(texture_of(call), 0, lane_of(call, TEXTURE_LAYER, lane));
    const uint32_t x = lane_of(call, TEXTURE_PLACE, lane),
                   y = lane_of(call, TEXTURE_PLACE + 1, lane);
    if (!call->mask[lane] || x >= pixels.width || y >= pixels.height ||
        tw_format_describe(pixels.format).bytes != 4)
        return 0;
    return run_atomic(atomic, (uint32_t *)((uint8_t *)pixels.data + y * pixels.row_bytes) + x,
                      lane_of(call, TEXTURE_ACROSS, lane), lane_of(call, TEXTURE_ACROSS + 1, lane));
}

static void run_each_lane(const Call *call, TextureCall kind, tw_lanes *out) {
    for (size_t i = 0; i < call->invocation->lanes; i++) {
        const tw_extent extent =
            tw_texture_extent(texture_of(call), lane_of(call, TEXTURE_LEVEL, i));
        uint32_t results[4] = {extent.width, extent.height, extent.layers, extent.samples};
        if (kind == CALL_LEVELS) results[0] = tw_texture_level_count(texture_of(call));
        if (kind >= CALL_ATOMIC) results[0] = change_texel(call, kind - CALL_ATOMIC, i);
        for (int k = 0; k < 4; k++) out[k][i] = tw_float_from_bits(results[k]);
    }
}

static void run_call(const Call *call, TextureCall kind, uint32_t channels, tw_lanes *out) {
    const tw_texture_unit *textures = call->invocation->textures;
    const tw_lookup lookup = {call->binding, channels, out};
    const tw_coordinates at = coordinates_of(call);
    const tw_texel_address address = address_of(call);
    if (kind == CALL_SAMPLE) tw_sample(textures, &at, &lookup, 1);
    if (kind == CALL_GATHER)
        tw_gather(textures, &at, call->binding, lane_of(call, TEXTURE_CHANNEL, 0), out);
    if (kind == CALL_FIND_LEVEL) tw_find_level(textures, &at, call->binding, out);
    if (kind == CALL_FETCH) tw_fetch(textures, &address, &lookup);
    if (kind == CALL_STORE) store(call, out);
    if (kind > CALL_FETCH && kind != CALL_STORE) run_each_lane(call, kind, out);
}

void run_texture_instruction(const Instruction *instruction, const Operand *operands,
                             const Invocation *invocation) {
    const uint32_t *numbers = instruction->operands, *results = numbers + TEXTURE_OPERANDS;
    const size_t lanes = invocation->lanes;
    const Operand mask = operands[numbers[TEXTURE_MASK]],
                  bindings = operands[numbers[TEXTURE_BINDING]];
    uint32_t chosen[TW_BATCH_LANES], done[TW_BATCH_LANES], channels = 0;
    Call call = {invocation, .mask = chosen, .binding = bindings.lanes[0]};
    for (int k = 0; k < TEXTURE_OPERANDS; k++)
        call.arrays[k] = numbers[k] ? operands[numbers[k]].lanes : NULL;
    for (int k = 0; k < 4; k++) channels |= results[k] ? 1U << k : 0;
    tw_lanes out[4];
    if (!bindings.step && instruction->detail < CALL_STORE) {
        run_call(&call, instruction->detail, channels, out);
        for (int k = 0; k < 4; k++) {
            if (results[k]) memcpy((uint32_t *)operands[results[k]].lanes, out[k], lanes * 4);
        }
        return;
    }
    /* Lanes may use different textures of an array, so each of those has its turn. */
    memset(done, 0, lanes * sizeof *done);
    for (size_t first = 0; first < lanes; first++) {
        if (done[first]) continue;
        call.binding = operand_lane(bindings, first);
        for (size_t i = 0; i < lanes; i++)
            chosen[i] = operand_lane(bindings, i) == call.binding ? operand_lane(mask, i) : 0;
        run_call(&call, instruction->detail, channels, out);
        for (size_t i = first; i < lanes; i++) {
            if (operand_lane(bindings, i) != call.binding) continue;
            done[i] = true;
            for (int k = 0; k < 4; k++) {
                if (results[k]) ((uint32_t *)operands[results[k]].lanes)[i] = tw_bits_of(out[k][i]);
            }
        }
    }
}
