/* The peer's objects and draws in Vulkan 1.1, with no extension and no optional feature. */
#include "bench/api.h"

#include <stdlib.h>
#include <string.h>

#include "bench/vulkan/descriptors.h"
#include "bench/vulkan/pipeline.h"
#include "bench/vulkan/shader.h"
#include "bench/vulkan/texture.h"

typedef struct Mesh {
    Buffer buffer; /* the indices, then each attribute's array */
    VkDeviceSize offsets[ATTRIBUTE_COUNT];
} Mesh;

typedef struct Material {
    VkSampler samplers[SCENE_CORE_MAP_COUNT];
    VkDescriptorSet set;
} Material;

/* What the frame's commands have set so far. */
typedef struct FrameState {
    ApiPhase phase;
    VkPipeline pipeline;
    VkDescriptorSet maps;
    uint32_t draw_count;
} FrameState;

struct Api {
    ApiDesc desc;
    bool has_compiler;
    Device device;
    Target target;
    Descriptors descriptors;
    Buffer staging;
    Mesh *meshes;
    Image *textures;
    Material *materials;
    Pipelines *programs;
    FrameState frame;
};

const char api_program_name[] = "tilewright-vulkan-peer";
const char api_program_summary[] =
    "Tilewright's scenes and shading, drawn on the Vulkan loader's first device";

bool api_open(Api **opened, const ApiDesc *desc, tw_error *error) {
    Api *api = *opened = malloc(sizeof *api);
    if (!api) return TW_OUT_OF_MEMORY(error);
    *api = (Api){
        .desc = *desc,
        .meshes = calloc(desc->meshes + 1, sizeof *api->meshes),
        .textures = calloc(desc->textures + 1, sizeof *api->textures),
        .materials = calloc(desc->materials + 1, sizeof *api->materials),
        .programs = calloc(desc->programs + 1, sizeof *api->programs),
    };
    if (!api->meshes || !api->textures || !api->materials || !api->programs)
        return TW_OUT_OF_MEMORY(error);
    if (desc->request->host.threads)
        return TW_FAIL(
            error, TW_ERROR_UNSUPPORTED,
            "a Vulkan driver takes its thread count from the environment, not from --threads");
    api->has_compiler = shader_compiler_open(error);
    return api->has_compiler && device_open(&api->device, error) &&
           target_create(&api->target, &api->device, desc, error) &&
           descriptors_create(&api->descriptors, &api->device, desc, error);
}

static void destroy_objects(const Api *api) {
    const Device *device = &api->device;
    for (size_t i = 0; i < api->desc.programs; i++) pipelines_destroy(&api->programs[i], device);
    descriptors_destroy(&api->descriptors, device);
    for (size_t i = 0; i < api->desc.materials; i++) {
        for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++)
            vkDestroySampler(device->handle, api->materials[i].samplers[kind], NULL);
    }
    for (size_t i = 0; i < api->desc.textures; i++) image_destroy(&api->textures[i], device);
    for (size_t i = 0; i < api->desc.meshes; i++) buffer_destroy(&api->meshes[i].buffer, device);
    buffer_destroy(&api->staging, device);
    target_destroy(&api->target, device);
}

void api_close(Api *api) {
    if (!api) return;
    if (api->device.handle) destroy_objects(api);
    device_close(&api->device);
    if (api->has_compiler) shader_compiler_close();
    free(api->meshes);
    free(api->textures);
    free(api->materials);
    free(api->programs);
    free(api);
}

json_t *api_describe(const Api *api) {
    return json_pack("{ss ss}", "backend", "vulkan", "renderer", api->device.properties.deviceName);
}

bool api_add_mesh(Api *api, uint32_t index, const ApiMesh *mesh, tw_error *error) {
    Mesh *added = &api->meshes[index];
    VkDeviceSize size = mesh->indices.size;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (mesh->attributes[i].size) added->offsets[i] = size;
        size += mesh->attributes[i].size;
    }
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    if (!buffer_create(&added->buffer, &api->device, size, usage, error)) return false;
    memcpy(added->buffer.bytes, mesh->indices.data, mesh->indices.size);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        const ApiBytes array = mesh->attributes[i];
        if (array.size) memcpy(added->buffer.bytes + added->offsets[i], array.data, array.size);
    }
    return true;
}

bool api_add_texture(Api *api, uint32_t index, const ApiTexture *texture, tw_error *error) {
    return texture_create(&api->textures[index], &api->device, texture, &api->staging, error);
}

bool api_add_material(Api *api, uint32_t index, const ApiMap maps[SCENE_CORE_MAP_COUNT],
                      tw_error *error) {
    Material *material = &api->materials[index];
    VkDescriptorImageInfo images[SCENE_CORE_MAP_COUNT] = {0};
    for (int kind = 0; kind < SCENE_CORE_MAP_COUNT; kind++) {
        if (!maps[kind].sampler) continue;
        if (!texture_create_sampler(&material->samplers[kind], &api->device, maps[kind].sampler,
                                    error))
            return false;
        images[kind] = (VkDescriptorImageInfo){material->samplers[kind],
                                               api->textures[maps[kind].texture].view,
                                               VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    return descriptors_add_maps(&api->descriptors, &api->device, images, &material->set, error);
}

bool api_add_program(Api *api, uint32_t index, const GlslProgram *program, tw_error *error) {
    return pipelines_create(&api->programs[index], &api->device, program, error);
}

bool api_begin_frame(Api *api, tw_error *error) {
    api->frame = (FrameState){0};
    if (!device_record(&api->device, error)) return false;
    target_begin(&api->target, api->device.commands);
    return true;
}

void api_set_phase(Api *api, ApiPhase phase) {
    api->frame.phase = phase;
}

static void bind_mesh(VkCommandBuffer commands, const Mesh *mesh) {
    VkBuffer buffers[ATTRIBUTE_COUNT];
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) buffers[i] = mesh->buffer.handle;
    vkCmdBindVertexBuffers(commands, 0, ATTRIBUTE_COUNT, buffers, mesh->offsets);
    vkCmdBindIndexBuffer(commands, mesh->buffer.handle, 0, VK_INDEX_TYPE_UINT32);
}

bool api_draw(Api *api, const ApiDraw *draw, tw_error *error) {
    FrameState *frame = &api->frame;
    VkCommandBuffer commands = api->device.commands;
    VkPipelineLayout layout = api->descriptors.layout;
    VkPipeline pipeline = pipelines_get(&api->programs[draw->program], &api->device, &api->target,
                                        layout, frame->phase, draw, error);
    if (!pipeline) return false;
    if (pipeline != frame->pipeline) {
        frame->pipeline = pipeline;
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    }
    VkDescriptorSet maps = api->materials[draw->material].set;
    if (draw->glsl->maps && maps != frame->maps) {
        frame->maps = maps;
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, SET_MAPS, 1,
                                &maps, 0, NULL);
    }
    descriptors_bind_transforms(&api->descriptors, commands, frame->draw_count++,
                                &draw->transforms);
    bind_mesh(commands, &api->meshes[draw->mesh]);
    vkCmdDrawIndexed(commands, draw->index_count, 1, 0, 0, 0);
    return true;
}

bool api_end_frame(Api *api, tw_error *error) {
    target_end(&api->target, api->device.commands);
    return device_run(&api->device, error);
}

bool api_read(Api *api, tw_pixels *pixels, tw_error *error) {
    (void)error;
    const VkExtent2D extent = api->target.extent;
    *pixels = (tw_pixels){api->target.picture.bytes, (size_t)extent.width * 4, extent.width,
                          extent.height, TW_FORMAT_RGBA8_SRGB};
    return true;
}
