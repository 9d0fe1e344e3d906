/* The front end, on all threads:

     cluster -> [tessellate -> amplify] -> positions -> project -> clip -> cull -> varyings
             -> packets

   A backend asks for it in rounds of some units each, and gets the packets in submission order. */
#ifndef RASTER_GEOMETRY_H
#define RASTER_GEOMETRY_H

#include "raster/kernels.h"

/* What batching needs of a packet, so that it does not touch another core's memory. */
typedef struct PacketSummary {
    const Packet *packet;
    const Draw *draw;
    Box extent;
    uint32_t round;
    uint8_t count, new_vertices;
    bool starts_cluster;
} PacketSummary;

typedef struct Geometry {
    Pass *pass;
    bool culls_before_varyings;
    bool keeps_packets; /* until the end of the pass, rather than streaming through */
    /* Sees each packet as it is made, on any thread. */
    void (*route)(void *backend, Worker *worker, Packet *packet);
    void *backend;
    Jobs alongside; /* other work, done with the next round */
    uint32_t next_unit, end_unit;
    PacketSummary *packets; /* those not yet retired; none are listed if they stay in memory */
    uint32_t packet_count;
} Geometry;

/* Selects the draws of the steps from `first` up to `end`. */
void geometry_select_steps(Geometry *geometry, uint32_t first, uint32_t end);

static inline bool geometry_is_done(const Geometry *geometry) {
    return geometry->next_unit == geometry->end_unit || pass_is_stopped(geometry->pass);
}

/* Runs up to `units` more, and appends their packets. */
void geometry_run_round(Geometry *geometry, uint32_t units);

/* Drops the first `count` packets, and recycles the memory that only they used. */
void geometry_retire(Geometry *geometry, uint32_t count);

/* One unit on its way through the front end. */
typedef struct Unit {
    Worker *worker;
    const Draw *draw;
    uint32_t instance;
    uint64_t sequence; /* of its next packet */
    void (*consume)(struct Unit *unit, const Cluster *cluster);
    void *owner;
} Unit;

/* Hands the unit's cluster, or those that tessellation and amplification make, to `consume`. The
   caller has set `worker`, `consume` and `owner`. */
void unit_run(Unit *unit, uint32_t number);

/* Does so for a draw from buffers, whose unit may make several clusters. In place of attributes
   they hold FetchScratch.ids. */
void unit_cut_from_buffers(Unit *unit, uint32_t number_in_draw);

/* Points a batch at a cluster's vertices, for the position shader. */
void unit_vertex_batch(const Unit *unit, const Cluster *cluster, tw_vertex_batch *batch);

/* Readies that batch for the varying shader, with all its vertices or only those that the scratch
   marks as used. */
void unit_prepare_varyings(const Unit *unit, tw_vertex_batch *batch, bool only_used);

/* Tessellates and amplifies a cluster's triangles from `first` up to `end`. */
void unit_amplify(Unit *unit, const Cluster *cluster, uint32_t first, uint32_t end);

/* Shades, clips and culls a cluster, and passes the survivors to `emit`. */
void unit_make_packets(Unit *unit, const Cluster *cluster, const Geometry *geometry,
                       void (*emit)(Unit *unit, Packet *packet, PacketSummary summary));

/* Fills `assembled`, cutting the triangles that cross a plane. Returns how many it cut. */
uint32_t assemble_clipped(GeometryScratch *scratch, const Cluster *cluster, const Draw *draw);

/* Fills `assembled` with two triangles for each line or point that is drawn. */
void assemble_strokes(Worker *worker, const Cluster *cluster, const Draw *draw);

/* Runs the pass's one draw into a mesh. */
void stream_out(Pass *pass, tw_mesh *mesh);

#endif
