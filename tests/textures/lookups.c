/* Seeded textures, views and samplers against the chapter "Image Operations" of the Vulkan
   specification, followed step by step in doubles. Every instruction set must give the same bits.
 */
#include <math.h>
#include <stdlib.h>

#include "raster/codecs/codecs.h"
#include "tests/textures/reference.h"

enum { SEEDS = 1500, COUNT = 61, MOST_BYTES = 1 << 16 };

typedef enum LevelFrom { FROM_NOTHING, FROM_LEVEL, FROM_GRADIENTS, LEVEL_WAYS } LevelFrom;

typedef struct Results {
    tw_lanes sampled[4], gathered[4], fetched[4], levels[2];
} Results;

typedef struct Trial {
    tw_lanes place[3], layer, reference, bias, level, across[3], down[3];
    Results results;
    tw_texture_desc desc;
    tw_texture_view_desc view; /* with its counts filled in */
    tw_sampler sampler;
    tw_coordinates at;
    int32_t address[4][TW_BATCH_LANES];
    uint32_t gathered_channel;
    uint8_t data[TW_MAX_LEVELS][MOST_BYTES];
} Trial;

static bool one_in(TestRandom *random, uint32_t odds) {
    return random_below(random, odds) == 0;
}

static int shrunk(uint32_t size, int level) {
    return size >> level ? (int)(size >> level) : 1;
}

/* Along an axis of the view, at one of its levels. */
static int size_of(const Trial *trial, int axis, int level) {
    level += (int)trial->view.first_level;
    if (axis < 2) return shrunk(axis ? trial->desc.height : trial->desc.width, level);
    return trial->view.shape == TW_SHAPE_3D ? shrunk(trial->desc.layers, level)
                                            : (int)trial->view.layer_count;
}

static void choose_texture(Trial *trial, TestRandom *random) {
    static const tw_format usual[] = {TW_FORMAT_RGBA8_SRGB, TW_FORMAT_BGRA8, TW_FORMAT_R8,
                                      TW_FORMAT_RG8,        TW_FORMAT_R32F,  TW_FORMAT_RGBA16F};
    tw_texture_desc *desc = &trial->desc;
    *desc = (tw_texture_desc){1 + random_below(random, 20), .shape = random_below(random, 4)};
    desc->height = desc->shape == TW_SHAPE_1D     ? 1
                   : desc->shape == TW_SHAPE_CUBE ? desc->width
                                                  : 1 + random_below(random, 20);
    desc->layers = one_in(random, 2) ? 1 : 1 + random_below(random, 9);
    if (desc->shape == TW_SHAPE_CUBE) desc->layers = one_in(random, 2) ? 6 : 12;
    desc->format = one_in(random, 2) ? usual[random_below(random, 6)] : random_format(random);
    if (reference_bytes(desc->format) == 16 && desc->width > 16) desc->format = TW_FORMAT_R16;
    const tw_codec codec = 1 + random_below(random, TW_CODEC_BC7);
    if (one_in(random, 4) && codec_decodes_to(codec, desc->format))
        desc->compression =
            (tw_compression){codec, codec == TW_CODEC_ASTC ? 6 : 4, codec == TW_CODEC_ASTC ? 5 : 4};
    const uint32_t longest =
        desc->width | desc->height | (desc->shape == TW_SHAPE_3D ? desc->layers : 1);
    desc->level_count = 1 + random_below(random, (uint32_t)ilogb(longest) + 1);
    for (uint32_t level = 0; level < desc->level_count; level++) {
        desc->levels[level] = trial->data[level];
        const size_t texels = (size_t)(shrunk(desc->width, (int)level) + 5) *
                              (size_t)(shrunk(desc->height, (int)level) + 4) * desc->layers;
        const size_t room = MOST_BYTES / reference_bytes(desc->format);
        random_texels(random, desc->format, trial->data[level], texels < room ? texels : room);
    }
}

static void choose_view(Trial *trial, TestRandom *random) {
    const tw_texture_desc *desc = &trial->desc;
    tw_texture_view_desc *view = &trial->view;
    *view = (tw_texture_view_desc){
        desc->shape, desc->format, 0, desc->level_count, 0, .layer_count = desc->layers};
    if (one_in(random, 2)) return;
    view->first_level = random_below(random, desc->level_count);
    view->level_count = 1 + random_below(random, desc->level_count - view->first_level);
    if (desc->shape == TW_SHAPE_3D)
        view->layer_count = (uint32_t)shrunk(desc->layers, (int)view->first_level);
    if (one_in(random, 3)) view->shape = TW_SHAPE_2D;
    if (desc->shape == TW_SHAPE_3D && view->shape == TW_SHAPE_2D) view->level_count = 1;
    if (view->shape != TW_SHAPE_3D) {
        const uint32_t count =
            view->shape == TW_SHAPE_CUBE ? 6 : 1 + random_below(random, view->layer_count);
        view->first_layer = random_below(random, view->layer_count - count + 1);
        view->layer_count = count;
    }
    for (int k = 0; k < 4 && one_in(random, 2); k++)
        view->swizzle[(k + 1) % 4] = random_below(random, TW_SWIZZLE_A + 1);
}

static void choose_sampler(Trial *trial, TestRandom *random) {
    tw_sampler *sampler = &trial->sampler;
    const tw_format format = trial->desc.format;
    *sampler = (tw_sampler){0};
    if (one_in(random, 5)) return;
    sampler->unnormalized = trial->view.shape != TW_SHAPE_CUBE && one_in(random, 10);
    const uint32_t clamps = sampler->unnormalized;
    sampler->wrap_u = random_below(random, 4) | clamps;
    sampler->wrap_v = one_in(random, 2) ? sampler->wrap_u : random_below(random, 4) | clamps;
    sampler->wrap_w = random_below(random, 4) | clamps;
    sampler->magnify = one_in(random, 3);
    sampler->minify = one_in(random, 3);
    sampler->mip = one_in(random, 2) ? TW_MIP_LINEAR : random_below(random, 3);
    for (int k = 0; k < 4; k++) sampler->border[k] = lane_of(format, random_between(random, 0, 2));
    if (!reference_is_integer(format) && one_in(random, 5))
        sampler->compare = random_below(random, TW_COMPARE_NEVER + 1);
    if (one_in(random, 4)) sampler->bias = (float)random_between(random, -3, 3);
    if (one_in(random, 4)) sampler->least_level = (float)random_between(random, -1, 2);
    sampler->has_greatest_level = one_in(random, 4);
    if (sampler->has_greatest_level)
        sampler->greatest_level = sampler->least_level + (float)random_between(random, 0, 2);
}

static void choose_coordinates(Trial *trial, TestRandom *random) {
    const LevelFrom way = random_below(random, LEVEL_WAYS);
    tw_coordinates *at = &trial->at;
    *at = (tw_coordinates){trial->place[0], trial->place[1], .w = trial->place[2],
                           .layer = trial->layer, .reference = trial->reference};
    if (way == FROM_LEVEL) at->level = trial->level;
    if (one_in(random, 4)) at->bias = trial->bias;
    const bool offsets = one_in(random, 4);
    for (int axis = 0; axis < 3; axis++) {
        at->across[axis] = way == FROM_GRADIENTS ? trial->across[axis] : NULL;
        at->down[axis] = way == FROM_GRADIENTS ? trial->down[axis] : NULL;
        at->offset[axis] = offsets ? (int32_t)random_below(random, 16) - 8 : 0;
    }
    for (uint32_t i = 0; i < 64; i++) {
        const double reach = exp2(random_between(random, -7, 0));
        for (int axis = 0; axis < 3; axis++) {
            const int size = size_of(trial, axis, 0);
            trial->place[axis][i] = (float)random_between(random, -1.5, 2) *
                                    (trial->sampler.unnormalized ? (float)size : 1);
            trial->across[axis][i] = (float)random_between(random, -reach, reach);
            trial->down[axis][i] = (float)random_between(random, -reach, reach);
            trial->address[axis][i] = (int32_t)random_below(random, (uint32_t)size + 2) - 1;
        }
        trial->address[3][i] = one_in(random, 2) ? 0 : (int32_t)random_below(random, 5) - 1;
        trial->layer[i] = (float)random_between(random, -1, 9);
        trial->reference[i] = (float)random_between(random, -0.2, 1.2);
        trial->bias[i] = (float)random_between(random, -2, 2);
        trial->level[i] = (float)random_between(random, -1, 5);
    }
}

static void look_up(const tw_compute_batch *batch) {
    Trial *trial = (Trial *)batch->uniforms;
    Results *results = &trial->results;
    tw_sample(batch->textures, &trial->at, &(tw_lookup){0, TW_RGBA, results->sampled}, 1);
    tw_gather(batch->textures, &trial->at, 0, trial->gathered_channel, results->gathered);
    tw_find_level(batch->textures, &trial->at, 0, results->levels);
    tw_fetch(batch->textures,
             &(tw_texel_address){trial->address[0], trial->address[1], trial->address[2],
                                 .level = trial->address[3]},
             &(tw_lookup){0, TW_RGBA, results->fetched});
}

static Texel read_texel(const Trial *trial, const int at[3], int view_level) {
    const tw_texture_desc *desc = &trial->desc;
    const tw_compression compression = desc->compression;
    const int width = size_of(trial, 0, view_level), height = size_of(trial, 1, view_level),
              layer = at[2] + (int)trial->view.first_layer;
    const uint8_t *data = trial->data[view_level + (int)trial->view.first_level];
    const int bytes = (int)reference_bytes(desc->format);
    if (!compression.codec)
        return reference_decode(desc->format,
                                data + ((layer * height + at[1]) * width + at[0]) * bytes);
    const int across = compression.block_width, down = compression.block_height,
              columns = (width + across - 1) / across, rows = (height + down - 1) / down;
    uint32_t words[CODEC_MAX_BLOCK_TEXELS];
    codec_decode_block(compression, desc->format,
                       data + ((layer * rows + at[1] / down) * columns + at[0] / across) *
                                  (int)codec_block_bytes(compression),
                       words);
    return reference_decode(desc->format, &words[at[1] % down * across + at[0] % across]);
}

static Texel swizzled(const Trial *trial, Texel texel) {
    Texel result;
    for (int k = 0; k < 4; k++) {
        const tw_swizzle from = trial->view.swizzle[k];
        result.channels[k] = from >= TW_SWIZZLE_R ? texel.channels[from - TW_SWIZZLE_R]
                             : from               ? from == TW_SWIZZLE_ONE
                                                  : texel.channels[k];
    }
    return result;
}

/* The rows are a face's s, its t and its major axis, as directions. */
static const int8_t FACE_AXES[6][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

static double along(int face, int row, const double direction[3]) {
    const int8_t *axis = FACE_AXES[face][row];
    return axis[0] * direction[0] + axis[1] * direction[1] + axis[2] * direction[2];
}

static int face_of(const double direction[3]) {
    int best = 0;
    for (int face = 1; face < 6; face++)
        best = along(face, 2, direction) > along(best, 2, direction) ? face : best;
    return best;
}

static double on_face(int face, int row, const double direction[3]) {
    return along(face, row, direction) / along(face, 2, direction) / 2 + 0.5;
}

/* One lane's lookup, once it has a face or a layer. */
typedef struct Lane {
    const Trial *trial;
    double place[3], reference;
    int axes, layer;
    bool is_open; /* more than one result is right, as at a corner of a cube */
} Lane;

static Lane lane_at(const Trial *trial, uint32_t i) {
    const tw_shape shape = trial->view.shape;
    const double given[3] = {trial->place[0][i], trial->place[1][i], trial->place[2][i]};
    const uint32_t layers = trial->view.layer_count / (shape == TW_SHAPE_CUBE ? 6 : 1);
    Lane lane = {trial,
                 {given[0], given[1], given[2]},
                 trial->reference[i],
                 .axes = shape == TW_SHAPE_3D   ? 3
                         : shape == TW_SHAPE_1D ? 1
                                                : 2,
                 .layer = (int)fmin(fmax(rint((double)trial->layer[i]), 0), layers - 1)};
    if (reference_is_unorm(trial->desc.format)) lane.reference = fmin(fmax(lane.reference, 0), 1);
    if (shape != TW_SHAPE_CUBE) return lane;
    for (int k = 0; k < 2; k++) lane.place[k] = on_face(face_of(given), k, given);
    lane.layer = lane.layer * 6 + face_of(given);
    return lane;
}

/* The texel's center on the face's plane is a direction, which picks its own face. */
static void cross_edge(Lane *lane, int at[3], int size) {
    lane->is_open |= (at[0] < 0 || at[0] >= size) && (at[1] < 0 || at[1] >= size);
    const int face = at[2] % 6;
    double direction[3];
    for (int k = 0; k < 3; k++) {
        direction[k] = FACE_AXES[face][2][k];
        for (int row = 0; row < 2; row++)
            direction[k] += FACE_AXES[face][row][k] * ((2.0 * at[row] + 1) / size - 1);
    }
    for (int k = 0; k < 2; k++)
        at[k] = (int)fmin(on_face(face_of(direction), k, direction) * size, size - 1);
    at[2] += face_of(direction) - face;
}

static int modulo(int value, int size) {
    return (value % size + size) % size;
}

static Texel tap(Lane *lane, const int unwrapped[3], int level) {
    const Trial *trial = lane->trial;
    const tw_sampler *sampler = &trial->sampler;
    const tw_wrap wraps[3] = {sampler->wrap_u, sampler->wrap_v, sampler->wrap_w};
    const bool is_cube = trial->view.shape == TW_SHAPE_CUBE;
    int at[3] = {0, 0, lane->layer};
    bool border = false;
    for (int axis = 0; axis < lane->axes; axis++) {
        const int size = size_of(trial, axis, level), i = unwrapped[axis],
                  folded = modulo(i, 2 * size) - size;
        border |= !is_cube && wraps[axis] == TW_WRAP_BORDER && (i < 0 || i >= size);
        at[axis] = is_cube                         ? i
                   : wraps[axis] == TW_WRAP_REPEAT ? modulo(i, size)
                   : wraps[axis] == TW_WRAP_MIRROR ? size - 1 - (folded >= 0 ? folded : -1 - folded)
                                                   : (int)fmin(fmax(i, 0), size - 1);
    }
    if (is_cube) cross_edge(lane, at, size_of(trial, 0, level));
    Texel texel = read_texel(trial, at, level);
    const tw_codec codec = trial->desc.compression.codec;
    const int stored = codec == TW_CODEC_EAC_R11 || codec == TW_CODEC_BC4        ? 1
                       : codec == TW_CODEC_EAC_RG11 || codec == TW_CODEC_BC5     ? 2
                       : codec == TW_CODEC_ETC2_RGB || codec == TW_CODEC_BC1_RGB ? 3
                                                                                 : 4;
    for (int k = 0; border && k < stored && reference_has_channel(trial->desc.format, k); k++)
        texel.channels[k] = value_of(trial->desc.format, sampler->border[k]);
    const double red = texel.channels[0];
    const unsigned outcome = lane->reference < red   ? TW_COMPARE_LESS
                             : lane->reference > red ? TW_COMPARE_GREATER
                                                     : TW_COMPARE_EQUAL;
    /* sRGB is decoded only nearly, so a reference that close could fall either way. */
    lane->is_open |= sampler->compare && outcome != TW_COMPARE_EQUAL &&
                     fabs(lane->reference - red) < reference_error(trial->desc.format, 0, red);
    if (sampler->compare) texel.channels[0] = (sampler->compare & outcome) != 0;
    return swizzled(trial, texel);
}

static double in_texels(const Lane *lane, int axis, int level, bool unnormalized) {
    const Trial *trial = lane->trial;
    return lane->place[axis] * (unnormalized ? 1 : size_of(trial, axis, level)) +
           (trial->view.shape == TW_SHAPE_CUBE ? 0 : trial->at.offset[axis]);
}

static void add_level(Lane *lane, int level, bool nearest, double weight, Texel *sum) {
    for (int corner = 0; corner < (nearest ? 1 : 1 << lane->axes); corner++) {
        int at[3] = {0};
        double share = weight;
        for (int axis = 0; axis < lane->axes; axis++) {
            const double place = in_texels(lane, axis, level, lane->trial->sampler.unnormalized) -
                                 (nearest ? 0 : 0.5);
            const int far = corner >> axis & 1;
            at[axis] = (int)floor(place) + far;
            if (!nearest) share *= far ? place - floor(place) : 1 - (place - floor(place));
        }
        const Texel texel = tap(lane, at, level);
        for (int k = 0; k < 4; k++) sum->channels[k] += share * texel.channels[k];
    }
}

static double exact_level(const Trial *trial, const Lane *lane, uint32_t i) {
    const double given[3] = {trial->place[0][i], trial->place[1][i], trial->place[2][i]};
    double level = trial->at.level ? trial->level[i] : trial->at.across[0] ? -INFINITY : 0;
    for (int way = 0; trial->at.across[0] && way < 2; way++) {
        const tw_lanes *steps = way ? trial->down : trial->across;
        double moved[3], squares = 0;
        for (int k = 0; k < 3; k++) moved[k] = given[k] + steps[k][i] * 1e-6;
        for (int k = 0; k < lane->axes; k++) {
            const double step = trial->view.shape == TW_SHAPE_CUBE
                                    ? (on_face(lane->layer % 6, k, moved) - lane->place[k]) * 1e6
                                    : steps[k][i];
            squares += pow(step * size_of(trial, k, 0), 2);
        }
        level = fmax(level, log2(squares) / 2);
    }
    return level + trial->sampler.bias + (trial->at.bias ? trial->bias[i] : 0);
}

static void expect_near(const Trial *trial, uint32_t seed, const char *what, float found,
                        double wanted) {
    const tw_format format = trial->desc.format;
    const double allowed = reference_is_integer(format) ? 0
                           : format == TW_FORMAT_RGBA8_SRGB || format == TW_FORMAT_BGRA8_SRGB
                               ? 0.0014
                               : 0.0006;
    EXPECT(fabs(value_of(format, found) - wanted) <= allowed, "seed %u: %s gives %g, not %g", seed,
           what, value_of(format, found), wanted);
}

static void check_sample(const Trial *trial, uint32_t seed, uint32_t i) {
    const tw_sampler *sampler = &trial->sampler;
    const bool integers = reference_is_integer(trial->desc.format);
    Lane lane = lane_at(trial, i);
    /* The logarithm is linear between powers of two, and so up to 0.044 of a level too low. */
    const double found = trial->results.levels[1][i], exact = exact_level(trial, &lane, i);
    EXPECT(found < exact + 0.001 && found > exact - 0.044, "seed %u: level %g, not %g", seed, found,
           exact);
    double detail = fmax(found, sampler->least_level);
    if (sampler->has_greatest_level) detail = fmin(detail, sampler->greatest_level);
    if (sampler->unnormalized) detail = 0;
    const bool nearest = integers || (detail > 0 ? sampler->minify : sampler->magnify);
    double level =
        fmin(fmax(detail, 0), sampler->mip == TW_MIP_NONE ? 0 : trial->view.level_count - 1);
    if (integers || sampler->mip == TW_MIP_NEAREST) level = ceil(level + 0.5) - 1;
    EXPECT(trial->results.levels[0][i] == level, "seed %u: level %g is not read", seed, level);
    Texel sum = {0};
    add_level(&lane, (int)level, nearest, 1 - (level - floor(level)), &sum);
    if (level > floor(level)) add_level(&lane, (int)level + 1, nearest, level - floor(level), &sum);
    for (int k = 0; !lane.is_open && k < 4; k++)
        expect_near(trial, seed, "sampling", trial->results.sampled[k][i], sum.channels[k]);
}

static void check_gather(const Trial *trial, uint32_t seed, uint32_t i) {
    for (int k = 0; trial->view.shape != TW_SHAPE_3D && k < 4; k++) {
        Lane lane = lane_at(trial, i);
        const int at[3] = {(int)floor(in_texels(&lane, 0, 0, false) - 0.5) + (k == 1 || k == 2),
                           (int)floor(in_texels(&lane, 1, 0, false) - 0.5) + (k < 2)};
        const Texel texel = tap(&lane, at, 0);
        if (!lane.is_open)
            expect_near(trial, seed, "gathering", trial->results.gathered[k][i],
                        texel.channels[trial->gathered_channel]);
    }
}

static void check_fetch(const Trial *trial, uint32_t seed, uint32_t i) {
    const int at[3] = {trial->address[0][i], trial->address[1][i], trial->address[2][i]},
              level = trial->address[3][i];
    bool exists = level >= 0 && level < (int)trial->view.level_count;
    for (int k = 0; exists && k < 3; k++) exists = at[k] >= 0 && at[k] < size_of(trial, k, level);
    const Texel texel = swizzled(trial, exists ? read_texel(trial, at, level) : (Texel){0});
    for (int k = 0; k < 4; k++)
        expect_near(trial, seed, "fetching", trial->results.fetched[k][i], texel.channels[k]);
}

START_TEST(lookups_follow_the_specification) {
    static Trial trial;
    static Results first;
    Rig *rigs[TW_ISA_COUNT] = {0};
    EACH_ISA(isa) rigs[isa] = rig_create((RigDesc){.isa = isa});
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        TestRandom random = {seed};
        choose_texture(&trial, &random);
        choose_view(&trial, &random);
        choose_sampler(&trial, &random);
        choose_coordinates(&trial, &random);
        trial.gathered_channel = random_below(&random, 4);
        tw_error error;
        tw_texture *texture = tw_texture_create(&trial.desc, &error),
                   *view = texture ? tw_texture_view(texture, &trial.view, &error) : NULL;
        EXPECT(view, "seed %u: %s", seed, error.message);
        bool is_first = true;
        EACH_ISA(isa) {
            memset(&trial.results, 0, sizeof trial.results);
            MUST(tw_dispatch, rigs[isa]->context,
                 &(tw_dispatch_desc){look_up,
                                     {COUNT},
                                     .uniforms = &trial,
                                     .textures = &(tw_binding){view, trial.sampler},
                                     .texture_count = 1});
            if (is_first) first = trial.results;
            is_first = false;
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what must agree
            EXPECT(!memcmp(&first, &trial.results, sizeof first), "seed %u differs on %s", seed,
                   tw_isa_describe(isa).name);
        }
        for (uint32_t i = 0; i < COUNT; i++) {
            check_sample(&trial, seed, i);
            check_gather(&trial, seed, i);
            check_fetch(&trial, seed, i);
        }
        tw_texture_destroy(view);
        tw_texture_destroy(texture);
    }
    EACH_ISA(isa) rig_destroy(rigs[isa]);
}
END_TEST

/* It gives 1 in red where the quad's own differences and the same given as gradients agree. */
static void compare_gradients(const tw_fragment_batch *batch) {
    tw_lanes place[3], across[3], down[3], implicit[4], given[4];
    tw_coordinates at = {place[0], place[1], .w = place[2]};
    for (uint32_t i = 0; i < batch->lanes; i++) {
        place[0][i] = batch->x[i] * batch->x[i] / 400 - 1;
        place[1][i] = batch->y[i] / 9 - 2;
        place[2][i] = batch->x[i] * batch->y[i] / 700;
    }
    tw_sample(batch->textures, &at, &(tw_lookup){0, TW_RED, implicit}, 1);
    for (int k = 0; k < 3; k++) {
        for (uint32_t i = 0; i < batch->lanes; i++) {
            across[k][i] = place[k][i / 4 * 4 + 1] - place[k][i / 4 * 4];
            down[k][i] = place[k][i / 4 * 4 + 2] - place[k][i / 4 * 4];
        }
        at.across[k] = across[k];
        at.down[k] = down[k];
    }
    tw_sample(batch->textures, &at, &(tw_lookup){0, TW_RED, given}, 1);
    TW_EACH_LANE (i, batch) batch->out[0][0][i] = implicit[0][i] == given[0][i] ? given[0][i] : -1;
}

START_TEST(a_quads_differences_are_its_gradients) {
    static float texels[32 * 32 * 32];
    const tw_shape shape = (tw_shape)(_i / 2);
    Rig *rig = rig_create((RigDesc){.format = TW_FORMAT_R32F});
    tw_texture *texture = rig_texture(
        rig, (tw_texture_desc){32, shape == TW_SHAPE_1D ? 1 : 32, TW_FORMAT_R32F, .level_count = 6,
                               .shape = shape, .layers = shape == TW_SHAPE_3D ? 32 : 0});
    for (uint32_t level = 0; level < 6; level++) {
        for (uint32_t i = 0; i < 32 * 32 * 32; i++) texels[i] = (float)level + (float)(i % 7) / 8;
        MUST(tw_upload, rig->context, &(tw_region){texture, .level = level}, texels, NULL);
    }
    tw_pipeline pipeline = color_pipeline();
    pipeline.shader.fragment = compare_gradients;
    rig_bind(rig, rig_rectangle(rig, pipeline, (Area){0, 0, 64, 64}, 0.5, (Color){0}), texture,
             (tw_sampler){.anisotropy = _i % 2 ? 4 : 0});
    rig_run(rig);
    float greatest = 0;
    for (uint32_t i = 0; i < 64 * 64; i++) {
        const float value = texture_float(rig->target, i % 64, i / 64);
        EXPECT(value >= 0, "the two differ at %u,%u", i % 64, i / 64);
        greatest = fmaxf(greatest, value);
    }
    ck_assert_float_gt(greatest, 1);
    rig_destroy(rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, lookups_follow_the_specification);
    tcase_add_loop_test(tests, a_quads_differences_are_its_gradients, 0, 2 * TW_SHAPE_BUFFER);
}
