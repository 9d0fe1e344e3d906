#include "tests/golden/fixtures.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "images/png_write.h"

void write_text(const char *name, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    write_scratch(name, text, (size_t)length);
    free(text);
}

char *read_text(const char *name, size_t *size) {
    uint8_t *bytes;
    size_t unused;
    ck_assert_msg(file_read(scratch_path(name).text, &bytes, size ? size : &unused, NULL), "no %s",
                  name);
    return (char *)bytes;
}

void copy_scratch(const char *from, const char *to) {
    size_t size;
    char *bytes = read_text(from, &size);
    file_make_folders(scratch_path(to).text, 0777);
    write_scratch(to, bytes, size);
    free(bytes);
}

ino_t inode_of(const char *name) {
    struct stat status;
    return stat(scratch_path(name).text, &status) == 0 ? status.st_ino : 0;
}

void write_crossing_quads(const char *name) {
    static const float corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    float positions[12][3];
    for (int i = 0; i < 12; i++) {
        memcpy(positions[i], corners[i % 6], sizeof corners[0]);
        positions[i][2] = (positions[i][0] / 2 + positions[i][1] / 8) * (i < 6 ? 1.0F : -1.0F);
    }
    write_scratch("quads.bin", positions, sizeof positions);
#define MESH(index) \
    "{\"primitives\": [{\"attributes\": {\"POSITION\": " index "}, \"material\": " index "}]}"
#define MATERIAL(name, color) \
    "{\"name\": \"" name "\", \"extensions\": {\"KHR_materials_unlit\": {}}," \
    "\"pbrMetallicRoughness\": {\"baseColorFactor\": [" color ", 1]}}"
#define ACCESSOR(offset) \
    "{\"bufferView\": 0, \"byteOffset\": " offset ", \"componentType\": 5126," \
    "\"type\": \"VEC3\", \"count\": 6}"
    /* clang-format off */
    write_text("quads.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"KHR_materials_unlit\"],"
               "\"scenes\": [{\"nodes\": [0, 1]}],"
               "\"nodes\": [{\"mesh\": 0, \"name\": \"%s\"}, {\"mesh\": 1, \"name\": \"other\"}],"
               "\"meshes\": [" MESH("0") "," MESH("1") "],"
               "\"materials\": [" MATERIAL("%s", "1, 0, 0") "," MATERIAL("green", "0, 1, 0") "],"
               "\"accessors\": [" ACCESSOR("0") "," ACCESSOR("72") "],"
               "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 144}],"
               "\"buffers\": [{\"uri\": \"quads.bin\", \"byteLength\": 144}]}",
               name, name);
    /* clang-format on */
}

void spoil_pixel(const char *name, uint32_t x, uint32_t y, int change) {
    tw_pixels picture = read_picture(name);
    uint8_t *red = (uint8_t *)picture.data + y * picture.row_bytes + (size_t)x * 4, *png;
    *red = (uint8_t)(*red + (*red < 128 ? change : -change));
    size_t size;
    ck_assert(png_encode(&picture, &png, &size, NULL));
    write_scratch(name, png, size);
    free(png);
    picture_free(&picture);
}

Run expect_status(int status, Run result) {
    ck_assert_msg(result.status == status, "exit status %d: %.900s%.900s", result.status,
                  result.out, result.err);
    return result;
}

void write_square(const char *members, const char *material, const char *nodes) {
    static const float vertices[6][5] = {{-1, -1, 0, 0, 1}, {1, -1, 0, 1, 1}, {1, 1, 0, 1, 0},
                                         {-1, -1, 0, 0, 1}, {1, 1, 0, 1, 0},  {-1, 1, 0, 0, 0}};
    write_scratch("square.bin", vertices, sizeof vertices);
    char text[4096];
    snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},%s'materials':[{%s}],'nodes':[{'mesh':0}%s],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':6},"
        "{'bufferView':0,'byteOffset':12,'componentType':5126,'type':'VEC2','count':6}],"
        "'bufferViews':[{'buffer':0,'byteLength':120,'byteStride':20}],"
        "'buffers':[{'uri':'square.bin','byteLength':120}]}",
        members, material, nodes);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_scratch("square.gltf", text, strlen(text));
}
