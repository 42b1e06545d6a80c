#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/framing.h"

#include <math.h>

#define DOUBLING_NS 1200 /* for a sample, on one core */

#define SYNTHESISED "Fractal magnification: the added detail is synthesised, not measured."

static struct
{
  char *scale, *region;
} given;

static const GOptionEntry options[] = {
  FSC_OPTION ("scale", &given.scale, "S", "Magnify by this factor, up to 64"),
  FSC_OPTION ("region", &given.region, "X,Y,W,H", "Only this part, in the input's pixels"),
  G_OPTION_ENTRY_NULL,
};

static FscImage *
draw (const FscConversion *conversion, int frame, GError **error)
{
  return fsc_framing_draw (conversion->data, conversion, frame, FSC_ZOOM_FRACTAL, error);
}

static FscMeta *
derive_meta (const FscConversion *conversion, FscMeta *meta)
{
  const FscFraming *framing = conversion->data;

  return fsc_framing_derive_meta (framing, meta, framing->scale > 1 ? SYNTHESISED : NULL);
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  FscFraming framing;

  if (!given.scale)
    return fsc_fail_usage (error, "zoom needs --scale");
  if (!fsc_framing_parse (&framing, given.region, given.scale, error))
    return FALSE;

  /* Each doubling has four times the samples of the one before. */
  invocation->sample_ns = DOUBLING_NS * fmax ((pow (4, ceil (log2 (framing.scale))) - 1) / 3, 0.01);

  g_autoptr (FscSeries) input = fsc_invocation_open (invocation, 0, error);

  if (!input)
    return FALSE;

  FscConversion conversion = fsc_conversion_make (invocation, input, draw, derive_meta, &framing);

  if (!fsc_framing_fit (&framing, &conversion.shape, error)
      || !fsc_conversion_run (&conversion, error))
    return FALSE;
  json_object_set_boolean_member (invocation->result, "synthesised", framing.scale > 1);
  if (framing.scale > 1)
    fsc_result_add_notice (invocation->result, SYNTHESISED);
  fsc_invocation_tell_backend (invocation);
  return TRUE;
}

const FscSubcommand fsc_command_zoom = {
  .name = "zoom",
  .synopsis = "IN -o OUT --scale S",
  .summary = "Magnify any image with the fractal magnifier",
  .least_inputs = 1,
  .most_inputs = 1,
  .writes = TRUE,
  .takes_frame = TRUE,
  .wants_device = TRUE,
  .options = options,
  .run = run,
};
