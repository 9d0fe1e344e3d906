#include "tests/import/archive.h"

#include <zip.h>

static bool add_part(zip_t *archive, const ArchivePart *part) {
    zip_source_t *source = zip_source_buffer(archive, part->bytes, part->size, 0);
    return source && zip_file_add(archive, part->name, source, 0) >= 0;
}

bool archive_write_3mf(const char *path, const ArchivePart *parts, size_t count) {
    static const char relationships[] =
        "<Relationships><Relationship Target='/" ARCHIVE_ROOT_PART "' Id='root' "
        "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>";
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    bool done = archive && add_part(archive, &(ArchivePart){"_rels/.rels", relationships,
                                                            sizeof relationships - 1});
    for (size_t i = 0; done && i < count; i++) done = add_part(archive, &parts[i]);
    return done && zip_close(archive) == 0;
}
