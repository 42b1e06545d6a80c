#include "codec/assess/lesion-test.h"

/* The furthest that a map reaches across slices. */
#define LEAK_REACH (FSC_EXCERPT_RUN / 2)

struct FscLesionTest
{
  GArray *sites;
  const FscExcerpt *excerpt;
  FscExcerpt *planted;
};

static void
plant (FscImage *image, const FscLesionSite *site)
{
  for (int channel = 0; channel < image->shape.channels; channel++)
    for (int dy = -site->reach_y; dy <= site->reach_y; dy++)
      for (int dx = -site->reach_x; dx <= site->reach_x; dx++)
        if (fsc_lesion_site_covers (site, dx, dy))
          fsc_image_get_plane (image, channel)[(site->y + dy) * image->shape.width + site->x + dx]
              += site->contrast;
}

FscLesionTest *
fsc_lesion_test_new (const FscExcerpt *excerpt, const FscLesionOptions *options,
                     const FscDisplay *display, FscContext *context, GError **error)
{
  g_autoptr (FscLesionTest) test = g_new0 (FscLesionTest, 1);

  test->excerpt = excerpt;
  test->sites = fsc_lesion_sites_find (excerpt, options, display, context);
  test->planted = fsc_excerpt_copy (excerpt, error);
  if (!test->planted)
    return NULL;
  for (guint i = 0; i < test->sites->len; i++)
    {
      const FscLesionSite *site = &g_array_index (test->sites, FscLesionSite, i);

      plant (test->planted->images[site->frame], site);
    }
  return g_steal_pointer (&test);
}

void
fsc_lesion_test_free (FscLesionTest *test)
{
  g_array_unref (test->sites);
  g_clear_pointer (&test->planted, fsc_excerpt_free);
  g_free (test);
}

int
fsc_lesion_test_get_count (const FscLesionTest *test)
{
  return test->sites->len;
}

/* The projection on a zero-mean disc is the mean within it less the mean around it. */
static double
measure_share (const FscLesionSite *site, const FscImage *without, const FscImage *with)
{
  double sums[2] = { 0 }, counts[2] = { 0 };

  for (int channel = 0; channel < with->shape.channels; channel++)
    for (int dy = -site->reach_y; dy <= site->reach_y; dy++)
      for (int dx = -site->reach_x; dx <= site->reach_x; dx++)
        {
          int i = (site->y + dy) * with->shape.width + site->x + dx;
          int inside = fsc_lesion_site_covers (site, dx, dy);

          sums[inside]
              += fsc_image_get_plane (with, channel)[i] - fsc_image_get_plane (without, channel)[i];
          counts[inside]++;
        }
  return (sums[1] / counts[1] - sums[0] / counts[0]) / site->contrast;
}

static FscLesion
measure_lesion (const FscLesionSite *site, const FscExcerpt *without, const FscExcerpt *with)
{
  FscLesion lesion = { *site };
  int adjacent = 0;

  lesion.site.frame = with->source_frames[site->frame];
  for (int frame = 0; frame < with->count; frame++)
    {
      int distance = abs (with->source_frames[frame] - lesion.site.frame);

      if (distance > LEAK_REACH)
        continue;

      double share = measure_share (site, without->images[frame], with->images[frame]);

      if (distance == 0)
        lesion.kept = share;
      else
        lesion.leak = MAX (lesion.leak, share);
      if (distance == 1)
        lesion.adjacent += (share - lesion.adjacent) / ++adjacent;
    }
  return lesion;
}

gboolean
fsc_lesion_test_run (const FscLesionTest *test, const FscRoundTrip *clean, FscLesionResult *result,
                     FscContext *context, const FscProgress *progress, GError **error)
{
  gboolean is_fixed = clean->is_fixed;
  double middle = is_fixed ? 0 : 0.5;
  FscProgress first = fsc_progress_part (progress, 0, middle);
  FscProgress second = fsc_progress_part (progress, middle, 1);
  g_auto (FscRoundTrip) control = { 0 };
  g_auto (FscRoundTrip) trip = { 0 };

  *result = (FscLesionResult){ .planted = test->sites->len };
  if (result->planted == 0)
    return fsc_progress_report (progress, 1, error);

  /* To meet a size, an encoder may have given each group a step of its own. */
  if (!is_fixed
      && !fsc_round_trip_run (&control, test->excerpt, &clean->fixed, context, &first, error))
    return FALSE;
  if (!fsc_round_trip_run (&trip, test->planted, &clean->fixed, context, &second, error))
    return FALSE;
  for (int i = 0; i < result->planted; i++)
    {
      FscLesion *lesion = &result->lesions[i];

      *lesion = measure_lesion (&g_array_index (test->sites, FscLesionSite, i),
                                is_fixed ? clean->decoded : control.decoded, trip.decoded);
      result->lost += lesion->kept < FSC_LESION_THRESHOLD;
      result->leaked += lesion->leak > FSC_LESION_THRESHOLD;
      result->mean_kept += lesion->kept / result->planted;
      result->mean_adjacent += lesion->adjacent / result->planted;
    }
  return TRUE;
}
