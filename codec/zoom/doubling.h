/* One doubling, as stages that host code and kernels share. Each pixel becomes a cell of the same
 * mean. What the cell has beyond its mean is interpolated, and then corrected by what the same
 * interpolation misses in the domains that resemble the ranges over the pixel. In the first two
 * doublings a network weighs that correction, and adds its own. */
#pragma once

#include "codec/zoom/matching.h"
#include "codec/zoom/network.h"
#include "codec/zoom/spectrum.h"

/* Detail is a little weaker at each finer scale than likeness alone would have it. */
#define FSC_DETAIL_GAIN 0.9F

/* These keep the network's input finite where the image is flat. The first is in grey levels. */
#define FSC_CONTRAST_FLOOR 0.01F
#define FSC_SPECTRUM_FLOOR 0.01F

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
  FSC_STAGE_OUTPUT, /* by the maps alone */
  /* Or else, by the network. */
  FSC_STAGE_BANDS,
  FSC_STAGE_BAND_ROWS,
  FSC_STAGE_NETWORK_OUTPUT,
  FSC_STAGE_COUNT,
} FscStage;

typedef struct
{
  const FscLevel *source;
  const FscTile *tile;
  FscDoublingBuffers *work;
  const FscNetwork *network; /* or NULL */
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
fsc_measure_detail (FscDoublingBuffers *work, int index)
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
fsc_fit_contrast (const FscDoublingBuffers *work, int index, int domain)
{
  float product = 0, energy = FSC_ENERGY_FLOOR;

  FSC_UNROLL_ON_HOST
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
fsc_fit_contrasts (FscDoublingBuffers *work, int x, int y)
{
  int index = fsc_window_index (x, y), range = fsc_range_index (x, y);
  float weight = sqrtf (sqrtf (fsc_patch_get_energy (work->pixels + index, 1)));

  work->weights[range] = weight;
  for (int i = 0; i < FSC_MATCHES; i++)
    work->contrasts[i][range]
        = fsc_times (weight, fsc_fit_contrast (work, index, work->domains[i][range]));
}

/* What the maps offer for a pixel: the weighted mean, over the nine ranges that hold it, of what
 * their domains have in its place. The two shares add up to that mean. */
typedef struct
{
  FscDetail best, others;
} FscBorrowed;

FSC_INLINE FscBorrowed
fsc_borrow_detail (const FscDoublingBuffers *work, int x, int y)
{
  FscDetail best = { { 0 } }, others = { { 0 } };
  FscBorrowed borrowed = { { { 0 } }, { { 0 } } };
  float weight = 0;

  FSC_UNROLL_ON_HOST
  for (int i = 0; i < FSC_RANGE_PIXELS; i++)
    {
      int range = fsc_range_index (x + 1 - i % 3, y + 1 - i / 3);
      const FscDetail *details = work->details + 2 * (ptrdiff_t)fsc_range_offset (i);

      FSC_UNROLL_ON_HOST
      for (int match = 0; match < FSC_MATCHES; match++)
        fsc_detail_add (match < FSC_BEST_MATCHES ? &best : &others, work->contrasts[match][range],
                        details[work->domains[match][range]]);
      weight += work->weights[range];
    }
  fsc_detail_add (&borrowed.best, 1.0F / FSC_MATCHES / weight, best);
  fsc_detail_add (&borrowed.others, 1.0F / FSC_MATCHES / weight, others);
  return borrowed;
}

FSC_INLINE FscDetail
fsc_detail_by_maps (const FscDoublingBuffers *work, int x, int y)
{
  FscDetail detail = fsc_detail_interpolate (work->pixels + fsc_window_index (x, y), 1);
  FscBorrowed borrowed = fsc_borrow_detail (work, x, y);

  fsc_detail_add (&detail, FSC_DETAIL_GAIN, borrowed.best);
  fsc_detail_add (&detail, FSC_DETAIL_GAIN, borrowed.others);
  return detail;
}

FSC_INLINE void
fsc_network_input_load (FscNetworkInput *input, const FscDoublingBuffers *work, int x, int y)
{
  int index = fsc_window_index (x, y);
  const float *middle = work->pixels + index;
  FscBorrowed borrowed = fsc_borrow_detail (work, x, y);
  FscBands bands = fsc_bands_pool (work->band_rows + index, FSC_WINDOW_SIDE);
  float contrast = FSC_CONTRAST_FLOOR;

  FSC_UNROLL_ON_HOST
  for (int i = 0; i < FSC_PATCH_AREA; i++)
    input->signals[i] = middle[(i / FSC_PATCH_SIDE - FSC_PATCH_RADIUS) * FSC_WINDOW_SIDE
                               + i % FSC_PATCH_SIDE - FSC_PATCH_RADIUS]
                        - *middle;
  for (int i = 0; i < FSC_PARTS; i++)
    {
      input->signals[FSC_PATCH_AREA + i] = borrowed.best.parts[i];
      input->signals[FSC_PATCH_AREA + FSC_PARTS + i] = borrowed.others.parts[i];
    }
  FSC_UNROLL_ON_HOST
  for (int i = 0; i < FSC_RANGE_PIXELS; i++)
    {
      const float *at = middle + fsc_range_offset (i);

      contrast += fabsf (fsc_get_second_difference (at, 1))
                  + fabsf (fsc_get_second_difference (at, FSC_WINDOW_SIDE));
    }
  input->contrast = fsc_times (contrast, 0.5F / FSC_RANGE_PIXELS);
  for (int i = 0; i < FSC_BANDS; i++)
    {
      float strength = fsc_times (bands.strengths[i], bands.strengths[i]) / input->contrast;

      input->spectrum[i]
          = fsc_rough_log2 (fsc_min (strength + FSC_SPECTRUM_FLOOR, FSC_SPECTRUM_LIMIT));
    }
}

FSC_INLINE FscDetail
fsc_detail_by_network (const FscNetwork *network, const FscDoublingBuffers *work, int x, int y)
{
  FscDetail detail = fsc_detail_interpolate (work->pixels + fsc_window_index (x, y), 1);
  FscNetworkInput input;

  fsc_network_input_load (&input, work, x, y);
  fsc_detail_add (&detail, 1, fsc_network_run (network, &input));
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
    case FSC_STAGE_BANDS:
    case FSC_STAGE_BAND_ROWS:
      return FSC_POOL_RADIUS;
    case FSC_STAGE_OUTPUT:
    case FSC_STAGE_NETWORK_OUTPUT:
      return 0;
    default:
      return FSC_RANGE_MARGIN;
    }
}

FSC_INLINE void
fsc_stage_run (FscStage stage, const FscDoubling *doubling, int x, int y)
{
  FscDoublingBuffers *work = doubling->work;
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
    case FSC_STAGE_BANDS:
      work->bands[index] = fsc_bands_measure (work->pixels + index);
      break;
    case FSC_STAGE_BAND_ROWS:
      if (x >= 0 && x < FSC_TILE_SOURCE_SIDE)
        work->band_rows[index] = fsc_bands_pool (work->bands + index, 1);
      break;
    default:
      fsc_write_cell (doubling->tile->values + fsc_tile_index (doubling->channel, 2 * x, 2 * y),
                      work->pixels[index],
                      stage == FSC_STAGE_OUTPUT
                          ? fsc_detail_by_maps (work, x, y)
                          : fsc_detail_by_network (doubling->network, work, x, y),
                      &doubling->source->shape);
    }
}
