#include "codec/stack/pyramid.h"

#include <math.h>

/* The span of working values, which leaves 16 bits room for an expansion's overshoot. */
#define WORKING_SPAN 24576

/* Undoes what expanding a level and then taking block means does to it. A level so sharpened
 * expands to the right mean in every block, which the next level then need not spend bits on. */
static const float SHARPENING[] = { 0.03F, -0.135F, 1.21F, -0.135F, 0.03F };

#define REACH ((int)G_N_ELEMENTS (SHARPENING) / 2)

typedef struct
{
  int lowest, highest; /* crossed where all is padding */
  int paint;           /* the mean of the samples that have padding beside them in their row */
} FrameRange;

typedef struct
{
  FscImage *const *frames;
  FrameRange ranges[FSC_STACK_MAX_SLICES];
  FscStackPyramid *pyramid;
} Analysis;

FscStackPyramid *
fsc_stack_pyramid_new (const FscStackLayout *layout, int levels, GError **error)
{
  g_autoptr (FscStackPyramid) pyramid = g_new0 (FscStackPyramid, 1);

  pyramid->layout = *layout;
  for (int level = 0; level < levels; level++)
    {
      gsize area = (gsize)layout->levels[level].width * layout->levels[level].height;

      pyramid->planes[level] = fsc_host_allocate (
          area * layout->slices * layout->shape.channels * sizeof (gint16), error);
      if (!pyramid->planes[level])
        return NULL;
    }
  return g_steal_pointer (&pyramid);
}

void
fsc_stack_pyramid_free (FscStackPyramid *pyramid)
{
  for (int level = 0; level < FSC_STACK_LEVELS; level++)
    g_free (pyramid->planes[level]);
  g_free (pyramid);
}

FscStackPatch
fsc_stack_pyramid_get_plane (const FscStackPyramid *pyramid, int level, int slice, int channel)
{
  const FscStackLevel *size = &pyramid->layout.levels[level];
  gsize plane = slice * pyramid->layout.shape.channels + channel;

  return (FscStackPatch){ { 0, 0, size->width, size->height },
                          pyramid->planes[level] + plane * size->width * size->height };
}

/* As a mask has it: colour has no padding. Crossed where there is none. */
static FscPadding
get_padding (const FscImage *frame)
{
  return frame->padding.present && frame->shape.channels == 1 ? frame->padding
                                                              : (FscPadding){ FALSE, 1, 0 };
}

FSC_INLINE gboolean
is_padding (FscPadding padding, int sample)
{
  return (sample >= padding.lowest) & (sample <= padding.highest);
}

static int
choose_paint (const FscImage *frame)
{
  FscPadding padding = get_padding (frame);
  gint64 sum = 0, count = 0;

  for (gsize i = 1; padding.present && i < fsc_shape_get_area (&frame->shape); i++)
    if (is_padding (padding, frame->samples[i]) != is_padding (padding, frame->samples[i - 1]))
      {
        sum += frame->samples[is_padding (padding, frame->samples[i]) ? i - 1 : i];
        count++;
      }
  return count > 0 ? sum / count : frame->shape.lowest;
}

FSC_VECTORISED static void
measure_frame (int slice, gpointer data)
{
  Analysis *analysis = data;
  const FscImage *frame = analysis->frames[slice];
  FscPadding padding = get_padding (frame);
  gsize count = fsc_shape_get_n_samples (&frame->shape);
  int lowest = G_MAXINT, highest = G_MININT;

  for (gsize i = 0; i < count; i++)
    {
      int sample = frame->samples[i];

      lowest = MIN (lowest, is_padding (padding, sample) ? G_MAXINT : sample);
      highest = MAX (highest, is_padding (padding, sample) ? G_MININT : sample);
    }
  analysis->ranges[slice] = (FrameRange){ lowest, highest, choose_paint (frame) };
}

static void
choose_range (FscStackLayout *layout, const FrameRange *ranges)
{
  int lowest = G_MAXINT, highest = G_MININT;

  for (int slice = 0; slice < layout->slices; slice++)
    {
      lowest = MIN (lowest, ranges[slice].lowest);
      highest = MAX (highest, ranges[slice].highest);
    }
  layout->lowest = fsc_clamp (lowest, layout->shape.lowest, layout->shape.highest);
  layout->highest = fsc_clamp (highest, layout->lowest, layout->shape.highest);
  layout->precision = FSC_STACK_MAX_PRECISION;
  while (layout->precision > 0
         && (layout->highest - layout->lowest) << layout->precision >> 1 > WORKING_SPAN)
    layout->precision--;
}

FSC_VECTORISED static void
convert_grey (const FscImage *frame, const FscStackLayout *layout, int paint, gint16 *values)
{
  FscPadding padding = get_padding (frame);
  int lowest = layout->lowest, highest = layout->highest, precision = layout->precision;

  for (gsize i = 0, area = fsc_shape_get_area (&frame->shape); i < area; i++)
    {
      int sample = is_padding (padding, frame->samples[i]) ? paint : frame->samples[i];

      values[i] = (fsc_clamp (sample, lowest, highest) - lowest) << precision >> 1;
    }
}

/* The inverse of fsc_stack_mix_colour (). */
FSC_VECTORISED static void
convert_colour (const FscImage *frame, const FscStackLayout *layout, int channel, gint16 *values)
{
  static const int QUARTERS[3][3] = { { 1, 2, 1 }, { 2, 0, -2 }, { -1, 2, -1 } };
  int lowest = layout->lowest, gain = 1 << layout->precision;

  for (gsize i = 0, area = fsc_shape_get_area (&frame->shape); i < area; i++)
    {
      int sum = 0;

      for (int primary = 0; primary < 3; primary++)
        sum += QUARTERS[channel][primary] * (frame->samples[primary * area + i] - lowest);
      values[i] = fsc_stack_saturate ((sum * gain + 4) >> 3);
    }
}

/* One row of block means, sharpened along the row. The last row and column fill short blocks. */
FSC_VECTORISED static void
shrink_row (FscStackPatch fine, int factor, int y, int count, float *row)
{
  int width = fine.area.width;
  g_autofree int *sums = g_new0 (int, width);
  g_autofree float *means = g_new (float, count + 2 * REACH);

  for (int j = 0; j < factor; j++)
    {
      const gint16 *line = fine.values + (gsize)MIN (y * factor + j, fine.area.height - 1) * width;

      for (int x = 0; x < width; x++)
        sums[x] += line[x];
    }
  for (int x = -REACH; x < count + REACH; x++)
    {
      int first = fsc_clamp (x, 0, count - 1) * factor, sum = 0;

      for (int i = 0; i < factor; i++)
        sum += sums[MIN (first + i, width - 1)];
      means[x + REACH] = (float)sum / (factor * factor);
    }
  for (int tap = 0; tap <= 2 * REACH; tap++)
    for (int x = 0; x < count; x++)
      row[x] += SHARPENING[tap] * means[x + tap];
}

FSC_VECTORISED static void
shrink (FscStackPatch fine, int factor, FscStackPatch coarse)
{
  gsize width = coarse.area.width;
  int height = coarse.area.height;
  g_autofree float *rows = g_new0 (float, width *height);

  for (int y = 0; y < height; y++)
    shrink_row (fine, factor, y, width, rows + y * width);
  for (int y = 0; y < height; y++)
    for (gsize x = 0; x < width; x++)
      {
        float sum = 0;

        for (int tap = -REACH; tap <= REACH; tap++)
          sum += SHARPENING[tap + REACH] * rows[fsc_clamp (y + tap, 0, height - 1) * width + x];
        coarse.values[y * width + x] = fsc_stack_saturate (rintf (sum));
      }
}

static void
analyse_plane (int plane, gpointer data)
{
  const Analysis *analysis = data;
  const FscStackPyramid *pyramid = analysis->pyramid;
  int channels = pyramid->layout.shape.channels, slice = plane / channels;
  FscStackPatch fine
      = fsc_stack_pyramid_get_plane (pyramid, FSC_STACK_FINEST, slice, plane % channels);

  if (channels == 1)
    convert_grey (analysis->frames[slice], &pyramid->layout, analysis->ranges[slice].paint,
                  fine.values);
  else
    convert_colour (analysis->frames[slice], &pyramid->layout, plane % channels, fine.values);
  for (int level = FSC_STACK_FINEST - 1; level >= 0; level--)
    {
      FscStackPatch coarse = fsc_stack_pyramid_get_plane (pyramid, level, slice, plane % channels);

      shrink (fine, 1 << (fsc_stack_get_shift (level) - fsc_stack_get_shift (level + 1)), coarse);
      fine = coarse;
    }
}

FscStackPyramid *
fsc_stack_pyramid_analyse (FscImage *const *frames, int count, FscContext *context, GError **error)
{
  Analysis analysis = { frames };
  FscStackLayout layout;

  fsc_stack_layout_init (&layout, &frames[0]->shape, count);
  fsc_context_for_each (context, count, measure_frame, &analysis);
  choose_range (&layout, analysis.ranges);
  analysis.pyramid = fsc_stack_pyramid_new (&layout, FSC_STACK_LEVELS, error);
  if (analysis.pyramid)
    fsc_context_for_each (context, count * layout.shape.channels, analyse_plane, &analysis);
  return analysis.pyramid;
}
