#include "ui/study/annotations.h"

#include "codec/base/limits.h"

#include <json-glib/json-glib.h>

/* All measurements after one step. They are few and small, so each step keeps a whole copy. */
typedef struct
{
  GArray *measurements;
  FscMeasurement changed; /* by the step */
} Revision;

struct FscAnnotations
{
  GArray *revisions;
  guint current;
};

static Revision *
get_revision (const FscAnnotations *annotations)
{
  return &g_array_index (annotations->revisions, Revision, annotations->current);
}

static void
revision_clear (gpointer data)
{
  g_array_unref (((Revision *)data)->measurements);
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

static const char *const projection_names[] = {
  [FSC_PROJECTION_MAXIMUM] = "maximum",
  [FSC_PROJECTION_MINIMUM] = "minimum",
  [FSC_PROJECTION_MEAN] = "mean",
};

/* These two give NULL or 0 for a member that is absent or of another type. */
static const char *
read_text (JsonObject *object, const char *key)
{
  JsonNode *node = json_object_get_member (object, key);

  return node ? json_node_get_string (node) : NULL;
}

static double
read_number (JsonObject *object, const char *key)
{
  JsonNode *node = json_object_get_member (object, key);

  return node ? json_node_get_double (node) : 0;
}

static gboolean
read_cut (JsonObject *object, FscMeasurement *measurement)
{
  const char *plane = read_text (object, "plane");
  double volume = read_number (object, "volume");
  FscCut *cut = &measurement->cut;

  cut->thickness = read_number (object, "slab");
  for (gsize i = 0; i < G_N_ELEMENTS (projection_names); i++)
    if (g_strcmp0 (read_text (object, "projection"), projection_names[i]) == 0)
      cut->projection = i;
  if (!(volume >= 0 && volume <= FSC_MAX_FRAMES && cut->thickness >= 0
        && cut->thickness <= FSC_MAX_SIDE))
    return FALSE;
  measurement->volume = MAX (volume - 1, 0);
  cut->plane = fsc_anatomical_plane_from_name (plane);
  return !plane || g_str_equal (plane, fsc_anatomical_plane_get_name (cut->plane));
}

static void
read_measurement (JsonArray *array, guint index, JsonNode *node, gpointer measurements)
{
  if (!JSON_NODE_HOLDS_OBJECT (node))
    return;

  JsonObject *object = json_node_get_object (node);
  const char *name = read_text (object, "name");
  double number = read_number (object, "frame");
  FscMeasurement measurement = { 0 };

  if (fsc_measurement_kind_from_name (read_text (object, "kind"), &measurement.kind)
      && read_cut (object, &measurement) && number >= 1 && number <= FSC_MAX_FRAMES
      && read_points (json_object_get_member (object, "points"), &measurement))
    {
      measurement.slice = number - 1;
      fsc_measurement_set_name (&measurement, name ? name : "");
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

FscAnnotations *
fsc_annotations_new (GBytes *notes)
{
  FscAnnotations *annotations = g_new0 (FscAnnotations, 1);
  Revision first = { g_array_new (FALSE, FALSE, sizeof (FscMeasurement)) };

  if (notes)
    read_notes (notes, first.measurements);
  annotations->revisions = g_array_new (FALSE, FALSE, sizeof (Revision));
  g_array_set_clear_func (annotations->revisions, revision_clear);
  g_array_append_val (annotations->revisions, first);
  return annotations;
}

void
fsc_annotations_free (FscAnnotations *annotations)
{
  g_array_unref (annotations->revisions);
  g_free (annotations);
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
  if (*measurement->name)
    json_object_set_string_member (object, "name", measurement->name);
  if (fsc_cut_is_resliced (measurement->cut))
    {
      json_object_set_string_member (object, "plane",
                                     fsc_anatomical_plane_get_name (measurement->cut.plane));
      json_object_set_int_member (object, "volume", measurement->volume + 1);
      json_object_set_double_member (object, "slab", measurement->cut.thickness);
      json_object_set_string_member (object, "projection",
                                     projection_names[measurement->cut.projection]);
    }
  return object;
}

GBytes *
fsc_annotations_to_notes (const FscAnnotations *annotations)
{
  if (fsc_annotations_get_length (annotations) == 0)
    return NULL;

  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  JsonArray *list = json_array_new ();

  for (int i = 0; i < fsc_annotations_get_length (annotations); i++)
    json_array_add_object_element (list, write_measurement (fsc_annotations_get (annotations, i)));
  json_object_set_array_member (object, "measurements", list);

  char *text = json_to_string (root, FALSE);

  return g_bytes_new_take (text, strlen (text));
}

int
fsc_annotations_get_length (const FscAnnotations *annotations)
{
  return get_revision (annotations)->measurements->len;
}

const FscMeasurement *
fsc_annotations_get (const FscAnnotations *annotations, int index)
{
  return &g_array_index (get_revision (annotations)->measurements, FscMeasurement, index);
}

/* Drops what could be redone, and gives a copy of the measurements to change. */
static GArray *
add_revision (FscAnnotations *annotations, FscMeasurement changed)
{
  Revision revision = { g_array_copy (get_revision (annotations)->measurements), changed };

  g_array_set_size (annotations->revisions, ++annotations->current);
  g_array_append_val (annotations->revisions, revision);
  return revision.measurements;
}

void
fsc_annotations_set (FscAnnotations *annotations, int index, const FscMeasurement *measurement)
{
  GArray *measurements = add_revision (annotations, *measurement);

  g_array_set_size (measurements, MAX (measurements->len, index + 1U));
  g_array_index (measurements, FscMeasurement, index) = *measurement;
}

void
fsc_annotations_remove (FscAnnotations *annotations, int index)
{
  g_array_remove_index (add_revision (annotations, *fsc_annotations_get (annotations, index)),
                        index);
}

void
fsc_annotations_remove_all (FscAnnotations *annotations)
{
  if (fsc_annotations_get_length (annotations) > 0)
    g_array_set_size (add_revision (annotations, *fsc_annotations_get (annotations, 0)), 0);
}

gboolean
fsc_annotations_can_undo (const FscAnnotations *annotations)
{
  return annotations->current > 0;
}

gboolean
fsc_annotations_can_redo (const FscAnnotations *annotations)
{
  return annotations->current + 1 < annotations->revisions->len;
}

int
fsc_annotations_undo (FscAnnotations *annotations)
{
  g_return_val_if_fail (fsc_annotations_can_undo (annotations), 0);

  return g_array_index (annotations->revisions, Revision, annotations->current--).changed.slice;
}

int
fsc_annotations_redo (FscAnnotations *annotations)
{
  g_return_val_if_fail (fsc_annotations_can_redo (annotations), 0);

  return g_array_index (annotations->revisions, Revision, ++annotations->current).changed.slice;
}

FscMeasurement
fsc_annotations_get_changed (const FscAnnotations *annotations)
{
  return get_revision (annotations)->changed;
}
