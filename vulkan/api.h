/* What all of the Vulkan driver shares.

     program -> loader -> objects/   images, pipelines, descriptors; commands are only recorded
                          queue.c    one thread takes the submitted batches in order
                          execute/   turns their commands into the core's passes and transfers
                          present/   shows an image in a window, which ends a frame

   A handle is a pointer to a struct that Khronos leaves undefined, such as VkImage_T, and the
   driver defines it. A command's function has the command's own name, but is not exported. */
#ifndef VULKAN_API_H
#define VULKAN_API_H

#include <string.h>

#include "vulkan/khronos.h"

#include "base/integers.h"
#include "tilewright/error.h"
#include "vulkan/entries.h"

enum {
    MOST_SETS = 8,
    MOST_SET_DESCRIPTORS = 1 << 16,
    LARGEST_STROKE = 256,
    PUSH_CONSTANT_BYTES = 256,
    MEMORY_ALIGNMENT = 64,
    /* The core wants a viewport's center within twice this, and Vulkan lets it lie that far out. */
    LARGEST_FRAMEBUFFER = 8192,
    SAMPLE_COUNTS = 1 | 4 | 8 | 16,
};

/* It is the same on every machine, since programs choose their quality by it. */
#define HEAP_BYTES ((VkDeviceSize)8 << 30)

#define LENGTH_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

/* Zeroed memory from the program's allocator, or else from the one that made `parent`, which may be
   NULL. It is NULL when memory runs out. */
void *object_allocate(const void *parent, const VkAllocationCallbacks *allocator, size_t bytes,
                      VkSystemAllocationScope scope);
void object_free(void *object);

static inline void *object_new(const void *parent, const VkAllocationCallbacks *allocator,
                               size_t bytes) {
    return object_allocate(parent, allocator, bytes, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
}

/* The struct of that type in the chain that `head` starts, or NULL. */
void *chain_find(const void *head, VkStructureType type);
#define CHAINED(head, type) chain_find(head, VK_STRUCTURE_TYPE_##type)

/* Vulkan's way to return a list: its length if `out` is NULL, and otherwise as many items as there
   is room for. The items of `out` lie `stride` bytes apart. */
VkResult enumerate(const void *items, uint32_t count, size_t item_bytes, uint32_t *room, void *out,
                   size_t stride);

/* Prints the error on standard error, since a VkResult cannot name a cause. */
void report(const tw_error *error);

/* What a command returns for an error. Unless memory ran out, it also reports it. */
VkResult result_of(const tw_error *error);

/* The time on CLOCK_MONOTONIC at which a timeout that starts now ends. */
uint64_t deadline_after(uint64_t nanoseconds);

#endif
