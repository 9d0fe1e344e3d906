#include "advice/usage.h"

#include <stdlib.h>

#include "base/array.h"
#include "raster/texture.h"

tw_subresource image_in_base(tw_subresource image) {
    const tw_texture *view = image.texture;
    return view ? (tw_subresource){view->base, view->first_level + image.level,
                                   view->first_layer + image.layer}
                : image;
}

bool images_are_same(tw_subresource a, tw_subresource b) {
    a = image_in_base(a);
    b = image_in_base(b);
    return a.texture && a.texture == b.texture && a.level == b.level && a.layer == b.layer;
}

/* NULL if the frame does not use it. */
static TextureUsage *find_texture(const Usage *usage, const tw_texture *texture) {
    const uint64_t *number = texture ? table_find(&usage->numbers, (uintptr_t)texture->base) : NULL;
    return number && *number ? &usage->textures[*number - 1] : NULL;
}

typedef struct Finder {
    Usage *usage;
    uint32_t command;
    bool by_host, out_of_memory;
} Finder;

static void note_texture(void *user, TexelUse use) {
    Finder *finder = user;
    Usage *usage = finder->usage;
    tw_texture *base = use.region.texture->base;
    uint64_t *number = table_at(&usage->numbers, (uintptr_t)base);
    TextureUsage *added =
        number && !*number ? ARRAY_APPEND(usage->textures, usage->texture_count) : NULL;
    if (added) {
        *added = (TextureUsage){.base = base};
        *number = usage->texture_count;
    }
    finder->out_of_memory |= !number || !*number;
    if (!finder->out_of_memory) usage->textures[*number - 1].is_written |= use.writes;
}

/* Many draws of a pass read the same shadow map, and one use stands for them all. */
static bool is_noted(const TextureUsage *texture, const ImageUse *use) {
    for (uint32_t i = texture->use_count; i-- && texture->uses[i].command == use->command;) {
        const ImageUse *each = &texture->uses[i];
        if (each->level == use->level && each->first_layer == use->first_layer &&
            each->end_layer == use->end_layer && each->reads == use->reads &&
            each->writes == use->writes)
            return true;
    }
    return false;
}

static void note_use(void *user, TexelUse given) {
    Finder *finder = user;
    const tw_region *region = &given.region;
    TextureUsage *texture = find_texture(finder->usage, region->texture);
    if (!texture || !texture->is_written) return;
    const tw_subresource first =
        image_in_base((tw_subresource){region->texture, region->level, region->layer});
    const tw_extent extent = texture_extent(region->texture, region->level);
    const ImageUse use = {
        finder->command, first.level,
        first.layer,     first.layer + region->layers,
        given.reads,     given.writes,
        given.replaces,  region->width == extent.width && region->height == extent.height,
        finder->by_host};
    if (is_noted(texture, &use)) return;
    ImageUse *added = ARRAY_APPEND(texture->uses, texture->use_count);
    if (added) *added = use;
    finder->out_of_memory |= !added;
}

static bool visit_all(Usage *usage, const CommandList *list, void (*visit)(void *, TexelUse)) {
    Finder finder = {.usage = usage};
    for (; finder.command < list->count; finder.command++) {
        const GpuCommand *command = &list->commands[finder.command].command;
        finder.by_host = command->kind == COMMAND_HOST;
        command_visit_texels(command, visit, &finder);
    }
    /* The picture counts as written too, since a host call may fill it without saying so. */
    const tw_texture *picture = list->picture;
    visit(&finder, (TexelUse){{(tw_texture *)picture, .width = picture->width, picture->height, 1},
                              .reads = true,
                              .writes = true});
    return !finder.out_of_memory;
}

static bool are_alike(const tw_texture *a, const tw_texture *b) {
    return a->width == b->width && a->height == b->height && a->layers == b->layers &&
           a->level_count == b->level_count && a->samples == b->samples && a->format == b->format &&
           a->compression.codec == b->compression.codec;
}

bool usage_find(Usage *usage, const CommandList *list, tw_error *error) {
    *usage = (Usage){0};
    if (!visit_all(usage, list, note_texture) || !visit_all(usage, list, note_use))
        return TW_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < usage->texture_count; i++) {
        TextureUsage *each = &usage->textures[i];
        for (uint32_t k = 0; each->is_written && k < usage->texture_count; k++)
            each->has_twin |=
                !usage->textures[k].is_written && are_alike(each->base, usage->textures[k].base);
    }
    return true;
}

void usage_free(Usage *usage) {
    for (uint32_t i = 0; i < usage->texture_count; i++) free(usage->textures[i].uses);
    free(usage->textures);
    free(usage->numbers.entries);
}

bool usage_is_written(const Usage *usage, const tw_texture *texture) {
    const TextureUsage *found = find_texture(usage, texture);
    return found && found->is_written;
}

static bool touches(const ImageUse *use, tw_subresource in_base) {
    return use->level == in_base.level && use->first_layer <= in_base.layer &&
           in_base.layer < use->end_layer;
}

const ImageUse *usage_after(const Usage *usage, tw_subresource image, uint32_t command) {
    const TextureUsage *texture = find_texture(usage, image.texture);
    for (uint32_t i = 0; texture && i < texture->use_count; i++) {
        const ImageUse *use = &texture->uses[i];
        if (use->command > command && touches(use, image_in_base(image))) return use;
    }
    return NULL;
}

const ImageUse *usage_before(const Usage *usage, tw_subresource image, uint32_t command) {
    const TextureUsage *texture = find_texture(usage, image.texture);
    for (uint32_t i = texture ? texture->use_count : 0; i--;) {
        const ImageUse *use = &texture->uses[i];
        if (use->command < command && touches(use, image_in_base(image))) return use;
    }
    return NULL;
}

/* What the host writes may be the last frame's result, which a capture puts back. */
static bool is_read_first(const TextureUsage *texture, tw_subresource in_base) {
    for (uint32_t i = 0; i < texture->use_count; i++) {
        const ImageUse *use = &texture->uses[i];
        if (touches(use, in_base) && (use->reads || (use->replaces && !use->by_host)))
            return use->reads;
    }
    return false;
}

bool usage_is_needed_after(const Usage *usage, tw_subresource image, uint32_t command) {
    const TextureUsage *texture = find_texture(usage, image.texture);
    if (!texture) return false;
    image = image_in_base(image);
    for (uint32_t i = 0; i < texture->use_count; i++) {
        const ImageUse *use = &texture->uses[i];
        if (use->command > command && touches(use, image) && (use->reads || use->replaces))
            return use->reads;
    }
    return texture->has_twin || is_read_first(texture, image);
}

bool usage_is_carried(const TextureUsage *texture) {
    for (uint32_t i = 0; i < texture->use_count; i++) {
        const ImageUse *use = &texture->uses[i];
        for (uint32_t layer = use->first_layer; use->reads && layer < use->end_layer; layer++) {
            if (is_read_first(texture, (tw_subresource){texture->base, use->level, layer}))
                return true;
        }
    }
    return texture->has_twin;
}

void usage_forget_load(Usage *usage, tw_subresource image, uint32_t command) {
    TextureUsage *texture = find_texture(usage, image.texture);
    for (uint32_t i = 0; texture && i < texture->use_count; i++) {
        ImageUse *use = &texture->uses[i];
        if (use->command != command || !touches(use, image_in_base(image))) continue;
        use->reads = false;
        use->replaces = use->writes && use->is_whole;
    }
}
