#include "app/golden/cameras.h"

#include "app/report/json.h"

FittedCamera fitted_camera_of(const Player *player, const RunRequest *run) {
    if (!player_has_model(player) || player->scene.view.present || player->scene.camera.present)
        return (FittedCamera){0};
    return (FittedCamera){!run->camera.has_eye, !run->camera.has_target, player->fitted.eye,
                          player->fitted.target};
}

bool fitted_camera_apply(const FittedCamera *camera, RunRequest *run) {
    CameraRequest *request = &run->camera;
    const tw_dvec3 eye = camera->has_eye ? camera->eye : request->given.eye,
                   target = camera->has_target ? camera->target : request->given.target;
    if (!fitted_camera_exists(camera) || run->load.camera || camera->has_eye == request->has_eye ||
        camera->has_target == request->has_target ||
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

json_t *fitted_camera_json(const FittedCamera *camera) {
    return put_point(put_point(json_object(), "eye", camera->has_eye, camera->eye), "target",
                     camera->has_target, camera->target);
}

static bool get_point(const json_t *object, const char *key, bool *present, tw_dvec3 *point) {
    json_t *array = json_object_get(object, key);
    *present = array != NULL;
    return !array || json_unpack(array, "[FFF!]", &point->x, &point->y, &point->z) == 0;
}

static json_t *key_of(const char *name, bool *failed) {
    json_t *key = json_text(name);
    *failed |= !key;
    return key;
}

bool cameras_find(const char *record, size_t length, const GoldenSuite *suite, const char *name,
                  FittedCamera *camera, bool *own, tw_error *error) {
    bool failed = false;
    json_t *cases = json_loadb(record, length, 0, NULL), *key = key_of(name, &failed);
    const json_t *entry = json_object_get(cases, json_string_value(key));
    *own = entry != NULL;
    for (uint32_t i = 0; !*own && i < suite->case_count + suite->skipped_count; i++) {
        json_t *other = key_of(suite->cases[i].name, &failed);
        json_object_del(cases, json_string_value(other));
        json_decref(other);
    }
    if (!entry) entry = json_object_iter_value(json_object_iter(cases));
    const bool sound =
        json_is_object(cases) &&
        (!entry ||
         (json_is_object(entry) && get_point(entry, "eye", &camera->has_eye, &camera->eye) &&
          get_point(entry, "target", &camera->has_target, &camera->target)));
    json_decref(cases);
    json_decref(key);
    if (failed) return TW_OUT_OF_MEMORY(error);
    return sound || TW_FAIL(error, TW_ERROR_INVALID, "its recorded camera is damaged");
}

bool cameras_set(json_t *record, const char *name, const FittedCamera *camera) {
    json_t *key = json_text(name);
    const bool set =
        key && json_object_set_new(record, json_string_value(key), fitted_camera_json(camera)) == 0;
    json_decref(key);
    return set;
}
