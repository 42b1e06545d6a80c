#include "app/cli/meter.h"

#include "app/cli/result.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define BAR_COLUMNS 30
#define REDRAW_US (G_USEC_PER_SEC / 10)
#define WIPE_LINE "\r\033[K"

static struct
{
  GMutex mutex;
  gint64 start_us, drawn_us;
  double fraction;
  gboolean visible;
} meter;

static void
draw (gint64 now_us)
{
  double elapsed_s = (double)(now_us - meter.start_us) / G_USEC_PER_SEC;
  long left_s = lround (elapsed_s * (1 - meter.fraction) / meter.fraction);
  g_autofree char *bar = g_strnfill (lround (meter.fraction * BAR_COLUMNS), '#');

  fprintf (stderr, WIPE_LINE "[%-*s] %3.0f%%  %ld:%02ld:%02ld left", BAR_COLUMNS, bar,
           100 * meter.fraction, left_s / 3600, left_s / 60 % 60, left_s % 60);
  meter.drawn_us = now_us;
  meter.visible = TRUE;
}

static void
advance (double fraction, gpointer unused)
{
  gint64 now_us = g_get_monotonic_time ();

  g_mutex_lock (&meter.mutex);
  meter.fraction = CLAMP (fraction, meter.fraction, 1);
  if (meter.fraction > 0 && now_us - meter.drawn_us >= REDRAW_US)
    draw (now_us);
  g_mutex_unlock (&meter.mutex);
}

FscProgress
fsc_meter_start (GCancellable *cancellable)
{
  meter.start_us = g_get_monotonic_time ();
  return fsc_progress_make (cancellable, isatty (STDERR_FILENO) ? advance : NULL, NULL);
}

void
fsc_meter_show (const char *activity)
{
  g_mutex_lock (&meter.mutex);
  meter.visible = isatty (STDERR_FILENO);
  if (meter.visible)
    fprintf (stderr, WIPE_LINE "%s ...", activity);
  g_mutex_unlock (&meter.mutex);
}

void
fsc_meter_wipe (void)
{
  g_mutex_lock (&meter.mutex);
  if (meter.visible)
    fputs (WIPE_LINE, stderr);
  meter.visible = FALSE;
  g_mutex_unlock (&meter.mutex);
}

void
fsc_complain (const char *message)
{
  g_autofree char *printable = fsc_make_printable (message);

  fsc_meter_wipe ();
  fprintf (stderr, "%s: %s\n", g_get_prgname (), printable);
}
