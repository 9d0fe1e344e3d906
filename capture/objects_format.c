/* The fields of buffers, objects and their contents. */
#include "capture/format.h"
#include "device/validate.h"

enum { MOST_SLOTS = 1 << 30, MOST_CONSTANTS = 1 << 16 };

void code_buffer_tables(Coder *coder, BufferTables *tables) {
    CODE_ARRAY(coder, tables->buffers, tables->buffer_count, MOST_OBJECTS);
    for (uint32_t i = 0; i < tables->buffer_count; i++) {
        CODE(coder, tables->buffers[i].bytes);
        CODE(coder, tables->buffers[i].uses);
        CODE(coder, tables->buffers[i].changes);
    }
    CODE_ARRAY(coder, tables->ranges, tables->range_count, MOST_OBJECTS);
    for (uint32_t i = 0; i < tables->range_count; i++) {
        StoredRange *range = &tables->ranges[i];
        CODE(coder, range->buffer);
        CODE(coder, range->offset);
        CODE(coder, range->bytes);
        const uint64_t bytes =
            range->buffer < tables->buffer_count ? tables->buffers[range->buffer].bytes : 0;
        (void)CODER_REQUIRE(
            coder, range->bytes && range->offset < bytes && range->bytes <= bytes - range->offset,
            "a range lies outside its buffer");
    }
}

void code_texture(Coder *coder, tw_texture_desc *desc, const char **label) {
    CODE_LABEL(coder, *label);
    CODE(coder, desc->shape);
    CODE(coder, desc->width);
    CODE(coder, desc->height);
    CODE(coder, desc->layers);
    CODE(coder, desc->level_count);
    CODE(coder, desc->samples);
    CODE(coder, desc->format);
    CODE(coder, desc->compression.codec);
    CODE(coder, desc->compression.block_width);
    CODE(coder, desc->compression.block_height);
    CODE(coder, desc->borderless);
    if (desc->shape != TW_SHAPE_BUFFER) return;
    const size_t bytes = (size_t)desc->width * tw_format_describe(desc->format).bytes;
    const MemoryRange range = coder->range(coder, (MemoryRange){desc->memory, bytes});
    if (CODER_REQUIRE(coder, bytes && range.bytes >= bytes, "texels lie outside their buffer"))
        CODED(coder, desc->memory, range.data);
}

void code_view(Coder *coder, tw_texture **base, tw_texture_view_desc *desc) {
    CODE_OBJECT(coder, OBJECT_TEXTURE, *base);
    CODE(coder, desc->shape);
    CODE(coder, desc->format);
    CODE(coder, desc->first_level);
    CODE(coder, desc->level_count);
    CODE(coder, desc->first_layer);
    CODE(coder, desc->layer_count);
    for (int k = 0; k < 4; k++) CODE(coder, desc->swizzle[k]);
}

void code_mesh(Coder *coder, MeshContents *mesh) {
    CODE(coder, mesh->topology);
    CODED(coder, mesh->floats, code_number(coder, mesh->floats, TW_MAX_ATTRIBUTES));
    CODE(coder, mesh->vertex_count);
    CODE(coder, mesh->index_count);
    /* Making a mesh takes memory for each vertex, even if they have no floats. */
    (void)CODER_REQUIRE(coder, mesh->vertex_count <= mesh->index_count,
                        "a mesh has more vertices than indices");
    CODED(coder, mesh->vertices,
          code_copy(coder, mesh->vertices, sizeof(float) * mesh->vertex_count * mesh->floats));
    CODED(coder, mesh->indices,
          code_copy(coder, mesh->indices, sizeof(uint32_t) * mesh->index_count));
}

void code_module(Coder *coder, ShaderModule *module) {
    CODE_LABEL(coder, module->label);
    CODED(coder, module->word_count, code_count(coder, module->word_count, UINT32_MAX));
    CODED(coder, module->words,
          code_copy(coder, module->words, module->word_count * sizeof *module->words));
}

static void code_stage(Coder *coder, SpirvSource *source) {
    const ShaderModule given = {source->words, source->word_count, source->label},
                       *module = coder->object(coder, OBJECT_MODULE, given.words ? &given : NULL);
    if (!module) return;
    CODED(coder, source->words, module->words);
    CODED(coder, source->word_count, module->word_count);
    CODED(coder, source->label, module->label);
    CODED(coder, source->entry, code_text(coder, source->entry));
    SpirvConstant *constants =
        CODE_ARRAY(coder, source->specialization, source->specialization_count, MOST_CONSTANTS);
    for (uint32_t i = 0; i < source->specialization_count; i++) {
        CODE(coder, constants[i].id);
        CODE(coder, constants[i].bits);
    }
}

static void code_layout(Coder *coder, SpirvPipelineDesc *desc) {
    SpirvBinding *bindings = CODE_ARRAY(coder, desc->bindings, desc->binding_count, MOST_BINDINGS);
    for (uint32_t i = 0; i < desc->binding_count; i++) {
        SpirvBinding *each = &bindings[i];
        CODE(coder, each->set);
        CODE(coder, each->binding);
        CODED(coder, each->first_slot, code_number(coder, each->first_slot, MOST_SLOTS));
        CODED(coder, each->count, code_number(coder, each->count, MOST_SLOTS / 2));
    }
    /* A later translator may need less, so draws keep the lists that they were recorded with. */
    CODED(coder, desc->attribute_floats, code_copy(coder, desc->attribute_floats, SPIRV_LOCATIONS));
    SpirvTexture *textures = CODE_ARRAY(coder, desc->textures, desc->texture_count, MOST_BINDINGS);
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        CODE(coder, textures[i].image_slot);
        CODE(coder, textures[i].sampler_slot);
    }
}

void code_pipeline(Coder *coder, SpirvPipelineDesc *desc, const char **label) {
    CODE_LABEL(coder, *label);
    code_stage(coder, &desc->vertex);
    code_stage(coder, &desc->fragment);
    code_stage(coder, &desc->compute);
    code_layout(coder, desc);
    CODE(coder, desc->unused_locations);
    CODE(coder, desc->samples);
    CODE(coder, desc->alpha_to_coverage);
    CODE(coder, desc->alpha_to_one);
    CODE(coder, desc->sample_shading);
    (void)CODER_REQUIRE(coder,
                        !desc->samples || tw_sample_position(desc->samples, 0, (float[2]){0}),
                        "shaders have 1, 4, 8 or 16 samples");
}

void code_texel_patch(Coder *coder, TexelPatch *patch) {
    tw_subresource *image = &patch->image;
    CODE_OBJECT(coder, OBJECT_TEXTURE, image->texture);
    CODE(coder, image->level);
    CODE(coder, image->layer);
    CODE(coder, patch->is_change);
    (void)CODER_REQUIRE(coder,
                        image->layer < tw_texture_extent(image->texture, image->level).layers &&
                            texture_base(image->texture) == image->texture,
                        "texels lie outside their texture");
}

void code_byte_patch(Coder *coder, BytePatch *patch) {
    CODE(coder, patch->range);
    CODE(coder, patch->offset);
    CODE(coder, patch->bytes);
    CODE(coder, patch->is_change);
}

void code_picture(Coder *coder, Picture *picture) {
    code_region(coder, &picture->image);
    CODE(coder, picture->opaque);
}

bool picture_validate(Picture *picture, tw_error *error) {
    Transfer download = {.from = picture->image};
    REQUIRE(download.from.texture, "the picture is missing");
    download.from.layers = 1;
    if (!validate_transfer(COMMAND_DOWNLOAD, &download, error)) return false;
    const tw_region *image = &download.from;
    REQUIRE(!image->x && !image->y && tw_texture_extent(image->texture, 0).samples == 1 &&
                !tw_format_describe(tw_texture_format(image->texture)).holds_integers,
            "a picture starts at its texture's corner, has one sample, and holds no integers");
    picture->image = *image;
    return true;
}
