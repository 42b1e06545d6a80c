#include "codec/search/lattice.h"

#include "codec/base/error.h"

/* Keeps the rows of a domain out of each other's cache sets, and a vector load inside its row. */
#define ROW_PADDING 16
#define ROWS_PER_TASK 32

typedef struct
{
  const FscSearch *search;
  const FscLattice *lattice;
} Shrinking;

FscLattice
fsc_lattice_make (const FscPlan *plan, int first_row, int count)
{
  const FscPool *pool = &plan->pool;
  int grain = MIN (pool->step & -pool->step, pool->shrink);
  int spacing = pool->shrink / grain;
  int reach = (pool->size - 1) * spacing + 1;
  FscLattice lattice = {
    .shrink = pool->shrink,
    .grain = grain,
    .phases = pool->step / grain,
    .first_row = first_row,
  };

  lattice.columns = (plan->x.points - 1) * lattice.phases + reach;
  lattice.rows = (count - 1) * lattice.phases + reach;
  lattice.pitch = fsc_divide_up (lattice.columns, lattice.phases);
  lattice.row_stride = MIN (lattice.phases, lattice.columns) * lattice.pitch + ROW_PADDING;
  lattice.y_stride = spacing * lattice.row_stride;
  for (int x = 0; x < pool->size; x++)
    lattice.x_offsets[x]
        = x * spacing % lattice.phases * lattice.pitch + x * spacing / lattice.phases;
  return lattice;
}

gsize
fsc_lattice_get_length (const FscLattice *lattice)
{
  return (gsize)lattice->rows * lattice->row_stride;
}

FSC_INLINE void
shrink_row (const FscLattice *lattice, const gint32 *pixels, int stride, int shrink, float *values)
{
  for (int phase = 0; phase < MIN (lattice->phases, lattice->columns); phase++)
    {
      float *run = values + (gsize)phase * lattice->pitch;

      for (int x = phase; x < lattice->columns; x += lattice->phases)
        *run++ = fsc_shrink_pixel (pixels + (gsize)x * lattice->grain, stride, shrink);
    }
}

static void
shrink_rows (int task, gpointer data)
{
  const FscSearch *search = ((Shrinking *)data)->search;
  const FscLattice *lattice = ((Shrinking *)data)->lattice;
  const gint32 *canvas = search->domains ? search->domains : search->canvas;

  for (int y = task * ROWS_PER_TASK; y < MIN ((task + 1) * ROWS_PER_TASK, lattice->rows); y++)
    {
      const gint32 *pixels = canvas + (gsize)y * lattice->grain * search->width;
      float *values = lattice->values + (gsize)y * lattice->row_stride;

      memset (values, 0, lattice->row_stride * sizeof *values);
      /* The usual factor is spelt out, so that its loops unroll. */
      if (lattice->shrink == 2)
        shrink_row (lattice, pixels, search->width, 2, values);
      else
        shrink_row (lattice, pixels, search->width, lattice->shrink, values);
    }
}

gboolean
fsc_lattice_build (FscLattice *lattice, const FscSearch *search, const FscPlan *plan,
                   FscContext *context, GError **error)
{
  Shrinking shrinking = { search, lattice };

  *lattice = (FscLattice){ NULL };
  if (plan->domains == 0)
    return TRUE;
  *lattice = fsc_lattice_make (plan, 0, plan->y.points);
  lattice->values = g_try_new (float, fsc_lattice_get_length (lattice));
  if (!lattice->values)
    return fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory to search an image of %dx%d",
                     search->width, search->height);
  fsc_context_for_each (context, fsc_divide_up (lattice->rows, ROWS_PER_TASK), shrink_rows,
                        &shrinking);
  return TRUE;
}
