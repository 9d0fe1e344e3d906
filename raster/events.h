/* What the stages tell a model of the hardware. A pass with a listener runs on one thread, so the
   events come in the modeled order. A listener changes no pixel, and no counter but its own. */
#ifndef RASTER_EVENTS_H
#define RASTER_EVENTS_H

#include "raster/mesh.h"
#include "raster/packet.h"

struct Listener {
    void (*pass_begins)(Listener *self, Pass *pass);
    void (*pass_ends)(Listener *self);

    /* A unit reads these triangles of one of its mesh's clusters, and their positions. */
    void (*cluster_read)(Listener *self, const Draw *draw, const Cluster *cluster, uint32_t first,
                         uint32_t end);
    /* The varying half runs on the vertices marked in `kept`, or on all if it is NULL. */
    void (*varyings_shaded)(Listener *self, const Draw *draw, const uint8_t *kept);

    /* Bifrost's geometry pass. Between these two, vertices and lists go to memory. */
    void (*binning_begins)(Listener *self);
    void (*binning_ends)(Listener *self);
    void (*vertices_stored)(Listener *self, const Draw *draw, const float *vertices,
                            uint32_t count);
    void (*list_grew)(Listener *self, uint32_t level, uint32_t bin, uint32_t bytes);

    /* Bifrost's tiles. A tile reads its lists, and its attachments if it `loads`. */
    void (*tile_begins)(Listener *self, Box tile, bool loads);
    void (*triangles_read)(Listener *self, const Packet *packet, uint64_t lanes);
    void (*tile_spilled)(Listener *self, Box tile, bool writes);
    void (*signature_used)(Listener *self, const tw_texture *texture, int32_t x, int32_t y,
                           bool writes);

    /* The worker's candidates have their outcomes, and the queue from `first` on what passed. */
    void (*depth_tested)(Listener *self, const Worker *worker, uint32_t first);
    /* The worker's footprints, as x, y and level, are what these lookups of its batch read. */
    void (*texels_read)(Listener *self, const Worker *worker, const tw_lookup *lookups,
                        uint32_t count);
    /* The worker's queue has been shaded and merged. */
    void (*queue_shaded)(Listener *self, const Worker *worker);
    /* The worker's resolved pixels go to the attachment's texture. */
    void (*tile_stored)(Listener *self, const Worker *worker, const Attachment *attachment,
                        Box box);
};

static inline bool pass_is_modeled(const Pass *pass) {
    return __builtin_expect(pass->listener != NULL, 0);
}

#define ANNOUNCE(pass, event, ...) \
    (pass_is_modeled(pass) ? (pass)->listener->event((pass)->listener, __VA_ARGS__) : (void)0)
#define ANNOUNCE_PLAIN(pass, event) \
    (pass_is_modeled(pass) ? (pass)->listener->event((pass)->listener) : (void)0)

#endif
