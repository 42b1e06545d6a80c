#include "codec/assess/blind-test.h"

#include <math.h>

/* Of each end of the interval. */
#define TAIL 0.025
#define BISECTIONS 50

struct FscBlindTest
{
  int count, answered, correct;
  FscBlindTrial trials[];
};

FscBlindTest *
fsc_blind_test_new (int trials, int frames, guint32 seed)
{
  g_return_val_if_fail (trials > 0 && frames > 0, NULL);

  FscBlindTest *test = g_malloc0 (sizeof *test + trials * sizeof (FscBlindTrial));
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree int *order = g_new0 (int, frames);

  for (int i = 0; i < frames; i++)
    order[i] = i;
  for (int i = 0; i < trials; i++)
    {
      int next = i % frames, drawn = g_rand_int_range (random, next, frames);

      test->trials[i] = (FscBlindTrial){ order[drawn], g_rand_boolean (random) };
      order[drawn] = order[next];
      order[next] = test->trials[i].frame;
    }
  test->count = trials;
  return test;
}

void
fsc_blind_test_free (FscBlindTest *test)
{
  g_free (test);
}

const FscBlindTrial *
fsc_blind_test_get_trial (const FscBlindTest *test)
{
  return test->answered < test->count ? &test->trials[test->answered] : NULL;
}

void
fsc_blind_test_answer (FscBlindTest *test, int side)
{
  g_return_if_fail (test->answered < test->count);

  test->correct += test->trials[test->answered++].original_side == side;
}

FscBlindScore
fsc_blind_test_get_score (const FscBlindTest *test)
{
  return fsc_blind_score_make (test->answered, test->correct);
}

/* The chance of `least` or more successes in `trials`, at a `share` strictly between 0 and 1. */
static double
get_tail (int trials, int least, double share)
{
  double log_chance = trials * log (share), sum = 0;

  for (int k = trials; k >= least; k--)
    {
      sum += exp (log_chance);
      log_chance += log (k * (1 - share) / ((trials - k + 1) * share));
    }
  return MIN (sum, 1);
}

static double
find_lower_limit (int trials, int successes)
{
  double low = 0, high = 1;

  for (int i = 0; successes > 0 && i < BISECTIONS; i++)
    {
      double middle = (low + high) / 2;

      if (get_tail (trials, successes, middle) < TAIL)
        low = middle;
      else
        high = middle;
    }
  return low;
}

FscBlindScore
fsc_blind_score_make (int answered, int correct)
{
  return (FscBlindScore){
    .answered = answered,
    .correct = correct,
    .low = find_lower_limit (answered, correct),
    .high = 1 - find_lower_limit (answered, answered - correct),
    .p_value = get_tail (answered, correct, 0.5),
  };
}

char *
fsc_blind_score_describe (const FscBlindScore *score)
{
  const char *verdict
      = score->low > 0.5 ? "You can tell the two apart."
        : score->high < 0.5
            ? "You can tell the two apart, but mostly chose the wrong one."
            : "Guessing could give this score, which does not prove that the two look the same.";

  return g_strdup_printf ("That is %.0f%%, with a 95%% confidence interval of %.0f%% to %.0f%%. %s",
                          100.0 * score->correct / MAX (score->answered, 1), 100 * score->low,
                          100 * score->high, verdict);
}
