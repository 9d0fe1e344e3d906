/* Memory, textures and meshes that are freed all at once. */
#ifndef ADVICE_TEMPORARIES_H
#define ADVICE_TEMPORARIES_H

#include "base/pool.h"
#include "tilewright/mesh.h"

/* Whatever cannot be made is NULL, and sets `failed` and the error. So a long piece of work needs
   to look at `failed` only at its end. */
typedef struct Temporaries {
    tw_error *error;
    bool failed;
    uint64_t bytes; /* about what it holds */
    Pool pool;
    tw_texture **textures;
    tw_mesh **meshes;
    uint32_t texture_count, mesh_count;
} Temporaries;

void *temporary_memory(Temporaries *made, size_t size); /* zeroed */
void *temporary_copy(Temporaries *made, const void *original, size_t size);
tw_texture *temporary_texture(Temporaries *made, const tw_texture_desc *desc);
tw_texture *temporary_view(Temporaries *made, tw_texture *texture,
                           const tw_texture_view_desc *desc);
tw_mesh *temporary_mesh(Temporaries *made, const tw_mesh_desc *desc);

/* These two pass on the result of another call, and note its failure. For the first, NULL means
   that memory ran out. For the second, that call has set the error. */
void *temporaries_need(Temporaries *made, void *pointer);
bool temporaries_check(Temporaries *made, bool done);

void temporaries_free(Temporaries *made);

#endif
