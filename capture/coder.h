/* One coder both writes and reads a stream, so that the format lists each field once.

   A number is in groups of seven bits, lowest first, and a float is the four bytes of its bits,
   lowest first. After the first failure it writes nothing and reads zeros, so a caller need only
   look for failure before it relies on what it has read. */
#ifndef CAPTURE_CODER_H
#define CAPTURE_CODER_H

#include "base/pool.h"
#include "tilewright/shader.h"

/* These numbers are in files. */
typedef enum ObjectKind {
    OBJECT_NONE,
    OBJECT_TEXTURE,
    OBJECT_VIEW,
    OBJECT_MESH,
    OBJECT_MODULE,
    OBJECT_PIPELINE,
    OBJECT_KIND_COUNT
} ObjectKind;

typedef struct MemoryRange {
    const void *data;
    size_t bytes;
} MemoryRange;

typedef struct Coder Coder;
struct Coder {
    bool reads;
    uint8_t *bytes;
    size_t position, size; /* a writer's size is its room */
    tw_error *error;       /* its status is TW_OK until something fails */
    /* A stream refers to objects and to ranges of buffers by number. These code such a number, and
       a reader's give what it stands for. OBJECT_TEXTURE also allows a view. */
    void *(*object)(Coder *coder, ObjectKind kind, const void *given);
    MemoryRange (*range)(Coder *coder, MemoryRange given);
    void *owner;
    /* Only a reader has the rest. */
    Pool *pool;
    uint64_t memory_used, memory_limit;
};

static inline bool coder_failed(const Coder *coder) {
    return coder->error->status != TW_OK;
}

/* Gives false, and keeps an earlier failure's message. */
#define CODER_FAIL(coder, ...) (!coder_failed(coder) && TW_FAIL((coder)->error, __VA_ARGS__))

/* Gives whether the coder has not failed, after failing unless the condition holds. */
#define CODER_REQUIRE(coder, condition, ...) \
    ((condition) ? !coder_failed(coder) : CODER_FAIL(coder, TW_ERROR_INVALID, __VA_ARGS__))

/* Likewise for a pointer that is NULL if memory ran out. */
static inline bool coder_has_memory(Coder *coder, const void *memory) {
    if (!memory) (void)CODER_FAIL(coder, TW_ERROR_MEMORY, "out of memory");
    return memory && !coder_failed(coder);
}

/* Likewise for an amount that has one of the limits of CaptureLimits. */
bool coder_within(Coder *coder, uint64_t amount, uint64_t limit, const char *what);

/* Counts memory against a reader's limit. The second also allocates zeros, or gives NULL. */
bool coder_spend(Coder *coder, uint64_t bytes);
void *coder_allocate(Coder *coder, uint64_t bytes);

/* Each of these returns what it has written or read. */
uint64_t code_number(Coder *coder, uint64_t given, uint64_t most);
/* A count of things that follow, each of at least one byte. */
uint32_t code_count(Coder *coder, uint64_t given, uint32_t most);
/* A reader's result lies in the stream. It is NULL after a failure. */
const void *code_bytes(Coder *coder, const void *given, size_t bytes);
/* A reader's results lie in its pool. Empty text and NULL are both read as NULL. */
const void *code_copy(Coder *coder, const void *given, size_t bytes);
const char *code_text(Coder *coder, const char *given);
/* Text for people. What is read has no control characters, and fits a pass's or a texture's label.
 */
const char *code_label(Coder *coder, const char *given);

void code_floats(Coder *coder, float *values, size_t count);

/* A writer never stores to a field, which may be constant. */
#define CODED(coder, field, value) \
    do { \
        const __typeof__(field) coded = (__typeof__(field))(value); \
        if ((coder)->reads) (field) = coded; \
    } while (0)

/* A bool, an enum or a whole number. Whether an enum has that value is left to device/. */
#define CODE(coder, field) \
    CODED(coder, field, \
          code_number(coder, (uint64_t)(field), (uint64_t)(__typeof__(field))UINT64_MAX))
#define CODE_FLOAT(coder, field) code_floats(coder, &(field), 1)
#define CODE_LABEL(coder, field) CODED(coder, field, code_label(coder, field))
#define CODE_OBJECT(coder, kind, field) CODED(coder, field, (coder)->object(coder, kind, field))

/* Codes an array's length, and gives the array, which a reader allocates. After a failure a
   reader's length is 0. Only a reader may store to the elements. */
void *code_array(Coder *coder, const void *given, uint32_t *count, uint32_t most,
                 size_t element_bytes);

#define CODE_ARRAY(coder, field, count, most) \
    ((coder)->reads ? (void *)((field) = code_array(coder, NULL, &(count), most, sizeof *(field))) \
                    : code_array(coder, field, &(count), most, sizeof *(field)))

#endif
