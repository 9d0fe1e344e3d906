/* Wayland surfaces, through wl_shm. Their events come on a queue of the window's own, so that the
   program's loop never sees them. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <wayland-client.h>

#include "base/clock.h"
#include "vulkan/modules.h"
#include "vulkan/present/window_system.h"

/* A hidden surface gets no frame callbacks, yet presenting must return. */
enum { LONGEST_PACING_NANOSECONDS = 250 * 1000 * 1000 };

struct OpenWindow {
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_surface *surface; /* a wrapper that is on the queue */
    struct wl_shm *shm;
    struct wl_buffer *buffers[MOST_SWAP_IMAGES];
    struct wl_callback *frame; /* or NULL */
    bool in_use[MOST_SWAP_IMAGES], awaits_frame, paced;
};

static VkResult describe(const VkIcdSurfaceBase *surface, SurfaceFacts *facts) {
    *facts = (SurfaceFacts){{UINT32_MAX, UINT32_MAX}, true, true};
    return VK_SUCCESS;
}

static void *wrap(void *proxy, struct wl_event_queue *queue) {
    void *wrapper = wl_proxy_create_wrapper(proxy);
    if (wrapper) wl_proxy_set_queue(wrapper, queue);
    return wrapper;
}

static void global_added(void *user, struct wl_registry *registry, uint32_t name,
                         const char *interface, uint32_t version) {
    OpenWindow *window = user;
    if (!window->shm && strcmp(interface, wl_shm_interface.name) == 0)
        window->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
}

static void global_removed(void *user, struct wl_registry *registry, uint32_t name) {
}

static void find_shm(OpenWindow *window) {
    static const struct wl_registry_listener listener = {global_added, global_removed};
    struct wl_display *display = wrap(window->display, window->queue);
    struct wl_registry *registry = display ? wl_display_get_registry(display) : NULL;
    if (registry) {
        wl_registry_add_listener(registry, &listener, window);
        wl_display_roundtrip_queue(window->display, window->queue);
        wl_registry_destroy(registry);
    }
    if (display) wl_proxy_wrapper_destroy(display);
}

static void buffer_released(void *in_use, struct wl_buffer *buffer) {
    *(bool *)in_use = false;
}

static bool make_buffers(OpenWindow *window, const SharedImages *images) {
    static const struct wl_buffer_listener listener = {buffer_released};
    struct wl_shm_pool *pool = wl_shm_create_pool(window->shm, images->file,
                                                  (int32_t)(images->count * images->image_bytes));
    bool made = pool;
    for (uint32_t i = 0; made && i < images->count; i++) {
        window->buffers[i] = wl_shm_pool_create_buffer(
            pool, (int32_t)(i * images->image_bytes + images->first_pixel), (int32_t)images->width,
            (int32_t)images->height, (int32_t)images->row_bytes,
            images->opaque ? WL_SHM_FORMAT_XRGB8888 : WL_SHM_FORMAT_ARGB8888);
        made = window->buffers[i];
        if (made) wl_buffer_add_listener(window->buffers[i], &listener, &window->in_use[i]);
    }
    if (pool) wl_shm_pool_destroy(pool);
    return made;
}

static void close_window(OpenWindow *window) {
    for (int i = 0; i < MOST_SWAP_IMAGES; i++) {
        if (window->buffers[i]) wl_buffer_destroy(window->buffers[i]);
    }
    if (window->frame) wl_callback_destroy(window->frame);
    if (window->shm) wl_shm_destroy(window->shm);
    if (window->surface) wl_proxy_wrapper_destroy(window->surface);
    if (window->queue) wl_event_queue_destroy(window->queue);
    free(window);
}

static VkResult open_window(const VkIcdSurfaceBase *surface, const SharedImages *images,
                            OpenWindow **out) {
    const VkIcdSurfaceWayland *given = (const void *)surface;
    OpenWindow *window = malloc(sizeof *window);
    if (!window) return VK_ERROR_OUT_OF_HOST_MEMORY;
    *window = (OpenWindow){given->display, wl_display_create_queue(given->display),
                           .paced = images->paced};
    if (window->queue && (window->surface = wrap(given->surface, window->queue))) find_shm(window);
    if (window->shm && make_buffers(window, images)) {
        *out = window;
        return VK_SUCCESS;
    }
    close_window(window);
    return VK_ERROR_SURFACE_LOST_KHR;
}

/* Handles the window's events until one of them clears the flag. */
static VkResult wait_while(OpenWindow *window, const bool *flag, uint64_t deadline) {
    struct wl_display *display = window->display;
    for (bool expired = false;;) {
        if (wl_display_dispatch_queue_pending(display, window->queue) < 0)
            return VK_ERROR_SURFACE_LOST_KHR;
        if (!*flag || expired) return *flag ? VK_TIMEOUT : VK_SUCCESS;
        if (wl_display_prepare_read_queue(display, window->queue) != 0) continue;
        wl_display_flush(display);
        const uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC),
                       left = deadline > now ? deadline - now : 0;
        const struct timespec timeout = {(time_t)(left / 1000000000), (long)(left % 1000000000)};
        const int ready =
            ppoll(&(struct pollfd){wl_display_get_fd(display), POLLIN, 0}, 1, &timeout, NULL);
        expired = !left || !ready;
        if (ready <= 0) {
            wl_display_cancel_read(display);
        } else if (wl_display_read_events(display) < 0) {
            return VK_ERROR_SURFACE_LOST_KHR;
        }
    }
}

static void frame_done(void *awaits_frame, struct wl_callback *callback, uint32_t time) {
    *(bool *)awaits_frame = false;
}

static VkResult show(OpenWindow *window, uint32_t image) {
    static const struct wl_callback_listener listener = {frame_done};
    const uint64_t deadline = clock_nanoseconds(CLOCK_MONOTONIC) + LONGEST_PACING_NANOSECONDS;
    if (wait_while(window, &window->awaits_frame, deadline) < 0) return VK_ERROR_SURFACE_LOST_KHR;
    if (window->frame) wl_callback_destroy(window->frame);
    window->frame = window->paced ? wl_surface_frame(window->surface) : NULL;
    window->awaits_frame = window->frame;
    if (window->frame) wl_callback_add_listener(window->frame, &listener, &window->awaits_frame);
    wl_surface_attach(window->surface, window->buffers[image], 0, 0);
    wl_surface_damage(window->surface, 0, 0, INT32_MAX, INT32_MAX);
    wl_surface_commit(window->surface);
    window->in_use[image] = true;
    return wl_display_flush(window->display) < 0 && errno != EAGAIN ? VK_ERROR_SURFACE_LOST_KHR
                                                                    : VK_SUCCESS;
}

static VkResult reclaim(OpenWindow *window, uint32_t image, uint64_t deadline) {
    return wait_while(window, &window->in_use[image], deadline);
}

MODULE_TABLE(WindowSystem) = {describe, open_window, show, reclaim, .close = close_window};
