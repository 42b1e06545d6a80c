/* The operator on the host. */
#include "codec/fractal/operator.h"

#include "codec/fractal/drawing.h"
#include "codec/fractal/layout.h"

#define LEAVES_PER_PIECE 512
#define ROWS_PER_PIECE 8

typedef struct
{
  const FscOperator *op;
  const gint32 *from;
  gint32 *to, *domain_means;
} Iteration;

typedef struct
{
  const FscDrawing *drawing;
  float *values;
} Sheet;

/* The operator and the leaf come by value, so that no store can be thought to change them. */
FSC_INLINE int
apply_leaf (FscOperator op, FscLeaf leaf, int size, const gint32 *restrict from,
            gint32 *restrict to)
{
  gint32 shrunk[FSC_MAX_SIZE * FSC_MAX_SIZE];
  int sum = 0;

  if (leaf.contrast)
    for (int v = 0; v < size; v++)
      for (int u = 0; u < size; u++)
        sum += shrunk[v * size + u] = fsc_operator_shrink (&op, &leaf, from, u, v);
  else
    memset (shrunk, 0, sizeof *shrunk * size * size);

  int mean = fsc_operator_get_domain_mean (&op, &leaf, sum);
  FscTurn turn = fsc_turn_make (leaf.isometry, size);

  for (int y = 0; y < size; y++)
    {
      gsize start = (gsize)(leaf.y + y) * op.width + leaf.x;

      for (int x = 0; x < size; x++)
        to[start + x]
            = fsc_operator_combine (&op, &leaf, leaf.columns ? op.base[start + x] : leaf.mean,
                                    shrunk[turn.first + y * turn.down + x * turn.across] - mean);
    }
  return mean;
}

FSC_VECTORISED static void
iterate_piece (int piece, gpointer data)
{
  const Iteration *job = data;
  FscOperator op = *job->op;

  for (int i = piece * LEAVES_PER_PIECE; i < MIN ((piece + 1) * LEAVES_PER_PIECE, op.n_leaves); i++)
    {
      FscLeaf leaf = op.leaves[i];

      /* Small leaves are the many, and gain most from loops of known length. */
      if (leaf.level == 1)
        job->domain_means[i] = apply_leaf (op, leaf, 2, job->from, job->to);
      else if (leaf.level == 2)
        job->domain_means[i] = apply_leaf (op, leaf, 4, job->from, job->to);
      else
        job->domain_means[i] = apply_leaf (op, leaf, 1 << leaf.level, job->from, job->to);
    }
}

FSC_VECTORISED static void
draw_piece (int piece, gpointer data)
{
  const Sheet *sheet = data;
  FscDrawing drawing = *sheet->drawing;

  for (int v = piece * ROWS_PER_PIECE; v < MIN ((piece + 1) * ROWS_PER_PIECE, drawing.view.height);
       v++)
    for (int u = 0; u < drawing.view.width; u++)
      fsc_drawing_put_pixel (&drawing, u, v, sheet->values);
}

static gboolean
fill (FscContext *context, gint32 *canvas, gsize count, int value, GError **error)
{
  for (gsize i = 0; i < count; i++)
    canvas[i] = value;
  return TRUE;
}

static gboolean
wait_on_host (FscContext *context, GError **error)
{
  return TRUE;
}

static gboolean
iterate (FscContext *context, const FscOperator *op, const gint32 *from, gint32 *to,
         gint32 *domain_means, GError **error)
{
  fsc_context_for_each (context, fsc_divide_up (op->n_leaves, LEAVES_PER_PIECE), iterate_piece,
                        &(Iteration){ op, from, to, domain_means });
  return TRUE;
}

static gboolean
draw (FscContext *context, const FscDrawing *drawing, float *values, GError **error)
{
  fsc_context_for_each (context, fsc_divide_up (drawing->view.height, ROWS_PER_PIECE), draw_piece,
                        &(Sheet){ drawing, values });
  return TRUE;
}

const FscOperatorOps fsc_operator_ops_host = { fill, iterate, wait_on_host, draw };
