/* Data sets from and to bytes. */
#include "codec/io/dicom/dcmtk.h"

#include <dcmtk/dcmdata/dcdeftag.h>

#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcostrmb.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/oflog/oflog.h>
#include <fstream>
#include <gio/gio.h>
#include <memory>
#include <vector>

#include "codec/base/error.h"

using namespace fsc;

struct FscDicom
{
  DcmFileFormat file;
};

namespace
{

constexpr E_TransferSyntax PLAIN_SYNTAX = EXS_LittleEndianExplicit;
constexpr Uint32 LONGEST_KEPT_BYTES = 64 << 20;
constexpr guint32 TRAILING_PADDING = 0xfffcfffc;
constexpr gsize ELEMENT_HEADER_BYTES = 8;
constexpr gsize MAX_STRAY_BYTES = 4096;
constexpr gsize MAX_ENDS = 12;

/* On first use, so that a program that meets no DICOM pays nothing. */
void
set_up ()
{
  [[maybe_unused]] static const bool done = [] {
    OFLog::configure (OFLogger::OFF_LOG_LEVEL);
    dcmEnableUnknownVRConversion.set (OFTrue);
    /* Some writers name one transfer syntax and use another. */
    dcmAutoDetectDatasetXfer.set (OFTrue);
    dcmAcceptUnexpectedImplicitEncoding.set (OFTrue);
    register_codecs ();
    return true;
  }();
}

OFCondition
read_buffer (DcmObject &object, const void *data, gsize size, E_TransferSyntax syntax)
{
  DcmInputBufferStream stream;

  stream.setBuffer (data, size);
  stream.setEos ();
  object.transferInit ();

  OFCondition status = object.read (stream, syntax, EGL_noChange, DCM_UndefinedLength);

  object.transferEnd ();
  return status;
}

GBytes *
write_object (DcmObject &object, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  guint8 block[1 << 12];
  DcmOutputBufferStream stream (block, sizeof block);
  OFCondition status;

  object.transferInit ();
  do
    {
      void *data;
      offile_off_t size;

      status = object.write (stream, PLAIN_SYNTAX, EET_ExplicitLength, nullptr);
      stream.flushBuffer (data, size);
      g_byte_array_append (bytes, block, size);
    }
  while (status == EC_StreamNotifyClient);
  object.transferEnd ();
  if (!check (status, "write the DICOM attributes", error))
    return nullptr;
  return g_bytes_new (bytes->data, bytes->len);
}

OFCondition
read_file (FscDicom &dicom, const char *path, GBytes *bytes)
{
  return bytes ? read_buffer (dicom.file, g_bytes_get_data (bytes, nullptr),
                              g_bytes_get_size (bytes), EXS_Unknown)
               : dicom.file.loadFile (path);
}

/* Some writers close sequences after the pixels that they never opened, or pad with zeros. These
 * are the lengths that such an end of `tail` may have, the shortest first. */
std::vector<gsize>
list_stray_lengths (const char *tail, gsize size)
{
  std::vector<gsize> lengths;

  for (gsize length = 0; length < size && lengths.size () < MAX_ENDS;)
    {
      const char *end = tail + size - length;

      if (size - length >= 4
          && (memcmp (end - 4, "\xfe\xff\x0d\xe0", 4) == 0
              || memcmp (end - 4, "\xfe\xff\xdd\xe0", 4) == 0))
        lengths.push_back (length += 4);
      else if (end[-1] != 0)
        break;
      else if (++length < ELEMENT_HEADER_BYTES && length % 2 == 0)
        lengths.push_back (length);
    }
  return lengths;
}

GBytes *
load_if_stray (const char *path)
{
  std::ifstream stream (path, std::ios::binary);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  char tail[ELEMENT_HEADER_BYTES];

  if (!stream.seekg (-std::streamoff (sizeof tail), std::ios::end).read (tail, sizeof tail)
      || list_stray_lengths (tail, sizeof tail).empty ())
    return nullptr;
  return g_file_load_bytes (file, nullptr, nullptr, nullptr);
}

FscDicom *
read_without_stray_end (const char *path, GBytes *bytes)
{
  g_autoptr (GBytes) whole = bytes ? g_bytes_ref (bytes) : load_if_stray (path);

  if (!whole)
    return nullptr;

  gsize size = g_bytes_get_size (whole), tail_size = MIN (size, MAX_STRAY_BYTES);
  const auto *data = static_cast<const char *> (g_bytes_get_data (whole, nullptr));

  for (gsize length : list_stray_lengths (data + size - tail_size, tail_size))
    {
      auto dicom = std::make_unique<FscDicom> ();

      if (read_buffer (dicom->file, data, size - length, EXS_Unknown).good ()
          && dicom->file.getDataset ()->tagExists (DCM_PixelData))
        return dicom.release ();
    }
  return nullptr;
}

bool
is_attribute (const DcmObject *element)
{
  guint32 tag = get_tag (element);
  bool is_group_length = element->getETag () == 0;

  return tag >= FSC_DCM_FIRST_ATTRIBUTE && tag < TRAILING_PADDING && !is_group_length
         && (tag < FSC_DCM_PIXEL_GROUP || tag > FSC_DCM_LAST_OF_PIXEL_GROUP);
}

/* After the pixels some devices put whole raw acquisitions. */
bool
can_keep (DcmObject *element)
{
  return element->canWriteXfer (PLAIN_SYNTAX, PLAIN_SYNTAX)
         && (get_tag (element) < FSC_DCM_PIXEL_GROUP
             || element->getLength (PLAIN_SYNTAX) <= LONGEST_KEPT_BYTES);
}

} // namespace

gboolean
fsc::check (const OFCondition &status, const char *doing, GError **error)
{
  if (status.good ())
    return TRUE;
  if (status == EC_StreamNotifyClient || status == EC_InvalidStream || status == EC_EndOfStream
      || status == EC_SequDelimitationItemMissing)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The DICOM file is cut short: it ends inside its data");
  return fsc_fail (error, FSC_ERROR_DAMAGED, "Cannot %s: %s", doing, status.text ());
}

gboolean
fsc_dicom_check_dictionary (GError **error)
{
  set_up ();
  return DcmTag (DCM_LossyImageCompression).getEVR () == EVR_CS
         || fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                      "DCMTK's DICOM dictionary, dicom.dic, is missing: install it, or set "
                      "DCMDICTPATH to its path");
}

FscDicom *
fsc_dicom_load (const char *path, GBytes *bytes, GError **error)
{
  set_up ();

  auto dicom = std::make_unique<FscDicom> ();
  OFCondition status = read_file (*dicom, path, bytes);

  /* Only the dictionary gives an implicit element its type. */
  if (dicom->file.getDataset ()->getOriginalXfer () == EXS_LittleEndianImplicit
      && !fsc_dicom_check_dictionary (error))
    return nullptr;
  if (status.good ())
    return dicom.release ();

  FscDicom *mended = read_without_stray_end (path, bytes);

  if (!mended)
    check (status, "read the DICOM file", error);
  return mended;
}

FscDicom *
fsc_dicom_load_start (const char *path, GBytes *bytes)
{
  set_up ();

  auto dicom = std::make_unique<FscDicom> ();
  DcmDataset *dataset = dicom->file.getDataset ();

  read_file (*dicom, path, bytes);
  if (dataset->card () > 0)
    delete dataset->remove (dataset->card () - 1);
  return dicom.release ();
}

FscDicom *
fsc_dicom_new (const GPtrArray *attributes, GError **error)
{
  set_up ();

  auto dicom = std::make_unique<FscDicom> ();
  std::string joined;

  for (guint i = 0; attributes && i < attributes->len; i++)
    {
      gsize size;
      const void *data = g_bytes_get_data (static_cast<GBytes *> (attributes->pdata[i]), &size);

      joined.append (static_cast<const char *> (data), size);
    }
  if (!joined.empty ()
      && read_buffer (*dicom->file.getDataset (), joined.data (), joined.size (), PLAIN_SYNTAX)
             .bad ())
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "The kept DICOM attributes are damaged");
      return nullptr;
    }
  return dicom.release ();
}

void
fsc_dicom_free (FscDicom *dicom)
{
  delete dicom;
}

FscDataset *
fsc_dicom_get_dataset (FscDicom *dicom)
{
  return wrap (dicom->file.getDataset ());
}

char *
fsc_dicom_get_syntax (FscDicom *dicom)
{
  char *uid
      = fsc_dataset_get_string (wrap (dicom->file.getMetaInfo ()), FSC_DCM_TRANSFER_SYNTAX_UID);

  return uid ? uid
             : g_strdup (DcmXfer (dicom->file.getDataset ()->getOriginalXfer ()).getXferID ());
}

GBytes *
fsc_dicom_serialise (FscDicom *dicom, GError **error)
{
  return write_object (dicom->file, error);
}

const char *
fsc_dicom_name_uid (const char *uid)
{
  return dcmFindNameOfUID (uid, uid);
}

GPtrArray *
fsc_dataset_split (FscDataset *dataset)
{
  GPtrArray *attributes = g_ptr_array_new_with_free_func (GDestroyNotify (g_bytes_unref));

  for (DcmObject *element = nullptr; (element = unwrap (dataset)->nextInContainer (element));)
    if (GBytes *bytes
        = is_attribute (element) && can_keep (element) ? write_object (*element, nullptr) : nullptr)
      g_ptr_array_add (attributes, bytes);
  return attributes;
}

guint32
fsc_dataset_find_unkept (FscDataset *dataset)
{
  for (DcmObject *element = nullptr; (element = unwrap (dataset)->nextInContainer (element));)
    if (is_attribute (element) && !can_keep (element))
      return get_tag (element);
  return 0;
}
