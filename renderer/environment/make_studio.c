/* Runs when the program is built: prefilters a photographer's studio and prints it as C. */
#include <stdio.h>
#include <stdlib.h>

#include "renderer/environment/environment.h"

int main(void) {
    static Environment studio;
    const Panorama panorama = environment_studio_panorama(1, 1);
    if (!environment_prefilter(&panorama, &studio)) return EXIT_FAILURE;
    puts("#include \"renderer/environment/environment.h\"\nconst Environment environment_studio = "
         "{{");
    for (const tw_vec3 *factor = studio.irradiance; factor < studio.irradiance + HARMONICS;
         factor++) {
        printf("{%aF, %aF, %aF},\n", (double)factor->x, (double)factor->y, (double)factor->z);
    }
    puts("}, {");
    for (size_t i = 0; i < ENVIRONMENT_TEXELS; i++)
        printf("0x%08X,%c", studio.texels[i], i % 8 == 7 ? '\n' : ' ');
    puts("}};");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
