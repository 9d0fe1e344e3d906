#include "raster/compute.h"

#include "raster/decoded_copy.h"
#include "raster/events.h"
#include "raster/kernels.h"

enum {
    MOST_JOBS = 1024,
    SHARED_ALIGNMENT = 16,
    MOST_UNITS = TW_MAX_GROUP_INVOCATIONS / TW_BATCH_LANES
};

typedef struct Dispatch {
    const Pass *host;
    const tw_dispatch_desc *desc;
    Listener *listener;
    uint32_t group_lanes, groups_per_batch;
    size_t shared_stride;
    uint64_t groups, batches_per_job;
} Dispatch;

typedef struct Invocations {
    _Alignas(CACHE_LINE) int32_t group[3][TW_MAX_GROUP_INVOCATIONS],
        local[3][TW_MAX_GROUP_INVOCATIONS], global[3][TW_MAX_GROUP_INVOCATIONS];
    void *shared[TW_MAX_GROUP_INVOCATIONS];
} Invocations;

/* Fills in what every batch with this many lanes has in common. */
static void number_lanes(const Dispatch *dispatch, Invocations *lanes, uint32_t count,
                         uint8_t *shared) {
    const uint32_t *size = dispatch->desc->group_size;
    for (uint32_t lane = 0; lane < padded_lanes(count); lane++) {
        uint32_t rest = min_uint(lane, count - 1);
        for (int axis = 0; axis < 3; rest /= size[axis++])
            lanes->local[axis][lane] = (int32_t)(rest % size[axis]);
        lanes->shared[lane] = shared + rest * dispatch->shared_stride;
    }
}

static void number_groups(const Dispatch *dispatch, Invocations *lanes, uint64_t first_group,
                          uint32_t count) {
    const tw_dispatch_desc *desc = dispatch->desc;
    uint32_t place[3];
    for (int axis = 0; axis < 3; first_group /= desc->group_count[axis++])
        place[axis] = (uint32_t)(first_group % desc->group_count[axis]);
    for (uint32_t lane = 0, end; lane < count; lane = end) {
        end = lane + dispatch->group_lanes;
        const uint32_t filled = (end == count ? padded_lanes(count) : end) - lane;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t group = (int32_t)(desc->first_group[axis] + place[axis]);
            TW_EACH_OF (i, filled) lanes->group[axis][lane + i] = group;
        }
        for (int axis = 0; axis < 3 && ++place[axis] == desc->group_count[axis]; axis++)
            place[axis] = 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int32_t size = (int32_t)desc->group_size[axis];
        TW_EACH_OF (i, padded_lanes(count))
            lanes->global[axis][i] = lanes->group[axis][i] * size + lanes->local[axis][i];
    }
}

static void run_batches(void *data, uint32_t index, uint32_t thread) {
    const Dispatch *dispatch = data;
    const tw_dispatch_desc *desc = dispatch->desc;
    Worker *worker = dispatch->host->workers[thread];
    Listener *listener = dispatch->listener;
    Invocations lanes;
    const uint64_t span = dispatch->batches_per_job * dispatch->groups_per_batch;
    uint32_t numbered = 0;
    for (uint64_t first = index * span; first < (index + 1) * span && first < dispatch->groups;
         first += dispatch->groups_per_batch) {
        const uint64_t left = dispatch->groups - first;
        const uint32_t groups = left < dispatch->groups_per_batch ? (uint32_t)left
                                                                  : dispatch->groups_per_batch,
                       count = groups * dispatch->group_lanes;
        if (count != numbered) number_lanes(dispatch, &lanes, count, worker->backend_space.data);
        numbered = count;
        number_groups(dispatch, &lanes, first, count);
        memset(worker->backend_space.data, 0, groups * dispatch->shared_stride);
        TextureUnit units[MOST_UNITS];
        const tw_texture_unit *calls[MOST_UNITS] = {0};
        for (uint32_t i = 0, lane = 0; lane < count; i++, lane += TW_BATCH_LANES) {
            units[i] =
                texture_unit(dispatch->host->kernels, worker, dispatch->host->sampler_space.data,
                             desc->texture_count, min_uint(count - lane, TW_BATCH_LANES));
            units[i].may_store = true;
            calls[i] = &units[i].calls;
        }
        desc->shader(&(tw_compute_batch){
            .count = count,
            .lanes = padded_lanes(count),
            .uniforms = desc->uniforms,
            .textures = calls[0],
            .group = {lanes.group[0], lanes.group[1], lanes.group[2]},
            .local = {lanes.local[0], lanes.local[1], lanes.local[2]},
            .global = {lanes.global[0], lanes.global[1], lanes.global[2]},
            .shared = lanes.shared,
            .texture_units = calls,
            .scratch = worker->canvas_space.data,
            .meter =
                listener ? listener->shader_begins(listener, &(ShaderEvent){.count = count}) : NULL,
        });
        if (listener) listener->shader_ends(listener);
    }
}

void compute_run(Pass *host, const tw_dispatch_desc *desc, Listener *listener) {
    Dispatch dispatch = {
        .host = host,
        .desc = desc,
        .listener = listener,
        .group_lanes = desc->group_size[0] * desc->group_size[1] * desc->group_size[2],
        .shared_stride = round_up(desc->shared_bytes, SHARED_ALIGNMENT),
        .groups = (uint64_t)desc->group_count[0] * desc->group_count[1] * desc->group_count[2],
    };
    dispatch.groups_per_batch =
        min_uint(max_uint(TW_BATCH_LANES / dispatch.group_lanes, 1),
                 TW_MAX_SHARED_BYTES / max_uint((uint32_t)dispatch.shared_stride, 1));
    const uint64_t batches = (dispatch.groups - 1) / dispatch.groups_per_batch + 1;
    dispatch.batches_per_job = (batches - 1) / MOST_JOBS + 1;
    if (!pass_reserve(host, &host->sampler_space, desc->texture_count * sizeof(Sampler), 0) ||
        !workers_reserve(host, desc->scratch_bytes,
                         dispatch.groups_per_batch * dispatch.shared_stride))
        return;
    for (uint32_t i = 0; i < desc->texture_count; i++)
        ((Sampler *)host->sampler_space.data)[i] =
            sampler_prepare_for(host, &desc->textures[i], listener);
    workers_forget_blocks(host);
    host->in_order = desc->in_order || listener;
    pass_run_jobs(host, (Jobs){run_batches, &dispatch,
                               (uint32_t)((batches - 1) / dispatch.batches_per_job + 1)});
}
