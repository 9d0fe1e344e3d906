/* Blend shapes. assimp drops those that have no normals, and ignores Blender's weights for each
   vertex, so it is not shown them. */
#include <stdlib.h>

#include "scenes/import/helper/fbx/document.h"

/* A channel blends through its shapes in turn, and reaches each at its full weight. */
typedef struct ShapeChannel {
    size_t shape_count;
    const double *full_weights;
} ShapeChannel;

/* The stops are the shapes in order, with the mesh itself at 0 among them, as the stop `zero`. */
static double stop_at(const ShapeChannel *channel, size_t zero, size_t stop) {
    return stop == zero ? 0 : channel->full_weights[stop - (stop > zero)];
}

/* Writes the weights of a channel's shapes at a percentage. Past either end it extrapolates. */
static void spread_weight(const ShapeChannel *channel, double percent, float *weights) {
    size_t zero = 0, below = 0;
    while (zero < channel->shape_count && channel->full_weights[zero] < 0) zero++;
    while (below + 1 < channel->shape_count && percent > stop_at(channel, zero, below + 1)) below++;
    const double low = stop_at(channel, zero, below);
    const double range = stop_at(channel, zero, below + 1) - low;
    const double share = range != 0 ? (percent - low) / range : 1;
    if (below != zero) weights[below - (below > zero)] = (float)(1 - share);
    if (below + 1 != zero) weights[below + 1 - (below >= zero)] = (float)share;
}

static ShapeChannel read_channel(Importer *importer, const FbxObject *object) {
    ShapeChannel channel = {0};
    FBX_EACH_ATTACHED (shape, object, "Geometry", "Shape") channel.shape_count++;
    const FbxNumbers given = fbx_numbers(importer, fbx_child(object->record, "FullWeights"));
    double *full = importer_allocate(importer, channel.shape_count, sizeof *full);
    /* Blender writes a weight for each vertex there instead. */
    for (size_t i = 0; i < channel.shape_count; i++) {
        full[i] = given.count == channel.shape_count
                      ? given.values[i]
                      : 100.0 * (double)(i + 1) / (double)channel.shape_count;
    }
    channel.full_weights = full;
    return channel;
}

/* Gives a part the weights of a geometry's shapes. It has none if they are all zero throughout. */
static Part read_weights(FbxDocument *document, const FbxObject *geometry) {
    Importer *importer = document->importer;
    ShapeChannel *channels = NULL;
    Varying *percents = NULL;
    size_t count = 0, percent_count = 0, width = 0;
    FBX_EACH_ATTACHED (deformer, geometry, "Deformer", "BlendShape") {
        FBX_EACH_ATTACHED (object, deformer, "Deformer", "BlendShapeChannel") {
            const ShapeChannel channel = read_channel(importer, object);
            if (!channel.shape_count) continue;
            width += channel.shape_count;
            *IMPORT_APPEND(importer, channels, count) = channel;
            fbx_read_varying(document, object, "DeformPercent",
                             fbx_field(object->record, "DeformPercent").number,
                             IMPORT_APPEND(importer, percents, percent_count), 1);
        }
    }
    if (!count) return (Part){0};
    const Track sampled = track_sample(importer, percents, count);
    const size_t times = sampled.timeline.count;
    /* The saved weights are one more row, after those of the clip. */
    float *rows = importer_allocate(importer, (times + 1) * width, sizeof *rows), *next = rows;
    bool used = false;
    for (size_t i = 0; i < (times + 1) * count; i++) {
        const double percent = i < times * count ? sampled.values[i] : percents[i % count].value;
        spread_weight(&channels[i % count], percent, next);
        next += channels[i % count].shape_count;
        used |= percent != 0;
    }
    return (Part){.shape_count = used ? width : 0,
                  .weights = rows + times * width,
                  .weight_track = {sampled.timeline, rows}};
}

/* The geometry's vertex for each of a mesh's, or NULL if the two do not agree. assimp makes a
   vertex for each corner of the faces in a material slot. A face's last index is stored inverted.
 */
static size_t *list_origins(Importer *importer, const FbxObject *geometry, const size_t *slot,
                            size_t count) {
    const FbxNumbers corners =
        fbx_numbers(importer, fbx_child(geometry->record, "PolygonVertexIndex"));
    const FbxNumbers slots = fbx_slots_of_faces(importer, geometry);
    size_t *origins = importer_allocate(importer, corners.count, sizeof *origins);
    size_t found = 0, face = 0;
    for (size_t i = 0; i < corners.count; i++) {
        const double given = corners.values[i];
        if (!slot || (face < slots.count && fbx_index(slots.values[face]) == *slot))
            origins[found++] = fbx_index(given < 0 ? -given - 1 : given);
        face += given < 0;
    }
    return found == count ? origins : NULL;
}

/* A shape lists only the vertices that it moves. */
typedef struct SparseShape {
    Table places; /* of a vertex plus one: its place in the lists */
    FbxNumbers positions, normals, percents;
} SparseShape;

static SparseShape read_shape(Importer *importer, const FbxObject *channel,
                              const FbxObject *object) {
    SparseShape shape = {.positions = fbx_numbers(importer, fbx_child(object->record, "Vertices")),
                         .normals = fbx_numbers(importer, fbx_child(object->record, "Normals")),
                         .percents =
                             fbx_numbers(importer, fbx_child(channel->record, "FullWeights"))};
    const FbxNumbers vertices = fbx_numbers(importer, fbx_child(object->record, "Indexes"));
    if (shape.percents.count != vertices.count ||
        shape.percents.count == read_channel(importer, channel).shape_count) {
        shape.percents.count = 0;
    }
    for (size_t i = 0; i < vertices.count; i++) {
        const size_t vertex = fbx_index(vertices.values[i]);
        if (vertex != SIZE_MAX)
            *(uint64_t *)importer_need(importer, table_at(&shape.places, vertex + 1)) = i;
    }
    return shape;
}

static struct aiVector3D *spread_offsets(Importer *importer, const SparseShape *shape,
                                         FbxNumbers given, const size_t *origins, size_t count) {
    struct aiVector3D *offsets = importer_allocate(importer, count, sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *place =
            origins[i] == SIZE_MAX ? NULL : table_find(&shape->places, origins[i] + 1);
        if (!place || *place >= given.count / 3) continue;
        const double *xyz = given.values + *place * 3;
        const double share = shape->percents.count ? shape->percents.values[*place] / 100 : 1;
        offsets[i] = (struct aiVector3D){(float)(xyz[0] * share), (float)(xyz[1] * share),
                                         (float)(xyz[2] * share)};
    }
    return offsets;
}

static void add_shape(Importer *importer, SparseShape sparse, size_t *const *origins, Node *node) {
    for (size_t i = 0; i < node->part_count; i++) {
        Part *part = &node->parts[i];
        const size_t count = part->mesh->mNumVertices;
        *IMPORT_APPEND(importer, part->shapes, part->shape_count) = (Shape){
            .positions = spread_offsets(importer, &sparse, sparse.positions, origins[i], count),
            .normals = sparse.normals.count
                           ? spread_offsets(importer, &sparse, sparse.normals, origins[i], count)
                           : NULL,
            .relative = true};
    }
    free(sparse.places.entries);
}

void fbx_read_shapes(FbxDocument *document, const FbxObject *geometry, const size_t *slots,
                     Node *node) {
    Importer *importer = document->importer;
    const Part weighted = read_weights(document, geometry);
    if (!weighted.shape_count) return;
    size_t **origins = importer_allocate(importer, node->part_count, sizeof *origins);
    for (size_t i = 0; i < node->part_count; i++) {
        Part *part = &node->parts[i];
        origins[i] = list_origins(importer, geometry, node->part_count > 1 ? &slots[i] : NULL,
                                  part->mesh->mNumVertices);
        if (!origins[i]) {
            IMPORT_WARN(importer, "drawing %s without its blend shapes: its faces are damaged",
                        node->name);
            return;
        }
        part->weights = weighted.weights;
        part->weight_track = weighted.weight_track;
    }
    FBX_EACH_ATTACHED (deformer, geometry, "Deformer", "BlendShape") {
        FBX_EACH_ATTACHED (channel, deformer, "Deformer", "BlendShapeChannel") {
            FBX_EACH_ATTACHED (shape, channel, "Geometry", "Shape")
                add_shape(importer, read_shape(importer, channel, shape), origins, node);
        }
    }
}
