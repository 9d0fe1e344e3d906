/* A 3MF file: a ZIP archive of XML parts, each with resources that have IDs of their own. assimp
   5.2 reads one material for a whole mesh, no colors, and only the first part, where the slicers of
   today keep no meshes. */
#ifndef SCENES_IMPORT_HELPER_3MF_PACKAGE_H
#define SCENES_IMPORT_HELPER_3MF_PACKAGE_H

#include <zip.h>

#include "scenes/import/helper/importer.h"

#define PACKAGE_ABSENT UINT32_MAX

typedef enum ResourceKind {
    PACKAGE_OBJECT,
    PACKAGE_BASE_MATERIALS,
    PACKAGE_COLORS,
    PACKAGE_TEXTURE,
    PACKAGE_TEXTURE_COORDINATES,
    PACKAGE_LAYERS /* each entry has one property of each of several groups */
} ResourceKind;

/* An entry of a group of properties. */
typedef struct Property {
    float values[4];    /* an sRGB color with alpha, or U and V */
    Material *material; /* of a base material */
    uint32_t shown;     /* of layers: the entry of the one that is drawn */
} Property;

typedef struct Triangle {
    uint32_t vertices[3];
    uint32_t group, properties[3]; /* the group is an ID, or PACKAGE_ABSENT */
} Triangle;

/* A use of an object, by the build or by another object. */
typedef struct Placement {
    const char *path; /* of the object's part */
    uint32_t id;
    tw_dmat4 transform;
} Placement;

typedef struct Resource {
    ResourceKind kind;
    const char *name, *path; /* the second is that of its part */
    /* The ID of a texture for its coordinates, of the base materials for their mixtures, of the
       group that is drawn for layers, and of the default group for an object. */
    uint32_t source;

    Property *properties;
    size_t property_count;
    Material *material; /* of a texture */
    uint32_t *mixed;    /* the base materials that a mixture's shares are of */
    size_t mixed_count, shown_layer;

    uint32_t default_property;
    bool is_built; /* and not, for one, a slicer's modifier */
    struct aiVector3D *vertices;
    Triangle *triangles;
    Placement *components;
    size_t vertex_count, triangle_count, component_count;
    Part *parts; /* made when the object is first placed */
    size_t part_count;
} Resource;

typedef struct Package {
    Importer *importer;
    zip_t *archive;
    Resource *resources;
    size_t resource_count;
    Table indices; /* of a resource, plus one, by its part and ID */
    Placement *build;
    size_t build_count;
} Package;

/* An XML element, as its start is met. */
typedef struct Element {
    const char *name;
    const unsigned char **attributes; /* as libxml2 has them */
    int attribute_count;
} Element;

/* archive.c: the package is to be closed even if this fails. */
TW_MUST_CHECK bool package_open(Importer *importer, Package *package);
void package_close(Package *package);

/* Gives false, with no error, if the archive lacks the part or it is damaged. */
bool package_read_bytes(Package *package, const char *path, FileBytes *bytes);

/* Calls `visit` for each element of a part, until that fails. */
typedef bool ElementVisitor(void *user, const Element *element);
TW_MUST_CHECK bool package_read_xml(Package *package, const char *path, ElementVisitor *visit,
                                    void *user);

/* An attribute's value, whatever its namespace. It has no zero at its end, and no data if the
   element lacks it. */
FileBytes element_attribute(const Element *element, const char *name);

/* resources.c: reads the root part, and those that it refers to. */
TW_MUST_CHECK bool package_read_models(Package *package);

/* NULL if there is none. The pointer lasts until the next resource is read. */
Resource *package_find(const Package *package, const char *path, uint32_t id);

#endif
