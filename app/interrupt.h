/* Holds off Ctrl-C and its kin while temporary files exist, so that none is left behind. */
#ifndef APP_INTERRUPT_H
#define APP_INTERRUPT_H

#include "tilewright/error.h"

/* From now on a signal is only noted. The same signal again ends the process at once. */
void interrupt_defer(void);

/* Fails if a signal has come. */
TW_MUST_CHECK bool interrupt_check(tw_error *error);

/* Ends the process with the signal that came, if one did. */
void interrupt_deliver(void);

#endif
