/* The analysis part of the back-end table, and the arithmetic that all back ends share. */
#pragma once

#include "codec/analysis/samples.h"
#include "codec/analysis/texture.h"

G_BEGIN_DECLS

/* On a device these only queue their work, for which the same thread's next download waits. */
struct FscAnalysisOps
{
  /* `grey` has the layout of one plane of `colour`. */
  gboolean (*luma) (FscContext *context, const FscSamples *colour, FscSamples *grey,
                    GError **error);
  /* All have one-byte samples, `table` FSC_PALETTE_SIZE of them; the other two have one layout. */
  gboolean (*look_up) (FscContext *context, const FscSamples *indices, const FscSamples *table,
                       FscSamples *grey, GError **error);
  /* `codes` has one-byte samples, two rows and two columns fewer than `grey`, and the same stride,
   * which is whole runs. */
  gboolean (*pattern) (FscContext *context, const FscSamples *grey, FscPattern pattern,
                       FscSamples *codes, GError **error);
  /* Adds to a histogram on the host. */
  gboolean (*count) (FscContext *context, const FscSamples *codes, FscCodeHistogram *histogram,
                     GError **error);
  /* From the codes of both patterns of both images; `loss` has a one-byte sample a cell. */
  gboolean (*map_loss) (FscContext *context, FscSamples *const original[FSC_N_PATTERNS],
                        FscSamples *const other[FSC_N_PATTERNS], FscSamples *loss, GError **error);
};

extern const FscAnalysisOps fsc_analysis_ops_reference, fsc_analysis_ops_cpu;

FSC_INLINE guint
fsc_luma (guint red, guint green, guint blue)
{
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/* Along one axis of `length` codes, where the window of a cell of the loss map starts and ends. */
FSC_INLINE int
fsc_loss_window_start (int cell)
{
  return MAX (cell - 1, 0) * FSC_LOSS_CELL;
}

FSC_INLINE int
fsc_loss_window_end (int cell, int length)
{
  return MIN ((cell + 2) * FSC_LOSS_CELL, length);
}

/* The loss of a window of `area` codes whose histograms differ by `gaps` counts in all. A changed
 * code leaves one bin and enters another, in each pattern. */
FSC_INLINE guint
fsc_loss_from_gaps (int gaps, int area)
{
  int most = 2 * FSC_N_PATTERNS * area;

  return (gaps * FSC_LOSS_FULL + most / 2) / most;
}

G_END_DECLS
