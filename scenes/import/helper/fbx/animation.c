/* Takes and their curves. A take has layers; a layer has a curve node for each property that it
   moves; and that has a curve for each component. */
#include <math.h>
#include <string.h>

#include "scenes/import/helper/fbx/document.h"

enum { FIRST_WITH_BITS_AS_TEXT = 7200, ATTRIBUTE_FLOATS = 4 };

#define MOST_TAKE_SECONDS 1e9

/* What a key says of the way to the next. */
typedef struct KeyAttribute {
    uint32_t flags;
    float data[ATTRIBUTE_FLOATS]; /* two slopes and packed weights, or tension, continuity, bias */
} KeyAttribute;

/* The curve on one side of a key. */
typedef struct KeySide {
    double seconds, rise; /* to the neighbor, forward in time; 0 if there is none */
    double weight;        /* the share of those seconds that the handle covers */
    double slope;
} KeySide;

static double secant(const KeySide *side) {
    return side->seconds > 0 ? side->rise / side->seconds : 0;
}

/* The steepest slope of a sign with which a handle stays between its key and the neighbor. */
static double steepest(const KeySide *side, double sign) {
    return side->weight > 0 ? fmax(0, sign * secant(side) / side->weight) : 0;
}

static double automatic_slope(uint32_t flags, const KeySide *left, const KeySide *right) {
    const double span = left->seconds + right->seconds;
    const bool inner = left->seconds > 0 && right->seconds > 0;
    const bool beside_equal = inner && (left->rise == 0 || right->rise == 0);
    if (!(span > 0) || (flags & FBX_FLAT_BESIDE_EQUAL && beside_equal)) return 0;
    double slope = (left->rise + right->rise) / span;
    if (inner && !(flags & FBX_TIME_INDEPENDENT)) {
        slope =
            (slope + (secant(left) * right->seconds + secant(right) * left->seconds) / span) / 2;
    }
    if (!(flags & FBX_NO_OVERSHOOT)) return slope;
    const double sign = slope < 0 ? -1 : 1;
    return sign * fmin(fabs(slope), fmin(steepest(left, sign), steepest(right, sign)));
}

/* Kochanek and Bartels's tangents. */
static void set_tcb_slopes(const float *data, KeySide *left, KeySide *right) {
    const double share = (left->seconds > 0 && right->seconds > 0 ? 0.5 : 1) * (1 - data[0]);
    const double before = share * (1 + data[2]) * secant(left);
    const double after = share * (1 - data[2]) * secant(right), continuity = data[1];
    left->slope = before * (1 - continuity) + after * (1 + continuity);
    right->slope = before * (1 + continuity) + after * (1 - continuity);
}

/* The third float's bits are two weights. */
static double weight_of(const KeyAttribute *attribute, uint32_t flag) {
    uint32_t bits;
    memcpy(&bits, &attribute->data[2], sizeof bits);
    if (!(attribute->flags & flag)) return 1.0 / 3;
    return (flag == FBX_WEIGHTED_LEFT ? bits >> 16 : bits & 0xFFFF) / FBX_WHOLE_WEIGHT;
}

static void set_handles(Curve curve, size_t index, const KeyAttribute *before,
                        const KeyAttribute *own) {
    Key *key = &curve.keys[index];
    KeySide left = {.weight = weight_of(before, FBX_WEIGHTED_LEFT), .slope = before->data[1]};
    KeySide right = {.weight = weight_of(own, FBX_WEIGHTED_RIGHT), .slope = own->data[0]};
    if (index > 0) {
        left.seconds = key->time - key[-1].time;
        left.rise = key->value - key[-1].value;
    }
    if (index + 1 < curve.count) {
        right.seconds = key[1].time - key->time;
        right.rise = key[1].value - key->value;
    }
    if (own->flags & FBX_CONSTANT) {
        key->kind = own->flags & FBX_CONSTANT_NEXT ? KEY_HOLD_NEXT : KEY_HOLD;
    } else if (own->flags & FBX_CUBIC) {
        key->kind = KEY_BEZIER;
        if (own->flags & FBX_TANGENT_TCB) {
            set_tcb_slopes(own->data, &left, &right);
        } else if (!(own->flags & FBX_TANGENT_USER)) {
            left.slope = right.slope = automatic_slope(own->flags, &left, &right);
        }
    }
    const double back = -left.weight * left.seconds, forth = right.weight * right.seconds;
    if (index > 0 && key[-1].kind == KEY_BEZIER) key->in = (Handle){back, back * left.slope};
    if (key->kind == KEY_BEZIER) key->out = (Handle){forth, forth * right.slope};
}

/* A number's low 32 bits, whether it was written with a sign or without. */
static uint32_t bits_of(double number) {
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

/* Runs of keys share an attribute. Keys past the last run stay linear. */
static void read_attributes(FbxDocument *document, const FbxRecord *record, Curve curve) {
    Importer *importer = document->importer;
    const FbxNumbers flags = fbx_numbers(importer, fbx_child(record, "KeyAttrFlags"));
    const FbxNumbers data = fbx_numbers(importer, fbx_child(record, "KeyAttrDataFloat"));
    const FbxNumbers runs = fbx_numbers(importer, fbx_child(record, "KeyAttrRefCount"));
    const bool as_bits =
        record->encoding == FBX_TEXT && document->version >= FIRST_WITH_BITS_AS_TEXT;
    KeyAttribute before = {0};
    size_t key = 0;
    for (size_t run = 0;
         run < runs.count && run < flags.count && run < data.count / ATTRIBUTE_FLOATS; run++) {
        KeyAttribute own = {.flags = bits_of(flags.values[run])};
        for (size_t i = 0; i < ATTRIBUTE_FLOATS; i++) {
            const double number = data.values[run * ATTRIBUTE_FLOATS + i];
            own.data[i] = (float)number;
            if (as_bits) memcpy(&own.data[i], &(uint32_t){bits_of(number)}, sizeof(float));
        }
        for (uint32_t left = bits_of(runs.values[run]); left && key < curve.count; left--) {
            set_handles(curve, key++, &before, &own);
            before = own;
        }
    }
}

static bool extrapolates(const FbxRecord *record, const char *side) {
    const FbxValue type = fbx_field(fbx_child(record, side), "Type");
    return type.kind && type.integer != 'C' && !fbx_text_is(type.text, "C");
}

static Curve read_curve(FbxDocument *document, const FbxRecord *record, const FbxObject *moved) {
    Importer *importer = document->importer;
    const FbxNumbers times = fbx_numbers(importer, fbx_child(record, "KeyTime"));
    const FbxNumbers values = fbx_numbers(importer, fbx_child(record, "KeyValueFloat"));
    Curve curve = {importer_allocate(importer, times.count, sizeof(Key)), times.count};
    for (size_t i = 0; i < times.count && i < values.count; i++) {
        curve.keys[i].time = times.values[i] / document->ticks_per_second;
        curve.keys[i].value = values.values[i];
    }
    read_attributes(document, record, curve);
    if (times.count != values.count || !curve_is_sound(curve)) {
        IMPORT_WARN(importer, "not playing a damaged curve of %s", moved->name);
        return (Curve){0};
    }
    if (extrapolates(record, "Pre-Extrapolation") || extrapolates(record, "Post-Extrapolation")) {
        IMPORT_WARN(importer,
                    "%s stops at its last key: curves that cycle or extrapolate are not "
                    "supported; bake the animation",
                    moved->name);
    }
    return curve;
}

/* A curve node names its components d|X, d|Y and d|Z, or its only one after the property. */
static size_t component_of(FbxText name) {
    return fbx_text_is(name, "d|Y") ? 1 : fbx_text_is(name, "d|Z") ? 2 : 0;
}

void fbx_read_varying(FbxDocument *document, const FbxObject *object, const char *name,
                      double fallback, Varying *components, size_t count) {
    for (size_t i = 0; i < count; i++) {
        components[i] = (Varying){.value = fbx_number(object, name, i, fallback)};
    }
    for (size_t i = 0; i < object->attached_count; i++) {
        const FbxObject *curve_node = object->attached[i].object;
        if (!curve_node->played || !fbx_text_is(object->attached[i].property, name)) continue;
        for (size_t k = 0; k < curve_node->attached_count; k++) {
            const FbxLink *link = &curve_node->attached[k];
            const size_t component = component_of(link->property);
            if (component >= count || !fbx_is(link->object, "AnimationCurve", NULL)) continue;
            components[component].curve = read_curve(document, link->object->record, object);
        }
    }
}

/* Visits the link to each curve of a curve node. */
#define EACH_CURVE(link, curve_node) \
    for (const FbxLink *(link) = (curve_node)->attached; \
         (link) && (link) < (curve_node)->attached + (curve_node)->attached_count; (link)++) \
        if (fbx_is((link)->object, "AnimationCurve", NULL))

static bool has_curves(const FbxObject *layer) {
    FBX_EACH_ATTACHED (curve_node, layer, "AnimationCurveNode", NULL) {
        EACH_CURVE (link, curve_node) return true;
    }
    return false;
}

static bool changes(FbxDocument *document, const FbxObject *curve_node) {
    EACH_CURVE (link, curve_node) {
        const FbxNumbers values =
            fbx_numbers(document->importer, fbx_child(link->object->record, "KeyValueFloat"));
        for (size_t i = 1; i < values.count; i++) {
            if (values.values[i] != values.values[0]) return true;
        }
    }
    return false;
}

static void include_keys(FbxDocument *document, const FbxObject *curve_node, Clip *clip) {
    EACH_CURVE (link, curve_node) {
        const FbxNumbers times =
            fbx_numbers(document->importer, fbx_child(link->object->record, "KeyTime"));
        if (!times.count) continue;
        clip->start = fmin(clip->start, times.values[0]);
        clip->end = fmax(clip->end, times.values[times.count - 1]);
    }
}

/* The times that a take states, or else those of its keys. */
static Clip span_of(FbxDocument *document, const FbxObject *take) {
    Clip clip = {.start = fbx_number(take, "LocalStart", 0, 0),
                 .end = fbx_number(take, "LocalStop", 0, 0)};
    if (!(clip.end > clip.start)) {
        clip = (Clip){.start = HUGE_VAL, .end = -HUGE_VAL};
        FBX_EACH_ATTACHED (layer, take, "AnimationLayer", NULL) {
            FBX_EACH_ATTACHED (curve_node, layer, "AnimationCurveNode", NULL) {
                include_keys(document, curve_node, &clip);
            }
        }
    }
    clip.start /= document->ticks_per_second;
    clip.end /= document->ticks_per_second;
    const bool sound =
        clip.start <= clip.end && fabs(clip.start) + fabs(clip.end) < MOST_TAKE_SECONDS;
    return sound ? clip : (Clip){0};
}

/* The lowest of a take's layers that moves anything, or NULL. */
static const FbxObject *base_layer(const FbxObject *take) {
    FBX_EACH_ATTACHED (layer, take, "AnimationLayer", NULL) {
        if (has_curves(layer)) return layer;
    }
    return NULL;
}

static void warn_of_unplayed(FbxDocument *document, const FbxObject *take) {
    Importer *importer = document->importer;
    FBX_EACH_ATTACHED (layer, take, "AnimationLayer", NULL) {
        if (layer == base_layer(take) || !has_curves(layer) || fbx_number(layer, "Mute", 0, 0) != 0)
            continue;
        IMPORT_WARN(importer,
                    "not playing the layer %s: animation layers are not blended; bake "
                    "the animation",
                    layer->name);
    }
    for (size_t i = 0; i < document->object_count; i++) {
        const FbxObject *object = &document->objects[i];
        if (object->played && (fbx_owner(object, "Material") || fbx_owner(object, "Texture")) &&
            changes(document, object)) {
            IMPORT_WARN(importer, "not playing the animation of materials and textures");
        } else if (fbx_is(object, "Constraint", NULL) && !fbx_text_is(object->type, "Character")) {
            IMPORT_WARN(importer, "playing without constraints, which matters unless the animation "
                                  "is baked");
        }
    }
}

bool fbx_choose_take(FbxDocument *document) {
    Importer *importer = document->importer;
    size_t *takes = NULL, count = 0;
    for (size_t i = 0; i < document->object_count; i++) {
        const FbxObject *take = &document->objects[i];
        if (!fbx_is(take, "AnimationStack", NULL) || !base_layer(take)) continue;
        const Clip span = span_of(document, take);
        importer_offer_clip(importer, take->name, span.end - span.start);
        *IMPORT_APPEND(importer, takes, count) = i;
    }
    uint32_t chosen = 0;
    if (!importer_choose_clip(importer, &chosen)) return false;
    if (!count || !importer->options.animated) return true;
    const FbxObject *take = &document->objects[takes[chosen]];
    importer->clip = span_of(document, take);
    importer->clip.playing = true;
    const FbxObject *layer = base_layer(take);
    FBX_EACH_ATTACHED (curve_node, layer, "AnimationCurveNode", NULL) curve_node->played = true;
    warn_of_unplayed(document, take);
    return true;
}
