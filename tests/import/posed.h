/* Changed copies of sample models, and what a loaded model draws where. */
#ifndef TESTS_IMPORT_POSED_H
#define TESTS_IMPORT_POSED_H

#include "tests/polygons/models.h"

/* These write a file in the scratch folder. In the first two, `changed` replaces the first `old` of
   a text; `source` is in the checkout. */
TestPath write_changed(const char *name, const char *source, const char *old, const char *changed);
TestPath write_changed_file(const char *name, TestPath from, const char *old, const char *changed);
TestPath write_first_half(const char *name, TestPath from);

/* Loads a model with one of its animations, or with its default for NULL, and poses it. */
const Loaded *load_at(TestPath path, const char *animation, double seconds);

/* The first node of a name that draws something in this pose, or NULL. */
const SceneNode *find_drawn(const Scene *scene, const char *name);

/* These are of that node's first primitive, which must exist. */
const ScenePrimitive *primitive_of(const Scene *scene, const char *name);
const SceneMaterial *material_of(const Scene *scene, const char *name);
void expect_corner(const Scene *scene, const char *name, uint32_t corner, double x, double y,
                   double z);
void expect_base_color(const Scene *scene, const char *name, double red, double green, double blue,
                       double alpha);

#endif
