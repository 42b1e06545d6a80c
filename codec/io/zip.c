#include "codec/io/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>

#include "codec/io/format.h"
#include "codec/io/walk.h"

#define MAGIC "PK\3\4"
#define BLOCK_BYTES (1 << 16)

typedef struct archive Zip;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Zip, archive_read_free)

gboolean
fsc_zip_sniff (const guint8 *head, gsize size)
{
  return size >= strlen (MAGIC) && memcmp (head, MAGIC, strlen (MAGIC)) == 0;
}

gboolean
fsc_is_zip (const char *path)
{
  guint8 head[FSC_HEAD_BYTES];

  return fsc_zip_sniff (head, fsc_read_head (path, head));
}

static void
member_clear (gpointer data)
{
  FscZipMember *member = data;

  g_free (member->name);
  g_bytes_unref (member->bytes);
  g_clear_error (&member->error);
}

static gboolean
fail_zip (Zip *zip, GError **error)
{
  const char *cause = archive_error_string (zip);
  g_autofree char *text = g_utf8_make_valid (cause ? cause : "it is cut short or damaged", -1);

  return fsc_fail (error, FSC_ERROR_DAMAGED, "Cannot unpack the zip: %s", g_strchomp (text));
}

static GBytes *
read_member (Zip *zip, struct archive_entry *entry, GError **error)
{
  gsize size = archive_entry_size (entry);

  if (archive_entry_is_encrypted (entry))
    {
      fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                "The zip is encrypted: unpack it with its password first");
      return NULL;
    }

  /* Asking for a byte more reaches the checksum, and shows a member that is longer than it says. */
  g_autofree guint8 *data = fsc_allocate (size + 1, error);

  if (!data)
    return NULL;
  if (archive_read_data (zip, data, size + 1) == (la_ssize_t)size)
    return g_bytes_new_take (g_steal_pointer (&data), size);
  fail_zip (zip, error);
  return NULL;
}

static void
add_member (Zip *zip, struct archive_entry *entry, const char *path, GArray *members)
{
  const char *given = archive_entry_pathname (entry);
  g_autofree char *name = given ? g_strdup (given) : g_strdup_printf ("file %u", members->len + 1);
  g_autofree char *base = g_path_get_basename (name);

  if (archive_entry_filetype (entry) != AE_IFREG || g_ascii_strcasecmp (base, "DICOMDIR") == 0)
    return;

  FscZipMember member = { g_build_filename (path, name, NULL) };

  member.bytes = read_member (zip, entry, &member.error);
  fsc_error_name_file (&member.error, member.name);
  g_array_append_val (members, member);
}

/* Only the central directory says what a zip should hold, so one that has lost it is refused. */
static gboolean
read_members (const char *path, GArray *members, const FscProgress *progress, GError **error)
{
  g_autoptr (Zip) zip = archive_read_new ();
  struct archive_entry *entry;
  guint64 total = 0;

  archive_read_support_format_zip_seekable (zip);
  if (archive_read_open_filename (zip, path, BLOCK_BYTES) != ARCHIVE_OK)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The zip is cut short or damaged: it has no list of its files");
  for (int count = 1, status; (status = archive_read_next_header (zip, &entry)) != ARCHIVE_EOF;
       count++)
    {
      if (status < ARCHIVE_WARN)
        return fail_zip (zip, error);
      total += MIN ((guint64)archive_entry_size (entry), FSC_ZIP_MAX_BYTES + 1);
      if (total > FSC_ZIP_MAX_BYTES || count > FSC_ZIP_MAX_FILES)
        return fsc_fail (
            error, FSC_ERROR_LIMIT,
            "The zip is beyond the limit of %d files and %d GiB unpacked: unpack it first",
            FSC_ZIP_MAX_FILES, (int)(FSC_ZIP_MAX_BYTES >> 30));
      if (!fsc_progress_report (progress, 0, error))
        return FALSE;
      add_member (zip, entry, path, members);
    }
  return TRUE;
}

static int
compare_members (gconstpointer a, gconstpointer b)
{
  return fsc_compare_naturally (((const FscZipMember *)a)->name, ((const FscZipMember *)b)->name);
}

GArray *
fsc_zip_unpack (const char *path, const FscProgress *progress, GError **error)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (FscZipMember));

  g_array_set_clear_func (members, member_clear);
  if (!read_members (path, members, progress, error))
    {
      fsc_error_name_file (error, path);
      return NULL;
    }
  g_array_sort (members, compare_members);
  return g_steal_pointer (&members);
}
