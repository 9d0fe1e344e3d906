/* Gives each object a number, and describes it when it is first named. An address says nothing,
   since a new object may take that of a destroyed one. So textures and meshes are known by their
   identities, and the rest by their descriptions. */
#include <stdlib.h>

#include "capture/recording.h"
#include "raster/mesh.h"
#include "raster/texture.h"

static Coder new_description(Recorder *recorder, ObjectKind kind) {
    Coder description = recorder->objects;
    description.bytes = NULL;
    description.position = description.size = 0;
    code_number(&description, kind, OBJECT_KIND_COUNT);
    return description;
}

/* Frees the description, and returns the object's number. */
static uint64_t add_object(Recorder *recorder, Coder *description, uint64_t key) {
    uint64_t *number = recorder_entry(recorder, &recorder->numbers, key);
    if (number && !*number &&
        CODER_REQUIRE(description, recorder->object_count < MOST_OBJECTS,
                      "a capture holds at most %d objects", MOST_OBJECTS)) {
        code_bytes(&recorder->objects, description->bytes, description->position);
        *number = ++recorder->object_count;
    }
    free(description->bytes);
    return number ? *number : 0;
}

static uint64_t add_by_description(Recorder *recorder, Coder *description) {
    return add_object(recorder, description,
                      key_of(OBJECT_NONE, description->bytes, description->position));
}

static uint64_t add_texture(Recorder *recorder, const tw_texture *base, uint64_t key) {
    Coder description = new_description(recorder, OBJECT_TEXTURE);
    tw_texture_desc desc = texture_describe(base);
    const char *label = tw_texture_label(base);
    code_texture(&description, &desc, &label);
    return add_object(recorder, &description, key);
}

static uint64_t add_view(Recorder *recorder, const tw_texture *view) {
    Coder description = new_description(recorder, OBJECT_VIEW);
    tw_texture *base = texture_base(view);
    tw_texture_view_desc desc = texture_describe_view(view);
    code_view(&description, &base, &desc);
    return add_by_description(recorder, &description);
}

static uint64_t add_mesh(Recorder *recorder, const tw_mesh *mesh, uint64_t key) {
    Coder description = new_description(recorder, OBJECT_MESH);
    MeshContents contents;
    if (mesh_describe(mesh, &contents, &recorder->error)) code_mesh(&description, &contents);
    free(contents.vertices);
    free(contents.indices);
    return add_object(recorder, &description, key);
}

static uint64_t add_module(Recorder *recorder, ShaderModule module) {
    Coder description = new_description(recorder, OBJECT_MODULE);
    code_module(&description, &module);
    return add_by_description(recorder, &description);
}

static uint64_t add_pipeline(Recorder *recorder, const SpirvPipeline *pipeline) {
    /* No pipeline is destroyed during a command, so for that long its address will do. */
    const uintptr_t address = (uintptr_t)pipeline;
    const uint64_t key = key_of(OBJECT_PIPELINE, &address, sizeof address);
    uint64_t *known = recorder_entry(recorder, &recorder->visited, key);
    if (!known || *known) return known ? *known : 0;
    Coder description = new_description(recorder, OBJECT_PIPELINE);
    const SpirvInterface *interface = spirv_pipeline_interface(pipeline);
    const char *label = spirv_pipeline_label(pipeline);
    SpirvPipelineDesc desc = *spirv_pipeline_desc(pipeline);
    desc.attribute_floats = interface->attribute_floats;
    desc.textures = interface->textures;
    desc.texture_count = interface->texture_count;
    code_pipeline(&description, &desc, &label);
    return *known = add_by_description(recorder, &description);
}

static uint64_t number_of(Recorder *recorder, ObjectKind kind, const void *object) {
    if (kind == OBJECT_MODULE) return add_module(recorder, *(const ShaderModule *)object);
    if (kind == OBJECT_PIPELINE) return add_pipeline(recorder, object);
    if (kind == OBJECT_TEXTURE && texture_base(object) != object) return add_view(recorder, object);
    const uint64_t identity = kind == OBJECT_MESH ? ((const tw_mesh *)object)->identity
                                                  : ((const tw_texture *)object)->identity,
                   key = key_of(kind, &identity, sizeof identity),
                   *known = recorder_entry(recorder, &recorder->numbers, key);
    if (!known || *known) return known ? *known : 0;
    return kind == OBJECT_MESH ? add_mesh(recorder, object, key)
                               : add_texture(recorder, object, key);
}

void *record_object(Coder *coder, ObjectKind kind, const void *given) {
    code_number(coder, given ? number_of(coder->owner, kind, given) : 0, MOST_OBJECTS);
    return (void *)given;
}
