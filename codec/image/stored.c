/* The residual is each unconverted sample less its prediction from the RGB, as deflated 16-bit
 * words; docs/metadata.md gives the predictions. */
#include "codec/image/stored.h"

#include "codec/base/error.h"
#include "codec/image/deflate.h"

#define MAX_RESIDUAL_BYTES (128 << 20) /* of a series: half of what packed metadata may hold */
#define HASH_BITS 16

typedef struct
{
  const FscImage *rgb;
  gboolean has_indices;
  guint16 latest_index[1 << HASH_BITS]; /* by a hash of the colour */
} Predictor;

static Predictor *
predictor_new (const FscImage *rgb)
{
  Predictor *predictor = g_new0 (Predictor, 1);

  predictor->rgb = rgb;
  predictor->has_indices = rgb->meta->unconverted == FSC_UNCONVERTED_INDICES;
  return predictor;
}

static guint16 *
find_latest_index (Predictor *predictor, gsize pixel)
{
  guint32 colour = 0;

  for (int channel = 0; channel < predictor->rgb->shape.channels; channel++)
    colour = colour << 8 | (guint8)fsc_image_get_plane (predictor->rgb, channel)[pixel];
  return &predictor->latest_index[colour * 0x9e3779b1U >> (32 - HASH_BITS)];
}

static guint16
predict (Predictor *predictor, int plane, gsize pixel)
{
  /* ITU-R BT.601, times 65536. */
  static const gint64 weights[3][3]
      = { { 19595, 38470, 7471 }, { -11058, -21710, 32768 }, { 32768, -27439, -5329 } };

  if (predictor->has_indices)
    return *find_latest_index (predictor, pixel);

  gint64 sum
      = 32768 + (plane > 0 ? (predictor->rgb->shape.highest + 1) * G_GINT64_CONSTANT (32768) : 0);

  for (int channel = 0; channel < 3; channel++)
    sum += weights[plane][channel] * fsc_image_get_plane (predictor->rgb, channel)[pixel];
  return sum >> 16;
}

static void
learn (Predictor *predictor, gsize pixel, guint16 sample)
{
  if (predictor->has_indices)
    *find_latest_index (predictor, pixel) = sample;
}

static GBytes *
make_residual (const FscImage *image, GError **error)
{
  const FscImage *unconverted = image->unconverted;
  gsize area = fsc_shape_get_area (&image->shape),
        count = fsc_shape_get_n_samples (&unconverted->shape);
  g_autofree Predictor *predictor = predictor_new (image);
  g_autofree guint16 *words = g_try_new (guint16, count);

  if (!words)
    {
      fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory for an image of this size");
      return NULL;
    }
  for (gsize i = 0; i < count; i++)
    {
      words[i] = unconverted->samples[i] - predict (predictor, i / area, i % area);
      learn (predictor, i % area, unconverted->samples[i]);
    }
  return fsc_meta_deflate (words, count * sizeof *words);
}

gboolean
fsc_image_keep_unconverted (FscImage *image, int channels, int bits, gboolean is_signed,
                            GError **error)
{
  FscShape shape
      = fsc_shape_make (image->shape.width, image->shape.height, channels, bits, is_signed);

  image->unconverted = fsc_image_new (&shape, error);
  if (image->unconverted)
    memcpy (image->unconverted->samples, image->samples,
            fsc_shape_get_n_samples (&shape) * sizeof (gint32));
  return image->unconverted != NULL;
}

FscImage *
fsc_image_restore_unconverted (const FscImage *image, GError **error)
{
  if (image->unconverted)
    return fsc_image_ref (image->unconverted);

  GBytes *residual = image->meta->unconverted_residual;
  FscShape shape
      = fsc_shape_make (image->shape.width, image->shape.height,
                        image->meta->unconverted == FSC_UNCONVERTED_INDICES ? 1 : 3, 16, FALSE);
  gsize area = fsc_shape_get_area (&shape), count = fsc_shape_get_n_samples (&shape);
  g_autoptr (GBytes) plain
      = residual ? fsc_meta_inflate (residual, count * sizeof (guint16)) : NULL;

  if (!plain || g_bytes_get_size (plain) != count * sizeof (guint16)
      || image->shape.channels < shape.channels)
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "The kept palette indices or YBR samples are damaged");
      return NULL;
    }

  const guint16 *words = g_bytes_get_data (plain, NULL);
  g_autofree Predictor *predictor = predictor_new (image);
  FscImage *restored = fsc_image_new (&shape, error);

  for (gsize i = 0; restored && i < count; i++)
    {
      restored->samples[i] = (guint16)(words[i] + predict (predictor, i / area, i % area));
      learn (predictor, i % area, restored->samples[i]);
    }
  return restored;
}

static gboolean
needs_residual (const FscMeta *meta)
{
  return meta && meta->unconverted != FSC_UNCONVERTED_NONE && !meta->unconverted_residual;
}

static FscMeta *
add_residual (FscSeries *series, int index, GError **error)
{
  g_autoptr (FscImage) image = fsc_series_read (series, index, error);

  if (!image)
    return NULL;

  g_autoptr (FscMeta) meta = fsc_meta_copy (image->meta);

  g_return_val_if_fail (image->unconverted, NULL);
  meta->unconverted_residual = make_residual (image, error);
  return meta->unconverted_residual ? g_steal_pointer (&meta) : NULL;
}

FscSeries *
fsc_series_new_lossless (FscSeries *series, const FscProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);
  int n_frames = fsc_series_get_n_frames (series);
  gsize total = 0;

  for (int i = 0; i < n_frames; i++)
    {
      FscMeta *meta = fsc_series_get_meta (series, i);

      if (!needs_residual (meta))
        {
          g_ptr_array_add (metas, fsc_meta_ref (meta));
          continue;
        }
      if (!fsc_progress_report (progress, (double)i / n_frames, error))
        return NULL;
      meta = add_residual (series, i, error);
      if (!meta)
        return NULL;
      g_ptr_array_add (metas, meta);
      total += g_bytes_get_size (meta->unconverted_residual);
      if (total > MAX_RESIDUAL_BYTES)
        {
          fsc_fail (
              error, FSC_ERROR_LIMIT,
              "The palette indices or YBR samples of this series need more than %d MiB beside its "
              "colours; keep it byte for byte, with --exact",
              MAX_RESIDUAL_BYTES >> 20);
          return NULL;
        }
    }
  if (total == 0)
    return fsc_series_ref (series);
  return fsc_series_new_mapped (series, &(FscSeriesMap){ .metas = (FscMeta **)metas->pdata });
}

char *
fsc_series_warn_of_conversion (const FscSeries *series, gboolean is_stripped)
{
  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, i));

      if (meta->unconverted != FSC_UNCONVERTED_NONE && is_stripped)
        return g_strdup_printf (
            "The colours are exact, but their %s were left out with the metadata.",
            meta->unconverted == FSC_UNCONVERTED_INDICES ? "palette indices" : "YBR samples");
      if (meta->unconverted == FSC_UNCONVERTED_NONE && meta->colour_model)
        return g_strdup_printf ("The source's %s samples are kept as the colours that they decode "
                                "to: only encode --exact keeps the samples themselves.",
                                meta->colour_model);
    }
  return NULL;
}
