#include "ui/panels/encode-chooser.h"

#include "ui/resources.h"
#include "ui/study/encode-list.h"
#include "ui/study/store-encode.h"

#define ORIGINAL_ID "original"
#define JPEG_2000_ID "jpeg2000"

struct _FscEncodeChooser
{
  GtkGrid parent;
  GtkComboBoxText *reference_combo, *encode_combo;
  FscWorkspace *workspace; /* outlives it */
  gboolean filling;
  guint refill;
};

G_DEFINE_FINAL_TYPE (FscEncodeChooser, fsc_encode_chooser, GTK_TYPE_GRID)

/* A kept encode's id is its place in the list. */
static void
fill (GtkComboBoxText *combo, FscStoreItem *item, const FscSeries *chosen, const char *first)
{
  const GPtrArray *encodes = fsc_encode_list_get (item);

  gtk_combo_box_popdown (GTK_COMBO_BOX (combo));
  gtk_combo_box_text_remove_all (combo);
  if (first)
    gtk_combo_box_text_append (combo, ORIGINAL_ID, first);
  gtk_combo_box_set_active (GTK_COMBO_BOX (combo), 0);
  for (guint i = 0; i < encodes->len; i++)
    {
      const FscKeptEncode *encode = encodes->pdata[i];
      g_autofree char *id = g_strdup_printf ("%u", i);

      gtk_combo_box_text_append (combo, id, encode->name);
      if (encode->reconstruction == chosen)
        gtk_combo_box_set_active_id (GTK_COMBO_BOX (combo), id);
    }
  if (fsc_store_item_get_archive (item))
    gtk_combo_box_text_append (combo, JPEG_2000_ID, "JPEG 2000 at the same size");
}

static gboolean
refill (gpointer data)
{
  FscEncodeChooser *self = data;
  FscStoreItem *item = self->workspace->model->item;
  gboolean has_pair = item && item->pair.original && item->pair.reconstruction;

  self->refill = 0;
  gtk_widget_set_visible (GTK_WIDGET (self), has_pair);
  if (!has_pair)
    return G_SOURCE_REMOVE;
  self->filling = TRUE;
  fill (self->reference_combo, item, item->reference, "Original");
  fill (self->encode_combo, item, item->pair.reconstruction,
        fsc_encode_list_get_current (item) ? NULL : item->names[1]);
  self->filling = FALSE;
  return G_SOURCE_REMOVE;
}

/* A list must not be refilled from within its own signal. */
static void
update (FscEncodeChooser *self)
{
  if (!self->refill && self->encode_combo)
    self->refill = g_idle_add_full (G_PRIORITY_HIGH_IDLE, refill, self, NULL);
}

static void
on_chosen (FscEncodeChooser *self, GtkComboBox *combo)
{
  FscWorkspace *workspace = self->workspace;
  FscStoreItem *item = workspace->model->item;
  const char *id = gtk_combo_box_get_active_id (combo);
  gboolean is_reference = combo == GTK_COMBO_BOX (self->reference_combo);

  if (self->filling || self->refill || !id)
    return;

  FscKeptEncode *encode = g_ascii_isdigit (*id)
                              ? fsc_encode_list_get (item)->pdata[g_ascii_strtoll (id, NULL, 10)]
                              : NULL;

  if (g_str_equal (id, JPEG_2000_ID))
    fsc_store_encode_jpeg_2000 (workspace->store, item, is_reference);
  else if (is_reference)
    fsc_encode_list_set_reference (workspace->store, item, encode);
  else if (encode)
    {
      if (fsc_store_is_encoding (workspace->store, item))
        fsc_job_queue_cancel (workspace->store->jobs, FSC_JOB_ENCODE);
      fsc_encode_list_show (workspace->store, item, encode, NULL);
    }
  if (is_reference
      && fsc_view_state_get_choices (workspace->view)->comparison == FSC_COMPARISON_RECONSTRUCTION)
    g_object_set (workspace->view, "comparison", FSC_COMPARISON_SIDE_BY_SIDE, NULL);
}

/* After JPEG 2000 has failed or was cancelled, the lists say again what is shown. */
static void
on_jobs_changed (FscEncodeChooser *self, const char *title, FscJobQueue *jobs)
{
  if (g_str_equal (title, FSC_JOB_ENCODE) && !fsc_job_queue_find (jobs, title))
    update (self);
}

static void
fsc_encode_chooser_dispose (GObject *object)
{
  FscEncodeChooser *self = FSC_ENCODE_CHOOSER (object);

  g_clear_handle_id (&self->refill, g_source_remove);
  self->filling = TRUE;
  G_OBJECT_CLASS (fsc_encode_chooser_parent_class)->dispose (object);
  self->encode_combo = NULL;
}

static void
fsc_encode_chooser_class_init (FscEncodeChooserClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_encode_chooser_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("encode-chooser"));
  gtk_widget_class_bind_template_child (widget_class, FscEncodeChooser, reference_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodeChooser, encode_combo);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
}

static void
fsc_encode_chooser_init (FscEncodeChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  GtkCellLayout *combos[]
      = { GTK_CELL_LAYOUT (self->reference_combo), GTK_CELL_LAYOUT (self->encode_combo) };

  /* A long name must not widen the panel. */
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GList) cells = gtk_cell_layout_get_cells (combos[i]);

      g_object_set (cells->data, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    }
}

void
fsc_encode_chooser_bind (FscEncodeChooser *self, FscWorkspace *workspace)
{
  self->workspace = workspace;
  fsc_follow (workspace, "series-changed", update, self);
  fsc_follow (workspace, "encoding-changed", update, self);
  fsc_follow (workspace->store->jobs, "changed", on_jobs_changed, self);
}
