/* Lossless framebuffer compression. Vendors publish block sizes and ratios but not their bit
   streams, so the sizes here follow the hardware and the streams are this project's own.

   A block is a rectangle of 32-bit words, each coded as four 8-bit channels. A surface with wider
   pixels or several samples is coded one plane of words at a time. */
#ifndef HARDWARE_CODERS_CODERS_H
#define HARDWARE_CODERS_CODERS_H

#include "tilewright/gpu.h"

typedef enum Coder {
    CODER_NONE,        /* 8x8: raw, with no fast clear */
    CODER_PASCAL,      /* 8x8: 8:1, 4:1, 2:1 or raw */
    CODER_DCC,         /* 8x8: Vega's deltas, in steps of 32 bytes */
    CODER_DCC_TEXTURE, /* 8x8: pieces of at most 64 bytes that a texture unit decodes alone */
    CODER_RDNA4,       /* 16x8: as CODER_DCC on a larger block, whose size is assumed */
    CODER_AFBC,        /* 16x16: sixteen 4x4 parts behind a 16-byte header; no fast clear */
    CODER_COUNT
} Coder;

enum { CODER_MAX_WORDS = 256, CODER_MAX_BYTES = 4 * CODER_MAX_WORDS, CODER_MAX_KEY_BYTES = 16 };

typedef struct CoderShape {
    uint32_t width, height; /* in words; each divides 16 */
    uint32_t key_bits;      /* metadata that is stored for each block, apart from its body */
} CoderShape;

CoderShape coder_shape(Coder coder);

/* The best ratio that a block's size reaches. With no bytes, its key alone says it is clear. */
tw_block_mode coded_block_mode(uint32_t coded, uint32_t raw);
const char *block_mode_name(tw_block_mode mode);

typedef struct CoderInput {
    const uint32_t *words;  /* the block's top left */
    size_t stride;          /* words from one row to the next */
    uint32_t width, height; /* words left before the surface's edges, where the last one repeats */
    const uint32_t *clear;  /* the surface's fast-clear value, or NULL */
} CoderInput;

typedef struct CodedSize {
    uint32_t bytes; /* of the body, as memory moves it; never more than the raw block */
    uint8_t key;    /* its first byte, which is all of it but for AFBC */
} CodedSize;

typedef struct CodedBlock {
    CodedSize size;
    uint8_t key[CODER_MAX_KEY_BYTES];
    uint8_t body[CODER_MAX_BYTES];
} CodedBlock;

/* The size that coder_encode gives, without packing the bits. */
CodedSize coder_measure(Coder coder, const CoderInput *input);

/* What a texture unit fetches of a CODER_DCC_TEXTURE block to decode one of its four 4x4 parts. */
typedef struct CodedPiece {
    uint32_t offset, bytes;     /* in the body */
    uint32_t first_part, parts; /* that it holds, counted row by row */
} CodedPiece;

enum { CODER_TEXTURE_RAW_KEY = 63 };

CodedPiece coder_texture_piece(uint8_t key, uint32_t part);

void coder_encode(Coder coder, const CoderInput *input, CodedBlock *block);

/* Writes the whole block, row after row. It reads only the key and the body that the key
   implies. */
void coder_decode(Coder coder, const CodedBlock *block, uint32_t clear, uint32_t *words);

#endif
