/* How every fallible call reports: it returns false or NULL and fills a tw_error. */
#ifndef TILEWRIGHT_ERROR_H
#define TILEWRIGHT_ERROR_H

#include <stdbool.h>

#ifdef __cplusplus
#define TW_API extern "C" __attribute__((visibility("default")))
#else
#define TW_API __attribute__((visibility("default")))
#endif
#define TW_MUST_CHECK __attribute__((warn_unused_result))
#define TW_PRINTF(text, first) __attribute__((format(printf, text, first)))

typedef enum tw_status {
    TW_OK,
    TW_ERROR_INVALID,     /* an argument or a file breaks a rule, which the message names */
    TW_ERROR_UNSUPPORTED, /* valid, but beyond what Tilewright does */
    TW_ERROR_MEMORY,
    TW_ERROR_SYSTEM, /* a file or a thread could not be had */
} tw_status;

typedef struct tw_error {
    tw_status status;
    char message[1024]; /* one line, no final period */
} tw_error;

/* Fills `error` unless it is NULL. */
TW_API void tw_error_set(tw_error *error, tw_status status, const char *format, ...)
    TW_PRINTF(3, 4);

/* Puts the formatted text and ": " in front of the message, to say where the error arose. */
TW_API void tw_error_prefix(tw_error *error, const char *format, ...) TW_PRINTF(2, 3);

/* `return TW_FAIL(error, status, ...);` fills the error and returns false. */
#define TW_FAIL(...) (tw_error_set(__VA_ARGS__), false)
#define TW_OUT_OF_MEMORY(error) TW_FAIL(error, TW_ERROR_MEMORY, "out of memory")

#endif
