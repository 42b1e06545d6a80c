#include "ui/tools/model/notebook.h"

#include "codec/base/limits.h"

#include <json-glib/json-glib.h>

/* All measurements after one step. They are few and small, so each step keeps a whole copy. */
typedef struct
{
  GArray *measurements;
  int slice; /* that the step changed */
} Page;

struct FscNotebook
{
  GArray *pages;
  guint current;
};

static Page *
get_page (const FscNotebook *notebook)
{
  return &g_array_index (notebook->pages, Page, notebook->current);
}

static void
page_clear (gpointer data)
{
  g_array_unref (((Page *)data)->measurements);
}

static gboolean
read_points (JsonNode *node, FscMeasurement *measurement)
{
  g_autoptr (GVariant) points = node ? json_gvariant_deserialize (node, "a(dd)", NULL) : NULL;
  int count = fsc_measurement_get_n_points (measurement);

  if (!points || g_variant_n_children (points) != (gsize)count)
    return FALSE;
  for (int i = 0; i < count; i++)
    {
      FscSpot *point = &measurement->points[i];

      g_variant_get_child (points, i, "(dd)", &point->x, &point->y);
      if (!(ABS (point->x) <= FSC_MAX_SIDE && ABS (point->y) <= FSC_MAX_SIDE))
        return FALSE;
    }
  return TRUE;
}

static void
read_measurement (JsonArray *array, guint index, JsonNode *node, gpointer measurements)
{
  if (!JSON_NODE_HOLDS_OBJECT (node))
    return;

  JsonObject *object = json_node_get_object (node);
  JsonNode *kind = json_object_get_member (object, "kind");
  JsonNode *frame = json_object_get_member (object, "frame");
  gint64 number = frame ? json_node_get_int (frame) : 0;
  FscMeasurement measurement = { 0 };

  if (kind && fsc_measurement_kind_from_name (json_node_get_string (kind), &measurement.kind)
      && number >= 1 && number <= FSC_MAX_FRAMES
      && read_points (json_object_get_member (object, "points"), &measurement))
    {
      measurement.slice = number - 1;
      g_array_append_val (measurements, measurement);
    }
}

static void
read_notes (GBytes *notes, GArray *measurements)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  gsize size;
  const char *text = g_bytes_get_data (notes, &size);

  if (size == 0 || !json_parser_load_from_data (parser, text, size, NULL))
    return;

  JsonNode *root = json_parser_get_root (parser);
  JsonNode *list = root && JSON_NODE_HOLDS_OBJECT (root)
                       ? json_object_get_member (json_node_get_object (root), "measurements")
                       : NULL;

  if (list && JSON_NODE_HOLDS_ARRAY (list))
    json_array_foreach_element (json_node_get_array (list), read_measurement, measurements);
}

FscNotebook *
fsc_notebook_new (GBytes *notes)
{
  FscNotebook *notebook = g_new0 (FscNotebook, 1);
  Page first = { g_array_new (FALSE, FALSE, sizeof (FscMeasurement)) };

  if (notes)
    read_notes (notes, first.measurements);
  notebook->pages = g_array_new (FALSE, FALSE, sizeof (Page));
  g_array_set_clear_func (notebook->pages, page_clear);
  g_array_append_val (notebook->pages, first);
  return notebook;
}

void
fsc_notebook_free (FscNotebook *notebook)
{
  g_array_unref (notebook->pages);
  g_free (notebook);
}

static JsonObject *
write_measurement (const FscMeasurement *measurement)
{
  JsonObject *object = json_object_new ();
  JsonArray *points = json_array_new ();

  for (int i = 0; i < fsc_measurement_get_n_points (measurement); i++)
    {
      JsonArray *point = json_array_new ();

      json_array_add_double_element (point, measurement->points[i].x);
      json_array_add_double_element (point, measurement->points[i].y);
      json_array_add_array_element (points, point);
    }
  json_object_set_string_member (object, "kind", fsc_measurement_kind_to_name (measurement->kind));
  json_object_set_int_member (object, "frame", measurement->slice + 1);
  json_object_set_array_member (object, "points", points);
  return object;
}

GBytes *
fsc_notebook_to_notes (const FscNotebook *notebook)
{
  if (fsc_notebook_get_length (notebook) == 0)
    return NULL;

  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  JsonArray *list = json_array_new ();

  for (int i = 0; i < fsc_notebook_get_length (notebook); i++)
    json_array_add_object_element (list, write_measurement (fsc_notebook_get (notebook, i)));
  json_object_set_array_member (object, "measurements", list);

  char *text = json_to_string (root, FALSE);

  return g_bytes_new_take (text, strlen (text));
}

int
fsc_notebook_get_length (const FscNotebook *notebook)
{
  return get_page (notebook)->measurements->len;
}

const FscMeasurement *
fsc_notebook_get (const FscNotebook *notebook, int index)
{
  return &g_array_index (get_page (notebook)->measurements, FscMeasurement, index);
}

/* Drops what could be redone, and gives a copy of the measurements to change. */
static GArray *
turn_page (FscNotebook *notebook, int slice)
{
  Page page = { g_array_copy (get_page (notebook)->measurements), slice };

  g_array_set_size (notebook->pages, ++notebook->current);
  g_array_append_val (notebook->pages, page);
  return page.measurements;
}

void
fsc_notebook_set (FscNotebook *notebook, int index, const FscMeasurement *measurement)
{
  GArray *measurements = turn_page (notebook, measurement->slice);

  g_array_set_size (measurements, MAX (measurements->len, index + 1U));
  g_array_index (measurements, FscMeasurement, index) = *measurement;
}

void
fsc_notebook_remove (FscNotebook *notebook, int index)
{
  g_array_remove_index (turn_page (notebook, fsc_notebook_get (notebook, index)->slice), index);
}

void
fsc_notebook_remove_all (FscNotebook *notebook)
{
  if (fsc_notebook_get_length (notebook) > 0)
    g_array_set_size (turn_page (notebook, fsc_notebook_get (notebook, 0)->slice), 0);
}

gboolean
fsc_notebook_can_undo (const FscNotebook *notebook)
{
  return notebook->current > 0;
}

gboolean
fsc_notebook_can_redo (const FscNotebook *notebook)
{
  return notebook->current + 1 < notebook->pages->len;
}

int
fsc_notebook_undo (FscNotebook *notebook)
{
  g_return_val_if_fail (fsc_notebook_can_undo (notebook), 0);

  return g_array_index (notebook->pages, Page, notebook->current--).slice;
}

int
fsc_notebook_redo (FscNotebook *notebook)
{
  g_return_val_if_fail (fsc_notebook_can_redo (notebook), 0);

  return g_array_index (notebook->pages, Page, ++notebook->current).slice;
}
