#include "codec/assess/blind-test.h"

static void
test_interval_is_clopper_pearson (void)
{
  FscBlindScore score = fsc_blind_score_make (20, 15);

  g_assert_cmpfloat_with_epsilon (score.low, 0.5090, 1e-4);
  g_assert_cmpfloat_with_epsilon (score.high, 0.9134, 1e-4);
  g_assert_cmpfloat_with_epsilon (score.p_value, 21700.0 / (1 << 20), 1e-9);
  score = fsc_blind_score_make (10, 10);
  g_assert_cmpfloat_with_epsilon (score.low, 0.6915, 1e-4);
  g_assert_cmpfloat (score.high, ==, 1);
}

static void
test_one_side_scores_as_chance (void)
{
  g_autoptr (FscBlindTest) test = fsc_blind_test_new (200, 10, 5);
  int shown[10] = { 0 };

  for (const FscBlindTrial *trial; (trial = fsc_blind_test_get_trial (test));)
    {
      shown[trial->frame]++;
      fsc_blind_test_answer (test, 0);
    }

  FscBlindScore score = fsc_blind_test_get_score (test);

  g_assert_cmpint (score.answered, ==, 200);
  g_assert_cmpfloat (score.low, <, 0.5);
  g_assert_cmpfloat (score.high, >, 0.5);
  for (int frame = 0; frame < 10; frame++)
    g_assert_cmpint (shown[frame], ==, 20);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blind-test/interval-is-clopper-pearson", test_interval_is_clopper_pearson);
  g_test_add_func ("/blind-test/one-side-scores-as-chance", test_one_side_scores_as_chance);
  return g_test_run ();
}
