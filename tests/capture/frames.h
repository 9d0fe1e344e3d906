/* Frames that between them use every kind of thing that a capture holds. */
#ifndef TESTS_CAPTURE_FRAMES_H
#define TESTS_CAPTURE_FRAMES_H

#include "tests/capture/studio.h"

/* Each calls studio_begin, and leaves a picture. */
typedef struct SampleFrame {
    const char *name;
    void (*draw)(Studio *studio);
} SampleFrame;

extern const SampleFrame sample_frames[];
extern const int sample_frame_count;

/* The rest is for the frames themselves. */

#define UV "layout(location = 0) in vec2 uv;"
#define COLOR "layout(location = 0) out vec4 color;"

static const char PLACED[] = "layout(location = 0) in vec2 place;"
                             "layout(location = 1) in vec3 shift;"
                             "layout(location = 0) out vec2 uv;"
                             "void main() {"
                             "  uv = place;"
                             "  gl_Position = vec4(place + shift.xy, 0.5 + shift.z, 1);"
                             "}";
static const tw_spirv_desc PLACED_DESC = {.attribute_floats = {2, 3}};

void draw_what_is_computed(Studio *studio);
void draw_from_every_shape(Studio *studio);

#endif
