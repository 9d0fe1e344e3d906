/* Animations. A channel moves some of the numbers of any element, such as the angle of one of a
   node's rotations, and all channels share one timeline. A clip is a stretch of some of them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/import/helper/collada/document.h"

#define MOST_CLIP_SECONDS 1e9
#define MOST_SHEAR 0.01

enum { MATRIX_SIDE = 4, MATRIX_SIZE = 16 };

/* What a channel moves: the numbers of an element from `first` on. */
typedef struct Target {
    xmlNode *element;
    size_t first;
} Target;

static const ColladaValues *source_values(ColladaDocument *document, const xmlNode *sampler,
                                          const char *semantic) {
    return collada_values(document,
                          collada_child(collada_input(document, sampler, semantic), "float_array"));
}

/* A member is .X, .Y, .Z or .ANGLE; or (INDEX); or (COLUMN)(ROW), as exporters write it. */
static size_t member_index(const char *member) {
    static const char *const names[] = {".X", ".Y", ".Z", ".ANGLE"};
    for (size_t i = 0; i < 4; i++) {
        if (!strcmp(member, names[i])) return i;
    }
    if (*member != '(') return *member ? SIZE_MAX : 0;
    char *end;
    const size_t first = strtoul(member + 1, &end, 10);
    return strncmp(end, ")(", 2) == 0 ? strtoul(end + 2, NULL, 10) * MATRIX_SIDE + first : first;
}

/* An address is an ID, any number of scoped IDs after slashes, and perhaps a member. An ID may
   hold a full stop, though the specification forbids it. */
static Target find_target(ColladaDocument *document, const char *address) {
    Importer *importer = document->importer;
    size_t length = strcspn(address, strchr(address, '/') ? "/" : "(");
    xmlNode *element = collada_by_id(document, importer_copy(importer, address, length));
    for (address += length; *address == '/'; address += length) {
        address++;
        length = strcspn(address, strchr(address, '/') ? "/" : ".(");
        element = collada_with_sid(element, importer_copy(importer, address, length));
    }
    if (collada_is(element, "source")) element = collada_child(element, "float_array");
    return (Target){element, member_index(address)};
}

static bool is_transform(const xmlNode *element) {
    return collada_is(element->parent, "node") &&
           (collada_is(element, "matrix") || collada_is(element, "translate") ||
            collada_is(element, "rotate") || collada_is(element, "scale"));
}

/* Cameras and lights are not drawn, so nothing is lost with their animations. */
static bool is_never_drawn(const xmlNode *element) {
    while (element && !collada_is(element, "camera") && !collada_is(element, "light"))
        element = element->parent;
    return element != NULL;
}

/* A Bezier tangent is a control point, with a time or, in old files, without. A Hermite tangent is
   three times the offset of that point. `reach` is the time to the neighbor on that side. */
static Handle read_handle(const ColladaValues *tangents, size_t index, size_t total, const Key *key,
                          double reach, bool hermite) {
    Handle given;
    if (tangents->count == 2 * total) {
        given =
            (Handle){tangents->numbers[2 * index].value, tangents->numbers[2 * index + 1].value};
    } else if (tangents->count == total) {
        given =
            (Handle){hermite ? fabs(reach) : key->time + reach / 3, tangents->numbers[index].value};
    } else {
        return (Handle){reach / 3, 0};
    }
    const double third = reach < 0 ? -1.0 / 3 : 1.0 / 3;
    return hermite ? (Handle){given.seconds * third, given.value * third}
                   : (Handle){given.seconds - key->time, given.value - key->value};
}

/* The sources of a sampler, whose output has `width` numbers for each time. */
typedef struct Sampler {
    const ColladaValues *times, *values, *in, *out;
    const char **methods; /* for each time */
    size_t width;
} Sampler;

static Sampler read_sampler(ColladaDocument *document, const xmlNode *element) {
    Importer *importer = document->importer;
    Sampler sampler = {.times = source_values(document, element, "INPUT"),
                       .values = source_values(document, element, "OUTPUT"),
                       .in = source_values(document, element, "IN_TANGENT"),
                       .out = source_values(document, element, "OUT_TANGENT")};
    const size_t count = sampler.times->count;
    sampler.width = count && sampler.values->count % count == 0 ? sampler.values->count / count : 0;
    sampler.methods = importer_allocate(importer, count, sizeof *sampler.methods);
    const char *list = collada_text(
        collada_child(collada_input(document, element, "INTERPOLATION"), "Name_array"));
    for (size_t i = 0; i < count; i++) {
        const char *word = collada_take_word(importer, &list);
        sampler.methods[i] = word ? word : i ? sampler.methods[i - 1] : "LINEAR";
    }
    return sampler;
}

static Curve read_curve(Importer *importer, const Sampler *sampler, size_t component) {
    const size_t count = sampler->times->count, total = sampler->values->count;
    const Varying *times = sampler->times->numbers;
    Curve curve = {importer_allocate(importer, count, sizeof(Key)), count};
    for (size_t i = 0; i < count; i++) {
        const char *method = sampler->methods[i];
        const size_t index = i * sampler->width + component;
        const bool hermite = !strcmp(method, "HERMITE");
        Key *key = &curve.keys[i];
        *key = (Key){.time = times[i].value, .value = sampler->values->numbers[index].value};
        if (!strcmp(method, "STEP")) {
            key->kind = KEY_HOLD;
        } else if (sampler->width == MATRIX_SIZE) {
            key->kind = KEY_MATRIX;
        } else if ((hermite || !strcmp(method, "BEZIER")) && sampler->out->count) {
            key->kind = KEY_BEZIER;
        } else if (!strcmp(method, "CARDINAL") || !strcmp(method, "BSPLINE")) {
            IMPORT_WARN(importer, "playing %s curves as straight lines between their keys", method);
        }
        if (i > 0 && key[-1].kind == KEY_BEZIER) {
            key->in = read_handle(sampler->in, index, total, key, key[-1].time - key->time,
                                  !strcmp(sampler->methods[i - 1], "HERMITE"));
        }
        if (i + 1 < count && key->kind == KEY_BEZIER) {
            key->out = read_handle(sampler->out, index, total, key, times[i + 1].value - key->time,
                                   hermite);
        }
    }
    return curve;
}

static void read_channel(ColladaDocument *document, const xmlNode *channel) {
    Importer *importer = document->importer;
    const char *address = collada_attribute(channel, "target");
    const Target target = find_target(document, address);
    const Sampler sampler = read_sampler(document, collada_follow(document, channel, "source"));
    if (is_never_drawn(target.element) || !sampler.times->count) return;
    ColladaValues *values = collada_values(document, target.element);
    const bool playable = target.element && (is_transform(target.element) ||
                                             collada_is(target.element, "visibility") ||
                                             collada_is(target.element, "float_array"));
    if (!playable || target.first > values->count || sampler.width > values->count - target.first) {
        IMPORT_WARN(importer, "not playing the animation of %s: only nodes and morphs can move",
                    address);
        return;
    }
    bool sound = sampler.width > 0;
    for (size_t i = 0; sound && i < sampler.width; i++) {
        const Curve curve = read_curve(importer, &sampler, i);
        sound = curve_is_sound(curve);
        if (sound) values->numbers[target.first + i].curve = curve;
    }
    if (!sound) IMPORT_WARN(importer, "not playing the damaged animation of %s", address);
}

/* Reads the channels below an element if `reads`, and returns the time of their last key. It is
   negative if there are none. */
static double visit_channels(ColladaDocument *document, const xmlNode *top, bool reads) {
    double end = -1;
    COLLADA_EACH_BELOW (channel, top) {
        if (!collada_is(channel, "channel")) continue;
        const xmlNode *sampler = collada_follow(document, channel, "source");
        const char *list =
            collada_text(collada_child(collada_input(document, sampler, "INPUT"), "float_array"));
        if (!*list) continue;
        const ColladaValues *times = source_values(document, sampler, "INPUT");
        end = fmax(end, fmax(0, times->numbers[times->count - 1].value));
        if (reads) read_channel(document, channel);
    }
    return end;
}

/* `clip` is an <animation_clip>, or NULL for the whole timeline. */
static Clip visit_clip(ColladaDocument *document, const xmlNode *clip, bool reads) {
    double end = -1;
    COLLADA_EACH (library, clip ? NULL : document->root, "library_animations") {
        end = fmax(end, visit_channels(document, library, reads));
    }
    COLLADA_EACH (instance, clip, "instance_animation") {
        end = fmax(end, visit_channels(document, collada_follow(document, instance, "url"), reads));
    }
    Clip span = {end >= 0, strtod(collada_attribute(clip, "start"), NULL),
                 strtod(collada_attribute(clip, "end"), NULL)};
    if (!(span.end > span.start)) span.end = fmax(end, span.start);
    return span.playing && fabs(span.start) + fabs(span.end) < MOST_CLIP_SECONDS ? span : (Clip){0};
}

bool collada_read_curves(ColladaDocument *document) {
    Importer *importer = document->importer;
    const Clip whole = visit_clip(document, NULL, false);
    if (!whole.playing) return true;
    const xmlNode *library = collada_child(document->root, "library_animation_clips");
    COLLADA_EACH (clip, library, "animation_clip") {
        const Clip span = visit_clip(document, clip, false);
        const char *name = collada_attribute(clip, "name");
        importer_offer_clip(importer, *name ? name : collada_attribute(clip, "id"),
                            span.end - span.start);
    }
    if (!collada_child(library, "animation_clip")) importer_offer_clip(importer, "", whole.end);
    uint32_t index = UINT32_MAX;
    if (!importer_choose_clip(importer, &index)) return false;
    const xmlNode *chosen = NULL;
    COLLADA_EACH (clip, library, "animation_clip") chosen = index-- == 0 ? clip : chosen;
    if (importer->options.animated) importer->clip = visit_clip(document, chosen, true);
    return true;
}

static tw_dmat4 transform_at(const xmlNode *element, const ColladaValues *values, double time) {
    double numbers[MATRIX_SIZE] = {0};
    for (size_t i = 0; i < values->count && i < MATRIX_SIZE; i++)
        numbers[i] = varying_at(&values->numbers[i], time);
    const tw_dvec3 vector = {numbers[0], numbers[1], numbers[2]};
    if (collada_is(element, "translate")) return tw_dmat4_translation(vector);
    if (collada_is(element, "scale")) return tw_dmat4_scaling(vector);
    tw_dmat4 matrix = tw_dmat4_identity();
    if (collada_is(element, "matrix")) {
        memcpy(matrix.m, numbers, 3 * sizeof matrix.m[0]);
    } else if (tw_dvec3_length(vector) > 0) {
        matrix = tw_dmat4_rotation(vector, numbers[3]);
    }
    return matrix;
}

/* Splits a matrix into a pose. Returns false if it also shears, which a pose cannot. A matrix that
   flattens has no rotation to find, and leaves the one that the pose has. */
static bool decompose(const tw_dmat4 *matrix, Pose *pose) {
    tw_dvec3 axes[3];
    double scales[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = (tw_dvec3){matrix->m[0][i], matrix->m[1][i], matrix->m[2][i]};
        scales[i] = tw_dvec3_length(axes[i]);
    }
    if (tw_dmat4_determinant(matrix) < 0) scales[0] = -scales[0];
    pose->translation = (tw_dvec3){matrix->m[0][3], matrix->m[1][3], matrix->m[2][3]};
    pose->scale = (tw_dvec3){scales[0], scales[1], scales[2]};
    if (scales[0] * scales[1] * scales[2] == 0) return true;
    double shear = 0;
    for (int i = 0; i < 3; i++) {
        for (int row = 0; row < 3; row++) pose->rotation.m[row][i] = matrix->m[row][i] / scales[i];
        shear += fabs(tw_dvec3_dot(axes[i], axes[(i + 1) % 3]) / (scales[i] * scales[(i + 1) % 3]));
    }
    return shear < MOST_SHEAR;
}

static void sample_poses(ColladaDocument *document, xmlNode *element, Node *node) {
    Importer *importer = document->importer;
    node->poses = importer_allocate(importer, node->timeline.count, sizeof *node->poses);
    Pose pose = {.stretch = {1, 1, 1}, .rotation = tw_dmat4_identity()};
    bool exact = !collada_child(element, "lookat");
    for (size_t i = 0; i < node->timeline.count; i++) {
        tw_dmat4 matrix = tw_dmat4_identity();
        for (xmlNode *step = element->children; step; step = step->next) {
            if (!is_transform(step)) continue;
            matrix = tw_dmat4_multiply(matrix, transform_at(step, collada_values(document, step),
                                                            node->timeline.times[i]));
        }
        exact &= decompose(&matrix, &pose);
        node->poses[i] = pose;
    }
    if (!exact) IMPORT_WARN(importer, "playing %s without its shear or its <lookat>", node->name);
}

void collada_read_motion(ColladaDocument *document, xmlNode *element, Node *node) {
    Importer *importer = document->importer;
    /* Collada itself cannot hide a node. Maya's and 3ds Max's exporters add this. */
    COLLADA_EACH (extra, element, "extra") {
        const ColladaValues *visible = collada_values(document, collada_below(extra, "visibility"));
        if (!visible->count) continue;
        node->hidden = visible->numbers->value == 0;
        node->visibility = track_sample(importer, visible->numbers, 1);
    }
    if (!importer->clip.playing) return;
    for (xmlNode *step = element->children; step; step = step->next) {
        if (!is_transform(step)) continue;
        const ColladaValues *values = collada_values(document, step);
        timeline_add(importer, &node->timeline, values->numbers, values->count);
    }
    timeline_finish(&node->timeline);
    if (node->timeline.count) sample_poses(document, element, node);
}
