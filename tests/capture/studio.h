/* Draws a frame with SPIR-V shaders through the public API, and may capture it. The studio owns all
   that it makes. Whatever fails, fails the test. */
#ifndef TESTS_CAPTURE_STUDIO_H
#define TESTS_CAPTURE_STUDIO_H

#include "base/pool.h"
#include "tests/capture/plays.h"

enum { STUDIO_WIDTH = 40, STUDIO_HEIGHT = 24, STUDIO_OBJECTS = 256 };

typedef struct Studio {
    tw_context *context;
    GpuOptions gpu;
    tw_memory *memory;
    tw_counters counters;
    bool records, has_begun;
    tw_capture *capture;
    tw_texture *picture;
    Pool pool;
    tw_texture *textures[STUDIO_OBJECTS];
    tw_mesh *meshes[STUDIO_OBJECTS];
    tw_spirv *shaders[STUDIO_OBJECTS];
    tw_spirv_bound *bound[STUDIO_OBJECTS];
    uint32_t texture_count, mesh_count, shader_count, bound_count;
} Studio;

/* With `records`, the frame is captured from studio_begin on. */
Studio *studio_create(GpuOptions gpu, bool records);
void studio_destroy(Studio *studio);

/* What was run before is no part of the frame. Only the first call does anything. */
void studio_begin(Studio *studio);

/* Ends the frame, and writes any capture to the path. */
Outcome studio_end(Studio *studio, const char *path);

/* Its size defaults to the picture's. */
tw_texture *studio_texture(Studio *studio, tw_texture_desc desc);
tw_texture *studio_view(Studio *studio, tw_texture *texture, tw_texture_view_desc desc);
tw_mesh *studio_mesh(Studio *studio, tw_mesh_desc desc);
void *studio_copy(Studio *studio, const void *data, size_t bytes); /* NULL gives zeros */
uint8_t *studio_noise(Studio *studio, size_t count, uint64_t seed);

/* Compiles GLSL into the description. With no vertex shader, one of three vertices covers the pass
   and gives `uv` at location 0. */
tw_spirv *studio_shaders(Studio *studio, const char *vertex, const char *fragment,
                         tw_spirv_desc desc);
tw_spirv *studio_compute(Studio *studio, const char *text);

/* Completes a draw, which by default has three vertices and neither tests nor writes depth. */
tw_draw studio_draw(Studio *studio, const tw_spirv *shaders, tw_spirv_resources resources,
                    tw_draw draw);

void studio_run(Studio *studio, GpuCommand command);
void studio_pass(Studio *studio, tw_pass_desc pass);
void studio_dispatch(Studio *studio, const tw_spirv *shaders, tw_spirv_resources resources,
                     uint32_t across, uint32_t down);

/* One pass with one draw that covers the target. */
void studio_cover(Studio *studio, tw_color_attachment target, const char *fragment,
                  tw_spirv_resources resources);

#endif
