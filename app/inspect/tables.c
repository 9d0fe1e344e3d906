#include "app/inspect/tables.h"

#include "app/inspect/probe.h"

/* shaded_at is only right in a frame that runs in order, which the table does not ask for. */
static bool is_column(Overlay counter) {
    return overlay_kind(counter) && counter != (Overlay)TW_COUNTER_SHADED_AT;
}

void tables_write_tile_header(FILE *stream) {
    fputs("frame,backend,column,row", stream);
    for (Overlay counter = 0; counter < OVERLAY_OVERDRAW; counter++) {
        if (is_column(counter)) fprintf(stream, ",%s", overlay_describe(counter).name);
    }
    fputc('\n', stream);
}

void tables_write_tile_rows(FILE *stream, uint32_t frame_number, const InspectedPass *frame) {
    const tw_pixels *picture = &frame->result.pixels;
    for (uint32_t y = 0; frame->result.tiles && y < picture->height; y += COUNTED_TILE) {
        for (uint32_t x = 0; x < picture->width; x += COUNTED_TILE) {
            fprintf(stream, "%u,%s,%u,%u", frame_number,
                    tw_backend_describe(frame->result.backend).name, x / COUNTED_TILE,
                    y / COUNTED_TILE);
            for (Overlay counter = 0; counter < OVERLAY_OVERDRAW; counter++) {
                if (is_column(counter))
                    fprintf(stream, ",%u", inspected_tile(frame, x, y)[counter]);
            }
            fputc('\n', stream);
        }
    }
}

static void write_fates(FILE *stream, const ProbeGroup *group) {
    const char *separator = ": ";
    for (tw_fate fate = 0; fate < TW_FATE_COUNT; fate++) {
        if (!group->fragments[fate]) continue;
        fprintf(stream, "%s%u %s", separator, group->fragments[fate], fate_name(fate));
        separator = ", ";
    }
    fputc('\n', stream);
}

static void write_object(FILE *stream, const ProbeEvent *event) {
    const ObjectNames names = object_names(&event->name);
    fputs(names.node, stream);
    if (!event->name.full_screen) fprintf(stream, " (%s)", names.material);
}

void tables_write_tile(FILE *stream, const InspectedPass *frame) {
    const Probe *probe = &frame->observation->probe;
    const uint32_t x = probe->column * COUNTED_TILE, y = probe->row * COUNTED_TILE;
    fprintf(stream, "tile %u,%u on %s, from pixel %u,%u\n", probe->column, probe->row,
            tw_backend_describe(frame->result.backend).name, x, y);
    for (Overlay counter = 0; frame->result.tiles && counter < OVERLAY_OVERDRAW; counter++) {
        if (!is_column(counter) || !overlay_applies(counter, frame->result.backend)) continue;
        fprintf(stream, "  %-26s %u\n", overlay_describe(counter).name,
                inspected_tile(frame, x, y)[counter]);
    }
    for (ProbeGroup draw = {0}; probe_next_draw(probe, &draw);) {
        fprintf(stream, "  draw %s, ", describe_place(draw.first->place).text);
        write_object(stream, draw.first);
        fprintf(stream, ", %u triangle%s", draw.triangles, draw.triangles == 1 ? "" : "s");
        write_fates(stream, &draw);
        for (ProbeGroup triangle = {0}; probe_next_triangle(&draw, &triangle);) {
            fprintf(stream, "    triangle %u", triangle.first->event.triangle);
            write_fates(stream, &triangle);
        }
    }
}

void tables_write_pixel(FILE *stream, const InspectedPass *frame, uint32_t x, uint32_t y) {
    const Probe *probe = &frame->observation->probe;
    const Bitmap picture = bitmap_of_pixels(&frame->result.pixels);
    const Rgba color = bitmap_row(&picture, (int32_t)y)[x];
    fprintf(stream, "pixel %u,%u on %s is #%02x%02x%02x%02x\n", x, y,
            tw_backend_describe(frame->result.backend).name, color.r, color.g, color.b, color.a);
    uint32_t count = 0;
    for (PixelFragment fragment = {0}; probe_next_fragment(probe, x, y, &fragment); count++) {
        const tw_fragment_event *event = &fragment.source->event;
        char samples[17] = "";
        for (uint32_t s = 0; s < probe->samples; s++)
            samples[s] = fragment.samples >> s & 1 ? 'x' : '.';
        if (!count) {
            fprintf(stream, "  %-18s  %-11s  %-*s  %8s  node (material)\n", "fate", "depth",
                    (int)probe->samples, "samples", "triangle");
        }
        fprintf(stream, "  %-18s  %-11.6g  %-7s  %8u  ", fate_name(event->fate),
                (double)fragment.depth, samples, event->triangle);
        write_object(stream, fragment.source);
        fputc('\n', stream);
    }
    if (!count) fputs("  no fragment reaches it\n", stream);
}
