/* The same picture as `tilewright render MODEL --msaa 4 -o PNG`. */
#include <stdio.h>
#include <tilewright/model.h>

static void print_warning(void *user, const char *message) {
    fprintf(user, "warning: %s\n", message);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: model_to_png MODEL PNG\n");
        return 2;
    }
    tw_error error;
    tw_pixels picture;
    tw_model *model = tw_model_load(
        &(tw_model_desc){.path = argv[1], .warn = print_warning, .warn_user = stderr}, &error);
    bool done = model &&
                tw_model_render(model, &(tw_render_desc){.samples = 4}, &picture, &error) &&
                tw_png_write(argv[2], &picture, &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    tw_model_destroy(model);
    return !done;
}
