/* One slice, before and after encoding. It is read-only, and safe to share between threads. */
#pragma once

#include "codec/analysis/difference.h"
#include "codec/file/archive.h"
#include "codec/file/pair.h"
#include "codec/image/display.h"

G_BEGIN_DECLS

/* At least one of the images is there; each has its metadata, and both have the same shape. */
typedef struct
{
  int index;                /* from 0 */
  FscImage *original;       /* or NULL */
  FscImage *reconstruction; /* or NULL */
  FscCode *code;            /* of the reconstruction; NULL with the stack codec too */
  FscArchive *archive;      /* that the reconstruction was decoded from, or NULL */
  FscDisplay display;       /* the file's own */
  FscDifference difference; /* zero unless both images are there */
} FscSlice;

/* Reads and decodes it, which is a worker's job.  */
FscSlice *fsc_slice_read (const FscSeriesPair *pair, int index, GError **error);

FscSlice *fsc_slice_ref (FscSlice *slice);
void fsc_slice_unref (FscSlice *slice);

/* The image that gives the shape and the metadata: the original where there is one. */
static inline FscImage *
fsc_slice_get_image (const FscSlice *slice)
{
  return slice->original ? slice->original : slice->reconstruction;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscSlice, fsc_slice_unref)

G_END_DECLS
