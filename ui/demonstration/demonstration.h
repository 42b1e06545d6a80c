/* All that the demonstration shows of one image: its classic fractal code, the iterations from
 * three start images, and the pictures of the zoom. It is made from the pixels as the screen shows
 * them, and keeps no metadata. It is read-only, and safe to share between threads. */
#pragma once

#include "codec/backend/picture.h"
#include "codec/fractal/code.h"
#include "codec/image/display.h"

G_BEGIN_DECLS

/* Pictures have this many values to a grey level, so that far smaller changes can be measured. */
#define FSC_DEMONSTRATION_GREY_LEVEL 256
#define FSC_DEMONSTRATION_WHITE (255 * FSC_DEMONSTRATION_GREY_LEVEL)

#define FSC_DEMONSTRATION_RANGE 16
#define FSC_DEMONSTRATION_STARTS 3
#define FSC_DEMONSTRATION_EXAMPLES 3
#define FSC_DEMONSTRATION_PLOTTED 16
#define FSC_DEMONSTRATION_STEPS 11

/* The iterations that are shown, from the start image to the fixed point. */
extern const int fsc_demonstration_steps[FSC_DEMONSTRATION_STEPS];

typedef struct
{
  double x, y, width, height;
} FscArea;

typedef struct
{
  const char *name;
  FscPicture *thumbnail; /* of the start image */
  FscPicture *steps[FSC_DEMONSTRATION_STEPS];
  /* The RMS difference in grey levels between iteration i + 1 and the one before. */
  double changes[FSC_DEMONSTRATION_PLOTTED];
} FscDecodeRun;

typedef struct
{
  FscBlockInfo block;
  double deviation; /* of the range's pixels, in grey levels */
} FscDemonstrationMap;

/* The two magnifiers' pictures of a view. */
typedef struct
{
  FscPicture *lanczos, *fractal;
} FscDiveLevel;

/* A zoom from one area of the source image into another, which it holds. */
typedef struct
{
  FscArea first, last;
  int n_levels;
  FscDiveLevel *levels; /* each serves an equal share of the way */
} FscDive;

typedef struct
{
  /* The image is resampled to a whole number of ranges before it is coded. */
  int columns, rows;
  double aspect; /* width over height, in the patient */
  FscPicture *image;
  FscPicture *collage; /* the maps applied once to the image */

  FscDemonstrationMap *maps;                /* row by row */
  int examples[FSC_DEMONSTRATION_EXAMPLES]; /* the maps that are shown slowly */
  double least_flying_deviation;            /* the ranges above it are few enough to animate */

  FscRect detail; /* the range with the most detail around it */

  FscDecodeRun runs[FSC_DEMONSTRATION_STARTS];
  FscDive dive;
} FscDemonstration;

/* The pictures suit a screen `height` pixels high, and stay in the memory of `context`. */
FscDemonstration *fsc_demonstration_new (const FscImage *image, const FscDisplay *display,
                                         int height, FscContext *context,
                                         const FscProgress *progress, GError **error);

void fsc_demonstration_free (FscDemonstration *demonstration);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscDemonstration, fsc_demonstration_free)

G_END_DECLS
