#include "viewer/render_thread.h"

#include <SDL.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "app/report/console.h"
#include "viewer/scene_reader.h"
#include "viewer/view_renderer.h"

enum { SHADER_GLANCE_NANOSECONDS = 200000000, NANOSECONDS = 1000000000 };

struct RenderThread {
    pthread_t id;
    bool started;
    ViewRenderer view_renderer;
    uint32_t tried_scene; /* the number of the last scene that was asked for */
    SceneReader *readers; /* a list of those that have not been freed yet */
    Snapshot snapshots[3], *drawn, *shown;

    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t posted;
    Request request;
    bool has_request, stopping;
    LoadedScene *loading; /* or NULL */
    Snapshot *ready;
    RenderNews news;
};

static void unlock_and_wake_window(RenderThread *thread) {
    pthread_mutex_unlock(&thread->lock);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

static void tell(RenderThread *thread, NewsKind kind, const char *message) {
    pthread_mutex_lock(&thread->lock);
    if (kind >= thread->news.kind) {
        thread->news.kind = kind;
        tw_error_set(&thread->news.message, TW_ERROR_INVALID, "%s", message);
    }
    unlock_and_wake_window(thread);
}

static void tell_warning(void *thread, const char *message) {
    warnings_add(&console_warnings, "%s", message);
    tell(thread, NEWS_WARNING, message);
}

static void tell_progress(void *user, uint32_t done, uint32_t total) {
    RenderThread *thread = user;
    pthread_mutex_lock(&thread->lock);
    thread->news.loading = true;
    thread->news.done = done;
    thread->news.total = total;
    unlock_and_wake_window(thread);
}

static bool is_superseded(void *user) {
    RenderThread *thread = user;
    pthread_mutex_lock(&thread->lock);
    const bool superseded = thread->has_request || thread->stopping;
    pthread_mutex_unlock(&thread->lock);
    return superseded;
}

static void swap_snapshots(Snapshot **a, Snapshot **b) {
    Snapshot *first = *a;
    *a = *b;
    *b = first;
}

static void wake(void *user) {
    RenderThread *thread = user;
    pthread_mutex_lock(&thread->lock);
    pthread_cond_signal(&thread->posted);
    pthread_mutex_unlock(&thread->lock);
}

/* The lock must be held. */
static void cancel_unwanted_load(RenderThread *thread) {
    LoadedScene *scene = thread->loading;
    if (scene && (thread->stopping || scene->asked.number != thread->request.scene.number))
        scene->cancelled = true;
    pthread_cond_signal(&thread->posted);
}

static void free_readers(RenderThread *thread, bool even_unfinished) {
    for (SceneReader **link = &thread->readers, *reader; (reader = *link);) {
        if (reader->finished || even_unfinished) {
            *link = reader->next;
            scene_reader_free(reader);
        } else {
            link = &reader->next;
        }
    }
}

/* Returns false if the scene was cancelled first. */
static bool wait_for_reader(RenderThread *thread, SceneReader *reader) {
    pthread_mutex_lock(&thread->lock);
    thread->loading = reader->scene;
    cancel_unwanted_load(thread);
    while (!reader->finished && !reader->scene->cancelled)
        pthread_cond_wait(&thread->posted, &thread->lock);
    pthread_mutex_unlock(&thread->lock);
    return !reader->scene->cancelled;
}

/* Returns false if the scene was cancelled, and so a newer request waits. */
static bool load(RenderThread *thread, const Request *request) {
    ViewRenderer *view_renderer = &thread->view_renderer;
    tw_error error;
    tell_progress(thread, 0, 0);
    LoadedScene *scene =
        loaded_scene_create(&request->scene, view_renderer->options, &request->render, &error);
    SceneReader *reader =
        scene ? scene_reader_start(scene, (Warnings){tell_warning, thread}, wake, &error) : NULL;
    bool loaded = false;
    if (reader) {
        reader->next = thread->readers;
        thread->readers = reader;
        if (wait_for_reader(thread, reader)) {
            error = reader->error;
            loaded = reader->succeeded &&
                     view_renderer_take_scene(view_renderer, scene, request, &error);
        }
    }
    pthread_mutex_lock(&thread->lock);
    thread->loading = NULL;
    const bool cancelled = !loaded && reader && scene->cancelled;
    if (!loaded && !cancelled) thread->news.failed_scene = request->scene.number;
    pthread_mutex_unlock(&thread->lock);
    if (!loaded && !cancelled) tell(thread, NEWS_LOAD_FAILED, error.message);
    return !cancelled;
}

static void answer(RenderThread *thread, const Request *request) {
    ViewRenderer *view_renderer = &thread->view_renderer;
    tw_error error;
    view_renderer_choose_shader(view_renderer, request);
    if (view_renderer_shader_is_stale(view_renderer)) {
        const bool first = !view_renderer->host.shader.path,
                   compiled = view_renderer_compile_shader(view_renderer, &error);
        if (!first || !compiled) tell(thread, NEWS_SHADER, compiled ? "" : error.message);
    }
    const uint32_t wanted = request->scene.number,
                   shown = view_renderer->scene ? view_renderer->scene->asked.number : 0;
    const bool is_new = wanted && wanted != shown && wanted != thread->tried_scene;
    const bool goes_on = !is_new || load(thread, request);
    thread->tried_scene = goes_on ? wanted : 0;
    free_readers(thread, false);
    if (!goes_on) return;
    bool drawn =
        view_renderer->scene && view_renderer_draw(view_renderer, request, thread->drawn, &error);
    if (view_renderer->scene && !drawn) tell(thread, NEWS_DRAW_FAILED, error.message);

    pthread_mutex_lock(&thread->lock);
    if (drawn) swap_snapshots(&thread->drawn, &thread->ready);
    thread->news.new_snapshot |= drawn;
    thread->news.answered = request->serial;
    thread->news.loading = false;
    advice_free(&thread->news.advice);
    thread->news.advice = view_renderer->advice;
    thread->news.is_advised = view_renderer->is_advised;
    view_renderer->advice = (AdviceList){0};
    view_renderer->is_advised = false;
    unlock_and_wake_window(thread);
}

static void sleep_until_glance(RenderThread *thread) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += SHADER_GLANCE_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_cond_timedwait(&thread->posted, &thread->lock, &until);
}

/* A saved shader has the last request answered again. */
static bool wait_for_request(RenderThread *thread, Request *request) {
    pthread_mutex_lock(&thread->lock);
    while (!thread->has_request && !thread->stopping) {
        if (!thread->view_renderer.host.shader.path) {
            pthread_cond_wait(&thread->posted, &thread->lock);
        } else if (view_renderer_shader_is_stale(&thread->view_renderer)) {
            break;
        } else {
            sleep_until_glance(thread);
        }
    }
    bool stopping = thread->stopping;
    *request = thread->request;
    thread->has_request = false;
    pthread_mutex_unlock(&thread->lock);
    return !stopping;
}

static void *run(void *thread) {
    for (Request request; wait_for_request(thread, &request);) answer(thread, &request);
    return NULL;
}

static void release(RenderThread *thread) {
    free_readers(thread, true);
    view_renderer_close(&thread->view_renderer);
    for (int i = 0; i < 3; i++) snapshot_free(&thread->snapshots[i]);
    advice_free(&thread->news.advice);
    free(thread);
}

RenderThread *render_thread_start(const Options *options, tw_error *error) {
    RenderThread *thread = calloc(1, sizeof *thread);
    if (!thread) {
        (void)TW_OUT_OF_MEMORY(error);
        return NULL;
    }
    thread->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    thread->posted = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    thread->drawn = &thread->snapshots[0];
    thread->ready = &thread->snapshots[1];
    thread->shown = &thread->snapshots[2];
    if (view_renderer_open(&thread->view_renderer, options, error)) {
        thread->view_renderer.progress = tell_progress;
        thread->view_renderer.is_superseded = is_superseded;
        thread->view_renderer.progress_user = thread;
        thread->started = pthread_create(&thread->id, NULL, run, thread) == 0;
        return thread;
    }
    release(thread);
    return NULL;
}

void render_thread_stand_in(RenderThread *thread) {
    Request request;
    if (!thread->started && thread->has_request && wait_for_request(thread, &request))
        answer(thread, &request);
}

void render_thread_stop(RenderThread *thread) {
    if (!thread) return;
    pthread_mutex_lock(&thread->lock);
    thread->stopping = true;
    cancel_unwanted_load(thread);
    pthread_mutex_unlock(&thread->lock);
    if (thread->started) pthread_join(thread->id, NULL);
    release(thread);
}

void render_thread_post(RenderThread *thread, const Request *request) {
    pthread_mutex_lock(&thread->lock);
    thread->request = *request;
    thread->has_request = true;
    cancel_unwanted_load(thread);
    pthread_mutex_unlock(&thread->lock);
}

const Snapshot *render_thread_take(RenderThread *thread, RenderNews *news) {
    pthread_mutex_lock(&thread->lock);
    *news = thread->news;
    if (news->new_snapshot) swap_snapshots(&thread->shown, &thread->ready);
    thread->news.new_snapshot = thread->news.is_advised = false;
    thread->news.advice = (AdviceList){0};
    thread->news.kind = NEWS_NONE;
    pthread_mutex_unlock(&thread->lock);
    return thread->shown;
}
