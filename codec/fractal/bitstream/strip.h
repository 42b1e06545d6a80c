/* The leaves and indices of a strip as bytes. */
#pragma once

#include "codec/base/code-info.h"
#include "codec/fractal/bitstream/header.h"

G_BEGIN_DECLS

/* What the syntax of a strip depends on. */
typedef struct
{
  int width, height; /* of its part of the canvas */
  gboolean detail, maps;
  int references; /* a bit for each that the slice has */
} FscStripForm;

/* A run of roots. Each root counts in `leaves`, and each leaf in `indices`. */
typedef struct
{
  FscRoot *roots;
  FscLeaf *leaves;
  gint32 *indices;
  gsize n_leaves, n_indices; /* that have been coded */
  gsize bytes, map_bytes, coefficient_bytes;
  gsize mapped_cells;
} FscStripCode;

/* `plane` counts over the group. */
FscStripForm fsc_strip_get_form (const FscGroupHeader *header, int plane, const FscStrip *strip);

FSC_INLINE int
fsc_strip_form_count_roots (FscStripForm form)
{
  return fsc_divide_up (form.width, FSC_ROOT_SIZE) * fsc_divide_up (form.height, FSC_ROOT_SIZE);
}

/* Across its roots. */
FSC_INLINE int
fsc_strip_form_count_cells (FscStripForm form)
{
  return fsc_divide_up (form.width, FSC_ROOT_SIZE) * FSC_CELLS_ACROSS;
}

/* `code` is in host memory, and only its figures change. */
GBytes *fsc_strip_write (FscStripForm form, FscStripCode *code);

/* Fills an empty `code` in host memory, to be cleared after a failure too. Safe on any bytes. */
gboolean fsc_strip_read (FscStripForm form, GBytes *bytes, FscStripCode *code, GError **error);

/* For a reader that has overrun its bytes. Returns FALSE. */
gboolean fsc_strip_fail_as_damaged (GError **error);

/* Adds a strip that has been coded to the summary of its slice. */
void fsc_strip_code_summarise (const FscStripCode *code, const FscGroupHeader *header, int plane,
                               FscCodeSummary *summary);

void fsc_strip_code_clear (FscStripCode *code);

G_END_DECLS
