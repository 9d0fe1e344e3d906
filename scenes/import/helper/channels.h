/* Sampled poses and tracks as the channels that a scene plays. The indices are the scene's nodes.
 */
#ifndef SCENES_IMPORT_HELPER_CHANNELS_H
#define SCENES_IMPORT_HELPER_CHANNELS_H

#include "scenes/import/helper/importer.h"

tw_dmat4 pose_matrix(const Pose *pose);

/* Whether a node's poses need two of the scene's nodes, since they stretch unevenly. */
bool channels_need_outer_node(const Node *node);

/* `outer` is the parent of `inner` if that is so, and otherwise the same node. */
void channels_add_poses(Importer *importer, const Node *node, uint32_t outer, uint32_t inner);
void channels_add_weights(Importer *importer, const Part *part, uint32_t index);
void channels_add_visibility(Importer *importer, const Node *node, uint32_t index);

#endif
