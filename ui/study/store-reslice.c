/* The volumes that the store keeps in memory for planes and slabs, for as long as one is in use. */
#include "ui/study/store.h"

/* Of each of the two series. A CT of 2,000 slices fits. */
#define VOLUME_BYTES (1 << 30)

typedef struct
{
  FscSeries *series; /* only compared; the reslicer keeps it alive */
  int volume;
  GWeakRef reslicer;
} SharedReslicer;

static void
shared_reslicer_free (gpointer data)
{
  g_weak_ref_clear (&((SharedReslicer *)data)->reslicer);
  g_free (data);
}

static FscReslicer *
get_reslicer (FscStore *self, FscSeries *series, int volume, gsize budget_bytes, GError **error)
{
  if (!self->reslicers)
    self->reslicers = g_ptr_array_new_with_free_func (shared_reslicer_free);
  for (guint i = self->reslicers->len; i-- > 0;)
    {
      SharedReslicer *shared = self->reslicers->pdata[i];
      g_autoptr (FscReslicer) reslicer = g_weak_ref_get (&shared->reslicer);

      if (!reslicer)
        g_ptr_array_remove_index_fast (self->reslicers, i);
      else if (shared->series == series && shared->volume == volume)
        return g_steal_pointer (&reslicer);
    }

  FscReslicer *reslicer = fsc_reslicer_new (series, volume, budget_bytes,
                                            fsc_store_get_context (self)->threads, error);
  SharedReslicer *shared = g_new (SharedReslicer, 1);

  *shared = (SharedReslicer){ series, volume };
  g_weak_ref_init (&shared->reslicer, reslicer);
  g_ptr_array_add (self->reslicers, shared);
  return reslicer;
}

gboolean
fsc_store_get_reslicers (FscStore *self, const FscSeriesPair *pair, gboolean is_preview, int volume,
                         FscReslicerPair *reslicers, GError **error)
{
  FscSeries *const series[] = { pair->original, pair->reconstruction };
  const gsize budgets[] = { VOLUME_BYTES, is_preview ? 0 : VOLUME_BYTES };
  FscReslicer **results[] = { &reslicers->original, &reslicers->reconstruction };

  *reslicers = (FscReslicerPair){ 0 };
  for (gsize i = 0; i < G_N_ELEMENTS (series); i++)
    {
      *results[i] = series[i] ? get_reslicer (self, series[i], volume, budgets[i], error) : NULL;
      if (series[i] && !*results[i])
        {
          fsc_reslicer_pair_clear (reslicers);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
load_work (gpointer data, const FscProgress *progress, GError **error)
{
  const FscReslicerPair *pair = data;
  double share = !pair->original ? 0 : pair->reconstruction ? 0.5 : 1;
  FscProgress first = fsc_progress_part (progress, 0, share),
              second = fsc_progress_part (progress, share, 1);

  return (!pair->original || fsc_reslicer_load (pair->original, &first, error))
         && (!pair->reconstruction || fsc_reslicer_load (pair->reconstruction, &second, error));
}

static void
load_free (gpointer data)
{
  fsc_reslicer_pair_clear (data);
  g_free (data);
}

void
fsc_store_load_reslicers (FscStore *self, const FscReslicerPair *reslicers)
{
  /* The viewports hear of its end from the queue. */
  static const FscJobKind kind = { load_work, NULL, load_free };
  FscReslicerPair *copy = g_new0 (FscReslicerPair, 1);

  g_set_object (&copy->original, reslicers->original);
  g_set_object (&copy->reconstruction, reslicers->reconstruction);
  self->loading = copy->reconstruction ? copy->reconstruction : copy->original;
  fsc_job_queue_start (self->jobs, FSC_JOB_RESLICE, &kind, self, copy);
}

gboolean
fsc_reslicer_pair_is_loaded (const FscReslicerPair *reslicers)
{
  return (!reslicers->original || fsc_reslicer_is_loaded (reslicers->original))
         && (!reslicers->reconstruction || fsc_reslicer_is_loaded (reslicers->reconstruction));
}

FscSeriesPair
fsc_reslicer_pair_cut (const FscReslicerPair *reslicers, FscCut cut)
{
  return (FscSeriesPair){
    reslicers->original ? fsc_reslicer_cut (reslicers->original, cut) : NULL,
    reslicers->reconstruction ? fsc_reslicer_cut (reslicers->reconstruction, cut) : NULL,
  };
}

void
fsc_reslicer_pair_clear (FscReslicerPair *reslicers)
{
  g_clear_object (&reslicers->original);
  g_clear_object (&reslicers->reconstruction);
}

gboolean
fsc_store_cut_pair (FscStore *self, const FscSeriesPair *pair, int volume, FscCut cut,
                    FscSeriesPair *result, GError **error)
{
  FscReslicerPair reslicers = { 0 };

  if (fsc_cut_is_resliced (cut)
      && !fsc_store_get_reslicers (self, pair, FALSE, volume, &reslicers, error))
    return FALSE;
  *result = fsc_cut_is_resliced (cut) ? fsc_reslicer_pair_cut (&reslicers, cut)
                                      : fsc_series_pair_ref (pair);
  fsc_reslicer_pair_clear (&reslicers);
  return TRUE;
}
