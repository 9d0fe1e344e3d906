#include "scenes/builtin/kit/paint.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t width_of(const PaintSpec *spec) {
    return spec->narrow ? spec->size / 2 : spec->size;
}

/* Returns the new image's texels, or NULL. */
static uint8_t *add_image(Builder *builder, const PaintSpec *spec, const char *kind,
                          int32_t *index) {
    char name[64];
    snprintf(name, sizeof name, "%s %s", spec->name, kind);
    return builder_image(builder, name, width_of(spec), spec->size, index);
}

static uint8_t to_byte(double value) {
    return (uint8_t)whole(saturate(value) * 255 + 0.5);
}

static void store_texel(uint8_t *texel, Color color, double alpha) {
    texel[0] = to_byte(color.x);
    texel[1] = to_byte(color.y);
    texel[2] = to_byte(color.z);
    texel[3] = to_byte(alpha);
}

static void store_normals(uint8_t *texels, const float *heights, size_t size) {
    size_t wrap = size - 1;
    for (size_t y = 0; y < size; y++) {
        const float *row = heights + y * size;
        const float *above = heights + ((y + wrap) & wrap) * size;
        const float *below = heights + ((y + 1) & wrap) * size;
        for (size_t x = 0; x < size; x++) {
            tw_dvec3 normal = {row[(x + wrap) & wrap] - row[(x + 1) & wrap], below[x] - above[x],
                               2.0 / (double)size};
            Color color = vec_along(color_gray(0.5), normal, 0.5 / tw_dvec3_length(normal));
            store_texel(texels + (y * size + x) * 4, color, 1);
        }
    }
}

static MapSet paint_maps(Builder *builder, PaintSpec spec) {
    MapSet maps = {SCENE_NONE, SCENE_NONE, SCENE_NONE, spec.wrap};
    uint8_t *colors = add_image(builder, &spec, "color", &maps.color);
    uint8_t *normals = spec.normal_map ? add_image(builder, &spec, "normal", &maps.normal) : NULL;
    uint8_t *finish = spec.finish_map ? add_image(builder, &spec, "finish", &maps.finish) : NULL;
    float *heights = builder_allocate(builder, (size_t)spec.size * spec.size, sizeof *heights);
    if (!heights) return maps;
    uint32_t width = width_of(&spec);
    double u_step = 1.0 / width, v_step = 1.0 / spec.size;
    for (uint32_t y = 0; y < spec.size; y++) {
        for (uint32_t x = 0; x < width; x++) {
            size_t i = (size_t)y * width + x;
            Texel texel = spec.painter(spec.data, (x + 0.5) * u_step, (y + 0.5) * v_step);
            store_texel(colors + i * 4, texel.color, 1 - texel.transparency);
            heights[i] = (float)texel.height;
            if (!finish) continue;
            store_texel(finish + i * 4, vec(1 - texel.occlusion, texel.roughness, texel.metallic),
                        1);
        }
    }
    if (normals) store_normals(normals, heights, spec.size);
    free(heights);
    return maps;
}

uint32_t paint_material(Builder *builder, PaintSpec paint, MaterialSpec material) {
    MapSet maps = paint_maps(builder, paint);
    material.name = paint.name;
    material.maps = &maps;
    return builder_material(builder, material);
}
