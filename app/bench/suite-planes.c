/* One step of a drag of the crosshair through a CT of 512x512x300: the two planes that move, of the
 * original and of its reconstruction, with the figures that the window takes of each slice. The
 * volumes are on the host with every back end. */
#include "app/bench/suite.h"
#include "codec/analysis/difference.h"
#include "codec/image/display.h"
#include "codec/volume/reslice.h"

#include <math.h>

#define SIDE 512
#define SLICES 300
#define BITS 12
#define PIXEL_MM 0.7
#define GAP_MM 1.0
#define SLAB_MM 10
#define TILT_DEGREES 18
#define N_SERIES 2
#define N_PLANES 2

/* The pointer moves this many planes between two frames, so that no step finds its rows cached. */
#define STRIDE 37

typedef struct
{
  FscSeries *planes[N_PLANES][N_SERIES];
  int step;
} Drag;

static gboolean
move_crosshair (gpointer data, GError **error)
{
  Drag *drag = data;

  drag->step++;
  for (int plane = 0; plane < N_PLANES; plane++)
    {
      int index = drag->step * STRIDE % fsc_series_get_n_frames (drag->planes[plane][0]);
      g_autoptr (FscImage) original = fsc_series_read (drag->planes[plane][0], index, error);
      g_autoptr (FscImage) other
          = original ? fsc_series_read (drag->planes[plane][1], index, error) : NULL;

      if (!other)
        return FALSE;
      fsc_difference_measure (original, other, NULL);
      fsc_display_default (original);
    }
  return TRUE;
}

static FscSeries *
make_scan (FscImage *image, double tilt)
{
  g_autoptr (GPtrArray) slices = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; i < SLICES; i++)
    {
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      meta->geometry = (FscGeometry){ FSC_SPACING_PATIENT,
                                      PIXEL_MM,
                                      PIXEL_MM,
                                      GAP_MM,
                                      TRUE,
                                      { 1, 0, 0 },
                                      { 0, cos (tilt), -sin (tilt) },
                                      TRUE,
                                      { 0, 0, i * GAP_MM } };
      g_ptr_array_add (slices, fsc_image_new_with_meta (image, meta));
    }
  return fsc_series_new_from_images ((FscImage **)slices->pdata, SLICES);
}

static gboolean
add_row (FscBench *bench, FscReslicer *const reslicers[N_SERIES], double thickness,
         const char *name, GError **error)
{
  Drag drag = { 0 };
  double milliseconds;

  for (int plane = 0; plane < N_PLANES; plane++)
    for (int i = 0; i < N_SERIES; i++)
      drag.planes[plane][i]
          = fsc_reslicer_cut (reslicers[i], (FscCut){ FSC_PLANE_CORONAL + plane, thickness });

  gboolean timed = fsc_bench_time (move_crosshair, &drag, &milliseconds, error);

  for (int plane = 0; plane < N_PLANES; plane++)
    for (int i = 0; i < N_SERIES; i++)
      fsc_series_unref (drag.planes[plane][i]);
  if (!timed)
    return FALSE;
  fsc_bench_add_row (bench, fsc_bench_get_cpu (bench), SIDE, SIDE, milliseconds,
                     "crosshair, %d slices, %s", SLICES, name);
  fsc_bench_add_figure (bench, "frames_per_s", 1000 / milliseconds);
  return TRUE;
}

static gboolean
measure (FscBench *bench, FscImage *image, gboolean tilted, GError **error)
{
  FscThreadPool *threads = fsc_bench_get_cpu (bench)->threads;
  g_autoptr (FscSeries) scan = make_scan (image, tilted ? TILT_DEGREES * G_PI / 180 : 0);
  g_autoptr (FscReslicer) first = fsc_reslicer_new (scan, 0, G_MAXSIZE, threads, error);
  g_autoptr (FscReslicer) second
      = first ? fsc_reslicer_new (scan, 0, G_MAXSIZE, threads, error) : NULL;
  FscReslicer *const both[] = { first, second };

  return second && fsc_reslicer_load (first, NULL, error) && fsc_reslicer_load (second, NULL, error)
         && add_row (bench, both, 0, tilted ? "tilted gantry" : "thin planes", error)
         && (tilted || add_row (bench, both, SLAB_MM, "10 mm maximum", error));
}

gboolean
fsc_bench_planes (FscBench *bench, GError **error)
{
  g_autoptr (FscImage) image = fsc_bench_make_image (bench, SIDE, SIDE, BITS, error);

  return image && measure (bench, image, FALSE, error) && measure (bench, image, TRUE, error);
}
