/* The archive, and its XML as a stream of elements, since a tree of a large mesh would not fit in
   memory. */
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/3mf/package.h"

/* libxml2 gives these for each attribute. */
enum { ATTRIBUTE_NAME, ATTRIBUTE_START = 3, ATTRIBUTE_END, ATTRIBUTE_FIELDS };

typedef struct Stream {
    xmlParserCtxt *parser;
    ElementVisitor *visit;
    void *user;
    bool refused;
} Stream;

bool package_open(Importer *importer, Package *package) {
    *package = (Package){.importer = importer};
    zip_source_t *source = importer_need(
        importer, zip_source_buffer_create(importer->file.data, importer->file.size, 0, NULL));
    package->archive = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (package->archive) return true;
    zip_source_free(source);
    return IMPORT_FAIL(importer, "truncated, or not 3MF: it is not a whole ZIP archive");
}

void package_close(Package *package) {
    if (package->archive) zip_discard(package->archive);
    free(package->indices.entries);
}

/* A part's path starts with a slash, and its name in the archive does not. */
static const char *entry_name(const char *path) {
    return path + (*path == '/');
}

bool package_read_bytes(Package *package, const char *path, FileBytes *bytes) {
    enum { MOST_DEFLATE_RATIO = 1032 };
    zip_stat_t status;
    if (zip_stat(package->archive, entry_name(path), ZIP_FL_NOCASE, &status) != 0 ||
        status.size / MOST_DEFLATE_RATIO > package->importer->file.size) {
        return false;
    }
    zip_file_t *file = zip_fopen_index(package->archive, status.index, 0);
    if (!file) return false;
    *bytes = (FileBytes){importer_allocate(package->importer, status.size + 1, 1), status.size};
    const bool done = zip_fread(file, bytes->data, status.size) == (zip_int64_t)status.size;
    zip_fclose(file);
    return done;
}

static int read_block(void *file, char *buffer, int size) {
    return (int)zip_fread(file, buffer, (zip_uint64_t)size);
}

static void start_element(void *user, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int defaulted_count, const xmlChar **attributes) {
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    Stream *stream = user;
    if (stream->visit(stream->user, &(Element){(const char *)name, attributes, attribute_count}))
        return;
    stream->refused = true;
    xmlStopParser(stream->parser);
}

bool package_read_xml(Package *package, const char *path, ElementVisitor *visit, void *user) {
    Importer *importer = package->importer;
    zip_file_t *file = zip_fopen(package->archive, entry_name(path), ZIP_FL_NOCASE);
    if (!file) {
        return IMPORT_FAIL(importer, "damaged, or not 3MF: its part %s: %s", path,
                           zip_strerror(package->archive));
    }
    /* With no other handler, entities cannot be declared and nothing else is loaded. */
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC, .startElementNs = start_element};
    Stream stream = {.visit = visit, .user = user};
    stream.parser =
        importer_need(importer, xmlCreateIOParserCtxt(&handler, &stream, read_block, NULL, file,
                                                      XML_CHAR_ENCODING_NONE));
    xmlCtxtUseOptions(stream.parser, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    xmlParseDocument(stream.parser);
    bool done = !stream.refused;
    if (done && zip_error_code_zip(zip_file_get_error(file)) != ZIP_ER_OK) {
        done = IMPORT_FAIL(importer, "damaged: its part %s: %s", path, zip_file_strerror(file));
    } else if (done && !stream.parser->wellFormed) {
        const xmlError *problem = xmlCtxtGetLastError(stream.parser);
        done = IMPORT_FAIL(importer, "damaged: %s, line %d: %s", path, problem ? problem->line : 0,
                           problem && problem->message ? problem->message : "it is not XML");
    }
    xmlFreeParserCtxt(stream.parser);
    zip_fclose(file);
    return done;
}

FileBytes element_attribute(const Element *element, const char *name) {
    const xmlChar **own = element->attributes;
    for (int i = 0; i < element->attribute_count; i++, own += ATTRIBUTE_FIELDS) {
        if (strcmp((const char *)own[ATTRIBUTE_NAME], name) != 0) continue;
        return (FileBytes){(char *)own[ATTRIBUTE_START],
                           (size_t)(own[ATTRIBUTE_END] - own[ATTRIBUTE_START])};
    }
    return (FileBytes){0};
}
