/* The libraries whose code is in their headers. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#define XXH_IMPLEMENTATION
#define XXH_STATIC_LINKING_ONLY

#include <string.h>

#include <stb_dxt.h>
#include <stb_image.h>
#include <stb_truetype.h>
#include <xxhash.h>
