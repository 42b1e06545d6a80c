/* Where a parsed group keeps what. It is two arrays, the same for C, CUDA and GLSL: `words`, which
 * has one word for each block of each plane, and `vectors`, the table that those words index. */
#pragma once

#include "codec/base/portable.h"
#include "codec/stack/stack.h"

G_BEGIN_DECLS

/* A tile of 512 pixels measures 2, 32, 128 and 512 at levels 0 to 3. */
#define FSC_STACK_LEVELS 4
#define FSC_STACK_FINEST (FSC_STACK_LEVELS - 1)

#define FSC_STACK_BLOCK 4 /* a vector is the difference of a square of this side */
#define FSC_STACK_DIMENSION (FSC_STACK_BLOCK * FSC_STACK_BLOCK)
#define FSC_STACK_LAYERS 6 /* the top slice, the bottom one, and four halvings */

/* A block's word is its blend, then its vector. */
#define FSC_STACK_BLEND_BITS 3
#define FSC_STACK_BLENDS (1 << FSC_STACK_BLEND_BITS)

#define FSC_STACK_MAX_PRECISION 5

typedef struct
{
  gint16 values[FSC_STACK_DIMENSION];
} FscStackVector;

typedef struct
{
  int width, height; /* in pixels of this level */
  int columns, rows; /* of words: blocks, but pixels at level 0 */
  int first_word;
} FscStackLevel;

typedef struct
{
  FscShape shape;
  int slices;
  int lowest, highest; /* of the samples that are not padding */
  int precision;       /* a working value is (sample - lowest) * 2^(precision - 1) */
  FscStackLevel levels[FSC_STACK_LEVELS];
  int first_padding_word; /* the words from here on exist only where a slice has padding */
} FscStackLayout;

/* The slices that one slice depends on, in the order of decoding, and lastly itself. */
typedef struct
{
  int slice;
  int length;
  int slices[FSC_STACK_LAYERS];
  int before, after; /* the two that predict it; -1 for none */
} FscStackChain;

/* Sets all but the range and the precision. */
void fsc_stack_layout_init (FscStackLayout *layout, const FscShape *shape, int slices);

FscStackChain fsc_stack_chain_make (int slices, int slice);

/* The length of the longest chain. */
int fsc_stack_count_layers (int slices);

/* The chain of every slice, in the order of coding: by layer, then by position. */
void fsc_stack_list_chains (int slices, FscStackChain chains[FSC_STACK_MAX_SLICES]);

/* A quadrant is the quarter of a tile under one pixel of level 0. Each channel of it is a stream.
 */
int fsc_stack_count_streams (const FscStackLayout *layout);

/* The blocks of `level` that a stream holds. */
FscRect fsc_stack_get_stream_blocks (const FscStackLayout *layout, int stream, int level);

/* A pixel of `level` is 2^shift pixels of the frame wide. */
FSC_INLINE int
fsc_stack_get_shift (int level)
{
  return (1 << (FSC_STACK_FINEST - level)) & ~1;
}

/* Where pixel (x, y) of a level lies in its block's vector. */
FSC_INLINE int
fsc_stack_locate_in_block (int x, int y)
{
  return y % FSC_STACK_BLOCK * FSC_STACK_BLOCK + x % FSC_STACK_BLOCK;
}

/* Level 0 has one plane a channel, for which `slice` is 0. */
FSC_INLINE int
fsc_stack_locate_word (const FscStackLayout *layout, int level, int slice, int channel, int column,
                       int row)
{
  const FscStackLevel *size = &layout->levels[level];
  int plane = slice * layout->shape.channels + channel;

  return size->first_word + (plane * size->rows + row) * size->columns + column;
}

FSC_INLINE int
fsc_stack_locate_padding_word (const FscStackLayout *layout, int slice, int column, int row)
{
  const FscStackLevel *size = &layout->levels[FSC_STACK_FINEST];

  return layout->first_padding_word + (slice * size->rows + row) * size->columns + column;
}

G_END_DECLS
