/* The data set that says what a C-FIND, C-GET or C-MOVE is about. Private to codec/pacs. */
#pragma once

#include "codec/io/dicom/values.h"

G_BEGIN_DECLS

enum
{
  FSC_DCM_QUERY_RETRIEVE_LEVEL = 0x00080052,
  FSC_DCM_MODALITIES_IN_STUDY = 0x00080061,
  FSC_DCM_NUMBER_OF_SERIES_RELATED_INSTANCES = 0x00201209,
};

/* `level` is "STUDY", "SERIES" or "IMAGE". A NULL UID is asked for, or left out above its level. */
static inline FscDicom *
fsc_identifier_new (const char *level, const char *study_uid, const char *series_uid)
{
  FscDicom *identifier = fsc_dicom_new (NULL, NULL);
  FscDataset *keys = fsc_dicom_get_dataset (identifier);

  fsc_dataset_set_string (keys, FSC_DCM_QUERY_RETRIEVE_LEVEL, level);
  fsc_dataset_set_string (keys, FSC_DCM_STUDY_INSTANCE_UID, study_uid);
  if (!g_str_equal (level, "STUDY"))
    fsc_dataset_set_string (keys, FSC_DCM_SERIES_INSTANCE_UID, series_uid);
  return identifier;
}

G_END_DECLS
