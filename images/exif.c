/* The orientation that a camera records. EXIF data is a TIFF file within the image's. */
#include <string.h>

#include "images/container.h"

enum { ORIENTATION_TAG = 0x112, ENTRY_SIZE = 12, JPEG_APP1 = 0xE1, JPEG_SOS = 0xDA };

static const char exif_prefix[] = "Exif\0";

/* Empty if it does not lie within the file. */
static ImageBytes part_of(ImageBytes file, uint64_t offset, uint64_t size) {
    ImageBytes part;
    return container_slice(file, offset, size, "", &part, NULL) ? part : (ImageBytes){0};
}

static bool has_prefix(ImageBytes data) {
    return data.size >= sizeof exif_prefix && !memcmp(data.data, exif_prefix, sizeof exif_prefix);
}

static ImageBytes find_in_jpeg(ImageBytes file) {
    for (uint64_t at = 2; container_field(file, at, 1, true) == 0xFF;) {
        const uint64_t marker = container_field(file, at + 1, 1, true);
        const uint64_t length = container_field(file, at + 2, 2, true);
        const ImageBytes segment = part_of(file, at + 4, length - 2);
        if (marker == JPEG_APP1 && has_prefix(segment)) return segment;
        if (marker == JPEG_SOS) break;
        at += marker == 0xFF ? 1 : 2 + length;
    }
    return (ImageBytes){0};
}

static ImageBytes find_in_webp(ImageBytes file) {
    for (uint64_t at = 12, size; at + 8 <= file.size; at += 8 + size + size % 2) {
        size = container_field(file, at + 4, 4, false);
        if (memcmp(file.data + at, "EXIF", 4) == 0) return part_of(file, at + 8, size);
    }
    return (ImageBytes){0};
}

ImageOrientation image_orientation(const uint8_t *bytes, size_t size) {
    /* These are EXIF's values 1 to 8. */
    static const ImageOrientation orientations[] = {
        {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
        {true, false, false},  {true, true, false},  {true, true, true},  {true, false, true}};
    const ImageBytes file = {bytes, size};
    const ImageKind kind = container_kind(file);
    ImageBytes tiff = kind == IMAGE_JPEG   ? find_in_jpeg(file)
                      : kind == IMAGE_WEBP ? find_in_webp(file)
                      : kind == IMAGE_PNG  ? png_find_chunk(file, "eXIf")
                                           : (ImageBytes){0};
    if (has_prefix(tiff)) tiff = part_of(tiff, sizeof exif_prefix, tiff.size - sizeof exif_prefix);
    const bool big_endian = container_field(tiff, 0, 1, false) == 'M';
    const uint64_t directory = container_field(tiff, 4, 4, big_endian);
    for (uint64_t i = 0; i < container_field(tiff, directory, 2, big_endian); i++) {
        const uint64_t entry = directory + 2 + i * ENTRY_SIZE;
        const uint64_t value = container_field(tiff, entry + 8, 2, big_endian);
        if (container_field(tiff, entry, 2, big_endian) == ORIENTATION_TAG && value - 1 < 8)
            return orientations[value - 1];
    }
    return orientations[0];
}
