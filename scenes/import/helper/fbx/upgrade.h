/* What upgrade.c and old_takes.c share as they write a file again. */
#ifndef SCENES_IMPORT_HELPER_FBX_UPGRADE_H
#define SCENES_IMPORT_HELPER_FBX_UPGRADE_H

#include "scenes/import/helper/fbx/document.h"

typedef struct OldConnection {
    const char *object, *owner;
} OldConnection;

typedef struct Writer {
    Importer *importer;
    FILE *out, *links; /* the second gathers the connections, which come last */
    bool is_old;
    OldConnection *connections;
    size_t connection_count;
    Table textures;   /* the one that a property of a material was given */
    uint64_t last_id; /* of the objects that no name leads to */
} Writer;

/* A string as text has it. */
const char *upgrade_text(Writer *writer, FbxText given);

/* The ID of a named object, and that of the channel of one of a model's shapes. */
uint64_t upgrade_id(const char *name);
uint64_t upgrade_shape_id(const char *model, const char *shape);

/* Writes a record, if it is not NULL, with all that it holds. */
void upgrade_record(Writer *writer, const FbxRecord *record);

/* Writes an object's first line. The caller closes its brace. */
void upgrade_open_object(Writer *writer, const char *class, uint64_t id, const char *name,
                         const char *type);

/* Attaches an object to a property of another or, for NULL, to the whole. */
void upgrade_link(Writer *writer, uint64_t object, uint64_t owner, const char *property);

/* old_takes.c: writes a take of FBX 6 as objects. */
void upgrade_take(Writer *writer, const FbxRecord *take);

#endif
