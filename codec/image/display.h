/* From stored values to the screen's 8 bits, as DICOM orders it: rescale or Modality LUT, then
 * window or VOI LUT, then polarity. The three channels of a colour image go the same way. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

/* The viewer's settings, which carry over from frame to frame. */
typedef struct
{
  FscVoi window;   /* always usable, also while a VOI LUT takes its place */
  int voi_lut;     /* which of the frame's VOI LUTs takes its place, from 1; 0 for none */
  gboolean invert; /* the user's wish, on top of the frame's own polarity */
  gboolean hide_overlays;
} FscDisplay;

typedef struct
{
  const char *name;
  FscVoi window;
} FscVoiPreset;

/* Soft tissue, lung, bone, brain and liver, in Hounsfield units. */
#define FSC_N_CT_PRESETS 5
extern const FscVoiPreset fsc_ct_presets[FSC_N_CT_PRESETS];

/* The window of a centre and a positive width that a user chose: DICOM's linear one, or the exact
 * one where values are so fine that the linear one would be a threshold. */
FscVoi fsc_voi_make (const FscMeta *meta, double centre, double width);

/* From the darkest to the brightest pixel that is not padding. */
FscVoi fsc_voi_automatic (const FscImage *image);

/* How a frame is first shown: by the file's first VOI LUT or window; else colour, and 8-bit grey
 * that is no scan, as they are; else by the automatic window. */
FscDisplay fsc_display_default (const FscImage *image);

/* The grey level of every sample that `shape` allows: entry `sample - shape->lowest`, of
 * highest - lowest + 1. A shader that looks samples up here draws what fsc_display_render gives.
 * Free it with g_free. */
guint8 *fsc_display_make_table (const FscDisplay *display, const FscShape *shape,
                                const FscMeta *meta);

/* What is drawn over those levels: colours of a grey frame, then shutters, then overlay planes.
 * Red, green, blue and an alpha of 0 or 255 for each pixel; free it with g_free. NULL where there
 * is nothing, or no memory. The window and polarity matter only to FSC_COLOURS_PSEUDO. */
guint8 *fsc_display_make_layer (const FscDisplay *display, const FscImage *image);

/* Whether such a frame has a layer. */
gboolean fsc_display_has_layer (const FscDisplay *display, const FscMeta *meta);

/* Of a rendered frame: 3 also for a grey one that has colour tables. */
int fsc_display_count_channels (const FscShape *shape, const FscMeta *meta);

/* For a picture made from a frame: only its lossy steps, Burned In Annotation, missing files and
 * dimensions. NULL for NULL. */
FscMeta *fsc_display_make_meta (const FscMeta *meta);

/* An 8-bit image of the same size, with its layer and without metadata. A frame that has true
 * `values` is drawn from those, which the table follows to within half a step of the quantiser. */
FscImage *fsc_display_render (const FscDisplay *display, const FscImage *image, GError **error);

G_END_DECLS
