/* KHR_animation_pointer, for materials, lights and cameras.

   A pose writes the moment's numbers into the JSON of the owner, and has the code that loaded the
   owner read it again. So every factor that can be loaded can be animated, with the same clamping
   and the same derived values, and there is no second list of them to keep up. */
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/gltf/animation.h"

const char *gltf_pointer_into(const char *pointer, const char *array, uint32_t *index) {
    const size_t length = strlen(array);
    if (strncmp(pointer, array, length) != 0 || !isdigit((unsigned char)pointer[length]))
        return NULL;
    char *rest;
    const unsigned long long number = strtoull(pointer + length, &rest, 10);
    *index = (uint32_t)number;
    return number <= UINT32_MAX && (!*rest || *rest == '/') ? rest : NULL;
}

void gltf_skip_pointer(GltfReader *reader, const char *pointer, const char *reason) {
    /* What extras mean is left to the program that wrote them. */
    if (reader->options->animated && !strstr(pointer, "/extras/"))
        gltf_warn(reader, "not animating %s: %s", gltf_quote(pointer).text, reason);
}

static json_t *lights_of(const GltfReader *reader) {
    const json_t *extensions = gltf_member(&reader->root, "extensions");
    return json_object_get(json_object_get(extensions, "KHR_lights_punctual"), "lights");
}

/* Gives the path within the owner, or NULL if the pointer leads to none of the three kinds. */
static const char *find_owner(const GltfReader *reader, GltfProperty *property, uint32_t *index) {
    const struct {
        const char *path;
        const json_t *array;
    } kinds[] = {[GLTF_MATERIAL] = {"/materials/", gltf_member(&reader->root, "materials")},
                 [GLTF_LIGHT] = {"/extensions/KHR_lights_punctual/lights/", lights_of(reader)},
                 [GLTF_CAMERA] = {"/cameras/", gltf_member(&reader->root, "cameras")}};
    for (GltfOwnerKind kind = GLTF_MATERIAL; kind <= GLTF_CAMERA; kind++) {
        const char *path = gltf_pointer_into(property->pointer, kinds[kind].path, index);
        if (!path || !*path) continue;
        property->kind = kind;
        property->owner = json_array_get(kinds[kind].array, *index);
        return path;
    }
    return NULL;
}

bool gltf_find_property(GltfReader *reader, const char *pointer, GltfProperty *property) {
    *property = (GltfProperty){.pointer = pointer};
    uint32_t index;
    const char *path = find_owner(reader, property, &index);
    if (!path) {
        gltf_skip_pointer(reader, pointer, "it is not supported");
        return false;
    }
    property->holder = property->owner;
    property->key = path + 1;
    for (const char *slash; (slash = strchr(property->key, '/')); property->key = slash + 1)
        property->holder =
            json_object_getn(property->holder, property->key, (size_t)(slash - property->key));
    if (!json_is_object(property->holder)) {
        gltf_skip_pointer(reader, pointer, "the file has no such property");
        return false;
    }
    if (property->kind == GLTF_MATERIAL) {
        property->material = (uint32_t)reader->materials[index].index;
        return reader->materials[index].read;
    }
    /* The picture's size sets a camera's aspect. */
    return property->kind == GLTF_LIGHT ||
           (property->owner == reader->camera && strcmp(property->key, "aspectRatio") != 0 &&
            strcmp(property->key, "xmag") != 0);
}

/* The images and samplers stay, and so does what was decided from the whole animation. */
static bool reread_material(const GltfElement *element, SceneMaterial *material) {
    SceneMaterial fresh = scene_default_material();
    memcpy(fresh.maps, material->maps, sizeof fresh.maps);
    if (!gltf_read_material_properties(element, &fresh)) return false;
    fresh.name = material->name;
    fresh.alpha_mode = material->alpha_mode;
    fresh.motion = material->motion;
    *material = fresh;
    return true;
}

/* Reads the owner with the value in place, and gives the reason why it cannot be animated, or
   NULL. */
static const char *try_value(const GltfProperty *property, const json_t *value, tw_error *error) {
    GltfReader reader = {.error = error, .rereading = true, .unread = value};
    const GltfElement owner = {&reader, .json = property->owner};
    SceneMaterial material = scene_default_material();
    const bool valid = property->kind == GLTF_MATERIAL ? reread_material(&owner, &material)
                       : property->kind == GLTF_LIGHT
                           ? gltf_read_light_properties(&owner, &(SceneLight){0})
                           : gltf_read_lens(&owner, &(SceneCamera){0});
    if (!valid) return error->message;
    return reader.unread ? "it is not supported" : NULL;
}

/* A copy that holds reals, since Jansson can change those in place. NULL when memory runs out. */
static json_t *create_value(const json_t *stated, uint32_t width) {
    if (width == 1) return json_real(json_number_value(stated));
    json_t *array = json_array();
    for (uint32_t i = 0; i < width; i++) {
        if (json_array_append_new(array, json_real(json_number_value(json_array_get(stated, i))))) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static bool lowers_alpha(const PlaybackChannel *channel) {
    const size_t parts = channel->interpolation == PLAYBACK_CUBIC ? 3 : 1;
    for (size_t i = 0; channel->width == 4 && i < channel->key_count * parts; i++) {
        const float alpha = channel->values[i * 4 + 3];
        const bool is_tangent = parts == 3 && i % 3 != 1;
        if (is_tangent ? alpha != 0 : alpha < 1) return true;
    }
    return false;
}

static void keep(json_t **place, json_t *json) {
    if (!*place) *place = json_incref(json);
}

static void mark_material(SceneMaterial *material, const GltfProperty *property,
                          const PlaybackChannel *channel) {
    material->motion.any = true;
    material->motion.fades |= lowers_alpha(channel);
    material->motion.transmission |= strcmp(property->key, "transmissionFactor") == 0;
    if (!strstr(property->pointer, "/KHR_texture_transform/")) return;
    for (int kind = 0; kind < SCENE_MAP_COUNT; kind++) material->maps[kind].animated = true;
}

static void keep_owner(GltfReader *reader, const GltfProperty *property,
                       const PlaybackChannel *channel) {
    Scene *scene = reader->scene;
    GltfAnimation *animation = scene->animation_data;
    if (property->kind == GLTF_MATERIAL) {
        keep(&animation->materials[property->material], property->owner);
        mark_material(&scene->materials[property->material], property, channel);
        scene->animates_materials = true;
    } else if (property->kind == GLTF_LIGHT) {
        keep(&animation->lights, lights_of(reader));
        scene->animates_lights = true;
    } else {
        keep(&animation->camera, property->owner);
        scene->camera.animated = true;
        animation->camera_at_rest = scene->camera;
    }
}

bool gltf_animate_property(GltfReader *reader, const GltfProperty *property) {
    GltfAnimation *animation = reader->scene->animation_data;
    const uint32_t last = animation->playback.channel_count - 1;
    const PlaybackChannel *channel = &animation->playback.channels[last];
    json_t *stated = json_incref(json_object_get(property->holder, property->key)),
           *value = create_value(stated, channel->width);
    bool done = json_object_set_nocheck(property->holder, property->key, value) == 0;
    tw_error error;
    const char *obstacle = done ? try_value(property, value, &error) : NULL;
    if (obstacle) {
        /* An unlit material has factors that are not read, because no viewer shows them. */
        if (property->kind != GLTF_MATERIAL || !reader->scene->materials[property->material].unlit)
            gltf_skip_pointer(reader, property->pointer, obstacle);
        done = (stated ? json_object_set_nocheck(property->holder, property->key, stated)
                       : json_object_del(property->holder, property->key)) == 0;
    } else if (done) {
        keep(&animation->values[last], value);
        keep_owner(reader, property, channel);
    }
    json_decref(stated);
    json_decref(value);
    return done || TW_OUT_OF_MEMORY(reader->error);
}

static void write_value(json_t *value, const PlaybackChannel *channel, const Scene *scene,
                        double seconds) {
    double numbers[4];
    playback_sample(scene, channel, seconds, numbers);
    /* A spline can overshoot the greatest number that the reader takes. */
    for (uint32_t i = 0; i < channel->width; i++)
        json_real_set(channel->width == 1 ? value : json_array_get(value, i),
                      fmax(-FLT_MAX, fmin(numbers[i], FLT_MAX)));
}

void gltf_animation_pose(Scene *scene, double seconds) {
    const GltfAnimation *animation = scene->animation_data;
    const Playback *playback = &animation->playback;
    playback_pose(scene, seconds);
    for (uint32_t i = 0; i < playback->channel_count; i++) {
        if (animation->values[i])
            write_value(animation->values[i], &playback->channels[i], scene, seconds);
    }
    /* Materials and lights clamp their numbers, so having been read once they cannot fail. */
    tw_error error;
    GltfReader reader = {.error = &error, .rereading = true};
    GltfElement owner = {.reader = &reader};
    for (uint32_t i = 0; i < animation->material_count; i++) {
        owner.json = animation->materials[i];
        if (owner.json) reread_material(&owner, &scene->materials[i]);
    }
    for (uint32_t i = 0; animation->lights && i < scene->light_count; i++) {
        SceneLight light = scene->lights[i];
        owner.json = json_array_get(animation->lights, light.number);
        if (gltf_read_light_properties(&owner, &light)) scene->lights[i] = light;
    }
    /* A lens can pass through values that no camera can have, and is then the file's own. */
    owner.json = animation->camera;
    if (owner.json && !gltf_read_lens(&owner, &scene->camera))
        scene->camera = animation->camera_at_rest;
}

void gltf_animation_free(void *data) {
    GltfAnimation *animation = data;
    for (uint32_t i = 0; i < animation->playback.channel_count; i++)
        json_decref(animation->values[i]);
    for (uint32_t i = 0; i < animation->material_count; i++) json_decref(animation->materials[i]);
    json_decref(animation->lights);
    json_decref(animation->camera);
    free((void *)animation->values);
    free((void *)animation->materials);
    playback_free(data);
}
