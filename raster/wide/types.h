/* The wide types, LANES 32-bit lanes each. Arithmetic, bitwise operators and casts between them
   (which keep the bits) are the compiler's own. */
#ifndef RASTER_WIDE_TYPES_H
#define RASTER_WIDE_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Forced inlining is what specializes a kernel for its constant arguments. The portable build is a
   reference and a last resort, and is not worth the compile time. */
#ifdef TW_TARGET_PORTABLE
#define WIDE static inline
#define UNROLLED
#else
#define WIDE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")
#endif

enum { FOURS = LANES / 4 }; /* groups of four lanes in a vector; in shading each is a quad */

/* A window is as many words of an image as a vector can pick from in a step or two. */
enum { WINDOW_COLUMNS = 8, WINDOW_ROWS = LANES == 16 ? 4 : 2 };

typedef float vf __attribute__((vector_size(LANES * 4)));
typedef int32_t vi __attribute__((vector_size(LANES * 4)));
typedef uint32_t vu __attribute__((vector_size(LANES * 4))); /* wraps on overflow */
typedef int16_t vh __attribute__((vector_size(LANES * 4)));  /* two halves to a lane */

#endif
