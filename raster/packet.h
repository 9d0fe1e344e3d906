/* What geometry hands to rasterization: up to 64 consecutive surviving triangles of one cluster.
   Backends sort and route triangles as a packet with a 64-bit mask of its lanes. */
#ifndef RASTER_PACKET_H
#define RASTER_PACKET_H

#include "raster/pass.h"

enum { PACKET_LANES = 64 };

/* A post-transform vertex is these four floats and then its varyings. X and Y are in pixels,
   snapped to 1/256. */
enum { VERTEX_X, VERTEX_Y, VERTEX_DEPTH, VERTEX_INVERSE_W, VERTEX_VARYINGS };

/* A triangle is one word of each field. Its corners are clockwise on the screen, and are given in
   fours of floats from the packet's `vertices`. */
typedef enum PacketField {
    FIELD_LOW,     /* the position of the top left pixel that it may cover */
    FIELD_HIGH,    /* and of the bottom right one */
    FIELD_CORNERS, /* the first corner in the low half, and the second in the high one */
    FIELD_TAG,     /* the third corner in the low half, and the bits below */
    FIELD_COUNT
} PacketField;

enum {
    TAG_SOURCE_SHIFT = 16, /* 9 bits: the triangle's number in its cluster */
    TAG_SOURCE_MASK = 511,
    TAG_BACK_FACING = 1 << 25,
    TAG_NEW_VERTICES_SHIFT = 26, /* 2 bits: corners that no earlier survivor uses */
};

static inline uint32_t pack_tag(uint32_t source) {
    return source << TAG_SOURCE_SHIFT;
}

static inline uint32_t tag_with_new_vertices(uint32_t tag, uint32_t count) {
    return tag | count << TAG_NEW_VERTICES_SHIFT;
}

static inline uint32_t tag_source(uint32_t tag) {
    return tag >> TAG_SOURCE_SHIFT & TAG_SOURCE_MASK;
}

static inline uint32_t tag_new_vertices(uint32_t tag) {
    return tag >> TAG_NEW_VERTICES_SHIFT;
}

/* The corner in one half, 0 or 1, of FIELD_CORNERS or of a tag. */
static inline uint32_t corner_in(uint32_t word, int half) {
    return word >> half * 16 & 0xFFFF;
}

typedef struct Packet {
    const Draw *draw;
    const float *vertices;
    const void *route; /* the backend's own */
    uint64_t sequence; /* rises in submission order */
    Box extent;
    uint32_t first_triangle; /* the cluster's, in its mesh */
    uint32_t instance;
    uint16_t count, stride; /* the stride is the count padded to 16 */
    uint32_t words[];
} Packet;

static inline const uint32_t *packet_field(const Packet *packet, PacketField field) {
    return packet->words + (size_t)field * packet->stride;
}

static inline Box packet_box(const Packet *packet, uint64_t lane) {
    uint32_t low = packet_field(packet, FIELD_LOW)[lane];
    uint32_t high = packet_field(packet, FIELD_HIGH)[lane];
    return (Box){(int16_t)position_x(low), (int16_t)position_y(low), (int16_t)position_x(high),
                 (int16_t)position_y(high)};
}

/* Where a triangle's corner lies, in fours of floats from the packet's `vertices`. */
static inline uint32_t packet_corner(const Packet *packet, uint64_t lane, int corner) {
    return corner_in(packet_field(packet, corner < 2 ? FIELD_CORNERS : FIELD_TAG)[lane],
                     corner % 2);
}

/* A cluster of packed instances numbers its primitives straight through them. */
static inline uint32_t packet_number(const Packet *packet, uint64_t lane) {
    return packet->first_triangle + tag_source(packet_field(packet, FIELD_TAG)[lane]);
}

static inline uint32_t packet_primitive(const Packet *packet, uint64_t lane) {
    const uint32_t each = packet->draw->fetch.packed_primitives,
                   number = packet_number(packet, lane);
    return each ? number % each : number;
}

static inline uint32_t packet_instance(const Packet *packet, uint64_t lane) {
    const uint32_t each = packet->draw->fetch.packed_primitives,
                   number = packet_number(packet, lane);
    return packet->instance + (each ? number / each : 0);
}

/* Packets and their vertices are read by other threads, long after they were made. */
static inline void packet_prefetch(const Packet *packet, uint32_t count) {
    prefetch_range(packet, sizeof *packet + FIELD_COUNT * ((count + 15) & ~15U) * sizeof(uint32_t));
}

static inline void packet_prefetch_vertices(const Packet *packet, uint64_t lanes) {
    const uint32_t *two_corners = packet_field(packet, FIELD_CORNERS),
                   *tags = packet_field(packet, FIELD_TAG);
    const float *vertices = packet->vertices;
    EACH_BIT (lane, lanes) {
        prefetch_line(vertices + corner_in(two_corners[lane], 0) * 4);
        prefetch_line(vertices + corner_in(two_corners[lane], 1) * 4);
        prefetch_line(vertices + corner_in(tags[lane], 0) * 4);
    }
}

static inline uint32_t draw_vertex_bytes(const Draw *draw) {
    return draw->vertex_vec4s * 4 * (uint32_t)sizeof(float);
}

#endif
