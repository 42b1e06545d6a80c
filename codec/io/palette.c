#include "codec/io/palette.h"

#include "codec/image/stored.h"

void
fsc_palette_describe (FscFileLayout *layout, const FscColours *colours, int count,
                      const guint8 *alphas, int n_alphas)
{
  FscPaletteEntry entries[FSC_PALETTE_SIZE];
  gboolean is_plain_grey = TRUE;

  for (int i = 0; i < count; i++)
    {
      memcpy (entries[i].rgb, colours->rgb[i], sizeof entries[i].rgb);
      entries[i].alpha = i < n_alphas ? alphas[i] : G_MAXUINT8;
      is_plain_grey
          &= memcmp (&entries[i], &(FscPaletteEntry){ { i, i, i }, G_MAXUINT8 }, sizeof *entries)
             == 0;
    }
  if (is_plain_grey)
    return;

  FscMeta *meta = fsc_file_layout_get_meta (layout);

  meta->unconverted = FSC_UNCONVERTED_INDICES;
  meta->header_format = FSC_HEADER_PALETTE;
  meta->header = g_bytes_new (entries, count * sizeof *entries);
}

gboolean
fsc_palette_apply (const FscFileLayout *layout, const FscColours *colours, FscImage *image,
                   GError **error)
{
  const FscMeta *meta = layout->metas->len > 0 ? layout->metas->pdata[0] : NULL;

  if (meta && meta->unconverted == FSC_UNCONVERTED_INDICES
      && !fsc_image_keep_unconverted (image, 1, 8, FALSE, error))
    return FALSE;
  fsc_colours_apply (colours, image);
  return TRUE;
}

int
fsc_palette_get_entries (const FscMeta *meta, const FscPaletteEntry **entries)
{
  gsize size = 0;

  *entries = NULL;
  if (meta && meta->header_format == FSC_HEADER_PALETTE
      && meta->unconverted == FSC_UNCONVERTED_INDICES)
    *entries = g_bytes_get_data (meta->header, &size);
  return MIN (size / sizeof **entries, FSC_PALETTE_SIZE);
}
