#include "scenes/polygons/scanner.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { EXACT_DIGITS = 15, MOST_EXPONENT = 400, MOST_FLOAT_EXPONENT = 38 };

/* Any control character is a space, such as the one with which DOS ends a file. So are a no-break
 * space and a byte-order mark. */
size_t scanner_space_length(const char *text) {
    if ((unsigned char)*text <= ' ') return *text != '\n' && *text != 0;
    if (*text == '\\') return text[1] == '\n' ? 2 : 0;
    if (*text == '\xC2') return text[1] == '\xA0' ? 2 : 0;
    return *text == '\xEF' && strncmp(text, TEXT_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

char scanner_skip_unusual_spaces(Scanner *scanner) {
    for (size_t length; (length = scanner_space_length(scanner->at)); scanner->at += length) {
        scanner->line += *scanner->at == '\\';
    }
    return *scanner->at;
}

bool scanner_next_line(Scanner *scanner) {
    if (*scanner->at != '\n') scanner->at = strchrnul(scanner->at, '\n');
    if (!*scanner->at) return false;
    scanner->at++;
    scanner->line++;
    return true;
}

bool scanner_find_word(Scanner *scanner) {
    while (scanner_line_is_done(scanner)) {
        if (!scanner_next_line(scanner)) return false;
    }
    return true;
}

Word scanner_word(Scanner *scanner) {
    scanner_peek(scanner);
    const char *start = scanner->at, *end = start;
    while (!scanner_ends_word(end)) end++;
    scanner->at = end;
    return (Word){start, (size_t)(end - start)};
}

void scanner_name(Scanner *scanner, ScannedName *name) {
    scanner_peek(scanner);
    const char *start = scanner->at, *end = start;
    for (Word word; (word = scanner_word(scanner)).length;) end = word.text + word.length;
    size_t length = (size_t)(end - start);
    if (length >= sizeof name->text) length = sizeof name->text - 1;
    memcpy(name->text, start, length);
    name->text[length] = 0;
}

bool scanner_cut_comment(char *name) {
    for (char *at = name; *at; at++) {
        if (!strchr(" \t", *at) || at[1] != '#') continue;
        *at = 0;
        text_trim(name);
        return true;
    }
    return false;
}

/* C libraries spell these "nan", "-nan(ind)", "Infinity", "1.#QNAN" or "-1.#INF00". */
static bool scan_non_finite(Scanner *scanner, ScannedNumber *number) {
    Scanner ahead = *scanner;
    const Word word = scanner_word(&ahead);
    char text[24] = "";
    if (word.length >= sizeof text) return false;
    for (size_t i = 0; i < word.length; i++) text[i] = text_lower(word.text[i]);
    static const char *const spellings[] = {"nan", "nan(*", "inf", "infinity", "1.#[iqs]*"};
    bool known = false;
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        known |= fnmatch(spellings[i], text + (*text == '-' || *text == '+'), 0) == 0;
    if (!known) return false;
    const float value = !strstr(text, "inf") ? NAN : *text == '-' ? -INFINITY : INFINITY;
    *number = (ScannedNumber){value, value};
    *scanner = ahead;
    return true;
}

/* It is exact up to 10^22. */
static double power_of_ten(int exponent) {
    double power = 1, square = 10;
    for (; exponent; exponent /= 2, square *= square) power *= exponent % 2 ? square : 1;
    return power;
}

/* `at` is after the "e". Returns the end of the exponent, or NULL if there is none. */
static const char *apply_exponent(const char *at, ScannedNumber *number) {
    const bool negative = *at == '-';
    at += negative || *at == '+';
    if (!scanner_is_digit(*at)) return NULL;
    int exponent = 0;
    for (; scanner_is_digit(*at); at++) {
        if (exponent < MOST_EXPONENT) exponent = exponent * 10 + (*at - '0');
    }
    if (number->value == 0) return at;
    const double power = power_of_ten(exponent);
    number->value = negative ? number->value / power : number->value * power;
    number->stepwise *= (float)(negative ? 1 / power : power);
    if (exponent > MOST_FLOAT_EXPONENT) number->stepwise = (float)number->value;
    return at;
}

/* `at` is after the decimal point. Returns the end of the digits. */
static const char *add_fraction(const char *at, ScannedNumber *number) {
    static const double units[EXACT_DIGITS + 1] = {1,     1e-1,  1e-2,  1e-3, 1e-4,  1e-5,
                                                   1e-6,  1e-7,  1e-8,  1e-9, 1e-10, 1e-11,
                                                   1e-12, 1e-13, 1e-14, 1e-15};
    int64_t digits = 0;
    int count = 0;
    for (; scanner_is_digit(*at) && count < EXACT_DIGITS; count++)
        digits = digits * 10 + (*at++ - '0');
    double unit = units[count], fraction = (double)digits * unit;
    number->stepwise += (float)fraction;
    for (; scanner_is_digit(*at); at++) {
        unit *= 0.1;
        fraction += (*at - '0') * unit;
    }
    number->value += fraction;
    return at;
}

bool scanner_number(Scanner *scanner, ScannedNumber *number) {
    const char sign = scanner_peek(scanner);
    const char *start = scanner->at + (sign == '-' || sign == '+'), *at = start;
    double whole = 0;
    for (; scanner_is_digit(*at); at++) whole = whole * 10 + (*at - '0');
    ScannedNumber read = {whole, (float)whole};
    if (*at == '.' || *at == ',') {
        if (at[1] == '#' || (at == start && !scanner_is_digit(at[1])))
            return scan_non_finite(scanner, number);
        at = add_fraction(at + 1, &read);
    }
    if (at == start) return scan_non_finite(scanner, number);
    if (*at == 'e' || *at == 'E') at = apply_exponent(at + 1, &read);
    if (!at || !(scanner_ends_word(at) || *at == '#')) return false;
    /* Signs are as good as random, so a product is faster than a branch. */
    const float factor = (float)(1 - 2 * (sign == '-'));
    *number = (ScannedNumber){read.value * factor, read.stepwise * factor};
    scanner->at = at;
    return true;
}

bool scanner_fail(const Scanner *scanner, const char *format, ...) {
    char cause[sizeof scanner->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return TW_FAIL(scanner->error, TW_ERROR_INVALID, "line %" PRIu64 ": %s", scanner->line, cause);
}

bool scanner_expected(Scanner *scanner, const char *expected) {
    const Word found = scanner_word(scanner);
    if (!scanner_peek(scanner))
        return scanner_fail(scanner, "truncated: it ends where %s should be", expected);
    if (!found.length) return scanner_fail(scanner, "the line ends where %s should be", expected);
    return scanner_fail(scanner, "\"%.*s\" is not %s", WORD_QUOTED(found), expected);
}
