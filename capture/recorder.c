#include <stdlib.h>

#include "capture/recording.h"

uint64_t *recorder_entry(Recorder *recorder, Table *table, uint64_t key) {
    uint64_t *value = table_at(table, key);
    return coder_has_memory(&recorder->records, value) ? value : NULL;
}

bool recorder_first_visit(Recorder *recorder, uint64_t key) {
    uint64_t *visits = recorder_entry(recorder, &recorder->visited, key);
    return visits && !(*visits)++;
}

static void record_contents(Recorder *recorder, const GpuCommand *command, Moment moment) {
    table_clear(&recorder->visited);
    record_texels(recorder, command, moment);
    record_buffers(recorder, command, moment);
}

static void before_command(ContextTap *tap, const GpuCommand *given) {
    Recorder *recorder = (Recorder *)tap;
    Coder *coder = &recorder->records;
    if (coder_failed(coder)) return;
    GpuCommand command = *given;
    /* What the host reads back is only of use to the frame if it is written to something. */
    if (command.kind != COMMAND_DOWNLOAD) {
        record_contents(recorder, &command, BEFORE_COMMAND);
        recorder->command_count++;
    }
    code_number(coder, record_kind_of(command.kind), RECORD_KIND_COUNT);
    code_command(coder, &command);
    if (coder_failed(coder))
        tw_error_prefix(coder->error, "%s %u", command_kind_name(command.kind),
                        recorder->command_count);
}

static void after_command(ContextTap *tap, const GpuCommand *command) {
    Recorder *recorder = (Recorder *)tap;
    if (!coder_failed(&recorder->records)) record_contents(recorder, command, AFTER_COMMAND);
}

Recorder *recorder_create(tw_error *error) {
    Recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    recorder->tap = (ContextTap){before_command, after_command};
    recorder->objects = recorder->records = (Coder){.error = &recorder->error,
                                                    .object = record_object,
                                                    .range = record_range,
                                                    .owner = recorder};
    return recorder;
}

void recorder_destroy(Recorder *recorder) {
    if (!recorder) return;
    recorder_attach(recorder, NULL);
    free(recorder->objects.bytes);
    free(recorder->records.bytes);
    free(recorder->numbers.entries);
    free(recorder->visited.entries);
    free(recorder->checksums.entries);
    free(recorder->ranges);
    free(recorder->range_numbers.entries);
    free(recorder->pages.entries);
    pool_free(&recorder->pool);
    free(recorder);
}

void recorder_attach(Recorder *recorder, tw_context *context) {
    if (recorder->context) context_set_tap(recorder->context, NULL);
    if (context) context_set_tap(context, &recorder->tap);
    recorder->context = context;
}

void recorder_mark_picture(Recorder *recorder, const tw_region *image, bool opaque) {
    Coder *coder = &recorder->records;
    Picture picture = {*image, opaque};
    if (coder_failed(coder)) return;
    if (!picture_validate(&picture, coder->error)) return;
    record_contents(recorder, &(GpuCommand){COMMAND_DOWNLOAD, .transfer.from = picture.image},
                    BEFORE_COMMAND);
    code_number(coder, RECORD_PICTURE, RECORD_KIND_COUNT);
    code_picture(coder, &picture);
    recorder->has_picture = true;
}

bool recorder_finish(Recorder *recorder, CaptureStream *stream, tw_error *error) {
    recorder_attach(recorder, NULL);
    Coder whole = {.error = &recorder->error};
    (void)CODER_REQUIRE(&whole, recorder->has_picture, "the frame has no picture");
    BufferTables tables = record_buffer_tables(recorder);
    code_buffer_tables(&whole, &tables);
    code_bytes(&whole, recorder->objects.bytes, recorder->objects.position);
    code_number(&whole, OBJECT_NONE, OBJECT_KIND_COUNT);
    code_bytes(&whole, recorder->records.bytes, recorder->records.position);
    code_number(&whole, RECORD_END, RECORD_KIND_COUNT);
    const bool failed = coder_failed(&whole);
    *stream = failed ? (CaptureStream){0} : (CaptureStream){whole.bytes, whole.position};
    if (failed) free(whole.bytes);
    if (failed && error) *error = recorder->error;
    return !failed;
}
