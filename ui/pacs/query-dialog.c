#include "ui/pacs/query-dialog.h"

#include "codec/pacs/query.h"
#include "ui/pacs/dialog.h"
#include "ui/pacs/server-chooser.h"
#include "ui/pacs/transfers.h"
#include "ui/panels/activity-bar.h"
#include "ui/resources.h"

#define JOB_SEARCH "Searching"
#define MOST_STUDIES 200

/* With no more studies than this, their series show at once. */
#define MOST_EXPANDED 5

enum
{
  COLUMN_PATIENT,
  COLUMN_PATIENT_ID,
  COLUMN_BIRTH_DATE,
  COLUMN_DATE,
  COLUMN_DESCRIPTION,
  COLUMN_MODALITY,
  COLUMN_INSTANCES,
  COLUMN_STUDY_UID,
  COLUMN_SERIES_UID, /* NULL in the row of a study */
};

struct _FscQueryDialog
{
  GtkDialog parent;
  FscServerChooser *chooser;
  GtkEntry *patient, *dates, *modality;
  GtkTreeView *results;
  GtkTreeStore *rows;
  GtkLabel *status;
  FscActivityBar *activity;
  FscWorkspace *workspace; /* outlives it */
  FscJobQueue *jobs;
};

G_DEFINE_FINAL_TYPE (FscQueryDialog, fsc_query_dialog, GTK_TYPE_DIALOG)

typedef struct
{
  FscPacsServer *server;
  char *patient, *dates, *modality;
  GPtrArray *studies;
  gboolean has_more;
} Search;

static void
add_study (FscQueryDialog *self, const FscPacsStudy *study)
{
  g_autoptr (GPtrArray) modalities = g_ptr_array_new ();
  GtkTreeIter row;
  gint64 total = 0;

  gtk_tree_store_insert_with_values (
      self->rows, &row, NULL, -1, COLUMN_PATIENT, study->patient_name, COLUMN_PATIENT_ID,
      study->patient_id, COLUMN_BIRTH_DATE, study->birth_date, COLUMN_DATE, study->date,
      COLUMN_DESCRIPTION, study->description, COLUMN_STUDY_UID, study->uid, -1);
  for (guint i = 0; i < study->series->len; i++)
    {
      const FscPacsSeries *series = study->series->pdata[i];
      g_autofree char *name = g_strconcat ("Series ", series->number, NULL);
      g_autofree char *count = g_strdup_printf ("%d", series->instances);

      gtk_tree_store_insert_with_values (
          self->rows, NULL, &row, -1, COLUMN_PATIENT, name, COLUMN_DESCRIPTION, series->description,
          COLUMN_MODALITY, series->modality, COLUMN_INSTANCES, series->instances ? count : NULL,
          COLUMN_STUDY_UID, study->uid, COLUMN_SERIES_UID, series->uid, -1);
      total += series->instances;
      if (!g_ptr_array_find_with_equal_func (modalities, series->modality, g_str_equal, NULL))
        g_ptr_array_add (modalities, series->modality);
    }
  g_ptr_array_add (modalities, NULL);

  g_autofree char *all = g_strjoinv (" ", (char **)modalities->pdata);
  g_autofree char *count = g_strdup_printf ("%" G_GINT64_FORMAT, total);

  gtk_tree_store_set (self->rows, &row, COLUMN_MODALITY, all, COLUMN_INSTANCES,
                      total ? count : NULL, -1);
}

static gboolean
search_work (gpointer data, const FscProgress *progress, GError **error)
{
  Search *search = data;
  FscPacsQuery query = { search->patient, search->dates, search->modality, MOST_STUDIES };

  search->studies = fsc_pacs_find (search->server, &query, &search->has_more, progress, error);
  return search->studies != NULL;
}

static void
search_done (gpointer owner, gpointer data, const GError *error)
{
  FscQueryDialog *self = owner;
  const Search *search = data;

  if (error)
    {
      fsc_pacs_dialog_tell (self->status, error->message, TRUE);
      return;
    }

  guint count = search->studies->len;
  g_autofree char *text
      = g_strdup_printf ("%u %s%s", count, count == 1 ? "study" : "studies",
                         search->has_more ? ", and there are more: narrow the search." : "");

  for (guint i = 0; i < count; i++)
    add_study (self, search->studies->pdata[i]);
  if (count <= MOST_EXPANDED)
    gtk_tree_view_expand_all (self->results);
  if (count > 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->results));
  fsc_pacs_dialog_tell (self->status, text, search->has_more);
}

static void
search_free (gpointer data)
{
  Search *search = data;

  fsc_pacs_server_free (search->server);
  g_free (search->patient);
  g_free (search->dates);
  g_free (search->modality);
  g_clear_pointer (&search->studies, g_ptr_array_unref);
  g_free (search);
}

/* The results are always those of the server that is chosen. */
static void
on_server_changed (FscQueryDialog *self)
{
  fsc_job_queue_cancel (self->jobs, NULL);
  gtk_tree_store_clear (self->rows);
  fsc_pacs_dialog_tell (self->status, "", FALSE);
}

static FscPacsServer *
open_server (FscQueryDialog *self)
{
  g_autoptr (GError) error = NULL;
  FscPacsServer *server = fsc_server_chooser_open (self->chooser, &error);

  if (!server)
    fsc_pacs_dialog_tell (self->status, error->message, TRUE);
  return server;
}

static char *
read_entry (GtkEntry *entry)
{
  return g_strstrip (g_strdup (gtk_entry_get_text (entry)));
}

static void
search (FscQueryDialog *self)
{
  static const FscJobKind kind = { search_work, search_done, search_free };

  on_server_changed (self);

  FscPacsServer *server = open_server (self);

  if (!server)
    return;

  Search request = { server, read_entry (self->patient), read_entry (self->dates),
                     read_entry (self->modality) };

  fsc_job_queue_start (self->jobs, JOB_SEARCH, &kind, self, g_memdup2 (&request, sizeof request));
}

static void
retrieve (FscQueryDialog *self)
{
  g_autofree char *study_uid = NULL, *series_uid = NULL;
  GtkTreeIter row;

  if (!gtk_tree_selection_get_selected (gtk_tree_view_get_selection (self->results), NULL, &row))
    return;
  if (fsc_job_queue_find (self->workspace->store->jobs, FSC_JOB_RETRIEVE))
    {
      fsc_pacs_dialog_tell (self->status, "The last retrieval is still running.", TRUE);
      return;
    }

  FscPacsServer *server = open_server (self);

  if (!server)
    return;
  gtk_tree_model_get (GTK_TREE_MODEL (self->rows), &row, COLUMN_STUDY_UID, &study_uid,
                      COLUMN_SERIES_UID, &series_uid, -1);
  fsc_transfer_retrieve (self->workspace, server, study_uid, series_uid);
  gtk_widget_hide (GTK_WIDGET (self));
}

static void
on_selection_changed (FscQueryDialog *self, GtkTreeSelection *selection)
{
  if (!gtk_widget_in_destruction (GTK_WIDGET (self)))
    gtk_dialog_set_response_sensitive (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT,
                                       gtk_tree_selection_get_selected (selection, NULL, NULL));
}

static void
fsc_query_dialog_response (GtkDialog *dialog, int response)
{
  FscQueryDialog *self = FSC_QUERY_DIALOG (dialog);

  if (response == GTK_RESPONSE_ACCEPT)
    {
      retrieve (self);
      return;
    }
  fsc_job_queue_cancel (self->jobs, NULL);
  gtk_widget_hide (GTK_WIDGET (self));
}

static void
fsc_query_dialog_dispose (GObject *object)
{
  g_object_run_dispose (G_OBJECT (FSC_QUERY_DIALOG (object)->jobs));
  G_OBJECT_CLASS (fsc_query_dialog_parent_class)->dispose (object);
}

static void
fsc_query_dialog_finalize (GObject *object)
{
  g_object_unref (FSC_QUERY_DIALOG (object)->jobs);
  G_OBJECT_CLASS (fsc_query_dialog_parent_class)->finalize (object);
}

static void
fsc_query_dialog_class_init (FscQueryDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_query_dialog_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_query_dialog_finalize;
  GTK_DIALOG_CLASS (class)->response = fsc_query_dialog_response;
  g_type_ensure (FSC_TYPE_ACTIVITY_BAR);
  g_type_ensure (FSC_TYPE_SERVER_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("query-dialog"));
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, chooser);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, patient);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, dates);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, modality);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, results);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, rows);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, status);
  gtk_widget_class_bind_template_child (widget_class, FscQueryDialog, activity);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_server_changed);
  gtk_widget_class_bind_template_callback (widget_class, retrieve);
  gtk_widget_class_bind_template_callback (widget_class, search);
}

static void
fsc_query_dialog_init (FscQueryDialog *self)
{
  self->jobs = g_object_new (FSC_TYPE_JOB_QUEUE, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_dialog_set_default_response (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT);
  fsc_activity_bar_bind (self->activity, self->jobs, JOB_SEARCH, 0);
  g_signal_connect (self, "delete-event", G_CALLBACK (gtk_widget_hide_on_delete), NULL);
}

GtkWidget *
fsc_query_dialog_new (FscWorkspace *workspace)
{
  FscQueryDialog *self = fsc_pacs_dialog_new (FSC_TYPE_QUERY_DIALOG, workspace);

  self->workspace = workspace;
  fsc_server_chooser_bind (self->chooser, workspace->settings);
  if (gtk_combo_box_get_active (GTK_COMBO_BOX (self->chooser)) < 0)
    fsc_pacs_dialog_tell (self->status, "Choose a server, or name one under Servers.", FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self->patient));
  return GTK_WIDGET (self);
}
