/* The leaves and indices of a strip as bytes. */
#pragma once

#include "codec/base/code-info.h"
#include "codec/fractal/bitstream/header.h"

G_BEGIN_DECLS

/* A run of roots in host memory. Each root counts in `leaves`, and each leaf in `indices`. */
typedef struct
{
  FscRoot *roots;
  FscLeaf *leaves;
  gint32 *indices;
  gsize n_leaves, n_indices; /* that have been coded */
  double bytes, map_bytes, coefficient_bytes;
  double mapped_cells;
} FscStripCode;

/* `plane` counts over the group. Of `code`, it changes only the figures. */
GBytes *fsc_strip_write (const FscGroupHeader *header, int plane, const FscStrip *strip,
                         FscStripCode *code);

/* Fills an empty `code`, to be cleared after a failure too. Safe on any bytes. */
gboolean fsc_strip_read (const FscGroupHeader *header, int plane, const FscStrip *strip,
                         FscStripCode *code, GError **error);

/* Adds a strip that has been coded to the summary of its slice. */
void fsc_strip_code_summarise (const FscStripCode *code, const FscGroupHeader *header, int plane,
                               FscCodeSummary *summary);

void fsc_strip_code_clear (FscStripCode *code);

G_END_DECLS
