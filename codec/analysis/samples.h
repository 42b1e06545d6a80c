/* Pixels as the kernels take them: unsigned, counted from the lowest value of their shape, in the
 * narrowest type that holds them, in the memory of a back end. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/portable.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

/* Kernels take this many samples at once. A plane is a whole number of such runs, and one more run
 * may be read after the last plane. */
#define FSC_SAMPLE_RUN 16

typedef struct
{
  int width, height, channels;
  int stride; /* from row to row, in samples */
  int bytes;  /* of a sample: 1 or 2 */
} FscSampleLayout;

typedef struct
{
  FscSampleLayout layout;
  guint8 *data;
  FscContext *context;
} FscSamples;

/* The layout of `shape` whose rows are whole runs. */
FscSampleLayout fsc_sample_layout_make (const FscShape *shape);

gsize fsc_sample_layout_get_size_bytes (const FscSampleLayout *layout);

/* From plane to plane, in samples. */
FSC_INLINE gsize
fsc_sample_layout_get_plane (const FscSampleLayout *layout)
{
  gsize runs = ((gsize)layout->stride * layout->height + FSC_SAMPLE_RUN - 1) / FSC_SAMPLE_RUN;

  return runs * FSC_SAMPLE_RUN;
}

FSC_INLINE guint
fsc_sample_read (const guint8 *data, gsize index, int bytes)
{
  return bytes == 1 ? data[index] : ((const guint16 *)data)[index];
}

FSC_INLINE void
fsc_sample_write (guint8 *data, gsize index, int bytes, guint value)
{
  if (bytes == 1)
    data[index] = value;
  else
    ((guint16 *)data)[index] = value;
}

/* Their values are not set. */
FscSamples *fsc_samples_new (const FscSampleLayout *layout, FscContext *context, GError **error);

/* Of `region`, or (NULL) of the whole image, with rows of whole runs. */
FscSamples *fsc_samples_new_from_image (const FscImage *image, const FscRect *region,
                                        FscContext *context, GError **error);

void fsc_samples_free (FscSamples *samples);

/* One plane as an image of `shape`, which has its size. */
FscImage *fsc_samples_to_image (const FscSamples *samples, const FscShape *shape, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscSamples, fsc_samples_free)

G_END_DECLS
