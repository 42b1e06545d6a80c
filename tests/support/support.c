#include "tests/support/support.h"

#include "gpu/runtime/device.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <math.h>

typedef struct
{
  FscContext *(*get_context) (void);
  FscTestBackendFunc func;
} BackendCase;

FscContext *
fsc_test_reference (void)
{
  static FscContext *context;

  if (g_once_init_enter (&context))
    g_once_init_leave (&context, fsc_context_new_reference ());
  return context;
}

FscContext *
fsc_test_cpu (void)
{
  static FscContext *context;

  if (g_once_init_enter (&context))
    g_once_init_leave (&context, fsc_context_new_cpu ());
  return context;
}

FscContext *
fsc_test_require_cuda (void)
{
  static FscContext *context;
  g_autoptr (GError) error = NULL;

  if (!context)
    context = fsc_context_new_cuda (0, &error);
  if (context)
    return context;
  if (g_strcmp0 (g_getenv ("FSC_TEST_REQUIRE_CUDA"), "1") == 0)
    g_test_fail_printf ("%s", error->message);
  else
    g_test_skip (error->message);
  return NULL;
}

static void
run_case (gconstpointer data)
{
  const BackendCase *test = data;
  FscContext *context = test->get_context ();

  if (context)
    test->func (context);
}

static void
add_case (const char *path, const char *name, FscContext *(*get_context) (void),
          FscTestBackendFunc func)
{
  g_autofree char *full_path = g_strconcat (path, "/", name, NULL);
  BackendCase test = { get_context, func };

  g_test_add_data_func_full (full_path, g_memdup2 (&test, sizeof test), run_case, g_free);
}

void
fsc_test_add_fast_backends (const char *path, FscTestBackendFunc func)
{
  add_case (path, "cpu", fsc_test_cpu, func);
  add_case (path, "cuda", fsc_test_require_cuda, func);
}

void
fsc_test_add_backends (const char *path, FscTestBackendFunc func)
{
  add_case (path, "reference", fsc_test_reference, func);
  fsc_test_add_fast_backends (path, func);
}

char *
fsc_test_require_corpus (const char *name)
{
  const char *corpus = g_getenv ("FSC_TEST_CORPUS");
  g_autofree char *path = corpus ? g_build_filename (corpus, name, NULL) : NULL;

  if (path && g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  g_test_skip_printf ("The corpus has no %s here", name);
  return NULL;
}

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  for (const char *name = folder ? g_dir_read_name (folder) : NULL; name;
       name = g_dir_read_name (folder))
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_tree (child);
    }
  g_remove (path);
}

static char *test_folder;

static void
remove_test_folder (gpointer unused)
{
  remove_tree (test_folder);
  g_clear_pointer (&test_folder, g_free);
}

const char *
fsc_test_get_folder (void)
{
  if (!test_folder)
    {
      test_folder = g_dir_make_tmp ("fractoscope-test-XXXXXX", NULL);
      g_assert_nonnull (test_folder);
      g_test_queue_destroy (remove_test_folder, &test_folder);
    }
  return test_folder;
}

const char *
fsc_test_get_path (const char *name)
{
  char *path = g_build_filename (fsc_test_get_folder (), name, NULL);

  g_test_queue_free (path);
  return path;
}

GBytes *
fsc_test_read_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GBytes *bytes = g_file_load_bytes (file, NULL, NULL, NULL);

  g_assert_nonnull (bytes);
  return bytes;
}

FscSeries *
fsc_test_phantom_series (FscShape shape, int n_frames, FscMeta *meta)
{
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; i < n_frames; i++)
    {
      g_ptr_array_add (images, fsc_test_phantom_image (shape, i + 1));
      fsc_image_set_meta (images->pdata[i], meta);
    }
  return fsc_series_new_from_images ((FscImage **)images->pdata, n_frames);
}

void
fsc_test_assert_same_frames (FscSeries *a, FscSeries *b)
{
  g_assert_nonnull (a);
  g_assert_nonnull (b);
  g_assert_cmpint (fsc_series_get_n_frames (a), ==, fsc_series_get_n_frames (b));
  for (int i = 0; i < fsc_series_get_n_frames (a); i++)
    {
      g_autoptr (FscImage) first = fsc_series_read (a, i, NULL);
      g_autoptr (FscImage) second = fsc_series_read (b, i, NULL);

      fsc_test_assert_same_pixels (first, second);
    }
}

FscImage *
fsc_test_flat_image (FscShape shape, int value)
{
  FscImage *image = fsc_image_new (&shape, NULL);

  g_assert_nonnull (image);
  for (gsize i = 0; i < fsc_shape_get_area (&shape) * shape.channels; i++)
    image->samples[i] = value;
  return image;
}

FscImage *
fsc_test_noise_image (FscShape shape, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  FscImage *image = fsc_test_flat_image (shape, 0);

  for (gsize i = 0; i < fsc_shape_get_area (&shape) * shape.channels; i++)
    image->samples[i] = g_rand_int_range (rand, shape.lowest, shape.highest + 1);
  return image;
}

static void
add_ellipse (FscImage *image, GRand *rand, double radius)
{
  const FscShape *shape = &image->shape;
  double centre_x = g_rand_double_range (rand, 0.2, 0.8) * shape->width;
  double centre_y = g_rand_double_range (rand, 0.2, 0.8) * shape->height;
  double radius_x = g_rand_double_range (rand, 0.5, 1) * radius * shape->width;
  double radius_y = g_rand_double_range (rand, 0.5, 1) * radius * shape->height;
  double level = g_rand_double_range (rand, -0.15, 0.2) * (shape->highest - shape->lowest);

  for (int channel = 0; channel < shape->channels; channel++)
    {
      gint32 *sample = fsc_image_get_plane (image, channel);
      double tint = g_rand_double_range (rand, 0.7, 1);

      for (int y = 0; y < shape->height; y++)
        for (int x = 0; x < shape->width; x++)
          {
            double distance = hypot ((x - centre_x) / radius_x, (y - centre_y) / radius_y);
            double cover = CLAMP ((1 - distance) * MIN (radius_x, radius_y) / 1.5, 0, 1);

            *sample++ += lround (level * tint * cover * (1 - 0.4 * distance * distance));
          }
    }
}

FscImage *
fsc_test_phantom_image (FscShape shape, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  int range = shape.highest - shape.lowest;
  FscImage *image = fsc_test_flat_image (shape, shape.lowest + range / 4);

  for (int i = 0; i < 16; i++)
    add_ellipse (image, rand, 0.45 / (1 + 0.3 * i));
  for (gsize i = 0; i < fsc_shape_get_area (&shape) * shape.channels; i++)
    {
      int noisy = image->samples[i] + lround (g_rand_double_range (rand, -0.004, 0.004) * range);

      image->samples[i] = CLAMP (noisy, shape.lowest, shape.highest);
    }
  return image;
}

void
fsc_test_assert_same_pixels (const FscImage *a, const FscImage *b)
{
  g_assert_nonnull (a);
  g_assert_nonnull (b);
  g_assert_true (fsc_shape_equal (&a->shape, &b->shape));
  for (gsize i = 0; i < fsc_shape_get_area (&a->shape) * a->shape.channels; i++)
    if (a->samples[i] != b->samples[i])
      g_error ("Sample %zu is %d in one image and %d in the other", i, a->samples[i],
               b->samples[i]);
}
