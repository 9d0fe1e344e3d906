/* Draws a scene through a graphics API as Tilewright draws it, to compare pictures and times. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "app/run/player.h"
#include "bench/upload.h"
#include "renderer/draw_order.h"

typedef struct Peer {
    const Scene *scene;
    double aspect;
    Api *api;
    Upload uploaded;
    DrawOrder order;
    bool prepass; /* may change between frames if the peer was opened for a prepass */
    Drawer drawer;
} Peer;

/* The player must outlive the peer, which must be closed even if this fails. */
TW_MUST_CHECK bool peer_open(Peer *peer, const Player *player, bool for_prepass, tw_error *error);
void peer_close(Peer *peer);

#endif
