/* The figures of the slice on screen, in the window in force, worked out in the background for a
 * widget while it is mapped. */
#pragma once

#include "codec/analysis/fidelity.h"
#include "codec/analysis/figures.h"
#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

typedef struct
{
  FscSlice *slice;
  FscDisplay display;
  FscRect region; /* empty for none */
  FscContext *context;
  gboolean in_full;

  /* Of the slice, and of the region. `figures` and the region are there only `in_full`. */
  FscHeadline headlines[2];
  FscFigures figures[2];
} FscSliceFigures;

/* `figures` is NULL while there is no pair of images to compare. */
typedef void (*FscSliceFiguresFunc) (GtkWidget *widget, const FscSliceFigures *figures);

/* Calls `func` after each change, until `widget` is destroyed. The region is the selected one of
 * the viewport's FscMeasurer. */
void fsc_slice_figures_watch (GtkWidget *widget, FscWorkspace *workspace, gboolean in_full,
                              FscSliceFiguresFunc func);

typedef enum
{
  FSC_HEADLINE_RMS_ERROR,
  FSC_HEADLINE_LARGEST_ERROR,
  FSC_HEADLINE_PSNR,
  FSC_HEADLINE_SSIM,
  FSC_N_HEADLINE_FIGURES,
} FscHeadlineFigure;

/* With its unit; `part` is 0 for the slice and 1 for the region. */
char *fsc_slice_figures_format (const FscSliceFigures *figures, int part, FscHeadlineFigure which);

/* A sentence on what the slice's figures cover, and what they are measured against. */
char *fsc_slice_figures_describe (const FscSliceFigures *figures, const FscStoreItem *item);

G_END_DECLS
