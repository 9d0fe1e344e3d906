/* What the command line asks of `profile`. */
#ifndef APP_PROFILE_REQUEST_H
#define APP_PROFILE_REQUEST_H

#include <stdbool.h>

typedef enum ProfileFormat {
    PROFILE_TEXT,
    PROFILE_JSON,
    PROFILE_CSV,
    PROFILE_HTML,
    PROFILE_FORMAT_COUNT
} ProfileFormat;

typedef struct ProfileOptions {
    const char *gpus, *sweep; /* as typed, or NULL */
    unsigned backends;        /* TW_ON_... bits that a GPU must have one of; 0 takes any */
    bool has_format;
    ProfileFormat format;
} ProfileOptions;

#endif
