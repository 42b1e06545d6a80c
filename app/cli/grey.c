#include "codec/analysis/grey.h"

#include "app/cli/command.h"
#include "app/cli/convert.h"

static FscImage *
draw (const FscConversion *conversion, int frame, GError **error)
{
  g_autoptr (FscImage) image = fsc_series_read (conversion->input, frame, error);

  return image ? fsc_grey_convert (image, conversion->invocation->context, error) : NULL;
}

static FscMeta *
derive_meta (const FscConversion *conversion, FscMeta *meta)
{
  if (!meta || fsc_series_get_shape (conversion->input)->channels == 1)
    return fsc_meta_ref (meta);
  return fsc_meta_new_derived (meta, "Converted to grey (BT.601 luma).");
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  g_autoptr (FscSeries) input = fsc_invocation_open (invocation, 0, error);

  if (!input)
    return FALSE;

  FscConversion conversion = fsc_conversion_make (invocation, input, draw, derive_meta, NULL);

  conversion.shape.channels = 1;
  if (!fsc_conversion_run (&conversion, error))
    return FALSE;
  fsc_invocation_tell_backend (invocation);
  return TRUE;
}

const FscSubcommand fsc_command_grey = {
  .name = "grey",
  .synopsis = "IN -o OUT",
  .summary = "Turn colour into grey (BT.601 luma)",
  .least_inputs = 1,
  .most_inputs = 1,
  .writes = TRUE,
  .takes_frame = TRUE,
  .wants_device = TRUE,
  .run = run,
};
