/* The caller's thread works too, so its rounding and denormal modes must not reach a pixel. */
#ifndef BASE_FLOAT_MODE_H
#define BASE_FLOAT_MODE_H

#include <fenv.h>

/* Returns the caller's modes, for fesetenv. */
static inline fenv_t float_mode_reset(void) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

#endif
