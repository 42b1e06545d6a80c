#include "codec/analysis/fidelity.h"

#include "codec/analysis/body.h"
#include "codec/analysis/rescale.h"
#include "codec/backend/picture.h"

#include <math.h>

typedef struct
{
  const FscImage *original, *other;
  const FscImage *original_shown, *other_shown;
  FscRect area;
} Frames;

/* `mask` is NULL for all pixels. */
static FscFidelitySums
sum_errors (const Frames *frames, const guint8 *mask)
{
  const FscImage *original = frames->original, *other = frames->other;
  const FscMeta *other_meta = fsc_rescale_choose (original->meta, other->meta);
  const FscShape *shape = &original->shape;
  const FscRect *area = &frames->area;
  FscFidelitySums sums = { .windowed.peak = G_MAXUINT8 };

  for (int channel = 0; channel < shape->channels; channel++)
    for (int y = area->y; y < area->y + area->height; y++)
      for (int x = area->x; x < area->x + area->width; x++)
        {
          gsize pixel = (gsize)y * shape->width + x;
          gsize i = channel * fsc_shape_get_area (shape) + pixel;

          if (mask && !mask[pixel])
            continue;

          double gap = fabs (fsc_meta_rescale (original->meta, fsc_image_get_stored (original, i))
                             - fsc_meta_rescale (other_meta, fsc_image_get_stored (other, i)));
          int levels = abs (frames->original_shown->samples[i] - frames->other_shown->samples[i]);

          if (!isfinite (gap))
            continue;
          sums.squared_error += gap * gap;
          sums.largest_error = MAX (sums.largest_error, gap);
          sums.windowed.samples++;
          sums.windowed.squared_error += levels * levels;
          sums.windowed.largest_error = MAX (sums.windowed.largest_error, levels);
        }
  return sums;
}

static void
add_sums (FscFidelitySums *total, const FscFidelitySums *part)
{
  total->squared_error += part->squared_error;
  total->largest_error = MAX (total->largest_error, part->largest_error);
  fsc_difference_add (&total->windowed, &part->windowed);
  total->ssim.sum += part->ssim.sum;
  total->ssim.windows += part->ssim.windows;
}

gboolean
fsc_fidelity_add_pair (FscFidelity *fidelity, const FscImage *original, const FscImage *other,
                       const FscRect *region, const FscDisplay *display, FscContext *context,
                       GError **error)
{
  FscRect area = fsc_region_resolve (region, &original->shape);

  if (!fsc_pair_check (&original->shape, &other->shape, error)
      || !fsc_region_check (&area, &original->shape, error))
    return FALSE;

  g_autofree guint8 *levels = fsc_display_make_table (display, &original->shape, original->meta);
  g_autoptr (FscImage) a = fsc_rescale_to_screen (original, original, levels, error);
  g_autoptr (FscImage) b = a ? fsc_rescale_to_screen (original, other, levels, error) : NULL;

  if (!b)
    return FALSE;

  Frames frames = { original, other, a, b, area };
  g_autofree guint8 *body = fsc_body_find (original);
  FscFidelitySums sums = sum_errors (&frames, body);
  gboolean has_body = sums.windowed.samples > 0;

  if (!has_body)
    sums = sum_errors (&frames, NULL);
  fsc_ssim_add_pair (&sums.ssim, a, b, &area, has_body ? body : NULL, context);
  /* A body that lies wholly along the edge is the centre of no window. */
  if (sums.ssim.windows == 0)
    fsc_ssim_add_pair (&sums.ssim, a, b, &area, NULL, context);
  add_sums (has_body ? &fidelity->body : &fidelity->empty_frames, &sums);
  fidelity->samples += (guint64)area.width * area.height * original->shape.channels;
  return TRUE;
}

void
fsc_fidelity_add (FscFidelity *total, const FscFidelity *part)
{
  add_sums (&total->body, &part->body);
  add_sums (&total->empty_frames, &part->empty_frames);
  total->samples += part->samples;
}

FscHeadline
fsc_fidelity_get_headline (const FscFidelity *fidelity)
{
  const FscFidelitySums *sums
      = fidelity->body.windowed.samples > 0 ? &fidelity->body : &fidelity->empty_frames;

  return (FscHeadline){
    .rms_error = sqrt (sums->squared_error / MAX (sums->windowed.samples, 1)),
    .largest_error = sums->largest_error,
    .windowed_psnr = fsc_difference_get_psnr (&sums->windowed),
    .windowed_ssim = fsc_ssim_get_mean (&sums->ssim),
    .area_share = (double)sums->windowed.samples / MAX (fidelity->samples, 1),
  };
}

char *
fsc_headline_format_error (double error)
{
  return g_strdup_printf (error >= 100 ? "%.0f" : "%.3g", error);
}

char *
fsc_headline_describe_area (const FscHeadline *headline)
{
  if (headline->area_share == 1)
    return g_strdup ("all pixels");
  return g_strdup_printf ("the body, %.0f%% of the pixels",
                          CLAMP (100 * headline->area_share, 1, 99));
}
