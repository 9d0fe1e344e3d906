/* A frame's tasks on graphics, compute and copy queues.

   A queue runs its tasks in order, each once those it depends on are done. A task takes a share of
   the shader cores and of memory bandwidth. While the running tasks ask for more than all of
   either, those that use it slow down in proportion. */
#ifndef HARDWARE_CORES_QUEUES_H
#define HARDWARE_CORES_QUEUES_H

#include <stdint.h>

enum { FRAME_MAX_TASKS = 64, FRAME_MAX_QUEUES = 8 /* of a kind */, TASK_NAME_SIZE = 48 };

typedef enum QueueKind { QUEUE_GRAPHICS, QUEUE_COMPUTE, QUEUE_COPY, QUEUE_KIND_COUNT } QueueKind;
typedef enum TaskResource { TASK_SHADERS, TASK_MEMORY, TASK_RESOURCE_COUNT } TaskResource;

typedef struct Queue {
    QueueKind kind;
    uint32_t index;
} Queue;

typedef struct FrameTask {
    char name[TASK_NAME_SIZE];
    Queue queue;
    double milliseconds;               /* with the GPU to itself; above 0 */
    double share[TASK_RESOURCE_COUNT]; /* from 0 to 1 */
    uint64_t after;                    /* a bit for each task that it needs, all of them earlier */
} FrameTask;

typedef struct FrameTasks {
    FrameTask tasks[FRAME_MAX_TASKS];
    uint32_t count;
} FrameTasks;

/* In milliseconds. */
typedef struct TaskTimes {
    Queue queue;   /* that it ran on */
    double queued; /* when it reached the head of that queue */
    double start, end;
} TaskTimes;

typedef struct FrameSchedule {
    TaskTimes tasks[FRAME_MAX_TASKS];
    double milliseconds;
    double use[TASK_RESOURCE_COUNT]; /* over the whole frame, from 0 to 1 */
} FrameSchedule;

/* Queues beyond those that the GPU has wrap around. With none of a kind, its tasks join the
   graphics queue. */
FrameSchedule queues_schedule(const FrameTasks *frame, uint32_t compute_queues,
                              uint32_t copy_queues);

#endif
