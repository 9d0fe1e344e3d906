/* What glTF's KHR_materials_ extensions add to a material, under their own names and units. */
#ifndef SCENES_EXTENSIONS_H
#define SCENES_EXTENSIONS_H

#include <stdint.h>

typedef enum SceneExtension {
    SCENE_SPECULAR = 1 << 0, /* or an index of refraction */
    SCENE_CLEARCOAT = 1 << 1,
    SCENE_SHEEN = 1 << 2,
    SCENE_VOLUME = 1 << 3,
    SCENE_IRIDESCENCE = 1 << 4,
    SCENE_ANISOTROPY = 1 << 5,
} SceneExtension;

typedef struct SceneExtensions {
    uint32_t stated; /* a SceneExtension bit for each that the file has, whatever its factors */
    float ior;       /* at least 1, or 0 for an infinite one */
    float specular, specular_color[3];
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float thickness;                                  /* in the mesh's own units */
    float attenuation_distance, attenuation_color[3]; /* the first in the world's */
    float iridescence, film_ior,
        film_thickness[2];                 /* the last in nanometers, for texels of 0 and 1 */
    float anisotropy, anisotropy_rotation; /* the second in radians */
} SceneExtensions;

/* glTF's defaults, which change nothing. */
SceneExtensions scene_default_extensions(void);

/* What a dielectric of that index reflects head on. */
float scene_extensions_f0(const SceneExtensions *extensions);

#endif
