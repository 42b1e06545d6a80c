/* The serial parts of the trellis on a card; part of trellis.h, which says what they do.
 *
 * Four threads hold the cost of each state's path. A decision has four bits for each state: the
 * second says whether the path starts here, and the third is its parity. */
#pragma once

#define FSC_TRELLIS_PATHS 1

/* Places come in runs of so many, whose costs the warp fetches a run ahead. */
#define FSC_TRELLIS_RUN 4

struct FscTrellisRun
{
  float2 costs[FSC_TRELLIS_RUN];
  float starts[FSC_TRELLIS_RUN];
};

FSC_STAGE FscTrellisRun
fsc_trellis_fetch (const float *branches, int state)
{
  FscTrellisRun run;

  FSC_UNROLL
  for (int k = 0; k < FSC_TRELLIS_RUN; k++, branches += FSC_TRELLIS_BRANCHES)
    {
      run.costs[k] = reinterpret_cast<const float2 *> (branches)[state >> 2];
      run.starts[k] = branches[4 + state / 2 % 2];
    }
  return run;
}

/* A comparison would hold up the next place, so each state gathers the signs of differences. */
FSC_STAGE void
fsc_trellis_extend (float *path, const float *branches, int length, gint32 *decisions)
{
  int rank = fsc_warp_rank (), state = rank / 4;
  float barred = state & ~2 ? FSC_COST_NEVER : 0;
  FscTrellisRun coming = fsc_trellis_fetch (branches, state);
  guint parities = 0, starts = 0, made = 0;

  FSC_ROLLED
  for (int next = FSC_TRELLIS_RUN; next <= length; next += FSC_TRELLIS_RUN)
    {
      FscTrellisRun run = coming;

      FSC_UNROLL
      for (int k = 0; k < FSC_TRELLIS_RUN; k++)
        {
          float even = fsc_warp_read (*path, 4 * fsc_trellis_go_back (state, 0));
          float odd = fsc_warp_read (*path, 4 * fsc_trellis_go_back (state, 1));
          float start = run.starts[k] + barred;

          if (k == 0)
            coming = fsc_trellis_fetch (branches + next * FSC_TRELLIS_BRANCHES, state);
          even += run.costs[k].x;
          odd += run.costs[k].y;
          *path = fminf (fminf (even, start), odd);
          parities = __funnelshift_l (__float_as_int (odd - even), parities, 1);
          starts = __funnelshift_l (__float_as_int (start - fminf (even, odd)), starts, 1);
        }
    }
  FSC_UNROLL
  for (int i = 0; i < FSC_TRELLIS_STATES; i++)
    {
      made |= (fsc_warp_read (parities, 4 * i) >> rank & 1) << (4 * i + 2);
      if ((i & ~2) == 0)
        made |= (fsc_warp_read (starts, 4 * i) >> rank & 1) << (4 * i + 1);
    }
  if (rank < length)
    decisions[rank - length] = made;
}

/* A thread makes its place's decision into a table of the states that follow. A state counts four
 * times here, so that it is its own shift in such a table. */
FSC_STAGE int
fsc_trellis_trace (gint32 *decisions, int reach, int state)
{
  int rank = fsc_warp_rank ();
  guint even = 0, at = 4 * state;

  FSC_UNROLL
  for (int i = 0; i < FSC_TRELLIS_STATES; i++)
    even |= fsc_trellis_go_back (i, 0) << 4 * i;
  FSC_ROLLED
  for (int first = 0; state >= 0 && first < reach; first += FSC_WARP_SIZE)
    {
      int length = MIN (reach - first, FSC_WARP_SIZE);
      guint made = rank < length ? decisions[first + rank] : 0, own = 0;
      guint table = even ^ (made & 0x44444444);

      table = __funnelshift_l (table, table, 2);
#pragma unroll 2
      for (int run = 0; run < length; run += FSC_TRELLIS_RUN)
        FSC_UNROLL
      for (int k = run; k < run + FSC_TRELLIS_RUN; k++)
        {
          guint next = fsc_warp_read (table, k);

          own = rank == k ? at : own;
          at = __funnelshift_r (next, next, at) & 4 * (FSC_TRELLIS_STATES - 1);
        }

      bool starts = made >> own & 2;
      guint ends = fsc_full_warp_ballot (starts);

      if (rank < length)
        decisions[first + rank] = starts ? own / 8 : own / 16 * 2 + (made >> own >> 2 & 1);
      if (ends)
        return first + __ffs (ends);
    }
  return 0;
}
