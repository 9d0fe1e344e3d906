/* A whole frame as a value, which can be changed and played again. */
#ifndef RUNNER_COMMAND_LIST_H
#define RUNNER_COMMAND_LIST_H

#include "device/commands.h"

typedef enum PassRole {
    PASS_ON_PICTURE,  /* its pixels come to lie on the finished picture, from (x, y) on */
    PASS_COMPOSITION, /* likewise, but it only copies them, so its fragments are no object's */
    PASS_OFF_PICTURE, /* such as a shadow map, and any dispatch or transfer */
    PASS_UNCOUNTED,   /* it is no part of the frame's cost, and gets no result */
} PassRole;

enum { PASS_LABEL_SIZE = 96 };

typedef struct PassInfo {
    const char *label;
    PassRole role; /* downloads and host calls are uncounted, whatever it says */
    uint32_t x, y; /* multiples of COUNTED_TILE */
} PassInfo;

typedef struct ListedCommand {
    GpuCommand command;
    PassInfo info;
} ListedCommand;

static inline bool command_is_counted(const ListedCommand *listed) {
    return listed->info.role != PASS_UNCOUNTED && listed->command.kind < COMMAND_DOWNLOAD;
}

/* The frame's passes, as tools number them, are its counted commands. */
typedef struct CommandList {
    ListedCommand *commands;
    uint32_t count;
    const tw_texture *picture; /* sRGB RGBA8, which holds the frame once they have run */
    uint32_t samples;
} CommandList;

/* The counted command with this number, from 0; or NULL. */
static inline const GpuCommand *command_list_pass(const CommandList *list, uint32_t pass) {
    for (const ListedCommand *each = list->commands; each < list->commands + list->count; each++) {
        if (command_is_counted(each) && !pass--) return &each->command;
    }
    return NULL;
}

#endif
