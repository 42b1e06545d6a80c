#include "codec/analysis/texture.h"

#include "codec/analysis/difference.h"
#include "codec/analysis/grey.h"
#include "codec/analysis/kernels.h"
#include "codec/base/error.h"

#define BORDERS 2

/* The codes of both patterns of one image. */
typedef struct
{
  FscSamples *patterns[FSC_N_PATTERNS];
} Codes;

static void
codes_clear (Codes *codes)
{
  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    g_clear_pointer (&codes->patterns[pattern], fsc_samples_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Codes, codes_clear)

static gboolean
check_size (int width, int height, GError **error)
{
  return MIN (width, height) > BORDERS
         || fsc_fail (error, FSC_ERROR_REQUEST,
                      "An image of %dx%d has no texture: a pattern needs 3x3 pixels", width,
                      height);
}

static FscSamples *
find_pattern (const FscSamples *grey, FscPattern pattern, FscContext *context, GError **error)
{
  FscSampleLayout layout = {
    grey->layout.width - BORDERS, grey->layout.height - BORDERS, 1, grey->layout.stride, 1,
  };
  g_autoptr (FscSamples) codes = fsc_samples_new (&layout, context, error);

  if (!codes || !context->backend->analysis->pattern (context, grey, pattern, codes, error))
    return NULL;
  return g_steal_pointer (&codes);
}

static gboolean
codes_find (Codes *codes, const FscImage *image, const FscRect *region, FscContext *context,
            GError **error)
{
  g_autoptr (FscSamples) grey = fsc_grey_to_samples (image, region, context, error);

  if (!grey)
    return FALSE;
  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    {
      codes->patterns[pattern] = find_pattern (grey, pattern, context, error);
      if (!codes->patterns[pattern])
        return FALSE;
    }
  return TRUE;
}

static FscImage *
bytes_to_image (const FscSamples *samples, GError **error)
{
  FscShape shape = fsc_shape_make (samples->layout.width, samples->layout.height, 1, 8, FALSE);

  return fsc_samples_to_image (samples, &shape, error);
}

FscImage *
fsc_texture_to_codes (const FscImage *image, FscPattern pattern, FscCodeHistogram *histogram,
                      FscContext *context, GError **error)
{
  if (!check_size (image->shape.width, image->shape.height, error))
    return NULL;

  g_autoptr (FscSamples) grey = fsc_grey_to_samples (image, NULL, context, error);
  g_autoptr (FscSamples) codes = grey ? find_pattern (grey, pattern, context, error) : NULL;

  if (!codes
      || (histogram && !context->backend->analysis->count (context, codes, histogram, error)))
    return NULL;
  return bytes_to_image (codes, error);
}

gboolean
fsc_texture_add_image (FscTexture *texture, const FscImage *image, const FscRect *region,
                       FscContext *context, GError **error)
{
  FscRect area = fsc_region_resolve (region, &image->shape);
  g_auto (Codes) codes = { 0 };

  if (!check_size (area.width, area.height, NULL))
    return TRUE;
  if (!codes_find (&codes, image, &area, context, error))
    return FALSE;
  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    if (!context->backend->analysis->count (context, codes.patterns[pattern],
                                            &texture->patterns[pattern], error))
      return FALSE;
  return TRUE;
}

double
fsc_texture_get_distance (const FscTexture *a, const FscTexture *b)
{
  guint64 gaps = 0, codes = 0;

  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    for (int code = 0; code < FSC_PATTERN_CODES; code++)
      {
        guint64 in_a = a->patterns[pattern].counts[code], in_b = b->patterns[pattern].counts[code];

        gaps += MAX (in_a, in_b) - MIN (in_a, in_b);
        codes += in_a + in_b;
      }
  return codes ? (double)gaps / codes : 0;
}

FscImage *
fsc_texture_map_loss (const FscImage *original, const FscImage *other, FscContext *context,
                      GError **error)
{
  const FscShape *shape = &original->shape;
  g_auto (Codes) before = { 0 };
  g_auto (Codes) after = { 0 };

  if (!fsc_pair_check (shape, &other->shape, error)
      || !check_size (shape->width, shape->height, error)
      || !codes_find (&before, original, NULL, context, error)
      || !codes_find (&after, other, NULL, context, error))
    return NULL;

  int columns = fsc_divide_up (shape->width - BORDERS, FSC_LOSS_CELL);
  int rows = fsc_divide_up (shape->height - BORDERS, FSC_LOSS_CELL);
  FscSampleLayout cells = { columns, rows, 1, columns, 1 };
  g_autoptr (FscSamples) loss = fsc_samples_new (&cells, context, error);

  if (!loss
      || !context->backend->analysis->map_loss (context, before.patterns, after.patterns, loss,
                                                error))
    return NULL;
  return bytes_to_image (loss, error);
}
