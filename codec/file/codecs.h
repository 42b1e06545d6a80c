/* The table of codecs. The unit of each is a group of consecutive frames, which decodes without any
 * other. Every function may be called from several threads at once, an encoder's from one. */
#pragma once

#include "codec/base/options.h"
#include "codec/fractal/code.h"
#include "codec/fractal/stages/figures.h"

G_BEGIN_DECLS

#define FSC_GROUP_MAX_FRAMES 16

/* What a group takes and loses. The error is summed over its samples. */
typedef struct
{
  double bytes, squared_error;
} FscGroupCost;

typedef struct
{
  GBytes *bytes;
  FscImage *decoded[FSC_GROUP_MAX_FRAMES];       /* what every decoder will make of the bytes */
  FscFrameFigures figures[FSC_GROUP_MAX_FRAMES]; /* of those that a device kept, which are NULL */
  FscCodeSummary summary;                        /* zero for a codec without maps */
} FscCodedGroup;

typedef struct
{
  FscCodec codec;
  int version;
  const char *lossy_method; /* DICOM's code */

  /* The frames to put in a group; for NULL `options`, the most that a file may have there. */
  int (*get_group_length) (const FscShape *shape, const FscEncodeOptions *options);

  /* Gives a counted reference to a group. Safe on any bytes. */
  gpointer (*parse) (GBytes *bytes, const FscShape *shape, int count, FscContext *context,
                     GError **error);
  GBoxedCopyFunc ref;
  GDestroyNotify unref;
  FscImage *(*decode) (gpointer group, int slice, FscContext *context, const FscProgress *progress,
                       GError **error);

  /* These three may be NULL: where slice after slice is as fast, where the codec has no maps, and
   * where no group is worth keeping resident. One that is not has 0 resident bytes. */
  gboolean (*decode_all) (gpointer group, FscImage **frames, const FscProgress *progress,
                          GError **error);
  FscCode *(*get_code) (gpointer group, int slice, GError **error);
  gsize (*get_resident_bytes) (gpointer group);
  gboolean keeps_frames; /* a resident group holds the frames that it has decoded, on the host */

  /* The rest is NULL for a version that is only read. An encoder borrows its arguments. Steps are
   * in stored values, and it takes any; 0 leaves the choice to it, for a preset or a bound. */
  gboolean (*check_options) (const FscEncodeOptions *options, GError **error);
  gpointer (*encoder_new) (FscImage *const *frames, int count, const FscEncodeOptions *options,
                           FscContext *context, GError **error);
  GDestroyNotify encoder_free;
  gboolean (*estimate) (gpointer encoder, double step, FscGroupCost *cost,
                        const FscProgress *progress, GError **error);
  gboolean (*encode) (gpointer encoder, double step, FscCodedGroup *coded,
                      const FscProgress *progress, GError **error);

  /* For a codec whose size may leap with the step, else NULL: makes bits dearer in the last `share`
   * of what `encode` writes next. The size falls smoothly with the share. */
  void (*ease) (gpointer encoder, double share);
} FscCodecOps;

/* By FscCodec; ends with NULL. */
extern const char *const fsc_codec_names[];

/* NULL where there is no such version. */
const FscCodecOps *fsc_codec_find (FscCodec codec, int version);

/* The version that is written. */
const FscCodecOps *fsc_codec_find_newest (FscCodec codec);

/* Sets all `count` frames of a parsed group; after a failure, some. The caller frees them. */
gboolean fsc_codec_decode_all (const FscCodecOps *codec, gpointer group, int count,
                               FscImage **frames, FscContext *context, const FscProgress *progress,
                               GError **error);

void fsc_coded_group_clear (FscCodedGroup *coded);

/* The rows of the table: the versions of one codec, the oldest first, and then NULL. */
extern const FscCodecOps *const fsc_fractal_versions[];
extern const FscCodecOps *const fsc_stack_versions[];

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscCodedGroup, fsc_coded_group_clear)

G_END_DECLS
