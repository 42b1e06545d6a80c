#include "codec/archive/contents.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/file/numbers.h"

#define MOST_NAME_BYTES 4095
#define MOST_BYTES ((guint64)1 << 48)
#define PERMISSIONS 0777

FscMember *
fsc_member_new (FscMemberKind kind, char *name)
{
  FscMember member = { kind, name, .extents = g_array_new (FALSE, FALSE, sizeof (FscExtent)) };

  return g_memdup2 (&member, sizeof member);
}

void
fsc_member_free (FscMember *member)
{
  g_array_unref (member->extents);
  g_free (member->name);
  g_free (member->path);
  g_free (member);
}

guint64
fsc_member_count_blocks (const FscMember *member)
{
  guint64 size = member->size;

  for (guint i = 0; i < member->extents->len; i++)
    size -= g_array_index (member->extents, FscExtent, i).size;
  return (size + FSC_BLOCK_BYTES - 1) / FSC_BLOCK_BYTES;
}

gsize
fsc_member_visit_block (const FscMember *member, guint64 block, FscSpanFunc func, gpointer data,
                        GError **error)
{
  guint64 skip = block * FSC_BLOCK_BYTES, offset = 0;
  gsize filled = 0;

  for (guint i = 0; i <= member->extents->len && filled < FSC_BLOCK_BYTES; i++)
    {
      FscExtent next = i < member->extents->len ? g_array_index (member->extents, FscExtent, i)
                                                : (FscExtent){ member->size };
      guint64 skipped = MIN (skip, next.offset - offset);
      gsize size = MIN (next.offset - offset - skipped, FSC_BLOCK_BYTES - filled);

      if (size > 0 && func && !func (offset + skipped, filled, size, data, error))
        return 0;
      skip -= skipped;
      filled += size;
      offset = next.offset + next.size;
    }
  return filled;
}

static void
put_file (GByteArray *out, const FscMember *member)
{
  guint64 end = 0;

  fsc_put_number (out, member->size);
  fsc_put_number (out, member->mode & PERMISSIONS);
  fsc_put_signed (out, member->modified_s);
  g_byte_array_append (out, member->digest, FSC_DIGEST_BYTES);
  fsc_put_number (out, member->extents->len);
  for (guint i = 0; i < member->extents->len; i++)
    {
      const FscExtent *extent = &g_array_index (member->extents, FscExtent, i);

      fsc_put_number (out, extent->offset - end);
      fsc_put_number (out, extent->size);
      fsc_put_number (out, extent->series);
      fsc_put_number (out, extent->frame);
      fsc_put_number (out, extent->raster);
      end = extent->offset + extent->size;
    }
}

GBytes *
fsc_contents_format (const GPtrArray *members)
{
  GByteArray *out = g_byte_array_new ();

  for (guint i = 0; i < members->len; i++)
    {
      const FscMember *member = members->pdata[i];

      fsc_put_number (out, member->kind);
      fsc_put_number (out, strlen (member->name));
      g_byte_array_append (out, (const guint8 *)member->name, strlen (member->name));
      if (member->kind != FSC_MEMBER_FOLDER)
        put_file (out, member);
    }
  return g_byte_array_free_to_bytes (out);
}

static void
take_file (FscByteCursor *cursor, FscMember *member)
{
  guint64 end = 0;

  member->size = fsc_take_number (cursor, MOST_BYTES);
  member->mode = fsc_take_number (cursor, PERMISSIONS);
  member->modified_s = fsc_take_signed (cursor, MOST_BYTES);
  fsc_take_bytes (cursor, member->digest, FSC_DIGEST_BYTES);
  for (int count = fsc_take_number (cursor, FSC_MAX_FRAMES); count > 0 && !cursor->failed; count--)
    {
      FscExtent extent = { end + fsc_take_number (cursor, member->size - end) };

      extent.size = fsc_take_number (cursor, member->size - extent.offset);
      extent.series = fsc_take_number (cursor, G_MAXINT);
      extent.frame = fsc_take_number (cursor, FSC_MAX_FRAMES - 1);
      extent.raster = fsc_take_number (cursor, FSC_N_RASTERS - 1);
      g_array_append_val (member->extents, extent);
      end = extent.offset + extent.size;
    }
}

static gboolean
stays_inside (const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", -1);

  for (char **part = parts; *part; part++)
    if (!**part || g_str_equal (*part, ".") || g_str_equal (*part, ".."))
      return FALSE;
  return parts[0] != NULL;
}

GPtrArray *
fsc_contents_parse (GBytes *bytes, GError **error)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_member_free);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  FscByteCursor cursor = fsc_byte_cursor_make (bytes);

  while (cursor.left > 0 && !cursor.failed)
    {
      FscMemberKind kind = fsc_take_number (&cursor, FSC_MEMBER_IMAGE);
      gsize length = fsc_take_number (&cursor, MOST_NAME_BYTES);
      FscMember *member = fsc_member_new (kind, g_malloc0 (length + 1));

      g_ptr_array_add (members, member);
      fsc_take_bytes (&cursor, member->name, length);
      if (!cursor.failed && (strlen (member->name) != length || !stays_inside (member->name)))
        {
          g_autofree char *name = g_filename_display_name (member->name);

          fsc_fail (error, FSC_ERROR_DAMAGED, "It names a file outside its own folder: %s", name);
          return NULL;
        }
      cursor.failed |= !g_hash_table_add (names, member->name);
      if (kind != FSC_MEMBER_FOLDER)
        take_file (&cursor, member);
    }
  if (!cursor.failed)
    return g_steal_pointer (&members);
  fsc_fail (error, FSC_ERROR_DAMAGED, "Its table of contents is damaged");
  return NULL;
}
