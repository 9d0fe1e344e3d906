#include "advice/temporaries.h"

#include <stdlib.h>

#include "base/array.h"
#include "raster/mesh.h"
#include "raster/texture.h"

bool temporaries_check(Temporaries *made, bool done) {
    made->failed |= !done;
    return done;
}

void *temporaries_need(Temporaries *made, void *pointer) {
    temporaries_check(made, pointer || TW_OUT_OF_MEMORY(made->error));
    return pointer;
}

void *temporary_memory(Temporaries *made, size_t size) {
    made->bytes += size;
    return temporaries_need(made, pool_allocate(&made->pool, size));
}

void *temporary_copy(Temporaries *made, const void *original, size_t size) {
    void *copy = temporary_memory(made, size);
    return copy && size ? memcpy(copy, original, size) : copy;
}

static tw_texture *keep_texture(Temporaries *made, tw_texture *texture) {
    if (!temporaries_check(made, texture)) return NULL;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers
    tw_texture **kept = temporaries_need(made, ARRAY_APPEND(made->textures, made->texture_count));
    made->bytes += texture->bytes;
    if (kept) return *kept = texture;
    tw_texture_destroy(texture);
    return NULL;
}

tw_texture *temporary_texture(Temporaries *made, const tw_texture_desc *desc) {
    return keep_texture(made, tw_texture_create(desc, made->error));
}

tw_texture *temporary_view(Temporaries *made, tw_texture *texture,
                           const tw_texture_view_desc *desc) {
    return keep_texture(made, tw_texture_view(texture, desc, made->error));
}

tw_mesh *temporary_mesh(Temporaries *made, const tw_mesh_desc *desc) {
    tw_mesh *mesh = tw_mesh_create(desc, made->error);
    if (!temporaries_check(made, mesh)) return NULL;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers
    tw_mesh **kept = temporaries_need(made, ARRAY_APPEND(made->meshes, made->mesh_count));
    made->bytes += mesh->capacity;
    if (kept) return *kept = mesh;
    tw_mesh_destroy(mesh);
    return NULL;
}

void temporaries_free(Temporaries *made) {
    while (made->texture_count) tw_texture_destroy(made->textures[--made->texture_count]);
    while (made->mesh_count) tw_mesh_destroy(made->meshes[--made->mesh_count]);
    free(made->textures);
    free(made->meshes);
    pool_free(&made->pool);
    *made = (Temporaries){.error = made->error};
}
