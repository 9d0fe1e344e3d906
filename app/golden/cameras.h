/* The cameras that a golden records, in a text chunk of its PNG. A camera that was fitted again for
   every check would follow a model that has moved or grown, and hide the change. */
#ifndef APP_GOLDEN_CAMERAS_H
#define APP_GOLDEN_CAMERAS_H

#include <jansson.h>

#include "app/golden/suite.h"
#include "app/run/player.h"

#define CAMERAS_KEYWORD "Tilewright cameras"

/* The parts of a camera that the options leave to the fit. */
typedef struct FittedCamera {
    bool has_eye, has_target;
    tw_dvec3 eye, target;
    double depth_far; /* what a depth image spans from 0, or 0 */
    /* The options that an eye was fitted for. It is of no use to a case that has others. */
    bool has_azimuth, has_elevation;
    double azimuth, elevation;
} FittedCamera;

static inline bool fitted_camera_is_placed(const FittedCamera *camera) {
    return camera->has_eye || camera->has_target;
}

static inline bool fitted_camera_exists(const FittedCamera *camera) {
    return fitted_camera_is_placed(camera) || camera->depth_far > 0;
}

/* `run` is the case's own, without a recorded camera. */
FittedCamera fitted_camera_of(const Player *player, const RunRequest *run);

/* Gives the camera to a request. Returns false, and changes nothing, if it is for other parts than
   the options now leave out. */
bool fitted_camera_apply(const FittedCamera *camera, RunRequest *run);

/* The record is a JSON object with a camera for each case that shares the golden. A case that it
 * lacks may have been renamed, so it gets the camera of a name that the suite no longer has, if
 * there is one. `own` is then cleared. */
TW_MUST_CHECK bool cameras_find(const char *record, size_t length, const GoldenSuite *suite,
                                const char *name, FittedCamera *camera, bool *own, tw_error *error);

/* These build a record. As in json.h, each takes it over, and NULL means that memory ran out. The
   first starts from a text that cameras_find has taken, or with a length of 0 from nothing. The
   last gives a copy of the PNG with the record in it, unless that is empty; the caller frees it. */
json_t *cameras_load(const char *record, size_t length);
json_t *cameras_set(json_t *record, const char *name, const FittedCamera *camera);
uint8_t *cameras_annotate(json_t *record, const uint8_t *png, size_t *size);

#endif
