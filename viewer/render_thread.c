#include "viewer/render_thread.h"

#include <SDL.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "app/program.h"
#include "viewer/studio.h"

enum { SHADER_GLANCE_NANOSECONDS = 200000000, NANOSECONDS = 1000000000 };

struct RenderThread {
    pthread_t id;
    Studio studio;
    uint32_t tried_scene; /* the number of the last scene that was asked for */
    Shot shots[3], *drawn, *shown;

    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t posted;
    Request request;
    bool has_request, stopping;
    Shot *ready;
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
    scene_warn(&program_warnings, "%s", message);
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

static void swap_shots(Shot **a, Shot **b) {
    Shot *first = *a;
    *a = *b;
    *b = first;
}

static void answer(RenderThread *thread, const Request *request) {
    Studio *studio = &thread->studio;
    tw_error error;
    if (studio_shader_is_stale(studio)) {
        const bool first = !studio->host.shader.path,
                   compiled = studio_compile_shader(studio, &error);
        if (!first || !compiled) tell(thread, NEWS_SHADER, compiled ? "" : error.message);
    }
    if (request->scene_number != thread->tried_scene) {
        thread->tried_scene = request->scene_number;
        const SceneWarnings warnings = {tell_warning, thread};
        if (!studio_load(studio, request, &warnings, &error)) {
            tell(thread, NEWS_LOAD_FAILED, error.message);
        }
    }
    bool drawn = studio->scene && studio_shoot(studio, request, thread->drawn, &error);
    if (studio->scene && !drawn) tell(thread, NEWS_DRAW_FAILED, error.message);

    pthread_mutex_lock(&thread->lock);
    if (drawn) swap_shots(&thread->drawn, &thread->ready);
    thread->news.new_shot |= drawn;
    thread->news.answered = request->serial;
    thread->news.loading = false;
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
        if (!thread->studio.host.shader.path) {
            pthread_cond_wait(&thread->posted, &thread->lock);
        } else if (studio_shader_is_stale(&thread->studio)) {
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
    studio_close(&thread->studio);
    for (int i = 0; i < 3; i++) shot_free(&thread->shots[i]);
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
    thread->drawn = &thread->shots[0];
    thread->ready = &thread->shots[1];
    thread->shown = &thread->shots[2];
    if (studio_open(&thread->studio, options, error)) {
        thread->studio.progress = tell_progress;
        thread->studio.progress_user = thread;
        if (pthread_create(&thread->id, NULL, run, thread) == 0) return thread;
        tw_error_set(error, TW_ERROR_SYSTEM, "cannot start the render thread");
    }
    release(thread);
    return NULL;
}

void render_thread_stop(RenderThread *thread) {
    if (!thread) return;
    pthread_mutex_lock(&thread->lock);
    thread->stopping = true;
    pthread_cond_signal(&thread->posted);
    pthread_mutex_unlock(&thread->lock);
    pthread_join(thread->id, NULL);
    release(thread);
}

void render_thread_post(RenderThread *thread, const Request *request) {
    pthread_mutex_lock(&thread->lock);
    thread->request = *request;
    thread->has_request = true;
    pthread_cond_signal(&thread->posted);
    pthread_mutex_unlock(&thread->lock);
}

const Shot *render_thread_take(RenderThread *thread, RenderNews *news) {
    pthread_mutex_lock(&thread->lock);
    *news = thread->news;
    if (news->new_shot) swap_shots(&thread->shown, &thread->ready);
    thread->news.new_shot = false;
    thread->news.kind = NEWS_NONE;
    pthread_mutex_unlock(&thread->lock);
    return thread->shown;
}
