/* Random meshes, written in each format and in randomly chosen styles, must load as themselves. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/gltf/rules.h"
#include "tests/polygons/models.h"

enum { ROUNDS = 10, DAMAGED_ROUNDS = 60, MOST_POINTS = 40, MOST_TRIANGLES = 150 };

/* Coordinates are multiples of 1/64, so every format and spelling holds them exactly. */
typedef struct Sample {
    float points[MOST_POINTS][3];
    uint8_t colors[MOST_POINTS][3];
    uint32_t corners[MOST_TRIANGLES * 3];
    uint32_t axes[MOST_TRIANGLES * 3]; /* that each corner's normal lies along, in OBJ */
    uint32_t point_count, corner_count;
} Sample;

static Sample random_sample(TestRandom *random) {
    Sample sample = {.point_count = 3 + random_below(random, MOST_POINTS - 2)};
    sample.corner_count = 3 * (1 + random_below(random, MOST_TRIANGLES));
    for (uint32_t i = 0; i < sample.point_count * 3; i++) {
        sample.points[i / 3][i % 3] = (float)random_below(random, 1024) / 64 - 8;
        sample.colors[i / 3][i % 3] = (uint8_t)(16 + random_below(random, 239));
    }
    for (uint32_t i = 0; i < sample.corner_count; i++) {
        sample.corners[i] = random_below(random, sample.point_count);
        sample.axes[i] = random_below(random, 3);
    }
    return sample;
}

typedef enum Encoding { TEXT, LITTLE_ENDIAN_BYTES, BIG_ENDIAN_BYTES } Encoding;

typedef struct Writer {
    FILE *file;
    TestRandom *random;
    Encoding encoding;
    const char *line_end;
} Writer;

static bool toss(const Writer *writer) {
    return random_below(writer->random, 2);
}

static void end_line(const Writer *writer) {
    if (writer->encoding == TEXT)
        fprintf(writer->file, "%s%s", toss(writer) ? " " : "", writer->line_end);
}

static void put_float(const Writer *writer, float value) {
    if (writer->encoding == TEXT) {
        fprintf(writer->file, toss(writer) ? " %.6f" : "\t%+.9f", value);
    } else {
        put_bytes(writer->file, &value, sizeof value, writer->encoding == BIG_ENDIAN_BYTES);
    }
}

static void put_whole(const Writer *writer, uint32_t value, size_t size) {
    if (writer->encoding == TEXT) {
        fprintf(writer->file, " %u", value);
    } else {
        put_bytes(writer->file, &value, size, writer->encoding == BIG_ENDIAN_BYTES);
    }
}

static void put_point(const Writer *writer, const Sample *sample, uint32_t point, bool colored) {
    for (int i = 0; i < 3; i++) put_float(writer, sample->points[point][i]);
    for (int i = 0; colored && i < 3; i++) put_whole(writer, sample->colors[point][i], 1);
    end_line(writer);
}

static void write_obj(const Writer *writer, const Sample *sample) {
    fputs("vn 1 0 0\nvn 0 1 0\nvn 0 0 1\n", writer->file);
    for (uint32_t i = 0; i < sample->point_count; i++) {
        fputs("v", writer->file);
        put_point(writer, sample, i, true);
    }
    for (uint32_t i = 0; i < sample->corner_count; i++) {
        if (i % 3 == 0) fputs(random_below(writer->random, 20) ? "f" : "o\ng a\nf", writer->file);
        const int index = (int)sample->corners[i] + (toss(writer) ? 1 : -(int)sample->point_count);
        fprintf(writer->file, " %d//%u", index, sample->axes[i] + 1);
        if (i % 3 < 2) continue;
        if (toss(writer)) fputs(" # a face", writer->file);
        end_line(writer);
    }
}

static void write_ply(const Writer *writer, const Sample *sample) {
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    static const char *const types[] = {"uchar", "short", "int"};
    const uint32_t length_type = random_below(writer->random, 3);
    const uint32_t index_type = random_below(writer->random, 3);
    fprintf(writer->file,
            "ply\nformat %s 1.0\nelement vertex %u\n"
            "property float x\nproperty float y\nproperty float z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
            "element face %u\nproperty list %s %s vertex_indices\nend_header\n",
            formats[writer->encoding], sample->point_count, sample->corner_count / 3,
            types[length_type], types[index_type]);
    for (uint32_t i = 0; i < sample->point_count; i++) put_point(writer, sample, i, true);
    for (uint32_t i = 0; i < sample->corner_count; i++) {
        if (i % 3 == 0) put_whole(writer, 3, (size_t)1 << length_type);
        put_whole(writer, sample->corners[i], (size_t)1 << index_type);
        if (i % 3 == 2) end_line(writer);
    }
}

static void write_stl(const Writer *writer, const Sample *sample) {
    const bool text = writer->encoding == TEXT;
    fprintf(writer->file, "%-79s\n", "solid sample");
    if (!text) put_whole(writer, sample->corner_count / 3, 4);
    for (uint32_t first = 0; first < sample->corner_count; first += 3) {
        if (text) fputs("facet normal", writer->file);
        for (int i = 0; i < 3; i++) put_float(writer, 0);
        end_line(writer);
        for (uint32_t i = first; i < first + 3; i++) {
            if (text) fputs("vertex", writer->file);
            put_point(writer, sample, sample->corners[i], false);
        }
        if (text) fputs("endfacet\n", writer->file);
        if (!text) put_whole(writer, 0, 2);
    }
    if (text) fputs("endsolid sample\n", writer->file);
}

typedef struct Format {
    const char *name;
    void (*write)(const Writer *writer, const Sample *sample);
    Encoding encoding;
    bool has_colors, has_normals;
} Format;

static const Format formats[] = {
    {"a.obj", write_obj, TEXT, true, true},
    {"a.ply", write_ply, TEXT, true, false},
    {"a.ply", write_ply, LITTLE_ENDIAN_BYTES, true, false},
    {"a.ply", write_ply, BIG_ENDIAN_BYTES, true, false},
    {"a.stl", write_stl, TEXT, false, false},
    {"a.stl", write_stl, LITTLE_ENDIAN_BYTES, false, false},
};

/* The caller frees the result. */
static char *encode(const Format *format, const Sample *sample, TestRandom *random, size_t *size) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    char *bytes;
    const Writer writer = {open_memstream(&bytes, size), random, format->encoding,
                           line_ends[random_below(random, 3)]};
    format->write(&writer, sample);
    ck_assert_int_eq(fclose(writer.file), 0);
    return bytes;
}

static void expect_sample(const Scene *scene, const Sample *sample, const Format *format) {
    uint32_t corner = 0;
    for (uint32_t p = 0; p < scene->primitive_count; p++) {
        const ScenePrimitive *primitive = &scene->primitives[p];
        ck_assert_uint_le(corner + primitive->triangle_count * 3, sample->corner_count);
        for (uint32_t i = 0; i < primitive->triangle_count * 3; i++, corner++) {
            const size_t at = (size_t)primitive->indices[i] * 3;
            const uint8_t *color = sample->colors[sample->corners[corner]];
            ck_assert_mem_eq(primitive->positions + at, sample->points[sample->corners[corner]],
                             3 * sizeof(float));
            if (format->has_colors) expect_color(primitive, i, color[0], color[1], color[2]);
            if (format->has_normals) ck_assert(primitive->normals[at + sample->axes[corner]] == 1);
        }
    }
    ck_assert_uint_eq(corner, sample->corner_count);
}

START_TEST(a_mesh_loads_as_it_was_written) {
    const Format *format = &formats[_i];
    TestRandom random = {20};
    for (int round = 0; round < ROUNDS; round++) {
        const Sample sample = random_sample(&random);
        size_t size;
        char *bytes = encode(format, &sample, &random, &size);
        expect_sample(load_without_warnings(write_scratch(format->name, bytes, size)), &sample,
                      format);
        free(bytes);
    }
}
END_TEST

START_TEST(a_damaged_file_gives_a_message_or_a_valid_scene) {
    const Format *format = &formats[_i];
    TestRandom random = {21};
    for (int round = 0; round < DAMAGED_ROUNDS; round++) {
        const Sample sample = random_sample(&random);
        size_t size;
        char *bytes = encode(format, &sample, &random, &size);
        const bool cut = round % 2;
        const uint32_t place = random_below(&random, (uint32_t)size);
        if (!cut) bytes[place] = (char)random_bits(&random);
        const TestPath path = write_scratch(format->name, bytes, cut ? place : size);
        free(bytes);
        Scene scene;
        tw_error error = {0};
        if (!scene_load(&scene, path.text, NULL, NULL, &error)) {
            ck_assert_uint_gt(strlen(error.message), strlen(path.text) + strlen(": "));
            continue;
        }
        ck_assert_msg(!cut || format->encoding == TEXT, "a cut at byte %u was not seen", place);
        ck_assert_pstr_eq(scene_broken_rule(&scene), NULL);
        scene_free(&scene);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_mesh_loads_as_it_was_written, 0, COUNT_OF(formats));
    tcase_add_loop_test(tests, a_damaged_file_gives_a_message_or_a_valid_scene, 0,
                        COUNT_OF(formats));
}
