#include "tests/polygons/models.h"

#include <stdio.h>
#include <string.h>

#include "tests/gltf/rules.h"

TestPath write_text(const char *name, const char *text) {
    return write_scratch(name, text, strlen(text));
}

void put_bytes(FILE *file, const void *value, size_t size, bool big_endian) {
    for (size_t i = 0; i < size; i++)
        fputc(((const uint8_t *)value)[big_endian ? size - 1 - i : i], file);
}

static void keep_warning(void *user, const char *message) {
    Loaded *loaded = user;
    const size_t used = strlen(loaded->warnings);
    snprintf(loaded->warnings + used, sizeof loaded->warnings - used, "%s\n", message);
}

const Loaded *load(TestPath path) {
    return load_with(path, NULL);
}

Loaded *load_with(TestPath path, const LoadOptions *options) {
    static Loaded loaded;
    scene_free(&loaded.scene);
    loaded.warnings[0] = 0;
    tw_error error = {0};
    ck_assert_msg(
        scene_load(&loaded.scene, path.text, options, &(Warnings){keep_warning, &loaded}, &error),
        "%s", error.message);
    const char *rule = scene_broken_rule(&loaded.scene);
    ck_assert_msg(!rule, "%s", rule);
    return &loaded;
}

const Scene *load_without_warnings(TestPath path) {
    const Loaded *loaded = load(path);
    ck_assert_str_eq(loaded->warnings, "");
    return &loaded->scene;
}

void expect_error(TestPath path, const char *cause) {
    Scene scene;
    tw_error error;
    ck_assert(!scene_load(&scene, path.text, NULL, NULL, &error));
    ck_assert_msg(strstr(error.message, path.text) && strstr(error.message, cause), "%s",
                  error.message);
}

void expect_warning(const Loaded *loaded, const char *text) {
    ck_assert_msg(strstr(loaded->warnings, text), "no \"%s\" in: %s", text, loaded->warnings);
}

void expect_color(const ScenePrimitive *primitive, uint32_t corner, int red, int green, int blue) {
    ck_assert_ptr_nonnull(primitive->colors);
    const float *color = primitive->colors + (size_t)primitive->indices[corner] * 4;
    const int bytes[3] = {red, green, blue};
    for (int i = 0; i < 3; i++) {
        ck_assert_double_ge(color[i], tw_srgb_to_linear((bytes[i] - 0.6) / 255));
        ck_assert_double_le(color[i], tw_srgb_to_linear((bytes[i] + 0.6) / 255));
    }
    ck_assert(color[3] == 1);
}

void write_tga(const char *name, const uint8_t *alphas, uint8_t count) {
    enum { HEADER = 18 };
    uint8_t file[HEADER + UINT8_MAX * 4] = {[2] = 2, [12] = count, [14] = 1, [16] = 32, [17] = 8};
    for (size_t i = 0; i < count; i++)
        memcpy(file + HEADER + i * 4, (uint8_t[]){0, 0, 255, alphas[i]}, 4);
    write_scratch(name, file, HEADER + (size_t)count * 4);
}

void write_opaque_tga(const char *name) {
    write_tga(name, (uint8_t[]){255}, 1);
}
