#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "codec/analysis/fidelity.h"
#include "codec/analysis/figures.h"
#include "codec/analysis/rescale.h"
#include "codec/base/error.h"
#include "codec/image/frame-cache.h"

static struct
{
  char *region, *window;
} given;

static const GOptionEntry options[] = {
  FSC_OPTION ("region", &given.region, "X,Y,W,H", "Only this part of both images"),
  FSC_OPTION ("window", &given.window, "C,W", "The window of the windowed PSNR and SSIM"),
  G_OPTION_ENTRY_NULL,
};

typedef struct
{
  FscSeries *series[2];
  FscRect region;
  FscVoi window;
  FscFigures figures;
  FscFidelity fidelity;
  gboolean rescale_differs, rescale_unstated;
} Comparison;

static void
comparison_clear (Comparison *comparison)
{
  g_clear_pointer (&comparison->series[0], fsc_series_unref);
  g_clear_pointer (&comparison->series[1], fsc_series_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparison, comparison_clear)

/* With --frame, an input of one frame stands for that frame of the other. */
static FscSeries *
open_frames (FscInvocation *invocation, int input, GError **error)
{
  g_autoptr (FscSeries) series = fsc_invocation_open (invocation, input, error);
  int first = 0, count = 1;

  if (!series
      || (fsc_series_get_n_frames (series) > 1
          && !fsc_invocation_get_frames (invocation, series, &first, &count, error)))
    return NULL;
  return fsc_series_new_read_ahead (series, first, count, invocation->context->threads);
}

static gboolean
add_frame (Comparison *comparison, int frame, FscContext *context, GError **error)
{
  g_autoptr (FscImage) original = fsc_series_read (comparison->series[0], frame, error);
  g_autoptr (FscImage) other
      = original ? fsc_series_read (comparison->series[1], frame, error) : NULL;

  if (!other)
    return FALSE;

  const FscVoi *window = &comparison->window;
  FscDisplay display
      = given.window ? (FscDisplay){ fsc_voi_make (original->meta, window->centre, window->width) }
                     : fsc_display_default (original);
  g_autofree guint8 *levels = fsc_display_make_table (&display, &original->shape, original->meta);
  const FscRect *region = given.region ? &comparison->region : NULL;
  FscRescaleMatch match = fsc_rescale_match (original->meta, other->meta);

  comparison->rescale_differs |= match == FSC_RESCALE_DIFFERS;
  comparison->rescale_unstated |= match == FSC_RESCALE_UNSTATED;
  return fsc_figures_add_pair (&comparison->figures, original, other, region, levels, context,
                               error)
         && fsc_fidelity_add_pair (&comparison->fidelity, original, other, region, &display,
                                   context, error);
}

static void
tell_headline (JsonObject *result, const Comparison *comparison)
{
  FscHeadline headline = fsc_fidelity_get_headline (&comparison->fidelity);
  g_autofree char *area = fsc_headline_describe_area (&headline);

  fsc_result_set_number (result, "rms_error", headline.rms_error);
  fsc_result_set_number (result, "body_largest_error", headline.largest_error);
  fsc_result_set_text (result, "units",
                       fsc_rescale_get_units (fsc_series_get_meta (comparison->series[0], 0)));
  fsc_result_set_number (result, "body_windowed_psnr", headline.windowed_psnr);
  fsc_result_set_number (result, "windowed_ssim", headline.windowed_ssim);
  fsc_result_set_text (result, "area", area);
  fsc_result_set_number (result, "area_share", headline.area_share);
  if (comparison->rescale_differs)
    fsc_result_add_notice (result, "The inputs store their values differently, and were compared "
                                   "after each one's rescale.");
  if (comparison->rescale_unstated)
    fsc_result_add_notice (result, "Only one input states a rescale, so the other is taken to hold "
                                   "the same stored values.");
}

static void
tell_figures (JsonObject *result, const FscFigures *figures)
{
  fsc_result_set_number (result, "psnr", fsc_difference_get_psnr (&figures->stored));
  fsc_result_set_number (result, "ssim", fsc_ssim_get_mean (&figures->ssim));
  fsc_result_set_number (result, "largest_error", figures->stored.largest_error);
  fsc_result_set_number (result, "texture_distance", fsc_figures_get_texture_distance (figures));
  fsc_result_set_number (result, "windowed_psnr", fsc_difference_get_psnr (&figures->windowed));
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  g_auto (Comparison) comparison = { 0 };

  if (!fsc_parse_rect ("--region", given.region, &comparison.region, error)
      || !fsc_parse_window (given.window, &comparison.window.centre, &comparison.window.width,
                            error))
    return FALSE;
  for (int i = 0; i < 2; i++)
    {
      comparison.series[i] = open_frames (invocation, i, error);
      if (!comparison.series[i])
        return FALSE;
    }

  int frames = fsc_series_get_n_frames (comparison.series[0]);
  int other_frames = fsc_series_get_n_frames (comparison.series[1]);

  if (frames != other_frames)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The inputs have %d and %d frames; --frame N compares one of them", frames,
                     other_frames);
  for (int frame = 0; frame < frames; frame++)
    if (!add_frame (&comparison, frame, invocation->context, error)
        || !fsc_progress_report (&invocation->progress, (frame + 1.0) / frames, error))
      return FALSE;
  tell_headline (invocation->result, &comparison);
  tell_figures (invocation->result, &comparison.figures);
  return TRUE;
}

const FscSubcommand fsc_command_compare = {
  .name = "compare",
  .synopsis = "A B",
  .summary = "Measure how far B lies from its original, A",
  .least_inputs = 2,
  .most_inputs = 2,
  .takes_frame = TRUE,
  .options = options,
  .run = run,
};
