#include "codec/file/group.h"

#include "codec/base/error.h"
#include "codec/file/checksum.h"

/* The share of a frame's time that goes to checking its bound. */
#define CHECK_SHARE 0.2

/* A group while it is being encoded. Its frames are read, and later measured, side by side. */
typedef struct
{
  FscSeries *series;
  int first;
  FscContext *context;
  const FscProgress *progress;
  FscGroup *group;
  FscStackGroup *parsed;
  FscImage *frames[FSC_STACK_MAX_SLICES];
  guint32 checksums[FSC_STACK_MAX_SLICES];
  GError *errors[FSC_STACK_MAX_SLICES];
} Draft;

static void
draft_clear (Draft *draft)
{
  for (int i = 0; i < FSC_STACK_MAX_SLICES; i++)
    {
      g_clear_pointer (&draft->frames[i], fsc_image_unref);
      g_clear_error (&draft->errors[i]);
    }
  g_clear_pointer (&draft->parsed, fsc_stack_group_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draft, draft_clear)

static gboolean
for_each_frame (Draft *draft, FscWorkFunc work, GError **error)
{
  fsc_context_for_each (draft->context, draft->group->frames, work, draft);
  for (int i = 0; i < draft->group->frames; i++)
    if (draft->errors[i])
      {
        g_propagate_error (error, g_steal_pointer (&draft->errors[i]));
        return FALSE;
      }
  return TRUE;
}

static void
read_frame (int index, gpointer data)
{
  Draft *draft = data;

  if (fsc_progress_report (draft->progress, 0, &draft->errors[index]))
    draft->frames[index]
        = fsc_series_read (draft->series, draft->first + index, &draft->errors[index]);
}

static void
measure (Draft *draft, int index, const FscImage *decoded)
{
  draft->group->differences[index] = fsc_difference_measure (draft->frames[index], decoded, NULL);
  draft->checksums[index] = GUINT32_TO_LE (fsc_checksum_pixels (decoded));
}

static void
measure_slice (int index, gpointer data)
{
  Draft *draft = data;
  g_autoptr (FscImage) decoded = NULL;

  if (fsc_progress_report (draft->progress, 1, &draft->errors[index]))
    decoded = fsc_stack_group_decode (draft->parsed, index, &draft->errors[index]);
  if (decoded)
    measure (draft, index, decoded);
}

static GBytes *
encode_slices (Draft *draft, FscTarget goal, GError **error)
{
  int count = draft->group->frames;
  g_autoptr (GBytes) code = fsc_stack_encode (draft->frames, count, goal, draft->context,
                                              &draft->group->step, draft->progress, error);

  if (!code)
    return NULL;
  draft->parsed
      = fsc_stack_group_parse (code, &draft->frames[0]->shape, count, draft->context, error);
  if (!draft->parsed || !for_each_frame (draft, measure_slice, error))
    return NULL;
  return g_steal_pointer (&code);
}

/* Measures the frame as a decoder gets it from `bytes`, and not as the encoder remembers it. */
static gboolean
check_promises (Draft *draft, GBytes *bytes, const FscEncodeOptions *settings, GError **error)
{
  const FscImage *original = draft->frames[0];
  FscProgress part = fsc_progress_part (draft->progress, 1 - CHECK_SHARE, 1);
  g_autoptr (FscCode) code = fsc_code_parse (bytes, &original->shape, draft->context, error);
  g_autoptr (FscImage) decoded = code ? fsc_code_decode (code, draft->context, &part, error) : NULL;

  if (!decoded)
    return FALSE;
  measure (draft, 0, decoded);
  if (settings->bounded && draft->group->differences[0].largest_error > settings->max_error)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "Frame %d does not decode within its error bound",
                     draft->first + 1);
  if (settings->protect.width > 0
      && fsc_difference_measure (original, decoded, &settings->protect).largest_error > 0)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The protected region of frame %d does not decode exactly", draft->first + 1);
  return TRUE;
}

static GBytes *
encode_frame (Draft *draft, FscEncodeOptions settings, FscTarget goal, GError **error)
{
  gboolean promises = settings.bounded || settings.protect.width > 0;
  FscProgress part = fsc_progress_part (draft->progress, 0, promises ? 1 - CHECK_SHARE : 1);

  settings.target = goal;

  g_autoptr (FscEncoded) encoded
      = fsc_fractal_encode (draft->frames[0], &settings, draft->context, &part, error);

  if (!encoded)
    return NULL;
  draft->group->step = encoded->step;
  draft->group->summary = encoded->summary;
  if (!promises)
    measure (draft, 0, encoded->decoded);
  else if (!check_promises (draft, encoded->bytes, &settings, error))
    return NULL;
  return g_bytes_ref (encoded->bytes);
}

FscGroup *
fsc_group_encode (FscSeries *series, int first, int count, const FscEncodeOptions *options,
                  FscTarget goal, FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscGroup) group = g_new0 (FscGroup, 1);
  g_auto (Draft) draft = { series, first, context, progress, group };

  group->frames = count;
  if (!for_each_frame (&draft, read_frame, error))
    return NULL;

  g_autoptr (GBytes) code = options->codec == FSC_CODEC_STACK
                                ? encode_slices (&draft, goal, error)
                                : encode_frame (&draft, *options, goal, error);

  if (!code)
    return NULL;

  GByteArray *chunk = g_byte_array_new ();

  g_byte_array_append (chunk, (const guint8 *)draft.checksums, count * FSC_CHECKSUM_BYTES);
  g_byte_array_append (chunk, g_bytes_get_data (code, NULL), g_bytes_get_size (code));
  group->chunk = g_byte_array_free_to_bytes (chunk);
  return g_steal_pointer (&group);
}

void
fsc_group_free (FscGroup *group)
{
  g_clear_pointer (&group->chunk, g_bytes_unref);
  g_free (group);
}
