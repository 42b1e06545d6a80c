#include "app/cli/arguments.h"

#include <math.h>

gboolean
fsc_fail_usage (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
fsc_split_numbers (const char *text, const char *separator, guint count, double *numbers)
{
  g_auto (GStrv) words = g_strsplit (text, separator, -1);

  if (g_strv_length (words) != count)
    return FALSE;
  for (guint i = 0; i < count; i++)
    {
      char *end;

      numbers[i] = g_ascii_strtod (g_strstrip (words[i]), &end);
      if (end == words[i] || *end || !isfinite (numbers[i]))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_whole (double number, double least, double most)
{
  return number >= least && number <= most && number == floor (number);
}

gboolean
fsc_parse_whole (const char *option, const char *text, int least, int most, int *value,
                 GError **error)
{
  double number;

  if (!text)
    return TRUE;
  if (!fsc_split_numbers (text, ",", 1, &number) || !is_whole (number, least, most))
    return fsc_fail_usage (error, "%s takes a whole number from %d to %d, not \"%s\"", option,
                           least, most, text);
  *value = number;
  return TRUE;
}

gboolean
fsc_parse_positive (const char *option, const char *text, double most, double *value,
                    GError **error)
{
  if (text && !(fsc_split_numbers (text, ",", 1, value) && *value > 0))
    return fsc_fail_usage (error, "%s takes a number above 0, not \"%s\"", option, text);
  if (text && *value > most)
    return fsc_fail_usage (error, "%s takes at most %g, not %s", option, most, text);
  return TRUE;
}

gboolean
fsc_parse_choice (const char *option, const char *text, const char *const *choices, int *value,
                  GError **error)
{
  if (!text)
    return TRUE;
  for (int i = 0; choices[i]; i++)
    if (g_str_equal (text, choices[i]))
      {
        *value = i;
        return TRUE;
      }

  g_autofree char *list = g_strjoinv ("|", (char **)choices);

  return fsc_fail_usage (error, "%s takes %s, not \"%s\"", option, list, text);
}

gboolean
fsc_parse_rect (const char *option, const char *text, FscRect *value, GError **error)
{
  double numbers[4];

  if (!text)
    return TRUE;
  if (!fsc_split_numbers (text, ",", 4, numbers) || !is_whole (numbers[0], 0, G_MAXINT)
      || !is_whole (numbers[1], 0, G_MAXINT) || !is_whole (numbers[2], 1, G_MAXINT)
      || !is_whole (numbers[3], 1, G_MAXINT))
    return fsc_fail_usage (error,
                           "%s takes X,Y,W,H in whole pixels, with X and Y from 0 and W and H "
                           "from 1, not \"%s\"",
                           option, text);
  *value = (FscRect){ numbers[0], numbers[1], numbers[2], numbers[3] };
  return TRUE;
}

gboolean
fsc_parse_window (const char *text, double *centre, double *width, GError **error)
{
  double numbers[2];

  if (!text)
    return TRUE;
  if (!fsc_split_numbers (text, ",", 2, numbers) || numbers[1] <= 0)
    return fsc_fail_usage (error, "--window takes a centre and a width above 0, as C,W, not \"%s\"",
                           text);
  *centre = numbers[0];
  *width = numbers[1];
  return TRUE;
}

gboolean
fsc_parse_shard (const char *text, int *shard, int *shards, GError **error)
{
  double numbers[2];

  if (!text)
    return TRUE;
  if (!fsc_split_numbers (text, "/", 2, numbers) || !is_whole (numbers[1], 1, G_MAXINT)
      || !is_whole (numbers[0], 1, numbers[1]))
    return fsc_fail_usage (error, "--shard takes K/N, with K from 1 to N, not \"%s\"", text);
  *shard = numbers[0];
  *shards = numbers[1];
  return TRUE;
}
