/* What can be asked of a fractal code of any version. */
#pragma once

#include "codec/base/rect.h"

/* The frame as it is decoded: filtered, and within its bound. Iteration 0 is the start image, and
 * the others, up to FSC_MAX_ITERATIONS, are iterates. */
#define FSC_ITERATION_FINISHED (-1)

typedef struct
{
  gboolean classic, detail;
  int max_error;   /* -1 without a bound */
  FscRect protect; /* empty for none */
  int iterations;
  gsize blocks;
  double map_share; /* of the area, from 0 to 1 */
  /* Where the bytes go: headers, tree and means; maps; cosine terms; the bounded layer with the
   * protected region and the padding. */
  double frame_bytes, map_bytes, cosine_bytes, bounded_bytes;
} FscCodeSummary;

typedef struct
{
  FscRect rect;     /* to the nearest pixel */
  int slice_offset; /* in frames from the block's own; 0 for a domain within the slice */
  int isometry;     /* as fsc_isometry_apply () takes it */
  double contrast;
} FscDomainInfo;

/* Two across slices, and six within. */
#define FSC_MAX_DOMAINS 8

/* One range block of the first plane (grey, or luma), in pixels. A block may overhang the right
 * and bottom edges of the frame. */
typedef struct
{
  FscRect range;
  FscRect domain; /* these four repeat the first domain; empty where the block has no map */
  int isometry;
  double contrast;
  int slice_offset;
  int cosine_terms;
  int n_domains;
  FscDomainInfo domains[FSC_MAX_DOMAINS];
} FscBlockInfo;
