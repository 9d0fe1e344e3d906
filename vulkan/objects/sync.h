/* Fences, semaphores, events and queries. The device's lock guards what changes in them. */
#ifndef VULKAN_OBJECTS_SYNC_H
#define VULKAN_OBJECTS_SYNC_H

#include "vulkan/device.h"

struct VkFence_T {
    bool signaled;
};

struct VkSemaphore_T {
    uint64_t value;
    bool is_timeline;
};

struct VkEvent_T {
    bool set;
};

void event_change(VkDevice device, VkEvent event, bool set);
VkResult event_wait(VkDevice device, VkEvent event, uint64_t timeout);

/* The queue owns the value until the query is available. */
typedef struct Query {
    uint64_t value;
    bool available;
} Query;

struct VkQueryPool_T {
    uint32_t count;
    Query queries[];
};

#endif
