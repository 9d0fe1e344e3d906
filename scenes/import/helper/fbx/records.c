#include "scenes/import/helper/fbx/records.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define BINARY_MAGIC "Kaydara FBX Binary"
#define WORD_ENDS " \t\n,{}:;\""

enum {
    HIDDEN_MARK = '_',
    MAX_NESTING = 64,
    ENDIAN_FLAG_AT = 22,
    HEADER_SIZE = 27,
    WIDE_OFFSETS_VERSION = 7500,
    ARRAY_HEADER_SIZE = 13, /* a type, and 32 bits each of count, compression and size */
    MOST_DEFLATE_RATIO = 1032
};

/* The records that are being filled, from the outermost. */
typedef struct Nesting {
    struct {
        FbxRecord **link; /* where the next one goes */
        size_t end;       /* in a binary file */
    } levels[MAX_NESTING];
    int depth;
} Nesting;

static FbxRecord *add_record(Importer *importer, Nesting *nesting, FbxRecord content) {
    FbxRecord *record = importer_allocate(importer, 1, sizeof *record);
    *record = content;
    *nesting->levels[nesting->depth].link = record;
    nesting->levels[nesting->depth].link = &record->next;
    return record;
}

static bool enter(Importer *importer, Nesting *nesting, FbxRecord *record, size_t end) {
    if (++nesting->depth == MAX_NESTING) {
        return IMPORT_FAIL(importer, "damaged: its records nest over %d deep", MAX_NESTING);
    }
    record->has_body = true;
    nesting->levels[nesting->depth].link = &record->child;
    nesting->levels[nesting->depth].end = end;
    return true;
}

static char *skip_separators(char *at) {
    for (at += strspn(at, " \t\n,"); *at == ';'; at += strspn(at, " \t\n,"))
        at += strcspn(at, "\n");
    return at;
}

static bool fail_at_line(Importer *importer, const char *place, const char *problem) {
    size_t line = 1;
    for (const char *at = importer->file.data; at < place; at++) line += *at == '\n';
    return IMPORT_FAIL(importer, "damaged, truncated or not FBX: line %zu: %s", line, problem);
}

/* A word before a colon names a record, whose values run up to the next name or brace. */
static bool parse_text(Importer *importer, Nesting *nesting) {
    FbxRecord *open = NULL;
    char *at = skip_separators(importer->file.data);
    while (*at) {
        char *end = *at == '"' ? strchr(at + 1, '"') : at + strcspn(at, WORD_ENDS);
        if (!end) return fail_at_line(importer, at, "a quote is never closed");
        if (*at == '"' || end == at) end++;
        char *colon = end + strspn(end, " \t");
        if (*at == '}') {
            if (nesting->depth-- == 0) return fail_at_line(importer, at, "a brace closes nothing");
            open = NULL;
        } else if (*at != '{' && *colon == ':') {
            open =
                add_record(importer, nesting,
                           (FbxRecord){.name = {at, (size_t)(end - at)}, .values = {colon + 1, 0}});
            end = colon + 1;
        } else if (!open) {
            return fail_at_line(importer, at, "a name and a colon were expected");
        } else if (*at == '{') {
            if (!enter(importer, nesting, open, 0)) return false;
            open = NULL;
        } else {
            open->values.length = (size_t)(end - open->values.start);
        }
        at = skip_separators(end);
    }
    return nesting->depth == 0 || fail_at_line(importer, at, "a brace is never closed");
}

static uint64_t load(const char *bytes, size_t size, FbxEncoding encoding) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | (uint8_t)bytes[encoding == FBX_BIG_ENDIAN ? i : size - 1 - i];
    }
    return value;
}

/* Each record begins with the offset of its end, its count of values, and their size in bytes. A
   list of records ends with its parent, or with one that is all zeros. */
static bool parse_binary(Importer *importer, Nesting *nesting, uint32_t *version) {
    char *bytes = importer->file.data;
    if (importer->file.size < HEADER_SIZE) return IMPORT_FAIL(importer, "truncated in its header");
    const FbxEncoding encoding = bytes[ENDIAN_FLAG_AT] ? FBX_BIG_ENDIAN : FBX_LITTLE_ENDIAN;
    *version = (uint32_t)load(bytes + ENDIAN_FLAG_AT + 1, 4, encoding);
    const size_t word = *version >= WIDE_OFFSETS_VERSION ? 8 : 4, head = 3 * word + 1;
    nesting->levels[0].end = importer->file.size;
    for (size_t at = HEADER_SIZE; nesting->depth >= 0;) {
        const size_t limit = nesting->levels[nesting->depth].end;
        const uint64_t end = limit - at >= head ? load(bytes + at, word, encoding) : 0;
        if (end == 0) {
            at = limit;
            nesting->depth--;
            continue;
        }
        const uint64_t size = load(bytes + at + 2 * word, word, encoding);
        const size_t name_length = (uint8_t)bytes[at + head - 1], values = at + head + name_length;
        if (end > limit || values > end || size > end - values) {
            return IMPORT_FAIL(importer, "damaged or truncated: the record at byte %zu overruns",
                               at);
        }
        FbxRecord *record = add_record(importer, nesting,
                                       (FbxRecord){.name = {bytes + at + head, name_length},
                                                   .values = {bytes + values, size},
                                                   .encoding = encoding});
        if (!enter(importer, nesting, record, end)) return false;
        at = values + size;
    }
    return true;
}

FbxRecord *fbx_parse(Importer *importer, uint32_t *version) {
    FbxRecord *root = importer_allocate(importer, 1, sizeof *root);
    Nesting nesting = {.levels[0].link = &root->child};
    const bool done =
        strncmp(importer->file.data, BINARY_MAGIC, strlen(BINARY_MAGIC)) == 0
            ? parse_binary(importer, &nesting, version)
            : model_decode_text(&importer->file, importer->error) && parse_text(importer, &nesting);
    return done ? root : NULL;
}

bool fbx_text_is(FbxText text, const char *expected) {
    return text.length == strlen(expected) &&
           (!text.length || memcmp(text.start, expected, text.length) == 0);
}

void fbx_hide(FbxText name) {
    *name.start = HIDDEN_MARK;
}

bool fbx_is_hidden(const FbxRecord *record) {
    return record->name.length && *record->name.start == HIDDEN_MARK;
}

FbxRecord *fbx_find(FbxRecord *first, const char *name) {
    while (first && !fbx_text_is(first->name, name)) first = first->next;
    return first;
}

FbxRecord *fbx_child(const FbxRecord *record, const char *name) {
    return record ? fbx_find(record->child, name) : NULL;
}

/* Sets `size` to the length of the value at `start`, with the separators before it. */
static FbxValue text_value(char *start, size_t *size) {
    char *at = skip_separators(start);
    if (*at == '"') {
        const size_t length = strcspn(at + 1, "\"");
        *size = (size_t)(at - start) + length + 2;
        return (FbxValue){FBX_STRING, .text = {at + 1, length}};
    }
    const size_t length = strcspn(at + 1, WORD_ENDS) + 1;
    *size = (size_t)(at - start) + length;
    FbxValue value = {FBX_INTEGER, .text = {at, length}};
    char *end;
    /* An ID may be written with a sign or without, and only its bits matter. */
    value.integer = (int64_t)strtoull(at, &end, 10);
    value.number = (double)value.integer;
    if (end == at + length) return value;
    value.integer = 0;
    value.number = strtod(at, &end);
    value.kind = end > at ? FBX_REAL : FBX_WORD;
    return value;
}

/* The bytes in a number of a type, or 0 if that is no number's type. */
static size_t number_size(char type) {
    switch (type) {
    case 'B':
    case 'C':
    case 'Z':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'L':
    case 'D':
        return 8;
    default:
        return 0;
    }
}

static FbxValue binary_number(char type, const char *bytes, FbxEncoding encoding) {
    const uint64_t bits = load(bytes, number_size(type), encoding);
    FbxValue value = {.kind = FBX_REAL};
    if (type == 'D') {
        memcpy(&value.number, &bits, sizeof bits);
    } else if (type == 'F') {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        value.number = single;
    } else {
        value.kind = FBX_INTEGER;
        value.integer = type == 'Y' ? (int16_t)bits : type == 'I' ? (int32_t)bits : (int64_t)bits;
        value.number = (double)value.integer;
    }
    return value;
}

/* An array's type is that of its numbers, in lower case. */
static char element_type(char array_type) {
    return (char)(array_type ^ ('a' - 'A'));
}

/* The caller drops a value whose size is more than there is. */
static FbxValue binary_value(FbxText rest, FbxEncoding encoding, size_t *size) {
    char *at = rest.start;
    *size = 1 + number_size(*at);
    if (*size > 1 && *size <= rest.length) return binary_number(*at, at + 1, encoding);
    if ((*at == 'S' || *at == 'R') && rest.length >= 5) {
        *size = 5 + load(at + 1, 4, encoding);
        return (FbxValue){*at == 'S' ? FBX_STRING : FBX_BYTES, .text = {at + 5, *size - 5}};
    }
    if (number_size(element_type(*at)) && rest.length >= ARRAY_HEADER_SIZE) {
        *size = ARRAY_HEADER_SIZE + load(at + 9, 4, encoding);
        return (FbxValue){FBX_ARRAY, .text = {at, *size}};
    }
    *size = SIZE_MAX;
    return (FbxValue){0};
}

FbxValue fbx_take_value(FbxRecord *rest) {
    if (!rest->values.length) return (FbxValue){0};
    size_t size;
    const FbxValue value = rest->encoding == FBX_TEXT
                               ? text_value(rest->values.start, &size)
                               : binary_value(rest->values, rest->encoding, &size);
    if (size > rest->values.length) {
        rest->values.length = 0;
        return (FbxValue){0};
    }
    rest->values = (FbxText){rest->values.start + size, rest->values.length - size};
    return value;
}

FbxValue fbx_value(const FbxRecord *record, size_t index) {
    if (!record) return (FbxValue){0};
    FbxRecord rest = *record;
    while (index--) fbx_take_value(&rest);
    return fbx_take_value(&rest);
}

FbxValue fbx_field(const FbxRecord *record, const char *name) {
    return fbx_value(fbx_child(record, name), 0);
}

static FbxNumbers decode_array(Importer *importer, FbxText array, FbxEncoding encoding) {
    const char type = element_type(*array.start), *bytes = array.start + ARRAY_HEADER_SIZE;
    const size_t count = load(array.start + 1, 4, encoding), width = number_size(type);
    uLongf size = array.length - ARRAY_HEADER_SIZE;
    if (load(array.start + 5, 4, encoding) != 0 && count * width <= size * MOST_DEFLATE_RATIO) {
        Bytef *inflated = importer_allocate(importer, count * width, 1);
        const uLong stored = size;
        size = count * width;
        if (uncompress(inflated, &size, (const Bytef *)bytes, stored) != Z_OK) size = 0;
        bytes = (const char *)inflated;
    }
    if (size < count * width) return (FbxNumbers){0};
    double *values = importer_allocate(importer, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = binary_number(type, bytes + i * width, encoding).number;
    return (FbxNumbers){values, count};
}

FbxNumbers fbx_numbers(Importer *importer, const FbxRecord *record) {
    FbxNumbers numbers = {0};
    if (!record) return numbers;
    /* As text, an array is `*COUNT { a: VALUES }`. */
    const FbxRecord *list = fbx_child(record, "a");
    FbxRecord rest = list ? *list : *record;
    for (FbxValue value; (value = fbx_take_value(&rest)).kind != FBX_ABSENT;) {
        if (value.kind == FBX_ARRAY) return decode_array(importer, value.text, record->encoding);
        if (value.kind != FBX_INTEGER && value.kind != FBX_REAL) break;
        *IMPORT_APPEND(importer, numbers.values, numbers.count) = value.number;
    }
    return numbers;
}
