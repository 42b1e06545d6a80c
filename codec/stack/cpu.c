/* The stack codec's kernels on all cores. A job decodes one band of a quadrant, through every
 * level, a block at a time. */
#include "codec/search/lanes.h"
#include "codec/stack/expand.h"
#include "codec/stack/nearest.h"

#define BAND_WIDTH FSC_STACK_EXPAND_SIDE
#define BAND_HEIGHT 64
#define BAND_AREA ((gsize)BAND_WIDTH * BAND_HEIGHT)

/* A quarter of a band's sides, with the taps and the rest of their blocks. */
#define SUPPORT_AREA ((BAND_WIDTH / 4 + 8) * (BAND_HEIGHT / 4 + 8))

typedef struct
{
  const FscStackSlice *slice;
  int level;
  FscRect area, blocks; /* what is wanted, and the same grown to whole blocks */
  float *samples;
} Decode;

typedef struct
{
  const FscStackSampling *sampling;
  const float *samples;
  float *values;
} Resample;

static gboolean
search_cpu (FscContext *context, const FscStackSearch *search, GError **error)
{
  FSC_LANES_CHOOSE (fsc_stack_search) (search);
  return TRUE;
}

static FscRect
grow_to_blocks (FscRect area)
{
  int x = area.x - area.x % FSC_STACK_BLOCK, y = area.y - area.y % FSC_STACK_BLOCK;

  return (FscRect){ x, y,
                    fsc_divide_up (area.x + area.width - x, FSC_STACK_BLOCK) * FSC_STACK_BLOCK,
                    fsc_divide_up (area.y + area.height - y, FSC_STACK_BLOCK) * FSC_STACK_BLOCK };
}

/* A block's difference in the slice, by way of its chain. */
FSC_INLINE void
follow_chain (const FscStackSlice *slice, const guint32 *const *planes, int block,
              gint32 sides[2][FSC_STACK_DIMENSION])
{
  for (int layer = 0; layer < slice->chain.length; layer++)
    {
      guint32 word = planes[layer][block];
      const gint16 *correction = slice->vectors[word / FSC_STACK_BLENDS].values;
      gint32 *side = sides[slice->chain.slices[layer] >= slice->chain.slice];

      FSC_INDEPENDENT
#pragma GCC unroll 2
      for (int i = 0; i < FSC_STACK_DIMENSION; i++)
        side[i] = fsc_stack_saturate (
            fsc_stack_blend (word % FSC_STACK_BLENDS, sides[0][i], sides[1][i]) + correction[i]);
    }
}

/* Adds the differences to `values`, which cover the whole blocks of `area`. */
FSC_VECTORISED static void
add_differences (const FscStackSlice *slice, int level, int channel, FscRect area,
                 gint32 *restrict values)
{
  const guint32 *planes[FSC_STACK_LAYERS];
  int columns = slice->layout.levels[level].columns;

  for (int layer = 0; layer < FSC_STACK_LAYERS; layer++)
    planes[layer] = &slice->words[fsc_stack_locate_word (
        &slice->layout, level, slice->chain.slices[layer], channel, area.x / FSC_STACK_BLOCK,
        area.y / FSC_STACK_BLOCK)];
  for (int y = 0; y < area.height; y += FSC_STACK_BLOCK)
    for (int x = 0; x < area.width; x += FSC_STACK_BLOCK)
      {
        gint32 sides[2][FSC_STACK_DIMENSION] = { 0 }; /* before, and after or the slice itself */

        follow_chain (slice, planes, y / FSC_STACK_BLOCK * columns + x / FSC_STACK_BLOCK, sides);
        for (int j = 0; j < FSC_STACK_BLOCK; j++)
          {
            gint32 *row = &values[(y + j) * area.width + x];

            for (int i = 0; i < FSC_STACK_BLOCK; i++)
              row[i] += sides[1][j * FSC_STACK_BLOCK + i];
          }
      }
}

static void decode_patch (const FscStackSlice *slice, int level, int channel, FscStackPatch *patch);

/* The working values of `area`, which is whole blocks, before they saturate. */
static void
decode_blocks (const FscStackSlice *slice, int level, int channel, FscRect area, gint32 *values)
{
  gint16 support[SUPPORT_AREA];
  FscStackPatch coarse = { fsc_stack_get_support (&slice->layout, level, area), support };

  decode_patch (slice, level - 1, channel, &coarse);
  fsc_stack_expand (&coarse, level, area, values);
  add_differences (slice, level, channel, area, values);
}

static void
decode_patch (const FscStackSlice *slice, int level, int channel, FscStackPatch *patch)
{
  FscRect area = patch->area, blocks = grow_to_blocks (area);
  gint32 values[SUPPORT_AREA];
  gint16 *out = patch->values;

  if (level > 0)
    decode_blocks (slice, level, channel, blocks, values);
  for (int y = area.y; y < area.y + area.height; y++)
    for (int x = area.x; x < area.x + area.width; x++)
      *out++ = level > 0 ? fsc_stack_saturate (values[(y - blocks.y) * blocks.width + x - blocks.x])
                         : fsc_stack_decode_pixel (slice, NULL, 0, channel, x, y);
}

/* `planes` are BAND_AREA apart. */
FSC_VECTORISED static void
finish_row (const Decode *decode, int channel, int x, int y, int count, const gint32 *planes,
            float *samples)
{
  const FscStackSlice *slice = decode->slice;
  const FscStackLayout layout = slice->layout;

  if (layout.shape.channels == 1)
    for (int i = 0; i < count; i++)
      samples[i] = fsc_stack_to_sample (&layout, fsc_stack_saturate (planes[i]));
  else
    for (int i = 0; i < count; i++)
      samples[i] = fsc_stack_to_sample (
          &layout, fsc_stack_mix_colour (channel, fsc_stack_saturate (planes[i]),
                                         fsc_stack_saturate (planes[BAND_AREA + i]),
                                         fsc_stack_saturate (planes[2 * BAND_AREA + i])));
  for (int i = 0; slice->padding.present && i < count; i++)
    samples[i] = fsc_stack_apply_padding (slice, decode->level, x + i, y, samples[i]);
}

static void
decode_band (int index, gpointer data)
{
  const Decode *decode = data;
  FscRect area = decode->area, blocks = decode->blocks;
  int channels = decode->slice->layout.shape.channels;
  int columns = fsc_divide_up (blocks.width, BAND_WIDTH);
  FscRect band
      = { blocks.x + index % columns * BAND_WIDTH, blocks.y + index / columns * BAND_HEIGHT };
  g_autofree gint32 *planes = g_new (gint32, channels * BAND_AREA);

  band.width = MIN (BAND_WIDTH, blocks.x + blocks.width - band.x);
  band.height = MIN (BAND_HEIGHT, blocks.y + blocks.height - band.y);
  for (int channel = 0; channel < channels; channel++)
    decode_blocks (decode->slice, decode->level, channel, band, planes + channel * BAND_AREA);

  int left = MAX (band.x, area.x), right = MIN (band.x + band.width, area.x + area.width);
  int top = MAX (band.y, area.y), bottom = MIN (band.y + band.height, area.y + area.height);

  for (int channel = 0; channel < channels; channel++)
    for (int y = top; y < bottom; y++)
      finish_row (
          decode, channel, left, y, right - left,
          &planes[(y - band.y) * band.width + left - band.x],
          &decode->samples[(channel * area.height + y - area.y) * area.width + left - area.x]);
}

static gboolean
decode_cpu (FscContext *context, const FscStackSlice *slice, int level, const FscRect *area,
            float *samples, GError **error)
{
  Decode decode = { slice, level, *area, grow_to_blocks (*area), samples };

  fsc_context_for_each (context,
                        fsc_divide_up (decode.blocks.width, BAND_WIDTH)
                            * fsc_divide_up (decode.blocks.height, BAND_HEIGHT),
                        decode_band, &decode);
  return TRUE;
}

FSC_VECTORISED static void
resample_row (int row, gpointer data)
{
  const Resample *resample = data;
  const FscStackSampling sampling = *resample->sampling;
  gsize channel = row / sampling.height;
  const float *plane = resample->samples + channel * sampling.area.width * sampling.area.height;
  float *values = resample->values + (gsize)row * sampling.width;

  for (int u = 0; u < sampling.width; u++)
    values[u] = fsc_stack_resample_pixel (&sampling, plane, u, row % sampling.height);
}

static gboolean
resample_cpu (FscContext *context, const FscStackSampling *sampling, int channels,
              const float *samples, float *values, GError **error)
{
  Resample resample = { sampling, samples, values };

  fsc_context_for_each (context, channels * sampling->height, resample_row, &resample);
  return TRUE;
}

const FscStackOps fsc_stack_ops_cpu = {
  .search = search_cpu,
  .decode = decode_cpu,
  .resample = resample_cpu,
};
