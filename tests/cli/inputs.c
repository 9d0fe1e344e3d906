/* No output replaces a file that the command reads, or another of its outputs. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/golden/fixtures.h"

#define SHADER \
    "#include \"my header.h\"\n#include <tilewright/surface.h>\n" \
    "void tw_shade(const tw_fragment_batch *b, const tw_surface *s, tw_lanes *c) {}\n"

static void write_inputs(void) {
    RUN_OK("render builtin:chart --size 4x4 -o used.png");
    RUN_OK("render builtin:chart --size 4x4 -o unused.png");
    write_square("'images':[{'uri':'used.png'},{'uri':'unused.png'}],'textures':[{'source':0}],",
                 "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}", "");
    write_text("m.obj",
               "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
    write_text("m.mtl", "newmtl m\nmap_Kd used.png\nmap_Ks -s 2 2 unused.png\n");
    write_text("gpu.ini", "like = vega64\n");
    write_text("shader.c", SHADER);
    write_text("my header.h", "\n");
    write_text("l.ini", "format = 1\ntitle = T\nquestion = Q?\nscene = square.gltf\n[runs]\n"
                        "a = A | render --size 8x8\n[answer]\ntext = Yes.\n");
    write_text("own.ini", "[used]\nscene = square.gltf\n");
    write_text("other.ini",
               "size = 8x8\n[a]\nscene = square.gltf\n[unused]\nscene = builtin:chart\n");
    write_text("fine.ini", "size = 8x8\n[a]\nscene = square.gltf\n");
    ck_assert(symlink("used.png", scratch_path("link.png").text) == 0 &&
              symlink("my header.h", scratch_path("header").text) == 0);
}

static const struct {
    const char *command, *input, *message;
} cases[] = {
    {"render square.gltf -o used.png", "used.png", "it is a texture of the scene"},
    {"render square.gltf -o link.png", "used.png", "it is a texture of the scene"},
    {"render square.gltf --ids unused.png", "unused.png", "it is a texture of the scene"},
    {"render square.gltf --overlay overdraw -o used.png", "used.png", "it is a texture"},
    {"bench square.gltf --stats square.bin", "square.bin", "it is a buffer of the scene"},
    {"render m.obj -o used.png", "used.png", "of the scene"},
    {"render m.obj -o unused.png", "unused.png", "of the scene"},
    {"render m.obj --stats m.mtl", "m.mtl", "of the scene"},
    {"render square.gltf --shader shader.c --stats header", "my header.h", "part of the shader"},
    {"profile square.gltf --size 8x8 --stats square.bin", "square.bin", "it is a buffer"},
    {"profile --gpu gpu.ini,gtx1080 --backend pascal --stats gpu.ini", "gpu.ini", "GPU's preset"},
    {"core --gpu gpu.ini --json gpu.ini", "gpu.ini", "GPU's preset"},
    {"lesson l.ini --stats used.png", "used.png", "it is a texture"},
    {"golden own.ini --update", "used.png", "the golden used.png is a texture"},
    {"golden own.ini", "used.png", "the golden used.png is a texture"},
    {"golden other.ini --update", "unused.png", "the golden unused.png is a texture"},
    {"golden fine.ini --junit square.bin", "square.bin", "it is a buffer"},
    {"golden fine.ini --filter none --junit square.bin", "square.bin", "no case"},
};

START_TEST(an_input_is_never_replaced) {
    write_inputs();
    const ino_t before = inode_of(cases[_i].input);
    EXPECT_CONTAINS(expect_status(2, run("%s", cases[_i].command)).err, cases[_i].message);
    ck_assert(inode_of(cases[_i].input) == before);
}
END_TEST

START_TEST(outputs_of_different_frames_do_not_meet) {
    expect_trouble(
        "render builtin:chart --size 4x4 --frames 12 -o a{frame}.png --ids a1{frame}.png",
        "--ids and --output both lead to a10.png");
    expect_trouble("render builtin:chart --size 4x4 --frames 3 -o a{frame}.png --stats a0.png",
                   "both lead to a0.png");
    ck_assert_int_eq(count_scratch_files(), 0);
    RUN_OK("render builtin:chart --size 4x4 --frames 10 -o a{frame}.png --ids a1{frame}.png");
    ck_assert_int_eq(count_scratch_files(), 20);
}
END_TEST

static const struct {
    const char *file, *command;
} pointers[] = {
    {"m.glb", "render m.glb -o a.png"},
    {"m.stl", "render m.stl -o a.png"},
    {"frame.capture", "render frame.capture -o a.png"},
    {"square.bin", "render square.gltf -o a.png"},
    {"m.mtl", "render m.obj --missing-files error -o a.png"},
    {"used.png", "render m.obj --missing-files error -o a.png"},
    {"used.png", "diff used.png used.png"},
    {"sky.hdr", "render m.obj --environment sky.hdr -o a.png"},
    {"fine.ini", "golden fine.ini"},
};

START_TEST(a_git_lfs_pointer_is_named) {
    write_inputs();
    write_text(pointers[_i].file,
               "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
    const Run result = expect_status(2, run("%s", pointers[_i].command));
    EXPECT_CONTAINS(result.err, pointers[_i].file);
    EXPECT_CONTAINS(result.err, "git lfs pull");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_input_is_never_replaced, 0, sizeof cases / sizeof *cases);
    tcase_add_test(tests, outputs_of_different_frames_do_not_meet);
    tcase_add_loop_test(tests, a_git_lfs_pointer_is_named, 0, sizeof pointers / sizeof *pointers);
}
