#include "codec/assess/lesion-test.h"
#include "tests/assess/liver.h"
#include "tests/support/support.h"

#include <math.h>

#define SIDE 128

static const FscLesionOptions faint = { .diameter_mm = 4, .contrast = 20, .seed = 1 };

static FscExcerpt *
make_excerpt (int frames, double noise_hu)
{
  g_autoptr (FscSeries) series = fsc_test_liver_series (SIDE, frames, noise_hu);

  return fsc_excerpt_new (series, 0, fsc_test_cpu (), NULL, NULL);
}

static FscLesionResult
run_test (const FscExcerpt *excerpt, const FscLesionOptions *options, FscSetting setting)
{
  FscContext *context = fsc_test_cpu ();
  g_autoptr (GError) error = NULL;
  g_autoptr (FscLesionTest) test
      = fsc_lesion_test_new (excerpt, options, &fsc_test_liver_window, context, NULL);
  g_auto (FscRoundTrip) clean = { 0 };
  FscLesionResult result = { 0 };

  if (fsc_round_trip_run (&clean, excerpt, &setting, context, NULL, &error))
    fsc_lesion_test_run (test, &clean, &result, context, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpint (result.planted, >=, 10);
  g_test_message ("%.1f:1: %d planted, %d lost, %d leaked; %.2f kept, %.2f in the next slices",
                  clean.ratio, result.planted, result.lost, result.leaked, result.mean_kept,
                  result.mean_adjacent);
  return result;
}

static GArray *
find_sites (const FscExcerpt *excerpt, guint32 seed, const FscDisplay *display)
{
  return fsc_lesion_sites_find (excerpt, &(FscLesionOptions){ 4, 20, seed }, display,
                                fsc_test_cpu ());
}

static void
test_sites_are_uniform_tissue (void)
{
  g_autoptr (FscExcerpt) excerpt = make_excerpt (3, 10);
  g_autoptr (GArray) sites = find_sites (excerpt, 1, &fsc_test_liver_window);
  g_autoptr (GArray) again = find_sites (excerpt, 1, &fsc_test_liver_window);
  g_autoptr (GArray) others = find_sites (excerpt, 2, &fsc_test_liver_window);
  g_autoptr (GArray) hidden = find_sites (excerpt, 1, &(FscDisplay){ { -600, 100 } });
  int moved = 0;

  g_assert_cmpuint (hidden->len, ==, 0);
  g_assert_cmpuint (sites->len, >=, 10);
  g_assert_cmpuint (sites->len, ==, again->len);
  for (guint i = 0; i < sites->len; i++)
    {
      const FscLesionSite *site = &g_array_index (sites, FscLesionSite, i);
      double radius = hypot (site->x - SIDE / 2.0, site->y - SIDE / 2.0);

      g_assert_cmpfloat (radius, >, 0.05 * SIDE + site->reach_x - 1);
      g_assert_cmpfloat (radius, <, 0.48 * SIDE - site->reach_x);
      g_assert_cmpfloat (site->radius_x, ==, 2.5);
      g_assert_cmpint (site->contrast, ==, 20);
      g_assert_cmpint (site->x, ==, g_array_index (again, FscLesionSite, i).x);
      moved += i < others->len && site->x != g_array_index (others, FscLesionSite, i).x;
    }
  g_assert_cmpint (moved, >, 0);
}

static void
test_lossless_keeps_all_and_source_is_untouched (void)
{
  g_autoptr (FscExcerpt) excerpt = make_excerpt (2, 10);
  g_autoptr (FscExcerpt) fresh = make_excerpt (2, 10);
  FscLesionResult result = run_test (excerpt, &(FscLesionOptions){ 4, -20, 1 },
                                     (FscSetting){ .options.bounded = TRUE });

  for (int i = 0; i < result.planted; i++)
    {
      g_assert_cmpfloat (result.lesions[i].kept, ==, 1);
      g_assert_cmpfloat (result.lesions[i].leak, ==, 0);
    }
  for (int frame = 0; frame < 2; frame++)
    fsc_test_assert_same_pixels (excerpt->images[frame], fresh->images[frame]);
}

static void
test_coarse_step_loses_them (void)
{
  g_autoptr (FscExcerpt) excerpt = make_excerpt (2, 10);
  FscLesionResult result
      = run_test (excerpt, &faint, (FscSetting){ .options.target = { FSC_TARGET_STEP, 1000 } });

  g_assert_cmpint (result.lost, >=, 0.9 * result.planted);
}

static void
test_neither_fade_nor_leak (void)
{
  g_autoptr (FscExcerpt) excerpt = make_excerpt (9, 10);

  for (int detail = 0; detail < 2; detail++)
    {
      FscSetting setting = { .options = { .target = { FSC_TARGET_RATIO, 10 }, .detail = detail } };
      FscLesionResult result = run_test (excerpt, &faint, setting);

      g_assert_cmpint (result.lost, ==, 0);
      g_assert_cmpint (result.leaked, ==, 0);
      g_assert_cmpfloat (result.mean_kept, >, 0.75);
      g_assert_cmpfloat (result.mean_adjacent, <, 0.05);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lesions/sites-are-uniform-tissue", test_sites_are_uniform_tissue);
  g_test_add_func ("/lesions/lossless-keeps-all-and-source-is-untouched",
                   test_lossless_keeps_all_and_source_is_untouched);
  g_test_add_func ("/lesions/coarse-step-loses-them", test_coarse_step_loses_them);
  g_test_add_func ("/lesions/neither-fade-nor-leak", test_neither_fade_nor_leak);
  return g_test_run ();
}
