#include "codec/io/export.h"

#include "codec/image/spacing.h"
#include "codec/io/format.h"

typedef struct
{
  const char *ending;
  FscWriteFunc *write;
  gboolean holds_series;
} Writer;

static const Writer writers[] = {
  { ".png", fsc_write_png },         { ".pgm", fsc_write_pgm },
  { ".ppm", fsc_write_ppm },         { ".pnm", fsc_write_pnm },
  { ".tif", fsc_write_tiff, TRUE },  { ".tiff", fsc_write_tiff, TRUE },
  { ".nii", fsc_write_nifti, TRUE }, { ".nii.gz", fsc_write_nifti_gzip, TRUE },
  { ".dcm", fsc_write_dicom, TRUE }, { ".dicom", fsc_write_dicom, TRUE },
};

static const Writer folder_writer = { "", fsc_write_dicom_folder, TRUE };

static const Writer *
find_writer (const char *path, int n_frames, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autofree char *name = g_filename_display_basename (path);

  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      if (!g_str_has_suffix (lower, writers[i].ending))
        continue;
      if (n_frames == 1 || writers[i].holds_series)
        return &writers[i];
      fsc_fail (error, FSC_ERROR_REQUEST,
                "A %s file holds one frame, and there are %d: choose one frame, or write .tif, "
                ".nii or a DICOM folder",
                writers[i].ending, n_frames);
      return NULL;
    }
  if (g_str_has_suffix (path, G_DIR_SEPARATOR_S) || !strchr (name, '.')
      || g_file_test (path, G_FILE_TEST_IS_DIR))
    return &folder_writer;
  fsc_fail (error, FSC_ERROR_REQUEST,
            "The ending of %s names no format that can be written: use .png, .tif, .pgm, .ppm, "
            ".nii, .nii.gz or .dcm, or a folder for a DICOM series",
            name);
  return NULL;
}

gboolean
fsc_export_check (const char *path, int n_frames, GError **error)
{
  return find_writer (path, n_frames, error) != NULL;
}

static gboolean
has_several_planes (const FscSeries *series)
{
  for (int i = 1; i < fsc_series_get_n_frames (series); i++)
    if (!fsc_geometry_is_parallel (&fsc_series_get_meta (series, 0)->geometry,
                                   &fsc_series_get_meta (series, i)->geometry))
      return TRUE;
  return FALSE;
}

static void
add_spacing_notice (const FscSeries *series, GStrvBuilder *notices)
{
  FscSliceSpacing spacing;

  if (!fsc_series_measure_spacing (series, &spacing) || spacing.is_even)
    return;

  g_autofree char *notice
      = has_several_planes (series)
            ? g_strdup_printf ("The frames lie in several planes. NIfTI states one, which puts "
                               "them up to %.1f mm from their place.",
                               spacing.displacement_mm)
            : g_strdup_printf (
                "The slices are unevenly spaced, or one is missing: gaps run from %.3g to "
                "%.3g mm. NIfTI states one spacing, which puts slices up to %.1f mm from their "
                "place. decode "
                "--resample interpolates even gaps.",
                spacing.least_gap_mm, spacing.greatest_gap_mm, spacing.displacement_mm);

  g_strv_builder_add (notices, notice);
}

static gboolean
has_graphics (const FscSeries *series)
{
  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, i));

      if (meta->overlays->len > 0 || fsc_shutter_is_present (&meta->shutter)
          || meta->colours.use == FSC_COLOURS_SUPPLEMENTAL)
        return TRUE;
    }
  return FALSE;
}

GStrv
fsc_export_list_notices (const FscSeries *series, const char *path)
{
  const Writer *writer = find_writer (path, 1, NULL);
  FscWriteFunc *write = writer ? writer->write : NULL;
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, 0));
  g_autoptr (GStrvBuilder) notices = g_strv_builder_new ();
  gboolean is_nifti = write == fsc_write_nifti || write == fsc_write_nifti_gzip;
  gboolean is_dicom = write == fsc_write_dicom || write == fsc_write_dicom_folder;

  if (is_nifti)
    add_spacing_notice (series, notices);
  if (write == fsc_write_tiff && fsc_export_needs_rescaled (series))
    g_strv_builder_add (
        notices,
        "No one slope serves all slices, so the file holds their real values, in floating point.");
  else if (!is_dicom && !is_nifti && meta->modality_lut.entries)
    g_strv_builder_add (notices,
                        "The file holds stored values: this format cannot keep the Modality LUT.");
  if (!is_dicom && has_graphics (series))
    g_strv_builder_add (notices, "This format keeps no overlays, shutters or supplemental "
                                 "palettes; render draws them into the pixels.");
  if (is_dicom && !meta->attributes && meta->texts[FSC_TEXT_SERIES_UID])
    g_strv_builder_add (notices, "These images are not the source's own, so they are written as "
                                 "Secondary Capture, with few of its DICOM attributes.");
  if (meta->unconverted != FSC_UNCONVERTED_NONE && !(is_dicom && meta->attributes)
      && !(write == fsc_write_tiff && meta->header_format == FSC_HEADER_TIFF)
      && !(write == fsc_write_png && meta->header_format == FSC_HEADER_PALETTE))
    g_strv_builder_add (
        notices,
        "The file holds the colours, and not the source's palette indices or YBR samples.");
  return g_strv_builder_end (notices);
}

gboolean
fsc_export_image (FscImage *image, const char *path, FscOverwrite overwrite, GError **error)
{
  g_autoptr (FscSeries) series = fsc_series_new_from_images (&image, 1);

  return fsc_export_series (series, path, overwrite, NULL, error);
}

gboolean
fsc_export_series (FscSeries *series, const char *path, FscOverwrite overwrite,
                   const FscProgress *progress, GError **error)
{
  const Writer *writer = find_writer (path, fsc_series_get_n_frames (series), error);

  if (!writer || !fsc_output_check (path, overwrite, fsc_series_get_paths (series), error))
    return FALSE;

  g_autoptr (FscAtomicFile) file = writer == &folder_writer
                                       ? fsc_atomic_file_new_folder (path, overwrite, error)
                                       : fsc_atomic_file_new (path, overwrite, error);

  return file && writer->write (series, file, progress, error)
         && fsc_progress_report (progress, 1, error) && fsc_atomic_file_commit (file, error);
}
