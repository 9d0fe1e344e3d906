#include "vulkan/execute/executor.h"

#include <stdlib.h>

#include "vulkan/objects/commands.h"

Executor *executor_create(VkDevice device) {
    Executor *executor = malloc(sizeof *executor);
    if (!executor) return NULL;
    *executor = (Executor){device, device->gpu, .barriers = 1, .passes = 1};
    executor->blank = tw_texture_create(&(tw_texture_desc){1, 1, .format = TW_FORMAT_RGBA8}, NULL);
    tw_texture_set_label(executor->blank, "placeholder");
    if (executor->blank) return executor;
    free(executor);
    return NULL;
}

void executor_destroy(Executor *executor) {
    tw_texture_destroy(executor->blank);
    linear_free(&executor->scratch);
    free(executor->draws);
    free(executor->ended);
    free(executor->snapshots);
    free(executor);
}

void *executor_need(Executor *executor, void *memory) {
    executor_check(executor, memory || TW_OUT_OF_MEMORY(&executor->error));
    return memory;
}

void executor_transfer(Executor *executor, CommandKind kind, Transfer transfer) {
    executor_check(executor, gpu_submit(executor->gpu, &(GpuCommand){kind, .transfer = transfer},
                                        &executor->error));
}

void *scratch_allocate(Executor *executor, size_t bytes) {
    return executor_need(executor, linear_allocate(&executor->scratch, bytes));
}

void *scratch_copy(Executor *executor, const void *from, size_t bytes) {
    void *to = scratch_allocate(executor, bytes);
    return to ? memcpy(to, from, bytes) : NULL;
}

void executor_finish(Executor *executor) {
    tw_context_finish(executor->gpu->context);
    if (!executor->pass.draw_count) queries_publish(executor);
}

void executor_recycle(Executor *executor) {
    executor_finish(executor);
    while (executor->snapshot_count)
        tw_texture_destroy(executor->snapshots[--executor->snapshot_count]);
    linear_reset(&executor->scratch);
    executor->shared = (SharedByDraws){0};
}

void run_execute_commands(Executor *executor, uint32_t count, const VkCommandBuffer *buffers) {
    for (uint32_t i = 0; i < count; i++) {
        for (const Command *each = buffers[i]->first; each && !executor->failed; each = each->next)
            each->replay(executor, each);
    }
}

bool executor_run(Executor *executor, const VkCommandBuffer *buffers, uint32_t count) {
    if (!count) return true;
    pthread_mutex_lock(&executor->gpu->lock);
    executor->images = (BatchImages){0};
    executor->barriers++;
    for (uint32_t i = 0; i < count; i++) {
        executor->set = (CommandState){0};
        executor->shared = (SharedByDraws){0};
        run_execute_commands(executor, 1, &buffers[i]);
    }
    executor_recycle(executor);
    if (!executor->failed)
        executor_check(executor,
                       frames_note_batch(executor->gpu, &executor->images, &executor->error));
    pthread_mutex_unlock(&executor->gpu->lock);
    if (!executor->failed) return true;
    tw_error_prefix(&executor->error, "the device is lost");
    report(&executor->error);
    return false;
}
