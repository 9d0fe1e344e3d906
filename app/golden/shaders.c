#include "app/golden/shaders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "app/files/document.h"
#include "images/image.h"
#include "images/png_write.h"
#include "spirv/spirv.h"

static const char keyword[] = "Tilewright shaders";

typedef struct ShaderHash {
    char text[sizeof "0123456789abcdef "];
} ShaderHash;

static uint64_t hash_stage(const SpirvSource *stage, uint64_t seed) {
    seed = XXH3_64bits_withSeed(stage->words, stage->word_count * sizeof *stage->words, seed);
    return XXH3_64bits_withSeed(stage->specialization,
                                stage->specialization_count * sizeof *stage->specialization, seed);
}

/* It is empty for a clear, which has no shader of the program's. */
static ShaderHash hash_draw(const tw_draw *draw) {
    ShaderHash hash = {""};
    const SpirvDraw *call = spirv_of_draw(draw);
    if (!call) return hash;
    const SpirvPipelineDesc *desc = spirv_pipeline_desc(call->pipeline);
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64 " ",
             hash_stage(&desc->fragment, hash_stage(&desc->vertex, 0)));
    return hash;
}

ShaderRecord shaders_find(const uint8_t *png, size_t size) {
    ShaderRecord record = {0};
    record.text = png_find_text(png, size, keyword, &record.length);
    return record;
}

bool shaders_are_new(ShaderRecord record, const tw_draw *draw) {
    const ShaderHash hash = hash_draw(draw);
    return record.text && !memmem(record.text, record.length, hash.text, strlen(hash.text));
}

static bool add_pass(Document *record, const tw_pass_desc *pass) {
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const ShaderHash hash = hash_draw(&pass->draws[i]);
        if (strstr(record->text, hash.text)) continue;
        fputs(hash.text, record->stream);
        if (!document_flush(record, NULL)) return false;
    }
    return true;
}

uint8_t *shaders_annotate(const CommandList *frame, const uint8_t *png, size_t *size) {
    Document record;
    bool written = document_open(&record, NULL) && document_flush(&record, NULL);
    for (uint32_t i = 0; written && i < frame->count; i++) {
        const GpuCommand *command = &frame->commands[i].command;
        written = command->kind != COMMAND_PASS || add_pass(&record, &command->pass);
    }
    uint8_t *copy = written ? png_add_text(png, size, keyword, record.text) : NULL;
    document_close(&record);
    return copy;
}
