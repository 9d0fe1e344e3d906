/* The wide types, LANES 32-bit lanes each. Arithmetic, bitwise operators and casts between them
   (which keep the bits) are the compiler's own. */
#ifndef RASTER_WIDE_TYPES_H
#define RASTER_WIDE_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WIDE static inline __attribute__((always_inline))

enum { QUADS = LANES / 4 }; /* groups of four lanes in a vector */

typedef float vf __attribute__((vector_size(LANES * 4)));
typedef int32_t vi __attribute__((vector_size(LANES * 4)));
typedef uint32_t vu __attribute__((vector_size(LANES * 4))); /* wraps on overflow */
typedef int16_t vh __attribute__((vector_size(LANES * 4)));  /* two halves to a lane */

#endif
