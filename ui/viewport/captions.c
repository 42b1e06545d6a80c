#include "ui/viewport/captions.h"

#include "ui/study/units.h"

#include <math.h>

#define AXES 3

/* A direction cosine below this, some 14 degrees, earns no letter. */
#define LEAST_LEANING 0.25

/* For each axis of the patient, the letter of its falling and of its rising direction. */
static const char axis_letters[] = "RLAPFH";

/* Adds a line of those of the two texts that are there. */
static void
add_line (GString *caption, const char *first, const char *second)
{
  if (!first && !second)
    return;
  g_string_append_printf (caption, "%s%s%s%s", caption->len ? "\n" : "", first ? first : "",
                          first && second ? " · " : "", second ? second : "");
}

char *
fsc_caption_patient (const FscMeta *meta)
{
  char *const *texts = fsc_meta_or_default (meta)->texts;
  GString *caption = g_string_new (NULL);

  add_line (caption, texts[FSC_TEXT_PATIENT_NAME], NULL);
  add_line (caption, texts[FSC_TEXT_PATIENT_ID], NULL);
  add_line (caption, texts[FSC_TEXT_PATIENT_BIRTH_DATE], texts[FSC_TEXT_PATIENT_SEX]);
  return g_string_free (caption, FALSE);
}

char *
fsc_caption_study (const FscMeta *meta, gboolean personal)
{
  char *const *texts = fsc_meta_or_default (meta)->texts;
  const char *side = texts[FSC_TEXT_LATERALITY];
  g_autofree char *view = texts[FSC_TEXT_VIEW] ? fsc_meta_describe_view (meta) : NULL;
  GString *caption = g_string_new (NULL);

  if (personal)
    {
      add_line (caption, texts[FSC_TEXT_INSTITUTION], NULL);
      add_line (caption, texts[FSC_TEXT_STUDY_DESCRIPTION], texts[FSC_TEXT_STUDY_DATE]);
      add_line (caption, texts[FSC_TEXT_SERIES_DESCRIPTION], NULL);
    }
  add_line (caption, texts[FSC_TEXT_MODALITY], texts[FSC_TEXT_BODY_PART]);
  add_line (caption, view, NULL);
  if (side && !view)
    g_string_append_printf (caption, "%sLaterality %s", caption->len ? "\n" : "", side);
  return g_string_free (caption, FALSE);
}

char *
fsc_caption_slice (const FscImage *image, int index, int count)
{
  const FscGeometry *geometry = &fsc_meta_or_default (image->meta)->geometry;
  GString *caption = g_string_new (NULL);
  double depth_mm;

  if (count > 1)
    g_string_append_printf (caption, "Slice %d of %d\n", index + 1, count);
  if (fsc_geometry_get_depth (geometry, &depth_mm))
    {
      g_string_append_printf (caption, "At %.1f mm", depth_mm);
      if (geometry->thickness > 0)
        g_string_append_printf (caption, ", %s mm thick",
                                fsc_number_format (geometry->thickness).text);
      g_string_append_c (caption, '\n');
    }
  g_string_append_printf (caption, "%d × %d, %d bits", image->shape.width, image->shape.height,
                          fsc_shape_get_bits (&image->shape));
  return g_string_free (caption, FALSE);
}

char *
fsc_caption_cut (FscCut cut, const FscMeta *meta)
{
  static const char *const projections[] = { "maximum", "minimum", "mean" };
  GString *caption = g_string_new (
      cut.plane == FSC_PLANE_ACQUIRED ? NULL : fsc_anatomical_plane_get_name (cut.plane));

  if (cut.thickness > 0)
    g_string_append_printf (caption, "%s%s of %s %s", caption->len ? ", " : "",
                            projections[cut.projection], fsc_number_format (cut.thickness).text,
                            fsc_spacing_get (&fsc_meta_or_default (meta)->geometry).unit);
  caption->str[0] = g_ascii_toupper (caption->str[0]);
  return g_string_free (caption, FALSE);
}

char *
fsc_caption_missing (const FscSeries *series)
{
  int count = fsc_meta_or_default (fsc_series_get_meta (series, 0))->n_missing_files;

  if (count > 0)
    return g_strdup_printf ("Incomplete: %d %s missing", count,
                            count == 1 ? "file is" : "files are");
  return fsc_series_check_complete (series, NULL) ? NULL : g_strdup ("Incomplete series");
}

char *
fsc_caption_window (const FscDisplay *display, double zoom)
{
  if (display->voi_lut)
    return g_strdup_printf ("Zoom %.0f%%\nVOI LUT %d", 100 * zoom, display->voi_lut);
  return g_strdup_printf ("Zoom %.0f%%\nW %s  L %s", 100 * zoom,
                          fsc_number_format (display->window.width).text,
                          fsc_number_format (display->window.centre).text);
}

static void
add_pixel (GString *caption, const char *title, const FscImage *image, int x, int y)
{
  const char *units = fsc_meta_get_text (image->meta, FSC_TEXT_UNITS);
  gsize index = (gsize)y * image->shape.width + x;

  g_string_append_printf (caption, "\n%s ·", title);
  if (fsc_padding_contains (&image->padding, image->samples[index]))
    {
      g_string_append (caption, " padding");
      return;
    }
  for (int channel = 0; channel < image->shape.channels; channel++)
    {
      double stored
          = fsc_image_get_stored (image, index + channel * fsc_shape_get_area (&image->shape));

      g_string_append_printf (caption, "%s %.10g", channel ? "," : "",
                              fsc_meta_rescale (image->meta, stored));
    }
  if (units)
    g_string_append_printf (caption, " %s", units);

  const FscMeta *meta = fsc_meta_or_default (image->meta);
  const char *real_units;
  double stored = fsc_image_get_stored (image, index),
         real = fsc_meta_get_real_value (meta, stored, &real_units);

  if (real != fsc_meta_rescale (meta, stored) || g_strcmp0 (real_units, units) != 0)
    g_string_append_printf (caption, " = %.4g%s%s", real, real_units ? " " : "",
                            real_units ? real_units : "");
}

char *
fsc_caption_probe (const char *const names[2], const FscSlice *slice, int x, int y)
{
  GString *caption = g_string_new (NULL);

  g_string_append_printf (caption, "Pixel %d, %d", x, y);
  if (slice->original)
    add_pixel (caption, names[0], slice->original, x, y);
  if (slice->reconstruction)
    add_pixel (caption, names[1], slice->reconstruction, x, y);
  return g_string_free (caption, FALSE);
}

char *
fsc_caption_block (const FscBlockInfo *block, int slice)
{
  static const char *const isometries[] = {
    "Not turned",
    "Mirrored left to right",
    "Mirrored top to bottom",
    "Turned 180°",
    "Mirrored in the falling diagonal",
    "Turned 90° clockwise",
    "Turned 90° anticlockwise",
    "Mirrored in the rising diagonal",
  };
  GString *caption = g_string_new (NULL);

  if (block->slice_offset != 0)
    g_string_append_printf (caption, "From slice %d\nContrast %.2f",
                            slice + block->slice_offset + 1, block->contrast);
  else if (block->domain.width > 0)
    g_string_append_printf (caption, "%s\nContrast %.2f", isometries[block->isometry],
                            block->contrast);
  else
    g_string_append (caption, "No map");
  if (block->n_domains > 1)
    g_string_append_printf (caption, "\nAnd %d more domain%s", block->n_domains - 1,
                            block->n_domains > 2 ? "s" : "");
  if (block->cosine_terms > 0)
    g_string_append_printf (caption, "\nPlus %d DCT coefficient%s", block->cosine_terms,
                            block->cosine_terms > 1 ? "s" : "");
  else
    g_string_append (caption, "\nNo DCT coefficients");
  return g_string_free (caption, FALSE);
}

/* The strongest axis first. */
static char *
name_vector (double vector[AXES])
{
  GString *letters = g_string_new (NULL);

  for (;;)
    {
      int best = 0;

      for (int axis = 1; axis < AXES; axis++)
        if (fabs (vector[axis]) > fabs (vector[best]))
          best = axis;
      if (!(fabs (vector[best]) >= LEAST_LEANING))
        return g_string_free (letters, FALSE);
      g_string_append_c (letters, axis_letters[2 * best + (vector[best] > 0)]);
      vector[best] = 0;
    }
}

/* Empty for letters that are not those of a human body, whose opposites are unknown. */
static char *
name_opposite (const char *letters)
{
  char *opposite = g_strdup (letters[strspn (letters, axis_letters)] ? "" : letters);

  for (char *letter = opposite; *letter; letter++)
    *letter = axis_letters[(strchr (axis_letters, *letter) - axis_letters) ^ 1];
  return opposite;
}

char *
fsc_caption_direction (const FscMeta *meta, double dx, double dy)
{
  const FscGeometry *geometry = &fsc_meta_or_default (meta)->geometry;

  if (geometry->has_orientation)
    {
      double vector[AXES];

      for (int axis = 0; axis < AXES; axis++)
        vector[axis]
            = (dx * geometry->along_row[axis] + dy * geometry->along_column[axis]) / hypot (dx, dy);
      return name_vector (vector);
    }

  gboolean across = fabs (dx) > fabs (dy);
  const char *letters
      = fsc_meta_get_text (meta, across ? FSC_TEXT_ROW_LETTERS : FSC_TEXT_COLUMN_LETTERS);

  if (!letters)
    return g_strdup ("");
  return (across ? dx : dy) > 0 ? g_strdup (letters) : name_opposite (letters);
}
