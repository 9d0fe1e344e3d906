/* The committed validation page is what the command writes. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/cli/run.h"
#include "tests/golden/fixtures.h"

START_TEST(the_validation_page_is_current) {
    ck_assert_int_eq(
        symlink(source_path("docs/validation.md").text, scratch_path("committed.md").text), 0);
    RUN_OK("validate -o page.md");
    char *fresh = read_text("page.md", NULL);
    char *committed = read_text("committed.md", NULL);
    size_t line = 0;
    for (size_t i = 0; fresh[i] && fresh[i] == committed[i]; i++) {
        if (fresh[i] == '\n') line = i + 1;
    }
    ck_assert_msg(strcmp(fresh, committed) == 0,
                  "run 'tilewright validate -o docs/validation.md'; it now has: %.*s",
                  (int)strcspn(fresh + line, "\n"), fresh + line);
    free(fresh);
    free(committed);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_validation_page_is_current);
}
