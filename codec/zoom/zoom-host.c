/* The reference and CPU back ends of the magnifier. */
#include "codec/base/strict-float.h"

#include "codec/zoom/doubling-host.h"
#include "codec/zoom/ops.h"

#define TILES_PER_CORE 4

typedef struct
{
  const FscLevel *source;
  const FscNetwork *network;
  const FscTile *tiles;
  void (*double_tile) (const FscDoubling *doubling);
  const FscResampling *resampling;
} Job;

static void
double_tile (int index, gpointer data)
{
  const Job *job = data;
  g_autofree FscDoublingBuffers *work = g_new (FscDoublingBuffers, 1);

  job->double_tile (&(FscDoubling){ job->source, &job->tiles[index], work, job->network });
}

/* Adds `weight` times `count` pixels of row `y`, from column `x` on, to `line`. */
FSC_VECTORISED static void
add_row (const FscLevel *level, int channel, int x, int y, int count, float weight, float *line)
{
  int side = 1 << level->tile_shift;

  for (int done = 0, run; done < count; done += run)
    {
      const float *pixels = fsc_level_locate (level, channel, x + done, y);

      run = MIN (count - done, side - (x + done) % side);
      for (int i = 0; i < run; i++)
        line[done + i] += weight * pixels[i];
    }
}

static void
resample_row (int index, gpointer data)
{
  const Job *job = data;
  const FscResampling *resampling = job->resampling;
  const FscTaps *across = &resampling->across, *down = &resampling->down;
  int channel = index / down->count, y = index % down->count;
  int reach = fsc_taps_get_reach (across);
  g_autofree float *line = g_new0 (float, reach);
  float *out = resampling->values + channel * resampling->plane + (gsize)y * resampling->stride;

  for (int k = 0; k < down->span; k++)
    add_row (job->source, channel, across->first[0], down->first[y] + k, reach,
             down->weights[y * down->span + k], line);
  for (int x = 0; x < across->count; x++)
    {
      const float *pixels = line + across->first[x] - across->first[0];
      float sum = 0;

      for (int k = 0; k < across->span; k++)
        sum += across->weights[x * across->span + k] * pixels[k];
      out[x] = sum;
    }
}

static int
get_batch_size_reference (FscContext *context)
{
  return 1;
}

static int
get_batch_size_cpu (FscContext *context)
{
  return TILES_PER_CORE * fsc_context_get_width (context);
}

static gboolean
double_tiles_reference (FscContext *context, const FscLevel *source, const FscNetwork *network,
                        const FscTile *tiles, int count, GError **error)
{
  fsc_context_for_each (context, count, double_tile,
                        &(Job){ source, network, tiles, fsc_double_tile_reference });
  return TRUE;
}

static gboolean
double_tiles_cpu (FscContext *context, const FscLevel *source, const FscNetwork *network,
                  const FscTile *tiles, int count, GError **error)
{
  fsc_context_for_each (context, count, double_tile,
                        &(Job){ source, network, tiles, fsc_double_tile_cpu });
  return TRUE;
}

static gboolean
resample (FscContext *context, const FscLevel *source, const FscResampling *resampling,
          GError **error)
{
  fsc_context_for_each (context, source->shape.channels * resampling->down.count, resample_row,
                        &(Job){ source, .resampling = resampling });
  return TRUE;
}

const FscZoomOps fsc_zoom_ops_reference
    = { get_batch_size_reference, double_tiles_reference, resample };
const FscZoomOps fsc_zoom_ops_cpu = { get_batch_size_cpu, double_tiles_cpu, resample };
