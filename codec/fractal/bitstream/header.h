/* A group as bytes: the header's length, the header, and the parts whose sizes it gives. */
#pragma once

#include "codec/fractal/bitstream/filter.h"
#include "codec/fractal/bitstream/hierarchy.h"
#include "codec/fractal/bitstream/leaf.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_MAX_STRIPS 256
#define FSC_MAX_STEP (1 << 26)

typedef enum
{
  FSC_FORM_FRACTAL,
  FSC_FORM_DETAIL,
  FSC_FORM_CLASSIC, /* one frame, in version 1's bytes */
  FSC_FORM_BOUNDED, /* the bounded layer alone */
  FSC_FORMS,
} FscForm;

/* A run of rows of roots, which is coded without the others. */
typedef struct
{
  int first_row, rows;
  GBytes *bytes;
} FscStrip;

typedef struct
{
  int step;
  gboolean maps; /* whether it may have maps within the slice */
  FscRestoration filter;
  int n_strips;
  FscStrip strips[FSC_MAX_STRIPS];
} FscPlaneHeader;

typedef struct
{
  FscShape shape;
  int count;
  int width, height, columns, rows; /* of a canvas, in pixels and in roots */

  FscForm form;
  gboolean across;        /* whether slices have references */
  int tile;               /* its side, in roots */
  int low, high;          /* of grey or luma; a chroma has the whole range */
  FscPlaneHeader *planes; /* a slice after another */
  GBytes *classic;
  GBytes *padding[FSC_GROUP_MAX_SLICES]; /* each may be NULL */
  GBytes *bounded;                       /* or NULL */
  int max_error;                         /* -1 for none */
  FscRect protect;
} FscGroupHeader;

void fsc_group_header_init (FscGroupHeader *header, const FscShape *shape, int count);
void fsc_group_header_clear (FscGroupHeader *header);

GBytes *fsc_group_header_write (FscGroupHeader *header);

/* Into a header that has just been initialised. Safe on any bytes. */
gboolean fsc_group_header_read (FscGroupHeader *header, GBytes *bytes, GError **error);

/* A mask that repeats the one before takes none. */
gsize fsc_group_header_count_padding_bytes (const FscGroupHeader *header);

static inline gboolean
fsc_group_header_has_quadtrees (const FscGroupHeader *header)
{
  return header->form <= FSC_FORM_DETAIL;
}

static inline gsize
fsc_group_header_get_canvas_area (const FscGroupHeader *header)
{
  return (gsize)header->width * header->height;
}

static inline gsize
fsc_group_header_count_roots (const FscGroupHeader *header)
{
  return (gsize)header->columns * header->rows;
}

/* The slice on one side from which a slice takes maps, or -1. */
static inline int
fsc_group_header_get_reference (const FscGroupHeader *header, int slice, int side)
{
  return header->across ? fsc_hierarchy_find (header->count, slice).references[side] : -1;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscGroupHeader, fsc_group_header_clear)

G_END_DECLS
