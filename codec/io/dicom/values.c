#include "codec/io/dicom/values.h"

#include <math.h>

#define MAX_DECIMAL_STRING_LENGTH 16
#define FIRST_PRIVATE_BLOCK 0x10

GStrv
fsc_dataset_get_strings (FscDataset *dataset, guint32 tag)
{
  g_autofree char *text = fsc_dataset_get_string (dataset, tag);

  return g_strsplit (text ? text : "", "\\", -1);
}

GArray *
fsc_dataset_get_numbers (FscDataset *dataset, guint32 tag)
{
  g_auto (GStrv) values = fsc_dataset_get_strings (dataset, tag);
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (double));

  for (char **value = values; *value; value++)
    {
      /* Some devices write numbers in their own locale. A comma can mean nothing else here. */
      char *end, *text = g_strdelimit (g_strstrip (*value), ",", '.');
      double number = g_ascii_strtod (text, &end);

      if (end == text || *end || !isfinite (number))
        break;
      g_array_append_val (numbers, number);
    }
  return numbers;
}

gboolean
fsc_dataset_get_vector (FscDataset *dataset, guint32 tag, double *numbers, int count)
{
  g_autoptr (GArray) found = fsc_dataset_get_numbers (dataset, tag);

  if (found->len < (guint)count)
    return FALSE;
  memcpy (numbers, found->data, count * sizeof *numbers);
  return TRUE;
}

double
fsc_dataset_get_number (FscDataset *dataset, guint32 tag, double fallback)
{
  fsc_dataset_get_vector (dataset, tag, &fallback, 1);
  return fallback;
}

int
fsc_dataset_get_int (FscDataset *dataset, guint32 tag, int fallback)
{
  return (int)fmin (fmax (fsc_dataset_get_number (dataset, tag, fallback), G_MININT), G_MAXINT);
}

gboolean
fsc_dataset_has_code (FscDataset *dataset, guint32 tag, const char *code)
{
  g_autofree char *value = fsc_dataset_get_string (dataset, tag);

  return g_strcmp0 (value, code) == 0;
}

gboolean
fsc_dataset_lists_code (FscDataset *dataset, guint32 tag, const char *code)
{
  g_auto (GStrv) values = fsc_dataset_get_strings (dataset, tag);

  return g_strv_contains ((const char *const *)values, code);
}

/* Takes `count` digits, and any separator that old files put after them; 0 where there are none. */
static int
take_digits (const char **text, int count)
{
  int number = 0;

  if (strspn (*text, G_CSET_DIGITS) < (gsize)count)
    return 0;
  for (int i = 0; i < count; i++)
    number = number * 10 + g_ascii_digit_value (*(*text)++);
  *text += **text == ':';
  return number;
}

static double
take_date (const char **text)
{
  int year = take_digits (text, 4), month = take_digits (text, 2), day = take_digits (text, 2);
  GDate date;

  if (!g_date_valid_dmy (day, month, year))
    return 0;
  g_date_clear (&date, 1);
  g_date_set_dmy (&date, day, month, year);
  return (double)g_date_get_julian (&date) * FSC_SECONDS_PER_DAY;
}

gboolean
fsc_dataset_get_moment (FscDataset *dataset, guint32 date_tag, guint32 time_tag, double *seconds)
{
  g_autofree char *date = fsc_dataset_get_string (dataset, date_tag);
  g_autofree char *time = time_tag ? fsc_dataset_get_string (dataset, time_tag) : NULL;
  const char *text = date ? date : "";
  double moment = take_date (&text);

  if (time_tag)
    text = time ? time : "";
  if (strspn (text, G_CSET_DIGITS) < 2)
    return FALSE;
  for (int unit = 3600; unit > 0; unit /= 60)
    moment += unit * take_digits (&text, 2);
  *seconds = moment + (*text == '.' ? fmin (g_ascii_strtod (text, NULL), 1) : 0);
  return TRUE;
}

guint32
fsc_dataset_find_private (FscDataset *dataset, guint32 tag, const char *creator)
{
  guint32 group = tag & 0xffff0000, block = FIRST_PRIVATE_BLOCK;

  for (; block <= G_MAXUINT8 && fsc_dataset_has (dataset, group | block); block++)
    if (fsc_dataset_has_code (dataset, group | block, creator))
      return tag | block << 8;
  return block == FIRST_PRIVATE_BLOCK ? tag | block << 8 : 0;
}

double
fsc_dataset_get_private_number (FscDataset *dataset, guint32 tag, const char *creator,
                                double fallback)
{
  return fsc_dataset_get_number (dataset, fsc_dataset_find_private (dataset, tag, creator),
                                 fallback);
}

void
fsc_dataset_set_numbers (FscDataset *dataset, guint32 tag, const double *numbers, int count)
{
  g_autoptr (GString) values = g_string_new (NULL);

  for (int i = 0; i < count; i++)
    {
      char text[G_ASCII_DTOSTR_BUF_SIZE];

      /* Adding zero turns -0 into 0. */
      g_ascii_formatd (text, sizeof text, "%.13g", numbers[i] + 0.0);
      if (strlen (text) > MAX_DECIMAL_STRING_LENGTH)
        g_ascii_formatd (text, sizeof text, "%.9g", numbers[i]);
      g_string_append_printf (values, "%s%s", i > 0 ? "\\" : "", text);
    }
  fsc_dataset_set_string (dataset, tag, values->str);
}

void
fsc_dataset_set_number (FscDataset *dataset, guint32 tag, double number)
{
  fsc_dataset_set_numbers (dataset, tag, &number, 1);
}

/* PS3.5 B.2: a UUID as one decimal number under the root 2.25. */
char *
fsc_dicom_make_uid (void)
{
  g_autofree char *uuid = g_uuid_string_random ();
  GString *uid = g_string_new (NULL);
  unsigned __int128 number = 0;

  for (const char *c = uuid; *c; c++)
    if (g_ascii_isxdigit (*c))
      number = number * 16 + g_ascii_xdigit_value (*c);
  for (; number > 0; number /= 10)
    g_string_prepend_c (uid, (char)('0' + number % 10));
  return g_string_free (g_string_prepend (uid, "2.25."), FALSE);
}

char *
fsc_dicom_format_name (const char *name)
{
  g_auto (GStrv) scripts = g_strsplit (name, "=", -1);
  GString *readable = g_string_new (NULL);

  for (char **script = scripts; *script; script++)
    {
      g_auto (GStrv) parts = g_strsplit (*script, "^", -1);
      const char *separators[] = { readable->len > 0 ? " = " : "", ", ", " " };
      int n_written = 0;

      for (char **part = parts; *part; part++)
        if (*g_strstrip (*part))
          {
            g_string_append_printf (readable, "%s%s", separators[MIN (n_written, 2)], *part);
            n_written++;
          }
    }
  return g_string_free (readable, FALSE);
}
