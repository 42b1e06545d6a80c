#include "codec/image/meta.h"

#include <math.h>

/* Longer than any text that DICOM allows in the attributes that are kept. */
#define MAX_TEXT_BYTES 1024

static void
keep_bytes (GBytes *bytes)
{
  if (bytes)
    g_bytes_ref (bytes);
}

/* Calls `func` for every GBytes that `meta` holds a reference to, or NULL in its place. */
static void
for_each_bytes (const FscMeta *meta, void (*func) (GBytes *bytes))
{
  func (meta->modality_lut.entries);
  func (meta->unconverted_residual);
  func (meta->header);
  func (meta->shutter.polygon);
  for (int i = 0; i < 3; i++)
    func (meta->colours.tables[i].entries);
  for (guint i = 0; i < meta->voi_luts->len; i++)
    func (g_array_index (meta->voi_luts, FscLut, i).entries);
  for (guint i = 0; i < meta->overlays->len; i++)
    func (g_array_index (meta->overlays, FscOverlayPlane, i).bits);
  for (guint i = 0; i < meta->value_mappings->len; i++)
    func (g_array_index (meta->value_mappings, FscValueMapping, i).table);
}

int
fsc_lut_look_up (const FscLut *lut, double input)
{
  gsize size;
  const guint16 *entries = g_bytes_get_data (lut->entries, &size);
  gsize last = size / sizeof *entries - 1;

  return entries[(gsize)fmin (fmax (round (input) - lut->first, 0), last)];
}

FscMeta *
fsc_meta_new (void)
{
  FscMeta *meta = g_atomic_rc_box_new0 (FscMeta);

  meta->slope = 1;
  meta->geometry.spacing_x = meta->geometry.spacing_y = 1;
  meta->windows = g_array_new (FALSE, TRUE, sizeof (FscVoi));
  meta->voi_luts = g_array_new (FALSE, TRUE, sizeof (FscLut));
  meta->lossy_steps = g_array_new (FALSE, TRUE, sizeof (FscLossyStep));
  meta->overlays = g_array_new (FALSE, TRUE, sizeof (FscOverlayPlane));
  meta->ultrasound_regions = g_array_new (FALSE, TRUE, sizeof (FscUltrasoundRegion));
  meta->value_mappings = g_array_new (FALSE, TRUE, sizeof (FscValueMapping));
  meta->grid.step_x = meta->grid.step_y = 1;
  return meta;
}

FscMeta *
fsc_meta_copy (const FscMeta *meta)
{
  if (!meta)
    return fsc_meta_new ();

  FscMeta *copy = g_atomic_rc_box_new (FscMeta);

  *copy = *meta;
  for (int i = 0; i < FSC_N_TEXTS; i++)
    copy->texts[i] = g_strdup (meta->texts[i]);
  copy->windows = g_array_copy (meta->windows);
  copy->lossy_steps = g_array_copy (meta->lossy_steps);
  copy->voi_luts = g_array_copy (meta->voi_luts);
  copy->overlays = g_array_copy (meta->overlays);
  copy->ultrasound_regions = g_array_copy (meta->ultrasound_regions);
  copy->value_mappings = g_array_copy (meta->value_mappings);
  for_each_bytes (copy, keep_bytes);
  if (copy->attributes)
    g_ptr_array_ref (copy->attributes);
  return copy;
}

FscMeta *
fsc_meta_ref (FscMeta *meta)
{
  return meta ? g_atomic_rc_box_acquire (meta) : NULL;
}

static void
meta_clear (gpointer data)
{
  FscMeta *meta = data;

  for (int i = 0; i < FSC_N_TEXTS; i++)
    g_free (meta->texts[i]);
  for_each_bytes (meta, g_bytes_unref);
  g_array_unref (meta->overlays);
  g_array_unref (meta->ultrasound_regions);
  g_array_unref (meta->value_mappings);
  g_array_unref (meta->windows);
  g_array_unref (meta->voi_luts);
  g_array_unref (meta->lossy_steps);
  g_clear_pointer (&meta->attributes, g_ptr_array_unref);
}

void
fsc_meta_unref (FscMeta *meta)
{
  if (meta)
    g_atomic_rc_box_release_full (meta, meta_clear);
}

const FscMeta *
fsc_meta_or_default (const FscMeta *meta)
{
  static FscMeta *silent;

  if (meta)
    return meta;
  if (g_once_init_enter (&silent))
    g_once_init_leave (&silent, fsc_meta_new ());
  return silent;
}

const char *
fsc_meta_get_text (const FscMeta *meta, FscText which)
{
  return meta ? meta->texts[which] : NULL;
}

void
fsc_meta_set_text (FscMeta *meta, FscText which, const char *text)
{
  char *kept = text ? g_strstrip (g_utf8_make_valid (text, strnlen (text, MAX_TEXT_BYTES))) : NULL;

  if (kept && !*kept)
    g_clear_pointer (&kept, g_free);
  g_free (meta->texts[which]);
  meta->texts[which] = kept;
}

void
fsc_meta_add_window (FscMeta *meta, FscVoi window)
{
  if (!isfinite (window.centre) || !isfinite (window.width) || window.width <= 0)
    return;
  /* DICOM's linear function is undefined below a width of 1, which fine data has all the same. */
  if (window.function == FSC_VOI_LINEAR && window.width < 1)
    window.function = FSC_VOI_LINEAR_EXACT;
  g_array_append_val (meta->windows, window);
}

void
fsc_meta_add_notice (FscMeta *meta, const char *sentence)
{
  const char *earlier = meta->texts[FSC_TEXT_NOTICE];
  g_autofree char *lines = g_strjoin ("\n", earlier ? earlier : "", sentence, NULL);

  fsc_meta_set_text (meta, FSC_TEXT_NOTICE, lines);
}

static void
forget_unconverted (FscMeta *meta)
{
  meta->unconverted = FSC_UNCONVERTED_NONE;
  meta->colour_model = NULL;
  g_clear_pointer (&meta->unconverted_residual, g_bytes_unref);
}

static void
forget_header (FscMeta *meta)
{
  meta->header_format = FSC_HEADER_NONE;
  g_clear_pointer (&meta->header, g_bytes_unref);
}

void
fsc_meta_forget_source (FscMeta *meta)
{
  g_clear_pointer (&meta->attributes, g_ptr_array_unref);
  meta->source_frame = 0;
  meta->tiling = FSC_TILING_NONE;
  forget_unconverted (meta);
  forget_header (meta);
}

void
fsc_meta_forget_grid (FscMeta *meta)
{
  for (guint i = 0; i < meta->overlays->len; i++)
    g_bytes_unref (g_array_index (meta->overlays, FscOverlayPlane, i).bits);
  g_array_set_size (meta->overlays, 0);
  g_array_set_size (meta->ultrasound_regions, 0);
  g_bytes_unref (meta->shutter.polygon);
  meta->shutter = (FscShutter){ 0 };
  meta->grid = (FscSourceGrid){ 0, 0, 1, 1 };
  meta->dimensions = (FscDimensions){ 0 };
}

char *
fsc_meta_describe_view (const FscMeta *meta)
{
  const char *side = fsc_meta_get_text (meta, FSC_TEXT_LATERALITY);
  const char *view = fsc_meta_get_text (meta, FSC_TEXT_VIEW);

  /* "U" is a part of the body that has no sides. */
  if (g_strcmp0 (side, "U") == 0)
    side = NULL;
  return side && view ? g_strjoin (" ", side, view, NULL) : g_strdup (side ? side : view);
}

gboolean
fsc_meta_has_overlays (const FscMeta *meta)
{
  for (guint i = 0; meta && i < meta->overlays->len; i++)
    if (!g_array_index (meta->overlays, FscOverlayPlane, i).is_shutter)
      return TRUE;
  return FALSE;
}

FscMeta *
fsc_meta_new_stripped (const FscMeta *meta)
{
  if (!meta)
    return NULL;

  FscMeta *stripped = fsc_meta_copy (meta);

  for (int i = FSC_FIRST_PERSONAL_TEXT; i < FSC_N_TEXTS; i++)
    fsc_meta_set_text (stripped, i, NULL);
  fsc_meta_forget_source (stripped);
  for (guint i = stripped->overlays->len; i-- > 0;)
    {
      const FscOverlayPlane *plane = &g_array_index (stripped->overlays, FscOverlayPlane, i);

      if (plane->is_shutter)
        continue;
      g_bytes_unref (plane->bits);
      g_array_remove_index (stripped->overlays, i);
    }
  return stripped;
}

FscMeta *
fsc_meta_new_derived (const FscMeta *meta, const char *how)
{
  FscMeta *derived = fsc_meta_copy (meta);
  const char *earlier = derived->texts[FSC_TEXT_DERIVATION];
  g_autofree char *history = earlier ? g_strjoin ("; ", earlier, how, NULL) : g_strdup (how);

  fsc_meta_set_text (derived, FSC_TEXT_DERIVATION, history);
  forget_unconverted (derived);
  return derived;
}

FscMeta *
fsc_meta_new_resampled (const FscMeta *meta, const FscRect *region, int width, int height,
                        const char *how)
{
  FscMeta *resampled = fsc_meta_new_derived (meta, how);
  FscGeometry *geometry = &resampled->geometry;
  double step_x = (double)region->width / width;
  double step_y = (double)region->height / height;

  /* Pixels are areas: the corner of the region stays put, and the first centre moves with it. */
  double shift_x_mm = (region->x + (step_x - 1) / 2) * geometry->spacing_x;
  double shift_y_mm = (region->y + (step_y - 1) / 2) * geometry->spacing_y;

  if (resampled->ultrasound_regions->len > 0)
    *geometry = fsc_meta_get_geometry_between (
        meta, region->x, region->y, region->x + region->width, region->y + region->height);
  if (geometry->has_position && geometry->has_orientation)
    for (int axis = 0; axis < 3; axis++)
      geometry->position[axis]
          += shift_x_mm * geometry->along_row[axis] + shift_y_mm * geometry->along_column[axis];
  if (geometry->spacing_kind != FSC_SPACING_NONE)
    {
      geometry->spacing_x *= step_x;
      geometry->spacing_y *= step_y;
    }
  if (width != region->width || height != region->height)
    resampled->padding = (FscPadding){ 0 };

  FscSourceGrid *grid = &resampled->grid;

  *grid = (FscSourceGrid){ grid->x + grid->step_x * region->x, grid->y + grid->step_y * region->y,
                           grid->step_x * step_x, grid->step_y * step_y };
  forget_header (resampled);
  return resampled;
}
