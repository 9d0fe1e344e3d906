/* Sampled images with their levels, and samplers. */
#ifndef BENCH_VULKAN_TEXTURE_H
#define BENCH_VULKAN_TEXTURE_H

#include "bench/api.h"
#include "bench/vulkan/device.h"

/* Leaves the image ready for fragment shaders. `staging` starts as zeros, and is replaced when it
   is too small. */
TW_MUST_CHECK bool texture_create(Image *image, Device *device, const ApiTexture *texture,
                                  Buffer *staging, tw_error *error);

TW_MUST_CHECK bool texture_create_sampler(VkSampler *created, const Device *device,
                                          const tw_sampler *sampler, tw_error *error);

#endif
