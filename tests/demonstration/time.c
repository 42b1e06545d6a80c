/* Plays the first frame of an image once in the real window, and prints each chapter's frame rate.
 */
#include "codec/io/open.h"
#include "gpu/runtime/select.h"
#include "ui/demonstration/demonstration-window.h"

typedef struct
{
  FscDemonstrationWindow *window;
  FscChapter chapter;
  int frames;
  gint64 start_us, last_us, longest_us;
  clock_t start_clock;
} Timing;

static void
on_painted (Timing *timing)
{
  const FscPlayhead *playhead = fsc_demonstration_window_get_playhead (timing->window);
  gint64 now_us = g_get_monotonic_time ();
  double seconds = (double)(now_us - timing->start_us) / G_USEC_PER_SEC;

  if (!playhead)
    return;

  FscChapter chapter = fsc_timeline_find_chapter (playhead->seconds);

  timing->frames++;
  timing->longest_us = MAX (timing->longest_us, now_us - timing->last_us);
  timing->last_us = now_us;
  if (chapter == timing->chapter)
    return;
  if (timing->chapter == FSC_N_CHAPTERS)
    g_print ("Ready after %.2f s; drawn through %s\n", seconds,
             fsc_demonstration_window_get_route (timing->window));
  else
    g_print ("%-20s %5.1f frames a second, longest %3.0f ms, %4.1f ms of processor time each\n",
             fsc_chapter_get_title (timing->chapter), timing->frames / seconds,
             timing->longest_us / 1e3,
             1e3 * (clock () - timing->start_clock) / CLOCKS_PER_SEC / timing->frames);
  if (timing->chapter == FSC_N_CHAPTERS - 1)
    gtk_main_quit ();
  *timing = (Timing){ timing->window, chapter, 0, now_us, now_us, 0, clock () };
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gtk_init (&argc, &argv);

  g_autoptr (FscContext) context = argc == 3 ? fsc_context_select (argv[2], 0, NULL, &error) : NULL;
  g_autoptr (FscImage) image = context ? fsc_open_image (argv[1], 0, &error) : NULL;

  if (!image)
    {
      g_printerr ("%s\n", error ? error->message : "Usage: time-demonstration IMAGE cpu|cuda");
      return EXIT_FAILURE;
    }

  FscDisplay display = fsc_display_default (image);
  Timing timing = { .chapter = FSC_N_CHAPTERS, .start_us = g_get_monotonic_time () };

  timing.window = fsc_demonstration_open (NULL, image, &display, context);
  g_signal_connect_swapped (gtk_widget_get_frame_clock (GTK_WIDGET (timing.window)), "after-paint",
                            G_CALLBACK (on_painted), &timing);
  gtk_main ();
  gtk_widget_destroy (GTK_WIDGET (timing.window));
  return EXIT_SUCCESS;
}
