/* Stores each level and layer that a command needs, unless a replay would already hold the same. */
#include "capture/capture.h"
#include "capture/recording.h"
#include "raster/texture.h"

static uint64_t checksum_of(const Subresource *image) {
    const size_t row_bytes = (size_t)image->width * image->texture->element_bytes;
    uint64_t checksum = 0;
    for (uint32_t sample = 0; sample < image->texture->samples; sample++) {
        for (int32_t y = 0; y < (int32_t)image->height; y++)
            checksum = crc64_ecma_refl(checksum, subresource_at(image, sample, 0, y), row_bytes);
    }
    return checksum | 1; /* 0 stands for texels that the frame has not yet used */
}

static void write_patch(Coder *coder, const Subresource *image, bool is_change) {
    const size_t row_bytes = (size_t)image->width * image->texture->element_bytes;
    code_number(coder, RECORD_TEXELS, RECORD_KIND_COUNT);
    code_texel_patch(coder,
                     &(TexelPatch){{image->texture->base, image->level, image->layer}, is_change});
    for (uint32_t sample = 0; sample < image->texture->samples; sample++) {
        for (int32_t y = 0; y < (int32_t)image->height; y++)
            code_bytes(coder, subresource_at(image, sample, 0, y), row_bytes);
    }
}

/* Brings its checksum up to date. Returns whether that has changed. */
static bool follow(Recorder *recorder, const Subresource *image, Moment moment) {
    const uint64_t name[] = {image->texture->base->identity, image->level, image->layer},
                   key = key_of(RECORD_TEXELS, name, sizeof name);
    uint64_t *held = recorder_first_visit(recorder, key)
                         ? recorder_entry(recorder, &recorder->checksums, key)
                         : NULL;
    if (!held) return false;
    const uint64_t earlier = *held;
    *held = checksum_of(image);
    if (*held != earlier && moment == BEFORE_COMMAND)
        write_patch(&recorder->records, image, earlier != 0);
    return *held != earlier;
}

typedef struct Visit {
    Recorder *recorder;
    Moment moment;
} Visit;

static void visit_texels(void *user, TexelUse use) {
    const Visit *visit = user;
    const tw_region *region = &use.region;
    tw_texture *base = texture_base(region->texture);
    if (visit->moment == BEFORE_COMMAND ? use.replaces : !use.writes) return;
    if (base->shape == TW_SHAPE_BUFFER) {
        const size_t bytes = (size_t)base->width * base->element_bytes;
        record_bytes(visit->recorder, (MemoryRange){base->storage, bytes}, 0, bytes,
                     USED_BY_SHADERS, visit->moment);
        return;
    }
    bool changed = false;
    for (uint32_t layer = region->layer; layer < region->layer + region->layers; layer++) {
        const Subresource image = texture_subresource(region->texture, region->level, layer);
        changed |= follow(visit->recorder, &image, visit->moment);
    }
    /* Only what is bound to a shader is read and written in one use. */
    if (visit->moment == AFTER_COMMAND && changed && use.reads) {
        Coder *coder = &visit->recorder->records;
        code_number(coder, RECORD_STORED, RECORD_KIND_COUNT);
        CODE_OBJECT(coder, OBJECT_TEXTURE, base);
    }
}

void record_texels(Recorder *recorder, const GpuCommand *command, Moment moment) {
    command_visit_texels(command, visit_texels, &(Visit){recorder, moment});
}
