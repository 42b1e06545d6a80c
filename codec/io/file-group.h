/* Which files make a series, and which series a damaged file belongs to. Private to codec/io. */
#pragma once

#include "codec/io/image-file.h"
#include "codec/io/open.h"

G_BEGIN_DECLS

/* The files of one series, which have one size and kind of sample. It borrows files and failures.
 */
typedef struct
{
  GPtrArray *files;    /* FscImageFile; never empty */
  GPtrArray *failures; /* FscFailure: files of the series that could not be read */
  GPtrArray *notices;
  const GArray *frames; /* the indices of those that count, in its only file; NULL for all */
} FscFileGroup;

/* A frame of a series. It holds references to both. */
typedef struct
{
  FscImageFile *file;
  int index;
  FscMeta *meta;
} FscFileFrame;

/* Gives the frame a copy of its metadata, which may be changed until the series is shared. */
FscMeta *fsc_file_frame_edit_meta (FscFileFrame *frame);

FscFileGroup *fsc_file_group_new (FscImageFile *first);
void fsc_file_group_free (FscFileGroup *group);

/* Files with equal keys may be frames of one series: they agree in size and kind of sample. */
char *fsc_file_group_make_shape_key (const FscImageFile *file);

/* The path with one "#" for each number in the file's name; NULL where that has none. */
char *fsc_path_make_pattern (const char *path);

/* Appends groups for `files`, none of them DICOM. Single slices whose paths differ only in their
 * numbers are a stack if they all have one shape, but for those in `named`, a set of paths. */
void fsc_group_numbered_images (const GPtrArray *files, GHashTable *named, GPtrArray *groups);

/* Appends one group of all `files`, if they are single slices of one shape. */
gboolean fsc_group_as_stack (const GPtrArray *files, GPtrArray *groups);

/* The names of the files of some groups, by which to judge a file that did not open. */
typedef struct FscNameIndex FscNameIndex;

/* Borrows `groups`. */
FscNameIndex *fsc_name_index_new (const GPtrArray *groups);
void fsc_name_index_free (FscNameIndex *names);

/* Whether a file of no known format is named like the images beside it, and so was one of them.
 * `bytes` is its content, or NULL for a file on disk. */
gboolean fsc_name_index_suggest_image (const FscNameIndex *names, const char *path, GBytes *bytes);

/* Adds `failure` to every group that its file may belong to, and sets its `in_series`. */
void fsc_name_index_assign (const FscNameIndex *names, FscFailure *failure, GBytes *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscFileGroup, fsc_file_group_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscNameIndex, fsc_name_index_free)

G_END_DECLS
