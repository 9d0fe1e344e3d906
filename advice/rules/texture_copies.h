/* Copies of a texture or a view that are compressed, or have mipmaps. Each is sampled as the
   original is, and is NULL if it could not be made. */
#ifndef ADVICE_RULES_TEXTURE_COPIES_H
#define ADVICE_RULES_TEXTURE_COPIES_H

#include "advice/temporaries.h"
#include "tilewright/context.h"

bool texture_can_be_compressed(const tw_texture *texture);

/* To BC1, or BC3 if it has alpha, or BC4 or BC5 if it has one or two channels. */
tw_texture *texture_compressed_copy(Temporaries *made, tw_context *context,
                                    const tw_texture *texture);

bool texture_can_have_mipmaps(const tw_texture *texture);

/* Its levels are made from the first. A compressed texture's get as many bits a texel as it has. */
tw_texture *texture_mipmapped_copy(Temporaries *made, tw_context *context,
                                   const tw_texture *texture);

#endif
