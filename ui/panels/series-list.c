#include "ui/panels/series-list.h"

#include "ui/panels/series-row.h"
#include "ui/study/job.h"
#include "ui/study/thumbnail.h"

struct _FscSeriesList
{
  GtkListBox parent;
  FscWorkspace *workspace; /* outlives it */
  FscJob *job;             /* one thumbnail at a time, to leave the cores to the image */
};

G_DEFINE_FINAL_TYPE (FscSeriesList, fsc_series_list, GTK_TYPE_LIST_BOX)

typedef struct
{
  FscSeriesRow *row; /* the job is cancelled before any row is removed */
  FscSeries *series;
  int side;
  GdkPixbuf *thumbnail;
} ThumbnailJob;

static void make_next_thumbnail (FscSeriesList *self);

static FscSeriesRow *
get_row (FscSeriesList *self, int index)
{
  return FSC_SERIES_ROW (gtk_list_box_get_row_at_index (GTK_LIST_BOX (self), index));
}

static gboolean
thumbnail_work (gpointer data, const FscProgress *progress, GError **error)
{
  ThumbnailJob *making = data;

  making->thumbnail = fsc_thumbnail_make (making->series, making->side, progress, error);
  return making->thumbnail != NULL;
}

static void
thumbnail_done (gpointer owner, gpointer data, const GError *error)
{
  ThumbnailJob *making = data;

  fsc_series_row_set_thumbnail (making->row, making->thumbnail);
  make_next_thumbnail (owner);
}

static void
thumbnail_free (gpointer data)
{
  ThumbnailJob *making = data;

  fsc_series_unref (making->series);
  g_clear_object (&making->thumbnail);
  g_free (making);
}

static void
make_next_thumbnail (FscSeriesList *self)
{
  static const FscJobKind kind = { thumbnail_work, thumbnail_done, thumbnail_free };

  for (int i = 0; !self->job && gtk_widget_get_mapped (GTK_WIDGET (self)) && get_row (self, i); i++)
    if (fsc_series_row_needs_thumbnail (get_row (self, i)))
      {
        ThumbnailJob *making = g_new0 (ThumbnailJob, 1);

        making->row = get_row (self, i);
        making->series
            = fsc_series_ref (fsc_store_item_get_series (fsc_series_row_get_item (making->row)));
        making->side = FSC_THUMBNAIL_SIDE * gtk_widget_get_scale_factor (GTK_WIDGET (self));
        fsc_job_start (&self->job, &kind, self, making);
      }
}

static void
update_rows (FscSeriesList *self)
{
  for (int i = 0; get_row (self, i); i++)
    {
      FscSeriesRow *row = get_row (self, i);

      fsc_series_row_update (row);
      if (fsc_series_row_get_item (row) == self->workspace->model->item)
        gtk_list_box_select_row (GTK_LIST_BOX (self), GTK_LIST_BOX_ROW (row));
    }
}

/* Items are only removed or appended, so a row that is out of place has lost its item. */
static void
on_list_changed (FscSeriesList *self)
{
  GPtrArray *items = self->workspace->store->items;
  guint kept = 0;

  fsc_job_cancel (&self->job);
  for (FscSeriesRow *row = get_row (self, 0); row; row = get_row (self, kept))
    if (kept < items->len && fsc_series_row_get_item (row) == items->pdata[kept])
      kept++;
    else
      gtk_widget_destroy (GTK_WIDGET (row));
  for (guint i = kept; i < items->len; i++)
    gtk_container_add (GTK_CONTAINER (self), fsc_series_row_new (items->pdata[i]));
  update_rows (self);
  make_next_thumbnail (self);
}

static void
fsc_series_list_row_activated (GtkListBox *list, GtkListBoxRow *row)
{
  fsc_viewport_model_show (FSC_SERIES_LIST (list)->workspace->model,
                           fsc_series_row_get_item (FSC_SERIES_ROW (row)));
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
fsc_series_list_bind (FscSeriesList *self, FscWorkspace *workspace)
{
  self->workspace = workspace;
  fsc_follow (workspace->store, "list-changed", on_list_changed, self);
  fsc_follow (workspace, "series-changed", update_rows, self);
  fsc_follow (workspace->store, "unsaved-changed", update_rows, self);
}
