/* Textures that are not compressed, or are minified without mipmaps. Those that the frame writes
   are left alone, since they would have to be encoded again in every frame. */
#include <stdlib.h>

#include "advice/rule.h"
#include "advice/rules/texture_copies.h"
#include "raster/texture.h"

typedef struct Replacement {
    const tw_texture *original, *copy;
} Replacement;

typedef bool BindingTest(const Survey *survey, const tw_binding *binding);

/* The views of a texture share its bytes, so each is given them all. */
static uint64_t bytes_of(const FrameResult *frame, const tw_texture *texture) {
    for (uint32_t i = 0; i < frame->texture_count; i++) {
        if (frame->textures[i].texture == texture->base) return frame->textures[i].bytes;
    }
    return 0;
}

static void add_texture(Search *search, const tw_texture *texture, BindingTest *is_wanted) {
    const Survey *survey = search->survey;
    const uint64_t bytes = bytes_of(survey->request->frame, texture);
    if (!bytes || usage_is_written(&survey->usage, texture)) return;
    search_add(search, &(Replacement){texture, NULL}, sizeof(Replacement),
               survey_share_of_bytes(survey, bytes));
    search_name_texture(search, texture);
    for (const SurveyedDraw *each = survey->draws; each < survey->draws + survey->draw_count;
         each++) {
        for (uint32_t i = 0; each->cost->bilinear_lookups && i < each->draw->texture_count; i++) {
            const tw_binding *binding = &each->draw->textures[i];
            if (binding->texture == texture && is_wanted(survey, binding))
                search_name_draw(search, each);
        }
    }
}

static void find_textures(Search *search, BindingTest *is_wanted) {
    const Survey *survey = search->survey;
    Table seen = {0};
    for (uint32_t d = 0; d < survey->draw_count && !search->made.failed; d++) {
        const tw_draw *draw = survey->draws[d].draw;
        for (uint32_t i = 0; i < draw->texture_count; i++) {
            if (!is_wanted(survey, &draw->textures[i])) continue;
            const tw_texture *texture = draw->textures[i].texture;
            uint64_t *times = temporaries_need(&search->made, table_at(&seen, (uintptr_t)texture));
            if (times && !(*times)++) add_texture(search, texture, is_wanted);
        }
    }
    free(seen.entries);
}

static void replace(Edit *edit, const Survey *survey, const Replacement *replacement,
                    BindingTest *is_wanted, void (*change_sampler)(tw_sampler *)) {
    for (const SurveyedDraw *each = survey->draws; each < survey->draws + survey->draw_count;
         each++) {
        for (uint32_t i = 0; i < each->draw->texture_count; i++) {
            const tw_binding *given = &each->draw->textures[i];
            if (given->texture != replacement->original || !is_wanted(survey, given)) continue;
            tw_binding *bindings =
                edit_bindings(edit, &edit_draws(edit, each->command)[each->place.draw]);
            if (!bindings) return;
            bindings[i].texture = replacement->copy;
            if (change_sampler) change_sampler(&bindings[i].sampler);
        }
    }
}

static bool is_uncompressed(const Survey *survey, const tw_binding *binding) {
    (void)survey;
    return !binding->sampler.compare && texture_can_be_compressed(binding->texture);
}

static void find_uncompressed(Search *search) {
    find_textures(search, is_uncompressed);
}

static bool compress(Search *search, Candidate *candidate) {
    Replacement *replacement = candidate->data;
    replacement->copy = texture_compressed_copy(&search->made, search->survey->request->context,
                                                replacement->original);
    return replacement->copy;
}

static void bind_compressed(Edit *edit, const Survey *survey, const void *data) {
    replace(edit, survey, data, is_uncompressed, NULL);
}

static const char *describe_compression(const Findings *findings, Pool *pool) {
    const bool is_mali = findings->survey->request->gpu->backend == TW_BACKEND_BIFROST;
    return pool_print(
        pool, "Store these textures in a block format, at 4 bits a texel, or 8 with alpha. %s",
        is_mali ? "They were measured as BC1 and BC3, which stand in for this GPU's ETC2 and ASTC "
                  "at the same sizes."
                : "They were measured as BC1 and BC3; BC7 looks better at 8 bits.");
}

const Rule compression_rule = {
    "uncompressed_textures",         "Textures are not compressed", 30,
    .find = find_uncompressed,       .prepare = compress,           .apply = bind_compressed,
    .describe = describe_compression};

static bool is_unmipmapped(const Survey *survey, const tw_binding *binding) {
    return !binding->sampler.compare && binding_lacks_mipmaps(binding) &&
           texture_can_have_mipmaps(binding->texture) &&
           survey_is_minified(survey, binding->texture);
}

static void find_unmipmapped(Search *search) {
    find_textures(search, is_unmipmapped);
}

/* Where only the sampler is at fault, the texture's own levels serve. */
static bool make_levels(Search *search, Candidate *candidate) {
    Replacement *replacement = candidate->data;
    replacement->copy =
        replacement->original->level_count > 1
            ? replacement->original
            : texture_mipmapped_copy(&search->made, search->survey->request->context,
                                     replacement->original);
    return replacement->copy;
}

static void sample_levels(tw_sampler *sampler) {
    sampler->mip = sampler->minify == TW_FILTER_LINEAR ? TW_MIP_LINEAR : TW_MIP_NEAREST;
    sampler->has_greatest_level = false;
    sampler->greatest_level = 0;
}

static void bind_levels(Edit *edit, const Survey *survey, const void *data) {
    replace(edit, survey, data, is_unmipmapped, sample_levels);
}

static const char *describe_mipmaps(const Findings *findings, Pool *pool) {
    bool have_levels = true;
    for (uint32_t i = 0; i < findings->count; i++)
        have_levels &= ((const Replacement *)findings->data[i])->original->level_count > 1;
    return pool_print(
        pool,
        "%s (mipmapMode and maxLod, or a glTF sampler's minFilter). They are drawn "
        "smaller than they are, so most of each cache line goes unused, and they alias.",
        have_levels ? "Let the samplers of these textures use their mipmaps"
                    : "Give these textures mipmaps, and let their samplers use them");
}

/* The picture differs by the aliasing that it loses, which may be a great deal. */
const Rule mipmap_rule = {"unmipmapped_textures",
                          "Minified textures have no mipmaps",
                          1,
                          .find = find_unmipmapped,
                          .prepare = make_levels,
                          .apply = bind_levels,
                          .describe = describe_mipmaps};
