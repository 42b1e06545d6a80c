/* The figures to lead with: errors in the image's units, and PSNR and SSIM of what the screen
 * shows. They cover the body (codec/analysis/body.h), so that air and padding cannot flatter them.
 */
#pragma once

#include "codec/analysis/difference.h"
#include "codec/analysis/ssim.h"
#include "codec/image/display.h"

G_BEGIN_DECLS

typedef struct
{
  double squared_error, largest_error; /* of rescaled values */
  FscDifference windowed;
  FscSsim ssim;
} FscFidelitySums;

/* Frames add up to a series. All zero is the empty sum. */
typedef struct
{
  FscFidelitySums body;
  FscFidelitySums empty_frames; /* those without a body, whole; they count where all are so */
  guint64 samples;              /* inside and outside the body */
} FscFidelity;

typedef struct
{
  double rms_error, largest_error; /* in the units of fsc_rescale_get_units () */
  double windowed_psnr;            /* in dB; INFINITY where the screen shows no difference */
  double windowed_ssim;
  double area_share; /* of the pixels, those that these figures cover */
} FscHeadline;

/* Adds the body within `region` (NULL: the frame). Refuses images that are no pair, and a region
 * that is empty or not inside them. */
gboolean fsc_fidelity_add_pair (FscFidelity *fidelity, const FscImage *original,
                                const FscImage *other, const FscRect *region,
                                const FscDisplay *display, FscContext *context, GError **error);

void fsc_fidelity_add (FscFidelity *total, const FscFidelity *part);

FscHeadline fsc_fidelity_get_headline (const FscFidelity *fidelity);

/* An error in as many digits as it deserves: "0.0123", "4.56", "123". */
char *fsc_headline_format_error (double error);

/* "the body, 43% of the pixels" or "all pixels". */
char *fsc_headline_describe_area (const FscHeadline *headline);

G_END_DECLS
