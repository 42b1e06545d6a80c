/* DICOM's values as numbers and as UTF-8, whatever the locale and the character set. */
#pragma once

#include "codec/io/dicom/dataset.h"

G_BEGIN_DECLS

/* The values of a numeric element, as doubles, up to the first that is no finite number. */
GArray *fsc_dataset_get_numbers (FscDataset *dataset, guint32 tag);

/* Fills `numbers` only where the element has at least `count` values. */
gboolean fsc_dataset_get_vector (FscDataset *dataset, guint32 tag, double *numbers, int count);

double fsc_dataset_get_number (FscDataset *dataset, guint32 tag, double fallback);
int fsc_dataset_get_int (FscDataset *dataset, guint32 tag, int fallback);

/* Seconds since a fixed day, from a date and a time, or from a date-time where `time_tag` is 0.
 * Time zones are ignored. A time without a date is under FSC_SECONDS_PER_DAY. FALSE without a time.
 */
gboolean fsc_dataset_get_moment (FscDataset *dataset, guint32 date_tag, guint32 time_tag,
                                 double *seconds);

#define FSC_SECONDS_PER_DAY 86400

/* Where a private element is, given its group and its low byte as `tag`; 0 where another creator
 * holds its place. Anonymisers drop creators, and the first block is then taken. */
guint32 fsc_dataset_find_private (FscDataset *dataset, guint32 tag, const char *creator);

double fsc_dataset_get_private_number (FscDataset *dataset, guint32 tag, const char *creator,
                                       double fallback);

/* Whether one of the values is `code`. */
gboolean fsc_dataset_lists_code (FscDataset *dataset, guint32 tag, const char *code);

/* Whether the whole value is `code`. */
gboolean fsc_dataset_has_code (FscDataset *dataset, guint32 tag, const char *code);

/* The values of a text element; empty where it is absent. */
GStrv fsc_dataset_get_strings (FscDataset *dataset, guint32 tag);

void fsc_dataset_set_numbers (FscDataset *dataset, guint32 tag, const double *numbers, int count);
void fsc_dataset_set_number (FscDataset *dataset, guint32 tag, double number);

/* A UID that nothing else has. */
char *fsc_dicom_make_uid (void);

static inline void
fsc_dataset_remove (FscDataset *dataset, guint32 tag)
{
  fsc_dataset_remove_range (dataset, tag, tag);
}

/* `text` in UTF-8. `character_set` is the value of Specific Character Set, or NULL. */
char *fsc_dicom_decode_text (const char *text, const char *character_set);

/* "Doe^Jane^^Dr=Other^Script" becomes "Doe, Jane Dr = Other, Script". */
char *fsc_dicom_format_name (const char *name);

G_END_DECLS
