/* When a JPEG's coded data ends early, stb_image carries on with zero bits and reports success. A
   second decoder could tell, but would add half to the time. So stb_image reads through callbacks,
   which put a few zero bytes after each scan. With a whole scan it is done before it needs them,
   and then asks whether the file has ended as it looks for the next marker. With a short scan it
   takes them all for data, and never asks. */
#include <stb_image.h>
#include <string.h>

#include "images/container.h"

enum { PADDING_BYTES = 8 }; /* twice what stb_image reads ahead */
enum { SOF0 = 0xC0, SOF2 = 0xC2, RST0 = 0xD0, RST7 = 0xD7, EOI = 0xD9, SOS = 0xDA, DRI = 0xDD };

typedef struct JpegReader {
    ImageBytes file;
    size_t at, scan_end;
    size_t frame;         /* where the frame's header lies, at its length */
    uint32_t interval;    /* between restart markers, in coded units; or 0 */
    uint64_t finished[4]; /* for each component, a bit for each coefficient that has all its bits */
    bool in_padding, asked_for_end, lacks_data;
} JpegReader;

static uint32_t field(const JpegReader *reader, size_t at, uint32_t size) {
    return (uint32_t)container_field(reader->file, at, size, true);
}

/* Where the next byte of 0xFF is, or the end. */
static size_t find_prefix(ImageBytes file, size_t at) {
    const uint8_t *found = at < file.size ? memchr(file.data + at, 0xFF, file.size - at) : NULL;
    return found ? (size_t)(found - file.data) : file.size;
}

/* The minimum coded units of the scan whose header's length is at `scan`. A scan of one component
   has a unit for each of its blocks, and the unit of any other spans the most finely sampled. */
static uint64_t count_units(const JpegReader *reader, size_t scan) {
    const size_t frame = reader->frame;
    uint64_t units = 1;
    for (uint32_t vertical = 0; vertical < 2; vertical++) {
        uint32_t most = 1, own = 1;
        for (uint32_t i = 0; i < field(reader, frame + 7, 1); i++) {
            const size_t component = frame + 8 + 3 * i;
            const uint32_t sampling = field(reader, component + 1, 1) >> (vertical ? 0 : 4) & 15;
            if (sampling > most) most = sampling;
            if (field(reader, scan + 2, 1) == 1 &&
                field(reader, scan + 3, 1) == field(reader, component, 1))
                own = sampling;
        }
        units *= (field(reader, frame + (vertical ? 3 : 5), 2) * own + 8 * most - 1) / (8 * most);
    }
    return units;
}

/* Whole scans may be missing too, and stb_image would then show memory that it never wrote. */
static void note_coefficients(JpegReader *reader, size_t scan) {
    const size_t count = field(reader, scan + 2, 1), band = scan + 3 + 2 * count;
    uint64_t finished = UINT64_MAX;
    if (field(reader, reader->frame - 1, 1) == SOF2) {
        const uint32_t first = field(reader, band, 1) & 63, last = field(reader, band + 1, 1) & 63;
        const bool has_lowest_bit = (field(reader, band + 2, 1) & 15) == 0;
        finished = has_lowest_bit ? UINT64_MAX << first & UINT64_MAX >> (63 - last) : 0;
    }
    for (size_t component = 0; component < 4; component++) {
        for (size_t i = 0; i < count; i++) {
            if (field(reader, scan + 3 + 2 * i, 1) ==
                field(reader, reader->frame + 8 + 3 * component, 1))
                reader->finished[component] |= finished;
        }
    }
}

/* stb_image also stops without complaint where a restart marker is due, so those are counted. */
static size_t pass_over_scan(JpegReader *reader, size_t scan) {
    note_coefficients(reader, scan);
    uint64_t intervals = 1;
    size_t at = scan + field(reader, scan, 2);
    for (; (at = find_prefix(reader->file, at)) < reader->file.size; at++) {
        const uint32_t marker = field(reader, at + 1, 1);
        const bool restarts = marker >= RST0 && marker <= RST7;
        if (marker && marker != 0xFF && !restarts) break;
        intervals += restarts;
    }
    while (at > scan && field(reader, at - 1, 1) == 0xFF)
        at--; /* bytes that fill before a marker */
    reader->lacks_data |=
        reader->interval && intervals * reader->interval < count_units(reader, scan);
    return at;
}

/* Where the next scan's coded data ends; SIZE_MAX if there is no more. */
static size_t find_scan_end(JpegReader *reader, size_t at) {
    while ((at = find_prefix(reader->file, at)) < reader->file.size) {
        const uint32_t marker = field(reader, ++at, 1);
        if (marker == 0xFF) continue;
        if (marker == EOI) break;
        at++;
        if (marker == SOS) return pass_over_scan(reader, at);
        if (marker >= SOF0 && marker <= SOF2) reader->frame = at;
        if (marker == DRI) reader->interval = field(reader, at + 2, 2);
        at += field(reader, at, 2);
    }
    return SIZE_MAX;
}

static int read_bytes(void *user, char *bytes, int room) {
    JpegReader *reader = user;
    if (reader->in_padding) {
        reader->lacks_data |= !reader->asked_for_end;
        reader->in_padding = false;
        reader->scan_end = find_scan_end(reader, reader->at);
    } else if (reader->at >= reader->scan_end && room >= PADDING_BYTES) {
        reader->in_padding = true;
        reader->asked_for_end = false;
        memset(bytes, 0, PADDING_BYTES);
        return PADDING_BYTES;
    }
    const size_t end = reader->scan_end < reader->file.size ? reader->scan_end : reader->file.size;
    const size_t left = end > reader->at ? end - reader->at : 0;
    const size_t count = left < (size_t)room ? left : (size_t)room;
    memcpy(bytes, reader->file.data + reader->at, count);
    reader->at += count;
    return (int)count;
}

static void skip_bytes(void *user, int count) {
    JpegReader *reader = user;
    const size_t left = reader->file.size - reader->at;
    reader->at += (size_t)count < left ? (size_t)count : left;
}

static int is_at_end(void *user) {
    JpegReader *reader = user;
    reader->asked_for_end = true;
    return reader->at == reader->file.size;
}

uint8_t *jpeg_load(ImageBytes file, int *width, int *height, const char **damage) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    JpegReader reader = {.file = file};
    reader.scan_end = find_scan_end(&reader, 2);
    int channels;
    uint8_t *texels = stbi_load_from_callbacks(&callbacks, &reader, width, height, &channels, 4);
    for (uint32_t i = 0; texels && i < 4 && i < field(&reader, reader.frame + 7, 1); i++)
        reader.lacks_data |= reader.finished[i] != UINT64_MAX;
    if (!reader.lacks_data) return texels;
    stbi_image_free(texels);
    *damage = "part of its data is missing";
    return NULL;
}
