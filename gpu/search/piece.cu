#include "gpu/search/piece.cuh"

FscPiece
fsc_piece_make (const FscPlan &plan, int top, int bottom)
{
  FscPiece piece = { plan };
  int last_row = MIN (bottom / plan.pool.size, plan.y.ranges) - 1;

  piece.first_row = top / plan.pool.size;
  if (last_row < piece.first_row || plan.x.ranges == 0)
    return piece;
  piece.rows = last_row - piece.first_row + 1;
  piece.first_tile_row = piece.first_row / plan.y.tile;
  piece.tile_rows = last_row / plan.y.tile - piece.first_tile_row + 1;
  if (plan.domains == 0)
    return piece;

  int first_point = fsc_plan_get_first_point (&plan, &plan.y, piece.first_row);

  piece.lattice_rows
      = fsc_plan_get_first_point (&plan, &plan.y, last_row) + plan.y.window - first_point;
  piece.lattice = fsc_lattice_make (&plan, first_point, piece.lattice_rows);
  return piece;
}

int2
fsc_piece_get_domain_rows (const FscPiece &piece)
{
  const FscPool &pool = piece.plan.pool;
  int top = piece.lattice.first_row * pool.step;

  return make_int2 (top, top + (piece.lattice_rows - 1) * pool.step + pool.size * pool.shrink);
}

bool
fsc_piece_search (FscPiece piece, const gint32 *domains, bool matrix_units, FscPacer &pacer,
                  GError **error)
{
  FscDeviceArray<float> values;
  FscDeviceArray<ushort2> lists;
  FscDeviceArray<int> counts;
  FscDeviceArray<FscEntry> shortlists;

  if (piece.lattice_rows > 0
      && (!fsc_piece_shrink (piece, domains, values, error)
          || !fsc_piece_list (piece, lists, counts, error)))
    return false;
  if (matrix_units && fsc_piece_wants_shortlist (piece)
      && !fsc_piece_shortlist (piece, shortlists, pacer, error))
    return false;
  return fsc_piece_match (piece, pacer, error);
}
