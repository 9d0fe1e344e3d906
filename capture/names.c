/* Most programs label little, and tools need rows that can be told apart. */
#include <stdio.h>
#include <stdlib.h>

#include "capture/loading.h"
#include "capture/table_keys.h"

typedef struct Namer {
    Loader *loader;
    Coder *coder;
    Capture *capture;
    Table numbers; /* by keys with the tags below, or with a stage's first letter */
    uint32_t vertex_modules, fragment_modules, compute_modules, materials, draws;
} Namer;

enum { TAG_SHADER_NAME = 1, TAG_TEXTURE_NAME, TAG_MATERIAL };

/* It leaves room for a number in a label. */
enum { MOST_NAME_BYTES = PASS_LABEL_SIZE - 16 };

static const char *kept(Namer *namer, const char *text) {
    return coder_has_memory(namer->coder, text) ? text : "";
}

#define PRINT(namer, ...) kept(namer, pool_print(&(namer)->capture->pool, __VA_ARGS__))

/* Numbers keys from 1 as they first come. */
static uint32_t number_for(Namer *namer, uint64_t key, uint32_t *count) {
    uint64_t *number = table_at(&namer->numbers, key);
    if (!coder_has_memory(namer->coder, number)) return 0;
    if (!*number) *number = ++*count;
    return (uint32_t)*number;
}

/* The name itself the first time, and after that with the next number that is free. */
static const char *distinct(Namer *namer, uint64_t tag, const char *given) {
    const char *name = PRINT(namer, "%.*s", MOST_NAME_BYTES, given);
    for (;;) {
        uint64_t *uses = table_at(&namer->numbers, key_of(tag, name, strlen(name)));
        if (!coder_has_memory(namer->coder, uses) || !(*uses)++) return name;
        const char *tried = PRINT(namer, "%s (%u)", name, (uint32_t)*uses);
        uses = table_at(&namer->numbers, key_of(tag, tried, strlen(tried)));
        if (!coder_has_memory(namer->coder, uses) || !(*uses)++) return tried;
    }
}

static const char *module_name(Namer *namer, const SpirvSource *source, const char *stage,
                               uint32_t *count) {
    const uint32_t number = number_for(
        namer, key_of((uint64_t)*stage, source->words, source->word_count * sizeof(uint32_t)),
        count);
    return source->label ? source->label : PRINT(namer, "%s shader %u", stage, number);
}

static const char *stage_details(Namer *namer, const SpirvSource *source, const char *name) {
    const char *constants = source->specialization_count
                                ? PRINT(namer, ", %u specialized", source->specialization_count)
                                : "";
    return PRINT(namer, "%s (%zu bytes of SPIR-V%s)", name, source->word_count * sizeof(uint32_t),
                 constants);
}

static void name_shader(Namer *namer, SpirvPipeline *pipeline, CapturedShader *listed) {
    const SpirvPipelineDesc *desc = spirv_pipeline_desc(pipeline);
    const SpirvInterface *interface = spirv_pipeline_interface(pipeline);
    const char *name;
    if (desc->compute.words) {
        const uint32_t *size = interface->dispatch.group_size;
        name = module_name(namer, &desc->compute, "compute", &namer->compute_modules);
        listed->details =
            PRINT(namer, "It runs %s in workgroups of %ux%ux%u.",
                  stage_details(namer, &desc->compute, name), size[0], size[1], size[2]);
    } else {
        name = module_name(namer, &desc->vertex, "vertex", &namer->vertex_modules);
        const char *vertex = stage_details(namer, &desc->vertex, name),
                   *fragment = "no fragment shader";
        if (desc->fragment.words) {
            name = module_name(namer, &desc->fragment, "fragment", &namer->fragment_modules);
            fragment = stage_details(namer, &desc->fragment, name);
        }
        listed->details =
            PRINT(namer, "It runs %s and %s. Floats of varyings: %u. Textures: %u.", vertex,
                  fragment, interface->pipeline.varying_count, interface->texture_count);
    }
    const char *label = spirv_pipeline_label(pipeline);
    listed->name = distinct(namer, TAG_SHADER_NAME, *label ? label : name);
    spirv_pipeline_set_label(pipeline, listed->name);
}

static void name_texture(Namer *namer, tw_texture *texture, uint32_t index) {
    const char *label = tw_texture_label(texture);
    if (!*label)
        label = texture == texture_base(namer->capture->presented.image.texture)
                    ? "picture"
                    : PRINT(namer, "texture %u", index + 1);
    tw_texture_set_label(texture, distinct(namer, TAG_TEXTURE_NAME, label));
}

#define CLEAR_SHADER "built-in clear"

static void name_draw(Namer *namer, tw_draw *draw) {
    NamedDraw *named = &namer->capture->named_draws[namer->draws++];
    const SpirvDraw *call = spirv_of_draw(draw);
    if (draw->label) {
        snprintf(named->label, sizeof named->label, "%s", draw->label);
    } else {
        snprintf(named->label, sizeof named->label, "%s %u", call ? "draw" : "clear", namer->draws);
    }
    draw->label = named->label;
    const CapturedShader shader =
        call ? namer->capture->shaders[loader_index(namer->loader, call->pipeline)]
             : (CapturedShader){CLEAR_SHADER, .details = "It clears attachments inside a pass."};
    /* A material is a pipeline's shaders with one set of textures. */
    uint64_t material = key_of(TAG_MATERIAL, shader.name, strlen(shader.name));
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        const uintptr_t address = (uintptr_t)draw->textures[i].texture;
        material = key_of(material, &address, sizeof address);
    }
    named->name = (DrawName){
        .object = named->label,
        .material = draw->texture_count ? tw_texture_label(draw->textures[0].texture) : shader.name,
        .object_number = namer->draws,
        .material_number = number_for(namer, material, &namer->materials),
        .shader = shader.name,
        .shader_details = shader.details};
}

/* What it is for is best told by what it stores. */
static tw_subresource main_target(const tw_pass_desc *pass, bool *has_color) {
    for (uint32_t i = 0; i < PASS_ATTACHMENT_COUNT; i++) {
        const PassAttachment each = pass_attachment(pass, i);
        *has_color = i < TW_MAX_COLORS;
        if (*has_color && pass->colors[i].resolved.texture) return pass->colors[i].resolved;
        if (each.image.texture && each.store == TW_STORE_KEEP) return each.image;
    }
    return (tw_subresource){0};
}

static const char *command_label(Namer *namer, const GpuCommand *command) {
    if (command->kind == COMMAND_DISPATCH)
        return command->dispatch.label
                   ? command->dispatch.label
                   : spirv_pipeline_label(spirv_of_dispatch(&command->dispatch)->pipeline);
    if (command->kind == COMMAND_PASS && command->pass.label) return command->pass.label;
    bool has_color = true;
    const tw_subresource target =
        command->kind == COMMAND_PASS
            ? main_target(&command->pass, &has_color)
            : (tw_subresource){command->transfer.to.texture, .level = command->transfer.to.level};
    if (!target.texture) return "pass that stores nothing";
    /* The size tells apart the blits that make one texture's mipmaps. */
    const tw_extent size = tw_texture_extent(target.texture, target.level);
    return PRINT(namer, "%s %s %s (%ux%u%s)", command_kind_name(command->kind),
                 command->kind == COMMAND_CLEAR ? "of" : "to", tw_texture_label(target.texture),
                 size.width, size.height, has_color ? "" : " depth");
}

void name_everything(Loader *loader) {
    Capture *capture = loader->capture;
    Namer namer = {loader, &loader->coder, .capture = capture};
    distinct(&namer, TAG_SHADER_NAME, CLEAR_SHADER);
    for (uint32_t i = 0, textures = 0, shaders = 0; i < capture->object_count; i++) {
        const LoadedObject *each = &capture->objects[i];
        if (each->kind == OBJECT_TEXTURE) name_texture(&namer, each->pointer, textures++);
        if (each->kind == OBJECT_PIPELINE)
            name_shader(&namer, each->pointer, &capture->shaders[shaders++]);
    }
    capture->named_draws =
        coder_allocate(namer.coder, capture->contents.draw_count * sizeof(NamedDraw));
    const CommandList *list = &capture->contents.list;
    for (uint32_t i = 0; i < list->count && !coder_failed(namer.coder); i++) {
        ListedCommand *each = &list->commands[i];
        if (command_is_counted(each)) each->info.label = command_label(&namer, &each->command);
        if (each->command.kind != COMMAND_PASS) continue;
        /* The loader made the draws, and only the core's types have made them constant. */
        for (uint32_t k = 0; k < each->command.pass.draw_count; k++)
            name_draw(&namer, (tw_draw *)&each->command.pass.draws[k]);
    }
    free(namer.numbers.entries);
}
