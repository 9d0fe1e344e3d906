#include "tests/shading/twins.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "scenes/scene.h"
#include "tests/support.h"

static void scatter(TestRandom *random, void *floats, size_t bytes, double low, double high) {
    for (size_t at = 0; at < bytes; at += sizeof(float)) {
        const float value = (float)random_between(random, low, high);
        memcpy((char *)floats + at, &value, sizeof value);
    }
}

#define SCATTER(object, low, high) scatter(random, &(object), sizeof(object), low, high)

static void fill_lanes(TwinInputs *in, TestRandom *random) {
    SCATTER(in->lanes, 0.2, 0.9);
    SCATTER(in->x, 0, 1);
    SCATTER(in->y, 0, 1);
    SCATTER(in->z, 0, 1);
    scatter(random, in->lanes + AT_NORMAL, 3 * sizeof(tw_lanes), -1, 1);
    scatter(random, in->lanes + AT_POSITION, 3 * sizeof(tw_lanes), -1, 1);
    for (uint32_t i = 0; i < TWIN_LANES; i++) {
        in->facing[i] = i / 4 % 2 ? -1 : 1;
        if (in->features & WITH_EXTENDED) in->lanes[AT_TANGENT + 3][i] = 1;
        in->lanes[AT_NUMBER][i] = tw_float_from_bits(i);
        for (uint32_t k = 0; in->features & WITH_SKINNED && k < 4; k++)
            in->lanes[AT_JOINTS + k][i] = (float)random_below(random, 2);
    }
}

static void fill_frame(TwinInputs *in, TestRandom *random) {
    const uint32_t features = in->features;
    FrameUniforms *frame = &in->frame;
    /* The radius is so great that no light is culled. */
    *frame = (FrameUniforms){.pixel_size = {0.3F, 0.4F},
                             .backdrop_levels = 4,
                             .refraction_levels = 3,
                             .unit = 1.5F,
                             .skybox_level = 0.5F,
                             .sun = features & WITH_SUN ? 3 : 0,
                             .to_sun = {0.6F, 0.64F, 0.48F},
                             .environment_strength = 0.02F,
                             .exposure = 1.5F,
                             .tone_mapped = features & WITH_TONE_MAPPED,
                             .lamps = in->lamps,
                             .lamp_count = features & WITH_LAMPS ? TWIN_LIGHTS : 0,
                             .lights = {features & WITH_POINTS ? TWIN_LIGHTS : 0, .radius = 6},
                             .half_precision = features & WITH_HALF};
    SCATTER(frame->views, 0.2, 0.9);
    SCATTER(frame->irradiance, -0.2, 0.5);
    SCATTER(in->lamps, 0.1, 0.4);
    SCATTER(in->points, 1.5, 2.5);
    SCATTER(in->copy, 1, 2);
    for (int k = 0; k < 6; k++) {
        for (int i = 0; i < TWIN_LIGHTS; i++) in->point_arrays[k][i] = in->points[i][k + k / 3];
        (k < 3 ? frame->lights.position : frame->lights.color)[k % 3] = in->point_arrays[k];
    }
}

static void fill_maps(ShaderMaterial *surface, uint32_t features, TestRandom *random) {
    SurfaceMap map = {.transformed = features & WITH_TRANSFORMED};
    SCATTER(map.transform, 0.2, 0.9);
    const uint32_t bound = features / WITH_BASE_MAP % (2 << MAP_EMISSIVE);
    for (int32_t kind = 0; kind < MAP_COUNT; kind++) {
        surface->maps[kind] = map;
        surface->maps[kind].binding = bound >> kind & 1 ? kind : ABSENT;
    }
    surface->leading_maps = bound & -bound;
    if (bound) surface->maps[__builtin_ctz(bound)].group = bound;
}

static void fill_extensions(ShaderMaterial *surface, uint32_t features, TestRandom *random) {
    ShaderExtensions *own = &surface->extensions;
    SCATTER(*own, 0.3, 0.9);
    SCATTER(own->absorption, -2, -1);
    SCATTER(own->film_thickness, 100, 500);
    own->film_ior = 1.4F;
    own->used = features / WITH_EXTENDED;
    own->sheen_albedo = BINDING_SHEEN_ALBEDO;
    own->scale = AT_COLOR;
    uint32_t bound = 0;
    for (int32_t kind = CORE_MAP_COUNT; kind < MAP_COUNT; kind++) {
        if (!(scene_map_extension((SceneMapKind)kind) & own->used)) continue;
        surface->maps[kind].binding = kind;
        bound |= 1U << kind;
    }
    own->leading_maps = bound & -bound;
    if (bound) surface->maps[__builtin_ctz(bound)].group = bound;
}

static void fill_surface(TwinInputs *in, TestRandom *random) {
    const uint32_t features = in->features;
    const VertexLayout attributes = {
        ONLY_FIRST_UV_SET(AT_UV), AT_NORMAL,           AT_TANGENT, AT_COLOR,
        .joints = AT_JOINTS,      .number = AT_NUMBER, .floats = 6};
    in->surface = (ShaderMaterial){
        .model = features & WITH_UNLIT ? SHADER_UNLIT
                 : features & WITH_LIT ? SHADER_LIT
                                       : SHADER_PBR,
        .base_color = {0.9F, 0.6F, 0.4F, 0.8F},
        .metallic = 0.6F,
        .roughness = 0.9F,
        .normal_scale = 0.8F,
        .occlusion_strength = 0.7F,
        .transmission = 0.9F,
        .specular = {0.5F, 0.4F, 0.3F},
        .alpha_bias = 0.1F,
        .blended = features & WITH_BLENDED,
        .specular_glossiness = features & WITH_GLOSSY,
        .environment = features & WITH_ENVIRONMENT ? BINDING_ENVIRONMENT : ABSENT,
        .backdrop = features & WITH_BACKDROP ? BINDING_BACKDROP : ABSENT,
        .attributes = attributes,
        .varyings = {ONLY_FIRST_UV_SET(AT_UV), AT_NORMAL,
                     features & (WITH_NORMAL_MAP | WITH_CLEARCOAT | WITH_ANISOTROPY) ? AT_TANGENT
                                                                                     : ABSENT,
                     features & WITH_COLORS ? AT_COLOR : ABSENT, .number = ABSENT, .rays = ABSENT,
                     .position = features & WITH_PLACED ? AT_COLOR : ABSENT},
        .relief = {4, 2, .height_scale = 0.7F, .spike_height = 0.6F},
        .targets = &in->target,
        .target_count = 1};
    if (features & WITH_EMISSIVE_MAP) SCATTER(in->surface.emissive, 0.2, 0.9);
    if (features & WITH_DISPLACED)
        in->surface.relief.heights = (tw_pixels){in->heights, HEIGHTS_SIDE * sizeof(uint32_t),
                                                 HEIGHTS_SIDE, HEIGHTS_SIDE, TW_FORMAT_RGBA8};
    fill_maps(&in->surface, features, random);
    fill_extensions(&in->surface, features, random);
}

void twin_inputs_fill(TwinInputs *in, uint32_t features) {
    TestRandom *random = &(TestRandom){18};
    memset(in, 0, sizeof *in);
    in->features = features;
    fill_lanes(in, random);
    fill_frame(in, random);
    fill_surface(in, random);
    in->frame.model = in->surface.model;
    SCATTER(in->instance, -1, 1);
    SCATTER(in->joints, -1, 1);
    SCATTER(in->deltas, -1, 1);
    SCATTER(in->heights, 0, 1);
    in->morph_weight = 0.4F;
    in->target = (MorphTarget){{in->deltas, in->deltas, in->deltas, in->deltas, in->deltas}};
    if (features & WITH_MORPHED_UVS) in->surface.morphed |= 1 << DEFORMED_UV;
    if (features & WITH_MORPHED_COLORS) in->surface.morphed |= 1 << DEFORMED_COLOR;
    for (uint32_t i = 0; features & WITH_INFLUENCED && i < TWIN_LANES; i++) {
        in->influences[0][i] = (float)random_below(random, 2);
        in->influences[1][i] = (float)random_between(random, 0.2, 0.9);
        in->surface.influences = (ExtraInfluences){in->influences[0], in->influences[1], 1, 1};
    }
    in->instance.joints = features & WITH_SKINNED ? in->joints : NULL;
    in->instance.morph_weights = features & WITH_MORPHED ? &in->morph_weight : NULL;
    in->draw = (DrawUniforms){&in->frame, &in->surface, .instances = &in->instance};
}

static void declare(FILE *text, const char *type, const char *name, const void *floats,
                    size_t bytes) {
    fprintf(text, "const %s %s = %s(", type, name, type);
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        fprintf(text, "%s%.8e", i ? ", " : "", ((const float *)floats)[i]);
    fputs(");\n", text);
}

#define DECLARE(type, name, object) declare(text, #type, #name, &(object), sizeof(object))

static void declare_frame(FILE *text, const FrameUniforms *frame) {
    DECLARE(vec3, TO_EYE, frame->views[0].to_eye);
    DECLARE(vec3, TO_EYE_PER_X, frame->views[0].to_eye_per_x);
    DECLARE(vec3, TO_EYE_PER_Y, frame->views[0].to_eye_per_y);
    DECLARE(mat4, UNPROJECT, frame->views[0].unproject);
    DECLARE(mat3x4, PROJECT, frame->views[0].project);
    DECLARE(float, UNIT, frame->unit);
    DECLARE(float, REFRACTION_LEVELS, frame->refraction_levels);
    DECLARE(float, SKYBOX_LEVEL, frame->skybox_level);
    DECLARE(vec2, PIXEL_SIZE, frame->pixel_size);
    DECLARE(float, BACKDROP_LEVELS, frame->backdrop_levels);
    DECLARE(vec3, TO_SUN, frame->to_sun);
    DECLARE(float[], IRRADIANCE, frame->irradiance);
    DECLARE(float, ENVIRONMENT_STRENGTH, frame->environment_strength);
    DECLARE(float, EXPOSURE, frame->exposure);
    DECLARE(float, RADIUS, frame->lights.radius);
}

static void declare_surface(FILE *text, const ShaderMaterial *surface) {
    const float(*rows)[3] = surface->maps[0].transform;
    const float columns[3][2] = {{rows[0][0], rows[1][0]},
                                 {rows[0][1], rows[1][1]},
                                 {rows[0][2], rows[1][2]}},
                level_at_one = surface->relief.level * surface->relief.detail_distance;
    DECLARE(vec2, UV_FROM_U, columns[0]);
    DECLARE(vec2, UV_FROM_V, columns[1]);
    DECLARE(vec2, UV_OFFSET, columns[2]);
    DECLARE(vec4, BASE_COLOR, surface->base_color);
    DECLARE(vec3, EMISSIVE, surface->emissive);
    DECLARE(vec3, SPECULAR, surface->specular);
    DECLARE(float, METALLIC, surface->metallic);
    DECLARE(float, ROUGHNESS, surface->roughness);
    DECLARE(float, NORMAL_SCALE, surface->normal_scale);
    DECLARE(float, OCCLUSION_STRENGTH, surface->occlusion_strength);
    DECLARE(float, TRANSMISSION, surface->transmission);
    DECLARE(float, ALPHA_BIAS, surface->alpha_bias);
    DECLARE(float, LEVEL_AT_ONE, level_at_one);
    DECLARE(float, HEIGHT_SCALE, surface->relief.height_scale);
    DECLARE(float, SPIKE_HEIGHT, surface->relief.spike_height);
}

static void declare_extensions(FILE *text, const ShaderExtensions *own) {
    DECLARE(float, SPECULAR_FACTOR, own->specular);
    DECLARE(vec3, F0, own->f0);
    DECLARE(float, INVERSE_IOR, own->inverse_ior);
    DECLARE(float, BLUR, own->blur);
    DECLARE(float, CLEARCOAT_FACTOR, own->clearcoat);
    DECLARE(float, CLEARCOAT_ROUGHNESS, own->clearcoat_roughness);
    DECLARE(float, CLEARCOAT_NORMAL_SCALE, own->clearcoat_normal_scale);
    DECLARE(vec4, SHEEN_FACTORS, own->sheen);
    DECLARE(float, THICKNESS, own->thickness);
    DECLARE(vec3, ABSORPTION, own->absorption);
    DECLARE(float, IRIDESCENCE_FACTOR, own->iridescence);
    DECLARE(float, FILM_IOR, own->film_ior);
    DECLARE(vec2, FILM_THICKNESS, own->film_thickness);
    DECLARE(float, ANISOTROPY_STRENGTH, own->anisotropy);
    DECLARE(vec2, ANISOTROPY_DIRECTION, own->anisotropy_direction);
}

static void declare_instance(FILE *text, const Instance *instance) {
    DECLARE(mat4, TO_CLIP, instance->to_clip);
    DECLARE(mat3, FOR_NORMALS, instance->normals);
    DECLARE(mat3, FOR_TANGENTS, instance->tangents);
    DECLARE(mat3x4, PLACEMENT, instance->placement);
    DECLARE(float, SCALE, instance->scale);
    DECLARE(float, HANDEDNESS, instance->handedness);
    DECLARE(vec3, OWN_EYE, instance->eye);
}

static void append_file(FILE *text, const char *name) {
    char relative[64], *contents;
    snprintf(relative, sizeof relative, "tests/shading/%s", name);
    ck_assert(text_read(source_path(relative).text, &contents, NULL));
    fprintf(text, "#line 1\n%s", contents);
    free(contents);
}

#define DECLARE_FEATURE(name) \
    fprintf(text, "const bool " #name " = bool(%d);\n", !!(inputs->features & WITH_##name));

char *twin_source(const TwinInputs *inputs, const char *file, const char *function) {
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    ck_assert_ptr_nonnull(text);
    fprintf(text,
            "precision highp float;\nprecision highp int;\n#define NARROW %s\nconst int LIGHTS = "
            "%d, HEIGHTS_SIDE = %d;\n",
            inputs->features & WITH_HALF ? "mediump" : "highp", TWIN_LIGHTS, HEIGHTS_SIDE);
    FEATURES(DECLARE_FEATURE)
    declare_frame(text, &inputs->frame);
    declare_surface(text, &inputs->surface);
    declare_extensions(text, &inputs->surface.extensions);
    declare_instance(text, &inputs->instance);
    DECLARE(vec4, COPY_PLACE, inputs->copy);
    DECLARE(float, MORPH_WEIGHT, inputs->morph_weight);
    append_file(text, "common.glsl");
    append_file(text, file);
    if (!strcmp(file, "builtin_fragment.glsl")) append_file(text, "builtin_extended.glsl");
    fprintf(text, "void main() { result = vec4[](vec4(0), vec4(0), vec4(0), vec4(0)); %s(); }\n",
            function);
    ck_assert(!fclose(text));
    return source;
}
