/* Cut-out leaves: their materials, and plants made of cards that show them. */
#ifndef SCENES_BUILTIN_KIT_PLANTS_H
#define SCENES_BUILTIN_KIT_PLANTS_H

#include "scenes/builtin/kit/builder.h"

/* A twig whose leaves vary between two colors (0xRRGGBB). */
typedef struct Sprig {
    uint32_t dark, light;
    uint32_t blossom;
    int blossom_count;
} Sprig;

uint32_t plant_sprig_material(Builder *builder, const char *name, Sprig sprig);
uint32_t plant_frond_material(Builder *builder);
uint32_t plant_grass_material(Builder *builder);

/* Sprigs that grow out of an ellipsoid. */
typedef struct Bush {
    tw_dvec3 center, radii;
    int sprig_count;
    double sprig_length;
    int seed;
} Bush;

void plant_bush(Builder *builder, Bush bush);

/* A chain of sprigs that hangs down a wall facing +Z. */
void plant_vine(Builder *builder, tw_dvec3 top, double length, int seed);

/* Fronds that arch out from one point, as on a palm or a fern. */
void plant_fronds(Builder *builder, tw_dvec3 root, int count, double length, int seed);

#endif
