/* From a model to a picture, as `tilewright render` does it, and pictures as PNG files. Pictures
   are sRGB RGBA8 with straight alpha. A field left zero takes the command line's default. */
#ifndef TILEWRIGHT_MODEL_H
#define TILEWRIGHT_MODEL_H

#include "tilewright/context.h"
#include "tilewright/math.h"
#include "tilewright/surface.h"

/* A model has a context of its own. One thread uses it at a time; separate models share nothing. */
typedef struct tw_model tw_model;

typedef struct tw_model_desc {
    const char *path;           /* a file, or "builtin:NAME" */
    const char *allowed_folder; /* as --allow-files */
    bool animated;              /* pose it at each picture's `seconds`; otherwise the rest pose */
    tw_context_desc host;
    void (*warn)(void *user, const char *message); /* while it loads; NULL drops warnings */
    void *warn_user;
    double allowance; /* as --allowance */
    bool keep_uvs;    /* keep the first UV set even where no map uses it, for your own shaders */
} tw_model_desc;

TW_API tw_model *tw_model_load(const tw_model_desc *desc, tw_error *error);
TW_API void tw_model_destroy(tw_model *model);

typedef struct tw_render_desc {
    uint32_t width, height; /* default 1280 and 720 */
    uint32_t samples;       /* 1, 4, 8 or 16 */
    tw_backend backend;
    const tw_settings *settings;
    const char *lighting;         /* as --lighting, such as "sun" */
    const char *background;       /* "RRGGBB" or "RRGGBBAA" */
    tw_surface_shader shader;     /* runs after `pbr` */
    const tw_dvec3 *eye, *target; /* default: fitted to the model */
    double fov_degrees;
    double seconds;          /* for an animated model */
    tw_counters *counters;   /* if set, it receives the frame's */
    bool shadows;            /* as --shadows rays, which also lets `shader` trace */
    uint32_t occlusion_rays; /* as --ao */
} tw_render_desc;

/* The pixels belong to the model, and last until it is rendered again or destroyed. */
TW_API TW_MUST_CHECK bool tw_model_render(tw_model *model, const tw_render_desc *desc,
                                          tw_pixels *picture, tw_error *error);

/* It refuses pixels that are not RGBA8. A failure leaves an existing file as it was. */
TW_API TW_MUST_CHECK bool tw_png_write(const char *path, const tw_pixels *picture, tw_error *error);

TW_API TW_MUST_CHECK bool tw_png_read(const char *path, tw_pixels *picture, tw_error *error);
TW_API void tw_png_free(tw_pixels *picture); /* one from tw_png_read, whether or not that failed */

/* Reads a Radiance .hdr file of up to 16384x8192 as linear TW_FORMAT_RGBA32F pixels with an alpha
   of 1, tightly packed, top row first. */
TW_API TW_MUST_CHECK bool tw_hdr_read(const char *path, tw_pixels *picture, tw_error *error);
TW_API void tw_hdr_free(tw_pixels *picture); /* one from tw_hdr_read, whether or not that failed */

typedef struct tw_difference {
    uint64_t pixels;  /* those with a channel that is off by more than the tolerance */
    uint32_t largest; /* in any channel */
    double psnr;      /* in dB; infinite for equal pictures */
} tw_difference;

/* As `tilewright diff`. Between two sizes, every pixel of the larger differs, by 255. A picture
   that is missing, lacks whole rows or is not RGBA8 equals nothing. */
TW_API tw_difference tw_pixels_compare(const tw_pixels *a, const tw_pixels *b, uint32_t tolerance);

#endif
