#include "scenes/phong/textures.h"

#include <isa-l/crc64.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/text.h"
#include "scenes/allowance.h"

/* The reader's table of images has keys of each of these kinds. */
enum { KEY_NAME, KEY_PATH, KEY_PACKED };

/* A table's value is 0 for what has not been tried, so this is added to an image or SCENE_NONE. */
enum { TRIED = 2 };

static bool recall(const ModelReader *reader, uint64_t key, int32_t *image) {
    const uint64_t *value = table_find(&reader->images, key);
    if (value) *image = (int32_t)*value - TRIED;
    return value != NULL;
}

static int32_t remember(ModelReader *reader, uint64_t key, int32_t image) {
    uint64_t *value = table_at(&reader->images, key);
    if (value) *value = (uint64_t)image + TRIED;
    return image;
}

static int32_t out_of_memory(ModelReader *reader) {
    (void)TW_OUT_OF_MEMORY(reader->error);
    return SCENE_NONE;
}

/* This comes before an image is decoded or made, since a small file can ask for many. */
static bool allow_texels(ModelReader *reader, uint64_t count) {
    reader->texel_bytes += count * 4;
    return !reader->error->status &&
           allowance_check(RESOURCE_IMAGE_MIB, reader->texel_bytes >> MIB_SHIFT,
                           reader->input_bytes, reader->options, reader->error);
}

/* Takes the bytes, which may be NULL for a lack of memory. */
static int32_t add_image(ModelReader *reader, const char *name, StoredImage contents) {
    StoredImage *image = contents.bytes ? scene_add_image(reader->scene, name) : NULL;
    if (!image) {
        free(contents.bytes);
        return out_of_memory(reader);
    }
    contents.name = image->name;
    text_scrub(contents.name, ' ', "");
    *image = contents;
    return (int32_t)reader->scene->image_count - 1;
}

static int32_t lack(ModelReader *reader, const char *name, const tw_error *problem) {
    if (problem->status == TW_ERROR_MEMORY) return out_of_memory(reader);
    MODEL_MISS(reader, "the texture %s: %s", name, problem->message);
    return SCENE_NONE;
}

/* Takes the bytes. Exporters copy one image under many names, so the contents are compared. */
static int32_t add_file(ModelReader *reader, const char *name, FileBytes file) {
    if (!file.data) return out_of_memory(reader);
    const StoredImage contents = {.bytes = (uint8_t *)file.data, .size = file.size};
    const uint64_t key = crc64_ecma_refl(0, contents.bytes, file.size) | 1;
    const uint64_t texels = image_texel_count(&contents);
    int32_t image = SCENE_NONE;
    if (recall(reader, key, &image) && image != SCENE_NONE &&
        reader->scene->images[image].size == file.size &&
        memcmp(reader->scene->images[image].bytes, file.data, file.size) == 0) {
        free(file.data);
        return image;
    }
    if (!allow_texels(reader, texels)) {
        free(file.data);
        return SCENE_NONE;
    }
    /* Only decoding tells what is wrong with a header. */
    DecodedImage decoded = {0};
    tw_error problem;
    if (!texels && !image_decode_file(contents.bytes, file.size, &decoded, &problem)) {
        free(file.data);
        return lack(reader, name, &problem);
    }
    decoded_image_free(&decoded);
    return remember(reader, key, add_image(reader, name, contents));
}

static int32_t find_new(ModelReader *reader, const char *name) {
    FileBytes file;
    if (reader->find_embedded && reader->find_embedded(reader->embedded_user, name, &file)) {
        char *copy = malloc(file.size);
        if (copy) memcpy(copy, file.data, file.size);
        return add_file(reader, name, (FileBytes){copy, file.size});
    }
    tw_error problem;
    const char *path = model_find_file(reader, name, &problem);
    if (!path) return lack(reader, name, &problem);
    const uint64_t key = table_key_of_text(path, KEY_PATH);
    int32_t image;
    if (recall(reader, key, &image)) return image;
    const bool read = model_read_file(reader, path, &file, &problem);
    return remember(reader, key,
                    read ? add_file(reader, name, file) : lack(reader, name, &problem));
}

int32_t textures_find(ModelReader *reader, const char *name) {
    const uint64_t key = table_key_of_text(name, KEY_NAME);
    int32_t image;
    return recall(reader, key, &image) ? image : remember(reader, key, find_new(reader, name));
}

/* Decodes to rows of RGBA8, and so refuses an image of compressed blocks. */
static bool decode(ModelReader *reader, int32_t index, DecodedImage *decoded, tw_error *problem) {
    StoredImage *image = &reader->scene->images[index];
    if (reader->keeps_texels && !image->width) image_decode_ahead(image, NULL);
    if (!image_peek(image, decoded, problem)) {
        if (problem->status == TW_ERROR_MEMORY) out_of_memory(reader);
        return false;
    }
    return !decoded->desc.compression.codec ||
           TW_FAIL(problem, TW_ERROR_UNSUPPORTED, "%s: it is block-compressed", image->name);
}

static const uint8_t *nearest_texel(const tw_texture_desc *desc, size_t x, size_t y, size_t width,
                                    size_t height) {
    size_t index = y * desc->height / height * desc->width + x * desc->width / width;
    return (const uint8_t *)desc->levels[0] + index * 4;
}

static bool has_alpha(const tw_texture_desc *desc) {
    const uint8_t *texels = desc->levels[0];
    for (size_t i = 0; i < (size_t)desc->width * desc->height; i++) {
        if (texels[i * 4 + 3] != UINT8_MAX) return true;
    }
    return false;
}

static int32_t add_packed(ModelReader *reader, const char *name, const tw_texture_desc *base,
                          const tw_texture_desc *gray, int channel) {
    const uint32_t width = max_uint(base->width, gray->width);
    const uint32_t height = max_uint(base->height, gray->height);
    if (!allow_texels(reader, (uint64_t)width * height)) return SCENE_NONE;
    const size_t size = (size_t)width * height * 4;
    uint8_t *texels = malloc(size);
    const int from = channel == 3 && has_alpha(gray) ? 3 : 1;
    for (size_t y = 0; texels && y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint8_t *texel = texels + (y * width + x) * 4;
            memcpy(texel, nearest_texel(base, x, y, width, height), 4);
            texel[channel] = nearest_texel(gray, x, y, width, height)[from];
        }
    }
    return add_image(
        reader, name,
        (StoredImage){.bytes = texels, .size = size, .width = width, .height = height});
}

int32_t textures_pack(ModelReader *reader, int32_t base, int32_t gray, int channel) {
    /* The color map given again as the opacity map means its own alpha. */
    if (base == gray) return base;
    const StoredImage *images = reader->scene->images;
    char name[2100];
    snprintf(name, sizeof name, "%d %d %d", base, gray, channel);
    const uint64_t key = table_key_of_text(name, KEY_PACKED);
    if (recall(reader, key, &base)) return base;
    snprintf(name, sizeof name, "%s with %s as %c",
             base == SCENE_NONE ? "white" : images[base].name, images[gray].name, "RGBA"[channel]);
    static const uint32_t white = UINT32_MAX;
    DecodedImage under = {.desc = {.width = 1, .height = 1, .levels = {&white}}}, over = {0};
    tw_error problem = {0};
    if ((base == SCENE_NONE || decode(reader, base, &under, &problem)) &&
        decode(reader, gray, &over, &problem)) {
        base = add_packed(reader, name, &under.desc, &over.desc, channel);
    } else {
        MODEL_MISS(reader, "the texture %s", problem.message);
    }
    decoded_image_free(&under);
    decoded_image_free(&over);
    return remember(reader, key, base);
}

typedef uint32_t Judge(const tw_texture_desc *desc);

/* What a judge makes of an image's texels, or 0 if they cannot be had. It is asked once. */
static uint32_t trait_of(ModelReader *reader, int32_t image, const char *trait, Judge *judge) {
    uint64_t *known = table_at(&reader->image_traits, table_key_of_text(trait, (uint64_t)image));
    if (!known) {
        out_of_memory(reader);
        return 0;
    }
    if (!*known) {
        DecodedImage decoded = {0};
        tw_error problem;
        *known = 1 + (decode(reader, image, &decoded, &problem) ? judge(&decoded.desc) : 0);
        decoded_image_free(&decoded);
    }
    return (uint32_t)*known - 1;
}

/* Normal maps are mostly light blue, and height maps gray. */
static uint32_t judge_normals(const tw_texture_desc *desc) {
    const uint8_t *texels = desc->levels[0];
    const int64_t count = (int64_t)desc->width * desc->height;
    int64_t blueness = 0;
    for (int64_t i = 0; i < count; i++) blueness += texels[i * 4 + 2] - texels[i * 4];
    return blueness > count * 32;
}

bool textures_look_like_normals(ModelReader *reader, int32_t image) {
    return trait_of(reader, image, "normals", judge_normals);
}

/* The margins are for a JPEG's noise. */
static bool is_translucent(const tw_texture_desc *desc, uint32_t x, uint32_t y) {
    const size_t index = (size_t)(y % desc->height) * desc->width + x % desc->width;
    const uint8_t alpha = ((const uint8_t *)desc->levels[0])[index * 4 + 3];
    return alpha >= 16 && alpha < 240;
}

/* A cut-out is translucent only along its anti-aliased edges, and glass over whole areas. So this
   counts the texels that are translucent together with the other corners of a small square. */
static uint32_t judge_alpha(const tw_texture_desc *desc) {
    enum { TEXELS_FOR_EACH_SOFT = 50 };
    const uint8_t *alpha = (const uint8_t *)desc->levels[0] + 3;
    const uint32_t step = max_uint(4, max_uint(desc->width, desc->height) / 128);
    uint64_t soft = 0;
    uint8_t least = UINT8_MAX, most = 0;
    for (uint32_t y = 0; y < desc->height; y++) {
        for (uint32_t x = 0; x < desc->width; x++, alpha += 4) {
            least = *alpha < least ? *alpha : least;
            most = *alpha > most ? *alpha : most;
            if (*alpha == 0 || *alpha == UINT8_MAX) continue;
            soft += is_translucent(desc, x, y) && is_translucent(desc, x + step, y) &&
                    is_translucent(desc, x, y + step) && is_translucent(desc, x + step, y + step);
        }
    }
    /* Some programs write a fourth channel of zeros, and mean nothing by it. */
    if (most == 0) return SCENE_OPAQUE;
    if (soft * TEXELS_FOR_EACH_SOFT > (uint64_t)desc->width * desc->height) return SCENE_BLEND;
    return least < 128 ? SCENE_MASK : SCENE_OPAQUE;
}

/* Most images show by their header that they have no alpha, and are decoded later, on all threads.
   A PNG can also make one color clear, by a chunk that stb_image does not count as a channel. */
static bool may_have_alpha(const StoredImage *image) {
    int width, height, channels;
    return image->width || image->size > INT32_MAX ||
           !stbi_info_from_memory(image->bytes, (int)image->size, &width, &height, &channels) ||
           channels % 2 == 0 ||
           memmem(image->bytes, min_uint((uint32_t)image->size, 4096), "tRNS", 4);
}

SceneAlphaMode textures_alpha_mode(ModelReader *reader, int32_t image) {
    if (!may_have_alpha(&reader->scene->images[image])) return SCENE_OPAQUE;
    return (SceneAlphaMode)trait_of(reader, image, "alpha", judge_alpha);
}
