#include "vulkan/api.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

/* It lies before each object. All zero stands for the C library's allocator. */
typedef struct Origin {
    _Alignas(max_align_t) VkAllocationCallbacks allocator;
} Origin;

void *object_allocate(const void *parent, const VkAllocationCallbacks *allocator, size_t bytes,
                      VkSystemAllocationScope scope) {
    const Origin origin = allocator ? (Origin){*allocator}
                          : parent  ? ((const Origin *)parent)[-1]
                                    : (Origin){0};
    const VkAllocationCallbacks *calls = &origin.allocator;
    Origin *start =
        calls->pfnAllocation
            ? calls->pfnAllocation(calls->pUserData, sizeof origin + bytes, _Alignof(Origin), scope)
            : malloc(sizeof origin + bytes);
    if (!start) return NULL;
    *start = origin;
    return memset(start + 1, 0, bytes);
}

void object_free(void *object) {
    if (!object) return;
    Origin *start = (Origin *)object - 1;
    if (start->allocator.pfnFree) {
        start->allocator.pfnFree(start->allocator.pUserData, start);
    } else {
        free(start);
    }
}

void *chain_find(const void *head, VkStructureType type) {
    VkBaseOutStructure *each = (VkBaseOutStructure *)head;
    while (each && each->sType != type) each = each->pNext;
    return each;
}

VkResult enumerate(const void *items, uint32_t count, size_t item_bytes, uint32_t *room, void *out,
                   size_t stride) {
    *room = out ? min_uint(*room, count) : count;
    for (size_t i = 0; out && i < *room; i++)
        memcpy((char *)out + i * stride, (const char *)items + i * item_bytes, item_bytes);
    return *room < count ? VK_INCOMPLETE : VK_SUCCESS;
}

void report(const tw_error *error) {
    fprintf(stderr, "tilewright: error: %s\n", error->message);
}

VkResult result_of(const tw_error *error) {
    if (error->status == TW_ERROR_MEMORY) return VK_ERROR_OUT_OF_HOST_MEMORY;
    report(error);
    return VK_ERROR_UNKNOWN;
}

uint64_t deadline_after(uint64_t nanoseconds) {
    const uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    return nanoseconds < UINT64_MAX - now ? now + nanoseconds : UINT64_MAX;
}
