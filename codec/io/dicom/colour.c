/* DICOM's look-up tables, and its colour models as RGB (PS3.3 C.7.6.3.1.2). */
#include <math.h>

#include "codec/io/dicom/pixels.h"

#define MAX_LUT_ENTRIES 65536

/* The share of the full range that luma and chroma take in YBR_PARTIAL, and where luma starts. */
#define PARTIAL_LUMA_RANGE (219.0 / 255)
#define PARTIAL_CHROMA_RANGE (224.0 / 255)
#define PARTIAL_BLACK (16.0 / 255)

enum
{
  SEGMENT_DISCRETE,
  SEGMENT_LINEAR,
};

gboolean
fsc_dicom_read_lut (FscDataset *dataset, guint32 descriptor_tag, GBytes *data, gboolean is_signed,
                    FscLut *lut)
{
  g_autoptr (GBytes) descriptor = fsc_dataset_get_words (dataset, descriptor_tag);

  if (!data || !descriptor || g_bytes_get_size (descriptor) < 3 * sizeof (guint16))
    return FALSE;

  gsize size;
  const guint16 *fields = g_bytes_get_data (descriptor, NULL);
  const guint8 *bytes = g_bytes_get_data (data, &size);
  gsize count = fields[0] ? fields[0] : MAX_LUT_ENTRIES;

  /* Entries of 8 bits come two to a word or one to a word; only the length tells. */
  gboolean is_packed = size < count * sizeof (guint16);

  if (is_packed && (fields[2] > 8 || size < count))
    return FALSE;

  guint16 *entries = g_new (guint16, count);
  guint16 largest = 0;

  for (gsize i = 0; i < count; i++)
    {
      entries[i] = is_packed ? bytes[i] : fsc_load_le16 (bytes + 2 * i);
      largest = MAX (largest, entries[i]);
    }
  lut->first = is_signed ? (gint16)fields[1] : fields[1];
  lut->bits = CLAMP (fields[2], g_bit_storage (largest), 16);
  lut->entries = g_bytes_new_take (entries, count * sizeof *entries);
  return TRUE;
}

/* PS3.3 C.7.9.2. Stops at an indirect segment, and the table is then too short. */
static GBytes *
expand_segments (GBytes *segments)
{
  GByteArray *table = g_byte_array_new ();
  gsize n_words = g_bytes_get_size (segments) / sizeof (guint16);
  const guint16 *words = g_bytes_get_data (segments, NULL);
  guint16 entry = 0;

  for (gsize at = 0; at + 2 < n_words && table->len < MAX_LUT_ENTRIES * sizeof entry;)
    {
      gboolean is_linear = words[at] == SEGMENT_LINEAR;
      gsize length = words[at + 1];
      const guint16 *operands = words + at + 2;
      double start = entry;

      at += 2 + (is_linear ? 1 : length);
      if (at > n_words || (!is_linear && operands[-2] != SEGMENT_DISCRETE))
        break;
      for (gsize i = 0; i < length; i++)
        {
          entry
              = is_linear ? lround (start + (operands[0] - start) * (i + 1) / length) : operands[i];
          g_byte_array_append (table, (const guint8 *)&entry, sizeof entry);
        }
    }
  return g_byte_array_free_to_bytes (table);
}

gboolean
fsc_dicom_read_palette (FscDataset *dataset, gboolean is_signed, FscLut palette[3], GError **error)
{
  /* The tags of green and blue follow those of red. */
  for (int channel = 0; channel < 3; channel++)
    {
      g_autoptr (GBytes) data
          = fsc_dataset_get_words (dataset, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DATA + channel);
      g_autoptr (GBytes) segments = fsc_dataset_get_words (
          dataset, FSC_DCM_SEGMENTED_RED_PALETTE_COLOR_LOOKUP_TABLE_DATA + channel);

      if (!data && segments)
        data = expand_segments (segments);
      if (!fsc_dicom_read_lut (dataset, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DESCRIPTOR + channel,
                               data, is_signed, &palette[channel]))
        {
          while (channel-- > 0)
            g_clear_pointer (&palette[channel].entries, g_bytes_unref);
          return fsc_fail (error, FSC_ERROR_DAMAGED, "The colour palette is missing or incomplete");
        }
    }
  return TRUE;
}

/* A deep entry gives its high byte. */
static int
look_up_colour (const FscLut *lut, int index)
{
  return fsc_lut_look_up (lut, index) >> (lut->bits > 8 ? 8 : 0);
}

static void
apply_palette (const FscDicomPixels *pixels, FscImage *image)
{
  if (pixels->bits_stored <= 8 && pixels->kind == FSC_SAMPLE_UNSIGNED)
    {
      FscColours colours;

      for (int i = 0; i < FSC_PALETTE_SIZE; i++)
        for (int channel = 0; channel < 3; channel++)
          colours.rgb[i][channel] = look_up_colour (&pixels->palette[channel], i);
      fsc_colours_apply (&colours, image);
      return;
    }

  /* The indices are in the red plane, so that comes last. */
  for (int channel = 2; channel >= 0; channel--)
    for (gsize i = 0; i < fsc_shape_get_area (&image->shape); i++)
      fsc_image_get_plane (image, channel)[i]
          = look_up_colour (&pixels->palette[channel], image->samples[i]);
}

/* ITU-R BT.601, with chroma about zero. */
static void
convert_ybr (double luma, double blue, double red, double rgb[3])
{
  rgb[0] = luma + 1.402 * red;
  rgb[1] = luma - 0.344136 * blue - 0.714136 * red;
  rgb[2] = luma + 1.772 * blue;
}

static void
convert_hsv (double hue, double saturation, double value, double rgb[3])
{
  for (int channel = 0; channel < 3; channel++)
    {
      double sector = fmod (5 - 2 * channel + 6 * hue, 6);

      rgb[channel] = value * (1 - saturation * CLAMP (MIN (sector, 4 - sector), 0, 1));
    }
}

/* Samples and colours run from 0 to `peak`. */
static void
convert_pixel (FscColourModel model, const double sample[4], double peak, double rgb[3])
{
  double neutral = (peak + 1) / 2;

  if (model == FSC_MODEL_YBR_FULL)
    convert_ybr (sample[0], sample[1] - neutral, sample[2] - neutral, rgb);
  else if (model == FSC_MODEL_YBR_PARTIAL)
    convert_ybr ((sample[0] - PARTIAL_BLACK * peak) / PARTIAL_LUMA_RANGE,
                 (sample[1] - neutral) / PARTIAL_CHROMA_RANGE,
                 (sample[2] - neutral) / PARTIAL_CHROMA_RANGE, rgb);
  else if (model == FSC_MODEL_HSV)
    convert_hsv (sample[0] / (peak + 1), sample[1] / peak, sample[2], rgb);
  else
    for (int channel = 0; channel < 3; channel++)
      rgb[channel]
          = model == FSC_MODEL_CMYK ? peak - sample[channel] - sample[3] : sample[channel + 1];
}

void
fsc_dicom_convert_colour (const FscDicomPixels *pixels, FscColourModel model, const gint32 *planes,
                          FscImage *image)
{
  gsize area = fsc_shape_get_area (&image->shape);
  double peak = image->shape.highest;

  if (model == FSC_MODEL_PALETTE)
    apply_palette (pixels, image);
  if (model == FSC_MODEL_GREY || model == FSC_MODEL_PALETTE || model == FSC_MODEL_RGB)
    return;
  for (gsize i = 0; i < area; i++)
    {
      double sample[4] = { 0 }, rgb[3];

      for (int plane = 0; plane < pixels->samples_per_pixel; plane++)
        sample[plane] = planes[plane * area + i];
      convert_pixel (model, sample, peak, rgb);
      for (int channel = 0; channel < 3; channel++)
        image->samples[channel * area + i] = (gint32)(CLAMP (rgb[channel], 0, peak) + 0.5);
    }
}
