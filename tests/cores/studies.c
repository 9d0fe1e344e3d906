#include "tests/cores/studies.h"

#include <string.h>

Study study_of(StudyFunction *simulate, StudyRequest request) {
    Study study;
    tw_error error = {0};
    ck_assert_msg(simulate(&request, &study, &error), "%s", error.message);
    return study;
}

Study study_of_text(StudyFunction *simulate, const char *text, const char *gpus) {
    const TestPath path = write_scratch("mine.txt", text, strlen(text));
    return study_of(simulate, (StudyRequest){.subject = path.text, .gpus = gpus});
}

void expect_refusal(StudyFunction *simulate, const char *text, const char *message) {
    const TestPath path = write_scratch("mine.txt", text, strlen(text));
    Study study;
    tw_error error = {0};
    ck_assert(!simulate(&(StudyRequest){.subject = path.text, .gpus = "vega64"}, &study, &error));
    ck_assert_msg(strstr(error.message, message), "no '%s' in: %s", message, error.message);
    study_free(&study);
}

void add_tests(TCase *tests) {
    add_model_tests(tests);
    add_queue_tests(tests);
    add_command_tests(tests);
}
