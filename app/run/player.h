/* The one loop that every program draws frames with: load, fit the camera, then pose and draw. */
#ifndef APP_RUN_PLAYER_H
#define APP_RUN_PLAYER_H

#include "app/run/capture_copies.h"
#include "app/run/request.h"

/* What turns the posed scene into pixels: Tilewright's renderer, or the benchmark's peer. */
typedef struct Drawer {
    void *self;
    bool (*submit)(void *self, const Camera *camera, tw_error *error);
    bool (*take)(void *self, FrameResult *frame, tw_error *error); /* completes the oldest frame */
    uint32_t latency; /* how many more frames are submitted before one is taken */
    /* Fills in the last frame's pixels, outside its time. NULL if `take` does. */
    bool (*read_back)(void *self, FrameResult *frame, tw_error *error);
    const tw_context *context; /* whose threads draw, or NULL */
} Drawer;

typedef struct PlayedFrame {
    int32_t index;
    double milliseconds;    /* from the camera's update to the finished image */
    double serial_fraction; /* Amdahl's: the share of the frame's work that one thread had to do */
    FrameResult result;
} PlayedFrame;

/* Takes the frames in order. Returning false stops the loop. */
typedef struct FrameSink {
    void *self;
    bool (*take)(void *self, PlayedFrame *frame, tw_error *error);
} FrameSink;

/* A scene is a model or a capture, which is known by its content. A capture has no camera and no
 * time, and its `scene` is empty.
 */
typedef struct Player {
    RunRequest *request;
    Scene scene;
    CaptureCopies *capture; /* NULL for a model */
    Camera fitted;
    SceneBox bounds; /* in the current pose */
} Player;

static inline bool player_has_model(const Player *player) {
    return !player->capture;
}

bool player_names_capture(const char *scene);

/* Loads the scene, and then does as player_fit. The request must outlive the player, which must be
   closed even if this fails. */
TW_MUST_CHECK bool player_open(Player *player, RunRequest *request, const Warnings *warnings,
                               tw_error *error);
void player_close(Player *player);

/* Poses frame 0 and fits the camera again, after the request has changed. A capture instead changes
   the request to say how it is drawn: at its own size and samples, and one frame at a time. */
TW_MUST_CHECK bool player_fit(Player *player, tw_error *error);

/* Moves the scene, its bounds and a camera that follows a node to a time. */
void player_pose(Player *player, double seconds);

/* As scene_hide, with the bounds following. A renderer's next frame leaves out the node's meshes,
   shadows and lights. It sizes its lighting to the scene when it is configured, so configure it
   again to get just what --hide draws. */
void player_hide(Player *player, uint32_t node, bool hidden);

/* Draws the frames from `first` up to but not including `end`. Negative ones lead up to frame 0. */
TW_MUST_CHECK bool player_play(Player *player, const Drawer *drawer, int32_t first, int32_t end,
                               FrameSink sink, tw_error *error);

#endif
