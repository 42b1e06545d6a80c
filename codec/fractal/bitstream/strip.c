#include "codec/fractal/bitstream/strip.h"

#include "codec/base/error.h"
#include "codec/fractal/bitstream/indices.h"

typedef struct
{
  FscSyntax syntax;
  const FscGroupHeader *header;
  FscStripCode *code;
  FscLeaf *above;                 /* the last leaf in each column of cells */
  FscLeaf left[FSC_CELLS_ACROSS]; /* and in each row of this root */
  gsize leaf_room, index_room;
  FscModels models;
  FscMagnitudeModels magnitudes;
  FscDiagonals diagonals;
} Walk;

static const FscLeaf NO_LEAF = { .level = FSC_ROOT_LEVEL };

static void
walk_free (Walk *walk)
{
  fsc_coder_clear (&walk->syntax.coder);
  g_free (walk->above);
  g_free (walk);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Walk, walk_free)

static Walk *
walk_new (const FscGroupHeader *header, int plane, FscStripCode *code)
{
  Walk *walk = g_new0 (Walk, 1);
  int slice = plane / header->shape.channels, cells = header->columns * FSC_CELLS_ACROSS;

  walk->syntax = (FscSyntax){
    .models = &walk->models,
    .magnitudes = &walk->magnitudes,
    .detail = header->form == FSC_FORM_DETAIL,
    .maps = header->planes[plane].maps,
    .references = (fsc_group_header_get_reference (header, slice, 0) >= 0)
                  + 2 * (fsc_group_header_get_reference (header, slice, 1) >= 0),
  };
  walk->header = header;
  walk->code = code;
  walk->above = g_new (FscLeaf, cells);
  for (int i = 0; i < cells; i++)
    walk->above[i] = NO_LEAF;
  walk->models = *fsc_models_get_priors ();
  walk->magnitudes = *fsc_magnitude_models_get_priors ();
  return walk;
}

FSC_VECTORISED static void
code_indices (Walk *walk, FscLeaf *leaf)
{
  FscSyntax *syntax = &walk->syntax;
  gint32 *indices = walk->code->indices + leaf->first_index;
  gsize before = syntax->coder.position;

  if (syntax->coder.reading)
    {
      int nonzero = 0;

      fsc_indices_code (syntax, fsc_tables_get (), &walk->diagonals, leaf, indices, TRUE);
      for (int i = 0; i < leaf->n_indices; i++)
        nonzero += indices[i] != 0;
      leaf->n_nonzero = nonzero;
    }
  else
    fsc_indices_code (syntax, fsc_tables_get (), &walk->diagonals, leaf, indices, FALSE);
  walk->code->coefficient_bytes += syntax->coder.position - before;
}

/* `above` and `left` are the neighbours at the leaf's corner. */
static void
code_leaf (Walk *walk, FscLeaf *leaf, FscLeaf *above, FscLeaf *left)
{
  walk->syntax.map_bytes = 0;
  fsc_syntax_leaf (&walk->syntax, left, above, leaf);
  walk->code->map_bytes += walk->syntax.map_bytes;
  if (walk->syntax.coder.reading)
    {
      leaf->first_index = walk->code->n_indices;
      walk->code->n_indices += leaf->n_indices;
    }
  if (leaf->n_maps || leaf->motion.references)
    walk->code->mapped_cells += fsc_count_cells (leaf->level);
  if (leaf->n_indices)
    code_indices (walk, leaf);
  if (walk->syntax.coder.reading)
    walk->code->leaves[walk->code->n_leaves] = *leaf;
  walk->code->n_leaves++;
  for (int i = 0; i < 1 << (leaf->level - FSC_CELL_LEVEL); i++)
    above[i] = left[i] = *leaf;
}

static void
code_root (Walk *walk, FscRoot *root, int column, int row)
{
  gboolean reading = walk->syntax.coder.reading;
  int width = walk->header->width - column * FSC_ROOT_SIZE;
  int height = walk->header->height - row * FSC_ROOT_SIZE;
  guint32 count = 0;

  for (int cell = 0, level = FSC_ROOT_LEVEL; cell < FSC_ROOT_CELLS;)
    {
      int x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);
      FscLeaf *above = walk->above + (column * FSC_ROOT_SIZE + x) / FSC_CELL_SIZE;
      FscLeaf *left = walk->left + y / FSC_CELL_SIZE;

      if (x < width && y < height)
        {
          FscLeaf leaf
              = reading ? (FscLeaf){ .cell = cell } : walk->code->leaves[root->first + count];

          while (level > FSC_CELL_LEVEL
                 && (x + (1 << level) > width || y + (1 << level) > height
                     || fsc_syntax_split (&walk->syntax, level, left, above, leaf.level < level)))
            level--;
          leaf.level = level;
          code_leaf (walk, &leaf, above, left);
          count++;
        }
      cell += fsc_count_cells (level);
      while (level < FSC_ROOT_LEVEL && cell % fsc_count_cells (level + 1) == 0)
        level++;
    }
  if (reading)
    *root = (FscRoot){ walk->code->n_leaves - count, count };
}

static void
start_row (Walk *walk)
{
  for (int i = 0; i < FSC_CELLS_ACROSS; i++)
    walk->left[i] = NO_LEAF;
}

GBytes *
fsc_strip_write (const FscGroupHeader *header, int plane, const FscStrip *strip, FscStripCode *code)
{
  g_autoptr (Walk) walk = walk_new (header, plane, code);
  FscRoot *root = code->roots;

  fsc_coder_init_writer (&walk->syntax.coder);
  for (int row = strip->first_row; row < strip->first_row + strip->rows; row++)
    {
      start_row (walk);
      for (int column = 0; column < header->columns; column++)
        code_root (walk, root++, column, row);
    }
  code->bytes = walk->syntax.coder.position + 1;
  return fsc_coder_finish (&walk->syntax.coder);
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
fsc_strip_read (const FscGroupHeader *header, int plane, const FscStrip *strip, FscStripCode *code,
                GError **error)
{
  g_autoptr (Walk) walk = walk_new (header, plane, code);
  gsize size = g_bytes_get_size (strip->bytes);
  FscRoot *root = code->roots = g_new0 (FscRoot, (gsize)strip->rows * header->columns);

  code->bytes = size;
  fsc_coder_init_reader (&walk->syntax.coder, g_bytes_get_data (strip->bytes, NULL), size);
  for (int row = strip->first_row; row < strip->first_row + strip->rows; row++)
    {
      start_row (walk);
      for (int column = 0; column < header->columns; column++)
        {
          if (!grow ((gpointer *)&code->leaves, &walk->leaf_room, code->n_leaves + FSC_ROOT_CELLS,
                     sizeof (FscLeaf), error)
              || !grow ((gpointer *)&code->indices, &walk->index_room,
                        MAX (code->n_indices + FSC_ROOT_AREA, 2 * size), sizeof (gint32), error))
            return FALSE;
          code_root (walk, root++, column, row);
          if (fsc_coder_has_overrun (&walk->syntax.coder))
            return fsc_fail (error, FSC_ERROR_DAMAGED,
                             "The blocks of the fractal code are damaged");
        }
    }
  return TRUE;
}

void
fsc_strip_code_summarise (const FscStripCode *code, const FscGroupHeader *header, int plane,
                          FscCodeSummary *summary)
{
  summary->map_bytes += code->map_bytes;
  summary->cosine_bytes += header->form == FSC_FORM_DETAIL ? code->coefficient_bytes : 0;
  summary->frame_bytes += code->bytes - code->map_bytes
                          - (header->form == FSC_FORM_DETAIL ? code->coefficient_bytes : 0);
  if (plane % header->shape.channels != 0)
    return;
  summary->blocks += code->n_leaves;
  summary->map_share += code->mapped_cells * FSC_CELL_SIZE * FSC_CELL_SIZE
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
