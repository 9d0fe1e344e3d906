#include "app/profile/validation.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/options/options.h"
#include "base/require.h"

bool validation_measure(Session *session, FrameFigures *measured, tw_error *error,
                        const char *format, ...) {
    char line[512], *words[sizeof line / 2], *rest;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    REQUIRE(length < (int)sizeof line, "the line is too long");
    int count = 0;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    Options options;
    if (!options_parse(&options, (OptionSyntax){OPTIONS_DRAWING, 1}, count, words, NULL, error) ||
        !session_run(session, NULL, &options.run, error))
        return false;
    figures_of_frame(measured, &options.run.gpu, &session->frame);
    return true;
}

static bool measure(Session *session, const Claim *claim, const ClaimRun *run,
                    FrameFigures *measured, tw_error *error) {
    return run->bare ? bare_measure(run->bare, measured, error)
                     : validation_measure(session, measured, error, "%s %s", claim->options,
                                          run->options ? run->options : "");
}

static double apply(ClaimFormula formula, double a, double b) {
    switch (formula) {
    case FORMULA_MIB:
        return a / BYTES_PER_MIB;
    case FORMULA_SAVED_MIB_RATE:
        return (a - b) * FIGURES_HERTZ / BYTES_PER_MIB;
    case FORMULA_SAVED_GB_RATE:
        return (a - b) * FIGURES_HERTZ * 1e-9;
    case FORMULA_CHANGE:
        return 100 * (b - a) / a;
    case FORMULA_RATIO:
        return a / b;
    default:
        return NAN;
    }
}

bool validation_agrees(const Claim *claim, double ours) {
    const double expected = claim->expected, neutral = claim->formula == FORMULA_RATIO;
    switch (claim->match) {
    case MATCH_SIZE:
        return fabs(ours / expected - 1) * 100 <= CLAIM_TOLERANCE;
    case MATCH_POINTS:
        return fabs(ours - expected) <= CLAIM_TOLERANCE;
    case MATCH_DIRECTION:
        return (ours - neutral) * (expected - neutral) > 0;
    default:
        return ours <= expected;
    }
}

bool validation_try(Session *session, const Claim *claim, Trial *trial, tw_error *error) {
    *trial = (Trial){0};
    FrameFigures measured;
    for (int i = 0; i < 2 && claim->runs[i].figure; i++) {
        const ClaimRun *run = &claim->runs[i];
        if (!measure(session, claim, run, &measured, error)) {
            tw_error_prefix(error, "row %s", claim->id);
            return false;
        }
        trial->values[i] = figures_get(&measured, run->figure);
    }
    trial->ours = apply(claim->formula, trial->values[0], trial->values[1]);
    trial->agrees = validation_agrees(claim, trial->ours);
    return true;
}

static void write_result(FILE *page, const Claim *claim, const Trial *trial) {
    static const char *const units[] = {[FORMULA_MIB] = " MiB",
                                        [FORMULA_SAVED_MIB_RATE] = " MiB/s",
                                        [FORMULA_SAVED_GB_RATE] = " GB/s",
                                        [FORMULA_CHANGE] = "%",
                                        [FORMULA_RATIO] = ""};
    const char *verdict = claim->match == MATCH_DIRECTION ? "Same direction" : "Agrees";
    fprintf(page, "| %s | %s | %s | %s | ", claim->id, claim->experiment, claim->source,
            claim->published);
    fprintf(page, claim->formula == FORMULA_CHANGE ? "%+.1f" : "%.2f", trial->ours);
    fprintf(page, "%s | %s |\n", units[claim->formula], trial->agrees ? verdict : "**Disagrees**");
}

static void write_method(FILE *page, const Claim *claim, const Trial *trial) {
    fprintf(page, "| %s | ", claim->id);
    if (claim->options) {
        fprintf(page, "`%s`", claim->options);
    } else {
        fprintf(page, "No draws, at %ux%d on `mali-g71` without AFBC",
                bare_width(claim->runs[0].bare), BARE_HEIGHT);
    }
    for (int i = 0; i < 2 && claim->runs[i].figure; i++) {
        const ClaimRun *run = &claim->runs[i];
        fprintf(page, "%s`%s` %s", i ? "; " : " | ", run->figure,
                numeral_short(trial->values[i]).text);
        if (run->options) fprintf(page, " with `%s`", run->options);
        if (run->bare) fprintf(page, " in %s", bare_describe(run->bare));
    }
    fprintf(page, " | %s |\n", claim->note && trial->agrees ? claim->note : "");
}

typedef struct Verdicts {
    uint32_t tried, agreeing, by_direction;
} Verdicts;

static Verdicts count_verdicts(const Trial *trials, bool arithmetic) {
    Verdicts count = {0};
    for (uint32_t i = 0; i < claim_count; i++) {
        if (!claims[i].formula || claims[i].arithmetic != arithmetic) continue;
        count.tried++;
        count.agreeing += trials[i].agrees;
        count.by_direction += trials[i].agrees && claims[i].match == MATCH_DIRECTION;
    }
    return count;
}

static void write_results(FILE *page, const char *title, const Trial *trials, bool arithmetic) {
    fprintf(page,
            "\n## %s\n\n| # | Comparison | Source | Published | Ours | Verdict "
            "|\n|---|---|---|---|---|---|\n",
            title);
    for (uint32_t i = 0; i < claim_count; i++) {
        if (claims[i].formula && claims[i].arithmetic == arithmetic)
            write_result(page, &claims[i], &trials[i]);
    }
}

static void write_page(FILE *page, const Trial *trials) {
    const Verdicts experiments = count_verdicts(trials, false), sums = count_verdicts(trials, true);
    fprintf(
        page,
        "# Validation\n\n"
        "Published results beside Tilewright's, as `tilewright validate -o docs/validation.md` "
        "writes them.\n\n"
        "- Of %u experiments, %u agree in size, %u agree only in direction and %u disagree.\n"
        "- Of %u arithmetic checks, %u agree. Their figures follow from the picture's size, so "
        "they "
        "test the model's sums and say nothing of a real frame.\n"
        "- Published results that cannot be tried: %u.\n\n"
        "\"Agrees\" is within %d%% (for a change, %d points) or inside a published limit. "
        "\"Same direction\" asks only for the right sign, as the published scene is not ours, and "
        "some of our scenes were built to show the effect. "
        "No constant is fitted to these figures. Bytes are [modeled](profile.md), and all "
        "else is counted.\n",
        experiments.tried, experiments.agreeing - experiments.by_direction,
        experiments.by_direction, experiments.tried - experiments.agreeing, sums.tried,
        sums.agreeing, claim_count - experiments.tried - sums.tried, CLAIM_TOLERANCE,
        CLAIM_TOLERANCE);
    write_results(page, "Experiments", trials, false);
    write_results(page, "Arithmetic checks", trials, true);
    fputs("\n## Where we disagree\n\n", page);
    for (uint32_t i = 0; i < claim_count; i++) {
        if (!claims[i].formula || trials[i].agrees) continue;
        fprintf(page, "- **%s.** %s.\n", claims[i].id,
                claims[i].note ? claims[i].note : "We do not know why");
    }
    fputs("\n## Method\n\nThe options are those of `tilewright profile`, and the figures have "
          "their names in its CSV; k is a thousand and M a million. With `--backend`, use `render "
          "--stats -`.\n\n"
          "| # | Run | Figures | Note |\n|---|---|---|---|\n",
          page);
    for (uint32_t i = 0; i < claim_count; i++) {
        if (claims[i].formula) write_method(page, &claims[i], &trials[i]);
    }
    fputs("\n## Not tried\n\n| # | Experiment | Source | Published | Why not |\n"
          "|---|---|---|---|---|\n",
          page);
    for (const Claim *claim = claims; claim < claims + claim_count; claim++) {
        if (claim->formula) continue;
        fprintf(page, "| %s | %s | %s | %s | %s |\n", claim->id, claim->experiment, claim->source,
                claim->published, claim->note);
    }
    fputs("\n## Sources\n\nK2 and K3 were measured on a Mali-G76. N10 and V7 are vendors' figures "
          "as the press reported them; N1, N2 and V4 are from experiments by others.\n\n"
          "| Key | Source |\n|---|---|\n",
          page);
    for (size_t i = 0; claim_sources[i][0]; i++) {
        fprintf(page, "| %s | %s |\n", claim_sources[i][0], claim_sources[i][1]);
    }
}

bool validation_write(FILE *page, tw_error *error) {
    Trial *trials = calloc(claim_count, sizeof *trials);
    if (!trials) return TW_OUT_OF_MEMORY(error);
    Session session = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < claim_count; i++) {
        done = !claims[i].formula || validation_try(&session, &claims[i], &trials[i], error);
    }
    if (done) write_page(page, trials);
    session_close(&session);
    free(trials);
    return done;
}
