/* A report as JSON, in both directions. */
#include <stdlib.h>
#include <string.h>

#include "app/compare/report.h"
#include "app/report/json.h"
#include "base/integers.h"
#include "base/require.h"

enum { REPORT_FORMAT = 1 };

static const char *const match_names[MATCH_COUNT] = {"same", "different", "resized", "new",
                                                     "missing"};

static json_t *describe_texts(const char *const *texts, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++) array = json_push(array, json_text(texts[i]));
    return array;
}

static json_t *describe_object(const Culprit *culprit) {
    return json_pack("{sI sI so so}", "id", (json_int_t)culprit->object, "pixels",
                     (json_int_t)culprit->pixels, "node",
                     json_text(culprit->object ? culprit->name : NULL), "material",
                     json_text(culprit->object ? culprit->material : NULL));
}

static json_t *describe_draw(const Culprit *culprit) {
    return json_pack("{sI sI so so so sI sI sb}", "pass", (json_int_t)culprit->pass, "draw",
                     (json_int_t)culprit->draw, "name", json_text(culprit->name), "pass_name",
                     json_text(culprit->pass_name), "shader", json_text(culprit->material),
                     "pixels", (json_int_t)culprit->pixels, "shown_pixels",
                     (json_int_t)culprit->shown_pixels, "shader_changed", culprit->shader_changed);
}

static json_t *put_findings(json_t *row, const CaseReport *test) {
    const Comparison *comparison = &test->comparison;
    row = json_put(row, "comparison", json_string(match_names[comparison->match]));
    if (comparison->match != MATCH_NO_ACTUAL) row = json_put(row, "hash", json_hash(test->hash));
    if (comparison_has_difference(comparison)) {
        row = json_put(row, "differing_pixels",
                       json_integer((json_int_t)comparison->difference.pixels));
        row = json_put(row, "largest_difference", json_integer(comparison->difference.largest));
    }
    json_t *objects = json_array(), *draws = json_array(), *budgets = json_array();
    for (uint32_t i = 0; i < test->culprit_count; i++) {
        if (test->culprits[i].pass) {
            draws = json_push(draws, describe_draw(&test->culprits[i]));
        } else {
            objects = json_push(objects, describe_object(&test->culprits[i]));
        }
    }
    for (uint32_t i = 0; i < test->budget_count; i++) {
        const BudgetReport *budget = &test->budgets[i];
        budgets = json_push(budgets, json_pack("{so so so sb}", "counter", json_text(budget->name),
                                               "value", json_figure(budget->value),
                                               budget->at_least ? "at_least" : "at_most",
                                               json_figure(budget->limit), "met", budget->met));
    }
    return json_put(json_put(json_put(row, "objects", objects), "draws", draws), "budgets",
                    budgets);
}

static json_t *describe_details(const CaseReport *test) {
    const Comparison *comparison = &test->comparison;
    return json_pack(
        "{si si sf so so s[iiii] s[ii] sI si}", "index", (int)test->index, "line", (int)test->line,
        "seconds", test->seconds, "command", json_text(test->command), "expected_hash",
        json_hash(test->expected_hash), "sizes", (int)comparison->width, (int)comparison->height,
        (int)comparison->expected_width, (int)comparison->expected_height, "largest_at",
        (int)comparison->difference.largest_x, (int)comparison->difference.largest_y,
        "masked_pixels", (json_int_t)comparison->masked_pixels, "unlisted_culprits",
        (int)test->unlisted_culprits);
}

static json_t *describe_case(const CaseReport *test, JsonDetail detail) {
    json_t *row = json_pack("{so ss so so}", "name", json_text(test->name), "status",
                            outcome_names[test->outcome], "message", json_text(test->message),
                            "expected", json_text(test->expected)),
           *pictures = json_object();
    if (test->compared) row = put_findings(row, test);
    row = json_put(row, "warnings", describe_texts(test->warnings, test->warning_count));
    if (test->output_count)
        row = json_put(row, "output", describe_texts(test->output, test->output_count));
    for (PictureRole role = 0; role < ROLE_COUNT; role++) {
        const char *saved = test->pictures[role].saved;
        if (saved) pictures = json_put(pictures, role_names[role], json_text(saved));
    }
    row = json_put(row, "pictures", pictures);
    return detail == JSON_WHOLE ? json_put(row, "details", describe_details(test)) : row;
}

bool report_json(FILE *stream, const Report *report, JsonDetail detail, tw_error *error) {
    const Tally tally = report_tally(report);
    json_t *head = json_pack("{si so}", "format", REPORT_FORMAT, "suite", json_text(report->title)),
           *cases = json_array();
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        head = json_put(head, outcome_names[outcome], json_integer(tally.count[outcome]));
    head = json_put(head, "unused", describe_texts(report->unused, report->unused_count));
    if (detail == JSON_WHOLE) {
        head = json_put(head, "details",
                        json_pack("{s[II] si}", "shard", (json_int_t)report->shard,
                                  (json_int_t)report->shard_count, "unrecorded",
                                  (int)report->unrecorded_count));
    }
    for (uint32_t i = 0; i < report->case_count; i++)
        cases = json_push(cases, describe_case(&report->cases[i], detail));
    return json_write_rows(stream, head, "cases", cases, error);
}

/* In reading, a member that is missing or of another type is empty or zero. */

static const char *text_of(Report *report, const json_t *value) {
    return json_is_string(value) ? report_keep(report, json_string_value(value)) : "";
}

static const char *text_at(Report *report, const json_t *object, const char *key) {
    return text_of(report, json_object_get(object, key));
}

static uint64_t count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static uint32_t number_at(const json_t *object, const char *key) {
    return (uint32_t)count_at(object, key);
}

static uint32_t element_at(const json_t *object, const char *key, size_t index) {
    return (uint32_t)json_integer_value(json_array_get(json_object_get(object, key), index));
}

static uint64_t hash_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? strtoull(text, NULL, 16) : 0;
}

/* The place of the member's text among the names, or else `count`. */
static uint32_t choice_at(const json_t *object, const char *key, const char *const *names,
                          uint32_t count) {
    const char *text = json_string_value(json_object_get(object, key));
    for (uint32_t i = 0; text && i < count; i++) {
        if (strcmp(text, names[i]) == 0) return i;
    }
    return count;
}

/* Room for an element for each of the array's. `*count` is 0 if memory runs out. */
static void *allocate_for(Report *report, const json_t *array, size_t element_size,
                          uint32_t *count) {
    void *elements = pool_allocate(&report->pool, json_array_size(array) * element_size);
    report->out_of_memory |= !elements;
    *count = elements ? (uint32_t)json_array_size(array) : 0;
    return elements;
}

static const char **read_texts(Report *report, const json_t *array, uint32_t *count) {
    const char **texts = allocate_for(report, array, sizeof *texts, count);
    for (uint32_t i = 0; i < *count; i++) texts[i] = text_of(report, json_array_get(array, i));
    return texts;
}

static void read_culprits(Report *report, const json_t *row, CaseReport *test) {
    const bool are_draws = json_array_size(json_object_get(row, "draws"));
    const json_t *array = json_object_get(row, are_draws ? "draws" : "objects");
    test->culprits = allocate_for(report, array, sizeof *test->culprits, &test->culprit_count);
    for (uint32_t i = 0; i < test->culprit_count; i++) {
        const json_t *each = json_array_get(array, i);
        test->culprits[i] = (Culprit){count_at(each, "pixels"),
                                      number_at(each, "id"),
                                      number_at(each, "pass"),
                                      number_at(each, "draw"),
                                      count_at(each, "shown_pixels"),
                                      text_at(report, each, are_draws ? "name" : "node"),
                                      text_at(report, each, are_draws ? "shader" : "material"),
                                      text_at(report, each, "pass_name"),
                                      json_is_true(json_object_get(each, "shader_changed"))};
    }
}

static void read_budgets(Report *report, const json_t *array, CaseReport *test) {
    test->budgets = allocate_for(report, array, sizeof *test->budgets, &test->budget_count);
    for (uint32_t i = 0; i < test->budget_count; i++) {
        const json_t *each = json_array_get(array, i), *least = json_object_get(each, "at_least");
        test->budgets[i] =
            (BudgetReport){text_at(report, each, "counter"), least != NULL,
                           json_is_true(json_object_get(each, "met")),
                           json_number_value(least ? least : json_object_get(each, "at_most")),
                           json_number_value(json_object_get(each, "value"))};
    }
}

static void read_findings(Report *report, const json_t *row, Match match, CaseReport *test) {
    const json_t *details = json_object_get(row, "details");
    test->compared = true;
    test->comparison = (Comparison){
        match,
        element_at(details, "sizes", 0),
        element_at(details, "sizes", 1),
        element_at(details, "sizes", 2),
        element_at(details, "sizes", 3),
        {count_at(row, "differing_pixels"), number_at(row, "largest_difference"),
         element_at(details, "largest_at", 0), .largest_y = element_at(details, "largest_at", 1)},
        count_at(details, "masked_pixels")};
    test->hash = hash_at(row, "hash");
    test->expected_hash = hash_at(details, "expected_hash");
    test->unlisted_culprits = min_uint(number_at(details, "unlisted_culprits"), INT32_MAX);
    for (PictureRole role = 0; role < ROLE_COUNT; role++) {
        if (json_object_get(json_object_get(row, "pictures"), role_names[role]))
            test->pictures[role].path = "";
    }
    read_culprits(report, row, test);
    read_budgets(report, json_object_get(row, "budgets"), test);
}

static bool read_case(Report *report, const json_t *row, tw_error *error) {
    const json_t *details = json_object_get(row, "details");
    const Outcome outcome = choice_at(row, "status", outcome_names, OUTCOME_COUNT);
    const Match match = choice_at(row, "comparison", match_names, MATCH_COUNT);
    REQUIRE(outcome != OUTCOME_COUNT && json_is_string(json_object_get(row, "name")),
            "a case lacks its name or its status");
    CaseReport *test =
        report_add_case(report, text_at(report, row, "name"), text_at(report, row, "expected"));
    if (!test) return TW_OUT_OF_MEMORY(error);
    test->outcome = outcome;
    test->message = text_at(report, row, "message");
    test->index = min_uint(number_at(details, "index"), INT32_MAX);
    test->line = min_uint(number_at(details, "line"), INT32_MAX);
    test->seconds = json_number_value(json_object_get(details, "seconds"));
    if (json_is_string(json_object_get(details, "command")))
        test->command = text_at(report, details, "command");
    test->warnings = read_texts(report, json_object_get(row, "warnings"), &test->warning_count);
    test->output = read_texts(report, json_object_get(row, "output"), &test->output_count);
    if (match != MATCH_COUNT) read_findings(report, row, match, test);
    return true;
}

static bool read_document(Report *report, const json_t *document, tw_error *error) {
    const json_t *details = json_object_get(document, "details"),
                 *cases = json_object_get(document, "cases"),
                 *unused = json_object_get(document, "unused");
    REQUIRE(json_is_object(details) && json_is_array(cases), "it holds no results of Tilewright's");
    REQUIRE(count_at(document, "format") == REPORT_FORMAT,
            "its format needs a newer Tilewright; this one reads format %d", REPORT_FORMAT);
    report->title = text_at(report, document, "suite");
    report->shard = element_at(details, "shard", 0);
    report->shard_count = element_at(details, "shard", 1);
    report->unrecorded_count += number_at(details, "unrecorded");
    REQUIRE(report->shard <= report->shard_count && !report->shard == !report->shard_count,
            "there is no shard %u of %u", report->shard, report->shard_count);
    for (size_t i = 0; i < json_array_size(unused); i++)
        report_add_unused(report, text_of(report, json_array_get(unused, i)));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        if (!read_case(report, json_array_get(cases, i), error)) return false;
    }
    return !report->out_of_memory || TW_OUT_OF_MEMORY(error);
}

bool report_read_json(Report *report, const char *text, size_t size, tw_error *error) {
    json_error_t cause;
    json_t *document = json_loadb(text, size, 0, &cause);
    REQUIRE(document, "line %d: %s", cause.line, cause.text);
    const bool read = read_document(report, document, error);
    json_decref(document);
    return read;
}
