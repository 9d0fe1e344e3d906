#include "advice/advice.h"

#include <stdlib.h>

#include "base/require.h"

static const struct {
    const char *name, *title;
} kinds[ADVICE_KIND_COUNT] = {
    {"needless_load", "Attachments are loaded for nothing"},
    {"needless_store", "Attachments are stored for nothing"},
    {"resolve_through_memory", "Samples go through memory to be resolved"},
    {"gbuffer_through_memory", "A G-buffer goes through memory"},
    {"uncompressed_textures", "Textures are not compressed"},
    {"unmipmapped_textures", "Minified textures have no mipmaps"},
    {"back_to_front", "Opaque draws come back to front"},
    {"needless_blending", "Opaque draws have blending on"},
    {"needless_discard", "Draws may discard, but need not"},
    {"tiny_triangles", "Triangles are smaller than a pixel"},
    {"fat_vertices", "Vertices are larger than they need be"},
};

const char *advice_kind_name(AdviceKind kind) {
    return kinds[kind].name;
}

const char *advice_kind_title(AdviceKind kind) {
    return kinds[kind].title;
}

bool advise(const AdviceRequest *request, AdviceList *advice, tw_error *error) {
    *advice = (AdviceList){0};
    REQUIRE(request->frame->list.picture, "advice needs a frame that is itemized");
    return true;
}

void advice_free(AdviceList *advice) {
    free(advice->items);
    pool_free(&advice->pool);
    *advice = (AdviceList){0};
}
