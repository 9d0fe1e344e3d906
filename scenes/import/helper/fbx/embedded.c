/* The image files that an FBX file holds. assimp reads only those of the materials that it uses,
   which leaves out the materials of instances. */
#include <resolv.h>

#include "scenes/import/helper/fbx/document.h"

/* Text has a file as base64, in one string or in several that are each padded. */
static FileBytes decode_strings(Importer *importer, FbxRecord rest) {
    const size_t room = rest.values.length;
    FileBytes bytes = {importer_allocate(importer, room + 1, 1), 0};
    for (FbxValue value; (value = fbx_take_value(&rest)).kind == FBX_STRING;) {
        const int size = b64_pton(importer_copy(importer, value.text.start, value.text.length),
                                  (uint8_t *)bytes.data + bytes.size, room - bytes.size);
        if (size < 0) return (FileBytes){0};
        bytes.size += (size_t)size;
    }
    return bytes;
}

static FileBytes read_content(Importer *importer, const FbxRecord *content) {
    if (content->encoding == FBX_TEXT) return decode_strings(importer, *content);
    const FbxText bytes = fbx_value(content, 0).text;
    return (FileBytes){importer_copy(importer, bytes.start, bytes.length), bytes.length};
}

void fbx_take_embedded(FbxDocument *document) {
    Importer *importer = document->importer;
    FBX_EACH (video, fbx_child(document->root, "Objects"), "Video") {
        FbxRecord *content = fbx_child(video, "Content");
        if (!content) continue;
        FbxText name = fbx_field(video, "RelativeFilename").text;
        if (!name.length) name = fbx_field(video, "Filename").text;
        if (!name.length) name = fbx_field(video, "FileName").text;
        const EmbeddedFile file = {importer_copy(importer, name.start, name.length),
                                   read_content(importer, content)};
        if (file.bytes.size)
            *IMPORT_APPEND(importer, importer->embedded, importer->embedded_count) = file;
        fbx_hide(content->name);
    }
}
