/* Every way to name a draw's vertices. */
#include "tests/vulkan/harness.h"

START_TEST(a_rectangle_covers_the_pixels_whose_centers_it_holds) {
    start_on(TESTED_BACKEND);
    const Image target = make_image((ImageDesc){.width = 4, .height = 2});
    begin_rendering((Rendering){.colors = {{&target}}});
    use_pipeline((Pipeline){0});
    draw_rect((Rect){0.6F, 0.5F, 2, 1}, 0.5F, RED);
    end_rendering();
    EXPECT_PICTURE(&target, ".rr.", "....");
}
END_TEST

void add_tests(TCase *tests) {
    prepare_tests(tests);
    add_backend_test(tests, a_rectangle_covers_the_pixels_whose_centers_it_holds);
}
