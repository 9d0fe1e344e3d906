/* A program that has chosen a locale with a decimal comma reads the same numbers as any other. */
#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/options/options.h"
#include "scenes/load.h"
#include "tests/support.h"

static TestPath write_text(const char *name, const char *text) {
    return write_scratch(name, text, strlen(text));
}

/* No such locale need be installed. localedef complains of the categories left out, and goes on. */
static void use_decimal_comma(void) {
    TestPath source = write_text("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                           "grouping 3\nEND LC_NUMERIC\n");
    TestPath locale = scratch_path("comma");
    const char *words[] = {"localedef", "--quiet", "-c", "-i", source.text, locale.text, NULL};
    pid_t child;
    ck_assert_int_eq(posix_spawnp(&child, words[0], NULL, NULL, (char **)words, environ), 0);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    ck_assert(!setenv("LOCPATH", scratch_path("").text, 1) && !setenv("LC_NUMERIC", "comma", 1));
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}

static Scene load(TestPath path) {
    Scene scene;
    tw_error error;
    ck_assert_msg(scene_load(&scene, path.text, NULL, NULL, &error), "%s", error.message);
    return scene;
}

START_TEST(models_keep_their_fractions) {
    use_decimal_comma();
    Scene scene = load(write_text(
        "würfel 1.gltf", "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"scale\":[1.5,1,1]}]}"));
    ck_assert(scene.nodes->local.m[0][0] == 1.5);
    scene_free(&scene);
    write_text("größe 1.mtl", "newmtl a\nKd 0.25 0 0\n");
    scene = load(write_text("würfel 1.obj", "mtllib größe 1.mtl\nusemtl a\n"
                                            "v 1.5 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n"));
    ck_assert(scene.materials->base_color[0] == 0.25F && scene.primitives->positions[0] == 1.5F);
    scene_free(&scene);
}
END_TEST

START_TEST(options_and_presets_keep_theirs) {
    tw_gpu before, after;
    ck_assert(tw_gpu_load(&before, "vega64", NULL));
    use_decimal_comma();
    ck_assert(tw_gpu_load(&after, "vega64", NULL));
    ck_assert_mem_eq(before.value, after.value, sizeof before.value);
    Options options;
    ck_assert(options_parse(&options, (OptionSyntax){OPTIONS_FRAMES, 0}, 1,
                            (char *[]){(char[]){"--eye=1.5,2,3"}}, NULL, NULL));
    ck_assert(options.run.camera.given.eye.x == 1.5 && options.run.camera.given.eye.y == 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, models_keep_their_fractions);
    tcase_add_test(tests, options_and_presets_keep_theirs);
}
