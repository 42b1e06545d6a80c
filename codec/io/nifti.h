/* What NIfTI's reader and writer share. Private to codec/io. */
#pragma once

#include "codec/io/format.h"

/* After GLib: it defines DT_UNKNOWN, which dirent.h declares. */
#include <nifti2_io.h>

#define FSC_NIFTI_EXTENSION_FLAG_BYTES 4

/* FscMeta's `header` is one of these in this machine's byte order, at its own size, and then all
 * that lay between it and the voxels. */
typedef union
{
  nifti_1_header one;
  nifti_2_header two;
} FscNiftiHeader;

nifti_2_header fsc_nifti_widen_header (const nifti_1_header *one);

/* Of axis 1 to 7; 1 for an axis that the file has not. */
gint64 fsc_nifti_get_extent (const nifti_2_header *header, int axis);

/* The samples of a pixel of NIfTI's data type `code`, or 0 where it is not supported. */
int fsc_nifti_find_type (int code, FscSampleType *type);
