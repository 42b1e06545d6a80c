/* The map whose fixed point is the image, as the back ends apply it. The arithmetic is here once,
 * for C and CUDA alike. Every pointer in these structures is into the back end's own memory. */
#pragma once

#include "codec/backend/picture.h"
#include "codec/search/pool.h"
#include "codec/version-1/fractal/leaf.h"

G_BEGIN_DECLS

typedef struct
{
  int width, height; /* of the canvas */
  int low, high;
  int shrink_bits, contrast_bits;
  gboolean classic;
  int n_leaves;
  const FscV1Leaf *leaves;
  const gint32 *base; /* a canvas of the means and cosine terms; NULL where there are means alone */
} FscV1Operator;

/* A 64-fold magnification goes back through this many iterations. */
#define FSC_V1_MAX_DEPTH 6

/* How to draw one plane. A pixel follows the maps back `depth` times, each of which shrinks the
 * scale, and then reads `source`. */
typedef struct
{
  FscV1Operator op;
  const guint32 *owners; /* the leaf of each cell of 2x2 pixels; unused at depth 0 */
  int depth;
  const gint32 *domain_means[FSC_V1_MAX_DEPTH]; /* of each iteration after `source`, in order */
  const gint32 *source;
  const gint32 *iterate; /* the one that is drawn, at its own size; NULL for no limit on detail */
  const gint32 *finish;  /* what smoothing and the bound add to the last iterate, or NULL */
} FscV1DrawnPlane;

typedef struct
{
  FscView view;
  FscShape shape;
  FscV1DrawnPlane planes[3];
} FscV1Drawing;

struct FscV1OperatorOps
{
  /* A device may return from these two before it is done: what the same thread asks of it next
   * comes after. The second applies the operator, and notes each leaf's domain mean. */
  gboolean (*fill) (FscContext *context, gint32 *canvas, gsize count, int value, GError **error);
  gboolean (*iterate) (FscContext *context, const FscV1Operator *op, const gint32 *from, gint32 *to,
                       gint32 *domain_means, GError **error);
  /* Returns when they are done, after which another thread may go on. */
  gboolean (*wait) (FscContext *context, GError **error);
  /* Fills a picture's values. */
  gboolean (*draw) (FscContext *context, const FscV1Drawing *drawing, float *values,
                    GError **error);
};

extern const FscV1OperatorOps fsc_v1_operator_ops_host;

/* Pixel (u, v) of the leaf's shrunk domain, before its isometry. */
FSC_INLINE int
fsc_v1_operator_shrink (const FscV1Operator *op, const FscV1Leaf *leaf, const gint32 *from, int u,
                        int v)
{
  int bits = op->shrink_bits;
  const gint32 *box
      = from + (gsize)(leaf->domain_y + (v << bits)) * op->width + leaf->domain_x + (u << bits);
  gint64 sum = 0;

  if (bits == 1)
    return (box[0] + box[1] + box[op->width] + box[op->width + 1] + 2) >> 2;
  for (int y = 0; y < 1 << bits; y++, box += op->width)
    for (int x = 0; x < 1 << bits; x++)
      sum += box[x];
  return (int)((sum + (1 << (2 * bits - 1))) >> 2 * bits);
}

/* What the map takes away from a domain, given the sum of its shrunk pixels (below 2^30). */
FSC_INLINE int
fsc_v1_operator_get_domain_mean (const FscV1Operator *op, const FscV1Leaf *leaf, int sum)
{
  return op->classic ? 0 : (sum + (1 << (2 * leaf->level - 1))) >> 2 * leaf->level;
}

/* A pixel of a range from its base and its domain's pixel less that mean. */
FSC_INLINE int
fsc_v1_operator_combine (const FscV1Operator *op, const FscV1Leaf *leaf, int base, int deviation)
{
  int mapped = (leaf->contrast * deviation + (1 << (op->contrast_bits - 1))) >> op->contrast_bits;

  return fsc_clamp (base + mapped, op->low, op->high);
}

G_END_DECLS
