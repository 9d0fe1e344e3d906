/* What an FBX file's records mean. It is a flat list of objects, each with properties, and a list
   of connections that attach one object to another, or to a property of another. */
#ifndef SCENES_IMPORT_HELPER_FBX_DOCUMENT_H
#define SCENES_IMPORT_HELPER_FBX_DOCUMENT_H

#include "scenes/import/helper/curves.h"
#include "scenes/import/helper/fbx/records.h"

enum { FBX_FIRST_WITH_IDS = 7000 }; /* a version */

/* The bits of KeyAttrFlags. Those about the left are about the next key's. */
enum {
    FBX_CONSTANT = 0x2,
    FBX_CUBIC = 0x8,
    FBX_CONSTANT_NEXT = 0x100,
    FBX_TANGENT_TCB = 0x200,
    FBX_TANGENT_USER = 0x400,
    FBX_FLAT_BESIDE_EQUAL = 0x1000,
    FBX_TIME_INDEPENDENT = 0x2000,
    FBX_NO_OVERSHOOT = 0x4000,
    FBX_WEIGHTED_RIGHT = 0x1000000,
    FBX_WEIGHTED_LEFT = 0x2000000
};

#define FBX_WHOLE_WEIGHT 10000.0 /* a handle with it reaches the next key */

typedef struct FbxLink {
    struct FbxObject *object;
    FbxText property; /* of the owner; empty if the link is to the whole object */
} FbxLink;

typedef struct FbxObject {
    FbxRecord *record; /* whose name is the object's class, such as Model */
    const char *name;
    FbxText type;                           /* within the class, such as Mesh */
    const FbxRecord *properties, *defaults; /* the second are those of its class */
    FbxLink *attached, *owners;             /* in the order of the file's connections */
    size_t attached_count, owner_count;
    int32_t node;             /* a model's first place among the importer's nodes, or SCENE_NONE */
    const Material *material; /* a material's meaning, once it has been read */
    bool played;              /* a curve node that is part of the clip */
} FbxObject;

/* The properties that make a model's transform. */
typedef enum FbxTransformPart {
    FBX_TRANSLATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_PRE_ROTATION,
    FBX_ROTATION,
    FBX_POST_ROTATION,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_SCALING,
    FBX_TRANSFORM_PARTS
} FbxTransformPart;

/* How a parent's scale reaches a child, by the file's numbers. */
typedef enum FbxInheritance {
    FBX_INHERIT_BY_AXIS, /* it scales the child along the child's own axes, and so never shears */
    FBX_INHERIT_MATRIX,
    FBX_INHERIT_NO_SCALE /* it moves the child but does not scale it, as with Maya's joints */
} FbxInheritance;

/* What lies behind one of the importer's nodes. */
typedef struct FbxNode {
    FbxObject *model;
    Varying (*parts)[3]; /* FBX_TRANSFORM_PARTS of them */
    const char *order;   /* of its rotation's axes, from the first that is applied */
    FbxInheritance inheritance;
} FbxNode;

typedef struct FbxDocument {
    Importer *importer;
    FbxRecord *root;
    uint32_t version;
    double ticks_per_second;
    FbxObject *objects; /* the first stands for the scene, and has no record */
    size_t object_count;
    FbxNode *nodes; /* one for each of the importer's */
    size_t node_count;
    const Material *unpainted[2]; /* for meshes and for lines that have no material */
} FbxDocument;

/* document.c: reads the importer's file, and leaves that as assimp can read it. */
TW_MUST_CHECK bool fbx_open(Importer *importer, FbxDocument *document);

/* Whether an object is of a class and, unless that is NULL, of a type. */
bool fbx_is(const FbxObject *object, const char *class, const char *type);

/* The first such object among those that are attached to `owner`, from the link `*next` on, which
   it advances. NULL if there is none, or if `owner` is NULL. */
FbxObject *fbx_next_attached(const FbxObject *owner, size_t *next, const char *class,
                             const char *type);
FbxObject *fbx_attached(const FbxObject *owner, const char *class, const char *type);

#define FBX_EACH_ATTACHED(item, owner, class, type) \
    for (size_t item##_next = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (FbxObject * (item); ((item) = fbx_next_attached(owner, &item##_next, class, type));)

/* The first object of a class that an object is attached to, or NULL. */
FbxObject *fbx_owner(const FbxObject *object, const char *class);

/* A property's record in one list, or NULL. Names are compared in either case. */
const FbxRecord *fbx_find_property(const FbxRecord *properties, const char *name);

/* One of a property's values. The object's own come before the defaults. */
FbxValue fbx_property(const FbxObject *object, const char *name, size_t index);
double fbx_number(const FbxObject *object, const char *name, size_t index, double fallback);

/* embedded.c: moves the files that lie inside the model to the importer. */
void fbx_take_embedded(FbxDocument *document);

/* upgrade.c: replaces the importer's file with the same model as the text of FBX 7. */
void fbx_upgrade(FbxDocument *document);

/* animation.c: lists the takes, and sets the importer's clip if one is to play. */
TW_MUST_CHECK bool fbx_choose_take(FbxDocument *document);

/* Reads `count` components of a property, with their curves in the clip. */
void fbx_read_varying(FbxDocument *document, const FbxObject *object, const char *name,
                      double fallback, Varying *components, size_t count);

/* nodes.c: makes the importer's nodes, which have no parts yet. */
TW_MUST_CHECK bool fbx_read_nodes(FbxDocument *document);

/* transforms.c: sets a node's transform and poses. Its ancestors have theirs. */
void fbx_read_transform(FbxDocument *document, size_t index);

/* materials.c */
const Material *fbx_material(Importer *importer, FbxObject *object);
const Material *fbx_unpainted(Importer *importer, bool for_lines);

/* The name of the UV set of one of a material's maps. It may be empty. */
FbxText fbx_uv_set_name(const FbxObject *material, PhongMapKind kind);

/* Tells the caller of every texture's file, drawn or not. */
void fbx_note_files(FbxDocument *document);

/* parts.c: completes the parts that assimp gave a node, and warns of geometry that it left out. */
void fbx_read_parts(FbxDocument *document, size_t index);

/* The material slot of each of a geometry's faces, or one for them all. */
FbxNumbers fbx_slots_of_faces(Importer *importer, const FbxObject *geometry);

/* shapes.c: gives a node's parts their blend shapes. `slots` has each part's material slot. */
void fbx_read_shapes(FbxDocument *document, const FbxObject *geometry, const size_t *slots,
                     Node *node);

#endif
