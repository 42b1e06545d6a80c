#include "codec/stack/pyramid.h"

#include <math.h>

/* The span of working values, which leaves 16 bits room for an expansion's overshoot. */
#define WORKING_SPAN 24576

/* Levels shrink through a Lanczos filter, which reaches this many coarse pixels either way. */
#define LOBES 3
#define LARGEST_FACTOR 16

typedef struct
{
  int lowest, highest; /* crossed where all is padding */
  int paint;           /* the mean of the samples that have padding beside them in their row */
} Survey;

typedef struct
{
  FscImage *const *frames;
  Survey surveys[FSC_STACK_MAX_SLICES];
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

      pyramid->planes[level] = fsc_backend_cpu.memory->allocate (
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
survey_frame (int slice, gpointer data)
{
  Analysis *analysis = data;
  const FscImage *frame = analysis->frames[slice];
  FscPadding padding = get_padding (frame);
  gsize count = fsc_shape_get_area (&frame->shape) * frame->shape.channels;
  int lowest = G_MAXINT, highest = G_MININT;

  for (gsize i = 0; i < count; i++)
    {
      int sample = frame->samples[i];

      lowest = MIN (lowest, is_padding (padding, sample) ? G_MAXINT : sample);
      highest = MAX (highest, is_padding (padding, sample) ? G_MININT : sample);
    }
  analysis->surveys[slice] = (Survey){ lowest, highest, choose_paint (frame) };
}

static void
choose_range (FscStackLayout *layout, const Survey *surveys)
{
  int lowest = G_MAXINT, highest = G_MININT;

  for (int slice = 0; slice < layout->slices; slice++)
    {
      lowest = MIN (lowest, surveys[slice].lowest);
      highest = MAX (highest, surveys[slice].highest);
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

static double
sinc (double x)
{
  return sin (G_PI * x) / (G_PI * x);
}

static void
make_filter (int factor, float *filter)
{
  double sum = 0;

  for (int tap = 0; tap < 2 * LOBES * factor; tap++)
    {
      double distance = (tap + 0.5) / factor - LOBES;

      sum += filter[tap] = sinc (distance) * sinc (distance / LOBES);
    }
  for (int tap = 0; tap < 2 * LOBES * factor; tap++)
    filter[tap] /= sum;
}

FSC_VECTORISED static void
shrink (FscStackPatch fine, int factor, FscStackPatch coarse)
{
  int taps = 2 * LOBES * factor, margin = (taps - factor) / 2, width = fine.area.width;
  g_autofree float *line = g_new (float, width + 2 * taps);
  float filter[2 * LOBES * LARGEST_FACTOR] = { 0 }, *sums = line + margin;

  make_filter (factor, filter);
  for (int y = 0; y < coarse.area.height; y++)
    {
      memset (sums, 0, width * sizeof *sums);
      for (int tap = 0; tap < taps; tap++)
        {
          gsize row = fsc_clamp (y * factor - margin + tap, 0, fine.area.height - 1);

          for (int x = 0; x < width; x++)
            sums[x] += filter[tap] * fine.values[row * width + x];
        }
      for (int x = 0; x < taps; x++)
        {
          sums[MAX (-1 - x, -margin)] = sums[0];
          sums[width + x] = sums[width - 1];
        }
      for (int x = 0; x < coarse.area.width; x++)
        {
          float parts[4] = { 0 };

          for (int tap = 0; tap < taps; tap += 4)
            for (int i = 0; i < 4; i++)
              parts[i] += filter[tap + i] * line[x * factor + tap + i];
          coarse.values[y * coarse.area.width + x]
              = fsc_stack_saturate (lrintf (parts[0] + parts[1] + parts[2] + parts[3]));
        }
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
    convert_grey (analysis->frames[slice], &pyramid->layout, analysis->surveys[slice].paint,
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
fsc_stack_pyramid_analyse (FscImage *const *frames, int count, const FscBackend *backend,
                           GError **error)
{
  Analysis analysis = { frames };
  FscStackLayout layout;

  fsc_stack_layout_init (&layout, &frames[0]->shape, count);
  backend->for_each (count, survey_frame, &analysis);
  choose_range (&layout, analysis.surveys);
  analysis.pyramid = fsc_stack_pyramid_new (&layout, FSC_STACK_LEVELS, error);
  if (analysis.pyramid)
    backend->for_each (count * layout.shape.channels, analyse_plane, &analysis);
  return analysis.pyramid;
}
