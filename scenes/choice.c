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

/* UINT64_MAX unless the word is all digits. */
static uint64_t number_in(const char *word) {
    return word[0] && !word[strspn(word, "0123456789")] ? strtoull(word, NULL, 10) : UINT64_MAX;
}

bool load_choose(Choices choices, const char *choice, uint32_t *index, tw_error *error) {
    for (*index = 0; *index < choices.count; ++*index) {
        if (choices.names[*index] && strcmp(choices.names[*index], choice) == 0) return true;
    }
    const uint64_t number = number_in(choice);
    if (number < choices.count) {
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

static bool node_is_named(const SceneNode *node, const char *word) {
    return node->number != SCENE_NONE && strcmp(node->name, word) == 0;
}

static uint32_t nodes_named(const void *owner, const char *word) {
    const Scene *scene = owner;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) count += node_is_named(&scene->nodes[i], word);
    return count;
}

static bool hide_nodes(Scene *scene, const char *word) {
    const bool by_name = nodes_named(scene, word) > 0;
    const uint64_t number = number_in(word);
    bool found = false;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        SceneNode *node = &scene->nodes[i];
        if (by_name ? node_is_named(node, word)
                    : node->number != SCENE_NONE && (uint64_t)node->number == number)
            found = node->hidden_by_user = true;
    }
    return found;
}

bool load_hide(Scene *scene, const char *const *words, uint32_t count, tw_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (hide_nodes(scene, words[i])) continue;
        char word[256];
        snprintf(word, sizeof word, "%s", words[i]);
        text_scrub(word, '?', "");
        return TW_FAIL(error, TW_ERROR_INVALID,
                       "--hide %s: the scene has no such node; `tilewright info` lists them", word);
    }
    return true;
}

/* Counts the items that have a name. */
typedef uint32_t NameCounter(const void *owner, const char *word);

/* A number gets leading zeros while some item has it for a name. */
static char *unique_word(const char *name, uint32_t number, NameCounter *count, const void *owner) {
    if (name[0] && count(owner, name) == 1) return strdup(name);
    for (int digits = 1;; digits++) {
        char *word;
        if (asprintf(&word, "%0*" PRIu32, digits, number) < 0) return NULL;
        if (!count(owner, word)) return word;
        free(word);
    }
}

static uint32_t choices_named(const void *owner, const char *word) {
    const SceneChoices *choices = owner;
    uint32_t count = strcmp(word, "all") == 0; /* --animation takes that to mean every one */
    for (uint32_t i = 0; i < choices->count; i++)
        count += strcmp(choices->items[i].name, word) == 0;
    return count;
}

char *choice_word(const SceneChoices *choices, uint32_t item) {
    return unique_word(choices->items[item].name, choices->items[item].index, choices_named,
                       choices);
}

char *choice_word_for_node(const Scene *scene, uint32_t node) {
    return unique_word(scene->nodes[node].name, (uint32_t)scene->nodes[node].number, nodes_named,
                       scene);
}
