#include "app/golden/cameras.h"

#include <stdlib.h>
#include <string.h>

#include "app/report/json.h"
#include "images/png_write.h"

FittedCamera fitted_camera_of(const Player *player, const RunRequest *run) {
    if (!player_has_model(player) || player->scene.view.present || player->scene.camera.present)
        return (FittedCamera){0};
    const CameraRequest *request = &run->camera;
    return (FittedCamera){!request->has_eye,
                          !request->has_target,
                          player->fitted.eye,
                          player->fitted.target,
                          0,
                          request->has_azimuth,
                          request->has_elevation,
                          request->azimuth_degrees,
                          request->elevation_degrees};
}

static bool has_same_angles(const FittedCamera *camera, const CameraRequest *request) {
    return camera->has_azimuth == request->has_azimuth &&
           camera->has_elevation == request->has_elevation &&
           camera->azimuth == request->azimuth_degrees &&
           camera->elevation == request->elevation_degrees;
}

bool fitted_camera_apply(const FittedCamera *camera, RunRequest *run) {
    CameraRequest *request = &run->camera;
    const tw_dvec3 eye = camera->has_eye ? camera->eye : request->given.eye,
                   target = camera->has_target ? camera->target : request->given.target;
    if (!fitted_camera_is_placed(camera) || run->load.camera ||
        (camera->has_eye && !has_same_angles(camera, request)) ||
        camera->has_eye == request->has_eye || camera->has_target == request->has_target ||
        tw_dvec3_length(tw_dvec3_sub(eye, target)) == 0) {
        return false;
    }
    request->has_eye = request->has_target = true;
    request->given.eye = eye;
    request->given.target = target;
    return true;
}

static json_t *put_point(json_t *object, const char *key, bool present, tw_dvec3 point) {
    return present ? json_put(object, key, json_pack("[fff]", point.x, point.y, point.z)) : object;
}

static json_t *put_number(json_t *object, const char *key, bool present, double number) {
    return present ? json_put(object, key, json_real(number)) : object;
}

static json_t *describe_camera(const FittedCamera *camera) {
    json_t *entry = put_point(json_object(), "eye", camera->has_eye, camera->eye);
    entry = put_point(entry, "target", camera->has_target, camera->target);
    entry = put_number(entry, "depth", camera->depth_far > 0, camera->depth_far);
    entry = put_number(entry, "azimuth", camera->has_azimuth, camera->azimuth);
    return put_number(entry, "elevation", camera->has_elevation, camera->elevation);
}

static bool get_point(const json_t *object, const char *key, bool *present, tw_dvec3 *point) {
    json_t *array = json_object_get(object, key);
    *present = array != NULL;
    return !array || json_unpack(array, "[FFF!]", &point->x, &point->y, &point->z) == 0;
}

static bool get_number(const json_t *object, const char *key, bool *present, double *number) {
    const json_t *value = json_object_get(object, key);
    *present = value != NULL;
    *number = json_number_value(value);
    return !value || json_is_number(value);
}

static bool read_camera(const json_t *entry, FittedCamera *camera) {
    bool has_depth;
    return json_is_object(entry) && get_point(entry, "eye", &camera->has_eye, &camera->eye) &&
           get_point(entry, "target", &camera->has_target, &camera->target) &&
           get_number(entry, "depth", &has_depth, &camera->depth_far) &&
           get_number(entry, "azimuth", &camera->has_azimuth, &camera->azimuth) &&
           get_number(entry, "elevation", &camera->has_elevation, &camera->elevation);
}

bool cameras_find(const char *record, size_t length, const GoldenSuite *suite, const char *name,
                  FittedCamera *camera, bool *own, tw_error *error) {
    json_t *key = json_text(name);
    if (!key) return TW_OUT_OF_MEMORY(error);
    json_t *cases = json_loadb(record, length, 0, NULL);
    const json_t *entry = json_object_get(cases, json_string_value(key));
    *own = entry != NULL;
    for (void *each = json_object_iter(cases); each && !entry;
         each = json_object_iter_next(cases, each)) {
        if (!table_find(&suite->name_keys, table_key_of_text(json_object_iter_key(each), 0)))
            entry = json_object_iter_value(each);
    }
    const bool sound = json_is_object(cases) && (!entry || read_camera(entry, camera));
    json_decref(cases);
    json_decref(key);
    return sound || TW_FAIL(error, TW_ERROR_INVALID, "its recorded camera is damaged");
}

json_t *cameras_load(const char *record, size_t length) {
    return length ? json_loadb(record, length, 0, NULL) : json_object();
}

json_t *cameras_set(json_t *record, const char *name, const FittedCamera *camera) {
    if (!fitted_camera_exists(camera)) return record;
    json_t *key = json_text(name);
    record = json_put(record, json_string_value(key), describe_camera(camera));
    json_decref(key);
    return record;
}

uint8_t *cameras_annotate(json_t *record, const uint8_t *png, size_t *size) {
    char *text = json_dumps(record, JSON_ENSURE_ASCII | JSON_SORT_KEYS);
    uint8_t *copy = NULL;
    if (text && json_object_size(record)) {
        copy = png_add_text(png, size, CAMERAS_KEYWORD, text);
    } else if (text && (copy = malloc(*size))) {
        memcpy(copy, png, *size);
    }
    free(text);
    json_decref(record);
    return copy;
}
