/* What can be asked of one frame's code, in either version. */
#include "codec/fractal/group-private.h"

FscCode *
fsc_code_parse (GBytes *bytes, const FscShape *shape, FscContext *context, GError **error)
{
  FscV1Code *parsed = fsc_v1_code_parse (bytes, shape, context, error);
  FscCode *code = parsed ? g_atomic_rc_box_new0 (FscCode) : NULL;

  if (code)
    *code = (FscCode){ .version_1 = parsed, .summary = parsed->summary };
  return code;
}

static gboolean
copy_tree (FscCode *code, const FscTree *tree, GError **error)
{
  const guint8 *memory = (const guint8 *)tree->roots;

  code->tree = fsc_host_allocate (tree->size_bytes, error);
  if (!code->tree)
    return FALSE;
  code->roots = (const FscRoot *)code->tree;
  code->leaves = (const FscLeaf *)(code->tree + ((const guint8 *)tree->leaves - memory));
  if (tree->contrasts)
    code->contrasts = (const float *)(code->tree + ((const guint8 *)tree->contrasts - memory));
  return fsc_context_download (code->group->decoder.context, code->tree, memory, tree->size_bytes,
                               error);
}

FscCode *
fsc_code_new_for_slice (FscGroup *group, int slice, GError **error)
{
  const FscGroupHeader *header = &group->header;
  g_autoptr (FscCode) code = g_atomic_rc_box_new0 (FscCode);

  code->group = fsc_group_ref (group);
  code->slice = slice;
  code->version_1 = group->classic ? fsc_v1_code_ref (group->classic) : NULL;
  code->summary = group->classic ? group->classic->summary : group->decoder.summaries[slice];
  fsc_group_header_summarise (header, group->size, 1, &code->summary);
  if (fsc_group_header_has_quadtrees (header)
      && !copy_tree (code, &group->decoder.trees[(gsize)slice * header->shape.channels], error))
    return NULL;
  return g_steal_pointer (&code);
}

FscCode *
fsc_code_ref (FscCode *code)
{
  return g_atomic_rc_box_acquire (code);
}

static void
code_clear (gpointer data)
{
  FscCode *code = data;

  g_clear_pointer (&code->group, fsc_group_unref);
  g_clear_pointer (&code->version_1, fsc_v1_code_unref);
  g_free (code->tree);
}

void
fsc_code_unref (FscCode *code)
{
  g_atomic_rc_box_release_full (code, code_clear);
}

const FscShape *
fsc_code_get_shape (const FscCode *code)
{
  return code->group ? &code->group->header.shape : &code->version_1->shape;
}

const FscCodeSummary *
fsc_code_get_summary (const FscCode *code)
{
  return &code->summary;
}

gsize
fsc_code_get_n_blocks (const FscCode *code)
{
  return code->summary.blocks;
}

static void
add_domains (FscBlockInfo *info, const FscCode *code, gsize index)
{
  const FscLeaf *leaf = &code->leaves[index];
  const FscMotion *motion = &leaf->motion;

  for (int side = 0; side < 2; side++)
    if (motion->references >> side & 1)
      info->domains[info->n_domains++] = (FscDomainInfo){
        { info->range.x + motion->vectors[side][0] / 2,
          info->range.y + motion->vectors[side][1] / 2, info->range.width, info->range.height },
        fsc_group_header_get_reference (&code->group->header, code->slice, side) - code->slice,
        .contrast = fsc_motion_get_contrast (motion) / (motion->references == 3 ? 8.0 : 4.0),
      };
  for (int i = 0; i < leaf->n_maps; i++)
    {
      FscDomainInfo *domain = &info->domains[info->n_domains++];

      fsc_map_locate (leaf->maps[i], leaf->level, info->range.x & -FSC_ROOT_SIZE,
                      info->range.y & -FSC_ROOT_SIZE, &domain->rect.x, &domain->rect.y);
      domain->rect.width = domain->rect.height = 2 << leaf->level;
      domain->isometry = leaf->maps[i].domain % FSC_ISOMETRIES;
      domain->contrast = code->contrasts[index * FSC_MAX_MAPS + i];
    }
}

static FscBlockInfo
describe_leaf (const FscCode *code, gsize root, gsize index)
{
  const FscLeaf *leaf = &code->leaves[index];
  int columns = code->group->header.columns, size = 1 << leaf->level;
  FscBlockInfo info = {
    .range = { root % columns * FSC_ROOT_SIZE + fsc_cell_get_x (leaf->cell),
               root / columns * FSC_ROOT_SIZE + fsc_cell_get_y (leaf->cell), size, size },
    .cosine_terms = code->summary.detail ? leaf->n_nonzero : 0,
  };

  add_domains (&info, code, index);
  info.domain = info.domains[0].rect;
  info.isometry = info.domains[0].isometry;
  info.contrast = info.domains[0].contrast;
  info.slice_offset = info.domains[0].slice_offset;
  return info;
}

FscBlockInfo
fsc_code_get_block (const FscCode *code, gsize index)
{
  g_return_val_if_fail (index < fsc_code_get_n_blocks (code), (FscBlockInfo){ 0 });
  if (code->version_1)
    return fsc_v1_code_get_block (code->version_1, index);

  gsize low = 0, high = fsc_group_header_count_roots (&code->group->header);

  while (high - low > 1)
    {
      gsize middle = (low + high) / 2;

      if (code->roots[middle].first <= index)
        low = middle;
      else
        high = middle;
    }
  return describe_leaf (code, low, index);
}

FscBlockInfo
fsc_code_find_block (const FscCode *code, int x, int y)
{
  if (code->version_1)
    return fsc_v1_code_find_block (code->version_1, x, y);

  const FscShape *shape = &code->group->header.shape;

  if (!code->tree)
    return (FscBlockInfo){ .range = { 0, 0, shape->width, shape->height } };
  return fsc_code_get_block (code, fsc_leaf_find (code->roots, code->leaves, shape->width,
                                                  fsc_clamp (x, 0, shape->width - 1),
                                                  fsc_clamp (y, 0, shape->height - 1)));
}

FscImage *
fsc_code_decode (const FscCode *code, FscContext *context, const FscProgress *progress,
                 GError **error)
{
  return code->group ? fsc_group_decode (code->group, code->slice, progress, error)
                     : fsc_v1_code_decode (code->version_1, context, progress, error);
}
