/* The atrium: a court with arcades on four wings, two stories high on the long ones, around a long
   pool. Lengths are in meters, the floor is at y = 0, and the view looks along -Z toward a rose
   window. */
#ifndef SCENES_BUILTIN_ATRIUM_ATRIUM_H
#define SCENES_BUILTIN_ATRIUM_ATRIUM_H

#include "scenes/builtin/kit/builder.h"

#define BAY 3.0         /* from one column to the next, and the depth of an aisle */
#define HALF_WIDTH 4.5  /* of the court, to the columns' axes */
#define HALF_LENGTH 9.0 /* likewise */
#define LOWER_SPRING 3.1
#define GALLERY_FLOOR 5.0
#define UPPER_SPRING 7.2
#define EAVES 8.6
#define POOL_HALF_WIDTH 1.9
#define POOL_HALF_LENGTH 6.4
#define LANTERN_HEIGHT 3.0
#define ROSE_CENTER ((tw_dvec3){0, 7.9, -HALF_LENGTH})
#define ROSE_RADIUS 2.0

typedef enum WingSide { WING_LEFT, WING_RIGHT, WING_NEAR, WING_FAR, WING_COUNT } WingSide;

/* In a wing's frame, X runs along its columns from their middle and +Z points into the court. */
typedef struct Wing {
    tw_dmat4 frame;
    int bays;
    double half_length;
} Wing;

Wing atrium_wing(WingSide side);

typedef struct AtriumMaterials {
    uint32_t ashlar, marble, fluted, paving, mosaic, paneling, banners[2];
    uint32_t leaves, blossoms, fronds;
    uint32_t iron, brass, lamp, glass, stained_glass, water;
} AtriumMaterials;

AtriumMaterials atrium_materials(Builder *builder);

/* These are mirrored in the pool. */
void atrium_add_wings(Builder *builder, const AtriumMaterials *materials);
void atrium_add_furnishings(Builder *builder, const AtriumMaterials *materials);

#endif
