/* Prints the starting probabilities that suit a set of images, as codec/fractal/models.c includes
 * them. The encoder's choices depend on the priors that it was built with, so it takes a few rounds
 * of building and training to settle. New priors are a new file format. */
#include "codec/fractal/code-private.h"
#include "codec/io/open.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* A model soon learns the image at hand, so one code counts for at most this many decisions. */
#define MOST_DECISIONS 200.0

/* What a model is taken to have seen of each value before any image. */
#define FIRST_COUNT 0.4

#define PRIORS_PER_LINE 24

static const double BITS_PER_PIXEL[] = { 0.12, 0.25, 0.5, 1, 1.6 };

static double counts[FSC_N_MODELS][2];

static void
count_decisions (const FscCode *code)
{
  g_autofree FscTally *tally = g_new0 (FscTally, 1);

  for (int channel = 0; channel < code->shape.channels; channel++)
    {
      g_autofree FscLeaf *leaves
          = g_new (FscLeaf, fsc_layout_count_blocks (&code->layout, FSC_MIN_LEVEL));

      for (guint i = 0; i < code->strips[channel]->len; i++)
        {
          FscStrip strip = g_array_index (code->strips[channel], FscStrip, i);

          strip.leaves = leaves;
          fsc_strip_read (&strip, &code->layout, &code->planes[channel], tally);
        }
    }
  for (gsize i = 0; i < FSC_N_MODELS; i++)
    for (int bit = 0; bit < 2; bit++)
      counts[i][bit] += tally->seen[i][bit] * MOST_DECISIONS
                        / (MOST_DECISIONS + tally->seen[i][0] + tally->seen[i][1]);
}

static gboolean
learn (const char *path, gboolean detail, GError **error)
{
  g_autoptr (FscImage) image = fsc_open_image (path, 0, error);

  for (gsize i = 0; image && i < G_N_ELEMENTS (BITS_PER_PIXEL); i++)
    {
      FscEncodeOptions settings = {
        .target = { FSC_TARGET_BYTES, BITS_PER_PIXEL[i] * fsc_shape_get_area (&image->shape) / 8 },
        .detail = detail,
      };
      g_autoptr (FscEncoded) encoded
          = fsc_fractal_encode (image, &settings, fsc_test_cpu (), NULL, error);
      g_autoptr (FscCode) code
          = encoded ? fsc_code_parse (encoded->bytes, &image->shape, fsc_test_cpu (), error) : NULL;

      if (!code)
        return FALSE;
      count_decisions (code);
    }
  return image != NULL;
}

static int
find_nearest_prior (const double count[2])
{
  int chance = FSC_CERTAIN * (count[1] + FIRST_COUNT) / (count[0] + count[1] + 2 * FIRST_COUNT);
  int best = 0;

  for (int prior = 1; prior <= G_MAXUINT8; prior++)
    if (abs (fsc_prior_get_chance (prior) - chance) < abs (fsc_prior_get_chance (best) - chance))
      best = prior;
  return best;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc < 3)
    {
      g_printerr ("Usage: %s fractal|detail IMAGE...\n", argv[0]);
      return EXIT_FAILURE;
    }
  for (int i = 2; i < argc; i++)
    if (!learn (argv[i], g_str_equal (argv[1], "detail"), &error))
      {
        g_printerr ("%s\n", error->message);
        return EXIT_FAILURE;
      }
  for (gsize i = 1; i <= FSC_N_MODELS; i++)
    g_print ("%3d,%s", find_nearest_prior (counts[i - 1]),
             i % PRIORS_PER_LINE && i < FSC_N_MODELS ? "" : "\n");
  return EXIT_SUCCESS;
}
