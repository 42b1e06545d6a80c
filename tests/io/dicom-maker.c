#include "tests/io/dicom-maker.h"

#define BASELINE_JPEG "1.2.840.10008.1.2.4.50"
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
fsc_made_finish_jpeg (FscDicom *dicom, GBytes *jpeg)
{
  static const guint8 preamble[128];
  g_autoptr (GPtrArray) elements = fsc_dataset_split (fsc_dicom_get_dataset (dicom));
  GByteArray *file = g_byte_array_append (g_byte_array_new (), preamble, sizeof preamble);
  const guint8 *stream = g_bytes_get_data (jpeg, NULL);
  guint32 size = g_bytes_get_size (jpeg), first = size / 4 * 2;

  g_byte_array_append (file, (const guint8 *)"DICM\2\0\0\0UL\4\0", 12);
  put (file, 8 + strlen (BASELINE_JPEG), 4);
  g_byte_array_append (file, (const guint8 *)"\2\0\20\0UI", 6);
  put (file, strlen (BASELINE_JPEG), 2);
  g_byte_array_append (file, (const guint8 *)BASELINE_JPEG, strlen (BASELINE_JPEG));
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
