/* Turns a program's debug labels and the names of its objects into labels of passes, draws and
   dispatches. Only a capture shows them, so none is made for any other frame. */
#include <stdio.h>

#include "vulkan/execute/executor.h"

static bool is_captured(const Executor *executor) {
    return executor->gpu->recorder;
}

/* A region may begin in an earlier frame than the captured one, so the stack is always kept. */
void run_begin_debug_utils_label(Executor *executor, const VkDebugUtilsLabelEXT *label) {
    LabelStack *stack = &executor->labels;
    if (stack->depth < MOST_LABELS) name_set(&stack->regions[stack->depth], label->pLabelName);
    stack->depth++;
    name_set(&stack->marker, NULL);
}

void run_end_debug_utils_label(Executor *executor) {
    LabelStack *stack = &executor->labels;
    if (stack->depth) stack->depth--;
    stack->outside_pass = min_uint(stack->outside_pass, stack->depth);
    name_set(&stack->marker, NULL);
}

void run_insert_debug_utils_label(Executor *executor, const VkDebugUtilsLabelEXT *label) {
    name_set(&executor->labels.marker, label->pLabelName);
}

/* The innermost of the marker and the regions from `first` on. It is empty if there is none. */
static const char *innermost(const LabelStack *stack, uint32_t first) {
    const uint32_t kept = min_uint(stack->depth, MOST_LABELS);
    return *stack->marker.text ? stack->marker.text
           : kept > first      ? stack->regions[kept - 1].text
                               : "";
}

static const char *keep(Executor *executor, Name name) {
    return *name.text ? scratch_copy(executor, name.text, strlen(name.text) + 1) : NULL;
}

void labels_begin_pass(Executor *executor, const char *framebuffer, const char *render_pass) {
    LabelStack *stack = &executor->labels;
    if (is_captured(executor))
        stack->pass =
            name_join(innermost(stack, 0), ": ", *framebuffer ? framebuffer : render_pass);
    stack->outside_pass = stack->depth;
    name_set(&stack->marker, NULL);
}

void labels_end_pass(Executor *executor) {
    name_set(&executor->labels.marker, NULL);
    name_set(&executor->labels.pass, NULL);
}

const char *label_of_pass(Executor *executor, uint32_t layer) {
    if (!is_captured(executor)) return NULL;
    const char *name = executor->labels.pass.text;
    char place[24] = "";
    if (*name && (executor->pass.view_mask || executor->rendering.layers > 1))
        snprintf(place, sizeof place, "%s %u", executor->pass.view_mask ? "view" : "layer", layer);
    return keep(executor, name_join(name, ", ", place));
}

const char *label_of_call(Executor *executor, const char *otherwise) {
    if (!is_captured(executor)) return NULL;
    const LabelStack *stack = &executor->labels;
    const char *label = innermost(stack, executor->rendering.attachments ? stack->outside_pass : 0);
    return keep(executor, name_join(*label ? label : otherwise, "", ""));
}
