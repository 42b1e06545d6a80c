/* C-FIND, in the Study Root model. Texts from the server are valid UTF-8 without control
 * characters, and never NULL. They are not markup, and must not become paths. */
#pragma once

#include "codec/base/progress.h"
#include "codec/pacs/server.h"

G_BEGIN_DECLS

/* NULL or an empty text matches everything. */
typedef struct
{
  const char *patient;  /* a patient's ID, or words of the name in their order */
  const char *dates;    /* a day, or FROM-TO with either left out; 20241231 or 2024-12-31 */
  const char *modality; /* only series of this one are listed */
  guint most_studies;
} FscPacsQuery;

typedef struct
{
  char *uid, *number, *modality, *description;
  int instances; /* 0 where the server does not say */
} FscPacsSeries;

typedef struct
{
  char *uid, *patient_name, *patient_id, *birth_date, *date, *description, *accession_number;
  GPtrArray *series; /* FscPacsSeries, by number */
} FscPacsStudy;

/* An FSC_ERROR_REQUEST where a text cannot be asked for. */
gboolean fsc_pacs_query_check (const FscPacsQuery *query, GError **error);

/* FscPacsStudy, the latest first. `has_more` tells that more than `most_studies` match. */
GPtrArray *fsc_pacs_find (const FscPacsServer *server, const FscPacsQuery *query,
                          gboolean *has_more, const FscProgress *progress, GError **error);

/* What the server says that it has of a study. */
typedef struct
{
  GHashTable *instances, *classes; /* sets of UIDs; a server may leave either incomplete */
  int count;                       /* at least the size of `instances` */
} FscPacsInventory;

/* `series_uid` is NULL for all series. Queries that the server refuses leave the inventory short,
 * and are no error. */
FscPacsInventory *fsc_pacs_inventory_new (const FscPacsServer *server, const char *study_uid,
                                          const char *series_uid, GCancellable *cancellable,
                                          GError **error);
void fsc_pacs_inventory_free (FscPacsInventory *inventory);

/* Whether `text` names one thing: it is not empty, and holds no wild card or list. */
gboolean fsc_pacs_is_uid (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPacsInventory, fsc_pacs_inventory_free)

G_END_DECLS
