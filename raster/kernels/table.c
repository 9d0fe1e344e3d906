#include "raster/kernels/kernel.h"

#define TABLE_ENTRY(result, name, parameters) KERNEL(name),
const Kernels KERNEL(kernels) = {KERNELS(TABLE_ENTRY)};
