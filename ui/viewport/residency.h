/* Keeps the groups of the archive that a viewport shows resident, so that scrolling and jumping
 * wait for no decode. Main thread only. */
#pragma once

#include "codec/file/archive.h"
#include "ui/study/job.h"

G_BEGIN_DECLS

/* Starts as zero. */
typedef struct
{
  FscArchive *archive;
  FscJob *job;
} FscResidency;

/* Lets go of any other archive, and works outwards from `frame` of this one, which may be NULL. */
void fsc_residency_set (FscResidency *residency, FscArchive *archive, int frame);

G_END_DECLS
