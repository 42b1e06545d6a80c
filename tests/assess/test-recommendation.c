#include "codec/assess/recommendation.h"
#include "codec/assess/round-trip.h"
#include "tests/assess/liver.h"
#include "tests/support/support.h"

static gboolean
is_lossless (const FscRecommendation *recommendation)
{
  return recommendation->options.bounded && recommendation->options.max_error == 0;
}

static void
test_follows_the_modality (void)
{
  static const struct
  {
    const char *modality, *body_part;
    gboolean is_lossy;
    int limit;
  } cases[] = {
    { "CT", "CHEST", FALSE, 8 }, { "CT", "HEAD", FALSE, 5 }, { "MR", NULL, FALSE, 7 },
    { "MG", NULL, FALSE, 0 },    { "US", NULL, FALSE, 0 },   { NULL, NULL, FALSE, 0 },
    { "CT", NULL, TRUE, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      fsc_meta_set_text (meta, FSC_TEXT_MODALITY, cases[i].modality);
      fsc_meta_set_text (meta, FSC_TEXT_BODY_PART, cases[i].body_part);
      if (cases[i].is_lossy)
        fsc_meta_add_lossy_step (meta, 10, FSC_LOSSY_METHOD_JPEG);

      FscRecommendation recommendation = fsc_recommendation_make (meta);

      g_assert_cmpint (recommendation.limit, ==, cases[i].limit);
      g_assert_cmpint (is_lossless (&recommendation), ==, cases[i].limit == 0);
    }
}

static void
test_file_stays_within_the_limit (void)
{
  g_autoptr (FscSeries) series = fsc_test_liver_series (96, 2, 20);
  g_autoptr (FscExcerpt) excerpt = fsc_excerpt_new (series, 0, fsc_test_cpu (), NULL, NULL);
  FscRecommendation recommendation = fsc_recommendation_make (fsc_series_get_meta (series, 0));
  g_auto (FscRoundTrip) trip = { 0 };

  g_assert_true (
      fsc_recommendation_try_lossless (&recommendation, series, fsc_test_cpu (), NULL, NULL));
  g_assert_true (fsc_round_trip_run (&trip, excerpt,
                                     &(FscSetting){ .options = recommendation.options },
                                     fsc_test_cpu (), NULL, NULL));
  g_assert_cmpfloat (trip.ratio, >, 7);
  g_assert_cmpfloat (trip.ratio, <=, 8);
  g_assert_false (fsc_recommendation_revise (&recommendation,
                                             &(FscArchiveInfo){ .largest_error = 9, .ratio = 8 }));
  g_assert_true (fsc_recommendation_revise (&recommendation,
                                            &(FscArchiveInfo){ .largest_error = 9, .ratio = 8.1 }));
  g_assert_true (is_lossless (&recommendation));
}

static void
test_no_loss_where_it_saves_little (void)
{
  g_autoptr (FscSeries) series = fsc_test_liver_series (96, 1, 0);
  FscRecommendation recommendation = fsc_recommendation_make (fsc_series_get_meta (series, 0));

  g_assert_true (
      fsc_recommendation_try_lossless (&recommendation, series, fsc_test_cpu (), NULL, NULL));
  g_assert_true (is_lossless (&recommendation));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recommendation/follows-the-modality", test_follows_the_modality);
  g_test_add_func ("/recommendation/file-stays-within-the-limit", test_file_stays_within_the_limit);
  g_test_add_func ("/recommendation/no-loss-where-it-saves-little",
                   test_no_loss_where_it_saves_little);
  return g_test_run ();
}
