/* The search on the device, a band of the canvas at a time: time is then linear in the pixels, and
 * memory is bounded. Within a band nothing waits until the matches are fetched. */
#include "codec/base/error.h"
#include "gpu/search/band.cuh"

#include <vector>

namespace
{
constexpr int BAND_PIXELS = 1 << 22;

/* Every range lies within one band. */
constexpr int LEAST_BAND_ROWS = FSC_MAX_RANGE_SIZE;

/* Some rows of a canvas, on the device. */
struct Rows
{
  int top = G_MAXINT, bottom = 0;
  int width = 0;
  FscDeviceArray<gint32> pixels;

  void include (int2 rows)
  {
    top = MIN (top, rows.x);
    bottom = MAX (bottom, rows.y);
  }

  bool upload (const gint32 *canvas, int canvas_width, GError **error)
  {
    width = canvas_width;
    return top >= bottom
           || pixels.upload (canvas + (gsize)top * width, (gsize)(bottom - top) * width, error);
  }

  const gint32 *get (int row) const { return pixels.data + (gsize)(row - top) * width; }
};

gsize
count_matches (const FscSearchBand &band)
{
  return (gsize)band.rows * band.plan.x.ranges;
}

class BandSearch
{
public:
  BandSearch (const FscSearch *whole, int first_row, int end_row)
      : search (whole), top (first_row), bottom (end_row)
  {
    ranges.include (make_int2 (top, bottom));
    for (int i = 0; i < search->n_queries; i++)
      {
        bands.push_back (fsc_band_make (fsc_plan_make (search, &search->queries[i]), top, bottom));
        n_matches += count_matches (bands[i]);
        if (bands[i].lattice_rows > 0)
          domains.include (fsc_band_get_domain_rows (bands[i]));
      }
  }

  bool run (bool matrix_units, const FscProgress *progress, GError **error)
  {
    FscLaunchLimiter limiter (progress);

    if (!ranges.upload (search->canvas, search->width, error)
        || !second.upload (search->domains, search->width, error)
        || !matches.allocate (n_matches, error))
      return false;

    FscMatch *next = matches.data;

    for (int i = 0; i < search->n_queries; i++)
      {
        FscSearchBand &band = bands[i];
        FscProgress share = fsc_search_get_progress (search, i, nullptr);
        const gint32 *source
            = band.lattice_rows > 0 ? domains.get (fsc_band_get_domain_rows (band).x) : nullptr;

        band.ranges = ranges.get (top);
        band.matches = next;
        next += count_matches (band);
        limiter.cover (share.start, share.start + share.span);
        if (band.rows > 0 && !fsc_band_search (band, source, matrix_units, limiter, error))
          return false;
      }
    return limiter.wait (1, error) && fetch (error);
  }

private:
  bool fetch (GError **error) const
  {
    for (int i = 0; i < search->n_queries; i++)
      {
        const FscSearchBand &band = bands[i];
        FscMatch *host = search->queries[i].matches + (gsize)band.first_row * band.plan.x.ranges;

        if (band.rows > 0
            && !fsc_cuda_download (host, band.matches, count_matches (band) * sizeof (FscMatch),
                                   error))
          return false;
      }
    return true;
  }

  const FscSearch *search;
  int top, bottom;
  std::vector<FscSearchBand> bands;
  Rows ranges, second;
  Rows &domains = search->domains ? second : ranges;
  gsize n_matches = 0;
  FscDeviceArray<FscMatch> matches;
};

/* Short of memory, the bands get thinner, and then do without the codebook. */
gboolean
search_cuda (FscContext *context, const FscSearch *search, const FscProgress *progress,
             GError **error)
{
  fsc_cuda_enter (context);
  int rows
      = fsc_round_up (MIN (BAND_PIXELS / MAX (search->width, 1), search->height), LEAST_BAND_ROWS);
  bool matrix_units = true;

  for (int top = 0; top < search->height;)
    {
      int bottom = MIN (top + rows, search->height);
      FscProgress part = fsc_progress_part (progress, (double)top / search->height,
                                            (double)bottom / search->height);
      g_autoptr (GError) failure = nullptr;

      if (BandSearch (search, top, bottom).run (matrix_units, &part, &failure))
        top = bottom;
      else if (!g_error_matches (failure, FSC_ERROR, FSC_ERROR_DEVICE_MEMORY) || !matrix_units)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      else if (rows > LEAST_BAND_ROWS)
        rows = fsc_round_up (rows / 2, LEAST_BAND_ROWS);
      else
        matrix_units = false;
    }
  return TRUE;
}
}

extern "C" const FscSearchOps fsc_search_ops_cuda = { search_cuda };
