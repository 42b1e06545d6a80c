/* Encoding one frame. */
#pragma once

#include "codec/base/goal.h"
#include "codec/fractal/code.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_PRESET_NONE,  /* the quadtree, with splits chosen by rate and distortion */
  FSC_PRESET_PAPER, /* Haque: fixed ranges, overlapping domains, full search, classic form */
  FSC_PRESET_CMU,   /* the same with domains that tile the image */
} FscPreset;

typedef enum
{
  FSC_EFFORT_NORMAL,
  FSC_EFFORT_FAST,
  FSC_EFFORT_EXHAUSTIVE,
} FscEffort;

/* All zero is the default Fractal mode. */
typedef struct
{
  FscGoal goal; /* the presets have one quality, and take only FSC_GOAL_AUTO */
  gboolean detail;
  gboolean without_maps; /* means and cosine terms alone, to measure what the maps give */
  gboolean bounded;      /* no pixel further than max_error from the original */
  int max_error;
  FscRect protect; /* kept exact; empty for none */
  FscEffort effort;
  FscPreset preset;
  int range, domain, step; /* of a preset, in pixels; 0 takes its own */
} FscSettings;

typedef struct
{
  GBytes *bytes;     /* what fsc_code_parse () reads */
  FscImage *decoded; /* what every decoder will make of them; no metadata */
  double step;       /* as FSC_GOAL_STEP takes it */
  FscCodeSummary summary;
} FscEncoded;

/* Refuses settings that contradict each other, with FSC_ERROR_REQUEST. */
gboolean fsc_settings_check (const FscSettings *settings, GError **error);

/* Any number of threads may encode at once. Padding pixels, and only they, decode to padding. */
FscEncoded *fsc_fractal_encode (const FscImage *image, const FscSettings *settings,
                                const FscBackend *backend, const FscProgress *progress,
                                GError **error);

void fsc_encoded_free (FscEncoded *encoded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscEncoded, fsc_encoded_free)

G_END_DECLS
