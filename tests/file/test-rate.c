#include "codec/file/encode.h"
#include "tests/support/support.h"

#include <math.h>

#define SIDE 48

/* A scan that drifts, with noise that grows along it and, from `change` on, is far stronger. */
typedef struct
{
  FscImage *scan;
  int frames, change;
  int reads;
} Volume;

static FscImage *
read_frame (gpointer data, int index, GError **error)
{
  Volume *volume = data;
  FscImage *frame = fsc_test_noise_image (fsc_shape_make (SIDE, SIDE, 1, 12, FALSE), index);
  int noise = index >= volume->change ? 1500 : 60 + 60 * index / volume->frames;

  g_atomic_int_inc (&volume->reads);
  for (int i = 0; i < SIDE * SIDE; i++)
    frame->samples[i]
        = volume->scan->samples[i / SIDE * 2 * SIDE + i % SIDE + index * SIDE / volume->frames] / 2
          + frame->samples[i] * noise / 4096;
  return frame;
}

/* Gives the report, and in `reads` how often a frame was read on average. */
static FscReport *
encode (int frames, int change, FscEncodeOptions options, FscContext *context, GBytes **file,
        double *reads)
{
  static const FscSeriesSource source = { read_frame };
  g_autoptr (FscImage) scan
      = fsc_test_phantom_image (fsc_shape_make (2 * SIDE, SIDE, 1, 12, FALSE), 1);
  Volume volume = { scan, frames, change };
  FscShape shape = fsc_shape_make (SIDE, SIDE, 1, 12, FALSE);
  g_autoptr (FscSeries) series = fsc_series_new (&source, &volume, &shape, frames);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;
  FscReport *report = fsc_series_encode (series, &options, context, stream, NULL, &error);

  g_assert_no_error (error);
  g_output_stream_close (stream, NULL, NULL);
  g_assert_cmpuint (g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)), ==,
                    report->info.bytes);
  if (file)
    *file = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  if (reads)
    *reads = (double)volume.reads / frames;
  return report;
}

static void
assert_lands (const FscReport *report, double ratio)
{
  g_assert_cmpfloat (report->info.ratio, >=, ratio);
  g_assert_cmpfloat (report->info.ratio, <=, ratio / 0.9);
}

static void
test_long_series_is_encoded_once (void)
{
  double reads;
  g_autoptr (FscReport) report
      = encode (400, G_MAXINT, (FscEncodeOptions){ { FSC_TARGET_RATIO, 8 }, TRUE }, fsc_test_cpu (),
                NULL, &reads);

  assert_lands (report, 8);
  g_assert_cmpfloat (reads, ==, 1);
}

static void
test_unsampled_change_is_corrected (void)
{
  for (FscCodec codec = FSC_CODEC_FRACTAL; codec <= FSC_CODEC_STACK; codec++)
    {
      double reads;
      g_autoptr (FscReport) report
          = encode (288, 272,
                    (FscEncodeOptions){
                        { FSC_TARGET_RATIO, 12 }, codec == FSC_CODEC_FRACTAL, .codec = codec },
                    fsc_test_cpu (), NULL, &reads);

      assert_lands (report, 12);
      g_assert_cmpfloat (reads, >, 1);
    }
}

static void
test_every_size_is_met (void)
{
  for (int round = 0; round < 48; round++)
    {
      g_autoptr (FscImage) image
          = fsc_test_phantom_image (fsc_shape_make (96, 96, 1, 12, FALSE), g_test_rand_int ());
      g_autoptr (FscSeries) series = fsc_series_new_from_images (&image, 1);
      g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
      g_autoptr (GError) error = NULL;
      FscEncodeOptions options = { { FSC_TARGET_RATIO, 6 + round % 12 }, .detail = round % 4 == 3 };
      g_autoptr (FscReport) report
          = fsc_series_encode (series, &options, fsc_test_cpu (), stream, NULL, &error);

      g_assert_no_error (error);
      assert_lands (report, options.target.value);
    }
}

static void
test_threads_change_nothing (void)
{
  GBytes *files[2];

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (FscContext) context = fsc_context_new (&fsc_backend_cpu, i ? 5 : 1);

      fsc_report_free (encode (
          300, G_MAXINT, (FscEncodeOptions){ { FSC_TARGET_RATIO, 20 }, .effort = FSC_EFFORT_FAST },
          context, &files[i], NULL));
      g_test_queue_destroy ((GDestroyNotify)g_bytes_unref, files[i]);
    }
  g_assert_true (g_bytes_equal (files[0], files[1]));
}

static void
test_step_repeats_the_quality (void)
{
  for (FscCodec codec = FSC_CODEC_FRACTAL; codec <= FSC_CODEC_STACK; codec++)
    {
      FscEncodeOptions options = { .codec = codec };
      g_autoptr (FscReport) first = encode (20, G_MAXINT, options, fsc_test_cpu (), NULL, NULL);

      options.target = (FscTarget){ FSC_TARGET_STEP, first->step };

      g_autoptr (FscReport) second = encode (20, G_MAXINT, options, fsc_test_cpu (), NULL, NULL);

      g_assert_cmpfloat_with_epsilon (first->info.ratio, 10, 1.5);
      g_assert_cmpfloat_with_epsilon (fsc_difference_get_psnr (&first->difference),
                                      fsc_difference_get_psnr (&second->difference), 0.3);
    }
}

static void
test_groups_stay_inside_volumes (void)
{
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->dimensions = (FscDimensions){ 17, 2, 1 };

  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (16, 16, 1, 8, FALSE), 34, meta);
  g_autoptr (FscArchive) archive = NULL;

  fsc_report_free (fsc_series_encode_to_archive (series, &(FscEncodeOptions){ 0 }, fsc_test_cpu (),
                                                 &archive, NULL, NULL));
  for (int frame = 0; frame < 34; frame++)
    g_assert_cmpint (fsc_archive_get_slice (archive, frame), ==, frame % 17 % 9);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rate/long-series-is-encoded-once", test_long_series_is_encoded_once);
  g_test_add_func ("/rate/unsampled-change-is-corrected", test_unsampled_change_is_corrected);
  g_test_add_func ("/rate/threads-change-nothing", test_threads_change_nothing);
  g_test_add_func ("/rate/step-repeats-the-quality", test_step_repeats_the_quality);
  g_test_add_func ("/rate/groups-stay-inside-volumes", test_groups_stay_inside_volumes);
  g_test_add_func ("/rate/every-size-is-met", test_every_size_is_met);
  return g_test_run ();
}
