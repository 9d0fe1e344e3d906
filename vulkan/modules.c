#include "vulkan/modules.h"

#include <dlfcn.h>
#include <stdio.h>

#include "base/file.h"

const void *module_load(const char *name, tw_error *error) {
    char folder[PATH_MAX] = "", path[2 * PATH_MAX];
    (void)file_own_folder(folder);
    snprintf(path, sizeof path, "%s%s.so", folder, name);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const void *table = module ? dlsym(module, "tilewright_module") : NULL;
    if (!table) tw_error_set(error, TW_ERROR_SYSTEM, "%s", dlerror());
    return table;
}
