#include "scenes/import/helper/collada/document.h"

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

bool collada_is(const xmlNode *element, const char *name) {
    return element && element->type == XML_ELEMENT_NODE &&
           !strcmp((const char *)element->name, name);
}

xmlNode *collada_find(xmlNode *first, const char *name) {
    while (first && !collada_is(first, name)) first = first->next;
    return first;
}

xmlNode *collada_child(const xmlNode *element, const char *name) {
    return element ? collada_find(element->children, name) : NULL;
}

xmlNode *collada_next(const xmlNode *top, const xmlNode *element) {
    xmlNode *next = xmlFirstElementChild((xmlNode *)element);
    for (; !next && element != top; element = element->parent)
        next = xmlNextElementSibling((xmlNode *)element);
    return next;
}

xmlNode *collada_below(const xmlNode *top, const char *name) {
    COLLADA_EACH_BELOW (element, top) {
        if (collada_is(element, name)) return element;
    }
    return NULL;
}

/* A child comes before any deeper element, since each nested node repeats the same scoped IDs. */
xmlNode *collada_with_sid(const xmlNode *top, const char *sid) {
    xmlNode *child = xmlFirstElementChild((xmlNode *)top);
    for (; child; child = xmlNextElementSibling(child)) {
        if (!strcmp(collada_attribute(child, "sid"), sid)) return child;
    }
    COLLADA_EACH_BELOW (element, top) {
        if (!strcmp(collada_attribute(element, "sid"), sid)) return element;
    }
    return NULL;
}

static const char *first_text(const xmlNode *first) {
    while (first && first->type != XML_TEXT_NODE) first = first->next;
    return first && first->content ? (const char *)first->content : "";
}

const char *collada_attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *own = element ? element->properties : NULL; own; own = own->next) {
        if (!strcmp((const char *)own->name, name)) return first_text(own->children);
    }
    return "";
}

const char *collada_text(const xmlNode *element) {
    const char *text = first_text(element ? element->children : NULL);
    return text + strspn(text, SPACES);
}

xmlNode *collada_by_id(const ColladaDocument *document, const char *id) {
    const uint64_t *index = table_find(&document->ids, table_key_of_text(id + (*id == '#'), 0));
    return index ? document->elements[*index - 1] : NULL;
}

xmlNode *collada_follow(const ColladaDocument *document, const xmlNode *element,
                        const char *attribute) {
    return collada_by_id(document, collada_attribute(element, attribute));
}

xmlNode *collada_input(const ColladaDocument *document, const xmlNode *element,
                       const char *semantic) {
    COLLADA_EACH (input, element, "input") {
        if (!strcmp(collada_attribute(input, "semantic"), semantic))
            return collada_follow(document, input, "source");
    }
    return NULL;
}

/* Of two elements with one ID, the first keeps it. */
static void index_element(ColladaDocument *document, xmlNode *element) {
    Importer *importer = document->importer;
    const char *id = collada_attribute(element, "id");
    if (!*id) return;
    uint64_t *index = importer_need(importer, table_at(&document->ids, table_key_of_text(id, 0)));
    if (*index) return;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    *IMPORT_APPEND(importer, document->elements, document->element_count) = element;
    *index = document->element_count;
}

const char *collada_give_id(ColladaDocument *document, xmlNode *element) {
    char id[48];
    size_t number = document->element_count;
    do snprintf(id, sizeof id, "tilewright-%zu", number++);
    while (collada_by_id(document, id));
    importer_need(document->importer, xmlSetProp(element, BAD_CAST "id", BAD_CAST id));
    index_element(document, element);
    return collada_attribute(element, "id");
}

const char *collada_take_word(Importer *importer, const char **cursor) {
    const char *word = *cursor + strspn(*cursor, SPACES);
    *cursor = word + strcspn(word, SPACES);
    return *word ? importer_copy(importer, word, (size_t)(*cursor - word)) : NULL;
}

ColladaValues *collada_values(ColladaDocument *document, xmlNode *element) {
    Importer *importer = document->importer;
    if (element && element->_private) return element->_private;
    ColladaValues *values = importer_allocate(importer, 1, sizeof *values);
    for (const char *at = collada_text(element); *at; at += strspn(at, SPACES)) {
        const size_t length = strcspn(at, SPACES);
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : sizeof word), at);
        /* Some exporters write the decimal mark of the user's language. */
        char *comma = strchr(word, ',');
        if (comma) *comma = '.';
        IMPORT_APPEND(importer, values->numbers, values->count)->value =
            !strcmp(word, "true") ? 1 : strtod(word, NULL);
        at += length;
    }
    if (element) element->_private = values;
    return values;
}

xmlNode *collada_geometry_of(const ColladaDocument *document, const xmlNode *instance) {
    xmlNode *drawn = collada_follow(document, instance, "url");
    if (collada_is(drawn, "controller"))
        drawn = collada_follow(document, collada_child(drawn, "skin"), "source");
    return collada_is(drawn, "geometry") ? drawn : NULL;
}

bool collada_open(Importer *importer, ColladaDocument *document) {
    *document = (ColladaDocument){.importer = importer};
    FileBytes *file = &importer->file;
    if (!model_decode_text(file, importer->error)) return false;
    if (file->size > INT_MAX)
        return IMPORT_FAIL(importer, "Collada files over 2 GiB cannot be read");
    /* Exporters write stray ampersands and bytes, so errors are passed over. Then only the missing
       end shows that a file is cut short. Nothing outside the file is loaded. */
    if (!strstr(file->data, "</COLLADA")) {
        return IMPORT_FAIL(importer, "truncated, or not Collada: it does not end with </COLLADA>");
    }
    const size_t blank = strspn(file->data, SPACES);
    document->xml = xmlReadMemory(
        file->data + blank, (int)(file->size - blank), NULL, NULL,
        XML_PARSE_RECOVER | XML_PARSE_HUGE | XML_PARSE_NONET | XML_PARSE_NOBLANKS |
            XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    document->root = xmlDocGetRootElement(document->xml);
    if (!collada_is(document->root, "COLLADA")) {
        return IMPORT_FAIL(importer, "damaged, or not Collada: its first element is not <COLLADA>");
    }
    COLLADA_EACH_BELOW (element, document->root) index_element(document, element);
    const xmlNode *chosen =
        collada_child(collada_child(document->root, "scene"), "instance_visual_scene");
    document->scene = collada_follow(document, chosen, "url");
    if (!collada_is(document->scene, "visual_scene"))
        document->scene = collada_below(document->root, "visual_scene");
    return document->scene ||
           IMPORT_FAIL(importer, "damaged, or only a library: it has no <visual_scene>");
}

void collada_close(ColladaDocument *document) {
    xmlFreeDoc(document->xml);
    free(document->ids.entries);
}
