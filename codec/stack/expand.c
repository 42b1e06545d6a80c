#include "codec/stack/expand.h"

/* The pixels of a block take their taps from five coarse pixels in a row. */
#define BLOCK_TAPS (FSC_STACK_TAPS + 1)
#define MOST_BLOCKS (FSC_STACK_EXPAND_SIDE / FSC_STACK_BLOCK)

typedef gint32 BlockRow __attribute__ ((vector_size (FSC_STACK_BLOCK * sizeof (gint32))));

typedef struct
{
  int columns[BLOCK_TAPS];
  BlockRow weights[BLOCK_TAPS];
} BlockTaps;

FSC_INLINE BlockTaps
get_block_taps (const FscStackPatch *coarse, int level, int x)
{
  int first = fsc_stack_get_taps (level, x).first;
  BlockTaps block = { 0 };

  for (int tap = 0; tap < BLOCK_TAPS; tap++)
    block.columns[tap] = fsc_clamp (first + tap - coarse->area.x, 0, coarse->area.width - 1);
  for (int i = 0; i < FSC_STACK_BLOCK; i++)
    {
      FscStackTaps taps = fsc_stack_get_taps (level, x + i);

      for (int tap = 0; tap < FSC_STACK_TAPS; tap++)
        block.weights[taps.first - first + tap][i] = taps.weights[tap];
    }
  return block;
}

FSC_INLINE void
widen_row (const FscStackPatch *coarse, int y, const BlockTaps *blocks, int count, gint32 *wide)
{
  gsize row = fsc_clamp (y - coarse->area.y, 0, coarse->area.height - 1);
  const gint16 *values = coarse->values + row * coarse->area.width;

  for (gsize block = 0; block < (gsize)count; block++)
    {
      BlockRow sum = { 0 };

      for (int tap = 0; tap < BLOCK_TAPS; tap++)
        sum += blocks[block].weights[tap] * values[blocks[block].columns[tap]];
      memcpy (wide + block * FSC_STACK_BLOCK, &sum, sizeof sum);
    }
}

FSC_VECTORISED void
fsc_stack_expand (const FscStackPatch *coarse, int level, FscRect area, gint32 *values)
{
  int count = area.width / FSC_STACK_BLOCK;
  int next_row = fsc_stack_get_taps (level, area.y).first;
  gint32 ring[FSC_STACK_TAPS][FSC_STACK_EXPAND_SIDE] = { 0 };
  BlockTaps blocks[MOST_BLOCKS];

  for (int block = 0; block < count; block++)
    blocks[block] = get_block_taps (coarse, level, area.x + block * FSC_STACK_BLOCK);
  for (int y = 0; y < area.height; y++, values += area.width)
    {
      FscStackTaps taps = fsc_stack_get_taps (level, area.y + y);

      for (; next_row < taps.first + FSC_STACK_TAPS; next_row++)
        widen_row (coarse, next_row, blocks, count, ring[next_row & (FSC_STACK_TAPS - 1)]);
      for (int x = 0; x < area.width; x++)
        {
          int sum = 0;

          for (int tap = 0; tap < FSC_STACK_TAPS; tap++)
            sum += taps.weights[tap] * ring[(taps.first + tap) & (FSC_STACK_TAPS - 1)][x];
          values[x] = fsc_stack_round_expansion (sum);
        }
    }
}
