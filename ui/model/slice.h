/* One slice, before and after encoding. It is read-only, and safe to share between threads. */
#pragma once

#include "codec/file/archive.h"

G_BEGIN_DECLS

/* At least one of the images is there; each has its metadata, and both have the same shape. */
typedef struct
{
  int index;                /* from 0 */
  FscImage *original;       /* or NULL */
  FscImage *reconstruction; /* or NULL */
  FscCode *code;            /* of the reconstruction; NULL with the stack codec too */
} FscSlice;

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
