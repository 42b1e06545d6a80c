#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/convert.h"
#include "codec/image/display.h"

static char *given_window;
static gboolean no_overlays;

static const GOptionEntry options[] = {
  FSC_OPTION ("window", &given_window, "C,W", "The window's centre and width, as in HU"),
  FSC_FLAG ("no-overlays", &no_overlays, "Leave out DICOM overlay planes"),
  G_OPTION_ENTRY_NULL,
};

static FscImage *
draw (const FscConversion *conversion, int frame, GError **error)
{
  const FscVoi *window = conversion->data;
  g_autoptr (FscImage) image = fsc_series_read (conversion->input, frame, error);

  if (!image)
    return NULL;

  FscDisplay display
      = given_window ? (FscDisplay){ fsc_voi_make (image->meta, window->centre, window->width) }
                     : fsc_display_default (image);

  display.hide_overlays = no_overlays;

  g_autoptr (FscImage) shown = fsc_display_render (&display, image, error);

  if (!shown || shown->shape.channels == conversion->shape.channels)
    return g_steal_pointer (&shown);

  /* A grey frame among coloured ones. */
  FscImage *colour = fsc_image_new (&conversion->shape, error);

  for (int channel = 0; colour && channel < 3; channel++)
    memcpy (fsc_image_get_plane (colour, channel), shown->samples,
            fsc_shape_get_area (&shown->shape) * sizeof (gint32));
  return colour;
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  FscVoi window = { 0 };

  if (!fsc_parse_window (given_window, &window.centre, &window.width, error))
    return FALSE;

  g_autoptr (FscSeries) input = fsc_invocation_open (invocation, 0, error);

  if (!input)
    return FALSE;

  FscConversion conversion = fsc_conversion_make (invocation, input, draw, NULL, &window);
  const FscShape *shape = fsc_series_get_shape (input);
  int channels = 1;

  for (int i = 0; i < fsc_series_get_n_frames (input); i++)
    channels = MAX (channels, fsc_display_count_channels (shape, fsc_series_get_meta (input, i)));
  conversion.shape = fsc_shape_make (shape->width, shape->height, channels, 8, FALSE);
  return fsc_conversion_run (&conversion, error);
}

const FscSubcommand fsc_command_render = {
  .name = "render",
  .synopsis = "IN -o OUT",
  .summary = "Write 8 bits, as the window shows them",
  .least_inputs = 1,
  .most_inputs = 1,
  .writes = TRUE,
  .takes_frame = TRUE,
  .options = options,
  .run = run,
};
