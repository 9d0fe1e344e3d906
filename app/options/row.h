/* The readers that rows of the option tables share. */
#ifndef APP_OPTIONS_ROW_H
#define APP_OPTIONS_ROW_H

#include "app/options/options.h"

/* One use of an option. */
struct OptionValue {
    const Option *option;
    const char *text;
    uint32_t choice; /* the row of the option's `choices` that the text names */
    const Warnings *warnings;
    tw_error *error;
};

typedef struct OptionTable {
    const Option *rows;
    uint32_t count;
} OptionTable;

extern const OptionTable drawing_options, scene_options, inspection_options, command_options;

/* Each fails with a message that says what the option takes. */
bool option_expects(const OptionValue *value, const char *what);
bool option_count(const OptionValue *value, uint32_t least, uint32_t most, uint32_t *count);
bool option_number(const OptionValue *value, double *number);
bool option_positive(const OptionValue *value, double *number);

/* These fill the row's field. */
typedef bool OptionReader(Options *options, const OptionValue *value);
OptionReader option_read_flag, option_read_text, option_read_list, option_read_path,
    option_read_count, option_read_number, option_read_positive, option_read_choice,
    option_read_switch;

/* The reader of a row that only fills a member of Options. A member of another type than the reader
   writes does not compile. */
/* clang-format off */
#define OPTION_FIELD(member, ...) \
    .read = _Generic(((Options *)0)->member, __VA_ARGS__), .field = offsetof(Options, member)
#define FLAG(member) OPTION_FIELD(member, bool: option_read_flag)
#define TEXT(member) OPTION_FIELD(member, const char *: option_read_text)
#define LIST(member) OPTION_FIELD(member, const char *: option_read_list)
#define PATH(member) OPTION_FIELD(member, const char *: option_read_path)
#define NUMBER(member) OPTION_FIELD(member, double: option_read_number)
#define POSITIVE(member) OPTION_FIELD(member, double: option_read_positive)
#define COUNT(member, low, high) \
    OPTION_FIELD(member, uint32_t: option_read_count), .least = (low), .most = (high)
#define CHOICE(member, names) \
    OPTION_FIELD(member, unsigned: option_read_choice, bool: option_read_switch), .choices = &(names)
/* clang-format on */

bool option_is_shader_source(const char *name);

#endif
