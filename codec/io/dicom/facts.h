/* What a file says of its place in a series. Private to codec/io/dicom. */
#pragma once

#include "codec/io/dicom/acquisition.h"
#include "codec/io/image-file.h"

G_BEGIN_DECLS

typedef struct
{
  char *instance_uid; /* or NULL */
  gboolean is_localiser;
  gboolean is_enhanced; /* each frame has functional groups of its own */
  GArray *acquisitions; /* FscAcquisition, for each frame */
} FscDicomFacts;

/* Lent. */
const FscDicomFacts *fsc_dicom_get_facts (const FscImageFile *file);

G_END_DECLS
