#include "tests/assess/liver.h"

#include "tests/support/support.h"

#include <math.h>

FscSeries *
fsc_test_liver_series (int side, int frames, double noise_hu)
{
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int frame = 0; frame < frames; frame++)
    {
      FscImage *image = fsc_test_flat_image (fsc_shape_make (side, side, 1, 12, FALSE), 24);
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      meta->intercept = -1024;
      fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
      fsc_meta_set_text (meta, FSC_TEXT_UNITS, "HU");
      fsc_meta_set_text (meta, FSC_TEXT_PATIENT_NAME, FSC_TEST_LIVER_PATIENT);
      fsc_meta_add_window (meta, fsc_test_liver_window.window);
      fsc_geometry_set_spacing (&meta->geometry, FSC_SPACING_PATIENT, 0.8, 0.8);
      fsc_image_set_meta (image, meta);
      for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
          {
            double radius = hypot (x - side / 2.0, y - side / 2.0) / side, noise = 0;

            for (int i = 0; i < 3; i++)
              noise += g_rand_double_range (random, -noise_hu, noise_hu);
            if (radius < 0.48)
              image->samples[y * side + x] = lround (1024 + (radius < 0.05 ? 700 : 90) + noise);
          }
      g_ptr_array_add (images, image);
    }
  return fsc_series_new_from_images ((FscImage **)images->pdata, frames);
}
