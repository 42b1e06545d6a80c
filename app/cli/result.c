#include "app/cli/result.h"

#include <math.h>

#define NOTICES "notices"
#define LABEL_COLUMNS 18

/* Up to here a double holds every whole number. */
#define LARGEST_WHOLE 0x1p53

void
fsc_result_set_text (JsonObject *result, const char *key, const char *text)
{
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;

  if (valid)
    json_object_set_string_member (result, key, valid);
}

void
fsc_result_set_number (JsonObject *result, const char *key, double number)
{
  if (!isfinite (number))
    json_object_set_null_member (result, key);
  else if (number == floor (number) && fabs (number) <= LARGEST_WHOLE)
    json_object_set_int_member (result, key, (gint64)number);
  else
    json_object_set_double_member (result, key, number);
}

void
fsc_result_set_size (JsonObject *result, const FscShape *shape, int frames)
{
  json_object_set_int_member (result, "width", shape->width);
  json_object_set_int_member (result, "height", shape->height);
  json_object_set_int_member (result, "frames", frames);
  json_object_set_int_member (result, "channels", shape->channels);
}

static JsonArray *
require_notices (JsonObject *result)
{
  if (!json_object_has_member (result, NOTICES))
    json_object_set_array_member (result, NOTICES, json_array_new ());
  return json_object_get_array_member (result, NOTICES);
}

void
fsc_result_add_notice (JsonObject *result, const char *notice)
{
  g_autofree char *valid = g_utf8_make_valid (notice, -1);
  JsonArray *notices = require_notices (result);

  for (guint i = 0; i < json_array_get_length (notices); i++)
    if (g_str_equal (json_array_get_string_element (notices, i), valid))
      return;
  json_array_add_string_element (notices, valid);
}

void
fsc_result_take_notices (JsonObject *result, GStrv notices)
{
  for (char **notice = notices; *notice; notice++)
    fsc_result_add_notice (result, *notice);
  g_strfreev (notices);
}

void
fsc_result_pass_up_notices (JsonObject *result, JsonObject *row, const char *path)
{
  JsonArray *notices = fsc_result_get_notices (row);
  g_autofree char *name = g_filename_display_name (path);

  for (guint i = 0; notices && i < json_array_get_length (notices); i++)
    {
      g_autofree char *notice
          = g_strdup_printf ("%s: %s", name, json_array_get_string_element (notices, i));

      json_array_add_string_element (require_notices (result), notice);
    }
}

void
fsc_result_set_list (JsonObject *result, const char *key, const GPtrArray *texts)
{
  JsonArray *list = json_array_sized_new (texts->len);

  for (guint i = 0; i < texts->len; i++)
    {
      g_autofree char *valid = g_utf8_make_valid (texts->pdata[i], -1);

      json_array_add_string_element (list, valid);
    }
  json_object_set_array_member (result, key, list);
}

JsonArray *
fsc_result_get_notices (JsonObject *result)
{
  JsonNode *notices = json_object_get_member (result, NOTICES);

  return notices ? json_node_get_array (notices) : NULL;
}

char *
fsc_result_format_json (JsonObject *result)
{
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), result);
  g_autofree char *text = json_to_string (root, TRUE);

  return g_strconcat (text, "\n", NULL);
}

char *
fsc_make_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *printable = g_string_new (NULL);

  for (const char *at = valid; *at; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (g_unichar_iscntrl (character))
        g_string_append_printf (printable, "\\x%02x", character);
      else
        g_string_append_unichar (printable, character);
    }
  return g_string_free (printable, FALSE);
}

char *
fsc_result_format_value (JsonNode *value)
{
  if (JSON_NODE_HOLDS_NULL (value))
    return g_strdup ("inf");
  switch (json_node_get_value_type (value))
    {
    case G_TYPE_STRING:
      return fsc_make_printable (json_node_get_string (value));
    case G_TYPE_BOOLEAN:
      return g_strdup (json_node_get_boolean (value) ? "yes" : "no");
    case G_TYPE_DOUBLE:
      return g_strdup_printf ("%.6g", json_node_get_double (value));
    default:
      return json_to_string (value, FALSE);
    }
}

static void
append_line (GString *table, const char *key, JsonNode *value)
{
  g_autofree char *label = g_strdelimit (g_strdup (key), "_", ' ');
  g_autofree char *text = fsc_result_format_value (value);

  g_string_append_printf (table, "%-*s %s\n", LABEL_COLUMNS, label, text);
}

static void
append_member (JsonObject *result, const char *key, JsonNode *value, gpointer table)
{
  if (!JSON_NODE_HOLDS_ARRAY (value))
    append_line (table, key, value);
  else if (g_str_has_suffix (key, "_files"))
    for (guint i = 0; i < json_array_get_length (json_node_get_array (value)); i++)
      append_line (table, i == 0 ? key : "",
                   json_array_get_element (json_node_get_array (value), i));
}

char *
fsc_result_format_table (JsonObject *result)
{
  GString *table = g_string_new (NULL);
  JsonArray *notices = fsc_result_get_notices (result);

  json_object_foreach_member (result, append_member, table);
  for (guint i = 0; notices && i < json_array_get_length (notices); i++)
    append_line (table, "notice", json_array_get_element (notices, i));
  return g_string_free (table, FALSE);
}
