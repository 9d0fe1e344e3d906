/* A lesson as pages in the viewer: its text at the left, and beside it a live picture or a board.
 */
#ifndef VIEWER_LESSON_TOUR_H
#define VIEWER_LESSON_TOUR_H

#include "app/lesson/lesson.h"
#include "viewer/viewer.h"

/* What stands beside the text. All but the first are boards, which have no camera. */
typedef enum SlideKind {
    SLIDE_SCENE,
    SLIDE_TIMELINE,
    SLIDE_ILLUSTRATION,
    SLIDE_LISTING,
    SLIDE_TABLE,
    SLIDE_QUESTION, /* an exercise's commands */
    SLIDE_ENDING,
    SLIDE_BLANK
} SlideKind;

typedef struct Slide {
    SlideKind kind;
    const Step *step;           /* NULL on the first and the last, which show the question */
    const LessonRun *picture;   /* of a scene or a timeline */
    bool ends_step;             /* so the text that follows the figures shows too */
    const Paragraph *paragraph; /* of an illustration or a listing */
} Slide;

enum {
    TOUR_MAX_SLIDES =
        LESSON_MAX_STEPS * (STEP_MAX_PARAGRAPHS + STEP_MAX_PICTURES + STEP_MAX_ROWS + 2) + 2
};

struct Tour {
    Lesson *lesson;
    Options options; /* the viewer's, since the command line's belong to the lesson's runs */
    Slide slides[TOUR_MAX_SLIDES];
    uint32_t count, current;
    const LessonRun *view; /* the picture whose scene was last loaded */
    Bitmap drawing;        /* of a timeline or an illustration */
    UiScroll text_scroll, board_scroll;
};

/* Measures the lesson that the options name. They must outlive the tour. */
Tour *tour_open(const Options *options, tw_error *error);
void tour_close(Tour *tour); /* takes NULL too */

/* A page past either end changes nothing. */
void tour_show(Viewer *viewer, uint32_t index);

/* Returns whether the event turned the page, or tried to. */
bool tour_take_event(Viewer *viewer, const SDL_Event *event);

static inline const Slide *tour_slide(const Tour *tour) {
    return &tour->slides[tour->current];
}

/* Takes NULL too. */
static inline bool tour_shows_board(const Tour *tour) {
    return tour && tour_slide(tour)->kind != SLIDE_SCENE;
}

/* Takes the room for the text and the caption from `area`, and draws them there. */
void tour_cut_room(const Viewer *viewer, Rect *area);
void tour_draw(Viewer *viewer, Rect area);

/* The parts. */
float tour_text_size(const Viewer *viewer); /* in pixels; it grows with the window */
void tour_write(Ui *ui, TextStyle style, const char *marked); /* a paragraph, down the column */
void board_draw(Viewer *viewer, Rect area);

#endif
