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

/* The index of the selected measurement among those of the item, or -1. */
int fsc_measurer_get_selected (FscMeasurer *self);

/* Selects one, and brings its plane and slice into view. */
void fsc_measurer_go_to (FscMeasurer *self, int index);

/* Renames the selected one, if there is one. */
void fsc_measurer_rename (FscMeasurer *self, const char *name);

G_END_DECLS
