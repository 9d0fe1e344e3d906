/* The hierarchical tiler's polygon lists. Level n has bins of 16 << n pixels. A triangle goes to
   the finest level in use where it spans at most 2x2 bins, so it has at most four entries however
   large it is. A tile merges the lists above it back into submission order. */
#ifndef TILER_LISTS_H
#define TILER_LISTS_H

#include "raster/packet.h"

enum { REGION_SIZE = 4 * TILE_SIZE, REGION_TILES = 16 };

typedef struct ListNode ListNode;

typedef struct PolygonLists {
    uint32_t levels; /* a bit for each in use */
    uint32_t columns[TILER_LEVELS];
    _Atomic(const ListNode *) *heads[TILER_LEVELS];
    atomic_size_t node_count;
} PolygonLists;

/* Triangles of one packet, from one list. */
typedef struct ListRun {
    uint64_t sequence;
    const Packet *packet;
    uint64_t lanes;
    uint16_t tiles; /* of the region, in Morton order, that they may touch */
    uint8_t level, packet_count;
} ListRun;

size_t lists_bytes(const Pass *pass);
void lists_init(PolygonLists *lists, const Pass *pass, void *space);

/* Bins a packet; see Geometry.route. */
void lists_add(void *data, Worker *worker, Packet *packet);

/* Reads the lists over a region of 4x4 tiles once for all of them, in no order. `runs` has room for
   one more than node_count. Returns how many there are. */
uint32_t lists_gather(const PolygonLists *lists, Box region, ListRun *runs);

/* Puts runs in submission order. Returns whichever of the two arrays holds the result. */
ListRun *lists_sort(ListRun *runs, ListRun *spare, uint32_t count);

/* Copies runs in no order, joining most of those that have one packet, which leaves fewer to sort.
   A joined run has no level. Returns how many there are. */
uint32_t lists_join(const ListRun *runs, uint32_t count, ListRun *joined);

#endif
