/* The stack codec's part of the back-end table. */
#pragma once

#include "codec/stack/pixel.h"
#include "codec/stack/sampling.h"

G_BEGIN_DECLS

#define FSC_STACK_MAX_ENTRIES 1024 /* of a codebook */

/* The largest magnitude in a search. Half floats hold it, and floats hold the sums, exactly. */
#define FSC_STACK_SEARCH_LIMIT 127

/* A search for the entry c, or its negative, with the largest |v . c| - bias. With a bias of
 * (c . c + lambda * bits) / 2 that is the one with the least distortion + lambda * bits. */
typedef struct
{
  const FscStackVector *vectors;
  int n_vectors;
  const FscStackVector *entries;
  const gint32 *biases; /* from 0 to FSC_STACK_MAX_BIAS */
  int n_entries;        /* both counts from 1 */
  guint16 *nearest;     /* out, for each vector; ties go to the lowest entry */
} FscStackSearch;

#define FSC_STACK_MAX_BIAS (1 << 19)

struct FscStackOps
{
  /* All of it is in host memory. Works on the calling thread alone. */
  gboolean (*search) (FscContext *context, const FscStackSearch *search, GError **error);
  /* These two work in the back end's memory, on planes without gaps. */
  gboolean (*decode) (FscContext *context, const FscStackSlice *slice, int level,
                      const FscRect *area, float *samples, GError **error);
  gboolean (*resample) (FscContext *context, const FscStackSampling *sampling, int channels,
                        const float *samples, float *values, GError **error);
};

extern const FscStackOps fsc_stack_ops_reference, fsc_stack_ops_cpu;

FSC_INLINE int
fsc_stack_dot (const FscStackVector *a, const FscStackVector *b)
{
  int sum = 0;

  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    sum += a->values[i] * b->values[i];
  return sum;
}

G_END_DECLS
