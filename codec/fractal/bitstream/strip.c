#include "codec/fractal/bitstream/strip.h"

#include "codec/base/error.h"
#include "codec/fractal/bitstream/walk.h"

static void
walk_clear (FscWalk *walk)
{
  fsc_coder_clear (&walk->syntax.coder);
  g_free (walk->memory);
  g_free (walk->above);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscWalk, walk_clear)

static void
walk_init (FscWalk *walk, FscStripForm form, FscStripCode *code)
{
  fsc_walk_start (walk, form, code, fsc_tables_get (), g_new (FscWalkMemory, 1),
                  g_new (FscNeighbour, fsc_strip_form_count_cells (form)));
}

FscStripForm
fsc_strip_get_form (const FscGroupHeader *header, int plane, const FscStrip *strip)
{
  int slice = plane / header->shape.channels;

  return (FscStripForm){
    .width = header->width,
    .height = MIN (header->height - strip->first_row * FSC_ROOT_SIZE, strip->rows * FSC_ROOT_SIZE),
    .detail = header->form == FSC_FORM_DETAIL,
    .maps = header->planes[plane].maps,
    .references = (fsc_group_header_get_reference (header, slice, 0) >= 0)
                  + 2 * (fsc_group_header_get_reference (header, slice, 1) >= 0),
  };
}

GBytes *
fsc_strip_write (FscStripForm form, FscStripCode *code)
{
  g_auto (FscWalk) walk = { 0 };

  walk_init (&walk, form, code);
  fsc_coder_init_writer (&walk.syntax.coder);
  for (int i = 0; i < fsc_strip_form_count_roots (form); i++)
    fsc_walk_root (&walk, i);
  code->bytes = walk.syntax.coder.position + 1;
  return fsc_coder_finish (&walk.syntax.coder);
}

static gboolean
grow (gpointer *array, gsize *room, gsize wanted, gsize element_bytes, GError **error)
{
  if (wanted <= *room)
    return TRUE;

  gpointer larger = g_try_realloc_n (*array, 2 * wanted, element_bytes);

  if (!larger)
    return fsc_fail (error, FSC_ERROR_LIMIT, "There is not enough memory to read the fractal code");
  *array = larger;
  *room = 2 * wanted;
  return TRUE;
}

gboolean
fsc_strip_fail_as_damaged (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The blocks of the fractal code are damaged");
}

gboolean
fsc_strip_read (FscStripForm form, GBytes *bytes, FscStripCode *code, GError **error)
{
  g_auto (FscWalk) walk = { 0 };
  gsize leaf_room = 0, index_room = 0;
  int roots = fsc_strip_form_count_roots (form);

  code->roots = g_new0 (FscRoot, roots);
  code->bytes = g_bytes_get_size (bytes);
  walk_init (&walk, form, code);
  fsc_coder_init_reader (&walk.syntax.coder, g_bytes_get_data (bytes, NULL), code->bytes);
  for (int i = 0; i < roots; i++)
    {
      if (!grow ((gpointer *)&code->leaves, &leaf_room, code->n_leaves + FSC_ROOT_CELLS,
                 sizeof (FscLeaf), error)
          || !grow ((gpointer *)&code->indices, &index_room,
                    MAX (code->n_indices + FSC_ROOT_AREA, 2 * code->bytes), sizeof (gint32), error))
        return FALSE;
      fsc_walk_root (&walk, i);
      if (fsc_coder_has_overrun (&walk.syntax.coder))
        return fsc_strip_fail_as_damaged (error);
    }
  return TRUE;
}

void
fsc_strip_code_summarise (const FscStripCode *code, const FscGroupHeader *header, int plane,
                          FscCodeSummary *summary)
{
  summary->map_bytes += code->map_bytes;
  summary->cosine_bytes += header->form == FSC_FORM_DETAIL ? code->coefficient_bytes : 0;
  summary->frame_bytes += (double)code->bytes - code->map_bytes
                          - (header->form == FSC_FORM_DETAIL ? code->coefficient_bytes : 0);
  if (plane % header->shape.channels != 0)
    return;
  summary->blocks += code->n_leaves;
  summary->map_share += (double)code->mapped_cells * FSC_CELL_SIZE * FSC_CELL_SIZE
                        / fsc_group_header_get_canvas_area (header);
}

void
fsc_strip_code_clear (FscStripCode *code)
{
  g_free (code->roots);
  g_free (code->leaves);
  g_free (code->indices);
  *code = (FscStripCode){ 0 };
}
