/* The panel's tabs. Each fills the interface's column with rows. */
#ifndef VIEWER_PANEL_TABS_H
#define VIEWER_PANEL_TABS_H

#include "viewer/viewer.h"

void scene_tab(Viewer *viewer);
void look_tab(Viewer *viewer);
void nodes_tab(Viewer *viewer);
void pipeline_tab(Viewer *viewer);
void gpu_tab(Viewer *viewer);
void draws_tab(Viewer *viewer);
void overlays_tab(Viewer *viewer);
void inspect_tab(Viewer *viewer);
void counters_tab(Viewer *viewer);

/* A line for each of a tile's counters that is not 0, with the map's own marked. */
void tile_counters_list(Ui *ui, const tw_tile_counters *tile, tw_backend backend,
                        const OverlaySet *overlays);
uint32_t tile_counters_listed(const tw_tile_counters *tile, tw_backend backend);

#endif
