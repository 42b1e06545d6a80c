/* Writes the demonstration of an image's first or given frame without a display, as for the README.
 */
#include "codec/io/open.h"
#include "gpu/runtime/select.h"
#include "ui/demonstration/recording.h"

#include <signal.h>

static int height = 1080, rate = 25, frame = 1, chapters = FSC_ALL_CHAPTERS;
static gboolean fades = TRUE;

static const GOptionEntry options[] = {
  { "height", 0, 0, G_OPTION_ARG_INT, &height, "In pixels", "N" },
  { "rate", 0, 0, G_OPTION_ARG_INT, &rate, "Frames a second", "N" },
  { "frame", 0, 0, G_OPTION_ARG_INT, &frame, "Of the input, from 1", "N" },
  { "chapters", 0, 0, G_OPTION_ARG_INT, &chapters, "A bit for each", "MASK" },
  { "no-fades", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &fades, "Cut instead", NULL },
  G_OPTION_ENTRY_NULL,
};

static gboolean
record (const char *input, const char *output, GError **error)
{
  FscRecording recording = {
    g_str_has_suffix (output, ".mp4")   ? &fsc_animation_video
    : g_str_has_suffix (output, ".png") ? &fsc_animation_png
    : g_str_has_suffix (output, ".gif") ? &fsc_animation_gif
                                        : &fsc_animation_frames,
    height,
    rate,
    chapters,
    fades,
    FSC_OVERWRITE_ALLOWED,
  };
  g_autoptr (FscContext) context = fsc_context_select ("auto", 0, NULL, error);
  g_autoptr (FscImage) image = context ? fsc_open_image (input, frame - 1, error) : NULL;

  if (!image)
    return FALSE;

  FscDisplay display = fsc_display_default (image);

  return fsc_recording_write (&recording, image, &display, context, output, NULL, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) parser = g_option_context_new ("IN OUT[.mp4|.png|.gif]");
  g_autoptr (GError) error = NULL;

  (void)signal (SIGPIPE, SIG_IGN);
  g_option_context_add_main_entries (parser, options, NULL);
  if (g_option_context_parse (parser, &argc, &argv, &error) && argc == 3
      && record (argv[1], argv[2], &error))
    return EXIT_SUCCESS;
  g_printerr ("%s\n", error ? error->message : "Name an input and an output; see --help");
  return EXIT_FAILURE;
}
