/* What the readers of every model format but glTF share. These formats describe Phong materials,
   and name their textures by whatever path worked on the author's machine. */
#ifndef SCENES_PHONG_READER_H
#define SCENES_PHONG_READER_H

#include "base/pool.h"
#include "base/table.h"
#include "scenes/load_options.h"

typedef struct FileBytes {
    char *data; /* with a zero after the last byte, if it was read from a file */
    size_t size;
} FileBytes;

/* The caller fills in the first group, and leaves the rest zero. */
typedef struct ModelReader {
    const char *path;
    const LoadOptions *options;
    Scene *scene;
    tw_error *error;
    /* Neither gets the model's path. The second is told the name of a missing file and the cause.
     */
    Warnings warnings, missing_files;
    /* Optional: finds an image file inside the model. The bytes stay the caller's. */
    bool (*find_embedded)(const void *user, const char *name, FileBytes *file);
    const void *embedded_user;
    bool keeps_texels; /* of the images that it decodes, for a scene that this process draws */

    uint64_t input_bytes, texel_bytes; /* so far */
    Pool pool;                         /* freed with the reader */
    Table messages;                    /* that were given */
    Table paths, spellings;            /* named_files.c */
    Table images, image_traits;        /* textures.c */
} ModelReader;

void model_reader_free(ModelReader *reader);

/* A message is given once, however often it comes up, and with no control characters. */
void model_tell(ModelReader *reader, const Warnings *sink, const char *format, ...) TW_PRINTF(3, 4);
#define MODEL_WARN(reader, ...) model_tell(reader, &(reader)->warnings, __VA_ARGS__)
#define MODEL_MISS(reader, ...) model_tell(reader, &(reader)->missing_files, __VA_ARGS__)

/* Like file_read, and it counts the bytes as input. */
TW_MUST_CHECK bool model_read_file(ModelReader *reader, const char *path, FileBytes *file,
                                   tw_error *error);

void model_free_file(FileBytes *file);

/* Like text_decode, but a file of nothing but spaces is an error too. */
TW_MUST_CHECK bool model_decode_text(FileBytes *text, tw_error *error);

/* The part of a name after its last slash or backslash. */
const char *model_base_name(const char *name);

/* named_files.c: gives the canonical path of a file that the model names, and tells the options'
   sink of it. The path lasts as long as the reader. NULL comes with the cause alone in `problem`,
   which may be NULL. */
const char *model_find_file(ModelReader *reader, const char *name, tw_error *problem);

#endif
