/* The commands of the tilewright program. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "app/options/program.h"

ExitStatus command_render(const Options *options, tw_error *error);
ExitStatus command_bench(const Options *options, tw_error *error);
ExitStatus command_core(const Options *options, tw_error *error);
ExitStatus command_queues(const Options *options, tw_error *error);
ExitStatus command_diff(const Options *options, tw_error *error);
ExitStatus command_golden(const Options *options, tw_error *error);
ExitStatus command_merge(const Options *options, tw_error *error);
ExitStatus command_profile(const Options *options, tw_error *error);
ExitStatus command_info(const Options *options, tw_error *error);
ExitStatus command_run(const Options *options, tw_error *error);
ExitStatus command_validate(const Options *options, tw_error *error);
ExitStatus command_lesson(const Options *options, tw_error *error);
ExitStatus command_list(const Options *options, tw_error *error);
ExitStatus command_view(const Options *options, tw_error *error);

/* Replaces the process with the viewer, and returns if there is none or only help is wanted. */
void view_execute(char **argv);

#endif
