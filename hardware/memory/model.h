/* The memory model. Events become requests for lines of a modeled address space:

     texels -> texture cache -> [L1] -+
     vertices, lists, color, depth ---+-> L2 -+
     keys, signatures -> metadata cache ------+-> [last level] -> [HBCC] -> DRAM
     tile loads and stores, resolves ---------+

   No line is dirty between passes, so a dirty line's tile is always one of the current pass. */
#ifndef HARDWARE_MEMORY_MODEL_H
#define HARDWARE_MEMORY_MODEL_H

#include <string.h>

#include "hardware/coders/coders.h"
#include "hardware/memory/cache.h"
#include "hardware/memory/listener.h"
#include "hardware/memory/pages.h"
#include "raster/texture.h"

/* The address space, in lines. Meshes and images follow one another in order of first use. */
enum {
    PAGE_TABLE_LINE = 1,
    BUFFER_HEAP_LINE = 1 << 25, /* up to the next heap */
    LIST_HEAP_LINE = 1 << 26,
    POSITION_HEAP_LINE = 2 << 26,
    VARYING_HEAP_LINE = 3 << 26,
    HEAP_LINES = 1 << 26,
    FIRST_FREE_LINE = 4 << 26,
};

enum { LINE_WORDS = LINE_BYTES / 4, SMALLEST_UNIT_LINES = 4 };

/* How a unit of an image lies in memory. */
typedef struct UnitState {
    uint16_t bytes; /* 0 while it is only cleared */
    uint8_t key;
} UnitState;

static inline UnitState raw_unit(uint32_t lines) {
    return (UnitState){(uint16_t)(lines * LINE_BYTES), CODER_TEXTURE_RAW_KEY};
}

/* One layer of a texture, or a render target: [word][sample][level][tile][line], where a tile is
   4x4 lines in the canvas's order. A plane is one word of one sample. A texel narrower than a word
   shares it with its neighbors in the row, so such an image is fewer words wide than texels. */
typedef struct Image {
    uint32_t width, height, levels, planes, samples;
    uint32_t line_width, line_height; /* in texels */
    uint32_t word_shift;              /* from a column of texels to one of words */
    bool is_level; /* it is one later level of another image, and lies among that one's lines */
    uint32_t first_line, plane_lines;
    uint32_t level_starts[17], level_columns[16]; /* in lines and in tiles */
    const tw_texture
        *texture;       /* the one that last used it, or NULL; it may be gone after that pass */
    uint32_t placed_at; /* the first free line when it was made, by which the list is sorted */
    bool sampled;       /* or promised to be */
    uint64_t last_pass; /* that used it, or 0 */
    uint32_t version;   /* its texture's, in that pass */
    /* The rest is set once it is an attachment. A unit is the lines that are coded together. */
    Coder coder;
    uint32_t unit_lines, key_bits, first_key_line, first_signature_line;
    UnitState *units; /* at each unit's first line over 4 */
} Image;

/* Where a plane of the pass's pixels lies when it is in memory. */
typedef struct PlaneHome {
    Image *image;
    uint32_t first_line; /* of its first sample */
    tw_stream stream;
    bool in_place; /* the image is the attachment's own texture */
    bool kept;     /* and it is stored */
} PlaneHome;

/* Who makes a request. */
typedef struct Client {
    uint32_t core, tile;
    tw_stream stream;
} Client;

/* A mesh's three buffers, and how far into them the draw has come. */
typedef struct MeshCursor {
    const Cluster *cluster;
    uint64_t indices, positions, attributes; /* byte addresses */
    uint32_t first_vertex, index_bytes, core;
} MeshCursor;

/* The caller's vertex and index buffers. They may change between passes, so each pass places them
   anew and finds none of their lines in a cache. */
typedef struct BufferHeap {
    Table places; /* by the host's pointer: the first line | the number of lines << 32 */
    uint64_t used_lines;
} BufferHeap;

enum { RECENT_VERTEX_LINES = 64 };

/* What Bifrost's geometry pass leaves in memory. */
typedef struct Heaps {
    bool binning;
    uint32_t unstored_positions; /* shaded, and so written, but not yet given a place */
    uint32_t unstored_payer;
    uint32_t positions, varyings; /* used, in sixteens of bytes */
    Table vertices;               /* by the host's pointer: positions | varyings << 32 */
    Buffer bins, chunks;          /* of BinList and of ListChunk */
    uint32_t chunk_count;
    uint32_t first_bins[TILER_LEVELS];
    Client reader;                        /* the tile being rendered */
    uint32_t recent[RECENT_VERTEX_LINES]; /* lines that its core still holds */
} Heaps;

/* A line of a texture that a quad needs. */
typedef struct TexelRequest {
    uint32_t offset, quad, slice;
} TexelRequest;

/* What counts the operations of the shader that is running. */
typedef struct Meter {
    tw_meter calls; /* first, so that a pointer to it is one to the whole */
    tw_memory *memory;
    ShaderEvent event;
    tw_operations unmasked; /* what every lane has done, and is not counted yet */
} Meter;

enum { MAX_CORES = 128, MAX_SHADER_ENGINES = 16, MAX_L1S = 4 * MAX_SHADER_ENGINES };

struct tw_memory {
    Listener listener; /* first, for model_of */
    tw_gpu gpu;
    tw_traffic traffic;

    Cache texture_caches[MAX_CORES], l1s[MAX_L1S], l2s[MAX_SHADER_ENGINES];
    Cache metadata, last_level, tlb;
    PageCache hbcc;
    uint32_t l1_count, l2_count, core_stride;
    Reuse l2_reuse[TW_STREAM_COUNT], last_level_reuse[TW_STREAM_COUNT];

    uint32_t free_line;
    Table meshes, image_indices;
    Image **images;
    uint32_t image_count;

    /* The current pass. */
    uint64_t pass_number; /* counted from 1 */
    Pass *pass;
    uint64_t *counters;
    uint32_t payer; /* the draw whose work this is, from 1; 0 is the pass itself */
    Meter meter;
    bool on_tile; /* color and depth are in tile memory */
    Canvas canvas;
    PlaneHome homes[MAX_PLANES];
    MeshCursor mesh;
    BufferHeap buffers;
    Heaps heaps;
    TexelRequest requests[TW_BATCH_LANES * 8];
};

static inline tw_memory *model_of(Listener *listener) {
    return (tw_memory *)listener;
}

enum { MOST_TILE_COLUMNS = TW_MAX_SIZE / TILE_SIZE };

/* A tile's name in a Line or a Client; 0 is no tile. */
static inline uint32_t tile_at(uint32_t x, uint32_t y) {
    return y / TILE_SIZE * MOST_TILE_COLUMNS + x / TILE_SIZE + 1;
}

/* model.c. Stops the pass unless `pointer` is set, and returns it. */
void *model_require(tw_memory *memory, void *pointer);
uint32_t model_place(tw_memory *memory, uint64_t lines);
Client model_client_at(const tw_memory *memory, uint32_t x, uint32_t y, tw_stream stream);
/* The counters of a tile, by its name; NULL if it is none, or the pass counts no tiles. */
uint32_t *model_tile_counters(const tw_memory *memory, uint32_t tile);
/* Counts for the frame, the tile and the current payer. */
void model_count(tw_memory *memory, tw_counter counter, uint32_t tile, uint64_t amount);

/* What follows is this draw's work, or with NULL the pass's own. */
static inline void model_charge(tw_memory *memory, const Draw *draw) {
    memory->payer = draw ? (uint32_t)(draw - memory->pass->draws) + 1 : 0;
}

/* NULL if the payer keeps no cost of its own. */
static inline tw_cost *model_cost(const tw_memory *memory, uint32_t payer) {
    return payer ? memory->pass->draws[payer - 1].cost : NULL;
}

/* hierarchy.c */
TW_MUST_CHECK bool hierarchy_init(tw_memory *memory);
void hierarchy_free(tw_memory *memory);
/* A request to L2. `image` is NULL unless the line belongs to one that has been an attachment. */
typedef enum Access { ACCESS_READ = 1, ACCESS_WRITE = 2 } Access;
void hierarchy_request(tw_memory *memory, Client client, Image *image, uint32_t line,
                       Access access);
void hierarchy_request_bytes(tw_memory *memory, Client client, uint64_t address, uint64_t bytes,
                             Access access);
void hierarchy_texture_miss(tw_memory *memory, Client client, Image *image, uint32_t line);
void hierarchy_metadata(tw_memory *memory, uint32_t line, bool writes);
void hierarchy_translate(tw_memory *memory, tw_stream stream, uint32_t line);
/* Moves bytes between the chip and what lies beyond L2. */
void hierarchy_transfer(tw_memory *memory, Client client, uint32_t line, uint32_t bytes,
                        bool writes);
/* Drops an image from the caches that are only read, and with `everywhere` from all. */
void hierarchy_forget(tw_memory *memory, const Image *image, bool everywhere);
void hierarchy_forget_lines(tw_memory *memory, uint32_t first, uint32_t count); /* from L2 on */
void hierarchy_flush(tw_memory *memory);

/* images.c. Those that return an image return NULL, and stop the pass, when memory runs out. */
Image *image_of_layer(tw_memory *memory, const tw_texture *base, uint32_t layer);
Image *image_of_subresource(tw_memory *memory, const Subresource *subresource);
Image *image_of_scratch(tw_memory *memory, uint32_t plane, uint32_t texel_bytes);
TW_MUST_CHECK bool image_attach(tw_memory *memory, Image *image, tw_stream stream);
/* The texture that a line of texels, color or depth belongs to; NULL if there is none. */
const tw_texture *images_texture_at(const tw_memory *memory, uint32_t line);
void images_free(tw_memory *memory);

/* The lines that are coded together with one line. */
typedef struct CodedUnit {
    uint32_t first_line;
    UnitState *state;
    Box box; /* its words, within the image; empty if it lies outside */
} CodedUnit;

CodedUnit image_unit(const Image *image, uint32_t line);
Box image_line_box(const Image *image, uint32_t line);
void image_use_key(tw_memory *memory, const Image *image, uint32_t line, bool writes);
void image_transfer_unit(tw_memory *memory, Client client, const Image *image, CodedUnit unit,
                         bool writes);
/* Codes a unit from a tile's 16x16 words. `clear` is the pass's clear value for them. */
void image_code_unit(const tw_memory *memory, const Image *image, CodedUnit unit,
                     const uint32_t *tile_words, uint32_t clear);

static inline Client model_client_of(const tw_memory *memory, Box box, tw_stream stream) {
    return model_client_at(memory, (uint32_t)box.left, (uint32_t)box.top, stream);
}

static inline uint32_t box_words(Box box) {
    return box_is_empty(box) ? 0 : box_width(box) * box_height(box);
}

/* The words of an image that hold a box of pixels. */
static inline Box image_words(const Image *image, Box box) {
    return box_from_ends(box.left >> image->word_shift, box.top, box.right >> image->word_shift,
                         box.bottom);
}

/* The line in this column and row of lines of a level, from the plane's first. */
static inline uint32_t image_offset(const Image *image, uint32_t level, uint32_t column,
                                    uint32_t row) {
    return image->level_starts[level] +
           (row / 4 * image->level_columns[level] + column / 4) * TILE_BLOCKS +
           morton_index(column, row);
}

/* Each file fills in the events that it handles, for a pass on a tiler or on another GPU. */
void geometry_listen(Listener *listener, bool on_tile);
void buffers_listen(Listener *listener);
void operations_listen(Listener *listener);
void texels_listen(Listener *listener);
void targets_listen(Listener *listener, bool on_tile);

/* geometry.c */
static inline void geometry_take_next_core(tw_memory *memory) {
    memory->mesh.core = (memory->mesh.core + 1) % memory->gpu.value[TW_GPU_CORES];
}

void geometry_positions_shaded(tw_memory *memory, const Draw *draw, uint32_t vertex_count);
void geometry_read_lists(tw_memory *memory, Box tile);

/* buffers.c */
void buffers_forget(tw_memory *memory);

/* targets.c */
void targets_begin(tw_memory *memory);
void targets_end(tw_memory *memory);
/* The home of a dirty line of color or depth. */
const PlaneHome *targets_home_of(const tw_memory *memory, uint32_t line);
/* Codes a unit from what its pixels hold now. */
void targets_code_unit(const tw_memory *memory, const PlaneHome *home, CodedUnit unit);

#endif
