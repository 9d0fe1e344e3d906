#include "scenes/gltf/element.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "scenes/choice.h"
#include "scenes/gltf/reader.h"

void gltf_set_error(const GltfElement *element, tw_status status, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tw_error_set(element->reader->error, status, "%s%s%s", element->name,
                 element->name[0] ? ": " : "", message);
}

GltfQuote gltf_quote(const char *text) {
    GltfQuote quote = {{0}};
    const uint8_t *bytes = (const uint8_t *)text;
    size_t length = strnlen(text, sizeof quote.text - sizeof "...");
    while (length > 0 && (bytes[length] & 0xC0) == 0x80) length--; /* not inside a character */
    memcpy(quote.text, text, length);
    text_scrub(quote.text, '?', "");
    if (bytes[length]) memcpy(quote.text + length, "...", sizeof "...");
    return quote;
}

json_t *gltf_member(const GltfElement *element, const char *key) {
    json_t *member = json_object_get(element->json, key);
    return json_is_null(member) ? NULL : member;
}

bool gltf_require(const GltfElement *element, const char *key) {
    return gltf_member(element, key) || GLTF_FAIL(element, "%s is missing", key);
}

bool gltf_boolean(const GltfElement *element, const char *key, bool *value) {
    const json_t *member = gltf_member(element, key);
    if (!member) return true;
    if (!json_is_boolean(member)) return GLTF_FAIL(element, "%s must be true or false", key);
    *value = json_is_true(member);
    return true;
}

bool gltf_string(const GltfElement *element, const char *key, const char **value) {
    const json_t *member = gltf_member(element, key);
    if (!member) return true;
    if (!json_is_string(member)) return GLTF_FAIL(element, "%s must be a string", key);
    *value = json_string_value(member);
    return true;
}

/* glTF lets an integer be written as 3.0 or 3e0. Values stay below 2^53, so sums cannot wrap. */
static bool to_unsigned(const GltfElement *element, const char *key, const json_t *json,
                        uint64_t *value) {
    double number = json_number_value(json);
    if (!json_is_number(json) || number < 0 || number != floor(number)) {
        return GLTF_FAIL(element, "%s must be a whole number, 0 or more", key);
    }
    if (number >= 0x1p53) return GLTF_FAIL(element, "%s is too large", key);
    *value = (uint64_t)number;
    return true;
}

bool gltf_unsigned(const GltfElement *element, const char *key, uint64_t *value) {
    const json_t *member = gltf_member(element, key);
    return !member || to_unsigned(element, key, member, value);
}

bool gltf_numbers(const GltfElement *element, const char *key, size_t count, double *values) {
    const json_t *member = gltf_member(element, key);
    if (!member) return true;
    if (member == element->reader->unread) element->reader->unread = NULL;
    bool valid = count == 1 || json_array_size(member) == count;
    for (size_t i = 0; valid && i < count; i++) {
        const json_t *number = count == 1 ? member : json_array_get(member, i);
        valid = json_is_number(number);
        values[i] = json_number_value(number);
        if (fabs(values[i]) > FLT_MAX) return GLTF_FAIL(element, "%s is too large", key);
    }
    if (valid) return true;
    if (count == 1) return GLTF_FAIL(element, "%s must be a number", key);
    return GLTF_FAIL(element, "%s must be an array of %zu numbers", key, count);
}

bool gltf_factors(const GltfElement *element, const char *key, size_t count, double low,
                  double high, float *factors) {
    double values[4] = {0};
    if (!gltf_member(element, key)) return true;
    if (!gltf_numbers(element, key, count, values)) return false;
    for (size_t i = 0; i < count; i++) {
        factors[i] = (float)(values[i] < low ? low : values[i] > high ? high : values[i]);
    }
    return true;
}

bool gltf_keyword(const GltfElement *element, const char *key, const char *const *words,
                  uint32_t *value) {
    const char *word = NULL;
    if (!gltf_string(element, key, &word)) return false;
    if (!word) return true;
    char list[128] = "";
    for (uint32_t i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0) {
            *value = i;
            return true;
        }
        size_t length = strlen(list);
        const char *separator = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        snprintf(list + length, sizeof list - length, "%s%s", separator, words[i]);
    }
    return GLTF_FAIL(element, "%s is %s, not %s", key, gltf_quote(word).text, list);
}

const char *gltf_label(const GltfElement *element, const char *fallback) {
    const char *name = json_string_value(gltf_member(element, "name"));
    return name && name[0] ? name : fallback;
}

static bool make_child(const GltfElement *parent, const char *key, const char *subscript,
                       json_t *json, GltfElement *child) {
    *child = (GltfElement){.reader = parent->reader, .json = json};
    snprintf(child->name, sizeof child->name, "%.88s%s%.40s%.12s", parent->name,
             parent->name[0] ? "." : "", key, subscript);
    return !json || json_is_object(json) || GLTF_FAIL(child, "must be an object");
}

bool gltf_object(const GltfElement *element, const char *key, GltfElement *object) {
    return make_child(element, key, "", gltf_member(element, key), object);
}

bool gltf_extension(const GltfElement *element, const char *name, GltfElement *object) {
    GltfElement extensions;
    return gltf_object(element, "extensions", &extensions) &&
           gltf_object(&extensions, name, object);
}

bool gltf_length(const GltfElement *element, const char *key, uint32_t *length) {
    const json_t *member = gltf_member(element, key);
    if (member && !json_is_array(member)) return GLTF_FAIL(element, "%s must be an array", key);
    *length = (uint32_t)json_array_size(member); /* the limit on a file's size bounds it */
    return true;
}

bool gltf_item(const GltfElement *element, const char *key, uint32_t index, GltfElement *item) {
    char subscript[16];
    snprintf(subscript, sizeof subscript, "[%" PRIu32 "]", index);
    json_t *json = json_array_get(gltf_member(element, key), index);
    if (!make_child(element, key, subscript, json, item)) return false;
    item->index = index;
    return true;
}

bool gltf_index(const GltfElement *element, const char *key, const json_t *value, const char *array,
                uint32_t *index) {
    uint64_t number;
    uint32_t length;
    if (!to_unsigned(element, key, value, &number) ||
        !gltf_length(&element->reader->root, array, &length)) {
        return false;
    }
    if (number >= length) {
        return GLTF_FAIL(element, "%s refers to %s[%" PRIu64 "], which does not exist", key, array,
                         number);
    }
    *index = (uint32_t)number;
    return true;
}

bool gltf_follow(const GltfElement *element, const char *key, const char *array,
                 GltfElement *target) {
    *target = (GltfElement){.reader = element->reader};
    const json_t *member = gltf_member(element, key);
    uint32_t index;
    return !member || (gltf_index(element, key, member, array, &index) &&
                       gltf_item(&element->reader->root, array, index, target));
}

bool gltf_choose(const GltfElement *root, const char *array, const char *option, const char *choice,
                 uint32_t *index) {
    uint32_t count;
    if (!gltf_length(root, array, &count)) return false;
    const char **names = gltf_allocate(root, count + 1, sizeof *names);
    bool done = names != NULL;
    for (uint32_t i = 0; done && i < count; i++) {
        GltfElement item;
        done = gltf_item(root, array, i, &item);
        if (done) names[i] = gltf_label(&item, NULL);
    }
    done = done &&
           load_choose((Choices){option, array, names, count}, choice, index, root->reader->error);
    free((void *)names);
    return done;
}
