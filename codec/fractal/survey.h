/* What the encoder learns of a plane once, and then uses at every quality that it tries: each
 * block's mean and energy, and its best map from each pool. */
#pragma once

#include "codec/fractal/layout.h"
#include "codec/fractal/leaf.h"
#include "codec/search/search.h"

G_BEGIN_DECLS

typedef struct
{
  gint32 mean;
  float energy; /* the squared error of the mean alone */
} FscMoments;

typedef struct
{
  const FscLayout *layout;
  const FscBackend *backend;
  const gint32 *canvas;
  int low, high;
  /* For each level, its blocks that lie wholly on the canvas, in rows. */
  FscMoments *moments[FSC_LEVELS];
  FscMatch *matches[FSC_LEVELS][FSC_TIERS]; /* NULL before the search */
  gint32 *domains; /* owned: the canvas that the maps were last fitted to; NULL for `canvas` */
} FscSurvey;

/* Borrows `canvas`. Clear the survey after a failure too. */
gboolean fsc_survey_init (FscSurvey *survey, const gint32 *canvas, const FscLayout *layout,
                          const FscBackend *backend, GError **error);

void fsc_survey_clear (FscSurvey *survey);

/* Finds the maps of the blocks whose energy is above `flat_energy`, among the `keep_percent` of
 * each pool's domains that have most contrast. */
gboolean fsc_survey_search (FscSurvey *survey, double flat_energy, int keep_percent,
                            const FscProgress *progress, GError **error);

/* Takes `decoded`, an iterate, and fits the contrast of each map to its domain as it is there,
 * which is what a decoder will copy. */
void fsc_survey_refit (FscSurvey *survey, gint32 *decoded);

static inline gsize
fsc_survey_get_index (const FscSurvey *survey, int x, int y, int level)
{
  return (gsize)(y >> level) * (survey->layout->width >> level) + (x >> level);
}

/* The squared error that a match saves, in work units. */
float fsc_survey_get_gain (const FscMatch *match);

/* Gives `leaf` the map of its match in a tier. */
void fsc_survey_set_map (const FscSurvey *survey, FscLeaf *leaf, int tier);

/* The leaf's shrunk and turned domain less its mean, in rows without gaps. */
void fsc_survey_read_domain (const FscSurvey *survey, const FscLeaf *leaf, float *block);

G_END_DECLS
