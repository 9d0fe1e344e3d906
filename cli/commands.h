/* The commands of the tilewright program. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "app/program.h"

ExitStatus command_render(const Options *options, tw_error *error);
ExitStatus command_bench(const Options *options, tw_error *error);
ExitStatus command_diff(const Options *options, tw_error *error);
ExitStatus command_golden(const Options *options, tw_error *error);
ExitStatus command_list(const Options *options, tw_error *error);

#endif
