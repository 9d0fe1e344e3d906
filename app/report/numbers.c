#include "app/report/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Numeral numeral_fixed(double number, int decimals) {
    if (!isfinite(number)) return (Numeral){"-"};
    char plain[32];
    snprintf(plain, sizeof plain, "%.*f", decimals, number);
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

Numeral numeral_short(double number) {
    if (!isfinite(number)) return numeral_fixed(number, 0);
    static const char *const prefixes[] = {"", "k", "M", "G"};
    size_t prefix = 0;
    for (; prefix < 3 && fabs(number) >= (prefix ? 999.5 : 1e4); prefix++) number /= 1000;
    if (fabs(number) >= 999.5 && !prefix) return numeral_fixed(number, 0);
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.3g%s", number, prefixes[prefix]);
    return numeral;
}
