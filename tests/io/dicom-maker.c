#include "tests/io/dicom-maker.h"

#include <glib/gstdio.h>

#include "codec/image/meta-pack.h"
#include "codec/image/stored.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/support/support.h"

#define ITEM 0xfffee000
#define SEQUENCE_END 0xfffee0dd

FscDicom *
fsc_made_new (void)
{
  FscDicom *dicom = fsc_dicom_new (NULL, NULL);
  FscDataset *top = fsc_dicom_get_dataset (dicom);
  g_autofree char *uid = fsc_dicom_make_uid ();

  fsc_dataset_set_string (top, FSC_DCM_SOP_CLASS_UID, "1.2.840.10008.5.1.4.1.1.2");
  fsc_dataset_set_string (top, FSC_DCM_SOP_INSTANCE_UID, uid);
  fsc_dataset_set_string (top, FSC_DCM_SERIES_INSTANCE_UID, "2.25.1");
  fsc_dataset_set_string (top, FSC_DCM_MODALITY, "CT");
  fsc_dataset_set_string (top, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "MONOCHROME2");
  fsc_dataset_set_number (top, FSC_DCM_SAMPLES_PER_PIXEL, 1);
  fsc_dataset_set_number (top, FSC_DCM_ROWS, FSC_MADE_SIDE);
  fsc_dataset_set_number (top, FSC_DCM_COLUMNS, FSC_MADE_SIDE);
  fsc_dataset_set_number (top, FSC_DCM_BITS_ALLOCATED, 16);
  fsc_dataset_set_number (top, FSC_DCM_BITS_STORED, 16);
  fsc_dataset_set_number (top, FSC_DCM_HIGH_BIT, 15);
  fsc_dataset_set_number (top, FSC_DCM_PIXEL_REPRESENTATION, 0);
  return dicom;
}

static void
put (GByteArray *file, guint32 value, int bytes)
{
  value = GUINT32_TO_LE (value);
  g_byte_array_append (file, (const guint8 *)&value, bytes);
}

/* `vr` is NULL for an item or a delimiter. */
static void
put_header (GByteArray *file, guint32 tag, const char *vr, guint32 length)
{
  put (file, tag >> 16, 2);
  put (file, tag, 2);
  if (vr)
    put (file, vr[0] | vr[1] << 8, 4);
  put (file, length, 4);
}

GBytes *
fsc_made_finish (FscDicom *dicom, const guint16 *words, int n_frames)
{
  GByteArray *file = g_bytes_unref_to_array (fsc_dicom_serialise (dicom, NULL));

  put_header (file, FSC_DCM_PIXEL_DATA, "OW", 2 * FSC_MADE_PIXELS * n_frames);
  for (int i = 0; i < FSC_MADE_PIXELS * n_frames; i++)
    put (file, words[i / FSC_MADE_PIXELS] + i % FSC_MADE_PIXELS, 2);
  return g_byte_array_free_to_bytes (file);
}

GBytes *
fsc_made_finish_encapsulated (FscDicom *dicom, const char *syntax_uid, GBytes *coded)
{
  gsize uid_bytes = (strlen (syntax_uid) + 1) / 2 * 2;
  static const guint8 preamble[128];
  g_autoptr (GPtrArray) elements = fsc_dataset_split (fsc_dicom_get_dataset (dicom));
  GByteArray *file = g_byte_array_append (g_byte_array_new (), preamble, sizeof preamble);
  const guint8 *stream = g_bytes_get_data (coded, NULL);
  guint32 size = g_bytes_get_size (coded), first = size / 4 * 2;

  g_byte_array_append (file, (const guint8 *)"DICM\2\0\0\0UL\4\0", 12);
  put (file, 8 + uid_bytes, 4);
  g_byte_array_append (file, (const guint8 *)"\2\0\20\0UI", 6);
  put (file, uid_bytes, 2);
  g_byte_array_append (file, (const guint8 *)syntax_uid, uid_bytes);
  for (guint i = 0; i < elements->len; i++)
    g_byte_array_append (file, g_bytes_get_data (elements->pdata[i], NULL),
                         g_bytes_get_size (elements->pdata[i]));
  put_header (file, FSC_DCM_PIXEL_DATA, "OB", G_MAXUINT32);
  put_header (file, ITEM, NULL, 0);
  put_header (file, ITEM, NULL, first);
  g_byte_array_append (file, stream, first);
  put_header (file, ITEM, NULL, size - first + size % 2);
  g_byte_array_append (file, stream + first, size - first);
  put (file, 0, size % 2);
  put_header (file, SEQUENCE_END, NULL, 0);
  return g_byte_array_free_to_bytes (file);
}

GBytes *
fsc_made_finish_raw (FscDicom *dicom, const void *pixels, gsize size)
{
  g_autofree guint16 *words = g_memdup2 (pixels, size);

  fsc_dataset_set_words (fsc_dicom_get_dataset (dicom), FSC_DCM_PIXEL_DATA, "OW", words, size / 2);
  return fsc_dicom_serialise (dicom, NULL);
}

FscDataset *
fsc_made_set (FscDataset *dataset, ...)
{
  va_list pairs;

  va_start (pairs, dataset);
  for (guint32 tag; (tag = va_arg (pairs, guint32)) != 0;)
    fsc_dataset_set_string (dataset, tag, va_arg (pairs, const char *));
  va_end (pairs);
  return dataset;
}

void
fsc_made_set_depth (FscDataset *dataset, int allocated, int stored)
{
  fsc_dataset_set_number (dataset, FSC_DCM_BITS_ALLOCATED, allocated);
  fsc_dataset_set_number (dataset, FSC_DCM_BITS_STORED, stored);
  fsc_dataset_set_number (dataset, FSC_DCM_HIGH_BIT, stored - 1);
}

const char *
fsc_made_save (const char *name, GBytes *file)
{
  const char *path = fsc_test_get_path (name);

  g_unlink (path);
  g_assert_true (g_file_set_contents_full (
      path, g_bytes_get_size (file) > 0 ? g_bytes_get_data (file, NULL) : "",
      g_bytes_get_size (file), G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_bytes_unref (file);
  return path;
}

FscSeries *
fsc_made_open (GBytes *file)
{
  g_autoptr (GError) error = NULL;
  FscSeries *series = fsc_open_bytes (file, &error);

  g_assert_no_error (error);
  g_bytes_unref (file);
  return series;
}

FscSeries *
fsc_made_archive (FscSeries *series)
{
  int count = fsc_series_get_n_frames (series);
  g_autoptr (FscSeries) whole = fsc_series_new_lossless (series, NULL, NULL);
  g_autoptr (GPtrArray) before = g_ptr_array_new ();
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; i < count; i++)
    g_ptr_array_add (before, fsc_series_get_meta (whole, i));

  g_autoptr (GBytes) packed = fsc_meta_pack ((FscMeta **)before->pdata, count);
  g_autoptr (GPtrArray) after = fsc_meta_unpack (packed, count, NULL);

  g_assert_nonnull (after);
  for (int i = 0; i < count; i++)
    {
      g_autoptr (FscImage) source = fsc_series_read (whole, i, NULL);
      FscImage *image = fsc_image_new (&source->shape, NULL);

      memcpy (image->samples, source->samples,
              fsc_shape_get_n_samples (&source->shape) * sizeof (gint32));
      fsc_image_set_meta (image, after->pdata[i]);
      g_ptr_array_add (images, image);
    }
  return fsc_series_new_from_images ((FscImage **)images->pdata, count);
}

const char *
fsc_made_export (FscSeries *series, const char *name)
{
  g_autoptr (GError) error = NULL;
  const char *path = fsc_test_get_path (name);

  fsc_export_series (series, path, FSC_OVERWRITE_ALLOWED, NULL, &error);
  g_assert_no_error (error);
  return path;
}

void
fsc_made_assert_firsts (FscSeries *series, const int *firsts)
{
  int count = 0;

  g_assert_nonnull (series);
  for (; firsts[count] >= 0; count++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (FscImage) image = fsc_series_read (series, count, &error);

      g_assert_no_error (error);
      g_assert_cmpint (image->samples[0], ==, firsts[count]);
    }
  g_assert_cmpint (fsc_series_get_n_frames (series), ==, count);
}

void
fsc_made_assert_dimensions (const FscSeries *series, int slices, int volumes, int channels)
{
  FscDimensions dimensions = fsc_series_get_dimensions (series);

  g_assert_cmpint (dimensions.slices, ==, slices);
  g_assert_cmpint (dimensions.volumes, ==, volumes);
  g_assert_cmpint (dimensions.channels, ==, channels);
}

gboolean
fsc_made_mentions (GStrv notices, const char *words)
{
  g_autofree char *all = g_strjoinv ("\n", notices);

  g_strfreev (notices);
  return strstr (all, words) != NULL;
}

FscDicom *
fsc_made_new_slice (double z)
{
  FscDicom *dicom = fsc_made_new ();
  FscDataset *top = fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_IMAGE_ORIENTATION_PATIENT,
                                  "1\\0\\0\\0\\1\\0", FSC_DCM_PIXEL_SPACING, "1\\1", 0);

  fsc_dataset_set_numbers (top, FSC_DCM_IMAGE_POSITION_PATIENT, (double[]){ 0, 0, z }, 3);
  return dicom;
}

GBytes *
fsc_made_planes (const guint16 *words, const char *planes)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top = fsc_dicom_get_dataset (dicom);
  int n_frames = strlen (planes);

  fsc_dataset_set_number (top, FSC_DCM_NUMBER_OF_FRAMES, n_frames);
  for (int i = 0; i < n_frames; i++)
    {
      FscDataset *own = fsc_dataset_add_item (top, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);

      fsc_made_add (own, FSC_DCM_PLANE_ORIENTATION_SEQUENCE, FSC_DCM_IMAGE_ORIENTATION_PATIENT,
                    planes[i] == 'a' ? "1\\0\\0\\0\\1\\0" : "1\\0\\0\\0\\0\\-1", 0);
      fsc_dataset_set_numbers (fsc_dataset_add_item (own, FSC_DCM_PLANE_POSITION_SEQUENCE),
                               FSC_DCM_IMAGE_POSITION_PATIENT, (double[]){ 0, 0, -i }, 3);
    }
  return fsc_made_finish (dicom, words, n_frames);
}
