/* The syntax of a strip: the walk through its roots and their leaves, for a warp. */
#pragma once

#include "codec/fractal/bitstream/indices.h"
#include "codec/fractal/bitstream/strip.h"
#include "codec/fractal/stages/prefetch.h"

#ifdef __CUDACC__
#include "codec/fractal/bitstream/indices-writer.cuh"
#endif

typedef struct
{
  FscStripModels models;
  FscDiagonals diagonals; /* or a card's grid, while it writes */
  FscNeighbour above[FSC_CELLS_ACROSS],
      left[FSC_CELLS_ACROSS]; /* the last in each column and row of the root */
} FscWalkMemory;

typedef struct
{
  FscSyntax syntax;
  FscStripForm form;
  FscStripCode *code;
  const FscTables *tables;
  FscWalkMemory *memory;
  FscNeighbour *above; /* between rows, the last leaf in each column of cells */
} FscWalk;

/* Sets all of a walk but its coder. `above` has room for fsc_strip_form_count_cells (). */
FSC_STAGE void
fsc_walk_start (FscWalk *walk, FscStripForm form, FscStripCode *code, const FscTables *tables,
                FscWalkMemory *memory, FscNeighbour *above)
{
  walk->syntax.models = &memory->models.bits;
  walk->syntax.magnitudes = &memory->models.magnitudes;
  walk->syntax.detail = form.detail;
  walk->syntax.maps = form.maps;
  walk->syntax.references = form.references;
  walk->form = form;
  walk->code = code;
  walk->tables = tables;
  walk->memory = memory;
  walk->above = above;
#ifdef __CUDACC__
  FSC_EACH (i, (int)sizeof memory->models / 4)
    ((guint32 *)&memory->models)[i] = __ldg ((const guint32 *)&tables->priors + i);
#else
  memory->models = tables->priors;
#endif
  fsc_warp_clear (&memory->diagonals, sizeof memory->diagonals);
}

#ifdef __CUDACC__
FSC_STAGE
#else
FSC_VECTORISED static
#endif
void
fsc_walk_indices (FscWalk *walk, FscLeaf *leaf)
{
  FscSyntax *syntax = &walk->syntax;
  FscDiagonals *diagonals = &walk->memory->diagonals;
  gint32 *indices = walk->code->indices + leaf->first_index;
  gsize before = syntax->coder.position;

  if (syntax->coder.reading)
    {
      int nonzero = 0;

      fsc_indices_code (syntax, walk->tables, diagonals, leaf, indices, TRUE);
      FSC_EACH_ROLLED (i, leaf->n_indices)
        nonzero += indices[i] != 0;
      leaf->n_nonzero = fsc_warp_sum (nonzero);
    }
  else
#ifdef __CUDACC__
    fsc_indices_write (syntax, walk->tables, (guint8 *)diagonals, leaf, indices);
#else
    fsc_indices_code (syntax, walk->tables, diagonals, leaf, indices, FALSE);
#endif
  walk->code->coefficient_bytes += syntax->coder.position - before;
}

/* `above` and `left` are the neighbours at the leaf's corner. */
FSC_STAGE void
fsc_walk_leaf (FscWalk *walk, FscLeaf *leaf, FscNeighbour *above, FscNeighbour *left)
{
  FscStripCode *code = walk->code;

  walk->syntax.map_bytes = 0;
  fsc_syntax_leaf (&walk->syntax, left, above, leaf);
  code->map_bytes += walk->syntax.map_bytes;
  if (walk->syntax.coder.reading)
    {
      leaf->first_index = code->n_indices;
      code->n_indices += leaf->n_indices;
    }
  if (leaf->n_maps || leaf->motion.references)
    code->mapped_cells += fsc_count_cells (leaf->level);
  if (leaf->n_indices)
    fsc_walk_indices (walk, leaf);
  if (walk->syntax.coder.reading)
    FSC_ONCE code->leaves[code->n_leaves] = *leaf;
  code->n_leaves++;
  fsc_warp_sync ();
  FSC_EACH_ROLLED (i, 1 << (leaf->level - FSC_CELL_LEVEL))
    above[i] = left[i] = fsc_neighbour_make (leaf);
  fsc_warp_sync ();
}

/* Returns how many leaves there are. A writer takes them from `first` on. */
FSC_STAGE guint32
fsc_walk_leaves (FscWalk *walk, guint32 first, int width, int height)
{
  guint32 count = 0;

  for (int cell = 0, level = FSC_ROOT_LEVEL; cell < FSC_ROOT_CELLS;)
    {
      int x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);
      FscNeighbour *above = walk->memory->above + x / FSC_CELL_SIZE;
      FscNeighbour *left = walk->memory->left + y / FSC_CELL_SIZE;

      if (x < width && y < height)
        {
          FscLeaf leaf = { { 0 } };

          if (!walk->syntax.coder.reading)
            leaf = walk->code->leaves[first + count];
          while (level > FSC_CELL_LEVEL
                 && (x + (1 << level) > width || y + (1 << level) > height
                     || fsc_syntax_split (&walk->syntax, level, left, above, leaf.level < level)))
            level--;
          leaf.cell = cell;
          leaf.level = level;
          fsc_walk_leaf (walk, &leaf, above, left);
          count++;
        }
      cell += fsc_count_cells (level);
      while (level < FSC_ROOT_LEVEL && cell % fsc_count_cells (level + 1) == 0)
        level++;
    }
  return count;
}

/* The roots go in order. A reader needs room for a root's worth of leaves and indices. */
FSC_STAGE void
fsc_walk_root (FscWalk *walk, int index)
{
  int columns = fsc_divide_up (walk->form.width, FSC_ROOT_SIZE), column = index % columns,
      row = index / columns;
  FscNeighbour *above = walk->above + (gssize)column * FSC_CELLS_ACROSS,
               none = { { 0 }, FSC_ROOT_LEVEL };
  FscRoot *root = &walk->code->roots[index];
  FscRoot own = { walk->syntax.coder.reading ? (guint32)walk->code->n_leaves : root->first };

  if (!walk->syntax.coder.reading)
    fsc_root_prefetch (*root, walk->code->leaves, walk->code->indices);
  FSC_EACH (i, FSC_CELLS_ACROSS)
    {
      walk->memory->above[i] = row > 0 ? above[i] : none;
      if (column == 0)
        walk->memory->left[i] = none;
    }
  fsc_warp_sync ();
  own.count = fsc_walk_leaves (walk, own.first, walk->form.width - column * FSC_ROOT_SIZE,
                               walk->form.height - row * FSC_ROOT_SIZE);
  FSC_EACH (i, FSC_CELLS_ACROSS)
    above[i] = walk->memory->above[i];
  if (walk->syntax.coder.reading)
    FSC_ONCE *root = own;
}
