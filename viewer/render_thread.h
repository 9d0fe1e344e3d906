/* Loads and draws away from the window, so that input never waits. The newest request replaces one
   that has not been started, and three snapshots take turns: drawn, ready and shown. The thread
   sleeps when it has no request, but for a glance at a user's shader, and pushes an SDL_USEREVENT
   whenever it has news. */
#ifndef VIEWER_RENDER_THREAD_H
#define VIEWER_RENDER_THREAD_H

#include "advice/advice.h"
#include "viewer/snapshot.h"

typedef struct RenderThread RenderThread;

/* A message that waits gives way only to one of a later kind, or of its own. */
typedef enum NewsKind {
    NEWS_NONE,
    NEWS_WARNING,
    NEWS_SHADER, /* it was compiled again; the message is empty if that worked */
    NEWS_LOAD_FAILED,
    NEWS_DRAW_FAILED,
} NewsKind;

typedef struct RenderNews {
    uint32_t answered; /* the serial of the last request that was drawn, or failed */
    bool loading;
    uint32_t done, total;  /* textures; the total is 0 while it is unknown */
    uint32_t failed_scene; /* the number of the last one that could not be loaded */
    bool new_snapshot;
    NewsKind kind; /* each message is told once */
    tw_error message;
    bool is_advised;
    AdviceList advice; /* for the request that was answered; whoever takes the news frees it */
} RenderNews;

/* The options must outlive the thread. */
RenderThread *render_thread_start(const Options *options, tw_error *error);

/* Where no thread could be started, as on a page that is not isolated, this answers the request
   that waits. Otherwise it does nothing. */
void render_thread_stand_in(RenderThread *thread);

void render_thread_stop(RenderThread *thread); /* takes NULL too */

/* A request for another scene cancels the one that is loading. */
void render_thread_post(RenderThread *thread, const Request *request);

/* Returns the newest snapshot, which is the caller's until the next call. */
const Snapshot *render_thread_take(RenderThread *thread, RenderNews *news);

#endif
