#include "app/cli/convert.h"

#include "app/cli/arguments.h"
#include "codec/base/error.h"
#include "codec/image/display.h"
#include "codec/image/frame-cache.h"
#include "codec/image/spacing.h"
#include "codec/io/export.h"

static FscImage *
read_frame (FscSeries *input, int frame, gpointer data, GError **error)
{
  const FscConversion *conversion = data;

  return conversion->draw (conversion, frame, error);
}

static FscMeta *
derive_frame_meta (FscMeta *meta, gpointer data)
{
  const FscConversion *conversion = data;

  return conversion->derive_meta ? conversion->derive_meta (conversion, meta)
                                 : fsc_display_make_meta (meta);
}

/* Leaves as many of the `count` frames as the output's format holds. */
static gboolean
fit_to_format (const FscConversion *conversion, int *count, GError **error)
{
  FscInvocation *invocation = conversion->invocation;
  g_autoptr (GError) refusal = NULL;

  if (!fsc_export_check (invocation->output, 1, &refusal))
    return fsc_fail_usage (error, "%s", refusal->message);
  if (fsc_export_check (invocation->output, *count, NULL))
    return TRUE;

  g_autofree char *advice = g_strdup_printf (
      "The input has %d frames, and this format holds one%s. Choose it with --frame N, or write "
      "them all to a .tif, a .nii.gz or a folder (DICOM).",
      *count, conversion->needs_every_frame ? "" : ", here the first");

  if (conversion->needs_every_frame)
    return fsc_fail (error, FSC_ERROR_REQUEST, "%s", advice);
  fsc_result_add_notice (invocation->result, advice);
  *count = 1;
  return TRUE;
}

gboolean
fsc_conversion_run (const FscConversion *conversion, GError **error)
{
  FscInvocation *invocation = conversion->invocation;
  int first, count;

  if (!fsc_invocation_get_frames (invocation, conversion->input, &first, &count, error)
      || !fit_to_format (conversion, &count, error))
    return FALSE;

  FscSeriesMap map
      = { first, count, &conversion->shape, read_frame, derive_frame_meta, (gpointer)conversion };
  g_autoptr (FscSeries) drawn = fsc_series_new_mapped (conversion->input, &map);
  g_autoptr (FscSeries) output
      = conversion->resample ? fsc_series_new_evenly_spaced (drawn, error) : fsc_series_ref (drawn);

  if (!output)
    return FALSE;
  count = fsc_series_get_n_frames (output);

  g_autoptr (FscSeries) chosen
      = fsc_series_new_read_ahead (output, 0, count, invocation->context->threads);

  /* The export refuses to overwrite any file of its series. */
  if (conversion->other_input)
    fsc_series_add_path (chosen, conversion->other_input);
  if (!fsc_export_series (chosen, invocation->output, invocation->overwrite, &invocation->progress,
                          error))
    return FALSE;

  g_auto (GStrv) notices = fsc_export_list_notices (chosen, invocation->output);

  for (char **notice = notices; *notice; notice++)
    fsc_result_add_notice (invocation->result, *notice);
  fsc_result_set_text (invocation->result, "output", invocation->output);
  fsc_result_set_size (invocation->result, &conversion->shape, count);
  return TRUE;
}

FscProgress
fsc_conversion_get_frame_progress (const FscConversion *conversion)
{
  FscProgress progress = conversion->invocation->progress;

  if (!conversion->invocation->frame && fsc_series_get_n_frames (conversion->input) > 1)
    progress.func = NULL;
  return progress;
}

FscConversion
fsc_conversion_make (FscInvocation *invocation, FscSeries *input, FscDrawFunc draw,
                     FscDeriveFunc derive_meta, gpointer data)
{
  return (FscConversion){
    .invocation = invocation,
    .input = input,
    .shape = *fsc_series_get_shape (input),
    .data = data,
    .draw = draw,
    .derive_meta = derive_meta,
  };
}
