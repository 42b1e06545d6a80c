#include "codec/analysis/ssim.h"

#include "codec/analysis/difference.h"
#include "codec/base/portable.h"

#define WINDOW 7
#define K1 0.01
#define K2 0.03
#define BAND_ROWS 64

/* The sums that a window needs. They are whole numbers below 2^53, so doubles hold them exactly,
 * however often rows are added and taken away. */
enum
{
  SUM_A,
  SUM_B,
  SUM_SQUARES,
  SUM_PRODUCTS,
  N_SUMS
};

typedef struct
{
  const FscImage *original, *other;
  FscRect area;
  const guint8 *mask;
  int window_width, window_height;
  int columns, rows;  /* of windows */
  int bands;          /* of one channel */
  FscSsim *band_sums; /* added up in order afterwards, so that threads cannot change the result */
} Job;

/* Takes a row into the sums of the columns (`sign` 1) or out of them (-1). */
FSC_VECTORISED static void
add_row (double *restrict sums, const Job *job, int channel, int row, double sign)
{
  gsize start = (gsize)(job->area.y + row) * job->original->shape.width + job->area.x;
  const gint32 *original = fsc_image_get_plane (job->original, channel) + start;
  const gint32 *other = fsc_image_get_plane (job->other, channel) + start;
  gsize width = job->area.width;

  for (gsize x = 0; x < width; x++)
    {
      double a = original[x], b = other[x];

      sums[SUM_A * width + x] += sign * a;
      sums[SUM_B * width + x] += sign * b;
      sums[SUM_SQUARES * width + x] += sign * (a * a + b * b);
      sums[SUM_PRODUCTS * width + x] += sign * a * b;
    }
}

/* `centres` is the mask from the centre of the first window on, or NULL. */
FSC_INLINE void
add_windows (FscSsim *ssim, const double *sums, const Job *job, int window_width,
             const guint8 *centres)
{
  double peak = fsc_shape_get_peak (&job->original->shape);
  double n = window_width * job->window_height, total = 0;
  /* Both fractions are multiplied through, by n * n and by n * (n - 1). */
  double c1 = K1 * peak * K1 * peak * n * n, c2 = K2 * peak * K2 * peak * n * MAX (n - 1, 1);
  gsize width = job->area.width;

  for (gsize x = 0; x < (gsize)job->columns; x++)
    {
      double window[N_SUMS] = { 0 };

      for (int sum = 0; sum < N_SUMS; sum++)
        for (int i = 0; i < window_width; i++)
          window[sum] += sums[sum * width + x + i];

      double crossed = window[SUM_A] * window[SUM_B];
      double squared = window[SUM_A] * window[SUM_A] + window[SUM_B] * window[SUM_B];
      double covariance = n * window[SUM_PRODUCTS] - crossed;
      double variances = n * window[SUM_SQUARES] - squared;

      int counts = !centres || centres[x];

      total += counts * (2 * crossed + c1) * (2 * covariance + c2)
               / ((squared + c1) * (variances + c2));
      ssim->windows += counts;
    }
  ssim->sum += total;
}

FSC_VECTORISED static void
measure_band (int index, gpointer data)
{
  const Job *job = data;
  int channel = index / job->bands, top = index % job->bands * BAND_ROWS;
  g_autofree double *sums = g_new0 (double, (gsize)N_SUMS * job->area.width);
  FscSsim band = { 0 };

  for (int row = top; row < top + job->window_height - 1; row++)
    add_row (sums, job, channel, row, 1);
  for (int row = top; row < MIN (top + BAND_ROWS, job->rows); row++)
    {
      gsize centre_y = job->area.y + row + job->window_height / 2;
      gsize centre = centre_y * job->original->shape.width + job->area.x + job->window_width / 2;
      const guint8 *centres = job->mask ? job->mask + centre : NULL;

      add_row (sums, job, channel, row + job->window_height - 1, 1);
      if (job->window_width == WINDOW)
        add_windows (&band, sums, job, WINDOW, centres);
      else
        add_windows (&band, sums, job, job->window_width, centres);
      add_row (sums, job, channel, row, -1);
    }
  job->band_sums[index] = band;
}

void
fsc_ssim_add_pair (FscSsim *ssim, const FscImage *original, const FscImage *other,
                   const FscRect *region, const guint8 *mask, FscContext *context)
{
  g_return_if_fail (fsc_pair_check (&original->shape, &other->shape, NULL));

  Job job = { original, other, fsc_region_resolve (region, &original->shape), mask };

  job.window_width = MIN (WINDOW, job.area.width);
  job.window_height = MIN (WINDOW, job.area.height);
  job.columns = job.area.width - job.window_width + 1;
  job.rows = job.area.height - job.window_height + 1;
  job.bands = fsc_divide_up (job.rows, BAND_ROWS);

  int count = job.bands * original->shape.channels;
  g_autofree FscSsim *band_sums = g_new0 (FscSsim, count);

  job.band_sums = band_sums;
  fsc_context_for_each (context, count, measure_band, &job);
  for (int band = 0; band < count; band++)
    {
      ssim->sum += band_sums[band].sum;
      ssim->windows += band_sums[band].windows;
    }
}

double
fsc_ssim_get_mean (const FscSsim *ssim)
{
  return ssim->windows ? ssim->sum / ssim->windows : 1;
}
