#include "codec/stack/layout.h"

#define GROUP_SAMPLES (32 << 20)

int
fsc_stack_get_group_length (const FscShape *shape)
{
  gsize blocks = (gsize)fsc_divide_up (shape->width, FSC_STACK_BLOCK)
                 * fsc_divide_up (shape->height, FSC_STACK_BLOCK) * shape->channels;

  return fsc_clamp (GROUP_SAMPLES / (blocks * FSC_STACK_BLOCK * FSC_STACK_BLOCK), 1,
                    FSC_STACK_MAX_SLICES);
}

void
fsc_stack_layout_init (FscStackLayout *layout, const FscShape *shape, int slices)
{
  int words = 0;

  *layout = (FscStackLayout){ .shape = *shape, .slices = slices };
  for (int level = 0; level < FSC_STACK_LEVELS; level++)
    {
      FscStackLevel *size = &layout->levels[level];
      int block = level == 0 ? 1 : FSC_STACK_BLOCK;

      size->width = fsc_divide_up (shape->width, 1 << fsc_stack_get_shift (level));
      size->height = fsc_divide_up (shape->height, 1 << fsc_stack_get_shift (level));
      size->columns = fsc_divide_up (size->width, block);
      size->rows = fsc_divide_up (size->height, block);
      size->first_word = words;
      words += size->columns * size->rows * shape->channels * (level == 0 ? 1 : slices);
    }
  layout->first_padding_word = words;
}

FscStackChain
fsc_stack_chain_make (int slices, int slice)
{
  FscStackChain chain = { .slice = slice, .length = 1, .before = -1, .after = -1 };

  for (int last = 0; last != slice; chain.slices[chain.length++] = last)
    {
      if (last < slice)
        chain.before = last;
      else
        chain.after = last;
      last = chain.after < 0 ? slices - 1 : (chain.before + chain.after) / 2;
    }
  return chain;
}

int
fsc_stack_count_layers (int slices)
{
  return slices <= 2 ? slices : 2 + (int)g_bit_storage (slices - 2);
}

void
fsc_stack_list_chains (int slices, FscStackChain chains[FSC_STACK_MAX_SLICES])
{
  for (int length = 1, count = 0; count < slices; length++)
    for (int slice = 0; slice < slices; slice++)
      {
        FscStackChain chain = fsc_stack_chain_make (slices, slice);

        if (chain.length == length)
          chains[count++] = chain;
      }
}

int
fsc_stack_count_streams (const FscStackLayout *layout)
{
  return layout->levels[0].width * layout->levels[0].height * layout->shape.channels;
}

FscRect
fsc_stack_get_stream_blocks (const FscStackLayout *layout, int stream, int level)
{
  const FscStackLevel *size = &layout->levels[level];
  int quadrant = stream / layout->shape.channels;
  int pixels = 1 << (fsc_stack_get_shift (0) - fsc_stack_get_shift (level));
  int side = fsc_divide_up (pixels, FSC_STACK_BLOCK);
  int x = quadrant % layout->levels[0].width * side;
  int y = quadrant / layout->levels[0].width * side;

  return (FscRect){ x, y, MIN (side, size->columns - x), MIN (side, size->rows - y) };
}
