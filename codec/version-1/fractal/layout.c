#include "codec/version-1/fractal/layout.h"

/* The quadtree's canvas is a multiple of this, so that no edge forces the smallest blocks. */
#define CANVAS_UNIT 8

/* The quadtree's contrasts reach 2, and the classic form's stay below 1. */
#define QUADTREE_CONTRAST_BITS 3
#define CLASSIC_CONTRAST_BITS 4

typedef struct
{
  int step, tile, span, isometries;
} Window;

/* By level and tier: the domain centred on the range, those just around it, a small turned window,
 * and a large one. */
/* clang-format off */
static const Window WINDOWS[FSC_V1_LEVELS][FSC_V1_TIERS] = {
  [1] = { {  1,  2, 1, 1 }, { 1,  2, 3, 1 }, { 1,  2, 4, 8 }, {  2,  32, 16, 8 } },
  [2] = { {  2,  4, 1, 1 }, { 1,  4, 5, 1 }, { 2,  8, 8, 8 }, {  2,  64, 64, 8 } },
  [3] = { {  4,  8, 1, 1 }, { 2,  8, 5, 1 }, { 2, 16, 8, 8 }, {  4, 128, 64, 8 } },
  [4] = { {  8, 16, 1, 1 }, { 4, 16, 5, 1 }, { 4, 32, 8, 8 }, {  8, 128, 32, 8 } },
  [5] = { { 16, 32, 1, 1 }, { 8, 32, 5, 1 }, { 8, 64, 8, 8 }, { 16, 256, 16, 8 } },
};
/* clang-format on */

static void
fit_canvas (FscV1Layout *layout, const FscShape *shape, int unit)
{
  layout->width = fsc_divide_up (shape->width, unit) * unit;
  layout->height = fsc_divide_up (shape->height, unit) * unit;
}

static FscPool
make_pool (const FscV1Layout *layout, int level, Window window)
{
  return (FscPool){
    .size = 1 << level,
    .shrink = 1 << layout->shrink_bits,
    .step = window.step,
    .tile = window.tile,
    .span = window.span,
    .isometries = window.isometries,
    .contrast_bits = layout->contrast_bits,
    .contrast_limit = layout->classic ? FSC_V1_CONTRAST_LEVELS - 1 : FSC_V1_CONTRAST_LEVELS,
  };
}

void
fsc_v1_layout_init_quadtree (FscV1Layout *layout, const FscShape *shape, gboolean detail,
                             FscEffort effort)
{
  *layout = (FscV1Layout){
    .detail = detail,
    .effort = effort,
    .root_level = FSC_V1_MAX_LEVEL,
    .min_level = FSC_V1_MIN_LEVEL,
    .shrink_bits = 1,
    .contrast_bits = QUADTREE_CONTRAST_BITS,
    .n_tiers = FSC_V1_TIERS,
  };
  fit_canvas (layout, shape, CANVAS_UNIT);
  for (int level = FSC_V1_MIN_LEVEL; level <= FSC_V1_MAX_LEVEL; level++)
    for (int tier = 0; tier < FSC_V1_TIERS; tier++)
      {
        Window window = WINDOWS[level][tier];

        if (tier == FSC_V1_TIERS - 1 && effort == FSC_EFFORT_FAST)
          window.span /= 2;
        if (tier == FSC_V1_TIERS - 1 && effort == FSC_EFFORT_EXHAUSTIVE)
          window.span *= 2;
        layout->pools[level][tier] = make_pool (layout, level, window);
      }
}

void
fsc_v1_layout_init_classic (FscV1Layout *layout, const FscShape *shape, int level, int shrink_bits,
                            int step)
{
  *layout = (FscV1Layout){
    .classic = TRUE,
    .root_level = level,
    .min_level = level,
    .shrink_bits = shrink_bits,
    .contrast_bits = CLASSIC_CONTRAST_BITS,
    .n_tiers = 1,
  };
  fit_canvas (layout, shape, 1 << level);
  layout->pools[level][0]
      = make_pool (layout, level, (Window){ step, 1 << level, FSC_POOL_WHOLE, FSC_ISOMETRIES });
}
