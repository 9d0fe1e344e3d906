#include "tests/faults/scene.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/run/session.h"
#include "images/png_write.h"
#include "tests/core/harness.h"

static void write_texture(void) {
    uint32_t texels[8 * 8];
    TestRandom random = {1};
    for (size_t i = 0; i < LENGTH(texels); i++) texels[i] = random_bits(&random);
    uint8_t *png;
    size_t size;
    ck_assert(png_encode(&(tw_pixels){texels, 8 * sizeof *texels, 8, 8, TW_FORMAT_NONE}, &png,
                         &size, NULL));
    write_scratch("texture.png", png, size);
    free(png);
}

#define SQUARE "'indices':3,'attributes':{'POSITION':0,'TEXCOORD_0':2"

Model model_busy(void) {
    write_texture();
    Model model = model_square();
    /* Jansson 2.14 drops a character, unreported, whenever its token buffer cannot grow. So that
       buffer does its growing in a string that means nothing. */
    model_edit(&model, "asset/generator='a string that is longer than any other in the file'");
    ADD_FLOATS(&model, 1, 0, 1);                                           /* 4: times */
    ADD_FLOATS(&model, 3, 0, 0, 0, 0.5F, 0.25F, 0.125F);                   /* 5: translations */
    ADD_FLOATS(&model, 4, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0); /* 6: weights */
    ADD_FLOATS(&model, 3, 0, 0, 0, 0, 0, 0, 0.5F, 0, 0.5F, 0, 0, 0);       /* 7: a morph */
    model_add_view(&model, (uint8_t[]){0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 16);
    model_edit(&model,
               "accessors/8={'bufferView':8,'componentType':5121,'count':4,'type':'VEC4'};"
               "images/0/uri='texture.png';" PRIMITIVE "attributes/JOINTS_0=8;" PRIMITIVE
               "attributes/WEIGHTS_0=6; skins=[{'joints':[4,5]}];"
               "meshes/1={'weights':[0.5],'primitives':[{'material':1," SQUARE "},"
               "  'targets':[{'POSITION':7}]}]};"
               "meshes/2={'primitives':[{'material':2," SQUARE "}}]};"
               "meshes/3={'primitives':[{'material':3," SQUARE "}}]};"
               "animations=[{'channels':[{'sampler':0,'target':{'node':5,'path':'translation'}},"
               "  {'sampler':1,'target':{'node':1,'path':'weights'}}],"
               "  'samplers':[{'input':4,'output':5},{'input':4,'output':4}]}]");
    model_edit(&model,
               "scenes/0/nodes=[0,1,2,3,4,6];"
               "nodes=[{'mesh':0,'skin':0,'name':'skinned'},{'mesh':1,'translation':[0.4,0,0.2]},"
               "  {'mesh':2,'translation':[0,0.4,0.4],"
               "   'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':5}}}},"
               "  {'mesh':3,'translation':[-0.4,0,0.7]},{'children':[5]},{},"
               "  {'translation':[0,1,2],'extensions':{'KHR_lights_punctual':{'light':0}}}];"
               "extensions={'KHR_lights_punctual':{'lights':[{'type':'point'}]}};"
               "materials=[{'normalTexture':{'index':0},"
               "   'pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
               "   'metallicRoughnessTexture':{'index':0}}},"
               "  {'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}},"
               "  {'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.5]}},"
               "  {'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.4},"
               "   'extensions':{'KHR_materials_transmission':{'transmissionFactor':0.9}}}]");
    return model;
}

bool options_from_text(Options *options, const char *scene, char *text, tw_error *error) {
    char *words[64], *rest;
    int count = 0;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    const OptionSyntax syntax = {.groups = OPTIONS_DRAWING | OPTIONS_AUXILIARY};
    if (!options_parse(options, syntax, count, words, &(Warnings){0}, error)) return false;
    options->run.scene = scene;
    return true;
}

bool play_and_hash(Session *session, const RunRequest *request, uint64_t *hash, tw_error *error) {
    const bool done = session_run(session, NULL, request, error);
    if (done) *hash = pixels_hash(session->frame.whole.pixels);
    scene_source_free(&session->source);
    host_close(&session->host);
    return done;
}

bool render_and_hash(const char *scene, const char *words, uint64_t *hash, tw_error *error) {
    char text[512];
    snprintf(text, sizeof text, "%s", words);
    Options options;
    if (!options_from_text(&options, scene, text, error)) return false;
    Session session = {0};
    const bool done = play_and_hash(&session, &options.run, hash, error);
    session_close(&session);
    return done;
}
