/* What the commands that write pictures share: each frame of the input becomes a frame of the
 * output. */
#pragma once

#include "app/cli/invocation.h"

G_BEGIN_DECLS

typedef struct FscConversion FscConversion;

/* The pixels of an output frame. Called on several threads at once. */
typedef FscImage *(*FscDrawFunc) (const FscConversion *conversion, int frame, GError **error);

/* A new reference to the metadata of an output frame, given that of the input's. */
typedef FscMeta *(*FscDeriveFunc) (const FscConversion *conversion, FscMeta *meta);

struct FscConversion
{
  FscInvocation *invocation;
  FscSeries *input;
  const char *other_input; /* a further file that must not be overwritten, or NULL */
  FscShape shape;          /* of the output */
  gpointer data;
  FscDrawFunc draw;
  FscDeriveFunc derive_meta; /* NULL keeps only the marks that every picture carries */

  /* Refuse a format that holds one frame, where otherwise the first would be written. */
  gboolean needs_every_frame;

  gboolean resample; /* uneven slice gaps become even ones */
};

/* The output starts with the shape of the input. */
FscConversion fsc_conversion_make (FscInvocation *invocation, FscSeries *input, FscDrawFunc draw,
                                   FscDeriveFunc derive_meta, gpointer data);

/* Writes the output, and adds its name and size to the result. */
gboolean fsc_conversion_run (const FscConversion *conversion, GError **error);

/* The progress for work on one frame: it can be cancelled, and moves the bar only where there is
 * no other frame. */
FscProgress fsc_conversion_get_frame_progress (const FscConversion *conversion);

G_END_DECLS
