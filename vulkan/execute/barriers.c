/* Barriers and events. Commands already run in order, and the core finds for itself when one pass
   must wait for another. What is left is to tell it of writes that it cannot see. */
#include "vulkan/execute/executor.h"

static void note_written(Executor *executor, VkImage image) {
    executor_finish(executor);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) tw_texture_written(image->planes[plane]);
    image->renewed_at = executor->barriers;
}

void image_renew(Executor *executor, VkImage image) {
    if (image->written_unseen && image->renewed_at != executor->barriers)
        note_written(executor, image);
}

/* Something else in the same memory may have written over the image. Bifrost would then take a tile
   for unchanged by its old signature, and leave the other's bytes in it. */
void image_discard(Executor *executor, VkImage image) {
    if (executor->gpu->environment.gpu.backend == TW_BACKEND_BIFROST && image->memory &&
        image->memory->users > 1)
        note_written(executor, image);
}

static void order_memory(Executor *executor) {
    executor->barriers++;
    executor->shared.resources = NULL;
    if (executor->pass.has_effects) pass_split(executor);
}

void run_pipeline_barrier(Executor *executor, VkPipelineStageFlags before,
                          VkPipelineStageFlags after, VkDependencyFlags flags,
                          uint32_t memory_count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                          uint32_t image_count, const VkImageMemoryBarrier *images) {
    order_memory(executor);
    for (uint32_t i = 0; i < image_count; i++) {
        if (images[i].oldLayout == VK_IMAGE_LAYOUT_UNDEFINED && images[i].newLayout)
            image_discard(executor, images[i].image);
    }
}

void run_pipeline_barrier2(Executor *executor, const VkDependencyInfo *info) {
    const VkImageMemoryBarrier2 *images = info->pImageMemoryBarriers;
    order_memory(executor);
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        if (images[i].oldLayout == VK_IMAGE_LAYOUT_UNDEFINED && images[i].newLayout)
            image_discard(executor, images[i].image);
    }
}

void run_set_event(Executor *executor, VkEvent event, VkPipelineStageFlags stages) {
    executor_finish(executor);
    event_change(executor->device, event, true);
}

void run_set_event2(Executor *executor, VkEvent event, const VkDependencyInfo *info) {
    run_set_event(executor, event, 0);
}

void run_reset_event(Executor *executor, VkEvent event, VkPipelineStageFlags stages) {
    executor_finish(executor);
    event_change(executor->device, event, false);
}

void run_reset_event2(Executor *executor, VkEvent event, VkPipelineStageFlags2 stages) {
    run_reset_event(executor, event, 0);
}

/* The host may have yet to set it, and other devices can use the GPU meanwhile. */
static void wait_for(Executor *executor, VkEvent event) {
    if (event_wait(executor->device, event, 0) == VK_SUCCESS) return;
    executor_finish(executor);
    pthread_mutex_unlock(&executor->gpu->lock);
    event_wait(executor->device, event, UINT64_MAX);
    pthread_mutex_lock(&executor->gpu->lock);
}

void run_wait_events(Executor *executor, uint32_t count, const VkEvent *events,
                     VkPipelineStageFlags before, VkPipelineStageFlags after, uint32_t memory_count,
                     const VkMemoryBarrier *memory, uint32_t buffer_count,
                     const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                     const VkImageMemoryBarrier *images) {
    for (uint32_t i = 0; i < count; i++) wait_for(executor, events[i]);
    run_pipeline_barrier(executor, before, after, 0, memory_count, memory, buffer_count, buffers,
                         image_count, images);
}

void run_wait_events2(Executor *executor, uint32_t count, const VkEvent *events,
                      const VkDependencyInfo *infos) {
    for (uint32_t i = 0; i < count; i++) {
        wait_for(executor, events[i]);
        run_pipeline_barrier2(executor, &infos[i]);
    }
}
