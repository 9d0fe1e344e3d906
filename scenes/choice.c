#include "scenes/choice.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static void list_choices(Choices choices, char *list, size_t size) {
    for (uint32_t i = 0; i < choices.count; i++) {
        const char *name = choices.names[i];
        const size_t length = strlen(list);
        if (length > 200) {
            snprintf(list + length, size - length, " ... %" PRIu32, choices.count - 1);
            return;
        }
        snprintf(list + length, size - length, "%s%" PRIu32 "%s%.60s%s", length ? ", " : "", i,
                 name ? " (" : "", name ? name : "", name ? ")" : "");
    }
}

bool load_choose(Choices choices, const char *choice, uint32_t *index, tw_error *error) {
    for (*index = 0; *index < choices.count; ++*index) {
        if (choices.names[*index] && strcmp(choices.names[*index], choice) == 0) return true;
    }
    const unsigned long long number = strtoull(choice, NULL, 10);
    if (choice[0] && !choice[strspn(choice, "0123456789")] && number < choices.count) {
        *index = (uint32_t)number;
        return true;
    }
    char list[320] = "", message[1024];
    list_choices(choices, list, sizeof list);
    snprintf(message, sizeof message, "%s %.252s: the file has %s %s", choices.option, choice,
             choices.count ? "only" : "no", choices.count ? list : choices.plural);
    text_scrub(message, '?', "");
    return TW_FAIL(error, TW_ERROR_INVALID, "%s", message);
}
