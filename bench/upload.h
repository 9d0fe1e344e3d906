/* Turns a scene's meshes, textures and materials into a graphics API's static objects. A mesh has
   its primitive's number, and a material its own. */
#ifndef BENCH_UPLOAD_H
#define BENCH_UPLOAD_H

#include "bench/api.h"

typedef struct Upload {
    GlslProgram *programs; /* no two are the same */
    uint32_t program_count;
    uint32_t (*primitive_programs)[GLSL_PASS_COUNT];
    bool *has_texture, *has_material;
} Upload;

/* A description with only the counts of objects set. */
ApiDesc upload_count_objects(const Scene *scene);

/* Compiles the prepass's programs only if asked to. Free the result even on failure. */
TW_MUST_CHECK bool upload_scene(Upload *upload, Api *api, const Scene *scene,
                                const RenderOptions *render, bool for_prepass, tw_error *error);
void upload_free(Upload *upload);

#endif
