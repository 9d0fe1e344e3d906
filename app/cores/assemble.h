/* Reads the text forms of programs and frames. Messages name the file and the line. */
#ifndef APP_CORES_ASSEMBLE_H
#define APP_CORES_ASSEMBLE_H

#include "app/cores/source.h"
#include "hardware/cores/program.h"
#include "hardware/cores/queues.h"

/* The caller frees `program->instructions`, even on failure. */
TW_MUST_CHECK bool assemble_program(Source *source, CoreProgram *program, tw_error *error);

TW_MUST_CHECK bool assemble_frame(Source *source, FrameTasks *frame, tw_error *error);

const char *queue_name(Queue queue); /* as a frame spells it */

#endif
