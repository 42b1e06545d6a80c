#include "codec/base/strict-float.h"

#include "codec/zoom/doubling-host.h"

/* So many neighbouring ranges are matched side by side, in the lanes of a vector. */
#define LANES 8

/* A group of ranges, with each term's lanes together. */
typedef struct
{
  float sums[FSC_RANGE_PAIRS][LANES], differences[FSC_RANGE_PAIRS][LANES];
} RangeGroup;

FSC_INLINE void
run_stage (FscStage stage, const FscDoubling *doubling)
{
  int margin = fsc_stage_get_margin (stage);

  for (int y = -margin; y < FSC_TILE_SOURCE_SIDE + margin; y++)
    for (int x = -margin; x < FSC_TILE_SOURCE_SIDE + margin; x++)
      fsc_stage_run (stage, doubling, x, y);
}

FSC_INLINE void
match_group (FscDoublingBuffers *work, int x, int y)
{
  int index = fsc_window_index (x, y);
  int best[FSC_MATCHES][LANES] = { 0 };
  RangeGroup group;

  for (int lane = 0; lane < LANES; lane++)
    {
      FscRange range = fsc_range_load (work->pixels + index + lane);

      for (int i = 0; i < FSC_RANGE_PAIRS; i++)
        {
          group.sums[i][lane] = range.sums[i];
          group.differences[i][lane] = range.differences[i];
        }
    }
  for (int row = 0; row < FSC_HEATS_SIDE; row++)
    for (int column = 0; column < FSC_HEATS_SIDE; column++)
#pragma GCC unroll 1
      for (int lane = 0; lane < LANES; lane++)
        {
          FscRange range;

          for (int i = 0; i < FSC_RANGE_PAIRS; i++)
            {
              range.sums[i] = group.sums[i][lane];
              range.differences[i] = group.differences[i][lane];
            }
          fsc_ranking_insert (&best[0][lane], LANES,
                              fsc_heat_score (work, &range, index + lane, column, row));
        }
  for (int lane = 0; lane < LANES; lane++)
    {
      FscRange range = fsc_range_load (work->pixels + index + lane);

      fsc_ranking_store (work, &range, &best[0][lane], LANES, x + lane, y);
    }
}

/* The last group of a row overlaps the one before. */
FSC_VECTORISED static void
match_in_groups (FscDoublingBuffers *work)
{
  for (int y = 0; y < FSC_RANGES_SIDE; y++)
    for (int x = 0; x < FSC_RANGES_SIDE; x += LANES)
      match_group (work, MIN (x, FSC_RANGES_SIDE - LANES) - FSC_RANGE_MARGIN, y - FSC_RANGE_MARGIN);
}

FSC_INLINE void
double_tile (FscDoubling doubling, gboolean in_groups)
{
  int channels = doubling.source->shape.channels;

  run_stage (FSC_STAGE_LOAD_GREY, &doubling);
  run_stage (FSC_STAGE_GREY_CELLS, &doubling);
  run_stage (FSC_STAGE_ENERGIES, &doubling);
  if (in_groups)
    match_in_groups (doubling.work);
  else
    run_stage (FSC_STAGE_MATCHES, &doubling);
  for (doubling.channel = 0; doubling.channel < channels; doubling.channel++)
    {
      if (channels > 1)
        {
          run_stage (FSC_STAGE_LOAD_CHANNEL, &doubling);
          run_stage (FSC_STAGE_CHANNEL_CELLS, &doubling);
        }
      run_stage (FSC_STAGE_DETAILS, &doubling);
      run_stage (FSC_STAGE_CONTRASTS, &doubling);
      if (doubling.network)
        {
          run_stage (FSC_STAGE_BANDS, &doubling);
          run_stage (FSC_STAGE_BAND_ROWS, &doubling);
          run_stage (FSC_STAGE_NETWORK_OUTPUT, &doubling);
        }
      else
        run_stage (FSC_STAGE_OUTPUT, &doubling);
    }
}

void
fsc_double_tile_reference (const FscDoubling *doubling)
{
  double_tile (*doubling, FALSE);
}

FSC_VECTORISED static void
double_tile_vectorised (const FscDoubling *doubling)
{
  double_tile (*doubling, TRUE);
}

void
fsc_double_tile_cpu (const FscDoubling *doubling)
{
  double_tile_vectorised (doubling);
}
