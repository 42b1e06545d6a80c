#include "ui/panels/measurement-page.h"

#include "ui/resources.h"
#include "ui/study/measurement-table.h"
#include "ui/tools/measurer.h"

enum
{
  COLUMN_MARKUP,
  COLUMN_SIZE,
  COLUMN_ITEM,
  COLUMN_INDEX,
  COLUMN_NAME,
};

struct _FscMeasurementPage
{
  GtkBox parent;
  GtkWidget *hint;
  GtkTreeView *measurement_list;
  GtkListStore *rows;
  GtkCellRenderer *name_cell;
  FscWorkspace *workspace;
  gboolean busy; /* the selection is being changed from here */
};

G_DEFINE_FINAL_TYPE (FscMeasurementPage, fsc_measurement_page, GTK_TYPE_BOX)

static FscMeasurer *
get_measurer (FscMeasurementPage *self)
{
  return fsc_tool_find (self->workspace->viewport, FSC_TYPE_MEASURER);
}

/* The list's selection is always that of the active viewport. */
static void
follow_selection (FscMeasurementPage *self)
{
  GtkTreeSelection *selection = gtk_tree_view_get_selection (self->measurement_list);
  GtkTreeModel *model = GTK_TREE_MODEL (self->rows);
  int selected = fsc_measurer_get_selected (get_measurer (self));
  GtkTreeIter iter;

  if (self->busy)
    return;
  self->busy = TRUE;
  fsc_action_map_enable (G_ACTION_MAP (self->workspace->window), "rename-measurement",
                         selected >= 0);
  gtk_tree_selection_unselect_all (selection);
  for (gboolean more = gtk_tree_model_get_iter_first (model, &iter); more;
       more = gtk_tree_model_iter_next (model, &iter))
    {
      g_autoptr (FscStoreItem) item = NULL;
      g_autoptr (GtkTreePath) path = gtk_tree_model_get_path (model, &iter);
      int index;

      gtk_tree_model_get (model, &iter, COLUMN_ITEM, &item, COLUMN_INDEX, &index, -1);
      if (item == self->workspace->model->item && index == selected)
        gtk_tree_view_set_cursor (self->measurement_list, path, NULL, FALSE);
    }
  self->busy = FALSE;
}

static void
add_row (FscMeasurementPage *self, const FscMeasurementRow *row)
{
  const FscMeasurement *measurement = &row->measurement;
  g_autofree char *title = fsc_measurement_get_title (measurement, row->index);
  g_autofree char *size = fsc_measurement_describe_size (measurement, row->meta);
  g_autofree char *markup = g_markup_printf_escaped (
      "%s\n<span size='small' alpha='65%%'>%s %d · %s</span>", title,
      measurement->cut.plane ? fsc_anatomical_plane_get_name (measurement->cut.plane) : "slice",
      measurement->slice + 1, row->series_title);
  char *usual_place = strstr (size, " in the patient");

  if (usual_place)
    *usual_place = '\0';
  gtk_list_store_insert_with_values (self->rows, NULL, -1, COLUMN_MARKUP, markup, COLUMN_SIZE, size,
                                     COLUMN_ITEM, row->item, COLUMN_INDEX, row->index, COLUMN_NAME,
                                     title, -1);
}

static void
update (FscMeasurementPage *self)
{
  g_autoptr (GArray) table = gtk_widget_get_mapped (GTK_WIDGET (self))
                                 ? fsc_measurement_table_new (self->workspace->store)
                                 : NULL;

  self->busy = TRUE;
  gtk_list_store_clear (self->rows);
  for (guint i = 0; table && i < table->len; i++)
    add_row (self, &g_array_index (table, FscMeasurementRow, i));
  self->busy = FALSE;
  gtk_widget_set_visible (self->hint, !table || table->len == 0);
  follow_selection (self);
}

static void
go_to_selected (FscMeasurementPage *self, GtkTreeSelection *selection)
{
  g_autoptr (FscStoreItem) item = NULL;
  GtkTreeIter iter;
  int index;

  if (self->busy || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || !gtk_tree_selection_get_selected (selection, NULL, &iter))
    return;
  gtk_tree_model_get (GTK_TREE_MODEL (self->rows), &iter, COLUMN_ITEM, &item, COLUMN_INDEX, &index,
                      -1);
  self->busy = TRUE;
  fsc_viewport_model_show (self->workspace->model, item);
  fsc_measurer_go_to (get_measurer (self), index);
  fsc_action_map_enable (G_ACTION_MAP (self->workspace->window), "rename-measurement", TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->measurement_list));
  self->busy = FALSE;
}

static void
rename_selected (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscMeasurementPage *self = data;
  g_autoptr (GtkTreePath) path = NULL;

  g_action_group_activate_action (G_ACTION_GROUP (self->workspace->window), "page",
                                  g_variant_new_string (FSC_MEASUREMENT_PAGE_NAME));
  gtk_container_check_resize (GTK_CONTAINER (self->workspace->window));
  gtk_tree_view_get_cursor (self->measurement_list, &path, NULL);
  if (!path)
    return;
  g_object_set (self->name_cell, "editable", TRUE, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->measurement_list));
  gtk_tree_view_set_cursor (self->measurement_list, path,
                            gtk_tree_view_get_column (self->measurement_list, 0), TRUE);
  g_object_set (self->name_cell, "editable", FALSE, NULL);
}

static void
on_editing_started (FscMeasurementPage *self, GtkEntry *entry, const char *path)
{
  g_autofree char *name = NULL;
  GtkTreeIter iter;

  gtk_tree_model_get_iter_from_string (GTK_TREE_MODEL (self->rows), &iter, path);
  gtk_tree_model_get (GTK_TREE_MODEL (self->rows), &iter, COLUMN_NAME, &name, -1);
  gtk_entry_set_max_length (entry, FSC_MEASUREMENT_NAME_LENGTH);
  gtk_entry_set_text (entry, name);
}

static void
on_edited (FscMeasurementPage *self, const char *path, const char *name)
{
  fsc_measurer_rename (get_measurer (self), name);
}

static void
fsc_measurement_page_class_init (FscMeasurementPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("measurement-page"));
  gtk_widget_class_bind_template_child (widget_class, FscMeasurementPage, hint);
  gtk_widget_class_bind_template_child (widget_class, FscMeasurementPage, measurement_list);
  gtk_widget_class_bind_template_child (widget_class, FscMeasurementPage, rows);
  gtk_widget_class_bind_template_child (widget_class, FscMeasurementPage, name_cell);
  gtk_widget_class_bind_template_callback (widget_class, go_to_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_edited);
  gtk_widget_class_bind_template_callback (widget_class, on_editing_started);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
fsc_measurement_page_init (FscMeasurementPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_measurement_page_new (FscWorkspace *workspace)
{
  static const GActionEntry actions[] = { { "rename-measurement", rename_selected } };
  FscMeasurementPage *self = g_object_new (FSC_TYPE_MEASUREMENT_PAGE, NULL);

  self->workspace = workspace;
  g_action_map_add_action_entries (G_ACTION_MAP (workspace->window), actions,
                                   G_N_ELEMENTS (actions), self);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (fsc_tool_find (workspace->viewports[i], FSC_TYPE_MEASURER), "changed",
                follow_selection, self);
  fsc_follow (workspace, "active-changed", follow_selection, self);
  fsc_follow (workspace->store, "notes-changed", update, self);
  fsc_follow (workspace->store, "list-changed", update, self);
  follow_selection (self);
  return GTK_WIDGET (self);
}
