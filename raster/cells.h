/* Takes a binner's batches through the cells of a grid over the screen. */
#ifndef RASTER_CELLS_H
#define RASTER_CELLS_H

#include "raster/binner.h"

enum { ALL_PARTS = 255 };

/* One batch's visit to one cell. */
typedef struct CellVisit {
    const Binner *binner;
    const BinBatch *batch;
    const Canvas *canvas;
    Box box;
    uint32_t cell;
    uint32_t part; /* one of the independent shares of the cell's pixels, or ALL_PARTS */
} CellVisit;

typedef struct CellWork {
    Grid cells;
    uint32_t parts;
    size_t backend_bytes; /* that `draw` needs of a worker's backend_space */
    void (*draw)(void *backend, Worker *worker, const CellVisit *visit);
    void *backend;
} CellWork;

/* Runs the whole pass: draws every batch in every cell that it touches, and stores the pixels. A
   pass that is `in_order` goes batch by batch, as the hardware does. Otherwise each thread takes a
   cell, or a part of one, and goes through many batches there, which gives the same counts. */
void cells_run(Binner *binner, const CellWork *work);

enum { READER_PACKETS = 8 };

/* Goes through a visit's packets. It looks a few ahead, so that they and their vertices are in the
   host's cache when their turn comes. */
typedef struct PacketReader {
    const CellVisit *visit;
    uint32_t next_index;
    uint32_t found, tested, taken; /* how many packets have passed each of the three steps */
    uint32_t indices[READER_PACKETS];
    uint64_t lanes[READER_PACKETS];
} PacketReader;

static inline PacketReader packet_reader(const CellVisit *visit) {
    return (PacketReader){.visit = visit, .next_index = visit->batch->first / PACKET_LANES};
}

/* Finds the next packet with triangles in the cell. False at the batch's end. */
bool packet_reader_next(PacketReader *reader, const Packet **packet, uint64_t *lanes);

#endif
