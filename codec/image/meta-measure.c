/* What stored values and distances in pixels stand for. */
#include <math.h>

#include "codec/image/meta.h"

double
fsc_meta_rescale (const FscMeta *meta, double stored)
{
  if (!meta)
    return stored;
  if (meta->modality_lut.entries)
    return fsc_lut_look_up (&meta->modality_lut, stored);
  return meta->slope * stored + meta->intercept;
}

double
fsc_meta_rescale_sample (const FscMeta *meta, double sample)
{
  return meta ? fsc_meta_rescale (meta, fsc_quantiser_restore (&meta->quantiser, sample)) : sample;
}

gboolean
fsc_meta_has_rescale_of (const FscMeta *meta, const FscMeta *other)
{
  const FscMeta *a = fsc_meta_or_default (meta), *b = fsc_meta_or_default (other);

  if (!a->modality_lut.entries || !b->modality_lut.entries)
    return a->modality_lut.entries == b->modality_lut.entries && a->slope == b->slope
           && a->intercept == b->intercept;
  return a->modality_lut.first == b->modality_lut.first
         && g_bytes_equal (a->modality_lut.entries, b->modality_lut.entries);
}

static double
map_value (const FscValueMapping *mapping, double stored)
{
  if (!mapping->table)
    return mapping->slope * stored + mapping->intercept;

  gsize size;
  const double *table = g_bytes_get_data (mapping->table, &size);
  gsize last = size / sizeof *table - 1;

  return table[(gsize)fmin (round (stored - mapping->first), last)];
}

double
fsc_meta_get_real_value (const FscMeta *meta, double stored, const char **units)
{
  meta = fsc_meta_or_default (meta);
  for (guint i = 0; i < meta->value_mappings->len; i++)
    {
      const FscValueMapping *mapping = &g_array_index (meta->value_mappings, FscValueMapping, i);

      if (stored >= mapping->first && stored <= mapping->last)
        {
          *units = *mapping->units ? mapping->units : NULL;
          return map_value (mapping, stored);
        }
    }
  *units = meta->suv_factor > 0 ? "SUVbw" : meta->texts[FSC_TEXT_UNITS];
  return fsc_meta_rescale (meta, stored) * (meta->suv_factor > 0 ? meta->suv_factor : 1);
}

static gboolean
region_holds (const FscUltrasoundRegion *region, const FscSourceGrid *grid, double x, double y)
{
  const double slack = 1e-6; /* for the rounding of a scaled grid */

  x = grid->x + grid->step_x * x - region->place.x;
  y = grid->y + grid->step_y * y - region->place.y;
  return x >= -slack && y >= -slack && x <= region->place.width + slack
         && y <= region->place.height + slack;
}

static gint64
get_area (const FscUltrasoundRegion *region)
{
  return (gint64)region->place.width * region->place.height;
}

FscGeometry
fsc_meta_get_geometry_between (const FscMeta *meta, double x0, double y0, double x1, double y1)
{
  meta = fsc_meta_or_default (meta);

  FscGeometry geometry = meta->geometry;
  const FscUltrasoundRegion *smallest = NULL;

  if (meta->ultrasound_regions->len == 0)
    return geometry;

  /* An inset lies over the region round it. */
  for (guint i = 0; i < meta->ultrasound_regions->len; i++)
    {
      const FscUltrasoundRegion *region
          = &g_array_index (meta->ultrasound_regions, FscUltrasoundRegion, i);

      if (region_holds (region, &meta->grid, x0, y0) && region_holds (region, &meta->grid, x1, y1)
          && (!smallest || get_area (region) < get_area (smallest)))
        smallest = region;
    }
  if (!smallest
      || !fsc_geometry_set_spacing (&geometry, FSC_SPACING_PATIENT,
                                    smallest->spacing_x * meta->grid.step_x,
                                    smallest->spacing_y * meta->grid.step_y))
    fsc_geometry_set_spacing (&geometry, FSC_SPACING_NONE, 1, 1);
  return geometry;
}
