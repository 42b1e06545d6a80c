/* The words round the image. All are plain text, in lines, and are freed with g_free (). */
#pragma once

#include "codec/volume/reslice.h"
#include "ui/study/slice.h"
#include "ui/study/store-item.h"

G_BEGIN_DECLS

/* Who the image is of. */
char *fsc_caption_patient (const FscMeta *meta);

/* Where and when it was made, and of what; without `personal`, only what identifies nobody. */
char *fsc_caption_study (const FscMeta *meta, gboolean personal);

/* The slice (from 0) among `count`, its place and the size of the frame. */
char *fsc_caption_slice (const FscImage *image, int index, int count);

/* The plane and the slab, such as "Coronal, maximum of 10 mm"; empty for the slices as acquired. */
char *fsc_caption_cut (FscCut cut, const FscMeta *meta);

/* What the series lacks; NULL where it is whole. */
char *fsc_caption_missing (const FscSeries *series);

char *fsc_caption_window (const FscDisplay *display, double zoom);

/* The real values of a pixel, after the rescale.  */
char *fsc_caption_probe (const char *const names[2], const FscSlice *slice, int x, int y);

/* What the map of a block in `slice`, from 0, does. */
char *fsc_caption_block (const FscBlockInfo *block, int slice);

/* Where a direction (dx, dy) on the frame points in the patient, such as "L" or "PF"; empty where
 * that is not known. */
char *fsc_caption_direction (const FscMeta *meta, double dx, double dy);

G_END_DECLS
