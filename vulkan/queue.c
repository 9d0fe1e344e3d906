/* The queue runs batches strictly in order, so a binary semaphore has always been signaled by the
   time that a batch waits for it. Only timeline semaphores are kept. */
#include <signal.h>
#include <stdlib.h>

#include "vulkan/device.h"
#include "vulkan/execute/executor.h"
#include "vulkan/objects/sync.h"

/* Shaders keep their registers on the stack, and this thread shades too. */
enum { STACK_BYTES = 16 << 20 };

typedef struct TimePoint {
    VkSemaphore semaphore;
    uint64_t value;
} TimePoint;

typedef struct Batch {
    struct Batch *next;
    VkFence fence;
    uint32_t wait_count, signal_count, buffer_count;
    VkCommandBuffer *buffers;
    TimePoint points[]; /* the waits, and then the signals */
} Batch;

static bool can_start(const Batch *batch) {
    for (uint32_t i = 0; i < batch->wait_count; i++) {
        if (batch->points[i].semaphore->value < batch->points[i].value) return false;
    }
    return true;
}

static bool has_work(VkQueue queue) {
    return queue->first && (queue->device->lost || can_start(queue->first));
}

static void *run_batches(void *argument) {
    VkQueue queue = argument;
    VkDevice device = queue->device;
    pthread_mutex_lock(&device->lock);
    while (has_work(queue) || !queue->closing) {
        if (!has_work(queue)) {
            pthread_cond_wait(&device->changed, &device->lock);
            continue;
        }
        Batch *batch = queue->first;
        if (!device->lost) {
            pthread_mutex_unlock(&device->lock);
            const bool done = executor_run(queue->executor, batch->buffers, batch->buffer_count);
            pthread_mutex_lock(&device->lock);
            device->lost = !done;
        }
        /* A program may already have destroyed the objects of a device that it knows is lost. */
        for (uint32_t i = 0; !device->lost && i < batch->signal_count; i++) {
            const TimePoint point = batch->points[batch->wait_count + i];
            point.semaphore->value = point.value;
        }
        if (!device->lost && batch->fence) batch->fence->signaled = true;
        queue->first = batch->next;
        free(batch);
        pthread_cond_broadcast(&device->changed);
    }
    pthread_mutex_unlock(&device->lock);
    return NULL;
}

static void free_batches(Batch *batch) {
    while (batch) {
        Batch *next = batch->next;
        free(batch);
        batch = next;
    }
}

bool queue_start(VkQueue queue, tw_error *error) {
    queue->executor = executor_create(queue->device);
    if (!queue->executor) return TW_OUT_OF_MEMORY(error);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const sigset_t callers = signals_block();
    const int failure = pthread_create(&queue->thread, &attributes, run_batches, queue);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    if (!failure) return true;
    executor_destroy(queue->executor);
    return TW_FAIL(error, TW_ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
}

void queue_stop(VkQueue queue) {
    device_begin_change(queue->device);
    queue->closing = true;
    device_end_change(queue->device);
    pthread_join(queue->thread, NULL);
    free_batches(queue->first);
    executor_destroy(queue->executor);
}

/* The batches of one submission, which is queued whole or not at all. */
typedef struct Submission {
    Batch *first, *last;
    bool out_of_memory;
} Submission;

static Batch *add_batch(Submission *submission, uint32_t semaphores, uint32_t buffers) {
    Batch *batch = calloc(1, sizeof *batch + semaphores * sizeof(TimePoint) +
                                 buffers * sizeof(VkCommandBuffer));
    submission->out_of_memory |= !batch;
    if (!batch) return NULL;
    batch->buffers = (VkCommandBuffer *)(batch->points + semaphores);
    batch->buffer_count = buffers;
    *(submission->last ? &submission->last->next : &submission->first) = batch;
    return submission->last = batch;
}

/* `count` is the batch's number of waits or of signals, and all waits come first. The value is only
   read for a timeline semaphore. */
static void add_point(Batch *batch, uint32_t *count, VkSemaphore semaphore, const uint64_t *values,
                      uint32_t index) {
    if (!semaphore->is_timeline) return;
    batch->points[batch->wait_count + batch->signal_count] = (TimePoint){semaphore, values[index]};
    ++*count;
}

static VkResult submit(VkQueue queue, Submission *submission, VkFence fence) {
    Batch *last = submission->last ? submission->last : add_batch(submission, 0, 0);
    if (submission->out_of_memory) {
        free_batches(submission->first);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    last->fence = fence;
    device_begin_change(queue->device);
    *(queue->first ? &queue->last->next : &queue->first) = submission->first;
    queue->last = last;
    const bool lost = queue->device->lost;
    device_end_change(queue->device);
    return lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    Submission submission = {0};
    for (uint32_t index = 0; index < count; index++) {
        const VkSubmitInfo *info = &infos[index];
        Batch *batch = add_batch(&submission, info->waitSemaphoreCount + info->signalSemaphoreCount,
                                 info->commandBufferCount);
        if (!batch) break;
        const VkTimelineSemaphoreSubmitInfo *values = CHAINED(info, TIMELINE_SEMAPHORE_SUBMIT_INFO);
        for (uint32_t i = 0; values && i < info->waitSemaphoreCount; i++)
            add_point(batch, &batch->wait_count, info->pWaitSemaphores[i],
                      values->pWaitSemaphoreValues, i);
        for (uint32_t i = 0; values && i < info->signalSemaphoreCount; i++)
            add_point(batch, &batch->signal_count, info->pSignalSemaphores[i],
                      values->pSignalSemaphoreValues, i);
        for (uint32_t i = 0; i < batch->buffer_count; i++)
            batch->buffers[i] = info->pCommandBuffers[i];
    }
    return submit(queue, &submission, fence);
}

VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence) {
    Submission submission = {0};
    for (uint32_t index = 0; index < count; index++) {
        const VkSubmitInfo2 *info = &infos[index];
        const VkSemaphoreSubmitInfo *waits = info->pWaitSemaphoreInfos,
                                    *signals = info->pSignalSemaphoreInfos;
        Batch *batch =
            add_batch(&submission, info->waitSemaphoreInfoCount + info->signalSemaphoreInfoCount,
                      info->commandBufferInfoCount);
        if (!batch) break;
        for (uint32_t i = 0; i < info->waitSemaphoreInfoCount; i++)
            add_point(batch, &batch->wait_count, waits[i].semaphore, &waits[i].value, 0);
        for (uint32_t i = 0; i < info->signalSemaphoreInfoCount; i++)
            add_point(batch, &batch->signal_count, signals[i].semaphore, &signals[i].value, 0);
        for (uint32_t i = 0; i < batch->buffer_count; i++)
            batch->buffers[i] = info->pCommandBufferInfos[i].commandBuffer;
    }
    return submit(queue, &submission, fence);
}

/* Valid programs never call it, as the queue does not have the ability. */
VkResult vkQueueBindSparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *infos,
                           VkFence fence) {
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

static bool is_idle(const void *queue) {
    return !((VkQueue)queue)->first;
}

static bool is_drained(const void *queue) {
    return !has_work((VkQueue)queue);
}

VkResult queue_drain(VkQueue queue) {
    return device_wait(queue->device, is_drained, queue, UINT64_MAX);
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    return device_wait(queue->device, is_idle, queue, UINT64_MAX);
}

VkResult vkDeviceWaitIdle(VkDevice device) {
    return vkQueueWaitIdle(&device->queue);
}
