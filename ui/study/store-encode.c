#include "ui/study/store-encode.h"

#include "codec/assess/jpeg-2000.h"
#include "codec/assess/recommendation.h"
#include "codec/base/error.h"
#include "ui/study/encode-list.h"
#include "ui/study/encode-preview.h"

/* Of the progress bar. */
#define PREVIEW_SHARE 0.02

typedef struct
{
  FscStoreItem *item; /* not for the worker */
  FscBackendLoader *loader;
  FscSetting setting;
  gboolean recommended, as_reference;
  FscRecommendation recommendation;
  int index;

  FscSeriesPair pair;
  FscReport *report;
  double ratio;
  FscSlice *slice;
} Encoding;

/* With the request of `model`, and no result. */
static Encoding *
encoding_new (FscStore *self, const Encoding *model)
{
  FscStoreItem *item = model->item;
  Encoding encoding = {
    g_object_ref (item), g_object_ref (self->loader),
    model->setting,      model->recommended,
    model->as_reference, model->recommendation,
    item->index,         { fsc_series_ref (item->pair.original) },
  };

  return g_memdup2 (&encoding, sizeof encoding);
}

static void
encoding_free (gpointer data)
{
  Encoding *encoding = data;

  g_object_unref (encoding->item);
  g_object_unref (encoding->loader);
  fsc_series_pair_clear (&encoding->pair);
  g_clear_pointer (&encoding->report, fsc_report_free);
  g_clear_pointer (&encoding->slice, fsc_slice_unref);
  g_free (encoding);
}

static void
follow_recommendation (Encoding *encoding)
{
  const FscEncodeOptions *recommended = &encoding->recommendation.options;
  FscEncodeOptions *options = &encoding->setting.options;

  options->target = recommended->target;
  options->detail = recommended->detail;
  options->bounded = recommended->bounded;
  options->max_error = recommended->max_error;
}

static gboolean
encode_series (Encoding *encoding, FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscArchive) archive = NULL;

  g_clear_pointer (&encoding->report, fsc_report_free);
  g_clear_pointer (&encoding->pair.reconstruction, fsc_series_unref);
  encoding->report = fsc_series_encode_to_archive (
      encoding->pair.original, &encoding->setting.options, context, &archive, progress, error);
  if (!encoding->report)
    return FALSE;
  encoding->ratio = encoding->report->info.ratio;
  encoding->pair.reconstruction = fsc_archive_to_series (archive);
  return TRUE;
}

static void
encode_as_recommended (Encoding *encoding, FscContext *context, const FscProgress *progress,
                       GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean done = encode_series (encoding, context, progress, &failure);

  if ((done || g_error_matches (failure, FSC_ERROR, FSC_ERROR_REQUEST))
      && fsc_recommendation_revise (&encoding->recommendation,
                                    done ? &encoding->report->info : NULL))
    {
      follow_recommendation (encoding);
      encode_series (encoding, context, progress, error);
    }
  else if (!done)
    g_propagate_error (error, g_steal_pointer (&failure));
}

static gboolean
encode_work (gpointer data, const FscProgress *progress, GError **error)
{
  Encoding *encoding = data;
  FscContext *context = fsc_backend_loader_wait (encoding->loader, progress, error);
  FscProgress part = fsc_progress_part (progress, PREVIEW_SHARE, 1);

  if (!context)
    return FALSE;
  if (encoding->setting.is_jpeg_2000)
    encoding->pair.reconstruction = fsc_jpeg_2000_code_series (
        encoding->pair.original, encoding->setting.options.target.value, &encoding->ratio, context,
        &part, error);
  else if (encoding->recommended)
    encode_as_recommended (encoding, context, &part, error);
  else
    encode_series (encoding, context, &part, error);
  if (!encoding->pair.reconstruction || !fsc_progress_report (progress, 1, error))
    return FALSE;
  encoding->slice = fsc_slice_read (&encoding->pair, encoding->index, error);
  return encoding->slice != NULL;
}

static void
encode_done (gpointer owner, gpointer data, const GError *error)
{
  FscStore *self = owner;
  Encoding *encoding = data;
  FscStoreItem *item = encoding->item;

  if (error)
    return;

  FscKeptEncode made = {
    .name = fsc_setting_name (&encoding->setting, encoding->ratio,
                              fsc_series_get_meta (item->pair.original, 0)),
    .reconstruction = fsc_series_ref (encoding->pair.reconstruction),
    .report = g_steal_pointer (&encoding->report),
    .made_here = TRUE,
    .setting = encoding->setting,
    .reason = encoding->recommended ? g_strdup (encoding->recommendation.reason) : NULL,
  };
  FscKeptEncode *kept = fsc_encode_list_add (item, &made);

  if (encoding->as_reference)
    fsc_encode_list_set_reference (self, item, kept);
  else
    fsc_encode_list_show (self, item, kept, encoding->slice);
  g_signal_emit_by_name (self, "encoded", item);
}

static const FscJobKind encode_kind = { encode_work, encode_done, encoding_free };

static gboolean
preview_work (gpointer data, const FscProgress *progress, GError **error)
{
  Encoding *encoding = data;
  FscSeries *original = encoding->pair.original;
  FscContext *context = fsc_backend_loader_wait (encoding->loader, progress, error);
  FscProgress part = fsc_progress_part (progress, 0, PREVIEW_SHARE);

  if (!context
      || (encoding->recommended
          && !fsc_recommendation_try_lossless (&encoding->recommendation, original, context, &part,
                                               error)))
    return FALSE;
  if (encoding->recommended)
    follow_recommendation (encoding);

  /* What one frame cannot meet, the series may; if not, its encode says why. */
  if (fsc_series_get_n_frames (original) > 1)
    encoding->pair.reconstruction
        = fsc_encode_preview_new (original, &encoding->setting.options, encoding->index,
                                  &encoding->slice, context, &part, NULL);
  return TRUE;
}

static void
preview_done (gpointer owner, gpointer data, const GError *error)
{
  FscStore *self = owner;
  Encoding *encoding = data;

  if (error)
    return;

  g_autofree char *mode
      = fsc_setting_name (&encoding->setting, encoding->setting.options.target.value,
                          fsc_series_get_meta (encoding->pair.original, 0));
  g_autofree char *name = g_strconcat ("Preview: ", mode, NULL);

  fsc_job_queue_start (self->jobs, FSC_JOB_ENCODE, &encode_kind, self,
                       encoding_new (self, encoding));
  if (encoding->pair.reconstruction)
    fsc_encode_list_begin_preview (self, encoding->item, encoding->pair.reconstruction, name,
                                   encoding->slice);
}

/* An encode that failed, was cancelled or gave way to another item's leaves no preview behind. */
static void
end_stale_previews (FscStore *self)
{
  for (guint i = 0; i < self->items->len; i++)
    if (!fsc_store_is_encoding (self, self->items->pdata[i]))
      fsc_encode_list_end_preview (self, self->items->pdata[i]);
}

static void
start (FscStore *self, const Encoding *request)
{
  static const FscJobKind preview_kind = { preview_work, preview_done, encoding_free };

  g_return_if_fail (request->item->pair.original);

  g_signal_handlers_disconnect_by_func (self->jobs, end_stale_previews, self);
  fsc_follow (self->jobs, "changed", end_stale_previews, self);
  self->encoding = request->item;
  fsc_job_queue_start (self->jobs, FSC_JOB_ENCODE,
                       request->setting.is_jpeg_2000 ? &encode_kind : &preview_kind, self,
                       encoding_new (self, request));
}

void
fsc_store_encode (FscStore *self, FscStoreItem *item, const FscEncodeOptions *options,
                  gboolean recommended)
{
  const FscMeta *meta = fsc_series_get_meta (fsc_store_item_get_series (item), 0);

  start (self, &(Encoding){ item, .setting.options = *options, .recommended = recommended,
                            .recommendation = fsc_recommendation_make (meta) });
}

void
fsc_store_encode_jpeg_2000 (FscStore *self, FscStoreItem *item, gboolean as_reference)
{
  FscArchive *archive = fsc_store_item_get_archive (item);

  g_return_if_fail (archive);

  FscSetting setting
      = { TRUE, { .target = { FSC_TARGET_RATIO, fsc_archive_get_info (archive)->ratio } } };

  start (self, &(Encoding){ item, .setting = setting, .as_reference = as_reference });
}

gboolean
fsc_store_is_encoding (FscStore *self, const FscStoreItem *item)
{
  return fsc_job_queue_find (self->jobs, FSC_JOB_ENCODE) && item == self->encoding;
}
