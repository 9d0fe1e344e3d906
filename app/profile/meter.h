/* Runs a scene with some options and gives named numbers.

       Meter meter = {0};
       Reading reading;
       if (meter_run_line(&meter, &reading, error, "builtin:layers --gpu %s", "gtx1080"))
           printf("%g\n", reading_get(&reading, "color_bytes"));
       meter_close(&meter);

   The scene stays loaded for as long as runs share it. Every run starts with empty caches, and the
   reading is of its last frame. Without --gpu only the counters have values. */
#ifndef APP_PROFILE_METER_H
#define APP_PROFILE_METER_H

#include "app/pipeline.h"
#include "app/profile/reading.h"

/* It starts as all zero but for the first two members, and must not move. */
typedef struct Meter {
    const SceneWarnings *warnings; /* of loading a scene; NULL drops them */
    bool count_tiles;

    Options options;     /* of the last run */
    RenderedFrame frame; /* its last, valid until the next run */

    char *line; /* what `options` points into, after meter_run_line */
    bool loaded;
    Player player;
    Pipeline pipeline;
} Meter;

enum { METER_OPTION_GROUPS = OPTIONS_FRAMES | OPTIONS_PIPELINE };

/* Reads a scene and drawing options, without warnings. */
TW_MUST_CHECK bool meter_parse(Options *options, int count, char *const *arguments,
                               tw_error *error);

void meter_close(Meter *meter);

/* The options' strings must last until the next run is over. */
TW_MUST_CHECK bool meter_run(Meter *meter, const Options *options, Reading *reading,
                             tw_error *error);

/* The line is a scene and `render`'s drawing options, separated by spaces, with no quoting. */
TW_MUST_CHECK bool meter_run_line(Meter *meter, Reading *reading, tw_error *error,
                                  const char *format, ...) TW_PRINTF(4, 5);

#endif
