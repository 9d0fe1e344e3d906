/* The elements of a model part: the core specification's, and those of its extensions for materials
   and for production. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/3mf/package.h"

typedef struct PartReader {
    Package *package;
    Importer *importer;
    const char *path;
    bool is_root;
    Resource *open; /* the last resource that was begun */
    const Element *element;
} PartReader;

Resource *package_find(const Package *package, const char *path, uint32_t id) {
    const uint64_t *index = table_find(&package->indices, table_key_of_text(path, id));
    return index ? &package->resources[*index - 1] : NULL;
}

static char *text(const PartReader *reader, const char *name) {
    const FileBytes value = element_attribute(reader->element, name);
    return importer_copy(reader->importer, value.data, value.size);
}

/* NaN if it is absent or no number. */
static double number(const PartReader *reader, const char *name) {
    const FileBytes value = element_attribute(reader->element, name);
    char copy[64], *end;
    if (!value.size || value.size >= sizeof copy) return NAN;
    memcpy(copy, value.data, value.size);
    copy[value.size] = 0;
    const double parsed = strtod(copy, &end);
    return end > copy && !end[strspn(end, " ")] ? parsed : NAN;
}

static uint32_t as_index(double value) {
    return value >= 0 && value < PACKAGE_ABSENT ? (uint32_t)value : PACKAGE_ABSENT;
}

static uint32_t index_or(const PartReader *reader, const char *name, uint32_t fallback) {
    const uint32_t index = as_index(number(reader, name));
    return index == PACKAGE_ABSENT ? fallback : index;
}

/* Takes the next number of a list, or NaN. */
static double take_number(char **cursor) {
    const char *start = *cursor;
    const double value = strtod(start, cursor);
    return *cursor > start ? value : NAN;
}

static bool damaged(const PartReader *reader, const char *problem) {
    return IMPORT_FAIL(reader->importer, "damaged: %s: a <%s> %s", reader->path,
                       reader->element->name, problem);
}

static Resource *begin(PartReader *reader, ResourceKind kind, const char *source) {
    Package *package = reader->package;
    reader->open = IMPORT_APPEND(reader->importer, package->resources, package->resource_count);
    *reader->open = (Resource){.kind = kind,
                               .name = text(reader, "name"),
                               .path = reader->path,
                               .source = index_or(reader, source, PACKAGE_ABSENT)};
    const uint64_t key = table_key_of_text(reader->path, index_or(reader, "id", PACKAGE_ABSENT));
    *(uint64_t *)importer_need(reader->importer, table_at(&package->indices, key)) =
        package->resource_count;
    return reader->open;
}

static Property *add_property(const PartReader *reader) {
    return IMPORT_APPEND(reader->importer, reader->open->properties, reader->open->property_count);
}

static Material *add_material(const PartReader *reader, const char *name) {
    Material *material = importer_allocate(reader->importer, 1, sizeof *material);
    material->phong = phong_default(name);
    return material;
}

/* #RRGGBB or #RRGGBBAA */
static bool read_color(const PartReader *reader, const char *name, float rgba[4]) {
    const char *value = text(reader, name);
    const size_t digits = *value == '#' ? strspn(value + 1, "0123456789abcdefABCDEF") : 0;
    if (digits != 6 && digits != 8) return damaged(reader, "has no color such as #RRGGBB");
    unsigned long bits = strtoul(value + 1, NULL, 16);
    if (digits == 6) bits = bits << 8 | UINT8_MAX;
    for (int i = 3; i >= 0; i--, bits >>= 8) rgba[i] = (float)(bits & UINT8_MAX) / UINT8_MAX;
    return true;
}

static bool read_base(PartReader *reader) {
    Property *base = add_property(reader);
    if (!read_color(reader, "displaycolor", base->values)) return false;
    base->material = add_material(reader, text(reader, "name"));
    for (int i = 0; i < 3; i++)
        base->material->phong.diffuse[i] = (float)tw_srgb_to_linear(base->values[i]);
    base->material->phong.opacity = base->values[3];
    return true;
}

static bool read_group_color(PartReader *reader) {
    return read_color(reader, "color", add_property(reader)->values);
}

static bool read_coordinate(PartReader *reader) {
    *add_property(reader) =
        (Property){.values = {(float)number(reader, "u"), (float)number(reader, "v")}};
    return true;
}

static tw_wrap wrap_of(const char *style) {
    return !strcmp(style, "mirror")            ? TW_WRAP_MIRROR
           : !*style || !strcmp(style, "wrap") ? TW_WRAP_REPEAT
                                               : TW_WRAP_CLAMP;
}

static bool begin_texture(PartReader *reader) {
    Importer *importer = reader->importer;
    const char *path = text(reader, "path");
    Material *material = add_material(reader, model_base_name(path));
    begin(reader, PACKAGE_TEXTURE, "")->material = material;
    FileBytes bytes;
    if (!package_read_bytes(reader->package, path, &bytes)) {
        MODEL_MISS(&importer->reader, "the texture %s: it is not in the archive, or is damaged",
                   path);
        return true;
    }
    *IMPORT_APPEND(importer, importer->embedded, importer->embedded_count) =
        (EmbeddedFile){path, bytes};
    PhongMap *map = &material->phong.maps[PHONG_DIFFUSE];
    map->file = path;
    map->wrap[0] = wrap_of(text(reader, "tilestyleu"));
    map->wrap[1] = wrap_of(text(reader, "tilestylev"));
    return true;
}

static bool begin_mixtures(PartReader *reader) {
    Resource *group = begin(reader, PACKAGE_COLORS, "matid");
    char *list = text(reader, "matindices");
    for (double index; !isnan(index = take_number(&list));)
        *IMPORT_APPEND(reader->importer, group->mixed, group->mixed_count) = as_index(index);
    return true;
}

/* A mixture of base materials shows the mean of their colors. */
static bool read_mixture(PartReader *reader) {
    const Resource *group = reader->open;
    const Resource *bases = package_find(reader->package, reader->path, group->source);
    char *list = text(reader, "values");
    double sums[3] = {0}, total = 0;
    for (size_t i = 0; i < group->mixed_count; i++) {
        if (!bases || group->mixed[i] >= bases->property_count)
            return damaged(reader, "mixes a material that does not exist");
        const double share = fmax(take_number(&list), 0);
        for (int k = 0; k < 3; k++) sums[k] += share * bases->properties[group->mixed[i]].values[k];
        total += share;
    }
    Property *mixture = add_property(reader);
    for (int k = 0; total > 0 && k < 3; k++) mixture->values[k] = (float)(sums[k] / total);
    return true;
}

/* Only the top layer is drawn. */
static bool begin_layers(PartReader *reader) {
    Resource *group = begin(reader, PACKAGE_LAYERS, "");
    char *list = text(reader, "pids");
    size_t count = 0;
    for (double id; !isnan(id = take_number(&list)); count++) group->source = as_index(id);
    group->shown_layer = count ? count - 1 : 0;
    if (count > 1)
        IMPORT_WARN(reader->importer, "drawing only the top layer of each <multiproperties>");
    return true;
}

static bool read_layers(PartReader *reader) {
    char *list = text(reader, "pindices");
    for (size_t i = 0; i < reader->open->shown_layer; i++) take_number(&list);
    const double index = take_number(&list);
    add_property(reader)->shown = isnan(index) ? 0 : as_index(index);
    return true;
}

static bool begin_object(PartReader *reader) {
    Resource *object = begin(reader, PACKAGE_OBJECT, "pid");
    object->default_property = index_or(reader, "pindex", 0);
    object->is_built = strcmp(text(reader, "type"), "other") != 0;
    if (*object->name) return true;
    object->name = importer_need(reader->importer, pool_print(&reader->importer->reader.pool,
                                                              "object %s", text(reader, "id")));
    return true;
}

static bool read_vertex(PartReader *reader) {
    const double x = number(reader, "x"), y = number(reader, "y"), z = number(reader, "z");
    if (isnan(x + y + z)) return damaged(reader, "lacks a number for x, y or z");
    *IMPORT_APPEND(reader->importer, reader->open->vertices, reader->open->vertex_count) =
        (struct aiVector3D){(float)x, (float)y, (float)z};
    return true;
}

static bool read_triangle(PartReader *reader) {
    static const char *const corners[] = {"v1", "v2", "v3"};
    Resource *object = reader->open;
    Triangle triangle = {.group = object->source};
    for (int i = 0; i < 3; i++) {
        triangle.vertices[i] = index_or(reader, corners[i], PACKAGE_ABSENT);
        if (triangle.vertices[i] >= object->vertex_count)
            return damaged(reader, "uses a vertex that does not exist");
    }
    const uint32_t first = index_or(reader, "p1", PACKAGE_ABSENT);
    if (first != PACKAGE_ABSENT) triangle.group = index_or(reader, "pid", object->source);
    triangle.properties[0] = first == PACKAGE_ABSENT ? object->default_property : first;
    triangle.properties[1] = index_or(reader, "p2", triangle.properties[0]);
    triangle.properties[2] = index_or(reader, "p3", triangle.properties[0]);
    *IMPORT_APPEND(reader->importer, object->triangles, object->triangle_count) = triangle;
    if (element_attribute(reader->element, "paint_color").size ||
        element_attribute(reader->element, "mmu_segmentation").size) {
        IMPORT_WARN(reader->importer, "drawing without the colors that were painted in a slicer");
    }
    return true;
}

/* A transform is twelve numbers: the three axes, and then the origin. */
static bool read_placement(const PartReader *reader, Placement *placement) {
    const char *path = text(reader, "path");
    *placement = (Placement){*path ? path : reader->path,
                             index_or(reader, "objectid", PACKAGE_ABSENT), tw_dmat4_identity()};
    char *list = text(reader, "transform");
    const bool given = *list;
    for (int i = 0; given && i < 12; i++) {
        placement->transform.m[i % 3][i / 3] = take_number(&list);
        if (!isfinite(placement->transform.m[i % 3][i / 3]))
            return damaged(reader, "has a transform that is not 12 numbers");
    }
    return true;
}

static bool read_component(PartReader *reader) {
    Resource *object = reader->open;
    return read_placement(
        reader, IMPORT_APPEND(reader->importer, object->components, object->component_count));
}

static bool read_item(PartReader *reader) {
    Package *package = reader->package;
    return !reader->is_root ||
           read_placement(reader,
                          IMPORT_APPEND(reader->importer, package->build, package->build_count));
}

static bool begin_bases(PartReader *reader) {
    return begin(reader, PACKAGE_BASE_MATERIALS, "");
}

static bool begin_colors(PartReader *reader) {
    return begin(reader, PACKAGE_COLORS, "");
}

static bool begin_coordinates(PartReader *reader) {
    return begin(reader, PACKAGE_TEXTURE_COORDINATES, "texid");
}

static bool warn_of_element(PartReader *reader) {
    IMPORT_WARN(reader->importer, "drawing without its <%s>, which is not supported",
                reader->element->name);
    /* What lies inside may have the names of the core's elements. */
    if (strcmp(reader->element->name, "beamlattice") != 0) reader->open = NULL;
    return true;
}

static bool visit(void *user, const Element *element) {
    enum { ANYWHERE = -1 };
    static const struct {
        const char *name;
        int within; /* the kind of resource */
        bool (*read)(PartReader *);
    } readers[] = {
        {"triangle", PACKAGE_OBJECT, read_triangle},
        {"vertex", PACKAGE_OBJECT, read_vertex},
        {"component", PACKAGE_OBJECT, read_component},
        {"color", PACKAGE_COLORS, read_group_color},
        {"composite", PACKAGE_COLORS, read_mixture},
        {"tex2coord", PACKAGE_TEXTURE_COORDINATES, read_coordinate},
        {"multi", PACKAGE_LAYERS, read_layers},
        {"base", PACKAGE_BASE_MATERIALS, read_base},
        {"object", ANYWHERE, begin_object},
        {"basematerials", ANYWHERE, begin_bases},
        {"colorgroup", ANYWHERE, begin_colors},
        {"compositematerials", ANYWHERE, begin_mixtures},
        {"texture2d", ANYWHERE, begin_texture},
        {"texture2dgroup", ANYWHERE, begin_coordinates},
        {"multiproperties", ANYWHERE, begin_layers},
        {"item", ANYWHERE, read_item},
        {"slicestack", ANYWHERE, warn_of_element}, /* its object's mesh may be only a box */
        {"beamlattice", ANYWHERE, warn_of_element},
        {"booleanshape", ANYWHERE, warn_of_element},
        {"displacementmesh", ANYWHERE, warn_of_element},
        {"levelset", ANYWHERE, warn_of_element},
    };
    PartReader *reader = user;
    reader->element = element;
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        if (strcmp(element->name, readers[i].name) != 0) continue;
        const bool in_place = readers[i].within == ANYWHERE ||
                              (reader->open && (int)reader->open->kind == readers[i].within);
        return !in_place || readers[i].read(reader);
    }
    if (strstr(element->name, "displayproperties"))
        IMPORT_WARN(reader->importer, "drawing plain colors: display properties are not supported");
    return true;
}

/* Reads a part unless it has been read. */
static bool read_part(Package *package, const char *path, Table *known) {
    uint64_t *times = importer_need(package->importer, table_at(known, table_key_of_text(path, 0)));
    PartReader reader = {package, package->importer, path, .is_root = known->count == 1};
    return (*times)++ > 0 || package_read_xml(package, path, visit, &reader);
}

static bool find_root(void *user, const Element *element) {
    PartReader *reader = user;
    reader->element = element;
    const char *type = model_base_name(text(reader, "Type")), *target = text(reader, "Target");
    if (reader->path || strcmp(type, "3dmodel") != 0) return true;
    /* Components name the part by its whole path, which this may leave the slash off. */
    reader->path = importer_need(reader->importer, pool_print(&reader->importer->reader.pool, "/%s",
                                                              target + (*target == '/')));
    return true;
}

bool package_read_models(Package *package) {
    PartReader root = {.package = package, .importer = package->importer};
    if (!package_read_xml(package, "/_rels/.rels", find_root, &root)) return false;
    if (!root.path) return IMPORT_FAIL(package->importer, "not 3MF: the archive names no 3D model");
    Table known = {0};
    bool done = read_part(package, root.path, &known);
    for (size_t i = 0; done && i < package->build_count; i++)
        done = read_part(package, package->build[i].path, &known);
    for (size_t i = 0; done && i < package->resource_count; i++) {
        for (size_t k = 0; done && k < package->resources[i].component_count; k++)
            done = read_part(package, package->resources[i].components[k].path, &known);
    }
    free(known.entries);
    return done;
}
