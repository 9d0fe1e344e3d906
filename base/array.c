#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_double(void *array, size_t count, size_t element_size) {
    void *elements;
    memcpy(&elements, array, sizeof elements);
    elements = reallocarray(elements, count ? 2 * count : 1, element_size);
    if (elements) memcpy(array, &elements, sizeof elements);
    return elements != NULL;
}
