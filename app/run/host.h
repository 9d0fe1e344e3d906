/* What renderers share on this CPU: the context's threads, and the user's shader compiled for its
   instruction set. */
#ifndef APP_RUN_HOST_H
#define APP_RUN_HOST_H

#include "app/run/player.h"
#include "renderer/user_shader.h"

typedef struct Host {
    tw_context *context;
    FileSink inputs;
    UserShader shader; /* of --shader FILE; its log outlasts a failure to compile */
} Host;

/* The host must be closed even if this fails, after its renderers. */
TW_MUST_CHECK bool host_open(Host *host, const RunRequest *request, tw_error *error);
void host_close(Host *host);

/* A failure leaves the same file's last version that worked. After a success, renderers must be
   configured with the new one before they draw. */
TW_MUST_CHECK bool host_compile_shader(Host *host, const char *file, tw_error *error);

/* Creates a renderer of the player's scene if `*renderer` is NULL, and otherwise configures it. The
   request's shader file is compiled unless it has been. */
TW_MUST_CHECK bool host_prepare_renderer(Host *host, const Player *player,
                                         const RunRequest *request, Renderer **renderer,
                                         tw_error *error);

#endif
