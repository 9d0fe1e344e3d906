/* A material's extensions, as shaders see them. */
#ifndef RENDERER_EXTENSIONS_H
#define RENDERER_EXTENSIONS_H

#include "renderer/renderer.h"

/* The Extension bits that a material is shaded with. Only the built-in `pbr` has any. */
uint32_t extensions_in_use(const SceneMaterial *material, const RenderOptions *options);

/* It leaves the maps, the binding and the varying to the caller. */
ShaderExtensions extensions_for_shader(const SceneExtensions *own, uint32_t used);

tw_texture *extensions_create_sheen_albedo(tw_error *error);

#endif
