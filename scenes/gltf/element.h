/* Typed access to the JSON document. Every failure sets the reader's error and names the element.
 */
#ifndef SCENES_GLTF_ELEMENT_H
#define SCENES_GLTF_ELEMENT_H

#include <jansson.h>
#include <stdint.h>

#include "tilewright/error.h"

typedef struct GltfReader GltfReader;

/* A JSON object and its place. An absent one has no `json`, and reads as if it had no members. */
typedef struct GltfElement {
    GltfReader *reader;
    json_t *json;
    uint32_t index; /* in its array */
    char name[144]; /* such as "meshes[2].primitives[0]"; empty for the root */
} GltfElement;

void gltf_set_error(const GltfElement *element, tw_status status, const char *format, ...)
    TW_PRINTF(3, 4);

/* For a file that breaks the specification, and for a valid one that is beyond this reader. */
#define GLTF_FAIL(element, ...) (gltf_set_error(element, TW_ERROR_INVALID, __VA_ARGS__), false)
#define GLTF_REFUSE(element, ...) \
    (gltf_set_error(element, TW_ERROR_UNSUPPORTED, __VA_ARGS__), false)

/* The file's own text made fit for a message: short, and with no control characters. */
typedef struct GltfQuote {
    char text[256];
} GltfQuote;

GltfQuote gltf_quote(const char *text);

/* NULL if the member is absent or null. */
json_t *gltf_member(const GltfElement *element, const char *key);
TW_MUST_CHECK bool gltf_require(const GltfElement *element, const char *key);

/* An absent member leaves the value as it was, so the caller sets the default first. */
TW_MUST_CHECK bool gltf_boolean(const GltfElement *element, const char *key, bool *value);
TW_MUST_CHECK bool gltf_string(const GltfElement *element, const char *key, const char **value);
TW_MUST_CHECK bool gltf_unsigned(const GltfElement *element, const char *key, uint64_t *value);

/* A count of 1 reads a number, and any other an array. Each value is within the range of a float.
 */
TW_MUST_CHECK bool gltf_numbers(const GltfElement *element, const char *key, size_t count,
                                double *values);

/* Up to four numbers, clamped: exporters do write factors out of range, and formulas rely on it. */
TW_MUST_CHECK bool gltf_factors(const GltfElement *element, const char *key, size_t count,
                                double low, double high, float *factors);

/* The place of a string among `words`, which end with NULL. */
TW_MUST_CHECK bool gltf_keyword(const GltfElement *element, const char *key,
                                const char *const *words, uint32_t *value);

/* The element's "name", or `fallback`. */
const char *gltf_label(const GltfElement *element, const char *fallback);

TW_MUST_CHECK bool gltf_object(const GltfElement *element, const char *key, GltfElement *object);

/* The element's object for an extension, or an absent one. */
TW_MUST_CHECK bool gltf_extension(const GltfElement *element, const char *name,
                                  GltfElement *object);

/* The length of an array, which is 0 if it is absent. */
TW_MUST_CHECK bool gltf_length(const GltfElement *element, const char *key, uint32_t *length);

/* Object `index` of the array `key`. */
TW_MUST_CHECK bool gltf_item(const GltfElement *element, const char *key, uint32_t index,
                             GltfElement *item);

/* Checks that `value`, found in member `key`, is an index into the top-level array `array`. */
TW_MUST_CHECK bool gltf_index(const GltfElement *element, const char *key, const json_t *value,
                              const char *array, uint32_t *index);

/* The element of the top-level array `array` that member `key` refers to, or an absent one. */
TW_MUST_CHECK bool gltf_follow(const GltfElement *element, const char *key, const char *array,
                               GltfElement *target);

/* Finds the element of a top-level array by the name or index that the user gave to `option`. The
   error lists the choices. */
TW_MUST_CHECK bool gltf_choose(const GltfElement *root, const char *array, const char *option,
                               const char *choice, uint32_t *index);

#endif
