#include "app/bench/trial.h"

/* The device takes turns among copies of the data, so that its cache holds none of them... */
#define DEVICE_COPIES 8
/* ...which is so where they come to this much. */
#define UNCACHED_BYTES (256 << 20)

/* Launches between two readings of the clock, whose wait then costs next to nothing. */
#define DEVICE_LAUNCHES 64

typedef struct
{
  const FscTrial *trial;
  FscContext *context;
  int copies, launches;
  FscSamples *inputs[DEVICE_COPIES], *outputs[DEVICE_COPIES];
  FscSamples *table, *host_output;
} Rig;

static void
rig_clear (Rig *rig)
{
  for (int i = 0; i < DEVICE_COPIES; i++)
    {
      g_clear_pointer (&rig->inputs[i], fsc_samples_free);
      g_clear_pointer (&rig->outputs[i], fsc_samples_free);
    }
  g_clear_pointer (&rig->table, fsc_samples_free);
  g_clear_pointer (&rig->host_output, fsc_samples_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rig, rig_clear)

static gboolean
upload (FscSamples *to, const FscSamples *host, GError **error)
{
  return fsc_context_upload (to->context, to->data, host->data,
                             fsc_sample_layout_get_size_bytes (&host->layout), error);
}

static gboolean
make (FscSamples **samples, const FscSampleLayout *layout, FscContext *context, GError **error)
{
  *samples = fsc_samples_new (layout, context, error);
  return *samples != NULL;
}

static gboolean
rig_fill (Rig *rig, GError **error)
{
  const FscTrial *trial = rig->trial;

  for (int i = 0; i < rig->copies; i++)
    if (!make (&rig->inputs[i], &trial->input->layout, rig->context, error)
        || !make (&rig->outputs[i], &trial->output, rig->context, error)
        || !upload (rig->inputs[i], trial->input, error))
      return FALSE;
  if (trial->table
      && !(make (&rig->table, &trial->table->layout, rig->context, error)
           && upload (rig->table, trial->table, error)))
    return FALSE;
  return make (&rig->host_output, &trial->output, rig->context->host, error);
}

static gboolean
launch (const Rig *rig, int copy, GError **error)
{
  return rig->trial->run (rig->context, rig->inputs[copy], rig->table, rig->outputs[copy], error);
}

static gboolean
download (const Rig *rig, gsize size, GError **error)
{
  return fsc_context_download (rig->context, rig->host_output->data, rig->outputs[0]->data, size,
                               error);
}

static gboolean
run_kernels (gpointer data, GError **error)
{
  const Rig *rig = data;

  for (int i = 0; i < rig->launches; i++)
    if (!launch (rig, i % rig->copies, error))
      return FALSE;
  return download (rig, 1, error);
}

static gboolean
run_with_transfers (gpointer data, GError **error)
{
  const Rig *rig = data;

  return upload (rig->inputs[0], rig->trial->input, error) && launch (rig, 0, error)
         && download (rig, fsc_sample_layout_get_size_bytes (&rig->trial->output), error);
}

/* What the kernel must read and write; the gaps between rows do not count. */
static double
count_bytes (const FscSampleLayout *layout)
{
  return (double)layout->width * layout->height * layout->channels * layout->bytes;
}

/* The sequential row sets `sequential_ms`, with which the later ones compare. */
static gboolean
add_backend_rows (FscBench *bench, const FscTrial *trial, FscContext *context,
                  double *sequential_ms, GError **error)
{
  const FscSampleLayout *input = &trial->input->layout;
  gboolean on_device = context->device != NULL;
  double bytes = count_bytes (input) + count_bytes (&trial->output), ms;
  g_auto (Rig) rig
      = { trial, context, on_device ? DEVICE_COPIES : 1, on_device ? DEVICE_LAUNCHES : 1 };

  if (!rig_fill (&rig, error) || !fsc_bench_time (run_kernels, &rig, &ms, error))
    return FALSE;
  ms /= rig.launches;
  if (context->backend == &fsc_backend_reference)
    *sequential_ms = ms;
  fsc_bench_add_row (bench, context, input->width, input->height, ms, "%s", trial->name);
  fsc_bench_add_figure (bench, "speedup", *sequential_ms / ms);
  fsc_bench_add_figure (bench, "gb_per_second", bytes / ms / 1e6);
  if (!on_device)
    return TRUE;
  if (bytes * DEVICE_COPIES >= UNCACHED_BYTES)
    fsc_bench_add_figure (bench, "copy_bandwidth_percent",
                          100 * bytes / (ms / 1e3)
                              / fsc_bench_get_ceilings (bench)->copy_bytes_per_second);

  if (!fsc_bench_time (run_with_transfers, &rig, &ms, error))
    return FALSE;
  fsc_bench_add_row (bench, context, input->width, input->height, ms, "%s, with transfers",
                     trial->name);
  fsc_bench_add_figure (bench, "speedup", *sequential_ms / ms);
  return TRUE;
}

gboolean
fsc_trial_add_rows (FscBench *bench, const FscTrial *trial, GError **error)
{
  double sequential_ms = 0;

  g_autoptr (FscContext) reference = fsc_context_new_reference ();

  if (!add_backend_rows (bench, trial, reference, &sequential_ms, error))
    return FALSE;
  for (FscContext *const *context = fsc_bench_get_backends (bench); *context; context++)
    if (!add_backend_rows (bench, trial, *context, &sequential_ms, error))
      return FALSE;
  return TRUE;
}

FscSamples *
fsc_trial_make_input (const FscBench *bench, int width, int height, int bits, GError **error)
{
  g_autoptr (FscImage) image = fsc_bench_make_image (bench, width, height, bits, error);

  return image ? fsc_samples_new_from_image (image, NULL, fsc_bench_get_cpu (bench), error) : NULL;
}
