/* From paths to series. A file is known by its content, whatever its name. */
#pragma once

#include "codec/base/progress.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* A file that should have given an image and did not. */
typedef struct
{
  char *path;
  GError *error;      /* its message names the file and the cause */
  gboolean in_series; /* a series of the catalogue lacks this file, and fsc_series_check_complete
                         says so */
} FscFailure;

typedef struct
{
  GPtrArray *series;   /* FscSeries, DICOM first, in an order that depends on the files alone */
  GPtrArray *failures; /* FscFailure: damaged or unsupported images, and paths that are missing */
  GPtrArray *strays;   /* the paths of files that hold no image, which were passed over */
  GError *stray_cause; /* why the first of them was */
  GHashTable
      *wholes; /* from a series that is one plane of a file, to the series of all its frames */
} FscCatalogue;

/* Reads the headers of files, folders with all below them, DICOMDIRs and zips, on all cores. DICOM
 * files are grouped into series and sorted, the numbered images of a folder are a stack, and any
 * other image file is a series of its own. Fails only when cancelled. `paths` ends with NULL. */
FscCatalogue *fsc_catalogue_scan (const char *const *paths, const FscProgress *progress,
                                  GError **error);

/* The same, but pictures of one shape are one stack whatever their names, in the order given. */
FscCatalogue *fsc_catalogue_scan_as_stack (const char *const *paths, const FscProgress *progress,
                                           GError **error);

/* As fsc_catalogue_scan, for `count` files in memory. `names` stand for their paths in grouping and
 * in messages; the series have no paths. */
FscCatalogue *fsc_catalogue_scan_bytes (const char *const *names, GBytes *const *files, int count,
                                        const FscProgress *progress, GError **error);

/* For work on files as they are: puts the whole of each enhanced file with frames in several planes
 * in the place of its planes. */
void fsc_catalogue_join_planes (FscCatalogue *catalogue);

/* FALSE, with the cause, where the catalogue has no series. */
gboolean fsc_catalogue_check (const FscCatalogue *catalogue, GError **error);

/* Fails with the error of the first damaged or missing file, if there is one. */
gboolean fsc_catalogue_check_failures (const FscCatalogue *catalogue, GError **error);

/* A reference to the one series that a command is to work on. Fails where there are none or
 * several, or where a file is damaged. Pictures that lie beside a DICOM series do not count,
 * nor do localisers under its Series UID; its notices then say so. */
FscSeries *fsc_catalogue_get_only_series (const FscCatalogue *catalogue, GError **error);

void fsc_catalogue_free (FscCatalogue *catalogue);

/* Something to show while fsc_catalogue_scan runs: the first image file under `paths`, alone. */
FscSeries *fsc_open_preview (const char *const *paths, GCancellable *cancellable, GError **error);

/* The only series of a file, a folder or a DICOMDIR. The planes of one file are joined. */
FscSeries *fsc_open_series (const char *path, GError **error);

/* Frame `index`, from 0, of that series. */
FscImage *fsc_open_image (const char *path, int index, GError **error);

/* The same readers on the bytes of one file. */
FscSeries *fsc_open_bytes (GBytes *bytes, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscCatalogue, fsc_catalogue_free)

G_END_DECLS
