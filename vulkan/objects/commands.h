/* Command buffers. generate.py writes the vkCmd functions, which record through these. */
#ifndef VULKAN_OBJECTS_COMMANDS_H
#define VULKAN_OBJECTS_COMMANDS_H

#include <sys/queue.h>

#include "vulkan/api.h"
#include "vulkan/linear.h"

/* Its arguments follow it. */
typedef struct Command {
    void (*replay)(struct Executor *executor, const struct Command *command);
    struct Command *next;
} Command;

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader;
    LIST_ENTRY(VkCommandBuffer_T) in_pool;
    LinearAllocator memory;
    Command *first, *last;
    bool out_of_memory;
};

/* When memory runs out, these give NULL, and vkEndCommandBuffer reports it. */
void *command_add(VkCommandBuffer buffer, void (*replay)(struct Executor *, const Command *),
                  size_t bytes);
void *command_copy(VkCommandBuffer buffer, const void *from, size_t bytes); /* NULL for nothing */
char *command_copy_text(VkCommandBuffer buffer, const char *text);

/* Puts a struct, which may be NULL, into another's chain. */
void command_chain(void *head, void *added);

#endif
