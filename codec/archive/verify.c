#include "codec/archive/verify.h"

#include "codec/analysis/difference.h"
#include "codec/base/error.h"
#include "codec/bounded/bound.h"
#include "codec/file/digest.h"
#include "codec/image/meta-pack.h"

/* So many differing attributes of a frame are named. */
#define MOST_TAGS 6

typedef struct
{
  FscArchive *archive;
  const FscArchiveInfo *info;
  FscSeries *source; /* or NULL */
  GPtrArray *found;  /* a string or NULL for each frame */
} Check;

static gboolean
check_size (const FscArchiveInfo *info, const FscSeries *source, GError **error)
{
  const FscShape *shape = fsc_series_get_shape (source);
  int frames = fsc_series_get_n_frames (source);

  if (frames == info->frames && fsc_shape_has_size (shape, &info->shape))
    return TRUE;
  return fsc_fail (error, FSC_ERROR_REQUEST,
                   "The source has %d frames of %dx%dx%d samples, and the file %d of %dx%dx%d",
                   frames, shape->width, shape->height, shape->channels, info->frames,
                   info->shape.width, info->shape.height, info->shape.channels);
}

/* Sets `found` where the frame breaks a promise. FALSE where the source's cannot be looked at. */
static gboolean
compare_pixels (const Check *check, int frame, const FscImage *image, gpointer *found,
                GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscImage) original = fsc_series_read (check->source, frame, &cause);

  if (!original && !g_error_matches (cause, FSC_ERROR, FSC_ERROR_DAMAGED))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  int largest = original ? fsc_difference_measure (original, image, NULL).largest_error : 0;

  if (!original)
    *found = g_strdup_printf ("the source cannot be read. %s", cause->message);
  else if (largest > check->info->largest_error)
    *found = g_strdup_printf (
        "pixels differ from the source's by up to %d, and the recorded bound is %d", largest,
        check->info->largest_error);
  else if (fsc_bound_is_wanted (&check->info->settings)
           && !fsc_bound_verify (&check->info->settings, original, image, NULL, &cause))
    *found = g_strdup (cause->message);
  return TRUE;
}

static gboolean
check_frame (int frame, FscImage *image, const GError *damage, gpointer data, GError **error)
{
  const Check *check = data;

  if (!image)
    check->found->pdata[frame] = g_strdup ("damaged, and lost");
  return !image || !check->source
         || compare_pixels (check, frame, image, &check->found->pdata[frame], error);
}

/* Neighbours with the same fault share a sentence. Empties `found`. */
static void
tell_frames (GPtrArray *found, GPtrArray *faults)
{
  for (guint first = 0, end; first < found->len; first = end)
    {
      const char *fault = found->pdata[first];

      for (end = first + 1; end < found->len && g_strcmp0 (found->pdata[end], fault) == 0;)
        end++;
      if (fault)
        g_ptr_array_add (faults, end == first + 1 ? g_strdup_printf ("Frame %u: %s", end, fault)
                                                  : g_strdup_printf ("Frames %u to %u: %s",
                                                                     first + 1, end, fault));
    }
  for (guint i = 0; i < found->len; i++)
    g_clear_pointer (&found->pdata[i], g_free);
}

static guint32
get_tag (const GPtrArray *attributes, guint index)
{
  guint16 words[2] = { G_MAXUINT16, G_MAXUINT16 };

  if (index < attributes->len && g_bytes_get_size (attributes->pdata[index]) >= sizeof words)
    memcpy (words, g_bytes_get_data (attributes->pdata[index], NULL), sizeof words);
  return (guint32)GUINT16_FROM_LE (words[0]) << 16 | GUINT16_FROM_LE (words[1]);
}

/* Both lists are in the order of their tags. */
static char *
compare_attributes (const GPtrArray *kept, const GPtrArray *source)
{
  g_autoptr (GString) tags = g_string_new (NULL);
  int count = 0;

  for (guint i = 0, k = 0; i < kept->len || k < source->len;)
    {
      guint32 tag = MIN (get_tag (kept, i), get_tag (source, k));
      GBytes *ours = i < kept->len && get_tag (kept, i) == tag ? kept->pdata[i++] : NULL;
      GBytes *theirs = k < source->len && get_tag (source, k) == tag ? source->pdata[k++] : NULL;

      if (!(ours && theirs && g_bytes_equal (ours, theirs)) && count++ < MOST_TAGS)
        g_string_append_printf (tags, " (%04X,%04X)", tag >> 16, tag & G_MAXUINT16);
    }
  return count > 0 ? g_strdup_printf ("attributes differ from the source's:%s%s", tags->str,
                                      count > MOST_TAGS ? " and more" : "")
                   : NULL;
}

static gboolean
have_same_scale (const FscMeta *a, const FscMeta *b)
{
  return a->slope == b->slope && a->intercept == b->intercept && a->inverted == b->inverted
         && a->quantiser.offset == b->quantiser.offset && a->quantiser.step == b->quantiser.step;
}

static char *
compare_metadata (const Check *check, int frame, gboolean same_files)
{
  const FscMeta *kept = fsc_meta_or_default (fsc_archive_get_source_meta (check->archive, frame));
  const FscMeta *theirs = fsc_meta_or_default (fsc_series_get_meta (check->source, frame));

  if (kept->attributes && theirs->attributes)
    {
      char *tags = compare_attributes (kept->attributes, theirs->attributes);

      if (tags)
        return tags;
    }
  else if (kept->attributes)
    return g_strdup ("the source has none of its DICOM attributes");
  else if (theirs->attributes && !check->info->settings.strip_metadata)
    return g_strdup ("the source's DICOM attributes are not kept");
  if (!have_same_scale (kept, theirs))
    return g_strdup ("the scale of its values differs from the source's");

  /* What a reader makes of the same bytes may change from one release to the next. */
  if (kept->attributes || same_files || check->info->version == 1
      || check->info->settings.strip_metadata)
    return NULL;

  g_autoptr (FscMeta) first = fsc_meta_copy (kept);
  g_autoptr (FscMeta) second = fsc_meta_copy (theirs);
  g_autoptr (GBytes) ours = fsc_meta_pack (&first, 1);
  g_autoptr (GBytes) others = fsc_meta_pack (&second, 1);

  return g_bytes_equal (ours, others) ? NULL : g_strdup ("metadata differs from the source's");
}

/* Adds to `others` the source's files whose SHA-256 is not recorded in that place. Sets `same`. */
static gboolean
compare_files (FscArchive *archive, const FscSeries *source, FscThreadPool *threads,
               GPtrArray *others, gboolean *same, const FscProgress *progress, GError **error)
{
  const char *const *paths = fsc_series_get_paths (source);
  GBytes *recorded = fsc_archive_get_sources (archive);
  g_autoptr (FscSources) sources = recorded ? fsc_sources_start (paths, threads) : NULL;
  GBytes *digests = sources ? fsc_sources_finish (sources, progress, error) : NULL;

  *same = digests && g_bytes_equal (digests, recorded);
  for (gsize at = 0; digests && others && at < g_bytes_get_size (digests); at += FSC_DIGEST_BYTES)
    if (at >= g_bytes_get_size (recorded)
        || memcmp ((const guint8 *)g_bytes_get_data (digests, NULL) + at,
                   (const guint8 *)g_bytes_get_data (recorded, NULL) + at, FSC_DIGEST_BYTES)
               != 0)
      {
        g_autofree char *name = g_filename_display_name (paths[at / FSC_DIGEST_BYTES]);

        g_ptr_array_add (
            others,
            g_strdup_printf ("%s is not the file that was encoded: its SHA-256 differs", name));
      }
  return !sources || digests;
}

gboolean
fsc_archive_verify (FscArchive *archive, FscSeries *source, GPtrArray *faults, GPtrArray *notices,
                    const FscProgress *progress, GError **error)
{
  const FscArchiveInfo *info = fsc_archive_get_info (archive);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) mismatch = NULL;
  gboolean fits = source && check_size (info, source, &mismatch), same_files;
  Check check = { archive, info, fits ? source : NULL, found };

  for (const char *const *fault = fsc_archive_get_faults (archive); *fault; fault++)
    g_ptr_array_add (faults, g_strdup (*fault));
  if (mismatch)
    g_ptr_array_add (faults, g_strdup (mismatch->message));
  g_ptr_array_set_size (found, info->frames);
  if (!fsc_archive_read_all (archive, check_frame, &check, progress, error))
    return FALSE;
  tell_frames (found, faults);
  if (!fits)
    return TRUE;

  /* Where the file keeps everything, pixels and attributes prove it against any copy of the source.
   */
  gboolean keeps_all = info->largest_error == 0 && !info->settings.strip_metadata;

  if (!compare_files (archive, source, fsc_archive_get_context (archive)->threads,
                      keeps_all ? notices : faults, &same_files, progress, error))
    return FALSE;
  for (int frame = 0; frame < info->frames; frame++)
    found->pdata[frame] = compare_metadata (&check, frame, same_files);
  tell_frames (found, faults);
  if (info->settings.strip_metadata)
    g_ptr_array_add (notices,
                     g_strdup ("The source's attributes were stripped, and are not in the file."));
  return TRUE;
}

static gboolean
check_identity (const FscMeta *kept, const FscMeta *theirs, GError **error)
{
  static const FscText texts[]
      = { FSC_TEXT_PATIENT_ID, FSC_TEXT_PATIENT_NAME, FSC_TEXT_SERIES_UID };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      const char *ours = fsc_meta_get_text (kept, texts[i]),
                 *other = fsc_meta_get_text (theirs, texts[i]);

      if (ours && other && !g_str_equal (ours, other))
        return fsc_fail (error, FSC_ERROR_REQUEST,
                         texts[i] == FSC_TEXT_SERIES_UID ? "It is another series"
                                                         : "It is another patient's");
    }
  return TRUE;
}

static gboolean
require_frame (int frame, FscImage *image, const GError *damage, gpointer data, GError **error)
{
  g_autofree gpointer found = NULL;

  return !image
         || (compare_pixels (data, frame, image, &found, error)
             && (!found
                 || fsc_fail (error, FSC_ERROR_REQUEST, "In frame %d %s", frame + 1,
                              (char *)found)));
}

/* The planes of one file are different series with the same digest. */
static gboolean
has_same_source_frames (FscArchive *archive, const FscSeries *candidate)
{
  for (int i = 0; i < fsc_series_get_n_frames (candidate); i++)
    if (fsc_meta_or_default (fsc_archive_get_source_meta (archive, i))->source_frame
        != fsc_meta_or_default (fsc_series_get_meta (candidate, i))->source_frame)
      return FALSE;
  return TRUE;
}

gboolean
fsc_archive_check_original (FscArchive *archive, FscSeries *candidate, const FscProgress *progress,
                            GError **error)
{
  Check check = { archive, fsc_archive_get_info (archive), candidate };
  g_autoptr (GError) cause = NULL;
  gboolean same_files;

  if (check_identity (fsc_archive_get_source_meta (archive, 0), fsc_series_get_meta (candidate, 0),
                      &cause)
      && check_size (check.info, candidate, &cause)
      && compare_files (archive, candidate, fsc_archive_get_context (archive)->threads, NULL,
                        &same_files, progress, &cause)
      && ((same_files && has_same_source_frames (archive, candidate))
          || fsc_archive_read_all (archive, require_frame, &check, progress, &cause)))
    return TRUE;
  g_propagate_prefixed_error (error, g_steal_pointer (&cause), "That is not the original. ");
  return FALSE;
}
