#include "ui/widgets/series-list.h"

#include "ui/model/job.h"
#include "ui/model/thumbnail.h"
#include "ui/widgets/series-row.h"

struct _FscSeriesList
{
  GtkListBox parent;
  FscDocument *document; /* outlives the list */
  FscJob *job;           /* one thumbnail at a time, to leave the cores to the image */
};

G_DEFINE_FINAL_TYPE (FscSeriesList, fsc_series_list, GTK_TYPE_LIST_BOX)

typedef struct
{
  FscSeriesRow *row; /* the job is cancelled before any row is removed */
  FscSeries *series;
  int side;
  GdkPixbuf *thumbnail;
} Sketch;

static void make_next_thumbnail (FscSeriesList *self);

static FscSeriesRow *
get_row (FscSeriesList *self, int index)
{
  return FSC_SERIES_ROW (gtk_list_box_get_row_at_index (GTK_LIST_BOX (self), index));
}

static gboolean
sketch_work (gpointer data, const FscProgress *progress, GError **error)
{
  Sketch *sketch = data;

  sketch->thumbnail = fsc_thumbnail_make (sketch->series, sketch->side, progress, error);
  return sketch->thumbnail != NULL;
}

static void
sketch_done (gpointer owner, gpointer data, const GError *error)
{
  Sketch *sketch = data;

  fsc_series_row_set_thumbnail (sketch->row, sketch->thumbnail);
  make_next_thumbnail (owner);
}

static void
sketch_free (gpointer data)
{
  Sketch *sketch = data;

  fsc_series_unref (sketch->series);
  g_clear_object (&sketch->thumbnail);
  g_free (sketch);
}

static void
make_next_thumbnail (FscSeriesList *self)
{
  static const FscJobKind kind = { sketch_work, sketch_done, sketch_free };

  for (int i = 0; !self->job && gtk_widget_get_mapped (GTK_WIDGET (self)) && get_row (self, i); i++)
    if (fsc_series_row_needs_thumbnail (get_row (self, i)))
      {
        Sketch *sketch = g_new0 (Sketch, 1);

        sketch->row = get_row (self, i);
        sketch->series
            = fsc_series_ref (fsc_entry_get_series (fsc_series_row_get_entry (sketch->row)));
        sketch->side = FSC_THUMBNAIL_SIDE * gtk_widget_get_scale_factor (GTK_WIDGET (self));
        fsc_job_start (&self->job, &kind, self, sketch);
      }
}

static void
update_rows (FscSeriesList *self)
{
  for (int i = 0; get_row (self, i); i++)
    {
      FscSeriesRow *row = get_row (self, i);

      fsc_series_row_update (row);
      if (fsc_series_row_get_entry (row) == fsc_document_get_entry (self->document))
        gtk_list_box_select_row (GTK_LIST_BOX (self), GTK_LIST_BOX_ROW (row));
    }
}

/* Entries are only removed or appended, so a row that is out of place has lost its entry. */
static void
on_list_changed (FscSeriesList *self)
{
  GPtrArray *entries = fsc_document_get_entries (self->document);
  guint kept = 0;

  fsc_job_cancel (&self->job);
  for (FscSeriesRow *row = get_row (self, 0); row; row = get_row (self, kept))
    if (kept < entries->len && fsc_series_row_get_entry (row) == entries->pdata[kept])
      kept++;
    else
      gtk_widget_destroy (GTK_WIDGET (row));
  for (guint i = kept; i < entries->len; i++)
    gtk_container_add (GTK_CONTAINER (self), fsc_series_row_new (entries->pdata[i]));
  update_rows (self);
  make_next_thumbnail (self);
}

static void
fsc_series_list_row_activated (GtkListBox *list, GtkListBoxRow *row)
{
  fsc_document_select (FSC_SERIES_LIST (list)->document,
                       fsc_series_row_get_entry (FSC_SERIES_ROW (row)));
}

static void
fsc_series_list_dispose (GObject *object)
{
  fsc_job_cancel (&FSC_SERIES_LIST (object)->job);
  G_OBJECT_CLASS (fsc_series_list_parent_class)->dispose (object);
}

static void
fsc_series_list_class_init (FscSeriesListClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_series_list_dispose;
  GTK_LIST_BOX_CLASS (class)->row_activated = fsc_series_list_row_activated;
}

static void
fsc_series_list_init (FscSeriesList *self)
{
  g_signal_connect_after (self, "map", G_CALLBACK (make_next_thumbnail), NULL);
}

void
fsc_series_list_bind (FscSeriesList *self, FscDocument *document)
{
  self->document = document;
  fsc_follow (document, "list-changed", on_list_changed, self);
  fsc_follow (document, "series-changed", update_rows, self);
  fsc_follow (document, "notify::unsaved", update_rows, self);
}
