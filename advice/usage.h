/* Which of a frame's commands read and write each image, and so whose contents are needed when. An
   image is one level and layer of a texture. */
#ifndef ADVICE_USAGE_H
#define ADVICE_USAGE_H

#include "base/table.h"
#include "runner/command_list.h"

typedef struct ImageUse {
    uint32_t command;
    uint32_t level, first_layer, end_layer; /* counted in the base texture */
    bool reads, writes, replaces;           /* as in TexelUse */
    bool is_whole, by_host;
} ImageUse;

typedef struct TextureUsage {
    tw_texture *base;
    bool is_written;
    /* The frame reads another of its size and format without writing that one. The two may change
       places from frame to frame, as a history buffer's do. */
    bool has_twin;
    ImageUse *uses; /* in order; only if it is written */
    uint32_t use_count;
} TextureUsage;

typedef struct Usage {
    TextureUsage *textures;
    uint32_t texture_count;
    Table numbers; /* from 1, by base */
} Usage;

/* The picture counts as read after the last command. Free the result even if this fails. */
TW_MUST_CHECK bool usage_find(Usage *usage, const CommandList *list, tw_error *error);
void usage_free(Usage *usage);

bool usage_is_written(const Usage *usage, const tw_texture *texture);

/* The nearest use by another command, or NULL. */
const ImageUse *usage_after(const Usage *usage, tw_subresource image, uint32_t command);
const ImageUse *usage_before(const Usage *usage, tw_subresource image, uint32_t command);

/* Whether what the image holds after the command may be read, in this frame or the next. */
bool usage_is_needed_after(const Usage *usage, tw_subresource image, uint32_t command);

/* Whether any of a written texture's contents pass from one frame to the next. */
bool usage_is_carried(const TextureUsage *texture);

/* Notes that a pass which loads and stores the image has been shown not to depend on the load. */
void usage_forget_load(Usage *usage, tw_subresource image, uint32_t command);

/* The same image as its base texture has it, so that two can be compared. */
tw_subresource image_in_base(tw_subresource image);
bool images_are_same(tw_subresource a, tw_subresource b);

#endif
