#include "codec/io/tags.h"

#include "codec/io/dicom/values.h"

#define MAX_VALUE_CHARACTERS 256

typedef struct
{
  GPtrArray *tags;
  const char *character_set;
} Listing;

static void
tag_free (gpointer data)
{
  FscTag *tag = data;

  g_free (tag->id);
  g_free (tag->name);
  g_free (tag->value);
  g_free (tag);
}

/* Takes `id`. */
static void
add_tag (GPtrArray *tags, int depth, char *id, const char *name, const char *value)
{
  FscTag *tag = g_new (FscTag, 1);
  GString *line = g_string_new (value);

  if (g_utf8_strlen (value, -1) > MAX_VALUE_CHARACTERS)
    {
      g_string_truncate (line, g_utf8_offset_to_pointer (value, MAX_VALUE_CHARACTERS) - value);
      g_string_append (line, "…");
    }
  g_strdelimit (line->str, "\t\r\n\f", ' ');
  *tag = (FscTag){ depth, id, g_strdup (name), g_string_free (line, FALSE) };
  g_ptr_array_add (tags, tag);
}

static void
add_element (int depth, guint32 tag, const char *name, const char *value, gpointer data)
{
  Listing *listing = data;
  g_autofree char *text = fsc_dicom_decode_text (value, listing->character_set);

  add_tag (listing->tags, depth, g_strdup_printf ("(%04X,%04X)", tag >> 16, tag & G_MAXUINT16),
           name, text);
}

static void
add_text (GPtrArray *tags, const char *name, const char *text)
{
  if (text)
    add_tag (tags, 0, g_strdup (""), name, text);
}

static void
add_numbers (GPtrArray *tags, const char *name, const double *numbers, int count)
{
  g_autoptr (GString) line = g_string_new (NULL);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (int i = 0; i < count; i++)
    g_string_append_printf (line, "%s%s", i > 0 ? ", " : "",
                            g_ascii_formatd (text, sizeof text, "%g", numbers[i] + 0.0));
  add_text (tags, name, line->str);
}

static void
list_fields (const FscMeta *meta, GPtrArray *tags)
{
  const FscGeometry *geometry = &meta->geometry;
  g_autofree char *lossy = fsc_meta_describe_lossy (meta);

  add_text (tags, "Description", meta->texts[FSC_TEXT_SERIES_DESCRIPTION]);
  add_text (tags, "Modality", meta->texts[FSC_TEXT_MODALITY]);
  add_text (tags, "Body part", meta->texts[FSC_TEXT_BODY_PART]);
  add_text (tags, "Units", meta->texts[FSC_TEXT_UNITS]);
  add_numbers (tags, "Slope, intercept", (double[]){ meta->slope, meta->intercept }, 2);
  for (guint i = 0; i < meta->windows->len; i++)
    {
      const FscVoi *window = &g_array_index (meta->windows, FscVoi, i);

      add_numbers (tags, "Window centre, width", (double[]){ window->centre, window->width }, 2);
    }
  if (geometry->spacing_kind >= FSC_SPACING_DETECTOR)
    add_numbers (tags, "Spacing x, y (mm)", (double[]){ geometry->spacing_x, geometry->spacing_y },
                 2);
  if (geometry->thickness > 0)
    add_numbers (tags, "Thickness (mm)", &geometry->thickness, 1);
  if (geometry->has_position)
    add_numbers (tags, "Position (mm)", geometry->position, 3);
  if (geometry->has_orientation)
    {
      add_numbers (tags, "Row direction", geometry->along_row, 3);
      add_numbers (tags, "Column direction", geometry->along_column, 3);
    }
  add_text (tags, "Compression", lossy);
  add_text (tags, "Derivation", meta->texts[FSC_TEXT_DERIVATION]);
}

GPtrArray *
fsc_tags_list (const FscMeta *meta)
{
  GPtrArray *tags = g_ptr_array_new_with_free_func (tag_free);
  g_autoptr (FscDicom) dicom
      = meta && meta->attributes ? fsc_dicom_new (meta->attributes, NULL) : NULL;

  if (dicom)
    {
      FscDataset *dataset = fsc_dicom_get_dataset (dicom);
      g_autofree char *character_set
          = fsc_dataset_get_string (dataset, FSC_DCM_SPECIFIC_CHARACTER_SET);

      fsc_dataset_list (dataset, add_element, &(Listing){ tags, character_set });
    }
  else if (meta)
    list_fields (meta, tags);
  return tags;
}
