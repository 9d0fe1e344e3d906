#include "tests/vulkan/replays.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/vulkan/harness.h"

void capture_program(const char *variables, void (*program)(void)) {
    char all[3 * sizeof(TestPath)];
    snprintf(all, sizeof all, "%s TILEWRIGHT_CAPTURE=%s TILEWRIGHT_STATS=%s", variables,
             scratch_path("frame.capture").text, scratch_path("live.json").text);
    run_apart(all, program);
}

static json_t *read_frame(const char *name, uint32_t index) {
    json_t *whole = json_load_file(scratch_path(name).text, 0, NULL);
    json_t *frame = json_incref(json_array_get(json_object_get(whole, "frames"), index));
    ck_assert_msg(frame, "%s has no frame %u", name, index);
    json_decref(whole);
    return frame;
}

static void expect_equal(const char *options, const char *name, json_t *live, json_t *replayed) {
    if (json_equal(live, replayed)) return;
    const char *key;
    json_t *member;
    json_object_foreach(live, key, member) {
        if (json_equal(member, json_object_get(replayed, key))) continue;
        name = key;
        live = member;
        replayed = json_object_get(replayed, key);
        break;
    }
    ck_abort_msg("with %s, %s is %.300s, and in the program %.300s", options, name,
                 json_dumps(replayed, JSON_ENCODE_ANY), json_dumps(live, JSON_ENCODE_ANY));
}

void expect_replay(const char *options, uint32_t frame, bool counts_too) {
    RUN_OK("render frame.capture --stats replayed.json %s", options);
    json_t *live = read_frame("live.json", frame), *replayed = read_frame("replayed.json", 0),
           *part;
    const char *key;
    json_object_foreach(live, key, part) {
        if (counts_too || strcmp(key, "hash") == 0)
            expect_equal(options, key, part, json_object_get(replayed, key));
    }
    json_decref(live);
    json_decref(replayed);
}
