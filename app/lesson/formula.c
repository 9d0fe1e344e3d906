#include "app/lesson/formula.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/report/numbers.h"
#include "base/values.h"
#include "images/picture.h"

enum { DEEPEST = 32 };

typedef struct Parser {
    const Lesson *lesson;
    const LessonRun *row;
    const char *next;
    bool modeled;
    tw_error *error;
} Parser;

static bool take(Parser *parser, const char *token) {
    parser->next += strspn(parser->next, " \t");
    const size_t length = strlen(token);
    if (strncmp(parser->next, token, length) != 0) return false;
    parser->next += length;
    return true;
}

static bool expected(Parser *parser, const char *what) {
    if (!*parser->next)
        return TW_FAIL(parser->error, TW_ERROR_INVALID, "expected %s at the end", what);
    return TW_FAIL(parser->error, TW_ERROR_INVALID, "expected %s at '%s'", what, parser->next);
}

static bool expect(Parser *parser, const char *token) {
    return take(parser, token) || expected(parser, token);
}

static const char *take_name(Parser *parser, size_t *length) {
    const char *name = parser->next += strspn(parser->next, " \t");
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_') parser->next++;
    *length = (size_t)(parser->next - name);
    return name;
}

static const LessonRun *take_run(Parser *parser) {
    size_t length;
    const char *name = take_name(parser, &length);
    return lesson_find_run(parser->lesson, name, length, parser->error);
}

/* In a table, a comparison with one run is one with the row's. */
static bool read_comparison(Parser *parser, const char *name, size_t length, double *value) {
    static const char *const words[] = {"changed", "psnr"};
    static const NameTable names = {"function", 2, names_describe_word, words};
    uint32_t function;
    if (!names_find(&names, name, length, &function, parser->error)) return false;
    const LessonRun *a = take_run(parser), *b = parser->row;
    if (!a) return false;
    if (take(parser, ",")) {
        b = take_run(parser);
        if (!b) return false;
    }
    if (!b) return expected(parser, "a comma and a second run");
    if (!a->picture.data || !b->picture.data || a->picture.width != b->picture.width ||
        a->picture.height != b->picture.height) {
        return TW_FAIL(parser->error, TW_ERROR_INVALID,
                       "%s and %s do not draw pictures of one size", a->name, b->name);
    }
    const PictureDifference difference = picture_compare(&a->picture, &b->picture, 0);
    *value = function ? difference.psnr : (double)difference.pixels;
    return expect(parser, ")");
}

static tw_description describe_figure(const void *rows, uint32_t index) {
    return (tw_description){.name = ((const Figure *)rows)[index].name};
}

static bool read_figure(Parser *parser, double *value) {
    size_t length;
    const char *name = take_name(parser, &length);
    if (!length) return expected(parser, "a number or RUN.FIGURE");
    if (take(parser, "(")) return read_comparison(parser, name, length, value);
    const LessonRun *run = parser->row;
    if (take(parser, ".")) {
        run = lesson_find_run(parser->lesson, name, length, parser->error);
        if (!run) return false;
        name = take_name(parser, &length);
    }
    if (!run) {
        return TW_FAIL(parser->error, TW_ERROR_INVALID,
                       "outside a table a figure names its run, as in RUN.%.*s", (int)length, name);
    }
    const NameTable names = {"figure", run->figure_count, describe_figure, run->figures};
    uint32_t index;
    if (!names_find(&names, name, length, &index, parser->error)) {
        tw_error_prefix(parser->error, "run %s", run->name);
        return false;
    }
    *value = run->figures[index].value;
    parser->modeled |= figure_is_modeled(&run->figures[index]);
    return true;
}

static bool read_operand(Parser *parser, double *value) {
    parser->next += strspn(parser->next, " \t");
    const size_t length = strspn(parser->next, "0123456789.");
    if (!length) return read_figure(parser, value);
    char digits[32];
    if (snprintf(digits, sizeof digits, "%.*s", (int)length, parser->next) >= (int)sizeof digits ||
        !value_number(digits, value)) {
        return expected(parser, "a number");
    }
    parser->next += length;
    return true;
}

/* A sum that is under way, at one depth of parentheses. */
typedef struct Sum {
    double total, term;
    bool divides; /* the term, by the next operand */
} Sum;

static bool read_expression(Parser *parser, double *value) {
    Sum sums[DEEPEST] = {{.term = 1}}, *sum = sums;
    for (;;) {
        if (take(parser, "(")) {
            if (++sum == sums + DEEPEST) return expected(parser, "fewer parentheses");
            *sum = (Sum){.term = 1};
            continue;
        }
        if (take(parser, "-")) {
            sum->term = -sum->term;
            continue;
        }
        if (!read_operand(parser, value)) return false;
        for (;; sum--) {
            sum->term = sum->divides ? sum->term / *value : sum->term * *value;
            *value = sum->total + sum->term;
            if (sum == sums || !take(parser, ")")) break;
        }
        sum->divides = take(parser, "/");
        if (sum->divides || take(parser, "*")) continue;
        const bool adds = take(parser, "+");
        if (!adds && !take(parser, "-")) return sum == sums || expected(parser, ")");
        *sum = (Sum){*value, adds ? 1 : -1, false};
    }
}

/* Whole numbers in full, and others to three digits. */
static void format_number(Cell *cell, double number, const char *suffix) {
    const double size = fabs(number);
    if (isinf(number)) {
        snprintf(cell->text, sizeof cell->text, "%s\xE2\x88\x9E", number < 0 ? "-" : "");
        return;
    }
    int decimals = 0;
    for (double limit = 99.95; fabs(size - round(size)) > 1e-9 && size < limit && decimals < 6;
         limit /= 10)
        decimals++;
    snprintf(cell->text, sizeof cell->text, "%.32s%s", numeral_fixed(number, decimals).text,
             isfinite(number) ? suffix : "");
}

static void format_bytes(Cell *cell) {
    static const char *const suffixes[] = {" B", " KiB", " MiB", " GiB"};
    double number = cell->value;
    uint32_t power = 0;
    for (; fabs(number) >= 1024 && power < 3; power++) number /= 1024;
    format_number(cell, number, suffixes[power]);
}

static bool read_unit(Parser *parser, Cell *cell) {
    static const char *const words[CELL_UNIT_COUNT] = {NULL, "bytes", "percent", "times"};
    static const NameTable names = {"unit", CELL_UNIT_COUNT, names_describe_word, words};
    size_t length;
    const char *name = take_name(parser, &length);
    uint32_t unit;
    if (!names_find(&names, name, length, &unit, parser->error)) return false;
    cell->unit = (CellUnit)unit;
    if (unit == CELL_BYTES) format_bytes(cell);
    if (unit == CELL_PERCENT) format_number(cell, cell->value * 100, "%");
    if (unit == CELL_TIMES) format_number(cell, cell->value, "\xC3\x97");
    return true;
}

static bool read_cell(Parser *parser, Cell *cell) {
    if (!read_expression(parser, &cell->value)) return false;
    cell->unit = CELL_PLAIN;
    format_number(cell, cell->value, "");
    return true;
}

static bool read_end(Parser *parser, const char *otherwise) {
    parser->next += strspn(parser->next, " \t");
    return !*parser->next || expected(parser, otherwise);
}

bool formula_evaluate(const Lesson *lesson, const LessonRun *row, const char *text, Cell *cell,
                      bool *modeled, tw_error *error) {
    Parser parser = {lesson, row, text, .error = error};
    if (!read_cell(&parser, cell) || (take(&parser, "as ") && !read_unit(&parser, cell)))
        return false;
    *modeled |= parser.modeled;
    return read_end(&parser, "+, -, *, / or 'as UNIT'");
}

static bool is_named(const char *word, size_t length, const char *name) {
    return strncasecmp(word, name, length) == 0 && !name[length];
}

bool formula_reads(const char *text, const LessonRun *run, const Figure *figure) {
    for (Parser parser = {.next = text}; *parser.next;) {
        size_t length;
        const char *name = take_name(&parser, &length);
        if (!length && *parser.next) parser.next++;
        bool is_own = length > 0;
        if (length && take(&parser, ".")) {
            is_own = is_named(name, length, run->name);
            name = take_name(&parser, &length);
        }
        if (is_own && is_named(name, length, figure->name)) return true;
    }
    return false;
}

typedef struct Relation {
    const char *sign;
    bool less, equal, greater;
} Relation;

static const Relation *take_relation(Parser *parser) {
    static const Relation relations[] = {{"<=", true, true, false},  {">=", false, true, true},
                                         {"==", false, true, false}, {"=", false, true, false},
                                         {"<", true, false, false},  {">", false, false, true}};
    for (size_t i = 0; i < sizeof relations / sizeof *relations; i++) {
        if (take(parser, relations[i].sign)) return &relations[i];
    }
    return NULL;
}

bool formula_check(const Lesson *lesson, const char *text, Verdict *verdict, tw_error *error) {
    static const char signs[] = "<, <=, ==, >= or >";
    Parser parser = {lesson, NULL, text, .error = error};
    *verdict = (Verdict){.holds = true, .side_count = 1};
    if (!read_cell(&parser, verdict->sides)) return false;
    for (const Relation *relation; (relation = take_relation(&parser));) {
        if (verdict->side_count == CLAIM_MAX_SIDES) return expected(&parser, "a shorter claim");
        Cell *side = &verdict->sides[verdict->side_count++];
        if (!read_cell(&parser, side)) return false;
        const double a = side[-1].value, b = side->value;
        verdict->holds &= (relation->less && a < b) || (relation->equal && a == b) ||
                          (relation->greater && a > b);
    }
    return verdict->side_count > 1 ? read_end(&parser, signs) : expected(&parser, signs);
}
