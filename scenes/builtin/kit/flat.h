/* Flat, unlit pictures that face the camera. They are laid out for 16:9 and stretched to fit. */
#ifndef SCENES_BUILTIN_KIT_FLAT_H
#define SCENES_BUILTIN_KIT_FLAT_H

#include "scenes/builtin/kit/builder.h"

#define FLAT_HALF_WIDTH 8.0
#define FLAT_HALF_HEIGHT 4.5

/* Sets the scene's view, and returns the material for flat shapes. */
uint32_t flat_begin(Builder *builder);

/* Sets the pen to a color (0xRRGGBB) and a layer; higher layers are in front. */
void flat_pen(Builder *builder, uint32_t color, int layer);

/* Centered on (x, y), with corners rounded to `radius`. */
void flat_box(Builder *builder, double x, double y, double width, double height, double radius);

void flat_disk(Builder *builder, double x, double y, double radius);

/* A line with square ends. */
void flat_line(Builder *builder, tw_dvec3 from, tw_dvec3 to, double width);

/* The first point is straight up; `inner` is the radius halfway between points. */
void flat_star(Builder *builder, double x, double y, double outer, double inner, int points);

/* Capitals, digits and spaces, centered on (x, y). */
void flat_text(Builder *builder, double x, double y, double height, const char *text);

#endif
