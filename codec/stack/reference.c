/* The stack codec's kernels, a pixel or a vector at a time. */
#include "codec/stack/ops.h"

static gboolean
search_reference (FscContext *context, const FscStackSearch *search, GError **error)
{
  for (int i = 0; i < search->n_vectors; i++)
    {
      int best = G_MININT;

      for (int entry = 0; entry < search->n_entries; entry++)
        {
          int score = abs (fsc_stack_dot (&search->vectors[i], &search->entries[entry]))
                      - search->biases[entry];

          if (score > best)
            {
              best = score;
              search->nearest[i] = entry;
            }
        }
    }
  return TRUE;
}

/* The caller frees the values. */
static FscStackPatch
decode_patch (const FscStackSlice *slice, int level, int channel, FscRect area)
{
  FscStackPatch patch = { area, g_new0 (gint16, (gsize)area.width * area.height) }, coarse = { 0 };

  if (level != 0)
    coarse = decode_patch (slice, level - 1, channel,
                           fsc_stack_get_support (&slice->layout, level, area));
  for (int y = 0; y < area.height; y++)
    for (int x = 0; x < area.width; x++)
      patch.values[y * area.width + x]
          = fsc_stack_decode_pixel (slice, &coarse, level, channel, area.x + x, area.y + y);
  g_free (coarse.values);
  return patch;
}

static gboolean
decode_reference (FscContext *context, const FscStackSlice *slice, int level, const FscRect *area,
                  float *samples, GError **error)
{
  int channels = slice->layout.shape.channels;
  gsize count = (gsize)area->width * area->height;
  FscStackPatch planes[3];

  for (int channel = 0; channel < channels; channel++)
    planes[channel] = decode_patch (slice, level, channel, *area);
  for (gsize i = 0; i < count; i++)
    {
      int values[3] = { 0 };

      for (int channel = 0; channel < channels; channel++)
        values[channel] = planes[channel].values[i];
      for (int channel = 0; channel < channels; channel++)
        samples[channel * count + i] = fsc_stack_finish_pixel (
            slice, level, channel, area->x + i % area->width, area->y + i / area->width, values);
    }
  for (int channel = 0; channel < channels; channel++)
    g_free (planes[channel].values);
  return TRUE;
}

static gboolean
resample_reference (FscContext *context, const FscStackSampling *sampling, int channels,
                    const float *samples, float *values, GError **error)
{
  gsize count = (gsize)sampling->area.width * sampling->area.height;

  for (int channel = 0; channel < channels; channel++)
    for (int v = 0; v < sampling->height; v++)
      for (int u = 0; u < sampling->width; u++)
        *values++ = fsc_stack_resample_pixel (sampling, samples + channel * count, u, v);
  return TRUE;
}

const FscStackOps fsc_stack_ops_reference = {
  .search = search_reference,
  .decode = decode_reference,
  .resample = resample_reference,
};
