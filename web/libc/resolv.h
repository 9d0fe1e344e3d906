/* glibc's base64 coder, which Emscripten's C library lacks. */
#ifndef WEB_LIBC_RESOLV_H
#define WEB_LIBC_RESOLV_H

#include <stddef.h>

/* Both give the length of the result, or -1 if it does not fit or the text is malformed. */
int b64_ntop(const unsigned char *bytes, size_t size, char *text, size_t room);
int b64_pton(const char *text, unsigned char *bytes, size_t room);

#endif
