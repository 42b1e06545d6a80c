/* The published GPU searches, to measure the product's against. Only benchmarks and tests use them.
 */
#pragma once

#include "codec/search/search.h"

G_BEGIN_DECLS

/* The baselines are built for ranges of this size, shrunk by 2. */
#define FSC_BASELINE_SIZE 4

typedef enum
{
  FSC_KERNEL_GLOBAL,    /* Haque's thread a range, reading global memory */
  FSC_KERNEL_TEXTURE,   /* the same through a texture */
  FSC_KERNEL_SHARED,    /* the same through shared memory */
  FSC_KERNEL_ALL_PAIRS, /* the CMU report's distance kernel, then its best-match kernel */
  FSC_KERNEL_FOLDED,    /* the product's, without the matrix units */
  FSC_KERNEL_FUSED,     /* the product's */
} FscKernel;

/* Answers the one query of `search`, which is a full search without pruning under all isometries,
 * and gives the time from pixels on the device to matches on the device. A thread a range runs in
 * square blocks of `block_side` threads: 8, 16 or 32. */
gboolean fsc_kernel_time (FscContext *context, FscKernel kernel, int block_side,
                          const FscSearch *search, double *milliseconds, GError **error);

G_END_DECLS
