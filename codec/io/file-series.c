#include "codec/io/file-series.h"

#include <math.h>

#include "codec/base/limits.h"
#include "codec/io/dicom.h"

typedef struct
{
  FscShape shape;
  GArray *frames;
} Frames;

typedef struct
{
  double lowest, highest;
  gboolean all_whole;
} ValueRange;

static void
frame_clear (gpointer data)
{
  FscFileFrame *frame = data;

  fsc_image_file_unref (frame->file);
  fsc_meta_unref (frame->meta);
}

static void
frames_free (Frames *frames)
{
  g_array_unref (frames->frames);
  g_free (frames);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Frames, frames_free)

static void
value_range_add (ValueRange *range, const FscImage *image)
{
  for (gsize i = 0, n = fsc_shape_get_n_samples (&image->shape); i < n; i++)
    {
      double value = image->values[i];

      range->all_whole &= isfinite (value) && value == floor (value);
      if (!isfinite (value))
        continue;
      range->lowest = MIN (range->lowest, value);
      range->highest = MAX (range->highest, value);
    }
}

static FscQuantiser
choose_quantiser (ValueRange range, gboolean is_float)
{
  if (range.lowest > range.highest)
    range.lowest = range.highest = 0;

  /* Divided first, since the difference of two doubles may not be one. */
  double step = range.highest / G_MAXUINT16 - range.lowest / G_MAXUINT16;
  gboolean exact = range.all_whole && range.highest - range.lowest <= G_MAXUINT16;

  return (FscQuantiser){
    .present = TRUE,
    .is_float = is_float,
    .exact = exact,
    .offset = range.lowest,
    .step = exact || step <= 0 ? 1 : step,
  };
}

static gboolean
add_quantiser (GArray *frames, gboolean is_float, const FscProgress *progress, GError **error)
{
  ValueRange range = { INFINITY, -INFINITY, TRUE };

  for (guint i = 0; i < frames->len; i++)
    {
      const FscFileFrame *frame = &g_array_index (frames, FscFileFrame, i);
      g_autoptr (FscImage) image = fsc_image_file_read (frame->file, frame->index, error);

      if (!image || !fsc_progress_report (progress, (double)i / frames->len, error))
        return FALSE;
      value_range_add (&range, image);
    }
  for (guint i = 0; i < frames->len; i++)
    fsc_file_frame_edit_meta (&g_array_index (frames, FscFileFrame, i))->quantiser
        = choose_quantiser (range, is_float);
  return TRUE;
}

/* "Not a number" becomes the lowest sample. */
static void
quantise (FscImage *image, const FscQuantiser *quantiser)
{
  for (gsize i = 0, n = fsc_shape_get_n_samples (&image->shape); i < n; i++)
    {
      double sample = (image->values[i] - quantiser->offset) / quantiser->step;

      image->samples[i] = (gint32)(fmin (fmax (sample, 0), G_MAXUINT16) + 0.5);
    }
}

static FscImage *
frames_read (gpointer data, int index, GError **error)
{
  const Frames *frames = data;
  const FscFileFrame *frame = &g_array_index (frames->frames, FscFileFrame, index);
  FscImage *image = fsc_image_file_read (frame->file, frame->index, error);

  if (!image)
    return NULL;
  image->shape = frames->shape;
  fsc_image_set_meta (image, frame->meta);
  if (image->values)
    quantise (image, &frame->meta->quantiser);
  return image;
}

static FscMeta *
frames_get_meta (gpointer data, int index)
{
  const Frames *frames = data;

  return g_array_index (frames->frames, FscFileFrame, index).meta;
}

/* The shape grows to take the deepest slice. */
static void
frames_add_file (Frames *frames, FscImageFile *file, const GArray *chosen)
{
  frames->shape.lowest = MIN (frames->shape.lowest, file->layout.shape.lowest);
  frames->shape.highest = MAX (frames->shape.highest, file->layout.shape.highest);
  for (int i = 0; i < (chosen ? (int)chosen->len : file->layout.n_frames); i++)
    {
      int index = chosen ? g_array_index (chosen, int, i) : i;
      FscFileFrame frame = { fsc_image_file_ref (file), index,
                             fsc_meta_ref (fsc_image_file_get_meta (file, index)) };

      g_array_append_val (frames->frames, frame);
    }
}

static int
compare_indices (gconstpointer a, gconstpointer b)
{
  return ((const FscFileFrame *)a)->index - ((const FscFileFrame *)b)->index;
}

/* Each file is a slice, and its frames are the channels. */
static void
stack_channels (GArray *frames, int channels)
{
  g_array_sort (frames, compare_indices);
  for (guint i = 0; i < frames->len; i++)
    fsc_file_frame_edit_meta (&g_array_index (frames, FscFileFrame, i))->dimensions
        = (FscDimensions){ frames->len / channels, channels, channels };
}

static void
record_failures (GArray *frames, const GPtrArray *failures)
{
  g_autoptr (FscMeta) record = fsc_meta_new ();

  for (guint i = 0; i < failures->len; i++)
    {
      g_autofree char *name
          = g_filename_display_basename (((FscFailure *)failures->pdata[i])->path);

      fsc_meta_add_missing (record, name);
    }
  for (guint i = 0; failures->len > 0 && i < frames->len; i++)
    {
      FscMeta *meta = fsc_file_frame_edit_meta (&g_array_index (frames, FscFileFrame, i));

      meta->n_missing_files = record->n_missing_files;
      fsc_meta_set_text (meta, FSC_TEXT_MISSING_FILES, record->texts[FSC_TEXT_MISSING_FILES]);
    }
}

static void
describe_sources (FscSeries *series, const GArray *frames, const FscFileGroup *group)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < frames->len; i++)
    {
      const FscImageFile *file = g_array_index (frames, FscFileFrame, i).file;
      char *path = file->bytes ? file->zip_path : file->path;

      if (path && g_hash_table_add (seen, path))
        fsc_series_add_path (series, path);
    }
  for (guint i = 0; i < group->notices->len; i++)
    fsc_series_add_notice (series, group->notices->pdata[i]);
  for (guint i = 0; i < group->failures->len; i++)
    fsc_series_add_fault (series, ((FscFailure *)group->failures->pdata[i])->error->message);
}

FscSeries *
fsc_file_series_new (const FscFileGroup *group, const FscProgress *progress, GError **error)
{
  static const FscSeriesSource source
      = { frames_read, frames_get_meta, (GDestroyNotify)frames_free };
  const FscImageFile *first = group->files->pdata[0];
  const FscFileLayout *layout = &first->layout;
  g_autoptr (Frames) frames = g_new (Frames, 1);

  frames->shape = fsc_orientation_get_shape (layout->turn, &layout->shape);
  frames->frames = g_array_new (FALSE, FALSE, sizeof (FscFileFrame));
  g_array_set_clear_func (frames->frames, frame_clear);
  for (guint i = 0; i < group->files->len; i++)
    frames_add_file (frames, group->files->pdata[i], group->frames);
  if (frames->frames->len > FSC_MAX_FRAMES)
    {
      fsc_fail (error, FSC_ERROR_LIMIT, "The series is beyond the limit of %d frames",
                FSC_MAX_FRAMES);
      return NULL;
    }
  if (first->format == &fsc_format_dicom)
    fsc_dicom_arrange (frames->frames);
  else if (group->files->len > 1 && layout->n_frames > 1)
    stack_channels (frames->frames, layout->n_frames);
  record_failures (frames->frames, group->failures);
  if (layout->is_wide && !add_quantiser (frames->frames, layout->is_float, progress, error))
    return NULL;

  Frames *kept = g_steal_pointer (&frames);
  FscSeries *series = fsc_series_new (&source, kept, &kept->shape, kept->frames->len);

  describe_sources (series, kept->frames, group);
  return series;
}
