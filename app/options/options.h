/* The command line. The tables of app/options/ hold every option's name, reader and help. */
#ifndef APP_OPTIONS_OPTIONS_H
#define APP_OPTIONS_OPTIONS_H

#include <stdio.h>

#include "app/cores/request.h"
#include "app/inspect/request.h"
#include "app/run/descriptions.h"
#include "app/run/recording.h"
#include "base/frame_list.h"

enum { OPTIONS_MAX_FRAMES = 100000, OPTIONS_MAX_OPERANDS = 256, OPTIONS_MAX_USES = 256 };

/* A command takes the options of some of these groups. */
typedef enum OptionGroup {
    OPTIONS_FRAMES = 1 << 0,   /* what is drawn and where it goes */
    OPTIONS_PIPELINE = 1 << 1, /* how Tilewright draws it */
    OPTIONS_PEER = 1 << 2,     /* how the benchmark's peer draws it */
    OPTIONS_MATCHING = 1 << 3, /* when two pictures count as the same */
    OPTIONS_ALWAYS = 1 << 4,
    OPTIONS_PROFILE = 1 << 5, /* it replaces some drawing options, and leaves out others */
    OPTIONS_VALIDATE = 1 << 6,
    OPTIONS_GOLDEN = 1 << 7,
    OPTIONS_AUXILIARY = 1 << 8,   /* the images beside the color one */
    OPTIONS_OVERLAYS = 1 << 9,    /* what is shown of the pipeline's work */
    OPTIONS_INSPECT = 1 << 10,    /* what only `render` shows of it */
    OPTIONS_SIMULATION = 1 << 11, /* of the shader-core and queue models */
    OPTIONS_LESSON = 1 << 12,
    OPTIONS_LESSON_SCENE = 1 << 13,
    OPTIONS_VIEW_LESSON = 1 << 14,
    OPTIONS_RUN = 1 << 15, /* its operand is a program, which takes all that follows */
    OPTIONS_INFO = 1 << 16,
    OPTIONS_FIGURES = 1 << 17, /* only `render` prints them */
    OPTIONS_REPORTS = 1 << 20, /* of `golden`, `diff` and `merge` */
    OPTIONS_DIFF = 1 << 21,
    OPTIONS_DRAWING = OPTIONS_FRAMES | OPTIONS_PIPELINE,
} OptionGroup;

/* What suites, lessons, the profiler and the viewer need to know of an option. */
typedef enum OptionFlag {
    OPTION_SHORT = 1 << 0,          /* it may be written as a dash and its first letter */
    OPTION_REPEATS = 1 << 1,        /* a use replaces only one with the same text before any = */
    OPTION_WRITES = 1 << 2,         /* it names a file to write */
    OPTION_READS = 1 << 3,          /* it may name a file, which is only read as data */
    OPTION_RUNS_CODE = 1 << 4,      /* it may name a file, which is compiled and run */
    OPTION_RAISES_LIMITS = 1 << 5,  /* so only the user may give it, and no lesson */
    OPTION_BRINGS_BACKEND = 1 << 6, /* so it replaces an earlier --backend */
    OPTION_NOT_IN_PROFILE = 1 << 7, /* `profile` has an option of its own by this name */
    OPTION_NOT_SWEPT = 1 << 8,
    OPTION_VIEWER_STATE = 1 << 9, /* the viewer can change it, or one picture has no use for it */
    OPTION_POSES = 1 << 10,       /* it affects how the scene is loaded, posed or looked at */
    OPTION_NO_RESULT = 1 << 11,   /* no pixel or figure depends on it */
    OPTION_ANY_SCENE = 1 << 12,   /* a capture can follow it, unlike the other drawing options */
    OPTION_ADDS = 1 << 13,        /* a use replaces only one with the very same value */
} OptionFlag;

typedef struct Options Options;
typedef struct OptionValue OptionValue;

/* A row of the table. */
typedef struct Option {
    const char *name;
    const char *placeholder; /* NULL if it takes no value; FILE or DIR in it marks a path */
    uint32_t group;          /* OptionGroup bits */
    uint32_t flags;          /* OptionFlag bits */
    const char *help;
    bool (*read)(Options *options, const OptionValue *value);
    const NameTable *choices; /* or NULL */
    size_t field;             /* for the readers that rows share: an offset into Options */
    uint32_t least, most;     /* of a count */
} Option;

typedef struct OptionUse {
    const Option *option;
    const char *value; /* or NULL */
} OptionUse;

/* In order, without those that a later one has replaced. */
typedef struct OptionList {
    OptionUse uses[OPTIONS_MAX_USES];
    uint32_t count;
} OptionList;

/* The options that are in one of the groups and have none of the flags. */
typedef struct OptionFilter {
    uint32_t groups, without;
} OptionFilter;

static inline bool option_passes(const Option *option, OptionFilter filter) {
    return option->group & filter.groups && !(option->flags & filter.without);
}

typedef enum PeerPrepass { PREPASS_BEST, PREPASS_OFF, PREPASS_ON } PeerPrepass;

typedef struct MatchOptions {
    uint32_t tolerance, tolerated_pixels;
    const char *mask; /* or NULL */
    bool hidden_color;
} MatchOptions;

/* Each may be NULL. */
typedef struct ReportOptions {
    const char *page, *junit, *json, *folder;
} ReportOptions;

typedef struct GoldenOptions {
    bool update, accept, allow_code;
    const char *filter;          /* or NULL */
    uint32_t shard, shard_count; /* from 1; 0 is the whole suite */
} GoldenOptions;

typedef struct LessonOptions {
    const char *name, *scene; /* of `view --lesson`, and in place of a lesson's own; or NULL */
    uint32_t page;            /* from 1; 0 is the first too */
    const char *course;       /* a file that chooses lessons, or NULL */
    bool all, source, answers, glossary, live;
} LessonOptions;

typedef enum ProfileFormat {
    PROFILE_TEXT,
    PROFILE_JSON,
    PROFILE_CSV,
    PROFILE_HTML,
    PROFILE_FORMAT_COUNT
} ProfileFormat;

typedef struct ProfileOptions {
    const char *gpus, *sweep; /* as typed, or NULL */
    unsigned backends;        /* TW_ON_... bits that a GPU must have one of; 0 takes any */
    bool has_format;
    ProfileFormat format;
    bool has_blame_kind, without_advice;
    BlameKind blame_kind;
} ProfileOptions;

/* What a command is asked. Its strings point into the values that it was given. */
struct Options {
    const char *operands[OPTIONS_MAX_OPERANDS]; /* the first is also run.scene */
    char *const *program;                       /* of `run`, with its arguments and a NULL */
    uint32_t operand_count;
    uint32_t groups; /* OptionGroup bits */
    OptionList given;
    bool help;

    RunRequest run;
    FileRequest files;
    InspectOptions inspect;
    bool setting_given[TW_SETTING_COUNT];
    const char *gpu_values[TW_GPU_KEY_COUNT]; /* the text that --set gives a preset's key */

    MatchOptions match;
    ReportOptions reports;
    GoldenOptions golden;
    ProfileOptions profile;
    SimulationRequest simulation;
    bool print_source;
    LessonOptions lesson;
    const char *figures;      /* that `render` prints, with commas between; or NULL */
    const char *capture_file; /* that `run` writes, or NULL */
    FrameList capture_frames;
    PeerPrepass prepass;
};

/* The words of --sample-shading, --shading and --colormap. */
extern const NameTable sample_shading_names, shading_names, colormap_names, up_axis_names;

typedef struct OptionSyntax {
    uint32_t groups; /* OptionGroup bits */
    uint32_t most_operands;
} OptionSyntax;

/* Options are made in three steps: the defaults, any number of changes, and a check of the whole.
   `warnings` may be NULL throughout. */
Options options_default(uint32_t groups);
TW_MUST_CHECK bool options_apply(Options *options, OptionUse use, const Warnings *warnings,
                                 tw_error *error);
TW_MUST_CHECK bool options_apply_list(Options *options, const OptionList *list, OptionFilter filter,
                                      tw_error *error);
TW_MUST_CHECK bool options_check(const Options *options, const Warnings *warnings, tw_error *error);

/* The changes that --gpu and --set make. `row` is one of gpu_value_names. */
TW_MUST_CHECK bool options_use_gpu(Options *options, const char *name, tw_error *error);
TW_MUST_CHECK bool options_set(Options *options, uint32_t row, const char *value, tw_error *error);

/* All three steps for a command line, without the program and the command. */
TW_MUST_CHECK bool options_parse(Options *options, OptionSyntax syntax, int count,
                                 char *const *arguments, const Warnings *warnings, tw_error *error);

/* Reads the option at `*next`, in any of its spellings, and steps over it and its value. */
TW_MUST_CHECK bool options_step(char *const **next, char *const *end, uint32_t groups,
                                OptionUse *use, tw_error *error);

/* Writes each option after a space, quoted for a POSIX shell. */
void options_write(FILE *stream, const OptionList *list, OptionFilter filter);

uint32_t options_count(void);
const Option *option_at(uint32_t index);

/* Whether nothing is left of the effect of `earlier` after `later`. */
bool option_replaces(OptionUse later, OptionUse earlier);

/* Whether the use's value is a path, and not a name. */
bool option_names_a_file(OptionUse use);

void options_print_help(FILE *stream, uint32_t groups);

#endif
