#include "tests/import/posed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "scenes/bounds.h"

#define TOLERANCE 1e-3

TestPath write_changed(const char *name, const char *source, const char *old, const char *changed) {
    return write_changed_file(name, source_path(source), old, changed);
}

TestPath write_changed_file(const char *name, TestPath from, const char *old, const char *changed) {
    char *text, *result;
    ck_assert(text_read(from.text, &text, NULL));
    const char *place = strstr(text, old);
    ck_assert_msg(place, "%s lacks %s", from.text, old);
    ck_assert(asprintf(&result, "%.*s%s%s", (int)(place - text), text, changed,
                       place + strlen(old)) >= 0);
    const TestPath path = write_text(name, result);
    free(result);
    free(text);
    return path;
}

TestPath write_first_half(const char *name, TestPath from) {
    uint8_t *bytes;
    size_t size;
    ck_assert(file_read(from.text, &bytes, &size, NULL));
    const TestPath path = write_scratch(name, bytes, size / 2);
    free(bytes);
    return path;
}

const Loaded *load_at(TestPath path, const char *animation, double seconds) {
    Loaded *loaded = load_with(path, &(LoadOptions){.animated = true, .animation = animation});
    scene_pose(&loaded->scene, seconds);
    return loaded;
}

const SceneNode *find_drawn(const Scene *scene, const char *name) {
    for (const SceneNode *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        if (scene_drawn_primitives(node) && !strcmp(node->name, name)) return node;
    }
    return NULL;
}

const ScenePrimitive *primitive_of(const Scene *scene, const char *name) {
    const SceneNode *node = find_drawn(scene, name);
    ck_assert_msg(node, "%s is not drawn", name);
    return &scene->primitives[node->first_primitive];
}

const SceneMaterial *material_of(const Scene *scene, const char *name) {
    return &scene->materials[primitive_of(scene, name)->material];
}

void expect_corner(const Scene *scene, const char *name, uint32_t corner, double x, double y,
                   double z) {
    const ScenePrimitive *primitive = primitive_of(scene, name);
    const tw_dvec3 at =
        bounds_posed_vertex(scene, find_drawn(scene, name), primitive, primitive->indices[corner]);
    ck_assert_msg(tw_dvec3_length(tw_dvec3_sub(at, (tw_dvec3){x, y, z})) < TOLERANCE,
                  "corner %u of %s is at %g, %g, %g, and not at %g, %g, %g", corner, name, at.x,
                  at.y, at.z, x, y, z);
}

void expect_base_color(const Scene *scene, const char *name, double red, double green, double blue,
                       double alpha) {
    const double expected[4] = {red, green, blue, alpha};
    const float *color = material_of(scene, name)->base_color;
    for (int i = 0; i < 4; i++) ck_assert_double_eq_tol(color[i], expected[i], TOLERANCE);
}
