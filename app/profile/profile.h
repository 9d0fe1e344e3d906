/* What `tilewright profile` measures: one scene on several GPUs, at each value of a sweep. Two
   scenes are a sweep of the scene. */
#ifndef APP_PROFILE_PROFILE_H
#define APP_PROFILE_PROFILE_H

#include "advice/advice.h"
#include "app/options/options.h"
#include "app/profile/blame.h"
#include "app/run/word_list.h"
#include "images/bitmap.h"

typedef enum ProfileMap { HEAT_BYTES, HEAT_MISSES, HEAT_QUADS, HEAT_MODE, HEAT_COUNT } ProfileMap;

typedef struct ProfileCell {
    Options options;
    FrameFigures measured;
    PassBounds bounds;
    Blame blame;
    bool is_advised;
    AdviceList advice;
    uint32_t columns, rows;     /* of tiles */
    uint32_t *maps[HEAT_COUNT]; /* a value for each tile, if pictures were asked for */
} ProfileCell;

typedef struct Profile {
    const Options *options;
    WordList gpus;
    const char *sweep; /* the name of what varies, or NULL */
    WordList values;   /* one empty word if nothing does */
    ProfileCell *cells;
    Blame *changes;     /* for each GPU, if two scenes are compared; otherwise NULL */
    Bitmap pictures[2]; /* of the first cell, and of a second scene, reduced */
} Profile;

/* Checks every cell's options. The profile must be closed even if this fails. */
TW_MUST_CHECK bool profile_open(Profile *profile, const Options *options, const Warnings *warnings,
                                tw_error *error);
void profile_close(Profile *profile);

/* `stats` is as a session's. */
TW_MUST_CHECK bool profile_run(Profile *profile, bool with_pictures, FILE *stats,
                               const Warnings *warnings, tw_error *error);

static inline uint32_t profile_size(const Profile *profile) {
    return profile->gpus.count * profile->values.count;
}

static inline ProfileCell *profile_cell(const Profile *profile, uint32_t gpu, uint32_t value) {
    return &profile->cells[gpu * profile->values.count + value];
}

static inline const tw_gpu *cell_gpu(const ProfileCell *cell) {
    return &cell->options.run.gpu.preset;
}

static inline bool profile_has_culprits(const Profile *profile) {
    return profile->changes || !profile->sweep;
}

/* The sheet that --by asks for, of a cell. Two scenes have theirs at the first one's cell, and NULL
   at the other's. */
const Sheet *profile_chosen_sheet(const Profile *profile, uint32_t index);

/* Cells that are shown side by side: every GPU, or in a sweep every value on one GPU. */
typedef struct ProfileTable {
    const ProfileCell *cells;
    const char *headings[WORD_LIST_MOST];
    uint32_t count;
    bool shows_change; /* from the first of two cells to the second */
} ProfileTable;

static inline uint32_t profile_table_count(const Profile *profile) {
    return profile->sweep ? profile->gpus.count : 1;
}

ProfileTable profile_table(const Profile *profile, uint32_t index);

/* A figure across a table's cells, or under the least frame time, one pass's part of it. */
typedef struct ProfileRow {
    const char *label;
    const Figure *figures[WORD_LIST_MOST];
    bool begins_group, is_pass;
    uint32_t next_figure, next_pass;
} ProfileRow;

/* Such as "-12.5%", from a row's first figure to its second. */
Numeral profile_row_change(const ProfileRow *row);

/* Steps through the rows that people are shown, from an all-zero one. It leaves out the figures
   that have no label, or are zero in every cell. */
bool profile_table_next(const ProfileTable *table, ProfileRow *row);

#endif
