/* The lesion test. An excerpt is coded with and without planted discs at one quantiser step. The
 * contrast kept is the difference of the two decodes, projected on the zero-mean disc, over that of
 * the originals. Planted pixels never leave this module, so nothing can save or export them. */
#pragma once

#include "codec/assess/lesion-sites.h"
#include "codec/assess/round-trip.h"

G_BEGIN_DECLS

/* A lesion is lost where less than this share of its contrast is kept, and has leaked where more
 * than this share shows in another slice. */
#define FSC_LESION_THRESHOLD 0.5

typedef struct FscLesionTest FscLesionTest;

typedef struct
{
  FscLesionSite site; /* with its frame counted in the whole series */
  double kept;        /* the share of its contrast, in its own slice */
  double leak;        /* the greatest share in any slice up to 8 away */
  double adjacent;    /* the mean share in the slices next to it; 0 where there are none */
} FscLesion;

typedef struct
{
  int planted, lost, leaked;
  double mean_kept, mean_adjacent;
  FscLesion lesions[FSC_MOST_LESIONS];
} FscLesionResult;

/* Plants the lesions in a copy of `excerpt`, which must outlive the test. It may then run on
 * several threads at once. */
FscLesionTest *fsc_lesion_test_new (const FscExcerpt *excerpt, const FscLesionOptions *options,
                                    const FscDisplay *display, FscContext *context, GError **error);
void fsc_lesion_test_free (FscLesionTest *test);

int fsc_lesion_test_get_count (const FscLesionTest *test);

/* `clean` is a round trip of the excerpt that the test was made from. */
gboolean fsc_lesion_test_run (const FscLesionTest *test, const FscRoundTrip *clean,
                              FscLesionResult *result, FscContext *context,
                              const FscProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscLesionTest, fsc_lesion_test_free)

G_END_DECLS
