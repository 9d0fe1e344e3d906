/* A model between its file and the scene: what the reader of each format hands to nodes.c. */
#ifndef SCENES_IMPORT_HELPER_MODEL_H
#define SCENES_IMPORT_HELPER_MODEL_H

#include <assimp/scene.h>

#include "scenes/phong/phong.h"

/* The stretch of the file's time that is played. The scene's time counts from its start. */
typedef struct Clip {
    bool playing;
    double start, end;
} Clip;

/* Times in the file, in rising order, at which something that moves is sampled. */
typedef struct Timeline {
    double *times;
    size_t count; /* 0 if it does not move */
} Timeline;

/* Its matrix is translation * stretch * rotation * scale. The stretch is a scale along the parent's
   axes, by which a node undoes the scale of a parent that it does not inherit in the usual way. */
typedef struct Pose {
    tw_dvec3 translation, stretch, scale;
    tw_dmat4 rotation;
} Pose;

/* Numbers that change: a row of them for each time. */
typedef struct Track {
    Timeline timeline;
    float *values;
} Track;

typedef struct Material {
    Phong phong;
    bool unlit;
} Material;

/* A morph target, with a value for each of a mesh's vertices. */
typedef struct Shape {
    const struct aiVector3D *positions, *normals; /* the second may be NULL */
    bool relative;                                /* they are offsets, and not the result */
} Shape;

/* A mesh of one material, as one node uses it. Its faces are polygons, lines or points. */
typedef struct Part {
    const struct aiMesh *mesh;
    /* If `mesh` has been posed, its positions at rest, by which polygons are cut; or else NULL. */
    const struct aiVector3D *rest_positions;
    const Material *material;
    uint8_t uv_sets[PHONG_MAP_COUNT]; /* the mesh's set for each of the material's maps */
    bool has_colors;
    int32_t *joints;     /* for each of the mesh's bones, a node or SCENE_NONE */
    tw_dmat4 bind_shape; /* if it has joints: applied before each bone's own matrix */
    Shape *shapes;
    size_t shape_count;
    float *weights; /* of the shapes */
    Track weight_track;
} Part;

typedef struct Node {
    const char *name;
    int32_t parent; /* or SCENE_NONE */
    uint32_t depth;
    tw_dmat4 local;
    const tw_dmat4 *geometric; /* moves its parts but not its children; or NULL */
    bool hidden, parts_hidden; /* the first hides its children too */
    Part *parts;
    size_t part_count;
    Timeline timeline;
    Pose *poses;      /* one for each of those times */
    Track visibility; /* 0 where it is hidden */
} Node;

#endif
