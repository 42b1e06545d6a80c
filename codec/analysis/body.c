#include "codec/analysis/body.h"

#include "codec/image/meta.h"

#define AIR_HU (-500)
#define DARK_SHARE 0.1
/* The dark band is air where it holds this many times the pixels of the next band. */
#define PEAK_FACTOR 3
/* Left out at each end of the histogram, so that stray pixels do not set the range. */
#define OUTLIER_SHARE 0.005

enum
{
  OUTSIDE,
  INSIDE,
  DARK, /* inside, unless the fill reaches it */
};

/* From 0 for the darkest sample that the shape allows; of colour, the brightest channel. */
static int
get_brightness (const FscImage *image, gboolean inverted, gsize pixel)
{
  const FscShape *shape = &image->shape;
  int sample = shape->lowest;

  for (int channel = 0; channel < shape->channels; channel++)
    sample = MAX (sample, fsc_image_get_plane (image, channel)[pixel]);
  sample = MIN (sample, shape->highest);
  return inverted ? shape->highest - sample : sample - shape->lowest;
}

/* The least brightness that is not air; 0 where there is no air. */
static int
find_threshold (const FscImage *image, gboolean inverted)
{
  int levels = image->shape.highest - image->shape.lowest + 1;
  g_autofree gsize *below = g_new0 (gsize, levels + 1);

  for (gsize i = 0; i < fsc_shape_get_area (&image->shape); i++)
    if (!fsc_padding_contains (&image->padding, image->samples[i]))
      below[get_brightness (image, inverted, i) + 1]++;
  for (int level = 0; level < levels; level++)
    below[level + 1] += below[level];

  gsize outliers = below[levels] * OUTLIER_SHARE;
  int darkest = 0, brightest = levels - 1;

  while (darkest < brightest && below[darkest + 1] <= outliers)
    darkest++;
  while (darkest < brightest && below[levels] - below[brightest] <= outliers)
    brightest--;

  int band = (brightest - darkest) * DARK_SHARE + 1;
  int threshold = darkest + band;
  gsize next_band = below[MIN (threshold + band, levels)] - below[threshold];

  return below[threshold] > PEAK_FACTOR * next_band ? threshold : 0;
}

static void
classify (const FscImage *image, guint8 *mask)
{
  const FscMeta *meta = fsc_meta_or_default (image->meta);
  gboolean is_hounsfield = g_strcmp0 (meta->texts[FSC_TEXT_UNITS], "HU") == 0;
  int threshold = is_hounsfield ? 0 : find_threshold (image, meta->inverted);

  for (gsize i = 0; i < fsc_shape_get_area (&image->shape); i++)
    if (fsc_padding_contains (&image->padding, image->samples[i]))
      mask[i] = OUTSIDE;
    else if (is_hounsfield)
      mask[i] = fsc_meta_rescale_sample (meta, image->samples[i]) < AIR_HU ? DARK : INSIDE;
    else
      mask[i] = get_brightness (image, meta->inverted, i) < threshold ? DARK : INSIDE;
}

guint8 *
fsc_body_find (const FscImage *image)
{
  gsize width = image->shape.width, area = fsc_shape_get_area (&image->shape);
  guint8 *mask = g_malloc0 (area);
  /* A pixel enters the stack as it turns OUTSIDE, and so only once. */
  g_autofree guint32 *stack = g_new (guint32, area);
  gsize depth = 0;

  classify (image, mask);
  for (gsize y = 0, i = 0; i < area; y++)
    for (gsize x = 0; x < width; x++, i++)
      {
        gboolean at_edge = x == 0 || x == width - 1 || y == 0 || i + width >= area;

        if (mask[i] == OUTSIDE || (mask[i] == DARK && at_edge))
          {
            mask[i] = OUTSIDE;
            stack[depth++] = i;
          }
      }
  while (depth > 0)
    {
      /* A step past the end of a row lands on the edge, where nothing is DARK any more. */
      gsize i = stack[--depth];
      const gsize neighbours[] = { i - 1, i + 1, i - width, i + width };

      for (gsize n = 0; n < G_N_ELEMENTS (neighbours); n++)
        if (neighbours[n] < area && mask[neighbours[n]] == DARK)
          {
            mask[neighbours[n]] = OUTSIDE;
            stack[depth++] = neighbours[n];
          }
    }
  for (gsize i = 0; i < area; i++)
    mask[i] = mask[i] != OUTSIDE;
  return mask;
}
