/* Slices, volumes and channels. Each frame's metadata has those of the series that it came from,
 * which are true of no other number of frames. */
#include "codec/image/series.h"

FscDimensions
fsc_series_get_dimensions (const FscSeries *series)
{
  FscDimensions given = fsc_meta_or_default (fsc_series_get_meta (series, 0))->dimensions;
  int n_frames = fsc_series_get_n_frames (series);

  if ((gint64)given.slices * given.volumes == n_frames && given.channels > 0
      && given.volumes % given.channels == 0)
    return given;
  return (FscDimensions){ n_frames, 1, 1 };
}

int
fsc_series_get_run_length (const FscSeries *series)
{
  FscDimensions dimensions = fsc_series_get_dimensions (series);

  return dimensions.slices > 1 ? dimensions.slices : dimensions.volumes / dimensions.channels;
}

char *
fsc_series_describe_volume (const FscSeries *series, int volume)
{
  FscDimensions dimensions = fsc_series_get_dimensions (series);
  int times = dimensions.volumes / dimensions.channels;

  if (dimensions.volumes == 1)
    return NULL;

  const char *label = fsc_meta_get_text (fsc_series_get_meta (series, volume * dimensions.slices),
                                         FSC_TEXT_VOLUME);
  GString *text = g_string_new (NULL);

  if (times > 1)
    g_string_append_printf (text, "Volume %d of %d", volume % times + 1, times);
  if (dimensions.channels > 1)
    g_string_append_printf (text, "%s %d of %d", times > 1 ? ", channel" : "Channel",
                            volume / times + 1, dimensions.channels);
  if (label)
    g_string_append_printf (text, ": %s", label);
  return g_string_free (text, FALSE);
}

FscSeries *
fsc_series_new_volume (FscSeries *source, int volume)
{
  int slices = fsc_series_get_dimensions (source).slices;

  return fsc_series_new_mapped (source,
                                &(FscSeriesMap){ .first = volume * slices, .count = slices });
}
