#include "codec/file/rate.h"

#include "codec/file/step-search.h"

#include <math.h>

/* Shares of the limit: the aim of estimates, the aim once real costs are known, and the least that
 * ends the search. */
#define ESTIMATE_AIM 0.97
#define AIM 0.985
#define GOOD_ENOUGH 0.912

/* A small lone frame is quick to code again, and on text or lines each hundredth of its size can be
 * worth a fifth of a decibel. */
#define SMALL_FILE_BYTES 32768
#define SMALL_FILE_AIM 0.995
#define SMALL_FILE_GOOD_ENOUGH 0.988

/* A correction is uncertain by this share of the miss, and aims lower by as much. */
#define DOUBT 0.2

/* One group in this many is sampled, within the two bounds. */
#define SAMPLE_SPACING 5
#define LEAST_SAMPLED 4
#define MOST_SAMPLED 32

/* And one in this many is encoded ahead of the others, to learn how far the estimates are off. */
#define PILOT_SPACING 8
#define MOST_PILOTS 4
#define PILOT_PRIOR 0.05

/* Without a target, a size this near the aim will do. */
#define ABOUT 0.1

/* From an estimate this near its aim, the next step can be trusted untried. */
#define NEAR 0.08
#define MOST_ESTIMATES 10
#define MOST_PASSES 12
#define PARTIAL_PASSES 3
#define QUICK_PASSES 2
#define EASING_PASSES 8

/* Ratios of steps: how far a group is steered, how far a part of the series may be corrected, and
 * the first stride of a retreat.
 */
#define STEERING 1.05
#define CORRECTION 1.12
#define FIRST_RETREAT 1.03

/* Steering starts as if this share of the series had cost what was expected. */
#define PRIOR_SHARE 0.15

/* In stored values of 8 bits or more. Without a target, a step finer than the second is not worth
 * its bytes. */
#define FINEST_STEP 0x1p-4
#define FINEST_DEFAULT_STEP 1.5

typedef struct
{
  FscScheduler *scheduler;
  FscGroupTask *groups;
  int n_groups;
  gboolean size;
  double limit;
  FscStepSearch search;
  FscProgress progress; /* the part that is left */

  /* For steering: the step, the expected cost at it of all groups from each on, and the real and
   * the expected cost of those written. */
  double step, *expected_from;
  double spent, expected;
  gboolean *fixed; /* for each group: it was encoded ahead, and keeps its step */
} Controller;

static double
get_cost (const Controller *controller, int group)
{
  const FscGroupCost *cost = &controller->groups[group].cost;

  return controller->size ? cost->bytes : cost->squared_error;
}

static double
sum_costs (const Controller *controller, int first, int end)
{
  double sum = 0;

  for (int i = first; i < end; i++)
    sum += get_cost (controller, i);
  return sum;
}

static FscProgress
take_progress (Controller *controller, double share)
{
  FscProgress part = fsc_progress_part (&controller->progress, 0, share);

  controller->progress = fsc_progress_part (&controller->progress, share, 1);
  return part;
}

static void
set_steps (Controller *controller, int first, double step)
{
  for (int i = first; i < controller->n_groups; i++)
    controller->groups[i].step = step;
}

static gboolean
encode_from (Controller *controller, int first, FscSteerFunc steer, GError **error)
{
  FscProgress part = take_progress (controller, 0.95);

  return fsc_scheduler_encode (controller->scheduler, first, steer, controller, &part, error);
}

/* Spreads the cost for each frame of the sampled groups over the groups between them. */
static void
interpolate (Controller *controller, const int *sampled, int count)
{
  const FscGroupTask *groups = controller->groups;

  for (int i = controller->n_groups - 1, k = count - 1; i >= 0; i--)
    {
      k -= k > 0 && i < sampled[k];

      int below = sampled[k], above = sampled[MIN (k + 1, count - 1)];
      double share = i > below && above > below ? (double)(i - below) / (above - below) : 0;
      double each = (1 - share) * get_cost (controller, below) / groups[below].count
                    + share * get_cost (controller, above) / groups[above].count;

      controller->expected_from[i] = controller->expected_from[i + 1] + each * groups[i].count;
    }
}

static double
expect (const Controller *controller, int group)
{
  return (controller->expected_from[group] - controller->expected_from[group + 1])
         * pow (controller->groups[group].step / controller->step, controller->search.power);
}

/* Scales the estimates by what some of the sampled groups really cost, and moves the step to match.
 * Those groups are kept if it moves no further than steering would. */
static gboolean
calibrate (Controller *controller, const int *sampled, int n_sampled, GError **error)
{
  FscStepSearch *search = &controller->search;
  int count = CLAMP (controller->n_groups / PILOT_SPACING, 1, MOST_PILOTS), pilots[MOST_PILOTS];
  FscProgress part = take_progress (controller, (double)count / (count + controller->n_groups));
  double step = search->step, expected = 0, real = 0;

  for (int i = 0; i < count; i++)
    {
      pilots[i] = sampled[(2 * i + 1) * n_sampled / (2 * count)];
      expected += expect (controller, pilots[i]);
    }
  if (!fsc_scheduler_encode_ahead (controller->scheduler, pilots, count, &part, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    real += get_cost (controller, pilots[i]);

  /* Groups that are nearly blank say little of the others. */
  double prior = PILOT_PRIOR * controller->expected_from[0] * count / controller->n_groups;
  double bias = (real + prior + G_MINFLOAT) / (expected + prior + G_MINFLOAT);

  for (int i = 0; i < controller->n_groups; i++)
    controller->expected_from[i] *= bias;
  fsc_step_search_restart (search, controller->step, search->aim);
  fsc_step_search_advance (search, controller->expected_from[0]);
  set_steps (controller, 0, search->step);
  for (int i = 0; i < count; i++)
    {
      FscGroupTask *pilot = &controller->groups[pilots[i]];

      pilot->ready = controller->fixed[pilots[i]]
          = fabs (log (search->step / step)) <= log (STEERING);
      pilot->step = pilot->ready ? step : search->step;
    }
  return TRUE;
}

static gboolean
estimate_step (Controller *controller, double aim, double finest, GError **error)
{
  FscScheduler *scheduler = controller->scheduler;
  FscStepSearch *search = &controller->search;
  int n_groups = controller->n_groups, sampled[MOST_SAMPLED] = { 0 };
  int share = MIN (CLAMP (n_groups / SAMPLE_SPACING, LEAST_SAMPLED, MOST_SAMPLED), n_groups);

  /* Groups that are all in flight at once cannot be steered, but their encoders can all stay.
   * The errors of their estimates even out, and a pilot would only hold the others up. */
  gboolean all_at_once = n_groups <= MIN (scheduler->in_flight, MOST_SAMPLED);
  int count = all_at_once ? n_groups : share;

  for (int i = 0; i < count; i++)
    sampled[i] = (2 * (gint64)i + 1) * n_groups / (2 * (gint64)count);

  const FscImage *frame
      = fsc_scheduler_peek (scheduler, sampled[scheduler->in_flight > 1 ? count / 2 : 0], error);

  if (!frame)
    return FALSE;
  *search = fsc_step_search_start (
      frame, fsc_series_get_n_frames (scheduler->series),
      (FscTarget){ controller->size ? FSC_TARGET_BYTES : FSC_TARGET_ERROR, aim }, finest);
  for (int round = 0; round < MOST_ESTIMATES; round++)
    {
      FscProgress part = take_progress (controller, 0.15 * count / n_groups);

      set_steps (controller, 0, search->step);
      if (!fsc_scheduler_estimate (scheduler, sampled, count, &part, error))
        return FALSE;
      interpolate (controller, sampled, count);

      double cost = controller->expected_from[0];

      if (!fsc_step_search_advance (search, cost) || fabs (cost - aim) < NEAR * aim)
        break;
    }
  controller->step = search->last_step;
  set_steps (controller, 0, search->step);
  return all_at_once || calibrate (controller, sampled, count, error);
}

/* Gives the next group the step at which the rest would fill what is left of the aim. */
static void
steer (int group, gpointer data)
{
  Controller *controller = data;
  int next = group + controller->scheduler->in_flight;
  double prior = PRIOR_SHARE * controller->expected_from[0], step = controller->search.step;

  if (next >= controller->n_groups || controller->expected_from[next] <= 0)
    return;
  controller->spent += get_cost (controller, group);
  controller->expected += expect (controller, group);

  double bias = (controller->spent + prior) / (controller->expected + prior);
  double room = (AIM * controller->limit - controller->spent) / bias;

  for (int i = group + 1; i < next; i++)
    room -= expect (controller, i);

  double wanted = controller->step
                  * pow (MAX (room, G_MINFLOAT) / controller->expected_from[next],
                         1 / controller->search.power);

  if (!controller->fixed[next])
    controller->groups[next].step = CLAMP (wanted, step / STEERING, step * STEERING);
}

static gboolean
is_small (const Controller *controller)
{
  return controller->size && controller->limit < SMALL_FILE_BYTES && controller->n_groups == 1
         && controller->groups[0].count == 1
         && controller->scheduler->options->effort != FSC_EFFORT_FAST;
}

static gboolean
is_good (const Controller *controller)
{
  double cost = sum_costs (controller, 0, controller->n_groups), error = 0;

  for (int i = 0; i < controller->n_groups; i++)
    error += controller->groups[i].cost.squared_error;
  return cost <= controller->limit
         && (cost >= (is_small (controller) ? SMALL_FILE_GOOD_ENOUGH : GOOD_ENOUGH)
                         * controller->limit
             || (controller->size && error == 0));
}

/* The first of the fewest last groups that can make up for a miss at a step near `step`; else 0.
 * Restarts the search for them, and gives it the cost that they would have at `step`. */
static int
choose_correction (Controller *controller, double step, gboolean all, gboolean *go_on)
{
  double power = controller->search.power, tail = 0;
  double cost = sum_costs (controller, 0, controller->n_groups);
  double doubt = MIN (DOUBT * fabs (cost / controller->limit - 1), (AIM - GOOD_ENOUGH) / 2);
  double room = (is_small (controller) ? SMALL_FILE_AIM : AIM - doubt) * controller->limit - cost;
  int first = controller->n_groups;

  do
    {
      first--;
      room += get_cost (controller, first);
      tail += get_cost (controller, first) * pow (step / controller->groups[first].step, power);
    }
  while (first > 0
         && (all || room <= 0 || fabs (log (room / tail) / power) > log (CORRECTION) / 2));
  fsc_step_search_restart (&controller->search, step, room);
  *go_on = fsc_step_search_advance (&controller->search, tail);

  /* Steered groups give only a prediction of that cost, which must not bound the search. */
  if (controller->n_groups > 1)
    controller->search.too_fine = controller->search.too_coarse = 0;
  return first;
}

/* Where noise dominates, the size leaps about with the step, because a choice made often gets cheap
 * and is then made more often. Easing a pass that was too large leaves its start as it was. */
static gboolean
ease (Controller *controller, int first, GError **error)
{
  double shares[2] = { 0, 1 };

  set_steps (controller, first, controller->search.too_fine);
  for (int pass = 0; pass < EASING_PASSES && (pass == 0 || !is_good (controller)); pass++)
    {
      double share = controller->scheduler->easing = (shares[0] + shares[1]) / 2;

      if (!encode_from (controller, first, NULL, error))
        return FALSE;
      shares[sum_costs (controller, 0, controller->n_groups) <= controller->limit] = share;
    }
  controller->scheduler->easing = 0;
  return TRUE;
}

/* Leaves the result nearest the limit from below; or else that of `spare_step`, unless negative. */
static gboolean
correct (Controller *controller, double spare_step, GError **error)
{
  FscStepSearch *search = &controller->search;
  int n_groups = controller->n_groups;
  double step = search->step, power = search->power, cost = sum_costs (controller, 0, n_groups);
  double best = cost <= controller->limit && n_groups == 1 ? cost : -1;
  double best_step = best < 0 ? spare_step : step;
  gboolean go_on;
  int first = choose_correction (controller, step, FALSE, &go_on);

  for (int pass = 0; pass < MOST_PASSES && (go_on || first > 0); pass++)
    {
      if (first > 0
          && (!go_on || pass >= PARTIAL_PASSES
              || fabs (log (search->step / step)) > log (CORRECTION)))
        first = choose_correction (controller, step, TRUE, &go_on);
      set_steps (controller, first, search->step);
      if (!encode_from (controller, first, NULL, error))
        return FALSE;
      if (is_good (controller))
        return TRUE;
      cost = sum_costs (controller, 0, n_groups);
      if (first == 0 && cost <= controller->limit && cost >= best)
        {
          best = cost;
          best_step = search->step;
        }
      go_on = fsc_step_search_advance (search, sum_costs (controller, first, n_groups));

      /* An encoder may reuse the decisions of its last try. That is fast, but misleads a long
       * search. */
      if (pass + 1 == QUICK_PASSES && !controller->scheduler->codec->ease)
        {
          controller->scheduler->starts_afresh = TRUE;
          fsc_step_search_restart (search, search->step, search->aim);
          search->power = power;
          go_on |= search->step > FINEST_STEP && search->step < FSC_COARSEST_STEP;
        }
    }
  if (controller->scheduler->codec->ease && controller->size && search->too_fine > 0 && best >= 0)
    {
      if (!ease (controller, first, error))
        return FALSE;
      cost = sum_costs (controller, 0, n_groups);
    }
  if (best_step < 0 || (cost <= controller->limit && cost >= best))
    return TRUE;
  set_steps (controller, 0, best_step);
  return encode_from (controller, 0, NULL, error);
}

/* The last resort, for a search that has ended beyond the limit: ever longer strides away from it.
 */
static gboolean
retreat (Controller *controller, GError **error)
{
  double stride = FIRST_RETREAT, step = controller->groups->step;

  while (sum_costs (controller, 0, controller->n_groups) > controller->limit
         && (controller->size ? step > 0 && step < FSC_COARSEST_STEP : step > FINEST_STEP))
    {
      step = CLAMP (controller->size ? step * stride : step / stride, FINEST_STEP,
                    FSC_COARSEST_STEP);
      stride *= stride;
      set_steps (controller, 0, step);
      if (!encode_from (controller, 0, NULL, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
come_near (Controller *controller, GError **error)
{
  FscStepSearch *search = &controller->search;
  double peak = fsc_shape_get_peak (fsc_series_get_shape (controller->scheduler->series));

  if (!estimate_step (controller, controller->limit, FINEST_DEFAULT_STEP * MIN (peak / 255, 1),
                      error)
      || !encode_from (controller, 0, NULL, error))
    return FALSE;

  double cost = sum_costs (controller, 0, controller->n_groups);

  fsc_step_search_restart (search, search->step, controller->limit);
  if (fabs (cost / controller->limit - 1) <= ABOUT || !fsc_step_search_advance (search, cost))
    return TRUE;
  set_steps (controller, 0, search->step);
  return encode_from (controller, 0, NULL, error);
}

gboolean
fsc_rate_control (FscScheduler *scheduler, FscTarget limit, const FscProgress *progress,
                  GError **error)
{
  const FscEncodeOptions *options = scheduler->options;
  g_autofree double *expected_from = g_new0 (double, scheduler->n_groups + 1);
  g_autofree gboolean *fixed = g_new0 (gboolean, scheduler->n_groups);
  Controller controller = {
    scheduler,
    scheduler->groups,
    scheduler->n_groups,
    limit.kind == FSC_TARGET_BYTES,
    limit.value,
    .progress = fsc_progress_part (progress, 0, 1),
    .expected_from = expected_from,
    .fixed = fixed,
  };
  FscTargetKind kind = options->target.kind;
  gboolean own_step = options->bounded || options->preset != FSC_PRESET_NONE;

  /* Under a bound the codec's own choice gives the smallest file; a target may ask for more. */
  if (own_step || kind == FSC_TARGET_STEP)
    {
      set_steps (&controller, 0, kind == FSC_TARGET_STEP ? options->target.value : 0);
      if (!encode_from (&controller, 0, NULL, error))
        return FALSE;
      if (kind == FSC_TARGET_NONE || kind == FSC_TARGET_STEP || is_good (&controller)
          || controller.size == (sum_costs (&controller, 0, controller.n_groups) > limit.value))
        return TRUE;
    }
  if (kind == FSC_TARGET_NONE)
    return come_near (&controller, error);
  return estimate_step (&controller, ESTIMATE_AIM * limit.value, FINEST_STEP, error)
         && encode_from (&controller, 0, steer, error)
         && (is_good (&controller)
             || (correct (&controller, own_step && controller.size ? 0 : -1, error)
                 && retreat (&controller, error)));
}
