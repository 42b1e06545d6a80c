/* What opening a folder needs of DICOM beyond fsc_format_dicom. codec/io/dicom implements it, and
 * codec/io includes nothing from there. Private to both. */
#pragma once

#include "codec/io/file-group.h"

G_BEGIN_DECLS

/* The Series UID of a damaged DICOM file, where it is there whole; else NULL. `bytes` may be NULL.
 */
char *fsc_dicom_peek_series_uid (const char *path, GBytes *bytes);

/* Sorts DICOM files, given as FscImageFile, into series: an array that owns an FscFileGroup for
 * each. */
GPtrArray *fsc_dicom_group_files (const GPtrArray *files);

/* For a series of one enhanced file whose frames lie in several planes: a GArray of frame indices
 * for each plane. NULL for any other series. */
GPtrArray *fsc_dicom_divide_by_plane (const FscFileGroup *group);

/* Puts the FscFileFrame of a series in order, volume by volume, and gives their metadata its
 * dimensions. */
void fsc_dicom_arrange (GArray *frames);

/* The paths that a DICOMDIR lists, appended to `paths`. */
gboolean fsc_dicomdir_list (const char *path, GPtrArray *paths, GError **error);

/* By content, whatever the file's name. */
gboolean fsc_is_dicomdir (const char *path);

G_END_DECLS
