/* How the blocks of a stream are spelt, in both directions, and what each spelling costs. */
#pragma once

#include "codec/base/coder.h"
#include "codec/stack/lattice.h"
#include "codec/stack/ops.h"

#define FSC_STACK_CELL 4         /* a square of this many blocks a side shares a blend */
#define FSC_STACK_STREAM_SIDE 64 /* the most blocks along a side of a stream */

#define FSC_STACK_ACTIVITIES 16   /* classes of how much the blocks nearby were corrected */
#define FSC_STACK_LEADING_NODES 8 /* of the tree of entries, which are modelled by activity */

typedef enum
{
  FSC_STACK_ZERO,    /* no correction */
  FSC_STACK_ENTRY,   /* an entry of the level's codebook, or its negative */
  FSC_STACK_LATTICE, /* a point of the lattice, for a block that no entry is near */
} FscStackKind;

typedef struct
{
  FscStackKind kind;
  int entry;
  gboolean negated;
  FscStackPoint point;
} FscStackBlock;

/* A level's trained vectors, as points of a fine lattice. */
typedef struct
{
  int size;
  int step_code;
  FscStackVector points[FSC_STACK_MAX_ENTRIES];
} FscStackCodebook;

typedef struct
{
  FscModel nonzero[FSC_STACK_DIMENSION][FSC_STACK_ACTIVITIES];
  FscModel exponent[FSC_STACK_ACTIVITIES][FSC_STACK_COORDINATE_BITS];
  FscModel mantissa[FSC_STACK_ACTIVITIES];
} FscStackPointModels;

/* The state of one stream within one level. */
typedef struct
{
  FscCoder *coder;
  const FscStackCodebook *codebook;
  int entry_bits;
  struct
  {
    FscModel blend[FSC_STACK_BLENDS][FSC_STACK_BLENDS];
    FscModel corrected[FSC_STACK_LAYERS][FSC_STACK_ACTIVITIES];
    FscModel on_lattice[FSC_STACK_ACTIVITIES];
    FscModel leading[FSC_STACK_ACTIVITIES][FSC_STACK_LEADING_NODES];
    FscModel entry[FSC_STACK_MAX_ENTRIES];
    FscStackPointModels point;
  } models;
  int layer;
  int last_blend;
  /* The size of each block's latest correction, within a border of zeros. */
  guint16 sizes[FSC_STACK_STREAM_SIDE + 2][FSC_STACK_STREAM_SIDE + 2];
} FscStackSyntax;

/* Lends `coder` and `codebook`. The caller sets `layer` before each slice. */
FscStackSyntax *fsc_stack_syntax_new (FscCoder *coder, const FscStackCodebook *codebook);

/* The context of the block at (x, y) of the stream: the mean size of the corrections around it. */
int fsc_stack_get_activity (const FscStackSyntax *syntax, int x, int y);

int fsc_stack_code_blend (FscStackSyntax *syntax, int blend);

/* A reader's entry may lie beyond the codebook, and is then its last. */
void fsc_stack_code_block (FscStackSyntax *syntax, int x, int y, FscStackBlock *block);

/* A reader's codebook starts as zeros. */
void fsc_stack_code_codebook (FscCoder *coder, FscStackCodebook *codebook);

FscStackVector fsc_stack_codebook_get_vector (const FscStackCodebook *codebook, int entry,
                                              gboolean negated);

/* Prices are in bits, at the models' present state. */
float fsc_stack_price_blend (const FscStackSyntax *syntax, int blend);
float fsc_stack_price_kind (const FscStackSyntax *syntax, int activity, FscStackKind kind);
float fsc_stack_price_entry (const FscStackSyntax *syntax, int activity, int entry);

/* Rounds `coordinates`, in steps, to the point with a low squared error + lambda * bits, and
 * returns that sum. Gives up, with a sum above `limit`, once it passes it. */
float fsc_stack_choose_point (const FscStackSyntax *syntax, int activity, const float *coordinates,
                              float lambda, float limit, FscStackPoint *point);
