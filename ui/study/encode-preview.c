#include "ui/study/encode-preview.h"

#include "codec/file/encode.h"

#include <math.h>

#define MOST_SLICES_OF_A_PLANE 16

/* Interpolation reads so many beyond those that a plane passes through. */
#define NEIGHBOUR_SLICES 3

typedef struct
{
  FscSeries *original;
  FscEncodeOptions options;
  FscContext *context;
  GPtrArray *metas;
  int index;
  FscImage *image; /* of frame `index` */
} Preview;

/* The frame as a series of its own, with its reconstruction. */
static gboolean
code_frame (FscSeriesPair *pair, const Preview *preview, int index, const FscProgress *progress,
            GError **error)
{
  g_autoptr (FscImage) image = fsc_series_read (preview->original, index, error);
  g_autoptr (FscArchive) archive = NULL;

  if (!image)
    return FALSE;
  pair->original = fsc_series_new_from_images (&image, 1);

  g_autoptr (FscReport) report = fsc_series_encode_to_archive (
      pair->original, &preview->options, preview->context, &archive, progress, error);

  pair->reconstruction = report ? fsc_archive_to_series (archive) : NULL;
  return report != NULL;
}

static FscImage *
preview_read (gpointer data, int index, GError **error)
{
  const Preview *preview = data;
  g_auto (FscSeriesPair) pair = { 0 };

  if (index == preview->index)
    return fsc_image_ref (preview->image);
  return code_frame (&pair, preview, index, NULL, error)
             ? fsc_series_read (pair.reconstruction, 0, error)
             : NULL;
}

static FscMeta *
preview_get_meta (gpointer data, int index)
{
  return ((Preview *)data)->metas->pdata[index];
}

static void
preview_free (gpointer data)
{
  Preview *preview = data;

  fsc_series_unref (preview->original);
  fsc_context_unref (preview->context);
  g_ptr_array_unref (preview->metas);
  g_clear_pointer (&preview->image, fsc_image_unref);
  g_free (preview);
}

FscSeries *
fsc_encode_preview_new (FscSeries *original, const FscEncodeOptions *options, int index,
                        FscSlice **slice, FscContext *context, const FscProgress *progress,
                        GError **error)
{
  static const FscSeriesSource source
      = { .read = preview_read, .get_meta = preview_get_meta, .free = preview_free };
  gboolean is_stack = options->codec == FSC_CODEC_STACK;
  gboolean is_lossless = options->bounded && options->max_error == 0;
  int frames = fsc_series_get_n_frames (original);
  Preview *preview = g_new (Preview, 1);
  g_auto (FscSeriesPair) pair = { 0 };

  *preview = (Preview){ fsc_series_ref (original), *options, fsc_context_ref (context),
                        g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref), index };
  for (int i = 0; i < frames; i++)
    {
      const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (original, i));
      const char *method = is_stack ? FSC_LOSSY_METHOD_STACK : FSC_LOSSY_METHOD_FRACTAL;

      g_ptr_array_add (preview->metas,
                       is_lossless ? fsc_meta_copy (meta) : fsc_meta_new_lossy (meta, 0, method));
    }

  g_autoptr (FscSeries) series
      = fsc_series_new (&source, preview, fsc_series_get_shape (original), frames);

  *slice = code_frame (&pair, preview, index, progress, error) ? fsc_slice_read (&pair, 0, error)
                                                               : NULL;
  if (!*slice)
    return NULL;
  /* The slice is not yet shared. Its archive would be asked for a frame that it does not have. */
  (*slice)->index = index;
  g_clear_pointer (&(*slice)->archive, fsc_archive_unref);
  preview->image = fsc_image_ref ((*slice)->reconstruction);
  return g_steal_pointer (&series);
}

gboolean
fsc_encode_preview_suits_cut (const FscSeries *original, FscCut cut)
{
  if (!fsc_cut_is_resliced (cut))
    return TRUE;

  g_autofree FscVolume *volume = fsc_volume_new_from_series (original, NULL);

  if (!volume)
    return FALSE;

  int last = volume->n_slices - 1;
  FscVector through = fsc_plane_grid_make (volume, cut.plane).through;
  FscVector stack = fsc_vector_step (volume->slices[last].position, volume->slices[0].position, -1);
  /* Along `through`: the step from slice to slice, and how far from the plane a slice meets it. */
  double gap = fabs (fsc_vector_project (stack, through)) / last;
  double span
      = cut.thickness
        + fabs (fsc_vector_project (volume->along_row, through)) * volume->spacing_x * volume->width
        + fabs (fsc_vector_project (volume->along_column, through)) * volume->spacing_y
              * volume->height;

  return span < gap * (MIN (MOST_SLICES_OF_A_PLANE, volume->n_slices / 2) - NEIGHBOUR_SLICES);
}
