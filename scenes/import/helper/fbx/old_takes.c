/* The animations of FBX 6. A take has a record for each object that it moves, with a channel for
   each property, and below that one for each component. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "scenes/import/helper/fbx/upgrade.h"

typedef struct OldKey {
    int64_t time;
    double value, slopes[2]; /* to its right, and to the next key's left */
    uint32_t flags, weights;
} OldKey;

static int take_letter(FbxRecord *rest) {
    const FbxValue value = fbx_take_value(rest);
    return value.kind == FBX_WORD ? *value.text.start : (int)(value.integer & INT8_MAX);
}

static uint32_t take_weight(FbxRecord *rest) {
    return (uint32_t)(fmin(fmax(fbx_take_value(rest).number, 0), 1) * FBX_WHOLE_WEIGHT + 0.5);
}

/* Two slopes, and then a letter for the sides that have weights: all, left, right or none. */
static bool take_tangents(FbxRecord *rest, OldKey *key) {
    const int mode = take_letter(rest);
    if (mode != 's' && mode != 'b') return false;
    key->flags = FBX_CUBIC | FBX_TANGENT_USER;
    for (int i = 0; i < 2; i++) key->slopes[i] = fbx_take_value(rest).number;
    const int sides = take_letter(rest);
    if (sides == 'a' || sides == 'r') {
        key->flags |= FBX_WEIGHTED_RIGHT;
        key->weights = take_weight(rest);
    }
    if (sides == 'a' || sides == 'l') {
        key->flags |= FBX_WEIGHTED_LEFT;
        key->weights |= take_weight(rest) << 16;
    }
    return sides && strchr("alrn", sides);
}

/* A time, a value, and a letter for linear, constant or cubic. */
static bool take_key(FbxRecord *rest, OldKey *key) {
    key->time = fbx_take_value(rest).integer;
    key->value = fbx_take_value(rest).number;
    const int kind = take_letter(rest);
    if (kind == 'C') key->flags = FBX_CONSTANT | (take_letter(rest) == 'n' ? FBX_CONSTANT_NEXT : 0);
    return kind == 'U' ? take_tangents(rest, key) : kind == 'L' || kind == 'C';
}

static void write_keys(FILE *out, const OldKey *keys, size_t count) {
    fputs("KeyTime:", out);
    for (size_t i = 0; i < count; i++) fprintf(out, "%s%" PRId64, i ? "," : " ", keys[i].time);
    fputs("\nKeyValueFloat:", out);
    for (size_t i = 0; i < count; i++) fprintf(out, "%s%.17g", i ? "," : " ", keys[i].value);
    fputs("\nKeyAttrFlags:", out);
    for (size_t i = 0; i < count; i++) fprintf(out, "%s%u", i ? "," : " ", keys[i].flags);
    fputs("\nKeyAttrRefCount:", out);
    for (size_t i = 0; i < count; i++) fputs(i ? ",1" : " 1", out);
    fputs("\nKeyAttrDataFloat:", out);
    for (size_t i = 0; i < count; i++) {
        float weights;
        memcpy(&weights, &keys[i].weights, sizeof weights);
        fprintf(out, "%s%.9g,%.9g,%.9g,0", i ? "," : " ", keys[i].slopes[0], keys[i].slopes[1],
                weights);
    }
    fputc('\n', out);
}

/* What a take moves in one object. */
typedef struct Moved {
    const char *name;
    uint64_t layer;
    int64_t start; /* of the take */
} Moved;

static void write_curve(Writer *writer, Moved moved, const FbxRecord *channel, uint64_t curve_node,
                        const char *component) {
    const FbxRecord *list = fbx_child(channel, "Key");
    const FbxValue constant = fbx_field(channel, "Default");
    OldKey *keys = NULL;
    size_t count = 0;
    for (FbxRecord rest = list ? *list : (FbxRecord){0}; rest.values.length;) {
        if (take_key(&rest, IMPORT_APPEND(writer->importer, keys, count))) continue;
        if (writer->importer->options.animated) {
            IMPORT_WARN(writer->importer,
                        "not playing a curve of %s: its kind of key is not supported in FBX 6",
                        moved.name);
        }
        return;
    }
    if (!count && !constant.kind) return;
    const uint64_t id = ++writer->last_id;
    upgrade_open_object(writer, "AnimationCurve", id, "AnimCurve::", "");
    write_keys(writer->out, count ? keys : &(OldKey){moved.start, .value = constant.number},
               count ? count : 1);
    upgrade_record(writer, fbx_child(channel, "Pre-Extrapolation"));
    upgrade_record(writer, fbx_child(channel, "Post-Extrapolation"));
    fputs("}\n", writer->out);
    upgrade_link(writer, id, curve_node, component);
}

static void write_property(Writer *writer, Moved moved, const FbxRecord *channel,
                           const char *property) {
    const uint64_t id = ++writer->last_id;
    upgrade_open_object(writer, "AnimationCurveNode", id, "AnimCurveNode::", "");
    fputs("}\n", writer->out);
    upgrade_link(writer, id, moved.layer, NULL);
    upgrade_link(writer, id, upgrade_id(moved.name), property);
    /* A shape's weight is its model's property. A link to a shape that does not exist is ignored.
     */
    upgrade_link(writer, id, upgrade_shape_id(moved.name, property), "DeformPercent");
    if (!fbx_child(channel, "Channel")) write_curve(writer, moved, channel, id, "d|X");
    FBX_EACH (component, channel, "Channel") {
        char name[8];
        snprintf(name, sizeof name, "d|%.1s", upgrade_text(writer, fbx_value(component, 0).text));
        write_curve(writer, moved, component, id, name);
    }
}

static void write_channel(Writer *writer, Moved moved, const FbxRecord *channel) {
    const FbxText name = fbx_value(channel, 0).text;
    if (!fbx_text_is(name, "Transform")) {
        write_property(writer, moved, channel, upgrade_text(writer, name));
        return;
    }
    FBX_EACH (part, channel, "Channel") {
        const FbxText letter = fbx_value(part, 0).text;
        write_property(writer, moved, part,
                       fbx_text_is(letter, "T")   ? "Lcl Translation"
                       : fbx_text_is(letter, "R") ? "Lcl Rotation"
                                                  : "Lcl Scaling");
    }
}

void upgrade_take(Writer *writer, const FbxRecord *take) {
    const FbxRecord *span = fbx_child(take, "LocalTime");
    const int64_t start = fbx_value(span, 0).integer;
    const uint64_t stack = ++writer->last_id, layer = ++writer->last_id;
    fprintf(writer->out,
            "AnimationStack: %" PRIu64 ",\"AnimStack::%s\",\"\" {\nProperties70: {\n"
            "P: \"LocalStart\",\"KTime\",\"\",\"\",%" PRId64 "\n"
            "P: \"LocalStop\",\"KTime\",\"\",\"\",%" PRId64 "\n}\n}\n",
            stack, upgrade_text(writer, fbx_value(take, 0).text), start,
            fbx_value(span, 1).integer);
    upgrade_open_object(writer, "AnimationLayer", layer, "AnimLayer::", "");
    fputs("}\n", writer->out);
    upgrade_link(writer, layer, stack, NULL);
    for (const FbxRecord *object = take->child; object; object = object->next) {
        const Moved moved = {upgrade_text(writer, fbx_value(object, 0).text), layer, start};
        FBX_EACH (channel, object, "Channel") write_channel(writer, moved, channel);
    }
}
