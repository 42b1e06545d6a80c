#include "codec/file/settings.h"

#include "codec/base/limits.h"

#define FIELD(name, most)                                                                          \
  {                                                                                                \
    offsetof (FscEncodeOptions, name), most                                                        \
  }

/* In the order of their bits in the mask. Each is an int; a flag is its bit alone. */
static const struct
{
  gsize offset;
  int most;
} fields[] = {
  FIELD (target.kind, FSC_TARGET_STEP),
  FIELD (detail, TRUE),
  FIELD (bounded, TRUE),
  FIELD (max_error, G_MAXUINT16),
  FIELD (without_maps, TRUE),
  FIELD (effort, FSC_EFFORT_EXHAUSTIVE),
  FIELD (strip_metadata, TRUE),
  FIELD (preset, FSC_PRESET_CMU),
  FIELD (range, FSC_MAX_SIDE),
  FIELD (domain, FSC_MAX_SIDE),
  FIELD (step, FSC_MAX_SIDE),
  FIELD (protect.x, FSC_MAX_SIDE),
  FIELD (protect.y, FSC_MAX_SIDE),
  FIELD (protect.width, FSC_MAX_SIDE),
  FIELD (protect.height, FSC_MAX_SIDE),
  FIELD (grey_bounded, TRUE),
  FIELD (max_grey_error, G_MAXUINT8),
  FIELD (n_windows, FSC_MAX_WINDOWS),
  FIELD (batch_key, G_MAXINT32),
};

void
fsc_put_settings (GByteArray *out, const FscEncodeOptions *settings)
{
  guint mask = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    mask |= (G_STRUCT_MEMBER (int, settings, fields[i].offset) > 0) << i;
  fsc_put_number (out, mask);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (mask >> i & 1 && fields[i].most != TRUE)
      fsc_put_number (out, MIN (G_STRUCT_MEMBER (int, settings, fields[i].offset), fields[i].most));
  if (settings->target.kind != FSC_TARGET_NONE)
    fsc_put_real (out, settings->target.value);
  for (int i = 0; i < settings->n_windows; i++)
    {
      fsc_put_real (out, settings->windows[i].centre);
      fsc_put_real (out, settings->windows[i].width);
    }
}

void
fsc_take_settings (FscByteCursor *cursor, FscEncodeOptions *settings)
{
  guint mask = fsc_take_number (cursor, (1 << G_N_ELEMENTS (fields)) - 1);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    G_STRUCT_MEMBER (int, settings, fields[i].offset)
        = mask >> i & 1 && fields[i].most != TRUE ? fsc_take_number (cursor, fields[i].most)
                                                  : mask >> i & 1;
  if (settings->target.kind != FSC_TARGET_NONE)
    settings->target.value = fsc_take_real (cursor);
  for (int i = 0; i < settings->n_windows; i++)
    {
      settings->windows[i].centre = fsc_take_real (cursor);
      settings->windows[i].width = fsc_take_real (cursor);
      cursor->failed |= settings->windows[i].width <= 0;
    }
}

gboolean
fsc_settings_equal (const FscEncodeOptions *a, const FscEncodeOptions *b)
{
  g_autoptr (GByteArray) first = g_byte_array_new ();
  g_autoptr (GByteArray) second = g_byte_array_new ();

  fsc_put_settings (first, a);
  fsc_put_settings (second, b);
  return a->codec == b->codec && first->len == second->len
         && memcmp (first->data, second->data, first->len) == 0;
}
