#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "web/libc/resolv.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

int b64_ntop(const unsigned char *bytes, size_t size, char *text, size_t room) {
    size_t length = 0;
    if ((size + 2) / 3 * 4 >= room) return -1;
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++) group = group << 8 | (i + k < size ? bytes[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            text[length++] = (char)(i + k <= size ? digits[group >> (18 - 6 * k) & 63] : '=');
    }
    text[length] = 0;
    return (int)length;
}

int b64_pton(const char *text, unsigned char *bytes, size_t room) {
    uint8_t values[256] = {0}; /* each plus 1 */
    for (uint8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = (uint8_t)(i + 1);
    uint32_t pending = 0, bits = 0, padding = 0;
    size_t size = 0;
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        if (isspace(*c)) continue;
        if (*c == '=') {
            padding++;
            continue;
        }
        if (padding || !values[*c]) return -1;
        pending = pending << 6 | (values[*c] - 1U);
        bits += 6;
        if (bits < 8) continue;
        if (size == room) return -1;
        bits -= 8;
        bytes[size++] = (uint8_t)(pending >> bits);
        pending &= (1U << bits) - 1;
    }
    return bits < 6 && 2 * padding == bits && !pending ? (int)size : -1;
}
