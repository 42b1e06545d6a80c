/* What the members of an exact archive are decoded for: files, a comparison, or a viewer. */
#include "codec/archive/exact-private.h"

#include "codec/archive/source-tree.h"
#include "codec/backend/attempt.h"
#include "codec/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define UNPACKING_SHARE 0.9
#define MAX_NAMED_FILES 8

static void
set_path (FscMember *member, char *path)
{
  g_free (member->path);
  member->path = path;
}

static gboolean
fail_to_write (const FscMember *member, int number, GError **error)
{
  fsc_fail_with_errno (error, member->name, number);
  g_prefix_error (error, "Cannot write ");
  return FALSE;
}

/* The temporary folder is new and holds no links, so that a name without ".." stays inside it. */
static gboolean
create_member (FscMember *member, const char *temporary, GError **error)
{
  set_path (member, g_build_filename (temporary, member->name, NULL));

  g_autofree char *folder = member->kind == FSC_MEMBER_FOLDER ? g_strdup (member->path)
                                                              : g_path_get_dirname (member->path);

  if (g_mkdir_with_parents (folder, 0777) != 0)
    return fail_to_write (member, errno, error);
  if (member->kind == FSC_MEMBER_FOLDER)
    return TRUE;

  int descriptor = g_open (member->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           member->mode | S_IRUSR | S_IWUSR);

  return (descriptor >= 0 && close (descriptor) == 0) || fail_to_write (member, errno, error);
}

static gboolean
write_span (guint index, guint64 offset, const void *bytes, gsize size, gpointer members,
            GError **error)
{
  const FscMember *member = g_ptr_array_index ((GPtrArray *)members, index);
  int descriptor = g_open (member->path, O_WRONLY | O_CLOEXEC, 0);
  gssize count = descriptor < 0 ? -1 : 0;

  for (gsize done = 0; done < size && count >= 0; done += count)
    count = pwrite (descriptor, (const guint8 *)bytes + done, size - done, offset + done);

  int number = count < 0 ? errno : 0;

  if (descriptor >= 0 && close (descriptor) != 0)
    number = errno;
  return number == 0 || fail_to_write (member, number, error);
}

/* The file was created under the umask, with its owner's permissions added. */
static gboolean
finish_member (int index, gpointer members, GError **error)
{
  const FscMember *member = g_ptr_array_index ((GPtrArray *)members, index);
  struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { member->modified_s } };
  GStatBuf status;

  if (member->kind == FSC_MEMBER_FOLDER || !member->path)
    return TRUE;

  int descriptor = g_open (member->path, O_RDONLY | O_CLOEXEC, 0);

  if (descriptor < 0)
    return fail_to_write (member, errno, error);

  /* Some file systems keep neither. */
  futimens (descriptor, times);
  if (fstat (descriptor, &status) == 0)
    fchmod (descriptor, status.st_mode & (member->mode | S_IRUSR));

  int number = fsync (descriptor) == 0 || errno == EINVAL ? 0 : errno;

  close (descriptor);
  return number == 0 || fail_to_write (member, number, error);
}

/* Sets `differing` for each file whose path has another SHA-256 than the recorded one. */
static gboolean
compare_digests (const FscExact *exact, int *differing, const FscProgress *progress, GError **error)
{
  g_autoptr (FscSources) sources = fsc_source_tree_digest (exact->members, exact->context->threads);
  GBytes *digests = fsc_sources_finish (sources, progress, error);
  const guint8 *digest = digests ? g_bytes_get_data (digests, NULL) : NULL;

  for (guint i = 0; digest && i < exact->members->len; i++)
    {
      const FscMember *member = exact->members->pdata[i];

      if (member->kind == FSC_MEMBER_FOLDER || !member->path)
        continue;
      differing[i] |= memcmp (digest, member->digest, FSC_DIGEST_BYTES) != 0;
      digest += FSC_DIGEST_BYTES;
    }
  return digests != NULL;
}

static gboolean
drop_damaged (FscExact *exact, const int *damaged, GPtrArray *lost, GError **error)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < exact->members->len; i++)
    {
      FscMember *member = exact->members->pdata[i];

      if (!damaged[i])
        continue;
      g_ptr_array_add (lost ? lost : own, g_filename_display_name (member->name));
      if (g_unlink (member->path) != 0)
        return fail_to_write (member, errno, error);
      set_path (member, NULL);
    }
  return own->len == 0
         || fsc_fail (
             error, FSC_ERROR_DAMAGED,
             "The archive is damaged: %u of its %d files cannot be restored, the first of them %s",
             own->len, exact->report.files, (char *)own->pdata[0]);
}

/* Nothing shows who wrote a file of a used folder, and it may be the only copy. So one is replaced
 * only by its equal. */
static gboolean
check_replaced (FscExact *exact, const char *folder, const FscProgress *progress, GError **error)
{
  const GPtrArray *members = exact->members;
  g_autofree int *differing = g_new0 (int, members->len + 1);
  const FscMember *first = NULL;
  int count = 0;

  for (guint i = 0; i < members->len; i++)
    {
      FscMember *member = members->pdata[i];
      g_autofree char *place = g_build_filename (folder, member->name, NULL);

      set_path (member,
                g_file_test (place, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&place) : NULL);
    }
  if (!compare_digests (exact, differing, progress, error))
    return FALSE;
  for (guint i = 0; i < members->len; i++)
    if (differing[i] && count++ == 0)
      first = members->pdata[i];
  if (!first)
    return TRUE;

  g_autofree char *name = g_filename_display_name (first->path);
  g_autofree char *others
      = count > 1 ? g_strdup_printf (", as would %d more", count - 1) : g_strdup ("");

  return fsc_fail (error, FSC_ERROR_REQUEST,
                   "%s differs from the archive's file of that name, and would be lost%s. Move or "
                   "delete what differs, or choose another folder",
                   name, others);
}

static void
note_foreign_files (FscExact *exact, const char *folder)
{
  g_autoptr (GPtrArray) present
      = fsc_source_tree_list ((const char *[]){ folder, NULL }, NULL, NULL);
  g_autoptr (GHashTable) own = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) notice
      = g_string_new ("The folder also holds what is not the archive's, which was left as it is");
  int count = 0;

  for (guint i = 0; i < exact->members->len; i++)
    g_hash_table_add (own, ((FscMember *)exact->members->pdata[i])->name);
  for (guint i = 0; present && i < present->len; i++)
    {
      const FscMember *file = present->pdata[i];
      g_autofree char *name = g_filename_display_name (file->name);

      if (file->kind != FSC_MEMBER_FOLDER && !g_hash_table_contains (own, file->name)
          && ++count <= MAX_NAMED_FILES)
        g_string_append_printf (notice, "%s %s", count > 1 ? "," : ":", name);
    }

  /* What cannot be listed, such as a pipe, is in no archive. */
  if (count > 0 || !present)
    g_ptr_array_add (exact->report.notices,
                     g_strconcat (notice->str, count > MAX_NAMED_FILES ? " and more." : ".", NULL));
}

gboolean
fsc_exact_restore (FscExact *exact, const char *folder, FscOverwrite overwrite, GPtrArray *lost,
                   const FscProgress *progress, GError **error)
{
  GPtrArray *members = exact->members;
  g_autofree int *damaged = g_new0 (int, members->len + 1);
  g_autoptr (FscAtomicFile) temporary = fsc_atomic_file_new_folder (folder, overwrite, error);
  FscProgress part = fsc_progress_part (progress, 0, UNPACKING_SHARE);
  FscProgress at_start = fsc_progress_part (progress, 0, 0);

  if (!temporary || !check_replaced (exact, folder, &at_start, error))
    return FALSE;
  for (guint i = 0; i < members->len; i++)
    if (!create_member (members->pdata[i], fsc_atomic_file_get_temporary_path (temporary), error))
      return FALSE;
  if (!fsc_exact_unpack (exact, FALSE, write_span, members, damaged, &part, error)
      || !compare_digests (exact, damaged, progress, error)
      || !drop_damaged (exact, damaged, lost, error)
      || !fsc_attempt_each (exact->context->threads, members->len, finish_member, members, error)
      || !fsc_progress_report (progress, 1, error) || !fsc_atomic_file_commit (temporary, error))
    return FALSE;
  if (overwrite == FSC_OVERWRITE_ALLOWED)
    note_foreign_files (exact, folder);
  return TRUE;
}

typedef struct
{
  const GPtrArray *members;
  int *differing;
} Comparison;

static gboolean
compare_span (guint index, guint64 offset, const void *bytes, gsize size, gpointer data,
              GError **error)
{
  const Comparison *comparison = data;
  const FscMember *member = comparison->members->pdata[index];

  if (!member->path)
    return TRUE;

  g_autofree void *theirs = fsc_host_allocate (size, error);

  if (!theirs || !fsc_file_read_at (member->path, offset, theirs, size, error))
    return FALSE;
  if (memcmp (theirs, bytes, size) != 0)
    g_atomic_int_set (&comparison->differing[index], TRUE);
  return TRUE;
}

static void
add_fault (GPtrArray *faults, const FscMember *member, const char *what)
{
  g_autofree char *name = g_filename_display_name (member->name);

  g_ptr_array_add (faults, g_strdup_printf ("%s %s", name, what));
}

/* Gives each member the path of the source of its name and size, and names what is left of either.
 */
static gboolean
match_sources (FscExact *exact, const char *const *paths, GPtrArray *faults, GError **error)
{
  g_autoptr (GPtrArray) sources = fsc_source_tree_list (paths, NULL, error);
  g_autoptr (GHashTable) left = g_hash_table_new (g_str_hash, g_str_equal);

  if (!sources)
    return FALSE;
  for (guint i = 0; i < sources->len; i++)
    g_hash_table_insert (left, ((FscMember *)sources->pdata[i])->name, sources->pdata[i]);
  for (guint i = 0; i < exact->members->len; i++)
    {
      FscMember *member = exact->members->pdata[i];
      const FscMember *source = g_hash_table_lookup (left, member->name);

      g_hash_table_remove (left, member->name);
      if (!source)
        add_fault (faults, member, "is not in the source");
      else if (source->size != member->size
               || (source->kind == FSC_MEMBER_FOLDER) != (member->kind == FSC_MEMBER_FOLDER))
        add_fault (faults, member, "differs from the source");
      else
        set_path (member, g_strdup (source->path));
    }
  for (guint i = 0; i < sources->len; i++)
    {
      const FscMember *source = sources->pdata[i];

      if (source->kind != FSC_MEMBER_FOLDER && g_hash_table_contains (left, source->name)
          && !fsc_paths_are_one_file (source->path, exact->reader->path))
        add_fault (faults, source, "is not in the archive");
    }
  return TRUE;
}

gboolean
fsc_exact_verify (FscExact *exact, const char *const *paths, GPtrArray *faults,
                  const FscProgress *progress, GError **error)
{
  const GPtrArray *members = exact->members;
  g_autofree int *damaged = g_new0 (int, members->len + 1);
  g_autofree int *differing = g_new0 (int, members->len + 1);
  FscProgress part = fsc_progress_part (progress, 0, UNPACKING_SHARE);

  for (guint i = 0; i < exact->report.notices->len; i++)
    g_ptr_array_add (faults, g_strdup (exact->report.notices->pdata[i]));
  for (guint i = 0; i < members->len; i++)
    set_path (members->pdata[i], NULL);
  if ((paths && !match_sources (exact, paths, faults, error))
      || !fsc_exact_unpack (exact, FALSE, compare_span, &(Comparison){ members, differing },
                            damaged, &part, error)
      || !compare_digests (exact, differing, progress, error))
    return FALSE;
  for (guint i = 0; i < members->len; i++)
    if (damaged[i] || differing[i])
      add_fault (faults, members->pdata[i],
                 damaged[i] ? "is damaged, and cannot be restored" : "differs from the source");
  return fsc_progress_report (progress, 1, error);
}

static gboolean
copy_span (guint index, guint64 offset, const void *bytes, gsize size, gpointer images,
           GError **error)
{
  memcpy ((guint8 *)g_ptr_array_index ((GPtrArray *)images, index) + offset, bytes, size);
  return TRUE;
}

static void
add_failure (const FscExact *exact, FscCatalogue *catalogue, const char *what)
{
  FscFailure failure = { g_strdup (exact->reader->path) };

  fsc_fail (&failure.error, FSC_ERROR_DAMAGED, "%s", what);
  fsc_error_name_file (&failure.error, exact->reader->path);
  g_ptr_array_add (catalogue->failures, g_memdup2 (&failure, sizeof failure));
}

static gboolean
list_images (FscExact *exact, FscCatalogue *catalogue, const FscProgress *progress, GError **error)
{
  const GPtrArray *members = exact->members;
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func (g_free);
  g_autofree int *damaged = g_new0 (int, members->len + 1);

  g_ptr_array_set_size (images, members->len);
  for (guint i = 0; i < members->len; i++)
    {
      const FscMember *member = members->pdata[i];

      if (member->kind == FSC_MEMBER_IMAGE
          && !(images->pdata[i] = fsc_host_allocate (member->size, error)))
        return FALSE;
    }
  if (!fsc_exact_unpack (exact, TRUE, copy_span, images, damaged, progress, error))
    return FALSE;

  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);

  for (guint i = 0; i < members->len; i++)
    {
      const FscMember *member = members->pdata[i];

      if (!images->pdata[i])
        continue;

      /* An empty file makes its series incomplete. */
      g_ptr_array_add (names, member->name);
      g_ptr_array_add (files, g_bytes_new_take (g_steal_pointer (&images->pdata[i]),
                                                damaged[i] ? 0 : member->size));
    }

  g_autoptr (FscCatalogue) kept
      = fsc_catalogue_scan_bytes ((const char *const *)names->pdata, (GBytes *const *)files->pdata,
                                  files->len, progress, error);

  if (!kept)
    return FALSE;
  fsc_catalogue_join_planes (kept);
  while (kept->series->len > 0)
    g_ptr_array_add (catalogue->series, g_ptr_array_steal_index (kept->series, 0));
  while (kept->failures->len > 0)
    g_ptr_array_add (catalogue->failures, g_ptr_array_steal_index (kept->failures, 0));
  return TRUE;
}

gboolean
fsc_exact_list_series (FscExact *exact, FscCatalogue *catalogue, const FscProgress *progress,
                       GError **error)
{
  for (guint i = 0; i < exact->archives->len; i++)
    if (exact->archives->pdata[i])
      g_ptr_array_add (catalogue->series, fsc_archive_to_series (exact->archives->pdata[i]));
    else
      add_failure (exact, catalogue, "One of its series is damaged");
  return list_images (exact, catalogue, progress, error);
}
