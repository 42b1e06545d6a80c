#include "codec/io/samples.h"

#include <math.h>

#include "codec/image/meta.h"

/* Up to here a float holds every whole number. */
#define FLOAT_WHOLE_LIMIT (1 << 24)

FscSampleType
fsc_sample_type_choose (const FscShape *shape, const FscMeta *meta)
{
  const FscQuantiser *quantiser = &fsc_meta_or_default (meta)->quantiser;
  double lowest = fsc_quantiser_restore (quantiser, shape->lowest);
  double highest = fsc_quantiser_restore (quantiser, shape->highest);
  double largest = MAX (-lowest, highest);
  FscSampleKind kind = lowest < 0 ? FSC_SAMPLE_SIGNED : FSC_SAMPLE_UNSIGNED;

  if (!quantiser->present)
    {
      gboolean fits_byte = lowest >= G_MININT8 && highest <= (lowest < 0 ? G_MAXINT8 : G_MAXUINT8);

      return (FscSampleType){ kind, fits_byte ? 1 : 2 };
    }
  if (!quantiser->is_float)
    return (FscSampleType){ kind, 4 };

  gboolean fits_float = largest <= (quantiser->exact ? FLOAT_WHOLE_LIMIT : G_MAXFLOAT);

  return (FscSampleType){ FSC_SAMPLE_FLOAT, fits_float ? 4 : 8 };
}

FscSampleType
fsc_sample_type_choose_rescaled (const FscShape *shape, const FscMeta *meta)
{
  FscSampleType stored = fsc_sample_type_choose (shape, meta);

  return (FscSampleType){ FSC_SAMPLE_FLOAT, stored.kind == FSC_SAMPLE_FLOAT
                                                ? stored.bytes
                                                : MAX (2 * stored.bytes, 4) };
}

void
fsc_samples_swap (void *samples, int bytes, gsize count)
{
  guint8 *sample = samples;

  for (gsize i = 0; i < count; i++, sample += bytes)
    for (int low = 0, high = bytes - 1; low < high; low++, high--)
      {
        guint8 kept = sample[low];

        sample[low] = sample[high];
        sample[high] = kept;
      }
}

typedef union
{
  guint32 u32;
  gint32 i32;
  guint64 u64;
  gint64 i64;
  float f32;
  double f64;
} WideSample;

static double
load_wide (FscSampleType type, const guint8 *raw)
{
  WideSample sample = { .u64 = 0 };

  memcpy (&sample, raw, type.bytes);
  if (type.kind == FSC_SAMPLE_FLOAT)
    return type.bytes == 4 ? sample.f32 : sample.f64;
  if (type.kind == FSC_SAMPLE_SIGNED)
    return type.bytes == 4 ? sample.i32 : (double)sample.i64;
  return type.bytes == 4 ? sample.u32 : (double)sample.u64;
}

static void
store_wide (FscSampleType type, double value, guint8 *raw)
{
  WideSample sample;

  if (type.bytes == 8 && type.kind == FSC_SAMPLE_SIGNED)
    sample.i64 = fmin (fmax (round (value), -0x1p63), nextafter (0x1p63, 0));
  else if (type.bytes == 8 && type.kind == FSC_SAMPLE_UNSIGNED)
    sample.u64 = fmin (fmax (round (value), 0), nextafter (0x1p64, 0));
  else if (type.bytes == 8)
    sample.f64 = value;
  else if (type.kind == FSC_SAMPLE_FLOAT)
    sample.f32 = value;
  else if (type.kind == FSC_SAMPLE_SIGNED)
    sample.i32 = fmin (fmax (round (value), G_MININT32), G_MAXINT32);
  else
    sample.u32 = fmin (fmax (round (value), 0), G_MAXUINT32);
  memcpy (raw, &sample, type.bytes);
}

void
fsc_samples_unpack (FscSampleType type, const void *raw, gsize stride, gsize count, FscImage *image,
                    gsize first)
{
  const guint8 *bytes = raw;
  gsize stride_bytes = stride * type.bytes;
  gint32 *samples = image->samples + first;

  if (fsc_sample_type_is_wide (type))
    {
      for (gsize i = 0; i < count; i++)
        image->values[first + i] = load_wide (type, bytes + i * stride_bytes);
      return;
    }

  /* Flipping the sign bit and taking it away again extends the sign. */
  int sign = type.kind == FSC_SAMPLE_SIGNED ? 1 << (8 * type.bytes - 1) : 0;

  if (type.bytes == 1)
    for (gsize i = 0; i < count; i++)
      samples[i] = (bytes[i * stride_bytes] ^ sign) - sign;
  else
    for (gsize i = 0; i < count; i++)
      {
        guint16 word;

        memcpy (&word, bytes + i * stride_bytes, sizeof word);
        samples[i] = (word ^ sign) - sign;
      }
}

static gsize
find_row (const FscShape *shape, int channel, int y)
{
  return ((gsize)channel * shape->height + y) * shape->width;
}

void
fsc_samples_unpack_row (FscSampleType type, const void *raw, int stride, FscImage *image, int y)
{
  const FscShape *shape = &image->shape;

  for (int channel = 0; channel < shape->channels; channel++)
    fsc_samples_unpack (type, (const guint8 *)raw + (gsize)channel * type.bytes, stride,
                        shape->width, image, find_row (shape, channel, y));
}

void
fsc_samples_pack_row (FscSampleType type, const FscImage *image, int y, void *raw)
{
  const FscShape *shape = &image->shape;

  for (int channel = 0; channel < shape->channels; channel++)
    for (gsize x = 0, row = find_row (shape, channel, y); x < (gsize)shape->width; x++)
      {
        guint8 *target = (guint8 *)raw + (x * shape->channels + channel) * type.bytes;
        guint16 word = image->samples[row + x];

        if (type.bytes == 1)
          *target = word;
        else if (type.bytes == 2)
          memcpy (target, &word, sizeof word);
        else
          store_wide (type, fsc_image_get_stored (image, row + x), target);
      }
}

void
fsc_samples_pack_rescaled_row (FscSampleType type, const FscImage *image, int y, void *raw)
{
  for (gsize x = 0, row = find_row (&image->shape, 0, y); x < (gsize)image->shape.width; x++)
    store_wide (type, fsc_meta_rescale (image->meta, fsc_image_get_stored (image, row + x)),
                (guint8 *)raw + x * type.bytes);
}

void
fsc_samples_unpack_offset_row (const guint8 *raw, int bytes, FscImage *image, int y)
{
  const FscShape shape = image->shape;

  for (int channel = 0; channel < shape.channels; channel++)
    {
      gint32 *row = image->samples + find_row (&shape, channel, y);

      for (gsize x = 0; x < (gsize)shape.width; x++)
        {
          const guint8 *source = raw + (x * shape.channels + channel) * bytes;

          row[x] = shape.lowest + (bytes == 1 ? source[0] : source[0] << 8 | source[1]);
        }
    }
}

void
fsc_samples_pack_offset_row (const FscImage *image, int y, int channels, int bytes, guint8 *raw)
{
  const FscShape shape = image->shape;

  for (int channel = 0; channel < channels; channel++)
    {
      const gint32 *row = image->samples + find_row (&shape, channel % shape.channels, y);

      for (gsize x = 0; x < (gsize)shape.width; x++)
        {
          guint8 *target = raw + (x * channels + channel) * bytes;
          guint value = row[x] - shape.lowest;

          target[0] = value >> 8;
          target[bytes - 1] = value;
        }
    }
}

int
fsc_samples_get_packed (const guint8 *row, gsize index, int bits)
{
  gsize end_bit = (index + 1) * bits;
  guint32 window = 0;

  for (gsize byte = index * bits / 8; byte * 8 < end_bit; byte++)
    window = window << 8 | row[byte];
  return (window >> (-end_bit % 8)) & ((1 << bits) - 1);
}

int
fsc_colours_count_channels (const FscColours *colours)
{
  for (int i = 0; i < FSC_PALETTE_SIZE; i++)
    if (colours->rgb[i][0] != colours->rgb[i][1] || colours->rgb[i][0] != colours->rgb[i][2])
      return 3;
  return 1;
}

void
fsc_colours_apply (const FscColours *colours, FscImage *image)
{
  gsize area = fsc_shape_get_area (&image->shape);
  FscPalette *kept = g_malloc (sizeof *kept + area);

  memcpy (kept->colours, colours->rgb, sizeof kept->colours);
  for (gsize i = 0; i < area; i++)
    kept->indices[i] = image->samples[i];
  for (int channel = 0; channel < image->shape.channels; channel++)
    {
      gint32 *plane = fsc_image_get_plane (image, channel);

      for (gsize i = 0; i < area; i++)
        plane[i] = kept->colours[kept->indices[i]][channel];
    }
  if (image->shape.channels == 3)
    image->palette = kept;
  else
    g_free (kept);
}
