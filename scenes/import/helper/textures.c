/* Texture files, embedded textures, and channels that the scene wants packed together. Running out
   of memory sets the importer's error. */
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "images/image.h"
#include "scenes/import/helper/importer.h"

static int32_t image_named(const Scene *scene, const char *name) {
    for (uint32_t i = 0; i < scene->image_count; i++) {
        if (strcmp(scene->images[i].name, name) == 0) return (int32_t)i;
    }
    return SCENE_NONE;
}

/* A model may name one file in several ways, so its bytes are compared. */
static int32_t image_holding(const Scene *scene, Bytes file) {
    for (uint32_t i = 0; i < scene->image_count; i++) {
        const StoredImage *image = &scene->images[i];
        if (image->size == file.size && !memcmp(image->bytes, file.data, file.size)) {
            return (int32_t)i;
        }
    }
    return SCENE_NONE;
}

/* Takes the bytes, which may be NULL for a lack of memory. */
static int32_t add_image(Importer *importer, const char *name, void *bytes, size_t size,
                         uint32_t width, uint32_t height) {
    StoredImage *image = bytes ? scene_add_image(importer->scene, name) : NULL;
    if (!image) {
        free(bytes);
        (void)TW_OUT_OF_MEMORY(importer->error);
        return SCENE_NONE;
    }
    *image = (StoredImage){image->name, bytes, size, width, .height = height};
    return (int32_t)importer->scene->image_count - 1;
}

/* These formats embed whole files, whose size is then in mWidth. */
static const struct aiTexture *find_embedded(const struct aiScene *source, const char *name) {
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        const struct aiTexture *texture = source->mTextures[i];
        const char *file = texture->mFilename.data;
        if (texture->mHeight != 0 || texture->mWidth == 0) continue;
        if (*name == '*' ? strtoul(name + 1, NULL, 10) == i : !strcmp(file, name)) return texture;
        if (!found && !strcasecmp(source_base_name(file), source_base_name(name))) found = texture;
    }
    return found;
}

/* The header of a common format is enough; the rare others are decoded. */
static bool is_image(Bytes file, tw_error *problem) {
    const uint8_t *bytes = (const uint8_t *)file.data;
    int width, height, channels;
    if (file.size <= INT32_MAX && !stbi_is_hdr_from_memory(bytes, (int)file.size) &&
        stbi_info_from_memory(bytes, (int)file.size, &width, &height, &channels)) {
        return true;
    }
    DecodedImage decoded;
    if (!image_decode_file(bytes, file.size, &decoded, problem)) return false;
    decoded_image_free(&decoded);
    return true;
}

int32_t textures_find(Importer *importer, const char *name) {
    int32_t known = image_named(importer->scene, name);
    if (known != SCENE_NONE) return known;
    const struct aiTexture *embedded = find_embedded(importer->source, name);
    Bytes file = {0};
    tw_error problem = {0};
    if (embedded) {
        file = (Bytes){malloc(embedded->mWidth), embedded->mWidth};
        if (!file.data) return add_image(importer, name, NULL, 0, 0, 0);
        memcpy(file.data, embedded->pcData, file.size);
    }
    if ((embedded || source_read_named(importer, name, &file, &problem)) &&
        is_image(file, &problem)) {
        known = image_holding(importer->scene, file);
        if (known == SCENE_NONE) return add_image(importer, name, file.data, file.size, 0, 0);
        free(file.data);
        return known;
    }
    free(file.data);
    if (problem.status == TW_ERROR_MEMORY) return add_image(importer, name, NULL, 0, 0, 0);
    importer_miss(importer, "the texture %s: %s", name, problem.message);
    return SCENE_NONE;
}

/* Decodes to rows of RGBA8, and so refuses an image of compressed blocks. */
static bool decode(const StoredImage *image, DecodedImage *decoded, tw_error *problem) {
    if (!image_decode(image, decoded, problem)) return false;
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

static int32_t add_packed(Importer *importer, const char *name, const tw_texture_desc *base,
                          const tw_texture_desc *gray, int channel) {
    uint32_t width = base->width > gray->width ? base->width : gray->width;
    uint32_t height = base->height > gray->height ? base->height : gray->height;
    size_t size = (size_t)width * height * 4;
    uint8_t *texels = malloc(size);
    int from = channel == 3 && has_alpha(gray) ? 3 : 1;
    for (size_t y = 0; texels && y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint8_t *texel = texels + (y * width + x) * 4;
            memcpy(texel, nearest_texel(base, x, y, width, height), 4);
            texel[channel] = nearest_texel(gray, x, y, width, height)[from];
        }
    }
    return add_image(importer, name, texels, size, width, height);
}

int32_t textures_pack(Importer *importer, int32_t base, int32_t gray, int channel) {
    /* The color map given again as the opacity map means its own alpha. */
    if (base == gray) return base;
    const StoredImage *images = importer->scene->images;
    char name[2100];
    snprintf(name, sizeof name, "%s with %s as %c",
             base == SCENE_NONE ? "white" : images[base].name, images[gray].name, "RGBA"[channel]);
    int32_t packed = image_named(importer->scene, name);
    if (packed != SCENE_NONE) return packed;
    static const uint32_t white = UINT32_MAX;
    DecodedImage under = {.desc = {.width = 1, .height = 1, .levels = {&white}}}, over = {0};
    tw_error problem = {0};
    if ((base == SCENE_NONE || decode(&images[base], &under, &problem)) &&
        decode(&images[gray], &over, &problem)) {
        base = add_packed(importer, name, &under.desc, &over.desc, channel);
    } else if (problem.status == TW_ERROR_MEMORY) {
        (void)TW_OUT_OF_MEMORY(importer->error);
    } else {
        importer_miss(importer, "the texture %s", problem.message);
    }
    decoded_image_free(&under);
    decoded_image_free(&over);
    return base;
}

/* Normal maps are mostly light blue, and height maps gray. */
bool textures_look_like_normals(const Importer *importer, int32_t image) {
    DecodedImage decoded = {0};
    tw_error problem = {0};
    int64_t blueness = 0, count = 0;
    if (decode(&importer->scene->images[image], &decoded, &problem)) {
        const uint8_t *texels = decoded.desc.levels[0];
        count = (int64_t)decoded.desc.width * decoded.desc.height;
        for (int64_t i = 0; i < count; i++) blueness += texels[i * 4 + 2] - texels[i * 4];
    }
    if (problem.status == TW_ERROR_MEMORY) (void)TW_OUT_OF_MEMORY(importer->error);
    decoded_image_free(&decoded);
    return blueness > count * 32;
}
