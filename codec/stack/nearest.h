/* The fast codebook searches keep one running maximum, of a key: the score times the number of
 * entries that there may be, and in the bits that this frees, the entry counted from the end. */
#pragma once

#include "codec/stack/ops.h"

G_BEGIN_DECLS

/* Both sides of a product are multiplied by this, which leaves those bits of the product free. */
#define FSC_STACK_KEY_SCALE 32

G_STATIC_ASSERT ((FSC_STACK_KEY_SCALE * FSC_STACK_KEY_SCALE) == FSC_STACK_MAX_ENTRIES);

/* What turns the magnitude of a scaled product into a key. */
FSC_INLINE int
fsc_stack_key_make_offset (int entry, int bias)
{
  return FSC_STACK_MAX_ENTRIES - 1 - entry - bias * FSC_STACK_MAX_ENTRIES;
}

FSC_INLINE int
fsc_stack_key_get_entry (int key)
{
  return ~key & (FSC_STACK_MAX_ENTRIES - 1);
}

void fsc_stack_search_portable (const FscStackSearch *search);
void fsc_stack_search_avx2 (const FscStackSearch *search);

G_END_DECLS
