/* How a frame is cut into blocks, and which domains each may use. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/code-info.h"
#include "codec/base/options.h"
#include "codec/base/progress.h"
#include "codec/image/image.h"
#include "codec/search/pool.h"

G_BEGIN_DECLS

/* A block of level n has a side of 2^n pixels. */
#define FSC_V1_MIN_LEVEL 1
#define FSC_V1_MAX_LEVEL 5
#define FSC_V1_LEVELS (FSC_V1_MAX_LEVEL + 1)
#define FSC_V1_MAX_SIZE (1 << FSC_V1_MAX_LEVEL)

/* The pools of one level, from the cheapest to name to the largest. */
#define FSC_V1_TIERS 4

/* Contrast levels run from -FSC_V1_CONTRAST_LEVELS to FSC_V1_CONTRAST_LEVELS. */
#define FSC_V1_CONTRAST_LEVELS 16

#define FSC_V1_MAX_SHRINK_BITS 10
#define FSC_V1_MAX_DOMAIN_STEP 32768

typedef struct
{
  gboolean classic, detail;
  FscEffort effort;          /* picks the quadtree's pools */
  int root_level, min_level; /* equal in the classic form */
  int shrink_bits;           /* a domain is 2^shrink_bits times its range's side */
  int contrast_bits;
  int width, height; /* of the canvas: the frame, extended to whole blocks */
  int n_tiers;
  FscPool pools[FSC_V1_LEVELS][FSC_V1_TIERS];
} FscV1Layout;

void fsc_v1_layout_init_quadtree (FscV1Layout *layout, const FscShape *shape, gboolean detail,
                                  FscEffort effort);

/* Ranges of one level, which search every domain on a lattice of `step` pixels. */
void fsc_v1_layout_init_classic (FscV1Layout *layout, const FscShape *shape, int level,
                                 int shrink_bits, int step);

static inline gsize
fsc_v1_layout_get_area (const FscV1Layout *layout)
{
  return (gsize)layout->width * layout->height;
}

/* Blocks of a level that lie wholly on the canvas. */
static inline gsize
fsc_v1_layout_count_blocks (const FscV1Layout *layout, int level)
{
  return (gsize)(layout->width >> level) * (layout->height >> level);
}

/* Work on a canvas is shared out in bands of whole roots. */
#define FSC_V1_BAND_ROWS FSC_V1_MAX_SIZE

static inline int
fsc_v1_layout_count_bands (const FscV1Layout *layout)
{
  return fsc_divide_up (layout->height, FSC_V1_BAND_ROWS);
}

/* Whether a block lies wholly on the canvas. One that does not is always split. */
static inline gboolean
fsc_v1_layout_holds (const FscV1Layout *layout, int x, int y, int level)
{
  return x + (1 << level) <= layout->width && y + (1 << level) <= layout->height;
}

G_END_DECLS
