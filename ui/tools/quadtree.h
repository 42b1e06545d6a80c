/* Shows the range blocks of the code, and the map of the one under the pointer. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_QUADTREE (fsc_quadtree_get_type ())
G_DECLARE_FINAL_TYPE (FscQuadtree, fsc_quadtree, FSC, QUADTREE, FscTool)

G_END_DECLS
