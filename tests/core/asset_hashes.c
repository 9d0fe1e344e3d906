/* The six benchmark scenes, from their benchmark cameras, give the bits in hashes.txt. */
#include "tests/core/hash_table.h"
#include "tests/support.h"

#define VIEW(fov, nearest, farthest, ...) \
    { \
        .has_eye = true, .has_target = true, .given = { \
            __VA_ARGS__, \
            .fov_degrees = (fov), \
            .near = (nearest), \
            .far = (farthest) \
        } \
    }

static const HashedScene SCENES[] = {
    {"asset:buggy", "Buggy/Buggy.glb", .camera = VIEW(45, 5, 1000, {130, 95, 110}, {24, 45, 16})},
    {"asset:flight", "FlightHelmet/glTF/FlightHelmet.gltf",
     .camera = VIEW(45, 0.05, 10, {0.25, 0.6, 0.55}, {0, 0.48, 0})},
    {"asset:helmet", "DamagedHelmet/glTF-Binary/DamagedHelmet.glb",
     .camera = VIEW(45, 0.1, 20, {1.4, 0.4, 2}, {0, -0.05, -0.1})},
    {"asset:hotel", "HotelRoom/HotelRoom.glb",
     .camera = VIEW(60, 50, 30000, {10500, 1400, -2500}, {9500, 900, -7000})},
    {"asset:spheres", "MetalRoughSpheresNoTextures/glTF-Binary/MetalRoughSpheresNoTextures.glb",
     .camera = VIEW(45, 0.001, 1, {0.006, 0.005, 0.011}, {0.0028, 0.0028, -0.0015})},
    {"asset:sponza", "Sponza/Sponza.gltf",
     .camera = VIEW(60, 0.1, 100, {-9, 2, -0.3}, {0, 3, -0.3})},
};

static const Variant VARIANTS[] = {
    {"sun", .options = {.width = 320, .height = 180, .lighting = LIGHTING_SUN}},
    {"sun-msaa4", .options = {.width = 161, .height = 91, .samples = 4, .lighting = LIGHTING_SUN}},
    {"sun-rays",
     .options = {.width = 161, .height = 91, .lighting = LIGHTING_SUN, .shadows = true}},
};

START_TEST(the_benchmark_scenes_have_their_hashes) {
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        HashedScene hashed = SCENES[i];
        const TestPath path = asset_path(hashed.path);
        hashed.path = path.text;
        hashed.variants = VARIANTS;
        hashed.variant_count = sizeof VARIANTS / sizeof *VARIANTS;
        check_hashes(&hashed);
    }
}
END_TEST

void add_tests(TCase *tests) {
    add_asset_test(tests, the_benchmark_scenes_have_their_hashes);
}
