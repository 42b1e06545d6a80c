#include "tests/tools/room.h"

#include "codec/io/export.h"
#include "tests/support/support.h"
#include "ui/tools/paint.h"

#define INK_TOLERANCE 24

static FscImage *
make_slice (int index)
{
  FscImage *image = fsc_test_phantom_image (
      fsc_shape_make (FSC_ROOM_SIDE, FSC_ROOM_SIDE, 1, 12, FALSE), index + 1);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->intercept = -1024;
  meta->geometry
      = (FscGeometry){ FSC_SPACING_PATIENT,  0.5, 0.5, 4, TRUE, { 1, 0, 0 }, { 0, 1, 0 }, TRUE,
                       { 0, 0, 4.0 * index } };
  fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
  fsc_meta_set_text (meta, FSC_TEXT_UNITS, "HU");
  fsc_meta_set_text (meta, FSC_TEXT_PATIENT_NAME, FSC_ROOM_PATIENT);
  fsc_image_set_meta (image, meta);
  return image;
}

char *
fsc_room_open_ct (FscFixture *fixture, int n_slices)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  char *path = g_build_filename (fixture->folder, "ct", NULL);

  for (int i = 0; i < n_slices; i++)
    g_ptr_array_add (images, make_slice (i));

  g_autoptr (FscSeries) series = fsc_series_new_from_images ((FscImage **)images->pdata, n_slices);

  fsc_export_series (series, path, FSC_OVERWRITE_NEVER, NULL, &error);
  g_assert_no_error (error);
  fsc_fixture_open (fixture, path);
  return path;
}

void
fsc_room_drag (FscFixture *fixture, double x0, double y0, double x1, double y1)
{
  fsc_fixture_drag (fixture, GDK_BUTTON_PRIMARY, fsc_fixture_locate (fixture, x0, y0),
                    fsc_fixture_locate (fixture, x1, y1));
}

int
fsc_room_count_ink (FscFixture *fixture, guint32 ink)
{
  fsc_fixture_settle (fixture);

  cairo_surface_t *view = fsc_viewport_snapshot (fixture->viewport);
  int count = 0;

  for (int y = 0; y < cairo_image_surface_get_height (view); y++)
    {
      const guint32 *row = fsc_paint_get_row (view, y);

      for (int x = cairo_image_surface_get_width (view) - 1; x >= 0; x--)
        {
          int distance = 0;

          for (int shift = 0; shift < 24; shift += 8)
            distance += abs ((int)(row[x] >> shift & 255) - (int)(ink >> shift & 255));
          count += distance <= INK_TOLERANCE;
        }
    }
  cairo_surface_destroy (view);
  return count;
}

void
fsc_room_type (FscFixture *fixture, const char *letters)
{
  for (; *letters; letters++)
    fsc_fixture_press_key (fixture, (const char[]){ *letters, '\0' });
}
