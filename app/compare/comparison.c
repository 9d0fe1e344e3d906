#include "app/compare/comparison.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/require.h"

/* People paint a mask in white on black, or in any color on a transparent layer. */
static uint64_t flag_painted(const tw_pixels *mask, bool *painted) {
    const size_t count = (size_t)mask->width * mask->height;
    const uint8_t(*pixels)[4] = mask->data;
    bool is_layer = false;
    for (size_t i = 0; i < count; i++) is_layer |= pixels[i][3] == 0;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        painted[i] = is_layer ? pixels[i][3] : pixels[i][0] | pixels[i][1] | pixels[i][2];
        total += painted[i];
    }
    return total;
}

static bool use_mask(const char *path, const tw_pixels *mask, Comparison *comparison,
                     bool **ignored, tw_error *error) {
    REQUIRE(mask->width == comparison->width && mask->height == comparison->height,
            "the mask %s is %ux%u and the picture %ux%u", path, mask->width, mask->height,
            comparison->width, comparison->height);
    const size_t count = (size_t)mask->width * mask->height;
    if (!(*ignored = malloc(count * sizeof **ignored))) return TW_OUT_OF_MEMORY(error);
    comparison->masked_pixels = flag_painted(mask, *ignored);
    REQUIRE(comparison->masked_pixels < count,
            "the mask %s hides every pixel; what is to be compared must be black or transparent",
            path);
    return true;
}

/* The caller frees `*ignored`, even after a failure. */
static bool read_mask(const char *path, Comparison *comparison, bool **ignored, tw_error *error) {
    tw_pixels mask;
    const bool done =
        picture_read(path, &mask, error) && use_mask(path, &mask, comparison, ignored, error);
    picture_free(&mask);
    return done;
}

bool comparison_make(Comparison *comparison, const tw_pixels *expected, const tw_pixels *actual,
                     const MatchOptions *options, ChangesWanted wanted, tw_pixels *changes,
                     tw_error *error) {
    *changes = (tw_pixels){0};
    *comparison = (Comparison){MATCH_OTHER_SIZE, actual->width, actual->height, expected->width,
                               .expected_height = expected->height};
    if (!expected->data || !actual->data) {
        comparison->match = actual->data ? MATCH_NO_EXPECTED : MATCH_NO_ACTUAL;
        return true;
    }
    const bool one_size = expected->width == actual->width && expected->height == actual->height;
    bool *ignored = NULL;
    bool done =
        !one_size || !options->mask || read_mask(options->mask, comparison, &ignored, error);
    const DifferenceRules rules = {options->tolerance, !options->hidden_color, ignored};
    if (done && one_size) {
        comparison->difference = picture_compare_with(expected, actual, rules);
        comparison->match =
            comparison->difference.pixels > options->tolerated_pixels ? MATCH_DIFFERS : MATCH_SAME;
    }
    if (done && (comparison->match != MATCH_SAME || wanted == CHANGES_ALWAYS))
        done = picture_mark_changes(expected, actual, rules, changes, error);
    free(ignored);
    return done;
}

Mismatch comparison_describe(const Comparison *comparison) {
    Mismatch made;
    if (comparison->match == MATCH_OTHER_SIZE) {
        snprintf(made.text, sizeof made.text, "the picture is %ux%u and the golden %ux%u",
                 comparison->width, comparison->height, comparison->expected_width,
                 comparison->expected_height);
    } else {
        snprintf(made.text, sizeof made.text,
                 "%" PRIu64 " of %" PRIu64 " pixels differ, by up to %u",
                 comparison->difference.pixels,
                 (uint64_t)comparison->width * comparison->height - comparison->masked_pixels,
                 comparison->difference.largest);
    }
    return made;
}
