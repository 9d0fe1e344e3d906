/* ETC1S under BasisLZ supercompression, from the KTX 2.0 specification's two appendices on it.

   An ETC1S block is an ETC1 block whose halves are alike. BasisLZ keeps a codebook of the blocks'
   colors (endpoints) and one of their texels' indices (selectors) for the whole file. A slice is
   one level's color or alpha, as a Huffman-coded place in each codebook for each block. */
#ifndef IMAGES_BASIS_ETC1S_H
#define IMAGES_BASIS_ETC1S_H

#include "images/container.h"

/* Writes every level, the largest first: ETC2 RGB blocks, or RGBA8 texels if there are two slices,
   since no ETC2 block holds the second exactly. */
TW_MUST_CHECK bool etc1s_transcode(const Container *container, uint8_t *levels, tw_error *error);

#endif
