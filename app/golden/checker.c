#include "app/golden/checker.h"

#include <string.h>

#include "app/files/frame_path.h"

static void unload(Checker *checker) {
    session_close(&checker->session);
    document_close(&checker->warnings);
    checker->drawn = NULL;
}

void checker_close(Checker *checker) {
    unload(checker);
    launch_forget(&checker->program);
}

void checker_run_program(Checker *checker, const GoldenSuite *suite, const GoldenCase *test) {
    const SuiteSection *section = test->section;
    if (!section->program || checker->program.section == section) return;
    checker_close(checker);
    const uint32_t threads = section->options.run.host.threads;
    launch_program(&checker->program, suite, section, checker->temporary,
                   threads ? threads : checker->threads);
}

static void keep_warning(void *stream, const char *message) {
    fwrite(message, 1, strlen(message) + 1, stream);
}

static void keep_input(void *checker, const char *path, const char *role) {
    fprintf(((Checker *)checker)->inputs.stream, "%s%c%s%c", path, 0, role, 0);
}

static bool is_same_point(tw_dvec3 a, tw_dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Whether the session has played an earlier frame of the same sequence, with the same camera. */
static bool leads_up_to(const Checker *checker, const GoldenCase *test, const RunRequest *request) {
    const GoldenCase *drawn = checker->drawn;
    const Camera *before = &checker->session.request.camera.given, *now = &request->camera.given;
    return drawn && drawn->section == test->section && drawn->source == test->source &&
           drawn->view == test->view && drawn->image == test->image && drawn->frame < test->frame &&
           !test->section->program && is_same_point(before->eye, now->eye) &&
           is_same_point(before->target, now->target);
}

/* A frame's pixels do not depend on the frames before it, but its figures do. So those are played
   only if a figure is wanted, and then only once for all the cases of a sequence. */
bool checker_draw(Checker *checker, const GoldenCase *test, RunRequest request, FILE *stats,
                  tw_error *error) {
    Session *session = &checker->session;
    const SuiteSection *section = test->section;
    if (!request.host.threads) request.host.threads = checker->threads;
    request.load.inputs = (FileSink){keep_input, checker};
    if (section->program) {
        if (!frame_path(checker->program.captures, test->frame, checker->capture, error))
            return false;
        request.scene = checker->capture;
        request.frames = 1;
    }
    const bool needs_figures = section->budget_count || stats,
               continues = needs_figures && leads_up_to(checker, test, &request);
    const uint32_t last = request.frames - 1,
                   own = section->is_sequence ? last : 0, /* the first frame of its statistics */
        first = continues       ? checker->drawn->frame + 1
                : needs_figures ? 0
                                : own;
    checker->drawn = NULL;
    if (!session_can_reuse(session, &request)) {
        unload(checker);
        if (!document_open(&checker->warnings, error)) return false;
        checker->sink = (Warnings){keep_warning, checker->warnings.stream};
        session->warnings = &checker->sink;
    }
    if (!continues && !session_prepare(session, &request, error)) return false;
    session->name = test->name;
    session->request.frames = request.frames;
    bool done = session_play(session, first, own, error);
    session->stats = stats;
    done = done && session_play(session, own, last + 1, error);
    session->stats = NULL;
    if (done) checker->drawn = test;
    return done;
}
