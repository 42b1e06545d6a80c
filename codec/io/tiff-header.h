/* How a TIFF file arranges its frames, and what else an export repeats of it. Private to codec/io.
 */
#pragma once

#include "codec/io/format.h"
#include "codec/io/tiff-stream.h"

G_BEGIN_DECLS

/* ImageJ's tables, ranges, labels and regions, in the file's byte order, and the sizes of their
 * parts. */
#define FSC_TIFFTAG_IMAGEJ_COUNTS 50838
#define FSC_TIFFTAG_IMAGEJ_DATA 50839

typedef struct
{
  int samples_per_pixel, bits, photometric;
  FscSampleType type;
  gboolean is_planar, is_big_endian;
  int frame_channels;  /* 3 where the first three samples are one colour frame; else 1 */
  int resolution_unit; /* 0 where the file gives no resolution */
  double resolution[2];
  char *description;

  /* The page of each slice of each time point of each channel. A page gives a frame for each of its
   * samples, which are channels too. */
  int n_channels;
  GArray *pages; /* guint32 */

  GArray *extra_samples; /* guint16: their kinds */
  GArray *colour_map;    /* guint16: all red, then green, then blue */
  GArray *imagej_counts; /* guint32 */
  GArray *imagej_data;   /* guint8 */
} FscTiffHeader;

/* Where a frame lies. */
typedef struct
{
  guint32 page;
  int first_sample;
  int sample_step; /* from plane to plane of the frame; 0 where one sample fills all three */
} FscTiffSamples;

FscTiffHeader *fsc_tiff_header_new (void);
void fsc_tiff_header_free (FscTiffHeader *header);

int fsc_tiff_header_count_page_frames (const FscTiffHeader *header);
FscTiffSamples fsc_tiff_header_find_frame (const FscTiffHeader *header, int index);

/* For FscMeta's `header`, and back. The latter gives NULL for bytes that are not consistent. */
GBytes *fsc_tiff_header_pack (const FscTiffHeader *header);
FscTiffHeader *fsc_tiff_header_unpack (GBytes *bytes);

/* What an ImageJ or OME description says of the pages. */
typedef struct
{
  int slices, times;
  double unit_mm;       /* of the resolution tags; 0 where unknown */
  double spacing_mm[3]; /* in their place, and from slice to slice; 0 where unknown */
  double interval_s;
  GPtrArray *channel_names; /* the caller frees it */
  const char *notice;       /* or NULL */
} FscTiffAxes;

/* Fills `pages` and `n_channels` for a file of `n_pages`. Without a description that fits, the
 * pages are the slices of one volume. */
FscTiffAxes fsc_tiff_header_read_axes (FscTiffHeader *header, int n_pages);

/* Fills them in ImageJ's order: channels, then slices, then time. */
void fsc_tiff_header_order_as_imagej (FscTiffHeader *header, FscDimensions dimensions);

gboolean fsc_tiff_is_imagej (const char *description);
gboolean fsc_tiff_is_ome (const char *description);

/* The number after "key=" in ImageJ's description, or `fallback`. */
double fsc_tiff_get_imagej_number (const char *description, const char *key, double fallback);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscTiffHeader, fsc_tiff_header_free)

G_END_DECLS
