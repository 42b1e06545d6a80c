/* Where faint discs can be planted: in uniform tissue that the window shows. */
#pragma once

#include "codec/assess/excerpt.h"
#include "codec/image/display.h"

G_BEGIN_DECLS

#define FSC_MOST_LESIONS 120

typedef struct
{
  double diameter_mm; /* a pixel counts as 1 mm where the spacing is unknown */
  double contrast;    /* in the image's units; negative for lesions of lower value */
  guint32 seed;
} FscLesionOptions;

typedef struct
{
  int frame; /* of the excerpt */
  int x, y;  /* the pixel at its centre */
  double radius_x, radius_y;
  int reach_x, reach_y; /* its surroundings, which lie inside the frame, reach so far */
  int contrast;         /* in samples; not 0 */
} FscLesionSite;

/* 4 mm, and 20 HU; in other units, a twentieth of the window's width but at least two samples. */
FscLesionOptions fsc_lesion_options_default (const FscMeta *meta, const FscDisplay *display);

/* "4 mm, 20 HU". */
char *fsc_lesion_options_describe (const FscLesionOptions *options, const FscMeta *meta);

/* Up to FSC_MOST_LESIONS FscLesionSite, shared evenly among the frames and in their order; perhaps
 * none. The surroundings of two overlap only where they lie FSC_EXCERPT_RUN frames apart or more.
 */
GArray *fsc_lesion_sites_find (const FscExcerpt *excerpt, const FscLesionOptions *options,
                               const FscDisplay *display, FscContext *context);

/* Whether the pixel at this offset from the centre belongs to the disc. */
static inline gboolean
fsc_lesion_site_covers (const FscLesionSite *site, int dx, int dy)
{
  double u = dx / site->radius_x, v = dy / site->radius_y;

  return u * u + v * v <= 1;
}

G_END_DECLS
