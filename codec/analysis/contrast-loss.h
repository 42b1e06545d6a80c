/* The places where a finding may have gone: spots of a lesion's size that stand out from their
 * surroundings in the original, in a window, and stand out less in the reconstruction. */
#pragma once

#include "codec/image/display.h"

G_BEGIN_DECLS

#define FSC_CONTRAST_LOSSES 32

typedef struct
{
  int frame, x, y;
  int side;        /* of the spot, in pixels */
  double contrast; /* in the original, in grey levels of 255; negative for a dark spot */
  double kept;     /* the share of it that is left, from 0 to 3/4 */
  double score;    /* the contrast lost, times its share, times the side */
} FscContrastLoss;

/* The highest score first; no two overlap. All zero is the empty list. */
typedef struct
{
  int count;
  FscContrastLoss places[FSC_CONTRAST_LOSSES];
} FscContrastLosses;

/* Merges in the places within the body of one frame, for spots of about 2.5, 4 and 7 mm; of 5, 9
 * and 15 pixels where the spacing is unknown. Refuses images that are no pair. */
gboolean fsc_contrast_losses_add_pair (FscContrastLosses *losses, const FscImage *original,
                                       const FscImage *other, const FscDisplay *display, int frame,
                                       GError **error);

void fsc_contrast_losses_add (FscContrastLosses *total, const FscContrastLosses *part);

G_END_DECLS
