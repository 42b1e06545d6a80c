#include "codec/stack/sampling.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"

#include <math.h>

/* In frame pixels from its corner. Positions within it fit 31 bits at every level. */
#define FARTHEST (1 << 22)

#define MOST_TAPS 4

static void
split_position (double pixels, int parts[2])
{
  gint64 fixed = llround (ldexp (pixels, FSC_STACK_PHASE_BITS + FSC_STACK_FRACTION_BITS));

  parts[0] = fixed >> FSC_STACK_FRACTION_BITS;
  parts[1] = fixed & ((1 << FSC_STACK_FRACTION_BITS) - 1);
}

/* `count` picture pixels, each `stride` wide, start at `start` on a level of `extent` pixels. Sets
 * the range of those that they touch. */
static FscStackAxis
plan_axis (double start, double stride, int count, int extent, int *first, int *length)
{
  int last = fsc_clamp (ceil (start + count * stride), 0, extent - 1);
  FscStackAxis axis;

  *first = fsc_clamp (floor (start) - 1, 0, extent - 1);
  *length = last - *first + 1;
  split_position (start + (stride - 1) / 2 - *first, axis.origin);
  split_position (stride, axis.stride);
  return axis;
}

static gboolean
axis_is_sound (double start, double scale, int count)
{
  return count >= 1 && count <= FSC_MAX_SIDE && scale > 0
         && fabs (start) + count / scale < FARTHEST;
}

static gboolean
axis_is_exact (double start, double stride, int count, int extent)
{
  return stride == 1 && start == floor (start) && start >= 0 && start + count <= extent;
}

gboolean
fsc_stack_sampling_init (FscStackSampling *sampling, const FscStackLayout *layout,
                         const FscView *view, GError **error)
{
  int level = 1;

  if (!axis_is_sound (view->x, view->scale, view->width)
      || !axis_is_sound (view->y, view->scale, view->height))
    return fsc_fail (error, FSC_ERROR_LIMIT, "A view of %dx%d at scale %g cannot be drawn",
                     view->width, view->height, view->scale);
  while (level < FSC_STACK_FINEST && ldexp (view->scale, fsc_stack_get_shift (level)) > 1)
    level++;

  const FscStackLevel *size = &layout->levels[level];
  double x = ldexp (view->x, -fsc_stack_get_shift (level));
  double y = ldexp (view->y, -fsc_stack_get_shift (level));
  double stride = ldexp (1 / view->scale, -fsc_stack_get_shift (level));
  FscRect *area = &sampling->area;

  *sampling = (FscStackSampling){ .level = level, .width = view->width, .height = view->height };
  sampling->taps = stride <= 1 ? 1 : stride <= 2 ? 2 : MOST_TAPS;
  sampling->spacing = lround (ldexp (stride / sampling->taps / 2, FSC_STACK_PHASE_BITS));
  sampling->exact = axis_is_exact (x, stride, view->width, size->width)
                    && axis_is_exact (y, stride, view->height, size->height);
  if (sampling->exact)
    {
      *area = (FscRect){ x, y, view->width, view->height };
      return TRUE;
    }
  sampling->across = plan_axis (x, stride, view->width, size->width, &area->x, &area->width);
  sampling->down = plan_axis (y, stride, view->height, size->height, &area->y, &area->height);
  return TRUE;
}
