#include "ui/assess/blind-dialog.h"

#include "codec/assess/blind-test.h"
#include "ui/resources.h"
#include "ui/viewport/paint.h"

#include <math.h>

/* Of the main window, whose labelled images it must cover. */
#define SIZE_SHARE 0.97

struct _FscBlindDialog
{
  GtkWindow parent;
  GtkHeaderBar *header_bar;
  GtkStack *stack;
  GtkWidget *left_picture, *right_picture, *left_button, *right_button;
  GtkLabel *score_label, *verdict_label, *subject_label;

  FscSeriesPair pair;
  FscDisplay display;
  cairo_rectangle_t region;   /* of the frame */
  cairo_matrix_t orientation; /* from offsets in the frame to offsets on the screen */
  int trials;
  FscBlindTest *test;
  FscJob *job;
  cairo_surface_t *pictures[2]; /* left and right; NULL while the trial is being read */
};

G_DEFINE_FINAL_TYPE (FscBlindDialog, fsc_blind_dialog, GTK_TYPE_WINDOW)

typedef struct
{
  FscSeriesPair pair;
  FscDisplay display;
  FscBlindTrial trial;
  cairo_surface_t *pictures[2];
} Reading;

static void
clear_pictures (cairo_surface_t **pictures)
{
  g_clear_pointer (&pictures[0], cairo_surface_destroy);
  g_clear_pointer (&pictures[1], cairo_surface_destroy);
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  fsc_series_pair_clear (&reading->pair);
  clear_pictures (reading->pictures);
  g_free (reading);
}

/* Both pictures come together, so that their timing tells nothing. */
static gboolean
read_trial (gpointer data, const FscProgress *progress, GError **error)
{
  Reading *reading = data;
  int side = reading->trial.original_side;
  g_autoptr (FscImage) original = NULL;
  g_autoptr (FscImage) other = NULL;

  if (!fsc_series_pair_read (&reading->pair, reading->trial.frame, &original, &other, error))
    return FALSE;
  reading->pictures[side] = fsc_paint_to_surface (original, &reading->display, error);
  if (reading->pictures[side])
    reading->pictures[!side] = fsc_paint_to_surface (other, &reading->display, error);
  return reading->pictures[!side] != NULL;
}

static void
show_end (FscBlindDialog *self, const char *headline, const char *text)
{
  gtk_header_bar_set_subtitle (self->header_bar, NULL);
  gtk_label_set_text (self->score_label, headline);
  gtk_label_set_text (self->verdict_label, text);
  gtk_stack_set_visible_child_name (self->stack, "score");
}

static void
show_pictures (FscBlindDialog *self)
{
  gtk_widget_set_sensitive (self->left_button, self->pictures[0] != NULL);
  gtk_widget_set_sensitive (self->right_button, self->pictures[0] != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
trial_read (gpointer owner, gpointer data, const GError *error)
{
  FscBlindDialog *self = owner;
  Reading *reading = data;

  if (error)
    {
      show_end (self, "The test has stopped", error->message);
      return;
    }
  for (int side = 0; side < 2; side++)
    self->pictures[side] = g_steal_pointer (&reading->pictures[side]);
  show_pictures (self);
}

static void
go_on (FscBlindDialog *self)
{
  static const FscJobKind kind = { read_trial, trial_read, reading_free };
  const FscBlindTrial *trial = fsc_blind_test_get_trial (self->test);
  FscBlindScore score = fsc_blind_test_get_score (self->test);

  clear_pictures (self->pictures);
  show_pictures (self);
  if (!trial)
    {
      g_autofree char *headline
          = g_strdup_printf ("%d of %d correct", score.correct, score.answered);
      g_autofree char *verdict = fsc_blind_score_describe (&score);

      show_end (self, headline, verdict);
      return;
    }

  g_autofree char *count = g_strdup_printf ("Trial %d of %d", score.answered + 1, self->trials);
  Reading reading = { fsc_series_pair_ref (&self->pair), self->display, *trial };

  gtk_header_bar_set_subtitle (self->header_bar, count);
  fsc_job_start (&self->job, &kind, self, g_memdup2 (&reading, sizeof reading));
}

static void
begin (FscBlindDialog *self)
{
  g_clear_pointer (&self->test, fsc_blind_test_free);
  self->test = fsc_blind_test_new (self->trials, fsc_series_get_n_frames (self->pair.original),
                                   g_random_int ());
  gtk_stack_set_visible_child_name (self->stack, "trial");
  go_on (self);
}

static void
answer (FscBlindDialog *self, int side)
{
  if (!self->pictures[0])
    return;
  fsc_blind_test_answer (self->test, side);
  go_on (self);
}

static void
on_answered (FscBlindDialog *self, GtkWidget *button)
{
  answer (self, button == self->right_button);
}

static gboolean
on_draw (FscBlindDialog *self, cairo_t *cr, GtkWidget *area)
{
  cairo_surface_t *picture = self->pictures[area == self->right_picture];
  const cairo_rectangle_t *region = &self->region;
  cairo_rectangle_t shown = fsc_rectangle_transform (*region, &self->orientation);
  int width = gtk_widget_get_allocated_width (area),
      height = gtk_widget_get_allocated_height (area);
  double scale = fmin (width / shown.width, height / shown.height);

  cairo_set_source_rgb (cr, 0, 0, 0);
  cairo_paint (cr);
  if (!picture)
    return TRUE;
  /* The two areas may differ by a pixel in width, but their pictures must not. */
  width = MIN (gtk_widget_get_allocated_width (self->left_picture),
               gtk_widget_get_allocated_width (self->right_picture));
  scale = fmin (scale, width / shown.width);
  cairo_translate (cr, width / 2.0, height / 2.0);
  cairo_scale (cr, scale, scale);
  cairo_transform (cr, &self->orientation);
  cairo_translate (cr, -region->x - region->width / 2, -region->y - region->height / 2);
  cairo_set_source_surface (cr, picture, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_GOOD);
  cairo_paint (cr);
  return TRUE;
}

static gboolean
fsc_blind_dialog_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  FscBlindDialog *self = FSC_BLIND_DIALOG (widget);

  if (event->keyval == GDK_KEY_Escape)
    gtk_window_close (GTK_WINDOW (self));
  else if (event->keyval == GDK_KEY_Left || event->keyval == GDK_KEY_Right)
    answer (self, event->keyval == GDK_KEY_Right);
  else
    return GTK_WIDGET_CLASS (fsc_blind_dialog_parent_class)->key_press_event (widget, event);
  return TRUE;
}

static void
fsc_blind_dialog_dispose (GObject *object)
{
  FscBlindDialog *self = FSC_BLIND_DIALOG (object);

  fsc_job_cancel (&self->job);
  fsc_series_pair_clear (&self->pair);
  clear_pictures (self->pictures);
  g_clear_pointer (&self->test, fsc_blind_test_free);
  G_OBJECT_CLASS (fsc_blind_dialog_parent_class)->dispose (object);
}

static void
fsc_blind_dialog_class_init (FscBlindDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_blind_dialog_dispose;
  widget_class->key_press_event = fsc_blind_dialog_key_press_event;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("blind-dialog"));
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, header_bar);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, left_picture);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, right_picture);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, left_button);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, right_button);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, score_label);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, verdict_label);
  gtk_widget_class_bind_template_child (widget_class, FscBlindDialog, subject_label);
  gtk_widget_class_bind_template_callback (widget_class, begin);
  gtk_widget_class_bind_template_callback (widget_class, on_answered);
  gtk_widget_class_bind_template_callback (widget_class, on_draw);
}

static void
fsc_blind_dialog_init (FscBlindDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* All of the frame where none of it is on screen. */
static cairo_rectangle_t
get_visible_region (FscWorkspace *workspace)
{
  const FscShape *shape = fsc_series_get_shape (workspace->model->pair.original);
  cairo_rectangle_t frame = { 0, 0, shape->width, shape->height }, seen = { 0 };
  FscPane panes[FSC_MAX_PANES];

  if (fsc_viewport_get_panes (workspace->viewport, panes) > 0)
    seen = fsc_rectangle_intersect (fsc_rectangle_transform (panes[0].area, &panes[0].to_image),
                                    frame);
  return seen.width >= 1 && seen.height >= 1 ? seen : frame;
}

GtkWidget *
fsc_blind_dialog_new (FscWorkspace *workspace, int trials)
{
  const FscStoreItem *item = workspace->model->item;
  FscBlindDialog *self
      = g_object_new (FSC_TYPE_BLIND_DIALOG, "transient-for", workspace->window, NULL);
  g_autofree char *subject
      = g_strdup_printf ("%s against %s. One reader’s score is no clinical validation.",
                         item->reference ? item->names[0] : "Original",
                         item->names[1] ? item->names[1] : "its reconstruction");
  g_autofree char *question
      = g_strdup_printf ("Which Is %s?", item->reference ? item->names[0] : "the Original");
  int width, height;

  gtk_header_bar_set_title (self->header_bar, question);
  gtk_window_get_size (GTK_WINDOW (workspace->window), &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), SIZE_SHARE * width, SIZE_SHARE * height);
  gtk_label_set_text (self->subject_label, subject);
  self->pair = fsc_series_pair_ref (&workspace->model->pair);
  self->display = fsc_view_state_get_display (workspace->view);
  self->orientation = fsc_view_state_get_orientation (workspace->view);
  self->region = get_visible_region (workspace);
  self->trials = trials;
  begin (self);
  return GTK_WIDGET (self);
}
