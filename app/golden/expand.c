#include "app/golden/expand.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/compare/report_folder.h"
#include "app/files/pattern.h"
#include "base/array.h"
#include "base/require.h"

enum { MOST_CASES = 200000, LONGEST_EXPANDED_NAME = 1024 };

const char *const view_words[VIEW_COUNT] = {"default", "front", "back",  "left",
                                            "right",   "top",   "bottom"},
                  *const image_words[IMAGE_COUNT] = {"color", "depth", "normals", "ids"};

RunRequest case_request(const GoldenCase *test) {
    static const struct {
        double azimuth, elevation;
    } angles[VIEW_COUNT] = {[VIEW_BACK] = {180, 0},
                            [VIEW_LEFT] = {-90, 0},
                            [VIEW_RIGHT] = {90, 0},
                            [VIEW_TOP] = {0, 90},
                            [VIEW_BOTTOM] = {0, -90}};
    RunRequest request = test->section->options.run;
    request.scene = test->section->program ? NULL : test->source;
    request.frames = test->frame + 1;
    request.render.auxiliary = test->image != IMAGE_COLOR;
    if (test->view == VIEW_DEFAULT) return request;
    request.camera.has_azimuth = request.camera.has_elevation = true;
    request.camera.azimuth_degrees = angles[test->view].azimuth;
    request.camera.elevation_degrees = angles[test->view].elevation;
    return request;
}

typedef struct Expansion {
    GoldenSuite *suite;
    SuiteSection *section;
    KeyList keys;
    const Key *views, *images; /* or NULL */
    const char *stem;          /* of the goldens' paths */
    const char *extension;
    tw_error *error;
} Expansion;

/* A case's name and its golden's get the same ending. `file` is the path that a pattern found. */
static bool add_case(const Expansion *expansion, GoldenCase test, const char *file) {
    GoldenSuite *suite = expansion->suite;
    const SuiteSection *section = expansion->section;
    tw_error *error = expansion->error;
    char frame[16] = "";
    if (section->is_sequence) snprintf(frame, sizeof frame, "-%u", test.frame);
    const char *ending =
        pool_print(&suite->pool, "%s%s%s%s%s%s%s", *file ? "/" : "", file, test.view ? "-" : "",
                   test.view ? view_words[test.view] : "", test.image ? "-" : "",
                   test.image ? image_words[test.image] : "", frame);
    if (!ending) return TW_OUT_OF_MEMORY(error);
    REQUIRE(!*ending || suite->case_count < MOST_CASES, "a suite has at most %d cases", MOST_CASES);
    REQUIRE(!*ending || strlen(section->name) + strlen(expansion->stem) <= LONGEST_EXPANDED_NAME,
            "the names of the section and of its goldens are too long");
    test.section = section;
    test.index = suite->case_count;
    test.name = pool_print(&suite->pool, "%s%s", section->name, ending);
    test.golden = pool_print(&suite->pool, "%s%s%s", expansion->stem, ending, expansion->extension);
    GoldenCase *added =
        test.name && test.golden ? ARRAY_APPEND(suite->cases, suite->case_count) : NULL;
    if (added) *added = test;
    return added || TW_OUT_OF_MEMORY(error);
}

/* Without the key, only the first choice is made. */
static bool is_chosen(const Key *key, uint32_t choice) {
    return key ? key->number >> choice & 1 : choice == 0;
}

/* The frames vary fastest, so that a sequence can be played once. */
static bool add_source(const Expansion *expansion, const char *source, const char *file) {
    if (!source) return TW_OUT_OF_MEMORY(expansion->error);
    const FrameList *frames = &expansion->section->frames;
    for (CaseView view = 0; view < VIEW_COUNT; view++) {
        for (CaseImage image = 0; image < IMAGE_COUNT; image++) {
            if (!is_chosen(expansion->views, view) || !is_chosen(expansion->images, image))
                continue;
            for (uint32_t frame = frame_list_next(frames, 0); frame != FRAME_LIST_END;
                 frame = frame_list_next(frames, frame + 1)) {
                const GoldenCase test = {
                    .source = source, .view = view, .image = image, .frame = frame};
                if (!add_case(expansion, test, file)) return false;
            }
        }
    }
    return true;
}

/* An exclusion may start where `scene` does, or at any name that the pattern has found. Either way
   it takes along all that lies below. */
static bool is_excluded(const Expansion *expansion, const char *fixed, const char *file) {
    char path[2 * PATH_MAX], pattern[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", fixed, file);
    for (uint32_t i = 0; i < expansion->keys.count; i++) {
        const Key *key = &expansion->keys.keys[i];
        if (key->kind != KEY_EXCLUDE) continue;
        snprintf(pattern, sizeof pattern, "**/%s/**", key->text);
        if (pattern_matches(pattern, file) || pattern_matches(pattern + strlen("**/"), path))
            return true;
    }
    return false;
}

/* An image can be a scene, but not one that the suite itself has written. */
static bool is_output(const SuiteSection *section, const char *path) {
    const size_t length = section->goldens ? strlen(section->goldens) : 0;
    return file_has_extension(path, ".png") &&
           ((length && strncmp(path, section->goldens, length) == 0) || report_folder_holds(path));
}

static bool add_matches(const Expansion *expansion, const char *pattern) {
    GoldenSuite *suite = expansion->suite;
    tw_error *error = expansion->error;
    const size_t length = pattern_fixed_length(pattern);
    const char *fixed = pool_print(&suite->pool, "%.*s", (int)length, pattern),
               *folder = fixed ? key_path(suite, fixed, "") : NULL;
    if (!folder) return TW_OUT_OF_MEMORY(error);
    const uint32_t earlier = suite->case_count;
    PathList found = {0};
    bool done = pattern_check(pattern + length, error) &&
                pattern_find(*folder ? folder : ".", pattern + length, &suite->pool, &found, error);
    for (uint32_t i = 0; done && i < found.count; i++) {
        const char *file = found.paths[i], *path = pool_print(&suite->pool, "%s%s", folder, file);
        done = is_excluded(expansion, fixed, file) ||
               (path && is_output(expansion->section, path)) || add_source(expansion, path, file);
    }
    free(found.paths);
    if (!done) return false;
    REQUIRE(suite->case_count > earlier, "no file%s matches '%s'",
            found.count ? " that is not excluded" : "", pattern);
    return true;
}

/* Many goldens would get lost among a suite's other files, and a program's inputs are unknown. So
   patterns and programs have a folder for them unless the section says otherwise. */
static bool place_goldens(Expansion *expansion, bool needs_folder) {
    GoldenSuite *suite = expansion->suite;
    const Key *given = keys_find(expansion->keys, KEY_GOLDENS),
              *expected = keys_find(expansion->keys, KEY_EXPECTED);
    const char *folder = given                       ? given->text
                         : needs_folder && !expected ? "goldens"
                                                     : "",
               *slash = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "",
               *name = expected ? expected->text : expansion->section->name;
    const size_t length = strlen(name) - (expected ? strlen(".png") : 0);
    const char *stem = pool_print(&suite->pool, "%s%s%.*s", *name == '/' ? "" : folder,
                                  *name == '/' ? "" : slash, (int)length, name);
    expansion->stem = stem ? key_path(suite, stem, "") : NULL;
    expansion->extension = expected ? name + length : ".png";
    if (*folder) expansion->section->goldens = key_path(suite, folder, slash);
    return (expansion->stem && (!*folder || expansion->section->goldens)) ||
           TW_OUT_OF_MEMORY(expansion->error);
}

static bool check_choices(const Expansion *expansion) {
    const SuiteSection *section = expansion->section;
    const RunRequest *run = &section->options.run;
    const bool turns = expansion->views && expansion->views->number != 1U << VIEW_DEFAULT;
    tw_error *error = expansion->error;
    REQUIRE(!turns || !section->program, "a program has no views; give it 'views = default'");
    REQUIRE(!turns || (!run->camera.has_eye && !run->load.camera),
            "views place the eye, so they cannot be used with eye or camera");
    REQUIRE(!section->program || !expansion->images ||
                expansion->images->number == 1U << IMAGE_COLOR,
            "a program has only its color image; give it 'images = color'");
    return true;
}

bool expand_section(GoldenSuite *suite, SuiteSection *section, KeyList keys, tw_error *error) {
    Expansion expansion = {
        suite,         section, keys, keys_find(keys, KEY_VIEWS), keys_find(keys, KEY_IMAGES),
        .error = error};
    if (!check_choices(&expansion)) return false;
    if (section->program) {
        return place_goldens(&expansion, true) &&
               add_source(&expansion, pool_print(&suite->pool, "\nprogram %u", section->line), "");
    }
    const char *scene = keys_find(keys, KEY_SCENE)->text;
    const bool is_builtin = strncmp(scene, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
    const char *path = is_builtin ? scene : key_path(suite, scene, "");
    REQUIRE(!path || is_builtin || !file_is_folder(path),
            "the scene '%s' is a folder; name its models by a pattern such as FOLDER/**/*.glb",
            scene);
    /* A file whose own name has a mark, such as "chair[2].glb", is taken as it is. */
    const bool is_pattern =
        path && !is_builtin && strpbrk(scene, PATTERN_MARKS) && access(path, F_OK) != 0;
    return place_goldens(&expansion, is_pattern) &&
           (is_pattern ? add_matches(&expansion, scene) : add_source(&expansion, path, ""));
}
