#include "ui/demonstration/recording.h"

#include "codec/base/error.h"
#include "ui/demonstration/slide-cairo.h"

#include <math.h>

#define PREPARING_SHARE 0.05

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

static gboolean
check_recording (const FscRecording *recording, GError **error)
{
  if (recording->height < FSC_RECORDING_MIN_HEIGHT || recording->height > FSC_RECORDING_MAX_HEIGHT
      || recording->height % 2)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "An animation's height is an even number from %d to %d, not %d",
                     FSC_RECORDING_MIN_HEIGHT, FSC_RECORDING_MAX_HEIGHT, recording->height);
  if (recording->rate < 1 || recording->rate > FSC_RECORDING_MAX_RATE)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "An animation has from 1 to %d frames a second, not %d",
                     FSC_RECORDING_MAX_RATE, recording->rate);
  return (recording->chapters & FSC_ALL_CHAPTERS)
         || fsc_fail (error, FSC_ERROR_REQUEST, "Choose at least one chapter");
}

static GArray *
list_times (const FscRecording *recording)
{
  GArray *times = g_array_new (FALSE, FALSE, sizeof (double));

  for (int frame = 0; frame + 0.5 < fsc_timeline_get_start (FSC_N_CHAPTERS) * recording->rate;
       frame++)
    {
      double seconds = (frame + 0.5) / recording->rate;

      if (recording->chapters >> fsc_timeline_find_chapter (seconds) & 1)
        g_array_append_val (times, seconds);
    }
  return times;
}

/* An image is held back until another follows it, so that it is written once, with its length. */
static gboolean
write_frames (const FscRecording *recording, const FscDemonstration *demonstration,
              const FscAnimation *animation, gpointer writer, const FscProgress *progress,
              GError **error)
{
  g_autoptr (GArray) times = list_times (recording);
  g_autoptr (FscSlidePainter) painter = fsc_slide_painter_new ();
  g_autoptr (cairo_surface_t) held
      = cairo_image_surface_create (CAIRO_FORMAT_RGB24, animation->width, animation->height);
  g_autoptr (cairo_surface_t) fresh
      = cairo_image_surface_create (CAIRO_FORMAT_RGB24, animation->width, animation->height);
  gsize size = sizeof (guint32) * animation->width * animation->height;
  int held_frames = 0;

  for (guint i = 0; i < times->len; i++)
    {
      g_autoptr (FscSlide) slide
          = fsc_timeline_draw (demonstration, g_array_index (times, double, i), recording->fades);
      cairo_surface_t *drawn = fresh;

      if (!fsc_progress_report (progress, (double)i / times->len, error)
          || !fsc_slide_painter_draw (painter, slide, drawn, error))
        return FALSE;
      if (memcmp (fsc_animation_get_pixels (held), fsc_animation_get_pixels (drawn), size) == 0)
        {
          held_frames++;
          continue;
        }
      if (held_frames > 0 && !recording->format->add (writer, held, held_frames, error))
        return FALSE;
      fresh = held;
      held = drawn;
      held_frames = 1;
    }
  return recording->format->add (writer, held, held_frames, error);
}

gboolean
fsc_recording_write (const FscRecording *recording, const FscImage *image,
                     const FscDisplay *display, FscContext *context, const char *path,
                     const FscProgress *progress, GError **error)
{
  const FscAnimationFormat *format = recording->format;

  if (!check_recording (recording, error))
    return FALSE;

  g_autoptr (FscAtomicFile) file
      = fsc_animation_create_file (format, path, recording->overwrite, error);
  FscAnimation animation = {
    .file = file,
    .width = 2 * (int)lround (recording->height / 2.0 * FSC_SLIDE_WIDTH / FSC_SLIDE_HEIGHT),
    .height = recording->height,
    .rate = recording->rate,
    .digits = 4,
    .colour = fsc_display_count_channels (&image->shape, image->meta) > 1,
    .background = FSC_SLIDE_BACKGROUND,
    .inks = { FSC_SLIDE_AMBER, FSC_SLIDE_BLUE, FSC_SLIDE_PINK },
  };
  gpointer writer = file ? format->open (&animation, error) : NULL;

  if (!writer)
    return FALSE;

  FscProgress preparing = fsc_progress_part (progress, 0, PREPARING_SHARE);
  FscProgress writing = fsc_progress_part (progress, PREPARING_SHARE, 1);
  g_autoptr (FscDemonstration) demonstration
      = fsc_demonstration_new (image, display, recording->height, context, &preparing, error);
  gboolean written = demonstration
                     && write_frames (recording, demonstration, &animation, writer, &writing, error)
                     && format->finish (writer, error);

  format->free (writer);
  return written && fsc_atomic_file_commit (file, error);
}
