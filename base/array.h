/* Arrays that grow by one element at a time, and need no field for their capacity. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* The slow half of array_make_room. */
bool array_double(void *array, size_t count, size_t element_size);

/* `array` is the address of a pointer to `count` elements, which only this function has allocated.
   It makes room for one more, or returns false and changes nothing. */
static inline bool array_make_room(void *array, size_t count, size_t element_size) {
    /* The capacity is the next power of two, so only a count that is one, or 0, has no room. */
    return (count & (count - 1)) || array_double(array, count, element_size);
}

/* Gives a pointer to a new last element, which holds nothing yet, or NULL when memory runs out. The
   caller may lower the count to drop elements. Any append may move the array. */
#define ARRAY_APPEND(array, count) \
    (array_make_room(&(array), count, sizeof *(array)) ? &(array)[(count)++] : NULL)

#endif
