/* Every file is written under a hidden name beside its place, and takes its own name only when it
 * is whole and on the disk. After any failure the old file is as it was. Errors are G_IO_ERRORs
 * that name the path; G_IO_ERROR_EXISTS means that FSC_OVERWRITE_ALLOWED would have worked. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef enum
{
  FSC_OVERWRITE_NEVER,
  FSC_OVERWRITE_ALLOWED,
} FscOverwrite;

typedef struct FscAtomicFile FscAtomicFile;

/* Refuses, before long work, an output that exists and may not be overwritten, whose folder is
 * missing or read-only, or that is one of `inputs` under any name. `inputs` is NULL or ends with
 * NULL. */
gboolean fsc_output_check (const char *path, FscOverwrite overwrite, const char *const *inputs,
                           GError **error);

/* Whether both exist and are one file, under whatever names. `other` may be NULL. */
gboolean fsc_paths_are_one_file (const char *path, const char *other);

FscAtomicFile *fsc_atomic_file_new (const char *path, FscOverwrite overwrite, GError **error);

/* A new folder appears with all its files at once. Into one that exists, which must be empty unless
 * overwriting is allowed, they move when all of them are whole; the commit refuses where other
 * images would be left among them. */
FscAtomicFile *fsc_atomic_file_new_folder (const char *path, FscOverwrite overwrite,
                                           GError **error);

/* A file inside such a folder. */
FscAtomicFile *fsc_atomic_file_new_in (const FscAtomicFile *folder, const char *name,
                                       GError **error);

/* Whether `name` is that of a temporary file, which a killed program may have left behind. */
gboolean fsc_atomic_file_is_temporary (const char *name);

/* The hidden file or folder, for a library that writes by name. */
const char *fsc_atomic_file_get_temporary_path (const FscAtomicFile *file);

/* The stream into a hidden file, which is also a GSeekable. Lent; do not close it. */
GOutputStream *fsc_atomic_file_get_stream (FscAtomicFile *file);

/* Appends to that stream. */
gboolean fsc_atomic_file_write (FscAtomicFile *file, const void *data, gsize size, GError **error);

/* Always FALSE: the error for a library that failed to write the temporary file with `errno_value`.
 */
gboolean fsc_atomic_file_fail (const FscAtomicFile *file, int errno_value, GError **error);

gboolean fsc_atomic_file_commit (FscAtomicFile *file, GError **error);

/* Removes the temporary file unless it was committed. */
void fsc_atomic_file_free (FscAtomicFile *file);

/* For a process that must end at once, from any thread: removes every temporary file, and allocates
 * nothing.
 */
void fsc_atomic_file_remove_temporaries (void);

/* All of the above, for a file that is in memory. */
gboolean fsc_atomic_file_save (const char *path, const void *data, gsize size,
                               FscOverwrite overwrite, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscAtomicFile, fsc_atomic_file_free)

G_END_DECLS
