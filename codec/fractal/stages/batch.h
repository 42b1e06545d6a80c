/* The stages of the fractal codec, as the back ends run them. Each takes a batch: the planes of the
 * slices that lie at one depth of a group's hierarchy, and so need nothing of each other. Every
 * pointer in these structures is into the back end's own memory. */
#pragma once

#include "codec/backend/buffer.h"
#include "codec/backend/picture.h"
#include "codec/base/options.h"
#include "codec/base/progress.h"
#include "codec/bounded/padding.h"
#include "codec/fractal/bitstream/strip.h"
#include "codec/fractal/bitstream/tables.h"
#include "codec/fractal/stages/figures.h"

G_BEGIN_DECLS

/* The products of a filter's taps and the error, in one class. */
#define FSC_FILTER_COLUMNS (FSC_FILTER_TAPS + 1)
typedef gint64 FscFilterSums[FSC_FILTER_COLUMNS][FSC_FILTER_COLUMNS];

/* Grey, luma or a chroma, of one slice. */
typedef struct
{
  const gint32 *references[2]; /* the restored planes before and after it, or NULL */
  gint32 *canvas;              /* as the leaves make it */
  gint32 *restored;
  guint8 *cell_levels; /* for each root, of its cells in Z order */
  FscRoot *roots;
  FscLeaf *leaves;
  gint32 *indices;
  FscRestoration *filter;
  float *contrasts; /* NULL, or where the decoder notes those of each leaf's maps */
  int step, low, high;
  gboolean maps; /* whether it may have maps within the slice */

  /* The encoder's alone. */
  const gint32 *source;
  const gint32 *surround; /* what the decision takes for the pixels around a root */
  FscLeaf *choices;       /* for each root, the leaf of each cell */
  guint32 *work;          /* for each root, of entropy coding it, in indices */
  const FscRestoration *base_filter;
  FscFilterSums *filter_sums; /* for each class; zero between uses */
} FscPlane;

/* A bit for each that it has. */
FSC_INLINE int
fsc_plane_get_references (const FscPlane *plane)
{
  return (plane->references[0] != NULL) + 2 * (plane->references[1] != NULL);
}

/* Eight slices in colour. A batch is small enough to be a kernel's argument. */
#define FSC_BATCH_PLANES 24

/* What the encoder's stages add up. */
typedef struct
{
  guint32 leaves, indices; /* used of the arrays, which all planes share */
  gint64 bits, error;      /* that the decisions expect; the error in 256ths of a squared step */
} FscTotals;

typedef struct
{
  const FscTables *tables;
  int width, height; /* of a canvas */
  int columns, rows; /* of roots */
  int tile;          /* its side, in roots */
  gboolean detail;
  gboolean lone; /* its group has one slice */
  FscEffort effort;
  int sampling;       /* the decision takes one root in this many */
  gboolean estimates; /* the decision is made for its totals alone */
  gboolean rehearsal; /* the quantiser makes the canvas, and keeps no code */
  FscTotals *totals;
  int count;
  FscPlane planes[FSC_BATCH_PLANES];
} FscBatch;

/* Frames, in both of their forms. */
typedef struct
{
  FscShape shape;
  int width, height; /* of a canvas */
  int count;
  guint16 *samples; /* less the shape's lowest value; a plane a channel, a frame after another */
  gint32 *canvases; /* likewise */
  FscPaddingMask masks[FSC_GROUP_MAX_SLICES]; /* for `store` and `measure`; none without `skip` */
} FscFrames;

/* A slice and those that it takes maps from, from the slice up. */
#define FSC_MAX_LINEAGE 5

typedef struct
{
  const gint32 *restored;
  const gint32 *deviation; /* of the iterate from that, or NULL */
  const FscRoot *roots;    /* NULL where there is no quadtree */
  const FscLeaf *leaves;
  const float *contrasts;
} FscDrawnPlane;

typedef struct
{
  FscView view;
  FscShape shape;
  int width, height;                  /* of a canvas */
  int depth;                          /* how many maps within slices a pixel follows */
  int references[FSC_MAX_LINEAGE][2]; /* in the lineage */
  FscDrawnPlane planes[3][FSC_MAX_LINEAGE];
} FscDrawing;

/* A strip for a device to code. The job itself and its bytes are on the host. */
typedef struct
{
  FscStripForm form;
  FscStripCode code;
  GBytes *bytes;
  gsize room; /* for a writer's bytes */

  /* Of its plane, for joining it to the strips before. */
  FscRoot *joined_roots;
  FscLeaf *joined_leaves;
  guint32 leaves_before, indices_before;
} FscStripJob;

/* A device may return before it is done: what the same thread asks of it next comes after. */
struct FscFractalOps
{
  /* From samples to canvases, and back. */
  gboolean (*load) (FscContext *context, const FscFrames *frames, GError **error);
  gboolean (*store) (FscContext *context, const FscFrames *frames, GError **error);

  /* Searches and partitions each root on its own: fills in `choices`, and adds to the totals. */
  gboolean (*decide) (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                      GError **error);
  /* Makes the chosen leaves in closed loop: fills in the code, `canvas` and `cell_levels`. */
  gboolean (*quantise) (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                        GError **error);
  /* Fills in `filter`. */
  gboolean (*fit_filter) (FscContext *context, const FscBatch *batch, GError **error);
  /* Fills in `canvas` and `cell_levels` from the code. */
  gboolean (*reconstruct) (FscContext *context, const FscBatch *batch, GError **error);
  /* Fills in `restored`. */
  gboolean (*restore) (FscContext *context, const FscBatch *batch, GError **error);

  /* From each plane's `source`, an iterate's deviation from `restored`, writes the next one's to
   * `canvas`; the references are deviations too. With a `surround`, writes that one's instead. */
  gboolean (*iterate) (FscContext *context, const FscBatch *batch, GError **error);
  /* Fills a picture's values. */
  gboolean (*draw) (FscContext *context, const FscDrawing *drawing, float *values, GError **error);

  gboolean (*clear) (FscContext *context, gpointer memory, gsize size, GError **error);
  /* Returns when all is done, after which another thread may go on. */
  gboolean (*wait) (FscContext *context, GError **error);

  /* Entropy coding, which only a device has as a stage. Both fill in the figures of each `code`.
   * A writer leaves `bytes` NULL where it lacked room. A reader needs room for the most leaves and
   * indices that there can be. */
  gboolean (*write_strips) (FscContext *context, const FscTables *tables, FscStripJob *jobs,
                            int count, GError **error);
  gboolean (*read_strips) (FscContext *context, const FscTables *tables, FscStripJob *jobs,
                           int count, GError **error);
  /* Moves the roots and leaves that were read to their planes. */
  gboolean (*join_strips) (FscContext *context, const FscStripJob *jobs, int count, GError **error);

  /* A device's alone too. `originals` are laid out as the samples; `figures` are on the host. */
  gboolean (*measure) (FscContext *context, const FscFrames *frames, const guint16 *originals,
                       FscFrameFigures *figures, GError **error);
};

/* The same source, built for any processor and for AVX2 */
extern const FscFractalOps fsc_fractal_ops_portable, fsc_fractal_ops_avx2;

/* Gives a batch without planes its sizes and tables. */
FscBatch fsc_batch_make (const FscGroupHeader *header, const FscBuffer *tables);

/* A plane with its canvas left out. `restored` holds those of the whole group. */
FscPlane fsc_plane_make (const FscGroupHeader *header, int index, const FscBuffer *restored);

/* Copies the tables to where a back end reads them. */
gboolean fsc_tables_load (FscBuffer *tables, FscContext *context, GError **error);

/* The number of the root at one place of a sample that takes one in `sampling`. Each row starts
 * further in, so that the sample has no columns. */
FSC_INLINE int
fsc_batch_get_sampled_root (const FscBatch *batch, int plane, int index)
{
  int root = index * batch->sampling + (index + index / 4 + plane) % batch->sampling;

  return MIN (root, batch->columns * batch->rows - 1);
}

FSC_INLINE int
fsc_batch_count_sampled_roots (const FscBatch *batch)
{
  return fsc_divide_up (batch->columns * batch->rows, batch->sampling);
}

FSC_INLINE int
fsc_batch_count_tiles (const FscBatch *batch)
{
  return fsc_divide_up (batch->columns, batch->tile) * fsc_divide_up (batch->rows, batch->tile);
}

/* The number of the root at a place of a tile, or -1 where that is beyond the canvas. */
FSC_INLINE int
fsc_batch_get_tiled_root (const FscBatch *batch, int tile, int column, int row)
{
  int across = fsc_divide_up (batch->columns, batch->tile);

  column += tile % across * batch->tile;
  row += tile / across * batch->tile;
  return column < batch->columns && row < batch->rows ? row * batch->columns + column : -1;
}

G_END_DECLS
