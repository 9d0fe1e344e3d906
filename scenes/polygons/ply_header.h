/* The header of a PLY file: its elements, and what each of their properties means. */
#ifndef SCENES_POLYGONS_PLY_HEADER_H
#define SCENES_POLYGONS_PLY_HEADER_H

#include "scenes/phong/phong.h"
#include "scenes/polygons/scanner.h"

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 4096, PLY_MAX_TEXTURES = 65536 };

typedef enum PlyType {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT,
    PLY_DOUBLE,
    PLY_NO_TYPE
} PlyType;

typedef struct PlyTypeFacts {
    const char *name, *alias;
    size_t size;
    double low, high; /* of a whole number */
} PlyTypeFacts;

extern const PlyTypeFacts ply_types[PLY_NO_TYPE];

/* The parts of a vector follow one another. */
typedef enum PlyMeaning {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NORMAL_X,
    PLY_NORMAL_Y,
    PLY_NORMAL_Z,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_SPLAT_RED, /* the constant term of a Gaussian splat's spherical harmonics */
    PLY_SPLAT_GREEN,
    PLY_SPLAT_BLUE,
    PLY_PACKED_COLOR, /* 0xAARRGGBB, as a whole number or in the bits of a float */
    PLY_TEXTURE_NUMBER,
    PLY_VERTICES,   /* a list, or one end of an edge */
    PLY_CORNER_UVS, /* a list */
    PLY_UNUSED,
    PLY_MEANING_COUNT
} PlyMeaning;

typedef struct PlyProperty {
    PlyType type, length_type; /* the second is PLY_NO_TYPE unless it is a list */
    PlyMeaning meaning;
} PlyProperty;

/* Of the three kinds of face, a file's first in this order is drawn. */
typedef enum PlyRole { PLY_SKIPPED, PLY_VERTEX, PLY_FACE, PLY_STRIP, PLY_EDGE } PlyRole;

typedef struct PlyElement {
    char name[64];
    uint64_t count;
    PlyRole role;
    PlyProperty *properties;
    size_t property_count;
    PlyType types[PLY_MEANING_COUNT]; /* PLY_NO_TYPE for each meaning that it lacks */
} PlyElement;

typedef enum PlyEncoding { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef struct PlyHeader {
    PlyEncoding encoding;
    PlyElement elements[PLY_MAX_ELEMENTS];
    size_t element_count;
    const PlyElement *vertices, *faces; /* the second is NULL for a point cloud */
    Phong *textures;                    /* a material for each */
    size_t texture_count;
} PlyHeader;

/* Fills a header that is all zero, and leaves the scanner at the first byte after it. Free it even
   if this fails. */
TW_MUST_CHECK bool ply_read_header(ModelReader *reader, Scanner *scanner, PlyHeader *header);
void ply_free_header(PlyHeader *header);

/* Whether it has `count` meanings from `first` on. */
bool ply_has(const PlyElement *element, PlyMeaning first, unsigned count);

#endif
