#include "codec/fractal/draft.h"

#include "codec/fractal/orbit.h"
#include "codec/fractal/smoothing-fit.h"

#include <math.h>

/* Each iteration of the quadtree's form doubles the detail, so few follow the first five. The
 * classic form only closes in by its contrast. */
#define QUADTREE_ITERATIONS 8
#define CLASSIC_ITERATIONS 32

/* Strips are coded on separate cores, but each must learn its probabilities anew. */
#define STRIP_BITS (8 * 10000)
#define CLASSIC_LEAF_BITS 32

/* Maps are chosen again when a bit's worth has changed by this factor. */
#define STALE_LAMBDA 1.4

typedef struct
{
  FscCode *code;
  int channel;
} Writing;

static int
count_root_rows (const FscLayout *layout)
{
  return fsc_divide_up (layout->height, 1 << layout->root_level);
}

static gboolean
init_plane (FscDraft *draft, int channel, GError **error)
{
  FscCode *code = draft->code;
  FscSurvey *survey = &draft->surveys[channel];
  FscPlane *plane = &code->planes[channel];

  if (!fsc_survey_init (survey, draft->canvases.planes[channel], &code->layout, draft->context,
                        error))
    return FALSE;
  plane->low = survey->low;
  plane->high = survey->high;
  draft->row_bits[channel] = g_new0 (float, count_root_rows (&code->layout));
  return fsc_plane_allocate (plane, &code->layout, error);
}

gboolean
fsc_draft_init (FscDraft *draft, const FscImage *image, const FscEncodeOptions *settings,
                FscContext *context, const FscProgress *progress, GError **error)
{
  FscCode *code = fsc_code_new (&image->shape);

  *draft = (FscDraft){ image, context, progress, code };
  fsc_layout_init (&code->layout, &image->shape, settings);
  code->summary.iterations = code->layout.classic ? CLASSIC_ITERATIONS : QUADTREE_ITERATIONS;
  if (!fsc_canvases_init (&draft->canvases, image, &code->layout, context, error))
    return FALSE;
  code->padding = fsc_padding_mask_new (image);
  if (code->padding)
    {
      code->padding_bytes = fsc_padding_mask_encode (code->padding);
      fsc_canvas_fill_hidden (draft->canvases.planes[0], code->padding->skip, &image->shape,
                              &code->layout, context);
    }
  for (int channel = 0; channel < image->shape.channels; channel++)
    if (!init_plane (draft, channel, error))
      return FALSE;
  return TRUE;
}

void
fsc_draft_clear (FscDraft *draft)
{
  for (gsize channel = 0; channel < G_N_ELEMENTS (draft->surveys); channel++)
    {
      fsc_maps_clear (&draft->maps[channel]);
      fsc_survey_clear (&draft->surveys[channel]);
      g_clear_pointer (&draft->row_bits[channel], g_free);
    }
  fsc_canvases_clear (&draft->canvases);
  g_clear_pointer (&draft->code, fsc_code_unref);
}

gboolean
fsc_draft_search (FscDraft *draft, double lambda, int keep_percent, const FscProgress *progress,
                  GError **error)
{
  int channels = draft->code->shape.channels;

  draft->maps_lambda = lambda;
  for (int channel = 0; channel < channels; channel++)
    {
      FscProgress part
          = fsc_progress_part (progress, (double)channel / channels, (channel + 1.0) / channels);

      if (!fsc_maps_search (&draft->maps[channel], &draft->surveys[channel], lambda, keep_percent,
                            &part, error))
        return FALSE;
    }
  return TRUE;
}

static void
refresh_maps (FscDraft *draft, double lambda)
{
  if (draft->maps_lambda == 0 || fabs (log (lambda / draft->maps_lambda)) < log (STALE_LAMBDA))
    return;
  draft->maps_lambda = lambda;
  for (int channel = 0; channel < draft->code->shape.channels; channel++)
    fsc_maps_choose (&draft->maps[channel], lambda);
}

gboolean
fsc_draft_choose (FscDraft *draft, double step, FscEstimate *estimate, GError **error)
{
  *estimate = (FscEstimate){ 0 };
  draft->step = step;
  refresh_maps (draft, fsc_step_get_lambda (step));
  for (int channel = 0; channel < draft->code->shape.channels; channel++)
    {
      FscEstimate part
          = fsc_partition_choose (&draft->code->planes[channel], &draft->surveys[channel], step,
                                  draft->row_bits[channel], draft->progress);

      estimate->bits += part.bits;
      estimate->error += part.error;
    }
  return fsc_progress_check (draft->progress, error);
}

void
fsc_draft_take_matches (FscDraft *draft, int step)
{
  const FscLayout *layout = &draft->code->layout;
  int level = layout->root_level, size = 1 << level;

  draft->step = step;
  for (int channel = 0; channel < draft->code->shape.channels; channel++)
    {
      const FscSurvey *survey = &draft->surveys[channel];
      FscPlane *plane = &draft->code->planes[channel];

      plane->step = step;
      plane->n_leaves = 0;
      for (int y = 0; y < layout->height; y += size)
        for (int x = 0; x < layout->width; x += size)
          {
            plane->leaves[plane->n_leaves++]
                = fsc_candidate_to_leaf (fsc_survey_locate (survey, x, y, level), x, y, level);
            draft->row_bits[channel][y >> level] += CLASSIC_LEAF_BITS;
          }
    }
}

static gint32 *
iterate (const FscDraft *draft, int channel, GError **error)
{
  FscProgress quiet
      = fsc_progress_make (draft->progress ? draft->progress->cancellable : NULL, NULL, NULL);

  return fsc_plane_iterate (&draft->code->planes[channel], &draft->code->layout,
                            draft->code->summary.iterations, draft->context, &quiet, error);
}

gboolean
fsc_draft_refit (FscDraft *draft, double lambda, GError **error)
{
  for (int channel = 0; channel < draft->code->shape.channels; channel++)
    {
      g_autofree gint32 *decoded = iterate (draft, channel, error);

      if (!decoded)
        return FALSE;
      fsc_maps_refit (&draft->maps[channel], &draft->code->planes[channel], decoded, lambda);
      fsc_maps_clear (&draft->maps[channel]);
    }
  draft->maps_lambda = 0;
  return TRUE;
}

/* Cuts the plane into strips of about equal bits. */
static void
cut_strips (GArray *strips, const FscPlane *plane, const FscLayout *layout, const float *row_bits)
{
  int rows = count_root_rows (layout), root = 1 << layout->root_level;
  FscStrip strip = { .leaves = plane->leaves };
  double total = 0, sum = 0;

  for (int row = 0; row < rows; row++)
    total += row_bits[row];

  int count = CLAMP (lround (total / STRIP_BITS), 1, FSC_MAX_STRIPS);

  g_array_set_size (strips, 0);
  for (int row = 0; row < rows; row++)
    {
      strip.height += root;
      sum += row_bits[row];
      if (row < rows - 1
          && ((int)strips->len == count - 1
              || sum + row_bits[row + 1] / 2 < total * (strips->len + 1) / count))
        continue;
      g_array_append_val (strips, strip);
      strip = (FscStrip){ .top = strip.top + strip.height, .leaves = strip.leaves };
      while (row < rows - 1 && strip.leaves->y < strip.top)
        strip.leaves++;
    }
}

static void
write_strip (int index, gpointer data)
{
  const Writing *job = data;
  FscCode *code = job->code;

  fsc_strip_write (&g_array_index (code->strips[job->channel], FscStrip, index), &code->layout,
                   &code->planes[job->channel]);
}

void
fsc_draft_write (FscDraft *draft)
{
  FscCode *code = draft->code;

  for (int channel = 0; channel < code->shape.channels; channel++)
    {
      Writing job = { code, channel };

      cut_strips (code->strips[channel], &code->planes[channel], &code->layout,
                  draft->row_bits[channel]);
      fsc_context_for_each (draft->context, code->strips[channel]->len, write_strip, &job);
      code->planes[channel].smoothing.enabled = FALSE;
    }
}

gsize
fsc_draft_get_size (const FscDraft *draft)
{
  g_autoptr (GBytes) bytes = fsc_code_to_bytes (draft->code);

  return g_bytes_get_size (bytes);
}

static gboolean
smooth (FscDraft *draft, int channel, gint32 *canvas, double max_size, GError **error)
{
  FscPlane *plane = &draft->code->planes[channel];
  g_auto (FscSmoother) smoother = { 0 };

  if (!fsc_smoother_init (&smoother, &draft->code->layout, plane, canvas, draft->context, error))
    return FALSE;

  g_autofree FscSmoothingSums *sums
      = fsc_smoothing_measure (&smoother, draft->canvases.planes[channel]);
  double lambda = fsc_step_get_lambda (draft->step);

  /* The dearer a bit, the fewer weights; in the end there is no filter. */
  do
    {
      fsc_smoothing_fit (&plane->smoothing, sums, lambda);
      lambda *= 2;
    }
  while (plane->smoothing.enabled && fsc_draft_get_size (draft) > max_size);
  fsc_smoother_apply (&smoother, &plane->smoothing);
  return TRUE;
}

FscImage *
fsc_draft_decode (FscDraft *draft, double max_size, GError **error)
{
  const FscCode *code = draft->code;
  g_auto (FscCanvases) decoded = { 0 };

  for (int channel = 0; channel < code->shape.channels; channel++)
    {
      decoded.planes[channel] = iterate (draft, channel, error);
      if (!decoded.planes[channel])
        return NULL;
      if (!code->layout.classic
          && !smooth (draft, channel, decoded.planes[channel], max_size, error))
        return NULL;
    }
  return fsc_code_make_frame (code, &decoded, draft->context, error);
}
