/* Which of a glTF texture's images is drawn, and what becomes of one that cannot be decoded. */
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

#include "scenes/load.h"
#include "tests/images/fixtures.h"
#include "tests/images/writing.h"

/* The model's images. The first three are one texel, whose red is their number. */
#define PNG "0"
#define WEBP "1"
#define BASIS "2"
#define DAMAGED "3"
#define EMPTY "4"
#define MISSING "5"

#define SOURCE(image) "'source':" image
#define OFFERS(name, image) "'extensions':{'" name "':{'source':" image "}}"
#define AS_WEBP(image) OFFERS("EXT_texture_webp", image)
#define AS_BASIS(image) OFFERS("KHR_texture_basisu", image)

static void write_images(void) {
    File png = {0};
    stbi_write_png_to_func(put_for_stb, &png, 1, 1, 4, &(uint32_t){0xFF000000}, 0);
    const File webp = write_webp(&(uint32_t){0xFF000001}, 1, 1);
    const File solid_block = {{0x57, 0, 0, 0xE0, 0x1F}, .size = 16};
    const File basis =
        write_ktx2(&(Ktx2Recipe){1, 1, 1, MODEL_UASTC, .linear = true}, &solid_block);
    write_scratch("a.png", png.bytes, png.size);
    write_scratch("b.webp", webp.bytes, webp.size);
    write_scratch("c.ktx2", basis.bytes, basis.size);
    write_scratch("damaged.webp", webp.bytes, webp.size - 4);
    write_scratch("empty.png", "", 0);
}

/* The first texture is the emissive and the normal map, and the last the base color. */
static TestPath write_model(const char *required, const char *textures) {
    char text[2048];
    snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},%s'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'accessors':[{'componentType':5126,'count':3,'type':'VEC3'},"
        "{'componentType':5126,'count':3,'type':'VEC2'}],"
        "'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},"
        "'normalTexture':{'index':0},"
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':%d}}}],'textures':[{%s}],"
        "'images':[{'uri':'a.png'},{'uri':'b.webp'},{'uri':'c.ktx2'},{'uri':'damaged.webp'},"
        "{'uri':'empty.png'},{'uri':'missing.png'}]}",
        required, strstr(textures, "},{") != NULL, textures);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return write_scratch("model.gltf", text, strlen(text));
}

enum { LOST = -1, WARNINGS_ROOM = 4096 };

static const struct {
    const char *required, *textures;
    int red;
    const char *warning;
} cases[] = {
    {"", AS_WEBP(WEBP), 1, NULL},
    {"", AS_BASIS(BASIS), 2, NULL},
    {"", SOURCE(WEBP), 1, NULL},
    {"", SOURCE(PNG) "," AS_WEBP(WEBP), 0, NULL},
    {"", SOURCE(PNG) "," AS_WEBP(DAMAGED), 0, NULL},
    {"", SOURCE(PNG) "," AS_BASIS(MISSING), 0, NULL},
    {"'extensionsRequired':['EXT_texture_webp'],", SOURCE(PNG) "," AS_WEBP(WEBP), 1, NULL},
    {"'extensionsRequired':['KHR_texture_basisu'],", SOURCE(PNG) "," AS_BASIS(BASIS), 2, NULL},
    {"'extensionsRequired':['EXT_texture_webp'],", SOURCE(PNG) "," AS_WEBP(DAMAGED), 0,
     "using the fallback for images[3] (damaged.webp): cannot decode the WebP"},
    {"", SOURCE(MISSING) "," AS_BASIS(BASIS), 2, "using the fallback for images[5]"},
    {"", SOURCE(DAMAGED), LOST, "drawing without images[3] (damaged.webp): cannot decode the WebP"},
    {"", SOURCE(EMPTY), LOST, "drawing without images[4] (empty.png)"},
    {"", SOURCE(MISSING), LOST, "drawing without images[5]: missing.png"},
    {"", SOURCE(DAMAGED) "," AS_WEBP(EMPTY), LOST, "drawing without images[4]"},
    {"", SOURCE(DAMAGED) "," AS_WEBP(DAMAGED), LOST, "drawing without images[3]"},
    {"", SOURCE(DAMAGED) "," AS_WEBP(EMPTY) "},{" SOURCE(EMPTY) "," AS_WEBP(DAMAGED), LOST,
     "drawing without images[3]"},
};

static void note(void *user, const char *message) {
    char *heard = user;
    snprintf(heard + strlen(heard), WARNINGS_ROOM - strlen(heard), "%s\n", message);
}

START_TEST(a_texture_takes_its_first_image_that_decodes) {
    write_images();
    const TestPath path = write_model(cases[_i].required, cases[_i].textures);
    char heard[WARNINGS_ROOM] = "";
    Scene scene;
    tw_error error;
    ck_assert_msg(scene_load(&scene, path.text, NULL, &(Warnings){note, heard}, &error), "%s",
                  error.message);
    ck_assert_msg(cases[_i].warning ? strstr(heard, cases[_i].warning) != NULL : !*heard,
                  "heard: %s", heard);
    const bool lost = cases[_i].red == LOST;
    ck_assert_uint_eq(scene.image_count, !lost);
    ck_assert_int_eq(scene.materials[0].maps[SCENE_MAP_EMISSIVE].image, lost ? SCENE_NONE : 0);
    ck_assert_float_eq(scene.materials[0].emissive[0], !lost);
    ck_assert_int_eq(scene.primitives[0].tangents == NULL, lost);
    /* The first round takes the texels that loading left, and the second decodes afresh. */
    for (int round = 0; !lost && round < 2; round++) {
        DecodedImage image;
        uint32_t texel;
        ck_assert(image_decode(scene.images, &image, NULL) && !scene.images->linear_colors);
        image_unpack_level(&image.desc, 0, &texel);
        ck_assert_uint_eq(texel, 0xFF000000 | (uint32_t)cases[_i].red);
        decoded_image_free(&image);
    }
    scene_free(&scene);
    const LoadOptions strict = {.missing_files = MISSING_FILES_ERROR};
    ck_assert_int_eq(scene_load(&scene, path.text, &strict, NULL, &error), !lost);
    scene_free(&scene);
}
END_TEST

void add_fallback_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_texture_takes_its_first_image_that_decodes, 0, COUNT(cases));
}
