/* FBX's syntax: a tree of named records, each with a list of values, as text or in binary. Records
   point into the importer's file, and values are decoded only when they are asked for. */
#ifndef SCENES_IMPORT_HELPER_FBX_RECORDS_H
#define SCENES_IMPORT_HELPER_FBX_RECORDS_H

#include "scenes/import/helper/importer.h"

typedef enum FbxEncoding { FBX_TEXT, FBX_LITTLE_ENDIAN, FBX_BIG_ENDIAN } FbxEncoding;

/* It does not end in a zero. */
typedef struct FbxText {
    char *start;
    size_t length;
} FbxText;

typedef struct FbxRecord {
    FbxText name, values;
    FbxEncoding encoding;
    bool has_body; /* as text, whether it has braces */
    struct FbxRecord *child, *next;
} FbxRecord;

typedef enum FbxValueKind {
    FBX_ABSENT,
    FBX_INTEGER,
    FBX_REAL,
    FBX_STRING,
    FBX_WORD,  /* text with no quotes */
    FBX_BYTES, /* this and the next are only in binary files */
    FBX_ARRAY
} FbxValueKind;

typedef struct FbxValue {
    FbxValueKind kind;
    int64_t integer;
    double number; /* for both kinds of number */
    FbxText text;  /* of a string, a word or bytes; or an array's whole encoding */
} FbxValue;

typedef struct FbxNumbers {
    double *values;
    size_t count;
} FbxNumbers;

/* Gives a record with no name that holds those of the importer's file, or NULL after an error.
   `version` is set if the file is binary. */
FbxRecord *fbx_parse(Importer *importer, uint32_t *version);

bool fbx_text_is(FbxText text, const char *expected);

/* Changes a name in the file, so that assimp passes over it. The file keeps its size and
   its offsets. */
void fbx_hide(FbxText name);
bool fbx_is_hidden(const FbxRecord *record);

/* The functions below take NULL as a record that has nothing. */

/* The first of a name among a record and those after it, or among a record's children. */
FbxRecord *fbx_find(FbxRecord *first, const char *name);
FbxRecord *fbx_child(const FbxRecord *record, const char *name);

#define FBX_EACH(item, parent, name) \
    for (FbxRecord * (item) = fbx_child(parent, name); item; (item) = fbx_find((item)->next, name))

/* Takes a value off the front of a record, which should be the caller's copy. */
FbxValue fbx_take_value(FbxRecord *rest);
FbxValue fbx_value(const FbxRecord *record, size_t index);

/* The first value of a child. */
FbxValue fbx_field(const FbxRecord *record, const char *name);

/* A record's numbers, whether it has them as an array or, as before FBX 7, as its values. A
   damaged array has none. */
FbxNumbers fbx_numbers(Importer *importer, const FbxRecord *record);

/* One of those numbers as an index, or SIZE_MAX if it is none. */
static inline size_t fbx_index(double number) {
    return number >= 0 && number < INT32_MAX ? (size_t)number : SIZE_MAX;
}

#endif
