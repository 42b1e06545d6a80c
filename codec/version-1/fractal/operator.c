/* The operator on the host. */
#include "codec/version-1/fractal/operator.h"

#include "codec/version-1/fractal/drawing.h"
#include "codec/version-1/fractal/layout.h"

#define LEAVES_PER_TASK 512
#define ROWS_PER_TASK 8

typedef struct
{
  const FscV1Operator *op;
  const gint32 *from;
  gint32 *to, *domain_means;
} Iteration;

typedef struct
{
  const FscV1Drawing *drawing;
  float *values;
} Output;

/* The operator and the leaf come by value, so that no store can be thought to change them. */
FSC_INLINE int
apply_leaf (FscV1Operator op, FscV1Leaf leaf, int size, const gint32 *restrict from,
            gint32 *restrict to)
{
  gint32 shrunk[FSC_V1_MAX_SIZE * FSC_V1_MAX_SIZE];
  int sum = 0;

  if (leaf.contrast)
    for (int v = 0; v < size; v++)
      for (int u = 0; u < size; u++)
        sum += shrunk[v * size + u] = fsc_v1_operator_shrink (&op, &leaf, from, u, v);
  else
    memset (shrunk, 0, sizeof *shrunk * size * size);

  int mean = fsc_v1_operator_get_domain_mean (&op, &leaf, sum);
  FscV1Walk turn = fsc_v1_walk_make (leaf.isometry, size);

  for (int y = 0; y < size; y++)
    {
      gsize start = (gsize)(leaf.y + y) * op.width + leaf.x;

      for (int x = 0; x < size; x++)
        to[start + x]
            = fsc_v1_operator_combine (&op, &leaf, leaf.columns ? op.base[start + x] : leaf.mean,
                                       shrunk[turn.first + y * turn.down + x * turn.across] - mean);
    }
  return mean;
}

FSC_VECTORISED static void
iterate_task (int task, gpointer data)
{
  const Iteration *job = data;
  FscV1Operator op = *job->op;

  for (int i = task * LEAVES_PER_TASK; i < MIN ((task + 1) * LEAVES_PER_TASK, op.n_leaves); i++)
    {
      FscV1Leaf leaf = op.leaves[i];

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
draw_task (int task, gpointer data)
{
  const Output *output = data;
  FscV1Drawing drawing = *output->drawing;

  for (int v = task * ROWS_PER_TASK; v < MIN ((task + 1) * ROWS_PER_TASK, drawing.view.height); v++)
    for (int u = 0; u < drawing.view.width; u++)
      fsc_v1_drawing_put_pixel (&drawing, u, v, output->values);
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
iterate (FscContext *context, const FscV1Operator *op, const gint32 *from, gint32 *to,
         gint32 *domain_means, GError **error)
{
  fsc_context_for_each (context, fsc_divide_up (op->n_leaves, LEAVES_PER_TASK), iterate_task,
                        &(Iteration){ op, from, to, domain_means });
  return TRUE;
}

static gboolean
draw (FscContext *context, const FscV1Drawing *drawing, float *values, GError **error)
{
  fsc_context_for_each (context, fsc_divide_up (drawing->view.height, ROWS_PER_TASK), draw_task,
                        &(Output){ drawing, values });
  return TRUE;
}

const FscV1OperatorOps fsc_v1_operator_ops_host = { fill, iterate, wait_on_host, draw };
