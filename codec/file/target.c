#include "codec/file/target.h"

#include "codec/base/error.h"
#include "codec/file/rate.h"

#include <math.h>

#define DEFAULT_RATIO 10

#define DEFAULT_LEAST_BYTES 256

/* Keeps the rounding of a logarithm from leaving a PSNR a hair short. */
#define ERROR_MARGIN (1 - 1e-9)

/* No file is larger, and a double holds it exactly. */
#define MOST_BYTES 0x1p40

static FscTarget
size_limit (double bytes)
{
  return (FscTarget){ FSC_TARGET_BYTES, floor (MIN (bytes, MOST_BYTES)) };
}

FscTarget
fsc_target_get_limit (FscTarget target, const FscHeader *header)
{
  double peak = fsc_shape_get_peak (&header->shape);
  double samples = fsc_header_get_pixels (header) * header->shape.channels;

  switch (target.kind)
    {
    case FSC_TARGET_BPP:
      return size_limit (target.value * fsc_header_get_pixels (header) / 8);
    case FSC_TARGET_RATIO:
      return size_limit (fsc_header_get_raw_bytes (header) / target.value);
    case FSC_TARGET_PSNR:
      return (FscTarget){ FSC_TARGET_ERROR,
                          ERROR_MARGIN * samples * peak * peak * pow (10, -target.value / 10) };
    case FSC_TARGET_BYTES:
      return size_limit (target.value);
    case FSC_TARGET_ERROR:
      return (FscTarget){ FSC_TARGET_ERROR, samples * target.value };
    default:
      return size_limit (
          MAX (fsc_header_get_raw_bytes (header) / DEFAULT_RATIO, DEFAULT_LEAST_BYTES));
    }
}

/* Figures in a refusal are rounded toward what can be met. */
static gboolean
refuse (const FscEncodeOptions *options, const FscReport *report, GError **error)
{

  const FscArchiveInfo *info = &report->info;

  if (options->target.kind == FSC_TARGET_ERROR)
    return fsc_fail (error, FSC_ERROR_REQUEST, "A mean squared error of %g is out of reach",
                     options->target.value);
  if (options->target.kind == FSC_TARGET_PSNR)
    return fsc_fail (
        error, FSC_ERROR_REQUEST, "%g dB is out of reach: these settings give at most %.2f dB. %s",
        options->target.value, floor (fsc_difference_get_psnr (&report->difference) * 100) / 100,
        options->bounded ? "A tighter error bound goes further"
                         : "Detail mode or an error bound goes further");
  return fsc_fail (error, FSC_ERROR_REQUEST,
                   "That size is out of reach: the smallest file %s takes %" G_GUINT64_FORMAT
                   " bytes, which is %.4f bits a pixel or %.2f:1",
                   options->bounded             ? "within this error bound"
                   : options->protect.width > 0 ? "with this protected region"
                                                : "with these settings",
                   info->bytes - info->metadata_bytes, ceil (info->bpp * 10000) / 10000,
                   floor (info->ratio * 100) / 100);
}

gboolean
fsc_target_check (const FscEncodeOptions *options, const FscHeader *header, FscReport *report,
                  GError **error)
{
  if (options->target.kind == FSC_TARGET_NONE || options->target.kind == FSC_TARGET_STEP)
    return TRUE;

  FscTarget limit = fsc_target_get_limit (options->target, header);
  double cost = limit.kind == FSC_TARGET_BYTES
                    ? (double)(report->info.bytes - report->info.metadata_bytes)
                    : report->difference.squared_error;

  if (cost > limit.value)
    return refuse (options, report, error);
  if (limit.kind == FSC_TARGET_BYTES && cost < FSC_RATE_LEAST_SHARE * limit.value)
    g_ptr_array_add (report->notices,
                     g_strdup_printf ("The file takes %.0f of the %.0f bytes allowed: these "
                                      "settings have no use for the rest.",
                                      cost, limit.value));
  return TRUE;
}
