/* The sample frames that begin with a dispatch. */
#include "tests/capture/frames.h"

/* All three things that the shader stores to also hold what it starts from. */
void draw_what_is_computed(Studio *studio) {
    static const char
        compute[] = "layout(local_size_x = 3) in;"
                    "layout(binding = 0) buffer B { float floats[]; };"
                    "layout(binding = 1, r32ui) uniform uimage2D counts;"
                    "layout(binding = 2, rgba8) uniform imageBuffer palette;"
                    "void main() {"
                    "  int i = int(gl_GlobalInvocationID.x);"
                    "  for (int k = 0; k <= i; k++) floats[5 * i] += 0.125 * gl_NumWorkGroups.x;"
                    "  imageAtomicAdd(counts, ivec2(i, 0), i + 1);"
                    "  imageStore(palette, i + 3, imageLoad(palette, i + 3).gbra * 0.9);"
                    "}",
        shade[] =
            UV COLOR "layout(binding = 1) uniform usampler2D counts;"
                     "layout(binding = 2) uniform samplerBuffer palette;"
                     "void main() { color = texelFetch(palette, 2 + int(texture(counts, uv).x)); }";
    static const float corners[][5] = {{-1, -0.9F}, {0.6F, -0.6F}, {-0.9F, 1}};
    float *floats = studio_copy(studio, corners, sizeof corners);
    tw_spirv_resources resources = {.buffers = {{floats, sizeof corners}}};
    resources.textures[1].texture =
        studio_texture(studio, (tw_texture_desc){4, 1, .format = TW_FORMAT_R32_UINT});
    resources.textures[2].texture =
        studio_texture(studio, (tw_texture_desc){8, 1, TW_FORMAT_RGBA8, .shape = TW_SHAPE_BUFFER,
                                                 .memory = studio_noise(studio, 32, 2)});
    const tw_vertices vertices = {
        .count = 3,
        &(tw_vertex_buffer){floats, .bytes = sizeof corners},
        1,
        (tw_vertex_attribute[]){{.format = TW_FORMAT_RG32F}, {TW_FORMAT_RGB32F, .offset = 8}},
        .attribute_count = 2};
    studio_begin(studio);
    studio_dispatch(studio, studio_compute(studio, compute), resources, 1, 1);
    const tw_draw draw = studio_draw(studio, studio_shaders(studio, PLACED, shade, PLACED_DESC),
                                     resources, (tw_draw){.vertices = &vertices});
    studio_pass(studio, (tw_pass_desc){.colors = {{studio->picture, .clear = {0, 0, 0.1F, 1}}},
                                       .draws = &draw,
                                       .draw_count = 1});
}

/* Its shaders also give the fuzzer most kinds of instruction to start from. */
void draw_from_every_shape(Studio *studio) {
    static const char
        compute[] = "layout(local_size_x = 8) in;"
                    "layout(binding = 0) buffer B { uint total; vec4 rows[]; };"
                    "shared vec4 held[8];"
                    "void main() {"
                    "  uint i = gl_LocalInvocationIndex;"
                    "  held[i] = vec4(i, rows.length(), i * i, 8) / 9;"
                    "  barrier();"
                    "  if (i % 3 != 1) rows[i] = held[7 - i] + rows[i];"
                    "  atomicAdd(total, i);"
                    "}",
        shade[] = UV COLOR
        "layout(binding = 0) readonly buffer B { uint total; mat4 turn; vec4 rows[4]; };"
        "layout(binding = 1) uniform samplerCube cube;"
        "layout(binding = 2) uniform sampler3D solid;"
        "layout(binding = 3) uniform sampler2DArrayShadow depths;"
        "vec4 look(int k) {"
        "  switch (k) {"
        "  case 0: return texture(cube, (turn * vec4(uv - 0.5, -0.2, 0)).xyz);"
        "  case 1: return textureLod(solid, uv.xyx * textureSize(solid, 0), fwidth(uv.x));"
        "  default: return textureGather(depths, vec3(uv, 1), 0.5);"
        "  }"
        "}"
        "void main() {"
        "  float kept[12];"
        "  int column = int(gl_FragCoord.x);"
        "  for (int k = 0; k < 12; k++) kept[(k + column) % 12] = k / float(total);"
        "  color = look(column % 3) + kept[int(gl_FragCoord.y) / 2];"
        "  if (column > 30) color *= rows[column % 4];"
        "  gl_FragDepth = color.a;"
        "}";
    const void *texels = studio_noise(studio, 2 * 2 * 6 * 4, 4);
    const tw_spirv_resources resources = {
        .buffers = {{studio_copy(studio, NULL, 9 * 16), 9 * 16}},
        .textures = {
            [1].texture = studio_texture(
                studio, (tw_texture_desc){2, 2, .levels = {texels}, 1, .shape = TW_SHAPE_CUBE}),
            [2].texture =
                studio_texture(studio, (tw_texture_desc){2, 2, .levels = {texels, texels}, 2,
                                                         .shape = TW_SHAPE_3D, .layers = 3}),
            [3] = {studio_texture(studio, (tw_texture_desc){4, 4, TW_FORMAT_R16, .levels = {texels},
                                                            1, .borderless = true, .layers = 2}),
                   {.compare = TW_COMPARE_LESS}}}};
    studio_begin(studio);
    studio_dispatch(studio, studio_compute(studio, compute), resources, 1, 1);
    const tw_draw draw = studio_draw(
        studio, studio_shaders(studio, NULL, shade, (tw_spirv_desc){0}), resources, (tw_draw){0});
    studio_pass(
        studio,
        (tw_pass_desc){.colors = {{.texture = studio->picture}}, .draws = &draw, .draw_count = 1});
}
