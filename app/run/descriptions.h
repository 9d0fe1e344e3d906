/* What people are told that a draw, a texture or an attachment is. Control characters in users'
   names become spaces. */
#ifndef APP_RUN_DESCRIPTIONS_H
#define APP_RUN_DESCRIPTIONS_H

#include "base/names.h"
#include "runner/runner.h"

/* Such as "column, part 2" and "marble", or "node 3" if it has no name. */
typedef struct ObjectNames {
    char node[112], material[96];
} ObjectNames;

ObjectNames object_names(const DrawName *name);

typedef struct Description {
    char text[128];
} Description;

/* Such as "2.14". Both numbers count from 1, as in --draw. */
Description describe_place(DrawPlace place);

/* Such as "1024x1024 BC7, 11 levels". */
Description describe_texture(const tw_texture_desc *desc);

/* Its label, or else its description. */
Description name_texture(const tw_texture *texture);

/* Such as "normals, RGBA8: cleared, not stored". */
Description describe_attachment(const PassAttachment *attachment);

const char *format_name(tw_format format);

/* "color0" to "color7", "depth" and "stencil", in the order of pass_attachment. */
extern const NameTable attachment_names;

/* What a frame's cost can be listed by. */
typedef enum BlameKind {
    BLAME_PASSES,
    BLAME_DRAWS,
    BLAME_MATERIALS,
    BLAME_TEXTURES,
    BLAME_SHADERS,
    BLAME_KIND_COUNT
} BlameKind;

extern const NameTable blame_kind_names; /* "pass", "draw" and so on */

#endif
