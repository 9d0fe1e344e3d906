#include "app/lesson/links.h"

#include <string.h>

#include "base/require.h"

/* An address may hold parentheses, as long as they pair up. */
static const char *end_of_target(const char *at) {
    for (int depth = 0; *at && !strchr(" {}`", *at); at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth < 0) return at;
    }
    return NULL;
}

bool link_find(const char *text, Link *link) {
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (in_code || *text != '[') continue;
        const char *words = text + 1, *close = words + strcspn(words, "[]");
        const char *end =
            close > words && !strncmp(close, "](", 2) ? end_of_target(close + 2) : NULL;
        if (!end) continue;
        const char *target = close + 2;
        *link = (Link){text,
                       end + 1,
                       words,
                       target,
                       (int)(close - words),
                       (int)(end - target),
                       !strncasecmp(target, "https://", 8) || !strncasecmp(target, "http://", 7)};
        return true;
    }
    return false;
}

bool links_write_as_text(FILE *stream, const char *text, tw_error *error) {
    for (Link link; link_find(text, &link); text = link.end) {
        REQUIRE(link.is_address ||
                    (link.target_length && (int)strcspn(link.target, ":/.)") == link.target_length),
                "a link leads to https://..., http://... or a lesson's name, not to '%.*s'",
                link.target_length, link.target);
        fprintf(stream, "%.*s%.*s", (int)(link.start - text), text, link.words_length, link.words);
        if (link.is_address) fprintf(stream, " (%.*s)", link.target_length, link.target);
    }
    fputs(text, stream);
    return true;
}
