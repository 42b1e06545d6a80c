/* What the three C++ files behind dataset.h share. */
#pragma once

#include "codec/io/dicom/dataset.h"

#include <dcmtk/config/osconfig.h>

#include <dcmtk/dcmdata/dcitem.h>

namespace fsc
{

inline DcmItem *
unwrap (FscDataset *dataset)
{
  return reinterpret_cast<DcmItem *> (dataset);
}

inline FscDataset *
wrap (DcmItem *item)
{
  return reinterpret_cast<FscDataset *> (item);
}

inline DcmTagKey
to_key (guint32 tag)
{
  return DcmTagKey (tag >> 16, tag & G_MAXUINT16);
}

inline guint32
get_tag (const DcmObject *object)
{
  return guint32{ object->getGTag () } << 16 | object->getETag ();
}

/* Turns a bad status into an error that says what was being done. */
gboolean check (const OFCondition &status, const char *doing, GError **error);

/* Once, before a JPEG is decoded. */
void register_codecs ();

} // namespace fsc
