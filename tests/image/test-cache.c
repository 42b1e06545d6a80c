#include "codec/base/error.h"
#include "codec/image/frame-cache.h"

#define N_FRAMES 40
#define BROKEN 33

/* Counts the reads of each frame. The only sample is the index. */
static FscImage *
read_image (gpointer reads, int index, GError **error)
{
  FscShape shape = fsc_shape_make (1, 1, 1, 8, FALSE);

  g_atomic_int_inc ((int *)reads + index);
  if (index == BROKEN)
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "Broken");
      return NULL;
    }

  FscImage *image = fsc_image_new (&shape, NULL);

  image->samples[0] = index;
  return image;
}

static gpointer
read_frame (gpointer reads, int index, GError **error)
{
  return read_image (reads, index, error);
}

/* Whether the frame was at hand. */
static gboolean
scroll_to (FscFrameCache *cache, int index)
{
  g_autoptr (FscImage) image = fsc_frame_cache_want (cache, index);

  while (fsc_frame_cache_read_ahead (cache))
    continue;
  g_assert_true (!image || image->samples[0] == index);
  return image != NULL;
}

static void
test_follows_the_scroll (void)
{
  static const FscFrameSource source
      = { read_frame, (GBoxedCopyFunc)fsc_image_ref, (GDestroyNotify)fsc_image_unref, NULL, TRUE };
  int reads[N_FRAMES] = { 0 };
  g_autoptr (FscFrameCache) cache = fsc_frame_cache_new (&source, reads, N_FRAMES, 6, 3);

  g_assert_false (scroll_to (cache, 20));
  g_assert_true (scroll_to (cache, 23));
  g_assert_false (scroll_to (cache, 10));
  g_assert_true (scroll_to (cache, 7));
  g_assert_cmpint (reads[11], ==, 0);
  g_assert_false (scroll_to (cache, 1));
  g_assert_true (scroll_to (cache, N_FRAMES - 1));
  g_assert_false (scroll_to (cache, 20));
}

static void
test_reads_each_frame_once (void)
{
  static const FscSeriesSource source = { read_image };
  g_autoptr (FscThreadPool) threads = fsc_thread_pool_new (3);
  FscShape shape = fsc_shape_make (1, 1, 1, 8, FALSE);

  for (int run = 1; run <= 4; run += 3)
    {
      int reads[N_FRAMES] = { 0 };
      g_autoptr (FscSeries) series = fsc_series_new (&source, reads, &shape, N_FRAMES);
      g_autoptr (GError) error = NULL;

      fsc_series_set_group_frames (series, run);

      g_autoptr (FscSeries) part = fsc_series_new_read_ahead (series, 2, 35, threads);

      for (int i = 2; i < BROKEN; i++)
        {
          g_autoptr (FscImage) image = fsc_series_read (part, i - 2, NULL);

          g_assert_cmpint (image->samples[0], ==, i);
          g_assert_cmpint (reads[i], ==, 1);
        }
      g_assert_null (fsc_series_read (part, BROKEN - 2, &error));
      g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
      g_assert_cmpint (reads[1] + reads[37], ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cache/follows-the-scroll", test_follows_the_scroll);
  g_test_add_func ("/cache/reads-each-frame-once", test_reads_each_frame_once);
  return g_test_run ();
}
