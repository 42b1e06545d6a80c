#include "codec/assess/assessment.h"

#include "codec/analysis/rescale.h"
#include "codec/base/error.h"

#include <math.h>

#define MOST_RATIO 10000
#define FEW_LESIONS 20
/* A crop's side, in sides of its place, and at least in pixels. */
#define CROP_PLACES 7
#define LEAST_CROP 48
/* Of the whole progress. */
#define READING_SHARE 0.03
#define PROGRESS_STEPS 10000

static const double default_ratios[] = { 5, 10, 20, 40 };

static const struct
{
  const char *key, *name;
} methods[FSC_N_ASSESS_METHODS] = {
  { "fractal", "Fractal" },
  { "detail", "Detail" },
  { "bounded", "Bounded" },
  { "jpeg2000", "JPEG 2000" },
};

typedef struct Run Run;

/* The rows are worked on at once, since one encode of an excerpt does not fill a card. */
typedef struct
{
  Run *run;
  FscAssessmentRow row;
  char *refusal; /* why the method cannot reach the ratio */
  int steps_done;
} Task;

struct Run
{
  const FscExcerpt *excerpt;
  const FscDisplay *display;
  const FscLesionTest *lesion_test;
  FscContext *context;
  FscProgress progress;
  int count;
  Task *tasks;
};

typedef struct
{
  const Run *run;
  const FscExcerpt *decoded;
  FscFidelity *fidelities; /* one of each a frame, so that threads cannot change the sums */
  FscContrastLosses *losses;
} Measuring;

const char *
fsc_assess_method_get_key (FscAssessMethod method)
{
  return methods[method].key;
}

const char *
fsc_assess_method_get_name (FscAssessMethod method)
{
  return methods[method].name;
}

gboolean
fsc_assess_options_parse_ratios (FscAssessOptions *options, const char *text, GError **error)
{
  g_auto (GStrv) words = g_strsplit (text, ",", -1);
  double *ratios = options->ratios;

  if (!words[0] || g_strv_length (words) > FSC_MOST_RATIOS)
    return fsc_fail (error, FSC_ERROR_REQUEST, "Give from 1 to %d ratios", FSC_MOST_RATIOS);
  options->n_ratios = 0;
  for (char **word = words; *word; word++)
    {
      char *end;
      double ratio = g_ascii_strtod (g_strstrip (*word), &end);
      int place = 0;

      if ((*end && !g_str_equal (end, ":1")) || !(ratio > 1 && ratio <= MOST_RATIO))
        return fsc_fail (error, FSC_ERROR_REQUEST,
                         "A ratio is a number above 1 and up to %d, not \"%s\"", MOST_RATIO, *word);
      while (place < options->n_ratios && ratios[place] < ratio)
        place++;
      if (place < options->n_ratios && ratios[place] == ratio)
        continue;
      memmove (ratios + place + 1, ratios + place, (options->n_ratios++ - place) * sizeof *ratios);
      ratios[place] = ratio;
    }
  return TRUE;
}

static void
on_task_progress (double fraction, gpointer data)
{
  Task *task = data;
  const Run *run = task->run;
  double steps = 0;

  g_atomic_int_set (&task->steps_done, (int)(fraction * PROGRESS_STEPS));
  for (int i = 0; i < run->count; i++)
    steps += g_atomic_int_get (&run->tasks[i].steps_done);
  fsc_progress_report (&run->progress, steps / PROGRESS_STEPS / run->count, NULL);
}

static gboolean
measure_frame (int frame, gpointer data, GError **error)
{
  const Measuring *measuring = data;
  const Run *run = measuring->run;
  const FscImage *original = run->excerpt->images[frame];
  const FscImage *decoded = measuring->decoded->images[frame];

  return fsc_fidelity_add_pair (&measuring->fidelities[frame], original, decoded, NULL,
                                run->display, run->context, error)
         && fsc_contrast_losses_add_pair (&measuring->losses[frame], original, decoded,
                                          run->display, frame, error);
}

static FscImage *
crop_screen (const FscImage *original, const FscImage *image, const FscRect *crop,
             const FscDisplay *display, GError **error)
{
  FscShape shape = fsc_shape_make (crop->width, crop->height, image->shape.channels, 8, FALSE);
  g_autofree guint8 *levels = fsc_display_make_table (display, &original->shape, original->meta);
  g_autoptr (FscImage) screen = fsc_rescale_to_screen (original, image, levels, error);
  FscImage *cropped = screen ? fsc_image_new (&shape, error) : NULL;

  for (int channel = 0; cropped && channel < shape.channels; channel++)
    for (gsize y = 0; y < (gsize)shape.height; y++)
      memcpy (fsc_image_get_plane (cropped, channel) + y * shape.width,
              fsc_image_get_plane (screen, channel) + (crop->y + y) * image->shape.width + crop->x,
              shape.width * sizeof (gint32));
  return cropped;
}

static gboolean
keep_worst (FscAssessmentRow *row, const FscContrastLoss *worst, const Run *run,
            const FscExcerpt *decoded, GError **error)
{
  const FscImage *images[] = { run->excerpt->images[worst->frame], decoded->images[worst->frame] };
  const FscShape *shape = &images[0]->shape;
  int side = MIN (MAX (CROP_PLACES * worst->side, LEAST_CROP), MIN (shape->width, shape->height));

  row->worst = *worst;
  row->worst.frame = decoded->source_frames[worst->frame];
  row->crop = (FscRect){ CLAMP (worst->x - side / 2, 0, shape->width - side),
                         CLAMP (worst->y - side / 2, 0, shape->height - side), side, side };
  for (int i = 0; i < 2; i++)
    {
      row->crops[i] = crop_screen (images[0], images[i], &row->crop, run->display, error);
      if (!row->crops[i])
        return FALSE;
    }
  return TRUE;
}

static gboolean
measure (FscAssessmentRow *row, const Run *run, const FscExcerpt *decoded,
         const FscProgress *progress, GError **error)
{
  g_autofree FscFidelity *fidelities = g_new0 (FscFidelity, decoded->count);
  g_autofree FscContrastLosses *losses = g_new0 (FscContrastLosses, decoded->count);
  Measuring measuring = { run, decoded, fidelities, losses };

  if (!fsc_frames_for_each (decoded->count, measure_frame, &measuring, run->context, progress,
                            error))
    return FALSE;
  for (int frame = 1; frame < decoded->count; frame++)
    {
      fsc_fidelity_add (fidelities, &fidelities[frame]);
      fsc_contrast_losses_add (losses, &losses[frame]);
    }
  row->headline = fsc_fidelity_get_headline (fidelities);
  return losses->count == 0 || keep_worst (row, losses->places, run, decoded, error);
}

static gboolean
fill_row (FscAssessmentRow *row, const Run *run, const FscProgress *progress, GError **error)
{
  FscProgress coding = fsc_progress_part (progress, 0, 0.6);
  FscProgress measuring = fsc_progress_part (progress, 0.6, 0.7);
  FscProgress planting = fsc_progress_part (progress, 0.7, 1);
  FscSetting setting = {
    row->method == FSC_ASSESS_JPEG_2000,
    { .target = { FSC_TARGET_RATIO, row->asked_ratio },
      .detail = row->method == FSC_ASSESS_DETAIL },
  };
  g_auto (FscRoundTrip) trip = { 0 };

  if (!(row->method == FSC_ASSESS_BOUNDED
            ? fsc_round_trip_run_bounded (&trip, run->excerpt, row->asked_ratio, run->context,
                                          &coding, error)
            : fsc_round_trip_run (&trip, run->excerpt, &setting, run->context, &coding, error)))
    return FALSE;
  row->ratio = trip.ratio;
  row->error_bound = trip.fixed.options.max_error;
  return measure (row, run, trip.decoded, &measuring, error)
         && fsc_lesion_test_run (run->lesion_test, &trip, &row->lesions, run->context, &planting,
                                 error);
}

static gboolean
run_task (int index, gpointer data, GError **error)
{
  const Run *run = data;
  Task *task = &run->tasks[index];
  FscProgress progress = fsc_progress_make (run->progress.cancellable, on_task_progress, task);
  g_autoptr (GError) failure = NULL;

  if (fill_row (&task->row, run, &progress, &failure))
    return TRUE;
  if (!g_error_matches (failure, FSC_ERROR, FSC_ERROR_REQUEST))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  task->refusal = g_strdup_printf ("%s at %g:1 is left out. %s.", methods[task->row.method].name,
                                   task->row.asked_ratio, failure->message);
  return fsc_progress_report (&progress, 1, error);
}

static void
row_clear (gpointer data)
{
  FscAssessmentRow *row = data;

  g_clear_pointer (&row->crops[0], fsc_image_unref);
  g_clear_pointer (&row->crops[1], fsc_image_unref);
}

static gboolean
add_rows (FscAssessment *assessment, Run *run, GError **error)
{
  const FscAssessOptions *options = &assessment->options;
  g_autofree Task *tasks = g_new0 (Task, (gsize)FSC_N_ASSESS_METHODS * options->n_ratios);

  run->tasks = tasks;
  for (FscAssessMethod method = 0; method < FSC_N_ASSESS_METHODS; method++)
    for (int i = 0; i < options->n_ratios; i++)
      tasks[run->count++] = (Task){ run, { method, options->ratios[i] } };

  gboolean done = fsc_frames_for_each (run->count, run_task, run, run->context, NULL, error);

  for (int i = 0; i < run->count; i++)
    if (tasks[i].refusal)
      {
        g_ptr_array_add (assessment->notices, tasks[i].refusal);
        row_clear (&tasks[i].row);
      }
    else
      g_array_append_val (assessment->rows, tasks[i].row);
  run->tasks = NULL;
  if (done && assessment->rows->len == 0)
    return fsc_fail (error, FSC_ERROR_REQUEST, "%s", (char *)assessment->notices->pdata[0]);
  return done;
}

static void
fill_in_defaults (FscAssessOptions *options, const FscImage *middle)
{
  if (options->n_ratios == 0)
    {
      options->n_ratios = G_N_ELEMENTS (default_ratios);
      memcpy (options->ratios, default_ratios, sizeof default_ratios);
    }
  if (options->display.window.width == 0)
    options->display = fsc_display_default (middle);

  FscLesionOptions usual = fsc_lesion_options_default (middle->meta, &options->display);
  FscLesionOptions *lesion = &options->lesion;

  *lesion = (FscLesionOptions){ lesion->diameter_mm != 0 ? lesion->diameter_mm : usual.diameter_mm,
                                lesion->contrast != 0 ? lesion->contrast : usual.contrast,
                                lesion->seed != 0 ? lesion->seed : usual.seed };
}

static void
add_notices (FscAssessment *assessment, const FscLesionTest *lesion_test)
{
  g_autofree char *lossy = fsc_meta_describe_lossy (assessment->meta);

  if (lossy)
    g_ptr_array_add (assessment->notices,
                     g_strdup_printf ("The source is not an original (%s): errors are counted from "
                                      "its pixels.",
                                      lossy));
  if (fsc_lesion_test_get_count (lesion_test) == 0)
    g_ptr_array_add (assessment->notices,
                     g_strdup ("No lesion was planted: this window shows no uniform tissue with "
                               "room for one of that size and contrast."));
  else if (fsc_lesion_test_get_count (lesion_test) < FEW_LESIONS)
    g_ptr_array_add (assessment->notices,
                     g_strdup ("There was room for few lesions, so their counts say little. Try "
                               "smaller ones, or other seeds."));
}

FscAssessment *
fsc_assessment_new (FscSeries *series, const FscAssessOptions *options, FscContext *context,
                    const FscProgress *progress, GError **error)
{
  FscProgress reading = fsc_progress_part (progress, 0, READING_SHARE);
  g_autoptr (FscExcerpt) excerpt
      = fsc_excerpt_new (series, options->most_frames, context, &reading, error);

  if (!excerpt)
    return NULL;

  const FscImage *middle = excerpt->images[excerpt->count / 2];
  g_autoptr (FscAssessment) assessment = g_new (FscAssessment, 1);

  *assessment = (FscAssessment){
    .options = *options,
    .shape = middle->shape,
    .meta = fsc_meta_ref (middle->meta),
    .frames = fsc_excerpt_describe (excerpt),
    .rows = g_array_new (FALSE, FALSE, sizeof (FscAssessmentRow)),
    .notices = g_ptr_array_new_with_free_func (g_free),
  };
  g_array_set_clear_func (assessment->rows, row_clear);
  fill_in_defaults (&assessment->options, middle);
  options = &assessment->options;

  g_autoptr (FscLesionTest) lesion_test
      = fsc_lesion_test_new (excerpt, &options->lesion, &options->display, context, error);
  Run run = { excerpt, &options->display, lesion_test, context,
              fsc_progress_part (progress, READING_SHARE, 1) };

  if (!lesion_test || !add_rows (assessment, &run, error))
    return NULL;
  add_notices (assessment, lesion_test);
  return g_steal_pointer (&assessment);
}

void
fsc_assessment_free (FscAssessment *assessment)
{
  fsc_meta_unref (assessment->meta);
  g_free (assessment->frames);
  g_array_unref (assessment->rows);
  g_ptr_array_unref (assessment->notices);
  g_free (assessment);
}

const FscAssessmentRow *
fsc_assessment_find_last_intact (const FscAssessment *assessment, FscAssessMethod method)
{
  const FscAssessmentRow *last = NULL;

  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);

      if (row->method != method)
        continue;
      if (row->lesions.planted == 0 || row->lesions.lost > 0 || row->lesions.leaked > 0)
        break;
      last = row;
    }
  return last;
}
