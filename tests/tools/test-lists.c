/* The list of series and the list of measurements. */
#include "tests/support/support.h"
#include "tests/ui/rows.h"
#include "ui/panels/series-list.h"
#include "ui/panels/series-row.h"
#include "ui/study/annotations.h"

#include <X11/extensions/XTest.h>
#include <gdk/gdkx.h>

typedef struct
{
  const char *patient, *date, *number;
  gboolean is_lossy;
} Description;

static int frames_read;

static FscImage *
read_frame (gpointer meta, int index, GError **error)
{
  FscImage *image = fsc_test_phantom_image (fsc_shape_make (32, 32, 1, 12, FALSE), index);

  g_atomic_int_inc (&frames_read);
  fsc_image_set_meta (image, meta);
  return image;
}

static FscMeta *
get_meta (gpointer meta, int index)
{
  return meta;
}

/* Its title is its number. */
static FscStoreItem *
item_new (Description description)
{
  static const FscSeriesSource source = { read_frame, get_meta, (GDestroyNotify)fsc_meta_unref };
  FscShape shape = fsc_shape_make (32, 32, 1, 12, FALSE);
  FscMeta *meta = fsc_meta_new ();

  fsc_meta_set_text (meta, FSC_TEXT_PATIENT_NAME, description.patient);
  fsc_meta_set_text (meta, FSC_TEXT_STUDY_DATE, description.date);
  fsc_meta_set_text (meta, FSC_TEXT_SERIES_NUMBER, description.number);
  if (description.is_lossy)
    fsc_meta_add_lossy_step (meta, 10, FSC_LOSSY_METHOD_JPEG);

  g_autoptr (FscSeries) series = fsc_series_new (&source, meta, &shape, 1);

  return fsc_store_item_new (description.number, &(FscSeriesPair){ series });
}

/* The rows as the user reads them, with a bar after each. */
static void
assert_lists (FscFixture *fixture, const char *expected)
{
  GtkTreeModel *model
      = gtk_tree_view_get_model (GTK_TREE_VIEW (fsc_fixture_find (fixture, "series_list")));
  g_autoptr (GString) actual = g_string_new (NULL);
  GtkTreeIter iter;

  fsc_fixture_move (fixture, (GdkPoint){ 0 });
  for (gboolean more = gtk_tree_model_get_iter_first (model, &iter); more;
       more = gtk_tree_model_iter_next (model, &iter))
    {
      g_autoptr (FscStoreItem) item = NULL;
      g_autofree char *text = NULL;
      int kind;

      gtk_tree_model_get (model, &iter, FSC_SERIES_LIST_KIND, &kind, FSC_SERIES_LIST_ITEM, &item,
                          -1);

      g_autofree char *markup = fsc_series_row_format (kind, item, TRUE);

      g_assert_true (pango_parse_markup (markup, -1, 0, NULL, &text, NULL, NULL));
      g_string_append_printf (actual, "%s|", text);
    }
  g_string_replace (actual, "\n1 image", "", 0);
  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_series_are_grouped (FscFixture *fixture)
{
  static const Description all[] = {
    { "Zed <b>", "2020-01-01", "1" }, { NULL, NULL, "7" },
    { "Abel", "2019-05-05", "10" },   { "Abel", "2024-02-02", "3", TRUE },
    { "Abel", "2019-05-05", "9" },
  };
  GtkWidget *list = fsc_fixture_find (fixture, "series_list");
  GPtrArray *items = fixture->store->items;

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    fsc_store_add (fixture->store, item_new (all[i]));
  fsc_fixture_settle (fixture);
  assert_lists (
      fixture,
      "Abel|2024-02-02|3\nLossy 10:1 JPEG|2019-05-05|9|10|Zed <b>|2020-01-01|1|No patient|7|");
  fsc_fixture_click (fixture, GDK_BUTTON_PRIMARY, fsc_fixture_locate_row (fixture, list, "5"));
  g_assert_true (fixture->model->item == items->pdata[2]);

  fsc_store_remove (fixture->store, items->pdata[3]);
  fsc_store_remove (fixture->store, items->pdata[0]);
  assert_lists (fixture, "Abel|2019-05-05|9|10|No patient|7|");
}

static void
hold_button (gboolean down)
{
  XTestFakeButtonEvent (gdk_x11_get_default_xdisplay (), GDK_BUTTON_PRIMARY, down, CurrentTime);
}

/* Drag and drop takes more steps than the fixture's drag has. */
static void
test_series_is_dragged (FscFixture *fixture)
{
  fsc_store_add (fixture->store, item_new ((Description){ "Abel", "2020-01-01", "1" }));
  fsc_store_add (fixture->store, item_new ((Description){ "Abel", "2020-01-01", "2" }));
  fsc_fixture_settle (fixture);

  GdkPoint at = fsc_fixture_locate_row (fixture, fsc_fixture_find (fixture, "series_list"), "2");

  fsc_fixture_move (fixture, at);
  hold_button (TRUE);
  for (; at.x < 200; at.x += 30)
    fsc_fixture_move (fixture, at);
  g_assert_true (fixture->model->item == fixture->store->items->pdata[1]);
  hold_button (FALSE);
  FSC_WAIT_UNTIL (fixture->model->item == fixture->store->items->pdata[0]);
}

static void
test_long_list_reads_what_is_in_view (FscFixture *fixture)
{
  GtkTreeView *list = GTK_TREE_VIEW (fsc_fixture_find (fixture, "series_list"));

  frames_read = 0;
  for (int i = 0; i < 1000; i++)
    {
      g_autofree char *patient = g_strdup_printf ("Patient %d", i / 4);

      g_ptr_array_add (fixture->store->items,
                       item_new ((Description){ patient, "2020-01-01", "1" }));
    }
  fsc_store_add (fixture->store, item_new ((Description){ "Patient 0", "2020-01-01", "2" }));
  FSC_WAIT_UNTIL (g_atomic_int_get (&frames_read) > 5);
  fsc_fixture_settle (fixture);
  g_assert_cmpint (gtk_tree_model_iter_n_children (gtk_tree_view_get_model (list), NULL), ==,
                   1001 + 2 * 250);
  g_assert_cmpint (g_atomic_int_get (&frames_read), <, 30);
}

static FscMeasurement
get_measurement (const FscStoreItem *item, int index)
{
  g_autoptr (FscAnnotations) annotations = fsc_annotations_new (item->notes);

  g_assert_cmpint (index, <, fsc_annotations_get_length (annotations));
  return *fsc_annotations_get (annotations, index);
}

/* A ruler of 25 mm on the first slice, and a rectangle in a coronal plane. */
static GtkWidget *
measure (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 12));
  fsc_fixture_activate (fixture, "tool::ruler");
  fsc_fixture_drag_on_image (fixture, 10, 20, 40, 60);
  g_assert_true (fsc_viewport_model_set_cut (fixture->model, (FscCut){ FSC_PLANE_CORONAL }, NULL));
  fsc_fixture_settle (fixture);
  fsc_fixture_activate (fixture, "tool::rectangle");
  fsc_fixture_drag_on_image (fixture, 20, 20, 40, 60);
  fsc_fixture_press_key (fixture, "<Control>m");
  return fsc_fixture_find (fixture, "measurement_list");
}

static void
click_row (FscFixture *fixture, GtkWidget *list, const char *row)
{
  fsc_fixture_click (fixture, GDK_BUTTON_PRIMARY, fsc_fixture_locate_row (fixture, list, row));
  fsc_fixture_settle (fixture);
}

static void
test_measurements_are_listed (FscFixture *fixture)
{
  GtkWidget *list = measure (fixture);
  FscStoreItem *ct = fixture->model->item;
  int coronal_slice = fixture->model->index;

  fsc_store_add (fixture->store, item_new ((Description){ "Abel", "2020-01-01", "1" }));
  click_row (fixture, list, "1");
  g_assert_true (fixture->model->item == ct);
  g_assert_cmpint (fixture->model->cut.plane, ==, FSC_PLANE_CORONAL);
  g_assert_cmpint (fixture->model->slice->index, ==, coronal_slice);
  click_row (fixture, list, "0");
  g_assert_cmpint (fixture->model->cut.plane, ==, FSC_PLANE_ACQUIRED);
  g_assert_cmpint (fixture->model->slice->index, ==, 0);

  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "rename_button"));
  fsc_fixture_type (fixture, "cyst");
  fsc_fixture_press_key (fixture, "Return");
  g_assert_cmpstr (get_measurement (ct, 0).name, ==, "cyst");
  fsc_fixture_press_key (fixture, "Delete");
  g_assert_cmpint (get_measurement (ct, 0).kind, ==, FSC_MEASUREMENT_RECTANGLE);
  g_assert_cmpint (
      gtk_tree_model_iter_n_children (gtk_tree_view_get_model (GTK_TREE_VIEW (list)), NULL), ==, 1);
  fsc_fixture_press_key (fixture, "<Control>z");
  g_assert_cmpstr (get_measurement (ct, 0).name, ==, "cyst");
}

static gboolean
has_chosen (GtkWidget *dialog, const char *path)
{
  g_autofree char *chosen = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (dialog));

  return g_strcmp0 (chosen, path) == 0;
}

static void
test_measurements_are_exported (FscFixture *fixture)
{
  GtkWidget *list = measure (fixture), *dialog;
  const char *path = fsc_test_get_path ("table.csv");
  FscMeasurement region = get_measurement (fixture->model->item, 1);
  FscRoi roi = fsc_measurement_to_roi (&region);
  double mean = fsc_roi_measure (&roi, fixture->model->slice->original).mean;
  g_autofree char *csv = NULL;

  click_row (fixture, list, "0");
  fsc_fixture_press_key (fixture, "<Control>r");
  fsc_fixture_press_key (fixture, "equal");
  fsc_fixture_type (fixture, "a1");
  fsc_fixture_press_key (fixture, "Return");
  fsc_fixture_press_key (fixture, "p");
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "csv_button"));
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG)));
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  FSC_WAIT_UNTIL (has_chosen (dialog, path));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL (g_file_get_contents (path, &csv, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (csv, "\r\n", -1);
  g_auto (GStrv) header = g_strsplit (lines[0], ",", -1);
  g_auto (GStrv) ruler = g_strsplit (lines[1], ",", -1);
  g_auto (GStrv) rectangle = g_strsplit (lines[2], ",", -1);

  g_assert_cmpuint (g_strv_length (ruler), ==, g_strv_length (header));
  g_assert_cmpuint (g_strv_length (rectangle), ==, g_strv_length (header));
  g_assert_null (strstr (csv, "Testcase"));
  g_assert_cmpstr (ruler[7], ==, "\"'=a1\"");
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (ruler[9], NULL), 25, 0.2);
  g_assert_cmpstr (rectangle[4], ==, "\"coronal\"");
  g_assert_cmpstr (header[12], ==, "original_mean");
  g_assert_cmpfloat_with_epsilon (g_ascii_strtod (rectangle[12], NULL), mean, 0.01);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/lists/series-are-grouped-by-patient-and-study", test_series_are_grouped);
  fsc_fixture_add ("/lists/a-series-is-dragged-into-a-viewport", test_series_is_dragged);
  fsc_fixture_add ("/lists/a-long-list-reads-only-what-is-in-view",
                   test_long_list_reads_what_is_in_view);
  fsc_fixture_add ("/lists/measurements-are-visited-renamed-and-deleted",
                   test_measurements_are_listed);
  fsc_fixture_add ("/lists/measurements-are-exported-as-csv", test_measurements_are_exported);
  return g_test_run ();
}
