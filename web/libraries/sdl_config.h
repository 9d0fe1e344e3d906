/* SDL gives the viewer its queue of events, the names of keys and the clipboard. The program runs
   in a worker, where SDL's own driver for Emscripten cannot reach the page, so it has the dummy. */
#define SDL_config_h_
#include <SDL_platform.h>

#define HAVE_LIBC 1
#define STDC_HEADERS 1
#define HAVE_CTYPE_H 1
#define HAVE_INTTYPES_H 1
#define HAVE_MATH_H 1
#define HAVE_STDARG_H 1
#define HAVE_STDINT_H 1
#define HAVE_STDIO_H 1
#define HAVE_STRING_H 1
#define HAVE_STRINGS_H 1
#define HAVE_WCHAR_H 1
#define HAVE_MALLOC 1
#define HAVE_GETENV 1
#define HAVE_SETENV 1
#define HAVE_MEMSET 1
#define HAVE_MEMCPY 1
#define HAVE_MEMMOVE 1
#define HAVE_MEMCMP 1
#define HAVE_STRLEN 1
#define HAVE_VSNPRINTF 1
#define HAVE_VSSCANF 1
#define HAVE_QSORT 1
#define HAVE_ATAN2 1
#define HAVE_COS 1
#define HAVE_FABS 1
#define HAVE_SIN 1
#define HAVE_SQRT 1
#define HAVE_CEIL 1
#define HAVE_FLOOR 1
#define HAVE_FMOD 1
#define HAVE_CLOCK_GETTIME 1
#define HAVE_NANOSLEEP 1
#define HAVE_GCC_ATOMICS 1
#define SDL_AUDIO_DISABLED 1
#define SDL_CPUINFO_DISABLED 1
#define SDL_HAPTIC_DISABLED 1
#define SDL_HIDAPI_DISABLED 1
#define SDL_JOYSTICK_DISABLED 1
#define SDL_LOADSO_DISABLED 1
#define SDL_RENDER_DISABLED 1
#define SDL_SENSOR_DISABLED 1
#define SDL_THREAD_PTHREAD 1
#define SDL_THREAD_PTHREAD_RECURSIVE_MUTEX 1
#define SDL_TIMER_UNIX 1
#define SDL_VIDEO_DRIVER_DUMMY 1
#define SDL_LEAN_AND_MEAN 1
