/* The rate-distortion guard. When the encoder gets better, raise the figures to what it reports. */
#include "codec/io/open.h"
#include "tests/fractal/fixture.h"

#include <math.h>

#define FIRST_SLICE 8
#define ALLOWED_LOSS_DB 0.1

typedef struct
{
  const char *name;
  int count;
  FscEncodeOptions options;
  double bits_per_pixel, psnr_db;
} Case;

static const Case cases[] = {
  { "/quality/detail/slice", 1, { .detail = TRUE }, 0.6, 41.38 },
  { "/quality/detail/group", 4, { .detail = TRUE }, 0.4, 41.41 },
  { "/quality/detail/fast", 4, { .detail = TRUE, .effort = FSC_EFFORT_FAST }, 0.4, 40.89 },
  { "/quality/fractal/slice", 1, { .detail = FALSE }, 0.6, 39.32 },
  { "/quality/fractal/group", 4, { .detail = FALSE }, 0.4, 39.84 },
};

/* The PSNR at the case's rate, between two encodes on each side of it. */
static void
test_sample (gconstpointer data)
{
  const Case *own = data;
  g_autoptr (FscSeries) series
      = fsc_open_series (g_test_get_filename (G_TEST_DIST, "../data/sample.nii.gz", NULL), NULL);
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  double step = 24, sizes[2] = { 0 }, psnrs[2] = { 0 };

  for (int i = 0; i < own->count; i++)
    g_ptr_array_add (frames, fsc_series_read (series, FIRST_SLICE + i, NULL));

  FscImage **images = (FscImage **)frames->pdata;
  double bytes = own->bits_per_pixel * own->count * fsc_shape_get_area (&images[0]->shape) / 8;

  while (sizes[0] == 0 || sizes[1] == 0)
    {
      g_autoptr (FscEncoded) encoded = fsc_fractal_encode (images, own->count, &own->options, step,
                                                           fsc_test_cpu (), NULL, NULL);
      gboolean over = g_bytes_get_size (encoded->bytes) > bytes;

      sizes[over] = g_bytes_get_size (encoded->bytes);
      psnrs[over] = fsc_test_get_psnr (images, own->count, encoded);
      step *= over ? G_SQRT2 : 1 / G_SQRT2;
    }

  double psnr
      = psnrs[0] + (psnrs[1] - psnrs[0]) * log (bytes / sizes[0]) / log (sizes[1] / sizes[0]);

  g_test_message ("%.3f dB", psnr);
  g_assert_cmpfloat (psnr, >, own->psnr_db - ALLOWED_LOSS_DB);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_sample);
  return g_test_run ();
}
