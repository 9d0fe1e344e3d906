/* The commands and the extensions by name. generate.py writes both tables. */
#ifndef VULKAN_ENTRY_TABLES_H
#define VULKAN_ENTRY_TABLES_H

#include "vulkan/api.h"

/* What a command's first parameter is, or belongs to. */
typedef enum EntryLevel { ON_GLOBAL, ON_INSTANCE, ON_PHYSICAL_DEVICE, ON_DEVICE } EntryLevel;

typedef struct Entry {
    const char *name;
    PFN_vkVoidFunction function;
    EntryLevel level;
    Extension extension; /* EXTENSION_COUNT if it needs none */
} Entry;

extern const Entry entries[]; /* sorted by name */
extern const size_t entry_count;

typedef struct ExtensionRow {
    VkExtensionProperties properties;
    bool on_device;
} ExtensionRow;

extern const ExtensionRow extension_rows[EXTENSION_COUNT];

/* Sets the flag of each extension that is named. It is false if one is unknown. */
bool extensions_enable(const char *const *names, uint32_t count, bool on_device,
                       bool enabled[EXTENSION_COUNT]);

#endif
