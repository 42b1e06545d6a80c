/* The report as text: a table for each suite and image, whose columns are the keys of its rows. */
#include "app/bench/bench.h"

#include <math.h>

static char *
format_number (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double size = fabs (value);
  const char *format = size >= 1e8 ? "%.2e" : size >= 1000 ? "%.0f" : size >= 1 ? "%.2f" : "%.3f";

  return g_strdup (g_ascii_formatd (text, sizeof text, format, value));
}

static char *
format_cell (JsonObject *row, const char *key)
{
  JsonNode *node = json_object_get_member (row, key);

  switch (node ? json_node_get_value_type (node) : G_TYPE_INVALID)
    {
    case G_TYPE_STRING:
      return json_node_dup_string (node);
    case G_TYPE_BOOLEAN:
      return g_strdup (json_node_get_boolean (node) ? "yes" : "no");
    case G_TYPE_INT64:
      return g_strdup_printf ("%" G_GINT64_FORMAT, json_node_get_int (node));
    case G_TYPE_DOUBLE:
      return format_number (json_node_get_double (node));
    default:
      return g_strdup ("-");
    }
}

static char *
format_title (JsonObject *row)
{
  return g_strdup_printf ("%s, on %s", json_object_get_string_member (row, "suite"),
                          json_object_get_string_member (row, "image"));
}

/* The keys of `rows` that the title does not give, in the order in which they first appear. */
static GPtrArray *
list_columns (GPtrArray *rows)
{
  static const char *const titled[] = { "suite", "image", NULL };
  GPtrArray *columns = g_ptr_array_new ();

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (GList) keys = json_object_get_members (rows->pdata[i]);

      for (GList *key = keys; key; key = key->next)
        if (!g_strv_contains (titled, key->data)
            && !g_ptr_array_find_with_equal_func (columns, key->data, g_str_equal, NULL))
          g_ptr_array_add (columns, key->data);
    }
  return columns;
}

/* Adds a column to `lines`, which are the heading and then one for each row. */
static void
append_column (GString **lines, GPtrArray *rows, const char *key)
{
  g_auto (GStrv) cells = g_new0 (char *, rows->len + 2);
  int width = 0;

  for (guint i = 0; i <= rows->len; i++)
    {
      cells[i] = i == 0 ? g_strdup (key) : format_cell (rows->pdata[i - 1], key);
      width = MAX (width, (int)strlen (cells[i]));
    }
  for (guint i = 0; i <= rows->len; i++)
    g_string_append_printf (lines[i], "  %*s", lines[i]->len == 0 ? -width : width, cells[i]);
}

static void
append_table (GString *text, const char *title, GPtrArray *rows)
{
  g_autoptr (GPtrArray) columns = list_columns (rows);
  g_autofree GString **lines = g_new (GString *, rows->len + 1);

  for (guint i = 0; i <= rows->len; i++)
    lines[i] = g_string_new (NULL);
  for (guint i = 0; i < columns->len; i++)
    append_column (lines, rows, columns->pdata[i]);
  g_string_append_printf (text, "\n%s\n", title);
  for (guint i = 0; i <= rows->len; i++)
    {
      g_string_append_printf (text, "%s\n", lines[i]->str);
      g_string_free (lines[i], TRUE);
    }
}

static void
append_tables (GString *text, JsonArray *rows)
{
  for (guint next = 0; next < json_array_get_length (rows);)
    {
      g_autofree char *title = format_title (json_array_get_object_element (rows, next));
      g_autoptr (GPtrArray) alike = g_ptr_array_new ();

      for (; next < json_array_get_length (rows); next++)
        {
          JsonObject *row = json_array_get_object_element (rows, next);
          g_autofree char *own_title = format_title (row);

          if (!g_str_equal (own_title, title))
            break;
          g_ptr_array_add (alike, row);
        }
      append_table (text, title, alike);
    }
}

char *
fsc_bench_format (JsonNode *report)
{
  JsonObject *object = json_node_get_object (report);
  JsonArray *left_out = json_object_get_array_member (object, "left_out");
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "CPU: %d cores\n",
                          (int)json_object_get_int_member (object, "cores"));
  if (!json_object_get_null_member (object, "device"))
    g_string_append_printf (text,
                            "GPU: %s, which copies %.0f GB/s and multiplies at %.0f TFLOP/s\n",
                            json_object_get_string_member (object, "device"),
                            json_object_get_double_member (object, "copy_gb_per_second"),
                            json_object_get_double_member (object, "matrix_tflops"));
  append_tables (text, json_object_get_array_member (object, "rows"));
  for (guint i = 0; i < json_array_get_length (left_out); i++)
    g_string_append_printf (text, "%s  %s\n", i == 0 ? "\nLeft out\n" : "",
                            json_array_get_string_element (left_out, i));
  return g_string_free (text, FALSE);
}
