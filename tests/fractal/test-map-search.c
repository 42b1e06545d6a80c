/* The search for maps within a slice, against the domain that a decoder would fetch. */
#include "codec/fractal/encode/map-search.h"

#define ROOTS 8
#define SIDE (ROOTS * FSC_ROOT_SIZE)
#define ROUNDS 40

/* One root of a canvas of noise. */
typedef struct
{
  gint32 canvas[SIDE * SIDE];
  FscBatch batch;
  FscBlockMemory memory;
  FscMapSearch search;
  FscRootJob job;
} Fixture;

static Fixture *
fixture_new (int tile, int column, int row)
{
  Fixture *fixture = g_new0 (Fixture, 1);

  for (int i = 0; i < SIDE * SIDE; i++)
    fixture->canvas[i] = g_test_rand_int_range (0, 4096);
  fixture->batch
      = (FscBatch){ .width = SIDE, .height = SIDE, .columns = ROOTS, .rows = ROOTS, .tile = tile };
  fixture->batch.planes[0].step = 1;
  fixture->job
      = fsc_root_job_make (&fixture->batch, 0, row * ROOTS + column, &fixture->memory, NULL);
  fixture->job.search = &fixture->search;
  return fixture;
}

static int
find (Fixture *fixture, int level)
{
  g_assert_cmpfloat (fsc_map_search_set_range (&fixture->job, level), >, 0);
  return fsc_map_search_find (&fixture->job, fixture->canvas, 1, level);
}

/* In any place and isometry, at a contrast of either sign, and under a mean and a slope. The boxes
 * of these two levels are not sampled, so the match is exact. */
static void
test_planted (void)
{
  g_autofree Fixture *fixture = fixture_new (ROOTS, 5, 6);
  FscBlockMemory *memory = &fixture->memory;

  for (int round = 0; round < ROUNDS; round++)
    {
      FscMap planted = { .domain = g_test_rand_int_range (0, 1 << FSC_DOMAIN_BITS) };
      float contrast = (float)g_test_rand_double_range (0.2, 2) * (round & 2 ? -1.0F : 1.0F);
      int level = FSC_CELL_LEVEL + round % 2;

      fsc_within_shrink (&fixture->job, fixture->canvas, planted, level);
      for (int i = 0; i < 1 << 2 * level; i++)
        memory->spectrum[i]
            = contrast * (float)memory->scratch[i] + (float)(100 + 7 * (i >> level));
      g_assert_cmpint (find (fixture, level), ==, planted.domain);
    }
}

static void
test_first_root (void)
{
  g_autofree Fixture *fixture = fixture_new (ROOTS / 2, ROOTS / 2, ROOTS / 2);

  fixture->memory.spectrum[5] = 50;
  g_assert_cmpint (find (fixture, FSC_CELL_LEVEL), ==, -1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/map-search/finds-a-planted-domain", test_planted);
  g_test_add_func ("/map-search/first-root-of-a-tile-has-none", test_first_root);
  return g_test_run ();
}
