/* Lloyd's iteration, with three changes: an entry also stands for its negative; the distance to it
 * includes its bits; and an example that the lattice or zero serves better belongs to no entry. */
#include "codec/stack/train.h"

#include <math.h>

#define ROUNDS 10
#define SETTLING_ROUNDS 2 /* in which no entry is judged */
#define BATCH 8192        /* examples in one search */

#define EXAMPLES_PER_SEED 48
#define SEED_SHRINK 0.7F

#define STORAGE_BITS 100.0F /* of one entry, and of learning its probability */

/* An example that an entry loses by less than this still shapes it. Its rival is priced too low:
 * the lattice will be dearer once the entries have taken its most common points. */
#define GRACE_BITS 2

typedef struct
{
  float sum[FSC_STACK_DIMENSION];
  int members;
  float saved_bits;
} Cluster;

/* What an example makes of its nearest entry. */
typedef struct
{
  float saved_bits; /* over its rival */
  int sign;
} Vote;

typedef struct
{
  const FscStackExample *examples;
  int count;
  double weight;
  FscContext *context;
  FscStackCodebook *codebook;
  float *entry_bits;
  gint32 biases[FSC_STACK_MAX_ENTRIES];
  FscStackVector *points;
  guint16 *nearest;
  Vote *votes;
  GError *error;
} Trainer;

void
fsc_stack_make_biases (const FscStackCodebook *codebook, const float *entry_bits, float lambda,
                       gint32 *biases)
{
  for (int entry = 0; entry < codebook->size; entry++)
    {
      const FscStackVector *point = &codebook->points[entry];

      biases[entry] = MIN ((fsc_stack_dot (point, point) + lambda * entry_bits[entry]) / 2,
                           FSC_STACK_MAX_BIAS);
    }
}

static void
assign_batch (int batch, gpointer data)
{
  Trainer *trainer = data;
  int first = batch * BATCH, count = MIN (BATCH, trainer->count - first);
  FscStackSearch search = { trainer->points + first,   count,
                            trainer->codebook->points, trainer->biases,
                            trainer->codebook->size,   trainer->nearest + first };
  GError *error = NULL;

  if (!trainer->context->backend->stack->search (trainer->context, &search, &error))
    {
      fsc_stack_keep_first_error (&trainer->error, error);
      return;
    }
  for (int i = first; i < first + count; i++)
    {
      const FscStackExample *example = &trainer->examples[i];
      const FscStackVector *entry = &trainer->codebook->points[trainer->nearest[i]];
      int dot = fsc_stack_dot (&example->point, entry);
      int miss = fsc_stack_dot (&example->point, &example->point) + fsc_stack_dot (entry, entry)
                 - 2 * abs (dot);

      trainer->votes[i].sign = dot < 0 ? -1 : 1;
      trainer->votes[i].saved_bits
          = (example->rival - miss) / example->lambda - trainer->entry_bits[trainer->nearest[i]];
    }
}

static void
gather_clusters (const Trainer *trainer, Cluster *clusters)
{
  for (int i = 0; i < trainer->count; i++)
    {
      Cluster *cluster = &clusters[trainer->nearest[i]];

      if (trainer->votes[i].saved_bits <= -GRACE_BITS)
        continue;
      cluster->members++;
      cluster->saved_bits += trainer->votes[i].saved_bits;
      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        cluster->sum[k] += trainer->votes[i].sign * trainer->points[i].values[k];
    }
}

static int
compare_energies (const void *a, const void *b)
{
  const Cluster *pair[] = { a, b };
  float energies[2] = { 0 };

  for (int i = 0; i < 2; i++)
    for (int k = 0; k < FSC_STACK_DIMENSION; k++)
      energies[i] += pair[i]->sum[k] * pair[i]->sum[k] / pair[i]->members / pair[i]->members;
  return (energies[0] > energies[1]) - (energies[0] < energies[1]);
}

/* Moves the entries to their centroids, and drops those that save fewer than `least_bits`. They are
 * sorted by length, so that the leading bits of an index follow the activity around it. */
static void
update_entries (Trainer *trainer, float least_bits)
{
  FscStackCodebook *codebook = trainer->codebook;
  g_autofree Cluster *clusters = g_new0 (Cluster, codebook->size);
  int kept = 0, members = 0;

  gather_clusters (trainer, clusters);
  for (int entry = 0; entry < codebook->size; entry++)
    if (clusters[entry].members > 1 && clusters[entry].saved_bits * trainer->weight > least_bits)
      {
        members += clusters[entry].members;
        clusters[kept++] = clusters[entry];
      }
  qsort (clusters, kept, sizeof *clusters, compare_energies);
  codebook->size = kept;
  for (int entry = 0; entry < kept; entry++)
    {
      const Cluster *cluster = &clusters[entry];

      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        codebook->points[entry].values[k] = lrintf (cluster->sum[k] / cluster->members);
      trainer->entry_bits[entry] = 1 + log2f ((float)members / cluster->members);
    }
}

/* Evenly spaced examples, drawn towards zero as a centroid would be. */
static void
seed_entries (Trainer *trainer)
{
  FscStackCodebook *codebook = trainer->codebook;

  codebook->size = MIN (trainer->count / EXAMPLES_PER_SEED, FSC_STACK_MAX_ENTRIES);
  for (int entry = 0; entry < codebook->size; entry++)
    {
      const FscStackVector *point
          = &trainer->points[(gint64)entry * trainer->count / codebook->size];

      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        codebook->points[entry].values[k] = point->values[k] * SEED_SHRINK;
      trainer->entry_bits[entry] = log2f (codebook->size);
    }
}

/* The bar rises slowly, so that an entry gains from the fall of its neighbours before it is judged.
 */
static float
choose_least_bits (int round)
{
  return round < SETTLING_ROUNDS ? -INFINITY : STORAGE_BITS * MIN (1.5F * round / ROUNDS, 1);
}

gboolean
fsc_stack_train (const FscStackExample *examples, int count, double weight,
                 FscStackCodebook *codebook, float *entry_bits, FscContext *context,
                 const FscProgress *progress, GError **error)
{
  g_autofree FscStackVector *points = g_new0 (FscStackVector, count);
  g_autofree guint16 *nearest = g_new (guint16, count);
  g_autofree Vote *votes = g_new (Vote, count);
  Trainer trainer = { examples,         count,   weight, context, codebook, entry_bits,
                      .points = points, nearest, votes };
  double lambda = 0;

  for (int i = 0; i < count; i++)
    {
      points[i] = examples[i].point;
      lambda += examples[i].lambda / count;
    }
  seed_entries (&trainer);
  for (int round = 0; round < ROUNDS && codebook->size > 0; round++)
    {
      if (!fsc_progress_report (progress, (double)round / ROUNDS, error))
        return FALSE;
      fsc_stack_make_biases (codebook, entry_bits, lambda, trainer.biases);
      fsc_context_for_each (context, fsc_divide_up (count, BATCH), assign_batch, &trainer);
      if (trainer.error)
        {
          g_propagate_error (error, trainer.error);
          return FALSE;
        }
      update_entries (&trainer, choose_least_bits (round));
    }
  return TRUE;
}
