/* Turns a section into its cases: one for each scene, view, image and checked frame. */
#ifndef APP_GOLDEN_EXPAND_H
#define APP_GOLDEN_EXPAND_H

#include "app/golden/keys.h"

/* Also sets the section's `goldens`. */
TW_MUST_CHECK bool expand_section(GoldenSuite *suite, SuiteSection *section, KeyList keys,
                                  tw_error *error);

#endif
