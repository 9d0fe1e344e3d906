/* The accelerator through its public API, for each kind of hierarchy. */
#include <math.h>
#include <stdlib.h>

#include "tests/core/harness.h"

enum { KINDS = 3, RAYS = TW_BATCH_LANES, MOST_INSTANCES = 5 };

typedef struct World {
    tw_lanes origin[3], direction[3], reach, visibility;
    tw_ray_hit hits[RAYS];
    tw_counters counters;
    tw_settings settings;
    tw_context *context;
    tw_ray_mesh *mesh;
    tw_accelerator *accelerator;
} World;

static void world_open(World *world, int kind, tw_context_desc host) {
    *world = (World){.settings = tw_settings_default(),
                     .context = tw_context_create(&host, NULL),
                     .mesh = tw_ray_mesh_create(NULL),
                     .accelerator = tw_accelerator_create(NULL)};
    ck_assert(world->context && world->mesh && world->accelerator);
    world->settings.value[TW_SETTING_ORIENTED_BOXES] = kind == 0;
    world->settings.value[TW_SETTING_BVH_WIDTH] = kind == 2;
}

static void world_close(World *world) {
    tw_accelerator_destroy(world->accelerator);
    tw_ray_mesh_destroy(world->mesh);
    tw_context_destroy(world->context);
}

/* No transforms place the mesh once, as it is. */
static void world_build(World *world, tw_ray_part part, const tw_dmat4 *transforms,
                        uint32_t count) {
    tw_error error;
    tw_ray_instance instances[MOST_INSTANCES] = {{world->mesh, tw_dmat4_identity()}};
    for (uint32_t i = 0; i < count; i++)
        instances[i] = (tw_ray_instance){world->mesh, transforms[i]};
    EXPECT(tw_ray_mesh_build(world->mesh, world->context,
                             &(tw_ray_mesh_desc){&world->settings, &part, 1, false}, &error) &&
               tw_accelerator_build(
                   world->accelerator, world->context,
                   &(tw_accelerator_desc){&world->settings, instances, count ? count : 1}, &error),
           "%s", error.message);
}

static tw_ray_part part_of(const tw_vec3 *corners, uint32_t triangles) {
    return (tw_ray_part){3 * triangles, triangles, .positions = {&corners->x, 3, 0}};
}

static void trace(World *world, uint32_t count, bool nearest) {
    const tw_rays rays = {world->origin, world->direction, world->reach, world->visibility,
                          nearest ? world->hits : NULL};
    tw_accelerator_trace(world->accelerator, world->context, &rays, count, &world->counters);
}

static tw_vec3 narrow(tw_dvec3 v) {
    return (tw_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static tw_dvec3 widen(tw_vec3 v) {
    return (tw_dvec3){v.x, v.y, v.z};
}

static void aim(World *world, size_t i, tw_dvec3 from, tw_dvec3 to, float reach) {
    tw_vec3_store(world->origin, i, narrow(from));
    tw_vec3_store(world->direction, i, narrow(tw_dvec3_sub(to, widen(narrow(from)))));
    world->reach[i] = reach;
}

static tw_dvec3 random_near(TestRandom *random, tw_dvec3 center, double radius) {
    center.x += random_between(random, -radius, radius);
    center.y += random_between(random, -radius, radius);
    center.z += random_between(random, -radius, radius);
    return center;
}

static const tw_dvec3 ZERO = {0, 0, 0};

/* Needles, which get oriented boxes, among plumper triangles. */
static void scatter(TestRandom *random, tw_vec3 *corners, uint32_t triangles) {
    for (uint32_t t = 0; t < triangles; t++, corners += 3) {
        const tw_dvec3 start = random_near(random, ZERO, 1);
        corners[0] = narrow(start);
        corners[1] = narrow(random_near(random, start, t % 8 ? 0.01 : 0.2));
        corners[2] = narrow(random_near(random, tw_dvec3_add(start, (tw_dvec3){.3, .3, .2}), 0.04));
    }
}

static void place_randomly(TestRandom *random, tw_dmat4 transforms[MOST_INSTANCES]) {
    for (int i = 0; i < MOST_INSTANCES; i++) {
        const tw_dmat4 turn = tw_dmat4_rotation(tw_dvec3_normalize((tw_dvec3){1, i, 2}), 50 * i);
        transforms[i] = tw_dmat4_multiply(
            tw_dmat4_translation(random_near(random, ZERO, 1.5)),
            tw_dmat4_multiply(turn,
                              tw_dmat4_scaling((tw_dvec3){i % 2 ? -1 : 1, 1, 0.5 + i / 4.0})));
    }
}

enum { GAPS = 2 * (RAYS / 13 + 1) };

/* The first half in tight bundles, and the rest any way; some run along an axis. */
static void aim_randomly(World *world, TestRandom *random) {
    tw_dvec3 from = ZERO, to = ZERO;
    for (size_t i = 0; i < RAYS; i++) {
        const bool bundled = i < RAYS / 2 && i % 16;
        from = random_near(random, bundled ? from : ZERO, bundled ? 0.02 : 2);
        to = random_near(random, bundled ? to : ZERO, bundled ? 0.02 : 1);
        aim(world, i, from, to, i % 3 ? INFINITY : 0.8F);
        if (i % 13 < 2) world->reach[i] = 0; /* gaps, which the tracer closes */
        if (i % 11 == 0) world->direction[0][i] = world->direction[2][i] = 0;
    }
}

/* By Cramer's rule in doubles. `inset` is how far inside its edges a triangle must be hit. */
static double brute_distance(const World *world, size_t i, const tw_dvec3 corners[3],
                             double inset) {
    const tw_dvec3 origin = {world->origin[0][i], world->origin[1][i], world->origin[2][i]},
                   direction = {world->direction[0][i], world->direction[1][i],
                                world->direction[2][i]};
    const tw_dvec3 a = tw_dvec3_sub(corners[1], corners[0]),
                   b = tw_dvec3_sub(corners[2], corners[0]),
                   offset = tw_dvec3_sub(origin, corners[0]), normal = tw_dvec3_cross(a, b),
                   moment = tw_dvec3_cross(direction, offset);
    const double scale = 1 / tw_dvec3_dot(direction, normal), u = tw_dvec3_dot(moment, b) * scale,
                 v = -tw_dvec3_dot(moment, a) * scale, t = -tw_dvec3_dot(offset, normal) * scale;
    return u > inset && v > inset && u + v < 1 - inset && t > 0 && t <= world->reach[i] ? t
                                                                                        : INFINITY;
}

START_TEST(hits_agree_with_brute_force) {
    enum { TRIANGLES = 500, PLACED = TRIANGLES * MOST_INSTANCES };
    static tw_vec3 corners[3 * TRIANGLES];
    static tw_dvec3 placed[PLACED][3];
    TestRandom random = {7};
    tw_dmat4 transforms[MOST_INSTANCES];
    scatter(&random, corners, TRIANGLES);
    corners[30].y = NAN;
    place_randomly(&random, transforms);
    for (int i = 0; i < 3 * PLACED; i++)
        placed[i / 3][i % 3] =
            tw_dmat4_point(&transforms[i / 3 / TRIANGLES], widen(corners[i % (3 * TRIANGLES)]));
    World world;
    world_open(&world, _i, (tw_context_desc){.threads = 1});
    world_build(&world, part_of(corners, TRIANGLES), transforms, MOST_INSTANCES);
    uint32_t hit_count = 0;
    for (int round = 0; round < 5; round++) {
        aim_randomly(&world, &random);
        trace(&world, RAYS, true);
        trace(&world, RAYS, false);
        for (size_t i = 0; i < RAYS; i++) {
            const tw_ray_hit hit = world.hits[i];
            const bool met = hit.triangle != TW_NO_HIT;
            double nearest = INFINITY;
            for (int t = 0; t < PLACED; t++)
                nearest = fmin(nearest, brute_distance(&world, i, placed[t], 1e-3));
            EXPECT(world.visibility[i] == !met, "ray %zu: the two queries differ", i);
            EXPECT(met ? hit.distance < nearest + 1e-3 : isinf(nearest), "ray %zu misses", i);
            if (!met) continue;
            const tw_dvec3 *triangle = placed[hit.instance * TRIANGLES + hit.triangle];
            ck_assert_double_eq_tol(brute_distance(&world, i, triangle, -1e-3), hit.distance, 1e-3);
            hit_count++;
        }
    }
    ck_assert(hit_count > RAYS && hit_count < 3 * RAYS);
    world_close(&world);
}
END_TEST

START_TEST(a_ray_is_the_same_alone_and_on_every_host) {
    enum { TRIANGLES = 5000 }; /* enough for several jobs */
    static tw_vec3 corners[3 * TRIANGLES];
    static World first, world;
    scatter(&(TestRandom){3}, corners, TRIANGLES);
    uint32_t threads = 0;
    EACH_ISA(isa) {
        TestRandom random = {4};
        tw_dmat4 transforms[MOST_INSTANCES];
        place_randomly(&random, transforms);
        world_open(&world, _i, (tw_context_desc){++threads, isa});
        world_build(&world, part_of(corners, TRIANGLES), transforms, MOST_INSTANCES);
        aim_randomly(&world, &random);
        trace(&world, RAYS, true);
        trace(&world, RAYS, false);
        if (threads == 1) first = world;
        ck_assert_mem_eq(world.hits, first.hits, sizeof world.hits);
        assert_same_counters(&world.counters, &first.counters, "together");
        world.counters = (tw_counters){0};
        for (size_t i = 0; i < RAYS; i++) {
            tw_vec3_store(world.origin, 0, tw_vec3_load(first.origin, i));
            tw_vec3_store(world.direction, 0, tw_vec3_load(first.direction, i));
            world.reach[0] = first.reach[i];
            trace(&world, 1, true);
            trace(&world, 1, false);
            ck_assert_mem_eq(world.hits, &first.hits[i], sizeof *world.hits);
        }
        assert_same_counters(&world.counters, &first.counters, "alone");
        world_close(&world);
    }
    ck_assert_uint_eq(first.counters.value[TW_COUNTER_RAYS], 2 * (RAYS - GAPS));
}
END_TEST

/* A point of a ball, stretched along a diagonal or not. */
static tw_vec3 ball_point(int row, int column, int side, double scale, bool stretched) {
    const double ring = tw_sin_degrees(180.0 * row / side), turn = 360.0 * (column % side) / side;
    tw_dvec3 at = {ring * tw_cos_degrees(turn), tw_cos_degrees(180.0 * row / side),
                   ring * tw_sin_degrees(turn)};
    const double shift = stretched ? 20 * at.y : 0;
    return narrow(tw_dvec3_scale(tw_dvec3_add(at, (tw_dvec3){shift + 3, shift, shift}), scale));
}

START_TEST(no_ray_leaves_a_closed_mesh) {
    enum { SIDE = 16, CORNERS = SIDE * SIDE * 6 };
    static const double scales[] = {1e-12, 1e-6, 1, 1e6, 1e12};
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    static tw_vec3 corners[CORNERS];
    TestRandom random = {5};
    World world;
    world_open(&world, _i, (tw_context_desc){.threads = 1});
    for (int run = 0; run < 10; run++) {
        const double scale = scales[run / 2];
        for (int i = 0; i < CORNERS; i++)
            corners[i] = ball_point(i / 6 / SIDE + steps[i % 6][0], i / 6 % SIDE + steps[i % 6][1],
                                    SIDE, scale, run % 2);
        world_build(&world, part_of(corners, CORNERS / 3), NULL, 0);
        /* Straight at every vertex, then at a point of every edge. */
        for (int i = 0; i < 2 * CORNERS; i++) {
            const int c = i % CORNERS;
            const tw_dvec3 vertex = widen(corners[c]),
                           edge = tw_dvec3_sub(widen(corners[c / 3 * 3 + (c + 1) % 3]), vertex);
            const double share = i < CORNERS ? 0 : random_between(&random, 0, 1);
            const tw_dvec3 from =
                random_near(&random, (tw_dvec3){3 * scale, 0, 0}, i % 2 * scale / 4);
            aim(&world, (size_t)i % RAYS, from, tw_dvec3_add(vertex, tw_dvec3_scale(edge, share)),
                INFINITY);
            if (i % RAYS < RAYS - 1) continue;
            trace(&world, RAYS, false);
            for (int k = 0; k < RAYS; k++)
                EXPECT(world.visibility[k] == 0, "run %d leaks ray %d", run, i - RAYS + 1 + k);
        }
    }
    world_close(&world);
}
END_TEST

static const tw_vec3 FLAT[] = {{0, 0, 1}, {4, 0, 1}, {0, 4, 1}};

static float visibility_at(World *world, double x) {
    aim(world, 0, (tw_dvec3){x, 0.5, 0}, (tw_dvec3){x, 0.5, 1}, INFINITY);
    trace(world, 1, false);
    return world->visibility[0];
}

START_TEST(materials_let_light_through) {
    static const uint32_t texels[] = {RGBA(0, 0, 0, 0), RGBA(0, 0, 0, 255)};
    tw_texture *texture = tw_texture_create(&(tw_texture_desc){.width = 2,
                                                               .height = 1,
                                                               .levels = {texels},
                                                               .level_count = 1,
                                                               .generate_mipmaps = true},
                                            NULL);
    World world;
    world_open(&world, _i, (tw_context_desc){.threads = 1});
    tw_ray_part part = part_of(FLAT, 1);
    part.uvs = (tw_attribute){&FLAT->x, 2, 3};
    part.material = (tw_ray_material){TW_RAY_ALPHA_TEST, 1, 0.5F, .texture.texture = texture};
    static const float beyond_one[3] = {1, 0, 0}; /* at u = 1.25: repeat, clamp and mirror */
    for (tw_wrap wrap = 0; wrap < 3; wrap++) {
        part.material.texture.sampler.wrap_u = wrap;
        world_build(&world, part, NULL, 0);
        ck_assert(visibility_at(&world, 0.45) == 1 && visibility_at(&world, 0.55) == 0);
        ck_assert(visibility_at(&world, 1.25) == beyond_one[wrap]);
    }
    part.material.alpha_mode = TW_RAY_ALPHA_BLEND;
    const tw_dmat4 twice[] = {tw_dmat4_identity(), tw_dmat4_translation((tw_dvec3){0, 0, 1})};
    world_build(&world, part, twice, 2);
    ck_assert_float_eq(visibility_at(&world, 0.5), 0.25F);
    part.material = (tw_ray_material){.transmission = 0.75F};
    world_build(&world, part, NULL, 0);
    ck_assert_float_eq(visibility_at(&world, 0.5), 0.75F);
    world_close(&world);
    tw_texture_destroy(texture);
}
END_TEST

START_TEST(one_triangle_costs_what_it_should) {
    World world;
    world_open(&world, _i, (tw_context_desc){.threads = 1});
    world_build(&world, part_of(FLAT, 1), NULL, 0);
    /* Only the first is a ray. */
    for (size_t i = 0; i < 4; i++) aim(&world, i, (tw_dvec3){1, 1, 0}, (tw_dvec3){1, 1, 1}, 2);
    world.reach[1] = world.direction[2][2] = 0;
    world.origin[0][3] = NAN;
    trace(&world, 4, false);
    for (size_t i = 0; i < 4; i++) ck_assert(world.visibility[i] == (i > 0));
    /* A node, the instance, a node and the triangle. */
    const uint64_t expected[] = {1, 2, 2, 1, 128 + 64 + 128 + 40, 4, 4};
    ck_assert_mem_eq(world.counters.value + TW_COUNTER_RAYS, expected, sizeof expected);
    ck_assert_uint_eq(tw_ray_mesh_bytes(world.mesh), 128 + 40);
    world_close(&world);
}
END_TEST

START_TEST(odd_input_is_survived_or_refused) {
    enum { TRIANGLES = 3000 };
    static tw_vec3 corners[3 * TRIANGLES];
    World world;
    world_open(&world, _i, (tw_context_desc){.threads = 2});
    /* Copies of one triangle, after some whose sizes fall by halves. */
    for (int i = 0; i < 3 * TRIANGLES; i++)
        corners[i] = tw_vec3_scale(FLAT[i % 3], i < 420 ? ldexpf(1, -1 - i / 3) : 1);
    world_build(&world, part_of(corners, TRIANGLES), NULL, 0);
    aim(&world, 0, (tw_dvec3){1, 1, 2}, (tw_dvec3){1, 1, 0}, 9);
    trace(&world, 1, true);
    ck_assert_uint_eq(world.hits[0].triangle, 140);
    const tw_dmat4 collapsed = tw_dmat4_scaling(ZERO);
    world_build(&world, part_of(FLAT, 1), &collapsed, 1);
    ck_assert(visibility_at(&world, 1) == 1);
    world_build(&world, part_of(FLAT, 0), NULL, 0);
    ck_assert(visibility_at(&world, 1) == 1);
    tw_error error;
    tw_ray_part part = part_of(FLAT, 1);
    part.indices = (const uint32_t[]){0, 1, 3};
    ck_assert(
        !tw_ray_mesh_build(world.mesh, NULL, &(tw_ray_mesh_desc){NULL, &part, 1, false}, &error));
    ck_assert_str_eq(error.message, "index 3 is past the part's 3 vertices");
    world_close(&world);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, hits_agree_with_brute_force, 0, KINDS);
    tcase_add_loop_test(tests, a_ray_is_the_same_alone_and_on_every_host, 0, KINDS);
    tcase_add_loop_test(tests, no_ray_leaves_a_closed_mesh, 0, KINDS);
    tcase_add_loop_test(tests, materials_let_light_through, 0, KINDS);
    tcase_add_loop_test(tests, one_triangle_costs_what_it_should, 0, KINDS);
    tcase_add_loop_test(tests, odd_input_is_survived_or_refused, 0, KINDS);
}
