/* Takes the instances of one retrieval into a folder, and refuses all others. Private to
 * codec/pacs. */
#pragma once

#include "codec/io/atomic-file.h"
#include "codec/pacs/association.h"

G_BEGIN_DECLS

typedef struct
{
  const char *study_uid, *series_uid; /* the second is NULL for a whole study */
  FscAtomicFile *folder;
  GHashTable *instances, *series, *classes; /* the UIDs of what has been taken */
  int taken;                                /* with any that came twice */
  int refused;
  guint64 bytes;
} FscReceiver;

FscReceiver fsc_receiver_make (const char *study_uid, const char *series_uid,
                               FscAtomicFile *folder);
void fsc_receiver_clear (FscReceiver *receiver);

/* Reads the data set of a C-STORE request, and answers it. A refusal is no error. */
gboolean fsc_receiver_store (FscReceiver *receiver, FscAssociation *association,
                             const FscDimseMessage *request, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscReceiver, fsc_receiver_clear)

G_END_DECLS
