/* Draco and meshopt. A build without a library must refuse the files that need it. */
#include <math.h>

#include "scenes/bounds.h"
#include "scenes/gltf/libraries.h"
#include "tests/gltf/model.h"

#if GLTF_HAS_MESHOPT
#include <meshoptimizer.h>
#include <stdio.h>

/* Replaces the square's view `index` with four compressed elements. */
static void compress_view(Model *model, int index, const void *data, size_t stride,
                          const char *filter) {
    uint8_t packed[256];
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, data, 4, stride);
    char edits[300];
    snprintf(edits, sizeof edits,
             "bufferViews/%d={'extensions':{'%s_meshopt_compression':{'buffer':0,'byteOffset':%zu,"
             "'byteLength':%zu,'byteStride':%zu,'count':4,'mode':'ATTRIBUTES','filter':'%s'}}}",
             index, strcmp(filter, "COLOR") == 0 ? "KHR" : "EXT", model->buffer_size, size, stride,
             filter);
    model_add_view(model, packed, size);
    model_edit(model, edits);
}

START_TEST(meshopt_filters_give_the_numbers_that_they_stand_for) {
    Model model = model_square();
    compress_view(&model, 0, (uint32_t[12]){0xFE000003, 0x01FFFFFB, 7}, 12, "EXPONENTIAL");
    compress_view(&model, 1, (int8_t[16]){0, 0, 7, 0, -7, 0, 7, 0, 7, 7, 7, 0, 0, 7, 7, 0}, 4,
                  "OCTAHEDRAL");
    compress_view(&model, 2, (int16_t[16]){0, 0, 2047, 2047}, 8, "QUATERNION");
    model_edit(&model, "bufferViews/1/byteStride=4; accessors/1/componentType=5120;"
                       "accessors/1/normalized=true;" PRIMITIVE "attributes/COLOR_0=2;"
                       "accessors/2={'bufferView':2,'componentType':5122,'count':4,'type':'VEC4'}");
    Loaded loaded = load_model(&model);
    EXPECT_FLOATS(loaded.scene.primitives->positions, 0.75F, -10, 7);
    EXPECT_FLOATS(loaded.scene.primitives->normals, 0, 0, 1, -1, 0, 0, 0, 0, -1, 0, 1, 0);
    EXPECT_FLOATS(loaded.scene.primitives->colors, 0, 0, 23170, 23170, 32767, 0, 0, 0);
    scene_free(&loaded.scene);
}
END_TEST

/* With a luma of 8 and differences of 4 and -3, four bits give 15, 5 and 7. */
START_TEST(meshopt_colors_are_widened_from_their_own_depth) {
    Model model = model_square();
    compress_view(&model, 2, (int8_t[16]){8, 4, -3, 8 + 5, -1, 0, 0, -1}, 4, "COLOR");
    model_edit(&model, PRIMITIVE
               "attributes/COLOR_0=2;"
               "accessors/2={'bufferView':2,'componentType':5121,'count':4,'type':'VEC4'}");
    Loaded loaded = load_model(&model);
    EXPECT_FLOATS(loaded.scene.primitives->colors, 255, 5 * 17, 7 * 17, 11 * 17, 255, 255, 255,
                  255);
    scene_free(&loaded.scene);
}
END_TEST

/* The compressed bytes are damaged, so the message shows when they are read. */
START_TEST(khr_meshopt_is_decoded_only_when_its_fallback_cannot_be_read) {
    Model model = model_square();
    model_edit(&model, "bufferViews/0/extensions={'KHR_meshopt_compression':{'buffer':0,"
                       "'byteLength':64,'byteStride':12,'count':4,'mode':'ATTRIBUTES'}}");
    if (_i)
        model_edit(&model, "buffers/1={'uri':'gone.bin','byteLength':48}; bufferViews/0/buffer=1");
    Loaded loaded = load_path(model_save(&model, "model.gltf"));
    ck_assert(loaded.done == !_i);
    if (_i) {
        ck_assert_ptr_nonnull(strstr(loaded.error.message, "KHR_meshopt_compression"));
    } else {
        scene_free(&loaded.scene);
    }
}
END_TEST

#if MESHOPTIMIZER_VERSION < 230
START_TEST(a_coding_that_is_too_new_is_named_unless_it_has_a_fallback) {
    Model model = model_square();
    model_add_view(&model, (uint8_t[64]){0xA1}, 64);
    model_edit(&model,
               "bufferViews/0/extensions={'KHR_meshopt_compression':{'buffer':0,"
               "'byteOffset':140,'byteLength':64,'byteStride':12,'count':4,'mode':'ATTRIBUTES'}}");
    if (_i) model_edit(&model, "extensionsRequired=['KHR_meshopt_compression']");
    Loaded loaded = load_path(model_save(&model, "model.gltf"));
    ck_assert(loaded.done == !_i);
    if (_i) {
        ck_assert_ptr_nonnull(strstr(loaded.error.message, "needs meshoptimizer 0.23 or later"));
    } else {
        expect_point(posed_vertex(&loaded.scene, 0, 2), 1, 1, 0);
        scene_free(&loaded.scene);
    }
}
END_TEST
#endif
#endif

#define MESHOPT(members) \
    "extensionsRequired=['EXT_meshopt_compression']; bufferViews/0/extensions=" \
    "{'EXT_meshopt_compression':{'buffer':0,'byteLength':48,'count':4," members "}}"
#define MESHOPT_ERROR(text) \
    (GLTF_HAS_MESHOPT \
         ? "bufferViews[0].extensions.EXT_meshopt_compression: " text \
         : "requires EXT_meshopt_compression, but this build was made without meshoptimizer")

static const char *const error_cases[][2] = {
    {MESHOPT("'byteStride':12,'mode':'ATTRIBUTES'"),
     MESHOPT_ERROR("the compressed data is damaged")},
    {MESHOPT("'byteStride':6,'mode':'ATTRIBUTES'"),
     MESHOPT_ERROR("count and byteStride do not suit its mode and filter")},
    {MESHOPT("'byteStride':2,'mode':'TRIANGLES'"),
     MESHOPT_ERROR("count and byteStride do not suit its mode and filter")},
    {MESHOPT("'mode':'ZIP'"), MESHOPT_ERROR("mode is ZIP, not ATTRIBUTES, TRIANGLES or INDICES")},
    {"extensionsRequired=['KHR_draco_mesh_compression'];" PRIMITIVE
     "extensions={'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}",
     GLTF_HAS_DRACO ? "meshes[0].primitives[0]: cannot decode its Draco data: Not a Draco file."
                    : "requires KHR_draco_mesh_compression, but this build was made without Draco"},
};

START_TEST(compressed_data_that_cannot_be_read_is_named) {
    Model model = model_square();
    model_edit(&model, error_cases[_i][0]);
    expect_model_error(&model, error_cases[_i][1]);
}
END_TEST

/* Encoders reorder vertices and triangles, so twins are compared by integrals over the surface. */
typedef struct Moments {
    double area;
    tw_dvec3 position, facing, uv; /* `facing` is each normal component times the face's own */
} Moments;

static void add_triangle(Moments *sums, const Scene *scene, const SceneNode *node,
                         const ScenePrimitive *primitive, const uint32_t *vertices) {
    tw_dvec3 posed[3];
    for (int i = 0; i < 3; i++) posed[i] = bounds_posed_vertex(scene, node, primitive, vertices[i]);
    tw_dvec3 face =
        tw_dvec3_cross(tw_dvec3_sub(posed[1], posed[0]), tw_dvec3_sub(posed[2], posed[0]));
    double area = tw_dvec3_length(face);
    const SceneMap *map = &scene->materials[primitive->material].maps[SCENE_MAP_BASE_COLOR];
    for (int i = 0; i < 3; i++) {
        tw_dvec3 normal = tw_dvec3_normalize(
            tw_dmat4_direction(&node->world, scene_vector(primitive->normals, vertices[i])));
        sums->area += area;
        sums->position = tw_dvec3_add(sums->position, tw_dvec3_scale(posed[i], area));
        sums->facing = tw_dvec3_add(
            sums->facing, (tw_dvec3){normal.x * face.x, normal.y * face.y, normal.z * face.z});
        if (map->image == SCENE_NONE) continue;
        const float *uv = primitive->uvs[map->uv_set] + (size_t)vertices[i] * 2;
        sums->uv.x += area * (map->transform[0][0] * uv[0] + map->transform[0][2]);
        sums->uv.y += area * (map->transform[1][1] * uv[1] + map->transform[1][2]);
    }
}

static Moments measure(const char *file) {
    Loaded loaded = load_path(asset_path(file));
    ck_assert_msg(loaded.done, "%s: %s", file, loaded.error.message);
    Scene *scene = &loaded.scene;
    scene_pose(scene, 0.6);
    Moments sums = {0};
    for (const SceneNode *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t p = 0; p < node->primitive_count; p++) {
            const ScenePrimitive *primitive = &scene->primitives[node->first_primitive + p];
            for (size_t i = 0; primitive->topology == TW_TRIANGLES && i < primitive->triangle_count;
                 i++) {
                add_triangle(&sums, scene, node, primitive, primitive->indices + i * 3);
            }
        }
    }
    scene_free(scene);
    return sums;
}

static const struct {
    bool readable;
    const char *plain, *compressed;
} twins[] = {
    {true, "Duck/glTF/Duck.gltf", "Duck/glTF-Quantized/Duck.gltf"},
    {GLTF_HAS_MESHOPT, "Duck/glTF/Duck.gltf", "Duck/glTF-Meshopt/Duck.glb"},
    {GLTF_HAS_MESHOPT, "HotelRoom/HotelRoom.glb", "HotelRoom/scene.glb"},
    {GLTF_HAS_DRACO, "Duck/glTF/Duck.gltf", "Duck/glTF-Draco/Duck.gltf"},
    {GLTF_HAS_DRACO, "CesiumMan/glTF/CesiumMan.gltf", "CesiumMan/glTF-Draco/CesiumMan.gltf"},
    {GLTF_HAS_DRACO, "MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb",
     "MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf"},
};

START_TEST(compressed_models_match_their_plain_twins) {
    for (size_t i = 0; i < LENGTH(twins); i++) {
        if (!twins[i].readable) continue;
        Moments a = measure(twins[i].plain), b = measure(twins[i].compressed);
        double errors[] = {fabs(a.area - b.area),
                           tw_dvec3_length(tw_dvec3_sub(a.position, b.position)) / sqrt(a.area),
                           tw_dvec3_length(tw_dvec3_sub(a.facing, b.facing)),
                           tw_dvec3_length(tw_dvec3_sub(a.uv, b.uv))};
        for (size_t k = 0; k < LENGTH(errors); k++) {
            ck_assert_msg(errors[k] < 2e-3 * a.area, "%s: measure %zu is off by %g",
                          twins[i].compressed, k, errors[k] / a.area);
        }
    }
}
END_TEST

void add_compression_tests(TCase *tests) {
#if GLTF_HAS_MESHOPT
    tcase_add_test(tests, meshopt_filters_give_the_numbers_that_they_stand_for);
    tcase_add_test(tests, meshopt_colors_are_widened_from_their_own_depth);
    tcase_add_loop_test(tests, khr_meshopt_is_decoded_only_when_its_fallback_cannot_be_read, 0, 2);
#if MESHOPTIMIZER_VERSION < 230
    tcase_add_loop_test(tests, a_coding_that_is_too_new_is_named_unless_it_has_a_fallback, 0, 2);
#endif
#endif
    tcase_add_loop_test(tests, compressed_data_that_cannot_be_read_is_named, 0,
                        LENGTH(error_cases));
    add_asset_test(tests, compressed_models_match_their_plain_twins);
}
