/* The data has assets of its own, since the renderer packs its textures into each other and
   replaces them when settings change. */
#include "tilewright/model_data.h"

#include <stdlib.h>

#include "library/state.h"
#include "renderer/posed_mesh.h"
#include "scenes/allowance.h"
#include "scenes/bounds.h"

_Static_assert((int)TW_MAP_SPECULAR_GLOSSINESS == (int)SCENE_CORE_MAP_COUNT &&
                   (int)TW_MAP_OCCLUSION == (int)SCENE_MAP_OCCLUSION &&
                   (int)TW_UV_SETS == (int)SCENE_UV_SETS && (int)TW_NO_ATTRIBUTE == (int)ABSENT &&
                   (int)TW_MATERIAL_MASK == (int)SCENE_MASK &&
                   (int)TW_MATERIAL_BLEND == (int)SCENE_BLEND,
               "the public header numbers these as scenes do");

struct ModelData {
    tw_model_data published;
    Assets assets;
    tw_texture *white, *flat; /* for missing maps, since a pass refuses an empty binding */
    tw_material *materials;
    tw_model_part *parts;
    tw_mesh **posed_meshes; /* by part; NULL where it has a mesh of the assets */
};

void model_data_destroy(ModelData *data) {
    if (!data) return;
    for (uint32_t i = 0; i < data->published.part_count; i++)
        tw_mesh_destroy(data->posed_meshes[i]);
    free(data->posed_meshes);
    free(data->parts);
    free(data->materials);
    tw_texture_destroy(data->white);
    tw_texture_destroy(data->flat);
    assets_free(&data->assets);
    free(data);
}

static bool create_neutral_textures(ModelData *data, tw_error *error) {
    /* The flat normal is 0.5, 0.5 and 1 in half floats, because no byte stands for 0.5. */
    static const uint16_t flat[4] = {0x3800, 0x3800, 0x3C00, 0x3C00};
    static const uint8_t white[4] = {255, 255, 255, 255};
    data->white = tw_texture_create(
        &(tw_texture_desc){1, 1, TW_FORMAT_RGBA8, .levels = {white}, .level_count = 1}, error);
    data->flat = tw_texture_create(
        &(tw_texture_desc){1, 1, TW_FORMAT_RGBA16F, .levels = {flat}, .level_count = 1}, error);
    return data->white && data->flat;
}

static void describe_maps(tw_material *material, const SceneMaterial *source,
                          const ModelData *data) {
    for (tw_map_kind kind = 0; kind < TW_MAP_COUNT; kind++) {
        material->textures[kind].texture = kind == TW_MAP_NORMAL ? data->flat : data->white;
        material->maps[kind] = (tw_map){.transform = {{1, 0, 0}, {0, 1, 0}}};
    }
    for (SceneMapKind kind = 0; (int)kind < SCENE_CORE_MAP_COUNT; kind++) {
        if (!material_samples(source, SHADER_PBR, 0, kind)) continue;
        /* Scenes keep the two workflows' maps in one place, where a user would mistake them. */
        const tw_map_kind place =
            kind == SCENE_MAP_METALLIC_ROUGHNESS && source->specular_glossiness
                ? TW_MAP_SPECULAR_GLOSSINESS
                : (tw_map_kind)kind;
        const SceneMap *map = &source->maps[kind];
        material->textures[place] =
            (tw_binding){assets_texture(&data->assets, source, kind), map->sampler};
        material->maps[place] = (tw_map){.present = true, .uv_set = map->uv_set};
        memcpy(material->maps[place].transform, map->transform, sizeof map->transform);
    }
}

static tw_material describe_material(const SceneMaterial *source, const ModelData *data) {
    tw_material material = {.name = source->name,
                            .metallic = source->metallic,
                            .roughness = source->roughness,
                            .normal_scale = source->normal_scale,
                            .occlusion_strength = source->occlusion_strength,
                            .transmission = source->transmission,
                            .alpha_mode = (tw_material_alpha)source->alpha_mode,
                            .alpha_cutoff = source->alpha_cutoff,
                            .double_sided = source->double_sided,
                            .unlit = source->unlit,
                            .specular_glossiness = source->specular_glossiness};
    memcpy(material.base_color, source->base_color, sizeof material.base_color);
    memcpy(material.emissive, source->emissive, sizeof material.emissive);
    if (source->specular_glossiness) {
        memcpy(material.specular, source->specular, sizeof material.specular);
        material.glossiness = source->roughness;
        material.roughness = 1 - material.glossiness;
        material.metallic = 0;
    }
    describe_maps(&material, source, data);
    return material;
}

/* The normals and tangents that scenes give to lines and points may be only placeholders. */
static tw_vertex_layout describe_layout(VertexLayout layout, const ScenePrimitive *primitive) {
    const bool has_surface = primitive->topology == TW_TRIANGLES;
    tw_vertex_layout described = {.position = 0,
                                  .normal = has_surface || primitive->lit_points ? layout.normal
                                                                                 : TW_NO_ATTRIBUTE,
                                  .tangent = has_surface ? layout.tangent : TW_NO_ATTRIBUTE,
                                  .color = layout.color,
                                  .floats = layout.floats};
    memcpy(described.uv, layout.uv, sizeof described.uv);
    return described;
}

static tw_bounds describe_box(SceneBox box) {
    return scene_box_is_empty(&box) ? (tw_bounds){0} : (tw_bounds){box.low, box.high};
}

static bool add_part(ModelData *data, DrawItem item, tw_context *context, tw_error *error) {
    const Scene *scene = data->assets.scene;
    const SceneNode *node = &scene->nodes[item.node];
    const ScenePrimitive *primitive = &scene->primitives[item.primitive];
    const uint32_t index = data->published.part_count;
    PosedMesh posed = {data->assets.meshes[item.primitive], primitive_layout(primitive),
                       node->world};
    if (bounds_is_deformed(node, primitive)) {
        if (!posed_mesh_create(&posed, &data->assets, item, context, error)) return false;
        data->posed_meshes[index] = posed.mesh;
    }
    data->parts[index] =
        (tw_model_part){.name = node->name,
                        .mesh = posed.mesh,
                        .topology = primitive->topology,
                        .layout = describe_layout(posed.layout, primitive),
                        .material = &data->materials[primitive->material],
                        .world = posed.world,
                        .mirrored = tw_dmat4_determinant(&posed.world) < 0,
                        .bounds = describe_box(bounds_of_primitive(scene, node, primitive))};
    data->published.part_count++;
    return true;
}

/* Refuses what a mesh cannot show, and a small file whose many posed copies would fill memory. */
static bool check_parts(const Scene *scene, const DrawOrder *order, const LoadOptions *options,
                        tw_error *error) {
    uint64_t posed_bytes = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        const ScenePrimitive *primitive = &scene->primitives[order->items[i].primitive];
        const SceneMaterial *material = &scene->materials[primitive->material];
        const SceneRelief *relief = &material->relief;
        if (relief->height_image != SCENE_NONE || relief->spike_height != 0) {
            return TW_FAIL(error, TW_ERROR_UNSUPPORTED,
                           "material '%s' gets its shape from tessellation or amplification, "
                           "which a mesh cannot hold",
                           material->name);
        }
        if (!bounds_is_deformed(&scene->nodes[order->items[i].node], primitive)) continue;
        posed_bytes +=
            sizeof(float) * primitive->vertex_count * primitive_layout(primitive).floats +
            sizeof(uint32_t) * primitive->triangle_count * 3;
    }
    return allowance_check(RESOURCE_READER_MIB, posed_bytes >> MIB_SHIFT, 0, options, error);
}

static bool fill(ModelData *data, const DrawOrder *order, tw_context *context, tw_error *error) {
    const Scene *scene = data->assets.scene;
    data->materials = calloc((size_t)scene->material_count + 1, sizeof *data->materials);
    data->parts = calloc((size_t)order->count + 1, sizeof *data->parts);
    data->posed_meshes = calloc((size_t)order->count + 1, sizeof(tw_mesh *));
    if (!data->materials || !data->parts || !data->posed_meshes) return TW_OUT_OF_MEMORY(error);
    if (!assets_upload_unpacked(&data->assets, context, error) ||
        !create_neutral_textures(data, error))
        return false;
    data->published = (tw_model_data){.parts = data->parts,
                                      .solid_count = order->solid_count,
                                      .materials = data->materials,
                                      .material_count = scene->material_count,
                                      .bounds = describe_box(bounds_tight(scene))};
    for (uint32_t i = 0; i < scene->material_count; i++)
        data->materials[i] = describe_material(&scene->materials[i], data);
    for (uint32_t i = 0; i < order->count; i++) {
        if (!add_part(data, order->items[i], context, error)) return false;
    }
    return true;
}

static bool create_data(tw_model *model, tw_error *error) {
    Scene *scene = &model->session.player.scene;
    /* The last picture may have left the scene at another time. The next one poses it anew. */
    if (model->request.load.animated) scene_pose(scene, 0);
    ModelData *data = calloc(1, sizeof *data);
    if (!data) return TW_OUT_OF_MEMORY(error);
    data->assets.scene = scene;
    DrawOrder order = {0};
    tw_context *context = tw_context_create(&model->request.host, error);
    const bool done = context && draw_order_init(&order, scene, error) &&
                      check_parts(scene, &order, &model->request.load, error) &&
                      fill(data, &order, context, error);
    draw_order_free(&order);
    tw_context_destroy(context);
    if (done) {
        model->data = data;
    } else {
        model_data_destroy(data);
    }
    return done;
}

const tw_model_data *tw_model_get_data(tw_model *model, tw_error *error) {
    if (!model) {
        tw_error_set(error, TW_ERROR_INVALID, "getting data needs a model");
        return NULL;
    }
    if (model->data || create_data(model, error)) return &model->data->published;
    tw_error_prefix(error, "%s", model->path);
    return NULL;
}
