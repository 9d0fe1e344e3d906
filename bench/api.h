/* What the peer asks of a graphics API. A program links one of opengl/ and vulkan/. */
#ifndef BENCH_API_H
#define BENCH_API_H

#include <jansson.h>

#include "bench/glsl.h"

/* A context, the target that frames are drawn to, and every object that is added. */
typedef struct Api Api;

typedef struct ApiDesc {
    const RunRequest *request;
    float background[3];                          /* linear */
    size_t meshes, textures, materials, programs; /* the caller numbers each kind below these */
    size_t draws;                                 /* at most, in a frame */
} ApiDesc;

typedef struct ApiBytes {
    const void *data;
    size_t size;
} ApiBytes;

typedef struct ApiMesh {
    ApiBytes indices, attributes[ATTRIBUTE_COUNT]; /* a missing attribute has no bytes */
} ApiMesh;

typedef struct ApiTexture {
    const tw_texture_desc *desc; /* RGBA8 */
    uint32_t level_count;        /* those that `desc` lacks are filtered from the first */
    bool srgb;
} ApiTexture;

typedef struct ApiMap {
    uint32_t texture;
    const tw_sampler *sampler; /* NULL if the map is not sampled */
} ApiMap;

/* A run of draws with the same depth and blend state. */
typedef enum ApiPhase {
    API_SOLID,
    API_DEPTH,       /* writes no color */
    API_AFTER_DEPTH, /* passes where depth is equal */
    API_BLENDED,
    API_PHASE_COUNT
} ApiPhase;

typedef struct ApiDraw {
    uint32_t mesh, material, program, index_count;
    const GlslProgram *glsl; /* what `program` was made from */
    GlslTransforms transforms;
    bool double_sided, mirrored;
} ApiDraw;

static inline bool api_writes_depth(ApiPhase phase) {
    return phase == API_SOLID || phase == API_DEPTH;
}

static inline uint32_t api_level_side(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

extern const char api_program_name[], api_program_summary[];

/* Close it even on failure. Closing NULL does nothing. */
TW_MUST_CHECK bool api_open(Api **opened, const ApiDesc *desc, tw_error *error);
void api_close(Api *api);

/* Facts about the driver, for the benchmark's result. NULL if memory runs out. */
json_t *api_describe(const Api *api);

TW_MUST_CHECK bool api_add_mesh(Api *api, uint32_t index, const ApiMesh *mesh, tw_error *error);
TW_MUST_CHECK bool api_add_texture(Api *api, uint32_t index, const ApiTexture *texture,
                                   tw_error *error);
TW_MUST_CHECK bool api_add_material(Api *api, uint32_t index,
                                    const ApiMap maps[SCENE_CORE_MAP_COUNT], tw_error *error);
TW_MUST_CHECK bool api_add_program(Api *api, uint32_t index, const GlslProgram *program,
                                   tw_error *error);

/* Clears the target. Depth is reversed, so the greater value is the nearer. */
TW_MUST_CHECK bool api_begin_frame(Api *api, tw_error *error);
void api_set_phase(Api *api, ApiPhase phase);
TW_MUST_CHECK bool api_draw(Api *api, const ApiDraw *draw, tw_error *error);

/* Resolves the samples and waits for the finished image. */
TW_MUST_CHECK bool api_end_frame(Api *api, tw_error *error);

/* The pixels last until the next frame. */
TW_MUST_CHECK bool api_read(Api *api, tw_pixels *pixels, tw_error *error);

#endif
