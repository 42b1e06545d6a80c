/* What the encoder learns of a plane once, and then uses at every quality that it tries: the mean,
 * the energy and the best map of every block of every size. */
#pragma once

#include "codec/fractal/layout.h"
#include "codec/fractal/leaf.h"

G_BEGIN_DECLS

typedef struct
{
  gint32 mean;       /* in the classic form, the offset once there is a map */
  float energy;      /* the squared error of the mean alone */
  float gain;        /* how much of that the map saves */
  float domain_bits; /* what it costs to name the map's tier, domain and isometry */
  guint16 domain_x, domain_y;
  gint8 contrast; /* 0 without a map */
  guint8 tier, isometry;
} FscCandidate;

typedef struct
{
  const FscLayout *layout;
  FscContext *context;
  const gint32 *canvas;
  int low, high;
  FscCandidate *blocks[FSC_LEVELS]; /* those that lie wholly on the canvas, in rows */
} FscSurvey;

/* Without maps. Borrows `canvas`. Clear the survey after a failure too. */
gboolean fsc_survey_init (FscSurvey *survey, const gint32 *canvas, const FscLayout *layout,
                          FscContext *context, GError **error);

void fsc_survey_clear (FscSurvey *survey);

static inline FscCandidate *
fsc_survey_locate (const FscSurvey *survey, int x, int y, int level)
{
  return survey->blocks[level] + (gsize)(y >> level) * (survey->layout->width >> level)
         + (x >> level);
}

static inline FscLeaf
fsc_candidate_to_leaf (const FscCandidate *block, int x, int y, int level)
{
  return (FscLeaf){
    block->mean,    x, y, block->domain_x, block->domain_y, level, block->contrast, block->tier,
    block->isometry
  };
}

G_END_DECLS
