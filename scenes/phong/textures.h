/* Texture files, and the channels that a scene wants packed together. Passing a limit or running
   out of memory sets the reader's error. */
#ifndef SCENES_PHONG_TEXTURES_H
#define SCENES_PHONG_TEXTURES_H

#include "scenes/phong/reader.h"

/* Gives a scene's image, or SCENE_NONE after a message. */
int32_t textures_find(ModelReader *reader, const char *name);

/* A copy of `base`, or of white, whose channel is the gray of `gray`. For alpha it is the alpha of
   `gray`, if that has any. After a message it gives `base`. */
int32_t textures_pack(ModelReader *reader, int32_t base, int32_t gray, int channel);

/* Whether it is a normal map, and not a height map. */
bool textures_look_like_normals(ModelReader *reader, int32_t image);

/* How its alpha is meant: as nothing, as a cut-out, or as glass or a veil. */
SceneAlphaMode textures_alpha_mode(ModelReader *reader, int32_t image);

#endif
