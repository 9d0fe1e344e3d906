/* tilewright/model_data.h, through the shared library. */
#include "tilewright/model_data.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "scenes/bounds.h"
#include "tests/cli/run.h"
#include "tests/gltf/model.h"
#include "tilewright/pass.h"

typedef struct Opened {
    tw_model *model;
    const tw_model_data *data;
} Opened;

static tw_model *load(tw_model_desc desc) {
    tw_error error;
    tw_model *model = tw_model_load(&desc, &error);
    ck_assert_msg(model, "%s", error.message);
    return model;
}

static Opened open_loaded(tw_model *model) {
    tw_error error;
    const tw_model_data *data = tw_model_get_data(model, &error);
    ck_assert_msg(data, "%s", error.message);
    return (Opened){model, data};
}

static Opened open_model(Model *model) {
    const TestPath path = model_save(model, "model.gltf");
    return open_loaded(load((tw_model_desc){.path = path.text}));
}

static Opened open_square(const char *edits) {
    Model model = model_square();
    model_edit(&model, edits);
    return open_model(&model);
}

static tw_pixels render(tw_model *model, tw_render_desc desc) {
    tw_pixels picture;
    tw_error error;
    desc.width = desc.height = 32;
    ck_assert_msg(tw_model_render(model, &desc, &picture, &error), "%s", error.message);
    return picture;
}

/* A 4x4 image of one color, given as 0xAABBGGRR. */
static void write_image(const char *name, uint32_t texel) {
    uint32_t texels[16];
    for (size_t i = 0; i < LENGTH(texels); i++) texels[i] = texel;
    ck_assert(tw_png_write(scratch_path(name).text, &(tw_pixels){texels, 16, 4, 4, 0}, NULL));
}

static void expect_map(const tw_material *material, tw_map_kind kind, tw_format format,
                       uint32_t texel) {
    ck_assert(material->maps[kind].present);
    ck_assert_uint_eq(tw_texture_level_count(material->textures[kind].texture), 3);
    for (uint32_t level = 0; level < 3; level++) {
        const tw_pixels pixels = tw_texture_pixels(material->textures[kind].texture, level);
        ck_assert_int_eq(pixels.format, format);
        ck_assert_mem_eq(pixels.data, &texel, sizeof texel);
    }
}

/* The floats of one attribute at a corner of a small mesh. They last until the next call. */
static const float *attribute_at(const tw_model_part *part, uint32_t corner, int32_t first) {
    static float floats[6 * TW_MAX_ATTRIBUTES];
    ck_assert_int_ge(first, 0);
    ck_assert_uint_gt(tw_mesh_read(part->mesh, floats, LENGTH(floats)),
                      (size_t)corner * part->layout.floats);
    return floats + corner * part->layout.floats + first;
}

static tw_dvec3 world_position(const tw_model_part *part, uint32_t corner) {
    return tw_dmat4_point(&part->world,
                          scene_vector(attribute_at(part, corner, part->layout.position), 0));
}

static tw_dvec3 world_normal(const tw_model_part *part) {
    const tw_dmat4 matrix = tw_dmat4_for_normals(&part->world);
    return tw_dmat4_direction(&matrix, scene_vector(attribute_at(part, 0, part->layout.normal), 0));
}

START_TEST(parts_come_in_node_order_with_the_solid_ones_first) {
    const Opened opened = open_square(
        "materials/1={'name':'glass','alphaMode':'BLEND',"
        "  'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.5]}};"
        "meshes/1={'primitives':[{'material':1,'indices':3,'attributes':{'POSITION':0}}]};"
        "scenes/0/nodes=[0,1]; nodes=[{'name':'pane','mesh':1},"
        "  {'name':'parent','mesh':0,'translation':[10,0,0],'children':[2]},"
        "  {'name':'child','mesh':0,'translation':[0,0,3],'scale':[-2,2,2]}]");
    const tw_model_data *data = opened.data;
    const tw_model_part *parts = data->parts;
    ck_assert_uint_eq(data->part_count, 3);
    ck_assert_uint_eq(data->solid_count, 2);
    ck_assert_str_eq(parts[0].name, "parent");
    ck_assert_str_eq(parts[1].name, "child");
    ck_assert_str_eq(parts[2].name, "pane");
    ck_assert_str_eq(parts[2].material->name, "glass");
    ck_assert_int_eq(parts[2].material->alpha_mode, TW_MATERIAL_BLEND);
    ck_assert(parts[2].material >= data->materials &&
              parts[2].material < data->materials + data->material_count);
    ck_assert_ptr_eq(parts[0].mesh, parts[1].mesh);
    ck_assert(!parts[0].mirrored && parts[1].mirrored);
    expect_point(world_position(&parts[1], 2), 8, 2, 3);
    expect_point(world_normal(&parts[1]), 0, 0, 1);
    expect_point(parts[1].bounds.low, 8, 0, 3);
    expect_point(parts[1].bounds.high, 10, 2, 3);
    expect_point(data->bounds.low, 0, 0, 0);
    expect_point(data->bounds.high, 11, 2, 3);
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(a_material_has_its_factors_and_its_maps_coordinates) {
    write_image("a.png", 0x80604020);
    Model model = model_square();
    ADD_FLOATS(&model, 4, 1, 0, 0.5F, 0.25F, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    model_edit(&model, "images/0/uri='a.png'; samplers=[{'wrapS':33071,'magFilter':9728}];"
                       "textures/0/sampler=0;" PRIMITIVE "attributes/TEXCOORD_1=2;" PRIMITIVE
                       "attributes/COLOR_0=4;"
                       "materials/0={'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,"
                       "  'emissiveFactor':[0,0.5,1],'occlusionTexture':{'index':0,'strength':0.5},"
                       "  'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0.25,0.75],"
                       "    'metallicFactor':0.125,'roughnessFactor':0.375,"
                       "    'baseColorTexture':{'index':0,'texCoord':1,'extensions':"
                       "      {'KHR_texture_transform':{'offset':[0.5,0.25],'scale':[2,3]}}}}}");
    const Opened opened = open_model(&model);
    const tw_model_part *part = opened.data->parts;
    const tw_material *m = part->material;
    EXPECT_FLOATS(m->base_color, 1, 0.5F, 0.25F, 0.75F);
    EXPECT_FLOATS(m->emissive, 0, 0.5F, 1);
    ck_assert(m->metallic == 0.125F && m->roughness == 0.375F && m->occlusion_strength == 0.5F);
    ck_assert(m->alpha_mode == TW_MATERIAL_MASK && m->alpha_cutoff == 0.25F && m->double_sided);
    expect_map(m, TW_MAP_BASE_COLOR, TW_FORMAT_RGBA8_SRGB, 0x80604020);
    expect_map(m, TW_MAP_OCCLUSION, TW_FORMAT_RGBA8, 0x80604020);
    const tw_sampler sampler = m->textures[TW_MAP_BASE_COLOR].sampler;
    ck_assert(sampler.wrap_u == TW_WRAP_CLAMP && sampler.wrap_v == TW_WRAP_REPEAT &&
              sampler.magnify == TW_FILTER_NEAREST);
    const tw_map *map = &m->maps[TW_MAP_BASE_COLOR];
    EXPECT_FLOATS(map->transform[0], 2, 0, 0.5F);
    EXPECT_FLOATS(map->transform[1], 0, 3, 0.25F);
    ck_assert(map->uv_set != m->maps[TW_MAP_OCCLUSION].uv_set);
    EXPECT_FLOATS(attribute_at(part, 2, part->layout.uv[map->uv_set]), 1, 0);
    EXPECT_FLOATS(attribute_at(part, 0, part->layout.color), 1, 0, 0.5F, 0.25F);
    ck_assert_int_eq(part->layout.tangent, TW_NO_ATTRIBUTE);
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(specular_glossiness_is_never_passed_off_as_metallic_roughness) {
    write_image("a.png", 0x80604020);
    const Opened opened = open_square(
        "images/0/uri='a.png'; materials/0={'extensions':{'KHR_materials_pbrSpecularGlossiness':"
        "  {'specularFactor':[1,0.5,0],'glossinessFactor':0.75,"
        "   'specularGlossinessTexture':{'index':0}}}}");
    const tw_material *m = opened.data->parts[0].material;
    ck_assert(m->specular_glossiness && m->glossiness == 0.75F);
    ck_assert(m->metallic == 0 && m->roughness == 0.25F);
    EXPECT_FLOATS(m->specular, 1, 0.5F, 0);
    expect_map(m, TW_MAP_SPECULAR_GLOSSINESS, TW_FORMAT_RGBA8_SRGB, 0x80604020);
    ck_assert(!m->maps[TW_MAP_METALLIC_ROUGHNESS].present);
    tw_model_destroy(opened.model);
}
END_TEST

/* The renderer packs these three maps into two. The data is asked for before or after it does. */
START_TEST(maps_are_unpacked_and_outlast_the_renderers) {
    write_image("a.png", 0xFF604020);
    write_image("b.png", 0xFFFF8080);
    write_image("c.png", 0xFF112233);
    Model source = model_square();
    model_edit(&source,
               "images=[{'uri':'a.png'},{'uri':'b.png'},{'uri':'c.png'}];"
               "textures=[{'source':0},{'source':1},{'source':2}];"
               "materials/0={'normalTexture':{'index':1},'pbrMetallicRoughness':"
               "  {'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':2}}}");
    const TestPath path = model_save(&source, "model.gltf");
    tw_model *model = load((tw_model_desc){.path = path.text});
    if (_i) render(model, (tw_render_desc){0});
    const tw_model_data *data = open_loaded(model).data;

    RUN_OK("render model.gltf --size 32x32 -o expected.png");
    tw_pixels expected = read_picture("expected.png"), picture = render(model, (tw_render_desc){0});
    ck_assert_uint_eq(tw_pixels_compare(&picture, &expected, 0).pixels, 0);
    picture_free(&expected);

    /* This drops the renderer's textures, even in a build that then cannot compress new ones. */
    tw_settings settings = tw_settings_default();
    settings.value[TW_SETTING_TEXTURE_COMPRESSION] = 1;
    setenv("XDG_CACHE_HOME", scratch_path("cache").text, 1);
    tw_error error;
    ck_assert(
        tw_model_render(model, &(tw_render_desc){8, 8, .settings = &settings}, &picture, &error) ||
        error.status == TW_ERROR_UNSUPPORTED);

    ck_assert_ptr_eq(tw_model_get_data(model, NULL), data);
    const tw_material *material = data->parts[0].material;
    expect_map(material, TW_MAP_BASE_COLOR, TW_FORMAT_RGBA8_SRGB, 0xFF604020);
    expect_map(material, TW_MAP_NORMAL, TW_FORMAT_RGBA8, 0xFFFF8080);
    expect_map(material, TW_MAP_METALLIC_ROUGHNESS, TW_FORMAT_RGBA8, 0xFF112233);
    tw_model_destroy(model);
}
END_TEST

static void cover_the_pass(const tw_vertex_batch *batch) {
    TW_EACH_LANE (i, batch) {
        for (int k = 0; k < 2; k++) batch->out[k][i] = batch->attribute[k][i] * 2 - 1;
        batch->out[2][i] = 0.5F;
        batch->out[3][i] = 1;
    }
}

static void show_map(const tw_fragment_batch *batch) {
    const tw_lookup lookup = {*(const uint32_t *)batch->uniforms, TW_RGBA,
                              batch->out[TW_SLOT_COLOR]};
    batch->sample(batch, &(tw_coordinates){0}, &lookup, 1);
}

START_TEST(a_pass_takes_the_bindings_and_missing_maps_change_nothing) {
    const Opened opened = open_square("");
    const tw_model_part *part = opened.data->parts;
    tw_context *context = tw_context_create(NULL, NULL);
    tw_texture *target =
        tw_texture_create(&(tw_texture_desc){1, 1, .format = TW_FORMAT_RGBA16F}, NULL);
    const tw_pipeline pipeline = {.shader = {.position = cover_the_pass, .fragment = show_map}};
    for (uint32_t kind = 0; kind < TW_MAP_COUNT; kind++) {
        const tw_draw draw = {&pipeline, part->mesh, &kind, part->material->textures,
                              .texture_count = TW_MAP_COUNT};
        const tw_pass_desc pass = {
            .colors = {{.texture = target}}, .draws = &draw, .draw_count = 1};
        tw_error error;
        ck_assert_msg(tw_pass_run(context, &pass, &error), "%s", error.message);
        enum { HALF = 0x3800, ONE = 0x3C00 };
        const uint16_t xy = kind == TW_MAP_NORMAL ? HALF : ONE, expected[] = {xy, xy, ONE, ONE};
        ck_assert(memcmp(tw_texture_pixels(target, 0).data, expected, sizeof expected) == 0);
        ck_assert(!part->material->maps[kind].present);
    }
    tw_texture_destroy(target);
    tw_context_destroy(context);
    tw_model_destroy(opened.model);
}
END_TEST

/* The square with a normal map, which a morph target of weight 0.5 lifts along Z by 1. */
static Model morphed_square(void) {
    write_image("a.png", 0xFFFF8080);
    Model model = model_square();
    ADD_FLOATS(&model, 3, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2);
    model_edit(&model, "images/0/uri='a.png'; materials/0={'normalTexture':{'index':0}};"
                       "meshes/0/weights=[0.5];" PRIMITIVE "targets=[{'POSITION':4}]");
    return model;
}

START_TEST(a_skin_and_morph_targets_are_applied) {
    Model model = morphed_square();
    ADD_FLOATS(&model, 4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    model_add_view(&model, (uint8_t[16]){0}, 16);
    /* The joint turns X to -Z and Z to X, far from the origin. The mesh's own node moves nothing.
     */
    model_edit(
        &model,
        "accessors/6={'bufferView':6,'componentType':5121,'count':4,'type':'VEC4'};" PRIMITIVE
        "attributes/JOINTS_0=6;" PRIMITIVE "attributes/WEIGHTS_0=5; skins=[{'joints':[1]}];"
        "scenes/0/nodes=[0,1]; nodes=[{'mesh':0,'skin':0,'translation':[7,7,7]},"
        "  {'matrix':[0,0,-1,0, 0,1,0,0, 1,0,0,0, 0,1073741824,0,1]}]");
    const Opened opened = open_model(&model);
    const tw_model_part *part = opened.data->parts;
    expect_point(world_position(part, 2), 1, 0x1p30 + 1, -1);
    expect_point(world_normal(part), 1, 0, 0);
    EXPECT_FLOATS(attribute_at(part, 0, part->layout.tangent), 0, 0, -1, 1);
    EXPECT_FLOATS(attribute_at(part, 2, part->layout.uv[0]), 1, 0);
    ck_assert_uint_eq(part->layout.floats, 3 + 3 + 2 + 4);
    expect_point(opened.data->bounds.low, 1, 0x1p30, -1);
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(each_node_has_its_own_morph_and_a_mirror_stays_in_the_matrix) {
    Model model = morphed_square();
    model_edit(&model, "scenes/0/nodes=[0,1]; nodes/1={'mesh':0,'weights':[1],'scale':[1,1,-1]}");
    const Opened opened = open_model(&model);
    const tw_model_part *plain = opened.data->parts, *mirrored = plain + 1;
    expect_point(world_position(plain, 2), 1, 1, 1);
    expect_point(world_position(mirrored, 2), 1, 1, -2);
    expect_point(world_normal(mirrored), 0, 0, -1);
    ck_assert(!plain->mirrored && mirrored->mirrored);
    ck_assert_double_lt(tw_dmat4_determinant(&mirrored->world), 0);
    const float *tangent = attribute_at(mirrored, 0, mirrored->layout.tangent);
    expect_point(tw_dmat4_direction(&mirrored->world, scene_vector(tangent, 0)), 1, 0, 0);
    ck_assert_float_eq(tangent[3], 1);
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(the_pose_is_the_rest_or_second_zero_whatever_was_rendered) {
    Model source = model_square();
    ADD_FLOATS(&source, 1, 0, 2);
    ADD_FLOATS(&source, 3, 5, 0, 0, 9, 0, 0);
    model_edit(&source, "animations=[{'samplers':[{'input':4,'output':5}],"
                        "  'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    const TestPath path = model_save(&source, "model.gltf");
    for (int animated = 0; animated < 2; animated++) {
        tw_model *model = load((tw_model_desc){.path = path.text, .animated = animated});
        render(model, (tw_render_desc){.seconds = animated});
        const tw_model_data *data = open_loaded(model).data;
        render(model, (tw_render_desc){.seconds = animated});
        expect_point(world_position(data->parts, 0), 5 * animated, 0, 0);
        expect_point(data->bounds.low, 5 * animated, 0, 0);
        tw_model_destroy(model);
    }
}
END_TEST

/* Its vertices fill many clusters, and each has several joints. */
START_TEST(a_skinned_figure_is_where_the_scene_has_it) {
    const TestPath path = asset_path("CesiumMan/glTF-Binary/CesiumMan.glb");
    const Opened opened = open_loaded(load((tw_model_desc){.path = path.text}));
    const tw_model_part *part = opened.data->parts;
    Loaded loaded = load_path(path);
    const SceneNode *node = loaded.scene.nodes;
    while (!node->primitive_count) node++;
    const ScenePrimitive *primitive = &loaded.scene.primitives[node->first_primitive];
    const size_t corners = (size_t)primitive->triangle_count * 3, width = part->layout.floats;
    float *floats = calloc(corners * width, sizeof *floats);
    ck_assert_uint_eq(tw_mesh_read(part->mesh, floats, corners * width), corners * width);
    size_t misplaced = 0;
    for (size_t i = 0; i < corners; i++) {
        const tw_dvec3 offset = tw_dvec3_sub(
            tw_dmat4_point(&part->world, scene_vector(floats + i * width, 0)),
            bounds_posed_vertex(&loaded.scene, node, primitive, primitive->indices[i]));
        if (!(tw_dvec3_length(offset) < 1e-5)) misplaced++;
    }
    ck_assert_uint_eq(misplaced, 0);
    free(floats);
    scene_free(&loaded.scene);
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(lines_and_points_say_so_and_get_no_made_up_normals) {
    const Opened opened =
        open_square("meshes/0/primitives=[{'mode':1,'attributes':{'POSITION':0}},"
                    "  {'mode':0,'attributes':{'POSITION':0,'NORMAL':1}},"
                    "  {'mode':0,'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]; "
                    "meshes/0/weights=[1]");
    ck_assert_uint_eq(opened.data->part_count, 3);
    for (int i = 0; i < 3; i++) {
        const tw_model_part *part = &opened.data->parts[i];
        ck_assert_int_eq(part->topology, i ? TW_POINTS : TW_LINES);
        ck_assert_int_eq(part->layout.normal, i == 1 ? 3 : TW_NO_ATTRIBUTE);
        ck_assert_uint_eq(tw_mesh_read(part->mesh, NULL, 0), 4 * part->layout.floats);
        ck_assert_ptr_nonnull(part->material->name);
        expect_point(world_position(part, 2), 1, 1, i == 2);
    }
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(unused_uvs_are_kept_only_when_asked_for) {
    Model source = model_square();
    const TestPath path = model_save(&source, "model.gltf");
    const Opened without = open_loaded(load((tw_model_desc){.path = path.text})),
                 with = open_loaded(load((tw_model_desc){.path = path.text, .keep_uvs = true}));
    ck_assert_int_eq(without.data->parts[0].layout.uv[0], TW_NO_ATTRIBUTE);
    EXPECT_FLOATS(attribute_at(with.data->parts, 2, with.data->parts[0].layout.uv[0]), 1, 0);
    tw_model_destroy(without.model);
    tw_model_destroy(with.model);
}
END_TEST

START_TEST(an_empty_model_has_no_parts_and_zero_bounds) {
    const Opened opened = open_square("nodes/0/mesh=null");
    ck_assert_uint_eq(opened.data->part_count, 0);
    expect_point(opened.data->bounds.low, 0, 0, 0);
    expect_point(opened.data->bounds.high, 0, 0, 0);
    tw_model_destroy(opened.model);
}
END_TEST

static void expect_refusal(tw_model_desc desc, tw_status status, const char *cause) {
    tw_model *model = load(desc);
    tw_error error;
    ck_assert_ptr_null(tw_model_get_data(model, NULL));
    ck_assert_ptr_null(tw_model_get_data(model, &error));
    ck_assert_int_eq(error.status, status);
    EXPECT_CONTAINS(error.message, desc.path);
    EXPECT_CONTAINS(error.message, cause);
    tw_model_destroy(model);
}

START_TEST(what_cannot_be_handed_out_is_refused) {
    tw_error error;
    ck_assert_ptr_null(tw_model_get_data(NULL, NULL));
    ck_assert_ptr_null(tw_model_get_data(NULL, &error));
    ck_assert_int_eq(error.status, TW_ERROR_INVALID);
    expect_refusal((tw_model_desc){.path = "builtin:terrain"}, TW_ERROR_UNSUPPORTED,
                   "tessellation");
}
END_TEST

static void count_warnings_of_image(void *user, const char *message) {
    *(int *)user += strstr(message, "a.png") != NULL;
}

START_TEST(a_damaged_image_is_named_and_left_out) {
    write_image("a.png", 0);
    ck_assert_int_eq(truncate(scratch_path("a.png").text, 45), 0);
    Model source = model_square();
    model_edit(&source, "images/0/uri='a.png'; materials/0={'emissiveTexture':{'index':0}}");
    const TestPath path = model_save(&source, "model.gltf");
    int warnings = 0;
    const Opened opened = open_loaded(load((tw_model_desc){
        .path = path.text, .warn = count_warnings_of_image, .warn_user = &warnings}));
    ck_assert_int_eq(warnings, 1);
    ck_assert(!opened.data->parts->material->maps[TW_MAP_EMISSIVE].present);
    tw_model_destroy(opened.model);
}
END_TEST

START_TEST(posed_copies_count_against_the_allowance) {
    Model source = model_square();
    model_edit(&source, "accessors/4={'componentType':5126,'count':9000,'type':'VEC3'};"
                        "meshes/0={'weights':[1],'primitives':[{'mode':0,"
                        "  'attributes':{'POSITION':4},'targets':[{'POSITION':4}]}]}");
    for (int i = 1; i < 100; i++) {
        char edits[80];
        snprintf(edits, sizeof edits, "nodes/%d={'mesh':0}; scenes/0/nodes/%d=%d", i, i, i);
        model_edit(&source, edits);
    }
    const TestPath path = model_save(&source, "model.gltf");
    expect_refusal((tw_model_desc){.path = path.text, .allowance = 0.005}, TW_ERROR_UNSUPPORTED,
                   "allowance");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, parts_come_in_node_order_with_the_solid_ones_first);
    tcase_add_test(tests, a_material_has_its_factors_and_its_maps_coordinates);
    tcase_add_test(tests, specular_glossiness_is_never_passed_off_as_metallic_roughness);
    tcase_add_loop_test(tests, maps_are_unpacked_and_outlast_the_renderers, 0, 2);
    tcase_add_test(tests, a_pass_takes_the_bindings_and_missing_maps_change_nothing);
    tcase_add_test(tests, a_skin_and_morph_targets_are_applied);
    tcase_add_test(tests, each_node_has_its_own_morph_and_a_mirror_stays_in_the_matrix);
    tcase_add_test(tests, the_pose_is_the_rest_or_second_zero_whatever_was_rendered);
    add_asset_test(tests, a_skinned_figure_is_where_the_scene_has_it);
    tcase_add_test(tests, lines_and_points_say_so_and_get_no_made_up_normals);
    tcase_add_test(tests, unused_uvs_are_kept_only_when_asked_for);
    tcase_add_test(tests, an_empty_model_has_no_parts_and_zero_bounds);
    tcase_add_test(tests, what_cannot_be_handed_out_is_refused);
    tcase_add_test(tests, a_damaged_image_is_named_and_left_out);
    tcase_add_test(tests, posed_copies_count_against_the_allowance);
}
