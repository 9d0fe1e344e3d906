#include "tests/spirv/compiled.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/table.h"

enum { MOST_WORDS = 1 << 16 };

static void run_compilers(const char *stage, Form form, const char *text, const char *output) {
    ck_assert(!setenv("SOURCE", write_scratch("shader", text, strlen(text)).text, true) &&
              !setenv("OUTPUT", output, true) && !setenv("STAGE", stage, true) &&
              !setenv("TARGET", form == FORM_NEWEST ? "vulkan1.2" : "vulkan1.1", true));
    ck_assert_msg(!system("\"$GLSLANG\" --quiet --target-env $TARGET --glsl-version 450 -S "
                          "$STAGE -o \"$OUTPUT\" \"$SOURCE\" >&2"),
                  "the shader does not compile");
    ck_assert(form != FORM_OPTIMIZED || !system("\"$SPIRV_OPT\" -O \"$OUTPUT\" -o \"$OUTPUT\""));
}

/* Starting glslang takes longer than most tests do, and many compile the same text. So modules are
   kept in the folder that TILEWRIGHT_TEST_SPIRV names, if it is set. */
static TestPath find_module(const char *stage, Form form, const char *text) {
    const char *folder = getenv("TILEWRIGHT_TEST_SPIRV");
    TestPath path = scratch_path("shader.spv"), unfinished;
    if (!folder) {
        run_compilers(stage, form, text, path.text);
        return path;
    }
    snprintf(path.text, sizeof path.text, "%s/%016llx.%s", folder,
             (unsigned long long)table_key_of_text(text, form), stage);
    if (!access(path.text, R_OK)) return path;
    snprintf(unfinished.text, sizeof unfinished.text, "%s/unfinished-%d", folder, (int)getpid());
    run_compilers(stage, form, text, unfinished.text);
    ck_assert(!rename(unfinished.text, path.text));
    return path;
}

SpirvSource compile_glsl(const char *stage, Form form, const char *text) {
    static uint32_t modules[2][MOST_WORDS];
    const TestPath output = find_module(stage, form, text);
    FILE *file = fopen(output.text, "rb");
    ck_assert_ptr_nonnull(file);
    uint32_t *words = modules[!strcmp(stage, "frag")];
    const size_t count = fread(words, sizeof *words, MOST_WORDS, file);
    ck_assert(!fclose(file) && count < MOST_WORDS);
    return (SpirvSource){words, .word_count = count};
}

SpirvPipelineDesc with_layout(SpirvPipelineDesc desc) {
    static SpirvBinding layout[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++) layout[i] = (SpirvBinding){0, i, 2 * i, 2};
    desc.bindings = layout;
    desc.binding_count = BINDING_COUNT;
    return desc;
}

void shading_begin(Shading *shading, const Rig *rig, SpirvPipelineDesc desc) {
    tw_error error;
    desc = with_layout(desc);
    desc.isa = tw_context_isa(rig->context);
    shading->pipeline = spirv_pipeline_create(&desc, &error);
    EXPECT(shading->pipeline, "%s", error.message);
    const SpirvInterface *interface = shading->interface =
        spirv_pipeline_interface(shading->pipeline);
    ck_assert(interface->texture_count <= SLOT_COUNT &&
              interface->uniform_words <= sizeof shading->uniforms / 4);
    for (uint32_t i = 0; i < interface->texture_count; i++) {
        const SpirvTexture pair = interface->textures[i];
        shading->bindings[i] = (tw_binding){shading->images[pair.image_slot],
                                            pair.sampler_slot == SPIRV_NO_SAMPLER
                                                ? (tw_sampler){0}
                                                : shading->samplers[pair.sampler_slot]};
    }
    SpirvDraw *draw = &shading->draw;
    draw->pipeline = shading->pipeline;
    draw->buffers = shading->buffers;
    draw->buffer_count = SLOT_COUNT;
    draw->textures = shading->bindings;
    draw->uniforms = shading->uniforms;
    spirv_draw_prepare(&shading->draw);
}

void shading_end(Shading *shading) {
    spirv_pipeline_destroy(shading->pipeline);
    shading->pipeline = NULL;
}

void run_compute(Shading *shading, const Rig *rig, SpirvSource source, uint32_t groups) {
    shading->draw.values = (SpirvDrawValues){.group_count = {groups, 1, 1}};
    shading_begin(shading, rig, (SpirvPipelineDesc){.compute = source});
    tw_dispatch_desc dispatch = shading->interface->dispatch;
    dispatch.group_count[0] = groups;
    dispatch.uniforms = &shading->draw;
    dispatch.textures = shading->bindings;
    dispatch.texture_count = shading->interface->texture_count;
    tw_error error;
    EXPECT(tw_dispatch(rig->context, &dispatch, &error), "%s", error.message);
    shading_end(shading);
}
