/* What `tilewright profile` measures: one scene on several GPUs, at each value of a sweep. */
#ifndef APP_PROFILE_SURVEY_H
#define APP_PROFILE_SURVEY_H

#include "app/draw/bitmap.h"
#include "app/options.h"
#include "app/profile/reading.h"
#include "app/word_list.h"

typedef enum SurveyMap { HEAT_BYTES, HEAT_MISSES, HEAT_QUADS, HEAT_MODE, HEAT_COUNT } SurveyMap;

typedef struct SurveyCell {
    Options options;
    char *swept; /* the argument that sets the sweep's value */
    Reading reading;
    uint32_t columns, rows;     /* of tiles */
    uint32_t *maps[HEAT_COUNT]; /* a value for each tile, if pictures were asked for */
} SurveyCell;

typedef struct Survey {
    const Options *options;
    WordList gpus;
    const char *sweep; /* the name of what varies, or NULL */
    WordList values;   /* one empty word if nothing does */
    SurveyCell *cells;
    Bitmap picture; /* of the first cell, reduced */
} Survey;

/* Checks every cell's options. The survey must be closed even if this fails. */
TW_MUST_CHECK bool survey_open(Survey *survey, const Options *options,
                               const SceneWarnings *warnings, tw_error *error);
void survey_close(Survey *survey);

/* `stats` is as a stand's. */
TW_MUST_CHECK bool survey_run(Survey *survey, bool with_pictures, FILE *stats,
                              const SceneWarnings *warnings, tw_error *error);

static inline uint32_t survey_size(const Survey *survey) {
    return survey->gpus.count * survey->values.count;
}

static inline SurveyCell *survey_cell(const Survey *survey, uint32_t gpu, uint32_t value) {
    return &survey->cells[gpu * survey->values.count + value];
}

static inline const tw_gpu *cell_gpu(const SurveyCell *cell) {
    return &cell->options.render.gpu;
}

/* Cells that are shown side by side: every GPU, or in a sweep every value on one GPU. */
typedef struct SurveyTable {
    const SurveyCell *cells;
    const char *headings[WORD_LIST_MOST];
    uint32_t count;
} SurveyTable;

static inline uint32_t survey_table_count(const Survey *survey) {
    return survey->sweep ? survey->gpus.count : 1;
}

SurveyTable survey_table(const Survey *survey, uint32_t index);

/* The passes that get rows of their own: none if the frame is a single one. */
uint32_t survey_table_passes(const SurveyTable *table);

/* Whether the figure has a label, and something other than zero in one of the cells. */
bool survey_table_shows(const SurveyTable *table, uint32_t figure);

#endif
