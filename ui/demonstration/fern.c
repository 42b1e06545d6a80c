#include "ui/demonstration/fern.h"

#include <math.h>

#define BRIGHTEST 255
#define GREY_PER_POINT 36

/* The fern spans 10 units upwards, and less than 6 across. */
#define FIELD 10.6
#define TILT 0.45

static const struct
{
  double xx, xy, yx, yy, rise, chance;
} maps[] = {
  { 0.85, 0.04, -0.04, 0.85, 1.6, 0.85 },
  { 0.2, -0.26, 0.23, 0.22, 1.6, 0.07 },
  { -0.15, 0.28, 0.26, 0.24, 0.44, 0.07 },
  { 0, 0, 0, 0.16, 0, 1 },
};

FscImage *
fsc_fern_new (int width, int height, GError **error)
{
  FscShape shape = fsc_shape_make (width, height, 1, 8, FALSE);
  FscImage *image = fsc_image_new (&shape, error);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  double x = 0, y = 0, scale = MIN (width, height) / FIELD * 1.04;

  for (int i = 0; image && i < width * height; i++)
    {
      double lot = g_rand_int (rand) / (G_MAXUINT32 + 1.0), old_x = x;
      int map = 0;

      while (lot >= maps[map].chance)
        lot -= maps[map++].chance;
      x = maps[map].xx * old_x + maps[map].xy * y;
      y = maps[map].yx * old_x + maps[map].yy * y + maps[map].rise;

      int column = (int)(width / 2.0 + scale * (cos (TILT) * (x - 0.8) + sin (TILT) * (y - 4.7)));
      int row = (int)(height / 2.0 + scale * (sin (TILT) * (x - 0.8) - cos (TILT) * (y - 4.7)));

      if (column >= 0 && column < width && row >= 0 && row < height)
        {
          gint32 *sample = &image->samples[row * width + column];

          *sample = MIN (*sample + GREY_PER_POINT, BRIGHTEST);
        }
    }
  return image;
}
