#include "scenes/phong/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_WARNINGS = 1000 };

void model_reader_free(ModelReader *reader) {
    pool_free(&reader->pool);
    free(reader->messages.entries);
    free(reader->paths.entries);
    free(reader->spellings.entries);
    free(reader->images.entries);
    free(reader->image_traits.entries);
}

void model_tell(ModelReader *reader, const Warnings *sink, const char *format, ...) {
    /* A missing file may be an error, so none is passed over. */
    if (reader->messages.count >= MAX_WARNINGS && sink != &reader->missing_files) return;
    char text[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_scrub(text, ' ', "");
    uint64_t *times = table_at(&reader->messages, table_key_of_text(text, 0));
    if (!times || (*times)++ == 0) warnings_add(sink, "%s", text);
}

bool model_read_file(ModelReader *reader, const char *path, FileBytes *file, tw_error *error) {
    uint8_t *data;
    const bool done = file_read(path, &data, &file->size, error);
    file->data = (char *)data;
    reader->input_bytes += file->size;
    return done;
}

void model_free_file(FileBytes *file) {
    free(file->data);
    *file = (FileBytes){0};
}

/* No-break spaces stay, since they may be part of a file's name. */
bool model_decode_text(FileBytes *text, tw_error *error) {
    return text_decode(&text->data, &text->size, error) &&
           (text->data[strspn(text->data, " \n")] ||
            TW_FAIL(error, TW_ERROR_INVALID, "the file is empty, or is not text"));
}

const char *model_base_name(const char *name) {
    const char *base = name + strlen(name);
    while (base > name && base[-1] != '/' && base[-1] != '\\') base--;
    return base;
}
