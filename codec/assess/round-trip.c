#include "codec/assess/round-trip.h"

#include "codec/assess/jpeg-2000.h"
#include "codec/base/error.h"
#include "codec/file/encode.h"

#include <math.h>

/* Of the progress of a round trip. */
#define ENCODE_SHARE 0.8

/* The search for a bound takes a ratio up to this many times the one asked. */
#define NEAR_RATIO 1.08
/* At a bound of N the ratio is roughly (2N + 1)^SLOPE times that of lossless coding. */
#define USUAL_SLOPE 0.6
#define USUAL_LOSSLESS_RATIO 2.5
#define LEAST_SLOPE 0.15

typedef struct
{
  GBytes *file;
  double ratio;
  FscSetting fixed;
  gboolean is_fixed;
} Coded;

static void
coded_clear (Coded *coded)
{
  g_clear_pointer (&coded->file, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Coded, coded_clear)

static gboolean
encode (Coded *coded, const FscExcerpt *excerpt, const FscEncodeOptions *options,
        FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscSeries) series = fsc_excerpt_to_series (excerpt);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (FscReport) report
      = fsc_series_encode (series, options, context, stream, progress, error);

  if (!report || !g_output_stream_close (stream, NULL, error))
    return FALSE;
  coded->file = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  coded->ratio = report->info.ratio;
  coded->fixed = (FscSetting){ .options = *options };
  coded->is_fixed = options->preset != FSC_PRESET_NONE || options->target.kind == FSC_TARGET_STEP
                    || (options->target.kind == FSC_TARGET_NONE && options->bounded);
  if (!coded->is_fixed)
    coded->fixed.options.target = (FscTarget){ FSC_TARGET_STEP, report->step };
  return TRUE;
}

static gboolean
keep_frame (int frame, FscImage *image, const GError *damage, gpointer excerpt, GError **error)
{
  if (image)
    ((FscExcerpt *)excerpt)->images[frame] = fsc_image_ref (image);
  else
    g_propagate_error (error, g_error_copy (damage));
  return image != NULL;
}

static gboolean
decode (FscRoundTrip *trip, const Coded *coded, const FscExcerpt *excerpt, FscContext *context,
        const FscProgress *progress, GError **error)
{
  FscProgress decoding = fsc_progress_part (progress, ENCODE_SHARE, 1);
  g_autoptr (FscArchive) archive = fsc_archive_new (coded->file, context, error);

  *trip = (FscRoundTrip){ fsc_excerpt_new_like (excerpt), coded->ratio, coded->fixed,
                          coded->is_fixed };
  return archive && fsc_archive_read_all (archive, keep_frame, trip->decoded, &decoding, error);
}

static gboolean
run_jpeg_2000 (FscRoundTrip *trip, const FscExcerpt *excerpt, const FscSetting *setting,
               FscContext *context, const FscProgress *progress, GError **error)
{
  FscProgress encoding = fsc_progress_part (progress, 0, ENCODE_SHARE);
  FscProgress decoding = fsc_progress_part (progress, ENCODE_SHARE, 1);
  g_autoptr (FscSeries) series = fsc_excerpt_to_series (excerpt);
  g_autoptr (FscSeries) coded = fsc_jpeg_2000_code_series (series, setting->options.target.value,
                                                           &trip->ratio, context, &encoding, error);

  trip->fixed = *setting;
  trip->is_fixed = TRUE;
  trip->decoded = fsc_excerpt_new_like (excerpt);
  return coded && fsc_excerpt_fill (trip->decoded, coded, context, &decoding, error);
}

gboolean
fsc_round_trip_run (FscRoundTrip *trip, const FscExcerpt *excerpt, const FscSetting *setting,
                    FscContext *context, const FscProgress *progress, GError **error)
{
  FscProgress encoding = fsc_progress_part (progress, 0, ENCODE_SHARE);
  g_auto (Coded) coded = { 0 };

  if (setting->is_jpeg_2000)
    return run_jpeg_2000 (trip, excerpt, setting, context, progress, error);
  return encode (&coded, excerpt, &setting->options, context, &encoding, error)
         && decode (trip, &coded, excerpt, context, progress, error);
}

/* The bound at which the line through (`bound`, `ratio`), between logarithms, meets `aim`. */
static double
extrapolate (int bound, double ratio, double slope, double aim)
{
  return round (((2 * bound + 1) * pow (aim / ratio, 1 / slope) - 1) / 2);
}

gboolean
fsc_round_trip_run_bounded (FscRoundTrip *trip, const FscExcerpt *excerpt, double ratio,
                            FscContext *context, const FscProgress *progress, GError **error)
{
  const FscShape *shape = &excerpt->images[0]->shape;
  FscProgress rest = fsc_progress_part (progress, 0, ENCODE_SHARE);
  g_auto (Coded) best = { 0 };
  int least = 0, most = shape->highest - shape->lowest; /* the bounds that are left to try */
  int last_bound = 0;
  double last_ratio = USUAL_LOSSLESS_RATIO, slope = USUAL_SLOPE;

  for (int trial = 0; least <= most && (!best.file || best.ratio > NEAR_RATIO * ratio); trial++)
    {
      double guess = extrapolate (last_bound, last_ratio, slope, sqrt (NEAR_RATIO) * ratio);
      FscEncodeOptions options = { .bounded = TRUE, .max_error = CLAMP (guess, least, most) };
      FscProgress part = fsc_progress_part (&rest, 0, 0.3);
      g_auto (Coded) coded = { 0 };

      rest = fsc_progress_part (&rest, 0.3, 1);
      if (!encode (&coded, excerpt, &options, context, &part, error))
        return FALSE;
      if (trial > 0)
        slope = fmax (log (coded.ratio / last_ratio)
                          / log ((2.0 * options.max_error + 1) / (2 * last_bound + 1)),
                      LEAST_SLOPE);
      last_bound = options.max_error;
      last_ratio = coded.ratio;
      if (coded.ratio < ratio)
        least = last_bound + 1;
      else
        {
          most = last_bound - 1;
          coded_clear (&best);
          best = coded;
          coded.file = NULL;
        }
    }
  if (!best.file)
    return fsc_fail (error, FSC_ERROR_REQUEST, "No error bound gives more than %.1f:1", last_ratio);
  return decode (trip, &best, excerpt, context, progress, error);
}

void
fsc_round_trip_clear (FscRoundTrip *trip)
{
  g_clear_pointer (&trip->decoded, fsc_excerpt_free);
}
