#include "ui/panels/series-list.h"

#include "ui/panels/series-row.h"
#include "ui/study/series-order.h"
#include "ui/study/thumbnail.h"

#define THUMBNAIL "thumbnail" /* an item's data: a Cairo surface */
#define THUMBNAIL_SIDE 56
#define LIST_WIDTH 216
#define PADDING 4

struct _FscSeriesList
{
  GtkTreeView parent;
  GtkListStore *rows;
  FscWorkspace *workspace; /* outlives it */
  FscJob *job;             /* one thumbnail at a time, to leave the cores to the image */
  guint update;            /* many changes of the store make one of the rows */
};

G_DEFINE_FINAL_TYPE (FscSeriesList, fsc_series_list, GTK_TYPE_TREE_VIEW)

typedef struct
{
  FscSeriesRowKind kind;
  FscStoreItem *item;
} Row;

typedef struct
{
  FscStoreItem *item; /* not for the worker */
  FscSeries *series;
  int scale;
  GdkPixbuf *thumbnail;
} ThumbnailJob;

/* The row lends its item. */
static Row
read_row (FscSeriesList *self, GtkTreeIter *iter)
{
  Row row;

  gtk_tree_model_get (GTK_TREE_MODEL (self->rows), iter, FSC_SERIES_LIST_KIND, &row.kind,
                      FSC_SERIES_LIST_ITEM, &row.item, -1);
  g_object_unref (row.item);
  return row;
}

static Row
read_path (FscSeriesList *self, GtkTreePath *path)
{
  GtkTreeIter iter;

  gtk_tree_model_get_iter (GTK_TREE_MODEL (self->rows), &iter, path);
  return read_row (self, &iter);
}

static gboolean
thumbnail_work (gpointer data, const FscProgress *progress, GError **error)
{
  ThumbnailJob *making = data;

  making->thumbnail
      = fsc_thumbnail_make (making->series, THUMBNAIL_SIDE * making->scale, progress, error);
  return making->thumbnail != NULL;
}

/* A series that cannot be read gets an empty picture, so that it is not tried again. */
static void
thumbnail_done (gpointer owner, gpointer data, const GError *error)
{
  const ThumbnailJob *making = data;
  cairo_surface_t *surface
      = error ? cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 1, 1)
              : gdk_cairo_surface_create_from_pixbuf (making->thumbnail, making->scale, NULL);

  g_object_set_data_full (G_OBJECT (making->item), THUMBNAIL, surface,
                          (GDestroyNotify)cairo_surface_destroy);
  gtk_widget_queue_draw (owner);
}

static void
thumbnail_free (gpointer data)
{
  ThumbnailJob *making = data;

  g_object_unref (making->item);
  fsc_series_unref (making->series);
  g_clear_object (&making->thumbnail);
  g_free (making);
}

static void
make_next_thumbnail (FscSeriesList *self)
{
  static const FscJobKind kind = { thumbnail_work, thumbnail_done, thumbnail_free };
  g_autoptr (GtkTreePath) path = NULL;
  g_autoptr (GtkTreePath) last = NULL;

  if (!gtk_tree_view_get_visible_range (GTK_TREE_VIEW (self), &path, &last))
    return;
  for (; !self->job && gtk_tree_path_compare (path, last) <= 0; gtk_tree_path_next (path))
    {
      FscStoreItem *item = read_path (self, path).item;

      if (g_object_get_data (G_OBJECT (item), THUMBNAIL))
        continue;

      ThumbnailJob making
          = { g_object_ref (item), fsc_series_ref (fsc_store_item_get_series (item)),
              gtk_widget_get_scale_factor (GTK_WIDGET (self)) };

      fsc_job_start (&self->job, &kind, self, g_memdup2 (&making, sizeof making));
    }
}

static void
select_shown (FscSeriesList *self)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->rows);
  GtkTreeSelection *selection = gtk_tree_view_get_selection (GTK_TREE_VIEW (self));
  GtkTreeIter iter;

  if (!selection)
    return;
  gtk_tree_selection_unselect_all (selection);
  for (gboolean more = gtk_tree_model_get_iter_first (model, &iter); more;
       more = gtk_tree_model_iter_next (model, &iter))
    if (read_row (self, &iter).item == self->workspace->model->item)
      gtk_tree_selection_select_iter (selection, &iter);
}

static void
on_series_changed (FscSeriesList *self)
{
  GtkTreeView *view = GTK_TREE_VIEW (self);
  GtkTreeIter iter;

  select_shown (self);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self))
      || !gtk_tree_selection_get_selected (gtk_tree_view_get_selection (view), NULL, &iter))
    return;

  g_autoptr (GtkTreePath) path = gtk_tree_model_get_path (GTK_TREE_MODEL (self->rows), &iter);
  g_autoptr (GtkTreePath) first = NULL;
  g_autoptr (GtkTreePath) last = NULL;

  if (!gtk_tree_view_get_visible_range (view, &first, &last)
      || gtk_tree_path_compare (path, first) < 0 || gtk_tree_path_compare (path, last) > 0)
    gtk_tree_view_scroll_to_cell (view, path, NULL, TRUE, 0.5F, 0);
}

/* Headings are left out where no series has anything to put in them. */
static GArray *
plan_rows (const GPtrArray *items)
{
  g_autoptr (GPtrArray) sorted = fsc_series_order_sort (items);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));
  gboolean has_patients = FALSE;

  for (guint i = 0; i < sorted->len; i++)
    {
      FscStoreItem *item = sorted->pdata[i], *before = i > 0 ? sorted->pdata[i - 1] : NULL;
      gboolean has_study = *fsc_series_order_get_text (item, FSC_TEXT_STUDY_DATE)
                           || *fsc_series_order_get_text (item, FSC_TEXT_STUDY_UID);

      has_patients = has_patients || *fsc_series_order_get_text (item, FSC_TEXT_PATIENT_NAME)
                     || *fsc_series_order_get_text (item, FSC_TEXT_PATIENT_ID);

      gboolean is_new_patient = !before || fsc_series_order_compare_patients (before, item) != 0;

      if (has_patients && is_new_patient)
        g_array_append_vals (rows, &(Row){ FSC_SERIES_ROW_PATIENT, item }, 1);
      if (is_new_patient ? has_study : fsc_series_order_compare_studies (before, item) != 0)
        g_array_append_vals (rows, &(Row){ FSC_SERIES_ROW_STUDY, item }, 1);
      g_array_append_vals (rows, &(Row){ FSC_SERIES_ROW_SERIES, item }, 1);
    }
  return rows;
}

/* An item's address and a kind make a number that no other row has. */
static gpointer
get_key (Row row)
{
  return (char *)row.item + row.kind;
}

/* Rows that stay are left alone, and with them the scrolling. */
static gboolean
update_rows (gpointer data)
{
  FscSeriesList *self = data;
  GtkTreeModel *model = GTK_TREE_MODEL (self->rows);
  g_autoptr (GArray) plan = plan_rows (self->workspace->store->items);
  g_autoptr (GHashTable) to_come = g_hash_table_new (NULL, NULL);
  GtkTreeIter iter;
  gboolean more = gtk_tree_model_get_iter_first (model, &iter);

  for (guint i = 0; i < plan->len; i++)
    g_hash_table_add (to_come, get_key (g_array_index (plan, Row, i)));
  for (guint i = 0; i <= plan->len; i++)
    {
      while (more && !g_hash_table_contains (to_come, get_key (read_row (self, &iter))))
        more = gtk_list_store_remove (self->rows, &iter);
      if (i == plan->len)
        break;

      Row row = g_array_index (plan, Row, i);

      g_hash_table_remove (to_come, get_key (row));
      if (more && get_key (read_row (self, &iter)) == get_key (row))
        more = gtk_tree_model_iter_next (model, &iter);
      else
        gtk_list_store_insert_with_values (self->rows, NULL, i, FSC_SERIES_LIST_KIND, row.kind,
                                           FSC_SERIES_LIST_ITEM, row.item, -1);
    }
  if (gtk_tree_selection_count_selected_rows (gtk_tree_view_get_selection (GTK_TREE_VIEW (self)))
      == 0)
    on_series_changed (self);
  self->update = 0;
  return G_SOURCE_REMOVE;
}

/* Ahead of any click, which must not meet a row whose item has gone. */
static void
on_list_changed (FscSeriesList *self)
{
  if (!self->update)
    self->update = g_idle_add_full (G_PRIORITY_HIGH, update_rows, self, NULL);
}

/* The heights of the rows may have changed too. */
static void
on_words_changed (FscSeriesList *self)
{
  gtk_tree_view_columns_autosize (GTK_TREE_VIEW (self));
}

static void
show_thumbnail (GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                GtkTreeIter *iter, gpointer self)
{
  Row row = read_row (self, iter);

  gtk_cell_renderer_set_fixed_size (cell, THUMBNAIL_SIDE + 3 * PADDING,
                                    row.kind == FSC_SERIES_ROW_SERIES ? THUMBNAIL_SIDE + 2 * PADDING
                                                                      : 0);
  g_object_set (cell, "visible", row.kind == FSC_SERIES_ROW_SERIES, "surface",
                g_object_get_data (G_OBJECT (row.item), THUMBNAIL), NULL);
}

static void
show_words (GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
            GtkTreeIter *iter, gpointer data)
{
  FscSeriesList *self = data;
  Row row = read_row (self, iter);
  g_autofree char *markup = fsc_series_row_format (
      row.kind, row.item, g_settings_get_boolean (self->workspace->settings, "patient-details"));

  g_object_set (cell, "markup", markup, "ypad", PADDING, "cell-background",
                row.kind == FSC_SERIES_ROW_PATIENT ? "#1d2126" : NULL, NULL);
}

static gboolean
is_selectable (GtkTreeSelection *selection, GtkTreeModel *model, GtkTreePath *path,
               gboolean is_selected, gpointer self)
{
  return read_path (self, path).kind == FSC_SERIES_ROW_SERIES;
}

static void
fsc_series_list_row_activated (GtkTreeView *view, GtkTreePath *path, GtkTreeViewColumn *column)
{
  FscSeriesList *self = FSC_SERIES_LIST (view);

  fsc_viewport_model_show (self->workspace->model, read_path (self, path).item);
  select_shown (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->workspace->viewport));
}

/* The press has put the cursor on the row. A heading stands for its first series. */
static void
fsc_series_list_drag_data_get (GtkWidget *widget, GdkDragContext *context, GtkSelectionData *data,
                               guint info, guint time)
{
  FscSeriesList *self = FSC_SERIES_LIST (widget);
  g_autoptr (GtkTreePath) path = NULL;
  guint index;

  gtk_tree_view_get_cursor (GTK_TREE_VIEW (self), &path, NULL);
  if (!path
      || !g_ptr_array_find (self->workspace->store->items, read_path (self, path).item, &index))
    return;

  g_autofree char *text = g_strdup_printf ("%u", index);

  gtk_selection_data_set (data, gtk_selection_data_get_target (data), 8, (const guchar *)text,
                          strlen (text));
}

static gboolean
fsc_series_list_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                               GtkTooltip *tooltip)
{
  FscSeriesList *self = FSC_SERIES_LIST (widget);
  g_autoptr (GtkTreePath) path = NULL;

  if (!gtk_tree_view_get_tooltip_context (GTK_TREE_VIEW (self), &x, &y, by_keyboard, NULL, &path,
                                          NULL))
    return FALSE;

  Row row = read_path (self, path);
  g_autofree char *markup = fsc_series_row_format (
      row.kind, row.item, g_settings_get_boolean (self->workspace->settings, "patient-details"));

  gtk_tooltip_set_markup (tooltip, markup);
  gtk_tree_view_set_tooltip_row (GTK_TREE_VIEW (self), tooltip, path);
  return TRUE;
}

static gboolean
fsc_series_list_draw (GtkWidget *widget, cairo_t *cr)
{
  GTK_WIDGET_CLASS (fsc_series_list_parent_class)->draw (widget, cr);
  make_next_thumbnail (FSC_SERIES_LIST (widget));
  return GDK_EVENT_PROPAGATE;
}

static void
fsc_series_list_dispose (GObject *object)
{
  FscSeriesList *self = FSC_SERIES_LIST (object);

  fsc_job_cancel (&self->job);
  g_clear_handle_id (&self->update, g_source_remove);
  G_OBJECT_CLASS (fsc_series_list_parent_class)->dispose (object);
}

static void
fsc_series_list_finalize (GObject *object)
{
  g_object_unref (FSC_SERIES_LIST (object)->rows);
  G_OBJECT_CLASS (fsc_series_list_parent_class)->finalize (object);
}

static void
fsc_series_list_class_init (FscSeriesListClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_series_list_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_series_list_finalize;
  GTK_WIDGET_CLASS (class)->drag_data_get = fsc_series_list_drag_data_get;
  GTK_WIDGET_CLASS (class)->draw = fsc_series_list_draw;
  GTK_WIDGET_CLASS (class)->query_tooltip = fsc_series_list_query_tooltip;
  GTK_TREE_VIEW_CLASS (class)->row_activated = fsc_series_list_row_activated;
}

static void
fsc_series_list_init (FscSeriesList *self)
{
  static const GtkTargetEntry target = { (char *)FSC_ITEM_DRAG_TARGET, GTK_TARGET_SAME_APP };
  GtkTreeView *view = GTK_TREE_VIEW (self);
  GtkTreeViewColumn *column = gtk_tree_view_column_new ();
  GtkCellRenderer *picture = gtk_cell_renderer_pixbuf_new ();
  GtkCellRenderer *words = gtk_cell_renderer_text_new ();

  self->rows = gtk_list_store_new (2, G_TYPE_INT, FSC_TYPE_STORE_ITEM);
  g_object_set (self, "model", self->rows, "headers-visible", FALSE, "enable-search", FALSE,
                "activate-on-single-click", TRUE, "has-tooltip", TRUE, "width-request", LIST_WIDTH,
                NULL);
  g_object_set (words, "ellipsize", PANGO_ELLIPSIZE_END, "xpad", 2 * PADDING, NULL);
  gtk_cell_renderer_set_alignment (picture, 0.75F, 0.5F);
  gtk_tree_view_column_pack_start (column, picture, FALSE);
  gtk_tree_view_column_pack_start (column, words, TRUE);
  gtk_tree_view_column_set_cell_data_func (column, picture, show_thumbnail, self, NULL);
  gtk_tree_view_column_set_cell_data_func (column, words, show_words, self, NULL);
  gtk_cell_area_cell_set (gtk_cell_layout_get_area (GTK_CELL_LAYOUT (column)), picture,
                          "fixed-size", FALSE, NULL);
  gtk_tree_view_append_column (view, column);
  gtk_tree_selection_set_select_function (gtk_tree_view_get_selection (view), is_selectable, self,
                                          NULL);
  gtk_tree_view_enable_model_drag_source (view, GDK_BUTTON1_MASK, &target, 1, GDK_ACTION_COPY);
  g_signal_connect (self, "drag-end", G_CALLBACK (select_shown), NULL);
}

void
fsc_series_list_bind (FscSeriesList *self, FscWorkspace *workspace)
{
  self->workspace = workspace;
  fsc_follow (workspace->store, "list-changed", on_list_changed, self);
  fsc_follow (workspace->store, "encoding-changed", on_list_changed, self);
  fsc_follow (workspace->store, "encoding-changed", on_words_changed, self);
  fsc_follow (workspace->store, "unsaved-changed", gtk_widget_queue_draw, self);
  fsc_follow (workspace->settings, "changed::patient-details", on_words_changed, self);
  fsc_follow (workspace, "series-changed", on_series_changed, self);
}
