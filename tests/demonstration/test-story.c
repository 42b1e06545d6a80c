/* What the demonstration shows, without a display. */
#include "codec/io/open.h"
#include "tests/support/support.h"
#include "ui/demonstration/chapters.h"
#include "ui/demonstration/playhead.h"
#include "ui/demonstration/recording.h"
#include "ui/demonstration/slide-cairo.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>

#define WIDTH 320
#define HEIGHT 180
#define LAST_STEP (FSC_DEMONSTRATION_STEPS - 1)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

static FscDemonstration *sample;

static FscDemonstration *
prepare (const FscImage *image, int height, FscContext *context)
{
  g_autoptr (GError) error = NULL;
  FscDisplay display = fsc_display_default (image);
  FscDemonstration *made = fsc_demonstration_new (image, &display, height, context, NULL, &error);

  g_assert_no_error (error);
  return made;
}

static const FscDemonstration *
get_sample (void)
{
  g_autoptr (FscImage) image = sample ? NULL : fsc_open_image (SAMPLE, 8, NULL);

  if (image)
    sample = prepare (image, HEIGHT, fsc_test_cpu ());
  return sample;
}

/* In grey levels. */
static double
get_rms_difference (FscPicture *first, FscPicture *second)
{
  g_autoptr (FscPicture) a = fsc_picture_to_host (first, NULL);
  g_autoptr (FscPicture) b = fsc_picture_to_host (second, NULL);
  int count = a->view.width * a->view.height * a->channels;
  double sum = 0;

  for (int i = 0; i < count; i++)
    sum += pow (a->values[i] - b->values[i], 2);
  return sqrt (sum / count) * 255 / FSC_DEMONSTRATION_WHITE;
}

static void
test_six_steps_can_be_told_apart (void)
{
  const FscDecodeRun *checkerboard = &get_sample ()->runs[1];

  for (int i = 0; i < 6; i++)
    {
      g_assert_cmpfloat (checkerboard->changes[i], >, 3);
      g_assert_cmpfloat (get_rms_difference (checkerboard->steps[i], checkerboard->steps[i + 1]), >,
                         0.5);
    }
}

static void
test_all_starts_reach_the_image (void)
{
  const FscDecodeRun *runs = get_sample ()->runs;

  g_assert_cmpfloat (get_rms_difference (runs[0].steps[LAST_STEP], sample->image), <, 6);
  for (int run = 0; run < FSC_DEMONSTRATION_STARTS; run++)
    {
      const FscDecodeRun *other = &runs[(run + 1) % FSC_DEMONSTRATION_STARTS];

      g_assert_cmpfloat (get_rms_difference (runs[run].steps[0], other->steps[0]), >, 30);
      g_assert_cmpfloat (get_rms_difference (runs[run].steps[LAST_STEP], other->steps[LAST_STEP]),
                         <, 0.1);
      for (int i = 1; i < 10; i++)
        g_assert_cmpfloat (runs[run].changes[i], <, runs[run].changes[i - 1]);
    }
}

static cairo_surface_t *
paint (FscSlidePainter *painter, const FscSlide *slide, int width, int height)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);

  g_assert_true (fsc_slide_painter_draw (painter, slide, surface, NULL));
  return surface;
}

static void
test_nothing_stands_still_and_captions_are_large (void)
{
  g_autoptr (FscSlidePainter) painter = fsc_slide_painter_new ();
  g_autoptr (cairo_surface_t) before = NULL;
  double still_since = 0;

  for (int tick = 0; tick < 4 * fsc_timeline_get_start (FSC_N_CHAPTERS); tick++)
    {
      g_autoptr (FscSlide) slide = fsc_timeline_draw (get_sample (), tick / 4.0, TRUE);
      cairo_surface_t *now = paint (painter, slide, WIDTH, HEIGHT);
      int changed = 0;

      for (int i = 0; before && i < WIDTH * HEIGHT; i++)
        changed += abs ((int)(fsc_animation_get_pixels (now)[i] >> 8 & 255)
                        - (int)(fsc_animation_get_pixels (before)[i] >> 8 & 255))
                   > 10;
      if (tick / 4.0 - still_since > 2)
        g_test_fail_printf ("Nothing moves for 2 s after %g s", still_since);
      if (changed > 20)
        still_since = tick / 4.0;
      cairo_surface_destroy (before);
      before = now;
      g_assert_cmpuint (slide->texts->len, >, 0);
      for (guint i = 0; i < slide->texts->len; i++)
        g_assert_cmpfloat (g_array_index (slide->texts, FscSlideText, i).font.size, >=, 42);
    }
}

static void
test_every_fade_is_labelled (void)
{
  double start = fsc_timeline_get_start (FSC_CHAPTER_DECODE);
  int fading = 0;

  for (int tick = 1; start + tick / 50.0 < fsc_timeline_get_start (FSC_CHAPTER_PLOT); tick++)
    for (gboolean fades = FALSE; fades <= TRUE; fades++)
      {
        g_autoptr (FscSlide) slide = fsc_timeline_draw (get_sample (), start + tick / 50.0, fades);
        gboolean blended = FALSE, labelled = FALSE;

        for (guint i = 0; i < slide->pictures->len; i++)
          blended |= g_array_index (slide->pictures, FscSlidePicture, i).opacity < 1;
        for (guint i = 0; i < slide->texts->len; i++)
          labelled |= g_str_has_prefix (g_array_index (slide->texts, FscSlideText, i).text, "fad");
        g_assert_true (!blended || (labelled && fades));
        fading += blended;
      }
  g_assert_cmpint (fading, >, 100);
}

/* Once it has turned, a flying domain must look like what the decoder made of it, but for contrast
 * and offset. The image is thin, which makes it quick to code. */
static void
test_domains_turn_as_the_decoder_does (void)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (96, 8, 1, 8, FALSE), 1);
  g_autoptr (FscDemonstration) demonstration = prepare (image, FSC_SLIDE_HEIGHT, fsc_test_cpu ());
  const FscPicture *source = demonstration->image, *collage = demonstration->collage;
  guint seen = 0;

  for (int index = 0; index < demonstration->columns * demonstration->rows; index++)
    {
      const FscBlockInfo *block = &demonstration->maps[index].block;
      g_autoptr (FscSlide) slide = fsc_slide_new ();
      double least = INFINITY, most = -INFINITY;

      if (block->domain.width == 0)
        continue;
      demonstration->examples[0] = index;
      fsc_chapter_draw_maps (slide, &(FscMoment){ demonstration, FSC_FLIGHT_LAND, 1 });

      cairo_matrix_t turned = g_array_index (slide->pictures, FscSlidePicture, 1).placement;
      cairo_matrix_t landed = g_array_index (slide->pictures, FscSlidePicture, 2).placement;

      cairo_matrix_invert (&turned);
      cairo_matrix_multiply (&turned, &landed, &turned);
      for (int y = 0; y < block->range.height; y++)
        for (int x = 0; x < block->range.width; x++)
          {
            double u = (x + 0.5) / block->range.width, v = (y + 0.5) / block->range.height;
            int stride = source->view.width;
            double result = collage->values[(block->range.y + y) * stride + block->range.x + x];

            cairo_matrix_transform_point (&turned, &u, &v);

            int at = (block->domain.y + (int)(v * block->domain.height - 0.5)) * stride
                     + block->domain.x + (int)(u * block->domain.width - 0.5);
            const float *top = source->values + at, *bottom = top + stride;
            double offset
                = result - block->contrast * (top[0] + top[1] + bottom[0] + bottom[1]) / 4;

            if (result > 0 && result < G_MAXUINT16)
              {
                least = fmin (least, offset);
                most = fmax (most, offset);
              }
          }
      g_assert_cmpfloat (most - least, <, 4);
      seen |= 1U << block->isometry;
    }
  g_assert_cmphex (seen, ==, 0xff);
}

static void
test_any_image_can_be_shown (FscContext *context)
{
  g_autoptr (FscImage) flat = fsc_test_flat_image (fsc_shape_make (1, 1, 1, 16, TRUE), -5);
  g_autoptr (FscImage) thin = fsc_test_phantom_image (fsc_shape_make (3, 900, 3, 8, FALSE), 2);
  const FscImage *images[] = { flat, thin };

  for (gsize i = 0; i < G_N_ELEMENTS (images); i++)
    {
      g_autoptr (FscDemonstration) demonstration = prepare (images[i], HEIGHT, context);
      g_autoptr (FscSlidePainter) painter = fsc_slide_painter_new ();
      const FscDecodeRun *runs = demonstration->runs;

      g_assert_cmpfloat (get_rms_difference (runs[0].steps[LAST_STEP], runs[1].steps[LAST_STEP]), <,
                         1);
      for (int tick = 0; tick < fsc_timeline_get_start (FSC_N_CHAPTERS); tick += 2)
        {
          g_autoptr (FscSlide) slide = fsc_timeline_draw (demonstration, tick + 0.3, TRUE);
          g_autoptr (cairo_surface_t) surface = paint (painter, slide, 160, 90);
          guint32 ink = 0;

          for (int k = 0; k < 160 * 90; k++)
            ink |= (fsc_animation_get_pixels (surface)[k] ^ FSC_SLIDE_BACKGROUND) & 0xffffff;
          g_assert_true (ink != 0 || slide->brightness < 0.1);
        }
    }
}

static void
test_steps_rest_on_real_iterations_and_loop (void)
{
  FscPlayhead playhead = { 0 };
  guint iterations = 0;

  fsc_playhead_step_back (&playhead);
  g_assert_cmpint (fsc_timeline_find_chapter (playhead.seconds), ==, FSC_CHAPTER_ZOOM);

  double last = playhead.seconds;

  do
    {
      double before = playhead.seconds;

      fsc_playhead_step_forward (&playhead);
      while (fsc_playhead_advance (&playhead, 0.1))
        continue;

      g_autoptr (FscSlide) slide = fsc_timeline_draw (get_sample (), playhead.seconds, TRUE);

      g_assert_cmpfloat (slide->brightness, ==, 1);
      g_assert_cmpfloat_with_epsilon (fsc_timeline_get_previous_cue (playhead.seconds), before,
                                      1e-6);
      if (fsc_timeline_find_chapter (playhead.seconds) != FSC_CHAPTER_DECODE)
        continue;
      g_assert_cmpuint (slide->pictures->len, ==, 2);
      g_assert_true (g_array_index (slide->pictures, FscSlidePicture, 0).picture
                     == sample->runs[1].steps[iterations++]);
    }
  while (fabs (playhead.seconds - last) > 1e-6);
  g_assert_cmpuint (iterations, ==, FSC_DEMONSTRATION_STEPS);
}

static void
cancel_midway (double fraction, gpointer cancellable)
{
  if (fraction > 0.5)
    g_cancellable_cancel (cancellable);
}

static void
test_recording_is_whole_or_absent (void)
{
  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (60, 4, 1, 12, FALSE), 3);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, cancel_midway, cancellable);
  FscDisplay display = fsc_display_default (image);
  FscRecording recording = { &fsc_animation_gif, 90, 5, 1 << FSC_CHAPTER_DECODE };
  const char *path = fsc_test_get_path ("a.gif");
  g_autoptr (GError) error = NULL;
  int width, height;

  fsc_recording_write (&recording, image, &display, fsc_test_cpu (), path, &progress, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));

  fsc_recording_write (&recording, image, &display, fsc_test_cpu (), path, NULL, &error);
  g_assert_no_error (error);
  g_assert_nonnull (gdk_pixbuf_get_file_info (path, &width, &height));
  g_assert_cmpint (width, ==, 160);
  g_assert_cmpint (height, ==, 90);

  /* Without fades each iteration is one image, however many frames it lasts. */
  recording.format = &fsc_animation_png;
  path = fsc_test_get_path ("a.png");
  g_assert_true (
      fsc_recording_write (&recording, image, &display, fsc_test_cpu (), path, NULL, NULL));

  g_autoptr (GBytes) png = fsc_test_read_file (path);

  g_assert_cmpint (((const guint8 *)g_bytes_get_data (png, NULL))[44], ==, FSC_DEMONSTRATION_STEPS);

  recording.chapters = 0;
  fsc_recording_write (&recording, image, &display, fsc_test_cpu (), path, NULL, &error);
  g_assert_cmpstr (error->message, ==, "Choose at least one chapter");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/story/six-steps-can-be-told-apart", test_six_steps_can_be_told_apart);
  g_test_add_func ("/story/all-starts-reach-the-image", test_all_starts_reach_the_image);
  g_test_add_func ("/story/nothing-stands-still-and-captions-are-large",
                   test_nothing_stands_still_and_captions_are_large);
  g_test_add_func ("/story/every-fade-is-labelled", test_every_fade_is_labelled);
  g_test_add_func ("/story/domains-turn-as-the-decoder-does",
                   test_domains_turn_as_the_decoder_does);
  fsc_test_add_fast_backends ("/story/any-image-can-be-shown", test_any_image_can_be_shown);
  g_test_add_func ("/story/steps-rest-on-real-iterations-and-loop",
                   test_steps_rest_on_real_iterations_and_loop);
  g_test_add_func ("/story/recording-is-whole-or-absent", test_recording_is_whole_or_absent);

  int status = g_test_run ();

  g_clear_pointer (&sample, fsc_demonstration_free);
  return status;
}
