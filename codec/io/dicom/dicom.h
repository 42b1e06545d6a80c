/* What opening a folder needs of DICOM beyond fsc_format_dicom. Private to codec/io. */
#pragma once

#include "codec/io/image-file.h"

G_BEGIN_DECLS

/* Sorts DICOM files, given as FscImageFile, into series: an array of arrays of them, each in the
 * order of its slices. */
GPtrArray *fsc_dicom_group_files (const GPtrArray *files);

/* The paths that a DICOMDIR lists, appended to `paths`. */
gboolean fsc_dicomdir_list (const char *path, GPtrArray *paths, GError **error);

/* By content, whatever the file's name. */
gboolean fsc_is_dicomdir (const char *path);

/* The Instance Number of a DICOM file, or G_MAXINT. */
int fsc_dicom_get_instance_number (const FscImageFile *file);

/* Something that takes a place in a series: a file, or a frame of one. */
typedef struct
{
  const FscGeometry *geometry;
  int stack, time; /* of a frame of an enhanced file; these count before its position */
  int number;      /* decides where positions do not */
  gpointer data;
} FscSlicePlace;

/* By position along the normal where all slices are parallel and have one, and else by number.
 * Equal slices keep their order. */
void fsc_dicom_sort_slices (GArray *places);

G_END_DECLS
