#include "scenes/gltf/topology.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t sequence_length(const GltfTopology *topology) {
    return topology->indices.element.json ? topology->indices.dense.count : topology->vertex_count;
}

static tw_topology kind_of(const GltfTopology *topology) {
    if (topology->mode == GLTF_POINTS) return TW_POINTS;
    return topology->mode < GLTF_TRIANGLES ? TW_LINES : TW_TRIANGLES;
}

static bool is_list(const GltfTopology *topology) {
    GltfMode mode = topology->mode;
    return mode == GLTF_POINTS || mode == GLTF_LINES || mode == GLTF_TRIANGLES;
}

static uint32_t corner_total(const GltfTopology *topology) {
    return topology->triangle_count * scene_corners(kind_of(topology));
}

/* How many points, lines or triangles a run of vertices makes. */
static uint32_t count_in_run(const GltfTopology *topology, uint32_t length) {
    const uint32_t corners = scene_corners(kind_of(topology));
    if (length < corners) return 0;
    if (is_list(topology)) return length / corners;
    return topology->mode == GLTF_LINE_LOOP ? length : length - corners + 1;
}

bool gltf_open_topology(const GltfElement *primitive, uint32_t vertex_count,
                        GltfTopology *topology) {
    uint64_t mode = GLTF_TRIANGLES;
    if (!gltf_unsigned(primitive, "mode", &mode)) return false;
    if (mode > GLTF_TRIANGLE_FAN) {
        return GLTF_FAIL(primitive, "mode %" PRIu64 " is not one of glTF's", mode);
    }
    *topology = (GltfTopology){*primitive, (GltfMode)mode, .vertex_count = vertex_count};
    if (!gltf_open_accessor(primitive, "indices", 1, 1, &topology->indices)) return false;
    uint32_t length = sequence_length(topology), corners = scene_corners(kind_of(topology));
    topology->triangle_count = count_in_run(topology, length);
    if (length < corners || (is_list(topology) && length % corners)) {
        gltf_warn(primitive->reader, "%s: skipping an incomplete %s", primitive->name,
                  corners == 3 ? "triangle" : "line");
    }
    return true;
}

/* As in WebGL 2, the largest index of its type starts a new strip, loop or fan. Some files use that
   index for a vertex, so it restarts only where there is no such vertex. */
static bool restarts(const GltfTopology *topology, uint32_t index) {
    if (index < topology->vertex_count || is_list(topology)) return false;
    const GltfComponent type = topology->indices.dense.component;
    return index == (type == GLTF_UINT8    ? UINT8_MAX
                     : type == GLTF_UINT16 ? UINT16_MAX
                                           : UINT32_MAX);
}

/* The vertices in the order in which the mode consumes them. */
static uint32_t *read_sequence(const GltfTopology *topology) {
    uint32_t length = sequence_length(topology);
    if (!topology->indices.element.json) {
        uint32_t *sequence = gltf_allocate(&topology->primitive, length, sizeof *sequence);
        for (uint32_t i = 0; sequence && i < length; i++) sequence[i] = i;
        return sequence;
    }
    uint32_t *sequence = gltf_decode_indices(&topology->indices);
    if (!sequence) return NULL;
    uint32_t largest = 0;
    for (uint32_t i = 0; i < length; i++) {
        if (sequence[i] > largest && !restarts(topology, sequence[i])) largest = sequence[i];
    }
    if (largest < topology->vertex_count) return sequence;
    free(sequence);
    gltf_set_error(&topology->primitive, TW_ERROR_INVALID,
                   "%s holds index %" PRIu32 ", but there are only %" PRIu32 " vertices",
                   topology->indices.element.name, largest, topology->vertex_count);
    return NULL;
}

static uint32_t unroll_run(const GltfTopology *topology, const uint32_t *run, uint32_t length,
                           uint32_t *indices) {
    const uint32_t count = count_in_run(topology, length);
    const bool fan = topology->mode == GLTF_TRIANGLE_FAN;
    for (size_t i = 0; i < count; i++) {
        if (kind_of(topology) == TW_LINES) {
            indices[i * 2] = run[i];
            indices[i * 2 + 1] = run[i + 1 < length ? i + 1 : 0];
            continue;
        }
        indices[i * 3] = run[fan ? i + 1 : i];
        indices[i * 3 + 1] = run[fan ? i + 2 : i + 1 + i % 2];
        indices[i * 3 + 2] = run[fan ? 0 : i + 2 - i % 2];
    }
    return count;
}

/* Each restart lowers the topology's count. */
static bool unroll(GltfTopology *topology, const uint32_t *sequence, uint32_t **indices) {
    *indices = gltf_allocate(&topology->primitive, corner_total(topology), sizeof **indices);
    if (!*indices) return false;
    const uint32_t length = sequence_length(topology);
    topology->triangle_count = 0;
    for (uint32_t start = 0, end; start < length; start = end + 1) {
        for (end = start; end < length && !restarts(topology, sequence[end]);) end++;
        topology->triangle_count +=
            unroll_run(topology, sequence + start, end - start, *indices + corner_total(topology));
    }
    return topology->triangle_count ||
           GLTF_FAIL(&topology->primitive, "it has too few indices between its restarts");
}

/* Exporters often give each material its own indices into one large set of vertices. Keeping only
   those in use stops time and memory from growing as vertices times materials. */
static bool select_used_vertices(const GltfTopology *topology, uint32_t *indices,
                                 GltfSelection *selection) {
    const GltfElement *owner = &topology->primitive;
    GltfReader *reader = owner->reader;
    if (reader->vertex_remap_count < topology->vertex_count) {
        uint32_t *remap = gltf_allocate(owner, topology->vertex_count, sizeof *remap);
        if (!remap) return false;
        free(reader->vertex_remap);
        reader->vertex_remap = remap;
        reader->vertex_remap_count = topology->vertex_count;
    }
    uint32_t corner_count = corner_total(topology);
    *selection = (GltfSelection){.remap = reader->vertex_remap};
    selection->elements = gltf_allocate(owner, corner_count, sizeof *selection->elements);
    if (!selection->elements) return false;
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t *place = &reader->vertex_remap[indices[i]];
        if (!*place) {
            selection->elements[selection->count++] = indices[i];
            *place = selection->count;
        }
        indices[i] = *place - 1;
    }
    return true;
}

bool gltf_read_triangles(GltfTopology *topology, ScenePrimitive *primitive,
                         GltfSelection *selection) {
    *selection = (GltfSelection){.count = topology->vertex_count};
    uint32_t *sequence = read_sequence(topology);
    if (!sequence) return false;
    if (is_list(topology)) {
        primitive->indices = sequence;
    } else {
        const bool done = unroll(topology, sequence, &primitive->indices);
        free(sequence);
        if (!done) return false;
    }
    if (topology->vertex_count > corner_total(topology) &&
        !select_used_vertices(topology, primitive->indices, selection)) {
        return false;
    }
    primitive->topology = kind_of(topology);
    primitive->triangle_count = topology->triangle_count;
    primitive->vertex_count = selection->count;
    return true;
}

void gltf_release_selection(GltfReader *reader, GltfSelection *selection) {
    for (uint32_t i = 0; selection->elements && i < selection->count; i++) {
        reader->vertex_remap[selection->elements[i]] = 0;
    }
    free(selection->elements);
    *selection = (GltfSelection){0};
}
