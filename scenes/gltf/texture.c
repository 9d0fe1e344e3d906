/* Textures, samplers and images. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/gltf/reader.h"
#include "scenes/images.h"

/* OpenGL's names and numbers. */
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static bool fail_unknown(const GltfElement *sampler, const char *key, uint64_t code) {
    return GLTF_FAIL(sampler, "%s %" PRIu64 " is not one of glTF's", key, code);
}

static bool read_wrap(const GltfElement *sampler, const char *key, tw_wrap *wrap) {
    uint64_t code = REPEAT;
    if (!gltf_unsigned(sampler, key, &code)) return false;
    if (code != REPEAT && code != CLAMP_TO_EDGE && code != MIRRORED_REPEAT) {
        return fail_unknown(sampler, key, code);
    }
    *wrap = code == REPEAT          ? TW_WRAP_REPEAT
            : code == CLAMP_TO_EDGE ? TW_WRAP_CLAMP
                                    : TW_WRAP_MIRROR;
    return true;
}

static bool read_filter(const GltfElement *sampler, const char *key, tw_filter *filter,
                        tw_mip_filter *mip) {
    static const struct {
        uint64_t code;
        tw_filter filter;
        tw_mip_filter mip;
    } filters[] = {
        {NEAREST, TW_FILTER_NEAREST, TW_MIP_NONE},
        {LINEAR, TW_FILTER_LINEAR, TW_MIP_NONE},
        {NEAREST_MIPMAP_NEAREST, TW_FILTER_NEAREST, TW_MIP_NEAREST},
        {LINEAR_MIPMAP_NEAREST, TW_FILTER_LINEAR, TW_MIP_NEAREST},
        {NEAREST_MIPMAP_LINEAR, TW_FILTER_NEAREST, TW_MIP_LINEAR},
        {LINEAR_MIPMAP_LINEAR, TW_FILTER_LINEAR, TW_MIP_LINEAR},
    };
    uint64_t code = LINEAR_MIPMAP_LINEAR;
    if (!gltf_unsigned(sampler, key, &code)) return false;
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        if (filters[i].code != code) continue;
        *filter = filters[i].filter;
        *mip = filters[i].mip;
        return true;
    }
    return fail_unknown(sampler, key, code);
}

static bool read_sampler(const GltfElement *element, tw_sampler *sampler) {
    tw_mip_filter unused;
    return read_wrap(element, "wrapS", &sampler->wrap_u) &&
           read_wrap(element, "wrapT", &sampler->wrap_v) &&
           read_filter(element, "magFilter", &sampler->magnify, &unused) &&
           read_filter(element, "minFilter", &sampler->minify, &sampler->mip);
}

static bool copy_image_view(const GltfElement *image, GltfBytes *bytes) {
    GltfElement view_element;
    GltfView view;
    if (!gltf_member(image, "bufferView"))
        return GLTF_FAIL(image, "has neither a uri nor a bufferView");
    if (!gltf_read_view(image, &view_element, &view)) return false;
    *bytes = (GltfBytes){gltf_allocate(image, view.size + 1, 1), view.size};
    if (bytes->data) memcpy(bytes->data, view.data, view.size);
    return bytes->data != NULL;
}

/* A file that cannot be had leaves `bytes` empty, and its cause in the reader's error. Damage to
   the model itself, a limit and a lack of memory are errors. */
static bool read_image_uri(const GltfElement *image, const char *uri, GltfBytes *bytes) {
    GltfReader *reader = image->reader;
    if (gltf_read_uri(reader, uri, bytes)) return true;
    tw_error_prefix(reader->error, "%s", image->name);
    tw_status status = reader->error->status;
    return !gltf_is_data_uri(uri) && status != TW_ERROR_MEMORY && status != TW_ERROR_UNSUPPORTED;
}

/* A missing file is left unread, so that each texture that names it learns the cause. */
static bool read_image(const GltfElement *element, GltfPlace *place) {
    GltfReader *reader = element->reader;
    *place = (GltfPlace){true, SCENE_NONE};
    const char *uri = NULL;
    GltfBytes bytes = {0};
    if (!gltf_string(element, "uri", &uri)) return false;
    /* Some exporters write an image for each use of a file. */
    const bool names_file = uri && !gltf_is_data_uri(uri);
    const json_t *known = names_file ? json_object_get(reader->image_files, uri) : NULL;
    if (known) {
        place->index = (int32_t)json_integer_value(known);
        return true;
    }
    if (uri ? !read_image_uri(element, uri, &bytes) : !copy_image_view(element, &bytes)) {
        return false;
    }
    place->read = bytes.data != NULL;
    if (!bytes.data) return true;

    const char *label = names_file ? uri : gltf_label(element, NULL);
    char name[sizeof element->name + sizeof(GltfQuote) + sizeof " ()"];
    if (label) snprintf(name, sizeof name, "%s (%s)", element->name, gltf_quote(label).text);
    place->index = (int32_t)reader->scene->image_count;
    StoredImage *image = scene_add_image(reader->scene, label ? name : element->name);
    if (!image) {
        free(bytes.data);
        return TW_OUT_OF_MEMORY(reader->error);
    }
    image->bytes = bytes.data;
    image->size = bytes.size;
    return !names_file ||
           json_object_set_new(reader->image_files, uri, json_integer(place->index)) == 0 ||
           TW_OUT_OF_MEMORY(reader->error);
}

/* The images that a texture offers, in the order in which they are tried. Its own `source` comes
   first, unless the file requires an extension, since it may then be a mere placeholder. */
static bool list_sources(const GltfElement *texture, GltfElement *images, uint32_t *count) {
    static const char *const extensions[] = {"KHR_texture_basisu", "EXT_texture_webp"};
    if (!gltf_follow(texture, "source", "images", &images[0])) return false;
    *count = images[0].json != NULL;
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        GltfElement extension, image;
        if (!gltf_extension(texture, extensions[i], &extension) ||
            !gltf_follow(&extension, "source", "images", &image))
            return false;
        if (!image.json) continue;
        const uint32_t place = gltf_requires_extension(texture->reader, extensions[i]) ? 0 : *count;
        memmove(images + place + 1, images + place, ((*count)++ - place) * sizeof *images);
        images[place] = image;
    }
    return true;
}

/* Gives the first source that can be read, and chains the others to it as fallbacks. Which of them
   decodes is found out later, on all threads. */
static bool read_sources(const GltfElement *texture, int32_t *first) {
    GltfReader *reader = texture->reader;
    GltfElement images[IMAGES_MOST_SOURCES];
    uint32_t count = 0;
    if (!list_sources(texture, images, &count)) return false;
    if (!count) return GLTF_FAIL(texture, "it has no source") || gltf_miss(reader);
    tw_error miss = {0};
    int32_t last = SCENE_NONE;
    for (uint32_t i = 0; i < count; i++) {
        GltfPlace *place = &reader->images[images[i].index];
        if (!place->read && !read_image(&images[i], place)) return false;
        if (place->index == SCENE_NONE && i == 0) miss = *reader->error;
        if (place->index == SCENE_NONE) continue;
        if (last == SCENE_NONE) {
            *first = place->index;
        } else {
            reader->scene->images[last].fallback = (uint32_t)place->index + 1;
        }
        last = place->index;
    }
    if (miss.status == TW_OK) return true;
    *reader->error = miss;
    if (last == SCENE_NONE) return gltf_miss(reader);
    gltf_warn(reader, "using the fallback for %s", miss.message);
    return true;
}

/* KHR_texture_transform: scale, then rotate, then offset. */
static bool read_transform(const GltfElement *info, SceneMap *map, uint64_t *uv_set) {
    GltfElement transform;
    double offset[2] = {0, 0}, scale[2] = {1, 1}, radians = 0;
    if (!gltf_extension(info, "KHR_texture_transform", &transform) ||
        !gltf_numbers(&transform, "offset", 2, offset) ||
        !gltf_numbers(&transform, "scale", 2, scale) ||
        !gltf_numbers(&transform, "rotation", 1, &radians) ||
        !gltf_unsigned(&transform, "texCoord", uv_set)) {
        return false;
    }
    double sine = tw_sin_degrees(gltf_degrees(radians)),
           cosine = tw_cos_degrees(gltf_degrees(radians));
    double rotation[2][2] = {{cosine, sine}, {-sine, cosine}};
    for (int row = 0; row < 2; row++) {
        /* Adding zero turns -0 into 0, so that the identity has one form. */
        for (int i = 0; i < 2; i++)
            map->transform[row][i] = (float)(rotation[row][i] * scale[i]) + 0.0F;
        map->transform[row][2] = (float)offset[row];
    }
    return true;
}

bool gltf_read_map(const GltfElement *info, SceneMap *map) {
    GltfElement texture, sampler;
    uint64_t uv_set = 0;
    if (info->reader->rereading) return read_transform(info, map, &uv_set);
    if (!gltf_require(info, "index") || !gltf_unsigned(info, "texCoord", &uv_set) ||
        !read_transform(info, map, &uv_set) || !gltf_follow(info, "index", "textures", &texture) ||
        !gltf_follow(&texture, "sampler", "samplers", &sampler) ||
        !read_sampler(&sampler, &map->sampler)) {
        return false;
    }
    if (uv_set > INT32_MAX) return GLTF_FAIL(info, "texCoord is too large");
    if (!read_sources(&texture, &map->image)) return false;
    map->uv_set = (uint32_t)uv_set;
    return true;
}
