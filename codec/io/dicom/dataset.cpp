#include "codec/io/dicom/dataset.h"

#include <dcmtk/config/osconfig.h>

#include <dcmtk/dcmdata/dcdeftag.h>

#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcostrmb.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledec.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/oflog.h>
#include <dcmtk/oflog/spi/logevent.h>
#include <fstream>
#include <gio/gio.h>
#include <memory>
#include <vector>

#include "codec/base/error.h"

struct FscDicom
{
  DcmFileFormat file;
};

namespace
{

constexpr E_TransferSyntax PLAIN_SYNTAX = EXS_LittleEndianExplicit;
constexpr Uint32 LONGEST_LISTED_BYTES = 1024;
constexpr Uint32 LONGEST_KEPT_BYTES = 64 << 20;
constexpr guint32 TRAILING_PADDING = 0xfffcfffc;
constexpr gsize ELEMENT_HEADER_BYTES = 8;
constexpr gsize MAX_STRAY_BYTES = 4096;
constexpr gsize MAX_ENDS = 12;

thread_local bool jpeg_is_corrupt;

/* The JPEG decoder paints over missing or corrupt data, and says so only in its log. */
class CorruptionListener : public dcmtk::log4cplus::Appender
{
public:
  ~CorruptionListener () override { destructorImpl (); }

  void close () override {}

protected:
  void append (const dcmtk::log4cplus::spi::InternalLoggingEvent &event) override
  {
    const char *text = event.getMessage ().c_str ();

    jpeg_is_corrupt |= (strstr (text, "Corrupt JPEG data") && !strstr (text, "extraneous bytes"))
                       || strstr (text, "Premature end");
  }
};

void
listen_for_corruption ()
{
  auto logger = dcmtk::log4cplus::Logger::getInstance ("dcmtk.dcmjpeg");

  logger.setLogLevel (dcmtk::log4cplus::WARN_LOG_LEVEL);
  logger.setAdditivity (false);
  logger.addAppender (dcmtk::log4cplus::SharedAppenderPtr (new CorruptionListener));
}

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
    listen_for_corruption ();
    DJDecoderRegistration::registerCodecs (EDC_never, EUC_never, EPC_colorByPixel);
    DJLSDecoderRegistration::registerCodecs (EJLSUC_never, EJLSPC_colorByPixel);
    return true;
  }();
}

DcmItem *
unwrap (FscDataset *dataset)
{
  return reinterpret_cast<DcmItem *> (dataset);
}

FscDataset *
wrap (DcmItem *item)
{
  return reinterpret_cast<FscDataset *> (item);
}

DcmTagKey
to_key (guint32 tag)
{
  return DcmTagKey (tag >> 16, tag & G_MAXUINT16);
}

guint32
get_tag (const DcmObject *object)
{
  return guint32{ object->getGTag () } << 16 | object->getETag ();
}

DcmElement *
find_element (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = nullptr;

  if (dataset)
    unwrap (dataset)->findAndGetElement (to_key (tag), element);
  return element;
}

DcmSequenceOfItems *
find_sequence (FscDataset *dataset, guint32 tag)
{
  return dynamic_cast<DcmSequenceOfItems *> (find_element (dataset, tag));
}

gboolean
check (const OFCondition &status, const char *doing, GError **error)
{
  if (status.good ())
    return TRUE;
  if (status == EC_StreamNotifyClient || status == EC_InvalidStream || status == EC_EndOfStream
      || status == EC_SequDelimitationItemMissing)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The DICOM file is cut short: it ends inside its data");
  return fsc_fail (error, FSC_ERROR_DAMAGED, "Cannot %s: %s", doing, status.text ());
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

OFString
describe_value (DcmObject *object)
{
  auto *element = dynamic_cast<DcmElement *> (object);
  OFString value;

  if (!element || !element->isLeaf () || element->getLength () == 0)
    return value;

  DcmEVR vr = element->getVR ();

  if (element->isaString ()
      || (element->getLength () <= LONGEST_LISTED_BYTES && vr != EVR_OB && vr != EVR_OW
          && vr != EVR_UN))
    element->getOFStringArray (value);
  else
    {
      g_autofree char *size = g_strdup_printf ("%u bytes", element->getLength ());

      value = size;
    }
  return value;
}

void
list_children (DcmObject *parent, int depth, FscElementFunc func, gpointer data)
{
  for (DcmObject *child = nullptr; (child = parent->nextInContainer (child));)
    {
      DcmTag tag = child->getTag ();

      func (depth, get_tag (child), tag.getTagName (), describe_value (child).c_str (), data);
      if (!child->isLeaf ())
        list_children (child, depth + 1, func, data);
    }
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

gboolean
fsc_dataset_has (FscDataset *dataset, guint32 tag)
{
  return find_element (dataset, tag) != nullptr;
}

char *
fsc_dataset_get_string (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = find_element (dataset, tag);
  OFString value;

  /* A private element of an implicit file has no known type. */
  if (element && element->isLeaf () && DcmVR (element->getVR ()).getValidEVR () == EVR_UN)
    {
      g_autoptr (GBytes) raw = fsc_dataset_get_words (dataset, tag);

      return raw ? g_strchomp (
                 g_strndup (static_cast<const char *> (g_bytes_get_data (raw, nullptr)),
                            g_bytes_get_size (raw)))
                 : nullptr;
    }
  if (!element || element->getOFStringArray (value).bad () || value.empty ())
    return nullptr;
  return g_strdup (value.c_str ());
}

GBytes *
fsc_dataset_get_words (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = find_element (dataset, tag);
  Uint32 size = element && element->isLeaf () ? element->getLength () & ~1U : 0;
  g_autofree void *words = g_try_malloc (size);

  if (!words || element->getPartialValue (words, 0, size).bad ())
    return nullptr;
  return g_bytes_new_take (g_steal_pointer (&words), size);
}

FscDataset **
fsc_dataset_get_items (FscDataset *dataset, guint32 tag)
{
  DcmSequenceOfItems *sequence = find_sequence (dataset, tag);
  FscDataset **items = g_new0 (FscDataset *, (sequence ? sequence->card () : 0) + 1);
  FscDataset **next = items;

  for (DcmObject *item = nullptr; sequence && (item = sequence->nextInContainer (item));)
    *next++ = wrap (dynamic_cast<DcmItem *> (item));
  return items;
}

FscDataset *
fsc_dataset_get_item (FscDataset *dataset, guint32 tag)
{
  DcmSequenceOfItems *sequence = find_sequence (dataset, tag);

  return sequence ? wrap (sequence->getItem (0)) : nullptr;
}

void
fsc_dataset_list (FscDataset *dataset, FscElementFunc func, gpointer data)
{
  list_children (unwrap (dataset), 0, func, data);
}

void
fsc_dataset_set_string (FscDataset *dataset, guint32 tag, const char *text)
{
  if (text)
    unwrap (dataset)->putAndInsertString (to_key (tag), text);
  else
    unwrap (dataset)->insertEmptyElement (to_key (tag));
}

void
fsc_dataset_set_words (FscDataset *dataset, guint32 tag, const char *vr, const guint16 *words,
                       gsize count)
{
  DcmTag typed (to_key (tag), DcmVR (vr));

  if (typed.getEVR () == EVR_SS)
    unwrap (dataset)->putAndInsertSint16Array (typed, reinterpret_cast<const Sint16 *> (words),
                                               count);
  else
    unwrap (dataset)->putAndInsertUint16Array (typed, words, count);
}

FscDataset *
fsc_dataset_add_item (FscDataset *dataset, guint32 tag)
{
  constexpr int NEW_LAST_ITEM = -2;
  DcmItem *item = nullptr;

  if (!find_sequence (dataset, tag))
    unwrap (dataset)->findAndDeleteElement (to_key (tag));
  unwrap (dataset)->findOrCreateSequenceItem (to_key (tag), item, NEW_LAST_ITEM);
  return wrap (item);
}

void
fsc_dataset_keep_items (FscDataset *dataset, guint32 tag, const gboolean *keep, int count)
{
  DcmSequenceOfItems *sequence = find_sequence (dataset, tag);

  for (int i = sequence ? int (sequence->card ()) - 1 : -1; i >= 0; i--)
    if (i >= count || !keep[i])
      delete sequence->remove (i);
}

void
fsc_dataset_remove_range (FscDataset *dataset, guint32 first, guint32 last)
{
  DcmItem *item = unwrap (dataset);

  for (DcmObject *element = item->nextInContainer (nullptr), *next; element; element = next)
    {
      next = item->nextInContainer (element);
      if (get_tag (element) >= first && get_tag (element) <= last)
        delete item->remove (element);
    }
}

FscPixelItems
fsc_dataset_get_pixels (FscDataset *dataset, guint32 tag)
{
  DcmElement *element = find_element (dataset, tag);
  FscPixelItems pixels = { FALSE, g_ptr_array_new () };
  DcmPixelSequence *fragments = nullptr;

  if (auto *data = dynamic_cast<DcmPixelData *> (element))
    {
      E_TransferSyntax syntax;
      const DcmRepresentationParameter *parameters;

      data->getOriginalRepresentationKey (syntax, parameters);
      data->getEncapsulatedRepresentation (syntax, parameters, fragments);
    }
  pixels.is_encapsulated = fragments != nullptr;
  if (element && !fragments)
    g_ptr_array_add (pixels.items, element);
  for (DcmObject *item = nullptr; fragments && (item = fragments->nextInContainer (item));)
    g_ptr_array_add (pixels.items, static_cast<DcmElement *> (item));
  return pixels;
}

guint32
fsc_pixel_item_get_size (gpointer item)
{
  return static_cast<DcmElement *> (item)->getLengthField ();
}

gboolean
fsc_pixel_item_read (gpointer item, guint32 offset, void *data, guint32 size, GError **error)
{
  return size == 0
         || check (static_cast<DcmElement *> (item)->getPartialValue (data, offset, size),
                   "read the pixels", error);
}

/* DCMTK decodes only inside a data set, so it gets one of this frame alone. Described by the stream
 * and not by the file, it decodes also where the two disagree about the depth. */
gboolean
fsc_dicom_decode_jpeg (const char *syntax, const FscJpegFrame *frame, const guint8 *stream,
                       gsize stream_size, void *raw, gsize raw_size, GError **error)
{
  if (!fsc_dicom_check_dictionary (error))
    return FALSE;

  DcmDataset dataset;
  auto *pixels = new DcmPixelData (DCM_PixelData);
  auto *fragments = new DcmPixelSequence (DCM_PixelSequenceTag);
  auto *fragment = new DcmPixelItem (DCM_PixelItemTag);
  Uint32 first_fragment = 1;
  OFString colour_model;

  dataset.putAndInsertUint16 (DCM_Columns, frame->width);
  dataset.putAndInsertUint16 (DCM_Rows, frame->height);
  dataset.putAndInsertUint16 (DCM_SamplesPerPixel, frame->components);
  dataset.putAndInsertUint16 (DCM_PlanarConfiguration, 0);
  dataset.putAndInsertUint16 (DCM_BitsAllocated, frame->precision > 8 ? 16 : 8);
  dataset.putAndInsertUint16 (DCM_BitsStored, frame->precision);
  dataset.putAndInsertUint16 (DCM_HighBit, frame->precision - 1);
  dataset.putAndInsertUint16 (DCM_PixelRepresentation, 0);
  dataset.putAndInsertString (DCM_PhotometricInterpretation,
                              frame->components == 1 ? "MONOCHROME2" : "RGB");
  fragment->putUint8Array (stream, stream_size);
  fragments->insert (new DcmPixelItem (DCM_PixelItemTag));
  fragments->insert (fragment);
  pixels->putOriginalRepresentation (DcmXfer (syntax).getXfer (), nullptr, fragments);
  dataset.insert (pixels);
  jpeg_is_corrupt = false;
  return check (pixels->getUncompressedFrame (&dataset, 0, first_fragment, raw, raw_size + 1,
                                              colour_model),
                "decode the compressed pixels", error)
         && (!jpeg_is_corrupt
             || fsc_fail (error, FSC_ERROR_DAMAGED,
                          "The JPEG data of a frame is damaged: part of it is missing or corrupt"));
}

/* DCMTK's frame decoder fills a cut segment with zeros, so its segment decoder is called. That
 * takes the code 128 for a run, where the standard skips it. */
gboolean
fsc_dicom_decode_rle (const guint8 *segment, gsize size, guint8 *target, gsize stride, gsize count)
{
  constexpr int NO_OPERATION = 128;
  DcmRLEDecoder decoder (count);

  for (gsize at = 0, length; at < size && decoder.size () < count; at += length)
    {
      length = segment[at] < NO_OPERATION ? segment[at] + 2 : segment[at] > NO_OPERATION ? 2 : 1;
      if (length > 1)
        decoder.decompress (const_cast<guint8 *> (segment + at), MIN (length, size - at));
    }
  for (gsize i = 0; i < decoder.size (); i++)
    target[i * stride] = static_cast<const guint8 *> (decoder.getOutputBuffer ())[i];
  return decoder.size () == count;
}
