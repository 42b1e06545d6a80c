/* A stream is one section of one channel of one frame, with an arithmetic code of its own. This is
 * what a back end is told of it, and what it keeps from row to row. docs/bounded-layer.md specifies
 * the arithmetic. Ranks, predictions and errors are in sixteenths, unless they are guint16. */
#pragma once

#include "codec/base/portable.h"

#define FSC_SECTION_SIDE 256

/* The least-squares predictor: 31 features and the target, for each cell of 8 columns. */
#define FSC_TERMS 32
#define FSC_CELL_WIDTH 8
#define FSC_CELLS (FSC_SECTION_SIDE / FSC_CELL_WIDTH)

/* The errors nearby, from which the prediction is corrected and the spread is estimated. */
#define FSC_TAPS 64

/* How far below its own row a stream reads in the streams that guide it. */
#define FSC_GUIDE_ROWS_AHEAD 3

/* The rows around the one being coded, with margins, so that a neighbour is a constant offset.
 * Each name is the index of the row at the sample's own height. */
enum
{
  FSC_ROW_RANKS = 4,                       /* rows -4 to 0; see FSC_SKIPPED */
  FSC_ROW_ERRORS = FSC_ROW_RANKS + 5,      /* rows -4 to 0 */
  FSC_ROW_GUIDE_1 = FSC_ROW_ERRORS + 2,    /* rows -1 to 1 */
  FSC_ROW_GUIDE_2 = FSC_ROW_GUIDE_1 + 3,   /* rows -1 to 1 */
  FSC_ROW_ERRORS_1 = FSC_ROW_GUIDE_2 + 4,  /* rows -2 to 2 */
  FSC_ROW_ERRORS_2 = FSC_ROW_ERRORS_1 + 4, /* rows -1 to 1 */
  FSC_ROW_ZERO = FSC_ROW_ERRORS_2 + 2,
  FSC_ROW_ATTRACTOR = FSC_ROW_ZERO + 2, /* rows -1 to 1, only where there is one */
  FSC_N_ROWS = FSC_ROW_ATTRACTOR + 2,
};

/* Until a sample is coded, its place holds this, or else the rank to encode, not in sixteenths. */
#define FSC_SKIPPED (-1)

#define FSC_ROW_MARGIN 4
#define FSC_LEFT_MARGIN 6 /* of the row being coded */
#define FSC_ROW_STRIDE (FSC_SECTION_SIDE + 2 * FSC_ROW_MARGIN + 3)
#define FSC_OFFSET(row, x, y) (((row) + (y)) * FSC_ROW_STRIDE + FSC_LEFT_MARGIN + (x))

/* The sixteen decisions of a modelled sample each have a model in every context. */
#define FSC_DECISIONS 16
#define FSC_GRADES 32
#define FSC_LEANS 5
enum
{
  FSC_CONTEXT_SPREAD = 0,
  FSC_CONTEXT_BRIGHTNESS = FSC_CONTEXT_SPREAD + FSC_GRADES * FSC_LEANS,
  FSC_CONTEXT_REPEAT = FSC_CONTEXT_BRIGHTNESS + 4 * 32,
  FSC_CONTEXT_SIGNS = FSC_CONTEXT_REPEAT + 8 * 25,
  FSC_CONTEXT_ACTIVITY = FSC_CONTEXT_SIGNS + 4 * 81,
  FSC_N_CONTEXTS = FSC_CONTEXT_ACTIVITY + 8 * 16,
};

/* The first sixteen flags are for repeats of the left neighbour. */
enum
{
  FSC_FLAG_GUIDE = 16,
  FSC_FLAG_SIDE, /* of the padding values */
  FSC_FLAG_MODELS,
};

/* How the ranks of a frame are coded. */
typedef struct
{
  int top, tolerance;
  int first_padding, last_padding; /* the ranks with padding values; first > last for none */
  gboolean anchored;               /* the prediction is the attractor */
} FscRankCoding;

typedef struct
{
  guint8 *bytes;
  guint32 size; /* of the code, or of the room for it */
  guint32 position, range;
  guint32 low; /* reading: the code's offset from the start of the interval */
} FscStreamCoder;

/* All zero before the first row. */
typedef struct
{
  gint32 moments[FSC_CELLS + 2][FSC_TERMS][FSC_TERMS]; /* with an idle cell at each end */
  gint32 fitted[FSC_CELLS + 2][FSC_TERMS];
  gint16 applied[FSC_CELLS * FSC_TERMS];
  gint32 correction_weights[FSC_TAPS], spread_weights[FSC_TAPS];
  gint32 models[FSC_N_CONTEXTS][FSC_DECISIONS];
  gint32 flag_models[FSC_FLAG_MODELS];
  FscStreamCoder coder;
} FscStreamState;

/* Every pointer is to the section's first sample, in the back end's memory. */
typedef struct
{
  int width, height;
  gsize pitch; /* of ranks, guides, attractor and skip */
  FscRankCoding coding;

  guint16 *ranks; /* an encoder finds the originals here; both leave the decoded ones */
  const guint16 *guides[2], *attractor; /* each may be NULL */
  const guint8 *skip;                   /* non-zero where nothing is coded; may be NULL */

  /* Row y of these lies at `y & row_mask`. */
  int row_mask;
  gint32 *errors; /* rows of FSC_SECTION_SIDE */
  const gint32 *guide_errors[2];
  gint16 *weights; /* rows of FSC_CELLS * FSC_TERMS */
  const gint16 *guide_weights;

  /* A feature is the difference between two offsets. The last term's are equal. */
  gint16 minuends[FSC_TERMS], subtrahends[FSC_TERMS];
  gint16 first_weights[FSC_TERMS];
  gint16 taps[FSC_TAPS];

  guint8 *bytes;
  guint32 size;
} FscStream;

/* Needed for the length of a row: shared memory, on a card. */
typedef struct
{
  gint32 kept[FSC_CELL_WIDTH][FSC_TERMS]; /* the scaled terms of the open cell's samples */
  gint32 direction[FSC_TERMS];
  gint32 flag_models[FSC_FLAG_MODELS];
  gint32 rows[FSC_N_ROWS * FSC_ROW_STRIDE];
} FscStreamScratch;

/* Whether a reader has gone past the end of its code, or a writer past the end of its room. The
 * last three of the four bytes that a reader holds are never written. */
FSC_INLINE gboolean
fsc_stream_has_overrun (const FscStreamCoder *coder, gboolean reading)
{
  return coder->position > coder->size + (reading ? 3 : 0);
}
