/* One doubling, as stages that host code and kernels share. Each pixel becomes a cell of the same
 * mean. What the cell has beyond its mean is interpolated, and then corrected by what the same
 * interpolation misses in the domains that resemble the ranges over the pixel. */
#pragma once

#include "codec/zoom/matching.h"

/* Detail is a little weaker at each finer scale than likeness alone would have it. */
#define FSC_DETAIL_GAIN 0.9F

/* A stage runs at every place in its square, in any order, once the stage before is complete. */
typedef enum
{
  /* Matches are found once, in the mean of the channels. */
  FSC_STAGE_LOAD_GREY,
  FSC_STAGE_GREY_CELLS,
  FSC_STAGE_ENERGIES,
  FSC_STAGE_MATCHES,
  /* The rest is done for each channel. A grey image is loaded already, and starts at its details.
   */
  FSC_STAGE_LOAD_CHANNEL,
  FSC_STAGE_CHANNEL_CELLS,
  FSC_STAGE_DETAILS,
  FSC_STAGE_CONTRASTS,
  FSC_STAGE_OUTPUT,
  FSC_STAGE_COUNT,
} FscStage;

typedef struct
{
  const FscLevel *source;
  const FscTile *tile;
  FscWorkspace *work;
  int channel;
} FscDoubling;

FSC_INLINE float
fsc_doubling_get_source (const FscDoubling *doubling, int channel, int x, int y)
{
  return fsc_level_get (doubling->source, channel,
                        doubling->tile->column * FSC_TILE_SOURCE_SIDE + x,
                        doubling->tile->row * FSC_TILE_SOURCE_SIDE + y);
}

FSC_INLINE float
fsc_doubling_get_grey (const FscDoubling *doubling, int x, int y)
{
  float first = fsc_doubling_get_source (doubling, 0, x, y);

  if (doubling->source->shape.channels == 1)
    return first;
  return (first + fsc_doubling_get_source (doubling, 1, x, y)
          + fsc_doubling_get_source (doubling, 2, x, y))
         / 3;
}

/* Weighs the differences across a place, 1, 2 and 3 steps out, into half the difference between
 * its halves. Lanczos-3 tends to about this filter when it is back-projected. */
FSC_INLINE float
fsc_interpolate (float near, float middle, float far)
{
  return fsc_times (0.208F, near) - fsc_times (0.054F, middle) + fsc_times (0.011F, far);
}

FSC_INLINE float
fsc_get_slope (const float *at, ptrdiff_t step)
{
  return fsc_interpolate (at[-step] - at[step], at[-2 * step] - at[2 * step],
                          at[-3 * step] - at[3 * step]);
}

FSC_INLINE float
fsc_get_twist (const float *at, ptrdiff_t across, ptrdiff_t down)
{
  return fsc_get_slope (at - down, across) - fsc_get_slope (at + down, across);
}

/* A value less the binomial mean of the 3x3 around it. */
FSC_INLINE float
fsc_get_relief (const float *at, ptrdiff_t across, ptrdiff_t down)
{
  float sides = (at[-across] + at[across]) + (at[-down] + at[down]);
  float corners
      = (at[-down - across] + at[down + across]) + (at[across - down] + at[down - across]);

  return fsc_times (*at, 0.75F) - fsc_times (sides + sides + corners, 0.0625F);
}

/* The parts of the cell whose mean is `*at`, judged from the means around it, `step` apart. */
FSC_INLINE FscDetail
fsc_detail_interpolate (const float *at, ptrdiff_t step)
{
  ptrdiff_t down = step * FSC_WINDOW_SIDE;
  FscDetail detail = { {
      fsc_get_slope (at, step),
      fsc_get_slope (at, down),
      fsc_interpolate (fsc_get_twist (at, step, down), fsc_get_twist (at, step, 2 * down),
                       fsc_get_twist (at, step, 3 * down)),
  } };

  return detail;
}

FSC_INLINE float
fsc_cell_get_mean (const float *top_left)
{
  const float *below = top_left + FSC_WINDOW_SIDE;

  return fsc_times ((top_left[0] + top_left[1]) + (below[0] + below[1]), 0.25F);
}

FSC_INLINE void
fsc_measure_detail (FscWorkspace *work, int index)
{
  const float *top = work->pixels + index, *bottom = top + FSC_WINDOW_SIDE;
  float top_step = top[0] - top[1], bottom_step = bottom[0] - bottom[1];
  float fall = (top[0] + top[1]) - (bottom[0] + bottom[1]);
  FscDetail guess = fsc_detail_interpolate (work->cells + index, 2);
  float across = fsc_times (top_step + bottom_step, 0.25F) - guess.parts[FSC_PART_ACROSS];
  float down = fsc_times (fall, 0.25F) - guess.parts[FSC_PART_DOWN];
  float diagonal = fsc_times (top_step - bottom_step, 0.25F) - guess.parts[FSC_PART_DIAGONAL];
  float relief = fsc_get_relief (work->cells + index, 2, 2 * (ptrdiff_t)FSC_WINDOW_SIDE);
  FscDetail upright = { { across, down, diagonal, relief } };
  FscDetail turned = { { -across, -down, diagonal, relief } };

  work->details[index] = upright;
  work->details[fsc_turned_index (index)] = turned;
  work->reliefs[index] = fsc_get_relief (top, 1, FSC_WINDOW_SIDE);
}

/* The contrast is fitted to the reliefs and not to the values that chose the match. A range that
 * is smoother than its domain, as in an oversampled scan, then takes less detail from it. */
FSC_INLINE float
fsc_fit_contrast (const FscWorkspace *work, int index, int domain)
{
  float product = 0, energy = FSC_ENERGY_FLOOR;

  FSC_UNROLL
  for (int i = 0; i < FSC_RANGE_PIXELS; i++)
    {
      float relief = work->details[domain + 2 * fsc_range_offset (i)].parts[FSC_PART_RELIEF];

      product += fsc_times (relief, work->reliefs[index + fsc_range_offset (i)]);
      energy += fsc_times (relief, relief);
    }
  return fsc_limit (product / energy, -FSC_CONTRAST_LIMIT, FSC_CONTRAST_LIMIT);
}

/* A range with more in it matches less by chance, and so counts for more. */
FSC_INLINE void
fsc_fit_contrasts (FscWorkspace *work, int x, int y)
{
  int index = fsc_window_index (x, y), range = fsc_range_index (x, y);
  float weight = sqrtf (sqrtf (fsc_patch_get_energy (work->pixels + index, 1)));

  work->weights[range] = weight;
  for (int i = 0; i < FSC_MATCHES; i++)
    work->contrasts[i][range]
        = fsc_times (weight, fsc_fit_contrast (work, index, work->domains[i][range]));
}

/* What the domains of a range have in the place of its pixel `i`. */
FSC_INLINE FscDetail
fsc_borrow_detail (const FscWorkspace *work, int range, int i)
{
  const FscDetail *details = work->details + 2 * (ptrdiff_t)fsc_range_offset (i);
  FscDetail sum = { { 0 } };

  for (int match = 0; match < FSC_MATCHES; match++)
    fsc_detail_add (&sum, work->contrasts[match][range], details[work->domains[match][range]]);
  return sum;
}

/* Interpolation, and the weighted mean over the nine ranges that hold the pixel. */
FSC_INLINE FscDetail
fsc_synthesise_detail (const FscWorkspace *work, int x, int y)
{
  FscDetail detail = fsc_detail_interpolate (work->pixels + fsc_window_index (x, y), 1);
  FscDetail borrowed = { { 0 } };
  float weight = 0;

  FSC_UNROLL
  for (int i = 0; i < FSC_RANGE_PIXELS; i++)
    {
      int range = fsc_range_index (x + 1 - i % 3, y + 1 - i / 3);

      fsc_detail_add (&borrowed, 1, fsc_borrow_detail (work, range, i));
      weight += work->weights[range];
    }
  fsc_detail_add (&detail, FSC_DETAIL_GAIN / FSC_MATCHES / weight, borrowed);
  return detail;
}

/* Where the cell would leave the range of values, all its detail is scaled down to fit. Clipping
 * would move its mean. */
FSC_INLINE void
fsc_write_cell (float *top_left, float mean, FscDetail detail, const FscShape *shape)
{
  float across = detail.parts[FSC_PART_ACROSS], down = detail.parts[FSC_PART_DOWN];
  float diagonal = detail.parts[FSC_PART_DIAGONAL], share = 1;
  float deviations[4] = { down + (across + diagonal), down - (across + diagonal),
                          (across - diagonal) - down, (diagonal - across) - down };

  for (int i = 0; i < 4; i++)
    {
      float room = fsc_limit (deviations[i], shape->lowest - mean, shape->highest - mean);

      if (room != deviations[i])
        share = fsc_min (share, room / deviations[i]);
    }
  for (int i = 0; i < 4; i++)
    top_left[i / 2 * FSC_TILE_SIDE + i % 2]
        = fsc_limit (mean + fsc_times (share, deviations[i]), shape->lowest, shape->highest);
}

/* A stage's square is the tile's source and this margin. */
FSC_INLINE int
fsc_stage_get_margin (FscStage stage)
{
  switch (stage)
    {
    case FSC_STAGE_LOAD_GREY:
    case FSC_STAGE_LOAD_CHANNEL:
      return FSC_ZOOM_MARGIN;
    case FSC_STAGE_GREY_CELLS:
    case FSC_STAGE_CHANNEL_CELLS:
      return FSC_CELL_MARGIN;
    case FSC_STAGE_DETAILS:
      return FSC_DETAIL_MARGIN;
    case FSC_STAGE_ENERGIES:
      return FSC_DOMAIN_MARGIN;
    case FSC_STAGE_OUTPUT:
      return 0;
    default:
      return FSC_RANGE_MARGIN;
    }
}

FSC_INLINE void
fsc_stage_run (FscStage stage, const FscDoubling *doubling, int x, int y)
{
  FscWorkspace *work = doubling->work;
  int index = fsc_window_index (x, y);

  switch (stage)
    {
    case FSC_STAGE_LOAD_GREY:
      work->pixels[index] = fsc_doubling_get_grey (doubling, x, y);
      break;
    case FSC_STAGE_LOAD_CHANNEL:
      work->pixels[index] = fsc_doubling_get_source (doubling, doubling->channel, x, y);
      break;
    case FSC_STAGE_GREY_CELLS:
    case FSC_STAGE_CHANNEL_CELLS:
      work->cells[index] = fsc_cell_get_mean (work->pixels + index);
      break;
    case FSC_STAGE_ENERGIES:
      work->energies[index] = fsc_patch_get_energy (work->cells + index, 2);
      work->inverse_energies[index] = 1 / work->energies[index];
      break;
    case FSC_STAGE_MATCHES:
      fsc_match_range (work, x, y);
      break;
    case FSC_STAGE_DETAILS:
      fsc_measure_detail (work, index);
      break;
    case FSC_STAGE_CONTRASTS:
      fsc_fit_contrasts (work, x, y);
      break;
    default:
      fsc_write_cell (doubling->tile->values + fsc_tile_index (doubling->channel, 2 * x, 2 * y),
                      work->pixels[index], fsc_synthesise_detail (work, x, y),
                      &doubling->source->shape);
    }
}
