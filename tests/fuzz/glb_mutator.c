#include "tests/fuzz/glb_mutator.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_AT = 8, TEXT_LENGTH_AT = 12, TEXT_AT = 20, CHUNK_HEADER_SIZE = 8, MOST_SLOTS = 4096 };

/* Where a value sits: under a key of an object, or at an index of an array. */
typedef struct Slot {
    json_t *parent, *value;
    const char *key;
    size_t index;
} Slot;

static size_t below(unsigned *seed, size_t limit) {
    return (size_t)rand_r(seed) % limit;
}

static size_t add_children(json_t *parent, Slot *slots, size_t count) {
    const char *key;
    json_t *value;
    size_t index;
    json_object_foreach(parent, key, value) {
        if (count < MOST_SLOTS) slots[count++] = (Slot){parent, value, key, 0};
    }
    json_array_foreach(parent, index, value) {
        if (count < MOST_SLOTS) slots[count++] = (Slot){parent, value, NULL, index};
    }
    return count;
}

static json_t *other_number(double number, unsigned *seed) {
    static const double edges[] = {-1,   0.5,   255,    256,  65535, 65536, 3e8,   4294967295,
                                   9e15, 1e-30, 1e-320, 3e38, -3e38, 1e160, 1e308, -1e308};
    switch (below(seed, 4)) {
    case 0:
        return json_real(edges[below(seed, sizeof edges / sizeof *edges)]);
    case 1:
        return json_real(number + (double)below(seed, 9) - 4);
    default:
        return json_real((double)below(seed, 16));
    }
}

static void change_value(json_t *root, unsigned *seed) {
    static Slot slots[MOST_SLOTS];
    size_t count = add_children(root, slots, 0);
    for (size_t i = 0; i < count; i++) count = add_children(slots[i].value, slots, count);
    if (!count) return;
    const Slot slot = slots[below(seed, count)];
    const size_t choice = below(seed, 8);
    if (choice == 0) {
        slot.key ? json_object_del(slot.parent, slot.key)
                 : json_array_remove(slot.parent, slot.index);
        return;
    }
    /* Mostly a value of the same type, so that the reader goes on. */
    Slot donor = slots[below(seed, count)];
    while (choice > 1 && json_typeof(donor.value) != json_typeof(slot.value)) {
        donor = slots[below(seed, count)];
    }
    json_t *value = json_is_number(slot.value) && choice > 3
                        ? other_number(json_number_value(slot.value), seed)
                        : json_deep_copy(donor.value);
    if (slot.key) {
        json_object_set_new(slot.parent, choice == 2 && donor.key ? donor.key : slot.key, value);
    } else if (choice == 2) {
        json_array_append_new(slot.parent, value);
    } else {
        json_array_set_new(slot.parent, slot.index, value);
    }
}

static size_t replace_text(uint8_t *bytes, size_t size, size_t room, uint32_t old_length,
                           const char *text, uint32_t length) {
    const uint32_t total = (uint32_t)size - old_length + length;
    if (total > room) return 0;
    memmove(bytes + TEXT_AT + length, bytes + TEXT_AT + old_length, size - TEXT_AT - old_length);
    memcpy(bytes + TEXT_AT, text, length);
    memcpy(bytes + LENGTH_AT, &total, sizeof total);
    memcpy(bytes + TEXT_LENGTH_AT, &length, sizeof length);
    return total;
}

size_t glb_mutate(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    uint32_t length;
    if (size < TEXT_AT || memcmp(bytes, "glTF", 4) != 0) return 0;
    memcpy(&length, bytes + TEXT_LENGTH_AT, sizeof length);
    if (length > size - TEXT_AT) return 0;
    const size_t binary = (size_t)TEXT_AT + length + CHUNK_HEADER_SIZE;
    if (binary < size && below(&seed, 3) == 0) {
        LLVMFuzzerMutate(bytes + binary, size - binary, size - binary);
        return size;
    }
    json_t *root = json_loadb((char *)bytes + TEXT_AT, length, JSON_DECODE_INT_AS_REAL, NULL);
    if (!root) return 0;
    change_value(root, &seed);
    char *text = json_dumps(root, JSON_COMPACT);
    size = text ? replace_text(bytes, size, room, length, text, (uint32_t)strlen(text)) : 0;
    free(text);
    json_decref(root);
    return size;
}
