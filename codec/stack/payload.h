/* The outside of a group's bytes: a header, then its parts. The parts are each slice's padding
 * mask, which is empty where it has none, and then the streams. */
#pragma once

#include "codec/stack/syntax.h"

typedef struct
{
  FscStackLayout layout;
  /* Level 0 has neither steps nor a codebook. */
  guint8 step_codes[FSC_STACK_LEVELS][FSC_STACK_LAYERS];
  FscStackCodebook codebooks[FSC_STACK_LEVELS];
} FscStackHeader;

/* Both arrays hold GBytes. */
GBytes *fsc_stack_payload_join (FscStackHeader *header, GPtrArray *masks, GPtrArray *streams);

/* Fills `header`, which is zero but for an initialised layout, and returns the parts. */
GPtrArray *fsc_stack_payload_split (GBytes *bytes, FscStackHeader *header, GError **error);
