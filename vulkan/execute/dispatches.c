#include "vulkan/execute/executor.h"

void run_dispatch_base(Executor *executor, uint32_t x, uint32_t y, uint32_t z, uint32_t across,
                       uint32_t down, uint32_t deep) {
    if (!across || !down || !deep) return;
    executor_recycle(executor);
    const SpirvInterface *interface = executor->set.compute.pipeline->interface;
    const SpirvDraw *resources = resources_gather(executor, &executor->set.compute);
    const SpirvDrawValues values = {.group_count = {across, down, deep}};
    tw_dispatch_desc desc = interface->dispatch;
    if (!resources || !(desc.uniforms = resources_for_call(executor, resources, values))) return;
    desc.textures = resources->textures;
    desc.texture_count = interface->texture_count;
    memcpy(desc.group_count, values.group_count, sizeof desc.group_count);
    memcpy(desc.first_group, (uint32_t[]){x, y, z}, sizeof desc.first_group);
    desc.label = label_of_call(executor, executor->set.compute.pipeline->name.text);
    executor_check(executor,
                   gpu_submit(executor->gpu, &(GpuCommand){COMMAND_DISPATCH, .dispatch = desc},
                              &executor->error));
}

void run_dispatch(Executor *executor, uint32_t across, uint32_t down, uint32_t deep) {
    run_dispatch_base(executor, 0, 0, 0, across, down, deep);
}

void run_dispatch_indirect(Executor *executor, VkBuffer buffer, VkDeviceSize offset) {
    const VkDispatchIndirectCommand *call = (const void *)(buffer->data + offset);
    run_dispatch(executor, call->x, call->y, call->z);
}
