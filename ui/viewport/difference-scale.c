#include "ui/viewport/difference-scale.h"

#include <math.h>

/* The scale spans this many times the typical error, so that a few outliers cannot dim the map. */
#define TYPICAL_ERRORS 4

const float fsc_difference_colours[FSC_N_DIFFERENCE_COLOURS][3] = {
  { 0.62F, 0.85F, 1.00F }, { 0.13F, 0.43F, 0.80F }, { 0.05F, 0.05F, 0.06F },
  { 0.80F, 0.40F, 0.07F }, { 1.00F, 0.85F, 0.55F },
};

int
fsc_difference_get_range (const FscDifference *difference)
{
  static const int round_numbers[] = { 1, 2, 5 };
  double typical = sqrt (difference->squared_error / MAX (difference->samples, 1));
  double least = fmin (TYPICAL_ERRORS * typical, difference->largest_error);

  for (int decade = 1;; decade *= 10)
    for (gsize i = 0; i < G_N_ELEMENTS (round_numbers); i++)
      if (round_numbers[i] * decade >= least)
        return round_numbers[i] * decade;
}
