/* Cells of a CSV file (RFC 4180). */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first. */
static inline void
fsc_csv_append_text (GString *csv, const char *text)
{
  g_autoptr (GString) cell = g_string_new (text);

  if (cell->len > 0 && strchr ("=+-@\t\r", *cell->str))
    g_string_prepend_c (cell, '\'');
  g_string_replace (cell, "\"", "\"\"", 0);
  g_string_append_printf (csv, "\"%s\"", cell->str);
}

G_END_DECLS
