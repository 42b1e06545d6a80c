#include "codec/pacs/receiver.h"

#include "codec/pacs/status.h"

#include <glib/gstdio.h>

static GHashTable *
set_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

FscReceiver
fsc_receiver_make (const char *study_uid, const char *series_uid, FscAtomicFile *folder)
{
  return (FscReceiver){ study_uid, series_uid, folder, set_new (), set_new (), set_new () };
}

void
fsc_receiver_clear (FscReceiver *receiver)
{
  g_hash_table_unref (receiver->instances);
  g_hash_table_unref (receiver->series);
  g_hash_table_unref (receiver->classes);
}

static gboolean
was_asked_for (const FscReceiver *receiver, FscDataset *dataset, const FscDimseMessage *request)
{
  return fsc_dataset_has_code (dataset, FSC_DCM_STUDY_INSTANCE_UID, receiver->study_uid)
         && (!receiver->series_uid
             || fsc_dataset_has_code (dataset, FSC_DCM_SERIES_INSTANCE_UID, receiver->series_uid))
         && fsc_dataset_has_code (dataset, FSC_DCM_SOP_INSTANCE_UID, request->sop_instance);
}

static gboolean
take (FscReceiver *receiver, FscAssociation *association, const FscDimseMessage *request,
      int *status, GError **error)
{
  /* No text of the server's becomes a path, and an instance has the same name each time. */
  g_autofree char *hash
      = g_compute_checksum_for_string (G_CHECKSUM_SHA256, request->sop_instance, -1);
  g_autofree char *name = g_strdup_printf ("%.24s.dcm", hash);
  g_autoptr (FscAtomicFile) file = fsc_atomic_file_new_in (receiver->folder, name, error);
  const char *temporary = file ? fsc_atomic_file_get_temporary_path (file) : NULL;

  if (!temporary || !fsc_association_receive_file (association, request, temporary, error))
    return FALSE;

  g_autoptr (FscDicom) dicom = fsc_dicom_load (temporary, NULL, error);
  GStatBuf written;

  if (!dicom)
    {
      g_prefix_error (error, "The instance %s arrived damaged. ", request->sop_instance);
      return FALSE;
    }
  if (!was_asked_for (receiver, fsc_dicom_get_dataset (dicom), request))
    {
      *status = FSC_STATUS_NOT_AUTHORISED;
      return TRUE;
    }

  char *series
      = fsc_dataset_get_string (fsc_dicom_get_dataset (dicom), FSC_DCM_SERIES_INSTANCE_UID);

  g_hash_table_add (receiver->series, series ? series : g_strdup (""));
  g_hash_table_add (receiver->instances, g_strdup (request->sop_instance));
  g_hash_table_add (receiver->classes, g_strdup (request->sop_class));
  receiver->bytes += g_stat (temporary, &written) == 0 ? written.st_size : 0;
  return fsc_atomic_file_commit (file, error);
}

gboolean
fsc_receiver_store (FscReceiver *receiver, FscAssociation *association,
                    const FscDimseMessage *request, GError **error)
{
  FscDimseMessage response = *request;

  if (!request->has_dataset)
    return fsc_association_fail_unexpected (association, request, error);
  response.is_response = TRUE;
  response.status = FSC_STATUS_SUCCESS;
  if (g_hash_table_contains (receiver->instances, request->sop_instance)
          ? !fsc_association_skip_dataset (association, error)
          : !take (receiver, association, request, &response.status, error))
    return FALSE;
  if (response.status == FSC_STATUS_SUCCESS)
    receiver->taken++;
  else
    receiver->refused++;
  return fsc_association_send (association, &response, NULL, error);
}
