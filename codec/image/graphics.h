/* What a DICOM file places on its pixel grid: overlay planes, shutters and ultrasound regions. All
 * are in pixels of the source, from 0, also after the frame has been cropped or scaled. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* From a point of the frame to the same point of its source: x + step_x * frame_x, and so for y.
 * Points count from the top left corner of the first pixel. */
typedef struct
{
  double x, y, step_x, step_y;
} FscSourceGrid;

#define FSC_OVERLAY_APART (-1)

/* PS3.3 C.9.2, for one frame. */
typedef struct
{
  FscRect place;
  int group;           /* 0x6000, 0x6002, ... */
  int bit;             /* of the pixel's word that held it, or FSC_OVERLAY_APART */
  gboolean is_shutter; /* it hides the pixels that it marks (C.7.6.15) */
  GBytes *bits;        /* one a pixel of `place`, rows without gaps, the lowest of a byte first */
} FscOverlayPlane;

/* PS3.3 C.7.6.11. A pixel shows only where every shape leaves it open; edges are open. */
typedef struct
{
  gboolean has_rectangle, has_circle;
  int left, right, top, bottom;
  int centre_x, centre_y, radius; /* the radius counts columns */
  double row_height;              /* in widths of a column */
  GBytes *polygon;                /* x and y of three or more vertices as gint32, or NULL */
  int level;                      /* of what is hidden, from 0 for black to 255 */
} FscShutter;

/* PS3.3 C.8.5.5. */
typedef struct
{
  FscRect place;
  double spacing_x, spacing_y; /* in mm; both 0 unless both axes are lengths */
} FscUltrasoundRegion;

/* Whether the plane marks the source's pixel, which may lie outside it. */
gboolean fsc_overlay_plane_marks (const FscOverlayPlane *plane, int x, int y);

gboolean fsc_shutter_hides (const FscShutter *shutter, int x, int y);

/* The source's column under the centre of the frame's column `x`, and likewise for rows. */
int fsc_source_grid_get_column (const FscSourceGrid *grid, int x);
int fsc_source_grid_get_row (const FscSourceGrid *grid, int y);

static inline gboolean
fsc_shutter_is_present (const FscShutter *shutter)
{
  return shutter->has_rectangle || shutter->has_circle || shutter->polygon;
}

G_END_DECLS
