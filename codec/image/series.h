/* A sequence of frames of one shape, read when they are asked for and never cached. A series is
 * safe to use from several threads at once. Frames count from 0 here. */
#pragma once

#include "codec/base/progress.h"
#include "codec/image/meta.h"

G_BEGIN_DECLS

typedef struct FscSeries FscSeries;

/* What a kind of series provides. Both calls get an index in range, on any thread. */
typedef struct
{
  FscImage *(*read) (gpointer data, int index, GError **error);
  FscMeta *(*get_meta) (gpointer data, int index); /* lent for the life of `data`, or NULL */
  GDestroyNotify free;
} FscSeriesSource;

/* Takes `data`. `source` must outlive the series. */
FscSeries *fsc_series_new (const FscSeriesSource *source, gpointer data, const FscShape *shape,
                           int n_frames);

/* Holds a reference to each of `images`, which have one shape. */
FscSeries *fsc_series_new_from_images (FscImage *const *images, int n_frames);

/* How the frames of one series become those of another. A field that is zero changes nothing. */
typedef struct
{
  int first, count;      /* the frames that are taken */
  const FscShape *shape; /* of the new frames */

  /* The pixels that stand for frame `index` of `source`. Called on several threads at once. */
  FscImage *(*read) (FscSeries *source, int index, gpointer data, GError **error);

  /* A new reference to a new frame's metadata, or NULL, given that of the source's frame. */
  FscMeta *(*derive_meta) (FscMeta *meta, gpointer data);

  gpointer data;
  GDestroyNotify free; /* of `data` */

  /* An entry for each new frame, read only while the series is made. */
  const int *frames;     /* the source's frame, in place of `first` */
  FscMeta *const *metas; /* in place of `derive_meta` */
} FscSeriesMap;

/* A series whose frames are those of `source`, changed as they are read. It has the same paths and
 * notices. */
FscSeries *fsc_series_new_mapped (FscSeries *source, const FscSeriesMap *map);

/* The same pixels, with only the metadata that display and measurement need. */
FscSeries *fsc_series_new_without_identity (FscSeries *source);

/* What the user should know of that: annotation in the pixels, overlays that go. Never NULL. */
GStrv fsc_series_list_strip_notices (const FscSeries *series);

/* One volume or channel, from 0. */
FscSeries *fsc_series_new_volume (FscSeries *source, int volume);

/* Reads every frame, and leaves out those that fail; the metadata records them. Fails where none is
 * left. */
FscSeries *fsc_series_new_readable (FscSeries *source, const FscProgress *progress, GError **error);

/* For whoever makes the series, before it is shared: notes a file that it reads. */
void fsc_series_add_path (FscSeries *series, const char *path);

/* Likewise: a sentence for the user, about how the series was read. */
void fsc_series_add_notice (FscSeries *series, const char *notice);

/* Likewise: a file of the series could not be read. `message` names it and the cause. */
void fsc_series_add_fault (FscSeries *series, const char *message);

/* Likewise: takes over the paths, notices and faults of the series that it is made from. */
void fsc_series_inherit (FscSeries *series, const FscSeries *source);

/* Likewise: so many frames are decoded together, and are best read by one thread. At first 1. */
void fsc_series_set_group_frames (FscSeries *series, int frames);
int fsc_series_get_group_frames (const FscSeries *series);

FscSeries *fsc_series_ref (FscSeries *series);
void fsc_series_unref (FscSeries *series);

int fsc_series_get_n_frames (const FscSeries *series);
const FscShape *fsc_series_get_shape (const FscSeries *series);

/* Slices times volumes is always the number of frames. A cine loop or a plain stack is one volume.
 */
FscDimensions fsc_series_get_dimensions (const FscSeries *series);

/* Frames come in runs of this length, within which each resembles the next: the slices of a volume,
 * or the time points of a single slice. It divides the number of frames. */
int fsc_series_get_run_length (const FscSeries *series);

/* "Volume 2 of 3: TE 30 ms" or "Channel 2 of 4"; NULL where there is only one. */
char *fsc_series_describe_volume (const FscSeries *series, int volume);

/* What whoever opens the series should be told, missing files first. Never NULL. */
GStrv fsc_series_list_notices (const FscSeries *series);

/* Fails, naming them, where files of the series could not be read when it was opened. A loss that
 * an .fsc file merely records is only a notice. */
gboolean fsc_series_check_complete (const FscSeries *series, GError **error);

/* The files that it reads, in the order of their frames; ends with NULL, and may be empty. */
const char *const *fsc_series_get_paths (const FscSeries *series);

/* A name for a list, in UTF-8: the series description, or else the name of its file or folder. */
char *fsc_series_describe (const FscSeries *series);

/* What the frame will carry, or NULL. Lent for the life of the series; reads no file. */
FscMeta *fsc_series_get_meta (const FscSeries *series, int index);

/* Reads and decodes one frame. An index out of range is an FSC_ERROR_REQUEST. */
FscImage *fsc_series_read (FscSeries *series, int index, GError **error);

/* The `data` of a series that was made with `source`, and NULL for any other. */
gpointer fsc_series_get_data (const FscSeries *series, const FscSeriesSource *source);

/* Notes in `meta`, which is not yet shared, that a file or frame of this name is missing. */
void fsc_meta_add_missing (FscMeta *meta, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscSeries, fsc_series_unref)

G_END_DECLS
