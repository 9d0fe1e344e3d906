/* The parts of an animation: animation.c reads its channels, target.c finds what each one moves,
 * and pointer.c animates the properties that are not those of a node. */
#ifndef SCENES_GLTF_ANIMATION_H
#define SCENES_GLTF_ANIMATION_H

#include "scenes/gltf/reader.h"

/* A scene's animation_data. It keeps the JSON of all that has an animated property. */
typedef struct GltfAnimation {
    Playback playback;  /* first, so that playback.c can take the whole for it */
    json_t **values;    /* by channel: the number or array that a PLAYBACK_PROPERTY one sets */
    json_t **materials; /* by the scene's material; NULL for one that is not animated */
    uint32_t material_count;
    json_t *lights, *camera; /* the file's array and the chosen one; NULL if not animated */
    SceneCamera camera_at_rest;
} GltfAnimation;

/* The scene's `animate` and `free_animation`. */
void gltf_animation_pose(Scene *scene, double seconds);
void gltf_animation_free(void *data);

/* If a JSON pointer is `array`, such as "/nodes/", and then an index, this gives what follows the
   index. Otherwise it gives NULL. */
const char *gltf_pointer_into(const char *pointer, const char *array, uint32_t *index);

/* Warns, if the scene is to be animated at all. */
void gltf_skip_pointer(GltfReader *reader, const char *pointer, const char *reason);

typedef enum GltfOwnerKind { GLTF_MATERIAL, GLTF_LIGHT, GLTF_CAMERA } GltfOwnerKind;

/* A member of a material, a light or a camera, at any depth. */
typedef struct GltfProperty {
    const char *pointer, *key;
    json_t *owner, *holder; /* the second has the key, or leaves it to its default */
    GltfOwnerKind kind;
    uint32_t material; /* the scene's */
} GltfProperty;

/* False if the picture cannot show the property. It then warns, unless no viewer could show it. */
bool gltf_find_property(GltfReader *reader, const char *pointer, GltfProperty *property);

/* Makes the playback's last channel, whose keys have been read, set the property. If that is none
   which can be animated, it warns and leaves the channel idle. */
TW_MUST_CHECK bool gltf_animate_property(GltfReader *reader, const GltfProperty *property);

typedef struct GltfTarget {
    GltfElement channel, element; /* the second is the node's */
    const char *pointer;          /* or NULL */
    PlaybackPath path;
    /* Without a node, a channel sets the property if its path says so, and otherwise moves nothing
     * that the scene holds. */
    GltfNode *node;
    GltfProperty property;
    bool one_weight;
    uint32_t first_weight;
} GltfTarget;

/* Of the animation's channel `index`. */
TW_MUST_CHECK bool gltf_read_target(const GltfElement *animation, uint32_t index,
                                    GltfTarget *target);

#endif
