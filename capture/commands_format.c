/* The fields of passes and transfers. The backend, its settings and whatever watches a pass are the
   player's to choose, and a composition is only a promise, so none of them is stored. */
#include "capture/format.h"

static const RecordKind RECORDS[COMMAND_HOST] = {
    [COMMAND_PASS] = RECORD_PASS,         [COMMAND_DISPATCH] = RECORD_DISPATCH,
    [COMMAND_COPY] = RECORD_COPY,         [COMMAND_BLIT] = RECORD_BLIT,
    [COMMAND_RESOLVE] = RECORD_RESOLVE,   [COMMAND_CLEAR] = RECORD_CLEAR,
    [COMMAND_DOWNLOAD] = RECORD_DOWNLOAD,
};

RecordKind record_kind_of(CommandKind kind) {
    return RECORDS[kind];
}

CommandKind command_kind_of(RecordKind kind) {
    CommandKind command = 0;
    while (command < COMMAND_HOST && RECORDS[command] != kind) command++;
    return command;
}

void code_region(Coder *coder, tw_region *region) {
    CODE_OBJECT(coder, OBJECT_TEXTURE, region->texture);
    CODE(coder, region->level);
    CODE(coder, region->x);
    CODE(coder, region->y);
    CODE(coder, region->layer);
    CODE(coder, region->width);
    CODE(coder, region->height);
    CODE(coder, region->layers);
}

static void code_transfer(Coder *coder, CommandKind kind, Transfer *transfer) {
    if (kind != COMMAND_CLEAR) code_region(coder, &transfer->from);
    if (kind != COMMAND_DOWNLOAD) code_region(coder, &transfer->to);
    if (kind == COMMAND_RESOLVE) CODE(coder, transfer->resolve);
    if (kind == COMMAND_CLEAR) code_floats(coder, transfer->color, 4);
    if (kind != COMMAND_BLIT) return;
    CODE(coder, transfer->filter);
    for (int axis = 0; axis < 3; axis++) CODE(coder, transfer->flip[axis]);
}

/* The three kinds of attachment have these fields in common, and so does a tw_subresource the
   first three. */
#define CODE_IMAGE(coder, image) \
    CODE_OBJECT(coder, OBJECT_TEXTURE, (image)->texture); \
    CODE(coder, (image)->level); \
    CODE(coder, (image)->layer)
#define CODE_ATTACHMENT(coder, attachment) \
    CODE_IMAGE(coder, attachment); \
    CODE(coder, (attachment)->load); \
    CODE(coder, (attachment)->store)

static void code_color(Coder *coder, tw_color_attachment *color) {
    CODE_ATTACHMENT(coder, color);
    CODE(coder, color->format);
    code_floats(coder, color->clear, 4);
    CODE(coder, color->resolve);
    CODE(coder, color->sampled_later);
    CODE_IMAGE(coder, &color->resolved);
}

static void code_depth(Coder *coder, tw_depth_attachment *depth) {
    if (depth->occlusion)
        (void)CODER_FAIL(coder, TW_ERROR_UNSUPPORTED, "a capture cannot hold preloaded HTILE");
    CODE_ATTACHMENT(coder, depth);
    CODE(coder, depth->absent);
    CODE(coder, depth->reversed);
    CODE(coder, depth->has_clear);
    CODE_FLOAT(coder, depth->clear);
}

static void code_stencil(Coder *coder, tw_stencil_attachment *stencil) {
    CODE_ATTACHMENT(coder, stencil);
    CODE(coder, stencil->enabled);
    CODE(coder, stencil->clear);
}

static void code_pass(Coder *coder, tw_pass_desc *pass) {
    CODE_LABEL(coder, pass->label);
    CODE(coder, pass->width);
    CODE(coder, pass->height);
    CODE(coder, pass->samples);
    code_rect(coder, &pass->area);
    CODE(coder, pass->keeps_non_finite);
    for (int i = 0; i < TW_MAX_COLORS; i++) code_color(coder, &pass->colors[i]);
    code_depth(coder, &pass->depth);
    code_stencil(coder, &pass->stencil);
    for (int i = 0; i < TW_MAX_LOCALS; i++) CODE(coder, pass->locals[i]);
    tw_draw *draws = CODE_ARRAY(coder, pass->draws, pass->draw_count, UINT32_MAX);
    for (uint32_t i = 0; i < pass->draw_count && !coder_failed(coder); i++) {
        code_draw(coder, &draws[i], i ? &draws[i - 1] : NULL);
        if (coder_failed(coder)) tw_error_prefix(coder->error, "draw %u", i);
    }
}

void code_command(Coder *coder, GpuCommand *command) {
    if (command->kind == COMMAND_PASS) {
        code_pass(coder, &command->pass);
    } else if (command->kind == COMMAND_DISPATCH) {
        code_dispatch(coder, &command->dispatch);
    } else {
        code_transfer(coder, command->kind, &command->transfer);
    }
}

_Static_assert(TW_MAX_COLORS == 8 && TW_MAX_LOCALS == 4 && SPIRV_LOCATIONS == 16 &&
                   SPIRV_MAX_INPUT_ATTACHMENTS == 8,
               "format 1 has arrays of these lengths");
