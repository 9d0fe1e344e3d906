/* X11 windows, from XCB or Xlib. A server on this machine reads the images through MIT-SHM, and any
   other gets them through the connection. */
#include <X11/Xlib-xcb.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <xcb/shm.h>

#include "base/integers.h"
#include "vulkan/modules.h"
#include "vulkan/present/window_system.h"

typedef struct X11Window {
    xcb_connection_t *connection;
    xcb_window_t window;
} X11Window;

struct OpenWindow {
    X11Window target;
    SharedImages images;
    uint8_t depth;
    xcb_gcontext_t context, alpha_context; /* the second only where alpha must be made opaque */
    xcb_shm_seg_t segment;                 /* or 0 */
    uint8_t *packed_rows;                  /* only without a segment */
    /* The server answers in order, so the reply to a request sent after an image says that it has
       read that image. This one also tells whether the window was resized. */
    xcb_get_geometry_cookie_t shown[MOST_SWAP_IMAGES];
    uint32_t awaited;
    VkResult state;
};

/* The least that a server must take in one request, less that request's own words. */
enum { REQUEST_BYTES = 4096 * 4 - sizeof(xcb_put_image_request_t) };

static X11Window window_of(const VkIcdSurfaceBase *surface) {
    const VkIcdSurfaceXcb *xcb = (const void *)surface;
    const VkIcdSurfaceXlib *xlib = (const void *)surface;
    return surface->platform == VK_ICD_WSI_PLATFORM_XCB
               ? (X11Window){xcb->connection, xcb->window}
               : (X11Window){XGetXCBConnection(xlib->dpy), (xcb_window_t)xlib->window};
}

/* Errors are taken here, so that none reaches the program's event loop. */
static bool take_geometry(xcb_connection_t *connection, xcb_get_geometry_cookie_t cookie,
                          xcb_get_geometry_reply_t *geometry) {
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply = xcb_get_geometry_reply(connection, cookie, &error);
    const bool answered = reply;
    if (reply) *geometry = *reply;
    free(reply);
    free(error);
    return answered;
}

static bool find_geometry(X11Window target, xcb_get_geometry_reply_t *geometry) {
    return take_geometry(target.connection, xcb_get_geometry(target.connection, target.window),
                         geometry);
}

static bool holds_bgra8(uint32_t depth) {
    return depth == 24 || depth == 32;
}

static bool supports_visual(const VkIcdSurfaceBase *surface, uint32_t visual) {
    const xcb_setup_t *setup = xcb_get_setup(window_of(surface).connection);
    for (xcb_screen_iterator_t screen = xcb_setup_roots_iterator(setup); screen.rem;
         xcb_screen_next(&screen)) {
        for (xcb_depth_iterator_t depth = xcb_screen_allowed_depths_iterator(screen.data);
             depth.rem; xcb_depth_next(&depth)) {
            const xcb_visualtype_t *each = xcb_depth_visuals(depth.data);
            for (int i = 0; i < xcb_depth_visuals_length(depth.data); i++) {
                if (each[i].visual_id == visual)
                    return holds_bgra8(depth.data->depth) && each[i].red_mask == 0xFF0000;
            }
        }
    }
    return false;
}

static VkResult describe(const VkIcdSurfaceBase *surface, SurfaceFacts *facts) {
    xcb_get_geometry_reply_t geometry;
    if (!find_geometry(window_of(surface), &geometry)) return VK_ERROR_SURFACE_LOST_KHR;
    *facts = (SurfaceFacts){
        {geometry.width, geometry.height}, holds_bgra8(geometry.depth), geometry.depth == 32};
    return VK_SUCCESS;
}

/* A file can only be sent through a local socket, and to MIT-SHM 1.2 or later. */
static bool takes_files(xcb_connection_t *connection) {
    int domain = 0;
    getsockopt(xcb_get_file_descriptor(connection), SOL_SOCKET, SO_DOMAIN, &domain,
               &(socklen_t){sizeof domain});
    const xcb_query_extension_reply_t *extension = xcb_get_extension_data(connection, &xcb_shm_id);
    if (domain != AF_UNIX || !extension || !extension->present) return false;
    xcb_shm_query_version_reply_t *version =
        xcb_shm_query_version_reply(connection, xcb_shm_query_version(connection), NULL);
    const bool recent = version && (version->major_version > 1 || version->minor_version >= 2);
    free(version);
    return recent;
}

static xcb_shm_seg_t share(xcb_connection_t *connection, int file) {
    /* XCB closes the file that it sends. */
    const int sent = takes_files(connection) ? fcntl(file, F_DUPFD_CLOEXEC, 0) : -1;
    if (sent < 0) return 0;
    const xcb_shm_seg_t segment = xcb_generate_id(connection);
    xcb_generic_error_t *error =
        xcb_request_check(connection, xcb_shm_attach_fd_checked(connection, segment, sent, true));
    const bool attached = !error;
    free(error);
    return attached ? segment : 0;
}

/* The window may be gone at any time, and the request's error would then reach the program. */
#define SEND(connection, request, ...) \
    xcb_discard_reply(connection, request##_checked(connection, __VA_ARGS__).sequence)

static xcb_gcontext_t make_context(X11Window target, uint32_t planes) {
    const xcb_gcontext_t context = xcb_generate_id(target.connection);
    const uint32_t values[] = {planes, UINT32_MAX, false};
    SEND(target.connection, xcb_create_gc, context, target.window,
         XCB_GC_PLANE_MASK | XCB_GC_FOREGROUND | XCB_GC_GRAPHICS_EXPOSURES, values);
    return context;
}

static VkResult open_window(const VkIcdSurfaceBase *surface, const SharedImages *images,
                            OpenWindow **out) {
    const X11Window target = window_of(surface);
    xcb_get_geometry_reply_t geometry;
    if (!find_geometry(target, &geometry)) return VK_ERROR_SURFACE_LOST_KHR;
    OpenWindow *window = *out = malloc(sizeof *window + REQUEST_BYTES);
    if (!window) return VK_ERROR_OUT_OF_HOST_MEMORY;
    const bool hides_alpha = images->opaque && geometry.depth == 32;
    *window = (OpenWindow){target,
                           *images,
                           geometry.depth,
                           make_context(target, hides_alpha ? 0xFFFFFF : UINT32_MAX),
                           hides_alpha ? make_context(target, 0xFF000000) : 0,
                           share(target.connection, images->file),
                           .packed_rows = (uint8_t *)(window + 1)};
    return VK_SUCCESS;
}

static void send_pixels(const OpenWindow *window, const uint8_t *first) {
    const SharedImages *images = &window->images;
    const uint32_t columns = min_uint(images->width, REQUEST_BYTES / 4),
                   rows = REQUEST_BYTES / 4 / columns;
    for (uint32_t y = 0; y < images->height; y += rows) {
        for (uint32_t x = 0; x < images->width; x += columns) {
            const uint32_t width = min_uint(columns, images->width - x),
                           height = min_uint(rows, images->height - y);
            for (size_t row = 0; row < height; row++)
                memcpy(window->packed_rows + row * width * 4,
                       first + (y + row) * images->row_bytes + x * 4, (size_t)width * 4);
            SEND(window->target.connection, xcb_put_image, XCB_IMAGE_FORMAT_Z_PIXMAP,
                 window->target.window, window->context, (uint16_t)width, (uint16_t)height,
                 (int16_t)x, (int16_t)y, 0, window->depth, width * height * 4, window->packed_rows);
        }
    }
}

static VkResult show(OpenWindow *window, uint32_t image) {
    xcb_connection_t *connection = window->target.connection;
    const xcb_window_t drawable = window->target.window;
    const SharedImages *images = &window->images;
    const uint16_t width = (uint16_t)images->width, height = (uint16_t)images->height;
    const size_t offset = image * images->image_bytes + images->first_pixel;
    if (window->alpha_context)
        SEND(connection, xcb_poly_fill_rectangle, drawable, window->alpha_context, 1,
             &(xcb_rectangle_t){.width = width, .height = height});
    if (window->segment) {
        SEND(connection, xcb_shm_put_image, drawable, window->context,
             (uint16_t)(images->row_bytes / 4), height, 0, 0, width, height, 0, 0, window->depth,
             XCB_IMAGE_FORMAT_Z_PIXMAP, false, window->segment, (uint32_t)offset);
    } else {
        send_pixels(window, images->memory + offset);
    }
    window->shown[image] = xcb_get_geometry(connection, drawable);
    window->awaited |= 1U << image;
    if (xcb_flush(connection) <= 0) window->state = VK_ERROR_SURFACE_LOST_KHR;
    return window->state;
}

/* The server answers without waiting for anything else, so the deadline is not needed. */
static VkResult reclaim(OpenWindow *window, uint32_t image, uint64_t deadline) {
    if (!(window->awaited >> image & 1)) return window->state;
    window->awaited ^= 1U << image;
    xcb_get_geometry_reply_t geometry;
    if (!take_geometry(window->target.connection, window->shown[image], &geometry))
        return window->state = VK_ERROR_SURFACE_LOST_KHR;
    const bool fits =
        geometry.width == window->images.width && geometry.height == window->images.height;
    return window->state = fits ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

static void close_window(OpenWindow *window) {
    xcb_connection_t *connection = window->target.connection;
    EACH_BIT (image, window->awaited) reclaim(window, (uint32_t)image, 0);
    if (window->segment) SEND(connection, xcb_shm_detach, window->segment);
    if (window->alpha_context) SEND(connection, xcb_free_gc, window->alpha_context);
    SEND(connection, xcb_free_gc, window->context);
    xcb_flush(connection);
    free(window);
}

MODULE_TABLE(WindowSystem) = {describe, open_window, show, reclaim, close_window, supports_visual};
