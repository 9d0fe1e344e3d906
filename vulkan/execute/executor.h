/* Replays command buffers on the core. A render pass's draws are gathered, and become one pass of
   the core for as many subpasses as can share it. Every other command runs at once. */
#ifndef VULKAN_EXECUTE_EXECUTOR_H
#define VULKAN_EXECUTE_EXECUTOR_H

#include "vulkan/gpu.h"
#include "vulkan/linear.h"
#include "vulkan/objects/descriptors.h"
#include "vulkan/objects/pipelines.h"
#include "vulkan/objects/render_passes.h"
#include "vulkan/objects/sync.h"

/* What is bound for graphics, or for compute. */
typedef struct BindPoint {
    VkPipeline pipeline;
    const SetContents *sets[MOST_SETS];
    const uint32_t *dynamic_offsets[MOST_SETS];
} BindPoint;

typedef struct BufferRange {
    const uint8_t *data;
    size_t bytes;
} BufferRange;

/* What commands have set. */
typedef struct CommandState {
    BindPoint graphics, compute;
    DynamicState dynamic;
    BufferRange vertex_buffers[TW_MAX_VERTEX_BUFFERS], indices;
    uint32_t index_bytes;
    _Alignas(uint32_t) uint8_t push_constants[PUSH_CONSTANT_BYTES];
    Query *occlusion; /* the one that is active, or NULL */
} CommandState;

/* What draws share until a command changes what it was made from, and sets it to NULL. It lies in
   the scratch memory. Backends see by these pointers when the state changes. */
typedef struct SharedByDraws {
    const tw_pipeline *state;
    const SpirvDraw *resources; /* all but the push constants and a draw's own values */
    void *push_constants;
} SharedByDraws;

/* A render pass instance, which dynamic rendering makes with one subpass. */
typedef struct Rendering {
    Attachment *attachments; /* NULL outside one */
    const Subpass *subpasses;
    uint32_t attachment_count;
    uint32_t subpass; /* the current one */
    tw_rect area;
    uint32_t layers;
    bool may_alias;
} Rendering;

typedef struct LayerDraw {
    tw_draw draw;
    uint32_t layer, subpass;
} LayerDraw;

/* The pass of the core that is being gathered. Its sets have a bit for each place. */
typedef struct OpenPass {
    uint32_t attached[PLACE_COUNT];
    uint32_t places, used, written, sampled; /* `used` is only kept for depth and stencil */
    uint32_t view_mask;
    uint32_t samples;                   /* 0 until an attachment or a draw decides it */
    uint8_t color_slots[TW_MAX_COLORS]; /* for each of the current subpass's locations */
    bool has_effects;
    uint32_t draw_count;
} OpenPass;

typedef struct EndedQuery {
    Query *first;
    uint32_t count; /* with multiview, one for each view */
    bool is_timestamp;
} EndedQuery;

enum { MOST_LABELS = 16 };

/* The program's debug labels, whose regions may span command buffers. */
typedef struct LabelStack {
    Name regions[MOST_LABELS]; /* the outermost first; deeper ones are only counted */
    uint32_t depth;
    uint32_t outside_pass; /* how many of them began before the render pass did */
    Name marker;           /* the last that was inserted, until a region or a pass begins or ends */
    Name pass;
} LabelStack;

typedef struct Executor {
    VkDevice device;
    Gpu *gpu;
    CommandState set;
    SharedByDraws shared;
    Rendering rendering;
    OpenPass pass;
    LayerDraw *draws;          /* the open pass's */
    uint64_t barriers, passes; /* so far, each counted from 1 */
    LinearAllocator scratch;   /* all that passes point to */
    /* These two wait until the passes before them are complete. */
    EndedQuery *ended;
    tw_texture **snapshots;
    uint32_t ended_count, snapshot_count;
    tw_texture *blank; /* stands in for a descriptor that holds nothing */
    BatchImages images;
    LabelStack labels;
    bool failed;
    tw_error error;
} Executor;

static inline float depth_from(float value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

/* What lies left of the screen or above it is cut off. */
static inline tw_rect rect_from(VkRect2D rect) {
    const uint32_t left = (uint32_t)max_int(rect.offset.x, 0),
                   top = (uint32_t)max_int(rect.offset.y, 0);
    return (tw_rect){
        left, top, rect.extent.width - min_uint(left - (uint32_t)rect.offset.x, rect.extent.width),
        rect.extent.height - min_uint(top - (uint32_t)rect.offset.y, rect.extent.height)};
}

/* executor.c */

Executor *executor_create(VkDevice device);
void executor_destroy(Executor *executor);

/* Completes a batch. If it fails, it has reported why, and the device is lost. */
bool executor_run(Executor *executor, const VkCommandBuffer *buffers, uint32_t count);

/* Takes the result of a call that was given the executor's `error`. */
static inline bool executor_check(Executor *executor, bool done) {
    executor->failed |= !done;
    return done;
}

/* Likewise for a pointer that is NULL if memory ran out. */
void *executor_need(Executor *executor, void *memory);

/* Runs a copy, a blit, a resolve or a clear. */
void executor_transfer(Executor *executor, CommandKind kind, Transfer transfer);

/* Scratch memory that is not cleared, and a copy in it. Both give NULL after failing the batch. */
void *scratch_allocate(Executor *executor, size_t bytes);
void *scratch_copy(Executor *executor, const void *from, size_t bytes);

/* Completes the passes that were submitted. Call it before touching memory that they may use. */
void executor_finish(Executor *executor);

/* Also lets the scratch memory be used again. Only outside a render pass. */
void executor_recycle(Executor *executor);

/* barriers.c */

/* Call it before the core filters or draws into an image. */
void image_renew(Executor *executor, VkImage image);

/* Notes that an image's contents have become undefined. */
void image_discard(Executor *executor, VkImage image);

/* clears.c */
void clear_plane(Executor *executor, const tw_region *region, Plane plane,
                 const VkClearDepthStencilValue *value);

/* labels.c. A label lies in the scratch memory, or is NULL. */

/* The two names may be empty. */
void labels_begin_pass(Executor *executor, const char *framebuffer, const char *render_pass);
void labels_end_pass(Executor *executor);
const char *label_of_pass(Executor *executor, uint32_t layer);

/* Of a draw or a dispatch. A draw leaves the labels around its pass to that pass. */
const char *label_of_call(Executor *executor, const char *otherwise);

/* queries.c: makes the ended queries available. */
void queries_publish(Executor *executor);

/* passes.c */

static inline const Subpass *current_subpass(const Executor *executor) {
    return &executor->rendering.subpasses[executor->rendering.subpass];
}

static inline tw_texture *attachment_texture(const Rendering *rendering, uint32_t number) {
    return rendering->attachments[number].view->planes[number % PLANE_COUNT];
}

/* Without multiview, all layers count as one view. */
static inline uint32_t views_of(const OpenPass *pass) {
    return pass->view_mask ? pass->view_mask : 1;
}

void pass_begin_subpass(Executor *executor);
void pass_end_subpass(Executor *executor, bool is_last);

/* Submits what was gathered, and goes on with the same subpass in a new pass. */
void pass_split(Executor *executor);

/* The places that the open pass has changed, or will by clearing them. */
uint32_t pass_changed_places(const Executor *executor);

/* A bit for each place at which the open pass attaches some of a view's texels. */
uint32_t pass_places_in(const Executor *executor, VkImageView view);

/* Whether the current subpass ends by resolving into some of a view's texels. */
bool pass_resolves_into(const Executor *executor, VkImageView view);

void pass_add_draw(Executor *executor, const tw_draw *draw, uint32_t layer);

/* resources.c */

/* Whether the graphics pipeline reads what the open pass must first store. */
bool resources_need_split(const Executor *executor);

/* Gathers what the pipeline's shaders read. NULL if the batch has failed. */
const SpirvDraw *resources_gather(Executor *executor, const BindPoint *bound);

/* Makes the `uniforms` of one draw or dispatch. NULL if the batch has failed. */
const SpirvDraw *resources_for_call(Executor *executor, const SpirvDraw *resources,
                                    SpirvDrawValues values);

/* draws.c: a bit for each place of the open pass that the graphics pipeline may write. */
uint32_t places_written(const Executor *executor);

#endif
