/* The orientation letters and the scale, which show with the corner text. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_EDGE_MARKS (fsc_edge_marks_get_type ())
G_DECLARE_FINAL_TYPE (FscEdgeMarks, fsc_edge_marks, FSC, EDGE_MARKS, FscTool)

G_END_DECLS
