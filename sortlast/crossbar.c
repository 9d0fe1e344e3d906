#include "raster/worker.h"
#include "sortlast/sortlast.h"

enum { MAX_SMS = 128, SMS_PER_ENGINE = 5, LARGE_TRIANGLE_TILES = 16 };

typedef enum Pattern { CHECKERBOARD, STRIPES, QUADRANTS } Pattern;

/* One entry for each SM, naming its engine, with each engine's entries spread by error
   diffusion. */
static void spread_engines(uint8_t *table, uint32_t sms, uint32_t engines) {
    int32_t owed[TW_MAX_ENGINES] = {0};
    for (uint32_t i = 0; i < sms; i++) {
        uint32_t chosen = 0;
        for (uint32_t engine = 0; engine < engines; engine++) {
            owed[engine] += (int32_t)(sms / engines + (engine < sms % engines));
            if (owed[engine] > owed[chosen]) chosen = engine;
        }
        owed[chosen] -= (int32_t)sms;
        table[i] = (uint8_t)chosen;
    }
}

/* Each row of tiles shifts the table by the least odd prime that does not divide its length. The
   driver makes an exception for the GTX 1050's five. */
static uint32_t row_shift(uint32_t sms) {
    static const uint32_t primes[] = {3, 5, 7, 11};
    if (sms == 5) return 1;
    const uint32_t *prime = primes;
    while (sms % *prime == 0) prime++;
    return *prime;
}

bool crossbar_init(Crossbar *crossbar, Pass *pass) {
    const Grid *tiles = &pass->tiles;
    if (!pass_reserve(pass, &pass->backend_space, grid_count(tiles), 0)) return false;
    const uint32_t engines = pass_setting(pass, TW_SETTING_RASTER_ENGINES);
    uint32_t sms = pass_setting(pass, TW_SETTING_SMS);
    sms = max_uint(sms ? sms : engines * SMS_PER_ENGINE, max_uint(engines, 1));
    uint8_t table[MAX_SMS] = {0}, *owners = pass->backend_space.data;
    spread_engines(table, sms, engines);
    *crossbar = (Crossbar){engines, owners};
    const Pattern pattern = pass_setting(pass, TW_SETTING_RASTER_PATTERN);
    for (uint32_t row = 0; row < tiles->rows; row++) {
        uint32_t entry = pattern == CHECKERBOARD ? row * row_shift(sms) % sms : 0;
        for (uint32_t column = 0; column < tiles->columns; column++, owners++) {
            if (pattern == QUADRANTS) {
                /* Down the left half and then down the right one, in equal stretches. */
                uint32_t place = (2 * column >= tiles->columns ? tiles->rows : 0) + row;
                *owners = (uint8_t)(place * engines / (2 * tiles->rows));
            } else {
                *owners = table[entry];
                entry = entry + 1 == sms ? 0 : entry + 1;
            }
        }
    }
    return true;
}

static uint32_t engines_under(const Crossbar *crossbar, uint32_t columns, Box tiles) {
    const uint8_t *top = crossbar->owners + (uint32_t)tiles.top * columns;
    const uint8_t *bottom = crossbar->owners + (uint32_t)tiles.bottom * columns;
    uint32_t engines = 1U << top[tiles.left] | 1U << top[tiles.right] | 1U << bottom[tiles.left] |
                       1U << bottom[tiles.right];
    if (((tiles.right - tiles.left) | (tiles.bottom - tiles.top)) <= 1) return engines;
    for (const uint8_t *row = top; row <= bottom && engines != low_bits(crossbar->engines);
         row += columns) {
        for (int32_t column = tiles.left; column <= tiles.right; column++)
            engines |= 1U << row[column];
    }
    return engines;
}

void crossbar_route(void *data, Worker *worker, Packet *packet) {
    const Crossbar *crossbar = data;
    Route *route = pass_allocate(worker->pass, worker->thread,
                                 sizeof *route + crossbar->engines * sizeof(uint64_t));
    packet->route = route;
    if (!route) return;
    uint8_t destinations[PACKET_LANES] = {0};
    uint64_t joins = 0;
    for (uint32_t lane = 0; lane < packet->count; lane++) {
        Box box = packet_box(packet, lane);
        Box tiles = box_from_ends(box.left >> 4, box.top >> 4, box.right >> 4, box.bottom >> 4);
        destinations[lane] = (uint8_t)engines_under(crossbar, worker->pass->tiles.columns, tiles);
        joins |= (uint64_t)(box_width(tiles) * box_height(tiles) >= LARGE_TRIANGLE_TILES) << lane;
    }
    route->joins = joins;
    uint64_t eights[PACKET_LANES / 8], sent = 0, sent_again = 0;
    memcpy(eights, destinations, sizeof eights);
    for (uint32_t engine = 0; engine < crossbar->engines; engine++) {
        uint64_t lanes = 0;
        for (uint32_t i = 0; i < PACKET_LANES / 8; i++) {
            /* The multiplication gathers one bit of each byte into the top byte. */
            lanes |=
                (eights[i] >> engine & 0x0101010101010101U) * 0x0102040810204080U >> 56 << 8 * i;
        }
        route->lanes[engine] = lanes;
        sent_again |= sent & lanes;
        sent |= lanes;
        worker->counters[engine_counter(TW_COUNTER_ENGINE0_TRIANGLES, engine)] += count_bits(lanes);
    }
    worker->counters[TW_COUNTER_TRIANGLES_MULTI_ENGINE] += count_bits(sent_again);
}
