#include "app/run/auxiliary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/document.h"
#include "app/report/json.h"
#include "images/picture.h"
#include "images/png_write.h"

enum { LEVELS = 200, DARKEST_LEVEL = 256 - LEVELS, COLOR_COUNT = LEVELS * LEVELS * LEVELS };

size_t auxiliary_object_count(const Scene *scene) {
    size_t count = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) count += scene->nodes[n].primitive_count;
    return count;
}

/* The channels are the digits of object * stride. The stride shares no factor with the number of
   colors, so none repeats, and its digits send neighbors far apart. */
static void color_object(uint32_t object, uint8_t rgba[4]) {
    const uint64_t stride = (164 * LEVELS + 134) * LEVELS + 111;
    uint64_t digits = object * stride;
    for (int channel = 2; channel >= 0; channel--, digits /= LEVELS) {
        rgba[channel] = object ? (uint8_t)(DARKEST_LEVEL + digits % LEVELS) : 0;
    }
    rgba[3] = 255;
}

static bool encode_ids(const tw_pixels *objects, uint8_t **bytes, size_t *size, tw_error *error) {
    tw_pixels colors;
    if (!picture_create(&colors, objects->width, objects->height, 4, error)) return false;
    uint8_t *color = colors.data;
    for (uint32_t y = 0; y < objects->height; y++) {
        const uint32_t *row = (const uint32_t *)picture_row(objects, y);
        for (uint32_t x = 0; x < objects->width; x++, color += 4) color_object(row[x], color);
    }
    bool encoded = png_encode(&colors, bytes, size, error);
    free(colors.data);
    return encoded;
}

void auxiliary_depth_range(const tw_pixels *depths, double *near, double *far) {
    for (uint32_t y = 0; y < depths->height; y++) {
        const float *row = (const float *)picture_row(depths, y);
        for (uint32_t x = 0; x < depths->width; x++) {
            if (!(row[x] > 0 && isfinite(row[x]))) continue;
            if (*far == 0 || row[x] < *near) *near = row[x];
            if (row[x] > *far) *far = row[x];
        }
    }
}

static bool encode_depth_png(const tw_pixels *depths, double near, double far, uint8_t **bytes,
                             size_t *size, tw_error *error) {
    if (far == 0) auxiliary_depth_range(depths, &near, &far);
    tw_pixels grays;
    if (!picture_create(&grays, depths->width, depths->height, 2, error)) return false;
    uint8_t *gray = grays.data;
    for (uint32_t y = 0; y < depths->height; y++) {
        const float *row = (const float *)picture_row(depths, y);
        for (uint32_t x = 0; x < depths->width; x++) {
            double share = row[x] > near ? row[x] < far ? (row[x] - near) / (far - near) : 1 : 0;
            uint32_t level = row[x] > 0 ? (uint32_t)(share * 65534 + 1.5) : 0;
            *gray++ = (uint8_t)(level >> 8);
            *gray++ = (uint8_t)level;
        }
    }
    char range[128];
    snprintf(range, sizeof range, "depth: 0 is empty, 1 is %.9g, 65535 is %.9g", near, far);
    bool encoded =
        png_encode_with(&grays, (PngOptions){.gray16 = true, .comment = range}, bytes, size, error);
    free(grays.data);
    return encoded;
}

/* A negative scale says little-endian, and the bottom row comes first. */
static void write_pfm(FILE *stream, const tw_pixels *depths) {
    fprintf(stream, "Pf\n%u %u\n%s\n", depths->width, depths->height,
            __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0");
    for (uint32_t y = depths->height; y--;) {
        fwrite(picture_row(depths, y), sizeof(float), depths->width, stream);
    }
}

static bool write_legend(FILE *stream, const Scene *scene, tw_error *error) {
    json_t *rows = json_array();
    for (uint32_t n = 0, object = 1; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        for (uint32_t p = 0; p < node->primitive_count; p++, object++) {
            uint32_t material = scene->primitives[node->first_primitive + p].material;
            const char *material_name = scene->materials[material].name;
            uint8_t rgba[4];
            color_object(object, rgba);
            rows = json_push(
                rows, json_pack("{sI so so sI so}", "id", (json_int_t)object, "color",
                                json_sprintf("%02x%02x%02x", rgba[0], rgba[1], rgba[2]), "node",
                                json_text(node->name ? node->name : ""), "primitive", (json_int_t)p,
                                "material", json_text(material_name ? material_name : "")));
        }
    }
    return json_write_rows(stream, json_pack("{si}", "format", 1), "objects", rows, error);
}

static bool is_pfm(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".pfm") == 0;
}

bool auxiliary_encode(AuxiliaryKind kind, const AuxiliaryOptions *options, const Scene *scene,
                      const FrameResult *frame, uint8_t **bytes, size_t *size, tw_error *error) {
    *bytes = NULL;
    if (kind == AUXILIARY_FILE_NORMALS)
        return png_encode(&frame->auxiliary.normals, bytes, size, error);
    if (kind == AUXILIARY_FILE_DEPTH && !is_pfm(options->paths[kind])) {
        return encode_depth_png(&frame->auxiliary.depths, options->near, options->far, bytes, size,
                                error);
    }
    if (kind != AUXILIARY_FILE_DEPTH && auxiliary_object_count(scene) > COLOR_COUNT) {
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "IDs have colors for only %d objects",
                       COLOR_COUNT);
    }
    if (kind == AUXILIARY_FILE_IDS)
        return encode_ids(&frame->auxiliary.objects, bytes, size, error);
    Document document;
    bool done = document_open(&document, error);
    if (done && kind == AUXILIARY_FILE_DEPTH) write_pfm(document.stream, &frame->auxiliary.depths);
    if (done && kind == AUXILIARY_FILE_LEGEND) done = write_legend(document.stream, scene, error);
    done = done && document_take(&document, bytes, size, error);
    document_close(&document);
    return done;
}
