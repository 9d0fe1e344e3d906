/* Makes a capture's buffers, textures, meshes and shaders. Each is counted against the limits
   before it is made, and the core's own functions refuse a description that breaks their rules. */
#include "base/array.h"
#include "capture/loading.h"
#include "raster/texture.h"

void *loaded_object(Coder *coder, ObjectKind kind, const void *given) {
    (void)given;
    const Capture *capture = ((const Loader *)coder->owner)->capture;
    const uint64_t number = code_number(coder, 0, MOST_OBJECTS);
    if (!number) return NULL;
    const ObjectKind found =
        number <= capture->object_count ? capture->objects[number - 1].kind : OBJECT_NONE;
    return CODER_REQUIRE(coder, found == kind || (found == OBJECT_VIEW && kind == OBJECT_TEXTURE),
                         "it names an object that is missing, or of another kind")
               ? capture->objects[number - 1].pointer
               : NULL;
}

MemoryRange loaded_range(Coder *coder, MemoryRange given) {
    (void)given;
    const Loader *loader = coder->owner;
    const uint64_t number = code_number(coder, 0, loader->tables.range_count);
    if (!number) return (MemoryRange){0};
    const StoredRange *range = &loader->tables.ranges[number - 1];
    return (MemoryRange){loader->buffer_memory[range->buffer] + range->offset, range->bytes};
}

void load_buffers(Loader *loader) {
    Coder *coder = &loader->coder;
    code_buffer_tables(coder, &loader->tables);
    const uint32_t count = loader->tables.buffer_count;
    loader->buffers = coder_allocate(coder, count * sizeof *loader->buffers);
    loader->buffer_memory = coder_allocate(coder, count * sizeof *loader->buffer_memory);
    for (uint32_t i = 0; i < count && !coder_failed(coder); i++) {
        const StoredBuffer *stored = &loader->tables.buffers[i];
        loader->buffers[i] = (CapturedBuffer){stored->bytes, .uses = stored->uses};
        loader->buffer_memory[i] = coder_allocate(coder, stored->bytes);
    }
    loader->capture->contents.buffers = loader->buffers;
    loader->capture->contents.buffer_count = count;
}

#ifndef __wasm__ /* which loads from any address */
_Static_assert(_Alignof(max_align_t) >= BUFFER_ALIGNMENT, "a pool's memory is aligned enough");
#endif

uint32_t loader_index(Loader *loader, const void *object) {
    const uint64_t *index = table_at(&loader->indices, (uintptr_t)object);
    return coder_has_memory(&loader->coder, index) ? (uint32_t)*index : 0;
}

static void set_index(Loader *loader, const void *object, uint32_t index) {
    uint64_t *entry = table_at(&loader->indices, (uintptr_t)object);
    if (coder_has_memory(&loader->coder, entry)) *entry = index;
}

static tw_texture *load_texture(Loader *loader) {
    Coder *coder = &loader->coder;
    Capture *capture = loader->capture;
    tw_texture_desc desc = {0};
    const char *label = NULL;
    code_texture(coder, &desc, &label);
    const size_t bytes = coder_failed(coder) ? 0 : tw_texture_bytes(&desc, coder->error);
    if (!coder_spend(coder, sizeof(tw_texture) + (desc.memory ? 0 : bytes))) return NULL;
    tw_texture *texture = tw_texture_create(&desc, coder->error);
    if (!texture) return NULL;
    tw_texture_set_label(texture, label);
    set_index(loader, texture, capture->contents.texture_count);
    CapturedTexture *listed = ARRAY_APPEND(capture->textures, capture->contents.texture_count);
    if (coder_has_memory(coder, listed))
        *listed = (CapturedTexture){texture, .bytes = texture_packed_bytes(texture)};
    return texture;
}

static tw_texture *load_view(Coder *coder) {
    tw_texture *base = NULL;
    tw_texture_view_desc desc = {0};
    code_view(coder, &base, &desc);
    return CODER_REQUIRE(coder, base && texture_base(base) == base, "a view needs a texture") &&
                   coder_spend(coder, sizeof(tw_texture))
               ? tw_texture_view(base, &desc, coder->error)
               : NULL;
}

static tw_mesh *load_mesh(Loader *loader) {
    Coder *coder = &loader->coder;
    /* The mesh takes a copy, so the arrays need not last. */
    Pool arrays = {0}, *lasting = coder->pool;
    MeshContents mesh = {0};
    coder->pool = &arrays;
    code_mesh(coder, &mesh);
    coder->pool = lasting;
    const tw_mesh_desc desc = {mesh.topology,
                               mesh.vertex_count,
                               {{.data = mesh.vertices, .floats = mesh.floats}},
                               mesh.indices,
                               mesh.index_count};
    /* At worst each corner gets a vertex of its own. */
    tw_mesh *made = coder_spend(coder, sizeof(float) * mesh.index_count * (mesh.floats + 1))
                        ? tw_mesh_create(&desc, coder->error)
                        : NULL;
    pool_free(&arrays);
    loader->capture->contents.mesh_count++;
    return made;
}

static ShaderModule *load_module(Coder *coder) {
    ShaderModule *module = coder_allocate(coder, sizeof *module);
    if (module) code_module(coder, module);
    return module;
}

static SpirvPipeline *load_pipeline(Loader *loader) {
    Coder *coder = &loader->coder;
    Capture *capture = loader->capture;
    SpirvPipelineDesc desc = {.isa = loader->isa};
    const char *label = NULL;
    code_pipeline(coder, &desc, &label);
    const uint64_t bytes = sizeof(uint32_t) * (desc.vertex.word_count + desc.fragment.word_count +
                                               desc.compute.word_count);
    if (!coder_within(coder, ++loader->used.pipelines, loader->limits.pipelines, "pipelines") ||
        !coder_spend(coder, bytes))
        return NULL;
    SpirvPipeline *pipeline = spirv_pipeline_create(&desc, coder->error);
    if (!pipeline) return NULL;
    /* Inlining can make a small module into a large program. */
    coder_spend(coder, spirv_pipeline_bytes(pipeline));
    spirv_pipeline_set_label(pipeline, label);
    set_index(loader, pipeline, capture->contents.shader_count);
    CapturedShader *listed = ARRAY_APPEND(capture->shaders, capture->contents.shader_count);
    if (coder_has_memory(coder, listed)) *listed = (CapturedShader){.bytes = bytes};
    return pipeline;
}

static void *load_object(Loader *loader, ObjectKind kind) {
    switch (kind) {
    case OBJECT_TEXTURE:
        return load_texture(loader);
    case OBJECT_VIEW:
        return load_view(&loader->coder);
    case OBJECT_MESH:
        return load_mesh(loader);
    case OBJECT_MODULE:
        return load_module(&loader->coder);
    default:
        return load_pipeline(loader);
    }
}

void load_objects(Loader *loader) {
    static const char *const names[OBJECT_KIND_COUNT] = {"",     "texture", "view",
                                                         "mesh", "shader",  "pipeline"};
    Coder *coder = &loader->coder;
    Capture *capture = loader->capture;
    for (ObjectKind kind; (kind = (ObjectKind)code_number(coder, 0, OBJECT_KIND_COUNT - 1));) {
        /* Its place is made first, so that the capture owns it whatever happens next. */
        LoadedObject *place = ARRAY_APPEND(capture->objects, capture->object_count);
        if (!coder_has_memory(coder, place)) return;
        *place = (LoadedObject){0};
        *place = (LoadedObject){kind, load_object(loader, kind)};
        if (!coder_spend(coder, sizeof *place))
            tw_error_prefix(coder->error, "object %u, a %s", capture->object_count, names[kind]);
    }
    capture->texture_changes = coder_allocate(coder, capture->contents.texture_count);
    capture->contents.textures = capture->textures;
    capture->contents.shaders = capture->shaders;
}
