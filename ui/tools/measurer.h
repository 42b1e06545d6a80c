/* Draws, moves and deletes measurements, and keeps them in the notes of the item. The window's
 * action "tool" says what a left drag does. It emits "changed" () after an edit or a new selection.
 */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_MEASURER (fsc_measurer_get_type ())
G_DECLARE_FINAL_TYPE (FscMeasurer, fsc_measurer, FSC, MEASURER, FscTool)

/* The pixels in the box of the selected region, or else of the last one on this slice; empty where
 * there is none. */
FscRect fsc_measurer_get_region (FscMeasurer *self);

G_END_DECLS
