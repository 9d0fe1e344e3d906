#include "app/report/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static Numeral group_digits(const char *plain) {
    const size_t whole = strcspn(plain, ".");
    Numeral numeral = {0};
    for (size_t i = 0, length = 0; plain[i]; i++) {
        if (i && i < whole && (whole - i) % 3 == 0 && plain[i - 1] != '-') {
            numeral.text[length++] = ',';
        }
        numeral.text[length++] = plain[i];
    }
    return numeral;
}

Numeral numeral_whole(uint64_t number) {
    char plain[32];
    snprintf(plain, sizeof plain, "%" PRIu64, number);
    return group_digits(plain);
}

Numeral numeral_fixed(double number, int decimals) {
    if (!isfinite(number)) return (Numeral){"-"};
    char plain[32];
    snprintf(plain, sizeof plain, "%.*f", decimals, number);
    return group_digits(plain);
}

Numeral numeral_brief(double number) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    size_t power = 0;
    for (; fabs(number) >= 999.5 && power + 1 < sizeof prefixes / sizeof *prefixes; power++)
        number /= 1000;
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.3g%s", number, prefixes[power]);
    return numeral;
}

Numeral numeral_short(double number) {
    const bool in_full = !isfinite(number) || (fabs(number) >= 999.5 && fabs(number) < 1e4);
    return in_full ? numeral_fixed(number, 0) : numeral_brief(number);
}
