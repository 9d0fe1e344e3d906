/* What the parts of the recorder share. */
#ifndef CAPTURE_RECORDING_H
#define CAPTURE_RECORDING_H

#include "capture/format.h"
#include "capture/recorder.h"
#include "capture/table_keys.h"
#include "device/tap.h"

/* A range of the host's memory, which may be gone by the time that the frame ends. */
typedef struct RecordedRange {
    uintptr_t address;
    size_t bytes;
    uint32_t uses;
    bool changes;
} RecordedRange;

struct Recorder {
    ContextTap tap;
    tw_context *context;
    tw_error error;
    /* A command's objects are written as it first names them, and so lie in a stream apart. */
    Coder objects, records;
    uint32_t object_count, command_count;
    bool has_picture;
    Table numbers; /* of objects, by what tells each from all others */
    Table visited; /* what the current command has already looked at */
    /* The checksum of each level and layer, as a replay would hold it by now. */
    Table checksums;
    RecordedRange *ranges;
    uint32_t range_count;
    Table range_numbers;
    Table pages; /* a copy of each page of the buffers, likewise as a replay would hold it */
    Pool pool;
};

/* The value of a key, or NULL once the recorder has failed. */
uint64_t *recorder_entry(Recorder *recorder, Table *table, uint64_t key);

/* Whether the current command has yet to look at this, which from now on it has. */
bool recorder_first_visit(Recorder *recorder, uint64_t key);

/* record_objects.c: a writer's Coder.object. */
void *record_object(Coder *coder, ObjectKind kind, const void *given);

/* A command's inputs are recorded before it runs. What it has written by its end is only noted,
   since a replay will write the same. */
typedef enum Moment { BEFORE_COMMAND, AFTER_COMMAND } Moment;

/* record_texels.c */
void record_texels(Recorder *recorder, const GpuCommand *command, Moment moment);

/* record_buffers.c */
MemoryRange record_range(Coder *coder, MemoryRange given); /* a writer's Coder.range */
/* Records a part of a range, from one offset up to another. */
void record_bytes(Recorder *recorder, MemoryRange range, size_t first, size_t end, uint32_t use,
                  Moment moment);
/* Merges the ranges into buffers. The tables lie in the recorder's pool. */
BufferTables record_buffer_tables(Recorder *recorder);

/* record_inputs.c: finds the parts of buffers that a valid command uses. */
void record_buffers(Recorder *recorder, const GpuCommand *command, Moment moment);

#endif
