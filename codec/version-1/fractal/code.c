/* What a code holds, and what can be asked of it. */
#include "codec/version-1/fractal/code.h"

static void
strip_clear (gpointer data)
{
  FscV1Strip *strip = data;

  g_clear_pointer (&strip->bytes, g_bytes_unref);
}

FscV1Code *
fsc_v1_code_new (const FscShape *shape)
{
  FscV1Code *code = g_atomic_rc_box_new0 (FscV1Code);

  code->shape = *shape;
  code->summary.max_error = -1;
  for (gsize channel = 0; channel < G_N_ELEMENTS (code->strips); channel++)
    {
      code->strips[channel] = g_array_new (FALSE, TRUE, sizeof (FscV1Strip));
      g_array_set_clear_func (code->strips[channel], strip_clear);
    }
  return code;
}

FscV1Code *
fsc_v1_code_ref (FscV1Code *code)
{
  return g_atomic_rc_box_acquire (code);
}

static void
code_clear (gpointer data)
{
  FscV1Code *code = data;

  for (gsize channel = 0; channel < G_N_ELEMENTS (code->planes); channel++)
    {
      fsc_v1_plane_clear (&code->planes[channel]);
      g_array_unref (code->strips[channel]);
    }
  g_clear_pointer (&code->padding_bytes, g_bytes_unref);
  g_clear_pointer (&code->padding, fsc_padding_mask_free);
  g_clear_pointer (&code->bounded_bytes, g_bytes_unref);
}

void
fsc_v1_code_unref (FscV1Code *code)
{
  g_atomic_rc_box_release_full (code, code_clear);
}

static double
measure_map_share (const FscV1Plane *plane, const FscShape *shape)
{
  gint64 mapped = 0;

  for (const FscV1Leaf *leaf = plane->leaves; leaf < plane->leaves + plane->n_leaves; leaf++)
    if (leaf->contrast)
      mapped += (gint64)fsc_clamp (shape->width - leaf->x, 0, 1 << leaf->level)
                * fsc_clamp (shape->height - leaf->y, 0, 1 << leaf->level);
  return (double)mapped / fsc_shape_get_area (shape);
}

void
fsc_v1_code_summarise (FscV1Code *code, gsize size)
{
  FscCodeSummary *summary = &code->summary;

  summary->classic = code->layout.classic;
  summary->detail = code->layout.detail;
  summary->blocks = code->planes[0].n_leaves;
  summary->map_share = measure_map_share (&code->planes[0], &code->shape);
  summary->map_bytes = summary->cosine_bytes = 0;
  for (int channel = 0; channel < code->shape.channels; channel++)
    for (guint i = 0; i < code->strips[channel]->len; i++)
      {
        const FscV1Strip *strip = &g_array_index (code->strips[channel], FscV1Strip, i);

        summary->map_bytes += strip->map_bits / 8.0;
        summary->cosine_bytes += strip->cosine_bits / 8.0;
      }
  summary->bounded_bytes = (code->padding_bytes ? g_bytes_get_size (code->padding_bytes) : 0)
                           + (code->bounded_bytes ? g_bytes_get_size (code->bounded_bytes) : 0);
  summary->frame_bytes = size - summary->map_bytes - summary->cosine_bytes - summary->bounded_bytes;
}

FscV1Bound
fsc_v1_code_get_bound (const FscV1Code *code)
{
  return (FscV1Bound){ .max_error = code->summary.max_error,
                       .protect = code->summary.protect,
                       .skip = code->padding ? code->padding->skip : NULL };
}

FscBlockInfo
fsc_v1_code_get_block (const FscV1Code *code, gsize index)
{
  g_return_val_if_fail (index < code->planes[0].n_leaves, (FscBlockInfo){ 0 });

  const FscV1Plane *plane = &code->planes[0];
  const FscV1Leaf *leaf = &plane->leaves[index];
  int size = 1 << leaf->level, side = leaf->contrast ? size << code->layout.shrink_bits : 0;
  FscBlockInfo info = {
    .range = { leaf->x, leaf->y, size, size },
    .domain = { leaf->domain_x, leaf->domain_y, side, side },
    .isometry = leaf->isometry,
    .contrast = (double)leaf->contrast / (1 << code->layout.contrast_bits),
  };

  info.n_domains = leaf->contrast != 0;
  info.domains[0] = (FscDomainInfo){ info.domain, 0, info.isometry, info.contrast };
  for (gsize y = leaf->y; y < (gsize)leaf->y + leaf->rows; y++)
    for (gsize x = leaf->x; x < (gsize)leaf->x + leaf->columns; x++)
      info.cosine_terms += plane->terms[y * code->layout.width + x] != 0;
  return info;
}

/* A number that rises in the order in which pixels are coded. */
static guint64
get_coding_rank (const FscV1Layout *layout, int x, int y)
{
  guint64 rank = (guint64)(y >> layout->root_level) * layout->width + (x >> layout->root_level);

  for (int bit = layout->root_level - 1; bit >= 0; bit--)
    rank = rank << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);
  return rank;
}

FscBlockInfo
fsc_v1_code_find_block (const FscV1Code *code, int x, int y)
{
  const FscV1Leaf *leaves = code->planes[0].leaves;
  guint64 wanted = get_coding_rank (&code->layout, fsc_clamp (x, 0, code->shape.width - 1),
                                    fsc_clamp (y, 0, code->shape.height - 1));
  gsize low = 0, high = code->planes[0].n_leaves;

  while (high - low > 1)
    {
      gsize middle = (low + high) / 2;

      if (get_coding_rank (&code->layout, leaves[middle].x, leaves[middle].y) <= wanted)
        low = middle;
      else
        high = middle;
    }
  return fsc_v1_code_get_block (code, low);
}
