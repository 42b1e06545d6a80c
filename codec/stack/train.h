/* Entropy-constrained training of a level's codebook. */
#pragma once

#include "codec/stack/syntax.h"

/* A codebook's step is this many times finer than its level's. */
#define FSC_STACK_CODEBOOK_FINENESS 8

/* A block that an entry might serve. Errors are in squared steps of the codebook. */
typedef struct
{
  FscStackVector point;
  float lambda; /* the error that one bit is worth */
  float rival;  /* error + lambda * bits, without a codebook */
} FscStackExample;

/* Sets the entries of `codebook`, and the bits that each is expected to cost. Each example stands
 * for `weight` blocks. Only entries that save more than it costs to store them are kept. */
gboolean fsc_stack_train (const FscStackExample *examples, int count, double weight,
                          FscStackCodebook *codebook, float *entry_bits, FscContext *context,
                          const FscProgress *progress, GError **error);

/* For jobs that run in parallel: takes `error`, and keeps it if `first` holds none. */
static inline void
fsc_stack_keep_first_error (GError **first, GError *error)
{
  if (!g_atomic_pointer_compare_and_exchange (first, NULL, error))
    g_error_free (error);
}

/* The biases of a search for the least error + lambda * bits. */
void fsc_stack_make_biases (const FscStackCodebook *codebook, const float *entry_bits, float lambda,
                            gint32 *biases);
