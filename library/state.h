/* What a tw_model holds. model.c loads and renders it, and model_data.c hands out its data. */
#ifndef LIBRARY_STATE_H
#define LIBRARY_STATE_H

#include "app/run/session.h"
#include "tilewright/model.h"

typedef struct ModelData ModelData;

struct tw_model {
    char *path, *allowed_folder;
    RunRequest request; /* with the defaults for all that tw_render_desc sets */
    Session session;
    ModelData *data; /* NULL until it is asked for; it points into the session's scene */
};

void model_data_destroy(ModelData *data);

#endif
