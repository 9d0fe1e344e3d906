#include "raster/compute.h"

#include "device/context.h"
#include "device/validate.h"
#include "hardware/memory/listener.h"

bool validate_dispatch(tw_dispatch_desc *desc, tw_error *error) {
    REQUIRE(desc->shader, "a dispatch needs a shader");
    uint64_t invocations = 1;
    for (int axis = 0; axis < 3; axis++) {
        desc->group_size[axis] = max_uint(desc->group_size[axis], 1);
        desc->group_count[axis] = max_uint(desc->group_count[axis], 1);
        invocations *= desc->group_size[axis];
        REQUIRE(invocations <= TW_MAX_GROUP_INVOCATIONS, "a workgroup has at most %d invocations",
                TW_MAX_GROUP_INVOCATIONS);
        REQUIRE((uint64_t)desc->first_group[axis] + desc->group_count[axis] <= TW_MAX_GROUPS,
                "a dispatch has at most %d workgroups each way", TW_MAX_GROUPS);
    }
    REQUIRE(desc->shared_bytes <= TW_MAX_SHARED_BYTES, "a workgroup shares at most %d bytes",
            TW_MAX_SHARED_BYTES);
    REQUIRE(desc->scratch_bytes <= TW_MAX_SCRATCH_BYTES, "a batch has at most %d bytes of scratch",
            TW_MAX_SCRATCH_BYTES);
    return validate_bindings(desc->textures, desc->texture_count, error);
}

bool tw_dispatch(tw_context *context, const tw_dispatch_desc *desc, tw_error *error) {
    GpuCommand command = {COMMAND_DISPATCH, .dispatch = desc ? *desc : (tw_dispatch_desc){0}};
    tw_dispatch_desc *complete = &command.dispatch;
    HostWork work;
    if (!validate_dispatch(complete, error) || !host_work_begin(&work, context, &command, error))
        return false;
    tw_counters unwanted = {0};
    if (complete->memory)
        memory_begin_dispatch(complete->memory,
                              complete->counters ? complete->counters : &unwanted);
    compute_run(work.host, complete, memory_listener(complete->memory));
    return host_work_end(&work, error);
}
