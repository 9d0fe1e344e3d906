/* Shapes, added to a builder through its pen. Texture coordinates are in units of length unless
   a shape says otherwise. A `cell` is the longest side of a face's grid, which gives baked light
   its vertices. */
#ifndef SCENES_BUILTIN_KIT_SHAPES_H
#define SCENES_BUILTIN_KIT_SHAPES_H

#include "scenes/builtin/kit/builder.h"

#define SHAPE_ONE_CELL 1e9

/* From the front, s runs to the right and t upward, both from 0 to 1 and a hair beyond. The
   function leaves the normal out. */
typedef Vertex (*SurfaceFunction)(const void *data, double s, double t);
void shape_surface(Builder *builder, SurfaceFunction function, const void *data, int columns,
                   int rows);

/* A rectangle from its lower left corner. */
void shape_panel(Builder *builder, tw_dvec3 corner, tw_dvec3 right, tw_dvec3 up, double cell);

/* A rectangle that shows a whole texture, from the middle of its lower edge. */
void shape_card(Builder *builder, tw_dvec3 foot, tw_dvec3 half_right, tw_dvec3 up);

void shape_box(Builder *builder, tw_dvec3 low, tw_dvec3 high, double cell);

typedef struct ProfilePoint {
    double radius, y;
    double shadow; /* 0 to 1; darkens a groove */
} ProfilePoint;

/* A profile turned about the Y axis. It runs upward on the outside; sharp bends stay sharp. */
typedef struct Lathe {
    const ProfilePoint *profile;
    int point_count, segments;
    double start_degrees, sweep_degrees; /* as in vec_around; no sweep means a full turn */
} Lathe;

void shape_lathe(Builder *builder, Lathe lathe);

/* A full turn of a profile array. */
#define SHAPE_TURN(builder, points, segment_count) \
    shape_lathe(builder, (Lathe){points, COUNT_OF(points), segment_count, 0, 0})

void shape_sphere(Builder *builder, tw_dvec3 center, double radius, int segments);

/* A ring about the Y axis. */
void shape_torus(Builder *builder, double radius, double tube_radius, int segments, int sides);

/* A tapering tube with open ends. */
void shape_rod(Builder *builder, tw_dvec3 from, tw_dvec3 to, double from_radius, double to_radius,
               int sides);

/* A wall that faces +Z and -Z, from the height where its round arch springs up to `top`. The arch
   is centered on `center`, and the caller lines it. */
typedef struct ArchWall {
    tw_dvec3 center;
    double radius, width, top, thickness;
    int segments, rows;
} ArchWall;

void shape_arch_wall(Builder *builder, ArchWall wall);

/* A flat shape that faces +Z, whose whole outline (counter-clockwise) is in sight of `center`. */
void shape_fan(Builder *builder, tw_dvec3 center, const tw_dvec3 *outline, int count);

/* A flat ring that faces +Z; with no inner radius, a disk. */
void shape_ring(Builder *builder, tw_dvec3 center, double inner, double outer, int segments);

#endif
