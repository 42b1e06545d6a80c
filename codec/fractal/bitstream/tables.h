/* The constants that the stages look up. */
#pragma once

#include "codec/fractal/bitstream/filter.h"
#include "codec/fractal/bitstream/syntax.h"

G_BEGIN_DECLS

#define FSC_BASIS_BITS 18

/* Squares of 2 to 32 a side, one after another; see fsc_scan_get_start (). */
#define FSC_SQUARES_AREA 1364

/* Rates are kept for magnitudes below this. */
#define FSC_RATED_MAGNITUDES 8

typedef struct
{
  gint32 bases[FSC_TRANSFORMS][FSC_SQUARES_AREA];  /* a row for each frequency */
  float forward[FSC_TRANSFORMS][FSC_SQUARES_AREA]; /* a column for each */
  guint16 scans[FSC_SQUARES_AREA];
  guint8 classes[FSC_TRANSFORMS][FSC_SQUARES_AREA]; /* of the places of the scans */
  gint32 slopes[9];                      /* of the edge directions, in 32nds of a pixel */
  gint32 interpolation[FSC_BLURS][2][4]; /* at whole and at half pixels, in 16ths */
  FscRestoration filter;                 /* from which a slice without references starts */
  /* By the priors, with the sign, in 256ths of a bit. */
  guint16 rates[FSC_INDEX_CLASSES][FSC_INDEX_ACTIVITIES][2][FSC_RATED_MAGNITUDES];
  FscStripModels priors;
} FscTables;

const FscTables *fsc_tables_get (void);

G_END_DECLS
