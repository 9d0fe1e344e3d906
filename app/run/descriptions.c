#include "app/run/descriptions.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "device/describe.h"

/* Returns its length. */
static size_t write_name(char *text, size_t size, const char *name, const char *noun,
                         uint32_t index) {
    if (!name || !*name) return (size_t)snprintf(text, size, "%s %u", noun, index);
    size_t length = strnlen(name, size - 1);
    /* A name that is too long ends at a whole character. */
    while (length && ((unsigned char)name[length] & 0xC0) == 0x80) length--;
    snprintf(text, size, "%.*s", (int)length, name);
    text_scrub(text, ' ', "");
    return strlen(text);
}

ObjectNames object_names(const DrawName *name) {
    ObjectNames names = {"full-screen step", "-"};
    if (name->full_screen) return names;
    const size_t length = write_name(names.node, sizeof names.node - sizeof ", part 4294967295",
                                     name->object, "node", name->object_number);
    if (name->part)
        snprintf(names.node + length, sizeof names.node - length, ", part %u", name->part);
    write_name(names.material, sizeof names.material, name->material, "material",
               name->material_number);
    return names;
}

Description describe_place(DrawPlace place) {
    Description made;
    snprintf(made.text, sizeof made.text, "%u.%u", place.pass + 1, place.draw + 1);
    return made;
}

const char *format_name(tw_format format) {
#define NAMED(id) [TW_FORMAT_##id] = #id
    static const char *const names[TW_FORMAT_COUNT] = {
        NAMED(RGBA8_SRGB),  NAMED(RGBA8),        NAMED(RGB10_A2),    NAMED(RG16F),
        NAMED(RGBA16F),     NAMED(R32F),         NAMED(BGRA8_SRGB),  NAMED(BGRA8),
        NAMED(R8),          NAMED(R8_SNORM),     NAMED(R8_UINT),     NAMED(R8_SINT),
        NAMED(RG8),         NAMED(RG8_SNORM),    NAMED(RG8_UINT),    NAMED(RG8_SINT),
        NAMED(RGBA8_SNORM), NAMED(RGBA8_UINT),   NAMED(RGBA8_SINT),  NAMED(R16),
        NAMED(R16_SNORM),   NAMED(R16_UINT),     NAMED(R16_SINT),    NAMED(R16F),
        NAMED(RG16),        NAMED(RG16_SNORM),   NAMED(RG16_UINT),   NAMED(RG16_SINT),
        NAMED(RGBA16),      NAMED(RGBA16_SNORM), NAMED(RGBA16_UINT), NAMED(RGBA16_SINT),
        NAMED(R32_UINT),    NAMED(R32_SINT),     NAMED(RG32_UINT),   NAMED(RG32_SINT),
        NAMED(RG32F),       NAMED(RGB32_UINT),   NAMED(RGB32_SINT),  NAMED(RGB32F),
        NAMED(RGBA32_UINT), NAMED(RGBA32_SINT),  NAMED(RGBA32F),     NAMED(RGB10_A2_UINT),
        NAMED(B5_G6_R5),    NAMED(BGR5_A1),      NAMED(ARGB4),       NAMED(RG11_B10F),
        NAMED(RGB9_E5),
    };
#undef NAMED
    return names[format ? format : TW_FORMAT_RGBA8_SRGB];
}

static const char *codec_name(tw_codec codec) {
#define NAMED(id) [TW_CODEC_##id] = #id
    static const char *const names[] = {
        NAMED(ASTC),     NAMED(ETC2_RGB), NAMED(ETC2_RGB_A1), NAMED(ETC2_RGBA), NAMED(EAC_R11),
        NAMED(EAC_RG11), NAMED(BC4),      NAMED(BC5),         NAMED(BC1_RGB),   NAMED(BC1_RGBA),
        NAMED(BC2),      NAMED(BC3),      NAMED(BC7),         NAMED(BC6H),      NAMED(BC6H_SIGNED),
    };
#undef NAMED
    return names[codec];
}

static void TW_PRINTF(2, 3) append(Description *made, const char *format, ...) {
    const size_t used = strlen(made->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made->text + used, sizeof made->text - used, format, arguments);
    va_end(arguments);
}

Description describe_texture(const tw_texture_desc *desc) {
    const tw_compression *compression = &desc->compression;
    Description made = {""};
    append(&made, "%ux%u %s", desc->width, desc->height,
           compression->codec ? codec_name(compression->codec) : format_name(desc->format));
    if (compression->codec == TW_CODEC_ASTC)
        append(&made, " %dx%d", compression->block_width, compression->block_height);
    if (desc->layers > 1)
        append(&made, ", %u %s", desc->layers, desc->shape == TW_SHAPE_CUBE ? "faces" : "layers");
    if (desc->level_count > 1) append(&made, ", %u levels", desc->level_count);
    if (desc->samples > 1) append(&made, ", %u samples", desc->samples);
    return made;
}

Description name_texture(const tw_texture *texture) {
    const tw_texture_desc desc = texture_describe(texture_base(texture));
    Description made = describe_texture(&desc);
    if (*tw_texture_label(texture))
        write_name(made.text, sizeof made.text, tw_texture_label(texture), "", 0);
    return made;
}

Description describe_attachment(const PassAttachment *attachment) {
    const tw_texture *texture = attachment->image.texture;
    const bool is_labeled = texture && *tw_texture_label(texture);
    Description made = {""};
    append(&made, "%.40s%s%s: %s, %s", is_labeled ? name_texture(texture).text : "",
           is_labeled ? ", " : "", format_name(attachment->format),
           attachment->load == TW_LOAD_KEEP ? "loaded" : "cleared",
           texture && attachment->store == TW_STORE_KEEP ? "stored" : "not stored");
    return made;
}

static const char *const attachment_words[PASS_ATTACHMENT_COUNT] = {
    "color0", "color1", "color2", "color3", "color4",
    "color5", "color6", "color7", "depth",  "stencil",
};
_Static_assert(TW_MAX_COLORS == 8, "each color has a word");
const NameTable attachment_names = {"attachment", PASS_ATTACHMENT_COUNT, names_describe_word,
                                    attachment_words};

static const char *const blame_words[BLAME_KIND_COUNT] = {"pass", "draw", "material", "texture",
                                                          "shader"};
const NameTable blame_kind_names = {"kind of row", BLAME_KIND_COUNT, names_describe_word,
                                    blame_words};
