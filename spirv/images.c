/* Image instructions become calls on the texture unit. */
#include "base/integers.h"
#include "spirv/translator.h"

typedef struct Request {
    const Object *image;
    SpvDim dim;
    uint32_t axes; /* coordinates, not counting an array's layer */
    bool arrayed, multisampled;
    Value operands[TEXTURE_OPERANDS];
    uint32_t given;
    const Object *texel_offsets; /* of a gather, if each texel has its own */
} Request;

static Request request_for(Translator *t, const Object *image) {
    const Type *type = image->type;
    if (type->kind == SpvOpTypePointer || type->kind == SpvOpTypeSampledImage) type = type->element;
    REQUIRE_THAT(type->kind == SpvOpTypeImage && image->place.space == SPACE_HANDLE,
                 "it needs an image");
    const SpvDim dim = type->words[3];
    return (Request){image,
                     dim,
                     dim == SpvDim1D || dim == SpvDimBuffer ? 1
                     : dim == SpvDim3D || dim == SpvDimCube ? 3
                                                            : 2,
                     type->words[5],
                     type->words[6],
                     .operands = {t->mask}};
}

static void give(Request *request, uint32_t which, Value value) {
    request->operands[which] = value;
    request->given |= 1U << which;
}

/* Narrows the descriptors to one if the index is known. */
static Value narrow(Translator *t, Descriptors *descriptors, Value index) {
    uint32_t known;
    if (!graph_constant_of(&t->graph, index, &known)) return index;
    *descriptors = (Descriptors){descriptors->first_slot + known, 1};
    return BITS(0);
}

static void make_room(Translator *t, uint64_t added) {
    enum { MOST_TEXTURES = 1 << 16 };
    TextureList *list = t->textures;
    if (list->count + added <= list->room) return;
    if (list->count + added > MOST_TEXTURES)
        JOB_REFUSE(t->job, "the pipeline uses over %d pairs of an image and a sampler",
                   MOST_TEXTURES);
    list->room = 2 * (list->count + (uint32_t)added);
    SpirvTexture *entries = JOB_NEW(t->job, SpirvTexture, list->room);
    for (uint32_t i = 0; i < list->count; i++) entries[i] = list->entries[i];
    list->entries = entries;
}

/* The core binds an image and a sampler together. So every pair that the shader could choose is
   listed, one after another. */
static Value binding_of(Translator *t, const Object *image, bool filters) {
    Descriptors images = image->place.resource,
                samplers = filters ? image->place.sampler : (Descriptors){SPIRV_NO_SAMPLER, 1};
    const Value image_index = narrow(t, &images, image->values[PLACE_RESOURCE]),
                sampler_index =
                    narrow(t, &samplers, filters ? image->values[PLACE_SAMPLER] : BITS(0));
    const bool combined = images.first_slot == samplers.first_slot;
    const uint64_t count = (uint64_t)images.count * (combined ? 1 : samplers.count);
    TextureList *list = t->textures;
    make_room(t, count);
    for (uint32_t first = 0;; first++) {
        bool fits = true;
        for (uint32_t i = 0; fits && i < count; i++) {
            const SpirvTexture wanted = {images.first_slot + i % images.count,
                                         samplers.first_slot + (combined ? i : i / images.count)};
            SpirvTexture *entry = &list->entries[first + i];
            if (first + i == list->count) list->entries[list->count++] = wanted;
            fits = entry->image_slot == wanted.image_slot &&
                   entry->sampler_slot == wanted.sampler_slot;
        }
        if (fits)
            return OP(ADD, OP(ADD, BITS(first), image_index),
                      combined ? BITS(0) : OP(MUL, sampler_index, BITS(images.count)));
    }
}

static void call(Translator *t, Request *request, uint32_t kind, Value results[4]) {
    request->operands[TEXTURE_BINDING] = binding_of(t, request->image, kind < CALL_FETCH);
    request->operands[TEXTURE_GIVEN] = BITS(request->given);
    if (kind >= CALL_STORE) request->operands[TEXTURE_MASK] = storing_lanes(t);
    const Value node = graph_add(&t->graph, OP_TEXTURE, kind, request->operands, TEXTURE_OPERANDS);
    for (uint32_t k = 0; k < 4; k++) results[k] = graph_add(&t->graph, OP_RESULT, k, &node, 1);
}

/* Reads the optional operands, whose mask is the word at `at`. Each takes one word, but gradients
 * two. */
static void read_options(Translator *t, Request *request, uint32_t at, Value offsets[3]) {
    const uint32_t mask = at < length_of(t->words) ? t->words[at++] : 0;
    if (mask & ~(2U * SpvImageOperandsSampleMask - 1)) REFUSE("one of its image operands is");
    if (mask & SpvImageOperandsBiasMask) give(request, TEXTURE_BIAS, part(t, at++, 0));
    if (mask & SpvImageOperandsLodMask) give(request, TEXTURE_LEVEL, part(t, at++, 0));
    if (mask & SpvImageOperandsGradMask) {
        for (uint32_t k = 0; k < request->axes; k++) {
            give(request, TEXTURE_ACROSS + k, part(t, at, k));
            give(request, TEXTURE_DOWN + k, part(t, at + 1, k));
        }
        at += 2;
    }
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)) {
        for (uint32_t k = 0; k < request->axes; k++) offsets[k] = part(t, at, k);
        at++;
    }
    if (mask & SpvImageOperandsConstOffsetsMask) request->texel_offsets = operand(t, at++);
    if (mask & SpvImageOperandsSampleMask) give(request, TEXTURE_SAMPLE, part(t, at, 0));
}

/* Each texel is the top left one of a gather with its offset. */
static void gather_apart(Translator *t, Request *request, Value results[4]) {
    for (uint32_t texel = 0; texel < 4; texel++) {
        Value four[4];
        for (uint32_t k = 0; k < 2; k++)
            request->operands[TEXTURE_OFFSET + k] =
                scalar_of(t, request->texel_offsets, 2 * texel + k);
        call(t, request, CALL_GATHER, four);
        results[texel] = four[3];
    }
}

static void sample(Translator *t, SpvOp op, Request *request, Value results[4]) {
    const bool gathers = op == SpvOpImageGather || op == SpvOpImageDrefGather,
               finds_level = op == SpvOpImageQueryLod,
               projects = op >= SpvOpImageSampleProjImplicitLod &&
                          op <= SpvOpImageSampleProjDrefExplicitLod,
               compares = op == SpvOpImageSampleDrefImplicitLod ||
                          op == SpvOpImageSampleDrefExplicitLod ||
                          op == SpvOpImageSampleProjDrefImplicitLod ||
                          op == SpvOpImageSampleProjDrefExplicitLod || op == SpvOpImageDrefGather;
    const Value scale = projects ? OP(FDIV, REAL(1), part(t, 4, request->axes)) : REAL(1);
    for (uint32_t k = 0; k < request->axes; k++)
        give(request, TEXTURE_PLACE + k, OP(FMUL, part(t, 4, k), scale));
    if (request->arrayed && !finds_level) give(request, TEXTURE_LAYER, part(t, 4, request->axes));
    if (compares) give(request, TEXTURE_REFERENCE, OP(FMUL, part(t, 5, 0), scale));
    if (op == SpvOpImageGather)
        request->operands[TEXTURE_CHANNEL] = BITS(constant_of(t, part(t, 5, 0)));
    Value *offsets = request->operands + TEXTURE_OFFSET;
    read_options(t, request, compares || gathers ? 6 : 5, offsets);
    if (gathers && request->texel_offsets) {
        gather_apart(t, request, results);
        return;
    }
    call(t, request, gathers ? CALL_GATHER : finds_level ? CALL_FIND_LEVEL : CALL_SAMPLE, results);
}

/* A third coordinate is a depth, a face or a layer, which the core addresses alike. */
static void address(Translator *t, Request *request, const Object *coordinate,
                    uint32_t options_at) {
    Value offsets[3] = {0};
    read_options(t, request, options_at, offsets);
    for (uint32_t k = 0; k < request->axes; k++)
        give(request, k < 2 ? TEXTURE_PLACE + k : TEXTURE_LAYER,
             OP(ADD, scalar_of(t, coordinate, k), offsets[k]));
    if (request->arrayed && request->axes < 3)
        give(request, TEXTURE_LAYER, scalar_of(t, coordinate, request->axes));
}

Value texel_atomic(Translator *t, const Place *texel, uint32_t atomic, Value value,
                   Value comparator) {
    Request request = request_for(t, texel->image);
    Value results[4];
    address(t, &request, texel->coordinate, UINT32_MAX);
    give(&request, TEXTURE_ACROSS, value);
    give(&request, TEXTURE_ACROSS + 1, comparator);
    call(t, &request, CALL_ATOMIC + atomic, results);
    return results[0];
}

static void write_texel(Translator *t) {
    Request request = request_for(t, operand(t, 1));
    const Object *color = operand(t, 3);
    Value results[4];
    address(t, &request, operand(t, 2), 4);
    for (uint32_t k = 0; k < 4 && k < color->type->scalars; k++)
        give(&request, TEXTURE_ACROSS + k, color->values[k]);
    call(t, &request, CALL_STORE, results);
}

/* A variable index selects among all the attachments that it could name. It returns false if one
   of their indices is too high for a slot, or is taken, as a depth and a stencil may share one. */
static bool read_own_sample(Translator *t, const Request *request, Value results[4]) {
    Object *image = copy_object(t, request->image);
    const Value chosen = image->values[PLACE_RESOURCE];
    for (uint32_t i = 0; i < image->place.resource.count; i++) {
        const Value matches = OP(EQUAL, chosen, BITS(i));
        const uint32_t index = image->place.attachment + i;
        if (matches == VALUE_FALSE) continue;
        if (index >= SPIRV_MAX_INPUT_ATTACHMENTS) return false;
        image->values[PLACE_RESOURCE] = BITS(i);
        const uint32_t texture = constant_of(t, binding_of(t, image, false));
        if (t->facts.taken_inputs >> index & 1 && t->facts.input_textures[index] != texture)
            return false;
        t->facts.taken_inputs |= 1U << index;
        t->facts.input_textures[index] = texture;
        t->facts.multisampled_inputs |= (uint32_t)request->multisampled << index;
        for (uint32_t k = 0; k < 4; k++)
            results[k] =
                OP(SELECT, matches, input_of(t, INPUT_ATTACHMENT + 4 * index + k), results[k]);
    }
    return true;
}

static void read_attachment(Translator *t, Request *request, Value results[4]) {
    REQUIRE_THAT(t->model == SpvExecutionModelFragment, "only a fragment shader has attachments");
    Value offsets[3];
    read_options(t, request, 5, offsets);
    const Node *sample = &t->graph.nodes[request->operands[TEXTURE_SAMPLE]];
    const bool is_own =
        !request->multisampled || (sample->op == OP_INPUT && sample->detail == INPUT_SAMPLE_INDEX);
    if (is_own && read_own_sample(t, request, results)) return;
    const uint32_t first = min_uint(request->image->place.attachment, SPIRV_MAX_INPUT_ATTACHMENTS);
    t->facts.fetched_inputs |= (uint32_t)(low_bits(request->image->place.resource.count) << first);
    for (uint32_t k = 0; k < 2; k++)
        give(request, TEXTURE_PLACE + k, OP(TO_SIGNED, input_of(t, INPUT_X + k)));
    give(request, TEXTURE_LAYER, draw_value(t, offsetof(SpirvDrawValues, view_index)));
    call(t, request, CALL_FETCH, results);
}

static void find_size(Translator *t, SpvOp op, Request *request, Value results[4]) {
    if (op == SpvOpImageQuerySizeLod) give(request, TEXTURE_LEVEL, part(t, 4, 0));
    call(t, request, op == SpvOpImageQueryLevels ? CALL_LEVELS : CALL_SIZE, results);
    if (op == SpvOpImageQuerySamples) results[0] = results[3];
    if (request->axes == 1) results[1] = results[2];
    if (request->dim == SpvDimCube) results[2] = OP(UDIV, results[2], BITS(6));
}

static void combine(Translator *t, Object *result) {
    const Object *image = operand(t, 3), *sampler = operand(t, 4);
    REQUIRE_THAT(result->type->kind == SpvOpTypeSampledImage, "its type is no sampled image");
    result->place = image->place;
    result->place.sampler = sampler->place.sampler;
    result->values[PLACE_RESOURCE] = scalar_of(t, image, PLACE_RESOURCE);
    result->values[PLACE_SAMPLER] = scalar_of(t, sampler, PLACE_SAMPLER);
}

static void read_image(Translator *t, SpvOp op, Object *result) {
    Request request = request_for(t, operand(t, 3));
    Value results[4] = {0};
    if (request.dim == SpvDimSubpassData) {
        read_attachment(t, &request, results);
    } else if (op == SpvOpImageFetch || op == SpvOpImageRead) {
        address(t, &request, operand(t, 4), 5);
        call(t, &request, CALL_FETCH, results);
    } else if (op >= SpvOpImageQuerySizeLod && op != SpvOpImageQueryLod) {
        find_size(t, op, &request, results);
    } else {
        sample(t, op, &request, results);
    }
    REQUIRE_THAT(result->type->scalars <= 4, "its result is no scalar or vector");
    memcpy(result->values, results, result->type->scalars * sizeof(Value));
}

bool translate_image(Translator *t, Object *result) {
    const SpvOp op = op_of(t->words);
    if (op == SpvOpImageTexelPointer) {
        if (part(t, 5, 0) != VALUE_FALSE) REFUSE("choosing a sample is");
        result->place = (Place){SPACE_TEXEL, .image = operand(t, 3), .coordinate = operand(t, 4)};
    } else if (op == SpvOpSampledImage) {
        combine(t, result);
    } else if (op == SpvOpImageWrite) {
        write_texel(t);
    } else if ((op > SpvOpSampledImage && op <= SpvOpImageRead) ||
               (op >= SpvOpImageQuerySizeLod && op <= SpvOpImageQuerySamples)) {
        read_image(t, op, result);
    } else {
        return false;
    }
    return true;
}
