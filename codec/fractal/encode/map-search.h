/* The search for maps within a slice. Every domain and range is compared as 4x4 box means, so that
 * a leaf of any size costs the same; only the winner is fitted pixel by pixel. */
#pragma once

#include "codec/fractal/encode/residual.h"

/* A flatter domain is mostly rounding. */
#define FSC_MAX_CONTRAST 64.0F

/* Each way, in a patch of domains. */
#define FSC_PATCH_BOXES (FSC_PATCH_PLACES + 3)

/* Rows of domains that are tried together share the sums along their boxes. With several ranges
 * to try, that saves too little for the longer code. */
#define FSC_ROWS_AT_ONCE (FSC_WARP_SIZE == 2 * FSC_PATCH_PLACES ? 4 : 1)

/* 4x4 boxes are compared by their polynomial terms, from the degree each way. The mean, the slopes
 * and their product are left out, as a map leaves them out. A flip only changes the signs of odd
 * degrees, so two sums of products serve all eight isometries. */
typedef float FscBoxTerms[4][4];

/* What the subwarps share. */
struct FscMapSearch
{
  FscBoxTerms ranges[FSC_SUBWARPS];                      /* each over its squared norm */
  float boxes[2][FSC_PATCH_BOXES * FSC_PATCH_BOXES + 7]; /* half the banks apart */
  int level;                                             /* of the boxes, or 0 */
};

/* The mean of a box, in steps; 0 where it leaves the tile. A large box is sampled. */
FSC_STAGE float
fsc_map_search_average (const FscRootJob *job, const gint32 *canvas, int x, int y, int pitch)
{
  int samples = MIN (pitch, 4), gap = pitch / samples, width = job->batch->width, sum = 0;

  if (fsc_root_tile_holds (job, x, y, pitch))
    for (int v = 0; v < samples; v++)
      for (int u = 0; u < samples; u++)
        {
          const gint32 *at = canvas + (gsize)(y + v * gap + (u & (gap - 1))) * width
                             + (x + u * gap + (v & (gap - 1)));

          sum += fsc_load_either (job->deciding, at);
        }
  return sum * (job->inverse_step / (samples * samples));
}

/* Fills the boxes of one level from a canvas. */
FSC_STAGE void
fsc_map_search_prepare (const FscRootJob *job, const gint32 *canvas, int level)
{
  const int boxes = FSC_PATCH_BOXES * FSC_PATCH_BOXES, pitch = 1 << (level - 1);

  FSC_ROLLED
  for (int patch = 0; patch < 2; patch++)
    {
      int left, top;

      fsc_patch_locate (patch, level, job->left, job->top, &left, &top);
      FSC_ROLLED
      for (int first = 0; first < boxes; first += FSC_FULL_WARP_SIZE)
        {
          int i = first + fsc_full_warp_rank ();

          if (i < boxes)
            job->search->boxes[patch][i]
                = fsc_map_search_average (job, canvas, left + i % FSC_PATCH_BOXES * pitch,
                                          top + i / FSC_PATCH_BOXES * pitch, pitch);
        }
    }
}

/* Four values into their terms of degree 0 to 3, `way` apart. */
FSC_STAGE void
fsc_box_terms_from_line (float a, float b, float c, float d, float *terms, gssize way)
{
  terms[0] = (a + d) + (b + c);
  terms[way] = 3 * (a - d) + (b - c);
  terms[2 * way] = (a + d) - (b + c);
  terms[3 * way] = (a - d) - 3 * (b - c);
}

FSC_STAGE void
fsc_box_terms_make (const float *boxes, gssize stride, FscBoxTerms terms)
{
  FscBoxTerms rows;

  FSC_UNROLL
  for (int y = 0; y < 4; y++, boxes += stride)
    fsc_box_terms_from_line (boxes[0], boxes[1], boxes[2], boxes[3], rows[y], 1);
  FSC_UNROLL
  for (int u = 0; u < 4; u++)
    fsc_box_terms_from_line (rows[0][u], rows[1][u], rows[2][u], rows[3][u], (float *)terms + u, 4);
}

/* The inverse of a term's squared norm, by which of its degrees are odd. */
FSC_STAGE float
fsc_box_terms_get_weight (int u, int v)
{
  return (u % 2 ? 0.05F : 0.25F) * (v % 2 ? 0.05F : 0.25F);
}

/* Of the three terms whose degrees are odd as `u` and `v` are. */
FSC_STAGE float
fsc_box_terms_multiply (const float *a, const float *b, gboolean transposed, int u, int v)
{
  int along = transposed ? 8 : 2, down = transposed ? 2 : 8;

  a += 4 * v + u;
  b += transposed ? 4 * u + v : 4 * v + u;
  return a[2] * b[along] + a[8] * b[down] + a[10] * b[10];
}

FSC_STAGE float
fsc_box_terms_get_energy (const float *terms)
{
  float energy = 0;

  FSC_UNROLL
  for (int i = 0; i < 4; i++)
    energy += fsc_box_terms_get_weight (i % 2, i / 2)
              * fsc_box_terms_multiply (terms, terms, FALSE, i % 2, i / 2);
  return energy;
}

/* The size of the product of a range and a domain in one isometry. */
FSC_STAGE float
fsc_box_terms_match (const float *range, const float *domain, int isometry)
{
  float sum = 0;

  FSC_UNROLL
  for (int i = 0; i < 4; i++)
    sum += ((i & isometry) == 1 || (i & isometry) == 2 ? -1 : 1)
           * fsc_box_terms_multiply (range, domain, isometry & 4, i % 2, i / 2);
  return fabsf (sum);
}

/* The same in the best of four flips. */
FSC_STAGE float
fsc_box_terms_match_flips (const float *range, const float *domain, gboolean transposed)
{
  float even = fsc_box_terms_multiply (range, domain, transposed, 0, 0);
  float across = fsc_box_terms_multiply (range, domain, transposed, 1, 0);
  float down = fsc_box_terms_multiply (range, domain, transposed, 0, 1);
  float odd = fsc_box_terms_multiply (range, domain, transposed, 1, 1);

  return fmaxf (fabsf (even + odd) + fabsf (across + down),
                fabsf (even - odd) + fabsf (across - down));
}

/* Makes the residual this subwarp's range. Returns its energy, as it counts in the leaf. */
FSC_STAGE float
fsc_map_search_set_range (const FscRootJob *job, int level)
{
  int pitch = 1 << (level - 2);
  float *means = level == FSC_CELL_LEVEL ? job->memory->spectrum : job->memory->float_scratch;
  FscBoxTerms terms;

  FSC_EACH (i, level == FSC_CELL_LEVEL ? 0 : 16)
    {
      const float *box
          = job->memory->spectrum + ((gssize)(i / 4 * pitch) << level) + (gssize)(i % 4) * pitch;
      float sum = 0;

      for (int v = 0; v < pitch; v++)
        for (int u = 0; u < pitch; u++)
          sum += box[(v << level) + u];
      means[i] = sum / (pitch * pitch);
    }
  fsc_warp_sync ();
  fsc_box_terms_make (means, 4, terms);
  fsc_warp_sync ();
  FSC_ONCE
  {
    FSC_UNROLL
    for (int i = 0; i < 16; i++)
      job->search->ranges[fsc_subwarp_index ()][i / 4][i % 4]
          = terms[i / 4][i % 4] * fsc_box_terms_get_weight (i % 4, i / 4);
  }
  return fsc_box_terms_get_energy ((float *)terms) * pitch * pitch;
}

FSC_STAGE void
fsc_map_search_get_domain (const FscRootJob *job, int patch, int row, int column, FscBoxTerms terms)
{
  fsc_box_terms_make (job->search->boxes[patch] + (gssize)row * FSC_PATCH_BOXES + column,
                      FSC_PATCH_BOXES, terms);
}

/* Tries a domain on the ranges that `asking` has a bit for. A key is what a domain would save:
 * positive floats order as their bits do, whose lowest can name the place. */
FSC_STAGE void
fsc_map_search_try (const FscRootJob *job, guint asking, int patch, int row, int column,
                    int allowed, int *keys)
{
  const int places = 2 * FSC_PATCH_PLACES * FSC_PATCH_PLACES;
  int place = (patch * FSC_PATCH_PLACES + row) * FSC_PATCH_PLACES + column;
  FscBoxTerms domain;

  fsc_map_search_get_domain (job, patch, row, column, domain);

  float energy = fsc_box_terms_get_energy ((float *)domain) + 1e-4F,
        inverse = fsc_divide_roughly (1, energy);

  FSC_UNROLL
  for (int i = 0; i < FSC_SUBWARPS; i++)
    if (FSC_SUBWARPS == 1 || asking >> i * FSC_WARP_SIZE & 1)
      {
        const float *range = (float *)job->search->ranges[i];
        float dot = fmaxf (fsc_box_terms_match_flips (range, (float *)domain, FALSE),
                           fsc_box_terms_match_flips (range, (float *)domain, TRUE));
        float contrast = fminf (dot * inverse, FSC_MAX_CONTRAST);
        int key = (fsc_float_to_bits (contrast * (2 * dot - contrast * energy)) & -places) | place;

        keys[i] = MAX (keys[i], key & -allowed);
      }
}

/* Tries FSC_ROWS_AT_ONCE rows of a patch, from `first` on. On a card half a warp takes each patch.
 */
FSC_STAGE void
fsc_map_search_try_rows (const FscRootJob *job, guint asking, int patch, int first, int *keys,
                         int level)
{
  int pitch = 1 << (level - 1), left, top;

  fsc_patch_locate (patch, level, job->left, job->top, &left, &top);
  top += first * pitch;
  if (!fsc_full_warp_ballot (top + (FSC_ROWS_AT_ONCE - 1) * pitch >= job->tile.top
                             && top + 4 * pitch <= job->tile.bottom))
    return;
  FSC_ROLLED
  for (int i = 0; i < FSC_PATCH_PLACES; i += FSC_FULL_WARP_SIZE)
    {
      int column = i + fsc_full_warp_rank () % FSC_PATCH_PLACES;

      FSC_UNROLL
      for (int row = 0; row < FSC_ROWS_AT_ONCE; row++)
        fsc_map_search_try (
            job, asking, patch, first + row, column,
            fsc_root_tile_holds (job, left + column * pitch, top + row * pitch, 4 * pitch), keys);
    }
}

FSC_STAGE int
fsc_map_search_find_sized (const FscRootJob *job, const gint32 *canvas, guint asking, int level)
{
  const int places = 2 * FSC_PATCH_PLACES * FSC_PATCH_PLACES;
  const FscRootJob own = *job;
  int keys[FSC_SUBWARPS] = { 0 }, key = 0, best = 0;

  if (job->search->level != level)
    fsc_map_search_prepare (job, canvas, level);
  fsc_full_warp_sync ();
  if (fsc_full_warp_rank () == 0)
    job->search->level = level;
  FSC_ROLLED
  for (int row = 0; row < FSC_PATCH_PLACES; row += FSC_ROWS_AT_ONCE)
    for (int i = 0; i < 2; i += FSC_FULL_WARP_SIZE)
      fsc_map_search_try_rows (&own, asking, i + fsc_full_warp_rank () / FSC_PATCH_PLACES, row,
                               keys, level);
  FSC_UNROLL
  for (int i = 0; i < FSC_SUBWARPS; i++)
    {
      int greatest = fsc_full_warp_max (keys[i]);

      key = i == fsc_subwarp_index () ? greatest : key;
    }

  int place = key & (places - 1);
  FscBoxTerms domain;

  fsc_map_search_get_domain (job, place / (places / 2), place / FSC_PATCH_PLACES % FSC_PATCH_PLACES,
                             place % FSC_PATCH_PLACES, domain);
  FSC_UNROLL
  for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
    {
      float dot = fsc_box_terms_match ((float *)job->search->ranges[fsc_subwarp_index ()],
                                       (float *)domain, isometry);

      best = MAX (best, (fsc_float_to_bits (dot) & -FSC_ISOMETRIES) | isometry);
    }
  fsc_full_warp_sync ();
  return key ? place * FSC_ISOMETRIES + (best & (FSC_ISOMETRIES - 1)) : -1;
}

/* The domain that matches this subwarp's range best, or -1. The full warp searches, for the
 * subwarps that are `asking`. */
FSC_ROUTINE int
fsc_map_search_find (const FscRootJob *job, const gint32 *canvas, guint asking, int level)
{
  return FSC_WITH_LEVEL (MIN (level, FSC_MAX_MAP_LEVEL), fsc_map_search_find_sized, job, canvas,
                         asking);
}
