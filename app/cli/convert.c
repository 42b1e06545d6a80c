#include "app/cli/convert.h"

#include "app/cli/arguments.h"
#include "app/cli/read-ahead.h"
#include "codec/base/error.h"
#include "codec/io/export.h"

/* The converted frames, as a series. */
typedef struct
{
  const FscConversion *conversion;
  GPtrArray *metas;
} Output;

static FscImage *
read_frame (gpointer data, int frame, GError **error)
{
  Output *output = data;
  g_autoptr (FscImage) image = output->conversion->draw (output->conversion, frame, error);

  return image ? fsc_image_new_with_meta (image, output->metas->pdata[frame]) : NULL;
}

static FscMeta *
get_frame_meta (gpointer data, int frame)
{
  Output *output = data;

  return output->metas->pdata[frame];
}

static void
output_free (gpointer data)
{
  Output *output = data;

  g_ptr_array_unref (output->metas);
  g_free (output);
}

static FscSeries *
output_new (const FscConversion *conversion)
{
  static const FscSeriesSource source = { read_frame, get_frame_meta, output_free };
  int frames = fsc_series_get_n_frames (conversion->input);
  Output *output = g_new (Output, 1);

  output->conversion = conversion;
  output->metas = g_ptr_array_new_full (frames, (GDestroyNotify)fsc_meta_unref);
  for (int frame = 0; frame < frames; frame++)
    {
      FscMeta *meta = fsc_series_get_meta (conversion->input, frame);

      g_ptr_array_add (output->metas,
                       conversion->derive_meta ? conversion->derive_meta (conversion, meta) : NULL);
    }
  return fsc_series_new (&source, output, &conversion->shape, frames);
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

  g_autoptr (FscSeries) output = output_new (conversion);
  g_autoptr (FscSeries) chosen = fsc_read_ahead_new (output, first, count, invocation->context);

  /* The export refuses to overwrite any file of its series. */
  for (const char *const *path = fsc_series_get_paths (conversion->input); *path; path++)
    fsc_series_add_path (chosen, *path);
  if (conversion->other_input)
    fsc_series_add_path (chosen, conversion->other_input);
  if (!fsc_export_series (chosen, invocation->output, invocation->overwrite, &invocation->progress,
                          error))
    return FALSE;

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
