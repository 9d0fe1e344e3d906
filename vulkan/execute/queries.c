/* A query that has ended becomes available once every draw before it is complete. */
#include "base/array.h"
#include "base/clock.h"
#include "vulkan/execute/executor.h"

void queries_publish(Executor *executor) {
    if (!executor->ended_count) return;
    const uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    device_begin_change(executor->device);
    for (uint32_t i = 0; i < executor->ended_count; i++) {
        const EndedQuery *ended = &executor->ended[i];
        if (ended->is_timestamp) ended->first->value = now;
        for (uint32_t view = 0; view < ended->count; view++) ended->first[view].available = true;
    }
    device_end_change(executor->device);
    executor->ended_count = 0;
}

/* With multiview, the first query holds the result of all views, and the others 0. */
static void end_query(Executor *executor, VkQueryPool pool, uint32_t index, bool is_timestamp) {
    const uint32_t views =
        executor->rendering.attachments ? count_bits(current_subpass(executor)->view_mask) : 0;
    EndedQuery *ended =
        executor_need(executor, ARRAY_APPEND(executor->ended, executor->ended_count));
    if (ended)
        *ended = (EndedQuery){&pool->queries[index],
                              min_uint(max_uint(views, 1), pool->count - index), is_timestamp};
}

void run_begin_query(Executor *executor, VkQueryPool pool, uint32_t index,
                     VkQueryControlFlags flags) {
    executor->set.occlusion = &pool->queries[index];
}

void run_end_query(Executor *executor, VkQueryPool pool, uint32_t index) {
    executor->set.occlusion = NULL;
    end_query(executor, pool, index, false);
}

void run_write_timestamp(Executor *executor, VkPipelineStageFlagBits stage, VkQueryPool pool,
                         uint32_t index) {
    end_query(executor, pool, index, true);
    executor_finish(executor);
}

void run_write_timestamp2(Executor *executor, VkPipelineStageFlags2 stage, VkQueryPool pool,
                          uint32_t index) {
    run_write_timestamp(executor, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, pool, index);
}

void run_reset_query_pool(Executor *executor, VkQueryPool pool, uint32_t first, uint32_t count) {
    executor_finish(executor);
    vkResetQueryPool(executor->device, pool, first, count);
}

/* Whatever is not available now never will be while the queue waits for it. */
void run_copy_query_pool_results(Executor *executor, VkQueryPool pool, uint32_t first,
                                 uint32_t count, VkBuffer buffer, VkDeviceSize offset,
                                 VkDeviceSize stride, VkQueryResultFlags flags) {
    executor_finish(executor);
    vkGetQueryPoolResults(executor->device, pool, first, count, buffer->bytes - offset,
                          buffer->data + offset, stride,
                          flags & ~(uint32_t)VK_QUERY_RESULT_WAIT_BIT);
}
