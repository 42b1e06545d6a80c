#include "gpu/search/band.cuh"

FscSearchBand
fsc_band_make (const FscPlan &plan, int top, int bottom)
{
  FscSearchBand band = { plan };
  int last_row = MIN (bottom / plan.pool.size, plan.y.ranges) - 1;

  band.first_row = top / plan.pool.size;
  if (last_row < band.first_row || plan.x.ranges == 0)
    return band;
  band.rows = last_row - band.first_row + 1;
  band.first_tile_row = band.first_row / plan.y.tile;
  band.tile_rows = last_row / plan.y.tile - band.first_tile_row + 1;
  if (plan.domains == 0)
    return band;

  int first_point = fsc_plan_get_first_point (&plan, &plan.y, band.first_row);

  band.lattice_rows
      = fsc_plan_get_first_point (&plan, &plan.y, last_row) + plan.y.window - first_point;
  band.lattice = fsc_lattice_make (&plan, first_point, band.lattice_rows);
  return band;
}

int2
fsc_band_get_domain_rows (const FscSearchBand &band)
{
  const FscPool &pool = band.plan.pool;
  int top = band.lattice.first_row * pool.step;

  return make_int2 (top, top + (band.lattice_rows - 1) * pool.step + pool.size * pool.shrink);
}

bool
fsc_band_search (FscSearchBand band, const gint32 *domains, bool matrix_units,
                 FscLaunchLimiter &limiter, GError **error)
{
  FscDeviceArray<float> values;
  FscDeviceArray<ushort2> lists;
  FscDeviceArray<int> counts;
  FscDeviceArray<FscShortlistEntry> shortlists;

  if (band.lattice_rows > 0
      && (!fsc_band_shrink (band, domains, values, error)
          || !fsc_band_list (band, lists, counts, error)))
    return false;
  if (matrix_units && fsc_band_wants_shortlist (band)
      && !fsc_band_shortlist (band, shortlists, limiter, error))
    return false;
  return fsc_band_match (band, limiter, error);
}
