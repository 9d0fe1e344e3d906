/* A device and its one queue, whose thread runs the submitted batches in order. */
#ifndef VULKAN_DEVICE_H
#define VULKAN_DEVICE_H

#include <pthread.h>

#include "vulkan/api.h"

struct VkQueue_T {
    VK_LOADER_DATA loader;
    VkDevice device;
    pthread_t thread;
    struct Batch *first, *last; /* the first stays listed while it runs */
    bool closing;
    struct Executor *executor;
};

struct VkDevice_T {
    VK_LOADER_DATA loader;
    struct Gpu *gpu;
    /* It guards the queue's list, `lost`, and every fence, semaphore, event and query. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct VkQueue_T queue;
    bool lost;
    bool extensions[EXTENSION_COUNT]; /* its own and its instance's */
};

/* Whoever changes what the lock guards does so between these two, which wakes all who wait. */
void device_begin_change(VkDevice device);
void device_end_change(VkDevice device);

/* Waits until `holds`, which is called under the lock. It may also give VK_TIMEOUT or
   VK_ERROR_DEVICE_LOST. */
VkResult device_wait(VkDevice device, bool (*holds)(const void *), const void *subject,
                     uint64_t timeout);

/* queue.c */

bool queue_start(VkQueue queue, tw_error *error);
void queue_stop(VkQueue queue);

/* Waits until the queue has done all that it can without a signal from the host. */
VkResult queue_drain(VkQueue queue);

#endif
